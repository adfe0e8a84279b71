//! What `iBands` and `iBeat` hold: how loud a sound is, and where its beats fall.
//!
//! - Both are functions of the sound and the time alone. A [`Listener`] only keeps what it has worked out already.
//! - A file's beats are found from both sides of the time, so they are right from its first frame. A microphone has
//!   only the past to go on.
//! - [`slice`] measures the sound, [`levels`] makes the bands and the onsets from that, and [`beat`] counts.

mod beat;
mod levels;
mod slice;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::Range;

use super::Sound;
use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::settings::Band;
use beat::{Count, REACH};
use levels::{MEMORY, ONSET_LAG};
use slice::{HOP, SLICES_PER_SEC, Slice, WINDOW};

/// A count needs all the seconds before it. It starts again after this many, so that no time takes long to reach.
const LONGEST_COUNT_SECS: i64 = 3600;
/// A slice is whole this many slices after its middle has been heard.
const LIVE_DELAY: i64 = 2;
/// Slices are kept this far to each side of the time.
const KEPT_SLICES: i64 = 3 * REACH as i64;

/// The music at one time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Music {
    /// These are the low, middle, high and overall levels, from 0 to 1.
    pub bands: [f64; 4],
    pub beats: f64,
    /// This is 0 until a beat has been found.
    pub bpm: f64,
    pub pulse: f64,
    pub confidence: f64,
}

impl Music {
    /// Returns this music with a beat that is known, and not heard.
    pub fn with_beat(self, beats: f64, bpm: f64) -> Self {
        let music = Self { beats, bpm, confidence: 1.0, ..self };
        Self { pulse: music.beat_pulse(), ..music }
    }

    /// Returns a pulse that is 1 on each beat and then decays.
    pub fn beat_pulse(&self) -> f64 {
        // A frame that is meant to be on a beat can fall just short of it.
        let past_beat = (self.beats - (self.beats + 1e-6).floor()).max(0.0);
        if self.bpm > 0.0 { levels::decay(past_beat * 60.0 / self.bpm) } else { 0.0 }
    }

    pub fn level(&self, band: Band) -> f64 {
        match band {
            Band::Low => self.bands[0],
            Band::Middle => self.bands[1],
            Band::High => self.bands[2],
            Band::Overall => self.bands[3],
            Band::Pulse => self.pulse,
            Band::Beat => self.beat_pulse(),
        }
    }
}

/// A listener follows one sound.
#[derive(Debug, Default)]
pub struct Listener {
    /// The sound is heard as it happens, so nothing is known of its future.
    is_live: bool,
    slices: BTreeMap<i64, Slice>,
    /// There is one for each second, from `first_second` on.
    counts: Vec<Count>,
    first_second: i64,
}

impl Listener {
    pub fn live() -> Self {
        Self { is_live: true, ..Self::default() }
    }

    /// Returns the bands and the pulse at a time.
    pub fn levels(&mut self, sound: &dyn Sound, time_secs: f64) -> Result<Music, Diagnostic> {
        let now = slice_at(time_secs);
        let late_secs = (time_secs - now as f64 / SLICES_PER_SEC).clamp(0.0, 1.0 / SLICES_PER_SEC);
        let end = now + 1 - if self.is_live { LIVE_DELAY } else { 0 };
        let slices = self.slices(sound, end - MEMORY as i64..end)?;
        let pulse = levels::pulse(&levels::onset_strengths(&slices), late_secs);
        Ok(Music { bands: levels::bands(&slices, late_secs), pulse, ..Music::default() })
    }

    /// Returns all of the music at a time.
    pub fn music(&mut self, sound: &dyn Sound, time_secs: f64) -> Result<Music, Diagnostic> {
        let second = slice_at(time_secs).max(0) / SLICES_PER_SEC as i64;
        let count = self.count(sound, second)?;
        let beats = count.beats + count.beats_per_sec * (time_secs - second as f64).clamp(0.0, 1.0);
        Ok(Music { beats, bpm: count.bpm, confidence: count.confidence, ..self.levels(sound, time_secs)? })
    }

    /// The sound has changed from this time on. What was heard before then stands.
    pub fn forget_after(&mut self, time_secs: f64) {
        self.slices.split_off(&slice_at(time_secs));
        self.counts.truncate((time_secs as i64 - self.first_second + 1).max(0) as usize);
    }

    fn count(&mut self, sound: &dyn Sound, second: i64) -> Result<Count, Diagnostic> {
        let counted = self.first_second + self.counts.len() as i64;
        if self.is_live && second > counted {
            // Nobody listened for a while, and what a microphone heard then is gone. The count goes on from where it was.
            self.counts.drain(..self.counts.len().saturating_sub(1));
            self.first_second = second - self.counts.len() as i64;
        } else if !self.is_live && self.first_second != second - second % LONGEST_COUNT_SECS {
            self.counts.clear();
            self.first_second = second - second % LONGEST_COUNT_SECS;
        }
        for next in self.first_second + self.counts.len() as i64..=second {
            let now = next * SLICES_PER_SEC as i64;
            let span = 2 * REACH as i64;
            let end = if self.is_live { now + 1 - LIVE_DELAY } else { (now + REACH as i64).max(span) };
            let slices = self.slices(sound, end - span - ONSET_LAG as i64..end)?;
            let last = self.counts.last().copied().unwrap_or_default();
            self.counts.push(last.next(&levels::onset_strengths(&slices), (now - (end - span)) as usize));
        }
        Ok(self.counts[(second - self.first_second).max(0) as usize])
    }

    fn slices(&mut self, sound: &dyn Sound, wanted: Range<i64>) -> Result<Vec<Slice>, Diagnostic> {
        let mut missing = wanted.clone().filter(|index| !self.slices.contains_key(index));
        if let Some(first) = missing.next() {
            let last = missing.next_back().unwrap_or(first);
            let mut samples = vec![[0.0; 2]; (last - first) as usize * HOP + WINDOW];
            sound.add_to(&mut samples, first * HOP as i64 - WINDOW as i64 / 2)?;
            for (index, window) in (first..).zip(samples.windows(WINDOW).step_by(HOP)) {
                self.slices.entry(index).or_insert_with(|| slice::measure(window));
            }
            self.slices.retain(|index, _| (index - wanted.end).abs() <= KEPT_SLICES);
        }
        Ok(self.slices.range(wanted).map(|(_, slice)| *slice).collect())
    }
}

/// Returns the last slice whose middle is not after a time. `n / fps` can fall just short of one.
fn slice_at(time_secs: f64) -> i64 {
    (time_secs * SLICES_PER_SEC + 1e-6).floor().clamp(-1e12, 1e12) as i64
}
