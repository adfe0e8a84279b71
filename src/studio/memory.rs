//! What the window remembers from one run to the next. It lives in the user's settings folder, never in a sketch.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::files::{Durability, extension, write_aside_as};
use crate::studio::ui::PanelLayout;

const MOST_RECENT: usize = 8;

/// All that is remembered.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Remembered {
    /// This is in points, so that it suits a screen of another scale.
    pub window_size: Option<[u32; 2]>,
    pub is_maximized: bool,
    /// The newest is first.
    pub recent: Vec<PathBuf>,
    pub layout: PanelLayout,
}

impl Remembered {
    pub fn note_opened(&mut self, sketch: &Path) {
        // TOML cannot hold a path that is not Unicode.
        let Some(sketch) = dunce::canonicalize(sketch).ok().filter(|sketch| sketch.to_str().is_some()) else { return };
        self.recent.retain(|known| *known != sketch);
        self.recent.insert(0, sketch);
        self.recent.truncate(MOST_RECENT);
    }
}

/// The file that it is kept in. A user with no settings folder has none, and then nothing is kept.
#[derive(Clone)]
pub struct MemoryFile(pub Option<PathBuf>);

impl MemoryFile {
    pub fn usual() -> Self {
        Self(dirs::config_dir().map(|folder| folder.join("wetpaint").join("window.toml")))
    }

    fn pictures_folder(&self) -> Option<PathBuf> {
        Some(self.0.as_ref()?.with_file_name("recent"))
    }

    /// Returns the file for the picture of a recent sketch.
    pub fn picture_of(&self, sketch: &Path) -> Option<PathBuf> {
        let mut hasher = DefaultHasher::new();
        sketch.hash(&mut hasher);
        Some(self.pictures_folder()?.join(format!("{:016x}.png", hasher.finish())))
    }

    /// Deletes the pictures of all other sketches.
    pub fn keep_pictures_of(&self, sketches: &[PathBuf]) {
        let kept: Vec<PathBuf> = sketches.iter().filter_map(|sketch| self.picture_of(sketch)).collect();
        let Some(Ok(entries)) = self.pictures_folder().map(std::fs::read_dir) else { return };
        for path in entries.flatten().map(|entry| entry.path()) {
            if extension(&path) == "png" && !kept.contains(&path) {
                _ = std::fs::remove_file(path);
            }
        }
    }

    /// A file that is missing or damaged is taken for a first run.
    pub fn recall(&self) -> Remembered {
        let text = self.0.as_ref().and_then(|path| std::fs::read_to_string(path).ok());
        text.and_then(|text| toml::from_str(&text).ok()).unwrap_or_default()
    }

    /// Changes the file as it is now, since other windows write it too. A failure loses no work, and is ignored.
    pub fn update(&self, change: impl FnOnce(&mut Remembered)) -> Remembered {
        let mut remembered = self.recall();
        change(&mut remembered);
        if let Some(path) = &self.0
            && let Ok(text) = toml::to_string(&remembered)
        {
            _ = std::fs::create_dir_all(path.with_file_name(""));
            _ = write_aside_as(Durability::Buffered, path, |aside| Ok(aside.as_file().write_all(text.as_bytes())?));
        }
        remembered
    }
}
