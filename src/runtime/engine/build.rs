//! Makes the versions that an engine runs.

use std::path::PathBuf;
use std::sync::Arc;

use super::synth::Synth;
use crate::base::diagnostic::{Diagnostic, Faults};
use crate::project::load::{Loader, Program, Request, with_deep_stack};
use crate::project::plan::Plan;
use crate::runtime::render::{Gpu, Haste, Version, VersionBuilder};

/// A sketch that has lost the device this often is not tried again until it changes.
const MOST_LOSSES: u32 = 2;

/// A version of a sketch that has compiled and that the device has accepted.
#[derive(Clone, Debug, Default)]
pub struct Build {
    pub program: Arc<Program>,
    pub(super) version: Version,
    pub(super) synth: Option<Arc<Synth>>,
}

impl Build {
    /// Compiles a sketch while a device with no window starts up.
    pub fn headless(request: &Request) -> Result<(Gpu, Self), Faults> {
        let mut builder = Builder::default();
        let (program, gpu) = std::thread::scope(|scope| {
            let starting = scope.spawn(|| Gpu::headless().map(Gpu::with_saved_pipelines));
            let failed = |_| Err(Diagnostic::error("the graphics driver failed to start"));
            (builder.load(request), starting.join().unwrap_or_else(failed))
        });
        let (program, gpu) = (program?, gpu?);
        let build = builder.build(program, &gpu, Haste::Compile)?;
        gpu.save_pipelines();
        Ok((gpu, build))
    }

    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.program.warnings.iter().cloned().chain(self.version.notice())
    }
}

/// Makes [`Build`]s, redoing only what changed. It can live on another thread than the engine.
#[derive(Default)]
pub struct Builder {
    loader: Loader,
    versions: Option<VersionBuilder>,
    synth: Option<Arc<Synth>>,
    /// The last plan that was handed to a device, and how many devices were lost under it.
    tried: (Arc<Plan>, u32),
}

impl Builder {
    /// Compiles with no GPU, so that a device can start up meanwhile.
    pub fn load(&mut self, request: &Request) -> Result<Arc<Program>, Faults> {
        self.loader.load(request).map(Arc::new)
    }

    pub fn build(&mut self, program: Arc<Program>, gpu: &Gpu, haste: Haste) -> Result<Build, Faults> {
        let was_lost = self.versions.take_if(|versions| versions.gpu != *gpu).is_some();
        let losses = if self.tried.0 == program.plan { self.tried.1 + u32::from(was_lost) } else { 0 };
        self.tried = (program.plan.clone(), losses);
        if losses >= MOST_LOSSES {
            return Err(Diagnostic::error("the graphics device keeps being lost while it runs this sketch")
                .note("it will be tried again when it changes")
                .into());
        }
        let versions = self.versions.get_or_insert_with(|| VersionBuilder::new(gpu.clone()));
        let version = with_deep_stack(|| versions.build(program.plan.clone(), haste))?;
        self.synth.take_if(|old| was_lost || program.synth.as_ref().is_none_or(|new| new.plan != old.program.plan));
        if let Some(sound) = program.synth.clone().filter(|_| self.synth.is_none()) {
            let version =
                with_deep_stack(|| VersionBuilder::new(gpu.clone()).build(sound.plan.clone(), Haste::Compile))?;
            self.synth = Some(Arc::new(Synth::new(gpu, Build { program: sound, version, synth: None })?));
        }
        Ok(Build { program, version, synth: self.synth.clone() })
    }

    /// The files and folders whose change could alter the outcome of the last load.
    pub fn dependencies(&self) -> Vec<PathBuf> {
        self.loader.dependencies()
    }
}
