//! Finds a sketch's errors, warnings and notes, by opening it as `check` does.

use std::path::PathBuf;

use crate::base::diagnostic::Diagnostic;
use crate::base::panics;
use crate::project::load::Request;
use crate::runtime::build::SketchOpener;

/// Checks the successive versions of one sketch, and compiles again only what has changed.
#[derive(Default)]
pub struct Checker {
    opener: SketchOpener,
}

impl Checker {
    pub fn diagnostics(&mut self, request: &Request) -> Vec<Diagnostic> {
        match panics::contain(|| self.opener.open(request)) {
            Ok(Ok(opened)) => opened.warnings().chain(&opened.program.inferences).cloned().collect(),
            Ok(Err(faults)) => faults.0,
            Err(message) => {
                if cfg!(test) {
                    panic!("{message}");
                }
                *self = Self::default();
                vec![Diagnostic::warning(format!("wetpaint failed to check this sketch: {message}"))]
            }
        }
    }

    /// Returns the files and folders whose change could alter the last diagnostics.
    pub fn dependencies(&self) -> Vec<PathBuf> {
        self.opener.dependencies()
    }
}
