//! A live-coding playground for WGSL and GLSL shaders. docs/architecture.md explains how the modules fit together.
//!
//! ```
//! use wetpaint::engine::Engine;
//! use wetpaint::input::clock::Script;
//! use wetpaint::load::Request;
//! use wetpaint::render::Readback;
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut engine = Engine::open(&Request::path("playground"), [64, 36])?;
//! engine.step(&Script::default().frame(0))?;
//! let picture = engine.shown().ok_or("no picture")?.texture.plane(0, 0);
//! let texels = Readback::whole(engine.gpu(), &picture).wait(engine.gpu())?;
//! assert_eq!(texels.values().count(), 64 * 36);
//! # Ok(())
//! # }
//! ```

pub mod app;
pub mod cli;
pub mod control;
pub mod diagnostic;
pub mod editor;
pub mod engine;
pub mod export;
pub mod files;
pub mod graph;
mod hosts;
pub mod input;
pub mod inspect;
mod interrupt;
pub mod load;
pub mod media;
pub mod params;
pub mod render;
pub mod shader;
pub mod sketch;
pub mod ui;
pub mod watch;
