//! Files that are being edited in the window. Unsaved text and a change on disk never overwrite each other unasked.

mod external;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use external::open_in_own_editor;

use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::base::files::{Drafts, Files, rewrite};

#[derive(Debug)]
pub struct Document {
    pub text: Arc<SourceFile>,
    /// What the file held when the text was last the same as it.
    base: Arc<SourceFile>,
    /// False in a preset or a `.json`, which can be edited but not saved.
    pub is_on_disk: bool,
    /// The file has changed under unsaved text.
    pub is_in_conflict: bool,
}

impl Document {
    pub fn is_unsaved(&self) -> bool {
        self.text.text != self.base.text
    }

    /// A file that is gone or unreadable is no news: saving puts it back, or says why not.
    fn look_at_disk(&mut self) {
        let Some(now) = self.is_on_disk.then(|| Files::default().text(&self.text.path).ok()).flatten() else { return };
        let is_news = now.text != self.base.text;
        self.is_in_conflict = is_news && self.is_unsaved() && now.text != self.text.text;
        if is_news && !self.is_in_conflict {
            (self.text, self.base) = (now.clone(), now);
        }
    }
}

#[derive(Debug, Default)]
pub struct Documents(BTreeMap<PathBuf, Document>);

impl Documents {
    pub fn get(&self, path: &Path) -> Option<&Document> {
        self.0.get(path)
    }

    pub fn unsaved(&self) -> impl Iterator<Item = &Document> {
        self.0.values().filter(|document| document.is_unsaved())
    }

    /// Whether some unsaved text has no file to be saved to, as in a preset.
    pub fn needs_folder(&self) -> bool {
        self.unsaved().any(|document| !document.is_on_disk)
    }

    /// The unsaved texts, to be compiled in place of their files.
    pub fn drafts(&self) -> Drafts {
        self.unsaved().map(|document| (document.text.path.clone(), document.text.text.as_bytes().into())).collect()
    }

    pub fn open(&mut self, file: Arc<SourceFile>, is_on_disk: bool) -> &mut Document {
        let new = || Document { text: file.clone(), base: file.clone(), is_on_disk, is_in_conflict: false };
        self.0.entry(file.path.clone()).or_insert_with(new)
    }

    /// `shown` is what the user saw before they made it `text`.
    pub fn edit(&mut self, shown: Arc<SourceFile>, text: String, is_on_disk: bool) {
        let document = self.open(shown.clone(), is_on_disk);
        let was_unsaved = document.is_unsaved();
        document.text = shown.with_text(text);
        if !was_unsaved {
            document.base = shown;
        }
        if !was_unsaved || !document.is_unsaved() {
            document.look_at_disk();
        }
    }

    /// For when files may have changed.
    pub fn look_at_disk(&mut self) {
        self.0.values_mut().for_each(Document::look_at_disk);
    }

    /// Drops the unsaved text.
    pub fn revert(&mut self, path: &Path) {
        if let Some(document) = self.0.get_mut(path) {
            document.text = document.base.clone();
            document.look_at_disk();
        }
    }

    /// Refuses to replace a change on disk, unless `overwrite`.
    pub fn save(&mut self, path: &Path, overwrite: bool) -> Result<(), Diagnostic> {
        let Some(document) = self.0.get_mut(path).filter(|document| document.is_unsaved()) else { return Ok(()) };
        if !document.is_on_disk {
            return Err(Diagnostic::cannot("save", path, "this sketch has no folder; use Edit a copy"));
        }
        rewrite(path, |old| {
            let is_known = |old: String| old == document.base.text || old == document.text.text;
            if overwrite || old.is_none_or(is_known) {
                return Ok(document.text.text.clone());
            }
            document.is_in_conflict = true;
            Err(Diagnostic::cannot("save", path, "it has changed on disk"))
        })?;
        (document.base, document.is_in_conflict) = (document.text.clone(), false);
        Ok(())
    }
}
