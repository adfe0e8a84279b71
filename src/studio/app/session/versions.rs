//! Takes each newly compiled version of the sketch into the session.

use std::time::Instant;

use super::{Session, replace_and_report};
use crate::base::diagnostic::{Diagnostic, report};
use crate::project::sketch::Place;
use crate::runtime::engine::{Build, Engine};
use crate::runtime::inspect::Inspector;
use crate::studio::app::memory::Memory;
use crate::studio::app::reloader::Reloaded;

impl Session {
    /// Takes the versions that have finished compiling. Returns whether there is anything new to show.
    pub fn absorb_reloads(&mut self) -> bool {
        let is_wanted =
            |result: &Reloaded| result.request.is_same_sketch(&self.request) && result.gpu == *self.engine.gpu();
        let results: Vec<Reloaded> = self.reloader.results().filter(is_wanted).collect();
        let has_results = !results.is_empty();
        for Reloaded { request, outcome, began, watch_fault, .. } in results {
            // Half-typed code is not the terminal's business.
            let is_saved = request.drafts.is_empty();
            if self.running.as_ref().is_none_or(|running| !running.is_same_sketch(&request)) {
                if let Place::Path(path) = &request.place {
                    self.recent = Memory::update(|memory| memory.note_opened(path)).recent;
                }
                (self.running, self.inspector, self.failure) = (Some(request), Inspector::default(), None);
                (self.bindings, self.capture.performance) = Default::default();
                self.engine = Engine::new(self.engine.gpu().clone(), self.engine.size_px());
            }
            let had_fault = self.has_faults();
            let faults =
                outcome.and_then(|build| Ok(self.run(build, began)?)).err().map(|faults| faults.0).unwrap_or_default();
            // A refinement is of the last good version, and says nothing of the newest text.
            if began.is_some() {
                if is_saved {
                    replace_and_report(&mut self.faults, faults)
                } else {
                    self.faults = faults
                }
                self.documents.look_at_disk();
            }
            if had_fault && is_saved && !self.has_faults() {
                report(&[Diagnostic::note_only("the sketch compiles again")]);
            }
            self.watch_fault = watch_fault;
        }
        has_results
    }

    fn run(&mut self, build: Build, began: Option<Instant>) -> Result<(), Diagnostic> {
        if self.failure.as_ref().is_some_and(|failure| failure.build.program.plan == build.program.plan) {
            return Ok(());
        }
        let is_resized = build.program.compiled_for_px != self.engine.program().compiled_for_px;
        if self.engine.reload(build.clone())? {
            (self.is_stale, self.reload_began) = (true, began);
        }
        // What such a sketch has stored is laid out for the old size.
        if is_resized {
            self.engine.restart();
        }
        self.bindings.reload(&build.program.sketch.settings.controls);
        (self.running_build, self.failure) = (build, None);
        self.apply_assignments();
        Ok(())
    }

    fn apply_assignments(&mut self) {
        for (name, value) in std::mem::take(&mut self.assignments) {
            if let Err(fault) = self.engine.params_mut().set_from_text(&name, &value) {
                self.complain(fault);
            }
        }
    }
}
