//! Preprocesses shader files, and keeps each result until a file that it depends on changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::includes::IncludeSearch;
use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::base::files::Files;
use crate::project::hosts::StageText;
use crate::project::load::memo::Memo;
use crate::project::sketch::PassName;
use crate::shader::{Framing, Source};

/// A host may preprocess one file differently for each of its passes.
#[derive(PartialEq, Eq, Hash)]
struct SourceKey {
    pass: Option<PassName>,
    path: PathBuf,
}

/// Everything that a source was made from.
struct Ingredients {
    common: Option<Arc<SourceFile>>,
    framing: Framing,
    include_folders: Vec<PathBuf>,
    /// The shader's own file comes first.
    files: Vec<Arc<SourceFile>>,
    missed_includes: Vec<PathBuf>,
}

impl Ingredients {
    fn are_unchanged_on_disk(&self, files: &mut Files) -> bool {
        if self.missed_includes.iter().any(|path| files.exists(path)) {
            return false;
        }
        let mut read = self.files.iter().filter(|file| !file.is_generated());
        read.all(|old| files.text(&old.path).is_ok_and(|new| Arc::ptr_eq(&new, old)))
    }
}

/// The preprocessed sources of the last load. An unchanged one comes back as the same `Arc`, so it is not compiled again.
#[derive(Default)]
pub struct SourceCache(Memo<SourceKey, Ingredients, Arc<Source>>);

impl SourceCache {
    pub fn read(
        &mut self,
        pass: Option<&PassName>,
        text: &StageText,
        common: Option<&Arc<SourceFile>>,
        include_folders: &[PathBuf],
        files: &mut Files,
    ) -> Result<Arc<Source>, Diagnostic> {
        let key = SourceKey { pass: pass.cloned(), path: text.file.path.clone() };
        let known = self.0.get(&key, |old| {
            old.files[0] == text.file
                && old.common.as_ref() == common
                && old.framing == text.framing
                && old.include_folders == include_folders
                && old.are_unchanged_on_disk(files)
        });
        if let Some(source) = known {
            return Ok(source);
        }

        let mut search = IncludeSearch::new(include_folders);
        let mut read_include = |includer: &Path, name: &str| search.read(includer, name, files);
        let source = Source::read(&text.file, common, &text.framing, &mut read_include)?;
        let ingredients = Ingredients {
            common: common.cloned(),
            framing: text.framing.clone(),
            include_folders: include_folders.to_vec(),
            files: source.files().to_vec(),
            missed_includes: search.missed,
        };
        Ok(self.0.put(key, ingredients, Arc::new(source)))
    }

    pub fn sweep(&mut self) {
        self.0.sweep();
    }
}
