//! `check`, which compiles and wires sketches with no GPU.

use std::path::{Path, PathBuf};

use super::shared::ReadingOptions;
use super::{CommandFailure, print};
use crate::base::diagnostic::{Diagnostic, Faults, Severity, Span, report};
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
    /// Print each error, warning and note as one line of JSON, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadingOptions,
}

impl CheckCommand {
    /// A sketch that fails does not stop the rest from being checked.
    pub fn run(&self) -> Result<(), CommandFailure> {
        match Faults::gather(self.paths.iter().map(|path| self.check_path(path))) {
            Ok(_) => Ok(()),
            Err(_) if self.json => Err(CommandFailure::Reported),
            Err(faults) => Err(faults.into()),
        }
    }

    fn check_path(&self, path: &Path) -> Result<(), Faults> {
        let outcome = self.check_shader(path, 1).and_then(|shader_count| {
            Faults::gather((2..=shader_count).map(|number| self.check_shader(path, number))).map(drop)
        });
        match &outcome {
            Err(faults) if self.json => print_as_json(&faults.0, path),
            Ok(()) if !self.json => _ = print(format!("{}: ok", path.display())),
            _ => {}
        }
        outcome
    }

    /// Checks one shader of a `.json`, or the whole of any other sketch. Returns how many shaders the `.json` holds.
    fn check_shader(&self, path: &Path, number: usize) -> Result<usize, Faults> {
        let request = self.reading.request_for_everything(path.into(), Some(number.to_string()));
        let opened = SketchOpener::default().open(&request)?;
        let program = &opened.program;
        let messages: Vec<Diagnostic> = opened.warnings().chain(&program.inferences).cloned().collect();
        if self.json {
            print_as_json(&messages, path);
        } else {
            report(&messages);
        }
        if self.all_backends {
            Faults::gather(program.plan.passes.iter().map(|pass| check_backends(path, pass)))?;
        }
        Ok(program.sketch.collection.len())
    }
}

/// A diagnostic that has no place in the author's files is given the path of its `sketch`, and no line.
fn print_as_json(diagnostics: &[Diagnostic], sketch: &Path) {
    for diagnostic in diagnostics {
        let severity = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        let place = diagnostic.labels.iter().map(|(span, _)| span).find(|span| !span.file.is_generated());
        let column = place.map(|span| {
            let line_start = span.file.line_bytes(span.line()).start;
            span.file.text[line_start..span.bytes.start].chars().count() + 1
        });
        let labels = diagnostic.labels.iter().map(|(_, text)| text).filter(|text| !text.is_empty());
        _ = print(serde_json::json!({
            "severity": severity,
            "message": diagnostic.message,
            "file": place.map_or(sketch, |span| &span.file.path).to_string_lossy(),
            "line": place.map(Span::line),
            "column": column,
            "notes": labels.chain(&diagnostic.notes).collect::<Vec<_>>(),
        }));
    }
}

fn check_backends(path: &Path, pass: &Pass) -> Result<(), Diagnostic> {
    with_deep_stack(|| translate_for_all_backends(&pass.shader)).map_err(|cause| {
        Diagnostic::error(format!("`{}` in {} cannot be translated for {cause}", pass.name, path.display()))
    })
}
