//! The command palette: one field that finds every action, target, file, preset and recent sketch.

mod entries;
mod matching;

use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, Color32, FontId, Id, Key, Modifiers, Rect, Ui, pos2, vec2};

use super::acting::Acting;
use super::icons::{self, Icon};
use super::model::Model;
use super::{theme, widgets};
use entries::Entry;
use matching::Match;

const WIDTH: f32 = 540.0;
const ROW_HEIGHT: f32 = 30.0;
const MOST_ROWS_IN_VIEW: f32 = 11.5;

/// What the user chose in the palette, or their closing of it.
pub struct Choice {
    entry: Option<Entry>,
    /// This had the keyboard before the palette opened, and gets it back.
    focused: Option<Id>,
}

impl Choice {
    pub fn carry_out(self, on: &mut Acting) {
        if let Some(focused) = self.focused {
            on.ui.memory_mut(|memory| memory.request_focus(focused));
        }
        if let Some(entry) = self.entry {
            (entry.effect)(on);
        }
    }
}

/// The open palette.
pub struct Palette {
    entries: Vec<Entry>,
    typed: String,
    /// This counts among the entries that match.
    highlighted: usize,
    focused_before: Option<Id>,
}

impl Palette {
    pub fn new(ui: &Ui, model: &Model) -> Self {
        let focused_before = ui.memory(|memory| memory.focused());
        Self { entries: entries::all(ui, model), typed: String::new(), highlighted: 0, focused_before }
    }

    /// Returns whether the palette stays open. If it does not, `choice` says what follows.
    pub fn show(&mut self, ui: &Ui, choice: &mut Option<Choice>) -> bool {
        let window = ui.ctx().content_rect();
        let id = Id::unique("palette");
        let top = (0.1 * window.height()).min(90.0).round();
        let area = egui::Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, top)).fade_in(false);
        let modal = egui::Modal::new(id).area(area).frame(theme::dialog().inner_margin(8));
        let shown = modal.backdrop_color(Color32::from_black_alpha(70)).show(ui.ctx(), |ui| {
            ui.set_width(WIDTH.min(window.width() - 40.0).max(40.0));
            self.show_contents(ui, (window.height() - top - 90.0).clamp(ROW_HEIGHT, MOST_ROWS_IN_VIEW * ROW_HEIGHT))
        });
        if shown.inner.is_none() && !shown.should_close() {
            return true;
        }
        let entry = shown.inner.map(|index| self.entries.swap_remove(index));
        *choice = Some(Choice { entry, focused: self.focused_before });
        false
    }

    /// Returns the index of the entry that was chosen.
    fn show_contents(&mut self, ui: &mut Ui, list_height: f32) -> Option<usize> {
        let is_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let step = isize::from(is_pressed(Key::ArrowDown)) - isize::from(is_pressed(Key::ArrowUp));
        let is_entered = is_pressed(Key::Enter);
        let field = self.show_field(ui);
        let has_typed = field.changed();
        ui.separator();

        let found = matching::best_first(&self.typed, self.entries.iter().map(|entry| (&*entry.title, entry.kind)));
        if found.is_empty() {
            ui.add_sized([ui.available_width(), ROW_HEIGHT], egui::Label::new("Nothing has that name."));
            return None;
        }
        let place = if has_typed { 0 } else { self.highlighted as isize + step };
        self.highlighted = place.rem_euclid(found.len() as isize) as usize;

        let mut chosen = is_entered.then_some(found[self.highlighted].index);
        let has_pointer_moved = ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
        egui::ScrollArea::vertical().max_height(list_height).min_scrolled_height(list_height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (place, found) in found.iter().enumerate() {
                let entry = &self.entries[found.index];
                let row = widgets::custom_button(ui, vec2(ui.available_width(), ROW_HEIGHT), &entry.title);
                if row.hovered() && has_pointer_moved {
                    self.highlighted = place;
                }
                if place == self.highlighted {
                    // The field keeps the keyboard, so a screen reader must be told which row Enter would choose.
                    ui.ctx().accesskit_node_builder(field.id, |node| node.set_active_descendant(row.id.accesskit_id()));
                }
                if place == self.highlighted && (step != 0 || has_typed) {
                    row.scroll_to_me(None);
                }
                if ui.is_rect_visible(row.rect) {
                    paint_row(ui, row.rect, entry, found, place == self.highlighted);
                }
                if row.clicked() {
                    chosen = Some(found.index);
                }
            }
        });
        chosen
    }

    fn show_field(&mut self, ui: &mut Ui) -> egui::Response {
        let row = ui.horizontal(|ui| {
            let (_, room) = ui.allocate_space(vec2(26.0, 30.0));
            icons::paint(ui, Icon::Search, room.center() + vec2(3.0, 0.0), theme::MUTED);
            let field = egui::TextEdit::singleline(&mut self.typed)
                .hint_text("Search actions, files, passes and presets")
                .font(FontId::proportional(15.0))
                .frame(egui::Frame::NONE)
                .desired_width(f32::INFINITY);
            ui.add(field).accessible_name("Search for an action")
        });
        if !row.inner.has_focus() {
            row.inner.request_focus();
        }
        row.inner
    }
}

fn paint_row(ui: &Ui, rect: Rect, entry: &Entry, found: &Match, is_highlighted: bool) {
    let painter = ui.painter();
    if is_highlighted {
        painter.rect_filled(rect, 6, theme::RAISED);
    }
    let inner = rect.shrink2(vec2(10.0, 0.0));
    painter.text(inner.left_center(), Align2::LEFT_CENTER, entry.kind, theme::SMALL, theme::MUTED);
    let keys = painter.text(inner.right_center(), Align2::RIGHT_CENTER, &entry.keys, theme::MONO, theme::MUTED);

    let left = inner.left() + 62.0;
    let wrap = egui::text::TextWrapping::truncate_at_width(keys.left() - left - 10.0);
    let mut job = LayoutJob { wrap, ..LayoutJob::default() };
    for (index, character) in entry.title.chars().enumerate() {
        let color = if found.letters.contains(&index) { theme::ACCENT } else { theme::TEXT };
        job.append(character.encode_utf8(&mut [0; 4]), 0.0, TextFormat::simple(theme::BODY, color));
    }
    let title = painter.layout_job(job);
    painter.galley(pos2(left, rect.center().y - title.size().y / 2.0), title, theme::TEXT);
}
