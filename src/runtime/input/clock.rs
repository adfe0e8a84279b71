//! Two sources of [`FrameInput`]s: a fixed script for exports, and the wall clock for the window.

use std::time::Instant;

use jiff::civil::{DateTime, date};

use super::recording::Recording;
use super::{Action, Event, FrameInput, Moment, SAME_TIME_SECS, Setting, date_after};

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
}

impl Default for Script {
    fn default() -> Self {
        Self { fps: USUAL_FPS, start_secs: 0.0, date: date(2000, 1, 1).into(), recording: Recording::default() }
    }
}

impl Script {
    pub const FPS_RANGE: std::ops::RangeInclusive<f64> = 0.001..=100_000.0;

    pub fn time_secs(&self, frame: u32) -> f64 {
        self.start_secs + f64::from(frame) / self.fps
    }

    /// Returns how many frames fill `secs`, which is at least one.
    pub fn frames_in(&self, secs: f64) -> u32 {
        ((secs * self.fps).round() as u32).max(1)
    }

    /// Returns the part of `sorted` that falls after the frame before, and by `frame`.
    fn due<'a, T>(&self, sorted: &'a [T], frame: u32, time_secs: impl Fn(&T) -> f64) -> &'a [T] {
        let due_by =
            |frame: u32| sorted.partition_point(|item| time_secs(item) <= f64::from(frame) / self.fps + SAME_TIME_SECS);
        &sorted[frame.checked_sub(1).map_or(0, due_by)..due_by(frame)]
    }

    pub fn frame(&self, frame: u32) -> FrameInput {
        let events = self.due(&self.recording.events, frame, |event| event.time_secs);
        let settings = self.due(&self.recording.settings, frame, |setting| setting.time_secs);
        let time_secs = self.time_secs(frame);
        FrameInput {
            moment: Moment {
                frame,
                time_secs,
                delta_secs: 1.0 / self.fps,
                frames_per_sec: self.fps,
                date: date_after(self.date, time_secs),
            },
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
    /// The last frame was taken then. A pause forgets it, since it then says nothing about the next.
    last_tick: Option<Instant>,
    frames_per_sec: f64,
    /// The frame rate is worked out afresh from these, twice a second.
    counted_frames: u32,
    counted_secs: f64,
}

impl Default for LiveClock {
    fn default() -> Self {
        Self { last_tick: None, frames_per_sec: USUAL_FPS, counted_frames: 0, counted_secs: 0.0 }
    }
}

impl LiveClock {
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
        let delta_secs = elapsed_secs.unwrap_or(1.0 / USUAL_FPS).clamp(1e-4, MAX_DELTA_SECS);
        let moment = Moment {
            frame: last.map_or(0, |last| last.frame + 1),
            time_secs: last.map_or(0.0, |last| last.time_secs + delta_secs),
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
