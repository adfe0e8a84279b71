//! A sketch's files become a plan: plain data that says what to draw.
//!
//! | Module | Job |
//! |---|---|
//! | [`sketch`] | Lists a sketch's files, and reads `sketch.toml` |
//! | [`hosts`] | Recognises other programs' shaders, and adapts them into ordinary passes |
//! | [`load`] | Scans, resolves, compiles and links passes |
//! | [`plan`] | Describes the passes, stores and assets of one frame |
//! | [`params`] | Makes controls of the uniforms that nothing feeds |
//!
//! These rules hold for the whole folder:
//!
//! - It uses no GPU, no decoder and no process but glslang's. It reads only text, and only through `Files`.
//! - No guess is silent. Whatever is inferred and changes a value gets a note, and can be overridden.
//! - A name that matches nothing gets a message.
//! - Only `hosts` knows a host's name.

pub mod camera;
pub mod hosts;
pub mod load;
pub mod params;
pub mod plan;
pub mod sketch;
#[cfg(test)]
mod testing;
