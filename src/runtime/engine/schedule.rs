//! Decides the draws of a frame: which simulation steps are due, and what each parameter is in each of them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::simulation::Simulation;
use super::{Draw, DrawKind, Hearing, InputState};
use crate::media::music::Music;
use crate::project::params::{Param, Params, Style};
use crate::project::plan::{Cadence, EffectId, SoundSource};
use crate::runtime::input::{Beat, Event, FrameInput, Moment, SAME_TIME_SECS, Setting};
use crate::runtime::render::{BuiltPlan, ParamValues};

/// A map's smallest allocation has room for this many entries.
const MAP_NODE_ENTRIES: usize = 11;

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
    /// The sketch has one under `None` if it has a rate, and so has each such effect.
    simulations: BTreeMap<Option<EffectId>, Simulation>,
    /// A recording has given the parameters these values. They are part of the past, so going back restores them.
    recorded: Arc<ParamValues>,
    /// A cadence is only here while it has presses.
    presses: BTreeMap<Cadence, Presses>,
    /// The performer has given this beat.
    pub beat: Option<Beat>,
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
        let is_due = |(cadence, presses): (&Cadence, &Presses)| !presses.waiting.is_empty() || !cadence.is_simulated();
        self.presses.iter().any(is_due)
    }

    pub(super) fn bytes_beyond(&self, earlier: Option<&Self>) -> usize {
        let presses: usize = self.presses.values().map(|presses| presses.waiting.len() + presses.fired.len()).sum();
        let simulation_bytes = if self.simulations.is_empty() {
            0
        } else {
            MAP_NODE_ENTRIES * size_of::<(Option<EffectId>, Simulation)>()
        };
        let is_shared = earlier.is_some_and(|earlier| Arc::ptr_eq(&earlier.recorded, &self.recorded));
        simulation_bytes + presses * 4 * size_of::<String>() + if is_shared { 0 } else { self.recorded.bytes() }
    }

    fn advance_presses(&mut self, cadence: Cadence) {
        if let Some(presses) = self.presses.get_mut(&cadence) {
            presses.advance();
            if presses.fired.is_empty() {
                self.presses.remove(&cadence);
            }
        }
    }

    fn press(&mut self, name: &str, cadences: &[Cadence]) {
        for cadence in cadences {
            self.presses.entry(*cadence).or_default().waiting.push(name.into());
        }
    }

    fn apply(&mut self, setting: &Setting, params: &Params, cadences: &[Cadence]) {
        match params.find(&setting.name) {
            Some(_) if setting.value.is_empty() => self.forget_recorded(&setting.name),
            Some(param) if param.shape.components() != setting.value.len() => {}
            // A trigger lets go by itself, so its release says nothing.
            Some(param) if param.style == Style::Trigger && setting.value == [0.0] => {}
            Some(param) if param.style == Style::Trigger => self.press(&param.name, cadences),
            Some(param) => _ = Arc::make_mut(&mut self.recorded).0.insert(param.name.clone(), setting.value.clone()),
            None => {}
        }
    }

    fn has_fired(&self, name: &String, cadence: Cadence) -> bool {
        self.presses.get(&cadence).is_some_and(|presses| presses.fired.contains(name))
    }
}

/// A scheduler makes the draws of one version of a sketch at one size.
pub struct Scheduler<'a> {
    pub built: &'a Arc<BuiltPlan>,
    pub picture_px: [u32; 2],
    pub params: &'a Params,
    /// This is the state that the last draw left.
    pub input: &'a InputState,
    /// A sample of motion blur shows the keys as they were this long before its frame.
    pub early_secs: f64,
    /// A sound pass has none, since it would be listening to itself.
    pub hearing: Option<Hearing<'a>>,
}

impl Scheduler<'_> {
    /// Returns the draws of the next frame. A trigger that is down in the parameters counts as one press.
    pub fn frame(&self, input: &FrameInput) -> Vec<Draw> {
        let plan = &self.built.plan;
        let cadences = plan.cadences();
        let mut schedule = self.input.schedule.clone();
        schedule.simulations.retain(|part, _| plan.rate_of(*part).is_some());
        schedule.presses.retain(|cadence, _| cadences.contains(cadence));
        for param in self.params.list() {
            if param.style == Style::Trigger && self.params.value(param) != [0.0] {
                schedule.press(&param.name, &cadences);
            }
        }
        let mut moments = Vec::new();
        for part in plan.parts() {
            if let Some(rate) = plan.rate_of(part) {
                let steps = schedule.simulations.entry(part).or_default().due(&input.moment, rate, input.step_limit);
                moments.extend(steps.into_iter().map(|moment| (Cadence::steps_of(part), moment)));
            }
            moments.push((Cadence::frames_of(part), input.moment));
        }

        let mut draws: Vec<Draw> = Vec::new();
        let mut settings = input.settings.iter().peekable();
        let mut events = input.events.clone();
        let mut tempo_events = input.events.iter().peekable();
        for (cadence, moment) in moments {
            // A step sees only what was set by its own time, so that the frame rate does not change a simulation.
            let is_due = |time_secs| cadence == Cadence::EveryFrame || time_secs <= moment.time_secs + SAME_TIME_SECS;
            while let Some(setting) = settings.next_if(|setting| is_due(setting.time_secs)) {
                schedule.apply(setting, self.params, &cadences);
            }
            while let Some(event) = tempo_events.next_if(|event| is_due(event.time_secs)) {
                Beat::follow(&mut schedule.beat, event);
            }
            let music = self.music(&schedule, cadence, moment);
            let last_draw = draws.last().filter(|draw| draw.cadence == cadence);
            let last_music = last_draw.map_or(self.last_music(cadence), |draw| draw.music);
            self.press_followers(&mut schedule, cadence, &last_music, &music);
            schedule.advance_presses(cadence);
            let earlier = draws.last().map(|draw| &draw.values).or(self.last_values(Cadence::EveryFrame));
            let values = self.values(&schedule, cadence, Some(moment), &music, earlier);
            draws.push(Draw {
                frame: input.moment.frame,
                cadence,
                kind: DrawKind::Advance(moment),
                built: self.built.clone(),
                picture_px: self.picture_px,
                events: std::mem::take(&mut events),
                has_moved_values: earlier.is_some_and(|earlier| self.has_moved(earlier, &values)),
                values,
                music,
                schedule: schedule.clone(),
            });
        }
        draws
    }

    /// Returns the draws that show the last frame again, with the code and the parameters as they are now.
    pub fn redraw(&self, moment: Moment, events: Vec<Event>) -> Vec<Draw> {
        let mut schedule = self.input.schedule.clone();
        for event in &events {
            Beat::follow(&mut schedule.beat, event);
        }
        let redraw = |cadence, events| Draw { events, ..self.repeat_with(&schedule, moment, cadence) };
        let mut draws = Vec::new();
        for cadence in self.built.plan.cadences() {
            // The events join every queue with the sketch's own draw. An effect's draw has them to know that they came.
            draws.push(redraw(cadence, if cadence.is_simulated() { Vec::new() } else { events.clone() }));
        }
        draws
    }

    /// Returns a draw that runs the passes of `cadence` again, with their last input.
    pub fn repeat(&self, moment: Moment, cadence: Cadence) -> Draw {
        self.repeat_with(&self.input.schedule, moment, cadence)
    }

    fn repeat_with(&self, schedule: &Schedule, moment: Moment, cadence: Cadence) -> Draw {
        let last_values = self.last_values(cadence);
        let last_moment = self.last_moment(cadence);
        let listening = self.built.plan.listening.as_ref();
        // What a microphone heard at that moment cannot be heard again.
        let is_live = listening.is_some_and(|listening| listening.sound == Some(SoundSource::Microphone));
        let music = match last_moment {
            Some(last_moment) if !is_live => self.music(schedule, cadence, last_moment),
            _ => self.last_music(cadence),
        };
        let values = self.values(schedule, cadence, last_moment, &music, last_values);
        Draw {
            frame: moment.frame,
            cadence,
            kind: DrawKind::Redraw,
            built: self.built.clone(),
            picture_px: self.picture_px,
            events: Vec::new(),
            has_moved_values: last_values.is_some_and(|last| *last != values),
            values,
            music,
            schedule: schedule.clone(),
        }
    }

    /// Returns a draw that a failure undid, as it would be with this version and these parameters.
    pub fn retry(&self, draw: Draw) -> Draw {
        let moment = match draw.kind {
            DrawKind::Advance(moment) => Some(moment),
            DrawKind::Redraw => self.last_moment(draw.cadence),
        };
        let values = self.values(&draw.schedule, draw.cadence, moment, &draw.music, Some(&draw.values));
        Draw { built: self.built.clone(), picture_px: self.picture_px, values, ..draw }
    }

    /// Returns the parameters' values as they are now.
    pub fn current_values(&self) -> Arc<ParamValues> {
        self.values_at(self.input.moment())
    }

    /// Returns the values that a frame would have at `moment`. With none, that is before the first frame.
    ///
    /// The music is taken to be that of the last frame.
    pub fn values_at(&self, moment: Option<Moment>) -> Arc<ParamValues> {
        let cadence = Cadence::EveryFrame;
        self.values(&self.input.schedule, cadence, moment, &self.last_music(cadence), self.last_values(cadence))
    }

    fn last_music(&self, cadence: Cadence) -> Music {
        self.input.last(cadence).or(self.input.last(Cadence::EveryFrame)).map(|last| last.music).unwrap_or_default()
    }

    fn music(&self, schedule: &Schedule, cadence: Cadence, moment: Moment) -> Music {
        let plan = &self.built.plan;
        let (Some(hearing), Some(_)) = (self.hearing, &plan.listening) else { return Music::default() };
        // A sound pass has no parameter that follows the music, so any music will do for its values.
        let values = self.values(schedule, cadence, Some(moment), &self.last_music(cadence), self.last_values(cadence));
        hearing.music(plan, self.as_sampled(moment, cadence), schedule.beat, &values)
    }

    /// Presses each trigger that follows a band, if that has just risen.
    fn press_followers(&self, schedule: &mut Schedule, cadence: Cadence, before: &Music, now: &Music) {
        for param in self.params.list().iter().filter(|param| param.style == Style::Trigger) {
            if let Some(follow) = &param.follow
                && follow.fires(before.level(follow.band), now.level(follow.band))
            {
                schedule.press(&param.name, &[cadence]);
            }
        }
    }

    /// Motion blur moves the time of every pass but a simulation's.
    fn as_sampled(&self, moment: Moment, cadence: Cadence) -> Moment {
        if cadence.is_simulated() { moment } else { moment.earlier_by(self.early_secs) }
    }

    fn last_values(&self, cadence: Cadence) -> Option<&Arc<ParamValues>> {
        Some(&self.input.last(cadence)?.values)
    }

    /// The passes of an effect that has just been added are drawn at the sketch's time.
    fn last_moment(&self, cadence: Cadence) -> Option<Moment> {
        self.input.last(cadence).map(|last| last.signals.moment).or(self.input.moment())
    }

    fn has_moved(&self, earlier: &Arc<ParamValues>, values: &Arc<ParamValues>) -> bool {
        let is_moved = |param: &Param| earlier.get(&param.name) != values.get(&param.name);
        !Arc::ptr_eq(earlier, values)
            && self.params.list().iter().any(|param| !self.params.is_in_motion(param) && is_moved(param))
    }

    /// Values that have not changed are shared with the `earlier` draw, so that a long history stays small.
    fn values(
        &self,
        schedule: &Schedule,
        cadence: Cadence,
        moment: Option<Moment>,
        music: &Music,
        earlier: Option<&Arc<ParamValues>>,
    ) -> Arc<ParamValues> {
        let list = self.params.list();
        let value = |param| {
            let own = self.own_value(param, schedule, cadence, moment);
            match &param.follow {
                Some(follow) if param.style != Style::Trigger => {
                    Cow::Owned(follow.value(param, &own, music.level(follow.band)))
                }
                _ => own,
            }
        };
        if let Some(earlier) = earlier
            && earlier.0.len() == list.len()
            && list.iter().all(|param| earlier.get(&param.name) == Some(&*value(param)))
        {
            return earlier.clone();
        }
        Arc::new(ParamValues(list.iter().map(|param| (param.name.clone(), value(param).into_owned())).collect()))
    }

    /// Returns the value that `param` has before any music pulls at it.
    fn own_value<'a>(
        &'a self,
        param: &'a Param,
        schedule: &'a Schedule,
        cadence: Cadence,
        moment: Option<Moment>,
    ) -> Cow<'a, [f64]> {
        let duration_secs = self.built.plan.duration_secs;
        if param.style == Style::Trigger {
            let is_keyed = param.curve.as_ref().zip(moment).is_some_and(|(curve, moment)| {
                curve.fires(moment.sketch_secs(duration_secs), moment.delta_secs, duration_secs)
            });
            return Cow::Borrowed(if is_keyed || schedule.has_fired(&param.name, cadence) { &[1.0] } else { &[0.0] });
        }
        if let Some(recorded) = schedule.recorded.get(&param.name) {
            return recorded.into();
        }
        let time_secs = moment.map_or(0.0, |moment| self.as_sampled(moment, cadence).sketch_secs(duration_secs));
        self.params.value_at(param, time_secs)
    }
}
