//! The text of one file: colours, line numbers, marks, and room under the lines that have values to show.

use std::ops::Range;
use std::sync::Arc;

use egui::text::{CCursor, CCursorRange, CharIndex, LayoutJob, TextFormat};
use egui::{Align2, Color32, Event, Galley, Key, Pos2, Rect, Stroke, TextEdit, Ui, pos2, vec2};

use super::scrub::Scrubber;
use crate::base::diagnostic::{SourceFile, Span};
use crate::shader::{Syntax, highlight};
use crate::studio::ui::theme;

const ROW_HEIGHT: f32 = 17.0;
const ANNOTATION_HEIGHT: f32 = 19.0;
const GUTTER: i8 = 40;
/// Only the lines in view are coloured, rounded out to this many so that scrolling seldom lays them out again.
const COLORED_LINES: usize = 128;
/// Laying out more would stall the window. Generated files can be this long.
const LARGEST_TEXT: usize = 1 << 20;

pub type Run = (Range<usize>, Syntax);

pub struct Marks<'a> {
    pub faults: Vec<&'a Span>,
    pub found: &'a [Range<usize>],
    /// The lines, from 1 and in order, that have something under them.
    pub annotated: Vec<usize>,
}

#[derive(Default)]
pub struct CodeEditor {
    /// What `text` started from.
    shown: Option<Arc<SourceFile>>,
    text: String,
    colored: Option<(Arc<SourceFile>, Vec<Run>)>,
    lines_in_view: Range<usize>,
    scrubber: Scrubber,
    pub scroll_to: Option<usize>,
    /// Bytes to select and scroll to, and whether to take the keyboard too.
    pub select: Option<(Range<usize>, bool)>,
    pub cursor_line: usize,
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

/// Where a file's text is on screen.
pub struct Page<'a> {
    pub file: &'a Arc<SourceFile>,
    pub runs: &'a [Run],
    galley: &'a Galley,
    origin: Pos2,
}

impl Page<'_> {
    pub fn line_at(&self, y: f32) -> usize {
        self.galley.rows.partition_point(|row| self.origin.y + row.pos.y <= y).max(1)
    }

    fn line_rect(&self, line: usize) -> Rect {
        self.galley.rows[line.clamp(1, self.galley.rows.len()) - 1].rect().translate(self.origin.to_vec2())
    }

    /// As far as `bytes` are on their first line.
    pub fn rect(&self, bytes: Range<usize>) -> Rect {
        let span = Span::new(self.file, bytes);
        let (line, row) =
            (self.file.line_bytes(span.line()), &self.galley.rows[span.line().min(self.galley.rows.len()) - 1]);
        let x = |byte: usize| {
            self.origin.x + row.x_offset(CharIndex(self.file.text[line.start..byte.min(line.end)].chars().count()))
        };
        Rect::from_x_y_ranges(x(span.bytes.start)..=x(span.bytes.end), self.line_rect(span.line()).y_range())
    }

    pub fn cursor_at(&self, at: Pos2) -> CCursor {
        self.galley.cursor_from_pos(at - self.origin)
    }
}

pub fn selection(text: &str, bytes: &Range<usize>) -> CCursorRange {
    let [start, end] =
        [bytes.start, bytes.end].map(|byte| CCursor::new(text[..text.floor_char_boundary(byte)].chars().count()));
    CCursorRange::two(start, end)
}

impl CodeEditor {
    /// `annotate` fills the room under a line. Returns the new text if it was changed, and whether that was by typing.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        file: &Arc<SourceFile>,
        marks: &Marks,
        annotate: impl FnMut(&mut Ui, usize),
    ) -> Option<(String, bool)> {
        if file.text.len() > LARGEST_TEXT {
            ui.weak("This file is over 1 MiB, which is too large to edit here.");
            return None;
        }
        if self.shown.replace(file.clone()).is_none_or(|shown| !Arc::ptr_eq(&shown, file)) {
            self.text.clone_from(&file.text);
        }
        let (id, room) = (egui::Id::unique(("code", &file.path)), ui.available_size());
        if ui.memory(|memory| memory.has_focus(id)) {
            self.indent_like_an_editor(ui, id);
        }
        let area = egui::ScrollArea::both().id_salt(&file.path).auto_shrink(false);
        area.show(ui, |ui| self.show_text(ui, id, file, room, marks, annotate)).inner
    }

    /// Enter keeps the line's indent, and Tab types what the file is indented with.
    fn indent_like_an_editor(&self, ui: &Ui, id: egui::Id) {
        let range = TextEdit::load_state(ui.ctx(), id).and_then(|state| state.cursor.char_range());
        let Some(range) =
            range.filter(|_| ui.input(|input| input.key_pressed(Key::Enter) || input.key_pressed(Key::Tab)))
        else {
            return;
        };
        let before: String = self.text.chars().take(range.sorted_cursors()[0].index.0).collect();
        let line = before.rsplit('\n').next().unwrap_or_default();
        let step = if self.text.contains("\n\t") { "\t" } else { "    " };
        let indent =
            [&line[..line.len() - line.trim_start().len()], if line.ends_with('{') { step } else { "" }].concat();
        ui.input_mut(|input| {
            for event in &mut input.events {
                *event = match event {
                    Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if modifiers.is_none() => {
                        Event::Paste(format!("\n{indent}"))
                    }
                    Event::Key { key: Key::Tab, pressed: true, modifiers, .. } if modifiers.is_none() => {
                        Event::Text(step.into())
                    }
                    _ => continue,
                };
            }
        });
    }

    fn show_text(
        &mut self,
        ui: &mut Ui,
        id: egui::Id,
        file: &Arc<SourceFile>,
        room: egui::Vec2,
        marks: &Marks,
        annotate: impl FnMut(&mut Ui, usize),
    ) -> Option<(String, bool)> {
        let Self { text, colored, lines_in_view, .. } = self;
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _: f32| {
            colored.take_if(|(old, _)| old.path != file.path || old.text != text.as_str());
            let (file, runs) = colored.get_or_insert_with(|| {
                let file = file.with_text(text.as_str().into());
                (file.clone(), highlight(&file))
            });
            with_room(ui.painter().layout_job(colored_job(file, runs, lines_in_view)), &marks.annotated)
        };
        let under_text = ui.painter().add(egui::Shape::Noop);
        let frame = egui::Frame::new().inner_margin(egui::Margin { left: GUTTER, right: 12, top: 2, bottom: 40 });
        let editor = TextEdit::multiline(text).id(id).code_editor().frame(frame).desired_width(room.x).min_size(room);
        let mut shown = editor.layouter(&mut layouter).show(ui);
        let (file, runs) = self.colored.as_ref()?;
        let page = Page { file, runs, galley: &shown.galley, origin: shown.galley_pos };

        let view = page.line_at(ui.clip_rect().top())..page.line_at(ui.clip_rect().bottom()) + 1;
        if std::mem::replace(&mut self.lines_in_view, view.clone()) != view {
            ui.ctx().request_repaint();
        }
        ui.painter().set(under_text, mark_shapes(ui, &page, marks, &view));
        show_margins(ui, &page, marks, view, annotate);
        self.cursor_line =
            shown.cursor_range.map_or(self.cursor_line, |range| page.galley.layout_from_cursor(range.primary).row + 1);

        let scrubbed = self.scrubber.show(ui, &page, &shown.response);
        let mut selected = scrubbed.selection.map(|range| (range, true));
        if let Some(line) = self.scroll_to.take() {
            ui.scroll_to_rect(
                page.line_rect(line).with_max_x(page.origin.x).with_min_x(ui.min_rect().left()),
                Some(egui::Align::Center),
            );
        } else if let Some((bytes, takes_keyboard)) = self.select.take() {
            ui.scroll_to_rect(page.rect(bytes.clone()).expand(GUTTER.into()), None);
            selected = Some((selection(&file.text, &bytes), takes_keyboard));
        }
        if let Some((range, takes_keyboard)) = selected {
            shown.state.cursor.set_char_range(Some(range));
            shown.state.store(ui.ctx(), id);
            if takes_keyboard {
                shown.response.request_focus();
            }
        }
        let is_typed = scrubbed.text.is_none();
        scrubbed.text.into_iter().for_each(|text| self.text = text);
        (!is_typed || shown.response.changed()).then(|| (self.text.clone(), is_typed))
    }
}

fn colored_job(file: &SourceFile, runs: &[Run], lines: &Range<usize>) -> LayoutJob {
    let [first, last] = [lines.start / COLORED_LINES * COLORED_LINES, (lines.end / COLORED_LINES + 1) * COLORED_LINES];
    let (start, end, mut job) = (file.line_bytes(first).start, file.line_bytes(last).start, LayoutJob::default());
    let mut add = |bytes: Range<usize>, syntax| {
        let format = TextFormat {
            line_height: Some(ROW_HEIGHT),
            valign: egui::Align::Center,
            ..TextFormat::simple(theme::MONO, color(syntax))
        };
        job.append(&file.text[bytes], 0.0, format);
    };
    add(0..start, Syntax::Plain);
    for (bytes, syntax) in
        runs[runs.partition_point(|(bytes, _)| bytes.end <= start)..].iter().take_while(|(bytes, _)| bytes.start < end)
    {
        add(bytes.start.max(start)..bytes.end.min(end), *syntax);
    }
    add(end..file.text.len(), Syntax::Plain);
    job
}

/// Moves rows down, to leave room under each of `lines`.
fn with_room(mut galley: Arc<Galley>, lines: &[usize]) -> Arc<Galley> {
    if !lines.is_empty() {
        let Galley { rows, rect, mesh_bounds, .. } = Arc::make_mut(&mut galley);
        for (index, row) in rows.iter_mut().enumerate() {
            row.pos.y += ANNOTATION_HEIGHT * lines.partition_point(|line| *line <= index) as f32;
        }
        [rect, mesh_bounds].into_iter().for_each(|bounds| bounds.max.y += ANNOTATION_HEIGHT * lines.len() as f32);
    }
    galley
}

fn mark_shapes(ui: &Ui, page: &Page, marks: &Marks, view: &Range<usize>) -> Vec<egui::Shape> {
    let (start, end) = (page.file.line_bytes(view.start).start, page.file.line_bytes(view.end).start);
    let found = marks.found.iter().filter(|bytes| (start..end).contains(&bytes.start));
    let mut shapes: Vec<_> = found
        .map(|bytes| egui::Shape::rect_filled(page.rect(bytes.clone()), 2, theme::WARNING.gamma_multiply(0.25)))
        .collect();
    for span in &marks.faults {
        let row = Rect::from_x_y_ranges(ui.clip_rect().x_range(), page.line_rect(span.line()).y_range());
        shapes.push(egui::Shape::rect_filled(row, 0, theme::ERROR.gamma_multiply(0.12)));
        if span.file.text == page.file.text {
            let rect = page.rect(span.bytes.clone());
            shapes.push(egui::Shape::hline(
                rect.left()..=rect.right().max(rect.left() + 6.0),
                rect.bottom() - 1.0,
                Stroke::new(1.5, theme::ERROR),
            ));
        }
    }
    shapes
}

fn show_margins(ui: &mut Ui, page: &Page, marks: &Marks, view: Range<usize>, mut annotate: impl FnMut(&mut Ui, usize)) {
    for line in view {
        let row = page.line_rect(line);
        ui.painter().text(
            pos2(page.origin.x - 10.0, row.center().y),
            Align2::RIGHT_CENTER,
            line,
            theme::MONO,
            color(Syntax::Comment),
        );
        if marks.annotated.binary_search(&line).is_ok() {
            let bytes = page.file.line_bytes(line);
            let code = page.rect(bytes.end - page.file.text[bytes.clone()].trim_start().len()..bytes.end);
            let room = Rect::from_min_size(code.left_bottom(), vec2(4000.0, ANNOTATION_HEIGHT));
            let mut under = ui.new_child(
                egui::UiBuilder::new()
                    .id_salt(line)
                    .max_rect(room)
                    .layout(egui::Layout::left_to_right(egui::Align::Center)),
            );
            (under.spacing_mut().item_spacing.x, under.spacing_mut().interact_size.y) = (4.0, ANNOTATION_HEIGHT - 2.0);
            annotate(&mut under, line);
            ui.expand_to_include_rect(under.min_rect());
        }
    }
}
