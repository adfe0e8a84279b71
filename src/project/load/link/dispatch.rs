//! Works out how a compute pass is run from its settings and the stores that it writes.
//!
//! Workgroups that are a row run over the first buffer that the pass writes. Others run over its first texture.

use std::collections::BTreeMap;

use crate::project::load::compile::CompiledPass;
use crate::project::plan::{Dispatch, Extent, Invocations, Store, StoreId, StoreKind, StoreUse, TiVec};
use crate::project::sketch::settings::PassSettings;
use crate::shader::Dimension;

/// What decides how one compute pass is run.
pub struct ComputePass<'a> {
    settings: &'a PassSettings,
    stores: &'a TiVec<StoreId, Store>,
    workgroup_is_row: bool,
    /// The pass writes this store, which has the pass's own name.
    namesake: Option<StoreId>,
    /// This is the namesake if that is a texture, and otherwise the first texture that the pass writes.
    texture: Option<StoreId>,
    buffer: Option<StoreId>,
}

impl<'a> ComputePass<'a> {
    pub fn new(
        pass: &'a CompiledPass,
        [_, workgroup_height, _]: [u32; 3],
        uses: &BTreeMap<String, StoreUse>,
        stores: &'a TiVec<StoreId, Store>,
    ) -> Self {
        let written = pass.shader.storage().filter(|storage| storage.is_written);
        let written: Vec<StoreId> = written.map(|storage| uses[&storage.name].store).collect();
        let is_texture = |store: &StoreId| matches!(stores[*store].kind, StoreKind::Texture(..));
        let pass_name = pass.scanned.name.to_string();
        let namesake = written.iter().copied().find(|store| stores[*store].name == pass_name);
        Self {
            settings: &pass.scanned.settings,
            stores,
            workgroup_is_row: workgroup_height == 1,
            namesake,
            texture: namesake.iter().chain(&written).copied().find(is_texture),
            buffer: written.iter().copied().find(|store| !is_texture(store)),
        }
    }

    pub fn dispatch(&self) -> Dispatch {
        Dispatch {
            invocations: self.invocations(),
            repeat: self.settings.repeat.map_or(1, |repeat| repeat.0),
            once: self.settings.once == Some(true),
            shown: self.texture.or(self.namesake).or(self.buffer),
        }
    }

    /// Returns the pass's `iResolution`: what its settings say, or else the size of the store that it runs over.
    pub fn extent(&self) -> Extent {
        if let Some(stated) = Extent::from_settings(self.settings.scale, self.settings.size) {
            return stated;
        }
        let covered = if self.workgroup_is_row { self.texture } else { self.texture.or(self.buffer) };
        covered.map_or(Extent::Scaled(1.0), |store| self.stores[store].extent)
    }

    fn invocations(&self) -> Invocations {
        if let Some(groups) = self.settings.groups {
            return Invocations::Groups(groups);
        }
        if let Some(count) = self.settings.count {
            return Invocations::Count(count.0);
        }
        if let Some(buffer) = self.buffer
            && self.workgroup_is_row
            && !self.settings.states_size()
        {
            return Invocations::Elements(buffer);
        }
        match self.texture.map(|texture| &self.stores[texture]) {
            Some(Store { kind: StoreKind::Texture(_, Dimension::Volume), layers, .. }) => Invocations::Pixels(*layers),
            _ => Invocations::Pixels(1),
        }
    }
}
