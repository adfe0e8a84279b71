//! Where the cursor goes along a text. Up and down depend on how the text is laid out, so they are not here.

use std::ops::Range;

use super::selected::{indentation, line_at};

/// A way to move the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Left,
    Right,
    WordLeft,
    WordRight,
    /// This goes to where the line's code starts, and from there to the start of the line.
    Home,
    End,
    Top,
    Bottom,
}

impl Motion {
    /// Returns where this leads from `byte`.
    pub fn from(self, text: &str, byte: usize) -> usize {
        let (before, after) = text.split_at(byte);
        match self {
            Self::Left => text.floor_char_boundary(byte.saturating_sub(1)),
            Self::Right => text.ceil_char_boundary((byte + 1).min(text.len())),
            Self::WordLeft => byte - word_length(before.chars().rev()),
            Self::WordRight => byte + word_length(after.chars()),
            Self::Home => {
                let line = line_at(text, byte);
                let code = line.start + indentation(&text[line.clone()]).len();
                if byte == code { line.start } else { code }
            }
            Self::End => line_at(text, byte).end,
            Self::Top => 0,
            Self::Bottom => text.len(),
        }
    }
}

pub fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Returns the length of any spaces, and of the word or the marks after them. A line end is a stop of its own.
fn word_length(characters: impl Iterator<Item = char>) -> usize {
    let mut length = 0;
    let mut is_word = None;
    for character in characters {
        if character == '\n' {
            return length.max(1);
        }
        let kind = (!character.is_whitespace()).then(|| is_in_word(character));
        if is_word.is_some() && kind != is_word {
            break;
        }
        is_word = kind;
        length += character.len_utf8();
    }
    length
}

/// Returns the word that `byte` is in or at either end of. It is empty if there is none.
pub fn word_at(text: &str, byte: usize) -> Range<usize> {
    let start = text[..byte].trim_end_matches(is_in_word).len();
    let end = text.len() - text[byte..].trim_start_matches(is_in_word).len();
    start..end
}
