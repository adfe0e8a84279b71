//! The card that each popup is drawn on, and the pieces that several have.

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, Id, InnerResponse, Popup, PopupCloseBehavior, Rect, RectAlign, Response, Ui, pos2, vec2};

use crate::base::diagnostic::SourceFile;
use crate::language::Kind;
use crate::shader::{Highlighter, Syntax};
use crate::studio::ui::source::page::syntax_color;
use crate::studio::ui::{theme, widgets};

pub const ROW_HEIGHT: f32 = 20.0;
const WIDTH: f32 = 460.0;

/// Shows a card beside `anchor`, on the other side of it if there is no room.
pub fn show<R>(
    ui: &Ui,
    name: &str,
    anchor: Rect,
    align: RectAlign,
    contents: impl FnOnce(&mut Ui) -> R,
) -> Option<InnerResponse<R>> {
    let width = WIDTH.min(ui.ctx().content_rect().width() - 30.0);
    let alternatives = [align.flipped_y()];
    let popup = Popup::new(Id::unique(name), ui.ctx().clone(), anchor, ui.layer_id())
        .accessible_name(name)
        .align(align)
        .align_alternatives(&alternatives)
        .close_behavior(PopupCloseBehavior::IgnoreClicks)
        .frame(theme::card(theme::LINE).fill(theme::PANEL).inner_margin(6))
        .width(width)
        .gap(1.0);
    popup.show(|ui| {
        ui.set_max_width(width);
        ui.spacing_mut().item_spacing.y = 4.0;
        contents(ui)
    })
}

/// Returns a line of prose in which what is between backticks is set as code.
pub fn prose(text: &str, color: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (index, part) in text.split('`').enumerate() {
        let font = if index % 2 == 0 { theme::BODY } else { theme::MONO };
        job.append(part, 0.0, TextFormat { valign: egui::Align::Center, ..TextFormat::simple(font, color) });
    }
    job
}

/// Returns one line of code in the colours of the text.
pub fn code(line: &str) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (bytes, syntax) in Highlighter::new(SourceFile::generated("", line.into())).line(1) {
        job.append(&line[bytes], 0.0, TextFormat::simple(theme::MONO, syntax_color(syntax)));
    }
    job
}

pub fn color_of(kind: Kind) -> Color32 {
    syntax_color(match kind {
        Kind::Function | Kind::Macro => Syntax::Call,
        Kind::Type | Kind::Keyword => Syntax::Keyword,
        Kind::Uniform | Kind::Texture | Kind::Pass | Kind::File => Syntax::BuiltIn,
        Kind::Constant | Kind::Value => Syntax::Literal,
        Kind::Variable | Kind::Member | Kind::Key => Syntax::Plain,
    })
}

/// One row of a list.
pub struct ListRow<'a> {
    pub label: &'a str,
    pub detail: &'a str,
    pub color: Color32,
}

/// Shows a list that is `most_rows` high at most, and returns the index of a row that was clicked.
///
/// The `highlighted` row is scrolled to if it `has_moved`.
pub fn list<'a>(
    ui: &mut Ui,
    count: usize,
    highlighted: usize,
    has_moved: bool,
    row: impl Fn(usize) -> ListRow<'a>,
) -> Option<usize> {
    const MOST_ROWS: usize = 9;
    let height = count.min(MOST_ROWS) as f32 * ROW_HEIGHT;
    let mut area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false);
    if has_moved {
        let first = highlighted.saturating_sub(MOST_ROWS / 2).min(count.saturating_sub(MOST_ROWS));
        area = area.vertical_scroll_offset(first as f32 * ROW_HEIGHT);
    }
    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, ROW_HEIGHT, count, |ui, indices| {
            for index in indices {
                if show_row(ui, &row(index), index == highlighted).clicked() {
                    clicked = Some(index);
                }
            }
        });
    });
    clicked
}

fn show_row(ui: &mut Ui, row: &ListRow, is_highlighted: bool) -> Response {
    let response = widgets::custom_button(ui, vec2(ui.available_width(), ROW_HEIGHT), row.label);
    let rect = response.rect;
    if is_highlighted || response.hovered() {
        ui.painter().rect_filled(rect, 3, if is_highlighted { theme::CHOSEN } else { theme::RAISED });
    }
    let color = if is_highlighted { Color32::WHITE } else { row.color };
    let label = widgets::paint_line(ui, rect.min + vec2(5.0, 3.0), rect.width() - 10.0, row.label, theme::MONO, color);
    let room = rect.right() - label.right() - 24.0;
    if room > 30.0 {
        let color = if is_highlighted { theme::TEXT } else { theme::MUTED };
        widgets::paint_line(ui, pos2(label.right() + 14.0, label.top()), room, row.detail, theme::MONO, color);
    }
    response
}
