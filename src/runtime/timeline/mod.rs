//! An engine with a past that it can go back to.
//!
//! Each kept draw has the version and the size that it was made with, so the past is replayed exactly across reloads
//! and resizes. Looking at the past, or drawing it again with other code, never erases the future. Only moving on from
//! it does.

mod history;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Instant;

pub use history::{DEFAULT_BUDGET_BYTES, History};

use crate::base::diagnostic::Diagnostic;
use crate::project::plan::Cadence;
use crate::runtime::engine::{Draw, DrawFailure, Engine, InputState};
use crate::runtime::render::{BuiltPlan, ParamValues, Renderer, Snapshot, copy_start_of_step};

/// This says what the draws in the engine's queue are for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Activity {
    /// They are new, and are added to the history.
    Playing,
    /// They show a change without advancing. Only the last such change is kept, and only once time moves on.
    Redrawing,
    Replaying,
}

/// This says how the engine's state stands to the history's position.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    /// The state is what the kept draws lead to.
    Exact,
    /// The state is of the right moment, but has been reconfigured or redrawn since.
    Altered,
    /// The state is of no moment at all, until a checkpoint is restored.
    Lost,
}

/// A timeline passes draws to its engine, and keeps them if it has a history.
pub struct Timeline {
    pub engine: Engine,
    history: Option<History>,
    activity: Activity,
    standing: Standing,
    /// These redraws have been made, and are not yet in the history.
    unrecorded: Vec<Draw>,
}

impl Timeline {
    pub fn new(engine: Engine) -> Self {
        Self { engine, history: None, activity: Activity::Playing, standing: Standing::Exact, unrecorded: Vec::new() }
    }

    /// Keeps the past from now on, in this much memory. With none, the past is not kept.
    pub fn keep_history(&mut self, budget_bytes: u64) {
        self.history = (budget_bytes > 0).then(|| History::new(budget_bytes));
    }

    pub fn history(&self) -> Option<&History> {
        self.history.as_ref()
    }

    /// Returns a warning if one frame's state is too large for the history to hold.
    pub fn history_warning(&self) -> Option<Diagnostic> {
        let history = self.history.as_ref().filter(|history| history.frames().is_none())?;
        let needed_mib = self.checkpoint_bytes().div_ceil(1 << 20);
        let budget_mib = history.budget_bytes() >> 20;
        (needed_mib >= budget_mib.max(2)).then(|| {
            Diagnostic::warning(format!(
                "the timeline is off: one frame holds {needed_mib} MiB, and it has {budget_mib} MiB"
            ))
            .note("start with a larger --history, or draw at a smaller scale")
        })
    }

    /// Returns a copy with targets of its own, which can go anywhere in the history and leave this one as it is.
    pub fn fork(&self) -> Result<Self, Diagnostic> {
        let mut engine = Engine::new(Renderer::new(self.engine.renderer.gpu.clone(), None));
        Snapshot::of_everything(&self.engine.renderer)?.restore(&mut engine.renderer)?;
        copy_start_of_step(&self.engine.renderer, &mut engine.renderer);
        engine.feeds = self.engine.feeds.clone();
        engine.input = self.engine.input.clone();
        let mut fork = Self { history: self.history.clone(), unrecorded: self.unrecorded.clone(), ..Self::new(engine) };
        fork.make_present();
        Ok(fork)
    }

    /// Runs `built` at this size from now on. A failure changes nothing.
    pub fn switch(
        &mut self,
        built: &Arc<BuiltPlan>,
        picture_px: [u32; 2],
        values: &ParamValues,
    ) -> Result<(), Diagnostic> {
        let revision = self.engine.revision();
        self.engine.switch(built, picture_px, values)?;
        if self.activity == Activity::Replaying {
            // The draw that is waiting was of its own version, and has just been given this one.
            self.engine.abandon();
            self.standing = Standing::Lost;
        } else if self.standing == Standing::Exact && self.engine.revision() != revision {
            self.standing = Standing::Altered;
        }
        Ok(())
    }

    /// Queues draws that change the sketch for good: a new frame, or input while it is paused.
    pub fn play(&mut self, draws: Vec<Draw>) {
        self.make_present();
        self.checkpoint_if_due(&draws);
        self.activity = Activity::Playing;
        self.engine.queue(draws);
    }

    /// Takes a frame's input without drawing it, which is only right for a sketch that carries no state.
    pub fn skip(&mut self, draws: Vec<Draw>) {
        self.make_present();
        self.checkpoint_if_due(&draws);
        for draw in draws {
            self.engine.input.take(&draw);
            if let Some(history) = &mut self.history {
                history.add_draw(draw);
            }
        }
    }

    /// Queues draws that show the last frame again. They take the place of any earlier such draws.
    pub fn redraw(&mut self, draws: Vec<Draw>) {
        self.unrecorded.clear();
        self.activity = Activity::Redrawing;
        if self.standing == Standing::Exact {
            self.standing = Standing::Altered;
        }
        self.engine.queue(draws);
    }

    /// Makes the moment that is shown the newest one, as it is shown.
    fn make_present(&mut self) {
        self.standing = Standing::Exact;
        let Some(history) = &mut self.history else { return };
        history.forget_future();
        for draw in self.unrecorded.drain(..) {
            history.add_draw(draw);
        }
    }

    fn checkpoint_bytes(&self) -> u64 {
        Snapshot::state_bytes(&self.engine.renderer) + self.engine.input.bytes()
    }

    /// A checkpoint leaves out what an advancing draw replaces, so it can only come before one.
    fn checkpoint_if_due(&mut self, draws: &[Draw]) {
        let Some(mut history) = self.history.take() else { return };
        if draws.first().is_some_and(Draw::is_advance) && history.make_room(|| self.checkpoint_bytes()) {
            match Snapshot::of_state(&self.engine.renderer) {
                Ok(snapshot) => history.add_checkpoint(self.engine.input.clone(), snapshot),
                // The device is out of memory, and the past is what can be spared.
                Err(_) => history.clear(),
            }
        }
        self.history = Some(history);
    }

    /// Works through the queued draws, stopping soon after `deadline`.
    pub fn work(&mut self, deadline: Option<Instant>) -> Result<(), DrawFailure> {
        self.engine.work(deadline, &mut |draw| {
            let Some(history) = &mut self.history else { return };
            match self.activity {
                Activity::Playing => history.add_draw(draw),
                Activity::Redrawing => self.unrecorded.push(draw),
                Activity::Replaying => history.position += 1,
            }
        })
    }

    /// Clears the targets and the past. The next frame is the first, and `input` is the state before it.
    pub fn restart(&mut self, input: InputState) {
        self.engine.abandon();
        self.engine.renderer.clear();
        self.engine.input = input;
        self.unrecorded.clear();
        self.activity = Activity::Playing;
        self.standing = Standing::Exact;
        if let Some(history) = &mut self.history {
            history.clear();
        }
    }

    /// Notes that the state can no longer be trusted, so that the next seek restores a checkpoint.
    pub fn lose_state(&mut self) {
        self.unrecorded.clear();
        self.standing = Standing::Lost;
    }

    /// Moves towards the end of `frame` until `deadline`. Returns whether there is nothing left to do.
    pub fn seek_frame(&mut self, frame: u32, deadline: Option<Instant>) -> Result<bool, DrawFailure> {
        self.work(deadline)?;
        if self.engine.is_busy() {
            return Ok(false);
        }
        // What the newest frame was last redrawn as must be there to come back to.
        if !self.unrecorded.is_empty() && self.history.as_ref().is_some_and(History::is_at_end) {
            self.make_present();
        }
        match self.history.as_ref().and_then(|history| history.after_frame(frame)) {
            Some(goal) => self.seek(goal, deadline),
            None => Ok(true),
        }
    }

    /// Moves towards a position in the history until `deadline`. Returns whether there is nothing left to do.
    pub fn seek(&mut self, goal: usize, deadline: Option<Instant>) -> Result<bool, DrawFailure> {
        loop {
            self.work(deadline)?;
            if self.engine.is_busy() {
                return Ok(false);
            }
            if !self.queue_replay_towards(goal)? {
                self.activity = Activity::Playing;
                return Ok(true);
            }
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Ok(false);
            }
        }
    }

    /// Queues the next draw on the way to `goal`. Returns false if there is none.
    fn queue_replay_towards(&mut self, goal: usize) -> Result<bool, DrawFailure> {
        let checkpoint_bytes = self.checkpoint_bytes();
        let Some(history) = &mut self.history else { return Ok(false) };
        let has_arrived = history.position == goal && self.standing != Standing::Lost;
        if has_arrived || !history.positions().contains(&goal) {
            return Ok(false);
        }
        let Some(checkpoint) = history.checkpoint_before(goal) else { return Ok(false) };

        let can_go_on = self.standing == Standing::Exact && (checkpoint.position..goal).contains(&history.position);
        if !can_go_on {
            self.engine.abandon();
            checkpoint.snapshot.restore(&mut self.engine.renderer).map_err(DrawFailure::before_drawing)?;
            self.engine.input = checkpoint.input.clone();
            history.position = checkpoint.position;
            self.unrecorded.clear();
            self.standing = Standing::Exact;
        }

        // Where nothing is carried from one frame to the next, only the last draw of each cadence shows.
        while let Some((draw, next)) = history.draw_at(history.position).zip(history.draw_at(history.position + 1))
            && is_drawn_again(history, draw, goal)
            && !draw.built.plan.carries_state()
            && !next.built.plan.carries_state()
        {
            self.engine.input.take(draw);
            history.position += 1;
        }
        let Some(draw) = history.draw_at(history.position).cloned() else { return Ok(false) };
        // An effect reads the picture before it, which is no part of a checkpoint.
        if draw.is_advance()
            && draw.cadence.effect().is_none()
            && history.wants_foothold(goal, || checkpoint_bytes)
            && let Ok(snapshot) = Snapshot::of_state(&self.engine.renderer)
        {
            history.add_checkpoint(self.engine.input.clone(), snapshot);
        }
        self.activity = Activity::Replaying;
        self.engine.queue([draw]);
        Ok(true)
    }
}

/// Returns whether `draw`, which is at the history's position, is followed before `goal` by the start of another frame.
fn is_drawn_again(history: &History, draw: &Draw, goal: usize) -> bool {
    let mut later = (history.position + 1..goal).filter_map(|position| history.draw_at(position));
    // Steps are no use to a sketch with no state, and each frame or redraw has one draw of the sketch's own passes.
    draw.cadence.is_simulated() && history.position + 1 < goal || later.any(|draw| draw.cadence == Cadence::EveryFrame)
}
