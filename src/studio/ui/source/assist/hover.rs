//! The card that says what is under the pointer: its faults with their fixes, its declaration and its colour.

use std::ops::Range;
use std::sync::Arc;

use egui::{Pos2, Rect, RectAlign, Ui, vec2};

use super::picker::Outcome;
use super::popup;
use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::language::{Fix, Hover};
use crate::studio::editor::{Motion, TextMap, word_at};
use crate::studio::ui::source::asking::{Asker, Awaited};
use crate::studio::ui::source::code::ShownText;
use crate::studio::ui::source::page::TextOnScreen;
use crate::studio::ui::source::paint::severity_color;
use crate::studio::ui::source::swatch;
use crate::studio::ui::theme;

/// The card comes once the pointer has been on one word this long.
const REST_SECS: f64 = 0.4;
const MOST_OVERLOADS: usize = 6;

/// What is known of one place.
#[derive(Default)]
struct Facts {
    hover: Option<Hover>,
    diagnostics: Vec<Diagnostic>,
    fixes: Vec<Fix>,
}

/// What called the card up, which decides what sends it away.
#[derive(Clone, Copy, Default, PartialEq)]
enum Summoner {
    #[default]
    Nobody,
    /// The pointer came to the word at this time, and the card has not been asked for yet.
    RestingSince(f64),
    Pointer,
    /// The card stays until the cursor moves.
    Keyboard,
}

/// The hover card.
#[derive(Default)]
pub struct HoverCard {
    summoner: Summoner,
    word: Range<usize>,
    awaited: Awaited<Facts>,
    facts: Option<Facts>,
    /// This is where the card was last drawn.
    rect: Option<Rect>,
}

/// Returns the diagnostics whose place in `file` passes `is_wanted`.
pub fn diagnostics_where(
    diagnostics: &[Diagnostic],
    file: &Arc<SourceFile>,
    is_wanted: impl Fn(Range<usize>) -> bool,
) -> Vec<Diagnostic> {
    let bytes_of = |diagnostic: &Diagnostic| TextMap::place(diagnostic.place()?, file);
    diagnostics.iter().filter(|diagnostic| bytes_of(diagnostic).is_some_and(&is_wanted)).cloned().collect()
}

/// Returns the word or the one mark that is at `at` on screen.
fn word_under(page: &TextOnScreen, text: &str, at: Pos2) -> Option<Range<usize>> {
    let line = page.line_at(at.y);
    let byte = line.byte_at(at);
    let marks = [byte..Motion::Right.from(text, byte), Motion::Left.from(text, byte)..byte];
    [word_at(text, byte)].into_iter().chain(marks).find(|bytes| line.covers(bytes, at))
}

impl HoverCard {
    pub fn is_shown(&self) -> bool {
        self.rect.is_some()
    }

    /// Shows a message at the cursor.
    pub fn say(&mut self, about: String, cursor: usize) {
        let hover = Hover { bytes: cursor..cursor, code: String::new(), about, color: None };
        let facts = Facts { hover: Some(hover), ..Facts::default() };
        *self = Self { summoner: Summoner::Keyboard, word: cursor..cursor, facts: Some(facts), ..Self::default() };
    }

    pub fn ask_at_cursor(&mut self, asker: &mut Asker, diagnostics: &[Diagnostic]) {
        *self = Self { summoner: Summoner::Keyboard, word: word_at(&asker.file.text, asker.cursor), ..Self::default() };
        self.ask(asker, diagnostics);
    }

    fn ask(&mut self, asker: &mut Asker, diagnostics: &[Diagnostic]) {
        let Range { start, end } = self.word;
        let diagnostics = diagnostics_where(diagnostics, &asker.file, |bytes| bytes.start <= end && start <= bytes.end);
        self.awaited = asker.ask(move |analyzer, request, path| Facts {
            hover: analyzer.hover(request, path, start),
            fixes: diagnostics.iter().flat_map(|diagnostic| analyzer.fixes(request, diagnostic)).collect(),
            diagnostics,
        });
    }

    fn follow_pointer(&mut self, ui: &Ui, asker: &mut Asker, text: &ShownText, diagnostics: &[Diagnostic]) {
        let pointer = ui.input(|input| input.pointer.clone());
        let now = ui.input(|input| input.time);
        let is_on_card = self.rect.zip(pointer.hover_pos()).is_some_and(|(card, at)| card.expand(6.0).contains(at));
        if is_on_card || self.summoner == Summoner::Keyboard && !pointer.any_pressed() {
            return;
        }
        let at = text.area.hover_pos().filter(|_| !pointer.any_down());
        match at.and_then(|at| word_under(&text.page, &asker.file.text, at)) {
            None => *self = Self::default(),
            // Text that is typed or scrolled under a still pointer is not being pointed at.
            Some(word) if word != self.word && pointer.delta() == egui::Vec2::ZERO => *self = Self::default(),
            Some(word) if word != self.word => {
                *self = Self { summoner: Summoner::RestingSince(now), word, ..Self::default() }
            }
            Some(_) => {}
        }
        if let Summoner::RestingSince(since) = self.summoner {
            if now - since >= REST_SECS {
                self.summoner = Summoner::Pointer;
                self.ask(asker, diagnostics);
            } else {
                ui.ctx().request_repaint_after_secs((REST_SECS - (now - since)) as f32);
            }
        }
    }

    /// Returns a fix that was clicked.
    pub fn show(
        &mut self,
        ui: &Ui,
        asker: &mut Asker,
        text: &ShownText,
        diagnostics: &[Diagnostic],
    ) -> Option<Outcome> {
        self.follow_pointer(ui, asker, text, diagnostics);
        if let Some(facts) = self.awaited.poll(ui) {
            self.facts = Some(facts);
        }
        self.rect = None;
        let facts = self.facts.as_ref().filter(|facts| facts.hover.is_some() || !facts.diagnostics.is_empty())?;
        let shown = popup::show(ui, "About this", text.page.caret(self.word.start)?, RectAlign::BOTTOM_START, |ui| {
            facts.show(ui)
        })?;
        self.rect = Some(shown.response.rect);
        shown.inner
    }
}

impl Facts {
    fn show(&self, ui: &mut Ui) -> Option<Outcome> {
        for diagnostic in &self.diagnostics {
            ui.label(popup::prose(&diagnostic.message, severity_color(diagnostic.severity)));
            for note in &diagnostic.notes {
                ui.label(popup::prose(note, theme::MUTED));
            }
        }
        let mut chosen = None;
        for fix in &self.fixes {
            if ui.button(popup::prose(&fix.title, theme::ACCENT)).clicked() {
                chosen = Some(Outcome::Apply(fix.edits.clone()));
            }
        }
        if let Some(hover) = &self.hover {
            if !self.diagnostics.is_empty() {
                ui.separator();
            }
            for line in hover.code.lines().take(MOST_OVERLOADS) {
                ui.label(popup::code(line));
            }
            if let Some(more @ 1..) = hover.code.lines().count().checked_sub(MOST_OVERLOADS) {
                ui.weak(format!("and {more} more"));
            }
            if let Some(color) = hover.color {
                let (rect, response) = ui.allocate_exact_size(vec2(120.0, 28.0), egui::Sense::HOVER);
                response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Its colour"));
                swatch::paint(ui.painter(), rect, color);
            }
            if !hover.about.is_empty() {
                ui.label(popup::prose(&hover.about, theme::TEXT));
            }
        }
        chosen
    }
}
