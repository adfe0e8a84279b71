//! The level of each band, and the onsets of notes. Every list here has its newest slice last.

use std::ops::Range;

use super::slice::{SLICES_PER_SEC, Slice};

/// Nothing older than this many slices has a say in a level or in the pulse.
pub const MEMORY: usize = 150;

/// Each band has its octaves, and a gain that makes up for music having less power in its higher notes.
const BANDS: [(Range<usize>, f64); 4] = [(0..2, 1.0), (2..6, 2.0), (6..8, 4.0), (0..8, 1.0)];
const RELEASE_SECS: f64 = 0.15;
const PULSE_SECS: f64 = 0.12;

/// A snare marks a beat as much as a far louder kick does. Cymbals also fill the gaps between beats, so they count less.
const ONSET_WEIGHTS: [f64; 8] = [0.65, 0.75, 1.0, 1.25, 1.25, 1.0, 0.5, 0.2];
/// A slice is compared with this many before it.
pub const ONSET_LAG: usize = 4;
/// An onset has at least this share of the strongest in memory, this many times their mean, and this strength.
const ONSET_SHARE: f64 = 0.3;
const ONSET_CONTRAST: f64 = 4.0;
const FAINTEST_ONSET: f64 = 0.01;

/// This is by how much a slice is louder than those just before it: in the low band, and above that.
pub type Strength = [f64; 2];

/// Returns the low, middle, high and overall levels, `late_secs` after the last slice. Each rises at once and falls slowly.
pub fn bands(slices: &[Slice], late_secs: f64) -> [f64; 4] {
    BANDS.map(|(octaves, gain)| {
        let mut held = 0.0;
        let fall = (-1.0 / (SLICES_PER_SEC * RELEASE_SECS)).exp();
        for slice in slices {
            let amplitude = f64::from(slice[octaves.clone()].iter().sum::<f32>()).sqrt();
            // The root of an amplitude is close to how loud it sounds.
            held = (gain * amplitude).sqrt().min(1.0).max(held * fall);
        }
        held * (-late_secs / RELEASE_SECS).exp()
    })
}

/// Returns the strength of each slice but the first [`ONSET_LAG`].
pub fn onset_strengths(slices: &[Slice]) -> Vec<Strength> {
    let strength = |run: &[Slice]| {
        let mut rises = [0.0; 2];
        for (octave, weight) in ONSET_WEIGHTS.iter().enumerate() {
            // The neighbour is left out, since its window has most of the same samples.
            let before = run[..ONSET_LAG - 1].iter().map(|slice| slice[octave]).fold(0.0, f32::max);
            let rise = f64::from(run[ONSET_LAG][octave]).sqrt() - f64::from(before).sqrt();
            rises[usize::from(octave >= 2)] += weight * rise.max(0.0);
        }
        rises
    };
    slices.windows(ONSET_LAG + 1).map(strength).collect()
}

/// Returns a pulse that is 1 at each onset and then decays, `late_secs` after the last of `strengths`.
pub fn pulse(strengths: &[Strength], late_secs: f64) -> f64 {
    let strengths: Vec<f64> = strengths.iter().map(|[low, high]| low + high).collect();
    let floor = FAINTEST_ONSET.max(ONSET_CONTRAST * strengths.iter().sum::<f64>() / strengths.len() as f64);
    let mut strongest: f64 = 0.0;
    let mut onset = None;
    let mut was_above = false;
    for (index, strength) in strengths.iter().enumerate() {
        strongest = strongest.max(*strength);
        let is_above = *strength > floor.max(ONSET_SHARE * strongest);
        if is_above && !was_above {
            onset = Some(index);
        }
        was_above = is_above;
    }
    onset.map_or(0.0, |index| decay((strengths.len() - 1 - index) as f64 / SLICES_PER_SEC + late_secs))
}

/// Returns what is left of a pulse of this age.
pub fn decay(age_secs: f64) -> f64 {
    (-age_secs / PULSE_SECS).exp()
}
