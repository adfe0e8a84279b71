//! Scans every target for NaN and infinity on the GPU, so that only a word for each comes back.

use std::collections::BTreeMap;

use super::Findings;
use super::job::Job;
use super::readers::Drawn;
use crate::project::plan::Wire;
use crate::project::sketch::settings::Format;
use crate::runtime::render::{Download, Gpu, NamedResource, Plane};

/// One workgroup of scan.wgsl covers this many texels.
const TILE_PX: [u32; 2] = [64, 16];
/// Any device accepts this alignment for a storage binding.
const STRIDE: usize = 256;
/// scan.wgsl sets this bit of a target's word for an infinity, and another for a NaN.
const INFINITY_BIT: u8 = 2;

/// A badge says that a target holds a value that is not finite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Badge {
    Nan,
    Infinity,
}

/// A scan is one word for each of some targets, on its way from the GPU.
struct Scan {
    names: Vec<String>,
    download: Download,
}

/// This scans the targets again whenever they change.
#[derive(Default)]
pub struct BadgeReader {
    pipeline: Option<wgpu::ComputePipeline>,
    job: Job<u64, Scan>,
}

impl BadgeReader {
    pub fn update(&mut self, drawn: &Drawn, is_wanted: bool, findings: &mut Findings) {
        if let Some((_, badges)) = self.job.poll(|scan| scan.poll(drawn.gpu)) {
            findings.badges = badges;
        }
        self.job.ask(is_wanted.then_some(drawn.revision), |_| {
            let pipeline = self.pipeline.get_or_insert_with(|| create_pipeline(drawn.gpu));
            Some(Scan::start(drawn.gpu, pipeline, drawn.resources))
        });
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_busy()
    }
}

fn create_pipeline(gpu: &Gpu) -> wgpu::ComputePipeline {
    gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some("scan"),
        layout: None,
        module: &gpu.device.create_shader_module(wgpu::include_wgsl!("scan.wgsl")),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

impl Scan {
    fn start(gpu: &Gpu, pipeline: &wgpu::ComputePipeline, resources: &[NamedResource]) -> Self {
        let mut names = Vec::new();
        let mut textures = Vec::new();
        for resource in resources {
            if let Some(texture) = resource.texture()
                && matches!(resource.wire, Wire::Pass(_) | Wire::Store(_))
                && texture.desc.format != Format::Rgba8
            {
                names.push(resource.name.clone());
                textures.push(texture);
            }
        }

        let size = STRIDE * textures.len().max(1);
        let words = gpu.buffer("scan", size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
        let download = Download::start(gpu, size, |encoder, copy| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(pipeline);
            for (index, texture) in textures.iter().enumerate() {
                for plane in texture.planes(0) {
                    let word = wgpu::BufferBinding {
                        buffer: &words,
                        offset: (index * STRIDE) as u64,
                        size: wgpu::BufferSize::new(4),
                    };
                    scan_plane(gpu, &mut pass, pipeline, &plane, word);
                }
            }
            drop(pass);
            encoder.copy_buffer_to_buffer(&words, 0, copy, 0, None);
        });
        Self { names, download }
    }

    fn poll(&self, gpu: &Gpu) -> Option<BTreeMap<String, Badge>> {
        let badge = |(name, word): (&String, &[u8])| match word[0] {
            0 => None,
            INFINITY_BIT => Some((name.clone(), Badge::Infinity)),
            _ => Some((name.clone(), Badge::Nan)),
        };
        self.download.poll(gpu, |bytes| self.names.iter().zip(bytes.chunks(STRIDE)).filter_map(badge).collect())
    }
}

fn scan_plane(
    gpu: &Gpu,
    pass: &mut wgpu::ComputePass,
    pipeline: &wgpu::ComputePipeline,
    plane: &Plane,
    word: wgpu::BufferBinding,
) {
    let view = plane.flattened(gpu).view();
    let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Buffer(word)];
    let [across, up] = [0, 1].map(|axis| plane.size_px()[axis].div_ceil(TILE_PX[axis]));
    pass.set_bind_group(0, &gpu.bind(&pipeline.get_bind_group_layout(0), resources), &[]);
    pass.dispatch_workgroups(across, up, 1);
}
