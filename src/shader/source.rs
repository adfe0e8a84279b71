//! A shader file that has been preprocessed and analysed, and is ready to compile.

use std::path::Path;
use std::sync::Arc;

use super::glsl::{self, GlslSyntax};
use super::outline::{Global, Outline, wgsl_outputs};
use super::text::{self, Dispatching, Framing, ReadFile, Scopes, Supplement, TranslationUnit};
use super::wgsl::{self, WgslSyntax};
use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::base::files::extension;

/// A sound pass draws a sample to each pixel, row after row, this many at a time.
pub const SOUND_BLOCK_PX: [u32; 2] = [512, 64];

/// The language that a shader is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Glsl,
    Wgsl,
}

impl Language {
    /// GLSL has many extensions, so any file that is not `.wgsl` is taken for it.
    pub fn of(path: &Path) -> Self {
        if extension(path) == "wgsl" { Self::Wgsl } else { Self::Glsl }
    }
}

/// How a pass's code is entered. A shader that has several takes the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Entry {
    /// This is GLSL's `main`, or a WGSL `@fragment` function.
    Main,
    MainImage,
    MainCubemap,
    MainSound,
    Compute,
}

/// A shader's declarations, as its language has them.
#[derive(Debug)]
pub(super) enum LanguageSyntax {
    Glsl(GlslSyntax),
    Wgsl(WgslSyntax),
}

impl LanguageSyntax {
    /// Analyses tokens that have just been preprocessed. They do not change after this.
    pub fn of(unit: &mut TranslationUnit, supplements: &[Supplement]) -> Result<Self, Diagnostic> {
        Ok(match Language::of(&unit.files.get(0).path) {
            Language::Glsl => Self::Glsl(glsl::analyse(unit, supplements)?),
            Language::Wgsl => Self::Wgsl(wgsl::analyse(&unit.tokens)),
        })
    }

    pub fn scopes(&self) -> &Scopes {
        match self {
            Self::Glsl(syntax) => &syntax.scopes,
            Self::Wgsl(syntax) => &syntax.scopes,
        }
    }

    pub fn globals(&self, unit: &TranslationUnit) -> Vec<Global> {
        match self {
            Self::Glsl(syntax) => glsl::globals(unit, syntax),
            Self::Wgsl(syntax) => wgsl::globals(unit, syntax),
        }
    }
}

/// One shader file, with its includes read, its macros expanded and its names resolved.
#[derive(Debug)]
pub struct Source {
    pub(super) unit: TranslationUnit,
    pub(super) syntax: LanguageSyntax,
    pub outline: Outline,
}

impl Source {
    /// Reads `file`, with `common` in front of it and the host's text around both.
    pub fn read(
        file: &Arc<SourceFile>,
        common: Option<&Arc<SourceFile>>,
        framing: &Framing,
        read: ReadFile,
    ) -> Result<Self, Diagnostic> {
        let mut unit = text::preprocess(file, common, framing, read)?;
        let syntax = LanguageSyntax::of(&mut unit, framing.dialect().supplements)?;
        let mut outline = Outline::of_globals(syntax.globals(&unit), &unit, syntax.scopes());
        match &syntax {
            LanguageSyntax::Glsl(_) => outline.entries = glsl::entries(&unit.tokens),
            LanguageSyntax::Wgsl(syntax) => {
                outline.constants = wgsl::sizing_overrides(&unit.tokens, syntax);
                outline.entries = wgsl::entries(&unit.tokens);
                outline.outputs = wgsl_outputs(&unit.tokens);
                outline.kernels = wgsl::kernels(&unit.tokens);
            }
        }
        Ok(Self { unit, syntax, outline })
    }

    /// Returns what directives said of each compute function, by its name.
    pub fn dispatch_notes(&self) -> &[(String, Dispatching)] {
        &self.unit.dispatch_notes
    }

    /// Returns the shader's own file, and then every other text that went into it.
    pub fn files(&self) -> &[Arc<SourceFile>] {
        self.unit.files.all()
    }
}
