//! Draws the passes of one step: skipping those whose inputs are unchanged, and slicing those that are slow.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Instant;

use super::bindings::DrawInputs;
use super::pace::SLICE_SECS;
use super::{Cadence, Plane, Renderer, fresh_stamp, stamp};
use crate::base::diagnostic::Diagnostic;
use crate::project::params::Params;
use crate::project::plan::{Ground, Wire};
use crate::runtime::input::Signals;

/// A step in progress.
pub struct Step {
    waiting: VecDeque<usize>,
    /// The face and the row that the first waiting pass has reached, and what its result will be stamped with.
    reached: Option<(u32, u32, u64)>,
    drawn: Vec<usize>,
    encoder: Option<wgpu::CommandEncoder>,
}

/// How a step ended.
#[derive(Debug, Default)]
pub struct Stepped {
    pub drew_something: bool,
    pub warning: Option<Diagnostic>,
}

impl Renderer {
    fn passes_of(&self, cadence: Cadence) -> impl Iterator<Item = usize> + Clone + use<> {
        let plan = self.version().plan.clone();
        (0..plan.passes.len()).filter(move |index| plan.simulated[*index] == (cadence == Cadence::Simulated))
    }

    /// The time that a step is expected to take, once each of its passes has been timed.
    pub fn expected_secs(&self, cadence: Cadence) -> Option<f64> {
        self.passes_of(cadence).map(|index| self.states[index].pace.secs).sum()
    }

    /// Has every pass timed again, for when frames have become slow.
    pub fn forget_pace(&mut self) {
        self.states.iter_mut().for_each(|state| state.pace.secs = None);
    }

    /// What was current becomes the previous frame. Doing it twice undoes it.
    pub fn swap(&mut self, cadence: Cadence) {
        self.passes_of(cadence).for_each(|index| self.resources.targets[index].swap());
    }

    /// With `skip_feedback`, targets that hold state are left as they are.
    pub fn begin(&mut self, cadence: Cadence, signals: &Signals, skip_feedback: bool) -> Step {
        let (plan, due) = (self.version().plan.clone(), self.passes_of(cadence));
        let waiting: VecDeque<usize> = due
            .clone()
            .filter(|index| {
                !(skip_feedback && (plan.feedback[*index] || plan.passes[*index].written_stores().next().is_some()))
            })
            .collect();
        let mut step = Step { waiting, reached: None, drawn: Vec::new(), encoder: None };
        let is_read = |wire| due.clone().any(|index| plan.passes[index].has_wire(wire));
        let (trail, keys) = (is_read(Wire::Trail), is_read(Wire::Keyboard));
        self.draw_inputs(&mut step.encoder, signals, trail, keys);
        step
    }

    /// Brings the trail and the keyboard up to `signals`.
    pub(super) fn draw_inputs(
        &mut self,
        encoder: &mut Option<wgpu::CommandEncoder>,
        signals: &Signals,
        trail: bool,
        keys: bool,
    ) {
        if let Some((painter, (texture, drawn))) =
            self.trail.as_mut().zip(self.resources.trail.as_mut()).filter(|_| trail)
        {
            let wanted = Some(stamp((bytemuck::cast_slice::<_, u8>(&signals.trail), painter.blend)));
            if std::mem::replace(drawn, wanted) != wanted {
                painter.draw(
                    &self.gpu,
                    encoder.get_or_insert_with(|| self.gpu.encoder("step")),
                    texture,
                    &signals.trail,
                );
            }
        }
        if let Some((texture, drawn)) = self.resources.keyboard.as_mut().filter(|_| keys) {
            let wanted = Some(stamp(signals.keys));
            if std::mem::replace(drawn, wanted) != wanted {
                let texels: Vec<u8> =
                    signals.keys.as_flattened().iter().flat_map(|on| [255 * u8::from(*on), 0, 0, 255]).collect();
                texture.write(&self.gpu, &texels);
            }
        }
    }

    /// Draws until the step is done, which returns its outcome, or until `deadline` has passed.
    pub fn proceed(
        &mut self,
        step: &mut Step,
        signals: &Signals,
        params: &Params,
        deadline: Option<Instant>,
    ) -> Result<Option<Stepped>, Diagnostic> {
        let inputs = DrawInputs { signals, params, face: 0, probe_argument: [0; 3] };
        while let Some(&index) = step.waiting.front() {
            if step.reached.is_none() {
                step.reached = self.start_pass(step, index, inputs).map(|stamp| (0, 0, stamp));
            }
            let has_waited = match step.reached {
                Some(reached) => self.draw_next_part(step, index, reached, inputs)?,
                None => false,
            };
            if step.reached.is_none() {
                step.waiting.pop_front();
            }
            if has_waited && !step.waiting.is_empty() && deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Ok(None);
            }
        }
        self.flush(step);
        Ok(Some(Stepped { drew_something: !step.drawn.is_empty(), warning: self.check_loops(&step.drawn)? }))
    }

    pub fn flush(&self, step: &mut Step) {
        if let Some(encoder) = step.encoder.take() {
            self.gpu.queue.submit([encoder.finish()]);
        }
    }

    /// Returns the stamp of what the pass will draw, unless its target holds that already.
    fn start_pass(&mut self, step: &mut Step, index: usize, inputs: DrawInputs) -> Option<u64> {
        let (plan, built) = (self.version().plan.clone(), self.version().passes[index].clone());
        let (pass, has_run) = (&plan.passes[index], self.states[index].has_run);
        if pass.dispatch.is_some_and(|dispatch| dispatch.once && has_run && inputs.signals.moment.frame > 0) {
            self.mark_untimed(step, index);
            return None;
        }
        self.states[index].has_run |= self.settled.is_none();
        let uniforms = self.write_uniforms(index, &built.shader, inputs);
        let stored = pass.stores.values().map(|used| self.resources.stores[used.store].stamp);
        let reads = pass
            .reads
            .values()
            .map(|read| stamp(self.resources.stamp_of(*read)))
            .chain(stored)
            .chain([stamp(&pass.samplers)]);
        // A pass that may discard keeps some of what its target held, and timing needs a draw.
        let always_draws = plan.feedback[index]
            || pass.written_stores().next().is_some()
            || built.shader.may_discard()
            || self.timestamps.is_some();
        let wanted = if always_draws {
            fresh_stamp()
        } else {
            stamp((built.id, uniforms, reads.fold(0, |all, read| stamp((all, read)))))
        };
        let target = &mut self.resources.targets[index];
        if target.stamp == wanted {
            return None;
        }
        target.stamp = fresh_stamp();
        step.drawn.push(index);
        let encoder = step.encoder.get_or_insert_with(|| self.gpu.encoder("step"));
        if let (Ground::PreviousFrame, Some(previous)) = (pass.draw.ground, &target.previous) {
            previous.copy_to(encoder, &target.current);
        }
        self.states[index]
            .stages
            .iter()
            .filter_map(|stage| stage.loop_report.as_ref())
            .for_each(|report| encoder.clear_buffer(report, 0, None));
        Some(wanted)
    }

    /// Draws one face, or one timed strip of it. Returns whether that meant waiting for the GPU.
    fn draw_next_part(
        &mut self,
        step: &mut Step,
        index: usize,
        (face, row, stamp): (u32, u32, u64),
        inputs: DrawInputs,
    ) -> Result<bool, Diagnostic> {
        let (texture, shader, pace) = (
            self.resources.targets[index].current.clone(),
            self.version().passes[index].shader.clone(),
            self.states[index].pace,
        );
        // A compute pass's repeats are to it what a cube map's faces are.
        let dispatch = self.plan().passes[index].dispatch;
        let [_, height, faces] = dispatch.map_or(texture.desc.size, |dispatch| [1, 1, dispatch.repeat]);
        let known_secs = pace.secs.map(|secs| secs / f64::from(faces)).filter(|secs| *secs < SLICE_SECS && row == 0);
        // Every strip of a vertex pass would run all of its vertices.
        let rows = if known_secs.is_some() || shader.vertex.is_some() {
            height
        } else {
            pace.next_strip_rows(height).min(height - row)
        };
        if face > 0 && row == 0 {
            // The faces share a uniform buffer, and a write to it takes effect at the next submission.
            self.flush(step);
            self.write_uniforms(index, &shader, DrawInputs { face, ..inputs });
        }
        if known_secs.is_none() {
            self.catch_up(step)?;
        }
        let began = Instant::now();
        let mut encoder = step.encoder.take().unwrap_or_else(|| self.gpu.encoder("step"));
        self.refresh_shadows(&mut encoder, index);
        let ends = [face + row == 0, face + 1 == faces && row + rows == height];
        match dispatch {
            Some(_) => self.dispatch(&mut encoder, index, ends),
            None => self.draw_rows(&mut encoder, index, &texture.plane(0, face), row..row + rows, ends),
        }
        self.note_writes(&mut encoder, index);
        step.reached = Some(if row + rows < height { (face, row + rows, stamp) } else { (face + 1, 0, stamp) })
            .filter(|(face, ..)| *face < faces);
        if step.reached.is_none() {
            texture.generate_mipmaps(&self.gpu, &mut encoder);
            self.resources.targets[index].stamp = stamp;
            self.timed.get_mut(index).into_iter().for_each(|timed| *timed = true);
        }
        step.encoder = Some(encoder);

        // However quick the draws, only so many may queue.
        self.unwaited_secs += known_secs.unwrap_or(0.0).max(SLICE_SECS / 256.0);
        let must_wait = known_secs.is_none() || self.unwaited_secs > 2.0 * SLICE_SECS;
        if must_wait {
            self.catch_up(step)?;
        }
        if known_secs.is_none() {
            let pace = &mut self.states[index].pace;
            pace.note_strip(rows, began.elapsed().as_secs_f64(), rows == height);
            if step.reached.is_none() {
                pace.note_finished(height * faces);
            }
        }
        Ok(must_wait)
    }

    fn catch_up(&mut self, step: &mut Step) -> Result<(), Diagnostic> {
        self.flush(step);
        self.unwaited_secs = 0.0;
        self.gpu.wait(None)
    }

    /// The timestamps to write at the start and at the end of a part, given whether it is the pass's first and its last.
    fn timestamps(&self, index: usize, [is_first, is_last]: [bool; 2]) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let start = 2 * index as u32;
        self.timestamps.as_ref().filter(|set| start < set.count() && (is_first || is_last)).map(|query_set| {
            wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: is_first.then_some(start),
                end_of_pass_write_index: is_last.then_some(start + 1),
            }
        })
    }

    /// A pass that is left out must still write its timestamps, or reading them would never finish.
    fn mark_untimed(&mut self, step: &mut Step, index: usize) {
        if let Some(timed) = self.timed.get_mut(index) {
            *timed = true;
            let descriptor =
                wgpu::ComputePassDescriptor { label: None, timestamp_writes: self.timestamps(index, [true; 2]) };
            step.encoder.get_or_insert_with(|| self.gpu.encoder("step")).begin_compute_pass(&descriptor);
        }
    }

    fn dispatch(&mut self, encoder: &mut wgpu::CommandEncoder, index: usize, ends: [bool; 2]) {
        let groups = self.current_groups(index);
        let descriptor = wgpu::ComputePassDescriptor {
            label: Some(&self.plan().passes[index].name),
            timestamp_writes: self.timestamps(index, ends),
        };
        let (pipeline, inputs) = (&self.version().passes[index].pipeline, &self.states[index].groups[&groups]);
        pipeline.dispatch(&mut encoder.begin_compute_pass(&descriptor), inputs, self.resources.groups[index]);
    }

    fn draw_rows(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        index: usize,
        plane: &Plane,
        rows: Range<u32>,
        ends: [bool; 2],
    ) {
        let (groups, described) = (self.current_groups(index), &self.plan().passes[index]);
        let clear =
            if let (Ground::Cleared(color), 0) = (described.draw.ground, rows.start) { Some(color) } else { None };
        let timestamp_writes = self.timestamps(index, ends).map(|writes| wgpu::RenderPassTimestampWrites {
            query_set: writes.query_set,
            beginning_of_pass_write_index: writes.beginning_of_pass_write_index,
            end_of_pass_write_index: writes.end_of_pass_write_index,
        });
        let descriptor =
            wgpu::RenderPassDescriptor { label: Some(&described.name), timestamp_writes, ..Default::default() };
        let mut pass = self.resources.targets[index].scratch.begin_pass(encoder, plane, clear, descriptor);
        pass.set_scissor_rect(0, rows.start, plane.size_px()[0], rows.len() as u32);
        self.version().passes[index].pipeline.draw(&mut pass, &self.states[index].groups[&groups]);
    }
}
