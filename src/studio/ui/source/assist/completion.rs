//! The list of what could be typed next.

use std::sync::Arc;

use egui::{Key, Modifiers, RectAlign, Ui};

use super::popup::{self, ListRow};
use crate::base::diagnostic::SourceFile;
use crate::language::Completions;
use crate::studio::editor::{EditBuffer, Stroke, TextMap, is_in_word};
use crate::studio::ui::source::asking::{Asker, Awaited};
use crate::studio::ui::source::page::TextOnScreen;
use crate::studio::ui::theme;

/// A list, with the text that it is for.
struct Offer {
    completions: Completions,
    file: Arc<SourceFile>,
    highlighted: usize,
    /// A key is meant for the list only if it comes after the frame in which the list appeared.
    appeared_at: f64,
    has_moved: bool,
}

/// The completion popup.
#[derive(Default)]
pub struct CompletionList {
    awaited: Awaited<Option<(Arc<SourceFile>, Completions)>>,
    /// While the next list is awaited, the last stays up, so that the popup does not flicker.
    offer: Option<Offer>,
}

impl CompletionList {
    pub fn is_shown(&self) -> bool {
        self.offer.is_some()
    }

    pub fn ask(&mut self, asker: &mut Asker) {
        let file = asker.file.clone();
        let cursor = asker.cursor;
        self.awaited =
            asker.ask(move |analyzer, request, path| Some((file, analyzer.completions(request, path, cursor))));
    }

    /// Opens, narrows or closes the list after the text or the cursor has changed.
    pub fn follow(&mut self, asker: &mut Asker, typed: Option<char>, is_edited: bool) {
        let is_in_offer = self.offer.as_ref().is_some_and(|offer| {
            let word = asker.file.text.get(offer.completions.replaces.start..asker.cursor);
            is_edited && word.is_some_and(|word| !word.is_empty() && word.chars().all(is_in_word))
        });
        if !is_in_offer {
            *self = Self::default();
        }
        if is_in_offer || typed.is_some_and(|typed| is_in_word(typed) || ".\"@".contains(typed)) {
            self.ask(asker);
        }
    }

    pub fn take_keys(&mut self, ui: &Ui, buffer: &mut EditBuffer) {
        let now = ui.input(|input| input.time);
        let Some(offer) = self.offer.as_mut().filter(|offer| offer.appeared_at < now) else { return };
        let take = |key| ui.input_mut(|input| input.modifiers.is_none() && input.consume_key(Modifiers::NONE, key));
        let step = isize::from(take(Key::ArrowDown)) - isize::from(take(Key::ArrowUp));
        let items = &offer.completions.items;
        offer.highlighted = (offer.highlighted as isize + step).rem_euclid(items.len() as isize) as usize;
        offer.has_moved |= step != 0;
        // Enter stays a line end after a word that is whole, or one that has outrun the list.
        let is_current = offer.file.text == buffer.text();
        let adds_to_word =
            is_current && buffer.text()[offer.completions.replaces.clone()] != items[offer.highlighted].label;
        if take(Key::Tab) || adds_to_word && take(Key::Enter) {
            self.accept(buffer);
        }
    }

    fn accept(&mut self, buffer: &mut EditBuffer) {
        let Some(offer) = std::mem::take(self).offer else { return };
        let replaces = offer.completions.replaces;
        let typed_end = TextMap::between(&offer.file, buffer.file()).and_then(|map| map.bytes(&replaces));
        let bytes = replaces.start..typed_end.map_or(0, |bytes| bytes.end).max(buffer.selection().cursor);
        if buffer.text().get(bytes.clone()).is_some() {
            let label = &offer.completions.items[offer.highlighted].label;
            buffer.apply(Stroke::Command, |selected| selected.replace(bytes, label));
        }
    }

    /// Returns whether an item was clicked.
    pub fn show(&mut self, ui: &Ui, buffer: &mut EditBuffer, page: &TextOnScreen) -> bool {
        if let Some(answer) = self.awaited.poll(ui) {
            let appeared_at = self.offer.take().map_or(ui.input(|input| input.time), |offer| offer.appeared_at);
            let has_news = |(file, completions): &(Arc<SourceFile>, Completions)| match &completions.items[..] {
                [] => false,
                [only] => only.label != file.text[completions.replaces.clone()],
                _ => true,
            };
            if let Some((file, completions)) = answer.filter(has_news) {
                self.offer = Some(Offer { completions, file, highlighted: 0, appeared_at, has_moved: true });
            }
        }
        let Some(offer) = &mut self.offer else { return false };
        let Some(word) = page.caret(offer.completions.replaces.start) else {
            self.offer = None;
            return false;
        };
        let items = &offer.completions.items;
        let anchor = word.translate(egui::vec2(-12.0, 0.0));
        let shown = popup::show(ui, "Completions", anchor, RectAlign::BOTTOM_START, |ui| {
            let row = |index: usize| {
                let item = &items[index];
                ListRow { label: &item.label, detail: &item.detail, color: popup::color_of(item.kind) }
            };
            let clicked = popup::list(ui, items.len(), offer.highlighted, std::mem::take(&mut offer.has_moved), row);
            let about = &items[offer.highlighted].about;
            if !about.is_empty() {
                ui.separator();
                ui.label(popup::prose(about, theme::MUTED));
            }
            clicked
        });
        let Some(clicked) = shown.and_then(|shown| shown.inner) else { return false };
        offer.highlighted = clicked;
        self.accept(buffer);
        true
    }
}
