//! One stage of a pass, as the objects that a device makes a pipeline from.

use std::borrow::Cow;

use naga::StorageAccess;

use super::Gpu;
use super::texture::{view_dimension, wgpu_format};
use crate::shader::storage::{Storage, StorageKind};
use crate::shader::{Binding, Driver, DriverStage, Stage};

/// This is what it takes to make a stage's bind group.
#[derive(Debug)]
pub struct StageLayout {
    pub raw: wgpu::BindGroupLayout,
    /// This holds the stage's large constant arrays, and is bound last.
    pub tables: Option<wgpu::Buffer>,
}

/// Hands `stage` to the device.
pub fn create(gpu: &Gpu, name: &str, stage: &Stage) -> (wgpu::ShaderModule, StageLayout) {
    let visibility = match stage.module.entry_points[0].stage {
        naga::ShaderStage::Vertex => wgpu::ShaderStages::VERTEX,
        naga::ShaderStage::Compute => wgpu::ShaderStages::COMPUTE,
        _ => wgpu::ShaderStages::FRAGMENT,
    };
    let mut types = vec![buffer(wgpu::BufferBindingType::Uniform)];
    types.extend(stage.bindings.iter().map(binding_type));

    let driver = Driver {
        is_fxc: gpu.compiles_with_fxc(),
        is_software: gpu.is_software(),
        has_spare_buffer: has_spare_buffer(gpu, visibility, &types),
    };
    let DriverStage { module, tables } = stage.for_driver(driver);
    if tables.is_some() {
        types.push(buffer(wgpu::BufferBindingType::Storage { read_only: true }));
    }
    let entries: Vec<_> = (0..)
        .zip(types)
        .map(|(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    let descriptor = wgpu::BindGroupLayoutDescriptor { label: Some(name), entries: &entries };
    let layout = StageLayout {
        raw: gpu.device.create_bind_group_layout(&descriptor),
        tables: tables.map(|bytes| gpu.filled_buffer("tables", &bytes, wgpu::BufferUsages::STORAGE)),
    };
    (shader_module(gpu, name, module), layout)
}

fn has_spare_buffer(gpu: &Gpu, visibility: wgpu::ShaderStages, types: &[wgpu::BindingType]) -> bool {
    let needed = match visibility {
        wgpu::ShaderStages::VERTEX => wgpu::DownlevelFlags::VERTEX_STORAGE,
        _ => wgpu::DownlevelFlags::empty(),
    };
    let is_storage = |ty: &&wgpu::BindingType| {
        matches!(ty, wgpu::BindingType::Buffer { ty: wgpu::BufferBindingType::Storage { .. }, .. })
    };
    let used = types.iter().filter(is_storage).count() as u32;
    gpu.adapter.get_downlevel_capabilities().flags.contains(needed)
        && used < gpu.device.limits().max_storage_buffers_per_shader_stage
}

fn buffer(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

fn binding_type(binding: &Binding) -> wgpu::BindingType {
    match binding {
        Binding::Texture(_, dimension) => wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: view_dimension(*dimension),
            multisampled: false,
        },
        Binding::Sampler(_) => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        Binding::Storage(Storage { kind: StorageKind::Buffer(_), access, .. }) => {
            buffer(wgpu::BufferBindingType::Storage { read_only: !access.contains(StorageAccess::STORE) })
        }
        Binding::Storage(Storage { kind: StorageKind::Texture(format, dimension), access, .. }) => {
            wgpu::BindingType::StorageTexture {
                access: match (access.contains(StorageAccess::LOAD), access.contains(StorageAccess::STORE)) {
                    (true, true) => wgpu::StorageTextureAccess::ReadWrite,
                    (true, false) => wgpu::StorageTextureAccess::ReadOnly,
                    (false, _) => wgpu::StorageTextureAccess::WriteOnly,
                },
                format: wgpu_format(*format),
                view_dimension: view_dimension(*dimension),
            }
        }
        Binding::LoopReport | Binding::Arrivals => buffer(wgpu::BufferBindingType::Storage { read_only: false }),
        Binding::Numbers => buffer(wgpu::BufferBindingType::Uniform),
        Binding::Records => wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: wgpu::TextureFormat::Rgba32Uint,
            view_dimension: wgpu::TextureViewDimension::D2,
        },
    }
}

/// wgpu's own loop bound is left out: it reports nothing, and slows both the compile and the loop.
#[allow(unsafe_code, reason = "the driver is trusted with loops that our guard has bounded")]
fn shader_module(gpu: &Gpu, name: &str, module: naga::Module) -> wgpu::ShaderModule {
    let descriptor =
        wgpu::ShaderModuleDescriptor { label: Some(name), source: wgpu::ShaderSource::Naga(Cow::Owned(module)) };
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
    // SAFETY: each loop of a `Stage` is proven to end or is guarded, and every other check stays on.
    unsafe { gpu.device.create_shader_module_trusted(descriptor, checks) }
}
