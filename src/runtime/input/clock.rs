//! Two sources of [`FrameInput`]s: a fixed script for exports, and the wall clock for the window.

use std::sync::Arc;
use std::time::Instant;

use jiff::civil::{DateTime, date};

use super::recording::Recording;
use super::take::Replay;
use super::{Action, Event, FrameInput, Moment, Playhead, SAME_TIME_SECS, Setting, StepLimit, date_after};

const USUAL_FPS: f64 = 60.0;
/// A stall is not the sketch's time passing; Shadertoy uses the same cap.
const MAX_DELTA_SECS: f64 = 0.5;
const FPS_WINDOW_SECS: f64 = 0.5;

/// A script is a run that is the same every time.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    pub fps: f64,
    pub start_secs: f64,
    pub date: DateTime,
    pub recording: Recording,
    /// This many frames come before the one at `start_secs`, as a warm-up or as a replay.
    pub lead_frames: u32,
    /// The first frames are exactly these, which a window once drew.
    pub replay: Option<Arc<Replay>>,
    /// See [`Playhead::wraps_until_secs`].
    pub wraps_until_secs: f64,
}

impl Default for Script {
    fn default() -> Self {
        Self {
            fps: USUAL_FPS,
            start_secs: 0.0,
            date: date(2000, 1, 1).into(),
            recording: Recording::default(),
            lead_frames: 0,
            replay: None,
            wraps_until_secs: f64::INFINITY,
        }
    }
}

impl Script {
    pub const FPS_RANGE: std::ops::RangeInclusive<f64> = 0.001..=100_000.0;

    pub fn time_secs(&self, frame: u32) -> f64 {
        self.start_secs + self.secs_since_start(frame)
    }

    fn secs_since_start(&self, frame: u32) -> f64 {
        (f64::from(frame) - f64::from(self.lead_frames)) / self.fps
    }

    /// Returns how many frames fill `secs`, which is at least one.
    pub fn frames_in(&self, secs: f64) -> u32 {
        self.frames_in_span(secs).max(1)
    }

    /// Returns how many frames fill `secs`, which may be none.
    pub fn frames_in_span(&self, secs: f64) -> u32 {
        (secs * self.fps).round() as u32
    }

    /// Takes a recording whose times count from 0, and not from `start_secs`. All before that becomes the lead.
    pub fn play_from_start(&mut self, mut recording: Recording) {
        self.lead_frames = self.frames_in_span(self.start_secs);
        self.start_secs = f64::from(self.lead_frames) / self.fps;
        for event in &mut recording.events {
            event.time_secs -= self.start_secs;
        }
        for setting in &mut recording.settings {
            setting.time_secs -= self.start_secs;
        }
        self.recording = recording;
    }

    /// Returns the part of `sorted` that falls after the frame before, and by `frame`.
    fn due<'a, T>(&self, sorted: &'a [T], frame: u32, time_secs: impl Fn(&T) -> f64) -> &'a [T] {
        let due_by = |frame: u32| {
            sorted.partition_point(|item| time_secs(item) <= self.secs_since_start(frame) + SAME_TIME_SECS)
        };
        &sorted[frame.checked_sub(1).map_or(0, due_by)..due_by(frame)]
    }

    /// Returns the moment that a frame would have at any time on the clock.
    pub fn moment_at(&self, frame: u32, time_secs: f64) -> Moment {
        let playheads = self.replay.as_ref().map_or(&[][..], |replay| &replay.playheads);
        let begun = playheads.partition_point(|(from_secs, _)| *from_secs <= time_secs + SAME_TIME_SECS);
        let playhead = playheads.get(begun.saturating_sub(1)).map_or_else(Playhead::default, |(_, playhead)| *playhead);
        Moment {
            frame,
            time_secs,
            playhead: Playhead { wraps_until_secs: self.wraps_until_secs, ..playhead },
            sound_shift_secs: None,
            delta_secs: 1.0 / self.fps,
            frames_per_sec: self.fps,
            date: date_after(self.date, time_secs),
        }
    }

    pub fn frame(&self, frame: u32) -> FrameInput {
        if let Some(input) = self.replay.as_ref().and_then(|replay| replay.frames.get(frame as usize)) {
            return input.clone();
        }
        let events = self.due(&self.recording.events, frame, |event| event.time_secs);
        let settings = self.due(&self.recording.settings, frame, |setting| setting.time_secs);
        FrameInput {
            moment: self.moment_at(frame, self.time_secs(frame)),
            step_limit: StepLimit::None,
            events: events
                .iter()
                .map(|event| Event { time_secs: self.start_secs + event.time_secs, ..*event })
                .collect(),
            settings: settings
                .iter()
                .map(|setting| Setting { time_secs: self.start_secs + setting.time_secs, ..setting.clone() })
                .collect(),
        }
    }
}

/// This clock follows the wall clock while it plays.
#[derive(Debug)]
pub struct LiveClock {
    /// This many of the sketch's seconds pass in one of the wall clock's.
    pub speed: f64,
    /// The next frame hears this time of the sketch's sounds, and not its own.
    pub sound_secs: Option<f64>,
    /// The last frame was taken then. A pause forgets it, since it then says nothing about the next.
    last_tick: Option<Instant>,
    frames_per_sec: f64,
    /// The frame rate is worked out afresh from these, twice a second.
    counted_frames: u32,
    counted_secs: f64,
}

impl Default for LiveClock {
    fn default() -> Self {
        Self {
            speed: 1.0,
            sound_secs: None,
            last_tick: None,
            frames_per_sec: USUAL_FPS,
            counted_frames: 0,
            counted_secs: 0.0,
        }
    }
}

impl LiveClock {
    pub const SPEED_RANGE: std::ops::RangeInclusive<f64> = 0.01..=16.0;

    /// The time until the next frame does not count.
    pub fn rest(&mut self) {
        self.last_tick = None;
    }

    pub fn frames_per_sec(&self) -> f64 {
        self.frames_per_sec
    }

    /// Returns the frame after `last`.
    pub fn tick(&mut self, now: Instant, last: Option<Moment>, actions: &[Action]) -> FrameInput {
        let elapsed_secs = self.last_tick.replace(now).map(|then| (now - then).as_secs_f64());
        if let Some(elapsed_secs) = elapsed_secs {
            self.count_frame(elapsed_secs);
        }
        let delta_secs = elapsed_secs.map_or(1.0 / USUAL_FPS, |secs| secs.min(MAX_DELTA_SECS) * self.speed);
        self.step(last, delta_secs.max(1e-4), actions)
    }

    /// Returns the frame that comes `delta_secs` after `last`, whatever the wall clock says.
    pub fn step(&self, last: Option<Moment>, delta_secs: f64, actions: &[Action]) -> FrameInput {
        let time_secs = last.map_or(0.0, |last| last.time_secs + delta_secs);
        let moment = Moment {
            frame: last.map_or(0, |last| last.frame + 1),
            time_secs,
            sound_shift_secs: self.sound_secs.map(|sound_secs| sound_secs - time_secs),
            playhead: last.map(|last| last.playhead).unwrap_or_default(),
            delta_secs,
            frames_per_sec: self.frames_per_sec,
            date: jiff::Zoned::now().datetime(),
        };
        let mut input = FrameInput::at(moment, &[]);
        input.add_actions(actions);
        input
    }

    fn count_frame(&mut self, secs: f64) {
        self.counted_frames += 1;
        self.counted_secs += secs;
        if self.counted_secs > FPS_WINDOW_SECS {
            self.frames_per_sec = f64::from(self.counted_frames) / self.counted_secs;
            self.counted_frames = 0;
            self.counted_secs = 0.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_pause_adds_no_time_and_a_frame_never_takes_none() {
        let mut clock = LiveClock::default();
        let start = Instant::now();
        let first = clock.tick(start, None, &[]).moment;
        let second = clock.tick(start, Some(first), &[]).moment;
        assert_eq!((first.frame, first.time_secs, second.frame), (0, 0.0, 1));
        assert!(second.delta_secs > 0.0);
        clock.rest();
        let third = clock.tick(start + Duration::from_secs(100), Some(second), &[]).moment;
        assert_eq!(third.time_secs, second.time_secs + 1.0 / 60.0);
    }
}
