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

#![cfg_attr(not(feature = "studio"), allow(dead_code, unused_imports, reason = "only the window inspects and records"))]

pub use base::diagnostic::{Diagnostic, Severity};
pub use project::params::{MenuItem, Style};
pub use runtime::input::Action;
pub use runtime::live::Live;
pub use runtime::player::{Error, Options, Parameter, Picture, Player};
pub use wgpu;

/// The `wetpaint` command's entry point, which is public only so that the binary can call it.
#[cfg(feature = "studio")]
#[doc(hidden)]
pub use studio::cli::main as command_line;

// docs/architecture.md explains these.
mod base;
#[cfg(feature = "studio")]
mod export;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(feature = "studio")]
mod language;
mod media;
mod project;
#[cfg(feature = "studio")]
mod publish;
mod runtime;
mod shader;
#[cfg(feature = "studio")]
mod studio;

// The unit tests share the integration tests' scratch sketch, which names this crate as they do.
#[cfg(test)]
extern crate self as wetpaint;
#[cfg(test)]
#[path = "../tests/wetpaint/support.rs"]
#[allow(dead_code, clippy::unwrap_used, reason = "some of it is for the integration tests alone")]
mod testing;
#[cfg(test)]
mod tests;
