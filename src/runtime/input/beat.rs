//! A beat that the performer gives, by tapping or from a MIDI clock, in place of the one that is heard.

use std::time::Instant;

use super::{Action, Event, Moment};

/// A sketch's beat is corrected once it is this far from the wall clock's.
const TOLERANCE_SECS: f64 = 0.002;

/// A steady beat on the sketch's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beat {
    pub time_secs: f64,
    /// This is the count at that time.
    pub beats: f64,
    pub bpm: f64,
}

impl Beat {
    /// Changes `beat` as `event` says, if that is about the tempo.
    pub fn follow(beat: &mut Option<Self>, event: &Event) {
        if let Action::Tempo { bpm, beats } = event.action {
            let is_given = bpm > 0.0 && bpm.is_finite() && beats.is_finite();
            *beat = is_given.then_some(Self { time_secs: event.time_secs, beats, bpm });
        }
    }

    pub fn beats_at(self, time_secs: f64) -> f64 {
        self.beats + (time_secs - self.time_secs) * self.bpm / 60.0
    }
}

/// A steady beat in the room. It goes on whether the sketch is paused, sent back or slowed down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallBeat {
    pub at: Instant,
    /// This is the count at that instant.
    pub beats: f64,
    pub bpm: f64,
}

impl WallBeat {
    pub fn beats_at(self, instant: Instant) -> f64 {
        let secs = instant.duration_since(self.at).as_secs_f64() - self.at.duration_since(instant).as_secs_f64();
        self.beats + secs * self.bpm / 60.0
    }

    /// Returns the event that brings a sketch whose beat is `running` into step, unless it is in step already.
    ///
    /// The frame at `moment` is drawn `now`, and the sketch's clock runs at `speed`.
    pub fn correction(self, running: Option<Beat>, moment: Moment, now: Instant, speed: f64) -> Option<Event> {
        let beats = self.beats_at(now);
        let bpm = self.bpm / speed;
        let is_in_step = running.is_some_and(|running| {
            let lead_secs = (running.beats_at(moment.time_secs) - beats) * 60.0 / self.bpm;
            lead_secs.abs() <= TOLERANCE_SECS && (running.bpm / bpm - 1.0).abs() < 1e-3
        });
        (!is_in_step).then_some(Event { time_secs: moment.time_secs, action: Action::Tempo { bpm, beats } })
    }
}
