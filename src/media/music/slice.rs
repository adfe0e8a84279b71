//! A slice is a hundredth of a second of sound, as its power in each of eight octaves. All else is made from slices.

use std::sync::{Arc, LazyLock};

use realfft::{RealFftPlanner, RealToComplex};

pub const SLICES_PER_SEC: f64 = 100.0;
/// The samples from one slice to the next.
pub const HOP: usize = 441;
/// Slice n is measured over this many samples, with sample n × [`HOP`] in their middle.
pub const WINDOW: usize = 1024;
/// These are the bins at which the octaves start and end. Bins are 43 Hz apart.
const OCTAVE_EDGES: [usize; 9] = [1, 3, 6, 12, 24, 48, 96, 192, 512];

static FFT: LazyLock<Arc<dyn RealToComplex<f32>>> = LazyLock::new(|| RealFftPlanner::new().plan_fft_forward(WINDOW));
static HANN: LazyLock<[f32; WINDOW]> = LazyLock::new(|| {
    std::array::from_fn(|index| 0.5 - 0.5 * (std::f32::consts::TAU * index as f32 / WINDOW as f32).cos())
});

/// The powers of a sine wave at full scale add up to 1.
pub type Slice = [f32; 8];

/// Measures one [`WINDOW`] of stereo samples.
pub fn measure(samples: &[[f32; 2]]) -> Slice {
    let mono = samples.iter().map(|[left, right]| 0.5 * (left + right));
    let mut tapered: Vec<f32> = mono.zip(&*HANN).map(|(sample, weight)| sample * weight).collect();
    let mut spectrum = FFT.make_output_vec();
    // This fails only for buffers of another length.
    _ = FFT.process(&mut tapered, &mut spectrum);
    let full_scale = 3.0 / 32.0 * (WINDOW * WINDOW) as f32;
    std::array::from_fn(|octave| {
        let bins = &spectrum[OCTAVE_EDGES[octave]..OCTAVE_EDGES[octave + 1]];
        let power = bins.iter().map(|bin| bin.norm_sqr()).sum::<f32>() / full_scale;
        // A file of floats can hold anything.
        if power.is_finite() { power } else { 0.0 }
    })
}
