//! Shader text becomes validated `naga` modules, with their reflection and a source map.
//!
//! 1. [`text`] expands includes and macros into tokens. A [`Source`] holds those with the meaning of each name, and
//!    its [`Outline`] tells the loader what they declare.
//! 2. [`glsl`] or [`wgsl`] compiles them, with everything that wetpaint feeds turned into private variables.
//! 3. [`ir`] gives the module a new entry point that fills those variables, in the same way for both languages.
//!
//! [`symbols`] reads the same tokens for an editor, and [`further_errors`] looks past a compiler's first error.
//!
//! The rules of this folder:
//!
//! - It needs no GPU, and reads no file of a sketch except through the [`ReadFile`] that it is given.
//! - It knows no other host. A host recognises its files through [`Words`], and describes itself with a [`Framing`].
//! - Every name that wetpaint feeds is a row in [`names`].
//! - Any text gives a [`Shader`] or a diagnostic that points into the author's files, and never a panic.

mod backends;
mod code;
mod compiled;
mod further_errors;
mod glsl;
mod highlight;
pub mod instrument;
mod ir;
pub mod names;
mod outline;
#[cfg(feature = "studio")]
pub mod restate;
mod source;
pub mod storage;
mod symbols;
#[cfg(test)]
mod testing;
mod text;
mod value;
mod wgsl;
mod words;

#[cfg(feature = "studio")]
pub use backends::web;
pub use backends::{Backend, is_translation, translate, translate_for_all_backends};
pub use code::{Code, Options, contained};
pub use compiled::{Binding, Dimension, Driver, DriverStage, Provider, Shader, Stage, Uniform};
pub use further_errors::all_errors;
#[cfg(test)]
pub use glsl::glsl_function_names;
pub use glsl::{check_for_webgl, isolate_glsl, keep_glsl_in, release_compiler_memory, rest_glsl, serve_glsl};
pub use highlight::{Highlighter, Notation, Syntax, SyntaxRun};
pub use ir::LoopBudget;
pub use outline::{DeclaredUniform, Global, GlobalKind};
pub use source::{Entry, Language, SOUND_BLOCK_PX, Source};
pub use symbols::{Members, Name, NameKind, ProvidedName, Symbols, Uses, template_name, tokens_of};
pub use text::{Dialect, Directive, Dispatching, Framing, SourceMap, Supplement, Token, TokenKind};
pub use value::{Number, Shape};
pub use words::Words;
