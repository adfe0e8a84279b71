//! The spectrum and the waveform, as a browser's analyser gives them.
//!
//! A browser smooths each update with the last. Here the updates are worked out afresh, sixty to the second, from
//! the sound before a moment. So the result depends neither on the frame rate nor on which frames were drawn.

use std::sync::{Arc, LazyLock};

use realfft::{RealFftPlanner, RealToComplex};

use super::{SAMPLE_RATE, Sound, sample_at};
use crate::base::diagnostic::Diagnostic;
use crate::media::pixels::Pixels;
use crate::project::sketch::settings::Format;
use crate::shader::Dimension;

const WINDOW: usize = 2048;
const BINS: usize = WINDOW / 2;
const HOP: usize = SAMPLE_RATE as usize / 60;
const SMOOTHING: f32 = 0.8;
/// After this many, the loudest sound has faded below the quietest level.
const UPDATES: usize = 48;
const DECIBELS: [f32; 2] = [-100.0, -30.0];

static FFT: LazyLock<Arc<dyn RealToComplex<f32>>> = LazyLock::new(|| RealFftPlanner::new().plan_fft_forward(WINDOW));
static BLACKMAN: LazyLock<[f32; WINDOW]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let angle = std::f32::consts::TAU * index as f32 / WINDOW as f32;
        0.42 - 0.5 * angle.cos() + 0.08 * (2.0 * angle).cos()
    })
});

/// How a sound is laid out in a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// Shadertoy's: bytes of the lower half of the spectrum, under the waveform.
    Bytes,
    /// For each bin: its level, its decibels, its raw magnitude, and a sample of the waveform.
    Floats,
}

impl Layout {
    pub fn shape(self) -> ([u32; 2], Format) {
        match self {
            Self::Bytes => ([BINS as u32 / 2, 2], Format::Rgba8),
            Self::Floats => ([BINS as u32, 1], Format::Rgba32f),
        }
    }

    /// What `sound` has just played at `time_secs`; silence if there is none.
    pub fn pixels(self, sound: Option<&dyn Sound>, time_secs: f64) -> Result<Pixels, Diagnostic> {
        let mut heard = vec![[0.0; 2]; WINDOW + sound.map_or(0, |_| HOP * (UPDATES - 1))];
        let first = sample_at(time_secs) - heard.len() as i64;
        sound.into_iter().try_for_each(|sound| sound.add_to(&mut heard, first))?;
        let mono: Vec<f32> = heard.iter().map(|[left, right]| 0.5 * (left + right)).collect();
        let (newest, decibels) = (&mono[mono.len() - WINDOW..], smoothed_decibels(&mono));
        let level = |decibels: f32| (255.0 * (decibels - DECIBELS[0]) / (DECIBELS[1] - DECIBELS[0])) as u8;
        let bytes = match self {
            Self::Bytes => {
                let spectrum = decibels[..BINS / 2].iter().copied().map(level);
                let waveform = newest[..BINS / 2].iter().map(|sample| (128.0 * (1.0 + sample)) as u8);
                spectrum.chain(waveform).flat_map(|red| [red, 0, 0, 255]).collect()
            }
            Self::Floats => {
                let texel = |((decibels, raw), sample): ((f32, f32), &f32)| {
                    [f32::from(level(decibels)) / 255.0, decibels, 2.0 * raw / BINS as f32, *sample]
                };
                let bins = decibels.into_iter().zip(magnitudes(newest.iter().copied()));
                bins.zip(&newest[BINS..]).flat_map(texel).flat_map(f32::to_ne_bytes).collect()
            }
        };
        let ([width, height], format) = self.shape();
        Ok(Pixels { size: [width, height, 1], dimension: Dimension::Flat, format, bytes })
    }
}

fn magnitudes(samples: impl Iterator<Item = f32>) -> impl Iterator<Item = f32> {
    let (mut input, mut output): (Vec<f32>, _) = (samples.collect(), FFT.make_output_vec());
    // It fails only for buffers of another length.
    _ = FFT.process(&mut input, &mut output);
    output.into_iter().take(BINS).map(|bin| bin.norm_sqr().sqrt())
}

fn smoothed_decibels(mono: &[f32]) -> [f32; BINS] {
    let mut smoothed = [0.0; BINS];
    for window in mono.windows(WINDOW).step_by(HOP) {
        let tapered = window.iter().zip(&*BLACKMAN).map(|(sample, weight)| sample * weight);
        for (old, new) in smoothed.iter_mut().zip(magnitudes(tapered)) {
            *old = SMOOTHING * *old + (1.0 - SMOOTHING) * new / WINDOW as f32;
        }
    }
    // Silence would be minus infinity, which filtering turns into NaN.
    smoothed.map(|magnitude| 20.0 * magnitude.max(1e-10).log10())
}
