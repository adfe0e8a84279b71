//! The editor of one file's text: egui's text field, with indentation and numbers that can be dragged.

use std::ops::Range;
use std::sync::Arc;

use egui::text::CCursorRange;
use egui::{Event, Key, TextEdit, Ui};

use super::page::{Highlighted, Marks, TextOnScreen, selected_bytes, selection};
use super::scrub::Scrubber;
use crate::base::diagnostic::SourceFile;
use crate::studio::editor::indent::Selected;
use crate::studio::ui::model::Gesture;

const GUTTER: i8 = 40;
/// Laying out more than this would stall the window. Generated files can be this long.
const LARGEST_TEXT_BYTES: usize = 1 << 20;

/// A place that the editor is to scroll to.
pub enum Jump {
    Line(usize),
    /// These bytes are selected, and the keyboard stays where it is.
    Reveal(Range<usize>),
    /// These bytes are selected, and the editor takes the keyboard.
    Edit(Range<usize>),
}

/// The editor of whichever file is shown.
#[derive(Default)]
pub struct CodeEditor {
    /// This is what `text` started from.
    shown: Option<Arc<SourceFile>>,
    text: String,
    highlighted: Option<Highlighted>,
    lines_in_view: Range<usize>,
    scrubber: Scrubber,
    pub jump: Option<Jump>,
    pub cursor_line: usize,
}

impl CodeEditor {
    /// `annotate` fills the room under a line. Returns the new text if it was changed, and how that was done.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        file: &Arc<SourceFile>,
        marks: &Marks,
        annotate: impl FnMut(&mut Ui, usize),
    ) -> Option<(String, Gesture)> {
        if file.text.len() > LARGEST_TEXT_BYTES {
            ui.weak("This file is over 1 MiB, which is too large to edit here.");
            return None;
        }
        if !self.shown.as_ref().is_some_and(|shown| Arc::ptr_eq(shown, file)) {
            self.shown = Some(file.clone());
            self.text.clone_from(&file.text);
        }
        let id = egui::Id::unique(("code", &file.path));
        let has_indented = ui.memory(|memory| memory.has_focus(id)) && self.take_indenting_keys(ui, id);
        let room = ui.available_size();
        let area = egui::ScrollArea::both().id_salt(&file.path).auto_shrink(false);
        let gesture = area.show(ui, |ui| self.show_text(ui, id, file, room, marks, annotate)).inner;
        let gesture = gesture.or(has_indented.then_some(Gesture::Typing))?;
        Some((self.text.clone(), gesture))
    }

    /// Does the work of Enter and Tab, and keeps them from egui, whose Tab deletes the selection.
    ///
    /// Each of those keys comes in a pass of its own, so no typing that came before it is still waiting.
    fn take_indenting_keys(&mut self, ui: &Ui, id: egui::Id) -> bool {
        let mut commands: Vec<fn(Selected) -> Selected> = Vec::new();
        ui.input_mut(|input| {
            input.events.retain(|event| {
                let Event::Key { key, pressed: true, modifiers, .. } = event else { return true };
                match key {
                    Key::Enter if modifiers.is_none() => commands.push(Selected::new_line),
                    Key::Tab if modifiers.is_none() => commands.push(Selected::indent),
                    Key::Tab if modifiers.shift_only() => commands.push(Selected::outdent),
                    Key::Tab => {}
                    _ => return true,
                }
                false
            });
        });
        if commands.is_empty() {
            return false;
        }
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        let bytes = selected_bytes(&self.text, state.cursor.char_range().unwrap_or_default());
        let mut selected = Selected { text: std::mem::take(&mut self.text), bytes };
        for command in commands {
            selected = command(selected);
        }
        state.cursor.set_char_range(Some(selection(&selected.text, &selected.bytes)));
        state.store(ui.ctx(), id);
        self.jump = Some(Jump::Reveal(selected.bytes));
        self.text = selected.text;
        true
    }

    fn show_text(
        &mut self,
        ui: &mut Ui,
        id: egui::Id,
        file: &Arc<SourceFile>,
        room: egui::Vec2,
        marks: &Marks,
        annotate: impl FnMut(&mut Ui, usize),
    ) -> Option<Gesture> {
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _: f32| {
            self.highlighted.take_if(|old| old.file.path != file.path || old.file.text != text.as_str());
            let highlighted =
                self.highlighted.get_or_insert_with(|| Highlighted::new(file.with_text(text.as_str().into())));
            highlighted.lay_out(ui, &self.lines_in_view, &marks.annotated)
        };
        let under_text = ui.painter().add(egui::Shape::Noop);
        let frame = egui::Frame::new().inner_margin(egui::Margin { left: GUTTER, right: 12, top: 2, bottom: 40 });
        let field = TextEdit::multiline(&mut self.text).id(id).code_editor().frame(frame);
        let mut field = field.desired_width(room.x).min_size(room).layouter(&mut layouter).show(ui);
        let page = self.highlighted.as_ref()?.page(&field.galley, field.galley_pos);

        let lines = page.line_at(ui.clip_rect().top())..page.line_at(ui.clip_rect().bottom()) + 1;
        if self.lines_in_view != lines {
            self.lines_in_view = lines.clone();
            ui.ctx().request_repaint();
        }
        ui.painter().set(under_text, page.mark_shapes(ui, marks, &lines));
        page.show_margins(ui, marks, lines, annotate);
        if let Some(range) = field.cursor_range {
            self.cursor_line = field.galley.layout_from_cursor(range.primary).row + 1;
        }

        let scrubbed = self.scrubber.show(ui, &page, &field.response);
        if scrubbed.selection.is_some() || matches!(self.jump, Some(Jump::Edit(_))) {
            field.response.request_focus();
        }
        let jumped_to = self.jump.take().and_then(|jump| follow(ui, &page, jump));
        if let Some(range) = jumped_to.or(scrubbed.selection) {
            field.state.cursor.set_char_range(Some(range));
            field.state.store(ui.ctx(), id);
        }
        if let Some(text) = scrubbed.text {
            self.text = text;
            return Some(Gesture::Dragging);
        }
        field.response.changed().then_some(Gesture::Typing)
    }
}

/// Scrolls to where `jump` leads, and returns what is to be selected there.
fn follow(ui: &Ui, page: &TextOnScreen, jump: Jump) -> Option<CCursorRange> {
    match jump {
        Jump::Line(line) => {
            let gutter =
                egui::Rect::from_x_y_ranges(egui::Rangef::point(ui.min_rect().left()), page.line_rect(line).y_range());
            ui.scroll_to_rect(gutter, Some(egui::Align::Center));
            None
        }
        Jump::Reveal(bytes) | Jump::Edit(bytes) => {
            ui.scroll_to_rect(page.rect(bytes.clone()).expand(GUTTER.into()), None);
            Some(selection(&page.file.text, &bytes))
        }
    }
}
