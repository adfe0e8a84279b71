//! A preprocessed shader file, and what can be told of it before it is compiled.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::text::{self, Dispatching, Framing, ReadFile};
use super::{glsl, wgsl};
use crate::base::diagnostic::{Diagnostic, SourceFile, Span};
use crate::base::files::extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Glsl,
    Wgsl,
}

impl Language {
    pub fn of(path: &Path) -> Self {
        if extension(path) == "wgsl" { Self::Wgsl } else { Self::Glsl }
    }
}

/// How a pass's code is entered. A shader with several takes the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Entry {
    /// GLSL's `main`, or a WGSL `@fragment` function.
    Main,
    MainImage,
    MainCubemap,
    MainSound,
    Compute,
}

/// A sound pass draws a sample to each pixel, row after row, this many at a time.
pub const SOUND_BLOCK_PX: [u32; 2] = [512, 64];

/// What a shader's tokens tell before it is compiled.
#[derive(Debug, Default)]
pub struct Outline {
    pub entries: BTreeSet<Entry>,
    /// Textures that the shader declares, and built-in ones that it mentions.
    pub textures: Vec<(String, Span)>,
    /// The buffers and storage textures that it declares and goes on to mention.
    pub stores: Vec<DeclaredStore>,
    /// A WGSL file's compute functions, in order. They are not among the entries.
    pub kernels: Vec<String>,
}

#[derive(Debug)]
pub struct DeclaredStore {
    pub name: String,
    pub span: Span,
    pub is_writable: bool,
}

/// One preprocessed shader file.
#[derive(Debug)]
pub struct Source {
    pub(super) language: Language,
    pub(super) unit: text::Unit,
    pub outline: Outline,
}

impl Source {
    pub fn read(
        file: &Arc<SourceFile>,
        common: Option<&Arc<SourceFile>>,
        framing: &Framing,
        read: ReadFile,
    ) -> Result<Self, Diagnostic> {
        let language = Language::of(&file.path);
        let mut unit = text::preprocess(file, common, framing, read)?;
        let outline = match language {
            Language::Glsl => {
                glsl::drop_precision(&mut unit.tokens);
                glsl::outline(&unit)
            }
            Language::Wgsl => wgsl::outline(&unit),
        };
        Ok(Self { language, unit, outline })
    }

    /// What directives say of each compute function, by its name.
    pub fn dispatch_notes(&self) -> &[(String, Dispatching)] {
        &self.unit.dispatch_notes
    }

    /// The shader's own file, then everything that it includes.
    pub fn files(&self) -> &[Arc<SourceFile>] {
        &self.unit.files.0
    }
}
