//! Brings one page of a trace back from the GPU, with the fragments that were listed beside it.

use std::sync::Arc;

use super::fragments::{Backdrop, Fragment, PixelHistory};
use super::shapes::Shapes;
use super::{Spot, Subject};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{Background, Draw};
use crate::project::sketch::settings::Format;
use crate::runtime::render::{Download, Gpu, Readback, RecordSheet, Renderer, Texels};
use crate::shader::Shader;
use crate::shader::instrument::{
    FIRST_SUMMARY_TEXEL, MOST_SUMMARIES, PAGE_RECORDS, RECORD_ROWS, ROW_RECORDS, SUMMARY_TEXELS, Summary, TraceMethod,
};

/// A record, like each texel of the sheet, is four words.
pub type Record = [u32; 4];

const ROW_BYTES: u32 = ROW_RECORDS * size_of::<Record>() as u32;
const SHEET_BYTES: usize = (ROW_BYTES * RECORD_ROWS) as usize;
/// The first few fragments at a pixel share a page, so that one draw both finds the top one and traces it.
const FRAGMENTS_ON_A_PAGE: u32 = 8;
/// One fragment is traced by drawing its primitive alone, but a strip's triangles are drawn in pairs.
const FRAGMENTS_OF_A_PART: u32 = 2;
const FEWEST_RECORDS: u32 = 4 * ROW_RECORDS;

/// A page is a run of the records of one trace.
#[derive(Clone, Copy, PartialEq)]
pub struct Page {
    pub spot: Spot,
    pub first_record: u32,
    pub records: u32,
}

impl Page {
    /// Returns the page from `first_record` on, of a trace by `shader` that is thought to have `expected` records.
    pub fn new(shader: &Shader, spot: Spot, first_record: u32, expected: u32) -> Self {
        let records = match (shader.instrumentation.method, spot.subject) {
            // Each record asked for costs a run of the shader, so a page is no longer than it seems to need to be.
            (Some(TraceMethod::Quads | TraceMethod::VertexCopies), _) => {
                expected.clamp(FEWEST_RECORDS, PAGE_RECORDS).next_power_of_two()
            }
            (_, Subject::Pixel(_)) if shader.vertex.is_some() => PAGE_RECORDS / FRAGMENTS_ON_A_PAGE,
            (_, Subject::Fragment(..)) => PAGE_RECORDS / FRAGMENTS_OF_A_PART,
            _ => PAGE_RECORDS,
        };
        Self { spot, first_record, records }
    }
}

/// This is what a page held.
pub struct PageContents {
    /// A pixel has been replaced here by the fragment that stands for it, if the pass has vertices.
    pub spot: Spot,
    /// These are the spot's records from the page's first on, as far as there was room.
    pub records: Vec<Record>,
    /// The spot made this many in all.
    pub total: u32,
    pub fragment: Option<Fragment>,
    /// Only a page of a pixel has this.
    pub history: Option<PixelHistory>,
}

/// This is a page on its way from the GPU.
pub struct PendingPage {
    pub shader: Arc<Shader>,
    page: Page,
    download: Download,
    /// A compute pass has no shapes.
    shapes: Option<Shapes>,
    format: Format,
    /// This is the pixel in the previous frame, if the pass draws over that.
    background: Option<Readback>,
}

/// Readies `sheet` for a run, which may write nothing to it.
pub fn clear_sheet(gpu: &Gpu, sheet: &RecordSheet) {
    let origin = wgpu::Origin3d { x: FIRST_SUMMARY_TEXEL % ROW_RECORDS, y: FIRST_SUMMARY_TEXEL / ROW_RECORDS, z: 0 };
    let first_summary = wgpu::TexelCopyTextureInfo { origin, ..sheet.texture.as_image_copy() };
    let size = wgpu::Extent3d { width: SUMMARY_TEXELS, ..Default::default() };
    gpu.queue.write_texture(first_summary, &[0; size_of::<Summary>()], Default::default(), size);
    gpu.queue.write_buffer(&sheet.arrivals, 0, &[0; size_of::<u32>()]);
}

/// Starts reading all of `sheet`'s texels, and after them its count of fragments.
pub fn download_sheet(gpu: &Gpu, sheet: &RecordSheet) -> Download {
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(ROW_BYTES), ..Default::default() };
    Download::start(gpu, SHEET_BYTES + size_of::<Record>(), |encoder, buffer| {
        let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
        encoder.copy_texture_to_buffer(sheet.texture.as_image_copy(), destination, sheet.texture.size());
        encoder.copy_buffer_to_buffer(&sheet.arrivals, 0, buffer, SHEET_BYTES as u64, sheet.arrivals.size());
    })
}

impl PendingPage {
    /// This follows the run that fills `sheet`.
    pub fn start(renderer: &Renderer, shader: Arc<Shader>, sheet: &RecordSheet, page: Page) -> Self {
        let Spot { pass, layer, subject, .. } = page.spot;
        let output = page.spot.color_output(renderer.plan());
        let gpu = &renderer.gpu;
        let mut shapes = Shapes::of(renderer.built(), pass);
        if let Some(Shapes { draw: Draw { background: Background::Cleared(color), .. }, .. }) = &mut shapes
            && output.is_some()
        {
            *color = [0.0; 4];
        }
        let mut background = None;
        if let Subject::Pixel(pixel) = subject
            && shapes.as_ref().is_some_and(|shapes| shapes.draw.background == Background::PreviousFrame)
            && let Some(previous) = renderer.target_texture(pass, output, true)
        {
            background = Some(Readback::start(gpu, &previous.plane(0, layer), pixel, [1, 1]));
        }
        let format = renderer.built().passes[pass].pipeline.key.format().unwrap_or(Format::Rgba32f);
        Self { shader, page, download: download_sheet(gpu, sheet), shapes, format, background }
    }

    pub fn poll(&self, gpu: &Gpu) -> Option<PageContents> {
        let background = match &self.background {
            Some(readback) => Some(readback.poll(gpu)?),
            None => None,
        };
        self.download.poll(gpu, |bytes| self.read(bytes, background))
    }

    pub fn wait(&self, gpu: &Gpu) -> Result<PageContents, Diagnostic> {
        let background = self.background.as_ref().map(|readback| readback.wait(gpu)).transpose()?;
        self.download.wait(gpu, |bytes| self.read(bytes, background))
    }

    fn read(&self, bytes: &[u8], previous_frame: Option<Texels>) -> PageContents {
        let texels: &[Record] = bytemuck::cast_slice(bytes);
        let summary_texels = &texels[FIRST_SUMMARY_TEXEL as usize..][..(MOST_SUMMARIES * SUMMARY_TEXELS) as usize];
        let summaries: &[Summary] = bytemuck::cast_slice(summary_texels);
        let arrivals = match self.shader.instrumentation.method {
            Some(TraceMethod::Fragments) => texels[SHEET_BYTES / size_of::<Record>()][0],
            _ => u32::from(summaries[0].ending != 0),
        };
        let summaries = &summaries[..arrivals.min(MOST_SUMMARIES) as usize];

        let Page { mut spot, first_record, records: share } = self.page;
        let mut arrival = (arrivals > 0).then_some(0);
        let mut fragment = None;
        let mut history = None;
        if let Some((shapes, pixel)) = self.shapes.as_ref().zip(spot.subject.pixel()) {
            let background = match shapes.draw.background {
                Background::Cleared(color) => Some(color.map(|channel| channel as f32)),
                _ => previous_frame.and_then(|texels| texels.values().next()),
            };
            let has_vertex_stage = self.shader.vertex.is_some();
            let backdrop = Backdrop { shapes, has_vertex_stage, format: self.format, background };
            let listed = PixelHistory::new(&backdrop, summaries, arrivals);
            if let Subject::Fragment(_, wanted) = spot.subject {
                fragment = listed.fragments.into_iter().find(|fragment| fragment.primitive == wanted);
            } else {
                fragment = listed.top().cloned();
                history = Some(listed);
            }
            arrival = fragment.as_ref().map(|fragment| fragment.arrival);
            if has_vertex_stage && let Some(fragment) = &fragment {
                spot.subject = Subject::Fragment(pixel, fragment.primitive);
            }
        }

        let total = arrival.map_or(0, |arrival| summaries[arrival].records);
        let mut shares = texels[..PAGE_RECORDS as usize].chunks(share as usize);
        let own_share = arrival.and_then(|arrival| shares.nth(arrival)).unwrap_or_default();
        let records = own_share.iter().take(total.saturating_sub(first_record) as usize).copied().collect();
        PageContents { spot, records, total, fragment, history }
    }
}
