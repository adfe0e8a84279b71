//! What the passes of each cadence have seen of the pointer, the keys and the parameters.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::schedule::Schedule;
use super::{Draw, DrawKind};
use crate::media::music::Music;
use crate::project::plan::{Cadence, Plan};
use crate::runtime::input::{Devices, Moment, Signals};
use crate::runtime::render::{DrawInputs, ParamValues};

/// These are the inputs that a cadence's passes were last drawn from.
#[derive(Clone, Debug)]
pub struct LastInputs {
    pub signals: Signals,
    pub values: Arc<ParamValues>,
    pub music: Music,
}

impl LastInputs {
    pub fn inputs(&self) -> DrawInputs<'_> {
        DrawInputs { signals: &self.signals, values: &self.values, music: &self.music }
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
                last.music = draw.music;
                return;
            }
            (DrawKind::Redraw, Some(last)) => last.signals.moment,
        };
        let [width, height] = draw.picture_px.map(f64::from);
        let signals = self.devices.advance(moment, draw.built.plan.trail_of(draw.cadence.effect()), width / height);
        self.last = Some(LastInputs { signals, values: draw.values.clone(), music: draw.music });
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
    effects: BTreeMap<Cadence, CadenceInput>,
    pub schedule: Schedule,
}

impl InputState {
    /// Returns the state before a first frame, in which the pointer and the keys are as `devices` has them.
    pub fn with_devices(devices: Devices) -> Self {
        let frames = CadenceInput { devices, last: None };
        Self { steps: frames.clone(), frames, ..Self::default() }
    }

    pub fn devices(&self) -> &Devices {
        &self.frames.devices
    }

    pub fn last(&self, cadence: Cadence) -> Option<&LastInputs> {
        match cadence {
            Cadence::Simulated => self.steps.last.as_ref(),
            Cadence::EveryFrame => self.frames.last.as_ref(),
            Cadence::EffectSimulated(_) | Cadence::EffectFrame(_) => self.effects.get(&cadence)?.last.as_ref(),
        }
    }

    /// Returns the time of the last frame.
    pub fn moment(&self) -> Option<Moment> {
        Some(self.frames.last.as_ref()?.signals.moment)
    }

    /// Moves on to the time and the input of `draw`.
    pub fn take(&mut self, draw: &Draw) {
        self.schedule = draw.schedule.clone();
        self.follow_effects_of(&draw.built.plan);
        if draw.cadence.effect().is_some() {
            if let Some(input) = self.effects.get_mut(&draw.cadence) {
                input.take(draw);
            }
            return;
        }
        for input in self.effects.values_mut().chain([&mut self.frames, &mut self.steps]) {
            input.devices.queue(&draw.events);
        }
        // With no rate the steps keep pace with the frames all the same, because the next save may set one.
        if draw.cadence == Cadence::Simulated || draw.built.plan.rate.is_none() {
            self.steps.take(draw);
        }
        if draw.cadence == Cadence::EveryFrame {
            self.frames.take(draw);
        }
    }

    /// A new effect starts from what the sketch has seen, so that it can be drawn even while time stands still.
    fn follow_effects_of(&mut self, plan: &Plan) {
        let cadences = plan.cadences();
        self.effects.retain(|cadence, _| cadences.contains(cadence));
        for cadence in cadences.into_iter().filter(|cadence| cadence.effect().is_some()) {
            self.effects.entry(cadence).or_insert_with(|| self.frames.clone());
        }
    }

    /// Time starts again. The pointer and the keys stay as they are.
    pub fn restart(&mut self) {
        let mut devices = std::mem::take(&mut self.frames.devices);
        devices.restart();
        *self = Self::with_devices(devices);
    }

    /// Estimates the memory that a copy takes.
    pub fn bytes(&self) -> u64 {
        let effect_bytes: usize = self.effects.values().map(|input| size_of_val(input) + input.bytes()).sum();
        (size_of::<Self>() + self.frames.bytes() + self.steps.bytes() + effect_bytes) as u64
    }
}
