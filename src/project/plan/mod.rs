//! A frame as data: which passes run in what order, what each reads, and how large their targets are.

mod order;
mod stores;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use stores::{Dispatch, Reach, Store, StoreKind, StoreUse};

use crate::media::analysis::Layout;
use crate::media::pixels::Pixels;
use crate::media::text::Sheet;
use crate::media::{Sound, Video};
use crate::project::sketch::formula::SizeFormula;
use crate::project::sketch::settings::{Blend, Count, Filter, Format, Mode, Positive, Resize, TrailSettings, Wrap};
use crate::shader::{Code, Dimension, Shader};

/// How large a texture is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// A multiple of the picture's size.
    Scaled(f64),
    Fixed([u32; 2]),
}

impl Extent {
    pub fn from_settings(scale: Option<Positive<16>>, size: Option<[Count<65_536>; 2]>) -> Option<Self> {
        size.map(|size| Self::Fixed(size.map(|side| side.0))).or(scale.map(|scale| Self::Scaled(scale.0)))
    }

    pub fn size_px(self, picture_px: [u32; 2]) -> [u32; 2] {
        match self {
            Self::Scaled(scale) => picture_px.map(|side| ((f64::from(side) * scale).round() as u32).max(1)),
            Self::Fixed(size) => size,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub dimension: Dimension,
    pub format: Format,
    pub extent: Extent,
    pub start: [f64; 4],
    pub resize: Resize,
}

/// What a pass draws. One that has no vertex shader draws a triangle over its whole target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Draw {
    pub mode: Mode,
    pub count: u32,
    pub instances: u32,
    pub blend: Blend,
    pub depth: bool,
    pub antialias: bool,
    pub ground: Ground,
}

/// What a target holds when its pass starts to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ground {
    /// Whatever it has: the pass covers it.
    Untouched,
    Cleared([f64; 4]),
    PreviousFrame,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub filter: Filter,
    pub wrap: Wrap,
}

/// What a texture name is wired to. Indices count the plan's passes, assets and stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wire {
    Pass(usize),
    Asset(usize),
    Store(usize),
    Trail,
    Keyboard,
    /// Reads opaque black.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Read {
    pub wire: Wire,
    pub sampling: Sampling,
    /// It gives a pass's last frame: by request, or because that pass is the reader or comes after it.
    pub previous: bool,
}

#[derive(Clone, Debug)]
pub struct Pass {
    pub name: String,
    pub code: Code,
    pub shader: Arc<Shader>,
    pub target: Target,
    pub draw: Draw,
    /// Present in a compute pass, which draws nothing.
    pub dispatch: Option<Dispatch>,
    /// Takes the place of the target's extent.
    pub formula: Option<Arc<SizeFormula>>,
    /// These three go by the names that the shader uses.
    pub reads: BTreeMap<String, Read>,
    pub samplers: BTreeMap<String, Sampling>,
    pub stores: BTreeMap<String, StoreUse>,
}

/// The shader follows from the code.
impl PartialEq for Pass {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code && self.is_wired_as(other)
    }
}

#[derive(Clone, Debug)]
pub enum Content {
    Pixels(Arc<Pixels>),
    Text(Arc<Sheet>, Extent),
    Video(Arc<dyn Video>),
    Audio(Voice, Layout),
}

impl Content {
    pub fn changes_with_time(&self) -> bool {
        matches!(self, Self::Video(_) | Self::Audio(..))
    }
}

#[derive(Clone, Debug)]
pub enum Voice {
    Recorded(Arc<dyn Sound>),
    /// The sketch's sound pass, which cannot be heard until there is a device to draw it.
    Synth,
}

impl PartialEq for Voice {
    fn eq(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Synth, Self::Synth))
            || matches!((self, other), (Self::Recorded(a), Self::Recorded(b)) if Arc::ptr_eq(a, b))
    }
}

/// By address: an asset is only made again when its files change.
impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Pixels(a), Self::Pixels(b)) => Arc::ptr_eq(a, b),
            (Self::Text(a, a_extent), Self::Text(b, b_extent)) => Arc::ptr_eq(a, b) && a_extent == b_extent,
            (Self::Video(a), Self::Video(b)) => Arc::ptr_eq(a, b),
            (Self::Audio(a, a_layout), Self::Audio(b, b_layout)) => (a, a_layout) == (b, b_layout),
            _ => false,
        }
    }
}

/// A texture that no pass draws.
#[derive(Clone, Debug, PartialEq)]
pub struct Asset {
    pub name: String,
    pub content: Content,
    /// Shadertoy gives its stock cube maps an `iChannelResolution` of zero.
    pub hides_size: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// In the order that they run.
    pub passes: Vec<Pass>,
    pub assets: Vec<Asset>,
    pub stores: Vec<Store>,
    /// For each pass, whether its last frame is read, so that it needs a second texture.
    pub feedback: Vec<bool>,
    /// For each pass, whether it advances at `rate` and not once a frame.
    pub simulated: Vec<bool>,
    pub rate: Option<f64>,
    pub trail: TrailSettings,
    /// Every read of every pass.
    reads: Vec<Read>,
}

impl Plan {
    /// Orders `passes`, which come by preference. Those for which `keep_order` holds do so whichever reads the other.
    pub fn new(
        passes: Vec<Pass>,
        keep_order: impl Fn(usize, usize) -> bool,
        (assets, stores): (Vec<Asset>, Vec<Store>),
        rate: Option<f64>,
        trail: TrailSettings,
    ) -> Self {
        let waits = dependencies(&passes, stores.len()).filter(|(.., previous)| !previous);
        let order = order::run_order(passes.len(), keep_order, waits.map(|(reader, writer, _)| (reader, writer)));
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, pass)| places[*pass] = place);
        let mut passes: Vec<Pass> = order.iter().map(|pass| passes[*pass].clone()).collect();
        let mut feedback: Vec<bool> = passes.iter().map(|pass| pass.draw.ground == Ground::PreviousFrame).collect();
        let mut stateful: Vec<usize> = (0..passes.len())
            .filter(|pass| feedback[*pass] || passes[*pass].written_stores().next().is_some())
            .collect();
        for (reader, read) in passes
            .iter_mut()
            .enumerate()
            .flat_map(|(reader, pass)| pass.reads.values_mut().map(move |read| (reader, read)))
        {
            let Wire::Pass(writer) = &mut read.wire else { continue };
            *writer = places[*writer];
            read.previous |= *writer >= reader;
            if read.previous {
                feedback[*writer] = true;
                stateful.extend([reader, *writer]);
            }
        }

        let mut simulated = vec![false; passes.len()];
        while let Some(pass) = stateful.pop().filter(|_| rate.is_some()) {
            if !std::mem::replace(&mut simulated[pass], true) {
                stateful.extend(passes[pass].reads.values().filter_map(|read| read.wire.pass()));
            }
        }
        let reads = passes.iter().flat_map(|pass| pass.reads.values().copied()).collect();
        Self { passes, assets, stores, feedback, simulated, rate, trail, reads }
    }

    /// Whether the two differ in their shaders at most.
    pub fn is_wired_as(&self, other: &Self) -> bool {
        let same_passes = self.passes.len() == other.passes.len()
            && self.passes.iter().zip(&other.passes).all(|(a, b)| a.is_wired_as(b));
        same_passes
            && (&self.assets, &self.stores, self.rate, self.trail)
                == (&other.assets, &other.stores, other.rate, other.trail)
    }

    pub fn is_read(&self, wire: Wire) -> bool {
        self.reads.iter().any(|read| read.wire == wire)
    }

    pub fn needs_mipmaps(&self, wire: Wire) -> bool {
        self.reads.iter().any(|read| read.wire == wire && read.sampling.filter == Filter::Mipmap)
    }

    pub fn trail_size_px(&self, [width, height]: [u32; 2]) -> [u32; 2] {
        let across = self.trail.size.0;
        [across, ((f64::from(across) * f64::from(height) / f64::from(width)).round() as u32).clamp(1, 8192)]
    }
}

impl Pass {
    pub fn has_wire(&self, wire: Wire) -> bool {
        self.reads.values().any(|read| read.wire == wire)
    }

    fn is_wired_as(&self, other: &Self) -> bool {
        (&self.name, self.target, self.draw, self.dispatch, &self.formula)
            == (&other.name, other.target, other.draw, other.dispatch, &other.formula)
            && (&self.reads, &self.samplers, &self.stores) == (&other.reads, &other.samplers, &other.stores)
    }

    pub fn written_stores(&self) -> impl Iterator<Item = usize> {
        self.stores.values().filter(|used| used.is_written).map(|used| used.store)
    }

    pub fn writes(&self, store: usize) -> bool {
        self.written_stores().any(|written| written == store)
    }

    /// The stores that it declares or samples.
    pub fn used_stores(&self) -> impl Iterator<Item = usize> {
        let sampled =
            self.reads.values().filter_map(|read| if let Wire::Store(store) = read.wire { Some(store) } else { None });
        self.stores.values().map(|used| used.store).chain(sampled)
    }
}

impl Wire {
    pub fn pass(self) -> Option<usize> {
        if let Self::Pass(index) = self { Some(index) } else { None }
    }
}

/// Each reader, a pass that it depends on, and whether that is for its last frame.
fn dependencies(passes: &[Pass], store_count: usize) -> impl Iterator<Item = (usize, usize, bool)> {
    let (mut writers, mut all) = (vec![Vec::new(); store_count], Vec::new());
    passes
        .iter()
        .enumerate()
        .for_each(|(index, pass)| pass.written_stores().for_each(|store| writers[store].push(index)));
    for (reader, pass) in passes.iter().enumerate() {
        all.extend(pass.reads.values().filter_map(|read| Some((reader, read.wire.pass()?, read.previous))));
        all.extend(pass.used_stores().flat_map(|store| &writers[store]).map(|writer| (reader, *writer, false)));
    }
    all.into_iter()
}
