//! Shader text becomes validated `naga` modules with their reflection and source map.
//!
//! 1. [`text`] expands includes and macros into tokens, and [`Source`] notes what they declare.
//! 2. [`glsl`] or [`wgsl`] compiles them, with everything that the host feeds turned into private variables.
//! 3. [`ir`] gives the module a new entry point that fills those variables, the same way for both languages.

mod backends;
mod code;
mod compiled;
mod glsl;
mod highlight;
mod ir;
pub mod names;
pub mod probe;
mod source;
pub mod storage;
mod text;
mod value;
mod wgsl;

pub use backends::translate_for_all_backends;
pub use code::{Code, Options, contained};
pub use compiled::{Binding, Dimension, Provider, Shader, Stage, Uniform};
pub use glsl::{isolate_glsl, release_compiler_memory, serve_glsl};
pub use highlight::{Syntax, highlight};
pub use source::{DeclaredStore, Entry, Language, Outline, SOUND_BLOCK_PX, Source};
pub use text::{Dispatching, Framing, LONGEST_STRING, ReadFile, SourceMap, Words};
pub use value::{Number, Shape};
