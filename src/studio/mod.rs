//! Windows, panels, the editor, controllers and commands.

pub mod app;
pub mod cli;
pub mod control;
pub mod editor;
pub mod ui;
