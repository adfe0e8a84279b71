//! How far a file is scrolled. It is kept as a line and not as a height, since the lines above are never measured.

use egui::emath::GuiRounding;
use egui::{Color32, Rangef, Rect, Sense, Ui, pos2, vec2};

use super::page::{TextOnScreen, Typesetter};
use crate::shader::Highlighter;
use crate::studio::editor::EditBuffer;
use crate::studio::ui::theme;

pub const BAR_WIDTH: f32 = 10.0;
const SHORTEST_THUMB: f32 = 28.0;
/// The first character stands this far inside the text's area.
pub const TEXT_MARGIN: f32 = 4.0;
/// The text scrolls until this many rows are free under its last line.
const ROWS_PAST_END: f32 = 5.0;

/// A place that is to be brought into view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reveal {
    /// The text scrolls as little as it can.
    Near(usize),
    /// The place goes to the middle, unless it is in view already.
    Far(usize),
}

/// The part of a file that is in view.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TextScroll {
    lines_above: usize,
    /// This much of the first line in view is above the top.
    pub down: f32,
    pub across: f32,
}

/// A text and the room that it is shown in.
#[derive(Clone, Copy)]
pub struct TextView<'a> {
    pub typesetter: &'a Typesetter<'a>,
    pub rect: Rect,
    pub text_rect: Rect,
}

impl TextScroll {
    /// Scrolls so that the top of line `number` is `y` under the top of the view.
    pub fn place_line(&mut self, number: usize, y: f32) {
        self.lines_above = number.saturating_sub(1);
        self.down = -y;
    }

    /// Brings the scroll within the text, and lays out what is then in view.
    pub fn lay_out(&mut self, view: TextView, text: &Highlighter) -> TextOnScreen {
        let mut page = self.page(view, text);
        let past_end = (ROWS_PAST_END * view.typesetter.row_height).min(view.rect.height() / 2.0);
        let before = *self;
        if self.lines_above > 0 || self.down > 0.0 {
            self.down -= (view.rect.bottom() - past_end - page.bottom()).max(0.0);
        }
        self.across = self.across.min(Self::widest(&page) - view.text_rect.width()).max(0.0);
        if view.typesetter.wrap_width.is_some() {
            self.across = 0.0;
        }
        if *self != before {
            page = self.page(view, text);
        }
        page
    }

    fn widest(page: &TextOnScreen) -> f32 {
        page.lines.iter().map(|line| line.rect().width()).fold(0.0, f32::max) + 3.0 * BAR_WIDTH
    }

    fn page(&mut self, view: TextView, text: &Highlighter) -> TextOnScreen {
        let height = |lines_above: usize| view.typesetter.line(text, lines_above + 1).height();
        let last = text.file.line_count() - 1;
        self.lines_above = self.lines_above.min(last);
        while self.down < 0.0 && self.lines_above > 0 {
            self.lines_above -= 1;
            self.down += height(self.lines_above);
        }
        self.down = self.down.max(0.0);
        while self.lines_above < last && self.down >= height(self.lines_above) {
            self.down -= height(self.lines_above);
            self.lines_above += 1;
        }
        let origin = view.text_rect.min + vec2(TEXT_MARGIN - self.across, -self.down);
        let origin = origin.round_to_pixels(view.typesetter.pixels_per_point());
        TextOnScreen::new(view.typesetter, text, self.lines_above + 1, origin, [view.rect, view.text_rect])
    }

    pub fn reveal(&mut self, view: TextView, buffer: &EditBuffer, reveal: Reveal) {
        let (Reveal::Near(byte) | Reveal::Far(byte)) = reveal;
        let number = buffer.line_of(byte);
        let caret = view.typesetter.line(buffer.highlighter(), number).caret(byte);
        let page = self.page(view, buffer.highlighter());
        let margin = (2.0 * view.typesetter.row_height).min(view.rect.height() / 4.0);
        let lowest = (view.rect.height() - margin - caret.height()).max(margin);
        let y = match page.line(number) {
            Some(line) => line.origin.y + caret.top() - view.rect.top(),
            None if number <= self.lines_above => f32::NEG_INFINITY,
            None => f32::INFINITY,
        };
        if !(margin..=lowest).contains(&y) {
            let wanted = if reveal == Reveal::Far(byte) { 0.4 * lowest } else { y.clamp(margin, lowest) };
            self.place_line(number, wanted - caret.top());
        }
        let width = view.text_rect.width() - 3.0 * BAR_WIDTH;
        if !(0.0..=width).contains(&(caret.left() - self.across)) {
            self.across = if caret.left() < width { 0.0 } else { caret.left() - 0.75 * width };
        }
    }

    /// Shows the bars that are needed. `ticks` are lines to mark on the upright one, each in its colour.
    pub fn show_bars(&mut self, ui: &Ui, page: &TextOnScreen, line_count: usize, ticks: &[(usize, Color32)]) {
        let rect = page.rect;
        if self.lines_above > 0 || self.down > 0.0 || page.bottom() > rect.bottom() {
            let total = line_count as f32 + ROWS_PAST_END;
            let track = Rect::from_min_max(pos2(rect.right() - BAR_WIDTH, rect.top()), rect.max);
            let start = self.lines_above as f32 + self.down / page.lines[0].height();
            let share = page.lines.len() as f32 / total;
            if let Some(start) = show_bar(ui, track, 1, start / total, share) {
                self.lines_above = (start * total) as usize;
                self.down = (start * total).fract() * page.lines[0].height();
            }
            for (number, color) in ticks {
                let y = egui::lerp(track.y_range(), *number as f32 / total);
                ui.painter().hline(track.x_range(), y, (2.0, *color));
            }
        }
        let widest = Self::widest(page);
        if page.lines.iter().any(|line| line.rect().width() > page.text_rect.width()) {
            let track = Rect::from_min_max(pos2(page.text_rect.left(), rect.bottom() - BAR_WIDTH), rect.max);
            if let Some(start) = show_bar(ui, track, 0, self.across / widest, page.text_rect.width() / widest) {
                self.across = start * widest;
            }
        }
    }
}

/// Shows a bar along `axis`, with a `share` of the whole in view from `start`. Returns the start that it is moved to.
fn show_bar(ui: &Ui, track: Rect, axis: usize, start: f32, share: f32) -> Option<f32> {
    let response = ui.interact(track, ui.make_persistent_id(("bar", axis)), Sense::CLICK | Sense::DRAG);
    let length = (share * track.size()[axis]).max(SHORTEST_THUMB).min(track.size()[axis]);
    let travel = (track.size()[axis] - length).max(1.0);
    let furthest = (1.0 - share).max(1e-6);
    let thumb_start = track.min[axis] + travel * (start / furthest).min(1.0);
    let mut thumb = track.shrink(2.0);
    thumb.min[axis] = thumb_start;
    thumb.max[axis] = thumb_start + length;
    let opacity = if response.hovered() || response.dragged() { 0.8 } else { 0.35 };
    ui.painter().rect_filled(thumb, 3, theme::MUTED.gamma_multiply(opacity));

    // The thumb is held where it was pressed, or by its middle after a press beside it.
    let at = response.interact_pointer_pos()?[axis];
    if ui.input(|input| input.pointer.any_pressed()) {
        let is_on_thumb = Rangef::new(thumb_start, thumb_start + length).contains(at);
        ui.data_mut(|data| data.insert_temp(response.id, if is_on_thumb { at - thumb_start } else { length / 2.0 }));
    }
    let grip: f32 = ui.data(|data| data.get_temp(response.id))?;
    ui.ctx().request_repaint();
    Some(furthest * ((at - grip - track.min[axis]) / travel).clamp(0.0, 1.0))
}
