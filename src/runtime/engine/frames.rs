//! Turns frames into draws and works through them, as far as a deadline allows.

use std::sync::Arc;
use std::time::Instant;

use super::simulation::Simulation;
use super::{Draw, Engine, Progress};
use crate::base::diagnostic::Diagnostic;
use crate::runtime::input::{Action, FrameInput};
use crate::runtime::render::{Cadence, SLICE_SECS, Step, Stepped, Surface, Texture};

/// The window lets a simulation slow down, and not spiral, once frames come less often than this.
const SLOWEST_CAUGHT_UP_FPS: f64 = 15.0;

/// The draw that the GPU is part of the way through.
pub(super) struct Active {
    draw: Draw,
    /// To go back to if it fails.
    before: Progress,
    /// Absent when it must start over, from the same previous frame.
    pub step: Option<Step>,
}

impl Engine {
    /// Draws the next frame, after any simulation steps that are due.
    pub fn step(&mut self, input: &FrameInput) -> Result<(), Diagnostic> {
        self.queue_frame(input, false);
        self.work(None)
    }

    /// Whether a frame can depend on what earlier ones drew.
    pub fn carries_state(&self) -> bool {
        self.renderer.saved_bytes() > 0
    }

    /// As [`Self::step`], for a frame that will not be looked at. It is only drawn if a later one could tell.
    pub fn pass_over(&mut self, input: &FrameInput) -> Result<(), Diagnostic> {
        self.queue_frame(input, false);
        if !self.carries_state() {
            std::mem::take(&mut self.queue).iter().for_each(|draw| self.take_input(draw));
        }
        self.work(None)
    }

    /// Draws the last frame again, for a change made while paused. Time and feedback do not advance.
    pub fn redraw(&mut self, actions: &[Action]) -> Result<(), Diagnostic> {
        self.queue_redraw(actions);
        self.work(None)
    }

    /// As [`Self::step`], leaving the drawing to [`Self::work`]. `may_lag` lets a simulation skip steps to keep up.
    pub fn queue_frame(&mut self, input: &FrameInput, may_lag: bool) {
        input.settings.iter().for_each(|(name, value)| self.params_mut().set(name, value.clone()));
        self.refit();
        self.snapshot_if_due();
        let mut simulation = self.progress.simulation;
        let steps = match self.program().plan.rate {
            Some(rate) => {
                let affordable =
                    self.renderer.expected_secs(Cadence::Simulated).map_or(1.0, |secs| (SLICE_SECS / secs).max(1.0));
                let most =
                    if may_lag { (rate / SLOWEST_CAUGHT_UP_FPS).ceil().min(affordable) as u32 } else { u32::MAX };
                simulation.due(&input.moment, rate, most)
            }
            None => {
                simulation = Simulation::default();
                Vec::new()
            }
        };
        let mut events = input.events.clone();
        for (cadence, moment) in
            steps.into_iter().map(|step| (Cadence::Simulated, step)).chain([(Cadence::EveryFrame, input.moment)])
        {
            let (events, params) = (std::mem::take(&mut events), self.params.clone());
            self.queue.push_back(Draw {
                frame: input.moment.frame,
                cadence,
                moment: Some(moment),
                advance: true,
                events,
                params,
                simulation,
            });
        }
        self.drew_something = false;
        if self.params.has_pressed_trigger() {
            self.params_mut().release_triggers();
        }
    }

    /// As [`Self::redraw`], leaving the drawing to [`Self::work`].
    pub fn queue_redraw(&mut self, actions: &[Action]) {
        let Some(moment) = self.moment() else { return };
        self.refit();
        let (params, simulation) = (self.params.clone(), self.progress.simulation);
        let again = Draw {
            frame: moment.frame,
            cadence: Cadence::Simulated,
            moment: None,
            advance: false,
            events: Vec::new(),
            params,
            simulation,
        };
        self.queue.extend(self.program().plan.rate.map(|_| again.clone()));
        let events = FrameInput::at(moment, actions).events;
        self.queue.push_back(Draw {
            cadence: Cadence::EveryFrame,
            moment: (!events.is_empty()).then_some(moment),
            events,
            ..again
        });
    }

    /// Whether a frame is queued or part drawn.
    pub fn is_busy(&self) -> bool {
        self.active.is_some() || !self.queue.is_empty()
    }

    /// Whether more frames would draw nothing new until there is input.
    pub fn is_still(&self) -> bool {
        let plan = &self.program().plan;
        let has_trail =
            self.progress.frames.last.as_ref().is_none_or(|(signals, _)| {
                !signals.trail.is_empty() && plan.is_read(crate::project::plan::Wire::Trail)
            });
        let is_timeless = plan
            .passes
            .iter()
            .zip(&plan.feedback)
            .all(|(pass, feedback)| !feedback && !pass.shader.changes_with_time());
        let is_playing =
            !self.program().voices.is_empty() || plan.assets.iter().any(|asset| asset.content.changes_with_time());
        is_timeless && plan.stores.is_empty() && !is_playing && !has_trail && !self.drew_something && !self.is_busy()
    }

    /// Works through the queue, stopping soon after `deadline`.
    ///
    /// A draw that fails is undone, so that feedback is as the last good one left it. See [`Self::retry`].
    pub fn work(&mut self, deadline: Option<Instant>) -> Result<(), Diagnostic> {
        if deadline.is_some() {
            // Presenting the last frame has waited for it.
            self.renderer.unwaited_secs = 0.0;
            self.hold_picture_if_slow();
        }
        while let Some(mut active) = self.active.take().or_else(|| self.queue.pop_front().map(|draw| self.start(draw)))
        {
            match self.proceed(&mut active, deadline) {
                Ok(None) => {
                    self.active = Some(active);
                    return Ok(());
                }
                Ok(Some(stepped)) => {
                    self.drew_something |= stepped.drew_something;
                    self.loop_warning = self.loop_warning.take().or(stepped.warning);
                    self.finish(active.draw);
                }
                Err(fault) => {
                    self.undo(active);
                    return Err(fault);
                }
            }
            if self.is_busy() && deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Ok(());
            }
        }
        if self.is_candidate {
            (self.proven, self.is_candidate) = (Some(self.build.clone()), false);
        }
        self.is_holding = false;
        Ok(())
    }

    fn proceed(
        &mut self,
        Active { draw, step, .. }: &mut Active,
        deadline: Option<Instant>,
    ) -> Result<Option<Stepped>, Diagnostic> {
        if step.is_none() {
            self.feed_media(draw.cadence)?;
        }
        let Some((signals, params)) = &self.progress.lane(draw.cadence).last else {
            return Ok(Some(Stepped::default()));
        };
        let step = step.get_or_insert_with(|| self.renderer.begin(draw.cadence, signals, false));
        self.renderer.proceed(step, signals, params, deadline)
    }

    /// A slow frame is drawn in strips, and the last whole picture is what to show meanwhile.
    fn hold_picture_if_slow(&mut self) {
        let secs = [Cadence::Simulated, Cadence::EveryFrame].map(|cadence| self.renderer.expected_secs(cadence));
        let is_slow = secs.iter().any(|secs| secs.is_none_or(|secs| secs > SLICE_SECS));
        self.held.take_if(|_| !is_slow && !self.is_holding);
        if is_slow
            && !self.is_holding
            && self.is_busy()
            && let Some(Surface { texture, .. }) = self.shown()
        {
            let copy = self.held.take().filter(|old| old.desc == texture.desc);
            let copy = copy.unwrap_or_else(|| Texture::new(self.gpu(), "held", texture.desc));
            self.gpu().submit("held", |encoder| texture.copy_to(encoder, &copy));
            (self.held, self.is_holding) = (Some(copy), true);
        }
    }

    fn start(&mut self, draw: Draw) -> Active {
        let before = self.progress.clone();
        self.take_input(&draw);
        if draw.advance {
            self.renderer.swap(draw.cadence);
        }
        // With a rate, every pass that writes a store is simulated.
        if self.program().plan.rate.is_some() == (draw.cadence == Cadence::Simulated) {
            self.renderer.settle_stores(draw.advance);
        }
        Active { draw, before, step: None }
    }

    pub(super) fn take_input(&mut self, draw: &Draw) {
        let (plan, progress) = (&self.build.program.plan, &mut self.progress);
        let aspect = f64::from(self.size_px[0]) / f64::from(self.size_px[1]);
        progress.frames.devices.queue(&draw.events);
        progress.steps.devices.queue(&draw.events);
        progress.simulation = draw.simulation;
        // With no rate the steps' lane keeps pace all the same, because the next save may set one.
        let idle = (plan.rate.is_none() && draw.cadence == Cadence::EveryFrame).then_some(Cadence::Simulated);
        for cadence in idle.into_iter().chain([draw.cadence]) {
            let lane = progress.lane(cadence);
            let signals = draw.moment.map(|moment| lane.devices.advance(moment, &plan.trail, aspect));
            lane.last = signals
                .or(lane.last.take().map(|(signals, _)| signals))
                .map(|signals| (signals, Arc::clone(&draw.params)));
        }
    }

    fn finish(&mut self, draw: Draw) {
        self.revision += 1;
        if let Some(history) = &mut self.history {
            if self.is_replaying {
                history.position += 1;
            } else {
                history.forget_future();
                history.add_draw(draw);
            }
        }
    }

    fn undo(&mut self, Active { draw, before, .. }: Active) {
        if draw.advance {
            self.renderer.swap(draw.cadence);
        }
        self.progress = before;
        self.queue.push_front(draw);
        self.failed = std::mem::take(&mut self.queue);
        self.forget_past();
    }

    /// After a failure: goes back to the last version that drew a whole frame, and queues the failed frame for it.
    ///
    /// If that is the version that failed, its last good frame is restored and this returns false.
    pub fn retry(&mut self) -> bool {
        let failed = std::mem::take(&mut self.failed);
        if let Some(proven) = self.proven.clone().filter(|_| self.is_candidate)
            && self.reload(proven).is_ok()
        {
            (self.queue, self.is_candidate) = (failed, false);
            return true;
        }
        for cadence in [Cadence::Simulated, Cadence::EveryFrame] {
            if let Some((signals, params)) = &self.progress.lane(cadence).last {
                let mut step = self.renderer.begin(cadence, signals, true);
                _ = self.renderer.proceed(&mut step, signals, params, None);
            }
        }
        self.is_holding = false;
        false
    }
}
