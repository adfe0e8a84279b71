//! Finds the invocation or the pixel that wrote a cell, by doing the last step again with its writes watched.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::instrumented::{Errand, Instrumented, workgroup_with};
use super::leads::turned_over;
use super::pages::{Record, clear_sheet, download_sheet};
use super::{Address, Spot, StoreCell, Subject};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{PassId, Plan};
use crate::runtime::engine::Engine;
use crate::runtime::render::{Contents, Download, Gpu, Part, PassRun, Renderer, runs_that_write};
use crate::shader::instrument::{FIRST_SUMMARY_TEXEL, Instrument};

/// These are the writers of a cell. Where several invocations of one run write it, any of them may be named.
#[derive(Clone, Copy, Debug, Default)]
pub struct Writers {
    pub last: Option<Spot>,
    /// This is the last to write a NaN or an infinity.
    pub last_suspect: Option<Spot>,
}

/// This is a search for the writers of one address.
#[derive(Clone, PartialEq)]
pub struct WriterSearch {
    address: Address,
    /// This is the texel's row for a shader that counts from the top.
    row_from_top: u32,
    /// These are watched, in order.
    runs: Vec<PassRun>,
    /// The search needs these copies of their passes.
    pub instruments: Vec<(PassId, Instrument)>,
    /// No other workgroup is run, if one is given.
    workgroup: Option<Part>,
}

impl WriterSearch {
    /// Searches the runs of the last step that `is_watched`.
    pub fn among(renderer: &Renderer, cell: StoreCell, is_watched: impl Fn(&PassRun) -> bool) -> Self {
        let mut runs = runs_that_write(renderer, cell.store);
        runs.retain(is_watched);
        let mut instruments = Vec::new();
        for pass in runs.iter().map(|run| run.pass).collect::<BTreeSet<_>>() {
            let mut uses = renderer.plan().passes[pass].stores.iter();
            if let Some((name, _)) = uses.find(|(_, used)| used.store == cell.store && used.is_written) {
                instruments.push((pass, Instrument::Writers(name.clone())));
            }
        }
        let row_from_top = match (cell.address, renderer.store_contents(cell.store)) {
            (Address::Texel { texel: [_, row], .. }, Some(Contents::Texture { current, .. })) => {
                turned_over(&current, row)
            }
            _ => 0,
        };
        Self { address: cell.address, row_from_top, runs, instruments, workgroup: None }
    }

    pub fn up_to_pass(renderer: &Renderer, cell: StoreCell, last_pass: Option<PassId>) -> Self {
        Self::among(renderer, cell, |run| last_pass.is_none_or(|last| run.pass <= last))
    }

    /// Searches the workgroup of the invocation `reader` for who wrote to that workgroup's `variable`.
    pub fn in_workgroup(plan: &Plan, reader: Spot, variable: &str, address: Address) -> Option<Self> {
        let Subject::Invocation(id) = reader.subject else { return None };
        Some(Self {
            address,
            row_from_top: 0,
            runs: vec![reader.run()],
            instruments: vec![(reader.pass, Instrument::Writers(variable.into()))],
            workgroup: Some(workgroup_with(id, plan.passes[reader.pass].shader.workgroup()?)),
        })
    }

    /// `copies` are the search's instruments, compiled. Returns `None` if there is nothing to watch.
    pub fn start(&self, engine: &mut Engine, copies: &mut [(PassId, &mut Instrumented)]) -> Option<PendingWriters> {
        let gpu = engine.renderer.gpu.clone();
        let plan = engine.renderer.plan().clone();
        let sheet = copies.first()?.1.sheet.clone();
        clear_sheet(&gpu, &sheet);

        let mut rehearsal = engine.rehearse(*self.runs.last()?)?;
        let step: BTreeSet<PassRun> = rehearsal.earlier_runs().iter().chain(&self.runs).copied().collect();
        for run in step {
            let copy = copies.iter_mut().find(|(pass, _)| *pass == run.pass);
            let Some(((_, copy), index)) = copy.zip(self.runs.binary_search(&run).ok()) else {
                rehearsal.repeat(run);
                continue;
            };
            let number = index as u32 + 1;
            let argument = match self.address {
                Address::Bytes { start, end } => [start, end, number],
                Address::Texel { texel: [x, y], layer } => {
                    let row = if copy.shader().instrumentation.counts_rows_from_top { self.row_from_top } else { y };
                    [x | row << 16, layer, number]
                }
            };
            let mut errand = Errand::whole(rehearsal.renderer, run, argument);
            if let Some(workgroup) = &self.workgroup {
                errand.parts = vec![workgroup.clone()];
            }
            copy.run(&mut rehearsal, &sheet, &errand);
        }
        Some(PendingWriters { plan, runs: self.runs.clone(), download: download_sheet(&gpu, &sheet) })
    }
}

/// This is the answer to a search, on its way from the GPU.
pub struct PendingWriters {
    plan: Arc<Plan>,
    runs: Vec<PassRun>,
    download: Download,
}

impl PendingWriters {
    pub fn poll(&self, gpu: &Gpu) -> Option<Writers> {
        self.download.poll(gpu, |bytes| self.read(bytes))
    }

    pub fn wait(&self, gpu: &Gpu) -> Result<Writers, Diagnostic> {
        self.download.wait(gpu, |bytes| self.read(bytes))
    }

    fn read(&self, bytes: &[u8]) -> Writers {
        let texels: &[Record] = bytemuck::cast_slice(bytes);
        let [last, last_suspect] = [0, 1].map(|index| {
            let [x, y, z, number] = texels[FIRST_SUMMARY_TEXEL as usize + index];
            let PassRun { pass, layer } = *self.runs.get((number as usize).checked_sub(1)?)?;
            let is_compute = self.plan.passes[pass].dispatch().is_some();
            let subject = if is_compute { Subject::Invocation([x, y, z]) } else { Subject::Pixel([x, y]) };
            Some(Spot::new(pass, layer, subject))
        });
        Writers { last, last_suspect }
    }
}
