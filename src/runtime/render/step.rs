//! Draws the passes of one cadence, once. A pass whose inputs are unchanged is skipped, and a slow one is cut in parts.

use std::collections::VecDeque;
use std::time::Instant;

use super::bindings::OnceState;
use super::parts::{Part, Work};
use super::timestamps::PartEnds;
use super::uniforms::Feeds;
use super::{DrawInputs, Gpu, LoopReports, Renderer, fresh_stamp, stamp};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{Background, Cadence, EffectId, PassId, Wire};

/// This says how a step stands to the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// What the last step drew becomes the previous frame. This step can be drawn again, or undone.
    Advance,
    /// The step advances, but saves the copying of stores, since it will never be drawn again.
    AdvanceForGood,
    /// The step takes the place of the last one, and starts from the same previous frame.
    Redraw,
    /// Only the passes that hold no state are drawn, from the state as it is.
    ShowState,
}

/// This is the pass that a step is part of the way through.
#[derive(Clone, Copy)]
struct StartedPass {
    id: PassId,
    /// The face or the repeat that it has reached.
    layer: u32,
    /// This many units of that layer have been drawn.
    done: u32,
    /// Its target gets this stamp once it is whole.
    stamp: u64,
}

/// A step is one run of the passes of a cadence, in progress.
pub struct Step {
    waiting: VecDeque<PassId>,
    started: Option<StartedPass>,
    drawn: Vec<PassId>,
    /// This holds the commands that have not been submitted.
    encoder: Option<wgpu::CommandEncoder>,
}

impl Step {
    pub fn begin(renderer: &mut Renderer, cadence: Cadence, kind: StepKind, inputs: DrawInputs) -> Self {
        let plan = renderer.plan().clone();
        let mut step = Self { waiting: VecDeque::new(), started: None, drawn: Vec::new(), encoder: None };
        if matches!(kind, StepKind::Advance | StepKind::AdvanceForGood) {
            swap_targets(renderer, cadence);
            for id in renderer.passes_of(cadence) {
                if renderer.passes[id].once == OnceState::JustRan {
                    renderer.passes[id].once = OnceState::Done;
                }
            }
        }
        if plan.is_stateful_cadence(cadence) {
            step.prepare_stores(renderer, cadence.effect(), kind);
        }
        renderer.paint_per_frame_textures(cadence, inputs.signals);

        for id in renderer.passes_of(cadence) {
            let pass = &plan.passes[id];
            let is_left_out = match kind {
                StepKind::Advance | StepKind::AdvanceForGood => false,
                // Writing the stores again, from what they hold now, would put them a step ahead.
                StepKind::Redraw => pass.writes_stores() && !renderer.remembered_stores.contains(&cadence.effect()),
                StepKind::ShowState => pass.writes_stores() || pass.has_feedback,
            };
            if !is_left_out {
                step.waiting.push_back(id);
            }
        }
        step
    }

    /// Has a step that has just begun skip some of its passes. Their targets stay as they happen to be.
    pub fn leave_out(&mut self, is_unwanted: impl Fn(PassId) -> bool) {
        self.waiting.retain(|id| !is_unwanted(*id));
    }

    /// Takes back an advancing step that failed, so that the state is as the last good step left it.
    pub fn undo_advance(renderer: &mut Renderer, cadence: Cadence) {
        swap_targets(renderer, cadence);
        for id in renderer.passes_of(cadence) {
            if renderer.passes[id].once == OnceState::JustRan {
                renderer.passes[id].once = OnceState::Due;
            }
        }
        if renderer.plan().is_stateful_cadence(cadence) && renderer.remembered_stores.remove(&cadence.effect()) {
            let gpu = renderer.gpu.clone();
            let stores = renderer.plan().stores_of(cadence.effect());
            gpu.submit("undo", |encoder| {
                for store in &mut renderer.resources.stores[stores] {
                    store.undo_step(&gpu, encoder);
                }
            });
        }
    }

    fn prepare_stores(&mut self, renderer: &mut Renderer, part: Option<EffectId>, kind: StepKind) {
        let stores = renderer.plan().stores_of(part);
        let gpu = &renderer.gpu;
        match kind {
            StepKind::Advance => {
                for store in &mut renderer.resources.stores[stores] {
                    store.remember(gpu, self.encoder(gpu));
                }
                renderer.remembered_stores.insert(part);
            }
            StepKind::AdvanceForGood => _ = renderer.remembered_stores.remove(&part),
            StepKind::Redraw if renderer.remembered_stores.contains(&part) => {
                for store in &mut renderer.resources.stores[stores] {
                    store.undo_step(gpu, self.encoder(gpu));
                }
            }
            StepKind::Redraw | StepKind::ShowState => {}
        }
    }

    /// Draws until the step is done, or until soon after `deadline`. Returns whether it is done.
    pub fn proceed(
        &mut self,
        renderer: &mut Renderer,
        inputs: DrawInputs,
        deadline: Option<Instant>,
    ) -> Result<bool, Diagnostic> {
        while self.has_more() {
            if self.started.is_none()
                && let Some(id) = self.waiting.pop_front()
            {
                self.started = self.start_pass(renderer, id, inputs);
            }
            let Some(started) = self.started else { continue };
            let has_waited = self.draw_next_part(renderer, started, inputs)?;
            if has_waited && self.has_more() && deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Ok(false);
            }
        }
        self.flush(&renderer.gpu);
        Ok(true)
    }

    pub fn has_drawn(&self) -> bool {
        !self.drawn.is_empty()
    }

    /// Starts reading what the guards in the passes of a finished step have to say.
    pub fn loop_reports(&self, renderer: &Renderer) -> Option<LoopReports> {
        LoopReports::start(renderer, &self.drawn)
    }

    /// Submits what has been recorded. A step must be flushed before its renderer changes.
    pub fn flush(&mut self, gpu: &Gpu) -> Option<wgpu::SubmissionIndex> {
        let encoder = self.encoder.take()?;
        Some(gpu.queue.submit([encoder.finish()]))
    }

    fn has_more(&self) -> bool {
        self.started.is_some() || !self.waiting.is_empty()
    }

    fn encoder(&mut self, gpu: &Gpu) -> &mut wgpu::CommandEncoder {
        self.encoder.get_or_insert_with(|| gpu.encoder("step"))
    }

    /// Readies a pass to be drawn. Returns `None` if it has nothing new to draw.
    fn start_pass(&mut self, renderer: &mut Renderer, id: PassId, inputs: DrawInputs) -> Option<StartedPass> {
        let built = renderer.built().clone();
        let pass = &built.plan.passes[id];
        if pass.dispatch().is_some_and(|dispatch| dispatch.once) {
            if renderer.passes[id].once == OnceState::Done && inputs.signals.moment.frame > 0 {
                self.write_empty_timestamps(renderer, id);
                return None;
            }
            renderer.passes[id].once = OnceState::JustRan;
        }

        let uniforms = write_uniforms(renderer, id, inputs, 0, &Part::Whole);
        let always_draws =
            pass.has_feedback || pass.writes_stores() || pass.shader.may_discard() || renderer.timestamps.is_some();
        let mut wanted = fresh_stamp();
        if !always_draws {
            wanted = stamp((built.passes[id].id, uniforms, &pass.samplers, stamp_of_draw(renderer, id)));
            for read in pass.reads.values() {
                wanted = stamp((wanted, read.sampling, renderer.resources.stamp_of(*read)));
            }
            for used in pass.stores.values() {
                wanted = stamp((wanted, renderer.resources.stores[used.store].stamp));
            }
        }

        if let Some(target) = &mut renderer.resources.targets[id] {
            if target.stamp == wanted {
                return None;
            }
            // A part-drawn target holds nothing that has a stamp.
            target.stamp = fresh_stamp();
            if pass.draw().is_some_and(|draw| draw.background == Background::PreviousFrame) {
                target.start_from_previous(self.encoder(&renderer.gpu));
            }
        }
        for report in renderer.passes[id].stages.iter().filter_map(|stage| stage.loop_report.as_ref()) {
            self.encoder(&renderer.gpu).clear_buffer(report, 0, None);
        }
        self.drawn.push(id);
        Some(StartedPass { id, layer: 0, done: 0, stamp: wanted })
    }

    /// Draws one layer, or one timed part of it. Returns whether that meant waiting for the GPU.
    fn draw_next_part(
        &mut self,
        renderer: &mut Renderer,
        started: StartedPass,
        inputs: DrawInputs,
    ) -> Result<bool, Diagnostic> {
        let StartedPass { id, layer, done, .. } = started;
        let gpu = renderer.gpu.clone();
        let work = Work::of(&gpu, &renderer.resources, id);
        let pace = renderer.passes[id].pace;
        let quick_secs = if done == 0 { pace.quick_layer_secs() } else { None };
        let units = match quick_secs {
            Some(_) => 0..work.units,
            None => work.next_units(done, pace.next_units(work.safe_units(&gpu))),
        };
        let part = work.part(units.clone());

        if layer > 0 && done == 0 || matches!(part, Part::Workgroups { .. }) {
            // The layers and the parts share a uniform buffer, and a write to it takes effect at the next submission.
            self.flush(&gpu);
            write_uniforms(renderer, id, inputs, layer, &part);
        }
        if quick_secs.is_none() {
            self.catch_up(renderer)?;
        }

        let began = Instant::now();
        let ends_layer = units.end == work.units;
        let ends =
            PartEnds { is_first: layer == 0 && done == 0, is_last: ends_layer && layer + 1 == renderer.layers(id) };
        self.record_part(renderer, started, &part, ends);
        self.started = match (ends.is_last, ends_layer) {
            (true, _) => None,
            (false, true) => Some(StartedPass { layer: layer + 1, done: 0, ..started }),
            (false, false) => Some(StartedPass { done: units.end, ..started }),
        };

        if let Some(secs) = quick_secs {
            if !renderer.throttle.add(secs) {
                return Ok(false);
            }
            if let Some(submission) = self.flush(&gpu) {
                renderer.throttle.end_batch(&gpu, submission)?;
            }
            return Ok(true);
        }
        self.catch_up(renderer)?;
        let pace = &mut renderer.passes[id].pace;
        pace.note_part(units.end - units.start, began.elapsed().as_secs_f64(), work.least_units(), part == Part::Whole);
        if ends_layer {
            pace.note_layer(work.units);
        }
        Ok(true)
    }

    fn catch_up(&mut self, renderer: &mut Renderer) -> Result<(), Diagnostic> {
        self.flush(&renderer.gpu);
        renderer.throttle.reset();
        renderer.gpu.wait(None)
    }

    fn record_part(&mut self, renderer: &mut Renderer, started: StartedPass, part: &Part, ends: PartEnds) {
        let StartedPass { id, layer, stamp, .. } = started;
        let built = renderer.built().clone();
        let pass = &built.plan.passes[id];
        let pipeline = &built.passes[id].pipeline;
        let Renderer { gpu, resources, passes, timestamps, .. } = renderer;
        let encoder = self.encoder(gpu);
        let label = Some(pass.name.as_str());

        if part.is_first() {
            for store in pass.written_stores().filter(|store| pass.has_wire(Wire::Store(*store))) {
                resources.stores[store].refresh_shadow(encoder);
            }
        }

        let groups = passes[id].current_groups(gpu, resources, id);
        if let Some((target, draw)) = resources.targets[id].as_mut().zip(pass.draw()) {
            let clear = match draw.background {
                Background::Cleared(color) => Some(color),
                _ => None,
            };
            let timestamp_writes = timestamps.as_mut().and_then(|timestamps| timestamps.for_render(id, ends));
            let descriptor = wgpu::RenderPassDescriptor { label, timestamp_writes, ..Default::default() };
            let mut render_pass = target.begin_pass(encoder, layer, clear, part, descriptor);
            pipeline.draw(&mut render_pass, groups, built.passes[id].mesh.as_deref(), part);
            drop(render_pass);
            if ends.is_last {
                target.finish(gpu, encoder);
                target.stamp = stamp;
            }
        } else {
            let timestamp_writes = timestamps.as_mut().and_then(|timestamps| timestamps.for_compute(id, ends));
            let mut compute_pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes });
            pipeline.dispatch(&mut compute_pass, groups, part.workgroups().unwrap_or(resources.workgroups[id]));
        }

        for store in pass.written_stores() {
            let store = &mut resources.stores[store];
            store.memory.generate_mipmaps(gpu, encoder);
            store.stamp = fresh_stamp();
        }
    }

    /// A pass that is left out must still write its timestamps, or none could be read.
    fn write_empty_timestamps(&mut self, renderer: &mut Renderer, id: PassId) {
        if let Some(timestamps) = &mut renderer.timestamps {
            let timestamp_writes = timestamps.for_compute(id, PartEnds { is_first: true, is_last: true });
            self.encoder(&renderer.gpu)
                .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        }
    }
}

fn swap_targets(renderer: &mut Renderer, cadence: Cadence) {
    for id in renderer.passes_of(cadence) {
        if let Some(target) = &mut renderer.resources.targets[id] {
            target.swap();
        }
    }
}

/// Returns a hash of the uniforms.
fn write_uniforms(renderer: &mut Renderer, pass: PassId, inputs: DrawInputs, layer: u32, part: &Part) -> u64 {
    let Renderer { gpu, resources, passes, subframe, .. } = renderer;
    let feeds = Feeds { inputs, resources, subframe, pass, layer, part, instrument_argument: [0; 3] };
    passes[pass].write_uniforms(gpu, &resources.configuration.built.passes[pass].shader, &feeds)
}

/// The pipeline stands for all of a draw but the colour that it clears to.
fn stamp_of_draw(renderer: &Renderer, id: PassId) -> Option<[u64; 4]> {
    match renderer.plan().passes[id].draw()?.background {
        Background::Cleared(color) => Some(color.map(f64::to_bits)),
        Background::Untouched | Background::PreviousFrame => None,
    }
}
