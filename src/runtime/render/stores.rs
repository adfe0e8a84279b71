//! The GPU's side of a plan's stores, and running compute passes on them.

use std::sync::Arc;

use super::stamps::fresh_stamp;
use super::texture::extent;
use super::{Gpu, Renderer, Texture, TextureDesc};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{Pass, Plan, Reach, StoreKind, Wire};
use crate::project::sketch::settings::Blend;
use crate::shader::storage::{BufferLayout, Format};

#[derive(Clone, Debug, PartialEq)]
pub enum Memory {
    Buffer(wgpu::Buffer),
    Texture(Texture),
}

impl Memory {
    fn buffer(gpu: &Gpu, label: &str, bytes: u64) -> Self {
        Self::Buffer(gpu.buffer(label, bytes as usize, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC))
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Buffer(buffer) => buffer.size(),
            Self::Texture(texture) => texture.desc.bytes(),
        }
    }

    pub fn texture(&self) -> Option<&Texture> {
        if let Self::Texture(texture) = self { Some(texture) } else { None }
    }

    pub fn duplicate(&self, gpu: &Gpu) -> Self {
        let copy = self.texture().map_or_else(
            || Self::buffer(gpu, "copy", self.bytes()),
            |it| Self::Texture(Texture::new(gpu, "copy", it.desc)),
        );
        gpu.submit("copy", |encoder| self.copy_to(encoder, &copy));
        copy
    }

    /// Both are of one kind and size.
    pub fn copy_to(&self, encoder: &mut wgpu::CommandEncoder, other: &Self) {
        match (self, other) {
            (Self::Buffer(from), Self::Buffer(to)) => encoder.copy_buffer_to_buffer(from, 0, to, 0, None),
            (Self::Texture(from), Self::Texture(to)) => from.copy_to(encoder, to),
            _ => {}
        }
    }

    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder) {
        match self {
            Self::Buffer(buffer) => encoder.clear_buffer(buffer, 0, None),
            Self::Texture(texture) => texture.clear(encoder, [0.0; 4]),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Store {
    pub name: String,
    pub memory: Memory,
    pub layout: Option<Arc<BufferLayout>>,
    /// What a pass samples while it writes the texture: a copy from just before.
    pub shadow: Option<Texture>,
    /// Stands for what it holds.
    pub stamp: u64,
}

impl Store {
    /// Takes over the memory of the one among `old` that has its name, if that still fits.
    pub fn new(gpu: &Gpu, plan: &Plan, index: usize, picture_px: [u32; 2], old: &[Self]) -> Result<Self, Diagnostic> {
        let (store, bytes) = (&plan.stores[index], plan.stores[index].bytes(picture_px));
        let (name, old) = (&store.name, old.iter().find(|old| old.name == store.name));
        let strides = |layout: Option<&Arc<BufferLayout>>| {
            layout.map(|it| it.tables.iter().map(|table| table.stride).collect::<Vec<_>>())
        };
        let memory = match store.kind {
            StoreKind::Buffer { .. } => {
                let limits = gpu.device.limits();
                let limit = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size);
                if bytes > limit {
                    return Err(Diagnostic::error(format!(
                        "`{name}` would take {} MiB, but this device's limit is {} MiB",
                        bytes.div_ceil(1 << 20),
                        limit >> 20
                    )));
                }
                let fits = |old: &&Self| {
                    old.memory.bytes() == bytes && strides(old.layout.as_ref()) == strides(store.layout())
                };
                old.filter(fits).map_or_else(|| Memory::buffer(gpu, name, bytes), |old| old.memory.clone())
            }
            StoreKind::Texture(format, dimension) => {
                let is_wide = matches!(format, Format::Rgba32f | Format::R32f);
                if is_wide
                    && plan.is_read(Wire::Store(index))
                    && gpu.usable_format(Format::Rgba32f, Blend::None) != Format::Rgba32f
                {
                    return Err(Diagnostic::error(format!(
                        "this device cannot filter 32-bit floats, so `{name}` must be rgba16float"
                    )));
                }
                let desc = TextureDesc {
                    dimension,
                    size: store.size(picture_px),
                    format,
                    mipmapped: plan.needs_mipmaps(Wire::Store(index)),
                    is_storage: true,
                };
                desc.check(gpu, name)?;
                Memory::Texture(carried_over(gpu, name, desc, old.and_then(|old| old.memory.texture())))
            }
        };
        let is_shadowed = plan.passes.iter().any(|pass| pass.has_wire(Wire::Store(index)) && pass.writes(index));
        let shadow = memory.texture().filter(|_| is_shadowed).map(|texture| Texture::new(gpu, name, texture.desc));
        Ok(Self { name: name.clone(), memory, layout: store.layout().cloned(), shadow, stamp: fresh_stamp() })
    }
}

/// Texels keep their places from the first, as in a target.
fn carried_over(gpu: &Gpu, name: &str, desc: TextureDesc, old: Option<&Texture>) -> Texture {
    if let Some(old) = old.filter(|old| old.desc == desc) {
        return old.clone();
    }
    let texture = Texture::new(gpu, name, desc);
    if let Some(old) = old.filter(|old| (old.desc.format, old.desc.dimension) == (desc.format, desc.dimension)) {
        let shared = extent([0, 1, 2].map(|axis| desc.size[axis].min(old.desc.size[axis])));
        gpu.submit("resize", |encoder| {
            encoder.copy_texture_to_texture(old.raw.as_image_copy(), texture.raw.as_image_copy(), shared)
        });
    }
    texture
}

/// The workgroups of a compute pass whose extent is `size_px`.
pub fn groups(gpu: &Gpu, pass: &Pass, size_px: [u32; 2], stores: &[Store]) -> Result<[u32; 3], Diagnostic> {
    let Some((dispatch, workgroup)) = pass.dispatch.zip(pass.shader.workgroup()) else { return Ok([0; 3]) };
    let covering = |invocations: [u64; 3]| [0, 1, 2].map(|axis| invocations[axis].div_ceil(workgroup[axis].into()));
    let groups = match dispatch.reach {
        Reach::Groups(groups) => groups.map(u64::from),
        Reach::Count(count) => covering([count.into(), 1, 1]),
        Reach::Elements(store) => {
            covering([stores[store].layout.as_ref().map_or(1, |it| it.rows(stores[store].memory.bytes())), 1, 1])
        }
        Reach::Pixels(slices) => covering([size_px[0], size_px[1], slices].map(u64::from)),
    };
    let limit = gpu.device.limits().max_compute_workgroups_per_dimension;
    if groups.iter().any(|count| *count > limit.into()) {
        return Err(Diagnostic::error(format!(
            "`{}` would run {groups:?} workgroups, but this device's limit is {limit} an axis",
            pass.name
        ))
        .note("use larger workgroups, or two axes"));
    }
    Ok(groups.map(|count| count as u32))
}

impl Renderer {
    /// Comes before each draw or dispatch of pass `index`.
    pub(super) fn refresh_shadows(&self, encoder: &mut wgpu::CommandEncoder, index: usize) {
        let pass = &self.plan().passes[index];
        for store in pass.written_stores().filter(|store| pass.has_wire(Wire::Store(*store))) {
            let Store { memory, shadow, .. } = &self.resources.stores[store];
            memory
                .texture()
                .zip(shadow.as_ref())
                .into_iter()
                .for_each(|(texture, shadow)| texture.copy_to(encoder, shadow));
        }
    }

    /// Comes after.
    pub(super) fn note_writes(&mut self, encoder: &mut wgpu::CommandEncoder, index: usize) {
        for store in self.resources.version.plan.passes[index].written_stores() {
            let Store { memory, stamp, .. } = &mut self.resources.stores[store];
            memory.texture().into_iter().for_each(|texture| texture.generate_mipmaps(&self.gpu, encoder));
            *stamp = fresh_stamp();
        }
    }

    pub(super) fn copy_stores(&self) -> Vec<Memory> {
        self.resources.stores.iter().map(|store| store.memory.duplicate(&self.gpu)).collect()
    }

    pub(super) fn restore_stores(&mut self, copies: &[Memory]) {
        self.gpu.submit("restore", |encoder| {
            for (copy, store) in copies.iter().zip(&mut self.resources.stores) {
                copy.copy_to(encoder, &store.memory);
                store.stamp = fresh_stamp();
            }
        });
    }

    /// Comes before the passes that write stores run. What they write when time does not `advance` is undone later.
    pub fn settle_stores(&mut self, advance: bool) {
        let kept = self.settled.take();
        kept.iter().for_each(|copies| self.restore_stores(copies));
        if !advance && !self.resources.stores.is_empty() {
            self.settled = kept.or_else(|| Some(self.copy_stores()));
        }
    }
}
