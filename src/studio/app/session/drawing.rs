//! Draws the session's frames, a turn at a time so that the window stays alive, with the sound in step.

use std::time::{Duration, Instant};

use super::{Failure, Session};
use crate::base::diagnostic::report;
use crate::media::speaker::Speaker;
use crate::runtime::input::FrameInput;

/// How long to draw for before the window has its turn.
const WORK_PER_TURN: Duration = Duration::from_millis(35);
/// A turn this long means that a pass has become much slower than when it was timed.
const SUSPICIOUS_TURN: Duration = Duration::from_millis(150);

impl Session {
    pub(super) fn draw(&mut self) {
        let deadline = Some(Instant::now() + WORK_PER_TURN);
        if let Some(frame) = self.seeking {
            self.clock.rest();
            self.play_sound(None);
            let goal = self.engine.history.as_ref().and_then(|history| history.after_frame(frame));
            self.seeking.take_if(|_| goal.is_none_or(|goal| self.engine.seek(goal, deadline).unwrap_or(true)));
            return;
        }
        if !self.engine.is_busy() {
            let (actions, is_stale) = (std::mem::take(&mut self.actions), std::mem::take(&mut self.is_stale));
            let has_reason = is_stale || !actions.is_empty() || !self.engine.is_still() || self.capture.is_recording();
            let is_playing = !self.paused && has_reason;
            if !is_playing {
                self.clock.rest();
                self.play_sound(None);
            }
            if is_playing || self.single_steps > 0 || self.engine.moment().is_none() {
                self.single_steps = self.single_steps.saturating_sub(1);
                let input = self.clock.tick(Instant::now(), self.engine.moment(), &actions);
                self.scaler.note_frame(input.moment.delta_secs, self.max_fps);
                self.record(&input);
                self.play_sound(is_playing.then_some(input.moment.time_secs));
                self.engine.queue_frame(&input, true);
            } else if is_stale || !actions.is_empty() {
                self.engine.moment().into_iter().for_each(|moment| self.record(&FrameInput::at(moment, &actions)));
                self.engine.queue_redraw(&actions);
            }
        }
        self.work(deadline);
    }

    /// `time_secs` is the sketch's time now, or nothing for silence. The device is only open while there is a use for it.
    pub(super) fn play_sound(&mut self, time_secs: Option<f64>) {
        let (sounds, version) = self.engine.sounds();
        if sounds.is_empty() || self.is_muted {
            self.speaker = None;
        } else {
            self.speaker.get_or_insert_with(Speaker::open).follow(&sounds, version, time_secs);
        }
    }

    /// Goes on with a frame that is part drawn, for one turn. Returns whether it is now whole.
    pub fn continue_frame(&mut self) -> bool {
        self.work(Some(Instant::now() + WORK_PER_TURN));
        !self.engine.is_busy()
    }

    pub(super) fn work(&mut self, deadline: Option<Instant>) {
        while let Err(fault) = self.engine.work(deadline) {
            if self.engine.gpu().loss().is_some() {
                return;
            }
            report(std::slice::from_ref(&fault));
            self.failure = Some(Failure { fault, build: self.running_build.clone(), is_halted: !self.engine.retry() });
        }
    }

    /// For after a frame has been shown. `took` is how long the window spent on it.
    pub fn note_shown(&mut self, took: Duration) {
        if took > SUSPICIOUS_TURN && self.reload_began.is_none() {
            self.engine.forget_pace();
        }
        if !self.engine.is_busy() {
            self.reload_took = self.reload_began.take().map(|began| began.elapsed()).or(self.reload_took);
            while self.engine.warm_up() {
                crate::shader::release_compiler_memory();
            }
        }
    }
}
