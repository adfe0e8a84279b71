//! Draws the pointer's trail: one instanced draw of its discs.

use super::Gpu;
use super::pipeline::blend_state;
use super::texture::{Texture, wgpu_format};
use crate::project::sketch::settings::{Blend, Format, TrailSettings};
use crate::runtime::input::Disc;

pub const FORMAT: Format = Format::Rgba16f;
pub const WGSL: &str = include_str!("trail.wgsl");
pub const DISC_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Disc>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4],
};

/// The shader's colour is premultiplied, and a disc's square must never hide what is under it.
pub fn disc_blend(blend: Blend) -> Blend {
    if matches!(blend, Blend::None | Blend::Alpha) { Blend::Premultiplied } else { blend }
}

/// The settings give the trail texture's width, and its height follows the picture's shape.
pub fn size_px(settings: &TrailSettings, [picture_width, picture_height]: [u32; 2]) -> [u32; 2] {
    let width = settings.size.0;
    let height = f64::from(width) * f64::from(picture_height) / f64::from(picture_width);
    [width, (height.round() as u32).clamp(1, 8192)]
}

/// The painter draws the trail's discs in one way of blending.
pub struct TrailPainter {
    pub blend: Blend,
    pipeline: wgpu::RenderPipeline,
    shape: wgpu::Buffer,
    inputs: wgpu::BindGroup,
    discs: wgpu::Buffer,
}

impl TrailPainter {
    pub fn new(gpu: &Gpu, blend: Blend) -> Self {
        let source = wgpu::ShaderSource::Wgsl(WGSL.into());
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("trail"), source });
        let vertex = wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(DISC_LAYOUT)],
        };
        let state = blend_state(disc_blend(blend));
        let pipeline = gpu.simple_pipeline(
            vertex,
            &module,
            "trail",
            wgpu::ColorTargetState { blend: state, ..wgpu_format(FORMAT).into() },
        );
        let shape = gpu.buffer("trail shape", 16, wgpu::BufferUsages::UNIFORM);
        let inputs = gpu.bind(&pipeline.get_bind_group_layout(0), [shape.as_entire_binding()]);
        Self { blend, pipeline, shape, inputs, discs: gpu.buffer("trail", 4096, wgpu::BufferUsages::VERTEX) }
    }

    pub fn draw(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, texture: &Texture, discs: &[Disc]) {
        if size_of_val(discs) as u64 > self.discs.size() {
            self.discs = gpu.buffer("trail", size_of_val(discs).next_power_of_two(), wgpu::BufferUsages::VERTEX);
        }
        let mut pass = texture.plane(0, 0).begin_pass(encoder, Some([0.0, 0.0, 0.0, 1.0]), Default::default());
        if !discs.is_empty() {
            let [width, height, _] = texture.desc.size.map(|side| side as f32);
            gpu.queue.write_buffer(
                &self.shape,
                0,
                bytemuck::bytes_of(&[width, height].map(|side| width.min(height) / side)),
            );
            gpu.queue.write_buffer(&self.discs, 0, bytemuck::cast_slice(discs));
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &self.inputs, &[]);
            pass.set_vertex_buffer(0, self.discs.slice(..));
            pass.draw(0..6, 0..discs.len() as u32);
        }
        drop(pass);
        texture.generate_mipmaps(gpu, encoder);
    }
}
