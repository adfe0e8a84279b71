//! Where a sketch's own files are. This is known whether or not the sketch compiles.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::base::files::{Files, MemoryFolder, extension, tidy};
use crate::project::load::Request;
use crate::project::sketch::{Place, Sketch, is_text, settings};

pub fn is_settings_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(settings::FILE_NAME))
}

/// Where a sketch's own files are.
#[derive(Clone, Debug)]
pub enum Home {
    Folder(PathBuf),
    /// The files are inside a preset or a `.json`, and have paths under `container` as if that were a folder.
    Embedded {
        container: PathBuf,
        files: MemoryFolder,
    },
}

impl Home {
    pub fn of(request: &Request) -> Self {
        if let Ok(sketch) = Sketch::open(&request.place, request.shader.as_deref(), &mut Files::default()) {
            return match sketch.in_memory {
                Some(files) => Self::Embedded { container: sketch.folder, files },
                None => Self::Folder(sketch.folder),
            };
        }
        // The sketch is broken or gone, so there is only its path to go by.
        match &request.place {
            Place::Preset(name) => Self::Embedded { container: name.into(), files: MemoryFolder::new() },
            Place::Path(path) if path.is_dir() => Self::Folder(tidy(path)),
            Place::Path(path) if is_text(path) => Self::Folder(tidy(&path.with_file_name(""))),
            Place::Path(path) if extension(path) == "json" => {
                Self::Embedded { container: tidy(path), files: MemoryFolder::new() }
            }
            Place::Path(path) => Self::Folder(tidy(path)),
        }
    }

    /// Returns the folder on disk, if the sketch has one.
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Folder(folder) => Some(folder),
            Self::Embedded { .. } => None,
        }
    }

    /// Returns what the paths of the sketch's files start with.
    pub fn root(&self) -> &Path {
        match self {
            Self::Folder(root) | Self::Embedded { container: root, .. } => root,
        }
    }

    /// Lists the shaders and `sketch.toml`.
    pub fn text_files(&self) -> Vec<PathBuf> {
        let names = match self {
            Self::Folder(folder) => Files::default().list(folder).unwrap_or_default(),
            Self::Embedded { files, .. } => files.keys().cloned().collect(),
        };
        names.iter().map(|name| tidy(&self.root().join(name))).filter(|path| is_text(path)).collect()
    }

    /// Returns the path of `sketch.toml` in whatever case it is spelled, or the path that a new one would have.
    pub fn settings_path(&self) -> PathBuf {
        let existing = self.text_files().into_iter().find(|path| is_settings_file(path));
        existing.unwrap_or_else(|| tidy(&self.root().join(settings::FILE_NAME)))
    }

    /// Reads one of the sketch's files, or any file on disk, as it was last saved.
    pub fn read(&self, path: &Path) -> Result<Arc<SourceFile>, Diagnostic> {
        let mut reader = Files::default();
        if let Self::Embedded { container, files } = self {
            reader.mount(container, files);
        }
        reader.text(path)
    }
}
