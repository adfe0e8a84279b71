//! WAV files of what a sketch plays.

use std::error::Error;
use std::fs::File;
use std::io::BufWriter;
use std::sync::Arc;

use tempfile::{NamedTempFile, TempPath};

use super::{ExportJob, OnProgress, report_progress};
use crate::base::diagnostic::Diagnostic;
use crate::base::files::write_aside;
use crate::media::{SAMPLE_RATE, Sound, mix, sample_at};

const SPEC: hound::WavSpec = hound::WavSpec {
    channels: 2,
    sample_rate: SAMPLE_RATE,
    bits_per_sample: 16,
    sample_format: hound::SampleFormat::Int,
};
/// A WAV counts its bytes in 32 bits.
const MAX_HOURS: i64 = 6;

/// Writes the sound of the frames of `job` to its destination.
pub fn write(sounds: &[Arc<dyn Sound>], job: &ExportJob, on_progress: OnProgress) -> Result<(), Diagnostic> {
    let path = job.destination.path(0);
    if sounds.is_empty() {
        return Err(Diagnostic::cannot("write", &path, "the sketch plays nothing")
            .note("it needs a `mainSound` in sound.glsl or sound.wgsl, or a sound file"));
    }
    write_aside(&path, |aside| encode(aside.as_file(), sounds, job, on_progress))
}

/// Writes the same to a temporary file, which lasts as long as what is returned.
pub fn write_soundtrack(
    sounds: &[Arc<dyn Sound>],
    job: &ExportJob,
    on_progress: OnProgress,
) -> Result<TempPath, Diagnostic> {
    let mut write = || {
        let file = NamedTempFile::new()?;
        encode(file.as_file(), sounds, job, on_progress)?;
        Ok(file.into_temp_path())
    };
    write().map_err(|cause| Diagnostic::from_cause("write the sound for", &job.destination.path(0), cause))
}

fn encode(
    file: &File,
    sounds: &[Arc<dyn Sound>],
    job: &ExportJob,
    on_progress: OnProgress,
) -> Result<(), Box<dyn Error>> {
    let start = sample_at(job.script.time_secs(job.frames.start));
    let end = sample_at(job.script.time_secs(job.frames.end));
    let second = i64::from(SAMPLE_RATE);
    if end - start > MAX_HOURS * 3600 * second {
        return Err(format!("it would be longer than the limit of {MAX_HOURS} hours").into());
    }
    let mut wav = hound::WavWriter::new(BufWriter::new(file), SPEC)?;
    for first in (start..end).step_by(SAMPLE_RATE as usize) {
        report_progress(on_progress, (first - start) as f64 / (end - start) as f64)?;
        for sample in mix(sounds, first, second.min(end - first) as usize)?.as_flattened() {
            wav.write_sample((sample * 32_768.0).round() as i16)?;
        }
    }
    Ok(wav.finalize()?)
}
