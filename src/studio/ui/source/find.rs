//! The source pane's search bar.

use std::ops::Range;
use std::sync::Arc;

use egui::{Key, Ui};

use super::code::{CodeEditor, Jump};
use crate::base::diagnostic::SourceFile;
use crate::studio::ui::theme;

/// The search bar, and where its text occurs.
#[derive(Default)]
pub struct FindBar {
    is_open: bool,
    wants_keyboard: bool,
    sought: String,
    /// This is the text that `matches` were found in.
    searched: Option<Arc<SourceFile>>,
    matches: Vec<Range<usize>>,
    current: usize,
}

impl FindBar {
    pub fn open(&mut self) {
        *self = Self { is_open: true, wants_keyboard: true, ..Self::default() };
    }

    pub fn matches(&self) -> &[Range<usize>] {
        if self.is_open { &self.matches } else { &[] }
    }

    /// Case is ignored only in ASCII, where changing it moves no byte.
    fn search(&mut self, file: &Arc<SourceFile>) {
        self.searched = Some(file.clone());
        self.matches.clear();
        if self.sought.is_empty() {
            return;
        }
        for (start, found) in file.text.to_ascii_lowercase().match_indices(&self.sought.to_ascii_lowercase()) {
            self.matches.push(start..start + found.len());
        }
    }

    pub fn show(&mut self, ui: &mut Ui, file: &Arc<SourceFile>, editor: &mut CodeEditor) {
        if self.is_open {
            ui.horizontal(|ui| self.show_row(ui, file, editor));
        }
    }

    fn show_row(&mut self, ui: &mut Ui, file: &Arc<SourceFile>, editor: &mut CodeEditor) {
        let field = egui::TextEdit::singleline(&mut self.sought).hint_text("Find").font(theme::MONO);
        let field = ui.add(field.desired_width(150.0).margin(4));
        let was_left_by = |key| field.lost_focus() && ui.input(|input| input.key_pressed(key));
        let is_entered = was_left_by(Key::Enter);
        let is_escaped = was_left_by(Key::Escape);
        if std::mem::take(&mut self.wants_keyboard) || is_entered {
            field.request_focus();
        }
        if field.changed() || !self.searched.as_ref().is_some_and(|searched| Arc::ptr_eq(searched, file)) {
            self.search(file);
        }

        let is_shifted = ui.input(|input| input.modifiers.shift);
        let goes_back = ui.button("Previous").clicked() || is_entered && is_shifted;
        let goes_on = ui.button("Next").clicked() || is_entered && !is_shifted;
        self.is_open = !(ui.button("Done").clicked() || is_escaped);
        let count = self.matches.len();
        if field.changed() || count == 0 {
            self.current = 0;
        } else {
            self.current = (self.current + count + usize::from(goes_on) - usize::from(goes_back)) % count;
        }

        if let Some(bytes) = self.matches.get(self.current).cloned() {
            if !self.is_open {
                editor.jump = Some(Jump::Edit(bytes));
            } else if goes_back || goes_on || field.changed() {
                editor.jump = Some(Jump::Reveal(bytes));
            }
            ui.weak(format!("{} of {count}", self.current + 1));
        } else if !self.sought.is_empty() {
            ui.weak("No match");
        }
    }
}
