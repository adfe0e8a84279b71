//! Errors, warnings and messages, which float over the picture so that it never changes size for them.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, Color32, Rect, Ui, vec2};

use super::model::{Answer, Command, Edit, Model, Output};
use super::{theme, widgets};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::studio::editor::Document;

/// The share of a running picture that a card may cover.
const TALLEST: f32 = 0.4;

/// The terminal's text, in colour.
fn styled(diagnostic: &Diagnostic, color: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    let mut add = |text: &str, color| job.append(text, 0.0, TextFormat::simple(theme::MONO, color));
    for (index, line) in diagnostic.to_string().split_inclusive('\n').enumerate() {
        match line.split_once('|').filter(|(gutter, _)| gutter.trim().chars().all(|c| c.is_ascii_digit())) {
            _ if index == 0 => add(line, color),
            Some((gutter, _)) => {
                let (margin, rest) = line.split_at(gutter.len() + 1);
                add(margin, theme::MUTED);
                add(rest, if gutter.trim().is_empty() { color } else { theme::TEXT });
            }
            None => add(line, if line.trim_start().starts_with("-->") { theme::ACCENT } else { theme::MUTED }),
        }
    }
    job
}

fn area(name: &str, pivot: Align2, room: Rect) -> egui::Area {
    egui::Area::new(egui::Id::unique(name)).pivot(pivot).fixed_pos(pivot.pos_in_rect(&room.shrink(10.0))).fade_in(false)
}

#[derive(Default)]
pub struct Notices {
    /// What is on the card, each with its text.
    listed: Vec<(Diagnostic, LayoutJob)>,
}

impl Notices {
    /// Returns a place to show in the source pane.
    pub fn show(
        &mut self,
        ui: &Ui,
        room: Rect,
        model: &Model,
        with_warnings: bool,
        output: &mut Output,
    ) -> Option<Span> {
        if let Some(message) = model.message {
            area("message", Align2::CENTER_TOP, room).interactable(false).show(ui.ctx(), |ui| {
                ui.set_max_width(room.width() - 42.0);
                theme::card(theme::LINE).show(ui, |ui| ui.label(message));
            });
        }
        let (is_running, color) =
            (!model.surfaces.is_empty(), if model.faults.is_empty() { theme::WARNING } else { theme::ERROR });
        let wanted = model
            .faults
            .iter()
            .copied()
            .chain(model.warnings.iter().filter(|_| with_warnings && model.faults.is_empty()));
        if !wanted.clone().eq(self.listed.iter().map(|(diagnostic, _)| diagnostic)) {
            self.listed = wanted.map(|diagnostic| (diagnostic.clone(), styled(diagnostic, color))).collect();
        }
        self.listed.first()?;
        let most =
            (room.size() * vec2(1.0, if is_running { TALLEST } else { 1.0 }) - vec2(42.0, 30.0)).max(vec2(40.0, 20.0));
        let mut place = None;
        area("diagnostics", if is_running { Align2::LEFT_BOTTOM } else { Align2::CENTER_CENTER }, room).show(
            ui.ctx(),
            |ui| {
                theme::card(color.gamma_multiply(0.6)).show(ui, |ui| {
                    ui.set_max_size(most);
                    egui::ScrollArea::vertical().max_height(most.y).min_scrolled_height(most.y).show(ui, |ui| {
                        for (diagnostic, text) in &self.listed {
                            ui.add(egui::Label::new(text.clone()).wrap().selectable(true));
                            place = diagnostic
                                .place()
                                .filter(|span| show_links(ui, span, output))
                                .cloned()
                                .or(place.take());
                        }
                        if !model.faults.is_empty() {
                            ui.weak(if is_running {
                                "The picture is the last good one."
                            } else {
                                "Save a fix and it will start. S opens an editor here."
                            });
                        }
                    });
                });
            },
        );
        place
    }
}

/// Returns whether to show `span` in the source pane.
fn show_links(ui: &mut Ui, span: &Span, output: &mut Output) -> bool {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 18.0;
        let is_clicked = !span.file.is_generated() && ui.link(format!("Go to line {}", span.line())).clicked();
        if span.file.path.is_file() && ui.link("Open in my editor").clicked() {
            output.commands.push(Command::Edit(Edit::Elsewhere(span.file.path.clone(), span.line())));
        }
        is_clicked
    });
    row.inner
}

pub fn ask_about_unsaved_text(ui: &Ui, model: &Model, output: &mut Output) {
    if !model.activity.is_leaving {
        return;
    }
    let mut answer = None;
    let stays_open = widgets::dialog(ui, "There is unsaved text", 400.0, |ui| {
        model.documents.unsaved().for_each(|document| drop(ui.monospace(document.text.path.display().to_string())));
        let obstacle = model.documents.unsaved().find_map(|document| match document {
            Document { is_on_disk: false, .. } => Some("It has no folder. To keep it, go back and choose Edit a copy."),
            Document { is_in_conflict: true, .. } => {
                Some("Its file has changed on disk. Go back to choose between them.")
            }
            _ => None,
        });
        obstacle.into_iter().for_each(|text| drop(ui.colored_label(theme::WARNING, text)));
        ui.horizontal(|ui| {
            let buttons = [
                (ui.add_enabled(obstacle.is_none(), widgets::main_button("Save")), Answer::Save),
                (ui.button("Discard it"), Answer::Discard),
                (ui.button("Go back"), Answer::Stay),
            ];
            answer = buttons.into_iter().find(|(button, _)| button.clicked()).map(|(_, answer)| answer);
        });
    });
    output.commands.extend(answer.or((!stays_open).then_some(Answer::Stay)).map(Command::Leave));
}
