//! The source pane's bar for finding and replacing.

use std::ops::Range;
use std::sync::Arc;

use egui::{Button, Ui};

use super::code::OpenFile;
use super::prompt::PromptField;
use crate::base::diagnostic::SourceFile;
use crate::studio::editor::{Stroke, TextSearch, TextSelection, replace_each};
use crate::studio::ui::widgets;

/// Which way to look from the selection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Towards {
    /// The selection itself counts if it starts a match.
    Here,
    Next,
    Previous,
}

/// The bar, and where its text occurs.
#[derive(Default)]
pub struct FindBar {
    is_open: bool,
    is_opening: bool,
    is_replacing: bool,
    has_keyboard: bool,
    sought: PromptField,
    replacement: PromptField,
    search: TextSearch,
    /// These are the text and the search that gave `matches`.
    searched: Option<(Arc<SourceFile>, TextSearch)>,
    matches: Vec<Range<usize>>,
}

impl FindBar {
    /// Opens the bar, on the selected text if there is some.
    pub fn open(&mut self) {
        self.is_open = true;
        self.is_opening = true;
        self.is_replacing = false;
    }

    pub fn open_to_replace(&mut self) {
        self.open();
        self.is_replacing = true;
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn has_keyboard(&self) -> bool {
        self.is_open && self.has_keyboard
    }

    /// Returns the matches to mark in the text.
    pub fn matches(&self) -> &[Range<usize>] {
        if self.is_open { &self.matches } else { &[] }
    }

    fn search(&mut self, file: &OpenFile) {
        self.search.sought.clone_from(&self.sought.typed);
        let file = file.buffer.file();
        if !self.searched.as_ref().is_some_and(|(text, search)| Arc::ptr_eq(text, file) && *search == self.search) {
            self.matches = self.search.matches(&file.text);
            self.searched = Some((file.clone(), self.search.clone()));
        }
    }

    /// Selects a match, going round at either end of the text.
    pub fn step(&mut self, file: &mut OpenFile, towards: Towards) {
        self.search(file);
        let selected = file.buffer.selection().bytes();
        let from = if towards == Towards::Next { selected.end } else { selected.start };
        let count = self.matches.len();
        let index = self.matches.partition_point(|bytes| bytes.start < from) + count;
        if count > 0 {
            let index = (index - usize::from(towards == Towards::Previous)) % count;
            file.jump_to(TextSelection::of(self.matches[index].clone()));
        }
    }

    fn current(&self, file: &OpenFile) -> Option<usize> {
        let selected = file.buffer.selection().bytes();
        let index = self.matches.partition_point(|bytes| bytes.start < selected.start);
        (self.matches.get(index) == Some(&selected)).then_some(index)
    }

    /// Returns whether the bar has just been closed.
    pub fn show(&mut self, ui: &mut Ui, file: &mut OpenFile) -> bool {
        if std::mem::take(&mut self.is_opening) {
            let selected = &file.buffer.text()[file.buffer.selection().bytes()];
            if !selected.is_empty() && !selected.contains('\n') {
                self.sought.typed = selected.into();
            }
            self.sought.focus();
        }
        let width = (0.35 * ui.available_width()).clamp(90.0, 240.0);
        // The two fields come one after the other, so that Tab goes from the first to the second.
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let sought = self.sought.show(ui, "Find", width);
            let replacement = self.is_replacing.then(|| self.replacement.show(ui, "Replace with", width));
            let fields = || replacement.iter().chain([&sought]);
            self.has_keyboard = fields().any(|field| field.response.has_focus());
            self.is_open = !fields().any(|field| field.is_escaped);
            if sought.response.changed() {
                self.step(file, Towards::Here);
            } else if sought.is_entered {
                self.step(
                    file,
                    if ui.input(|input| input.modifiers.shift) { Towards::Previous } else { Towards::Next },
                );
            }
            self.search(file);
            if let Some(replacement) = replacement {
                self.show_replacing(ui, file, replacement.is_entered);
            }
            self.show_buttons(ui, file);
        });
        !self.is_open
    }

    fn show_replacing(&mut self, ui: &mut Ui, file: &mut OpenFile, is_entered: bool) {
        let has_matches = !self.matches.is_empty();
        if ui.add_enabled(has_matches, Button::new("Replace")).clicked() || is_entered {
            if self.current(file).is_some() {
                file.buffer.apply(Stroke::Command, |selected| selected.insert(&self.replacement.typed));
            }
            self.step(file, Towards::Next);
        }
        if ui.add_enabled(has_matches, Button::new("Replace all")).clicked() {
            let edits = self.matches.iter().map(|bytes| (bytes.clone(), self.replacement.typed.as_str()));
            file.buffer.apply(Stroke::Command, |selected| replace_each(selected, edits));
        }
    }

    fn show_buttons(&mut self, ui: &mut Ui, file: &mut OpenFile) {
        let TextSearch { matches_case, is_whole_word, .. } = &mut self.search;
        *matches_case ^= widgets::toggle(ui, *matches_case, "Aa").on_hover_text("Match case").clicked();
        *is_whole_word ^= widgets::toggle(ui, *is_whole_word, "Word").on_hover_text("Whole words only").clicked();
        for (label, towards) in [("Previous", Towards::Previous), ("Next", Towards::Next)] {
            if ui.button(label).clicked() {
                self.step(file, towards);
            }
        }
        if !self.is_replacing {
            self.is_replacing = ui.button("Replace…").clicked();
        }
        self.is_open &= !ui.button("Done").clicked();
        self.search(file);
        let count = self.matches.len();
        let tally = match self.current(file) {
            Some(index) => format!("{} of {count}", index + 1),
            None if count > 0 => format!("{count} found"),
            None if self.search.sought.is_empty() => return,
            None => "No match".into(),
        };
        ui.add(egui::Label::new(egui::RichText::new(tally).weak()).extend());
    }
}
