//! Makes the versions that an engine runs.

use std::path::PathBuf;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Faults};
use crate::load::{Loader, Program, Request, with_deep_stack};
use crate::render::{Gpu, Version};

/// A version of a sketch that has compiled and that the device has accepted.
#[derive(Clone, Debug, Default)]
pub struct Build {
    pub program: Arc<Program>,
    pub(super) version: Version,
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
