//! The files that are open in the window, each with its text and what it was made from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::base::files::{Drafts, Files, rewrite};

/// One open file.
#[derive(Clone, Debug)]
pub struct Document {
    pub text: Arc<SourceFile>,
    /// This is what the file held when the text was last the same as it.
    pub base: Arc<SourceFile>,
    /// This is set while the file has changed under unsaved text.
    pub is_in_conflict: bool,
}

impl Document {
    fn unchanged(file: Arc<SourceFile>) -> Self {
        Self { text: file.clone(), base: file, is_in_conflict: false }
    }

    pub fn path(&self) -> &Path {
        &self.text.path
    }

    pub fn is_unsaved(&self) -> bool {
        self.text.text != self.base.text
    }

    /// A file inside a preset or a `.json` can be edited, but is saved only by copying the sketch to a folder.
    pub fn is_on_disk(&self) -> bool {
        self.base.is_on_disk()
    }

    fn look_at_disk(&mut self) {
        if !self.is_on_disk() {
            return;
        }
        // A file that is gone or unreadable is no conflict: saving puts it back, or says why it cannot.
        let Ok(on_disk) = Files::default().text(self.path()) else {
            self.is_in_conflict = false;
            return;
        };
        let has_changed = on_disk.text != self.base.text;
        self.is_in_conflict = has_changed && self.is_unsaved() && on_disk.text != self.text.text;
        if has_changed && !self.is_in_conflict {
            *self = Self::unchanged(on_disk);
        }
    }

    /// Writes the text, unless that would replace a change on disk.
    fn save(&mut self) -> Result<(), Diagnostic> {
        let path = self.path().to_owned();
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder).map_err(|cause| Diagnostic::cannot("create", folder, cause))?;
        }
        rewrite(&path, |on_disk| {
            let has_changed = on_disk.is_some_and(|text| text != self.base.text && text != self.text.text);
            if has_changed {
                self.is_in_conflict = true;
                let fault = Diagnostic::cannot("save", &path, "it has changed on disk");
                return Err(fault.note("choose which text stays, in its tab of the source pane"));
            }
            Ok(self.text.text.clone())
        })?;
        *self = Self::unchanged(self.text.clone());
        Ok(())
    }
}

/// Every open file, by its path.
#[derive(Debug, Default)]
pub struct Documents(BTreeMap<PathBuf, Document>);

impl Documents {
    pub fn get(&self, path: &Path) -> Option<&Document> {
        self.0.get(path)
    }

    pub fn unsaved(&self) -> impl Iterator<Item = &Document> {
        self.0.values().filter(|document| document.is_unsaved())
    }

    /// Returns the unsaved texts, which are compiled in place of their files.
    pub fn drafts(&self) -> Drafts {
        self.unsaved().map(|document| (document.path().to_owned(), document.text.text.as_bytes().into())).collect()
    }

    /// Opens `file`, unless it is open already.
    pub fn open(&mut self, file: Arc<SourceFile>) -> &mut Document {
        self.0.entry(file.path.clone()).or_insert_with(|| Document::unchanged(file))
    }

    /// Takes the `text` that the user has made of `shown`.
    pub fn edit(&mut self, shown: Arc<SourceFile>, text: String) {
        let document = self.open(shown.clone());
        let was_unsaved = document.is_unsaved();
        document.text = shown.with_text(text);
        if !was_unsaved {
            document.base = shown;
        }
        // The disk may have moved on since the text was shown, or while it was unsaved.
        if !was_unsaved || !document.is_unsaved() {
            document.look_at_disk();
        }
    }

    /// Notices which files have changed, and takes their new text wherever that loses nothing.
    pub fn look_at_disk(&mut self) {
        for document in self.0.values_mut() {
            document.look_at_disk();
        }
    }

    /// Drops the unsaved text of one file.
    pub fn revert(&mut self, path: &Path) {
        if let Some(document) = self.0.get_mut(path) {
            *document = Document::unchanged(document.base.clone());
            document.look_at_disk();
        }
    }

    /// Closes a file, with any unsaved text that it has.
    pub fn close(&mut self, path: &Path) {
        self.0.remove(path);
    }

    /// Follows a file that has been renamed on disk. Its unsaved text stays unsaved.
    pub fn rename(&mut self, from: &Path, to: &Path) {
        self.0.remove(to);
        if let Some(mut document) = self.0.remove(from) {
            document.text = SourceFile::new(to, document.text.text.clone());
            document.base = SourceFile::new(to, document.base.text.clone());
            self.0.insert(to.to_owned(), document);
        }
    }

    /// Closes the files that are inside a preset or a `.json`.
    pub fn close_embedded(&mut self) {
        self.0.retain(|_, document| document.is_on_disk());
    }

    /// Saves each unsaved file that is on disk. One that fails does not stop the others.
    pub fn save_all(&mut self) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        for document in self.0.values_mut() {
            if document.is_unsaved()
                && document.is_on_disk()
                && let Err(fault) = document.save()
            {
                faults.push(fault);
            }
        }
        faults
    }

    /// Saves one file over whatever is on disk.
    pub fn overwrite(&mut self, path: &Path) -> Result<(), Diagnostic> {
        if let Some(document) = self.0.get_mut(path) {
            rewrite(path, |_| Ok(document.text.text.clone()))?;
            *document = Document::unchanged(document.text.clone());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Folder;

    fn edit(documents: &mut Documents, path: &Path, old: &str, new: &str) {
        let shown = match documents.get(path) {
            Some(document) => document.text.clone(),
            None => Files::default().text(path).unwrap(),
        };
        documents.edit(shown.clone(), shown.text.replace(old, new));
    }

    #[test]
    fn a_save_keeps_the_files_line_ends() {
        let folder = Folder::new(&[("a.glsl", "\u{feff}// 색\r\none\r\n")]);
        let mut documents = Documents::default();
        edit(&mut documents, &folder.path("a.glsl"), "one", "two\nthree");
        assert_eq!(documents.save_all(), []);
        assert_eq!(folder.read("a.glsl"), "\u{feff}// 색\r\ntwo\r\nthree\r\n");
        assert_eq!(documents.unsaved().count(), 0);
    }

    #[test]
    fn neither_side_of_a_conflict_is_lost_unasked() {
        let folder = Folder::new(&[("a.glsl", "one"), ("b.glsl", "one")]);
        let path = folder.path("a.glsl");
        let mut documents = Documents::default();
        let assert_state = |documents: &Documents, text: &str, on_disk: &str| {
            let document = documents.get(&path).unwrap();
            assert_eq!(document.text.text, text);
            assert_eq!(folder.read("a.glsl"), on_disk);
            assert_eq!(document.is_in_conflict, text != on_disk);
        };
        edit(&mut documents, &path, "one", "mine");
        edit(&mut documents, &folder.path("b.glsl"), "one", "other");
        folder.write("a.glsl", "theirs");
        assert_eq!(documents.save_all().len(), 1);
        assert_eq!(folder.read("b.glsl"), "other");
        assert_state(&documents, "mine", "theirs");
        documents.revert(&path);
        assert_state(&documents, "theirs", "theirs");

        folder.write("a.glsl", "newer");
        documents.look_at_disk();
        assert_state(&documents, "newer", "newer");

        // The user types into a text that the disk has already left behind.
        folder.write("a.glsl", "newest");
        edit(&mut documents, &path, "newer", "mine");
        assert_state(&documents, "mine", "newest");
        documents.overwrite(&path).unwrap();
        assert_state(&documents, "mine", "mine");
    }

    #[test]
    fn saving_puts_back_a_file_whose_folder_has_gone() {
        let folder = Folder::new(&[("lib/a.glsl", "one")]);
        let mut documents = Documents::default();
        edit(&mut documents, &folder.path("lib/a.glsl"), "one", "two");
        std::fs::remove_dir_all(folder.path("lib")).unwrap();
        documents.look_at_disk();
        assert_eq!(documents.save_all(), []);
        assert_eq!(folder.read("lib/a.glsl"), "two");
    }
}
