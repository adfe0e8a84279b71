//! Draws one texture over another.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::Gpu;
use super::texture::{Plane, Texture, TextureDesc, begin_pass, wgpu_format};
use crate::project::sketch::settings::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blit {
    /// Exact texels from the bottom left, leaving alone what the source does not cover.
    Copy,
    Resample,
    /// One slice of the next mipmap level.
    ResampleVolume,
    /// Opaque and top row first, as screens and files want it, at the same size.
    Show,
    ShowScaled,
}

/// A pipeline and its inputs, ready to cover a viewport.
#[derive(Clone, Debug)]
pub struct Cover {
    pub pipeline: wgpu::RenderPipeline,
    pub inputs: wgpu::BindGroup,
}

impl Cover {
    pub fn draw(&self, pass: &mut wgpu::RenderPass, layer: u32) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.inputs, &[]);
        pass.draw(0..3, layer..layer + 1);
    }
}

pub struct Blitter {
    module: wgpu::ShaderModule,
    pipelines: Mutex<HashMap<(Blit, wgpu::TextureFormat), wgpu::RenderPipeline>>,
}

impl Blitter {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { module: device.create_shader_module(wgpu::include_wgsl!("blit.wgsl")), pipelines: Mutex::default() }
    }
}

impl Gpu {
    /// The vertex stage of a triangle that covers the viewport, with uv at location 0.
    pub fn covering_vertices(&self) -> wgpu::VertexState<'_> {
        wgpu::VertexState {
            module: &self.blitter.module,
            entry_point: Some("cover"),
            compilation_options: Default::default(),
            buffers: &[],
        }
    }

    /// A pipeline with no depth buffer, whose layout follows from its shaders.
    pub fn simple_pipeline(
        &self,
        vertex: wgpu::VertexState,
        module: &wgpu::ShaderModule,
        entry: &str,
        target: wgpu::ColorTargetState,
    ) -> wgpu::RenderPipeline {
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry),
            layout: None,
            vertex,
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            multiview_mask: None,
            cache: self.pipeline_cache(),
        })
    }

    pub fn prepare_blit(&self, blit: Blit, source: &Plane, format: wgpu::TextureFormat) -> Cover {
        let (entry, filtered) = match blit {
            Blit::Copy => ("copy", false),
            Blit::Resample => ("resample", true),
            Blit::ResampleVolume => ("resample_volume", true),
            Blit::Show => ("show", false),
            Blit::ShowScaled => ("show_scaled", true),
        };
        let create = || self.simple_pipeline(self.covering_vertices(), &self.blitter.module, entry, format.into());
        let pipeline = self.blitter.pipelines.lock().entry((blit, format)).or_insert_with(create).clone();
        let (view, sampler) = (source.view(), self.sampler(Default::default()));
        let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
        Cover {
            inputs: self
                .bind(&pipeline.get_bind_group_layout(0), resources.into_iter().take(1 + usize::from(filtered))),
            pipeline,
        }
    }

    /// A software driver compiles on the first draw. This has it ready to show a picture while the sketch is compiling.
    pub fn warm_up_showing(&self, format: wgpu::TextureFormat) {
        // The driver compiles other code for sides that are powers of two.
        let source = Texture::new(self, "warm-up", TextureDesc::flat([3, 3], Format::Rgba32f)).plane(0, 0);
        let screen = self.attachment("warm-up", [1, 1], format, 1);
        let cover = self.prepare_blit(Blit::Show, &source, format);
        self.submit("warm-up", |encoder| {
            cover.draw(&mut begin_pass(encoder, screen.into(), None, Default::default()), 0)
        });
    }

    pub fn blit(&self, encoder: &mut wgpu::CommandEncoder, blit: Blit, source: &Plane, destination: &Plane) {
        let cover = self.prepare_blit(blit, source, wgpu_format(destination.texture.desc.format));
        cover.draw(&mut destination.begin_pass(encoder, None, Default::default()), destination.layer);
    }
}
