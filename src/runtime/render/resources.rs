//! Every texture and buffer that one version of a sketch needs at one size.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::assets::GpuAsset;
use super::built::BuiltAsset;
use super::memory::MemoryDesc;
use super::retained::{Carrier, Occupant, Retained};
use super::stamps::{fresh_stamp, stamp};
use super::stores::{self, GpuStore};
use super::target::{GpuTarget, describe_output};
use super::{BuiltPlan, Gpu, ParamValues, Texture, TextureDesc, Tile};
use crate::base::diagnostic::Diagnostic;
use crate::media::pixels::Pixels;
use crate::project::plan::{AssetId, Pass, PassId, Plan, Read, StoreId, TiVec, Wire};
use crate::shader::Dimension;

const MOST_BYTES: u64 = 8 << 30;

/// A configuration says which version of a sketch runs, and how large each of its passes is.
#[derive(Clone, Debug, Default)]
pub struct Configuration {
    pub built: Arc<BuiltPlan>,
    pub picture_px: [u32; 2],
    /// This is each pass's `iResolution`. A target that holds one tile is smaller.
    pub sizes_px: TiVec<PassId, [u32; 2]>,
    pub tile: Option<Tile>,
}

impl Configuration {
    pub fn new(built: Arc<BuiltPlan>, picture_px: [u32; 2], values: &ParamValues, tile: Option<Tile>) -> Self {
        let sizes_px =
            built.plan.passes.iter().map(|pass| pass_size_px(&built.plan, pass, picture_px, values)).collect();
        Self { built, picture_px, sizes_px, tile }
    }

    /// Returns whether the passes have the sizes that `values` give them.
    pub fn fits(&self, values: &ParamValues) -> bool {
        let mut passes = self.built.plan.passes.iter().zip(&self.sizes_px);
        passes.all(|(pass, size_px)| pass_size_px(&self.built.plan, pass, self.picture_px, values) == *size_px)
    }

    /// Describes the memory that this needs, or says why the device cannot have it.
    pub fn describe(&self, gpu: &Gpu) -> Result<Needs, Diagnostic> {
        let plan = &self.built.plan;
        let mut needs = Needs::default();
        let mut bytes: u64 = 0;
        for (id, pass) in plan.passes.iter_enumerated() {
            let desc = self.describe_target(id);
            if let Some(desc) = desc {
                desc.check(gpu, &pass.name)?;
                let further: u64 = pass.outputs.iter().map(|output| describe_output(gpu, output, desc).bytes()).sum();
                bytes += (desc.bytes() + further) * if pass.has_feedback { 2 } else { 1 };
            }
            needs.targets.push(desc);
        }
        for store in &plan.stores {
            bytes = bytes.saturating_add(store.bytes(self.picture_px));
        }
        if bytes > MOST_BYTES {
            let message =
                format!("the targets would take {} MiB, and the limit is {} MiB", bytes >> 20, MOST_BYTES >> 20);
            return Err(
                Diagnostic::error(message).note("use a smaller size, or a smaller `scale` or `format` in sketch.toml")
            );
        }
        for id in plan.stores.keys() {
            needs.stores.push(stores::describe(gpu, plan, id, self.picture_px)?);
        }
        for (pass, size_px) in plan.passes.iter().zip(&self.sizes_px) {
            needs.workgroups.push(stores::workgroups(gpu, plan, pass, *size_px, self.picture_px)?);
        }
        Ok(needs)
    }

    fn describe_target(&self, id: PassId) -> Option<TextureDesc> {
        let plan = &self.built.plan;
        let dimension = plan.passes[id].target()?.dimension;
        let [width, height] = match self.tile {
            Some(tile) if tile.pass == id => tile.size_px,
            _ => self.sizes_px[id],
        };
        Some(TextureDesc {
            dimension,
            size: [width, height, if dimension == Dimension::Cube { 6 } else { 1 }],
            format: self.built.passes[id].pipeline.key.format()?,
            mipmapped: plan.needs_mipmaps(Wire::Pass(id)),
            is_storage: false,
        })
    }
}

fn pass_size_px(plan: &Plan, pass: &Pass, picture_px: [u32; 2], values: &ParamValues) -> [u32; 2] {
    match &pass.formula {
        Some(formula) => {
            formula.size_px(picture_px, |name| values.get(&plan.parameter_name(pass, name))?.first().copied())
        }
        None => pass.extent.size_px(picture_px),
    }
}

/// These are the needs of a [`Configuration`], each within the device's limits.
#[derive(Default)]
pub struct Needs {
    targets: TiVec<PassId, Option<TextureDesc>>,
    stores: TiVec<StoreId, MemoryDesc>,
    workgroups: TiVec<PassId, [u32; 3]>,
}

/// These are the textures and buffers of one [`Configuration`].
#[derive(Default)]
pub struct Resources {
    pub configuration: Configuration,
    pub workgroups: TiVec<PassId, [u32; 3]>,
    /// A compute pass has no target.
    pub targets: TiVec<PassId, Option<GpuTarget>>,
    pub stores: TiVec<StoreId, GpuStore>,
    /// An asset that could not be opened has no texture.
    pub assets: TiVec<AssetId, Option<GpuAsset>>,
    pub retained: Arc<Retained>,
    /// Whatever is not wired reads one of these.
    blanks: HashMap<Dimension, Texture>,
}

impl Resources {
    /// Takes over what `old` holds, by name. `old` is left as it is, so that a failure changes nothing.
    pub fn new(gpu: &Gpu, configuration: Configuration, old: &Self) -> Result<Self, Diagnostic> {
        let needs = configuration.describe(gpu)?;
        let plan = configuration.built.plan.clone();
        let mut new = Self {
            assets: old.assets_for(gpu, &configuration)?,
            blanks: old.blanks.clone(),
            workgroups: needs.workgroups,
            configuration,
            ..Self::default()
        };
        new.add_blanks(gpu)?;

        gpu.checked("the sketch's targets", || {
            let mut carrier = Carrier::new(gpu, old.occupants(), &old.retained);
            for (pass, desc) in plan.passes.iter().zip(needs.targets) {
                new.targets.push(desc.and_then(|desc| GpuTarget::new(gpu, &mut carrier, pass, desc)));
            }
            for (id, desc) in needs.stores.into_iter_enumerated() {
                new.stores.push(GpuStore::new(gpu, &mut carrier, &plan, id, desc));
            }
            let retained = carrier.finish();
            new.retained = if retained == *old.retained { old.retained.clone() } else { Arc::new(retained) };
        })?;
        new.take_over_bookkeeping(old);
        Ok(new)
    }

    fn assets_for(&self, gpu: &Gpu, new: &Configuration) -> Result<TiVec<AssetId, Option<GpuAsset>>, Diagnostic> {
        let old_built = &self.configuration.built;
        let mut assets = TiVec::new();
        for (id, asset) in new.built.plan.assets.iter_enumerated() {
            let is_same =
                |old: &AssetId| old_built.plan.assets[*old] == *asset && old_built.assets[*old] == new.built.assets[id];
            let old = self.assets.keys().find(is_same).and_then(|old| self.assets[old].as_ref());
            assets.push(GpuAsset::new(gpu, &new.built, id, new.picture_px, old)?);
        }
        Ok(assets)
    }

    fn add_blanks(&mut self, gpu: &Gpu) -> Result<(), Diagnostic> {
        let plan = self.configuration.built.plan.clone();
        if !plan.is_read(Wire::Nothing) && self.assets.iter().all(Option::is_some) {
            return Ok(());
        }
        for (_, dimension) in plan.passes.iter().flat_map(|pass| pass.shader.textures()) {
            if let Entry::Vacant(missing) = self.blanks.entry(dimension) {
                let faces = if dimension == Dimension::Cube { 6 } else { 1 };
                let black = Pixels::from_fn([1, 1, faces], dimension, |_| [0, 0, 0, 255]);
                missing.insert(Texture::upload(gpu, "unwired", &black, false)?);
            }
        }
        Ok(())
    }

    /// What is known of memory that was taken over unchanged still holds.
    fn take_over_bookkeeping(&mut self, old: &Self) {
        let stamps: HashMap<u64, u64> =
            old.targets.iter().flatten().map(|target| (target.identity(), target.stamp)).collect();
        for target in self.targets.iter_mut().flatten() {
            if let Some(stamp) = stamps.get(&target.identity()) {
                target.stamp = *stamp;
            }
        }
        for store in &mut self.stores {
            if let Some(same) = old.stores.iter().find(|old| old.memory == store.memory) {
                store.before_step.clone_from(&same.before_step);
            }
        }
    }

    pub fn plan(&self) -> &Arc<Plan> {
        &self.configuration.built.plan
    }

    /// Lists every texture and buffer that a pass writes.
    pub fn occupants(&self) -> impl Iterator<Item = Occupant> {
        let targets = self.plan().passes.iter().zip(&self.targets);
        let targets = targets.flat_map(|(pass, target)| target.iter().flat_map(|target| target.occupants(pass)));
        let stores = self.plan().stores.iter().zip(&self.stores).map(|(store, memory)| memory.occupant(store));
        targets.chain(stores)
    }

    /// Returns what the pass `reader` gets from `read`, or `None` if that is black.
    pub fn wired(&self, reader: PassId, read: Read) -> Option<&Texture> {
        match read.wire {
            Wire::Store(store) if self.plan().passes[reader].writes(store) => self.stores[store].shadow.as_ref(),
            Wire::Store(store) => self.stores[store].memory.texture(),
            Wire::Pass(writer) if read.previous => self.targets[writer].as_ref()?.frames(read.output).previous.as_ref(),
            Wire::Pass(writer) => Some(&self.targets[writer].as_ref()?.frames(read.output).current),
            Wire::Asset(asset) => Some(&self.assets[asset].as_ref()?.texture),
            Wire::Nothing => None,
        }
    }

    pub fn wired_or_blank(&self, reader: PassId, read: Read, dimension: Dimension) -> &Texture {
        self.wired(reader, read).unwrap_or_else(|| &self.blanks[&dimension])
    }

    /// Returns a stamp that stands for what `read` gives.
    pub fn stamp_of(&self, read: Read) -> Option<u64> {
        match read.wire {
            Wire::Store(store) => Some(self.stores[store].stamp),
            Wire::Pass(_) if read.previous => Some(fresh_stamp()),
            Wire::Pass(writer) => Some(stamp((self.targets[writer].as_ref()?.stamp, read.output))),
            Wire::Asset(asset) if let BuiltAsset::Material(textures) = &self.configuration.built.assets[asset] => {
                Some(textures.iter().fold(0, |all, texture| stamp((all, texture.id))))
            }
            Wire::Asset(asset) => Some(self.assets[asset].as_ref()?.stamp()),
            Wire::Nothing => None,
        }
    }

    /// This must follow any write to the targets or the stores by something other than their passes.
    pub fn restamp(&mut self) {
        for target in self.targets.iter_mut().flatten() {
            target.stamp = fresh_stamp();
        }
        for store in &mut self.stores {
            store.stamp = fresh_stamp();
        }
    }

    /// Puts every target back to its starting colour, and every store to zero.
    pub fn clear(&mut self, gpu: &Gpu) {
        self.retained = Arc::default();
        self.restamp();
        gpu.submit("restart", |encoder| {
            for store in &self.stores {
                store.memory.clear(encoder, [0.0; 4]);
            }
            for target in self.targets.iter().flatten() {
                target.clear(encoder);
            }
        });
    }
}
