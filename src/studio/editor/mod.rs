//! The text that is being edited, apart from how it is drawn.
//!
//! - Unsaved text and a change on disk never overwrite each other unasked.
//! - An editing command is a pure function of a text and a selection.
//! - A text has `\n` line ends, and a place in it is a byte at the start of a character.

mod brackets;
mod buffer;
mod documents;
mod external;
pub mod lines;
mod motion;
mod search;
mod selected;
#[cfg(test)]
mod tests;
mod text_map;
mod trash;
pub mod typing;
mod undo;
mod worker;

pub use buffer::EditBuffer;
pub use documents::{Document, Documents};
pub use external::{open_in_own_editor, own_editor};
pub use motion::{Motion, is_in_word, word_at};
pub use search::{TextSearch, replace_each};
pub use selected::{Selected, TextSelection, indentation, line_at};
pub use text_map::TextMap;
pub use trash::{Trash, is_respelling, rename_file};
pub use undo::Stroke;
pub use worker::{Promised, Worker};
