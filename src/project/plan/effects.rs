//! Effects are other sketches whose passes, assets and stores have joined a plan, after the sketch's own.
//!
//! Each effect has cadences of its own, so it keeps its `rate` and its trail, and never changes what comes before it.

use std::ops::Range;

use super::{AssetId, Cadence, EffectId, Invocations, Pass, PassId, PassKind, StoreId, TiVec, Wire};
use crate::project::sketch::settings::TrailSettings;

/// This is what a plan knows of one effect, besides the passes that have its cadences.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// Whatever the effect has is named `name/…`. An effect's own effect has both names in this.
    pub name: String,
    pub rate: Option<f64>,
    pub trail: TrailSettings,
    pub assets: Range<AssetId>,
    pub stores: Range<StoreId>,
}

/// Returns the name that something of an effect has in the sketch that uses it.
pub fn scoped_name(effect: &str, name: &str) -> String {
    format!("{effect}/{name}")
}

/// This says which ids an effect's own plan gets in the plan that it joins.
pub(super) struct Renumbering<'a> {
    pub name: &'a str,
    pub effect: EffectId,
    pub first_pass: PassId,
    pub first_store: StoreId,
    /// The asset that stood for the picture becomes a wire to that picture.
    pub assets: TiVec<AssetId, Wire>,
}

impl Renumbering<'_> {
    pub fn pass_id(&self, id: PassId) -> PassId {
        PassId(self.first_pass.0 + id.0)
    }

    pub fn store_id(&self, id: StoreId) -> StoreId {
        StoreId(self.first_store.0 + id.0)
    }

    pub fn pass(&self, pass: &Pass) -> Pass {
        let mut pass = pass.clone();
        pass.name = scoped_name(self.name, &pass.name);
        pass.file = scoped_name(self.name, &pass.file);
        pass.cadence = self.cadence(pass.cadence);
        for read in pass.reads.values_mut() {
            read.wire = self.wire(read.wire);
        }
        for used in pass.stores.values_mut() {
            used.store = self.store_id(used.store);
        }
        if let PassKind::Compute(dispatch) = &mut pass.kind {
            dispatch.shown = dispatch.shown.map(|store| self.store_id(store));
            if let Invocations::Elements(store) = &mut dispatch.invocations {
                *store = self.store_id(*store);
            }
        }
        pass
    }

    fn wire(&self, wire: Wire) -> Wire {
        match wire {
            Wire::Pass(pass) => Wire::Pass(self.pass_id(pass)),
            Wire::Asset(asset) => self.assets[asset],
            Wire::Store(store) => Wire::Store(self.store_id(store)),
            Wire::Nothing => Wire::Nothing,
        }
    }

    /// The effect's own effects follow it.
    fn cadence(&self, cadence: Cadence) -> Cadence {
        let effect = Some(cadence.effect().map_or(self.effect, |inner| EffectId(self.effect.0 + 1 + inner.0)));
        if cadence.is_simulated() { Cadence::steps_of(effect) } else { Cadence::frames_of(effect) }
    }
}
