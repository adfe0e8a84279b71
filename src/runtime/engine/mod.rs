//! Turns frames into draws, and works through them as far as a deadline allows.
//!
//! A [`Draw`] holds everything that one run of some passes depends on, apart from what earlier draws left behind. So
//! the same draws always give the same bytes, which is what makes going back in time, and every export, exact.

mod draw;
mod feeds;
mod hearing;
mod input_state;
mod schedule;
mod selection;
mod simulation;
mod synth;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

pub use draw::{Draw, DrawKind};
pub use feeds::{MediaFeeds, Mix};
pub use hearing::{Ear, Hearing};
pub use input_state::InputState;
pub use schedule::Scheduler;
pub use selection::PassSelection;
pub use synth::Synth;

use crate::base::diagnostic::Diagnostic;
use crate::project::plan::Cadence;
use crate::runtime::render::{
    BuiltPlan, LoopReports, ParamValues, Part, PassRun, Rehearsal, Renderer, SideDraw, SideOutput, Step, StepKind,
};

/// This says why drawing stopped.
pub struct DrawFailure {
    pub fault: Diagnostic,
    pub damage: Damage,
}

impl DrawFailure {
    /// This is for a failure that came before anything was drawn.
    pub fn before_drawing(fault: Diagnostic) -> Self {
        Self { fault, damage: Damage::Undone(Vec::new()) }
    }
}

/// The damage is what a failure did to the state of the sketch.
pub enum Damage {
    /// The draw was undone. It is listed here with those that were to follow it.
    Undone(Vec<Draw>),
    /// The failure was only seen some frames later, so the state is spoilt from this frame on.
    SpoiltFrom(u32),
}

/// This is the draw that the GPU is part of the way through.
struct ActiveDraw {
    draw: Draw,
    /// The input goes back to this if the draw fails.
    input_before: InputState,
    phase: Phase,
}

enum Phase {
    NotBegun,
    Running(Step),
    /// A new version took over, so the draw must start again from the same previous frame.
    Interrupted,
}

/// This says when the loop guard's reports are read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Checking {
    /// The code or a parameter has changed. Each draw waits for its reports, so that it can still be undone.
    AtOnce,
    /// The sketch is running steadily, so the reports are read whenever they arrive.
    Later,
}

/// An engine executes draws, in order, on one renderer.
pub struct Engine {
    pub renderer: Renderer,
    pub feeds: Arc<MediaFeeds>,
    pub input: InputState,
    /// Turning this off saves copying the stores before each frame. A frame can then not be drawn again in full.
    pub may_redraw: bool,
    /// While this is present, draws leave out the passes that it does not have.
    pub selection: Option<PassSelection>,
    queue: VecDeque<Draw>,
    active: Option<ActiveDraw>,
    checking: Checking,
    /// These reports are on their way, each with the number of its frame.
    unread_reports: VecDeque<(u32, LoopReports)>,
    loop_warning: Option<Diagnostic>,
    revision: u64,
    has_drawn_something: bool,
}

impl Engine {
    pub fn new(renderer: Renderer) -> Self {
        Self {
            renderer,
            feeds: Arc::default(),
            input: InputState::default(),
            may_redraw: true,
            selection: None,
            queue: VecDeque::new(),
            active: None,
            checking: Checking::AtOnce,
            unread_reports: VecDeque::new(),
            loop_warning: None,
            revision: 0,
            has_drawn_something: true,
        }
    }

    /// The revision changes whenever a target may have.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn loop_warning(&self) -> Option<&Diagnostic> {
        self.loop_warning.as_ref()
    }

    /// Returns whether a draw is queued or part done.
    pub fn is_busy(&self) -> bool {
        self.active.is_some() || !self.queue.is_empty()
    }

    pub fn has_unread_reports(&self) -> bool {
        !self.unread_reports.is_empty()
    }

    /// Returns whether the draws that were queued last changed any target.
    pub fn has_drawn_something(&self) -> bool {
        self.has_drawn_something
    }

    /// Runs `built` at this size from now on, and in the draws that are waiting. A failure changes nothing.
    pub fn switch(
        &mut self,
        built: &Arc<BuiltPlan>,
        picture_px: [u32; 2],
        values: &ParamValues,
    ) -> Result<(), Diagnostic> {
        let is_change = picture_px != self.renderer.picture_px() || !built.draws_the_same_as(self.renderer.built());
        self.flush();
        self.renderer.configure(built.clone(), picture_px, values)?;
        let active_draw = self.active.as_mut().map(|active| &mut active.draw);
        for draw in self.queue.iter_mut().chain(active_draw) {
            draw.built = built.clone();
            draw.picture_px = picture_px;
        }
        if is_change {
            if let Some(ActiveDraw { phase: phase @ Phase::Running(_), .. }) = &mut self.active {
                *phase = Phase::Interrupted;
            }
            self.checking = Checking::AtOnce;
            self.unread_reports.clear();
            self.loop_warning = None;
            self.has_drawn_something = true;
            self.revision += 1;
        }
        Ok(())
    }

    pub fn queue(&mut self, draws: impl IntoIterator<Item = Draw>) {
        self.queue.extend(draws);
        self.has_drawn_something = false;
    }

    /// Drops the draws that are waiting or part done. The targets are left as they happen to be.
    pub fn abandon(&mut self) {
        self.flush();
        self.active = None;
        self.queue.clear();
        self.unread_reports.clear();
        self.revision += 1;
    }

    fn flush(&mut self) {
        if let Some(ActiveDraw { phase: Phase::Running(step), .. }) = &mut self.active {
            step.flush(&self.renderer.gpu);
        }
    }

    /// Works through the queue, and hands each draw to `finished` once it is whole.
    ///
    /// With a deadline, it stops soon after that, and a steady frame never waits for the GPU.
    pub fn work(&mut self, deadline: Option<Instant>, finished: &mut dyn FnMut(Draw)) -> Result<(), DrawFailure> {
        self.read_late_reports()?;
        while let Some(mut active) = self.next_active(deadline.is_some()) {
            match self.proceed(&mut active, deadline) {
                Ok(true) => {
                    self.revision += 1;
                    finished(active.draw);
                }
                Ok(false) => {
                    self.active = Some(active);
                    return Ok(());
                }
                Err(fault) => return Err(self.undo(active, fault)),
            }
            if !self.is_busy() {
                self.checking = Checking::Later;
            } else if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Ok(());
            }
        }
        Ok(())
    }

    fn next_active(&mut self, is_live: bool) -> Option<ActiveDraw> {
        if let Some(active) = self.active.take() {
            return Some(active);
        }
        let draw = self.queue.pop_front()?;
        if is_live && draw.has_moved_values {
            // A parameter can make a loop any length. One that keys move changes on every frame, and cannot be waited for.
            self.checking = Checking::AtOnce;
            self.renderer.forget_pace_of_guarded_passes();
        }
        let input_before = self.input.clone();
        self.input.take(&draw);
        Some(ActiveDraw { draw, input_before, phase: Phase::NotBegun })
    }

    /// Returns whether the draw is whole.
    fn proceed(&mut self, active: &mut ActiveDraw, deadline: Option<Instant>) -> Result<bool, Diagnostic> {
        let draw = &active.draw;
        let kind = match (&active.phase, draw.kind) {
            (Phase::Running(_), _) => None,
            (Phase::Interrupted, _) | (Phase::NotBegun, DrawKind::Redraw) => Some(StepKind::Redraw),
            (Phase::NotBegun, DrawKind::Advance(_)) => Some(self.kind_of_advance(draw.cadence)),
        };
        if kind.is_some() {
            self.configure_for(draw)?;
        }
        // A redraw of passes that have never run has nothing to go on.
        let Some(last) = self.input.last(draw.cadence) else { return Ok(true) };
        if let Some(kind) = kind {
            self.feeds.feed(&mut self.renderer, draw.cadence, last.inputs())?;
            let mut step = Step::begin(&mut self.renderer, draw.cadence, kind, last.inputs());
            if let Some(selection) = &self.selection {
                step.leave_out(|pass| selection.leaves_out(self.renderer.plan(), pass));
            }
            active.phase = Phase::Running(step);
        }
        let Phase::Running(step) = &mut active.phase else { return Ok(true) };
        if !step.proceed(&mut self.renderer, last.inputs(), deadline)? {
            return Ok(false);
        }

        self.has_drawn_something |= step.has_drawn();
        if let Some(reports) = step.loop_reports(&self.renderer) {
            if deadline.is_some() && self.checking == Checking::Later {
                self.unread_reports.push_back((draw.frame, reports));
            } else {
                let warning = reports.wait(&self.renderer.gpu)?;
                self.loop_warning = self.loop_warning.take().or(warning);
            }
        }
        Ok(true)
    }

    /// Only a frame's last step can be drawn again. Any step of untried code may have to be undone.
    fn kind_of_advance(&self, cadence: Cadence) -> StepKind {
        let is_last_step = self.queue.front().is_none_or(|next| next.cadence != cadence);
        if self.may_redraw && (is_last_step || self.checking == Checking::AtOnce) {
            StepKind::Advance
        } else {
            StepKind::AdvanceForGood
        }
    }

    /// A draw from the past may be of another version or size, and a parameter may size a target.
    fn configure_for(&mut self, draw: &Draw) -> Result<(), Diagnostic> {
        let is_running =
            Arc::ptr_eq(&draw.built, self.renderer.built()) && draw.picture_px == self.renderer.picture_px();
        if is_running && self.renderer.fits(&draw.values) {
            return Ok(());
        }
        let outcome = self.renderer.configure(draw.built.clone(), draw.picture_px, &draw.values);
        // A parameter that asks for a size that the device refuses leaves the target as it was.
        if is_running { Ok(()) } else { outcome }
    }

    fn undo(&mut self, active: ActiveDraw, fault: Diagnostic) -> DrawFailure {
        let has_begun = !matches!(active.phase, Phase::NotBegun);
        if has_begun && active.draw.is_advance() {
            Step::undo_advance(&mut self.renderer, active.draw.cadence);
        }
        self.input = active.input_before;
        self.queue.push_front(active.draw);
        let undone = self.queue.drain(..).collect();
        self.abandon();
        self.checking = Checking::AtOnce;
        DrawFailure { fault, damage: Damage::Undone(undone) }
    }

    fn read_late_reports(&mut self) -> Result<(), DrawFailure> {
        while let Some((frame, reports)) = self.unread_reports.front()
            && let Some(verdict) = reports.poll(&self.renderer.gpu)
        {
            match verdict {
                Ok(warning) => self.loop_warning = self.loop_warning.take().or(warning),
                Err(fault) => {
                    let damage = Damage::SpoiltFrom(*frame);
                    self.abandon();
                    self.checking = Checking::AtOnce;
                    return Err(DrawFailure { fault, damage });
                }
            }
            self.unread_reports.pop_front();
        }
        Ok(())
    }

    /// Draws the passes that hold no state from their last input, to mend what a failed draw left in their targets.
    pub fn show_state(&mut self) {
        for cadence in self.renderer.plan().cadences() {
            if let Some(last) = self.input.last(cadence) {
                let mut step = Step::begin(&mut self.renderer, cadence, StepKind::ShowState, last.inputs());
                // The failure that led here has been reported, and a second would add nothing.
                _ = step.proceed(&mut self.renderer, last.inputs(), None);
            }
        }
    }

    /// Has the driver compile one variant with live numbers, by running a pixel or a workgroup of it aside.
    ///
    /// Returns whether there was one.
    pub fn warm_up_a_variant(&mut self) -> bool {
        let built = self.renderer.built().clone();
        let Some((pass, variant)) = built.cold_variants.iter().find(|(_, variant)| !variant.pipeline.is_warm()) else {
            return false;
        };
        let output = SideOutput::new(&self.renderer.gpu, &variant.shader, &variant.pipeline, [1, 1]);
        let part = if output.is_some() { Part::Whole } else { Part::Workgroups { first: [0; 3], counts: [1; 3] } };
        let run = PassRun { pass: *pass, layer: 0 };
        if let Some(mut rehearsal) = self.rehearse(run) {
            rehearsal.draw(&SideDraw {
                run,
                shader: &variant.shader,
                pipeline: &variant.pipeline,
                records: None,
                argument: [0; 3],
                output: output.as_ref(),
                parts: &[part],
                pixel: Some([0, 0]),
            });
        }
        variant.pipeline.is_warm()
    }

    /// Readies the renderer to do a run of the last draw again, aside. A pass that has never been drawn has none.
    pub fn rehearse(&mut self, run: PassRun) -> Option<Rehearsal<'_>> {
        let cadence = self.renderer.plan().passes[run.pass].cadence;
        let inputs = self.input.last(cadence)?.inputs();
        // A fork has not drawn, so its streams are empty. A fault here has been met by a draw already.
        _ = self.feeds.feed(&mut self.renderer, cadence, inputs);
        Some(Rehearsal::begin(&mut self.renderer, inputs, run))
    }

    /// Takes the place of `other`, so that whoever goes by its revision sees a change.
    pub fn succeed(&mut self, other: &Self) {
        self.feeds = other.feeds.clone();
        self.revision = self.revision.max(other.revision) + 1;
    }
}
