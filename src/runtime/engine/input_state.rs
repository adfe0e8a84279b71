//! What the passes of each cadence have seen of the pointer, the keys and the parameters.

use std::sync::Arc;

use super::schedule::Schedule;
use super::{Draw, DrawKind};
use crate::project::plan::Cadence;
use crate::runtime::input::{Devices, Moment, Signals};
use crate::runtime::render::{DrawInputs, ParamValues};

/// These are the inputs that a cadence's passes were last drawn from.
#[derive(Clone, Debug)]
pub struct LastInputs {
    pub signals: Signals,
    pub values: Arc<ParamValues>,
}

impl LastInputs {
    pub fn inputs(&self) -> DrawInputs<'_> {
        DrawInputs { signals: &self.signals, values: &self.values }
    }
}

/// Simulation steps fall between frames, so each cadence follows the devices on its own clock.
#[derive(Clone, Debug, Default)]
struct CadenceInput {
    devices: Devices,
    last: Option<LastInputs>,
}

impl CadenceInput {
    fn take(&mut self, draw: &Draw) {
        let moment = match (draw.kind, &mut self.last) {
            (DrawKind::Advance(moment), _) => moment,
            (DrawKind::Redraw, None) => return,
            (DrawKind::Redraw, Some(last)) if draw.events.is_empty() => {
                last.values = draw.values.clone();
                return;
            }
            (DrawKind::Redraw, Some(last)) => last.signals.moment,
        };
        let [width, height] = draw.picture_px.map(f64::from);
        let signals = self.devices.advance(moment, &draw.built.plan.trail, width / height);
        self.last = Some(LastInputs { signals, values: draw.values.clone() });
    }

    fn bytes(&self) -> usize {
        self.devices.heap_bytes() + self.last.as_ref().map_or(0, |last| size_of_val(last.signals.trail.as_slice()))
    }
}

/// This is everything outside the GPU that the next frame depends on.
#[derive(Clone, Debug, Default)]
pub struct InputState {
    frames: CadenceInput,
    steps: CadenceInput,
    pub schedule: Schedule,
}

impl InputState {
    pub fn last(&self, cadence: Cadence) -> Option<&LastInputs> {
        match cadence {
            Cadence::Simulated => self.steps.last.as_ref(),
            Cadence::EveryFrame => self.frames.last.as_ref(),
        }
    }

    /// Returns the time of the last frame.
    pub fn moment(&self) -> Option<Moment> {
        Some(self.frames.last.as_ref()?.signals.moment)
    }

    /// Moves on to the time and the input of `draw`.
    pub fn take(&mut self, draw: &Draw) {
        self.frames.devices.queue(&draw.events);
        self.steps.devices.queue(&draw.events);
        self.schedule = draw.schedule.clone();
        // With no rate the steps keep pace with the frames all the same, because the next save may set one.
        if draw.cadence == Cadence::Simulated || draw.built.plan.rate.is_none() {
            self.steps.take(draw);
        }
        if draw.cadence == Cadence::EveryFrame {
            self.frames.take(draw);
        }
    }

    /// Time starts again. The pointer and the keys stay as they are.
    pub fn restart(&mut self) {
        let mut devices = std::mem::take(&mut self.frames.devices);
        devices.restart();
        let frames = CadenceInput { devices, last: None };
        *self = Self { steps: frames.clone(), frames, schedule: Schedule::default() };
    }

    /// Estimates the memory that a copy takes.
    pub fn bytes(&self) -> u64 {
        (size_of::<Self>() + self.frames.bytes() + self.steps.bytes()) as u64
    }
}
