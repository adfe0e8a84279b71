//! Puts the performance so far through some version of a sketch, on targets of its own, a little at a time.
//!
//! This is how an older version is drawn at the same frame and input as the running one, and how a finished painting is
//! done again with new code.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use crate::base::diagnostic::Diagnostic;
use crate::project::params::Params;
use crate::project::plan::{Cadence, Pass};
use crate::runtime::engine::{Ear, Engine, Hearing, InputState, PassSelection, Scheduler};
use crate::runtime::input::{Devices, FrameInput, Moment, Setting};
use crate::runtime::player::Playback;
use crate::runtime::render::{BuiltPlan, Renderer};
use crate::runtime::timeline::Timeline;

/// A rerun is one version on its way through a performance.
pub struct Rerun {
    pub timeline: Timeline,
    built: Arc<BuiltPlan>,
    picture_px: [u32; 2],
    /// These have the values of the frame that has been reached.
    params: Params,
    /// These keep the values that the version gives them, whatever they were in the performance.
    held: BTreeSet<String>,
    /// The rerun starts from this frame of the history, and is still on its way there.
    sought_frame: Option<u32>,
    /// The last frame had this many events when it was taken. More come if the user paints while paused.
    events_taken: usize,
    /// The last frame is still as another version drew it.
    is_borrowed: bool,
    ear: Ear,
}

impl Rerun {
    /// Starts before the first frame, with the pointer and the keys as `devices` has them.
    pub fn from_start(
        playback: &Playback,
        built: Arc<BuiltPlan>,
        params: Params,
        devices: Devices,
    ) -> Result<Self, Diagnostic> {
        let mut engine = Engine::new(Renderer::new(playback.gpu().clone(), None));
        engine.input = InputState::with_devices(devices);
        let mut rerun = Self::new(playback, Timeline::new(engine), built, params);
        rerun.switch_to_own_version()?;
        Ok(rerun)
    }

    /// Starts from what `playback` had drawn by the end of `frame`, which is the one shown or one in its history.
    pub fn from_frame(
        playback: &Playback,
        built: Arc<BuiltPlan>,
        params: Params,
        frame: u32,
    ) -> Result<Self, Diagnostic> {
        let rerun = Self::new(playback, playback.timeline.fork()?, built, params);
        Ok(Self { sought_frame: Some(frame), is_borrowed: true, ..rerun })
    }

    fn new(playback: &Playback, timeline: Timeline, built: Arc<BuiltPlan>, params: Params) -> Self {
        let mut rerun = Self {
            timeline,
            built,
            picture_px: playback.picture_px(),
            params: params.clone(),
            held: BTreeSet::new(),
            sought_frame: None,
            events_taken: 0,
            is_borrowed: false,
            ear: Ear::default(),
        };
        rerun.follow(playback, &params);
        rerun
    }

    /// Takes the sources and the size that `playback` has now. `params` are this version's, with the user's moves.
    pub fn follow(&mut self, playback: &Playback, params: &Params) {
        self.timeline.engine.feeds = playback.engine().feeds.clone();
        self.picture_px = playback.picture_px();
        self.held.clear();
        for param in params.list() {
            let running = playback.params.find(&param.name).map(|running| playback.params.fixed_value(running));
            if running != Some(params.fixed_value(param)) {
                self.held.insert(param.name.clone());
            }
        }
    }

    /// Returns the frame that has been reached, or that is being drawn.
    pub fn frame(&self) -> Option<u32> {
        self.sought_frame.or(self.timeline.engine.input.moment().map(|moment| moment.frame))
    }

    /// Jumps to the input that `playback` last drew from, which is all that a version with no state needs.
    pub fn jump_to(&mut self, playback: &Playback) {
        self.timeline.engine.abandon();
        self.timeline.engine.input = playback.engine().input.clone();
        self.is_borrowed = true;
    }

    /// Draws towards the last of `frames` until `deadline`, and then shows that frame with the values in `params`.
    ///
    /// `frames` starts with the sketch's first. Returns whether there is nothing left to do.
    pub fn work(&mut self, frames: &[FrameInput], params: &Params, deadline: Instant) -> Result<bool, Diagnostic> {
        if let Some(frame) = self.sought_frame {
            if !self.timeline.seek_frame(frame, Some(deadline)).map_err(|failure| failure.fault)? {
                return Ok(false);
            }
            self.sought_frame = None;
            self.timeline.keep_history(0);
            for input in frames.iter().take(frame as usize + 1) {
                self.apply(&input.settings);
                self.events_taken = input.events.len();
            }
            self.params.release_triggers();
        }
        loop {
            self.timeline.work(Some(deadline)).map_err(|failure| failure.fault)?;
            if self.timeline.engine.is_busy() {
                return Ok(false);
            }
            self.switch_to_own_version()?;
            if !self.queue_next(frames, params) {
                return Ok(true);
            }
            if Instant::now() > deadline {
                return Ok(false);
            }
        }
    }

    /// Returns false if there is nothing to queue.
    fn queue_next(&mut self, frames: &[FrameInput], params: &Params) -> bool {
        let moment = self.timeline.engine.input.moment();
        let reached = moment.and_then(|moment| frames.get(moment.frame as usize));
        // An edit draws a paused frame again, so the frame that a rerun starts from may have a later version's paint in it.
        if let Some(moment) = moment
            && reached.is_some()
            && self.is_borrowed
        {
            self.queue_redraw(moment);
            return true;
        }
        if let Some((moment, input)) = moment.zip(reached)
            && input.events.len() > self.events_taken
        {
            let draws = self.scheduler().redraw(moment, input.events[self.events_taken..].to_vec());
            self.events_taken = input.events.len();
            self.timeline.play(draws);
            return true;
        }
        if let Some(input) = frames.get(moment.map_or(0, |moment| moment.frame as usize + 1)) {
            // The values go through the parameters, as they did in the window, so that none is left overruling those.
            self.apply(&input.settings);
            let draws = self.scheduler().frame(&FrameInput { settings: Vec::new(), ..input.clone() });
            self.params.release_triggers();
            self.events_taken = input.events.len();
            self.is_borrowed = false;
            self.draw_only_state(frames.len() > input.moment.frame as usize + 1);
            self.timeline.play(draws);
            return true;
        }

        self.params = params.clone();
        let is_whole = self.timeline.engine.selection.take().is_none();
        let drawn_values = self.timeline.engine.input.last(Cadence::EveryFrame).map(|last| &last.values);
        let is_current = is_whole && !self.is_borrowed && drawn_values == Some(&self.scheduler().current_values());
        let Some(moment) = moment.filter(|_| !is_current) else { return false };
        self.queue_redraw(moment);
        true
    }

    /// Nobody sees a frame on the way, so that only needs the passes which later frames depend on.
    fn draw_only_state(&mut self, is_on_the_way: bool) {
        let holds_state = |_, pass: &Pass| pass.carries_state() || pass.writes_stores();
        let selection = is_on_the_way.then(|| PassSelection::upstream_of(&self.built.plan, holds_state));
        self.timeline.engine.selection = selection;
    }

    fn queue_redraw(&mut self, moment: Moment) {
        let draws = self.scheduler().redraw(moment, Vec::new());
        self.is_borrowed = false;
        self.timeline.redraw(draws);
    }

    fn apply(&mut self, settings: &[Setting]) {
        for Setting { name, value, .. } in settings.iter().filter(|setting| !self.held.contains(&setting.name)) {
            if value.is_empty() {
                self.params.release(name);
            } else {
                self.params.set(name, value.clone());
            }
        }
    }

    fn switch_to_own_version(&mut self) -> Result<(), Diagnostic> {
        let renderer = &self.timeline.engine.renderer;
        if Arc::ptr_eq(renderer.built(), &self.built) && renderer.picture_px() == self.picture_px {
            return Ok(());
        }
        self.is_borrowed = true;
        let values = self.scheduler().current_values();
        self.timeline.switch(&self.built, self.picture_px, &values)
    }

    fn scheduler(&self) -> Scheduler<'_> {
        Scheduler {
            built: &self.built,
            picture_px: self.picture_px,
            params: &self.params,
            input: &self.timeline.engine.input,
            early_secs: 0.0,
            hearing: Some(Hearing { ear: &self.ear, feeds: &self.timeline.engine.feeds }),
        }
    }
}
