//! One sketch's versions, parameters and size, over a timeline.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use super::held::HeldPicture;
use crate::base::diagnostic::Diagnostic;
use crate::media::music::Music;
use crate::project::load::Program;
use crate::project::params::{Curve, Params, Style};
use crate::project::plan::{Cadence, Plan, Wire};
use crate::runtime::build::BuiltSketch;
use crate::runtime::engine::{Damage, DrawFailure, Ear, Engine, Hearing, InputState, MediaFeeds, Mix, Scheduler};
use crate::runtime::input::{Action, FrameInput, Moment, StepLimit};
use crate::runtime::render::{
    Contents, Gpu, NamedResource, ParamValues, Renderer, SLICE_SECS, Subframe, Texture, Tile, is_fading,
};
use crate::runtime::timeline::Timeline;

/// The window lets a simulation slow down, and not spiral, once frames come less often than this.
const SLOWEST_CAUGHT_UP_FPS: f64 = 15.0;

/// A version is proven once it has drawn a whole frame.
enum Proof {
    Proven,
    /// If it fails before then, the last proven version takes over, where there is one.
    OnTrial {
        last_good: Option<BuiltSketch>,
    },
}

/// This says why a draw failed, and what has been done about it.
pub struct Setback {
    pub fault: Diagnostic,
    /// This version was running.
    pub failed: BuiltSketch,
    pub recovery: Recovery,
}

/// A recovery is what playback does after a failed draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recovery {
    /// The last good version is running again, and the failed frame is queued for it.
    FellBack,
    /// There was no other version. The last good frame is shown, and the next would probably fail again.
    Halted,
    /// As for `Halted`, but the last good frame is this one, which the caller must seek.
    HaltedAfter(u32),
}

/// Playback is the part of a [`Player`](super::Player) that draws. It is given versions and frames, and makes none.
pub struct Playback {
    pub timeline: Timeline,
    pub params: Params,
    /// An inspector sets this to ask that the next frame wait a turn, because it is part way through reading this one.
    pub is_being_read: bool,
    sketch: BuiltSketch,
    proof: Proof,
    /// The code, the size or an outside texture has changed since a frame or a redraw was last queued.
    is_stale: bool,
    /// The parameters had these values when a frame or a redraw was last queued.
    queued_values: ParamValues,
    /// The picture takes this size as soon as that loses nothing.
    wanted_px: [u32; 2],
    held: HeldPicture,
    /// The last draw failed with no version to fall back to, so the targets may be blank or spoilt.
    has_halted: bool,
    ear: Ear,
    /// While a version from the past is replayed, these stand in for resources that the newest plan does not have.
    resources_before_seek: Vec<NamedResource>,
    past_number: u64,
}

impl Playback {
    /// There is nothing to draw until a sketch is loaded.
    pub fn new(gpu: Gpu, picture_px: [u32; 2], tile: Option<Tile>) -> Self {
        Self {
            timeline: Timeline::new(Engine::new(Renderer::new(gpu, tile))),
            params: Params::default(),
            is_being_read: false,
            sketch: BuiltSketch::default(),
            proof: Proof::OnTrial { last_good: None },
            is_stale: false,
            queued_values: ParamValues::default(),
            wanted_px: picture_px,
            held: HeldPicture::default(),
            has_halted: false,
            ear: Ear::default(),
            resources_before_seek: Vec::new(),
            past_number: 0,
        }
    }

    /// Returns playback on a new device with the same time, input and parameters. The sketch must be loaded again.
    pub fn moved_to(&self, gpu: Gpu) -> Self {
        let mut moved = Self::new(gpu, self.wanted_px, None);
        moved.timeline.engine.input = self.engine().input.clone();
        moved.params = self.params.clone();
        moved
    }

    pub fn engine(&self) -> &Engine {
        &self.timeline.engine
    }

    pub fn gpu(&self) -> &Gpu {
        &self.engine().renderer.gpu
    }

    pub fn sketch(&self) -> &BuiltSketch {
        &self.sketch
    }

    pub fn program(&self) -> &Arc<Program> {
        self.sketch.program()
    }

    pub fn plan(&self) -> &Arc<Plan> {
        &self.program().plan
    }

    /// Returns the time of the last frame.
    pub fn moment(&self) -> Option<Moment> {
        self.engine().input.moment()
    }

    /// Returns `iTime` of the last frame.
    pub fn time_secs(&self) -> f64 {
        self.moment().map_or(0.0, |moment| moment.sketch_secs(self.plan().duration_secs))
    }

    /// Returns the music of the last frame.
    pub fn music(&self) -> Music {
        self.engine().input.last(Cadence::EveryFrame).map(|last| last.music).unwrap_or_default()
    }

    /// Gives a parameter other keys, ahead of the version that has them.
    pub fn set_curve(&mut self, name: &str, curve: Option<Curve>) {
        self.params.set_curve(name, curve);
        self.is_stale = true;
    }

    /// Returns the size that the picture has now, which a paused painting keeps whatever size is asked for.
    pub fn picture_px(&self) -> [u32; 2] {
        if self.plan().passes.is_empty() { self.wanted_px } else { self.engine().renderer.picture_px() }
    }

    pub fn wanted_px(&self) -> [u32; 2] {
        self.wanted_px
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let running = self.engine().loop_warning().cloned().into_iter().chain(self.timeline.history_warning());
        let running = running.chain(self.ear.warning());
        self.sketch.warnings().chain(running).chain(self.sketch.opened.media.device_warnings()).collect()
    }

    /// Switches to another version, keeping time, feedback and moved parameters. A failure changes nothing.
    ///
    /// Returns whether the picture or the sound can differ.
    pub fn load(&mut self, sketch: BuiltSketch) -> Result<bool, Diagnostic> {
        let mut params = self.params.clone();
        params.reload(&sketch.program().params);
        let values = Scheduler { params: &params, ..self.scheduler() }.current_values();
        let picture_px = sketch.program().compiled_for_px.unwrap_or(self.picture_px());
        let is_relaid = sketch.program().compiled_for_px.is_some() && picture_px != self.picture_px();
        let last_picture = self.whole_picture();
        let shown = sketch.program().plan.passes.get(sketch.program().shown);
        let starts_blank = shown.is_some_and(|shown| self.plan().pass_named(&shown.name).is_none());
        self.timeline.switch(&sketch.built, picture_px, &values)?;
        // A new last pass, such as an effect's, has nothing to show until it has been drawn.
        if starts_blank && let Some(picture) = last_picture {
            self.held.hold(&self.timeline.engine.renderer.gpu, &picture);
        }
        if is_relaid {
            // What such a sketch has stored is laid out for the old size.
            self.restart();
        }

        let feeds = MediaFeeds { outside: self.engine().feeds.outside.clone(), ..sketch.feeds() };
        let draws_differently = !sketch.built.draws_the_same_as(&self.sketch.built);
        let differs =
            draws_differently || params.list() != self.params.list() || !feeds.plays_the_same_as(&self.engine().feeds);
        self.timeline.engine.feeds = Arc::new(feeds);
        self.params = params;
        let old = std::mem::replace(&mut self.sketch, sketch);
        if differs && matches!(self.proof, Proof::Proven) {
            self.proof = Proof::OnTrial { last_good: Some(old) };
        }
        self.is_stale |= differs || is_relaid;
        Ok(differs || is_relaid)
    }

    /// Gives the textures that the embedding program supplies.
    pub fn set_outside_textures(&mut self, textures: BTreeMap<String, wgpu::Texture>) {
        Arc::make_mut(&mut self.timeline.engine.feeds).outside = textures;
        self.is_stale = true;
    }

    /// Asks for another size. A sketch that holds state only takes it with its next frame, so that until then its
    /// bytes are untouched. A size that the device refuses changes nothing.
    pub fn resize(&mut self, picture_px: [u32; 2]) -> Result<(), Diagnostic> {
        if picture_px != self.wanted_px {
            self.engine().renderer.check_size(picture_px, &self.scheduler().current_values())?;
            self.wanted_px = picture_px;
        }
        if self.can_resize_losslessly() && self.is_settled() { self.take_wanted_size() } else { Ok(()) }
    }

    pub fn can_resize_losslessly(&self) -> bool {
        self.moment().is_none() || !self.plan().carries_state()
    }

    /// A sketch with the size written into its code takes another only by being loaded again.
    fn take_wanted_size(&mut self) -> Result<(), Diagnostic> {
        if self.wanted_px == self.picture_px() || self.program().compiled_for_px.is_some() {
            return Ok(());
        }
        let values = self.scheduler().current_values();
        let outcome = self.timeline.switch(&self.sketch.built, self.wanted_px, &values);
        self.wanted_px = self.picture_px();
        self.is_stale = true;
        outcome
    }

    fn scheduler(&self) -> Scheduler<'_> {
        Scheduler {
            built: &self.sketch.built,
            picture_px: self.picture_px(),
            params: &self.params,
            input: &self.engine().input,
            early_secs: self.engine().renderer.subframe.early_secs,
            hearing: Some(Hearing { ear: &self.ear, feeds: &self.engine().feeds }),
        }
    }

    /// Returns whether the last frame no longer shows what the code would draw at the picture's size.
    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    /// Returns whether a parameter, other than a trigger, has changed since a frame or a redraw was last queued.
    pub fn has_moved_params(&self) -> bool {
        let mut sliders = self.params.list().iter().filter(|param| param.style != Style::Trigger);
        sliders.any(|param| self.queued_values.get(&param.name) != self.params.fixed_value(param))
    }

    fn note_queued(&mut self) {
        self.is_stale = false;
        if self.has_moved_params() {
            let values = self
                .params
                .list()
                .iter()
                .filter_map(|param| Some((param.name.clone(), self.params.fixed_value(param)?.to_vec())));
            self.queued_values = ParamValues(values.collect());
        }
    }

    /// Returns as many simulation steps as a frame in the window has time for.
    pub fn affordable_steps(&self, speed: f64) -> StepLimit {
        let plan = self.plan();
        let expected_secs = |part| self.engine().renderer.expected_secs(Cadence::steps_of(part));
        let step_secs: Option<f64> = plan.parts().map(expected_secs).sum();
        let fastest_rate = plan.parts().filter_map(|part| plan.rate_of(part)).fold(0.0, f64::max);
        let affordable = step_secs.map_or(1.0, |secs| (SLICE_SECS / secs).max(1.0));
        let catching_up = (fastest_rate * speed / SLOWEST_CAUGHT_UP_FPS).ceil();
        StepLimit::PerFrame(catching_up.min(affordable) as u32)
    }

    /// Queues the next frame for [`Self::work`]. It is queued even if the size that was asked for is refused.
    pub fn queue_frame(&mut self, input: &FrameInput) -> Result<(), Diagnostic> {
        let resized = self.take_wanted_size();
        let draws = self.scheduler().frame(input);
        self.note_queued();
        self.params.release_triggers();
        self.timeline.play(draws);
        resized
    }

    /// Takes a frame that will not be looked at. It is only queued if a later frame could tell.
    pub fn queue_unseen_frame(&mut self, input: &FrameInput) -> Result<(), Diagnostic> {
        if self.plan().carries_state() {
            return self.queue_frame(input);
        }
        let draws = self.scheduler().frame(input);
        self.note_queued();
        self.params.release_triggers();
        self.timeline.skip(draws);
        Ok(())
    }

    /// Queues the last frame again, for a change made while paused. Time and feedback do not advance.
    pub fn queue_redraw(&mut self, actions: &[Action]) {
        let Some(moment) = self.moment() else { return };
        let draws = self.scheduler().redraw(moment, FrameInput::at(moment, actions).events);
        self.note_queued();
        if actions.is_empty() { self.timeline.redraw(draws) } else { self.timeline.play(draws) }
    }

    /// Sets the sample of a frame that is drawn from now on, and queues the last frame again with exactly its inputs.
    pub fn queue_subframe(&mut self, subframe: Subframe) {
        let moves_simulation =
            self.is_simulation_jittered(&subframe) || self.is_simulation_jittered(&self.engine().renderer.subframe);
        self.timeline.engine.renderer.subframe = subframe;
        let Some(moment) = self.moment() else { return };
        let mut draws = Vec::new();
        for cadence in self.plan().cadences() {
            if self.engine().input.last(cadence).is_some()
                && (!cadence.is_simulated() || moves_simulation && cadence.effect().is_none())
            {
                draws.push(self.scheduler().repeat(moment, cadence));
            }
        }
        self.timeline.redraw(draws);
    }

    fn is_simulation_jittered(&self, subframe: &Subframe) -> bool {
        let mut jitters = self.plan().passes.iter().zip(&subframe.jitter_px);
        jitters.any(|(pass, jitter_px)| pass.cadence == Cadence::Simulated && *jitter_px != [0.0; 2])
    }

    /// Draws what is queued, stopping soon after `deadline`.
    pub fn work(&mut self, deadline: Option<Instant>) -> Result<(), Box<Setback>> {
        let was_busy = self.engine().is_busy();
        if deadline.is_some() && was_busy {
            self.hold_picture_if_slow();
        }
        self.timeline.work(deadline).map_err(|failure| self.recover(failure))?;
        if was_busy && !self.engine().is_busy() {
            self.proof = Proof::Proven;
            self.has_halted = false;
            self.held.release();
        }
        Ok(())
    }

    fn hold_picture_if_slow(&mut self) {
        let is_slow = |cadence| self.engine().renderer.expected_secs(cadence).is_none_or(|secs| secs > SLICE_SECS);
        if !self.plan().cadences().into_iter().any(is_slow) {
            self.held.free_unless_shown();
        } else if let Some(picture) = self.shown().and_then(|shown| shown.texture().cloned()) {
            self.held.hold(&self.timeline.engine.renderer.gpu, &picture);
        }
    }

    fn recover(&mut self, DrawFailure { fault, damage }: DrawFailure) -> Box<Setback> {
        let failed = self.sketch.clone();
        let last_good = match &mut self.proof {
            Proof::OnTrial { last_good } => last_good.clone(),
            Proof::Proven => None,
        };
        let recovery = match damage {
            Damage::Undone(draws) if last_good.is_some_and(|last_good| self.load(last_good).is_ok()) => {
                self.proof = Proof::Proven;
                let draws: Vec<_> = draws.into_iter().map(|draw| self.scheduler().retry(draw)).collect();
                self.note_queued();
                self.timeline.engine.queue(draws);
                Recovery::FellBack
            }
            Damage::Undone(_) => {
                self.timeline.engine.show_state();
                Recovery::Halted
            }
            Damage::SpoiltFrom(frame) => {
                self.timeline.lose_state();
                Recovery::HaltedAfter(frame.saturating_sub(1))
            }
        };
        if recovery != Recovery::FellBack {
            self.has_halted = true;
            self.held.release();
        }
        Box::new(Setback { fault, failed, recovery })
    }

    /// Moves towards a frame in the history until `deadline`. Returns whether it has arrived.
    ///
    /// The state of that frame is restored exactly. If the code or the keys have changed since, a redraw with the newest is queued.
    pub fn seek(&mut self, frame: u32, deadline: Option<Instant>) -> Result<bool, Diagnostic> {
        if self.runs_newest_plan() {
            self.resources_before_seek = self.engine().renderer.named_resources();
        }
        let outcome = self.timeline.seek_frame(frame, deadline).map_err(|failure| failure.fault);
        if matches!(outcome, Ok(false)) {
            return outcome;
        }
        self.resources_before_seek.clear();
        self.held.release();

        let revision = self.engine().revision();
        let picture_px = self.program().compiled_for_px.unwrap_or(self.picture_px());
        let values = self.scheduler().current_values();
        self.timeline.switch(&self.sketch.built, picture_px, &values)?;
        if self.can_resize_losslessly() {
            self.take_wanted_size()?;
        }
        let drawn_values = self.engine().input.last(Cadence::EveryFrame).map(|last| &last.values);
        let has_other_keys = self.params.has_motion() && drawn_values.is_some_and(|drawn| *drawn != values);
        if self.engine().revision() != revision || has_other_keys {
            self.queue_redraw(&[]);
        }
        outcome
    }

    /// Clears the targets, the trail and the past. The pointer and the keys stay as they are.
    pub fn restart(&mut self) {
        let mut input = self.engine().input.clone();
        input.restart();
        self.restart_from(input);
    }

    /// As [`Self::restart`], but this also lets go of the button and the keys.
    pub fn restart_from(&mut self, input: InputState) {
        self.timeline.restart(input);
        self.past_number += 1;
        self.held.release();
        if !self.runs_newest_plan() {
            let values = self.scheduler().current_values();
            // The newest version has run on this device before, and a draw would report any failure again.
            _ = self.timeline.switch(&self.sketch.built, self.picture_px(), &values);
            self.timeline.engine.renderer.clear();
        }
    }

    /// Goes on from another timeline, with the newest version. Returns the one that it replaces.
    pub fn exchange_timeline(&mut self, mut timeline: Timeline) -> Timeline {
        timeline.engine.succeed(self.engine());
        let replaced = std::mem::replace(&mut self.timeline, timeline);
        self.past_number += 1;
        self.held.release();
        let values = self.scheduler().current_values();
        // The newest version has run on this device before, and a draw would report any failure again.
        _ = self.timeline.switch(&self.sketch.built, self.picture_px(), &values);
        self.is_stale = true;
        replaced
    }

    /// Counts the times that the whole past has been replaced, as a restart does.
    pub fn past_number(&self) -> u64 {
        self.past_number
    }

    fn runs_newest_plan(&self) -> bool {
        Arc::ptr_eq(self.engine().renderer.built(), &self.sketch.built)
    }

    /// Returns whether the targets hold a whole frame of the newest version.
    pub fn is_settled(&self) -> bool {
        !self.engine().is_busy() && self.runs_newest_plan()
    }

    /// Returns whether more frames would draw nothing new until there is input.
    pub fn is_still(&self) -> bool {
        let plan = self.plan();
        let last_of = |part| self.engine().input.last(Cadence::frames_of(part));
        // Passes that have never been drawn count too.
        let is_fading = plan.parts().any(|part| last_of(part).is_none_or(|last| is_fading(plan, &last.signals)));
        let is_moving = plan.passes.iter().any(|pass| pass.has_feedback || pass.shader.changes_with_time())
            || self.params.has_motion();
        let is_playing =
            !self.program().voices.is_empty() || plan.assets.iter().any(|asset| asset.source.changes_with_time());
        let is_unsettled = self.engine().has_drawn_something()
            || self.engine().is_busy()
            || self.engine().input.schedule.has_presses();
        plan.stores.is_empty() && !is_fading && !is_moving && !is_playing && !is_unsettled
    }

    /// Returns what the sketch plays.
    pub fn mix(&self) -> Mix {
        self.mix_at(self.moment())
    }

    /// Returns what the sketch plays, with its parameters as they are at `moment`.
    pub fn mix_at(&self, moment: Option<Moment>) -> Mix {
        let sources = self.program().voices.iter().map(|voice| &voice.source);
        self.engine().feeds.mix(sources, &self.scheduler().values_at(moment))
    }

    /// Lists every input, then every store, and then every pass in running order. Their wires are the newest plan's.
    pub fn resources(&self) -> Vec<NamedResource> {
        if !self.engine().renderer.plan().is_wired_as(self.plan()) {
            return self.resources_before_seek.clone();
        }
        let mut resources = self.engine().renderer.named_resources();
        if let Some(held) = self.held.shown()
            && let Some(shown) = resources.iter_mut().find(|resource| self.is_shown(resource))
            && let Contents::Texture { current, .. } = &mut shown.contents
            && current.desc == held.desc
        {
            *current = held.clone();
        }
        resources
    }

    /// Returns the resource that is the sketch's picture.
    pub fn shown(&self) -> Option<NamedResource> {
        self.resources().into_iter().find(|resource| self.is_shown(resource))
    }

    /// Returns the picture, unless it is blank, part drawn, or left by a draw that failed.
    pub fn whole_picture(&self) -> Option<Texture> {
        if self.moment().is_none() || !self.is_settled() || self.is_stale || self.has_halted {
            return None;
        }
        self.shown()?.texture().cloned()
    }

    fn is_shown(&self, resource: &NamedResource) -> bool {
        resource.wire == Wire::Pass(self.program().shown) && resource.output == self.program().shown_output
    }
}
