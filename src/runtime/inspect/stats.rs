//! A target's range, mean and histogram, from its exact values.

use crate::runtime::render::Texels;

pub const BINS: usize = 96;

/// These are the statistics of one plane. Each array has one entry for each channel, and covers its finite values only.
#[derive(Clone, Debug, PartialEq)]
pub struct Stats {
    pub min: [f32; 4],
    pub max: [f32; 4],
    pub mean: [f32; 4],
    /// The histogram spans 0 to 1, or more if red, green or blue go outside it.
    pub span: [f32; 2],
    pub histogram: [[u32; BINS]; 4],
    /// These count the texels with such a value in any channel.
    pub nans: usize,
    pub infinities: usize,
    pub negatives: usize,
}

impl Stats {
    pub fn of(texels: &Texels) -> Self {
        let mut min = [f32::INFINITY; 4];
        let mut max = [f32::NEG_INFINITY; 4];
        let mut sums = [0f64; 4];
        let mut counts = [0f64; 4];
        let mut nans = 0;
        let mut infinities = 0;
        let mut negatives = 0;
        for texel in texels.values() {
            nans += usize::from(texel.iter().any(|value| value.is_nan()));
            infinities += usize::from(texel.iter().any(|value| value.is_infinite()));
            negatives += usize::from(texel.iter().any(|value| *value < 0.0));
            for (channel, value) in finite(texel) {
                min[channel] = min[channel].min(value);
                max[channel] = max[channel].max(value);
                sums[channel] += f64::from(value);
                counts[channel] += 1.0;
            }
        }
        let span = [min[..3].iter().copied().fold(0.0, f32::min), max[..3].iter().copied().fold(1.0, f32::max)];
        let bins_per_unit = BINS as f64 / (f64::from(span[1]) - f64::from(span[0]));
        let mut histogram = [[0; BINS]; 4];
        for (channel, value) in texels.values().flat_map(finite) {
            let bin = (f64::from(value) - f64::from(span[0])) * bins_per_unit;
            histogram[channel][(bin as usize).min(BINS - 1)] += 1;
        }
        let mean = std::array::from_fn(|channel| (sums[channel] / counts[channel]) as f32);
        Self { min, max, mean, span, histogram, nans, infinities, negatives }
    }

    /// Returns the black and white points that just hold the chosen channels.
    pub fn range(&self, channels: [bool; 4]) -> [f32; 2] {
        let chosen = || (0..4).filter(|channel| channels[*channel]);
        let low = chosen().map(|channel| self.min[channel]).fold(f32::INFINITY, f32::min);
        let high = chosen().map(|channel| self.max[channel]).fold(f32::NEG_INFINITY, f32::max);
        if low < high {
            [low, high]
        } else if low == high {
            [low.min(0.0), high.max(1.0)]
        } else {
            [0.0, 1.0]
        }
    }
}

fn finite(texel: [f32; 4]) -> impl Iterator<Item = (usize, f32)> {
    texel.into_iter().enumerate().filter(|(_, value)| value.is_finite())
}
