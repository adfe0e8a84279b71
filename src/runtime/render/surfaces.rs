//! Everything that a renderer holds, by the names that users know it by.

use std::sync::Arc;

use super::resources::Resources;
use super::{Memory, Renderer, Texture};
use crate::project::plan::Wire;
use crate::shader::storage::BufferLayout;

/// A target or an input, as the inspector lists it.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub name: String,
    pub wire: Wire,
    pub texture: Texture,
    pub previous: Option<Texture>,
    /// For a storage buffer, in which case the texture means nothing.
    pub buffer: Option<(wgpu::Buffer, Arc<BufferLayout>)>,
}

impl Renderer {
    /// Every input, every store, and then every pass in the order that they are drawn.
    pub fn surfaces(&self) -> Vec<Surface> {
        let Resources { targets, assets, trail, keyboard, .. } = &self.resources;
        let input = |name: &str, wire, texture: &Texture| Surface {
            name: name.into(),
            wire,
            texture: texture.clone(),
            previous: None,
            buffer: None,
        };
        let stored = |name: &str, wire, store: usize| {
            let store = &self.resources.stores[store];
            match &store.memory {
                Memory::Texture(texture) => input(name, wire, texture),
                Memory::Buffer(buffer) => Surface {
                    buffer: Some(buffer.clone()).zip(store.layout.clone()),
                    ..input(name, wire, &targets[0].current)
                },
            }
        };
        let mut surfaces: Vec<Surface> = Vec::new();
        surfaces.extend(trail.iter().map(|(texture, _)| input("iTrail", Wire::Trail, texture)));
        surfaces.extend(keyboard.iter().map(|(texture, _)| input("iKeyboard", Wire::Keyboard, texture)));
        for (index, (asset, texture)) in self.plan().assets.iter().zip(assets).enumerate() {
            let is_taken = surfaces
                .iter()
                .map(|other| &other.name)
                .chain(self.plan().passes.iter().map(|pass| &pass.name))
                .any(|name| *name == asset.name);
            surfaces.push(input(
                &if is_taken { format!("{} ({})", asset.name, index + 1) } else { asset.name.clone() },
                Wire::Asset(index),
                texture,
            ));
        }
        let (passes, stores) = (&self.plan().passes, self.plan().stores.iter().enumerate());
        for (index, store) in stores {
            let namesake = passes.iter().find(|pass| pass.name == store.name);
            match namesake.map(|pass| pass.dispatch.and_then(|dispatch| dispatch.shown)) {
                Some(shown) if shown == Some(index) => {}
                Some(_) => surfaces.push(stored(&format!("{} (storage)", store.name), Wire::Store(index), index)),
                None => surfaces.push(stored(&store.name, Wire::Store(index), index)),
            }
        }
        for (index, (pass, target)) in passes.iter().zip(targets).enumerate() {
            surfaces.push(match pass.dispatch.and_then(|dispatch| dispatch.shown) {
                Some(store) => stored(&pass.name, Wire::Pass(index), store),
                None => Surface {
                    previous: target.previous.clone(),
                    ..input(&pass.name, Wire::Pass(index), &target.current)
                },
            });
        }
        surfaces
    }
}
