//! One running sketch: [`Engine::reload`] as a transaction, and [`Engine::step`] as the one way to draw a frame.

mod build;
mod history;
mod simulation;

use std::sync::Arc;

pub use build::{Build, Builder};
pub use history::{DEFAULT_BUDGET_BYTES, History};

use crate::diagnostic::{Diagnostic, Faults};
use crate::graph::Wire;
use crate::input::{Action, Devices, Event, FrameInput, Moment, Signals};
use crate::load::{Program, Request};
use crate::params::Params;
use crate::render::{Cadence, Gpu, ProbeDraw, Renderer, Surface};
use simulation::Simulation;

/// The window lets a simulation slow down, and not spiral, once frames come less often than this.
const SLOWEST_CAUGHT_UP_FPS: f64 = 15.0;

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
    /// Whether a fixed-rate simulation may skip steps to keep up. Exports never do.
    pub live: bool,
}

impl Engine {
    /// An engine with no sketch yet.
    pub fn new(gpu: Gpu, size_px: [u32; 2]) -> Self {
        let (build, progress, params) = Default::default();
        Self { renderer: Renderer::new(gpu), build, size_px, progress, params, revision: 0, history: None, live: false }
    }

    /// Loads a sketch and readies it to be drawn with no window.
    pub fn open(request: &Request, size_px: [u32; 2]) -> Result<Self, Faults> {
        let (build, gpu) = std::thread::scope(|scope| {
            let starting = scope.spawn(Gpu::headless);
            Builder::default().build(request, || {
                starting.join().unwrap_or_else(|_| Err(Diagnostic::error("the graphics driver failed to start")))
            })
        })?;
        let mut engine = Self::new(gpu, size_px);
        engine.reload(build)?;
        Ok(engine)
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

    pub fn params(&self) -> &Params {
        &self.params
    }

    pub fn params_mut(&mut self) -> &mut Params {
        Arc::make_mut(&mut self.params)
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
        let differs = build.program.plan != self.program().plan;
        if differs {
            self.configure(&build, self.size_px)?;
        }
        let params_differ = build.program.params != self.params.list();
        self.params_mut().reload(&build.program.params);
        self.build = build;
        Ok(differs || params_differ)
    }

    pub fn resize(&mut self, size_px: [u32; 2]) -> Result<(), Diagnostic> {
        if size_px == self.size_px { Ok(()) } else { self.configure(&self.build.clone(), size_px) }
    }

    fn configure(&mut self, build: &Build, size_px: [u32; 2]) -> Result<(), Diagnostic> {
        self.renderer.configure(build.version.clone(), size_px)?;
        self.size_px = size_px;
        self.forget_past();
        Ok(())
    }

    fn forget_past(&mut self) {
        self.revision += 1;
        self.history.iter_mut().for_each(History::clear);
    }

    /// Clears the targets and the trail. The next frame is the first.
    pub fn restart(&mut self) {
        self.renderer.restart();
        let mut devices = std::mem::take(&mut self.progress).frames.devices;
        devices.restart();
        let lane = Lane { devices, last: None };
        self.progress = Progress { frames: lane.clone(), steps: lane, simulation: Simulation::default() };
        self.forget_past();
    }

    /// Draws the next frame, after any simulation steps that are due.
    pub fn step(&mut self, input: &FrameInput) {
        self.snapshot_if_due();
        let mut simulation = self.progress.simulation;
        let steps = match self.program().plan.rate {
            Some(rate) => {
                let most = if self.live { (rate / SLOWEST_CAUGHT_UP_FPS).ceil() as u32 } else { u32::MAX };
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
            self.record(Draw {
                frame: input.moment.frame,
                cadence,
                moment: Some(moment),
                advance: true,
                events,
                params,
                simulation,
            });
        }
    }

    /// Draws the last frame again, for a change made while paused. Time and feedback do not advance.
    pub fn redraw(&mut self, actions: &[Action]) {
        let Some(moment) = self.moment() else { return };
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
        if self.program().plan.rate.is_some() {
            self.record(again.clone());
        }
        let events: Vec<Event> =
            actions.iter().map(|action| Event { time_secs: moment.time_secs, action: *action }).collect();
        self.record(Draw {
            cadence: Cadence::EveryFrame,
            moment: (!events.is_empty()).then_some(moment),
            events,
            ..again
        });
    }

    fn snapshot_if_due(&mut self) {
        let Some(history) = &mut self.history else { return };
        history.forget_future();
        if history.make_room(self.renderer.saved_bytes()) {
            match self.renderer.save(false) {
                Ok(targets) => history.add_snapshot(self.progress.clone(), targets),
                // The device is out of memory, and the past is what can be spared.
                Err(_) => history.clear(),
            }
        }
    }

    fn record(&mut self, draw: Draw) {
        self.apply(&draw, true);
        if let Some(history) = &mut self.history {
            history.forget_future();
            history.add_draw(draw);
        }
    }

    fn apply(&mut self, draw: &Draw, on_gpu: bool) {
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
            lane.last =
                signals.or(lane.last.take().map(|(signals, _)| signals)).map(|signals| (signals, draw.params.clone()));
        }
        if let Some((signals, params)) = progress.lane(draw.cadence).last.as_ref().filter(|_| on_gpu) {
            self.renderer.step(draw.cadence, signals, params, draw.advance);
        }
        self.revision += 1;
    }

    /// Moves towards a position in the history by `most` draws at most, and says whether there is nothing left to do.
    pub fn seek(&mut self, goal: usize, most: usize) -> bool {
        let Some(mut history) = self.history.take_if(|history| history.positions().contains(&goal)) else {
            return true;
        };
        if let Some(snapshot) = history.shortcut(goal) {
            self.renderer.restore(&snapshot.targets);
            (self.progress, history.position) = (snapshot.progress.clone(), snapshot.position);
        }
        // With nothing carried from frame to frame, only the last draw shows.
        let state_bytes = self.renderer.saved_bytes();
        let carries_state = state_bytes > 0;
        let stop = if carries_state { goal.min(history.position.saturating_add(most)) } else { goal };
        while let Some(draw) = history.next_draw().filter(|_| history.position < stop) {
            self.apply(draw, carries_state || history.position + 1 == goal);
            history.position += 1;
            if carries_state && history.wants_foothold(goal, state_bytes) {
                self.renderer
                    .save(false)
                    .into_iter()
                    .for_each(|targets| history.add_snapshot(self.progress.clone(), targets));
            }
        }
        self.history = Some(history);
        stop == goal
    }

    /// Draws an instrumented copy of a pass, from the same inputs as its last draw. No target changes.
    pub fn probe(&mut self, probe: &ProbeDraw) {
        let cadence = self.renderer.cadence(probe.pass);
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
        self.renderer.surfaces()
    }

    /// The target that is the sketch's picture.
    pub fn shown(&self) -> Option<Surface> {
        self.surfaces().into_iter().find(|surface| surface.wire == Wire::Pass(self.program().shown))
    }
}
