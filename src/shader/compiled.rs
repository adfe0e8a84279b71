//! A compiled pass, with the uniforms and resources that each of its stages needs.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::ir::LiveSlots;
use super::ir::tables::BufferedTables;
use super::{Entry, Shape, SourceMap, backends, contained, instrument, ir, names, storage};
use crate::base::diagnostic::{Diagnostic, Span};

/// The kind of a texture, by how it is addressed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dimension {
    #[default]
    Flat,
    Cube,
    Volume,
    /// An array of 2D textures.
    Layers,
}

impl Dimension {
    pub fn glsl_name(self) -> &'static str {
        match self {
            Self::Flat => "sampler2D",
            Self::Cube => "samplerCube",
            Self::Volume => "sampler3D",
            Self::Layers => "sampler2DArray",
        }
    }

    /// Returns the type without its `<f32>`.
    pub fn wgsl_name(self) -> &'static str {
        match self {
            Self::Flat => "texture_2d",
            Self::Cube => "texture_cube",
            Self::Volume => "texture_3d",
            Self::Layers => "texture_2d_array",
        }
    }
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

/// A uniform, or a member of one that is a struct.
#[derive(Clone, Debug, PartialEq)]
pub struct Uniform {
    pub name: String,
    pub shape: Shape,
    /// The first of its 16-byte slots in the stage's buffer: one for each vector.
    pub slot: usize,
    pub provider: Provider,
    /// Whether the declaration gives a value. Without one a parameter starts at zero, or at the identity.
    pub has_default: bool,
    /// The name in the author's declaration.
    pub span: Option<Span>,
}

impl Uniform {
    /// The slot after the uniform's last.
    pub(super) fn next_slot(&self) -> usize {
        self.slot + self.shape.vectors()
    }
}

/// A resource that a stage uses. Its binding is its index in [`Stage::bindings`], plus one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Binding {
    Texture(String, Dimension),
    Sampler(String),
    Storage(storage::Storage),
    /// The texture that an instrumented shader writes its records to.
    Records,
    /// One word, which counts the fragments that come to a traced pixel.
    Arrivals,
    /// Two words: the number, from 1, of one of [`Stage::loops`] that was stopped, and of one that the driver cut short.
    LoopReport,
    /// The buffer that holds [`Stage::numbers`].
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
    /// About how many operations one invocation can take at most. A guarded loop counts for all that it is allowed.
    pub most_work: u64,
}

/// What matters of a driver to the code that it is given.
#[derive(Clone, Copy, Debug)]
pub struct Driver {
    /// It is Direct3D 12 with FXC for its compiler, which refuses much that others take.
    pub is_fxc: bool,
    /// It draws with the processor.
    pub is_software: bool,
    /// The stage may bind one more storage buffer than it does.
    pub has_spare_buffer: bool,
}

/// A stage that is ready for one driver.
pub struct DriverStage {
    pub module: naga::Module,
    /// The module reads its large constant arrays from a buffer of these bytes, which is its last binding.
    pub tables: Option<Vec<u8>>,
}

impl Stage {
    /// Whether the stage has a function whose text is within `span`.
    pub fn has_code_in(&self, span: &Span) -> bool {
        let start_of = |function: &naga::Function| {
            function.body.span_iter().find_map(|(_, place)| self.map.span(place.to_range()?))
        };
        let mut starts = self.module.functions.iter().filter_map(|(_, function)| start_of(function));
        starts.any(|start| start.file.path == span.file.path && span.bytes.contains(&start.bytes.start))
    }

    /// Returns the stage as `driver` is to be given it.
    pub fn for_driver(&self, driver: Driver) -> DriverStage {
        let is_vertex = self.module.entry_points[0].stage == naga::ShaderStage::Vertex;
        let group = if is_vertex { ir::VERTEX_GROUP } else { ir::MAIN_GROUP };
        let buffered = if driver.has_spare_buffer { ir::tables::move_to_buffer(self, group) } else { None };
        let (mut module, tables) = match buffered {
            Some(BufferedTables { module, bytes }) => (module, Some(bytes)),
            None => (self.module.clone(), None),
        };
        if driver.is_fxc {
            module = ir::fxc::rewrite(&module);
        }
        if driver.is_software {
            ir::software::rewrite(&mut module);
        }
        DriverStage { module, tables }
    }

    /// How many 16-byte slots the uniform buffer has.
    pub fn slot_count(&self) -> usize {
        self.uniforms.last().map_or(0, Uniform::next_slot)
    }
}

/// A compiled pass.
#[derive(Debug)]
pub struct Shader {
    pub entry: Entry,
    /// The fragment stage, or the compute stage.
    pub main: Stage,
    /// A pass that covers its whole target has none.
    pub vertex: Option<Stage>,
    /// The vertex stage makes four corners for each point, because wgpu's own points have no size.
    pub sized_points: bool,
    /// The vertex stage reads the positions of one triangle that covers the target.
    pub covers_target: bool,
    /// A `flat` varying of GLSL comes from a primitive's last vertex, and wgpu's from the first. So that one must lead.
    pub leads_with_last_vertex: bool,
    /// These name the outputs past location 0, which the fragment stage has at locations 1, 2 and so on.
    pub further_outputs: Vec<String>,
    /// What an instrumented shader records, and how.
    pub instrumentation: instrument::Instrumentation,
    /// What the author should know of the shader, although it runs.
    pub warnings: Vec<Diagnostic>,
    pub(super) derived: Derived,
}

/// What is worked out on first use, since only the window asks for it.
#[derive(Debug, Default)]
pub(super) struct Derived {
    fingerprint: OnceLock<Option<u64>>,
    live: OnceLock<Option<Arc<Shader>>>,
}

impl Shader {
    /// The stages in the order of their bind groups.
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        std::iter::once(&self.main).chain(&self.vertex)
    }

    /// A hash that is equal for two shaders that give the driver the same code, whatever their comments and names.
    pub fn fingerprint(&self) -> Option<u64> {
        *self.derived.fingerprint.get_or_init(|| contained(|| backends::fingerprint(self)).ok().flatten())
    }

    /// A slower variant that reads its float constants from a buffer. Editing those leaves its fingerprint as it is.
    pub fn live(&self) -> Option<&Arc<Self>> {
        self.derived.live.get_or_init(|| self.with_live_numbers(LiveSlots::All)).as_ref()
    }

    /// A variant that reads only these of [`Self::live`]'s main slots, and so runs nearly as fast as the shader.
    pub fn live_in(&self, slots: &BTreeSet<usize>) -> Option<Arc<Self>> {
        if slots.is_empty() {
            return None;
        }
        self.with_live_numbers(LiveSlots::Only(slots))
    }

    fn with_live_numbers(&self, main_slots: LiveSlots) -> Option<Arc<Self>> {
        let main = ir::with_live_numbers(&self.main, ir::MAIN_GROUP, main_slots)?;
        let vertex = match &self.vertex {
            Some(vertex) => Some(ir::with_live_numbers(vertex, ir::VERTEX_GROUP, LiveSlots::All)?),
            None => None,
        };
        Some(Arc::new(Self {
            main,
            vertex,
            further_outputs: self.further_outputs.clone(),
            instrumentation: Default::default(),
            warnings: Vec::new(),
            derived: Derived::default(),
            ..*self
        }))
    }

    /// The size of a compute shader's workgroups.
    pub fn workgroup(&self) -> Option<[u32; 3]> {
        (self.entry == Entry::Compute).then(|| self.main.module.entry_points[0].workgroup_size)
    }

    /// The resources of every stage.
    pub fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.stages().flat_map(|stage| &stage.bindings)
    }

    /// The buffers and storage textures of every stage.
    pub fn storage(&self) -> impl Iterator<Item = &storage::Storage> {
        self.bindings().filter_map(|binding| match binding {
            Binding::Storage(storage) => Some(storage),
            _ => None,
        })
    }

    /// The name and the dimension of each texture that a stage reads.
    pub fn textures(&self) -> impl Iterator<Item = (&str, Dimension)> {
        self.bindings().filter_map(|binding| match binding {
            Binding::Texture(name, dimension) => Some((name.as_str(), *dimension)),
            _ => None,
        })
    }

    /// Whether some pixels may be left as they were.
    pub fn may_discard(&self) -> bool {
        self.main.info.get_entry_point(0).may_kill
    }

    /// Whether the shader reads a uniform that changes from frame to frame by itself.
    pub fn changes_with_time(&self) -> bool {
        let mut uniforms = self.stages().flat_map(|stage| &stage.uniforms);
        uniforms.any(|uniform| matches!(uniform.provider, Provider::Host(feed) if feed.changes_with_time()))
    }
}
