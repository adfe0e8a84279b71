//! `check`, which compiles and wires sketches with no GPU.

use std::path::{Path, PathBuf};

use super::shared::ReadingOptions;
use super::{CommandFailure, print};
use crate::base::diagnostic::{Diagnostic, Faults, report};
use crate::project::load::with_deep_stack;
use crate::project::plan::Pass;
use crate::runtime::build::SketchOpener;
use crate::shader::translate_for_all_backends;

#[derive(clap::Args)]
pub struct CheckCommand {
    /// Sketch folders, shader files or other hosts' .json files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also translate every pass for Vulkan, Metal and Direct3D
    #[arg(long)]
    all_backends: bool,
    #[command(flatten)]
    reading: ReadingOptions,
}

impl CheckCommand {
    /// A sketch that fails does not stop the rest from being checked.
    pub fn run(&self) -> Result<(), CommandFailure> {
        Faults::gather(self.paths.iter().map(|path| self.check_path(path)))?;
        Ok(())
    }

    fn check_path(&self, path: &Path) -> Result<(), Faults> {
        let shader_count = self.check_shader(path, 1)?;
        Faults::gather((2..=shader_count).map(|number| self.check_shader(path, number)))?;
        _ = print(format!("{}: ok", path.display()));
        Ok(())
    }

    /// Checks one shader of a `.json`, or the whole of any other sketch. Returns how many shaders the `.json` holds.
    fn check_shader(&self, path: &Path, number: usize) -> Result<usize, Faults> {
        let request = self.reading.request_for_everything(path.into(), Some(number.to_string()));
        let opened = SketchOpener::default().open(&request)?;
        let program = &opened.program;
        report(&opened.warnings().chain(&program.inferences).cloned().collect::<Vec<_>>());
        if self.all_backends {
            Faults::gather(program.plan.passes.iter().map(|pass| check_backends(path, pass)))?;
        }
        Ok(program.sketch.collection.len())
    }
}

fn check_backends(path: &Path, pass: &Pass) -> Result<(), Diagnostic> {
    with_deep_stack(|| translate_for_all_backends(&pass.shader)).map_err(|cause| {
        Diagnostic::error(format!("`{}` in {} cannot be translated for {cause}", pass.name, path.display()))
    })
}
