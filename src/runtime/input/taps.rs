//! Turns taps, or any other pulses, into a steady beat.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::WallBeat;
use crate::project::sketch::settings::BPM_RANGE;

/// After a rest this long, the next tap or tick starts afresh.
const LONGEST_GAP: Duration = Duration::from_secs(2);
const KEPT_TAPS: usize = 12;

/// The newest of some instants that should be evenly spaced.
#[derive(Debug, Default)]
pub struct Pulses(VecDeque<Instant>);

impl Pulses {
    #[cfg_attr(not(feature = "devices"), allow(dead_code, reason = "only a MIDI clock counts its ticks"))]
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn push(&mut self, at: Instant, most: usize) {
        if self.0.back().is_some_and(|last| at.duration_since(*last) > LONGEST_GAP) {
            self.0.clear();
        }
        if self.0.len() == most {
            self.0.pop_front();
        }
        self.0.push_back(at);
    }

    /// Fits a straight line to the pulses. Returns when the last should have come, and the beats a minute.
    pub fn fit(&self, pulses_per_beat: f64) -> Option<(Instant, f64)> {
        let first = *self.0.front()?;
        let count = self.0.len() as f64;
        let middle = (count - 1.0) / 2.0;
        let secs = || self.0.iter().map(|at| at.duration_since(first).as_secs_f64());
        let covariance: f64 = secs().enumerate().map(|(index, secs)| (index as f64 - middle) * secs).sum();
        let period_secs = covariance / (count * (count * count - 1.0) / 12.0);
        let bpm = 60.0 / (period_secs * pulses_per_beat);
        let last_secs = secs().sum::<f64>() / count + middle * period_secs;
        BPM_RANGE.contains(&bpm).then(|| (first + Duration::from_secs_f64(last_secs), bpm))
    }
}

/// The taps of a tap tempo.
#[derive(Debug, Default)]
pub struct Taps(Pulses);

impl Taps {
    /// Takes a tap, while the sketch has the beat `running`. A tap by itself only puts a beat there, at the same tempo.
    pub fn tap(&mut self, at: Instant, running: Option<WallBeat>) -> Option<WallBeat> {
        self.0.push(at, KEPT_TAPS);
        let (at, bpm) = self.0.fit(1.0).or(running.map(|running| (at, running.bpm)))?;
        Some(WallBeat { at, beats: running.map_or(0.0, |running| running.beats_at(at).round()), bpm })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uneven_taps_give_their_mean_tempo_and_a_lone_one_moves_the_beat() {
        let start = Instant::now();
        let at = |millis| start + Duration::from_millis(millis);
        let mut taps = Taps::default();
        let mut beat = taps.tap(at(0), None);
        assert_eq!(beat, None);
        for millis in [520, 990, 1480, 2015, 2500] {
            beat = taps.tap(at(millis), beat);
        }
        let tapped = beat.unwrap();
        assert!((tapped.bpm - 120.0).abs() < 0.5 && (tapped.beats_at(at(3000)) - 5.0).abs() < 0.02, "{tapped:?}");
        assert_eq!(taps.tap(at(6100), beat), Some(WallBeat { at: at(6100), beats: 11.0, ..tapped }));
    }
}
