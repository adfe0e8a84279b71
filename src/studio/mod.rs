//! The program that people use: its commands, its window, its editor and its controllers.
//!
//! Each part uses only those before it:
//!
//! 1. [`control`] and [`editor`] take MIDI and OSC, and hold the text that is being edited. [`interrupt`] takes signals.
//! 2. [`unsaved`] is all that the user has made and not yet saved, with the journal that keeps it safe.
//! 3. [`ui`] has the panels, which are shown a model and answer with commands.
//! 4. [`memory`] is what the window remembers between runs.
//! 5. [`session`] is one open sketch. It obeys those commands, and advances by itself.
//! 6. [`set`] is several sessions, and the output that is mixed from them.
//! 7. [`workbench`] joins a set to its panels. Up to here nothing needs a display.
//! 8. [`app`] puts a workbench in its windows, [`lsp`] serves other editors, and [`cli`] reads the command line.

mod app;
pub mod cli;
mod control;
mod editor;
mod interrupt;
mod lsp;
mod memory;
mod session;
mod set;
mod ui;
mod unsaved;
mod workbench;
