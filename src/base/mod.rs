//! Diagnostics and files. Nothing here uses another folder.

pub mod diagnostic;
pub mod files;
pub mod interrupt;
