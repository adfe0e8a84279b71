//! Puts a question about the shown text to the analysis, and picks up the answer.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use egui::Ui;

use crate::base::diagnostic::SourceFile;
use crate::language::Analyzer;
use crate::project::load::Request;
use crate::studio::editor::{EditBuffer, Promised, Worker};
use crate::studio::ui::model::Model;

/// An answer that is on its way is looked for this often.
const POLL: Duration = Duration::from_millis(4);

/// Returns the sketch's request with all of the unsaved text, of which `file` is the newest.
pub fn request_with(model: &Model, file: &SourceFile) -> Request {
    let mut drafts = model.work.documents.drafts();
    drafts.insert(file.path.clone(), file.text.as_bytes().into());
    Request { drafts, ..model.request.clone() }
}

/// All that it takes to ask about the text as it is now.
pub struct Asker<'a> {
    worker: &'a mut Worker<Analyzer>,
    model: &'a Model<'a>,
    pub file: Arc<SourceFile>,
    pub cursor: usize,
}

impl<'a> Asker<'a> {
    pub fn new(worker: &'a mut Worker<Analyzer>, model: &'a Model<'a>, buffer: &EditBuffer) -> Self {
        Self { worker, model, file: buffer.file().clone(), cursor: buffer.selection().cursor }
    }

    /// Says whether the pane can show a file. It cannot show one that wetpaint wrote.
    pub fn can_show(&self, file: &Arc<SourceFile>) -> bool {
        self.model.work.editable(file).is_some()
    }

    pub fn ask<T: Default + Send + 'static>(
        &mut self,
        question: impl FnOnce(&mut Analyzer, &Request, &Path) -> T + Send + 'static,
    ) -> Awaited<T> {
        let request = request_with(self.model, &self.file);
        let path = self.file.path.clone();
        Awaited::new(self.worker.ask(move |analyzer| question(analyzer, &request, &path)))
    }
}

/// The answer to the last question of one kind, if that has not been picked up.
pub struct Awaited<T>(Option<Promised<T>>);

impl<T> Default for Awaited<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Awaited<T> {
    pub fn new(promised: Promised<T>) -> Self {
        Self(Some(promised))
    }

    pub fn is_waiting(&self) -> bool {
        self.0.is_some()
    }

    /// Returns the answer once, when it has come.
    pub fn poll(&mut self, ui: &Ui) -> Option<T> {
        let answer = self.0.as_ref()?.take();
        match answer {
            Some(_) => self.0 = None,
            None => ui.ctx().request_repaint_after(POLL),
        }
        answer
    }
}
