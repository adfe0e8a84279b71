//! Decides the draws of a frame: which simulation steps are due, and what each parameter is in each of them.

use std::sync::Arc;

use super::simulation::Simulation;
use super::{Draw, DrawKind, InputState};
use crate::project::params::{Param, Params, Style};
use crate::project::plan::Cadence;
use crate::runtime::input::{Event, FrameInput, Moment, SAME_TIME_SECS, Setting};
use crate::runtime::render::{BuiltPlan, ParamValues};

/// These are the presses of triggers, as one cadence sees them. Each press is true in exactly one of its draws.
#[derive(Clone, Debug, Default)]
struct Presses {
    waiting: Vec<String>,
    /// These were true in the last advancing draw, and so are true if that is drawn again.
    fired: Vec<String>,
}

impl Presses {
    /// Fires one waiting press of each trigger.
    fn advance(&mut self) {
        self.fired.clear();
        for name in std::mem::take(&mut self.waiting) {
            if self.fired.contains(&name) {
                self.waiting.push(name);
            } else {
                self.fired.push(name);
            }
        }
    }
}

/// The schedule is what one frame hands on to the next.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    simulation: Simulation,
    /// A recording has given the parameters these values. They are part of the past, so going back restores them.
    recorded: Arc<ParamValues>,
    step_presses: Presses,
    frame_presses: Presses,
}

impl Schedule {
    /// A value that the user sets takes the place of one that a recording gave.
    pub fn forget_recorded(&mut self, name: &str) {
        if self.recorded.get(name).is_some() {
            Arc::make_mut(&mut self.recorded).0.remove(name);
        }
    }

    /// Returns whether a trigger is true in the last draw, or has yet to be in a later one.
    pub fn has_presses(&self) -> bool {
        [&self.step_presses, &self.frame_presses].iter().any(|presses| !presses.waiting.is_empty())
            || !self.frame_presses.fired.is_empty()
    }

    pub(super) fn bytes_beyond(&self, earlier: Option<&Self>) -> usize {
        let presses =
            [&self.step_presses, &self.frame_presses].map(|presses| presses.waiting.len() + presses.fired.len());
        let is_shared = earlier.is_some_and(|earlier| Arc::ptr_eq(&earlier.recorded, &self.recorded));
        (presses[0] + presses[1]) * 4 * size_of::<String>() + if is_shared { 0 } else { self.recorded.bytes() }
    }

    fn presses(&mut self, cadence: Cadence) -> &mut Presses {
        match cadence {
            Cadence::Simulated => &mut self.step_presses,
            Cadence::EveryFrame => &mut self.frame_presses,
        }
    }

    fn press(&mut self, name: &str) {
        self.step_presses.waiting.push(name.into());
        self.frame_presses.waiting.push(name.into());
    }

    fn apply(&mut self, setting: &Setting, params: &Params) {
        match params.find(&setting.name) {
            Some(param) if param.shape.components() != setting.value.len() => {}
            // A trigger lets go by itself, so its release says nothing.
            Some(param) if param.style == Style::Trigger && setting.value == [0.0] => {}
            Some(param) if param.style == Style::Trigger => self.press(&param.name),
            Some(param) => _ = Arc::make_mut(&mut self.recorded).0.insert(param.name.clone(), setting.value.clone()),
            None => {}
        }
    }

    fn value<'a>(&'a self, param: &'a Param, params: &'a Params, cadence: Cadence) -> &'a [f64] {
        if param.style != Style::Trigger {
            return self.recorded.get(&param.name).unwrap_or_else(|| params.value(param));
        }
        let presses = if cadence == Cadence::Simulated { &self.step_presses } else { &self.frame_presses };
        if presses.fired.contains(&param.name) { &[1.0] } else { &[0.0] }
    }
}

/// This says what a simulation does when more of its steps are due than there is time for.
#[derive(Clone, Copy, Debug)]
pub enum StepLimit {
    /// Every step is taken, as an export needs.
    None,
    /// The simulation slows down, so that the window does not.
    PerFrame(u32),
}

/// A scheduler makes the draws of one version of a sketch at one size.
pub struct Scheduler<'a> {
    pub built: &'a Arc<BuiltPlan>,
    pub picture_px: [u32; 2],
    pub params: &'a Params,
    /// This is the state that the last draw left.
    pub input: &'a InputState,
}

impl Scheduler<'_> {
    /// Returns the draws of the next frame. A trigger that is down in the parameters counts as one press.
    pub fn frame(&self, input: &FrameInput, limit: StepLimit) -> Vec<Draw> {
        let mut schedule = self.input.schedule.clone();
        for param in self.params.list() {
            if param.style == Style::Trigger && self.params.value(param) != [0.0] {
                schedule.press(&param.name);
            }
        }
        let steps = match self.built.plan.rate {
            Some(rate) => schedule.simulation.due(&input.moment, rate, limit),
            None => Vec::new(),
        };
        let steps = steps.into_iter().map(|moment| (Cadence::Simulated, moment));

        let mut draws: Vec<Draw> = Vec::new();
        let mut settings = input.settings.iter().peekable();
        let mut events = input.events.clone();
        for (cadence, moment) in steps.chain([(Cadence::EveryFrame, input.moment)]) {
            // A step sees only what was set by its own time, so that the frame rate does not change a simulation.
            let is_due = |setting: &&Setting| {
                cadence == Cadence::EveryFrame || setting.time_secs <= moment.time_secs + SAME_TIME_SECS
            };
            while let Some(setting) = settings.next_if(is_due) {
                schedule.apply(setting, self.params);
            }
            schedule.presses(cadence).advance();
            if self.built.plan.rate.is_none() {
                schedule.simulation = Simulation::default();
                schedule.step_presses = Presses::default();
            }
            let earlier = draws.last().map(|draw| &draw.values).or(self.last_values(Cadence::EveryFrame));
            draws.push(Draw {
                frame: input.moment.frame,
                cadence,
                kind: DrawKind::Advance(moment),
                built: self.built.clone(),
                picture_px: self.picture_px,
                events: std::mem::take(&mut events),
                values: self.values(&schedule, cadence, earlier),
                schedule: schedule.clone(),
            });
        }
        draws
    }

    /// Returns the draws that show the last frame again, with the code and the parameters as they are now.
    pub fn redraw(&self, moment: Moment, events: Vec<Event>) -> Vec<Draw> {
        let redraw = |cadence, events| {
            let values = self.values(&self.input.schedule, cadence, self.last_values(cadence));
            Draw { events, ..self.repeat(moment, cadence, values) }
        };
        let mut draws = Vec::new();
        if self.built.plan.rate.is_some() {
            draws.push(redraw(Cadence::Simulated, Vec::new()));
        }
        draws.push(redraw(Cadence::EveryFrame, events));
        draws
    }

    /// Returns a draw that runs the passes of `cadence` again, with these values and their last input.
    pub fn repeat(&self, moment: Moment, cadence: Cadence, values: Arc<ParamValues>) -> Draw {
        Draw {
            frame: moment.frame,
            cadence,
            kind: DrawKind::Redraw,
            built: self.built.clone(),
            picture_px: self.picture_px,
            events: Vec::new(),
            values,
            schedule: self.input.schedule.clone(),
        }
    }

    /// Returns a draw that a failure undid, as it would be with this version and these parameters.
    pub fn retry(&self, draw: Draw) -> Draw {
        let values = self.values(&draw.schedule, draw.cadence, Some(&draw.values));
        Draw { built: self.built.clone(), picture_px: self.picture_px, values, ..draw }
    }

    /// Returns the parameters' values as they are now.
    pub fn current_values(&self) -> Arc<ParamValues> {
        self.values(&self.input.schedule, Cadence::EveryFrame, self.last_values(Cadence::EveryFrame))
    }

    fn last_values(&self, cadence: Cadence) -> Option<&Arc<ParamValues>> {
        Some(&self.input.last(cadence)?.values)
    }

    /// Values that have not changed are shared with the `earlier` draw, so that a long history stays small.
    fn values(&self, schedule: &Schedule, cadence: Cadence, earlier: Option<&Arc<ParamValues>>) -> Arc<ParamValues> {
        let list = self.params.list();
        let value = |param| schedule.value(param, self.params, cadence);
        if let Some(earlier) = earlier
            && earlier.0.len() == list.len()
            && list.iter().all(|param| earlier.get(&param.name) == Some(value(param)))
        {
            return earlier.clone();
        }
        Arc::new(ParamValues(list.iter().map(|param| (param.name.clone(), value(param).to_vec())).collect()))
    }
}
