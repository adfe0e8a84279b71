//! WAV files of what a sketch plays.

use std::error::Error;
use std::fs::File;
use std::io::BufWriter;

use tempfile::{NamedTempFile, TempPath};

use super::{ExportJob, OnProgress, report_progress, seam};
use crate::base::diagnostic::Diagnostic;
use crate::base::files::write_aside;
use crate::media::{SAMPLE_RATE, Stereo, mix, sample_at};
use crate::runtime::input::clock::Script;
use crate::runtime::player::Playback;

const SPEC: hound::WavSpec = hound::WavSpec {
    channels: 2,
    sample_rate: SAMPLE_RATE,
    bits_per_sample: 16,
    sample_format: hound::SampleFormat::Int,
};
/// A WAV counts its bytes in 32 bits.
const MAX_HOURS: i64 = 6;
/// The playhead and the parameters are looked at again after this many samples, as often as a window does.
const RUN_SAMPLES: i64 = SAMPLE_RATE as i64 / 60;

pub fn plays_any(playback: &Playback) -> bool {
    !playback.mix().sounds.is_empty()
}

/// Writes the sound of the frames of `job` to its destination.
pub fn write(playback: &Playback, job: &ExportJob, on_progress: OnProgress) -> Result<(), Diagnostic> {
    let path = job.destination.path(0);
    if !plays_any(playback) {
        return Err(Diagnostic::cannot("write", &path, "the sketch plays nothing")
            .note("it needs a `mainSound` in sound.glsl or sound.wgsl, or a sound file"));
    }
    write_aside(&path, |aside| encode(aside.as_file(), playback, job, on_progress))
}

/// Writes the same to a temporary file, which lasts as long as what is returned.
pub fn write_soundtrack(playback: &Playback, job: &ExportJob, on_progress: OnProgress) -> Result<TempPath, Diagnostic> {
    let mut write = || {
        let file = NamedTempFile::new()?;
        encode(file.as_file(), playback, job, on_progress)?;
        Ok(file.into_temp_path())
    };
    write().map_err(|cause| Diagnostic::from_cause("write the sound for", &job.destination.path(0), cause))
}

fn encode(file: &File, playback: &Playback, job: &ExportJob, on_progress: OnProgress) -> Result<(), Box<dyn Error>> {
    let sample_of = |frame: u32| sample_at(job.script.time_secs(job.script.lead_frames + frame));
    let start = sample_of(job.frames.start);
    let end = sample_of(job.frames.end);
    let second = i64::from(SAMPLE_RATE);
    if end - start > MAX_HOURS * 3600 * second {
        return Err(format!("it would be longer than the limit of {MAX_HOURS} hours").into());
    }
    let mut wav = hound::WavWriter::new(BufWriter::new(file), SPEC)?;
    for first in (start..end).step_by(SAMPLE_RATE as usize) {
        report_progress(on_progress, (first - start) as f64 / (end - start) as f64)?;
        let count = second.min(end - first);
        let mut samples = played(playback, &job.script, first, count)?;
        if first < sample_of(job.blend_frames) {
            let into_clip = first - sample_of(0);
            let overrun = played(playback, &seam::overrun_script(job), end + into_clip, count)?;
            for (index, (own, overrun)) in (into_clip..).zip(samples.iter_mut().zip(overrun)) {
                let share = seam::overrun_share(job, index as f64 / second as f64 * job.script.fps) as f32;
                *own = [0, 1].map(|side| own[side] + (overrun[side] - own[side]) * share);
            }
        }
        for sample in samples.as_flattened() {
            wav.write_sample((sample * 32_768.0).round() as i16)?;
        }
    }
    Ok(wav.finalize()?)
}

/// Returns what is heard from sample `first` of the clock on. Sound follows `iTime`, so it jumps and wraps with that.
fn played(playback: &Playback, script: &Script, first: i64, count: i64) -> Result<Vec<Stereo>, Diagnostic> {
    let duration_secs = playback.plan().duration_secs;
    let mut samples = Vec::new();
    while (samples.len() as i64) < count {
        let done = samples.len() as i64;
        let moment = script.moment_at(0, (first + done) as f64 / f64::from(SAMPLE_RATE));
        let sketch_secs = moment.sketch_secs(duration_secs);
        let mut run = RUN_SAMPLES.min(count - done);
        if let Some(duration_secs) = duration_secs
            && sketch_secs < duration_secs
        {
            run = run.min(sample_at(duration_secs - sketch_secs).max(1));
        }
        samples.extend(mix(&playback.mix_at(Some(moment)).sounds, sample_at(sketch_secs), run as usize)?);
    }
    Ok(samples)
}
