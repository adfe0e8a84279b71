//! Cuts a pass into cells, each of which gives one texel to the thumbnail of every variable.

use crate::base::diagnostic::Diagnostic;
use crate::project::plan::PassId;
use crate::runtime::render::{Download, Gpu, Renderer};

/// A thumbnail has at most this many texels along its longer side.
const MOST_CELLS: u32 = 96;
/// A larger dispatch would need a texture of more than 256 MiB.
const MOST_INVOCATIONS: u64 = 1 << 24;
const WORKGROUP_SIDE: u32 = 8;

/// The pixels of a pass, or the places that stand for its invocations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub size: [u32; 2],
    cell: [u32; 2],
}

impl Grid {
    pub fn of(renderer: &Renderer, pass: PassId) -> Result<Self, Diagnostic> {
        let [mut width, mut height, _] = renderer.invocations(pass);
        if renderer.plan().passes[pass].dispatch().is_some() {
            if height == 1 {
                // A row of invocations is folded, as lines of text are.
                let length = width;
                width = (2 * length).isqrt().max(1);
                height = length.div_ceil(width);
            }
            let longest = u64::from(renderer.gpu.device.limits().max_texture_dimension_2d);
            if !(1..=MOST_INVOCATIONS).contains(&(width * height)) || width.max(height) > longest {
                return Err(Diagnostic::error(format!("a dispatch of {width}x{height} cannot be pictured")));
            }
        }
        let size = [width as u32, height as u32];
        let side = size[0].max(size[1]).div_ceil(MOST_CELLS);
        Ok(Self { size, cell: size.map(|length| side.min(length)) })
    }

    /// Returns the size of a thumbnail.
    pub fn cells(self) -> [u32; 2] {
        [0, 1].map(|axis| self.size[axis] / self.cell[axis])
    }

    /// Returns how many variables one run of the pass can show.
    pub fn sites_per_run(self) -> usize {
        (self.cell[0] * self.cell[1]) as usize
    }

    /// Returns the argument for a run that shows the sites from `first` on.
    pub fn argument(self, first: usize) -> [u32; 3] {
        [first as u32, self.cell[0] | self.cell[1] << 16, self.size[0]]
    }

    /// Makes the texture that invocations write their values to.
    pub fn sheet(self, gpu: &Gpu) -> wgpu::Texture {
        gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("variables"),
            size: wgpu::Extent3d { width: self.size[0], height: self.size[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba32Uint,
            usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        })
    }
}

/// A gatherer brings back only the texels that the thumbnails are made of.
pub struct Gatherer {
    pub is_of_invocations: bool,
    pipeline: wgpu::ComputePipeline,
}

impl Gatherer {
    pub fn new(gpu: &Gpu, is_of_invocations: bool) -> Self {
        let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("thumbnails"),
            layout: None,
            module: &gpu.device.create_shader_module(wgpu::include_wgsl!("gather.wgsl")),
            entry_point: Some(if is_of_invocations { "from_invocations" } else { "from_pixels" }),
            compilation_options: Default::default(),
            cache: None,
        });
        Self { is_of_invocations, pipeline }
    }

    /// Starts reading the first `count` variables of what one run has left in `view`, one after another.
    pub fn start(&self, gpu: &Gpu, grid: Grid, view: &wgpu::TextureView, count: usize) -> Download {
        let [columns, rows] = grid.cells();
        let size = count * (columns * rows) as usize * size_of::<[f32; 4]>();
        let tiles = gpu.buffer("thumbnails", size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
        let cells = [grid.cell, grid.cells()];
        let cells = gpu.filled_buffer("cells", bytemuck::cast_slice(&cells), wgpu::BufferUsages::UNIFORM);
        let resources =
            [cells.as_entire_binding(), tiles.as_entire_binding(), wgpu::BindingResource::TextureView(view)];
        let group = gpu.bind(&self.pipeline.get_bind_group_layout(0), resources);
        Download::start(gpu, size, |encoder, copy| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(columns.div_ceil(WORKGROUP_SIDE), rows.div_ceil(WORKGROUP_SIDE), count as u32);
            drop(pass);
            encoder.copy_buffer_to_buffer(&tiles, 0, copy, 0, None);
        })
    }
}
