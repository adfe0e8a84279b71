//! The tempo's reading, and its menu: the bands' meters, the tap button, and where the beat comes from.

use std::time::Instant;

use egui::{DragValue, Rect, Sense, Ui, vec2};

use super::{TimeCommand, reading, settings_menu};
use crate::media::music::Music;
use crate::project::sketch::settings::{BPM_RANGE, Band, Tempo};
use crate::studio::ui::model::{Command, Model, PanelOutput};
use crate::studio::ui::shortcuts::{Shortcut, hint};
use crate::studio::ui::theme;

/// A fixed tempo starts as this when no beat has been found.
const USUAL_BPM: f64 = 120.0;

/// Shows nothing for a sketch that does not listen.
pub fn show(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    if model.program.plan.listening.is_none() {
        return;
    }
    let music = model.playback.time.music;
    let text = if music.bpm > 0.0 { format!("  {:.0} BPM", music.bpm) } else { "  music".into() };
    let button = reading(ui, text).on_hover_text("The bands, and where the beat comes from");
    let flash = if music.bpm > 0.0 { music.beat_pulse() } else { music.pulse };
    let lamp = theme::LINE.lerp_to_gamma(theme::ACCENT, flash as f32);
    ui.painter().circle_filled(button.rect.left_center() + vec2(11.0, 0.0), 3.5, lamp);
    settings_menu(&button).show(|ui| {
        ui.set_width(270.0);
        show_meters(ui, &music);
        ui.separator();
        show_sources(ui, model, output);
    });
}

/// Paints a bar that is filled to `level`.
pub fn paint_meter(ui: &Ui, bar: Rect, level: f64) {
    ui.painter().rect_filled(bar, 1, theme::LINE);
    ui.painter().rect_filled(bar.with_max_x(bar.left() + bar.width() * level as f32), 1, theme::ACCENT);
}

fn show_meters(ui: &mut Ui, music: &Music) {
    for band in Band::ALL {
        let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), 12.0), Sense::hover());
        ui.painter().text(row.left_center(), egui::Align2::LEFT_CENTER, band.name(), theme::SMALL, theme::MUTED);
        paint_meter(ui, row.with_min_x(row.left() + 56.0).shrink2(vec2(0.0, 4.0)), music.level(band));
    }
}

fn show_sources(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    let time = &model.playback.time;
    let saved = model.program.sketch.settings.tempo;
    let is_tapped = time.has_wall_beat && saved != Some(Tempo::MidiClock);
    let mut choose = |tempo| output.ask(Command::Time(TimeCommand::SetTempo(tempo)));

    let is_heard = saved.is_none() && !is_tapped;
    let sureness = format!("Beat from the sound, {:.0}% sure", 100.0 * time.music.confidence);
    if ui.radio(is_heard, if is_heard { &sureness } else { "Beat from the sound" }).clicked() {
        choose(None);
    }
    if ui.radio(saved == Some(Tempo::MidiClock), "MIDI clock").clicked() {
        choose(Some(Tempo::MidiClock));
    }
    ui.horizontal(|ui| {
        let mut bpm = if time.music.bpm > 0.0 { (time.music.bpm * 10.0).round() / 10.0 } else { USUAL_BPM };
        let fixed = ui.radio(matches!(saved, Some(Tempo::Fixed(_))) && !is_tapped, "Fixed");
        let field = DragValue::new(&mut bpm).range(BPM_RANGE).clamp_existing_to_range(false).speed(0.2);
        let field = ui.add(field.max_decimals(2).suffix(" BPM").update_while_editing(false));
        let field = field.accessible_name("Beats a minute");
        if fixed.clicked() || field.changed() {
            choose(Some(Tempo::Fixed(bpm.clamp(*BPM_RANGE.start(), *BPM_RANGE.end()))));
        }
    });
    ui.horizontal(|ui| {
        let tap = ui.add(egui::Button::new("Tap").min_size(vec2(80.0, 28.0))).on_hover_text(hint(ui, Shortcut::Tap));
        // A beat is where the button goes down. A screen reader only clicks.
        let is_pressed = tap.contains_pointer() && ui.input(|input| input.pointer.primary_pressed());
        if is_pressed || tap.clicked() && !tap.clicked_by(egui::PointerButton::Primary) {
            output.ask(Command::Time(TimeCommand::Tap(Instant::now())));
        }
        ui.weak(if is_tapped { "Choose Fixed to save it" } else { "Tap along to take over" });
    });
}
