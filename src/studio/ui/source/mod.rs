//! The source pane: an editor for the viewed pass, with its errors and the pinned pixel's values under each line.

mod code;
mod files;
mod find;
mod scrub;
mod variables;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{RichText, Ui};

use super::focus::Focus;
use super::model::{Command, Edit, Model, Output};
use super::theme;
use crate::base::diagnostic::{SourceFile, Span};
use crate::runtime::inspect::Trace;
use crate::shader::probe::Probe;
use code::{CodeEditor, Marks};

#[derive(Default)]
pub struct SourcePane {
    file: Option<PathBuf>,
    /// The pass whose file was last turned to, and the fault that was last scrolled to.
    followed: (Option<String>, Option<Span>),
    editor: CodeEditor,
    pub find: find::Find,
    /// The name being typed for a new file.
    new_name: Option<String>,
}

/// Whether a line number in `old` still means the same line in `new`, as it does while one line is being changed.
fn lines_agree(old: &SourceFile, new: &SourceFile) -> bool {
    old.path == new.path && old.line_count() == new.line_count()
}

impl SourcePane {
    pub fn go_to(&mut self, span: &Span) {
        (self.file, self.editor.scroll_to) = (Some(span.file.path.clone()), Some(span.line()));
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, focus: &mut Focus, output: &mut Output) {
        // A panel shrinks to what it holds, which may be one line.
        ui.take_available_width();
        let surface = focus.surface(model);
        let spot = surface.and_then(|surface| focus.spot(surface));
        output.queries.trace = spot;
        let traced =
            model.findings.trace.as_ref().filter(|(traced, _)| Some(traced.pass) == spot.map(|spot| spot.pass));
        let trace = traced.map(|(_, trace)| trace);
        self.follow(ui, model, surface.map(|surface| &surface.name));

        let Some(file) = self.choose_file(ui, model, surface, output) else {
            ui.weak(if surface.is_some() {
                "An input has no shader. Choose a pass below to see its source."
            } else {
                "Start a shader with New."
            });
            return;
        };
        files::show_conflict(ui, model, &file, output);
        let foot = egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 6));
        egui::Panel::bottom("variables").resizable(false).frame(foot).show(ui, |ui| {
            files::show_lack_of_folder(ui, model);
            let place = match (model.faults.first(), surface) {
                (Some(fault), _) => {
                    let is_clicked = ui.link(RichText::new(&fault.message).color(theme::ERROR)).clicked();
                    fault.place().filter(|_| is_clicked).cloned()
                }
                (None, Some(surface)) => variables::show(ui, model, focus, surface, trace, output),
                (None, None) => None,
            };
            place.iter().for_each(|span| self.go_to(span));
        });
        self.find.show(ui, &file, &mut self.editor);
        self.show_code(ui, model, focus, &file, trace, output);
    }

    /// Turns to a newly viewed pass, and to a new fault unless that would pull the text from under the typist.
    fn follow(&mut self, ui: &Ui, model: &Model, pass: Option<&String>) {
        let fault = model.faults.iter().find_map(|fault| fault.place());
        if pass != self.followed.0.as_ref() && self.editor.scroll_to.is_none() && self.followed.0.is_some() {
            self.file = None;
        }
        if let Some(span) = fault.filter(|_| fault != self.followed.1.as_ref() && !ui.ctx().text_edit_focused()) {
            self.go_to(span);
        }
        self.followed = (pass.cloned(), fault.cloned());
    }

    fn show_code(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        focus: &mut Focus,
        file: &Arc<SourceFile>,
        trace: Option<&Trace>,
        output: &mut Output,
    ) {
        let cursor = trace.map_or(0, |trace| variables::cursor(trace, focus));
        let mut sites: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (index, (site, hits)) in
            trace.iter().flat_map(|trace| trace.sites().iter().zip(&trace.hits_by_site)).enumerate()
        {
            if lines_agree(&site.span.file, file) && hits.first().is_some_and(|first| *first < cursor) {
                sites.entry(site.span.line()).or_default().push(index);
            }
        }
        let marks = Marks {
            faults: model
                .faults
                .iter()
                .filter_map(|fault| fault.place())
                .filter(|span| lines_agree(&span.file, file))
                .collect(),
            found: self.find.matches(),
            annotated: sites.keys().copied().collect(),
        };
        let annotate = |ui: &mut Ui, line: usize| {
            for (site, trace) in sites[&line].iter().filter_map(|site| Some((*site, trace?))) {
                if variables::show_chip(ui, trace, site, cursor, focus).clicked() {
                    focus.toggle_probe(Probe::Variable(trace.sites()[site].variable()));
                }
            }
        };
        if let Some((text, is_typed)) = self.editor.show(ui, file, &marks, annotate) {
            output.commands.push(Command::Edit(Edit::Change { shown: file.clone(), text, is_typed }));
        }
    }
}
