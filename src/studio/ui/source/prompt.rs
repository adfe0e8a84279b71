//! A one-line field above the text, which asks for something and hands the keyboard back.

use egui::text::CCursorRange;
use egui::{Id, Key, Response, TextEdit, Ui};

use super::code::OpenFile;
use crate::studio::editor::TextSelection;
use crate::studio::ui::theme;

/// A field of one line.
#[derive(Default)]
pub struct PromptField {
    pub typed: String,
    wants_keyboard: bool,
}

/// A field on one pass, with the key that it was left by.
pub struct ShownField {
    pub response: Response,
    pub is_entered: bool,
    pub is_escaped: bool,
}

impl PromptField {
    /// Has the field take the keyboard with all of its text selected.
    pub fn focus(&mut self) {
        self.wants_keyboard = true;
    }

    /// Enter leaves the keyboard in the field.
    pub fn show(&mut self, ui: &mut Ui, label: &str, width: f32) -> ShownField {
        let id = Id::unique(("prompt", label));
        let field = TextEdit::singleline(&mut self.typed).id(id).hint_text(label).font(theme::MONO);
        let mut shown = field.desired_width(width).margin(4).show(ui);
        let response = shown.response.response.accessible_name(label);
        let was_left_by = |key| response.lost_focus() && ui.input(|input| input.key_pressed(key));
        let is_entered = was_left_by(Key::Enter);
        let is_escaped = was_left_by(Key::Escape);
        if self.wants_keyboard {
            shown.state.cursor.set_char_range(Some(CCursorRange::select_all_str(&self.typed)));
            shown.state.store(ui.ctx(), id);
        }
        if std::mem::take(&mut self.wants_keyboard) || is_entered {
            response.request_focus();
        }
        ShownField { response, is_entered, is_escaped }
    }
}

/// Returns the line that was typed, as "12" or as a message gives it, such as "12:5", with its column. Both count from 1.
fn parse_place(typed: &str) -> Option<(usize, usize)> {
    let typed = typed.trim().trim_start_matches(':');
    let (line, column) = typed.split_once(':').unwrap_or((typed, "1"));
    Some((line.parse().ok()?, column.parse().unwrap_or(1)))
}

/// Asks for a line, and goes to it as it is typed.
pub fn ask_for_line(ui: &mut Ui, field: &mut PromptField, file: &mut OpenFile) -> ShownField {
    let text = file.buffer.file().clone();
    let row = ui.horizontal(|ui| {
        let shown = field.show(ui, "Go to line", 110.0);
        ui.weak(format!("1 to {}", text.line_count()));
        shown
    });
    if let Some((line, column)) = parse_place(&field.typed)
        && row.inner.response.changed()
    {
        let line = text.line_bytes(line.min(text.line_count()));
        let offset = text.text[line.clone()].char_indices().nth(column.saturating_sub(1));
        file.jump_to(TextSelection::at(offset.map_or(line.end, |(offset, _)| line.start + offset)));
    }
    row.inner
}
