//! Draws one texture over another.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::Gpu;
use super::texture::{Plane, Texture, TextureDesc, attachment, begin_pass, wgpu_format};
use crate::project::sketch::settings::Format;

pub const BLIT_WGSL: &str = include_str!("blit.wgsl");

/// A blit is one way of drawing a texture over another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blit {
    /// Texels are copied exactly from the bottom left. What the source does not cover is left alone.
    Copy,
    /// Texels are copied exactly, upside down.
    Flip,
    /// A depth buffer is copied to a texture of floats.
    Depth,
    /// The first sample of each texel of a multisampled depth buffer is copied.
    FirstDepthSample,
    Resample,
    /// One slice of a volume's next mipmap level is drawn.
    ResampleVolume,
    /// The result is opaque and has its top row first, as screens want it. The sizes are the same.
    Show,
    /// As `Show`, at another size.
    ShowScaled,
    /// As `Show`, at a much smaller size. Each pixel is the mean of four taps.
    ShowShrunk,
}

/// A cover is a pipeline with its inputs, ready to fill a viewport.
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

/// The blitter holds one device's pipelines for blits. Each is made when it is first needed.
pub struct Blitter {
    pub module: wgpu::ShaderModule,
    pipelines: Mutex<HashMap<(Blit, wgpu::TextureFormat), wgpu::RenderPipeline>>,
}

impl Blitter {
    pub fn new(device: &wgpu::Device) -> Self {
        let descriptor =
            wgpu::ShaderModuleDescriptor { label: Some("blit"), source: wgpu::ShaderSource::Wgsl(BLIT_WGSL.into()) };
        Self { module: device.create_shader_module(descriptor), pipelines: Mutex::default() }
    }
}

impl Blit {
    /// Returns the way to show a picture of `picture_px` in a viewport of `viewport_px`.
    pub fn to_show(picture_px: [u32; 2], viewport_px: [u32; 2]) -> Self {
        // One tap already spans a pixel that is less than one and a half texels wide, and more would only blur it.
        let is_spanned = |axis: usize| 2 * picture_px[axis] < 3 * viewport_px[axis];
        if picture_px == viewport_px {
            Self::Show
        } else if is_spanned(0) && is_spanned(1) {
            Self::ShowScaled
        } else {
            Self::ShowShrunk
        }
    }

    fn entry_point(self) -> &'static str {
        match self {
            Self::Copy => "copy",
            Self::Flip => "flip",
            Self::Depth => "depth",
            Self::FirstDepthSample => "first_depth_sample",
            Self::Resample => "resample",
            Self::ResampleVolume => "resample_volume",
            Self::Show => "show",
            Self::ShowScaled => "show_scaled",
            Self::ShowShrunk => "show_shrunk",
        }
    }

    fn is_filtered(self) -> bool {
        matches!(self, Self::Resample | Self::ResampleVolume | Self::ShowScaled | Self::ShowShrunk)
    }

    /// Readies a draw of `source` over a target of `format`.
    pub fn prepare(self, gpu: &Gpu, source: &wgpu::TextureView, format: wgpu::TextureFormat) -> Cover {
        let blitter = &gpu.blitter;
        let create =
            || gpu.simple_pipeline(gpu.covering_vertices(), &blitter.module, self.entry_point(), format.into());
        let pipeline = blitter.pipelines.lock().entry((self, format)).or_insert_with(create).clone();
        let sampler = gpu.sampler(Default::default());
        let mut resources = vec![wgpu::BindingResource::TextureView(source)];
        if self.is_filtered() {
            resources.push(wgpu::BindingResource::Sampler(&sampler));
        }
        Cover { inputs: gpu.bind(&pipeline.get_bind_group_layout(0), resources), pipeline }
    }

    pub fn draw(self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, source: &wgpu::TextureView, destination: &Plane) {
        let cover = self.prepare(gpu, source, wgpu_format(destination.texture.desc.format));
        let mut pass = destination.begin_pass(encoder, None, Default::default());
        cover.draw(&mut pass, destination.layer);
    }

    /// A software driver compiles on the first draw. This has it do so while the sketch is still compiling.
    pub fn warm_up(self, gpu: &Gpu, format: wgpu::TextureFormat) {
        // The driver compiles other code for sides that are powers of two.
        let source = Texture::new(gpu, "warm-up", TextureDesc::flat([3, 3], Format::Rgba32f));
        let screen = attachment(gpu, "warm-up", [1, 1], format, 1);
        let cover = self.prepare(gpu, &source.view, format);
        gpu.submit("warm-up", |encoder| {
            let mut pass = begin_pass(encoder, screen.into(), None, Default::default());
            cover.draw(&mut pass, 0);
        });
    }
}
