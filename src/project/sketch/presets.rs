//! The sketches that ship inside the binary.

use include_dir::{Dir, include_dir};

use super::settings;
use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::base::files::MemoryFolder;
use crate::shader::names::CHANNELS;

static FOLDERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/presets");
static PREVIEWS: Dir = include_dir!("$CARGO_MANIFEST_DIR/docs/presets");

/// `wetpaint new` writes this preset when none is named.
pub const DEFAULT: &str = "starter-wgsl";

/// A sketch that is built into the binary.
#[derive(Clone, Copy)]
pub struct Preset(&'static Dir<'static>);

/// The gallery and the list open with these, because they show best what wetpaint can do.
const LEADING: [&str; 9] = ["clouds", "glass", "dahlia", "water", "watercolor", "neon", "slime", "bloom", "rain"];

/// Returns the leading presets, then the starters, and then the rest by name.
pub fn all() -> impl Iterator<Item = Preset> {
    let mut presets: Vec<Preset> = FOLDERS.dirs().map(Preset).collect();
    presets.sort_by_key(|preset| {
        let rank = LEADING.iter().position(|name| *name == preset.name()).unwrap_or(LEADING.len());
        (rank, !preset.name().starts_with("starter"), preset.name())
    });
    presets.into_iter()
}

pub fn find(name: &str) -> Result<Preset, Diagnostic> {
    all().find(|preset| preset.name() == name).ok_or_else(|| {
        Diagnostic::error(format!("there is no preset named `{name}`"))
            .suggest(name, all().map(|preset| preset.name()))
            .note("`wetpaint presets` lists them")
    })
}

impl Preset {
    pub fn name(self) -> &'static str {
        self.0.path().to_str().unwrap_or_default()
    }

    pub fn description(self) -> String {
        self.settings().and_then(|settings| settings.about.description).unwrap_or_default()
    }

    /// An effect says so by giving `iChannel0` a sample to run alone with.
    pub fn is_effect(self) -> bool {
        self.settings().is_some_and(|settings| settings.inputs.get(CHANNELS[0]).is_some())
    }

    fn settings(self) -> Option<settings::Settings> {
        let file = self.0.get_file(self.0.path().join(settings::FILE_NAME))?;
        let source = SourceFile::new(file.path(), file.contents_utf8()?.into());
        settings::parse(&source).ok()
    }

    /// Returns a JPEG of the preset at work.
    pub fn preview(self) -> Option<&'static [u8]> {
        PREVIEWS.get_file(format!("{}.jpg", self.name())).map(|file| file.contents())
    }

    pub fn files(self) -> MemoryFolder {
        let mut folder = MemoryFolder::new();
        for file in self.0.files() {
            let name = file.path().file_name().unwrap_or_default().to_string_lossy();
            folder.insert(name.into_owned(), file.contents().into());
        }
        folder
    }
}
