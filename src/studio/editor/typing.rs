//! What a character, Enter, Tab, Backspace and Delete do to a text.
//!
//! A bracket is closed by itself, and typing the closing one steps over it. So a text that is typed out in full never
//! gains a bracket.

use super::brackets::{BRACES, BracketPair, Brackets};
use super::lines;
use super::motion::Motion;
use super::selected::{Selected, TextSelection, indentation, line_at};
use crate::shader::Notation;

/// Types the text of one key.
pub fn character(selected: Selected, typed: &str, notation: Notation) -> Selected {
    let &[byte] = typed.as_bytes() else { return selected.insert(typed) };
    let Some(pair) = BracketPair::of(byte) else { return selected.insert(typed) };
    if !selected.selection.is_empty() {
        return if byte == pair.open { surround(selected, pair) } else { selected.insert(typed) };
    }
    let cursor = selected.selection.cursor;
    let comments = notation.comments(&selected.text);
    let brackets = Brackets { text: &selected.text, comments: &comments };
    if cursor > 0 && brackets.is_in_comment(cursor - 1) {
        return selected.insert(typed);
    }
    // Braces span lines. The others seldom do, and a mistake elsewhere should not change how they are typed.
    let line = line_at(&selected.text, cursor);
    let unclosed = brackets.unclosed(pair, if pair == BRACES { 0..selected.text.len() } else { line.clone() });
    let after = &selected.text[cursor..];
    if byte == pair.open {
        let has_room = after.chars().next().is_none_or(|next| next.is_whitespace() || ")]};,".contains(next));
        return if has_room && unclosed >= 0 { surround(selected, pair) } else { selected.insert(typed) };
    }
    if unclosed <= 0 && after.starts_with(typed) {
        return selected.replace(cursor..cursor + 1, typed);
    }
    if pair != BRACES || !selected.text[line.start..cursor].trim().is_empty() {
        return selected.insert(typed);
    }
    // The brace that was closed by itself may be waiting on the next line.
    let is_waiting = unclosed <= 0 && after.trim_start().starts_with('}');
    let end = if is_waiting { selected.text.len() - after.trim_start().len() + 1 } else { cursor };
    let Some(opening) = brackets.opening(pair, cursor) else { return selected.insert(typed) };
    let closing = format!("{}}}", indentation(&selected.text[line_at(&selected.text, opening)]));
    selected.replace(line.start..end, &closing)
}

fn surround(mut selected: Selected, pair: BracketPair) -> Selected {
    let bytes = selected.selection.bytes();
    selected.text.insert(bytes.end, pair.close.into());
    selected.text.insert(bytes.start, pair.open.into());
    selected.selection = selected.selection.map(|byte| byte + 1);
    selected
}

/// Returns the pair that `text` ends by opening.
fn opened_by(text: &str) -> Option<BracketPair> {
    let last = text.bytes().last()?;
    BracketPair::of(last).filter(|pair| pair.open == last)
}

/// Starts a line with the indentation of the last, and one step more after an opening bracket. A closing bracket that
/// follows at once goes to a line of its own.
pub fn new_line(selected: Selected) -> Selected {
    let bytes = selected.selection.bytes();
    let before = &selected.text[line_at(&selected.text, bytes.start).start..bytes.start];
    let outer = format!("\n{}", indentation(before));
    let Some(pair) = opened_by(before.trim_end()) else { return selected.insert(&outer) };
    let is_closed = selected.text.as_bytes().get(bytes.end) == Some(&pair.close);
    let inner = format!("{outer}{}", selected.indent_step());
    let mut selected = selected.insert(&inner);
    if is_closed {
        selected.text.insert_str(selected.selection.cursor, &outer);
    }
    selected
}

/// Starts a line under the cursor's, without breaking that.
pub fn new_line_below(mut selected: Selected) -> Selected {
    selected.selection = TextSelection::at(selected.lines().end);
    new_line(selected)
}

/// Indents every selected line, or types as far as the next step if nothing is selected.
pub fn tab(selected: Selected) -> Selected {
    if !selected.selection.is_empty() {
        return lines::indent(selected);
    }
    let step = selected.indent_step();
    let cursor = selected.selection.cursor;
    let column = selected.text[line_at(&selected.text, cursor).start..cursor].chars().count();
    selected.insert(&step[column % step.len()..])
}

/// Deletes the selection, or else an empty pair of brackets, a step of indentation or a character.
pub fn backspace(selected: Selected) -> Selected {
    let cursor = selected.selection.cursor;
    let before = &selected.text[line_at(&selected.text, cursor).start..cursor];
    if !selected.selection.is_empty() || before.is_empty() {
        return delete(selected, Motion::Left);
    }
    if opened_by(before).is_some_and(|pair| selected.text.as_bytes().get(cursor) == Some(&pair.close)) {
        return selected.replace(cursor - 1..cursor + 1, "");
    }
    if before.bytes().all(|byte| byte == b' ') {
        let length = (before.len() - 1) % selected.indent_step().len() + 1;
        return selected.replace(cursor - length..cursor, "");
    }
    delete(selected, Motion::Left)
}

/// Deletes the selection, or else as far as `motion` leads.
pub fn delete(mut selected: Selected, motion: Motion) -> Selected {
    if selected.selection.is_empty() {
        selected.selection.cursor = motion.from(&selected.text, selected.selection.cursor);
    }
    selected.insert("")
}
