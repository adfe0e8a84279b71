//! "What did my edit do?" The choice of a version to compare with, and the bar on the picture that says what is shown.

use std::time::Duration;

use egui::{Align2, ComboBox, RichText, Ui, vec2};

use super::focus::{Focus, VersionView};
use super::model::{Command, Model, PanelOutput};
use super::shortcuts::{Shortcut, hint};
use super::{theme, widgets};
use crate::runtime::inspect::{Comparing, Comparison, PlaneRef, VersionNote};

/// Asks for the chosen version, and returns its side of the picture of `plane`.
pub fn compared(
    model: &Model,
    focus: &Focus,
    plane: &PlaneRef,
    output: &mut PanelOutput,
) -> Option<(PlaneRef, Comparison)> {
    let view = focus.version?;
    output.queries.version = Some(view.note(model)?.number);
    Some((PlaneRef { is_of_compared_version: true, ..plane.clone() }, view.comparison))
}

/// Shows the bar, if a version is being compared or a paused painting could be done again.
///
/// Returns whether the pointer is on it.
pub fn show_bar(ui: &Ui, model: &Model, focus: &mut Focus, output: &mut PanelOutput) -> bool {
    let frame = model.playback.moment.map(|moment| moment.frame);
    let was_edited_here = model.findings.versions.first().is_some_and(|note| note.frame == frame);
    let offers_repaint = model.playback.is_paused
        && model.program.plan.carries_state()
        && (was_edited_here || model.playback.repaint.is_on);
    if focus.version.is_none() && !offers_repaint {
        return false;
    }
    let view = ui.max_rect();
    // With the code over the picture, the view is the whole window, and its foot is under the transport.
    let lift = if view.bottom() >= ui.ctx().content_rect().bottom() { 64.0 } else { 10.0 };
    let area = egui::Area::new(egui::Id::unique("versions")).pivot(Align2::CENTER_BOTTOM);
    let shown = area.fixed_pos(view.center_bottom() - vec2(0.0, lift)).show(ui.ctx(), |ui| {
        theme::card(theme::LINE).inner_margin(6).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            if focus.version.is_some() {
                ui.horizontal(|ui| show_comparison(ui, model, focus));
                show_progress(ui, model);
            }
            if offers_repaint {
                ui.horizontal(|ui| show_repaint_switch(ui, model, output));
            }
        });
    });
    shown.response.contains_pointer()
}

fn show_comparison(ui: &mut Ui, model: &Model, focus: &mut Focus) {
    let Some(view) = &mut focus.version else { return };
    if model.findings.versions.is_empty() {
        ui.weak("Make an edit, and the picture from before it will show here.");
    } else {
        ui.weak(if view.comparison == Comparison::Difference {
            "Now, against"
        } else {
            "Now on the left, and on the right"
        });
        choose_version(ui, model, view);
        choose_comparison(ui, &mut view.comparison);
    }
    if ui.button("Close").on_hover_text(hint(ui, Shortcut::CompareVersions)).clicked() {
        focus.version = None;
    }
}

fn choose_version(ui: &mut Ui, model: &Model, view: &mut VersionView) {
    const LAST: &str = "before the last edit";
    // The version may have dropped off the end of the list.
    if view.note(model).is_none() {
        view.number = None;
    }
    let chosen = view.number.and(view.note(model)).map_or(LAST.into(), |note| format!("before {}", note.next_edit));
    let choice = ComboBox::from_id_salt("version").width(170.0).truncate().selected_text(chosen).show_ui(ui, |ui| {
        ui.selectable_value(&mut view.number, None, LAST);
        for note in &model.findings.versions {
            ui.selectable_value(&mut view.number, Some(note.number), describe(note));
        }
    });
    choice.response.accessible_name("Version to compare with");
}

/// Adds the two buttons that choose how a pair of pictures is shown.
pub fn choose_comparison(ui: &mut Ui, comparison: &mut Comparison) {
    if widgets::toggle(ui, *comparison != Comparison::Difference, "Wipe").clicked() {
        *comparison = Comparison::Wipe(0.5);
    }
    if widgets::toggle(ui, *comparison == Comparison::Difference, "Difference").clicked() {
        *comparison = Comparison::Difference;
    }
}

fn describe(note: &VersionNote) -> String {
    let age = note.replaced_at.elapsed();
    let age = if age < Duration::from_secs(60) {
        format!("{} s", age.as_secs())
    } else {
        format!("{} min", age.as_secs() / 60)
    };
    format!("before {}, {age} ago", note.next_edit)
}

fn show_progress(ui: &mut Ui, model: &Model) {
    match &model.findings.comparing {
        // A slow frame that is about to be whole would only make this flicker.
        Some(Comparing::CatchingUp(share)) if *share < 0.97 => {
            ui.weak(format!("Playing that version up to this frame… {:.0}%", 100.0 * share));
        }
        Some(Comparing::Failed(fault)) => _ = ui.colored_label(theme::WARNING, &fault.message),
        _ => {}
    }
}

fn show_repaint_switch(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    let mut state = model.playback.repaint;
    let help = "Each change to the code or a control plays all that you did again, from the first frame. \
        Switch this off before you play on to have the old painting back.";
    let switch = ui
        .checkbox(&mut state.is_on, "Repaint from the start")
        .on_hover_text(format!("{}.\n{help}", hint(ui, Shortcut::Repaint)));
    if switch.clicked() {
        output.ask(Command::ToggleRepainting);
    }
    let status = match state.done_share {
        Some(share) => format!("Painting… {:.0}%", 100.0 * share),
        None if state.is_on => "Edits change the whole painting".into(),
        None => "Edits show on this frame only".into(),
    };
    ui.label(RichText::new(status).color(theme::MUTED));
}
