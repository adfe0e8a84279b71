//! Runs ffmpeg and ffprobe. No shell is involved, and a file can never be taken for an option or an address.

use std::ffi::OsString;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;

use crate::base::diagnostic::Diagnostic;

/// Playlists and the like could name other files or hosts, so only plain containers are opened.
const CONTAINERS: &str = "mov,matroska,ogg,avi";

pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.args(["-v", "error"]).stdin(Stdio::null()).stdout(Stdio::null());
    command
}

pub fn file_argument(path: &Path) -> OsString {
    OsString::from_iter(["file:".as_ref(), path.as_os_str()])
}

/// The arguments that open a video that may be a stranger's.
pub fn input_arguments(path: &Path) -> impl Iterator<Item = OsString> {
    let guards = ["-protocol_whitelist", "file", "-format_whitelist", CONTAINERS, "-i"];
    guards.map(OsString::from).into_iter().chain([file_argument(path)])
}

/// A running program, which is killed when this is dropped.
#[derive(Debug)]
pub struct Process {
    pub child: Child,
    /// A file, because a pipe that nobody reads would fill and stop the program.
    log: std::fs::File,
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self, Diagnostic> {
        let mut start = || {
            let log = tempfile::tempfile()?;
            io::Result::Ok(Self { child: command.stderr(log.try_clone()?).spawn()?, log })
        };
        start().map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => Diagnostic::error("video needs ffmpeg, which is not installed")
                .note("install it with `sudo apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`"),
            _ => Diagnostic::error(format!("cannot start ffmpeg: {cause}")),
        })
    }

    /// The first thing that it complained of.
    pub fn complaint(&mut self) -> String {
        let mut text = String::new();
        _ = self.log.rewind().and_then(|()| (&self.log).take(4096).read_to_string(&mut text));
        text.lines().next().map_or("ffmpeg gave no reason".into(), |line| format!("ffmpeg says \"{line}\""))
    }

    /// Closes its input and waits for it.
    pub fn finish(mut self) -> Result<(), String> {
        if self.child.wait().is_ok_and(|status| status.success()) { Ok(()) } else { Err(self.complaint()) }
    }

    /// Starts `command`, and hands over its pictures as RGBA, a few ahead at most.
    pub fn decode(
        command: &mut Command,
        [width, height]: [u32; 2],
    ) -> Result<(Self, mpsc::Receiver<Vec<u8>>), Diagnostic> {
        let mut process =
            Self::start(command.args(["-f", "rawvideo", "-pix_fmt", "rgba", "pipe:"]).stdout(Stdio::piped()))?;
        let (mut output, (sender, frames)) = (process.child.stdout.take(), mpsc::sync_channel(2));
        std::thread::spawn(move || {
            let next = || {
                let mut frame = vec![0; 4 * width as usize * height as usize];
                output.as_mut()?.read_exact(&mut frame).ok().map(|()| frame)
            };
            std::iter::from_fn(next).try_for_each(|frame| sender.send(frame))
        });
        Ok((process, frames))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
