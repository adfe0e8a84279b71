//! The GPU's side of a plan's stores, and how many workgroups a compute pass takes.

use std::sync::Arc;

use super::memory::{BufferDesc, Grid, Memory, MemoryDesc};
use super::retained::{Carrier, Occupant, Role, Slot, Wanted};
use super::stamps::fresh_stamp;
use super::{Gpu, Texture, TextureDesc};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{Pass, Plan, Store, StoreId, StoreKind, Wire};
use crate::project::sketch::settings::{Blend, Format, Resize};
use crate::shader::storage::BufferLayout;

/// This is the memory of one store.
#[derive(Clone, Debug)]
pub struct GpuStore {
    pub memory: Memory,
    /// A pass that samples the texture while it writes it is given this copy, made just before it runs.
    pub shadow: Option<Texture>,
    /// This is a copy from before the last step, so that the step can be drawn again or undone.
    pub before_step: Option<Memory>,
    /// The stamp stands for what the store holds.
    pub stamp: u64,
}

impl GpuStore {
    /// Takes over what the store of this name held before.
    pub fn new(gpu: &Gpu, carrier: &mut Carrier, plan: &Plan, id: StoreId, desc: MemoryDesc) -> Self {
        let name = &plan.stores[id].name;
        let memory = carrier.carry(Wanted { slot: slot(name), desc, start: [0.0; 4], resize: Resize::Keep });
        let is_shadowed = plan.passes.iter().any(|pass| pass.has_wire(Wire::Store(id)) && pass.writes(id));
        let shadow = match memory.texture() {
            Some(texture) if is_shadowed => Some(Texture::new(gpu, name, texture.desc)),
            _ => None,
        };
        Self { memory, shadow, before_step: None, stamp: fresh_stamp() }
    }

    pub fn occupant(&self, store: &Store) -> Occupant {
        Occupant { slot: slot(&store.name), memory: self.memory.clone(), is_state: true }
    }

    /// Readies the copy that a pass samples while it writes the store.
    pub fn refresh_shadow(&self, encoder: &mut wgpu::CommandEncoder) {
        if let Some((texture, shadow)) = self.memory.texture().zip(self.shadow.as_ref()) {
            texture.copy_to(encoder, shadow);
        }
    }

    pub fn remember(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        match &self.before_step {
            Some(copy) => self.memory.copy_to(encoder, copy),
            None => self.before_step = Some(self.memory.duplicate(gpu, encoder)),
        }
    }

    /// Goes back to what [`Self::remember`] saw. A store that is newer than that has had no step to undo.
    pub fn undo_step(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        match &self.before_step {
            Some(copy) => copy.copy_to(encoder, &self.memory),
            None => self.remember(gpu, encoder),
        }
        self.stamp = fresh_stamp();
    }
}

fn slot(name: &str) -> Slot {
    Slot { name: name.into(), role: Role::Store }
}

/// Describes the memory of a store, or says why the device cannot have it.
pub fn describe(gpu: &Gpu, plan: &Plan, id: StoreId, picture_px: [u32; 2]) -> Result<MemoryDesc, Diagnostic> {
    let store = &plan.stores[id];
    let name = &store.name;
    match store.kind {
        StoreKind::Buffer { .. } => {
            let bytes = store.bytes(picture_px);
            let limits = gpu.device.limits();
            let limit = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size);
            if bytes > limit {
                return Err(Diagnostic::error(format!(
                    "`{name}` would take {} MiB, but this device's limit is {} MiB",
                    bytes.div_ceil(1 << 20),
                    limit >> 20
                )));
            }
            let tables = store.layout().into_iter().flat_map(|layout| &layout.tables);
            let strides = tables.map(|table| table.stride).collect();
            Ok(MemoryDesc::Buffer(BufferDesc { bytes, strides, grid: grid(store, picture_px) }))
        }
        StoreKind::Texture(format, dimension) => {
            let is_32_bit = matches!(format, Format::Rgba32f | Format::R32f);
            let filters_32_bits = gpu.usable_format(Format::Rgba32f, Blend::None) == Format::Rgba32f;
            if is_32_bit && !filters_32_bits && plan.is_read(Wire::Store(id)) {
                let message = format!("this device cannot filter 32-bit floats, so `{name}` must be rgba16float");
                return Err(Diagnostic::error(message));
            }
            let mipmapped = plan.needs_mipmaps(Wire::Store(id));
            let desc = TextureDesc { dimension, size: store.size(picture_px), format, mipmapped, is_storage: true };
            desc.check(gpu, name)?;
            Ok(MemoryDesc::Texture(desc))
        }
    }
}

/// Returns the buffer's array as a grid, if nothing states its length and so it has an element for each pixel.
fn grid(store: &Store, picture_px: [u32; 2]) -> Option<Grid> {
    let StoreKind::Buffer { count: None, bytes: None, .. } = store.kind else { return None };
    let layout: &Arc<BufferLayout> = store.layout().filter(|layout| layout.is_open_ended())?;
    let [width, height, layers] = store.size(picture_px);
    let stride = layout.bytes(3) - layout.bytes(2);
    let grid = Grid { size_px: [width, height], offset: layout.bytes(2) - 2 * stride, stride };

    let fills_buffer = grid.offset + u64::from(width) * u64::from(height) * stride == store.bytes(picture_px);
    let can_be_copied = [grid.offset, stride].iter().all(|bytes| bytes.is_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT));
    (layers == 1 && fills_buffer && can_be_copied).then_some(grid)
}

/// Returns the workgroups of a compute pass whose extent is `size_px`. A render pass has none.
pub fn workgroups(
    gpu: &Gpu,
    plan: &Plan,
    pass: &Pass,
    size_px: [u32; 2],
    picture_px: [u32; 2],
) -> Result<[u32; 3], Diagnostic> {
    let groups = pass.workgroups(&plan.stores, size_px, picture_px);
    let limit = gpu.device.limits().max_compute_workgroups_per_dimension;
    if groups.iter().any(|count| *count > limit.into()) {
        let message =
            format!("`{}` would run {groups:?} workgroups, but this device's limit is {limit} an axis", pass.name);
        return Err(Diagnostic::error(message).note("use larger workgroups, or two axes"));
    }
    Ok(groups.map(|count| count as u32))
}
