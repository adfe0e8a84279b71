//! The `translate` command, which writes each stage of a sketch as a driver or an engine gets it.

use std::fs;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::shared::ReadingOptions;
use super::{CommandFailure, print};
use crate::base::diagnostic::{Diagnostic, report};
use crate::base::files::write_atomically;
use crate::project::load::with_deep_stack;
use crate::runtime::build::SketchOpener;
use crate::shader::{self, Backend};

#[derive(clap::Args)]
pub struct TranslateCommand {
    /// A sketch folder, a shader file or another host's .json
    path: PathBuf,
    /// The language to write
    #[arg(long, value_name = "LANGUAGE", value_parser = backend_parser())]
    to: Backend,
    /// The folder for the files, one for each stage of each pass
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Which shader of a .json that holds several: its id, title or number
    #[arg(long, value_name = "ID")]
    shader: Option<String>,
    #[command(flatten)]
    reading: ReadingOptions,
}

/// A file that is to be written.
struct OutputFile {
    path: PathBuf,
    bytes: Vec<u8>,
}

fn backend_parser() -> impl TypedValueParser<Value = Backend> {
    let find = |name: String| Backend::ALL.into_iter().find(|backend| backend.name() == name).ok_or("unknown language");
    PossibleValuesParser::new(Backend::ALL.map(Backend::name)).try_map(find)
}

impl TranslateCommand {
    /// Writes nothing unless every stage can be translated and has a place to go.
    pub fn run(&self) -> Result<(), CommandFailure> {
        let files = self.translate()?;
        for file in &files {
            check_is_free(&file.path)?;
        }
        fs::create_dir_all(&self.output).map_err(|cause| Diagnostic::cannot("create", &self.output, cause))?;
        for file in &files {
            write_atomically(&file.path, &file.bytes)?;
            print(file.path.display())?;
        }
        Ok(())
    }

    fn translate(&self) -> Result<Vec<OutputFile>, CommandFailure> {
        let request = self.reading.request_for_everything(self.path.clone(), self.shader.clone());
        let opened = SketchOpener::default().open(&request)?;
        report(&opened.warnings().cloned().collect::<Vec<_>>());

        let mut files = Vec::new();
        for pass in &opened.program.plan.passes {
            let translations = with_deep_stack(|| shader::translate(&pass.shader, self.to))
                .map_err(|cause| Diagnostic::error(format!("`{}` cannot be translated for {cause}", pass.name)))?;
            // A pass that is part of a file, such as one compute function, has a slash in its name.
            let stem = pass.name.replace(['/', '\\'], ".");
            for translation in translations {
                let name = format!("{stem}.{}.{}", translation.stage, self.to.name());
                files.push(OutputFile { path: self.output.join(name), bytes: translation.bytes });
            }
        }
        Ok(files)
    }
}

/// Only an earlier translation is replaced, since the user did not name the file.
fn check_is_free(path: &Path) -> Result<(), Diagnostic> {
    if !path.exists() || path.is_file() && fs::read(path).is_ok_and(|bytes| shader::is_translation(&bytes)) {
        return Ok(());
    }
    Err(Diagnostic::cannot("write", path, "it is there already, and is not a translation")
        .note("choose another folder"))
}
