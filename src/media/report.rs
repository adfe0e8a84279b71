//! Says which of the programs and devices that media needs are there. Nothing is played or recorded to find out.

use super::devices::{self, SoundDevice};
use super::{encoders, ffmpeg};
use crate::base::diagnostic::Diagnostic;

/// One thing that was looked for.
#[derive(Clone, Debug)]
pub struct Finding {
    pub subject: &'static str,
    /// What was found, or else what is missing and how to get it.
    pub outcome: Result<String, Diagnostic>,
}

/// Looks for ffmpeg and ffprobe, and for the encoders that exports use.
pub fn ffmpeg() -> Vec<Finding> {
    let mut findings = vec![Finding { subject: "ffmpeg", outcome: version_of("ffmpeg") }];
    if findings[0].outcome.is_ok() {
        findings.push(Finding { subject: "ffprobe", outcome: version_of("ffprobe") });
        findings.push(Finding { subject: "MP4 encoder", outcome: encoders::find_h264().map(String::from) });
        findings.push(Finding { subject: "WebM encoder", outcome: webm_encoder() });
    }
    findings
}

/// Looks for the default speakers and microphone.
pub fn sound_devices() -> Vec<Finding> {
    vec![
        Finding { subject: "speakers", outcome: devices::describe(SoundDevice::Speakers) },
        Finding { subject: "microphone", outcome: devices::describe(SoundDevice::Microphone) },
    ]
}

/// Reads a line such as `ffmpeg version 7.1 Copyright...`.
fn version_of(program: &str) -> Result<String, Diagnostic> {
    let output = ffmpeg::output_of(ffmpeg::command(program).arg("-version"))?;
    Ok(String::from_utf8_lossy(&output).split_whitespace().nth(2).unwrap_or("of an unknown version").into())
}

fn webm_encoder() -> Result<String, Diagnostic> {
    if !encoders::can_encode(encoders::VP9)? {
        return Err(Diagnostic::error("this ffmpeg has no VP9 encoder").note("install an ffmpeg with libvpx"));
    }
    Ok(encoders::VP9.into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_installed_ffmpeg_is_found_with_both_encoders() {
        let findings = super::ffmpeg();
        let subjects: Vec<&str> = findings.iter().map(|finding| finding.subject).collect();
        assert_eq!(subjects, ["ffmpeg", "ffprobe", "MP4 encoder", "WebM encoder"]);
        assert!(findings.iter().all(|finding| finding.outcome.is_ok()), "{findings:?}");
    }
}
