//! Draws the passes of one step: skipping those whose inputs are unchanged, and slicing those that are slow.

use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use super::bindings::{DrawInputs, LOOP_REPORT_BYTES};
use super::pace::SLICE_SECS;
use super::{Cadence, Download, Plane, Renderer};
use crate::diagnostic::Diagnostic;
use crate::graph::{Ground, Wire};
use crate::input::Signals;
use crate::params::Params;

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

/// A stamp that no other contents have.
pub fn fresh_stamp() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    stamp((COUNT.fetch_add(1, Ordering::Relaxed), "fresh"))
}

/// Stands for what a texture holds: the same stamp means the same texels.
pub fn stamp(contents: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(contents)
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
        let waiting: VecDeque<usize> = due.clone().filter(|index| !(skip_feedback && plan.feedback[*index])).collect();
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
        let (pass, uniforms) = (&plan.passes[index], self.write_uniforms(index, &built.shader, inputs));
        let reads = pass.reads.values().map(|read| stamp((self.resources.stamp_of(index, read.wire), read.sampling)));
        // A pass that may discard keeps some of what its target held, and timing needs a draw.
        let always_draws = plan.feedback[index] || built.shader.may_discard() || self.timestamps.is_some();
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
        let [_, height, faces] = texture.desc.size;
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
        self.draw_rows(&mut encoder, index, &texture.plane(0, face), row, rows);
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

    fn draw_rows(&mut self, encoder: &mut wgpu::CommandEncoder, index: usize, plane: &Plane, row: u32, rows: u32) {
        let groups = self.current_groups(index);
        let [width, height, faces] = plane.texture.desc.size;
        let clear = if let (Ground::Cleared(color), 0) = (self.plan().passes[index].draw.ground, row) {
            Some(color)
        } else {
            None
        };
        let (start, is_first, is_last) =
            (2 * index as u32, plane.layer + row == 0, plane.layer + 1 == faces && row + rows == height);
        let timestamps = self.timestamps.as_ref().filter(|set| start < set.count() && (is_first || is_last));
        let timestamp_writes = timestamps.map(|query_set| wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: is_first.then_some(start),
            end_of_pass_write_index: is_last.then_some(start + 1),
        });
        let mut pass =
            plane.begin_pass(encoder, clear, wgpu::RenderPassDescriptor { timestamp_writes, ..self.descriptor(index) });
        pass.set_scissor_rect(0, row, width, rows);
        self.version().passes[index].pipeline.draw(&mut pass, &self.states[index].groups[&groups]);
    }

    /// Waits for the reports of any guarded loops, since the next step would overwrite the last good state.
    fn check_loops(&mut self, drawn: &[usize]) -> Result<Option<Diagnostic>, Diagnostic> {
        let plan = self.version().plan.clone();
        let stages = drawn.iter().flat_map(|index| {
            plan.passes[*index]
                .shader
                .stages()
                .zip(&self.states[*index].stages)
                .map(|both| (&plan.passes[*index], both))
        });
        let guarded: Vec<_> =
            stages.filter_map(|(pass, (stage, buffers))| Some((pass, stage, buffers.loop_report.as_ref()?))).collect();
        if guarded.is_empty() {
            return Ok(None);
        }
        let download = Download::start(&self.gpu, LOOP_REPORT_BYTES * guarded.len(), |encoder, buffer| {
            for (offset, (.., report)) in (0..).step_by(LOOP_REPORT_BYTES).zip(&guarded) {
                encoder.copy_buffer_to_buffer(report, 0, buffer, offset, None);
            }
        });
        let reports: Vec<[u32; 2]> = download.wait(&self.gpu, |bytes| bytemuck::cast_slice(bytes).to_vec())?;
        let mut warning = None;
        for ((pass, stage, _), report) in guarded.into_iter().zip(reports) {
            let [stopped, cut_short] = report.map(|number| stage.loops.get((number as usize).checked_sub(1)?).cloned());
            let driver_limit =
                "Mesa's software driver ends a pixel's loops after 65,535 iterations, whatever the budget";
            if let Some(span) = stopped {
                let budget = pass.code.options.loop_budget;
                let fault =
                    Diagnostic::error(format!("this loop in `{}` does not end, so it was stopped", pass.name)).at(span);
                let fault = fault.note(format!(
                    "a pixel may take {budget} loop iterations; `loop_budget` in sketch.toml raises that"
                ));
                return Err(if self.gpu.is_software() { fault.note(driver_limit) } else { fault });
            }
            warning = warning.or(cut_short.map(|span| {
                Diagnostic::warning(format!("the driver cut this loop in `{}` short", pass.name))
                    .at(span)
                    .note(driver_limit)
            }));
        }
        Ok(warning)
    }
}
