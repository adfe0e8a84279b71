//! The files that the editor has open, and the sketch that each belongs to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::Uri;

use super::convert;
use crate::base::diagnostic::SourceFile;
use crate::base::files::{extension, text_of};
use crate::language::Analyzer;
use crate::project::load::Request;
use crate::project::sketch::{Place, is_text};

/// A library's sketch is looked for in its own folder, and this many above it.
const FOLDERS_ABOVE: usize = 3;

#[derive(Clone)]
pub struct Document {
    /// Editors spell one path in several ways, so each gets its own spelling back.
    pub uri: Uri,
    pub version: i32,
    pub file: Arc<SourceFile>,
    /// `check` would be given this path. A library that no pass includes has none.
    pub sketch: Option<PathBuf>,
}

/// The open files at one moment.
#[derive(Clone)]
pub struct OpenFiles {
    pub documents: BTreeMap<PathBuf, Document>,
    /// This has every open text as a draft.
    template: Request,
}

impl OpenFiles {
    pub fn request(&self, sketch: &Path) -> Request {
        Request { place: Place::Path(sketch.into()), ..self.template.clone() }
    }

    /// Returns `None` for a file that is not on disk, such as a host's own text.
    pub fn uri(&self, file: &SourceFile) -> Option<Uri> {
        match self.documents.get(&file.path) {
            Some(document) => Some(document.uri.clone()),
            None if file.is_on_disk() => Uri::from_file_path(std::path::absolute(&file.path).ok()?).ok(),
            None => None,
        }
    }
}

pub struct Documents {
    pub open: OpenFiles,
    pub analyzer: Analyzer,
}

impl Documents {
    pub fn new(template: Request) -> Self {
        Self { open: OpenFiles { documents: BTreeMap::new(), template }, analyzer: Analyzer::default() }
    }

    pub fn snapshot(&self) -> OpenFiles {
        self.open.clone()
    }

    /// Opens a document or replaces its text, and returns its path. An editor may send any TOML file, and only
    /// `sketch.toml` is taken.
    pub fn write(&mut self, uri: Uri, version: i32, text: &str) -> Option<PathBuf> {
        let path = convert::path_of(&uri).filter(|path| extension(path) != "toml" || is_text(path))?;
        let file = SourceFile::new(&path, text_of(text.as_bytes()));
        self.open.template.drafts.insert(path.clone(), file.text.as_bytes().into());
        let known = self.open.documents.get(&path).and_then(|document| document.sketch.clone());
        let sketch = known.or_else(|| self.sketch_of(&path));
        self.open.documents.insert(path.clone(), Document { uri, version, file, sketch });
        Some(path)
    }

    pub fn close(&mut self, uri: &Uri) {
        if let Some(path) = convert::path_of(uri) {
            self.open.template.drafts.remove(&path);
            self.open.documents.remove(&path);
        }
    }

    /// Looks again for each document's sketch, since files have come, gone or been saved.
    pub fn find_sketches(&mut self) {
        for path in self.open.documents.keys().cloned().collect::<Vec<_>>() {
            let sketch = self.sketch_of(&path);
            if let Some(document) = self.open.documents.get_mut(&path) {
                document.sketch = sketch;
            }
        }
    }

    fn sketch_of(&mut self, path: &Path) -> Option<PathBuf> {
        let folders = path.ancestors().skip(1).take(1 + FOLDERS_ABOVE);
        let others = self.open.documents.values().filter_map(|document| document.sketch.as_deref());
        let mut places = folders.chain(others);
        places.find_map(|place| self.analyzer.sketch_that_uses(&self.open.request(place), path))
    }
}
