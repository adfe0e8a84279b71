//! What one fragment, vertex or invocation computed, as an instrumented copy of its pass reports it.

use std::sync::Arc;

use super::fragments::{Fragment, PixelHistory};
use super::instrumented::Instrumented;
use super::leads::{first_cell_read, only_shows_a_store};
use super::pages::{Page, PageContents};
use super::writers::{WriterSearch, Writers};
use super::{Pick, Spot};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::PassId;
use crate::runtime::engine::Engine;
use crate::runtime::render::Renderer;
use crate::shader::instrument::{Instrument, Site, SiteKind, VALUES_PER_RECORD};
use crate::shader::{Number, Shader};

/// A trace stops after this many values, or at the end of the page that holds the last of them.
const MAX_HITS: usize = 1_000_000;

/// A hit is one run of a site.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub site: usize,
    pub values: Vec<(Number, f64)>,
}

/// A trace is the values that one spot computed. It has the same shape for every stage.
#[derive(Clone, Debug)]
pub struct Trace {
    shader: Arc<Shader>,
    /// Where a pixel of a pass with vertices was asked for, this is the fragment that stands for it.
    pub spot: Spot,
    pub fragment: Option<Fragment>,
    /// Only the trace of a pixel has this.
    pub history: Option<PixelHistory>,
    /// They are in the order that they ran.
    pub hits: Vec<Hit>,
    /// Each site has the indices of its hits.
    pub hits_by_site: Vec<Vec<usize>>,
    pub is_whole: bool,
    /// This many records have been read.
    records: u32,
    /// The spot made this many records, read or not.
    pub(super) total: u32,
}

impl Trace {
    /// Starts a trace from its first page.
    pub(super) fn new(shader: Arc<Shader>, mut page: PageContents) -> Self {
        let mut trace = Self {
            hits_by_site: vec![Vec::new(); shader.instrumentation.sites.len()],
            shader,
            spot: page.spot,
            fragment: page.fragment.take(),
            history: page.history.take(),
            hits: Vec::new(),
            is_whole: false,
            records: 0,
            total: 0,
        };
        trace.add_page(&page);
        trace
    }

    pub fn sites(&self) -> &[Site] {
        &self.shader.instrumentation.sites
    }

    pub fn site(&self, hit: &Hit) -> &Site {
        &self.sites()[hit.site]
    }

    pub(super) fn counts_rows_from_top(&self) -> bool {
        self.shader.instrumentation.counts_rows_from_top
    }

    pub fn first_non_finite(&self) -> Option<&Hit> {
        self.hits.iter().find(|hit| hit.values.iter().any(|(_, value)| !value.is_finite()))
    }

    /// Adds the records that start at [`Self::records`]. A hit that the page cuts in two is left for the next.
    fn add_page(&mut self, page: &PageContents) {
        self.total = page.total;
        self.is_whole = self.records + page.records.len() as u32 >= page.total;
        let mut rest = &page.records[..];
        while let Some(index) = rest.first().and_then(|record| (record[0] as usize).checked_sub(1))
            && let Some(site) = self.shader.instrumentation.sites.get(index)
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

/// The detail says how much a trace records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// It has what the source pane shows: inputs, assignments and returns.
    Values,
    /// It has arguments and reads too, which a hunt follows.
    Everything,
}

impl Detail {
    pub(super) fn instrument_for(self, spot: Spot) -> Instrument {
        match (self, spot.subject.is_vertex()) {
            (Self::Values, false) => Instrument::Trace,
            (Self::Values, true) => Instrument::VertexTrace,
            (Self::Everything, false) => Instrument::FullTrace,
            (Self::Everything, true) => Instrument::FullVertexTrace,
        }
    }
}

/// This is one instrumented copy that a tracer has compiled.
struct Compiled {
    pass: PassId,
    instrument: Instrument,
    copy: Instrumented,
}

/// A tracer traces spots of one version of a sketch, waiting for each answer.
pub struct Tracer {
    detail: Detail,
    compiled: Vec<Compiled>,
}

impl Tracer {
    pub fn new(detail: Detail) -> Self {
        Self { detail, compiled: Vec::new() }
    }

    pub fn trace(&mut self, engine: &mut Engine, spot: Spot) -> Result<Trace, Diagnostic> {
        spot.check(&engine.renderer)?;
        let gpu = engine.renderer.gpu.clone();
        let copy = self.compile(&engine.renderer, spot.pass, self.detail.instrument_for(spot))?;
        let shader = copy.shader().clone();
        let first_page = copy.read_page(engine, Page::new(&shader, spot, 0, 0))?.wait(&gpu)?;
        let mut trace = Trace::new(shader.clone(), first_page);
        while !trace.is_whole && trace.hits.len() < MAX_HITS {
            let read = trace.records;
            let page = Page::new(&shader, trace.spot, read, trace.total);
            trace.add_page(&copy.read_page(engine, page)?.wait(&gpu)?);
            // A shader that races with itself can take another path each time, and its pages then do not join up.
            if trace.records == read {
                break;
            }
        }
        Ok(trace)
    }

    /// Returns the spot that `pick` stands for. A cell that nothing wrote in the last step has none.
    pub fn resolve(&mut self, engine: &mut Engine, pick: Pick) -> Result<Option<Spot>, Diagnostic> {
        match pick {
            Pick::Spot(spot) if engine.renderer.plan().passes.get(spot.pass).is_some_and(only_shows_a_store) => {
                let reads = Self::new(Detail::Everything).trace(engine, spot)?;
                let Some(cell) = first_cell_read(&engine.renderer, &reads) else { return Ok(Some(spot)) };
                self.resolve(engine, Pick::WriterOf { cell, last_pass: None })
            }
            Pick::Spot(spot) => Ok(Some(spot)),
            Pick::WriterOf { cell, last_pass } => {
                let search = WriterSearch::up_to_pass(&engine.renderer, cell, last_pass);
                Ok(self.find_writers(engine, &search)?.last)
            }
        }
    }

    pub(super) fn find_writers(&mut self, engine: &mut Engine, search: &WriterSearch) -> Result<Writers, Diagnostic> {
        let wanted = &search.instruments;
        for (pass, instrument) in wanted {
            self.compile(&engine.renderer, *pass, instrument.clone())?;
        }
        let mut copies = Vec::new();
        for Compiled { pass, instrument, copy } in &mut self.compiled {
            if wanted.contains(&(*pass, instrument.clone())) {
                copies.push((*pass, copy));
            }
        }
        match search.start(engine, &mut copies) {
            Some(pending) => pending.wait(&engine.renderer.gpu),
            None => Ok(Writers::default()),
        }
    }

    fn compile(
        &mut self,
        renderer: &Renderer,
        pass: PassId,
        instrument: Instrument,
    ) -> Result<&mut Instrumented, Diagnostic> {
        let known = self.compiled.iter().position(|known| known.pass == pass && known.instrument == instrument);
        let index = known.unwrap_or(self.compiled.len());
        if known.is_none() {
            let copy = Instrumented::new(&renderer.gpu, &renderer.plan().passes[pass], instrument.clone())?;
            self.compiled.push(Compiled { pass, instrument, copy });
        }
        Ok(&mut self.compiled[index].copy)
    }
}

impl Hit {
    /// Returns the values to show, and for a read or a load the coordinate or the address that followed them.
    pub fn split(&self, kind: SiteKind) -> (&[(Number, f64)], Vec<f64>) {
        let shown = match kind {
            SiteKind::Read => self.values.len().min(4),
            SiteKind::Load => self.values.len() - 1,
            SiteKind::Value | SiteKind::Argument | SiteKind::Input => self.values.len(),
        };
        let (values, place) = self.values.split_at(shown);
        (values, place.iter().map(|(_, value)| *value).collect())
    }
}
