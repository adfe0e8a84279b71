//! Diagnostics and files, on which every other folder builds.
//!
//! - Nothing here uses another folder, a GPU or another program.
//! - Text inside the program always has `\n` line ends and no byte-order mark. [`files`] converts on the way in, and
//!   restores the file's own spelling on the way out.
//! - A user's file is replaced whole or not at all, and never if it is read-only.
//! - Any fault in a user's input becomes a [`diagnostic::Diagnostic`], which stays data until it is shown.

pub mod diagnostic;
pub mod files;
pub mod medium;
pub mod panics;
mod source;
