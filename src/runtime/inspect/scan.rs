//! Looks for NaN and infinity on the GPU, so that only two words come back for each texture or run of rows.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::runtime::render::{Download, Gpu, Texture};
use crate::shader::Number;
use crate::shader::storage::{BufferLayout, Table};

/// One workgroup of scan.wgsl covers this many texels, and one of scan_rows.wgsl this many rows.
const TILE_PX: [u32; 2] = [64, 16];
const WORKGROUP_ROWS: u32 = 64 * 16;
/// scan_rows.wgsl has room for as many columns as a table has.
const MOST_COLUMNS: usize = 32;
/// Any device accepts this alignment for a storage binding.
const STRIDE: usize = 256;
/// A scan sets this bit for an infinity, and another for a NaN.
const INFINITY_BIT: u32 = 2;
const WORD_BYTES: u32 = 4;
/// A buffer is scanned in slices of about this size, each of which takes next to no time.
pub const SLICE_BYTES: u64 = 8 << 20;

/// A badge says that something holds a value that is not finite. A NaN is the greater news.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Badge {
    Infinity,
    Nan,
}

/// This is what a scan found in one thing.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub badge: Badge,
    /// In a buffer, the first such value starts at this byte.
    pub first_byte: u32,
}

/// A slice is some rows of one table of a buffer.
#[derive(Clone, PartialEq)]
pub struct Slice {
    pub buffer: wgpu::Buffer,
    layout: Arc<BufferLayout>,
    table: usize,
    rows: Range<u64>,
}

impl Slice {
    /// Cuts up the tables of a buffer that have floats in them.
    pub fn all_of(buffer: &wgpu::Buffer, layout: &Arc<BufferLayout>) -> Vec<Self> {
        let mut slices = Vec::new();
        for (index, table) in layout.tables.iter().enumerate() {
            if table.columns.iter().all(|column| column.number != Number::Float) {
                continue;
            }
            let count = table.rows(buffer.size());
            let length = (SLICE_BYTES / u64::from(table.stride)).max(1);
            for first in (0..count).step_by(length as usize) {
                let rows = first..count.min(first + length);
                slices.push(Self { buffer: buffer.clone(), layout: layout.clone(), table: index, rows });
            }
        }
        slices
    }

    fn table(&self) -> &Table {
        &self.layout.tables[self.table]
    }

    pub fn bytes(&self) -> u64 {
        (self.rows.end - self.rows.start) * u64::from(self.table().stride)
    }

    /// Returns the contents of scan_rows.wgsl's uniform buffer.
    fn uniforms(&self) -> Vec<[u32; 4]> {
        let table = self.table();
        let floats = table.columns.iter().filter(|column| column.number == Number::Float).take(MOST_COLUMNS);
        let mut slots: Vec<[u32; 4]> = floats.map(|column| [column.offset / WORD_BYTES, column.width, 0, 0]).collect();
        let first = (table.start_of(self.rows.start) / u64::from(WORD_BYTES)) as u32;
        let count = (self.rows.end - self.rows.start) as u32;
        slots.insert(0, [first, table.stride / WORD_BYTES, count, slots.len() as u32]);
        slots.resize(1 + MOST_COLUMNS, [0; 4]);
        slots
    }
}

/// A scanner compiles each of its two shaders when that is first needed.
#[derive(Default)]
pub struct Scanner {
    for_textures: OnceCell<wgpu::ComputePipeline>,
    for_rows: OnceCell<wgpu::ComputePipeline>,
}

/// A scan is the sightings in some textures and then in some slices, on their way from the GPU.
pub struct Scan {
    count: usize,
    download: Download,
}

impl Scanner {
    pub fn start(&self, gpu: &Gpu, textures: &[&Texture], slices: &[Slice]) -> Scan {
        let count = textures.len() + slices.len();
        let size = STRIDE * count.max(1);
        let answers = gpu.buffer("scan", size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
        let answer = |index: usize| {
            let size = wgpu::BufferSize::new(size_of::<[u32; 2]>() as u64);
            wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &answers,
                offset: (index * STRIDE) as u64,
                size,
            })
        };
        let download = Download::start(gpu, size, |encoder, copy| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for (index, texture) in textures.iter().enumerate() {
                self.scan_texture(gpu, &mut pass, texture, answer(index));
            }
            for (index, slice) in slices.iter().enumerate() {
                self.scan_slice(gpu, &mut pass, slice, answer(textures.len() + index));
            }
            drop(pass);
            encoder.copy_buffer_to_buffer(&answers, 0, copy, 0, None);
        });
        Scan { count, download }
    }

    fn scan_texture(&self, gpu: &Gpu, pass: &mut wgpu::ComputePass, texture: &Texture, answer: wgpu::BindingResource) {
        let pipeline = self.for_textures.get_or_init(|| create_pipeline(gpu, wgpu::include_wgsl!("scan.wgsl")));
        pass.set_pipeline(pipeline);
        for plane in texture.planes(0) {
            let view = plane.flattened(gpu).view();
            let resources = [wgpu::BindingResource::TextureView(&view), answer.clone()];
            let [across, up] = [0, 1].map(|axis| plane.size_px()[axis].div_ceil(TILE_PX[axis]));
            pass.set_bind_group(0, &gpu.bind(&pipeline.get_bind_group_layout(0), resources), &[]);
            pass.dispatch_workgroups(across, up, 1);
        }
    }

    fn scan_slice(&self, gpu: &Gpu, pass: &mut wgpu::ComputePass, slice: &Slice, answer: wgpu::BindingResource) {
        let pipeline = self.for_rows.get_or_init(|| create_pipeline(gpu, wgpu::include_wgsl!("scan_rows.wgsl")));
        let rows = gpu.filled_buffer("rows", bytemuck::cast_slice(&slice.uniforms()), wgpu::BufferUsages::UNIFORM);
        let resources = [slice.buffer.as_entire_binding(), answer, rows.as_entire_binding()];
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &gpu.bind(&pipeline.get_bind_group_layout(0), resources), &[]);
        pass.dispatch_workgroups(((slice.rows.end - slice.rows.start) as u32).div_ceil(WORKGROUP_ROWS), 1, 1);
    }
}

fn create_pipeline(gpu: &Gpu, module: wgpu::ShaderModuleDescriptor) -> wgpu::ComputePipeline {
    gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some("scan"),
        layout: None,
        module: &gpu.device.create_shader_module(module),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

impl Scan {
    pub fn poll(&self, gpu: &Gpu) -> Option<Vec<Option<Sighting>>> {
        self.download.poll(gpu, |bytes| self.read(bytes))
    }

    pub fn wait(&self, gpu: &Gpu) -> Result<Vec<Option<Sighting>>, Diagnostic> {
        self.download.wait(gpu, |bytes| self.read(bytes))
    }

    fn read(&self, bytes: &[u8]) -> Vec<Option<Sighting>> {
        let sighting = |answer: &[u8]| {
            let [kinds, first]: [u32; 2] = bytemuck::pod_read_unaligned(&answer[..size_of::<[u32; 2]>()]);
            let badge = if kinds == INFINITY_BIT { Badge::Infinity } else { Badge::Nan };
            (kinds != 0).then(|| Sighting { badge, first_byte: (!first).wrapping_mul(WORD_BYTES) })
        };
        bytes.chunks(STRIDE).take(self.count).map(sighting).collect()
    }
}
