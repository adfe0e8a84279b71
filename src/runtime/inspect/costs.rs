//! Counts the work that each line does in a whole frame, over every pass.

use std::sync::Arc;
use std::time::Duration;

use super::Findings;
use super::chore::{Chore, Rest};
use super::instrumented::{Errand, Instrumented};
use super::instruments::Slot;
use crate::base::diagnostic::{Diagnostic, Span};
use crate::project::plan::{PassId, TiVec};
use crate::runtime::engine::Engine;
use crate::runtime::render::{Download, Part, PassRun, Renderer, ran_in_last_step};
use crate::shader::Shader;
use crate::shader::instrument::Instrument;

/// A counter is added to about this often at most. Many more additions to one word would stall a GPU.
const MOST_REPORTS: u64 = 1 << 16;
const REST: Rest = Rest { least: Duration::from_secs(1), per_work: 8 };

/// This is the work of one frame: of one run of every pass, with its faces or repeats.
#[derive(Debug, Default)]
pub struct FrameWork {
    pub operations: f64,
    /// A line may be here several times. Its operations include those of the functions that it calls.
    pub lines: Vec<(Span, f64)>,
    /// Some stage ran too often for each run to report every line, so the figures are estimates.
    pub is_sampled: bool,
    /// The sketch has a vertex shader, and this device cannot count in one.
    pub leaves_out_vertices: bool,
}

/// This is one pass in one count.
struct CountedPass {
    shader: Arc<Shader>,
    /// Each run of the main stage, and of the vertex stage, reports one counter in so many.
    strides: [u32; 2],
    counters: wgpu::Buffer,
}

/// This is some parts of each layer of a pass.
struct CountStep {
    pass: PassId,
    parts: Vec<Part>,
}

/// This keeps [`Findings::work`] up with the frame.
#[derive(Default)]
pub struct WorkReader {
    slots: TiVec<PassId, Slot>,
    chore: Chore<CountStep>,
    passes: TiVec<PassId, CountedPass>,
    download: Option<Download>,
}

impl WorkReader {
    pub fn update(&mut self, engine: &mut Engine, is_wanted: bool, is_playing: bool, findings: &mut Findings) {
        if !is_wanted {
            findings.work = None;
            if !self.slots.is_empty() {
                *self = Self::default();
            }
            return;
        }
        let gpu = engine.renderer.gpu.clone();
        let counts_vertices = gpu.device.features().contains(wgpu::Features::VERTEX_WRITABLE_STORAGE);
        if let Some(download) = &self.download {
            let read = |bytes: &[u8]| sum_up(&self.passes, bytemuck::cast_slice(bytes), counts_vertices);
            let Some(work) = download.poll(&gpu, read) else { return };
            findings.work = Some(Ok(Arc::new(work)));
            self.download = None;
        }

        let mut copies = match compile(&mut self.slots, engine, counts_vertices) {
            Ok(Some(copies)) => copies,
            unready => {
                self.chore = Chore::default();
                if let Err(fault) = unready {
                    findings.work = Some(Err(fault));
                }
                return;
            }
        };
        let is_same_code = copies.len() == self.passes.len()
            && copies.iter().zip(&self.passes).all(|(copy, pass)| Arc::ptr_eq(copy.shader(), &pass.shader));
        if !is_same_code || self.chore.is_due(engine.revision(), is_playing.then_some(REST)) {
            self.passes = copies.iter_mut_enumerated().map(|(id, copy)| prepare(&engine.renderer, id, copy)).collect();
            self.chore.start(engine.revision(), steps(&engine.renderer));
        }
        let is_finished = self.chore.work(|step| {
            let is_slow = step.parts != [Part::Whole];
            let strides = self.passes[step.pass].strides;
            run(engine, copies[step.pass], strides, step);
            is_slow
        });
        if is_finished {
            let bytes: u64 = self.passes.iter().map(|pass| pass.counters.size()).sum();
            self.download = Some(Download::start(&gpu, bytes as usize, |encoder, copy| {
                let mut offset = 0;
                for pass in &self.passes {
                    encoder.copy_buffer_to_buffer(&pass.counters, 0, copy, offset, None);
                    offset += pass.counters.size();
                }
            }));
        }
    }

    pub fn is_part_drawn(&self) -> bool {
        self.chore.is_under_way()
    }

    pub fn is_busy(&self) -> bool {
        self.is_part_drawn() || self.download.is_some() || self.slots.iter().any(Slot::is_busy)
    }
}

/// Returns a counting copy of every pass, once they have all compiled.
fn compile<'s>(
    slots: &'s mut TiVec<PassId, Slot>,
    engine: &Engine,
    counts_vertices: bool,
) -> Result<Option<TiVec<PassId, &'s mut Instrumented>>, Diagnostic> {
    slots.resize_with(engine.renderer.plan().passes.len(), Slot::default);
    let instrument = Instrument::Work { counts_vertices };
    let mut aside = Findings::default();
    let mut copies = Vec::new();
    for (id, slot) in slots.iter_mut_enumerated() {
        copies.push(slot.update(engine, Some((id, &instrument)), &mut aside));
    }
    aside.instrument_fault.map_or(Ok(copies.into_iter().collect()), Err)
}

/// Gives `copy` counters that are all zero.
fn prepare(renderer: &Renderer, id: PassId, copy: &mut Instrumented) -> CountedPass {
    let shader = copy.shader().clone();
    let count = shader.instrumentation.charges.last().map_or(1, |charge| charge.counter + 1);
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
    copy.sheet.arrivals = renderer.gpu.buffer("counters", count as usize * size_of::<u64>(), usage);

    let instances = renderer.plan().passes[id].draw().map_or(0, |draw| draw.instances);
    let vertices = u64::from(renderer.built().vertex_count(id)) * u64::from(instances);
    let runs = renderer.invocations(id).into_iter().product::<u64>();
    let strides = [runs, vertices].map(|runs| runs.div_ceil(MOST_REPORTS).max(1) as u32);
    CountedPass { shader, strides, counters: copy.sheet.arrivals.clone() }
}

fn steps(renderer: &Renderer) -> Vec<CountStep> {
    let mut steps = Vec::new();
    for pass in renderer.plan().passes.keys() {
        let parts = renderer.parts_for_side_draw(pass);
        if !ran_in_last_step(renderer, pass) {
            steps.push(CountStep { pass, parts: Vec::new() });
        } else if renderer.layers(pass) > 1 {
            // Each repeat reads all that the last one wrote, so they cannot be spread over several rehearsals.
            steps.push(CountStep { pass, parts });
        } else {
            steps.extend(parts.into_iter().map(|part| CountStep { pass, parts: vec![part] }));
        }
    }
    steps
}

fn run(engine: &mut Engine, copy: &mut Instrumented, strides: [u32; 2], CountStep { pass, parts }: CountStep) {
    let layers = if parts.is_empty() { 0 } else { engine.renderer.layers(pass) };
    let first = PassRun { pass, layer: 0 };
    let whole = Errand::whole(&engine.renderer, first, [strides[0], strides[1], 0]);
    let mut errand = Errand { parts, ..whole };
    let Some(mut rehearsal) = engine.rehearse(first) else { return };
    rehearsal.catch_up();
    for layer in 0..layers {
        errand.run.layer = layer;
        copy.run(&mut rehearsal, &copy.sheet.clone(), &errand);
    }
}

/// `counts` has the counters of one pass after another.
fn sum_up(passes: &TiVec<PassId, CountedPass>, mut counts: &[u64], counts_vertices: bool) -> FrameWork {
    let mut work = FrameWork::default();
    for CountedPass { shader, strides, counters } in passes {
        work.leaves_out_vertices |= shader.vertex.is_some() && !counts_vertices;
        for charge in &shader.instrumentation.charges {
            let stride = strides[usize::from(charge.is_of_vertices)];
            let operations = counts[charge.counter as usize] as f64 * f64::from(stride) * f64::from(charge.operations);
            work.is_sampled |= stride > 1;
            if !charge.is_call {
                work.operations += operations;
            }
            work.lines.extend(charge.span.clone().map(|span| (span, operations)));
        }
        counts = &counts[counters.size() as usize / size_of::<u64>()..];
    }
    work
}
