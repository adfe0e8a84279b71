//! Runs an instrumented copy of a pass, and reads back what one pixel computed.

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::engine::Engine;
use crate::graph::{Draw, Pass, Target};
use crate::load::with_deep_stack;
use crate::render::{Download, Gpu, Pipeline, ProbeDraw, Texture, TextureDesc};
use crate::shader::probe::{BUFFER_BYTES, PAGE_RECORDS, Probe, Site, SiteKind};
use crate::shader::{Code, Number, Options, Shader};
use crate::sketch::settings::{Blend, Format};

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
}

impl Trace {
    pub(super) fn new(shader: Arc<Shader>) -> Self {
        Self {
            hits_by_site: vec![Vec::new(); shader.sites.len()],
            shader,
            hits: Vec::new(),
            is_whole: false,
            records: 0,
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

    /// Adds the records that start at [`Self::records`]. A hit that the page cuts in two is left for the next.
    pub(super) fn add_page(&mut self, bytes: &[u8]) {
        let slots: &[[u32; 4]] = bytemuck::cast_slice(bytes);
        // A shader that discards never says how many it made; the buffer's zeros end the list then.
        let left = slots[0][1].checked_sub(self.records).filter(|_| slots[0][1] > 0).unwrap_or(u32::MAX);
        let page = &slots[1..].as_chunks::<2>().0[..left.min(PAGE_RECORDS) as usize];
        let mut rest = &page[..page.iter().position(|record| record[0][0] == 0).unwrap_or(page.len())];
        self.is_whole = rest.len() < PAGE_RECORDS as usize;
        while let Some(index) = rest.first().map(|record| record[0][0] as usize - 1)
            && let Some(site) = self.shader.sites.get(index)
            && let Some(records) = rest.split_off(..site.parts.len())
        {
            let part = |(record, (number, width)): (&[[u32; 4]; 2], &(Number, usize))| {
                record[1].map(|bits| (*number, number.value(bits))).into_iter().take(*width)
            };
            self.hits_by_site[index].push(self.hits.len());
            self.hits.push(Hit { site: index, values: records.iter().zip(&site.parts).flat_map(part).collect() });
            self.records += records.len() as u32;
        }
    }
}

/// An instrumented pass on the GPU.
pub struct Instrumented {
    pipeline: Pipeline,
    records: wgpu::Buffer,
    /// What it last drew.
    pub output: Option<Texture>,
}

impl Instrumented {
    pub fn new(gpu: &Gpu, pass: &Pass, probe: Probe) -> Result<Self, Diagnostic> {
        if !gpu.adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::FRAGMENT_WRITABLE_STORAGE) {
            return Err(Diagnostic::error("this graphics device cannot trace shaders"));
        }
        let code = Code { options: Options { probe: Some(probe), ..pass.code.options.clone() }, ..pass.code.clone() };
        let pipeline = with_deep_stack(|| {
            let (target, draw) =
                (Target { format: Format::Rgba32f, ..pass.target }, Draw { blend: Blend::None, ..pass.draw });
            Pipeline::new(gpu, &Pass { shader: Arc::new(code.compile()?), target, draw, ..pass.clone() })
        })?;
        Ok(Self {
            pipeline,
            records: gpu.buffer("records", BUFFER_BYTES, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC),
            output: None,
        })
    }

    pub fn shader(&self) -> &Arc<Shader> {
        &self.pipeline.shader
    }

    /// Runs one pixel, or all of them into [`Self::output`].
    pub fn draw(&mut self, engine: &mut Engine, pass: usize, face: u32, pixel: Option<[u32; 2]>, argument: u32) {
        let (gpu, size_px) =
            (engine.gpu().clone(), engine.program().plan.passes[pass].target.extent.size_px(engine.size_px()));
        let desc = TextureDesc::flat(size_px, self.pipeline.format);
        self.output.take_if(|output| output.desc != desc);
        let output = self.output.get_or_insert_with(|| Texture::new(&gpu, "probe", desc));
        if pixel.is_some() {
            gpu.submit("clear records", |encoder| encoder.clear_buffer(&self.records, 0, None));
        }
        gpu.queue.write_buffer(&self.records, 0, bytemuck::bytes_of(&argument));
        let pixel = pixel.map(|pixel| [0, 1].map(|axis| pixel[axis].min(size_px[axis] - 1)));
        engine.probe(&ProbeDraw { pass, face, pipeline: &self.pipeline, records: &self.records, output, pixel });
    }

    /// Starts reading the page of `spot`'s records that begins with record `first`.
    pub(super) fn read_page(&mut self, engine: &mut Engine, spot: Spot, first: u32) -> Download {
        self.draw(engine, spot.pass, spot.face, Some(spot.pixel), first);
        Download::start(engine.gpu(), BUFFER_BYTES, |encoder, buffer| {
            encoder.copy_buffer_to_buffer(&self.records, 0, buffer, 0, None)
        })
    }
}

/// Traces pixels of one version of a sketch, waiting for each answer.
#[derive(Default)]
pub struct Tracer(std::collections::HashMap<usize, Instrumented>);

impl Tracer {
    pub fn trace(&mut self, engine: &mut Engine, spot: Spot) -> Result<Trace, Diagnostic> {
        let instrumented = match self.0.entry(spot.pass) {
            std::collections::hash_map::Entry::Occupied(known) => known.into_mut(),
            std::collections::hash_map::Entry::Vacant(new) => {
                new.insert(Instrumented::new(engine.gpu(), &engine.program().plan.passes[spot.pass], Probe::Trace)?)
            }
        };
        let mut trace = Trace::new(instrumented.shader().clone());
        while !trace.is_whole && trace.hits.len() < MAX_HITS {
            instrumented.read_page(engine, spot, trace.records).wait(engine.gpu(), |bytes| trace.add_page(bytes))?;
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
