//! What the window remembers from one run to the next. It lives in the user's settings folder, never in a sketch.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::files::write_atomically;
use crate::studio::ui::Layout;

const MOST_RECENT: usize = 8;

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Memory {
    /// In points, so that it suits a screen of another scale.
    pub window_size: Option<[u32; 2]>,
    pub is_maximized: bool,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    pub layout: Layout,
}

fn path() -> Option<PathBuf> {
    dirs::config_dir().map(|folder| folder.join("wetpaint").join("window.toml"))
}

impl Memory {
    /// A file that is missing or damaged is a first run.
    pub fn recall() -> Self {
        path().and_then(|path| toml::from_str(&std::fs::read_to_string(path).ok()?).ok()).unwrap_or_default()
    }

    /// Changes the file as it is now, since other windows write it too. One that cannot be written loses no work.
    pub fn update(change: impl FnOnce(&mut Self)) -> Self {
        let mut memory = Self::recall();
        change(&mut memory);
        if let Some((path, text)) = path().zip(toml::to_string(&memory).ok()) {
            _ = std::fs::create_dir_all(path.with_file_name(""));
            _ = write_atomically(&path, text.as_bytes());
        }
        memory
    }

    pub fn note_opened(&mut self, sketch: &Path) {
        let sketch = dunce::canonicalize(sketch).ok().filter(|sketch| sketch.to_str().is_some());
        self.recent.retain(|known| Some(known) != sketch.as_ref());
        self.recent.splice(..0, sketch);
        self.recent.truncate(MOST_RECENT);
    }
}
