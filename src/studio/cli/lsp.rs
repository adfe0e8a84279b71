//! `lsp`, which another editor starts and talks to.

use std::path::PathBuf;

use super::CommandFailure;
use super::shared::ReadingOptions;
use crate::studio::lsp;

#[derive(clap::Args)]
pub struct LspCommand {
    /// Some editors pass this to every server
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
    #[command(flatten)]
    reading: ReadingOptions,
}

impl LspCommand {
    pub fn run(&self) -> Result<(), CommandFailure> {
        // An editor knows every file by its whole path, and an included one must be found under that name.
        let mut template = self.reading.request_for_everything(PathBuf::new(), None);
        for folder in &mut template.includes {
            if let Ok(whole) = std::path::absolute(&folder) {
                *folder = whole;
            }
        }
        Ok(lsp::serve(template)?)
    }
}
