//! Keeps the CPU from queueing more work than the GPU can soon finish, without ever letting the GPU run dry.

use super::Gpu;
use super::pace::SLICE_SECS;
use crate::base::diagnostic::Diagnostic;

/// However quick the draws, only a few hundred may queue.
const LEAST_DRAW_SECS: f64 = SLICE_SECS / 256.0;
const BATCH_SECS: f64 = 2.0 * SLICE_SECS;

/// The throttle counts the work that has been submitted with no wait.
#[derive(Default)]
pub struct Throttle {
    batch_secs: f64,
    earlier_batch: Option<wgpu::SubmissionIndex>,
}

impl Throttle {
    /// Notes a draw that is expected to take `secs`. Returns whether that fills the batch.
    pub fn add(&mut self, secs: f64) -> bool {
        self.batch_secs += secs.max(LEAST_DRAW_SECS);
        self.batch_secs > BATCH_SECS
    }

    /// Waits for the batch before the one that `submission` ends, so that the GPU has the newer one to go on with.
    pub fn end_batch(&mut self, gpu: &Gpu, submission: wgpu::SubmissionIndex) -> Result<(), Diagnostic> {
        self.batch_secs = 0.0;
        match self.earlier_batch.replace(submission) {
            Some(earlier) => gpu.wait(Some(earlier)),
            None => Ok(()),
        }
    }

    /// This is for when something else has waited for the GPU.
    pub fn reset(&mut self) {
        *self = Self::default();
    }
}
