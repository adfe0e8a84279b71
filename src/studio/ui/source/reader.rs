//! The editor as a screen reader meets it.
//!
//! Its value is the whole text. The rows that a reader steps through are those of the cursor's *section*, since to
//! describe every row would be to lay out the whole file on each frame.

use std::ops::Range;

use egui::accesskit::{Action, ActionData, TextPosition};
use egui::emath::TSTransform;
use egui::text::{CCursor, CCursorRange, LayoutJob, TextFormat};
use egui::text_selection::accesskit_text::update_accesskit_for_text_widget;
use egui::{Id, Role, Ui, vec2};

use super::page::{TextOnScreen, Typesetter};
use super::tabs::file_name;
use crate::base::files::text_of;
use crate::studio::editor::{EditBuffer, Stroke, TextSelection};

const SECTION_LINES: usize = 200;
/// egui describes a row in pieces of this many characters.
const PIECE_LENGTH: usize = 255;

/// Returns the numbers of the lines that are described.
fn section(buffer: &EditBuffer) -> Range<usize> {
    let first = (buffer.line_of(buffer.selection().cursor) - 1) / SECTION_LINES * SECTION_LINES + 1;
    first..(first + SECTION_LINES).min(buffer.file().line_count() + 1)
}

/// Describes the editor `id`, if a screen reader is listening.
pub fn describe(ui: &Ui, id: Id, buffer: &EditBuffer, typesetter: &Typesetter, page: &TextOnScreen) {
    let is_heard = ui.ctx().accesskit_node_builder(id, |node| {
        node.set_role(Role::MultilineTextInput);
        node.set_label(format!("Source of {}", file_name(&buffer.file().path)));
        node.set_value(buffer.text());
        for action in [Action::SetValue, Action::ReplaceSelectedText, Action::SetTextSelection] {
            node.add_action(action);
        }
    });
    if is_heard.is_none() {
        return;
    }
    let lines = section(buffer);
    let bytes = buffer.file().line_bytes(lines.start).start..buffer.file().line_bytes(lines.end - 1).end;
    let format = TextFormat {
        font_id: typesetter.font.clone(),
        line_height: Some(typesetter.row_height),
        ..TextFormat::default()
    };
    let galley = ui.painter().layout_job(LayoutJob::simple_format(buffer.text()[bytes.clone()].into(), format));

    let selection = buffer.selection();
    let cursor =
        |byte: usize| CCursor::new(buffer.text()[bytes.start..byte.clamp(bytes.start, bytes.end)].chars().count());
    let range = CCursorRange::two(cursor(selection.anchor), cursor(selection.cursor));
    // The rows are placed so that the cursor's is where it is on screen, for a magnifier to follow.
    let line = page.line(buffer.line_of(selection.cursor)).unwrap_or(&page.lines[0]);
    let above = (line.number as f32 - lines.start as f32) * typesetter.row_height;
    let placement = TSTransform::from_translation(line.origin.to_vec2() - vec2(0.0, above));
    update_accesskit_for_text_widget(ui.ctx(), id, Some(range), placement, &galley);
}

/// Does what a screen reader has asked of the editor `id`. Returns whether it asked anything.
pub fn obey(ui: &Ui, id: Id, buffer: &mut EditBuffer) -> bool {
    let mut requests = Vec::new();
    for action in [Action::SetValue, Action::SetTextSelection, Action::ReplaceSelectedText] {
        ui.input(|input| requests.extend(input.accesskit_action_requests(id, action).cloned()));
    }
    for request in &requests {
        match &request.data {
            Some(ActionData::Value(value)) => {
                let bytes = if request.action == Action::SetValue {
                    0..buffer.text().len()
                } else {
                    buffer.selection().bytes()
                };
                buffer.apply(Stroke::Command, |selected| selected.replace(bytes, &text_of(value.as_bytes())));
            }
            Some(ActionData::SetTextSelection(wanted)) => {
                if let Some((anchor, cursor)) =
                    byte_at(id, buffer, wanted.anchor).zip(byte_at(id, buffer, wanted.focus))
                {
                    buffer.select(TextSelection { anchor, cursor });
                }
            }
            _ => {}
        }
    }
    !requests.is_empty()
}

fn byte_at(id: Id, buffer: &EditBuffer, position: TextPosition) -> Option<usize> {
    section(buffer).enumerate().find_map(|(row, number)| {
        let line = buffer.file().line_bytes(number);
        let mut pieces = 0..=line.len() / PIECE_LENGTH;
        let piece = pieces.find(|piece| id.with(row).with(*piece).accesskit_id() == position.node)?;
        let mut offsets = buffer.text()[line.start..].char_indices();
        let offset = offsets.nth(piece * PIECE_LENGTH + position.character_index);
        Some(offset.map_or(buffer.text().len(), |(offset, _)| line.start + offset))
    })
}
