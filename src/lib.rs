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

pub use runtime::player::{Error, Picture, Player};

// The rest is public for the binary and the tests, and may change. docs/architecture.md explains it.
#[doc(hidden)]
pub mod base;
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod media;
#[doc(hidden)]
pub mod project;
#[doc(hidden)]
pub mod runtime;
#[doc(hidden)]
pub mod shader;
#[doc(hidden)]
pub mod studio;
