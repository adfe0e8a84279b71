//! Runs an instrumented copy of a pass, and reads back what one pixel computed.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::project::load::with_deep_stack;
use crate::project::plan::{Draw, Pass, Target};
use crate::project::sketch::settings::{Blend, Format};
use crate::runtime::engine::Engine;
use crate::runtime::render::{Download, Gpu, Pipeline, ProbeDraw, Texture, TextureDesc};
use crate::shader::probe::{COUNT_TEXEL, PAGE_RECORDS, Probe, ROW_RECORDS, Site, SiteKind, VALUES_PER_RECORD};
use crate::shader::{Code, Number, Options, Shader};

/// A trace stops after this many values, or at the end of the page that holds the last of them.
const MAX_HITS: usize = 1_000_000;

/// One pixel of one pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub pass: usize,
    pub face: u32,
    pub pixel: [u32; 2],
}

/// One run of a site.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub site: usize,
    pub values: Vec<(Number, f64)>,
}

#[derive(Clone, Debug)]
pub struct Trace {
    shader: Arc<Shader>,
    /// In the order that they ran.
    pub hits: Vec<Hit>,
    /// For each site, the indices of its hits.
    pub hits_by_site: Vec<Vec<usize>>,
    pub is_whole: bool,
    records: u32,
    /// How many records the pixel made, read or not.
    total: u32,
}

impl Trace {
    pub(super) fn new(shader: Arc<Shader>) -> Self {
        Self {
            hits_by_site: vec![Vec::new(); shader.sites.len()],
            shader,
            hits: Vec::new(),
            is_whole: false,
            records: 0,
            total: 0,
        }
    }

    pub fn sites(&self) -> &[Site] {
        &self.shader.sites
    }

    pub fn site(&self, hit: &Hit) -> &Site {
        &self.shader.sites[hit.site]
    }

    pub fn first_non_finite(&self) -> Option<&Hit> {
        self.hits.iter().find(|hit| hit.values.iter().any(|(_, value)| !value.is_finite()))
    }

    /// Each record asked for costs a run of the shader, so a page is no longer than it seems to need to be.
    pub(super) fn page_records(trace: Option<&Self>) -> u32 {
        trace.map_or(0, |trace| trace.total).clamp(4 * ROW_RECORDS, PAGE_RECORDS).next_power_of_two()
    }

    /// Adds the records that start at [`Self::records`]. A hit that the page cuts in two is left for the next.
    pub(super) fn add_page(&mut self, bytes: &[u8], page_records: u32) {
        let slots: &[[u32; 4]] = bytemuck::cast_slice(bytes);
        self.total = slots[COUNT_TEXEL as usize][0];
        let left = self.total.saturating_sub(self.records);
        let mut rest = &slots[..left.min(page_records) as usize];
        self.is_whole = left <= page_records;
        while let Some(index) = rest.first().and_then(|record| (record[0] as usize).checked_sub(1))
            && let Some(site) = self.shader.sites.get(index)
            && let Some(records) = rest.split_off(..site.numbers.len().div_ceil(VALUES_PER_RECORD))
        {
            let bits = records.iter().flat_map(|record| &record[1..]);
            self.hits_by_site[index].push(self.hits.len());
            self.hits.push(Hit {
                site: index,
                values: site.numbers.iter().zip(bits).map(|(number, bits)| (*number, number.value(*bits))).collect(),
            });
            self.records += records.len() as u32;
        }
    }
}

/// An instrumented pass on the GPU.
pub struct Instrumented {
    shader: Arc<Shader>,
    pipeline: Pipeline,
    records: wgpu::Texture,
    /// What it last drew.
    pub output: Option<Texture>,
}

impl Instrumented {
    pub fn new(gpu: &Gpu, pass: &Pass, probe: Probe) -> Result<Self, Diagnostic> {
        if !gpu.adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::FRAGMENT_WRITABLE_STORAGE) {
            return Err(Diagnostic::error("this graphics device cannot trace shaders"));
        }
        if pass.dispatch.is_some() {
            return Err(Diagnostic::error(
                "a compute pass has no pixel to trace; write what you want to see to a buffer",
            ));
        }
        let code = Code { options: Options { probe: Some(probe), ..pass.code.options.clone() }, ..pass.code.clone() };
        let (shader, pipeline) = with_deep_stack(|| {
            let (target, draw) = (
                Target { format: Format::Rgba32f, ..pass.target },
                Draw { blend: Blend::None, antialias: false, ..pass.draw },
            );
            let shader = Arc::new(code.compile()?);
            Pipeline::new(gpu, &Pass { target, draw, ..pass.clone() }, &shader).map(|pipeline| (shader, pipeline))
        })?;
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
        Ok(Self { shader, pipeline, records, output: None })
    }

    pub fn shader(&self) -> &Arc<Shader> {
        &self.shader
    }

    /// Runs every pixel into [`Self::output`].
    pub fn draw(&mut self, engine: &mut Engine, pass: usize, face: u32, argument: u32) {
        let size_px = engine.renderer().size_px(pass);
        self.run(engine, Spot { pass, face, pixel: [0; 2] }, argument, size_px, None);
    }

    fn run(
        &mut self,
        engine: &mut Engine,
        Spot { pass, face, pixel: [x, y] }: Spot,
        argument: u32,
        size_px: [u32; 2],
        scissor: Option<[u32; 4]>,
    ) {
        let desc = TextureDesc::flat(size_px, self.pipeline.key.format);
        self.output.take_if(|output| output.desc != desc);
        let output = self.output.get_or_insert_with(|| Texture::new(engine.gpu(), "probe", desc));
        let records = Some(&self.records.create_view(&Default::default()));
        engine.probe(&ProbeDraw {
            pass,
            face,
            shader: &self.shader,
            pipeline: &self.pipeline,
            records,
            argument: [argument, x, y],
            output,
            scissor,
        });
    }

    /// Starts reading `count` of `spot`'s records from record `first` on.
    pub(super) fn read_page(&mut self, engine: &mut Engine, spot: Spot, first: u32, count: u32) -> Download {
        // A vertex pass may not cover the pixel, and then nothing writes the count.
        let origin = wgpu::Origin3d { x: COUNT_TEXEL % ROW_RECORDS, y: COUNT_TEXEL / ROW_RECORDS, z: 0 };
        engine.gpu().queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..self.records.as_image_copy() },
            &[0; 16],
            Default::default(),
            Default::default(),
        );
        if self.shader().vertex.is_some() {
            let size_px = engine.renderer().size_px(spot.pass);
            self.run(
                engine,
                spot,
                first,
                size_px,
                Some([spot.pixel[0].min(size_px[0] - 1), spot.pixel[1].min(size_px[1] - 1), 1, 1]),
            );
        } else {
            self.run(engine, spot, first, [2 * ROW_RECORDS, 2 * count / ROW_RECORDS], None);
        }
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(16 * ROW_RECORDS), ..Default::default() };
        Download::start(engine.gpu(), (16 * ROW_RECORDS * self.records.height()) as usize, |encoder, buffer| {
            encoder.copy_texture_to_buffer(
                self.records.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                self.records.size(),
            );
        })
    }
}

/// Traces pixels of one version of a sketch, waiting for each answer.
pub struct Tracer {
    probe: Probe,
    passes: HashMap<usize, Instrumented>,
}

impl Tracer {
    /// `probe` is one of the two traces.
    pub fn new(probe: Probe) -> Self {
        Self { probe, passes: HashMap::new() }
    }

    pub fn trace(&mut self, engine: &mut Engine, spot: Spot) -> Result<Trace, Diagnostic> {
        let instrumented = match self.passes.entry(spot.pass) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Instrumented::new(
                engine.gpu(),
                &engine.program().plan.passes[spot.pass],
                self.probe.clone(),
            )?),
        };
        let mut trace = Trace::new(instrumented.shader().clone());
        while !trace.is_whole && trace.hits.len() < MAX_HITS {
            let count = Trace::page_records(Some(&trace));
            instrumented
                .read_page(engine, spot, trace.records, count)
                .wait(engine.gpu(), |bytes| trace.add_page(bytes, count))?;
        }
        Ok(trace)
    }
}

impl Hit {
    /// The values to show, and for a read the coordinate that followed them.
    pub fn split(&self, kind: SiteKind) -> (&[(Number, f64)], Vec<f64>) {
        let (values, coordinate) = self.values.split_at(if kind == SiteKind::Read { 4 } else { self.values.len() });
        (values, coordinate.iter().map(|(_, value)| *value).collect())
    }
}
