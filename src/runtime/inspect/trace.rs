//! What one pixel computed, as an instrumented copy of its pass reports it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::instrumented::{Instrumented, Page};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::PassId;
use crate::runtime::engine::Engine;
use crate::shader::instrument::{
    COUNT_TEXEL, Instrument, PAGE_RECORDS, ROW_RECORDS, Site, SiteKind, VALUES_PER_RECORD,
};
use crate::shader::{Number, Shader};

/// A trace stops after this many values, or at the end of the page that holds the last of them.
const MAX_HITS: usize = 1_000_000;

/// A spot is one pixel of one pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub pass: PassId,
    pub face: u32,
    pub pixel: [u32; 2],
}

/// A hit is one run of a site.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub site: usize,
    pub values: Vec<(Number, f64)>,
}

/// A trace is the values that one pixel computed.
#[derive(Clone, Debug)]
pub struct Trace {
    shader: Arc<Shader>,
    /// They are in the order that they ran.
    pub hits: Vec<Hit>,
    /// Each site has the indices of its hits.
    pub hits_by_site: Vec<Vec<usize>>,
    pub is_whole: bool,
    /// This many records have been read.
    records: u32,
    /// The pixel made this many records, read or not.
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

/// A tracer traces pixels of one version of a sketch, waiting for each answer.
pub struct Tracer {
    instrument: Instrument,
    passes: HashMap<PassId, Instrumented>,
}

impl Tracer {
    /// `instrument` is one of the two traces.
    pub fn new(instrument: Instrument) -> Self {
        Self { instrument, passes: HashMap::new() }
    }

    pub fn trace(&mut self, engine: &mut Engine, spot: Spot) -> Result<Trace, Diagnostic> {
        let instrumented = match self.passes.entry(spot.pass) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let pass = &engine.renderer.plan().passes[spot.pass];
                new.insert(Instrumented::new(&engine.renderer.gpu, pass, self.instrument.clone())?)
            }
        };
        let mut trace = Trace::new(instrumented.shader().clone());
        while !trace.is_whole && trace.hits.len() < MAX_HITS {
            let page = Page { spot, first_record: trace.records, records: Trace::page_records(Some(&trace)) };
            let download = instrumented.read_page(engine, page);
            download.wait(&engine.renderer.gpu, |bytes| trace.add_page(bytes, page.records))?;
        }
        Ok(trace)
    }
}

impl Hit {
    /// Returns the values to show, and for a read the coordinate that followed them.
    pub fn split(&self, kind: SiteKind) -> (&[(Number, f64)], Vec<f64>) {
        let (values, coordinate) = self.values.split_at(if kind == SiteKind::Read { 4 } else { self.values.len() });
        (values, coordinate.iter().map(|(_, value)| *value).collect())
    }
}
