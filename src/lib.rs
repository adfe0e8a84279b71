//! A live-coding playground for WGSL and GLSL shaders. As a library, it draws a sketch with no window:
//!
//! ```
//! let mut player = wetpaint::Player::open("presets/bloom", [64, 36])?;
//! player.step()?;
//! assert_eq!(player.picture()?.values.len(), 64 * 36);
//! # Ok::<(), wetpaint::Error>(())
//! ```
//!
//! GLSL is compiled in the calling process, so a hostile shader can exhaust it. The `wetpaint` command isolates that.

pub use player::{Error, Picture, Player};

// The rest is public for the binary and the tests, and may change. docs/architecture.md explains it.
#[doc(hidden)]
pub mod app;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod control;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod editor;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod graph;
mod hosts;
#[doc(hidden)]
pub mod input;
#[doc(hidden)]
pub mod inspect;
mod interrupt;
#[doc(hidden)]
pub mod load;
#[doc(hidden)]
pub mod media;
#[doc(hidden)]
pub mod params;
mod player;
#[doc(hidden)]
pub mod render;
#[doc(hidden)]
pub mod shader;
#[doc(hidden)]
pub mod sketch;
#[doc(hidden)]
pub mod ui;
#[doc(hidden)]
pub mod watch;
