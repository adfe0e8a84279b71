//! What the source pane shows of [`crate::language`]: completions, signatures, hovers, fixes and the ways to a name.
//!
//! - Every question is answered on another thread, and picked up on a later frame.
//! - An answer is never applied to any text but the one that it was given for.

mod checking;
mod completion;
mod hover;
mod picker;
mod popup;
mod signature;

use std::sync::Arc;

use egui::{Key, Modifiers, Ui};

pub use picker::Outcome;

use super::actions::EditorAction;
use super::asking::Asker;
use super::code::{CodeEditor, ShownText};
use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::language::Analyzer;
use crate::studio::editor::{EditBuffer, Worker};
use crate::studio::ui::model::Model;
use checking::FileCheck;
use completion::CompletionList;
use hover::HoverCard;
use picker::Picker;
use signature::SignatureCard;

/// The popups of the source pane.
#[derive(Default)]
pub struct Assist {
    worker: Worker<Analyzer>,
    check: FileCheck,
    completion: CompletionList,
    signature: SignatureCard,
    hover: HoverCard,
    picker: Picker,
    /// These are the text and the cursor on the last pass.
    last: Option<(Arc<SourceFile>, usize)>,
}

impl Assist {
    /// Returns the errors and the warnings that have a place in `file`, with the errors first.
    pub fn diagnostics(&mut self, ui: &Ui, model: &Model, file: &Arc<SourceFile>) -> Vec<Diagnostic> {
        self.check.diagnostics(ui, model, file)
    }

    /// Takes the keys that are for a popup, before the text sees them.
    pub fn take_keys(&mut self, ui: &Ui, buffer: &mut EditBuffer) {
        if !CodeEditor::has_focus(ui) {
            return;
        }
        self.completion.take_keys(ui, buffer);
        let has_popup = self.completion.is_shown() || self.signature.is_shown() || self.hover.is_shown();
        if has_popup && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
            self.close_popups();
        }
    }

    /// Shows a message at the cursor, until that moves.
    pub fn say(&mut self, message: String, cursor: usize) {
        self.hover.say(message, cursor);
    }

    fn close_popups(&mut self) {
        self.completion = CompletionList::default();
        self.signature = SignatureCard::default();
        self.hover = HoverCard::default();
    }

    /// Starts on one of the actions that need the analysis.
    pub fn perform(&mut self, action: EditorAction, model: &Model, buffer: &EditBuffer, diagnostics: &[Diagnostic]) {
        self.close_popups();
        self.last = Some((buffer.file().clone(), buffer.selection().cursor));
        let mut asker = Asker::new(&mut self.worker, model, buffer);
        match action {
            EditorAction::Complete => self.completion.ask(&mut asker),
            EditorAction::NextFault => self.hover.ask_at_cursor(&mut asker, diagnostics),
            EditorAction::Describe => {
                self.hover.ask_at_cursor(&mut asker, diagnostics);
                self.signature.ask(&mut asker);
            }
            _ => self.picker.start(action, &mut asker, diagnostics),
        }
    }

    /// Follows the typing, and shows the popups. Returns what the user has chosen in one.
    pub fn show(
        &mut self,
        ui: &Ui,
        model: &Model,
        buffer: &mut EditBuffer,
        text: &ShownText,
        diagnostics: &[Diagnostic],
    ) -> Option<Outcome> {
        self.follow(model, buffer, &text.typed);
        let is_accepted = self.completion.show(ui, buffer, &text.page);
        if !CodeEditor::has_focus(ui) {
            self.completion = CompletionList::default();
            self.signature = SignatureCard::default();
        }
        self.signature.show(ui, buffer, &text.page);

        let mut asker = Asker::new(&mut self.worker, model, buffer);
        if text.area.clicked() && ui.input(|input| input.modifiers.command) {
            self.picker.start(EditorAction::GoToDefinition, &mut asker, diagnostics);
        }
        let mut outcome = self.picker.show(ui, &mut asker, &text.page);
        if !self.completion.is_shown() && !self.picker.is_open() {
            outcome = outcome.or(self.hover.show(ui, &mut asker, text, diagnostics));
        }
        outcome.or(is_accepted.then_some(Outcome::Nothing))
    }

    /// Asks again whatever a key or a move of the cursor has put out of date.
    fn follow(&mut self, model: &Model, buffer: &EditBuffer, typed: &str) {
        let now = (buffer.file().clone(), buffer.selection().cursor);
        let Some((old_file, old_cursor)) = self.last.replace(now.clone()) else { return };
        let (file, cursor) = now;
        let is_edited = !Arc::ptr_eq(&old_file, &file) && old_file.text != file.text;
        if old_file.path != file.path {
            return self.close_popups();
        }
        if !is_edited && old_cursor == cursor {
            return;
        }
        self.hover = HoverCard::default();
        if is_edited {
            self.picker = Picker::default();
        }
        let mut asker = Asker::new(&mut self.worker, model, buffer);
        self.completion.follow(&mut asker, typed.chars().last(), is_edited);
        if typed.contains(['(', ',']) || self.signature.is_open() {
            self.signature.ask(&mut asker);
        }
    }
}
