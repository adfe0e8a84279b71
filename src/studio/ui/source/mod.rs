//! The source pane: an editor for the viewed pass, with its errors and the pinned pixel's values under each line.
//!
//! The pane keeps no text of its own. Each change goes to the session at once, and comes back in the next model.

mod code;
mod find;
mod page;
mod scrub;
mod tabs;
mod variables;

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{RichText, Ui};

use super::focus::Focus;
use super::model::{Command, Edit, Model, PanelOutput, ResourceInfo};
use super::shortcuts::{Shortcut, hint};
use super::{theme, widgets};
use crate::base::diagnostic::{SourceFile, Span};
use crate::runtime::inspect::Trace;
use crate::shader::instrument::Instrument;
use code::{CodeEditor, Jump};
use page::Marks;
use tabs::Tabs;

/// The source pane.
#[derive(Default)]
pub struct SourcePane {
    tabs: Tabs,
    editor: CodeEditor,
    pub find: find::FindBar,
    /// This is the resource whose file was last turned to.
    followed_resource: Option<String>,
    /// This is the fault that was last scrolled to.
    followed_fault: Option<Span>,
}

/// Says whether a line number in `old` still means the same line in `new`, as it does while one line is being changed.
fn lines_agree(old: &SourceFile, new: &SourceFile) -> bool {
    old.path == new.path && old.line_count() == new.line_count()
}

impl SourcePane {
    pub fn go_to(&mut self, span: &Span) {
        self.tabs.chosen = Some(span.file.path.clone());
        self.editor.jump = Some(Jump::Line(span.line()));
    }

    /// Returns the shortcut of any button that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        focus: &mut Focus,
        output: &mut PanelOutput,
    ) -> Option<Shortcut> {
        // A panel shrinks to what it holds, which may be one line.
        ui.take_available_width();
        let resource = focus.resource(model);
        let spot = resource.and_then(|resource| focus.spot(resource));
        output.queries.trace = spot;
        let trace = match (&model.findings.trace, spot) {
            (Some((traced, trace)), Some(spot)) if traced.pass == spot.pass => Some(trace),
            _ => None,
        };
        self.follow(ui, model, resource);

        let mut clicked = None;
        let top = ui.horizontal_wrapped(|ui| {
            let file = self.tabs.show(ui, model, resource, self.editor.cursor_line, output);
            let has_unsaved_text = model.work.documents.unsaved().next().is_some();
            if has_unsaved_text
                && ui.add(widgets::main_button("Save")).on_hover_text(hint(ui, Shortcut::Save)).clicked()
            {
                clicked = Some(Shortcut::Save);
            }
            file
        });
        let Some(file) = top.inner else {
            ui.weak(match resource {
                Some(_) => "An input has no shader. Choose a pass to see its source.",
                None => "Start a shader with New.",
            });
            return clicked;
        };
        show_conflict(ui, model, &file, output);
        egui::Panel::bottom("variables").resizable(false).frame(theme::foot()).show(ui, |ui| {
            if let Some(place) = show_foot(ui, model, focus, trace, output) {
                self.go_to(&place);
            }
        });
        self.find.show(ui, &file, &mut self.editor);
        self.show_code(ui, model, focus, &file, trace, output);
        clicked
    }

    /// Turns to a newly viewed pass, and to a new fault, unless that would pull the text from under the typist.
    fn follow(&mut self, ui: &Ui, model: &Model, resource: Option<&ResourceInfo>) {
        let name = resource.map(|resource| &resource.name);
        let fault = model.faults.iter().find_map(|fault| fault.place());
        if !ui.ctx().text_edit_focused() {
            let has_new_resource = self.followed_resource.is_some() && name != self.followed_resource.as_ref();
            if has_new_resource && self.editor.jump.is_none() {
                self.tabs.chosen = None;
            }
            if let Some(span) = fault
                && fault != self.followed_fault.as_ref()
            {
                self.go_to(span);
            }
        }
        self.followed_resource = name.cloned();
        self.followed_fault = fault.cloned();
    }

    fn show_code(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        focus: &mut Focus,
        file: &Arc<SourceFile>,
        trace: Option<&Trace>,
        output: &mut PanelOutput,
    ) {
        let shown_hits = trace.map_or(0, |trace| variables::shown_hits(trace, focus));
        let sites_by_line = trace.map(|trace| sites_by_line(trace, file, shown_hits)).unwrap_or_default();
        let places = model.faults.iter().filter_map(|fault| fault.place());
        let marks = Marks {
            faults: places.filter(|span| lines_agree(&span.file, file)).collect(),
            found: self.find.matches(),
            annotated: sites_by_line.keys().copied().collect(),
        };
        let annotate = |ui: &mut Ui, line: usize| {
            let Some(trace) = trace else { return };
            for site in &sites_by_line[&line] {
                if variables::show_chip(ui, trace, *site, shown_hits, focus).clicked() {
                    focus.toggle_instrument(Instrument::Variable(trace.sites()[*site].variable()));
                }
            }
        };
        if let Some((text, gesture)) = self.editor.show(ui, file, &marks, annotate) {
            // The file stays in view even if this edit takes it out of the pass, as a half-typed `#include` can.
            self.tabs.chosen = Some(file.path.clone());
            output.ask(Command::Edit(Edit::Change { shown: file.clone(), text, gesture }));
        }
    }
}

/// Returns the sites of `file` that have run within the first `shown_hits` hits, by their line.
fn sites_by_line(trace: &Trace, file: &SourceFile, shown_hits: usize) -> BTreeMap<usize, Vec<usize>> {
    let mut lines: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, site) in trace.sites().iter().enumerate() {
        let has_run = trace.hits_by_site[index].first().is_some_and(|first| *first < shown_hits);
        if has_run && lines_agree(&site.span.file, file) {
            lines.entry(site.span.line()).or_default().push(index);
        }
    }
    lines
}

/// Shows the first fault, or else the pinned pixel. Returns a place to scroll to.
fn show_foot(
    ui: &mut Ui,
    model: &Model,
    focus: &mut Focus,
    trace: Option<&Trace>,
    output: &mut PanelOutput,
) -> Option<Span> {
    if model.work.documents.unsaved().any(|document| !document.is_on_disk()) {
        ui.weak("This sketch has no folder. Saving makes a copy of it, with your changes.");
    }
    let Some(fault) = model.faults.first() else {
        let resource = focus.resource(model)?;
        return variables::show(ui, model, focus, resource, trace, output);
    };
    let is_clicked = ui.link(RichText::new(&fault.message).color(theme::ERROR)).clicked();
    if is_clicked { fault.place().cloned() } else { None }
}

fn show_conflict(ui: &mut Ui, model: &Model, file: &SourceFile, output: &mut PanelOutput) {
    if !model.work.documents.get(&file.path).is_some_and(|document| document.is_in_conflict) {
        return;
    }
    theme::card(theme::WARNING).inner_margin(8).show(ui, |ui| {
        let name = tabs::file_name(&file.path);
        ui.colored_label(theme::WARNING, format!("{name} has changed on disk, under your unsaved text."));
        ui.horizontal_wrapped(|ui| {
            if ui.button("Save mine over it").clicked() {
                output.ask(Command::Edit(Edit::Overwrite(file.path.clone())));
            }
            if ui.button("Drop mine and load it").clicked() {
                output.ask(Command::Edit(Edit::Revert(file.path.clone())));
            }
        });
    });
}
