//! Takes a live sketch to a time, and keeps it inside a loop.
//!
//! A sketch that carries no state simply jumps. One that does is found in its history, or is drawn frame by frame up
//! to the time, so that it looks as it would have. Going to a time never erases what has been drawn.

use crate::runtime::input::{Moment, Playhead, SAME_TIME_SECS};
use crate::runtime::player::Playback;

/// Frames on the way to a time are this far apart, as they are in an export.
pub const WINDING_STEP_SECS: f64 = 1.0 / 60.0;
/// No frame is shorter than this, so a goal that is nearer has been reached.
const ARRIVED_WITHIN_SECS: f64 = 1e-4;

/// How closely a time is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// It was typed, or is a key's.
    Exact,
    /// It was pointed at, so a frame in the history that is near it will do.
    Near,
}

/// What the next frames are for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// The next frame has this `iTime`.
    Jump(f64),
    /// Frames are drawn as fast as they can be, until the clock reads this.
    Wind(f64),
}

impl Goal {
    /// Returns how long the next frame should be, or `None` if the goal has been reached.
    pub fn next_delta_secs(self, last: Option<Moment>) -> Option<f64> {
        let (Self::Wind(clock_secs), Some(last)) = (self, last) else { return Some(WINDING_STEP_SECS) };
        let left_secs = clock_secs - last.time_secs;
        (left_secs > ARRIVED_WITHIN_SECS).then_some(left_secs.min(WINDING_STEP_SECS))
    }
}

/// The way to a time: first to a frame in the history, and then on from there.
pub struct Route {
    pub frame: Option<u32>,
    pub goal: Option<Goal>,
}

impl Route {
    /// Finds the way from frame `from` to where `iTime` is `sketch_secs`.
    pub fn find(playback: &Playback, from: u32, sketch_secs: f64, aim: Aim) -> Self {
        let duration_secs = playback.plan().duration_secs;
        let sketch_secs = Playhead::default().sketch_secs(sketch_secs, duration_secs);
        let carries_state = playback.plan().carries_state();
        let history = playback.timeline.history();
        let jump = Some(Goal::Jump(sketch_secs));
        let Some(here) = history.and_then(|history| history.moment_of(from)).or(playback.moment()) else {
            return Self { frame: None, goal: if carries_state { Some(Goal::Wind(sketch_secs)) } else { jump } };
        };
        let clock_secs = here.time_secs + sketch_secs - here.sketch_secs(duration_secs);
        let newest = history.and_then(|history| history.moment_near(f64::INFINITY)).unwrap_or(here);
        let newest_frame = (newest.frame != playback.moment().map_or(0, |moment| moment.frame)).then_some(newest.frame);

        if clock_secs > newest.time_secs + SAME_TIME_SECS {
            let winds = carries_state && newest.playhead == here.playhead;
            return Self { frame: newest_frame, goal: if winds { Some(Goal::Wind(clock_secs)) } else { jump } };
        }
        // The history has the values that the keys had then, and they may have been changed since.
        let prefers_history = carries_state || aim == Aim::Near && !playback.params.has_motion();
        if prefers_history
            && let Some(kept) = history.and_then(|history| history.moment_near(clock_secs))
            && kept.playhead == here.playhead
            && ((kept.time_secs - clock_secs).abs() <= kept.delta_secs || carries_state && aim == Aim::Near)
        {
            return Self { frame: Some(kept.frame), goal: None };
        }
        Self { frame: newest_frame, goal: jump }
    }
}

/// Returns the playhead that keeps `next` inside the `range` of `iTime`, going round if it has run off the end.
pub fn looped(next: &Moment, last: &Moment, range: [f64; 2], duration_secs: Option<f64>) -> Playhead {
    let [start_secs, end_secs] = range;
    let was_secs = last.sketch_secs(duration_secs);
    let unwrapped_secs = was_secs + next.delta_secs;
    if !(start_secs - SAME_TIME_SECS..end_secs).contains(&was_secs) {
        Playhead::showing(start_secs, next.time_secs)
    } else if unwrapped_secs >= end_secs {
        Playhead::showing(start_secs + (unwrapped_secs - end_secs) % (end_secs - start_secs), next.time_secs)
    } else {
        next.playhead
    }
}

/// The frame before a jump is from another time. So a sketch with no state steps back to the time that this returns.
pub fn step_back_from_jump(playback: &Playback, frame: u32) -> Option<f64> {
    let history = playback.timeline.history()?;
    let here = history.moment_of(frame)?;
    let has_jumped = history.moment_of(frame.checked_sub(1)?)?.playhead != here.playhead;
    let secs = here.sketch_secs(playback.plan().duration_secs) - WINDING_STEP_SECS;
    (has_jumped && !playback.plan().carries_state()).then_some(secs.max(0.0))
}
