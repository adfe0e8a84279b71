//! The sketches that ship inside the binary.

use include_dir::{Dir, include_dir};

use super::settings;
use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::base::files::MemoryFolder;

static FOLDERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/presets");
static PREVIEWS: Dir = include_dir!("$CARGO_MANIFEST_DIR/docs/presets");

/// What `wetpaint new` writes when no preset is named.
pub const DEFAULT: &str = "starter-wgsl";

#[derive(Clone, Copy)]
pub struct Preset(&'static Dir<'static>);

/// The starters first, and then by name.
pub fn all() -> impl Iterator<Item = Preset> {
    let mut presets: Vec<Preset> = FOLDERS.dirs().map(Preset).collect();
    presets.sort_by_key(|preset| (!preset.name().starts_with("starter"), preset.name()));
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
        let file = self.0.get_file(self.0.path().join(settings::FILE_NAME));
        let source = file.and_then(|file| Some(SourceFile::new(file.path(), file.contents_utf8()?.into())));
        source.and_then(|source| settings::parse(&source).ok()?.about.description).unwrap_or_default()
    }

    /// A JPEG of the preset at work.
    pub fn preview(self) -> Option<&'static [u8]> {
        PREVIEWS.get_file(format!("{}.jpg", self.name())).map(|file| file.contents())
    }

    pub fn files(self) -> MemoryFolder {
        let entry =
            |file: &include_dir::File| Some((file.path().file_name()?.to_str()?.to_owned(), file.contents().into()));
        self.0.files().filter_map(entry).collect()
    }
}
