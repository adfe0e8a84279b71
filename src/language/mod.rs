//! What an editor asks about a sketch's text: errors, completions, hovers, definitions and the rest.
//!
//! | Module | Job |
//! |---|---|
//! | [`analyzer`] | Takes each question to the module that answers it |
//! | [`checker`] | Finds errors, as `check` does |
//! | [`code`], [`settings`] | Answer for GLSL and WGSL, and for `sketch.toml` |
//! | [`rename`] | Follows a name through every file of a sketch |
//! | [`mod@reference`] | Has a type and a line for every built-in and every key |
//!
//! These rules hold for the whole folder:
//!
//! - It needs no GPU and knows no protocol. Answers are plain data, and places are bytes of text with `\n` line ends.
//! - Unsaved text comes in a [`Request`](crate::project::load::Request), as it does for a load.
//! - Errors come from the loader alone, so they are the same as `check` gives. Nothing else compiles anything.
//! - Any text and any place get an answer, which may be empty.

mod analyzer;
mod answers;
mod checker;
mod code;
mod colors;
mod ranking;
mod reference;
mod rename;
mod settings;
#[cfg(test)]
mod tests;
mod view;

pub use analyzer::Analyzer;
pub use answers::{Completion, Completions, Edit, Fix, Hover, Kind, OutlineItem, Signature, Signatures, Swatch};
pub use checker::Checker;
pub use colors::{recolor, swatches_in};
