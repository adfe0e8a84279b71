//! Averages the samples of a frame on the GPU, and turns the result into the pixels of a file.
//!
//! Samples are averaged as linear light, except for EXR, which holds the stored floats. A source of another size is
//! first scaled as the window scales it: bilinear, whole and centred.

use super::frame::{Alpha, PixelEncoding};
use crate::project::sketch::settings::Format;
use crate::runtime::render::{Cover, Gpu, Plane, Readback, Texture, TextureDesc, wgpu_format};

/// What an [`Exposure`] makes, and from what.
#[derive(Clone, Copy, Debug)]
pub struct ExposureDesc {
    pub encoding: PixelEncoding,
    pub size_px: [u32; 2],
    /// The number of samples that make one frame.
    pub sample_count: u32,
    /// Whether the source's colours have been multiplied by its alpha, which a file's are not.
    pub is_premultiplied: bool,
    /// Whether the source has the file's shape but for rounding, as a pass with a `scale` does. It then leaves no bars.
    pub fills_file: bool,
}

/// The `Exposure` of exposure.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct ExposureUniforms {
    fitted: [f32; 4],
    sample_count: u32,
    sample: u32,
    is_shown: u32,
    keeps_alpha: u32,
    is_premultiplied: u32,
    weight: f32,
    padding: [u32; 2],
}

/// One entry point of exposure.wgsl, and the texture that it draws.
struct ExposureStage {
    pipeline: wgpu::RenderPipeline,
    output: Plane,
}

/// Gathers one frame, or one tile of it, at a time.
pub struct Exposure {
    gpu: Gpu,
    desc: ExposureDesc,
    module: wgpu::ShaderModule,
    uniform_buffer: wgpu::Buffer,
    /// The number of the sample that comes next.
    sample: u32,
    /// This is made when a source of another size first comes.
    fitting: Option<ExposureStage>,
    /// Two sums take turns, since a texture cannot be read while it is drawn on. One sample needs none.
    sums: Vec<ExposureStage>,
    result: ExposureStage,
}

impl Exposure {
    pub fn new(gpu: &Gpu, desc: ExposureDesc) -> Self {
        let module = gpu.device.create_shader_module(wgpu::include_wgsl!("exposure.wgsl"));
        let stage = |entry, format| ExposureStage::new(gpu, &module, entry, TextureDesc::flat(desc.size_px, format));
        let mut sums = Vec::new();
        let mut last_entry = "take_one";
        if desc.sample_count > 1 {
            sums = vec![stage("average", Format::Rgba32f), stage("average", Format::Rgba32f)];
            last_entry = "average";
        }
        let result = stage(last_entry, desc.encoding.texture_format());
        let uniform_buffer = gpu.buffer("exposure", size_of::<ExposureUniforms>(), wgpu::BufferUsages::UNIFORM);
        Self { gpu: gpu.clone(), desc, module, uniform_buffer, sample: 0, fitting: None, sums, result }
    }

    /// Adds the frame's next sample. The weights of a frame's samples must average 1.
    pub fn add(&mut self, source: &Plane, weight: f64) {
        let mut source = source.flattened(&self.gpu);
        self.write_uniforms(source.size_px(), weight);
        if source.size_px() != self.desc.size_px {
            let output = TextureDesc::flat(self.desc.size_px, Format::Rgba32f);
            let fitting =
                self.fitting.get_or_insert_with(|| ExposureStage::new(&self.gpu, &self.module, "fit", output));
            fitting.draw(&self.gpu, &self.uniform_buffer, &[&source]);
            source = fitting.output.clone();
        }

        if self.sums.is_empty() {
            self.result.draw(&self.gpu, &self.uniform_buffer, &[&source]);
            return;
        }
        let turn = self.sample as usize % 2;
        let is_last = self.sample + 1 == self.desc.sample_count;
        let stage = if is_last { &self.result } else { &self.sums[turn] };
        stage.draw(&self.gpu, &self.uniform_buffer, &[&source, &self.sums[1 - turn].output]);
        self.sample = if is_last { 0 } else { self.sample + 1 };
    }

    /// Starts reading the result. Call it after a frame's last sample.
    pub fn start_reading(&self) -> Readback {
        Readback::whole(&self.gpu, &self.result.output)
    }

    fn write_uniforms(&self, source_px: [u32; 2], weight: f64) {
        let encoding = self.desc.encoding;
        let shape_px = if self.desc.fills_file { self.desc.size_px } else { source_px };
        let uniforms = ExposureUniforms {
            fitted: fitted(shape_px, self.desc.size_px),
            sample_count: self.desc.sample_count,
            sample: self.sample,
            is_shown: (encoding != PixelEncoding::Floats).into(),
            keeps_alpha: matches!(encoding, PixelEncoding::Bytes(Alpha::Kept) | PixelEncoding::Words(Alpha::Kept))
                .into(),
            is_premultiplied: self.desc.is_premultiplied.into(),
            weight: weight as f32,
            padding: [0; 2],
        };
        self.gpu.queue.write_buffer(&self.uniform_buffer, 0, bytemuck::bytes_of(&uniforms));
    }
}

impl ExposureStage {
    fn new(gpu: &Gpu, module: &wgpu::ShaderModule, entry: &str, output: TextureDesc) -> Self {
        let pipeline = gpu.simple_pipeline(gpu.covering_vertices(), module, entry, wgpu_format(output.format).into());
        Self { pipeline, output: Texture::new(gpu, "exposure", output).plane(0, 0) }
    }

    fn draw(&self, gpu: &Gpu, uniform_buffer: &wgpu::Buffer, inputs: &[&Plane]) {
        let views: Vec<wgpu::TextureView> = inputs.iter().map(|input| input.view()).collect();
        let mut resources = vec![uniform_buffer.as_entire_binding()];
        resources.extend(views.iter().map(wgpu::BindingResource::TextureView));
        let inputs = gpu.bind(&self.pipeline.get_bind_group_layout(0), resources);
        let cover = Cover { pipeline: self.pipeline.clone(), inputs };
        gpu.submit("exposure", |encoder| cover.draw(&mut self.output.begin_pass(encoder, None, Default::default()), 0));
    }
}

/// Returns the corner and the size of the place that a source takes in a file, if it keeps its shape.
fn fitted(source_px: [u32; 2], file_px: [u32; 2]) -> [f32; 4] {
    let [source_width, source_height] = source_px.map(|side| side as f32);
    let [file_width, file_height] = file_px.map(|side| side as f32);
    let scale = (file_width / source_width).min(file_height / source_height);
    let width = (source_width * scale).round().max(1.0);
    let height = (source_height * scale).round().max(1.0);
    [((file_width - width) / 2.0).floor(), ((file_height - height) / 2.0).floor(), width, height]
}

#[cfg(test)]
mod tests {
    use super::fitted;

    #[test]
    fn a_source_keeps_its_shape_in_the_middle_of_the_file() {
        assert_eq!(fitted([64, 64], [320, 180]), [70.0, 0.0, 180.0, 180.0]);
        assert_eq!(fitted([512, 2], [256, 101]), [0.0, 50.0, 256.0, 1.0]);
    }
}
