//! Errors, warnings, notes and passing messages. They float over the view, so that nothing moves for them.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, Color32, Rect, Ui, vec2};

use super::model::{Command, Edit, Model, PanelOutput};
use super::{theme, widgets};
use crate::base::diagnostic::{Diagnostic, Severity, Span};

/// A card may cover this share of the height of a running picture.
const TALLEST_SHARE: f32 = 0.4;
const WIDEST_SHARE_OVER_CODE: f32 = 0.6;

/// Returns an area that floats in a corner of `room`, or in the middle of it or of one of its sides.
pub fn floating(name: &str, pivot: Align2, room: Rect) -> egui::Area {
    egui::Area::new(egui::Id::unique(name)).pivot(pivot).fixed_pos(pivot.pos_in_rect(&room.shrink(10.0))).fade_in(false)
}

pub fn color_of(severity: Severity) -> Color32 {
    match severity {
        Severity::Error => theme::ERROR,
        Severity::Warning => theme::WARNING,
        Severity::Note => theme::ACCENT,
    }
}

/// Has a screen reader say a label when it appears or changes.
fn announce(label: &egui::Response) {
    label.ctx.accesskit_node_builder(label.id, |node| node.set_live(egui::accesskit::Live::Polite));
}

/// Shows what has just happened, and with `mentions_compile` a compile that is taking long.
pub fn show_messages(ui: &Ui, room: Rect, model: &Model, mentions_compile: bool) {
    let mut messages: Vec<(String, Color32)> = Vec::new();
    if mentions_compile && let Some(spent) = model.playback.long_compile {
        let text = match spent.as_secs() {
            0 => "Compiling…".into(),
            secs => format!("Compiling… {secs} s"),
        };
        messages.push((text, theme::LINE));
    }
    for toast in model.toasts {
        messages.push((toast.text.clone(), if toast.is_fault { theme::ERROR } else { theme::LINE }));
    }
    if messages.is_empty() {
        return;
    }
    floating("messages", Align2::CENTER_TOP, room).interactable(false).order(egui::Order::Tooltip).show(
        ui.ctx(),
        |ui| {
            ui.set_max_width((room.width() - 42.0).max(40.0));
            for (text, edge) in messages {
                theme::card(edge).show(ui, |ui| announce(&ui.label(text)));
            }
        },
    );
}

/// The card of diagnostics. Errors always show on it, and the rest while the user has it open.
#[derive(Default)]
pub struct DiagnosticsCard {
    /// This is the kind that the user has asked to see.
    pub opened: Option<Severity>,
    /// The code lies over the picture, from its left edge, so the card keeps to the right.
    pub is_over_code: bool,
    warning_count: usize,
    /// Each diagnostic is kept with its text, which is slow to make.
    listed: Vec<(Diagnostic, LayoutJob)>,
}

impl DiagnosticsCard {
    pub fn toggle(&mut self, severity: Severity) {
        self.opened = if self.opened == Some(severity) { None } else { Some(severity) };
    }

    /// Opens the card for a new warning. A note never opens it.
    pub fn notice_warnings(&mut self, model: &Model) {
        let count = model.remarks_of(Severity::Warning).count();
        if count > self.warning_count {
            self.opened = Some(Severity::Warning);
        }
        self.warning_count = count;
    }

    /// Returns a place that the user wants to see in the source pane.
    pub fn show(
        &mut self,
        ui: &Ui,
        room: Rect,
        model: &Model,
        has_panels: bool,
        output: &mut PanelOutput,
    ) -> Option<Span> {
        let wanted: Vec<&Diagnostic> = match self.opened {
            Some(severity) if has_panels && model.faults.is_empty() => model.remarks_of(severity).collect(),
            _ => model.faults.iter().collect(),
        };
        if !wanted.iter().copied().eq(self.listed.iter().map(|(diagnostic, _)| diagnostic)) {
            self.listed = wanted.iter().map(|diagnostic| ((*diagnostic).clone(), styled(diagnostic))).collect();
        }
        let edge = color_of(wanted.first()?.severity).gamma_multiply(0.6);

        let is_running = !model.resources.is_empty();
        let (pivot, share) = match (self.is_over_code, is_running) {
            (true, _) => (Align2::RIGHT_BOTTOM, vec2(WIDEST_SHARE_OVER_CODE, TALLEST_SHARE)),
            (false, true) => (Align2::LEFT_BOTTOM, vec2(1.0, TALLEST_SHARE)),
            (false, false) => (Align2::CENTER_CENTER, vec2(1.0, 1.0)),
        };
        let most = (room.size() * share - vec2(42.0, 30.0)).max(vec2(40.0, 20.0));
        let mut place = None;
        floating("diagnostics", pivot, room).show(ui.ctx(), |ui| {
            theme::card(edge).show(ui, |ui| {
                ui.set_max_size(most);
                egui::ScrollArea::vertical().max_height(most.y).min_scrolled_height(most.y).show(ui, |ui| {
                    place = self.show_list(ui, output);
                    if model.faults.is_empty() {
                        return;
                    }
                    ui.weak(if is_running {
                        "The picture is the last good one."
                    } else {
                        "Save a fix and it will start. S opens an editor here."
                    });
                });
            });
        });
        place
    }

    fn show_list(&self, ui: &mut Ui, output: &mut PanelOutput) -> Option<Span> {
        let mut place = None;
        for (diagnostic, text) in &self.listed {
            announce(&ui.add(egui::Label::new(text.clone()).wrap().selectable(true)));
            let Some(span) = diagnostic.place().filter(|span| !span.file.is_generated()) else { continue };
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 18.0;
                if ui.link(format!("Go to line {}", span.line())).clicked() {
                    place = Some(span.clone());
                }
                if span.file.is_on_disk() && ui.link("Open in my editor").clicked() {
                    output.ask(Command::Edit(Edit::OpenElsewhere { path: span.file.path.clone(), line: span.line() }));
                }
            });
        }
        place
    }
}

/// Shows what each dropped file feeds, and offers to keep them. Returns whether the user wants that.
pub fn offer_to_keep_dropped(ui: &Ui, room: Rect, model: &Model, output: &mut PanelOutput) -> bool {
    if model.work.dropped.is_empty() {
        return false;
    }
    let mut keeps = false;
    floating("dropped", Align2::RIGHT_BOTTOM, room).show(ui.ctx(), |ui| {
        theme::card(theme::LINE).show(ui, |ui| {
            ui.set_max_width(320.0);
            for dropped in &model.work.dropped {
                ui.label(format!("{} until the sketch is closed.", dropped.describe()));
            }
            ui.horizontal(|ui| {
                let help = "Copy it into the sketch's folder, and name it in sketch.toml in place of what is there";
                keeps = ui.add(widgets::main_button("Keep in the sketch")).on_hover_text(help).clicked();
                if ui.button("Only for now").clicked() {
                    output.ask(Command::ForgetDropped);
                }
            });
        });
    });
    keeps
}

/// Colours the text that the terminal gets.
fn styled(diagnostic: &Diagnostic) -> LayoutJob {
    let color = color_of(diagnostic.severity);
    let mut job = LayoutJob::default();
    let mut add = |text: &str, color| job.append(text, 0.0, TextFormat::simple(theme::MONO, color));
    for (index, line) in diagnostic.to_string().split_inclusive('\n').enumerate() {
        let gutter = line.split_once('|').map(|(gutter, _)| gutter);
        let gutter = gutter.filter(|gutter| gutter.trim().chars().all(|character| character.is_ascii_digit()));
        if index == 0 {
            add(line, color);
        } else if let Some(gutter) = gutter {
            // A line with a number is the author's, and one with none holds the marks under it.
            let (margin, rest) = line.split_at(gutter.len() + 1);
            add(margin, theme::MUTED);
            add(rest, if gutter.trim().is_empty() { color } else { theme::TEXT });
        } else if line.trim_start().starts_with("-->") {
            add(line, theme::ACCENT);
        } else {
            add(line, theme::MUTED);
        }
    }
    job
}
