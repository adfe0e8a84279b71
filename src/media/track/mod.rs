//! A sound file, decoded whole. It loops.
//!
//! The file is decoded, mixed down and resampled a packet at a time, so only the result is ever whole in memory.

mod builder;
mod decode;
mod downmix;
mod mp4;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::Path;

use super::{SAMPLE_RATE, Sound, Stereo, undecodable};
use crate::base::diagnostic::Diagnostic;
use crate::base::medium::Medium;

/// Every block but the last holds this many samples. One growing `Vec` could need twice the memory as it moved.
const BLOCK_SAMPLES: usize = 1 << 16;

/// A run of samples. It is stored once where both sides are the same.
enum SampleBlock {
    Mono(Box<[f32]>),
    Stereo(Box<[Stereo]>),
}

impl SampleBlock {
    fn new(samples: &[Stereo]) -> Self {
        if samples.iter().all(|[left, right]| left == right) {
            Self::Mono(samples.iter().map(|[left, _]| *left).collect())
        } else {
            Self::Stereo(samples.into())
        }
    }

    fn sample(&self, index: usize) -> Stereo {
        match self {
            Self::Mono(samples) => [samples[index]; 2],
            Self::Stereo(samples) => samples[index],
        }
    }
}

/// The sound of a file, at [`SAMPLE_RATE`].
pub struct Track {
    blocks: Vec<SampleBlock>,
    /// The number of samples, which is at least 1.
    length: usize,
}

impl Track {
    /// Decodes the sound in the file at `path`, which may be a video.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        decode::decode(path).map_err(|cause| undecodable(path, Medium::Sound, cause))
    }
}

impl fmt::Debug for Track {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Track of {} samples", self.length)
    }
}

impl Sound for Track {
    fn add_to(&self, mix: &mut [Stereo], first: i64) -> Result<(), Diagnostic> {
        let silent_count = (-first).max(0) as usize;
        let mut index = first.max(0) as usize % self.length;
        for sum in mix.iter_mut().skip(silent_count) {
            let [left, right] = self.blocks[index / BLOCK_SAMPLES].sample(index % BLOCK_SAMPLES);
            sum[0] += left;
            sum[1] += right;
            index += 1;
            if index == self.length {
                index = 0;
            }
        }
        Ok(())
    }

    fn sample_count(&self) -> Option<usize> {
        Some(self.length)
    }

    fn position_secs(&self, time_secs: f64) -> f64 {
        time_secs.max(0.0) % (self.length as f64 / f64::from(SAMPLE_RATE))
    }
}
