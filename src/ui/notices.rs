//! Errors, warnings and messages, which float over the picture so that it never changes size for them.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, Color32, Rect, Ui, vec2};

use super::model::Model;
use super::theme;
use crate::diagnostic::Diagnostic;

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

pub fn show(ui: &Ui, room: Rect, model: &Model, with_warnings: bool) {
    let area = |name: &str, pivot: Align2| {
        egui::Area::new(egui::Id::unique(name))
            .pivot(pivot)
            .fixed_pos(pivot.pos_in_rect(&room.shrink(10.0)))
            .fade_in(false)
    };
    let warnings = model
        .warnings
        .iter()
        .filter(|_| with_warnings && model.faults.is_empty())
        .map(|warning| (warning, theme::WARNING));
    let listed: Vec<(&Diagnostic, Color32)> =
        model.faults.iter().map(|fault| (*fault, theme::ERROR)).chain(warnings).collect();
    if let Some((_, color)) = listed.first() {
        let is_running = !model.surfaces.is_empty();
        area("diagnostics", if is_running { Align2::LEFT_BOTTOM } else { Align2::CENTER_CENTER }).show(
            ui.ctx(),
            |ui| {
                theme::card(color.gamma_multiply(0.6)).show(ui, |ui| {
                    let most = (room.size() * vec2(1.0, if is_running { TALLEST } else { 1.0 }) - vec2(42.0, 30.0))
                        .max(vec2(40.0, 20.0));
                    ui.set_max_size(most);
                    egui::ScrollArea::vertical().max_height(most.y).min_scrolled_height(most.y).show(ui, |ui| {
                        for (diagnostic, color) in &listed {
                            ui.add(egui::Label::new(styled(diagnostic, *color)).wrap().selectable(true));
                        }
                        if !model.faults.is_empty() {
                            ui.weak(if is_running {
                                "The picture is the last good one."
                            } else {
                                "Save a fix and it will start."
                            });
                        }
                    });
                });
            },
        );
    }
    if let Some(message) = model.message {
        area("message", Align2::CENTER_TOP).interactable(false).show(ui.ctx(), |ui| {
            ui.set_max_width(room.width() - 42.0);
            theme::card(theme::LINE).show(ui, |ui| ui.label(message));
        });
    }
}
