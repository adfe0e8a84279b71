//! The text that is being edited, apart from how it is drawn.
//!
//! - Unsaved text and a change on disk never overwrite each other unasked.
//! - An editing command is a pure function of a text and a selection.

mod documents;
mod external;
pub mod indent;

pub use documents::{Document, Documents};
pub use external::{open_in_own_editor, own_editor};
