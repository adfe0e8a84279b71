//! One pass of a plan: its shader, what it draws or dispatches, and what it reads.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Dispatch, EffectId, Extent, Invocations, MeshUse, Store, StoreId, StoreUse, TiVec, Wire};
use crate::project::sketch::formula::SizeFormula;
use crate::project::sketch::settings::{Blend, Cull, Filter, Format, InputSettings, Mode, Resize, Wrap};
use crate::shader::{Code, Dimension, Shader};

/// A fast GPU draws this many vertices a few times a second.
pub const MOST_VERTICES_DRAWN: u64 = 1 << 28;

/// A pass runs one shader.
#[derive(Clone, Debug)]
pub struct Pass {
    /// This is the name that users see and write. Nothing takes it apart.
    pub name: String,
    /// This is the stem of the shader file that makes the pass.
    pub file: String,
    pub code: Code,
    pub shader: Arc<Shader>,
    pub kind: PassKind,
    pub mesh: Option<MeshUse>,
    /// These are a render pass's further targets. The colours come first, in the order of the shader's.
    pub outputs: Vec<Output>,
    /// This is the pass's `iResolution`: the size of its target, or of the grid that it is dispatched over.
    pub extent: Extent,
    /// A formula takes the place of the extent.
    pub formula: Option<Arc<SizeFormula>>,
    /// The reads, the samplers and the stores go by the names that the shader uses.
    pub reads: BTreeMap<String, Read>,
    pub samplers: BTreeMap<String, Sampling>,
    pub stores: BTreeMap<String, StoreUse>,
    /// Its previous frame is read, so it needs a second texture. [`Plan::new`](super::Plan::new) sets this.
    pub has_feedback: bool,
    /// [`Plan::new`](super::Plan::new) sets this.
    pub cadence: Cadence,
}

/// A pass either draws to a target of its own, or only writes stores.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PassKind {
    Render { target: Target, draw: Draw },
    Compute(Dispatch),
}

/// A cadence says how often a pass runs, and with which others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cadence {
    /// The pass runs at the plan's `rate`, whatever the frame rate.
    Simulated,
    #[default]
    EveryFrame,
    /// The pass runs at its effect's `rate`, once the frame's picture has been drawn as far as that effect.
    EffectSimulated(EffectId),
    /// The pass runs once a frame, after its effect's steps.
    EffectFrame(EffectId),
}

impl Cadence {
    /// Returns the cadence of the simulated passes of an effect, or with `None` of the sketch itself.
    pub fn steps_of(effect: Option<EffectId>) -> Self {
        effect.map_or(Self::Simulated, Self::EffectSimulated)
    }

    /// Returns the cadence of the other passes of an effect, or with `None` of the sketch itself.
    pub fn frames_of(effect: Option<EffectId>) -> Self {
        effect.map_or(Self::EveryFrame, Self::EffectFrame)
    }

    pub fn is_simulated(self) -> bool {
        matches!(self, Self::Simulated | Self::EffectSimulated(_))
    }

    pub fn effect(self) -> Option<EffectId> {
        match self {
            Self::Simulated | Self::EveryFrame => None,
            Self::EffectSimulated(effect) | Self::EffectFrame(effect) => Some(effect),
        }
    }
}

/// A target is the texture that a render pass draws to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub dimension: Dimension,
    pub format: Format,
    /// The target holds this colour before its first frame.
    pub start: [f64; 4],
    pub resize: Resize,
}

/// An output is a further target of a render pass. It has the size of the pass's own, and feedback if that has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub name: String,
    pub kind: OutputKind,
}

/// This says what a further target holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputKind {
    /// It holds one of the fragment shader's outputs, in the pass's format.
    Color,
    /// It holds the depth buffer in its red channel, from 0 at the near plane to 1 at the far one.
    Depth,
}

/// This says what a render pass draws. A pass with no vertex shader draws one triangle over its whole target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Draw {
    pub mode: Mode,
    /// This is 0 for a mesh, which is not counted until it is opened.
    pub count: u32,
    pub instances: u32,
    pub blend: Blend,
    pub cull: Cull,
    pub depth: bool,
    pub antialias: bool,
    pub background: Background,
}

/// The background is what a target holds when its pass starts to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Background {
    /// The target is left as it is, because the pass covers it.
    Untouched,
    Cleared([f64; 4]),
    PreviousFrame,
}

/// This says how a texture is read between its texels and past its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub filter: Filter,
    pub wrap: Wrap,
}

impl From<&InputSettings> for Sampling {
    fn from(settings: &InputSettings) -> Self {
        Self { filter: settings.filter.unwrap_or_default(), wrap: settings.wrap.unwrap_or_default() }
    }
}

/// A read is one texture that a pass samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Read {
    pub wire: Wire,
    /// The read gives this one of a pass's [`outputs`](Pass::outputs), and not the pass's own target.
    pub output: Option<usize>,
    pub sampling: Sampling,
    /// The read gives a pass's previous frame: by request, or because that pass is the reader or comes after it.
    pub previous: bool,
}

/// The shader is left out, since it follows from the code.
impl PartialEq for Pass {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code && self.is_wired_as(other)
    }
}

impl Pass {
    pub fn target(&self) -> Option<&Target> {
        match &self.kind {
            PassKind::Render { target, .. } => Some(target),
            PassKind::Compute(_) => None,
        }
    }

    pub fn draw(&self) -> Option<&Draw> {
        match &self.kind {
            PassKind::Render { draw, .. } => Some(draw),
            PassKind::Compute(_) => None,
        }
    }

    pub fn dispatch(&self) -> Option<&Dispatch> {
        match &self.kind {
            PassKind::Render { .. } => None,
            PassKind::Compute(dispatch) => Some(dispatch),
        }
    }

    /// Returns how many workgroups a compute pass runs along each axis, when its `iResolution` is `size_px`.
    pub fn workgroups(&self, stores: &TiVec<StoreId, Store>, size_px: [u32; 2], picture_px: [u32; 2]) -> [u64; 3] {
        let Some((dispatch, workgroup)) = self.dispatch().zip(self.shader.workgroup()) else { return [0; 3] };
        let invocations = match dispatch.invocations {
            Invocations::Groups(groups) => return groups.map(u64::from),
            Invocations::Count(count) => [count.into(), 1, 1],
            Invocations::Elements(store) => [stores[store].elements(picture_px), 1, 1],
            Invocations::Pixels(slices) => [size_px[0], size_px[1], slices].map(u64::from),
        };
        std::array::from_fn(|axis| invocations[axis].div_ceil(workgroup[axis].into()))
    }

    pub fn has_wire(&self, wire: Wire) -> bool {
        self.reads.values().any(|read| read.wire == wire)
    }

    /// Returns whether its target can show, after a frame, some of what it held before.
    pub fn carries_state(&self) -> bool {
        let keeps_discarded_pixels = self.target().is_some() && self.shader.may_discard();
        self.has_feedback || self.cadence.is_simulated() || keeps_discarded_pixels
    }

    pub fn written_stores(&self) -> impl Iterator<Item = StoreId> {
        self.stores.values().filter(|used| used.is_written).map(|used| used.store)
    }

    pub fn writes(&self, store: StoreId) -> bool {
        self.written_stores().any(|written| written == store)
    }

    pub fn writes_stores(&self) -> bool {
        self.written_stores().next().is_some()
    }

    /// Returns the stores that it declares or samples.
    pub fn used_stores(&self) -> impl Iterator<Item = StoreId> {
        let declared = self.stores.values().map(|used| used.store);
        let sampled = self.reads.values().filter_map(|read| match read.wire {
            Wire::Store(store) => Some(store),
            _ => None,
        });
        declared.chain(sampled)
    }

    pub(super) fn is_wired_as(&self, other: &Self) -> bool {
        self.name == other.name
            && self.kind == other.kind
            && self.mesh == other.mesh
            && self.outputs == other.outputs
            && self.extent == other.extent
            && self.formula == other.formula
            && self.reads == other.reads
            && self.samplers == other.samplers
            && self.stores == other.stores
    }
}
