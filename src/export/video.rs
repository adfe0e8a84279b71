//! MP4 and WebM, through ffmpeg.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use super::{FileType, Frame, Job};
use crate::base::diagnostic::Diagnostic;
use crate::base::files::write_aside;
use crate::media::ffmpeg::{self, Process};

/// Left to itself ffmpeg converts with BT.601 and says nothing, and players then assume BT.709.
const TO_YUV: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,\
setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";

fn encoding(job: &Job) -> String {
    let loss = f64::from(100 - job.quality.min(100));
    let pixels = if job.has_alpha { "yuva420p" } else { "yuv420p" };
    let codecs = if job.destination.file_type == FileType::Mp4 {
        format!("-c:v libx264 -crf {:.0} -c:a aac -b:a 256k -movflags +faststart -f mp4", 12.0 + 0.39 * loss)
    } else {
        format!(
            "-c:v libvpx-vp9 -crf {:.0} -b:v 0 -row-mt 1 -cpu-used 4 -c:a libopus -b:a 192k -f webm",
            16.0 + 0.47 * loss
        )
    };
    format!("-vf {TO_YUV} -pix_fmt {pixels} {codecs} -y")
}

pub fn write(
    path: &Path,
    [width, height]: [u32; 2],
    job: &Job,
    soundtrack: Option<&Path>,
    frames: impl Iterator<Item = Result<(u32, Frame), Diagnostic>>,
) -> Result<(), Diagnostic> {
    write_aside(path, |draft| {
        let (mut command, pixels) = (ffmpeg::command("ffmpeg"), if job.has_alpha { "rgba" } else { "rgb24" });
        let input = format!("-f rawvideo -pix_fmt {pixels} -s {width}x{height} -framerate {} -i pipe:", job.script.fps);
        command.args(input.split(' ')).stdin(Stdio::piped());
        if let Some(soundtrack) = soundtrack {
            command.args(["-f", "wav", "-i"]).arg(ffmpeg::file_argument(soundtrack));
        }
        let mut process =
            Process::start(command.args(encoding(job).split(' ')).arg(ffmpeg::file_argument(draft.path())))?;
        let mut pipe = process.child.stdin.take().ok_or("ffmpeg takes no input")?;
        for numbered in frames {
            pipe.write_all(&numbered?.1.bytes).map_err(|_| process.complaint())?;
        }
        drop(pipe);
        Ok(process.finish()?)
    })
}
