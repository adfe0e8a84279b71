//! Runs a plan on a graphics device.

pub mod engine;
pub mod input;
pub mod inspect;
pub mod player;
pub mod render;
pub mod watch;
