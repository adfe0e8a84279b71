//! The lines of a file that are in view, laid out. No other line is ever measured, so a long file costs no more.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use egui::text::{CharIndex, LayoutJob, TextFormat};
use egui::{Color32, FontId, Galley, Painter, Pos2, Rect, Ui, vec2};

use crate::base::diagnostic::SourceFile;
use crate::language::{Swatch, swatches_in};
use crate::shader::{Highlighter, Syntax, SyntaxRun};
use crate::studio::editor::indentation;
use crate::studio::ui::theme;

const ROW_HEIGHT_PER_FONT_SIZE: f32 = 1.42;

pub fn syntax_color(syntax: Syntax) -> Color32 {
    match syntax {
        Syntax::Plain => theme::TEXT,
        Syntax::Keyword => Color32::from_rgb(198, 150, 245),
        Syntax::Call => Color32::from_rgb(130, 185, 255),
        Syntax::BuiltIn => Color32::from_rgb(110, 210, 200),
        Syntax::Literal => Color32::from_rgb(235, 175, 120),
        Syntax::Comment => Color32::from_rgb(135, 140, 152),
    }
}

/// What is around the text: the room that the pane wants for what it draws there, and what is behind.
#[derive(Default)]
pub struct Surroundings {
    /// This is the height that is left free under a line, by its number.
    pub under: BTreeMap<usize, f32>,
    /// This is the width that is left free before the line numbers.
    pub left: f32,
    /// This is the width that is left free after the text.
    pub right: f32,
    /// These lines take at least this much height, with the room under them.
    pub least_heights: BTreeMap<usize, f32>,
    /// Nothing is painted behind the text but the picture, so each line needs a backing.
    pub is_over_picture: bool,
}

/// Lays out any one line.
pub struct Typesetter<'a> {
    painter: Painter,
    pub around: &'a Surroundings,
    pub font: FontId,
    pub row_height: f32,
    pub character_width: f32,
    pub wrap_width: Option<f32>,
}

impl<'a> Typesetter<'a> {
    pub fn new(ui: &Ui, font_size: f32, around: &'a Surroundings) -> Self {
        let font = FontId::monospace(font_size);
        Self {
            painter: ui.painter().clone(),
            around,
            character_width: ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0')),
            row_height: (font_size * ROW_HEIGHT_PER_FONT_SIZE).round(),
            font,
            wrap_width: None,
        }
    }

    pub fn pixels_per_point(&self) -> f32 {
        self.painter.pixels_per_point()
    }

    /// Lays out line `number` with its top left corner at the origin.
    pub fn line(&self, text: &Highlighter, number: usize) -> LaidLine {
        let bytes = text.file.line_bytes(number);
        let runs = text.line(number);
        let swatches = swatches_of(&text.file, &bytes, &runs);
        let format = |syntax| TextFormat {
            line_height: Some(self.row_height),
            valign: egui::Align::Center,
            ..TextFormat::simple(self.font.clone(), syntax_color(syntax))
        };
        let mut job = LayoutJob { keep_trailing_whitespace: true, ..LayoutJob::default() };
        for (run, syntax) in &runs {
            let has_swatch = swatches.iter().any(|swatch| run.contains(&swatch.bytes.start));
            job.append(&text.file.text[run.clone()], if has_swatch { self.row_height } else { 0.0 }, format(*syntax));
        }
        if runs.is_empty() {
            job.append("", 0.0, format(Syntax::Plain));
        }
        if let Some(width) = self.wrap_width {
            let columns = indentation(&job.text).replace('\t', "    ").len() + 2;
            job.wrap.max_width = width;
            job.sections[0].wrap_indent = (columns as f32 * self.character_width).min(width / 2.0);
        }
        let galley = self.painter.layout_job(job);
        let of_line = |heights: &BTreeMap<usize, f32>| heights.get(&number).copied().unwrap_or(0.0);
        let room_under = of_line(&self.around.under).max(of_line(&self.around.least_heights) - galley.size().y);
        LaidLine { file: text.file.clone(), number, bytes, runs, swatches, galley, origin: Pos2::ZERO, room_under }
    }
}

/// Returns the colours in one line, apart from those in comments.
fn swatches_of(file: &SourceFile, line: &Range<usize>, runs: &[SyntaxRun]) -> Vec<Swatch> {
    let mut swatches = swatches_in(&file.path, &file.text[line.clone()]);
    for swatch in &mut swatches {
        swatch.bytes = line.start + swatch.bytes.start..line.start + swatch.bytes.end;
    }
    swatches.retain(|swatch| {
        runs.iter().any(|(run, syntax)| run.contains(&swatch.bytes.start) && *syntax != Syntax::Comment)
    });
    swatches
}

/// One line of a file, which takes several rows if it wraps.
pub struct LaidLine {
    file: Arc<SourceFile>,
    /// Lines are counted from 1.
    pub number: usize,
    pub bytes: Range<usize>,
    pub runs: Vec<SyntaxRun>,
    /// Each of these colours has a square of room before it.
    pub swatches: Vec<Swatch>,
    pub galley: Arc<Galley>,
    pub origin: Pos2,
    pub room_under: f32,
}

impl LaidLine {
    pub fn text(&self) -> &str {
        &self.file.text[self.bytes.clone()]
    }

    /// This includes the room under the line.
    pub fn height(&self) -> f32 {
        self.galley.size().y + self.room_under
    }

    pub fn rect(&self) -> Rect {
        self.galley.rect.translate(self.origin.to_vec2())
    }

    /// Returns the room under the line, from where its code starts as far as `right`.
    pub fn rect_under(&self, right: f32) -> Rect {
        let left = self.caret(self.bytes.start + indentation(self.text()).len()).left();
        Rect::from_x_y_ranges(left..=right.max(left), self.rect().bottom()..=self.rect().bottom() + self.room_under)
    }

    pub fn swatch_rect(&self, swatch: &Swatch) -> Rect {
        let run = self.runs.iter().find(|(run, _)| run.contains(&swatch.bytes.start));
        let caret = self.caret(run.map_or(swatch.bytes.start, |(run, _)| run.start));
        Rect::from_center_size(
            caret.center() - vec2(caret.height() / 2.0, 0.0),
            egui::Vec2::splat((0.65 * caret.height()).round()),
        )
    }

    fn column(&self, byte: usize) -> usize {
        let length = self.text().floor_char_boundary(byte.saturating_sub(self.bytes.start));
        self.text()[..length].chars().count()
    }

    /// Returns each row's place on screen, with the line's columns that are on it.
    fn rows(&self) -> impl Iterator<Item = (&egui::epaint::text::Row, Rect, Range<usize>)> {
        let mut end = 0;
        self.galley.rows.iter().map(move |placed| {
            let start = end;
            end += placed.glyphs.len();
            (&*placed.row, placed.rect().translate(self.origin.to_vec2()), start..end)
        })
    }

    /// Returns where the cursor is drawn when it is at `byte`. Where a line wraps, that is on the later row.
    pub fn caret(&self, byte: usize) -> Rect {
        let column = self.column(byte);
        let Some((row, rect, columns)) = self.rows().take_while(|(_, _, columns)| columns.start <= column).last()
        else {
            return self.rect();
        };
        let x = rect.left() + row.x_offset(CharIndex(column - columns.start));
        Rect::from_x_y_ranges(x..=x, rect.y_range())
    }

    /// Returns a rectangle for each row of this line that has some of `bytes`.
    pub fn rects(&self, bytes: &Range<usize>) -> Vec<Rect> {
        let first = self.column(bytes.start);
        let last = self.column(bytes.end);
        let mut rects = Vec::new();
        for (row, rect, columns) in self.rows() {
            let glyphs = row
                .glyphs
                .get(first.saturating_sub(columns.start)..last.clamp(columns.start, columns.end) - columns.start);
            if let Some((first, last)) = glyphs.and_then(|glyphs| glyphs.first().zip(glyphs.last())) {
                rects.push(Rect::from_x_y_ranges(
                    rect.left() + first.pos.x..=rect.left() + last.max_x(),
                    rect.y_range(),
                ));
            }
        }
        rects
    }

    pub fn covers(&self, bytes: &Range<usize>, at: Pos2) -> bool {
        self.rects(bytes).iter().any(|rect| rect.contains(at))
    }

    /// Returns the place between two characters that is nearest to `at`.
    pub fn byte_at(&self, at: Pos2) -> usize {
        let above = self.rows().skip(1).take_while(|(_, rect, _)| rect.top() <= at.y).count();
        let Some((row, rect, columns)) = self.rows().nth(above) else { return self.bytes.start };
        // The end of a row that wraps is the start of the next.
        let is_wrapped = above + 1 < self.galley.rows.len();
        let column = row.char_at(at.x - rect.left()).0.min(columns.len().saturating_sub(is_wrapped.into()));
        let offset = self.text().char_indices().nth(columns.start + column).map(|(offset, _)| offset);
        offset.map_or(self.bytes.end, |offset| self.bytes.start + offset)
    }
}

/// The lines that are in view, where they are on screen.
pub struct TextOnScreen {
    /// There is always at least one line, and they follow each other.
    pub lines: Vec<LaidLine>,
    /// This is the whole editor.
    pub rect: Rect,
    /// This is the part of it after the line numbers.
    pub text_rect: Rect,
}

impl TextOnScreen {
    /// Lays out lines from number `first`, which has its corner at `origin`, until `rect` is full.
    pub fn new(typesetter: &Typesetter, text: &Highlighter, first: usize, mut origin: Pos2, rects: [Rect; 2]) -> Self {
        let [rect, text_rect] = rects;
        let mut lines = Vec::new();
        for number in first..=text.file.line_count() {
            let line = LaidLine { origin, ..typesetter.line(text, number) };
            origin += vec2(0.0, line.height());
            lines.push(line);
            if origin.y >= rect.bottom() {
                break;
            }
        }
        Self { lines, rect, text_rect }
    }

    pub fn line(&self, number: usize) -> Option<&LaidLine> {
        self.lines.get(number.checked_sub(self.lines[0].number)?)
    }

    /// Returns the line at this height, or the nearest.
    pub fn line_at(&self, y: f32) -> &LaidLine {
        &self.lines[self.lines.partition_point(|line| line.origin.y <= y).saturating_sub(1)]
    }

    /// Returns where the cursor is drawn when it is at `byte`, if that line is in view.
    pub fn caret(&self, byte: usize) -> Option<Rect> {
        let line = self.lines.iter().find(|line| (line.bytes.start..=line.bytes.end).contains(&byte))?;
        Some(line.caret(byte))
    }

    /// Returns the rectangles of as much of `bytes` as is in view.
    pub fn rects(&self, bytes: &Range<usize>) -> Vec<Rect> {
        let touched = self.lines.iter().filter(|line| line.bytes.start < bytes.end && bytes.start < line.bytes.end);
        touched.flat_map(|line| line.rects(bytes)).collect()
    }

    pub fn bytes(&self) -> Range<usize> {
        self.lines[0].bytes.start..self.line_at(f32::INFINITY).bytes.end
    }

    pub fn bottom(&self) -> f32 {
        let last = self.line_at(f32::INFINITY);
        last.origin.y + last.height()
    }

    /// Returns what is filled behind a line over the picture: its number and its text.
    pub fn backing(&self, line: &LaidLine) -> Rect {
        let right = if line.bytes.is_empty() { self.text_rect.left() } else { line.rect().right() + 6.0 };
        let columns = self.rect.left()..=right.clamp(self.text_rect.left(), self.rect.right());
        Rect::from_x_y_ranges(columns, line.rect().y_range())
    }
}
