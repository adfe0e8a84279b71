//! One running sketch: [`Engine::reload`] as a transaction, and [`Engine::step`] as the one way to draw a frame.

mod build;
mod frames;
mod history;
mod media;
mod simulation;
mod synth;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

pub use build::{Build, Builder};
pub use history::{DEFAULT_BUDGET_BYTES, History};

use crate::base::diagnostic::{Diagnostic, Faults};
use crate::project::load::{Program, Request};
use crate::project::params::Params;
use crate::project::plan::Wire;
use crate::runtime::input::{Devices, Event, Moment, Signals};
use crate::runtime::render::{Cadence, Gpu, Lens, ProbeDraw, Renderer, Surface, Texture, TextureDesc};
use simulation::Simulation;

/// The pointer and keys as the passes of one cadence see them.
#[derive(Clone, Debug, Default)]
struct Lane {
    devices: Devices,
    last: Option<(Signals, Arc<Params>)>,
}

/// Everything outside the GPU that the next frame depends on.
#[derive(Clone, Debug, Default)]
struct Progress {
    frames: Lane,
    steps: Lane,
    simulation: Simulation,
}

impl Progress {
    fn lane(&mut self, cadence: Cadence) -> &mut Lane {
        if cadence == Cadence::Simulated { &mut self.steps } else { &mut self.frames }
    }
}

/// One run of the passes of a cadence. Repeating the same draws repeats the same bytes.
#[derive(Clone, Debug)]
struct Draw {
    /// The shown frame that it is part of.
    frame: u32,
    cadence: Cadence,
    /// Absent to use the last draw's time, pointer and keys.
    moment: Option<Moment>,
    advance: bool,
    events: Vec<Event>,
    params: Arc<Params>,
    simulation: Simulation,
}

pub struct Engine {
    renderer: Renderer,
    build: Build,
    size_px: [u32; 2],
    progress: Progress,
    params: Arc<Params>,
    revision: u64,
    /// Present to keep the past, so that it can be gone back to. A reload or a resize starts it again.
    pub history: Option<History>,
    queue: VecDeque<Draw>,
    active: Option<frames::Active>,
    /// What was left of the queue when a draw failed.
    failed: VecDeque<Draw>,
    /// The queue's draws come from the history.
    is_replaying: bool,
    /// The last version that drew a whole frame, and whether another is running.
    proven: Option<Build>,
    is_candidate: bool,
    /// A copy of the picture, to show while the next is part drawn, and whether that is now.
    held: Option<Texture>,
    is_holding: bool,
    drew_something: bool,
    loop_warning: Option<Diagnostic>,
}

impl Engine {
    /// An engine with no sketch yet.
    pub fn new(gpu: Gpu, size_px: [u32; 2]) -> Self {
        Self {
            renderer: Renderer::new(gpu),
            build: Build::default(),
            size_px,
            progress: Progress::default(),
            params: Arc::default(),
            revision: 0,
            history: None,
            queue: VecDeque::new(),
            active: None,
            failed: VecDeque::new(),
            is_replaying: false,
            proven: None,
            is_candidate: false,
            held: None,
            is_holding: false,
            drew_something: true,
            loop_warning: None,
        }
    }

    /// Loads a sketch and readies it to be drawn with no window.
    pub fn open(request: &Request, size_px: [u32; 2]) -> Result<Self, Faults> {
        let (gpu, build) = Build::headless(&Request { picture_px: size_px, ..request.clone() })?;
        let mut engine = Self::new(gpu, size_px);
        engine.reload(build)?;
        Ok(engine)
    }

    /// Carries time, input and parameters over to a new device. The sketch must be reloaded, and its targets start again.
    pub fn move_to(&mut self, gpu: Gpu) {
        *self = Self {
            progress: std::mem::take(&mut self.progress),
            params: self.params.clone(),
            ..Self::new(gpu, self.size_px)
        };
    }

    /// A copy with targets of its own, which can go anywhere in the history and leave this one as it is.
    pub fn fork(&self) -> Result<Self, Diagnostic> {
        let mut fork = Self::new(self.gpu().clone(), self.size_px);
        fork.reload(self.build.clone())?;
        fork.renderer.restore(&self.renderer.save(true)?);
        Ok(Self { progress: self.progress.clone(), params: self.params.clone(), history: self.history.clone(), ..fork })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.renderer.gpu
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.build.program
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.build.warnings().chain(self.loop_warning.clone()).collect()
    }

    /// See [`crate::runtime::render::Version::is_interim`].
    pub fn is_interim(&self) -> bool {
        self.build.version.is_interim()
    }

    pub fn params(&self) -> &Params {
        &self.params
    }

    pub fn params_mut(&mut self) -> &mut Params {
        Arc::make_mut(&mut self.params)
    }

    pub fn lens(&mut self) -> &mut Lens {
        &mut self.renderer.lens
    }

    pub fn size_px(&self) -> [u32; 2] {
        self.size_px
    }

    /// The time of the last frame drawn.
    pub fn moment(&self) -> Option<Moment> {
        self.progress.frames.last.as_ref().map(|(signals, _)| signals.moment)
    }

    /// Changes whenever a target may have.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Switches to `build`, keeping time, feedback and moved parameters. A failure changes nothing.
    ///
    /// Returns whether it draws anything differently.
    pub fn reload(&mut self, build: Build) -> Result<bool, Diagnostic> {
        let differs = !build.version.draws_the_same_as(&self.build.version);
        let mut params = Params::clone(&self.params);
        params.reload(&build.program.params);
        if differs {
            self.configure(&build, self.size_px, &params)?;
            (self.is_candidate, self.loop_warning) = (true, None);
        } else {
            self.renderer.relabel(build.version.clone());
        }
        let address = |build: &Build| build.synth.as_ref().map(Arc::as_ptr);
        let inputs_differ = build.program.params != self.params.list() || address(&build) != address(&self.build);
        (self.build, self.params) = (build, Arc::new(params));
        Ok(differs || inputs_differ)
    }

    pub fn resize(&mut self, size_px: [u32; 2]) -> Result<(), Diagnostic> {
        if size_px == self.size_px {
            Ok(())
        } else {
            self.configure(&self.build.clone(), size_px, &self.params.clone())
        }
    }

    /// Follows the parameters that size a target. A size that the device refuses leaves the old one.
    fn refit(&mut self) {
        if !self.renderer.fits(&self.params) {
            _ = self.configure(&self.build.clone(), self.size_px, &self.params.clone());
        }
    }

    fn configure(&mut self, build: &Build, size_px: [u32; 2], params: &Params) -> Result<(), Diagnostic> {
        if let Some(step) = self.active.as_mut().and_then(|active| active.step.as_mut()) {
            self.renderer.flush(step);
        }
        self.renderer.configure(build.version.clone(), size_px, params)?;
        self.active.iter_mut().for_each(|active| active.step = None);
        (self.size_px, self.drew_something) = (size_px, true);
        self.forget_past();
        Ok(())
    }

    fn forget_past(&mut self) {
        (self.revision, self.is_replaying) = (self.revision + 1, false);
        self.history.iter_mut().for_each(History::clear);
    }

    /// Clears the targets and the trail. The next frame is the first.
    pub fn restart(&mut self) {
        if let Some(mut step) = self.active.take().and_then(|active| active.step) {
            self.renderer.flush(&mut step);
        }
        self.queue.clear();
        self.renderer.restart();
        let mut devices = std::mem::take(&mut self.progress).frames.devices;
        devices.restart();
        let lane = Lane { devices, last: None };
        self.progress = Progress { frames: lane.clone(), steps: lane, simulation: Simulation::default() };
        self.forget_past();
    }

    /// As [`Self::restart`], and lets go of the button and the keys as well.
    pub fn start_afresh(&mut self) {
        self.restart();
        self.progress = Progress::default();
    }

    fn snapshot_if_due(&mut self) {
        let Some(history) = &mut self.history else { return };
        history.forget_future();
        if history.make_room(self.renderer.saved_bytes()) {
            self.renderer.settle_stores(true);
            match self.renderer.save(false) {
                Ok(targets) => history.add_snapshot(self.progress.clone(), targets),
                // The device is out of memory, and the past is what can be spared.
                Err(_) => history.clear(),
            }
        }
    }

    /// Moves towards a position in the history until `deadline`, and says whether there is nothing left to do.
    pub fn seek(&mut self, goal: usize, deadline: Option<Instant>) -> Result<bool, Diagnostic> {
        // With nothing carried from frame to frame, only the last draw shows.
        let state_bytes = self.renderer.saved_bytes();
        loop {
            self.work(deadline)?;
            if self.is_busy() {
                return Ok(false);
            }
            self.is_replaying = false;
            let Some(history) =
                self.history.as_mut().filter(|history| history.positions().contains(&goal) && history.position != goal)
            else {
                return Ok(true);
            };
            if let Some(snapshot) = history.shortcut(goal) {
                self.renderer.restore(&snapshot.targets);
                (self.progress, history.position) = (snapshot.progress.clone(), snapshot.position);
            } else if state_bytes > 0 && history.wants_foothold(goal, state_bytes) {
                self.renderer
                    .save(false)
                    .into_iter()
                    .for_each(|targets| history.add_snapshot(self.progress.clone(), targets));
            }
            let Some(draw) = history.next_draw().cloned() else { return Ok(true) };
            if state_bytes == 0 && history.position + 1 < goal {
                history.position += 1;
                self.take_input(&draw);
                continue;
            }
            self.queue.push_back(draw);
            self.is_replaying = true;
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Ok(false);
            }
        }
    }

    /// Has the driver compile one live twin that has never drawn, by drawing a pixel of it aside. Returns whether there was one.
    pub fn warm_up(&mut self) -> bool {
        let cold = self.build.version.spares.iter().find(|(_, spare)| !spare.pipeline.has_drawn());
        let Some((pass, spare)) = cold.filter(|_| !self.is_busy() && self.moment().is_some()).cloned() else {
            return false;
        };
        let output = &Texture::new(self.gpu(), "warm-up", TextureDesc::flat([1, 1], spare.pipeline.key.format));
        self.probe(&ProbeDraw {
            pass,
            face: 0,
            shader: &spare.shader,
            pipeline: &spare.pipeline,
            records: None,
            argument: [0; 3],
            output,
            scissor: Some([0, 0, 1, 1]),
        });
        spare.pipeline.has_drawn()
    }

    /// Has every pass timed again, for when frames have become slow.
    pub fn forget_pace(&mut self) {
        self.renderer.forget_pace();
    }

    /// Draws an instrumented copy of a pass, from the same inputs as its last draw. No target changes.
    pub fn probe(&mut self, probe: &ProbeDraw) {
        let cadence = self.renderer.cadence(probe.pass);
        // A fork has not drawn, so its textures are empty. A fault here has been met by a draw already.
        _ = self.feed_media(cadence);
        if let Some((signals, params)) = &self.progress.lane(cadence).last {
            self.renderer.probe(probe, signals, params);
        }
    }

    pub fn renderer(&self) -> &Renderer {
        &self.renderer
    }

    /// See [`Renderer::time_passes`].
    pub fn time_passes(&mut self, timestamps: Option<wgpu::QuerySet>) {
        self.renderer.time_passes(timestamps);
    }

    /// Every input, then every target in the order that they are drawn.
    pub fn surfaces(&self) -> Vec<Surface> {
        let mut surfaces = self.renderer.surfaces();
        let shown = surfaces.iter_mut().find(|surface| surface.wire == Wire::Pass(self.program().shown));
        if let Some((shown, held)) =
            shown.zip(self.held.as_ref()).filter(|(shown, held)| self.is_holding && shown.texture.desc == held.desc)
        {
            shown.texture = held.clone();
        }
        surfaces
    }

    /// The target that is the sketch's picture.
    pub fn shown(&self) -> Option<Surface> {
        self.target(self.program().shown)
    }

    /// The input called `name`, or with none the sketch's picture.
    pub fn named_or_shown(&self, name: Option<&str>) -> Result<Surface, Diagnostic> {
        let found =
            name.map_or_else(|| self.shown(), |name| self.surfaces().into_iter().find(|surface| surface.name == name));
        match found {
            Some(Surface { buffer: Some(_), name, .. }) => {
                Err(Diagnostic::error(format!("`{name}` writes only buffers, so it has no picture")))
            }
            found => found.ok_or_else(|| {
                Diagnostic::error(format!("no pass reads `{}`, so it is not drawn", name.unwrap_or_default()))
            }),
        }
    }

    pub fn target(&self, pass: usize) -> Option<Surface> {
        self.surfaces().into_iter().find(|surface| surface.wire == Wire::Pass(pass))
    }
}
