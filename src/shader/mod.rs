//! Shader text becomes validated `naga` modules with their reflection and source map.
//!
//! 1. [`text`] expands includes and macros into tokens, and [`Source`] notes what they declare.
//! 2. [`glsl`] or [`wgsl`] compiles them, with everything that the host feeds turned into private variables.
//! 3. [`ir`] gives the module a new entry point that fills those variables, the same way for both languages.

mod backends;
mod glsl;
mod highlight;
mod ir;
pub mod names;
pub mod probe;
pub mod storage;
mod text;
mod value;
mod wgsl;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use backends::translate_for_all_backends;
pub use glsl::{isolate_glsl, release_compiler_memory, serve_glsl};
pub use highlight::{Syntax, highlight};
pub use text::{Dispatching, Framing, LONGEST_STRING, ReadFile, SourceMap, Words};
pub use value::{Number, Shape};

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
    language: Language,
    unit: text::Unit,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dimension {
    #[default]
    Flat,
    Cube,
    Volume,
    /// An array of 2D textures.
    Layers,
}

/// What a shader needs to know of its sketch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub entry: Entry,
    /// Which of [`Outline::kernels`] to compile.
    pub kernel: Option<String>,
    /// The types of `iChannel0..3`, which follow what is wired to them.
    pub channels: [Dimension; 4],
    /// Whether a vertex shader that sets a point size is drawn as points.
    pub points: bool,
    /// The loop iterations that one pixel or vertex may take.
    pub loop_budget: u32,
    pub probe: Option<probe::Probe>,
}

/// Where a uniform's value comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Provider {
    Host(names::Feed),
    /// A control in the window. The comment says which kind.
    Parameter {
        default: Vec<f64>,
        comment: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Uniform {
    pub name: String,
    pub shape: Shape,
    /// The first of its 16-byte slots in the stage's buffer: one for each vector.
    pub slot: usize,
    pub provider: Provider,
    pub span: Option<Span>,
}

/// A resource that a stage uses. Its binding is its index in [`Stage::bindings`], plus one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Binding {
    Texture(String, Dimension),
    Sampler(String),
    Storage(storage::Storage),
    /// The texture that a [`probe`] writes.
    Records,
    /// Two words: the number, from 1, of one of [`Stage::loops`] that was stopped, and of one that the driver cut short.
    LoopReport,
    /// [`Stage::numbers`].
    Numbers,
}

/// A module with one entry point. Binding 0 of its bind group is the uniform buffer.
#[derive(Debug)]
pub struct Stage {
    pub module: naga::Module,
    pub info: naga::valid::ModuleInfo,
    pub map: SourceMap,
    pub uniforms: Vec<Uniform>,
    pub bindings: Vec<Binding>,
    /// Where each guarded loop is.
    pub loops: Vec<Option<Span>>,
    /// The float constants, in a stage of [`Shader::live`].
    pub numbers: Vec<[f32; 4]>,
}

impl Stage {
    pub fn slot_count(&self) -> usize {
        self.uniforms.last().map_or(0, |uniform| uniform.slot + uniform.shape.vectors())
    }
}

/// A compiled pass.
#[derive(Debug)]
pub struct Shader {
    pub entry: Entry,
    /// The fragment stage, or the compute stage.
    pub main: Stage,
    /// Absent in a pass that covers its whole target.
    pub vertex: Option<Stage>,
    /// The vertex stage makes four corners for each point, because wgpu's own points have no size.
    pub sized_points: bool,
    /// The vertex stage reads the positions of one triangle that covers the target.
    pub covers_target: bool,
    /// What a [`probe`] records.
    pub sites: Vec<probe::Site>,
    derived: Derived,
}

/// What only the window asks for.
#[derive(Debug, Default)]
struct Derived {
    fingerprint: OnceLock<Option<u64>>,
    live: OnceLock<Option<Arc<Shader>>>,
}

impl Shader {
    /// The stages in the order of their bind groups.
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        std::iter::once(&self.main).chain(&self.vertex)
    }

    /// Equal for two shaders that give the driver the same code, whatever their comments, names and layout.
    pub fn fingerprint(&self) -> Option<u64> {
        *self.derived.fingerprint.get_or_init(|| contained(|| backends::fingerprint(self)).ok().flatten())
    }

    /// A slower twin that reads its float constants from a buffer. Editing those leaves its fingerprint as it is.
    pub fn live(&self) -> Option<&Arc<Self>> {
        self.derived.live.get_or_init(|| self.twin(None)).as_ref()
    }

    /// A twin that reads only these of [`Self::live`]'s fragment slots, and so runs nearly as fast as the shader.
    pub fn live_in(&self, slots: &BTreeSet<usize>) -> Option<Arc<Self>> {
        self.twin(Some(Some(slots).filter(|slots| !slots.is_empty())?))
    }

    fn twin(&self, only: Option<&BTreeSet<usize>>) -> Option<Arc<Self>> {
        // A twin is readied by running it, which must change nothing.
        if self.entry == Entry::Compute || self.storage().any(|storage| storage.is_written) {
            return None;
        }
        let main = ir::with_live_numbers(&self.main, 0, only)?;
        let vertex = match &self.vertex {
            Some(vertex) => Some(ir::with_live_numbers(vertex, 1, None)?),
            None => None,
        };
        Some(Arc::new(Self { main, vertex, sites: Vec::new(), derived: Derived::default(), ..*self }))
    }

    /// The size of a compute shader's workgroups.
    pub fn workgroup(&self) -> Option<[u32; 3]> {
        (self.entry == Entry::Compute).then(|| self.main.module.entry_points[0].workgroup_size)
    }

    pub fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.stages().flat_map(|stage| &stage.bindings)
    }

    pub fn storage(&self) -> impl Iterator<Item = &storage::Storage> {
        self.bindings().filter_map(|binding| if let Binding::Storage(storage) = binding { Some(storage) } else { None })
    }

    pub fn may_discard(&self) -> bool {
        self.main.info.get_entry_point(0).may_kill
    }

    pub fn changes_with_time(&self) -> bool {
        let mut uniforms = self.stages().flat_map(|stage| &stage.uniforms);
        uniforms.any(|uniform| matches!(uniform.provider, Provider::Host(feed) if feed.changes_with_time()))
    }

    pub fn textures(&self) -> impl Iterator<Item = (&str, Dimension)> {
        self.bindings().filter_map(|binding| match binding {
            Binding::Texture(name, dimension) => Some((name.as_str(), *dimension)),
            _ => None,
        })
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
