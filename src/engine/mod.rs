//! One running sketch: [`Engine::reload`] as a transaction, and [`Engine::step`] as the one way to draw a frame.

mod simulation;

use std::path::PathBuf;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Faults};
use crate::graph::Wire;
use crate::input::{Action, Devices, Event, FrameInput, Moment, Signals};
use crate::load::{Loader, Program, Request, with_deep_stack};
use crate::params::Params;
use crate::render::{Cadence, Gpu, Renderer, Surface, Version};
use simulation::Simulation;

/// The window lets a simulation slow down, and not spiral, once frames come less often than this.
const SLOWEST_CAUGHT_UP_FPS: f64 = 15.0;

/// A version of a sketch that has compiled and that the device has accepted.
#[derive(Clone, Debug)]
pub struct Build {
    pub program: Arc<Program>,
    version: Version,
}

/// Makes [`Build`]s, redoing only what changed. It can live on another thread than the engine.
#[derive(Default)]
pub struct Builder {
    loader: Loader,
    last: Version,
}

impl Builder {
    /// `gpu` is called once the shaders have compiled, so that a device can start up meanwhile.
    pub fn build(
        &mut self,
        request: &Request,
        gpu: impl FnOnce() -> Result<Gpu, Diagnostic>,
    ) -> Result<(Build, Gpu), Faults> {
        let mut program = self.loader.load(request)?;
        let gpu = gpu()?;
        self.last = with_deep_stack(|| Version::build(&gpu, program.plan.clone(), &self.last))?;
        program.warnings.extend(self.last.notice());
        Ok((Build { program: Arc::new(program), version: self.last.clone() }, gpu))
    }

    /// The files and folders whose change could alter the outcome of the last build.
    pub fn dependencies(&self) -> Vec<PathBuf> {
        self.loader.dependencies()
    }
}

/// The pointer and keys as the passes of one cadence see them.
#[derive(Clone, Debug, Default)]
struct Lane {
    devices: Devices,
    last: Option<Signals>,
}

/// Everything outside the GPU that the next frame depends on.
#[derive(Clone, Debug, Default)]
struct Progress {
    frames: Lane,
    steps: Lane,
    simulation: Simulation,
}

pub struct Engine {
    renderer: Renderer,
    program: Arc<Program>,
    size_px: [u32; 2],
    progress: Progress,
    pub params: Params,
    /// Whether a fixed-rate simulation may skip steps to keep up. Exports never do.
    pub live: bool,
}

impl Engine {
    /// An engine with no sketch yet.
    pub fn new(gpu: Gpu, size_px: [u32; 2]) -> Self {
        Self {
            renderer: Renderer::new(gpu),
            program: Arc::default(),
            size_px,
            progress: Progress::default(),
            params: Params::default(),
            live: false,
        }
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

    pub fn gpu(&self) -> &Gpu {
        &self.renderer.gpu
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    pub fn size_px(&self) -> [u32; 2] {
        self.size_px
    }

    /// The time of the last frame drawn.
    pub fn moment(&self) -> Option<Moment> {
        self.progress.frames.last.as_ref().map(|signals| signals.moment)
    }

    /// Switches to `build`, keeping time, feedback and moved parameters. A failure changes nothing.
    pub fn reload(&mut self, build: Build) -> Result<(), Diagnostic> {
        self.renderer.configure(build.version, self.size_px)?;
        self.params.reload(&build.program.params);
        self.program = build.program;
        Ok(())
    }

    pub fn resize(&mut self, size_px: [u32; 2]) -> Result<(), Diagnostic> {
        if size_px != self.size_px {
            self.renderer.configure(self.renderer.version().clone(), size_px)?;
            self.size_px = size_px;
        }
        Ok(())
    }

    /// Clears the targets and the trail. The next frame is the first.
    pub fn restart(&mut self) {
        self.renderer.restart();
        let mut devices = std::mem::take(&mut self.progress).frames.devices;
        devices.restart();
        let lane = Lane { devices, last: None };
        self.progress = Progress { frames: lane.clone(), steps: lane, simulation: Simulation::default() };
    }

    /// Draws the next frame, after any simulation steps that are due.
    pub fn step(&mut self, input: &FrameInput) {
        self.queue(&input.events);
        match self.program.plan.rate {
            Some(rate) => {
                let most = if self.live { (rate / SLOWEST_CAUGHT_UP_FPS).ceil() as u32 } else { u32::MAX };
                for moment in self.progress.simulation.due(&input.moment, rate, most) {
                    self.run(Cadence::Simulated, moment, true);
                }
            }
            None => self.progress.simulation = Simulation::default(),
        }
        self.run(Cadence::EveryFrame, input.moment, true);
        if self.program.plan.rate.is_none() {
            // A rate may be set by the next save, and its steps must then find the pointer where it is.
            let aspect = self.aspect();
            self.progress.steps.devices.advance(input.moment, &self.program.plan.trail, aspect);
        }
    }

    /// Draws the last frame again, for a change made while paused. Time and feedback do not advance.
    pub fn redraw(&mut self, actions: &[Action]) {
        let Some(moment) = self.moment() else { return };
        self.queue(
            &actions.iter().map(|action| Event { time_secs: moment.time_secs, action: *action }).collect::<Vec<_>>(),
        );
        let Progress { frames, steps, .. } = &self.progress;
        if let Some(signals) = steps.last.as_ref().or(frames.last.as_ref()) {
            self.renderer.step(Cadence::Simulated, signals, &self.params, false);
        }
        match &frames.last {
            Some(signals) if actions.is_empty() => {
                self.renderer.step(Cadence::EveryFrame, signals, &self.params, false)
            }
            _ => self.run(Cadence::EveryFrame, moment, false),
        }
    }

    fn aspect(&self) -> f64 {
        f64::from(self.size_px[0]) / f64::from(self.size_px[1])
    }

    fn queue(&mut self, events: &[Event]) {
        self.progress.frames.devices.queue(events);
        self.progress.steps.devices.queue(events);
    }

    fn run(&mut self, cadence: Cadence, moment: Moment, advance: bool) {
        let aspect = self.aspect();
        let lane = if cadence == Cadence::Simulated { &mut self.progress.steps } else { &mut self.progress.frames };
        let signals = lane.last.insert(lane.devices.advance(moment, &self.program.plan.trail, aspect));
        self.renderer.step(cadence, signals, &self.params, advance);
    }

    /// Every input, then every target in the order that they are drawn.
    pub fn surfaces(&self) -> Vec<Surface> {
        self.renderer.surfaces()
    }

    /// The target that is the sketch's picture.
    pub fn shown(&self) -> Option<Surface> {
        self.surfaces().into_iter().find(|surface| surface.wire == Wire::Pass(self.program.shown))
    }
}
