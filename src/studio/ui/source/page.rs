//! A file's text laid out on screen: its colours, its line numbers and its marks.

use std::ops::Range;
use std::sync::Arc;

use egui::text::{CCursor, CCursorRange, CharIndex, LayoutJob, TextFormat};
use egui::{Align2, Color32, Galley, Pos2, Rect, Shape, Stroke, Ui, pos2, vec2};

use crate::base::diagnostic::{SourceFile, Span};
use crate::shader::{Syntax, highlight};
use crate::studio::ui::theme;

const ROW_HEIGHT: f32 = 17.0;
const ANNOTATION_HEIGHT: f32 = 19.0;
/// Only the lines in view are coloured. They are rounded out to this many, so that scrolling seldom lays them out again.
const COLORED_LINES: usize = 128;

/// Some bytes of a text, and what they are.
pub type SyntaxRun = (Range<usize>, Syntax);

/// What is drawn in and around the text.
pub struct Marks<'a> {
    pub faults: Vec<&'a Span>,
    pub found: &'a [Range<usize>],
    /// These lines have room under them. They are counted from 1, and in order.
    pub annotated: Vec<usize>,
}

fn color(syntax: Syntax) -> Color32 {
    match syntax {
        Syntax::Plain => theme::TEXT,
        Syntax::Keyword => Color32::from_rgb(198, 150, 245),
        Syntax::Call => Color32::from_rgb(130, 185, 255),
        Syntax::BuiltIn => Color32::from_rgb(110, 210, 200),
        Syntax::Literal => Color32::from_rgb(235, 175, 120),
        Syntax::Comment => Color32::from_rgb(125, 130, 142),
    }
}

/// Turns a range of bytes into egui's selection, which counts characters.
pub fn selection(text: &str, bytes: &Range<usize>) -> CCursorRange {
    let cursor = |byte: usize| CCursor::new(text[..text.floor_char_boundary(byte)].chars().count());
    CCursorRange::two(cursor(bytes.start), cursor(bytes.end))
}

/// Does the reverse of [`selection`].
pub fn selected_bytes(text: &str, selection: CCursorRange) -> Range<usize> {
    let byte = |cursor: CCursor| text.char_indices().nth(cursor.index.0).map_or(text.len(), |(byte, _)| byte);
    let [start, end] = selection.sorted_cursors();
    byte(start)..byte(end)
}

/// Returns the runs that reach into `bytes`.
fn runs_in(runs: &[SyntaxRun], bytes: Range<usize>) -> &[SyntaxRun] {
    let rest = &runs[runs.partition_point(|(run, _)| run.end <= bytes.start)..];
    &rest[..rest.partition_point(|(run, _)| run.start < bytes.end)]
}

/// A text with the kind of each of its parts.
pub struct Highlighted {
    pub file: Arc<SourceFile>,
    runs: Vec<SyntaxRun>,
}

impl Highlighted {
    pub fn new(file: Arc<SourceFile>) -> Self {
        Self { runs: highlight(&file), file }
    }

    /// Lays the text out with colours around `lines_in_view`, and with room under each of `annotated`.
    pub fn lay_out(&self, ui: &Ui, lines_in_view: &Range<usize>, annotated: &[usize]) -> Arc<Galley> {
        let mut galley = ui.painter().layout_job(self.colored(lines_in_view));
        if !annotated.is_empty() {
            let Galley { rows, rect, mesh_bounds, .. } = Arc::make_mut(&mut galley);
            for (index, row) in rows.iter_mut().enumerate() {
                row.pos.y += ANNOTATION_HEIGHT * annotated.partition_point(|line| *line <= index) as f32;
            }
            let added_height = ANNOTATION_HEIGHT * annotated.len() as f32;
            rect.max.y += added_height;
            mesh_bounds.max.y += added_height;
        }
        galley
    }

    fn colored(&self, lines: &Range<usize>) -> LayoutJob {
        let text = &self.file.text;
        let start = self.file.line_bytes(lines.start / COLORED_LINES * COLORED_LINES).start;
        let end = self.file.line_bytes((lines.end / COLORED_LINES + 1) * COLORED_LINES).start;
        let mut job = LayoutJob::default();
        let mut add = |bytes: Range<usize>, syntax| {
            let mut format = TextFormat::simple(theme::MONO, color(syntax));
            format.line_height = Some(ROW_HEIGHT);
            format.valign = egui::Align::Center;
            job.append(&text[bytes], 0.0, format);
        };
        add(0..start, Syntax::Plain);
        for (bytes, syntax) in runs_in(&self.runs, start..end) {
            add(bytes.start.max(start)..bytes.end.min(end), *syntax);
        }
        add(end..text.len(), Syntax::Plain);
        job
    }

    /// `galley` must be of this text, and `origin` is where it was drawn.
    pub fn page<'a>(&'a self, galley: &'a Galley, origin: Pos2) -> TextOnScreen<'a> {
        TextOnScreen { file: &self.file, runs: &self.runs, galley, origin }
    }
}

/// Where a file's text is on screen.
pub struct TextOnScreen<'a> {
    pub file: &'a Arc<SourceFile>,
    runs: &'a [SyntaxRun],
    galley: &'a Galley,
    origin: Pos2,
}

impl TextOnScreen<'_> {
    pub fn runs_in(&self, bytes: Range<usize>) -> &[SyntaxRun] {
        runs_in(self.runs, bytes)
    }

    /// Lines are counted from 1.
    pub fn line_at(&self, y: f32) -> usize {
        self.galley.rows.partition_point(|row| self.origin.y + row.pos.y <= y).max(1)
    }

    fn row(&self, line: usize) -> &egui::epaint::text::PlacedRow {
        &self.galley.rows[line.clamp(1, self.galley.rows.len()) - 1]
    }

    pub fn line_rect(&self, line: usize) -> Rect {
        self.row(line).rect().translate(self.origin.to_vec2())
    }

    /// Returns where `bytes` are, as far as they are on their first line.
    pub fn rect(&self, bytes: Range<usize>) -> Rect {
        let span = Span::new(self.file, bytes);
        let line = self.file.line_bytes(span.line());
        let x = |byte: usize| {
            let column = self.file.text[line.start..byte.min(line.end)].chars().count();
            self.origin.x + self.row(span.line()).x_offset(CharIndex(column))
        };
        Rect::from_x_y_ranges(x(span.bytes.start)..=x(span.bytes.end), self.line_rect(span.line()).y_range())
    }

    pub fn cursor_at(&self, at: Pos2) -> CCursor {
        self.galley.cursor_from_pos(at - self.origin)
    }

    /// Returns the shapes that go under the text: the matches among `lines`, and the faults.
    pub fn mark_shapes(&self, ui: &Ui, marks: &Marks, lines: &Range<usize>) -> Vec<Shape> {
        let bytes_in_view = self.file.line_bytes(lines.start).start..self.file.line_bytes(lines.end).start;
        let mut shapes = Vec::new();
        for bytes in marks.found.iter().filter(|bytes| bytes_in_view.contains(&bytes.start)) {
            shapes.push(Shape::rect_filled(self.rect(bytes.clone()), 2, theme::WARNING.gamma_multiply(0.25)));
        }
        for span in &marks.faults {
            let row = Rect::from_x_y_ranges(ui.clip_rect().x_range(), self.line_rect(span.line()).y_range());
            shapes.push(Shape::rect_filled(row, 0, theme::ERROR.gamma_multiply(0.12)));
            // After more typing the line is still right, but the columns may not be.
            if span.file.text == self.file.text {
                let rect = self.rect(span.bytes.clone());
                let columns = rect.left()..=rect.right().max(rect.left() + 6.0);
                shapes.push(Shape::hline(columns, rect.bottom() - 1.0, Stroke::new(1.5, theme::ERROR)));
            }
        }
        shapes
    }

    /// Numbers `lines`, and has `annotate` fill the room under those that have it.
    pub fn show_margins(
        &self,
        ui: &mut Ui,
        marks: &Marks,
        lines: Range<usize>,
        mut annotate: impl FnMut(&mut Ui, usize),
    ) {
        for line in lines {
            let number_at = pos2(self.origin.x - 10.0, self.line_rect(line).center().y);
            ui.painter().text(number_at, Align2::RIGHT_CENTER, line, theme::MONO, color(Syntax::Comment));
            if marks.annotated.binary_search(&line).is_err() {
                continue;
            }
            let bytes = self.file.line_bytes(line);
            let code_length = self.file.text[bytes.clone()].trim_start().len();
            let code = self.rect(bytes.end - code_length..bytes.end);
            let room = Rect::from_min_size(code.left_bottom(), vec2(4000.0, ANNOTATION_HEIGHT));
            let layout = egui::Layout::left_to_right(egui::Align::Center);
            let mut under = ui.new_child(egui::UiBuilder::new().id_salt(line).max_rect(room).layout(layout));
            under.spacing_mut().item_spacing.x = 4.0;
            under.spacing_mut().interact_size.y = ANNOTATION_HEIGHT - 2.0;
            annotate(&mut under, line);
            ui.expand_to_include_rect(under.min_rect());
        }
    }
}
