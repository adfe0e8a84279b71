//! Finds out which of ffmpeg's video encoders work. Builds under the LGPL, such as Fedora's, have no x264.

use std::io::Write;
use std::process::Stdio;

use super::ffmpeg::{self, Process};
use crate::base::diagnostic::Diagnostic;

/// This is the best encoder, and the only one that takes a constant quality in place of a bit rate.
pub const X264: &str = "libx264";
/// This is the only encoder that WebM is written with.
pub const VP9: &str = "libvpx-vp9";
const H264_ENCODERS: [&str; 7] =
    [X264, "h264_videotoolbox", "libopenh264", "h264_mf", "h264_nvenc", "h264_amf", "h264_qsv"];
/// Hardware encoders refuse very small frames.
const TRIAL_SIDE: usize = 256;

/// Returns ffmpeg's name for the best H.264 encoder that can encode a frame here.
///
/// ffmpeg's list will not do, since it names encoders whose hardware or library is absent.
pub fn find_h264() -> Result<&'static str, Diagnostic> {
    for encoder in H264_ENCODERS {
        if can_encode(encoder)? {
            return Ok(encoder);
        }
    }
    Err(Diagnostic::error("this ffmpeg has no H.264 encoder that works")
        .note("install an ffmpeg with libx264 or OpenH264, or export a .webm"))
}

/// Returns whether `encoder` takes one frame. It fails only if ffmpeg cannot be started.
pub fn can_encode(encoder: &str) -> Result<bool, Diagnostic> {
    let mut command = ffmpeg::command("ffmpeg");
    command.args(["-f", "rawvideo", "-pix_fmt", "yuv420p", "-s", &format!("{TRIAL_SIDE}x{TRIAL_SIDE}"), "-i", "pipe:"]);
    command.args(["-c:v", encoder, "-f", "null", "-"]).stdin(Stdio::piped());
    let mut process = Process::start(&mut command)?;
    let is_written = process.take_input()?.write_all(&vec![0; TRIAL_SIDE * TRIAL_SIDE * 3 / 2]).is_ok();
    Ok(is_written && process.finish().is_ok())
}
