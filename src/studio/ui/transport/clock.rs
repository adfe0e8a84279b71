//! The time that can be typed, the speed, and the menu of the duration and the loop.

use egui::{DragValue, RichText, Ui};

use super::{TimeCommand, reading, settings_menu};
use crate::runtime::input::clock::LiveClock;
use crate::runtime::live::Aim;
use crate::studio::ui::model::{Command, Model, PanelOutput};
use crate::studio::ui::{theme, widgets};

pub const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
/// A duration that is turned on starts as this.
const USUAL_DURATION_SECS: f64 = 8.0;
const LONGEST_SECS: f64 = 86_400.0;

/// Reads `90`, `90 s` or `1:30`.
fn parse_time(text: &str) -> Option<f64> {
    let mut secs = 0.0;
    for part in text.trim().trim_end_matches('s').split(':') {
        secs = 60.0 * secs + part.trim().replace(',', ".").parse::<f64>().ok()?;
    }
    secs.is_finite().then_some(secs)
}

/// Returns a field for a number of seconds, which takes what is typed when that is entered.
pub fn seconds_field(secs: &mut f64) -> DragValue<'_> {
    let field = DragValue::new(secs).range(0.0..=LONGEST_SECS).clamp_existing_to_range(false).speed(0.02);
    field.suffix(" s").max_decimals(3).custom_parser(parse_time).update_while_editing(false)
}

pub fn show(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    show_time(ui, model, output);
    show_speed(ui, model, output);

    let time = &model.playback.time;
    let text = match (time.loop_secs, model.program.plan.duration_secs) {
        (Some([start, end]), _) => format!("loop {}–{}", widgets::number(start, 5), widgets::number(end, 5)),
        (None, Some(duration)) => format!("loop {} s", widgets::number(duration, 6)),
        (None, None) => "no loop".into(),
    };
    let button = reading(ui, text).on_hover_text("The sketch's duration, and a range to go round while you work");
    settings_menu(&button).show(|ui| show_loop_menu(ui, model, output));
}

fn show_time(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    let shown_secs = model.playback.time.destination_secs;
    let mut secs = shown_secs;
    let field = ui.scope(|ui| {
        ui.style_mut().drag_value_text_style = egui::TextStyle::Monospace;
        ui.spacing_mut().interact_size.x = 76.0;
        ui.add(seconds_field(&mut secs).fixed_decimals(2))
    });
    let field = field.inner.accessible_name("Time").on_hover_text("Click to type a time, such as 2.5 or 1:30");
    if field.gained_focus() {
        output.ask(Command::Time(TimeCommand::SetPaused(true)));
    }
    // A field that is left as it was gives back the time that it showed, which is rounded.
    if field.changed() && (secs - shown_secs).abs() > 0.005 {
        let aim = if field.dragged() { Aim::Near } else { Aim::Exact };
        output.ask(Command::Time(TimeCommand::StopAt(secs, aim)));
    }
}

fn show_speed(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    let mut speed = model.playback.time.speed;
    let color = if speed == 1.0 { theme::MUTED } else { theme::ACCENT };
    let text = RichText::new(format!("{}×", widgets::number(speed, 5))).monospace().color(color);
    let button = ui.add(egui::Button::new(text).frame_when_inactive(false).sense(egui::Sense::CLICK));
    settings_menu(&button.on_hover_text("Speed")).show(|ui| {
        let title = ui.weak("Speed, which exports leave out");
        ui.horizontal(|ui| {
            for choice in SPEEDS {
                if ui.selectable_value(&mut speed, choice, format!("{choice}×")).clicked() {
                    ui.close();
                }
            }
            ui.add(DragValue::new(&mut speed).range(LiveClock::SPEED_RANGE).speed(0.01)).labelled_by(title.id);
        });
    });
    if speed != model.playback.time.speed {
        output.ask(Command::Time(TimeCommand::SetSpeed(speed)));
    }
}

fn show_loop_menu(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    let time = &model.playback.time;
    let duration_secs = model.program.plan.duration_secs;
    ui.horizontal(|ui| {
        let mut is_on = duration_secs.is_some();
        let mut secs = duration_secs.unwrap_or(USUAL_DURATION_SECS);
        let switch = ui.checkbox(&mut is_on, "Duration");
        let field = ui.add(seconds_field(&mut secs).range(0.01..=LONGEST_SECS)).labelled_by(switch.id);
        if switch.changed() || field.changed() {
            let is_on = is_on || field.changed();
            output.ask(Command::Time(TimeCommand::SetDuration(is_on.then_some(secs))));
        }
    });
    ui.weak("iTime goes round at the duration, and a clip is that long.");
    ui.separator();

    ui.horizontal(|ui| {
        let mut is_on = time.loop_secs.is_some();
        let from_here = [time.now_secs, (time.now_secs + 2.0).min(duration_secs.unwrap_or(f64::INFINITY))];
        let [mut start, mut end] = time.loop_secs.unwrap_or(from_here);
        let switch = ui.checkbox(&mut is_on, "Loop a range");
        let first = ui.add(seconds_field(&mut start)).accessible_name("Loop from");
        let last = ui.add(seconds_field(&mut end)).accessible_name("Loop to");
        let is_typed = first.changed() || last.changed();
        if first.changed() && end <= start {
            end = start + 1.0;
        }
        if switch.changed() || is_typed && start < end {
            output.ask(Command::Time(TimeCommand::SetLoop((is_on || is_typed).then_some([start, end]))));
        }
    });
    ui.weak("Or drag on the timeline with Shift held. It is not saved.");
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_time_is_typed_in_seconds_or_with_minutes() {
        let times = ["2.5", " 2,5 s", "1:30", "1:00:01", "", "inf", "1:x"].map(super::parse_time);
        assert_eq!(times, [Some(2.5), Some(2.5), Some(90.0), Some(3601.0), None, None, None]);
    }
}
