//! Finds the tempo and the beats in the strengths of onsets, and counts them.
//!
//! Once a second, combs of every tempo and phase are laid over the onsets, and the one that gathers most is the beat.
//! The count then runs a little fast or slow for that second to meet it, so it never jumps and never goes back.

use super::levels::Strength;
use super::slice::SLICES_PER_SEC;

/// A comb reaches this many slices to each side of its time.
pub const REACH: usize = 450;

const SLOWEST_BPM: f64 = 60.0;
/// Each comb is this much faster than the last, which makes the fastest 200 beats a minute.
const TEMPO_STEP: f64 = 1.005;
const TEMPO_STEPS: i32 = 242;
/// Of two tempos that fit equally well, listeners hear the one nearer to this.
const USUAL_BPM: f64 = 111.0;
const TEMPO_SPREAD_OCTAVES: f64 = 0.8;
/// A comb that carries on the count is preferred by this much, so that a close contest does not go to and fro.
const LOYALTY: f64 = 1.1;
/// That only holds after this many beats, since the first guesses at a live sound have little to go on.
const SETTLED_BEATS: f64 = 20.0;
/// Below this confidence the count keeps the tempo that it had.
const LEAST_CONFIDENCE: f64 = 0.15;
/// Onsets are this many slices strongest after they begin.
const ONSET_DELAY: f64 = 0.7;

/// The count at the start of one second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Count {
    pub beats: f64,
    /// The count grows by this much during the second.
    pub beats_per_sec: f64,
    /// This is 0 until a beat has been found.
    pub bpm: f64,
    pub confidence: f64,
}

/// A row of evenly spaced beats. Its lengths are in slices.
#[derive(Clone, Copy)]
struct Comb {
    period: f64,
    /// One of the beats came this long before the time in question.
    since_beat: f64,
}

/// The strengths of the onsets around one time.
struct Onsets {
    /// These are blurred, since no drummer is exact.
    strengths: Vec<Strength>,
    /// The nearer a slice is to the time, the more it counts.
    weights: Vec<f64>,
    mean: Strength,
    now: f64,
}

impl Onsets {
    fn new(raw: &[Strength], now: usize) -> Self {
        let mut strengths = vec![[0.0; 2]; raw.len()];
        for (index, run) in raw.windows(5).enumerate() {
            let blurred = |part: usize| (0..5).map(|tap| run[tap][part] * [1.0, 2.0, 3.0, 2.0, 1.0][tap]).sum();
            strengths[index + 2] = [0, 1].map(blurred);
        }
        let weight = |index: usize| 1.05 - index.abs_diff(now) as f64 / raw.len() as f64;
        let weights: Vec<f64> = (0..raw.len()).map(weight).collect();
        let mean = [0, 1].map(|part| {
            let sum: f64 = strengths.iter().zip(&weights).map(|(strength, weight)| strength[part] * weight).sum();
            sum / weights.iter().sum::<f64>()
        });
        Self { strengths, weights, mean, now: now as f64 }
    }

    /// Returns the mean strength on the teeth of `comb`.
    fn gathered(&self, comb: Comb) -> Strength {
        let mut sum = [0.0; 2];
        let mut total_weight = 0.0;
        let mut place = (self.now - comb.since_beat + ONSET_DELAY).rem_euclid(comb.period);
        while place < (self.strengths.len() - 1) as f64 {
            let index = place as usize;
            let share = place - index as f64;
            let weight = self.weights[index];
            let before = self.strengths[index];
            let after = self.strengths[index + 1];
            sum[0] += weight * (before[0] + (after[0] - before[0]) * share);
            sum[1] += weight * (before[1] + (after[1] - before[1]) * share);
            total_weight += weight;
            place += comb.period;
        }
        [sum[0] / total_weight, sum[1] / total_weight]
    }

    /// Says how well `comb` fits. The roots favour one that meets both the kicks and the snares over one that meets either.
    fn fit(&self, comb: Comb) -> f64 {
        let [low, high] = self.gathered(comb);
        ((low - self.mean[0]).max(0.0).sqrt() + (high - self.mean[1]).max(0.0).sqrt()).powi(2)
    }

    /// Returns the comb that fits best. `expected` is the one that would carry on the count.
    fn best_comb(&self, expected: Option<Comb>) -> Comb {
        let mut best = (f64::NEG_INFINITY, Comb { period: period_of(USUAL_BPM), since_beat: 0.0 });
        for step in 0..=TEMPO_STEPS {
            let bpm = SLOWEST_BPM * TEMPO_STEP.powi(step);
            let period = period_of(bpm);
            let oddness = (bpm / USUAL_BPM).log2() / TEMPO_SPREAD_OCTAVES;
            // More teeth are more evidence, so twice the tempo wins if the onsets between the beats are strong too.
            let appeal = bpm.sqrt() * (-0.5 * oddness * oddness).exp();
            for since_beat in 0..period.ceil() as u32 {
                let comb = Comb { period, since_beat: since_beat.into() };
                let loyalty = if expected.is_some_and(|expected| expected.is_near(comb)) { LOYALTY } else { 1.0 };
                let score = self.fit(comb) * appeal * loyalty;
                if score > best.0 {
                    best = (score, comb);
                }
            }
        }
        self.refined(best.1)
    }

    /// Returns the best of the combs that are between `coarse` and its neighbours.
    fn refined(&self, coarse: Comb) -> Comb {
        let mut best = (self.fit(coarse), coarse);
        for stretch in -8..=8 {
            for shift in -4..=4 {
                let period = coarse.period * TEMPO_STEP.powf(f64::from(stretch) / 8.0);
                let comb = Comb { period, since_beat: coarse.since_beat + f64::from(shift) / 4.0 };
                let fit = self.fit(comb);
                if fit > best.0 {
                    best = (fit, comb);
                }
            }
        }
        best.1
    }

    /// Says from 0 to 1 how far the onsets on `comb` stand out. The best comb over mere noise gathers nearly twice the mean.
    fn confidence(&self, comb: Comb) -> f64 {
        const SILENCE: f64 = 1e-3;
        let [low, high] = self.gathered(comb);
        let contrast = (low + high) / (self.mean[0] + self.mean[1] + SILENCE);
        ((contrast - 1.75) / 3.0).clamp(0.0, 1.0)
    }
}

impl Comb {
    /// Returns how far the comb is ahead of a count of `beats`, from -0.5 to 0.5.
    fn lead_over(self, beats: f64) -> f64 {
        let lead = self.since_beat / self.period - beats;
        lead - (lead + 0.5).floor()
    }

    fn is_near(self, other: Self) -> bool {
        (other.period / self.period - 1.0).abs() < 0.03 && other.lead_over(self.since_beat / self.period).abs() < 0.15
    }
}

/// Turns beats a minute into slices a beat, or the other way.
fn period_of(bpm: f64) -> f64 {
    60.0 * SLICES_PER_SEC / bpm
}

impl Count {
    /// Returns the count a second later, from the strengths of the onsets around then. That time is at index `now`.
    pub fn next(self, strengths: &[Strength], now: usize) -> Self {
        let beats = self.beats + self.beats_per_sec;
        let has_begun = self.bpm > 0.0;
        let period = period_of(self.bpm);
        let onsets = Onsets::new(strengths, now);
        let comb =
            onsets.best_comb((beats > SETTLED_BEATS).then(|| Comb { period, since_beat: beats.fract() * period }));
        let confidence = onsets.confidence(comb);
        if confidence < LEAST_CONFIDENCE {
            return Self { beats, beats_per_sec: self.bpm / 60.0, bpm: self.bpm, confidence };
        }
        let bpm = period_of(comb.period);
        // A first beat that is just ahead is beat 0, as in a file that starts with a moment of silence.
        let beats = if has_begun { beats } else { ((comb.lead_over(0.0) + 1.1).fract() - 0.1).max(0.0) };
        Self { beats, beats_per_sec: bpm / 60.0 + comb.lead_over(beats), bpm, confidence }
    }
}
