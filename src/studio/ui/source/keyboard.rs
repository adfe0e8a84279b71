//! What typing, the arrows, the clipboard and an input method do to the text.

use egui::{Event, ImeEvent, Key, Modifiers, Ui, pos2};

use super::scroll::{TextScroll, TextView};
use crate::base::files::text_of;
use crate::studio::editor::{EditBuffer, Motion, Stroke, TextSelection, line_at, lines, typing};

/// What the keyboard remembers from one key to the next.
#[derive(Default)]
pub struct TextKeyboard {
    /// Up and down keep to this distance from the left, as long as the cursor is still at this byte.
    goal: Option<(f32, usize)>,
    /// This was copied with nothing selected, so it is pasted as a line of its own.
    copied_line: Option<String>,
}

impl TextKeyboard {
    /// Returns whether the event was for the text.
    pub fn take(
        &mut self,
        ui: &Ui,
        event: &Event,
        view: TextView,
        buffer: &mut EditBuffer,
        scroll: &mut TextScroll,
    ) -> bool {
        let notation = buffer.highlighter().notation;
        match event {
            // A line end comes as the Enter key.
            Event::Text(text) | Event::Ime(ImeEvent::Commit(text)) if text.starts_with(['\n', '\r']) => return false,
            Event::Text(typed) => buffer.apply(Stroke::Typing, |selected| typing::character(selected, typed, notation)),
            Event::Ime(ImeEvent::Preedit { text, .. }) => buffer.compose(text),
            Event::Ime(ImeEvent::Commit(text)) => buffer.commit(&text_of(text.as_bytes())),
            Event::Copy => self.copy(ui, buffer),
            Event::Cut => {
                self.copy(ui, buffer);
                if buffer.selection().is_empty() {
                    buffer.apply(Stroke::Command, lines::delete);
                } else {
                    buffer.apply(Stroke::Command, |selected| selected.insert(""));
                }
            }
            Event::Paste(pasted) => self.paste(&text_of(pasted.as_bytes()), buffer),
            Event::Key { key, pressed: true, modifiers, .. } => {
                return edit(*key, *modifiers, buffer) || self.travel(*key, *modifiers, view, buffer, scroll);
            }
            _ => return false,
        }
        true
    }

    fn copy(&mut self, ui: &Ui, buffer: &EditBuffer) {
        let selection = buffer.selection();
        let text = buffer.text();
        self.copied_line = selection.is_empty().then(|| format!("{}\n", &text[line_at(text, selection.cursor)]));
        ui.copy_text(self.copied_line.clone().unwrap_or_else(|| text[selection.bytes()].to_owned()));
    }

    fn paste(&self, pasted: &str, buffer: &mut EditBuffer) {
        let is_line = self.copied_line.as_deref() == Some(pasted) && buffer.selection().is_empty();
        buffer.apply(Stroke::Command, |mut selected| {
            if !is_line {
                return selected.insert(pasted);
            }
            let start = selected.lines().start;
            selected.splice(start..start, pasted);
            selected
        });
    }

    /// Moves the cursor, if `key` is one that does.
    fn travel(
        &mut self,
        key: Key,
        modifiers: Modifiers,
        view: TextView,
        buffer: &mut EditBuffer,
        scroll: &mut TextScroll,
    ) -> bool {
        let selection = buffer.selection();
        let page_rows = (view.rect.height() / view.typesetter.row_height) as isize - 2;
        let cursor = match (motion_for(key, modifiers), key) {
            (Some(Motion::Left), _) if !modifiers.shift && !selection.is_empty() => selection.bytes().start,
            (Some(Motion::Right), _) if !modifiers.shift && !selection.is_empty() => selection.bytes().end,
            (Some(motion), _) => motion.from(buffer.text(), selection.cursor),
            (None, Key::ArrowUp) => self.climb(-1, view, buffer),
            (None, Key::ArrowDown) => self.climb(1, view, buffer),
            (None, Key::PageUp | Key::PageDown) => {
                let rows = if key == Key::PageUp { -page_rows } else { page_rows };
                scroll.down += rows as f32 * view.typesetter.row_height;
                self.climb(rows, view, buffer)
            }
            (None, _) => return false,
        };
        buffer.select(TextSelection { anchor: if modifiers.shift { selection.anchor } else { cursor }, cursor });
        true
    }

    /// Returns the place that is `rows` under the cursor on screen.
    fn climb(&mut self, rows: isize, view: TextView, buffer: &EditBuffer) -> usize {
        let text = buffer.highlighter();
        let cursor = buffer.selection().cursor;
        let mut line = view.typesetter.line(text, buffer.line_of(cursor));
        let caret = line.caret(cursor);
        let x = self.goal.filter(|(_, byte)| *byte == cursor).map_or(caret.left(), |(x, _)| x);
        let mut y = caret.center().y + rows as f32 * view.typesetter.row_height;
        while y < 0.0 && line.number > 1 {
            line = view.typesetter.line(text, line.number - 1);
            y += line.rect().height();
        }
        while y > line.rect().height() && line.number < text.file.line_count() {
            y -= line.rect().height();
            line = view.typesetter.line(text, line.number + 1);
        }
        let byte = match y {
            ..0.0 => 0,
            _ if y > line.rect().height() => line.bytes.end,
            _ => line.byte_at(pos2(x, y)),
        };
        self.goal = Some((x, byte));
        byte
    }
}

/// On macOS, Option goes by words and Cmd to the ends. Elsewhere Ctrl goes by words.
fn motion_for(key: Key, modifiers: Modifiers) -> Option<Motion> {
    let is_by_word = modifiers.alt || modifiers.command;
    Some(match key {
        Key::ArrowLeft | Key::Backspace if modifiers.mac_cmd => Motion::Home,
        Key::ArrowRight | Key::Delete if modifiers.mac_cmd => Motion::End,
        Key::ArrowUp if modifiers.mac_cmd => Motion::Top,
        Key::ArrowDown if modifiers.mac_cmd => Motion::Bottom,
        Key::ArrowLeft | Key::Backspace if is_by_word => Motion::WordLeft,
        Key::ArrowRight | Key::Delete if is_by_word => Motion::WordRight,
        Key::ArrowLeft | Key::Backspace => Motion::Left,
        Key::ArrowRight | Key::Delete => Motion::Right,
        Key::Home if modifiers.command => Motion::Top,
        Key::End if modifiers.command => Motion::Bottom,
        Key::Home => Motion::Home,
        Key::End => Motion::End,
        _ => return None,
    })
}

/// Changes the text, if `key` is one that does.
fn edit(key: Key, modifiers: Modifiers, buffer: &mut EditBuffer) -> bool {
    match (key, motion_for(key, modifiers)) {
        (Key::Enter, _) if !modifiers.command && !modifiers.alt => buffer.apply(Stroke::Typing, typing::new_line),
        (Key::Tab, _) if modifiers.is_none() => buffer.apply(Stroke::Command, typing::tab),
        (Key::Backspace, Some(Motion::Left)) => buffer.apply(Stroke::Deleting, typing::backspace),
        (Key::Backspace | Key::Delete, Some(motion)) => {
            buffer.apply(Stroke::Deleting, |selected| typing::delete(selected, motion));
        }
        _ => return false,
    }
    true
}
