//! The files that the pane has shown, each with its selection and what can be undone, and edits that span them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::code::OpenFile;
use crate::base::diagnostic::SourceFile;
use crate::language;
use crate::studio::editor::{EditBuffer, Stroke, replace_each};
use crate::studio::ui::model::{Command, Edit, Gesture, Model, PanelOutput};

/// Every file that has been shown or edited, by its path.
#[derive(Default)]
pub struct OpenFiles(HashMap<PathBuf, OpenFile>);

impl OpenFiles {
    /// Takes a file out to be edited, with the session's version of it followed.
    pub fn take(&mut self, shown: &Arc<SourceFile>) -> OpenFile {
        let mut file = self.0.remove(&shown.path).unwrap_or_else(|| OpenFile::new(EditBuffer::new(shown.clone())));
        file.buffer.follow(shown);
        file
    }

    /// Puts a file back, and gives the session any change to it.
    pub fn put_back(&mut self, mut file: OpenFile, output: &mut PanelOutput) {
        if let Some((shown, stroke)) = file.buffer.take_change() {
            let gesture = if stroke == Stroke::Dragging { Gesture::Dragging } else { Gesture::Typing };
            output.ask(Command::Edit(Edit::Change { shown, text: file.buffer.text().to_owned(), gesture }));
        }
        self.0.insert(file.buffer.file().path.clone(), file);
    }

    pub fn cursor_line(&self, path: &Path) -> usize {
        self.0.get(path).map_or(1, |file| file.buffer.line_of(file.buffer.selection().cursor))
    }

    pub fn rename(&mut self, from: &Path, to: &Path) {
        if let Some(file) = self.0.remove(from) {
            self.0.insert(to.to_owned(), file);
        }
    }

    /// Forgets the files of a sketch that has been left.
    pub fn keep_open_documents(&mut self, model: &Model) {
        self.0.retain(|path, _| model.work.documents.get(path).is_some());
    }

    /// Makes all of `edits`, as one step to undo in each file, or none if any of their texts has changed since.
    ///
    /// `shown` is the file that has been taken out. Returns whether they were made.
    pub fn apply(
        &mut self,
        edits: &[language::Edit],
        shown: &mut OpenFile,
        model: &Model,
        output: &mut PanelOutput,
    ) -> bool {
        let by_file: Vec<&[language::Edit]> = edits.chunk_by(|a, b| a.span.file.path == b.span.file.path).collect();
        let mut texts = Vec::new();
        for edits in &by_file {
            let meant = &edits[0].span.file;
            let is_shown = meant.path == shown.buffer.file().path;
            let text = if is_shown { Some(shown.buffer.file()) } else { model.work.editable(meant) };
            let Some(text) = text.filter(|text| text.text == meant.text) else { return false };
            texts.push((!is_shown).then(|| text.clone()));
        }
        for (edits, other_text) in by_file.into_iter().zip(texts) {
            let command = |selected| {
                replace_each(selected, edits.iter().map(|edit| (edit.span.bytes.clone(), edit.text.as_str())))
            };
            if let Some(text) = other_text {
                let mut other = self.take(&text);
                other.buffer.apply(Stroke::Command, command);
                self.put_back(other, output);
            } else {
                shown.buffer.apply(Stroke::Command, command);
            }
        }
        true
    }
}
