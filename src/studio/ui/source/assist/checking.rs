//! The errors and warnings of the shown file. One that no running pass uses is checked here, since no reload reads it.

use std::sync::Arc;

use egui::Ui;

use crate::base::diagnostic::{Diagnostic, Severity, SourceFile};
use crate::language::{Analyzer, Checker};
use crate::project::load::{Choice, Request};
use crate::project::sketch::Place;
use crate::shader::Notation;
use crate::studio::editor::Worker;
use crate::studio::ui::model::Model;
use crate::studio::ui::source::asking::{Awaited, request_with};
use crate::studio::ui::source::tabs::running_file;

/// Half-typed code is checked once the keys have rested this long.
const REST_SECS: f64 = 0.35;

/// Checks a file that is not running. It has a thread of its own, so that no completion waits for a compile.
#[derive(Default)]
pub struct FileCheck {
    worker: Worker<(Analyzer, Checker)>,
    /// This is the newest text, and when it is due to be checked if it has not been.
    text: Option<(Arc<SourceFile>, Option<f64>)>,
    awaited: Awaited<Vec<Diagnostic>>,
    found: Vec<Diagnostic>,
}

impl FileCheck {
    pub fn diagnostics(&mut self, ui: &Ui, model: &Model, file: &Arc<SourceFile>) -> Vec<Diagnostic> {
        let is_here = |diagnostic: &&Diagnostic| diagnostic.place().is_some_and(|span| span.file.path == file.path);
        let is_running = running_file(model, &file.path).is_some();
        if is_running
            || Notation::of(&file.path) == Notation::Settings
            || model.faults.iter().any(|fault| is_here(&fault))
        {
            self.text = None;
            self.awaited = Awaited::default();
            self.found.clear();
            let warnings = model.remarks_of(Severity::Warning);
            return model.faults.iter().chain(warnings).filter(is_here).cloned().collect();
        }
        self.check(ui, model, file);
        self.found.iter().filter(|found| found.severity != Severity::Note).filter(is_here).cloned().collect()
    }

    fn check(&mut self, ui: &Ui, model: &Model, file: &Arc<SourceFile>) {
        let now = ui.input(|input| input.time);
        self.text.take_if(|(text, _)| !Arc::ptr_eq(text, file));
        let (_, due) = self.text.get_or_insert_with(|| (file.clone(), Some(now + REST_SECS)));
        if due.take_if(|due| *due <= now).is_some() {
            let request = Request { choice: Choice::Everything, target: None, ..request_with(model, file) };
            let file = file.clone();
            self.awaited = Awaited::new(self.worker.ask(move |(analyzer, checker)| {
                // In a gallery, only the one shader that has the file is compiled.
                let own_sketch = analyzer.sketch_that_uses(&request, &file.path).filter(|_| file.is_on_disk());
                let place = own_sketch.map_or(request.place.clone(), Place::Path);
                checker.diagnostics(&Request { place, ..request })
            }));
        }
        if let Some(due) = due {
            ui.ctx().request_repaint_after_secs((*due - now) as f32);
        }
        if let Some(found) = self.awaited.poll(ui) {
            self.found = found;
        }
    }
}
