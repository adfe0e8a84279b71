//! The functions of the shown file, as they are in the text that is running. That text is never half typed.

use std::sync::Arc;

use egui::Ui;

use crate::base::diagnostic::{SourceFile, Span};
use crate::language::{Analyzer, Kind};
use crate::studio::editor::Worker;
use crate::studio::ui::model::Model;
use crate::studio::ui::source::asking::{Awaited, request_with};
use crate::studio::ui::source::tabs::running_file;

/// One function of a file.
#[derive(Clone, PartialEq)]
pub struct Function {
    pub name: String,
    /// This reaches from its name to its end.
    pub span: Span,
}

/// The functions of one file.
#[derive(Default)]
pub struct FunctionList {
    worker: Worker<Analyzer>,
    /// This is `None` if no running pass has the shown file.
    pub running: Option<Arc<SourceFile>>,
    awaited: Awaited<Vec<Function>>,
    /// These are of the last text until the answer for a new one comes.
    pub functions: Vec<Function>,
}

impl FunctionList {
    pub fn update(&mut self, ui: &Ui, model: &Model, shown: &SourceFile) {
        let running = running_file(model, &shown.path).cloned();
        if running.as_ref().map(Arc::as_ptr) != self.running.as_ref().map(Arc::as_ptr) {
            self.functions.retain(|function| running.is_some() && function.span.file.path == shown.path);
            self.awaited = running.clone().map(|file| self.ask(model, file)).unwrap_or_default();
            self.running = running;
        }
        if let Some(functions) = self.awaited.poll(ui) {
            self.functions = functions;
        }
    }

    pub fn is_up_to_date(&self) -> bool {
        !self.awaited.is_waiting()
    }

    fn ask(&mut self, model: &Model, file: Arc<SourceFile>) -> Awaited<Vec<Function>> {
        let request = request_with(model, &file);
        Awaited::new(self.worker.ask(move |analyzer| {
            let mut functions = Vec::new();
            for item in analyzer.outline(&request, &file.path) {
                if item.kind == Kind::Function {
                    let span = Span::new(&file, item.name_bytes.start..item.bytes.end);
                    functions.push(Function { name: item.name, span });
                }
            }
            functions
        }))
    }
}
