//! The spectrum and the waveform, as a browser's analyser gives them.
//!
//! A browser smooths each update with the last. Here the updates are worked out afresh, sixty to the second, from
//! the sound before a moment. So the result depends neither on the frame rate nor on which frames were drawn.

use std::sync::{Arc, LazyLock};

use realfft::{RealFftPlanner, RealToComplex};

use super::pixels::{ChannelLayout, Pixels, Samples};
use super::{SAMPLE_RATE, Sound, sample_at};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::AudioLayout;
use crate::project::sketch::settings::Format;

const WINDOW: usize = 2048;
const BINS: usize = WINDOW / 2;
/// The samples from one update to the next.
const HOP: usize = SAMPLE_RATE as usize / 60;
const SMOOTHING: f32 = 0.8;
/// After this many updates, the loudest sound has faded below the quietest level.
const UPDATES: usize = 48;
const MIN_DECIBELS: f32 = -100.0;
const MAX_DECIBELS: f32 = -30.0;

static FFT: LazyLock<Arc<dyn RealToComplex<f32>>> = LazyLock::new(|| RealFftPlanner::new().plan_fft_forward(WINDOW));
static BLACKMAN: LazyLock<[f32; WINDOW]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let angle = std::f32::consts::TAU * index as f32 / WINDOW as f32;
        0.42 - 0.5 * angle.cos() + 0.08 * (2.0 * angle).cos()
    })
});

/// Returns the size of the texture that has `layout`.
pub fn size_px(layout: AudioLayout) -> [u32; 2] {
    match layout {
        AudioLayout::Bytes => [BINS as u32 / 2, 2],
        AudioLayout::Floats => [BINS as u32, 1],
    }
}

/// Returns the format of the texture that has `layout`.
pub fn format(layout: AudioLayout) -> Format {
    match layout {
        AudioLayout::Bytes => Format::Rgba8,
        AudioLayout::Floats => Format::Rgba32f,
    }
}

/// Returns the texture of what `sound` has just played at `time_secs`.
pub fn analyse(sound: &dyn Sound, time_secs: f64, layout: AudioLayout) -> Result<Pixels, Diagnostic> {
    let mut heard = vec![[0.0; 2]; WINDOW + HOP * (UPDATES - 1)];
    let first = sample_at(time_secs) - heard.len() as i64;
    sound.add_to(&mut heard, first)?;
    let mono: Vec<f32> = heard.iter().map(|[left, right]| 0.5 * (left + right)).collect();
    Ok(texture_of(&mono, layout))
}

/// Returns the texture of no sound at all.
pub fn silence(layout: AudioLayout) -> Pixels {
    texture_of(&[0.0; WINDOW], layout)
}

fn texture_of(mono: &[f32], layout: AudioLayout) -> Pixels {
    let newest = &mono[mono.len() - WINDOW..];
    let decibels = smoothed_decibels(mono);
    match layout {
        AudioLayout::Bytes => {
            let width = BINS / 2;
            let spectrum = decibels[..width].iter().copied().map(level);
            let waveform = newest[..width].iter().map(|sample| (128.0 * (1.0 + sample)) as u8);
            Pixels::flat(size_px(layout), ChannelLayout::Red, Samples::Bytes(spectrum.chain(waveform).collect()))
        }
        AudioLayout::Floats => {
            let mut floats = Vec::new();
            for (bin, magnitude) in magnitudes(newest.to_vec()).enumerate() {
                let share = f32::from(level(decibels[bin])) / 255.0;
                floats.extend([share, decibels[bin], 2.0 * magnitude / BINS as f32, newest[BINS + bin]]);
            }
            Pixels::flat(size_px(layout), ChannelLayout::Rgba, Samples::Floats(floats))
        }
    }
}

fn level(decibels: f32) -> u8 {
    (255.0 * (decibels - MIN_DECIBELS) / (MAX_DECIBELS - MIN_DECIBELS)) as u8
}

/// Returns the magnitude of each bin. `samples` are a whole window.
fn magnitudes(mut samples: Vec<f32>) -> impl Iterator<Item = f32> {
    let mut spectrum = FFT.make_output_vec();
    // This fails only for buffers of another length.
    _ = FFT.process(&mut samples, &mut spectrum);
    spectrum.into_iter().take(BINS).map(|bin| bin.norm_sqr().sqrt())
}

fn smoothed_decibels(mono: &[f32]) -> [f32; BINS] {
    let mut smoothed = [0.0; BINS];
    for window in mono.windows(WINDOW).step_by(HOP) {
        let tapered = window.iter().zip(&*BLACKMAN).map(|(sample, weight)| sample * weight).collect();
        for (old, new) in smoothed.iter_mut().zip(magnitudes(tapered)) {
            *old = SMOOTHING * *old + (1.0 - SMOOTHING) * new / WINDOW as f32;
        }
    }
    // Silence would be minus infinity, which filtering turns into NaN.
    smoothed.map(|magnitude| 20.0 * magnitude.max(1e-10).log10())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn silence_has_no_level_a_flat_waveform_and_finite_decibels() {
        let bytes = silence(AudioLayout::Bytes).values();
        assert_eq!([bytes[511], bytes[512]], [[0.0, 0.0, 0.0, 1.0], [128.0 / 255.0, 0.0, 0.0, 1.0]]);
        assert_eq!(silence(AudioLayout::Floats).values(), vec![[0.0, -200.0, 0.0, 0.0]; BINS]);
    }
}
