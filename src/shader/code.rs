//! Compiles a pass from its sources.

mod stock_vertex;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use naga::ShaderStage;

use super::ir::{self, Parsed};
use super::source::LanguageSyntax;
use super::{Dimension, Entry, Language, Shader, Shape, Source, glsl, instrument, names, wgsl};
use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::base::panics;

/// What a shader needs to know of its sketch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub entry: Entry,
    /// This names the one of [`Outline::kernels`](super::Outline::kernels) to compile.
    pub kernel: Option<String>,
    /// The types of `iChannel0` to `iChannel3` follow what is wired to them.
    pub channels: [Dimension; 4],
    /// Whether a vertex shader that sets a point size is drawn as points.
    pub points: bool,
    /// The vertices come from a mesh, and three.js's uniforms from the camera.
    pub has_mesh: bool,
    /// The pass has a depth buffer if it also has a vertex stage.
    pub wants_depth: bool,
    /// These numbers stand over the defaults of [`Outline::constants`](super::outline::Outline::constants).
    pub constants: BTreeMap<String, String>,
    /// One pixel or vertex may take this many loop iterations.
    pub loop_budget: u32,
    pub instrument: Option<instrument::Instrument>,
    /// The full names of the uniforms that are the author's own controls, although a value would be fed to them.
    pub controls: BTreeSet<String>,
}

impl Options {
    /// Returns the options of a pass of which `sketch.toml` says nothing.
    pub(super) fn plain(entry: Entry) -> Self {
        Self {
            entry,
            kernel: None,
            channels: Default::default(),
            points: true,
            has_mesh: false,
            wants_depth: false,
            constants: BTreeMap::new(),
            loop_budget: 1_000_000,
            instrument: None,
            controls: BTreeSet::new(),
        }
    }

    /// Returns the value that is fed to a uniform with no default, or `None` if the uniform is a control.
    pub fn feed(&self, name: &str, shape: Shape) -> Option<names::Feed> {
        if self.controls.contains(name) {
            return None;
        }
        if self.has_mesh
            && let Some(feed) = names::mesh_feed(name, shape)
        {
            return Some(feed);
        }
        names::feed_for(name, shape)
    }

    /// Returns the type that the built-in texture `name` is declared with.
    pub(super) fn dimension_of(&self, name: &str) -> Dimension {
        match names::CHANNELS.iter().position(|channel| *channel == name) {
            Some(channel) => self.channels[channel],
            None => Dimension::Flat,
        }
    }
}

/// Everything that a pass is compiled from.
#[derive(Clone, Debug)]
pub struct Code {
    pub source: Arc<Source>,
    /// A GLSL source may have a `.vert` file beside it.
    pub vertex: Option<Arc<Source>>,
    pub options: Options,
}

/// Sources compare by address, because one is read again only when its files change.
impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        let has_same_vertex = self.vertex.as_ref().map(Arc::as_ptr) == other.vertex.as_ref().map(Arc::as_ptr);
        Arc::ptr_eq(&self.source, &other.source) && has_same_vertex && self.options == other.options
    }
}

impl Code {
    pub fn files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        std::iter::once(&self.source).chain(&self.vertex).flat_map(|source| source.files())
    }

    pub fn compile(&self) -> Result<Shader, Diagnostic> {
        contained(|| self.parse_and_link()).flatten().map_err(|fault| {
            if fault.labels.is_empty() {
                fault.note(format!("in {}", self.source.files()[0].path.display()))
            } else {
                self.source.unit.explain_common_file(fault)
            }
        })
    }

    fn parse_and_link(&self) -> Result<Shader, Diagnostic> {
        let Source { unit, syntax, .. } = &*self.source;
        match syntax {
            LanguageSyntax::Wgsl(syntax) => {
                let (main, vertex) = wgsl::parse(unit, syntax, &self.options)?;
                self.link(main, vertex, Language::Wgsl)
            }
            LanguageSyntax::Glsl(syntax) if self.options.entry == Entry::Compute => {
                let main = glsl::parse(unit, syntax, ShaderStage::Compute, &self.options)?;
                self.link(main, None, Language::Glsl)
            }
            LanguageSyntax::Glsl(syntax) => {
                let main = glsl::parse(unit, syntax, ShaderStage::Fragment, &self.options)?;
                self.link(main, self.parse_vertex_file()?, Language::Glsl)
            }
        }
    }

    fn link(&self, main: Parsed, vertex: Option<Parsed>, language: Language) -> Result<Shader, Diagnostic> {
        let is_stock = vertex.is_none() && self.options.has_mesh;
        let vertex = if is_stock { stock_vertex::parse(&self.options)? } else { vertex };
        ir::link(main, vertex, is_stock, language, &self.options)
    }

    /// Returns the language of the pass's own file.
    pub fn language(&self) -> Language {
        Language::of(&self.source.files()[0].path)
    }

    fn parse_vertex_file(&self) -> Result<Option<Parsed>, Diagnostic> {
        let Some(Source { unit, syntax: LanguageSyntax::Glsl(syntax), .. }) = self.vertex.as_deref() else {
            return Ok(None);
        };
        glsl::parse(unit, syntax, ShaderStage::Vertex, &self.options).map(Some)
    }
}

/// Runs `work` on an author's shader. naga asserts where its input surprises it, and half-typed code does.
pub fn contained<T>(work: impl FnOnce() -> T) -> Result<T, Diagnostic> {
    panics::contain_with_place(work).map_err(|panic| {
        let place = panic.place.as_deref().unwrap_or("an unknown place");
        let cause = format!("it panicked at {place}: {}", panic.message);
        Diagnostic::error("the shader compiler failed on this code").note(cause)
    })
}

#[cfg(test)]
mod tests;
