//! Reads what the loop guard has to say of a step.

use std::sync::Arc;

use super::{BuiltPlan, Download, Gpu, Renderer};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::project::plan::PassId;
use crate::shader::LoopBudget;

/// A report has the two words of [`Binding::LoopReport`](crate::shader::Binding::LoopReport).
pub const LOOP_REPORT_BYTES: usize = 8;

const DRIVER_LIMIT: &str = "Mesa's software driver ends a pixel's loops after 65,535 iterations, whatever the budget";

/// A verdict is a fault if a loop was stopped, and otherwise may hold a warning.
type Verdict = Result<Option<Diagnostic>, Diagnostic>;

/// These are the reports of one step's guarded loops, on their way from the GPU.
pub struct LoopReports {
    built: Arc<BuiltPlan>,
    /// Each report is of a pass and of one of its stages.
    stages: Vec<(PassId, usize)>,
    download: Download,
}

impl LoopReports {
    /// Starts reading the reports of the passes that were `drawn`, if any of them has a guarded loop.
    pub(super) fn start(renderer: &Renderer, drawn: &[PassId]) -> Option<Self> {
        let mut stages = Vec::new();
        let mut buffers = Vec::new();
        for pass in drawn {
            for (index, stage) in renderer.passes[*pass].stages.iter().enumerate() {
                if let Some(report) = &stage.loop_report {
                    stages.push((*pass, index));
                    buffers.push(report);
                }
            }
        }
        if stages.is_empty() {
            return None;
        }
        let download = Download::start(&renderer.gpu, LOOP_REPORT_BYTES * stages.len(), |encoder, all_reports| {
            for (index, report) in buffers.into_iter().enumerate() {
                encoder.copy_buffer_to_buffer(report, 0, all_reports, (index * LOOP_REPORT_BYTES) as u64, None);
            }
        });
        Some(Self { built: renderer.built().clone(), stages, download })
    }

    pub fn wait(&self, gpu: &Gpu) -> Verdict {
        self.download.wait(gpu, |bytes| self.judge(gpu, bytes))?
    }

    /// Returns the verdict if the reports have arrived.
    pub fn poll(&self, gpu: &Gpu) -> Option<Verdict> {
        self.download.poll(gpu, |bytes| self.judge(gpu, bytes))
    }

    fn judge(&self, gpu: &Gpu, bytes: &[u8]) -> Verdict {
        let reports: &[[u32; 2]] = bytemuck::cast_slice(bytes);
        let mut warning = None;
        for ((id, stage), [stopped, cut_short]) in self.stages.iter().zip(reports) {
            let pass = &self.built.plan.passes[*id];
            if let Some(span) = self.place_of_loop(*id, *stage, *stopped) {
                let LoopBudget { iterations, operations } = LoopBudget::new(pass.code.options.loop_budget);
                let fault = Diagnostic::error(format!("this loop in `{}` does not end, so it was stopped", pass.name))
                    .at(span)
                    .note(format!(
                        "a pixel may take {iterations} loop iterations and {operations} operations; \
                        `loop_budget` in sketch.toml raises that"
                    ));
                return Err(if gpu.is_software() { fault.note(DRIVER_LIMIT) } else { fault });
            }
            if warning.is_none()
                && let Some(span) = self.place_of_loop(*id, *stage, *cut_short)
            {
                let message = format!("the driver cut this loop in `{}` short", pass.name);
                warning = Some(Diagnostic::warning(message).at(span).note(DRIVER_LIMIT));
            }
        }
        Ok(warning)
    }

    /// Loops are numbered from 1, so that 0 can mean none. A loop in generated code has no place.
    fn place_of_loop(&self, pass: PassId, stage: usize, number: u32) -> Option<Option<Span>> {
        let stage = self.built.passes[pass].shader.stages().nth(stage)?;
        stage.loops.get((number as usize).checked_sub(1)?).cloned()
    }
}
