//! The pipelines that have been compiled lately, shared by every thread that builds.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::Gpu;
use super::pipeline::{Pipeline, PipelineKey};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::Pass;
use crate::shader::Shader;

/// This many pipelines are kept beyond those in use, so that undoing an edit compiles nothing.
const SPARE_PIPELINES: usize = 24;

/// The cell is empty while its pipeline compiles, and a second thread that wants it waits for the first.
type Cell = Arc<OnceLock<Result<Arc<Pipeline>, Diagnostic>>>;

/// The cache finds a pipeline by everything that it was made from.
#[derive(Default)]
pub struct PipelineCache {
    /// The most recently used comes last.
    cells: Mutex<Vec<(PipelineKey, Cell)>>,
}

impl PipelineCache {
    pub fn is_empty(&self) -> bool {
        self.cells.lock().is_empty()
    }

    /// Returns the pipeline if it has finished compiling.
    pub fn find(&self, gpu: &Gpu, pass: &Pass, shader: &Shader) -> Option<Arc<Pipeline>> {
        let cell = self.touch(PipelineKey::new(gpu, pass, shader))?;
        cell.get()?.clone().ok()
    }

    pub fn find_or_compile(&self, gpu: &Gpu, pass: &Pass, shader: &Shader) -> Result<Arc<Pipeline>, Diagnostic> {
        let key = PipelineKey::new(gpu, pass, shader);
        let cell = self.touch(key).unwrap_or_else(|| {
            let cell = Cell::default();
            self.cells.lock().push((key, cell.clone()));
            cell
        });
        let outcome = cell.get_or_init(|| Pipeline::new(gpu, pass, shader).map(Arc::new)).clone();
        if outcome.is_err() {
            // The device may only have been short of memory.
            self.cells.lock().retain(|(_, kept)| !Arc::ptr_eq(kept, &cell));
        }
        outcome
    }

    /// Forgets the pipelines that were used longest ago. The last `in_use` and some spares are kept.
    pub fn trim(&self, in_use: usize) {
        let mut cells = self.cells.lock();
        let excess = cells.len().saturating_sub(in_use + SPARE_PIPELINES);
        cells.drain(..excess);
    }

    fn touch(&self, key: PipelineKey) -> Option<Cell> {
        // With no fingerprint, there is no telling one shader from another.
        key.fingerprint?;
        let mut cells = self.cells.lock();
        let index = cells.iter().rposition(|(kept, _)| *kept == key)?;
        let entry = cells.remove(index);
        let cell = entry.1.clone();
        cells.push(entry);
        Some(cell)
    }
}
