//! WAV files of what a sketch plays.

use std::error::Error;
use std::io::BufWriter;
use std::path::Path;
use std::sync::Arc;

use super::{Job, Watcher, keep_going};
use crate::base::diagnostic::Diagnostic;
use crate::base::files;
use crate::media::{SAMPLE_RATE, Sound, mix, sample_at};

const SPEC: hound::WavSpec = hound::WavSpec {
    channels: 2,
    sample_rate: SAMPLE_RATE,
    bits_per_sample: 16,
    sample_format: hound::SampleFormat::Int,
};
/// A WAV counts its bytes in 32 bits.
const LONGEST_HOURS: i64 = 6;

pub fn write(path: &Path, sounds: &[Arc<dyn Sound>], job: &Job, watcher: Watcher) -> Result<(), Diagnostic> {
    if sounds.is_empty() {
        return Err(Diagnostic::cannot("write", path, "the sketch plays nothing")
            .note("it needs a `mainSound` in sound.glsl or sound.wgsl, or a sound file"));
    }
    files::write_aside(path, |draft| encode(draft.as_file(), sounds, job, watcher))
}

/// To a file that lasts as long as what is returned.
pub fn write_aside(sounds: &[Arc<dyn Sound>], job: &Job, watcher: Watcher) -> Result<tempfile::TempPath, Diagnostic> {
    let fault = |cause: Box<dyn Error>| Diagnostic::from_cause("write the sound for", &job.destination.path(0), cause);
    let file = tempfile::NamedTempFile::new().map_err(|cause| fault(cause.into()))?;
    encode(file.as_file(), sounds, job, watcher).map_err(fault)?;
    Ok(file.into_temp_path())
}

fn encode(file: &std::fs::File, sounds: &[Arc<dyn Sound>], job: &Job, watcher: Watcher) -> Result<(), Box<dyn Error>> {
    let [start, end] = [job.frames.start, job.frames.end].map(|frame| sample_at(job.script.time_secs(frame)));
    let second = i64::from(SAMPLE_RATE);
    if end - start > LONGEST_HOURS * 3600 * second {
        return Err(format!("it would be longer than the limit of {LONGEST_HOURS} hours").into());
    }
    let mut wav = hound::WavWriter::new(BufWriter::new(file), SPEC)?;
    for first in (start..end).step_by(SAMPLE_RATE as usize) {
        keep_going(watcher, (first - start) as f64 / (end - start) as f64)?;
        for sample in mix(sounds, first, second.min(end - first) as usize)?.as_flattened() {
            wav.write_sample((sample * 32768.0).round() as i16)?;
        }
    }
    Ok(wav.finalize()?)
}
