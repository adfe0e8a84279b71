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

pub use base::diagnostic::{Diagnostic, Severity};
pub use project::params::{MenuItem, Style};
pub use runtime::input::Action;
pub use runtime::live::Live;
pub use runtime::player::{Error, Options, Parameter, Picture, Player};
pub use wgpu;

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

// The unit tests share the integration tests' scratch sketch, which names this crate as they do.
#[cfg(test)]
extern crate self as wetpaint;
#[cfg(test)]
#[path = "../tests/wetpaint/support.rs"]
#[allow(dead_code, clippy::unwrap_used, reason = "some of it is for the integration tests alone")]
mod testing;
#[cfg(test)]
mod tests;
