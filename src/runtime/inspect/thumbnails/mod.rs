//! Keeps a small picture of every variable in one function up with the frame.
//!
//! One run of an instrumented copy of the pass shows them all, each at its own pixel of every cell of a [`grid`].

mod grid;
mod picture;

pub use picture::Thumbnail;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::Findings;
use super::chore::{Chore, Rest};
use super::instrumented::{Errand, Instrumented};
use super::instruments::Slot;
use super::job::Background;
use crate::base::diagnostic::{Diagnostic, Span};
use crate::runtime::engine::Engine;
use crate::runtime::render::{Download, Gpu, Part, PassRun};
use crate::shader::Shader;
use crate::shader::instrument::{Instrument, Site};
use grid::{Gatherer, Grid};

/// No screen has room for more.
const MOST_PICTURES: usize = 96;
const REST: Rest = Rest { least: Duration::from_millis(30), per_work: 2 };

/// This asks for pictures of the variables of a function.
#[derive(Clone, Debug, PartialEq)]
pub struct ThumbnailQuery {
    pub run: PassRun,
    /// This is in the text that is running.
    pub function: Span,
    /// Only these of the function's sites get a picture.
    pub sites: Range<usize>,
}

/// These are a function's variables, with the pictures that were asked for.
pub struct Thumbnails {
    pub query: ThumbnailQuery,
    shader: Arc<Shader>,
    pictures: Vec<Thumbnail>,
}

impl Thumbnails {
    /// They are in the order of the text.
    pub fn sites(&self) -> &[Site] {
        &self.shader.instrumentation.sites
    }

    pub fn picture(&self, site: usize) -> Option<&Thumbnail> {
        self.pictures.get(site.checked_sub(self.query.sites.start)?)
    }
}

/// This is one part of a run of the pass that shows some sites.
struct MosaicStep {
    sites: Range<usize>,
    part: Part,
    is_last_part: bool,
}

/// This is what is being pictured, or was last.
#[derive(Clone)]
struct Sitting {
    query: ThumbnailQuery,
    shader: Arc<Shader>,
    grid: Grid,
}

impl Sitting {
    fn sites(&self) -> Range<usize> {
        let Range { start, end } = self.query.sites;
        start..end.min(self.shader.instrumentation.sites.len()).min(start + MOST_PICTURES)
    }

    fn steps(&self, parts: &[Part]) -> Vec<MosaicStep> {
        let mut steps = Vec::new();
        for first in self.sites().step_by(self.grid.sites_per_run()) {
            let sites = first..self.sites().end.min(first + self.grid.sites_per_run());
            for (index, part) in parts.iter().enumerate() {
                steps.push(MosaicStep {
                    sites: sites.clone(),
                    part: part.clone(),
                    is_last_part: index + 1 == parts.len(),
                });
            }
        }
        steps
    }

    /// `texels` has one site after another.
    fn into_thumbnails(self, texels: &[[f32; 4]]) -> Thumbnails {
        let size @ [columns, rows] = self.grid.cells().map(|count| count as usize);
        let instrumentation = &self.shader.instrumentation;
        let is_top_first = instrumentation.counts_rows_from_top && self.shader.workgroup().is_some();
        let mut pictures = Vec::new();
        for (site, tile) in self.sites().zip(texels.chunks(columns * rows)) {
            let row = |index: usize| &tile[columns * if is_top_first { index } else { rows - 1 - index }..][..columns];
            pictures.push(Thumbnail::new((0..rows).map(row), size, instrumentation.sites[site].numbers.len()));
        }
        Thumbnails { query: self.query, shader: self.shader, pictures }
    }
}

/// This keeps [`Findings::thumbnails`] up with its query.
#[derive(Default)]
pub struct ThumbnailReader {
    slot: Slot,
    gatherer: Option<Gatherer>,
    sitting: Option<Sitting>,
    chore: Chore<MosaicStep>,
    downloads: Vec<Download>,
    painting: Option<Background<Thumbnails>>,
}

impl ThumbnailReader {
    pub fn update(
        &mut self,
        engine: &mut Engine,
        wanted: Option<&ThumbnailQuery>,
        is_playing: bool,
        findings: &mut Findings,
    ) {
        self.pick_up(&engine.renderer.gpu, findings);
        let instrument = wanted.map(|query| Instrument::Variables(query.function.clone()));
        let mut aside = Findings::default();
        let copy = self.slot.update(engine, wanted.map(|query| query.run.pass).zip(instrument.as_ref()), &mut aside);
        let sitting = copy.zip(wanted).map(|(copy, query)| {
            let grid = Grid::of(&engine.renderer, query.run.pass)?;
            Ok(Sitting { query: query.clone(), shader: copy.shader().clone(), grid })
        });
        match sitting.or(aside.instrument_fault.map(Err)) {
            Some(Ok(sitting)) => self.draw(engine, sitting, is_playing),
            Some(Err(fault)) => self.stop(Some(fault), findings),
            None => self.stop(None, findings),
        }
    }

    fn stop(&mut self, fault: Option<Diagnostic>, findings: &mut Findings) {
        findings.thumbnails = fault.map(Err);
        if self.sitting.take().is_some() {
            self.chore = Chore::default();
            self.downloads.clear();
            self.painting = None;
        }
    }

    /// Moves the answer on: from the GPU to the thread that paints it, and from there to the findings.
    fn pick_up(&mut self, gpu: &Gpu, findings: &mut Findings) {
        if let Some(painted) = self.painting.as_ref().and_then(Background::poll) {
            findings.thumbnails = Some(painted.map(Arc::new));
            self.painting = None;
        }
        // The last to be asked for arrives last.
        let has_arrived = self.downloads.last().is_some_and(|download| download.poll(gpu, |_| ()).is_some());
        if has_arrived && !self.chore.is_under_way() {
            self.start_painting();
        }
    }

    fn start_painting(&mut self) {
        let Some(sitting) = self.sitting.clone() else { return };
        let downloads = std::mem::take(&mut self.downloads);
        self.painting = Some(Background::spawn(move || {
            let mut texels = Vec::new();
            for download in downloads {
                download.read(|bytes| texels.extend_from_slice(bytemuck::cast_slice(bytes)))?;
            }
            Ok(sitting.into_thumbnails(&texels))
        }));
    }

    fn draw(&mut self, engine: &mut Engine, sitting: Sitting, is_playing: bool) {
        if !self.chore.is_under_way() && (self.painting.is_some() || !self.downloads.is_empty()) {
            return;
        }
        let is_same = |last: &Sitting| {
            last.query == sitting.query && last.grid == sitting.grid && Arc::ptr_eq(&last.shader, &sitting.shader)
        };
        let is_new = !self.sitting.as_ref().is_some_and(is_same);
        if is_new || self.chore.is_due(engine.revision(), is_playing.then_some(REST)) {
            let parts = engine.renderer.parts_for_side_draw(sitting.query.run.pass);
            self.chore.start(engine.revision(), sitting.steps(&parts));
            self.downloads.clear();
            self.sitting = Some(sitting.clone());
            if is_new && sitting.sites().is_empty() {
                self.start_painting();
            }
        }

        let Some(copy) = self.slot.compiled() else { return };
        let is_of_invocations = sitting.shader.workgroup().is_some();
        self.gatherer.take_if(|gatherer| gatherer.is_of_invocations != is_of_invocations);
        let gatherer = self.gatherer.get_or_insert_with(|| Gatherer::new(&engine.renderer.gpu, is_of_invocations));
        self.chore.work(|step| {
            let is_slow = step.part != Part::Whole;
            self.downloads.extend(run(engine, copy, gatherer, &sitting, step));
            is_slow
        });
    }

    pub fn is_part_drawn(&self) -> bool {
        self.chore.is_under_way()
    }

    pub fn is_busy(&self) -> bool {
        self.slot.is_busy() || self.is_part_drawn() || !self.downloads.is_empty() || self.painting.is_some()
    }
}

/// Draws one step, and starts reading the pictures that it completes.
fn run(
    engine: &mut Engine,
    copy: &mut Instrumented,
    gatherer: &Gatherer,
    sitting: &Sitting,
    step: MosaicStep,
) -> Option<Download> {
    let gpu = engine.renderer.gpu.clone();
    let grid = sitting.grid;
    let sheet = &mut copy.sheet.texture;
    let fits =
        [sheet.width(), sheet.height()] == grid.size && sheet.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING);
    if gatherer.is_of_invocations && !fits {
        *sheet = grid.sheet(&gpu);
    }
    let whole = Errand::whole(&engine.renderer, sitting.query.run, grid.argument(step.sites.start));
    copy.run_alone(engine, &Errand { parts: vec![step.part], ..whole });
    if !step.is_last_part {
        return None;
    }
    let view = match gatherer.is_of_invocations {
        true => copy.sheet.texture.create_view(&Default::default()),
        false => copy.output()?.view.clone(),
    };
    Some(gatherer.start(&gpu, grid, &view, step.sites.len()))
}
