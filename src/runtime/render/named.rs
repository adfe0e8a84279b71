//! Everything that a renderer holds, by the names that users know it by.

use std::sync::Arc;

use super::Texture;
use super::memory::Memory;
use super::resources::Resources;
use crate::project::plan::{PassKind, StoreId, Wire};
use crate::shader::storage::BufferLayout;

/// This is an input, a store or a pass's target, as the inspector lists it.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedResource {
    pub name: String,
    pub wire: Wire,
    /// This is one of its pass's further targets, and not the pass's own.
    pub output: Option<usize>,
    pub contents: Contents,
}

/// The contents are where a resource's values are on the GPU.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "nearly every resource is a texture")]
pub enum Contents {
    Texture { current: Texture, previous: Option<Texture> },
    Buffer { buffer: wgpu::Buffer, layout: Arc<BufferLayout> },
}

impl NamedResource {
    /// Returns its newest texels, unless it is a buffer.
    pub fn texture(&self) -> Option<&Texture> {
        match &self.contents {
            Contents::Texture { current, .. } => Some(current),
            Contents::Buffer { .. } => None,
        }
    }

    pub fn previous(&self) -> Option<&Texture> {
        match &self.contents {
            Contents::Texture { previous, .. } => previous.as_ref(),
            Contents::Buffer { .. } => None,
        }
    }
}

/// Lists every input, then every store, and then every pass in running order. A pass's further targets follow it.
pub fn list(resources: &Resources) -> Vec<NamedResource> {
    let plan = resources.plan();
    let mut list: Vec<NamedResource> = Vec::new();
    for (id, asset) in plan.assets.iter_enumerated() {
        let Some(held) = &resources.assets[id] else { continue };
        let is_taken = list.iter().any(|other| other.name == asset.name) || plan.pass_named(&asset.name).is_some();
        let name = if is_taken { format!("{} ({})", asset.name, usize::from(id) + 1) } else { asset.name.clone() };
        let contents = Contents::Texture { current: held.texture.clone(), previous: None };
        list.push(NamedResource { name, wire: Wire::Asset(id), output: None, contents });
    }

    for (id, store) in plan.stores.iter_enumerated() {
        let namesake = plan.pass_named(&store.name).map(|pass| &plan.passes[pass]);
        let name = match namesake {
            // The store is listed below, as the pass of its name.
            Some(pass) if pass.dispatch().is_some_and(|dispatch| dispatch.shown == Some(id)) => continue,
            Some(_) => format!("{} (storage)", store.name),
            None => store.name.clone(),
        };
        if let Some(contents) = store_contents(resources, id) {
            list.push(NamedResource { name, wire: Wire::Store(id), output: None, contents });
        }
    }

    for (id, pass) in plan.passes.iter_enumerated() {
        let contents = match pass.kind {
            PassKind::Compute(dispatch) => dispatch.shown.and_then(|store| store_contents(resources, store)),
            PassKind::Render { .. } => resources.targets[id].as_ref().map(|target| Contents::Texture {
                current: target.own.current.clone(),
                previous: target.own.previous.clone(),
            }),
        };
        if let Some(contents) = contents {
            list.push(NamedResource { name: pass.name.clone(), wire: Wire::Pass(id), output: None, contents });
        }
        for (index, frames) in resources.targets[id].iter().flat_map(|target| &target.outputs).enumerate() {
            let contents = Contents::Texture { current: frames.current.clone(), previous: frames.previous.clone() };
            let name = plan.output_name(id, index);
            list.push(NamedResource { name, wire: Wire::Pass(id), output: Some(index), contents });
        }
    }
    list
}

pub fn store_contents(resources: &Resources, id: StoreId) -> Option<Contents> {
    Some(match &resources.stores[id].memory {
        Memory::Texture(texture) => Contents::Texture { current: texture.clone(), previous: None },
        Memory::Buffer(buffer, _) => {
            Contents::Buffer { buffer: buffer.clone(), layout: resources.plan().stores[id].layout()?.clone() }
        }
    })
}
