//! Paints the lines that are in view, with their numbers, the selection and the marks.

use std::ops::Range;
use std::sync::Arc;

use egui::{Align2, Color32, Painter, Rect, Stroke, StrokeKind, Ui, pos2};

use super::page::{TextOnScreen, Typesetter, syntax_color};
use crate::base::diagnostic::{Diagnostic, Severity, SourceFile};
use crate::shader::Syntax;
use crate::studio::editor::{EditBuffer, TextMap};
use crate::studio::ui::theme;

/// Some bytes with a fault in them.
pub struct Underline {
    pub bytes: Range<usize>,
    pub color: Color32,
}

pub fn severity_color(severity: Severity) -> Color32 {
    if severity == Severity::Error { theme::ERROR } else { theme::WARNING }
}

impl Underline {
    /// Returns `None` if the fault's place can no longer be found in `file`.
    pub fn of(diagnostic: &Diagnostic, file: &Arc<SourceFile>) -> Option<Self> {
        Some(Self { bytes: TextMap::place(diagnostic.place()?, file)?, color: severity_color(diagnostic.severity) })
    }
}

/// What is marked in the text.
#[derive(Default)]
pub struct Marks<'a> {
    pub underlines: Vec<Underline>,
    /// These are the matches of a search, in order.
    pub found: &'a [Range<usize>],
}

pub fn paint_page(
    ui: &Ui,
    typesetter: &Typesetter,
    page: &TextOnScreen,
    buffer: &EditBuffer,
    marks: &Marks,
    has_focus: bool,
) {
    paint_margin(ui, typesetter, page, buffer, marks);
    let painter = ui.painter_at(page.text_rect);
    let in_view = page.bytes();
    let found = &marks.found[marks.found.partition_point(|bytes| bytes.end <= in_view.start)..];
    for bytes in found.iter().take_while(|bytes| bytes.start < in_view.end) {
        for rect in page.rects(bytes) {
            painter.rect_filled(rect, 2, theme::WARNING.gamma_multiply(0.28));
        }
    }
    paint_selection(&painter, page, buffer, if has_focus { theme::CHOSEN } else { theme::CHOSEN.gamma_multiply(0.7) });
    if has_focus {
        for bracket in buffer.brackets().matched(buffer.selection().cursor).into_iter().flatten() {
            for rect in page.rects(&(bracket..bracket + 1)) {
                painter.rect(rect, 1, Color32::from_white_alpha(14), (1.0, theme::MUTED), StrokeKind::Inside);
            }
        }
    }
    for line in &page.lines {
        painter.galley(line.origin, line.galley.clone(), theme::TEXT);
    }
    for Underline { bytes, color } in &marks.underlines {
        let mut rects = page.rects(bytes);
        // A fault can be that something is missing, and then it has no characters of its own.
        if rects.is_empty() {
            rects.extend(
                page.caret(bytes.start).map(|caret| caret.with_max_x(caret.left() + typesetter.character_width)),
            );
        }
        for rect in rects {
            paint_wave(&painter, rect.intersect(page.text_rect.expand(4.0)), *color);
        }
    }
}

/// Paints what is behind each line, and its number.
fn paint_margin(ui: &Ui, typesetter: &Typesetter, page: &TextOnScreen, buffer: &EditBuffer, marks: &Marks) {
    let painter = ui.painter_at(page.rect);
    let is_over_picture = typesetter.around.is_over_picture;
    let cursor_line = buffer.line_of(buffer.selection().cursor);
    for line in &page.lines {
        let mut band = Rect::from_x_y_ranges(page.rect.x_range(), line.rect().y_range());
        if is_over_picture {
            band = page.backing(line);
            painter.rect_filled(band, 0, theme::BACKING);
        }
        let mut number_color = syntax_color(Syntax::Comment).gamma_multiply(0.8);
        if line.number == cursor_line {
            painter.rect_filled(band, 0, Color32::from_white_alpha(7));
            number_color = theme::TEXT;
        }
        let starts_here = |underline: &&Underline| (line.bytes.start..=line.bytes.end).contains(&underline.bytes.start);
        if let Some(underline) = marks.underlines.iter().find(starts_here) {
            painter.rect_filled(band, 0, underline.color.gamma_multiply(0.1));
            number_color = underline.color;
        }
        let at = pos2(page.text_rect.left() - typesetter.character_width, line.origin.y + typesetter.row_height / 2.0);
        painter.text(at, Align2::RIGHT_CENTER, line.number, typesetter.font.clone(), number_color);
    }
}

fn paint_selection(painter: &Painter, page: &TextOnScreen, buffer: &EditBuffer, color: Color32) {
    let bytes = buffer.selection().bytes();
    let mut rects = page.rects(&bytes);
    for line in page.lines.iter().filter(|line| bytes.contains(&line.bytes.end)) {
        let line_end = line.caret(line.bytes.end);
        rects.push(line_end.with_max_x(line_end.left() + 5.0));
    }
    for rect in rects {
        painter.rect_filled(rect, 0, color);
    }
}

fn paint_wave(painter: &Painter, over: Rect, color: Color32) {
    const STEP: f32 = 2.5;
    let steps = (over.width().max(0.0) / STEP) as usize;
    let points =
        (0..=steps).map(|step| pos2(over.left() + STEP * step as f32, over.bottom() - 0.5 - 2.0 * (step % 2) as f32));
    painter.line(points.collect(), Stroke::new(1.0, color));
}

/// Draws a plain line under `bytes`.
pub fn paint_rule(ui: &Ui, page: &TextOnScreen, bytes: &Range<usize>, color: Color32) {
    for rect in page.rects(bytes) {
        ui.painter_at(page.text_rect).hline(rect.x_range(), rect.bottom() - 1.0, Stroke::new(1.0, color));
    }
}
