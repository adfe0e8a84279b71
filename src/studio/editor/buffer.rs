//! One file as the editor holds it: its text, its selection and what can be undone.

use std::ops::Range;
use std::sync::Arc;

use super::brackets::Brackets;
use super::selected::{Selected, TextSelection};
use super::undo::{Splice, Stroke, UndoStack};
use crate::base::diagnostic::{SourceFile, Span};
use crate::shader::Highlighter;

/// A file that is being edited. Every change to it goes through [`Self::apply`], and so can be undone.
#[derive(Debug)]
pub struct EditBuffer {
    highlighter: Highlighter,
    /// This is the version that the session last showed. The text is ahead of it only within a pass of the panels.
    shown: Arc<SourceFile>,
    selection: TextSelection,
    undo_stack: UndoStack,
    /// An input method is still composing these bytes.
    composing: Option<Range<usize>>,
    /// This is the kind of the last change that the session has not been given.
    unreported: Option<Stroke>,
}

impl EditBuffer {
    pub fn new(file: Arc<SourceFile>) -> Self {
        Self {
            highlighter: Highlighter::new(file.clone()),
            shown: file,
            selection: TextSelection::default(),
            undo_stack: UndoStack::default(),
            composing: None,
            unreported: None,
        }
    }

    pub fn file(&self) -> &Arc<SourceFile> {
        &self.highlighter.file
    }

    pub fn text(&self) -> &str {
        &self.file().text
    }

    pub fn highlighter(&self) -> &Highlighter {
        &self.highlighter
    }

    pub fn brackets(&self) -> Brackets<'_> {
        Brackets { text: self.text(), comments: &self.highlighter.comments }
    }

    pub fn selection(&self) -> TextSelection {
        self.selection
    }

    pub fn composing(&self) -> Option<Range<usize>> {
        self.composing.clone()
    }

    /// Returns the line that `byte` is on, counted from 1.
    pub fn line_of(&self, byte: usize) -> usize {
        Span::new(self.file(), byte..byte).line()
    }

    /// Takes the version that the session now has. A change from elsewhere, such as the disk, can be undone too.
    pub fn follow(&mut self, file: &Arc<SourceFile>) {
        if Arc::ptr_eq(&self.shown, file) {
            return;
        }
        self.shown = file.clone();
        let Some(splice) = Splice::between(self.text(), &file.text) else {
            self.highlighter.file = file.clone();
            return;
        };
        let before = self.selection;
        self.selection = before.after_splice(&splice.removed_bytes(), splice.inserted.len());
        self.undo_stack.record(splice, before, self.selection, Stroke::Command);
        self.highlighter = Highlighter::new(file.clone());
        self.composing = None;
    }

    /// Moves the selection, which is kept to whole characters within the text.
    pub fn select(&mut self, selection: TextSelection) {
        self.selection = selection.map(|byte| self.text().floor_char_boundary(byte));
        self.composing = None;
        self.undo_stack.seal();
    }

    pub fn apply(&mut self, stroke: Stroke, command: impl FnOnce(Selected) -> Selected) {
        let after = command(self.selected());
        if let Some(splice) = Splice::between(self.text(), &after.text) {
            self.undo_stack.record(splice, self.selection, after.selection, stroke);
        }
        self.set(after, stroke);
    }

    pub fn undo(&mut self) {
        let selected = self.selected();
        let before = self.undo_stack.undo(selected);
        self.set(before, Stroke::Command);
    }

    pub fn redo(&mut self) {
        let selected = self.selected();
        let after = self.undo_stack.redo(selected);
        self.set(after, Stroke::Command);
    }

    /// Shows an input method's unfinished text, in place of the last that it gave.
    pub fn compose(&mut self, unfinished: &str) {
        self.commit(unfinished);
        let end = self.selection.cursor;
        self.composing = (!unfinished.is_empty()).then(|| end - unfinished.len()..end);
    }

    /// Types an input method's finished text, in place of the unfinished.
    pub fn commit(&mut self, finished: &str) {
        // Input methods send empty texts when they start, and those must not delete the selection.
        if self.composing.is_some() || !finished.is_empty() {
            let bytes = self.composing().unwrap_or(self.selection.bytes());
            self.apply(Stroke::Typing, |selected| selected.replace(bytes, finished));
        }
    }

    /// Leaves an input method's unfinished text as it stands.
    pub fn stop_composing(&mut self) {
        self.composing = None;
    }

    /// Returns the version that was shown and how it was changed, once for each change.
    pub fn take_change(&mut self) -> Option<(Arc<SourceFile>, Stroke)> {
        self.unreported.take().map(|stroke| (self.shown.clone(), stroke))
    }

    fn selected(&self) -> Selected {
        Selected { text: self.text().to_owned(), selection: self.selection }
    }

    fn set(&mut self, selected: Selected, stroke: Stroke) {
        self.selection = selected.selection;
        self.composing = None;
        if selected.text != self.text() {
            self.highlighter = Highlighter::new(self.file().with_text(selected.text));
            self.unreported = Some(stroke);
        }
    }
}
