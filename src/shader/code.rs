//! Compiles a pass from its sources.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Dimension, Entry, Language, Shader, Shape, Source, glsl, ir, names, probe, wgsl};
use crate::base::diagnostic::{Diagnostic, SourceFile};

/// What a shader needs to know of its sketch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub entry: Entry,
    /// Which of [`Outline::kernels`](super::Outline::kernels) to compile.
    pub kernel: Option<String>,
    /// The types of `iChannel0..3`, which follow what is wired to them.
    pub channels: [Dimension; 4],
    /// Whether a vertex shader that sets a point size is drawn as points.
    pub points: bool,
    /// The loop iterations that one pixel or vertex may take.
    pub loop_budget: u32,
    pub probe: Option<probe::Probe>,
    /// The full names of the uniforms that are the author's own controls, although a value would be fed to them.
    pub controls: BTreeSet<String>,
}

impl Options {
    /// The value that is fed to a uniform with no default, or `None` if the uniform is a control.
    pub fn feed(&self, name: &str, shape: Shape) -> Option<names::Feed> {
        if self.controls.contains(name) {
            return None;
        }
        names::feed_for(name, shape)
    }
}

/// Everything that a pass is compiled from.
#[derive(Clone, Debug)]
pub struct Code {
    pub source: Arc<Source>,
    /// The `.vert` file beside a GLSL source.
    pub vertex: Option<Arc<Source>>,
    pub options: Options,
}

/// Sources compare by address: one is only read again when its files change.
impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        let address = |code: &Self| (Arc::as_ptr(&code.source), code.vertex.as_ref().map(Arc::as_ptr));
        address(self) == address(other) && self.options == other.options
    }
}

impl Code {
    pub fn files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        std::iter::once(&self.source).chain(&self.vertex).flat_map(|source| source.files())
    }

    pub fn compile(&self) -> Result<Shader, Diagnostic> {
        let Self { source, vertex, options } = self;
        let attempt = || {
            let (fragment, vertex) = match source.language {
                Language::Wgsl => wgsl::parse(&source.unit, options)?,
                Language::Glsl if options.entry == Entry::Compute => {
                    (glsl::parse(&source.unit, naga::ShaderStage::Compute, options)?, None)
                }
                Language::Glsl => (
                    glsl::parse(&source.unit, naga::ShaderStage::Fragment, options)?,
                    vertex
                        .as_ref()
                        .map(|vertex| glsl::parse(&vertex.unit, naga::ShaderStage::Vertex, options))
                        .transpose()?,
                ),
            };
            ir::link(fragment, vertex, source.language, options)
        };
        contained(attempt).flatten().map_err(|fault| {
            if fault.labels.is_empty() { fault.note(format!("in {}", source.files()[0].path.display())) } else { fault }
        })
    }
}

/// Runs `work` on an author's shader. naga asserts where its input surprises it, and half-typed code does.
pub fn contained<T>(work: impl FnOnce() -> T) -> Result<T, Diagnostic> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work))
        .map_err(|_| Diagnostic::error("the shader compiler failed on this code"))
}
