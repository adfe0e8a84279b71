//! Reads what the loop guard has to say of a step.

use super::bindings::LOOP_REPORT_BYTES;
use super::{Download, Renderer};
use crate::base::diagnostic::Diagnostic;

impl Renderer {
    /// Waits for the reports of any guarded loops, since the next step would overwrite the last good state.
    pub(super) fn check_loops(&mut self, drawn: &[usize]) -> Result<Option<Diagnostic>, Diagnostic> {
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
