//! The plan says, as plain data, which passes run in what order, what each reads, and how large their targets are.
//!
//! These rules hold for every plan:
//!
//! - It describes its sources and opens none. It holds no decoder, device, process or GPU object.
//! - Passes, assets and stores are named by typed ids, which are only valid in the plan that they came from.
//! - Passes stand in running order. A read of a pass that does not come earlier gives that pass's previous frame.
//! - An effect's passes come after all that it is applied to, and are named `effect/name`.

mod asset;
mod effects;
mod mesh;
mod order;
mod pass;
mod stores;

use std::borrow::Cow;
use std::ops::Range;

pub use asset::{Asset, AudioLayout, ImageFile, Pattern, SoundSource, StandIn, TextureSource};
pub use effects::{Effect, scoped_name};
pub use mesh::{MaterialMap, MaterialTexture, MeshSource, MeshUse, Solid};
pub use pass::{
    Background, Cadence, Draw, MOST_VERTICES_DRAWN, Output, OutputKind, Pass, PassKind, Read, Sampling, Target,
};
pub use stores::{Dispatch, Invocations, Store, StoreKind, StoreUse};
pub use typed_index_collections::TiVec;

use crate::project::sketch::settings::{Count, Filter, Positive, TrailSettings};
use crate::shader::Dimension;
use effects::Renumbering;

macro_rules! typed_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(usize);

        impl From<usize> for $name {
            fn from(index: usize) -> Self {
                Self(index)
            }
        }

        impl From<$name> for usize {
            fn from(id: $name) -> Self {
                id.0
            }
        }
    };
}

typed_id!(
    /// This names one of [`Plan::passes`]. Ids compare in running order.
    PassId
);
typed_id!(
    /// This names one of [`Plan::assets`].
    AssetId
);
typed_id!(
    /// This names one of [`Plan::stores`].
    StoreId
);

typed_id!(
    /// This names one of [`Plan::effects`]. Ids compare in running order.
    EffectId
);

/// A wire leads from a texture's name in a shader to the part of the plan that it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wire {
    Pass(PassId),
    Asset(AssetId),
    Store(StoreId),
    /// The texture reads opaque black.
    Nothing,
}

impl Wire {
    pub fn pass(self) -> Option<PassId> {
        match self {
            Self::Pass(pass) => Some(pass),
            _ => None,
        }
    }
}

/// An extent says how large a texture is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// The texture is a multiple of the picture's size.
    Scaled(f64),
    Fixed([u32; 2]),
}

impl Extent {
    /// A stated size wins over a stated scale.
    pub fn from_settings(scale: Option<Positive<16>>, size: Option<[Count<65_536>; 2]>) -> Option<Self> {
        match size {
            Some([width, height]) => Some(Self::Fixed([width.0, height.0])),
            None => scale.map(|scale| Self::Scaled(scale.0)),
        }
    }

    pub fn size_px(self, picture_px: [u32; 2]) -> [u32; 2] {
        match self {
            Self::Scaled(scale) => picture_px.map(|side| ((f64::from(side) * scale).round() as u32).max(1)),
            Self::Fixed(size_px) => size_px,
        }
    }
}

/// This says where the music of `iBands` and `iBeat` comes from, for the effects too.
#[derive(Clone, Debug, PartialEq)]
pub struct Listening {
    pub sound: Option<SoundSource>,
    /// The beat has this tempo, whatever is heard.
    pub bpm: Option<f64>,
    /// Finding the beats costs far more than the levels do, so it is only done for a sketch that uses them.
    pub counts_beats: bool,
}

/// A plan is one frame of a sketch, as data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub passes: TiVec<PassId, Pass>,
    pub assets: TiVec<AssetId, Asset>,
    pub stores: TiVec<StoreId, Store>,
    pub effects: TiVec<EffectId, Effect>,
    /// The sketch's own simulated passes take this many steps a second.
    pub rate: Option<f64>,
    pub trail: TrailSettings,
    /// `iTime` wraps here, in the effects too.
    pub duration_secs: Option<f64>,
    /// This is `None` if no pass and no parameter needs the music.
    pub listening: Option<Listening>,
    /// Each wire that some pass reads is listed here, so that asking about one does not visit every pass.
    reads: Vec<Read>,
}

impl Plan {
    /// Puts `passes`, which come by preference, in running order, and works out their feedback and their cadence.
    ///
    /// Two passes for which `keep_order` holds stay in the given order, whichever reads the other.
    pub fn new(
        passes: TiVec<PassId, Pass>,
        keep_order: impl Fn(PassId, PassId) -> bool,
        assets: TiVec<AssetId, Asset>,
        stores: TiVec<StoreId, Store>,
        rate: Option<f64>,
        trail: TrailSettings,
    ) -> Self {
        let mut passes = in_running_order(&passes, stores.len(), keep_order);
        let stateful = mark_feedback(&mut passes);
        if rate.is_some() {
            mark_simulated(&mut passes, stateful);
        }
        let reads = passes.iter().flat_map(|pass| pass.reads.values().copied()).collect();
        Self { passes, assets, stores, effects: TiVec::new(), rate, trail, duration_secs: None, listening: None, reads }
    }

    /// Adds the plan of an effect, whose outside texture reads `picture`. Returns the new id of its pass `shown`.
    pub fn add_effect(&mut self, name: &str, added: &Self, shown: PassId, picture: Wire) -> PassId {
        let mut renumbering = Renumbering {
            name,
            effect: self.effects.next_key(),
            first_pass: self.passes.next_key(),
            first_store: self.stores.next_key(),
            assets: TiVec::new(),
        };
        for part in added.parts() {
            let first_asset = self.assets.next_key();
            for asset in &added.assets[added.assets_of(part)] {
                if asset.source == TextureSource::Outside {
                    renumbering.assets.push(picture);
                } else {
                    let scoped = Asset { name: scoped_name(name, &asset.name), ..asset.clone() };
                    renumbering.assets.push(Wire::Asset(self.assets.push_and_get_key(scoped)));
                }
            }
            let first_store = self.stores.next_key();
            for store in &added.stores[added.stores_of(part)] {
                self.stores.push(Store { name: scoped_name(name, &store.name), ..store.clone() });
            }
            self.effects.push(Effect {
                name: part.map_or(name.into(), |inner| scoped_name(name, &added.effects[inner].name)),
                rate: added.rate_of(part),
                trail: *added.trail_of(part),
                assets: first_asset..self.assets.next_key(),
                stores: first_store..self.stores.next_key(),
            });
        }
        for pass in &added.passes {
            let pass = renumbering.pass(pass);
            self.reads.extend(pass.reads.values());
            self.passes.push(pass);
        }
        renumbering.pass_id(shown)
    }

    /// Lists the parts of the plan in running order: `None` for the sketch itself, and then each effect.
    pub fn parts(&self) -> impl Iterator<Item = Option<EffectId>> + use<> {
        std::iter::once(None).chain((0..self.effects.len()).map(|index| Some(EffectId(index))))
    }

    /// Lists the cadences that a frame draws, in order.
    pub fn cadences(&self) -> Vec<Cadence> {
        let mut cadences = Vec::new();
        for part in self.parts() {
            if self.rate_of(part).is_some() {
                cadences.push(Cadence::steps_of(part));
            }
            cadences.push(Cadence::frames_of(part));
        }
        cadences
    }

    /// A draw that was queued for an older version may name an effect that is gone, which then has no rate.
    pub fn rate_of(&self, part: Option<EffectId>) -> Option<f64> {
        match part {
            Some(effect) => self.effects.get(effect)?.rate,
            None => self.rate,
        }
    }

    pub fn trail_of(&self, part: Option<EffectId>) -> &TrailSettings {
        part.and_then(|effect| self.effects.get(effect)).map_or(&self.trail, |effect| &effect.trail)
    }

    fn assets_of(&self, part: Option<EffectId>) -> Range<AssetId> {
        match part {
            Some(effect) => self.effects[effect].assets.clone(),
            None => AssetId(0)..self.effects.first().map_or(self.assets.next_key(), |first| first.assets.start),
        }
    }

    pub fn stores_of(&self, part: Option<EffectId>) -> Range<StoreId> {
        match part {
            Some(effect) => self.effects.get(effect).map(|effect| effect.stores.clone()).unwrap_or_default(),
            None => StoreId(0)..self.effects.first().map_or(self.stores.next_key(), |first| first.stores.start),
        }
    }

    pub fn effect_with_asset(&self, asset: AssetId) -> Option<EffectId> {
        self.effects.position(|effect| effect.assets.contains(&asset))
    }

    /// Returns the name of the parameter that feeds the uniform `name` of `pass`.
    pub fn parameter_name<'a>(&self, pass: &Pass, name: &'a str) -> Cow<'a, str> {
        match pass.cadence.effect() {
            Some(effect) => scoped_name(&self.effects[effect].name, name).into(),
            None => name.into(),
        }
    }

    /// Returns the wire that reads what `pass` shows, if that is a flat texture.
    pub fn picture_of(&self, pass: PassId) -> Option<Wire> {
        match &self.passes[pass].kind {
            PassKind::Render { target, .. } => (target.dimension == Dimension::Flat).then_some(Wire::Pass(pass)),
            PassKind::Compute(dispatch) => {
                let store = dispatch.shown?;
                matches!(self.stores[store].kind, StoreKind::Texture(_, Dimension::Flat)).then_some(Wire::Store(store))
            }
        }
    }

    /// Returns whether the two plans differ in their shaders at most.
    pub fn is_wired_as(&self, other: &Self) -> bool {
        self.passes.len() == other.passes.len()
            && self.passes.iter().zip(&other.passes).all(|(ours, theirs)| ours.is_wired_as(theirs))
            && self.assets == other.assets
            && self.stores == other.stores
            && self.effects == other.effects
            && self.rate == other.rate
            && self.trail == other.trail
            && self.duration_secs == other.duration_secs
            && self.listening == other.listening
    }

    pub fn is_read(&self, wire: Wire) -> bool {
        self.reads.iter().any(|read| read.wire == wire)
    }

    pub fn needs_mipmaps(&self, wire: Wire) -> bool {
        self.reads.iter().any(|read| read.wire == wire && read.sampling.filter == Filter::Mipmap)
    }

    /// Returns whether any asset comes from `source`.
    pub fn has_source(&self, source: &TextureSource) -> bool {
        self.assets.iter().any(|asset| asset.source == *source)
    }

    pub fn pass_named(&self, name: &str) -> Option<PassId> {
        self.passes.position(|pass| pass.name == name)
    }

    /// Returns the name that users see for a further target: its own, or `pass/name` if that would not tell which.
    pub fn output_name(&self, id: PassId, index: usize) -> String {
        let pass = &self.passes[id];
        let name = &pass.outputs[index].name;
        let namesakes = self.passes.iter().flat_map(|pass| &pass.outputs).filter(|output| output.name == *name).count();
        let is_taken = self.pass_named(name).is_some()
            || self.stores.iter().any(|store| store.name == *name)
            || self.assets.iter().any(|asset| asset.name == *name);
        let is_plain = namesakes == 1 && !is_taken && pass.cadence.effect().is_none();
        if is_plain { name.clone() } else { format!("{}/{name}", pass.name) }
    }

    /// Returns whether a frame can depend on what earlier frames drew.
    pub fn carries_state(&self) -> bool {
        !self.stores.is_empty() || self.passes.iter().any(Pass::carries_state)
    }

    /// Returns whether some state moves on once a frame, and so goes faster at a higher frame rate.
    pub fn counts_frames(&self) -> bool {
        let is_stateful = |pass: &Pass| pass.carries_state() || !pass.stores.is_empty();
        self.passes.iter().any(|pass| is_stateful(pass) && self.rate_of(pass.cadence.effect()).is_none())
    }

    /// Returns whether the stores of a part of the plan are written by the passes of `cadence`.
    pub fn is_stateful_cadence(&self, cadence: Cadence) -> bool {
        cadence.is_simulated() == self.rate_of(cadence.effect()).is_some()
    }
}

/// Sorts the passes so that each follows those that it depends on, and renumbers the wires between them.
fn in_running_order(
    passes: &TiVec<PassId, Pass>,
    store_count: usize,
    keep_order: impl Fn(PassId, PassId) -> bool,
) -> TiVec<PassId, Pass> {
    let mut writers: TiVec<StoreId, Vec<PassId>> = vec![Vec::new(); store_count].into();
    for (id, pass) in passes.iter_enumerated() {
        for store in pass.written_stores() {
            writers[store].push(id);
        }
    }

    let mut dependencies = Vec::new();
    for (reader, pass) in passes.iter_enumerated() {
        let read_passes = pass.reads.values().filter(|read| !read.previous).filter_map(|read| read.wire.pass());
        let store_writers = pass.used_stores().flat_map(|store| writers[store].iter().copied());
        for writer in read_passes.chain(store_writers) {
            dependencies.push(order::Dependency { reader: reader.0, writer: writer.0 });
        }
    }
    let keeps_order = |first, second| keep_order(PassId(first), PassId(second));
    let order = order::run_order(passes.len(), keeps_order, &dependencies);

    let mut new_ids: TiVec<PassId, PassId> = passes.keys().collect();
    for (place, old_index) in order.iter().enumerate() {
        new_ids[PassId(*old_index)] = PassId(place);
    }
    let mut ordered = TiVec::new();
    for old_index in order {
        let mut pass = passes[PassId(old_index)].clone();
        for read in pass.reads.values_mut() {
            if let Wire::Pass(writer) = &mut read.wire {
                *writer = new_ids[*writer];
            }
        }
        ordered.push(pass);
    }
    ordered
}

/// Marks the reads that give a previous frame, and the passes that must keep one.
///
/// Returns the passes that hold or read state from an earlier frame.
fn mark_feedback(passes: &mut TiVec<PassId, Pass>) -> Vec<PassId> {
    let mut fed_back = Vec::new();
    let mut stateful = Vec::new();
    for (id, pass) in passes.iter_mut_enumerated() {
        if pass.draw().is_some_and(|draw| draw.background == Background::PreviousFrame) {
            fed_back.push(id);
        }
        if pass.writes_stores() {
            stateful.push(id);
        }
        for read in pass.reads.values_mut() {
            let Wire::Pass(writer) = read.wire else { continue };
            read.previous |= writer >= id;
            if read.previous {
                fed_back.push(writer);
                stateful.push(id);
            }
        }
    }
    for id in &fed_back {
        passes[*id].has_feedback = true;
    }
    stateful.extend(fed_back);
    stateful
}

/// A step of a simulation runs the stateful passes, and every pass that they read.
fn mark_simulated(passes: &mut TiVec<PassId, Pass>, mut waiting: Vec<PassId>) {
    while let Some(id) = waiting.pop() {
        let pass = &mut passes[id];
        if pass.cadence != Cadence::Simulated {
            pass.cadence = Cadence::Simulated;
            waiting.extend(pass.reads.values().filter_map(|read| read.wire.pass()));
        }
    }
}
