//! Scans every target for NaN and infinity on the GPU, so that only a word for each comes back.

use std::collections::BTreeMap;

use crate::project::plan::Wire;
use crate::project::sketch::settings::Format;
use crate::runtime::render::{Download, Gpu, Surface};

/// The texels that one workgroup of scan.wgsl covers.
const TILE_PX: [u32; 2] = [64, 16];
/// The alignment that any device accepts for a storage binding.
const STRIDE: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Badge {
    Nan,
    Infinity,
}

pub struct Scanner(wgpu::ComputePipeline);

pub struct Scan {
    names: Vec<String>,
    download: Download,
}

impl Scanner {
    pub fn new(gpu: &Gpu) -> Self {
        Self(gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("scan"),
            layout: None,
            module: &gpu.device.create_shader_module(wgpu::include_wgsl!("scan.wgsl")),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        }))
    }

    pub fn start(&self, gpu: &Gpu, surfaces: &[Surface]) -> Scan {
        let targets: Vec<&Surface> = surfaces
            .iter()
            .filter(|surface| {
                matches!(surface.wire, Wire::Pass(_) | Wire::Store(_))
                    && surface.buffer.is_none()
                    && surface.texture.desc.format != Format::Rgba8
            })
            .collect();
        let size = STRIDE * targets.len().max(1);
        let found = gpu.buffer("scan", size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
        let download = Download::start(gpu, size, |encoder, buffer| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.0);
            for (index, plane) in targets
                .iter()
                .enumerate()
                .flat_map(|(index, surface)| surface.texture.planes(0).map(move |plane| (index, plane)))
            {
                let word = wgpu::BufferBinding {
                    buffer: &found,
                    offset: (index * STRIDE) as u64,
                    size: wgpu::BufferSize::new(4),
                };
                let inputs = gpu.bind(
                    &self.0.get_bind_group_layout(0),
                    [
                        wgpu::BindingResource::TextureView(&plane.flattened(gpu).view()),
                        wgpu::BindingResource::Buffer(word),
                    ],
                );
                let [across, up] = [0, 1].map(|axis| plane.size_px()[axis].div_ceil(TILE_PX[axis]));
                pass.set_bind_group(0, &inputs, &[]);
                pass.dispatch_workgroups(across, up, 1);
            }
            drop(pass);
            encoder.copy_buffer_to_buffer(&found, 0, buffer, 0, None);
        });
        Scan { names: targets.iter().map(|surface| surface.name.clone()).collect(), download }
    }
}

impl Scan {
    pub fn poll(&self, gpu: &Gpu) -> Option<BTreeMap<String, Badge>> {
        let badge = |(name, bytes): (&String, &[u8])| match bytes[0] {
            0 => None,
            2 => Some((name.clone(), Badge::Infinity)),
            _ => Some((name.clone(), Badge::Nan)),
        };
        self.download.poll(gpu, |bytes| self.names.iter().zip(bytes.chunks(STRIDE)).filter_map(badge).collect())
    }
}
