//! The set's section of the dock: what the audience sees, and a row for each sketch.

mod state;

use egui::{Button, Color32, DragValue, Rect, RichText, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

pub use state::{Cue, OutputPlace, SetCommand, SetMember, SetState, Transition};

use super::model::PanelOutput;
use super::shortcuts::{Shortcut, hint};
use super::{theme, widgets};
use crate::runtime::inspect::{Picture, PlaneRef};

const MONITOR: Vec2 = vec2(96.0, 54.0);
const THUMBNAIL: Vec2 = vec2(60.0, 34.0);
/// This is the room for a row's two buttons.
const BUTTONS_WIDTH: f32 = 88.0;
/// A mixing desk marks what is on air in red.
const ON_AIR: Color32 = Color32::from_rgb(255, 69, 84);

pub fn show(ui: &mut Ui, set: &SetState, output: &mut PanelOutput) {
    ui.horizontal_top(|ui| {
        let (rect, monitor) = ui.allocate_exact_size(MONITOR, Sense::HOVER);
        paint_monitor(ui, rect, SetState::output_plane(), set.output_px, theme::LINE);
        monitor.on_hover_text("What the audience sees");
        ui.vertical(|ui| {
            ui.horizontal(|ui| show_output_buttons(ui, set, output));
            ui.horizontal(|ui| show_times(ui, set, output));
        });
    });
    for (index, member) in set.members.iter().enumerate() {
        ui.push_id(member.id, |ui| ui.horizontal(|ui| show_row(ui, set, index, output)));
    }
    if ui.add(plain_button("Add a sketch…")).clicked() {
        output.run(Shortcut::AddToSet);
    }
}

/// Shows what the audience sees, with no tools. Returns where it is.
pub fn show_output(ui: &Ui, size_px: [u32; 2]) -> Rect {
    let rect = widgets::fitted(ui.max_rect(), size_px);
    ui.painter().rect_filled(ui.max_rect(), 0, Color32::BLACK);
    widgets::paint_picture(ui, rect, Picture::whole(SetState::output_plane()));
    rect
}

/// Lists the places that the output window can go, each with its command.
pub fn output_places(set: &SetState) -> Vec<(String, SetCommand)> {
    let mut places = Vec::new();
    for (number, name) in (1_u32..).zip(&set.monitors) {
        places.push((format!("Fill monitor {number}: {name}"), Some(OutputPlace::Monitor(number.to_string()))));
    }
    places.push(("In an ordinary window".into(), Some(OutputPlace::Window(OutputPlace::USUAL_WINDOW_PX))));
    if set.has_output_window {
        places.push(("Close the output window".into(), None));
    }
    places.into_iter().map(|(title, place)| (title, SetCommand::PlaceOutput(place))).collect()
}

pub fn list_output_places(ui: &mut Ui, set: &SetState, output: &mut PanelOutput) {
    for (title, command) in output_places(set) {
        if ui.button(title).clicked() {
            output.ask_set(command);
        }
    }
}

/// These buttons take no keyboard focus, so that Space and Enter never press one again in the middle of a show.
fn plain_button<'a>(text: impl Into<egui::WidgetText>) -> Button<'a> {
    Button::new(text.into()).sense(Sense::CLICK)
}

fn show_output_buttons(ui: &mut Ui, set: &SetState, output: &mut PanelOutput) {
    ui.spacing_mut().item_spacing.x = 4.0;
    let mut blackout = plain_button("Blackout");
    if set.is_blacked_out {
        blackout = blackout.fill(ON_AIR);
    }
    if ui.add(blackout).on_hover_text(hint(ui, Shortcut::Blackout)).clicked() {
        output.ask_set(SetCommand::ToggleBlackout);
    }
    let button = ui.add(plain_button("Output").selected(set.has_output_window));
    egui::Popup::menu(&button).show(|ui| list_output_places(ui, set, output));
}

fn show_times(ui: &mut Ui, set: &SetState, output: &mut PanelOutput) {
    ui.spacing_mut().item_spacing.x = 4.0;
    let mut fade_secs = set.fade_secs;
    let field = DragValue::new(&mut fade_secs).range(0.0..=SetState::LONGEST_FADE_SECS).speed(0.02);
    if ui.add(field.max_decimals(2).prefix("Fade ").suffix(" s")).accessible_name("Fade time").changed() {
        output.ask_set(SetCommand::SetFadeSecs(fade_secs));
    }
    if let Some(secs) = set.soundtrack_secs {
        let whole_secs = secs as u64;
        let clock = ui.add(plain_button(format!("{}:{:02}", whole_secs / 60, whole_secs % 60)));
        let label = "Play the sound from its start";
        if clock.accessible_name(label).on_hover_text(label).clicked() {
            output.ask_set(SetCommand::RewindSoundtrack);
        }
    }
}

fn show_row(ui: &mut Ui, set: &SetState, index: usize, output: &mut PanelOutput) {
    let member = &set.members[index];
    let title = &member.title;
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.spacing_mut().button_padding.x = 6.0;
    let size = vec2((ui.available_width() - BUTTONS_WIDTH).max(THUMBNAIL.x), THUMBNAIL.y);
    let row = widgets::custom_button(ui, size, &format!("Edit {title}"));
    if set.edited == index || row.hovered() {
        ui.painter().rect_filled(row.rect, 4, theme::RAISED);
    }
    paint_member(ui, row.rect, set, index);
    egui::Popup::context_menu(&row).show(|ui| {
        if ui.button("Remove from the set").clicked() {
            output.ask_set(SetCommand::Remove(index));
        }
    });
    if row.on_hover_text("Click to preview and edit it, or right-click to remove it").clicked() {
        output.ask_set(SetCommand::Edit(Cue::Index(index)));
    }

    let can_play = member.picture_px.is_some() && set.on_air != Some(index);
    for (verb, transition) in [("Cut", Transition::Cut), ("Fade", Transition::Fade)] {
        let button = ui.add_enabled(can_play, plain_button(RichText::new(verb).small()));
        if button.accessible_name(format!("{verb} to {title}")).clicked() {
            output.ask_set(SetCommand::Play(Cue::Index(index), transition));
        }
    }
}

fn paint_member(ui: &Ui, row: Rect, set: &SetState, index: usize) {
    let member = &set.members[index];
    let (status, color) = match member.picture_px {
        None if member.has_fault => ("Has an error", theme::ERROR),
        None => ("Loading…", theme::MUTED),
        Some(_) if set.on_air == Some(index) => ("ON AIR", ON_AIR),
        Some(_) if member.has_fault => ("Has an error", theme::WARNING),
        Some(_) if set.edited == index => ("Preview", theme::ACCENT),
        Some(_) => ("Ready", theme::MUTED),
    };
    let thumbnail = Rect::from_min_size(row.min, THUMBNAIL);
    let edge = if color == theme::MUTED { theme::LINE } else { color };
    paint_monitor(ui, thumbnail, SetMember::plane(member.id), member.picture_px, edge);

    let corner = thumbnail.right_top() + vec2(7.0, 1.0);
    let width = (row.right() - corner.x - 2.0).max(0.0);
    let name = format!("{}  {}{}", index + 1, member.title, if member.has_unsaved_work { " •" } else { "" });
    widgets::paint_line(ui, corner, width, &name, theme::BODY, theme::TEXT);
    widgets::paint_line(ui, corner + vec2(0.0, 17.0), width, status, theme::SMALL, color);
    if member.level > 0.0 && member.level < 1.0 {
        let bar = Rect::from_min_size(egui::pos2(corner.x, row.bottom() - 2.0), vec2(width * member.level, 2.0));
        ui.painter().rect_filled(bar, 1, ON_AIR);
    }
}

fn paint_monitor(ui: &Ui, room: Rect, plane: PlaneRef, size_px: Option<[u32; 2]>, edge: Color32) {
    ui.painter().rect_filled(room, 0, Color32::BLACK);
    if let Some(size_px) = size_px {
        widgets::paint_picture(ui, widgets::fitted(room, size_px), Picture::whole(plane));
    }
    ui.painter().rect_stroke(room, 0, Stroke::new(1.5, edge), StrokeKind::Inside);
}
