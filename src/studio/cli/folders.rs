//! `new` and `import`, which make sketch folders.

use std::path::{Path, PathBuf};

use super::{CommandFailure, print};
use crate::base::files::{Files, MemoryFolder, write_new_folder};
use crate::project::hosts::{json, stock};
use crate::project::sketch::presets;

fn say_how_to_open(folder: &Path) -> Result<(), CommandFailure> {
    print(format!("created {0}; open it with: wetpaint {0}", folder.display()))
}

#[derive(clap::Args)]
pub struct NewCommand {
    /// A new or empty folder
    dir: PathBuf,
    /// The preset to start from
    #[arg(long, value_name = "NAME", default_value = presets::DEFAULT)]
    preset: String,
}

impl NewCommand {
    pub fn run(&self) -> Result<(), CommandFailure> {
        let preset = presets::find(&self.preset).map_err(CommandFailure::CommandLine)?;
        write_new_folder(&self.dir, &preset.files())?;
        say_how_to_open(&self.dir)
    }
}

#[derive(clap::Args)]
pub struct ImportCommand {
    /// The .json to read
    file: PathBuf,
    /// A new or empty folder
    dir: PathBuf,
}

impl ImportCommand {
    /// A file of several shaders becomes a folder for each.
    pub fn run(&self) -> Result<(), CommandFailure> {
        let shaders = json::read(&Files::default().text(&self.file)?)?;
        if let [only] = &shaders[..] {
            write_new_folder(&self.dir, &only.files)?;
            return say_how_to_open(&self.dir);
        }
        let mut files = MemoryFolder::new();
        for (number, shader) in (1..).zip(&shaders) {
            let title = stock::file_name(&shader.title.replace(['/', '\\', '.'], "_"));
            for (name, bytes) in &shader.files {
                files.insert(format!("{number}-{title:.40}/{name}"), bytes.clone());
            }
        }
        write_new_folder(&self.dir, &files)?;
        print(format!("created {} sketches in {}", shaders.len(), self.dir.display()))
    }
}
