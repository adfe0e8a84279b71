//! Compiles and runs a copy of a pass that also reports what it computes.

use std::sync::Arc;

use super::{ImageQuery, Spot};
use crate::base::diagnostic::Diagnostic;
use crate::project::load::with_deep_stack;
use crate::project::plan::{Draw, Pass, PassKind, Target};
use crate::project::sketch::settings::{Blend, Format};
use crate::runtime::engine::Engine;
use crate::runtime::render::{Attachments, Download, Gpu, Part, Pipeline, SideDraw, Texture, TextureDesc};
use crate::shader::Shader;
use crate::shader::instrument::{COUNT_TEXEL, Instrument, ROW_RECORDS};

const RECORD_BYTES: u32 = 16;

/// This is an instrumented pass on the GPU.
pub struct Instrumented {
    shader: Arc<Shader>,
    pipeline: Pipeline,
    format: Format,
    records: wgpu::Texture,
    draw: Draw,
    output: Option<Output>,
}

/// This is what an instrumented pass draws on.
struct Output {
    texture: Texture,
    attachments: Attachments,
}

/// A run is one side draw of the instrumented pass.
struct Run<'a> {
    spot: Spot,
    argument: u32,
    size_px: [u32; 2],
    part: &'a Part,
    only_pixel: Option<[u32; 2]>,
}

/// A page is a run of the records of one pixel's trace.
#[derive(Clone, Copy, PartialEq)]
pub struct Page {
    pub spot: Spot,
    pub first_record: u32,
    pub records: u32,
}

impl Instrumented {
    pub fn new(gpu: &Gpu, pass: &Pass, instrument: Instrument) -> Result<Self, Diagnostic> {
        if !gpu.adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::FRAGMENT_WRITABLE_STORAGE) {
            return Err(Diagnostic::error("this graphics device cannot trace shaders"));
        }
        let PassKind::Render { target, draw } = pass.kind else {
            return Err(Diagnostic::error(
                "a compute pass has no pixel to trace; write what you want to see to a buffer",
            ));
        };
        let mut copy = pass.clone();
        copy.code.options.instrument = Some(instrument);
        let draw = Draw { blend: Blend::None, antialias: false, ..draw };
        copy.kind = PassKind::Render { target: Target { format: Format::Rgba32f, ..target }, draw };
        let shader = Arc::new(with_deep_stack(|| copy.code.compile())?);
        let pipeline = with_deep_stack(|| Pipeline::new(gpu, &copy, &shader))?;

        let records = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("records"),
            size: wgpu::Extent3d {
                width: ROW_RECORDS,
                height: COUNT_TEXEL.div_ceil(ROW_RECORDS),
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba32Uint,
            usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        Ok(Self {
            shader,
            pipeline,
            format: gpu.usable_format(Format::Rgba32f, Blend::None),
            records,
            draw,
            output: None,
        })
    }

    pub fn shader(&self) -> &Arc<Shader> {
        &self.shader
    }

    /// Returns what it last drew.
    pub fn output(&self) -> Option<&Texture> {
        Some(&self.output.as_ref()?.texture)
    }

    /// Runs one part of the pass, with every pixel drawn to [`Self::output`].
    pub fn draw(&mut self, engine: &mut Engine, image: &ImageQuery, part: &Part) {
        let spot = Spot { pass: image.pass, face: image.face, pixel: [0; 2] };
        let size_px = engine.renderer.size_px(image.pass);
        self.run(engine, Run { spot, argument: image.argument, size_px, part, only_pixel: None });
    }

    /// Runs the pass for a page of a trace, and starts reading that.
    pub fn read_page(&mut self, engine: &mut Engine, Page { spot, first_record, records }: Page) -> Download {
        let gpu = engine.renderer.gpu.clone();
        // A vertex pass may not cover the pixel, and then nothing writes the count.
        let origin = wgpu::Origin3d { x: COUNT_TEXEL % ROW_RECORDS, y: COUNT_TEXEL / ROW_RECORDS, z: 0 };
        let count_texel = wgpu::TexelCopyTextureInfo { origin, ..self.records.as_image_copy() };
        gpu.queue.write_texture(count_texel, &[0; RECORD_BYTES as usize], Default::default(), Default::default());

        if self.shader.vertex.is_some() {
            let size_px = engine.renderer.size_px(spot.pass);
            let pixel = [0, 1].map(|axis| spot.pixel[axis].min(size_px[axis] - 1));
            let mut parts = engine.renderer.parts_for_side_draw(spot.pass);
            // One pixel is less than any strip of rows.
            if let [Part::Rows(_), ..] = parts[..] {
                parts = vec![Part::Whole];
            }
            for part in &parts {
                self.run(engine, Run { spot, argument: first_record, size_px, part, only_pixel: Some(pixel) });
            }
        } else {
            // Each 2x2 quad runs the traced pixel with its neighbours, and writes one record.
            let size_px = [2 * ROW_RECORDS, 2 * records / ROW_RECORDS];
            self.run(engine, Run { spot, argument: first_record, size_px, part: &Part::Whole, only_pixel: None });
        }

        let row_bytes = RECORD_BYTES * ROW_RECORDS;
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        Download::start(&gpu, (row_bytes * self.records.height()) as usize, |encoder, buffer| {
            let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(self.records.as_image_copy(), destination, self.records.size());
        })
    }

    fn run(&mut self, engine: &mut Engine, Run { spot, argument, size_px, part, only_pixel }: Run) {
        let gpu = &engine.renderer.gpu;
        let desc = TextureDesc::flat(size_px, self.format);
        self.output.take_if(|output| output.texture.desc != desc);
        let output = self.output.get_or_insert_with(|| Output {
            texture: Texture::new(gpu, "instrumented", desc),
            attachments: Attachments::new(gpu, "instrumented", desc, &self.draw),
        });
        engine.draw_aside(&SideDraw {
            pass: spot.pass,
            face: spot.face,
            shader: &self.shader,
            pipeline: &self.pipeline,
            records: Some(&self.records.create_view(&Default::default())),
            argument: [argument, spot.pixel[0], spot.pixel[1]],
            output: &output.texture,
            attachments: &output.attachments,
            part,
            pixel: only_pixel,
        });
    }
}
