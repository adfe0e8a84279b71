//! The source pane's search bar.

use std::ops::Range;
use std::sync::Arc;

use egui::{Key, Ui};

use super::code::CodeEditor;
use crate::base::diagnostic::SourceFile;
use crate::studio::ui::theme;

#[derive(Default)]
pub struct Find {
    is_open: bool,
    wants_keyboard: bool,
    sought: String,
    /// What was last searched, and for what.
    searched: Option<(Arc<SourceFile>, String)>,
    matches: Vec<Range<usize>>,
    current: usize,
}

impl Find {
    pub fn open(&mut self) {
        (self.is_open, self.wants_keyboard) = (true, true);
        self.sought.clear();
    }

    pub fn matches(&self) -> &[Range<usize>] {
        if self.is_open { &self.matches } else { &[] }
    }

    fn search(&mut self, file: &Arc<SourceFile>) {
        if self.searched.as_ref().is_none_or(|(old, sought)| !Arc::ptr_eq(old, file) || *sought != self.sought) {
            let (text, sought) = (file.text.to_ascii_lowercase(), self.sought.to_ascii_lowercase());
            self.matches = text
                .match_indices(&sought)
                .filter(|_| !sought.is_empty())
                .map(|(at, _)| at..at + sought.len())
                .collect();
            self.searched = Some((file.clone(), self.sought.clone()));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, file: &Arc<SourceFile>, editor: &mut CodeEditor) {
        if !self.is_open {
            return;
        }
        ui.horizontal(|ui| {
            let field = ui.add(
                egui::TextEdit::singleline(&mut self.sought)
                    .hint_text("Find")
                    .desired_width(150.0)
                    .font(theme::MONO)
                    .margin(4),
            );
            let pressed = |key| field.lost_focus() && ui.input(|input| input.key_pressed(key));
            let (entered, escaped, backwards) =
                (pressed(Key::Enter), pressed(Key::Escape), ui.input(|input| input.modifiers.shift));
            if std::mem::take(&mut self.wants_keyboard) || entered {
                field.request_focus();
            }
            self.search(file);
            let (previous, next) = (
                ui.button("Previous").clicked() || entered && backwards,
                ui.button("Next").clicked() || entered && !backwards,
            );
            self.is_open = !(ui.button("Done").clicked() || escaped);
            let count = self.matches.len();
            let wanted = if field.changed() {
                0
            } else {
                self.current + usize::from(next) + usize::from(previous) * count.saturating_sub(1)
            };
            self.current = wanted % count.max(1);
            if previous || next || field.changed() || !self.is_open {
                editor.select = self.matches.get(self.current).map(|bytes| (bytes.clone(), !self.is_open));
            }
            if !self.sought.is_empty() {
                ui.weak(if count == 0 { "No match".into() } else { format!("{} of {count}", self.current + 1) });
            }
        });
    }
}
