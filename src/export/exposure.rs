//! Averages the samples of a frame on the GPU, and turns the result into the pixels of a file.

use image::ExtendedColorType;

use crate::project::sketch::settings::Format;
use crate::runtime::render::{Cover, Gpu, Plane, Readback, Texels, Texture, TextureDesc, wgpu_format};

/// What a file holds for each pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channels {
    Bytes {
        has_alpha: bool,
    },
    Words {
        has_alpha: bool,
    },
    /// Four floats, unclamped.
    Stored,
}

impl Channels {
    pub fn color_type(self) -> ExtendedColorType {
        match self {
            Self::Bytes { has_alpha: false } => ExtendedColorType::Rgb8,
            Self::Bytes { has_alpha: true } => ExtendedColorType::Rgba8,
            Self::Words { has_alpha: false } => ExtendedColorType::Rgb16,
            Self::Words { has_alpha: true } => ExtendedColorType::Rgba16,
            Self::Stored => ExtendedColorType::Rgba32F,
        }
    }

    pub fn pixel_bytes(self) -> usize {
        usize::from(self.color_type().bits_per_pixel() / 8)
    }

    fn format(self) -> Format {
        if matches!(self, Self::Bytes { .. }) { Format::Rgba8 } else { Format::Rgba32f }
    }
}

/// A picture as encoders take it, top row first.
pub struct Frame {
    pub size_px: [u32; 2],
    pub channels: Channels,
    pub bytes: Vec<u8>,
}

impl Frame {
    pub fn blank(size_px: [u32; 2], channels: Channels) -> Self {
        Self { size_px, channels, bytes: vec![0; size_px[0] as usize * size_px[1] as usize * channels.pixel_bytes()] }
    }

    /// Takes what an [`Exposure`] read, as far as it fits. `origin` counts from the bottom left.
    pub fn paste(&mut self, tile: &Texels, origin: [u32; 2]) {
        let (pixel_bytes, [x, y]) = (self.channels.pixel_bytes(), origin.map(|axis| axis as usize));
        let rows = self.bytes.rchunks_mut(self.size_px[0] as usize * pixel_bytes).skip(y);
        for (row, texels) in rows.zip(tile.bytes.chunks(tile.bytes.len() / tile.size[1] as usize)) {
            let row = &mut row[x * pixel_bytes..];
            match self.channels {
                Channels::Bytes { has_alpha: false } => {
                    for (pixel, &[red, green, blue, _]) in row.as_chunks_mut().0.iter_mut().zip(texels.as_chunks().0) {
                        *pixel = [red, green, blue];
                    }
                }
                Channels::Words { .. } => {
                    for (pixel, texel) in row.chunks_mut(pixel_bytes).zip(texels.chunks(16)) {
                        for (word, float) in pixel.as_chunks_mut().0.iter_mut().zip(texel.as_chunks().0) {
                            *word = ((f32::from_ne_bytes(*float) * 65535.0).round() as u16).to_ne_bytes();
                        }
                    }
                }
                _ => row.iter_mut().zip(texels).for_each(|(byte, stored)| *byte = *stored),
            }
        }
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Uniforms {
    across: u32,
    samples: u32,
    sample: u32,
    is_shown: u32,
    keeps_alpha: u32,
    is_premultiplied: u32,
}

impl Uniforms {
    fn averages(self) -> bool {
        self.across * self.samples > 1
    }
}

pub struct Exposure {
    gpu: Gpu,
    /// Samples along each side of a pixel.
    pub across: u32,
    uniforms: Uniforms,
    buffer: wgpu::Buffer,
    /// The two sums that take turns, if there are several samples in time, and then the result.
    stages: Vec<(wgpu::RenderPipeline, Plane)>,
}

impl Exposure {
    pub fn new(
        gpu: &Gpu,
        channels: Channels,
        size_px: [u32; 2],
        [across, samples]: [u32; 2],
        is_premultiplied: bool,
    ) -> Self {
        let module = gpu.device.create_shader_module(wgpu::include_wgsl!("exposure.wgsl"));
        let keeps_alpha = matches!(channels, Channels::Bytes { has_alpha: true } | Channels::Words { has_alpha: true });
        let uniforms = Uniforms {
            across,
            samples,
            sample: 0,
            is_shown: (channels != Channels::Stored).into(),
            keeps_alpha: keeps_alpha.into(),
            is_premultiplied: is_premultiplied.into(),
        };
        let entry = if uniforms.averages() { "average" } else { "take_one" };
        let stage = |format: Format| {
            let pipeline = gpu.simple_pipeline(gpu.covering_vertices(), &module, entry, wgpu_format(format).into());
            (pipeline, Texture::new(gpu, "exposure", TextureDesc::flat(size_px, format)).plane(0, 0))
        };
        let sums = std::iter::repeat_n(Format::Rgba32f, if samples > 1 { 2 } else { 0 });
        Self {
            uniforms,
            buffer: gpu.buffer("exposure", size_of::<Uniforms>().next_multiple_of(16), wgpu::BufferUsages::UNIFORM),
            stages: sums.chain([channels.format()]).map(stage).collect(),
            gpu: gpu.clone(),
            across,
        }
    }

    /// Adds the frame's next sample in time.
    pub fn add(&mut self, source: &Plane) {
        let (gpu, Uniforms { sample, samples, .. }) = (&self.gpu, self.uniforms);
        let source = source.flattened(gpu);
        let (pipeline, output) =
            &self.stages[if sample + 1 == samples { self.stages.len() - 1 } else { sample as usize % 2 }];
        let earlier = if sample == 0 { &source } else { &self.stages[(sample as usize + 1) % 2].1 };
        let views = [&source, earlier].map(Plane::view);
        let views = if self.uniforms.averages() { &views[..] } else { &views[..1] };
        let resources = std::iter::once(self.buffer.as_entire_binding())
            .chain(views.iter().map(wgpu::BindingResource::TextureView));
        let cover =
            Cover { inputs: gpu.bind(&pipeline.get_bind_group_layout(0), resources), pipeline: pipeline.clone() };
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(&self.uniforms));
        gpu.submit("exposure", |encoder| cover.draw(&mut output.begin_pass(encoder, None, Default::default()), 0));
        self.uniforms.sample = (sample + 1) % samples;
    }

    /// For after a frame's last sample.
    pub fn start_reading(&self) -> Readback {
        Readback::whole(&self.gpu, &self.stages[self.stages.len() - 1].1)
    }
}
