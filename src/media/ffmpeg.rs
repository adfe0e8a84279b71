//! Runs ffmpeg and ffprobe. No shell is involved, and a file can never be taken for an option or an address.

use std::error::Error;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::de::DeserializeOwned;

use super::pixels::Pixels;
use crate::base::diagnostic::Diagnostic;

/// Only formats that are whole in one file are opened, since a playlist could name other files or hosts.
const SELF_CONTAINED_FORMATS: &str = "\
    apng,asf,avi,dv,flv,gif,matroska,mov,mpeg,mpegts,mxf,ogg,yuv4mpegpipe,\
    aac,ac3,aiff,amr,ape,au,caf,eac3,flac,mp3,w64,wav,wv,\
    bmp_pipe,dds_pipe,dpx_pipe,j2k_pipe,jpeg_pipe,jpegxl_pipe,pcx_pipe,psd_pipe,sgi_pipe,tiff_pipe,webp_pipe";
/// A program that has failed has written its reason by this time.
const COMPLAINT_WAIT: Duration = Duration::from_secs(1);
/// This many decoded frames may wait for their turn.
const FRAMES_AHEAD: usize = 2;

/// Starts the command line of `program`, which is ffmpeg or ffprobe. It will print only errors.
pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.args(["-hide_banner", "-v", "error"]).stdin(Stdio::null()).stdout(Stdio::null());
    #[cfg(windows)]
    {
        // A program with no console of its own would otherwise flash one for each child.
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}

/// Spells `path` so that ffmpeg takes it for a file, whatever characters it has.
pub fn file_argument(path: &Path) -> OsString {
    OsString::from_iter(["file:".as_ref(), path.as_os_str()])
}

/// Returns the arguments that open a file that may be a stranger's.
pub fn input_arguments(path: &Path) -> Vec<OsString> {
    let guards = ["-protocol_whitelist", "file", "-format_whitelist", SELF_CONTAINED_FORMATS, "-i"];
    let mut arguments = guards.map(OsString::from).to_vec();
    arguments.push(file_argument(path));
    arguments
}

/// Runs `command` to its end, and returns what it wrote.
pub fn output_of(command: &mut Command) -> Result<Vec<u8>, Diagnostic> {
    let mut process = Process::start(command.stdout(Stdio::piped()))?;
    let mut output = Vec::new();
    process.take_output()?.read_to_end(&mut output).map_err(|_| process.complaint())?;
    process.finish()?;
    Ok(output)
}

/// Runs `command`, which lacks only its output, and returns the file that it writes. `feed` gives it its standard input.
pub fn encode(
    command: &mut Command,
    feed: impl FnOnce(&mut ChildStdin) -> io::Result<()>,
) -> Result<Vec<u8>, Diagnostic> {
    // A pipe would not do, since most formats go back to finish their header.
    let no_scratch = |cause: io::Error| Diagnostic::error(format!("cannot use a temporary file: {cause}"));
    let scratch = tempfile::NamedTempFile::new().map_err(no_scratch)?.into_temp_path();
    let mut process = Process::start(command.arg("-y").arg(file_argument(&scratch)).stdin(Stdio::piped()))?;
    feed(&mut process.take_input()?).map_err(|_| process.complaint())?;
    process.finish()?;
    std::fs::read(&scratch).map_err(no_scratch)
}

/// Asks ffprobe about the file at `path`. `questions` are its options, and `T` has the shape of its JSON answer.
pub fn probe<T: DeserializeOwned>(path: &Path, questions: &[&str]) -> Result<T, Box<dyn Error>> {
    let answer = output_of(command("ffprobe").args(questions).args(["-of", "json"]).args(input_arguments(path)))?;
    // Tags are passed on as the file has them, in any encoding.
    Ok(serde_json::from_str(&String::from_utf8_lossy(&answer))?)
}

/// A running ffmpeg or ffprobe, which is killed when this is dropped.
#[derive(Debug)]
pub struct Process {
    child: Child,
    /// The first line of its errors arrives here.
    first_complaint: Mutex<mpsc::Receiver<String>>,
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self, Diagnostic> {
        Self::start_with_log(command, Some)
    }

    /// Works as [`Self::start`] does, and gives `read_line` each line of the log. It returns those that are errors.
    pub fn start_with_log(
        command: &mut Command,
        mut read_line: impl FnMut(String) -> Option<String> + Send + 'static,
    ) -> Result<Self, Diagnostic> {
        let mut child = command.stderr(Stdio::piped()).spawn().map_err(cannot_start)?;
        let (complaints, first_complaint) = mpsc::sync_channel(1);
        if let Some(log) = child.stderr.take() {
            // The log is read to its end, because a full pipe would stop the program.
            std::thread::spawn(move || {
                for line in BufReader::new(log).split(b'\n').map_while(Result::ok) {
                    if let Some(complaint) = read_line(String::from_utf8_lossy(&line).trim().into()) {
                        _ = complaints.try_send(complaint);
                    }
                }
            });
        }
        Ok(Self { child, first_complaint: Mutex::new(first_complaint) })
    }

    /// Returns the pipe to its standard input. Dropping that tells it that there is no more.
    pub fn take_input(&mut self) -> Result<ChildStdin, Diagnostic> {
        self.child.stdin.take().ok_or_else(|| Diagnostic::error("ffmpeg takes no input"))
    }

    /// Returns the pipe from its standard output.
    pub fn take_output(&mut self) -> Result<ChildStdout, Diagnostic> {
        self.child.stdout.take().ok_or_else(|| Diagnostic::error("ffmpeg gives no output"))
    }

    /// Reads its output on a thread, as frames of `size_px`. The command must end with [`output_frames`].
    pub fn take_frames(&mut self, size_px: [u32; 2]) -> Result<mpsc::Receiver<Pixels>, Diagnostic> {
        let mut output = self.take_output()?;
        let (sender, frames) = mpsc::sync_channel(FRAMES_AHEAD);
        std::thread::spawn(move || {
            loop {
                let mut bytes = vec![0; 4 * size_px[0] as usize * size_px[1] as usize];
                if output.read_exact(&mut bytes).is_err() || sender.send(Pixels::rgba8(size_px, bytes)).is_err() {
                    return;
                }
            }
        });
        Ok(frames)
    }

    /// Returns the first thing that it complained of, for after it has failed.
    pub fn complaint(&self) -> Diagnostic {
        let Ok(line) = self.first_complaint.lock().recv_timeout(COMPLAINT_WAIT) else {
            return Diagnostic::error("ffmpeg gave no reason");
        };
        if line.contains("not on whitelist") {
            return Diagnostic::error("it is in a format that is not read, such as a playlist");
        }
        // This is all that it says of a file in which it finds no format.
        if line.starts_with("file:") && line.ends_with("Invalid data found when processing input") {
            return Diagnostic::error("it is damaged, or is in a format that is not read");
        }
        Diagnostic::error(format!("ffmpeg says \"{line}\""))
    }

    /// Closes its input and waits for it to end.
    pub fn finish(mut self) -> Result<(), Diagnostic> {
        if self.child.wait().is_ok_and(|status| status.success()) { Ok(()) } else { Err(self.complaint()) }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Ends `command` with the output that [`Process::take_frames`] reads.
pub fn output_frames(command: &mut Command) -> &mut Command {
    command.args(["-f", "rawvideo", "-pix_fmt", "rgba", "pipe:"]).stdout(Stdio::piped())
}

fn cannot_start(cause: io::Error) -> Diagnostic {
    if cause.kind() != io::ErrorKind::NotFound {
        return Diagnostic::error(format!("cannot start ffmpeg: {cause}"));
    }
    Diagnostic::error("this needs ffmpeg, which is not installed")
        .note("install it with `sudo apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`")
}
