//! The bar under the picture: the timeline, and under that the transport's buttons and the readings.

mod canvas;
mod clock;
mod command;
mod lane;
mod tempo;
mod timeline;

use egui::{Color32, Popup, PopupCloseBehavior, Rect, Response, RichText, Shape, Stroke, Ui, Vec2, vec2};

pub use canvas::SHAPES;
pub use clock::{SPEEDS, seconds_field};
pub use command::{TimeCommand, TimeState};
pub use lane::paint_key;
pub use tempo::paint_meter;

use super::model::{Command, Model, PanelOutput, PlayState};
use super::shortcuts::{Shortcut, hint};
use super::viewport::Viewport;
use super::{theme, widgets};

const BUTTON_ROW_HEIGHT: f32 = 32.0;
const BUTTON: Vec2 = vec2(26.0, 24.0);
/// A lesser reading is left out when less room than this remains.
const ROOM_FOR_READING: f32 = 110.0;

const CAPS: [(&str, Option<f64>); 4] =
    [("None", None), ("60 fps", Some(60.0)), ("30 fps", Some(30.0)), ("15 fps", Some(15.0))];

/// One part of a button's icon, with its distance from the button's middle.
#[derive(Clone, Copy)]
enum IconPart {
    Bar(f32),
    Back(f32),
    Forward(f32),
}

pub fn height(model: &Model) -> f32 {
    timeline::height(model) + BUTTON_ROW_HEIGHT
}

/// Returns the shortcut of any button that was clicked.
pub fn show(ui: &mut Ui, model: &Model, viewport: &Viewport, output: &mut PanelOutput) -> Option<Shortcut> {
    let room = ui.max_rect();
    let (above, below) = room.split_top_bottom_at_y(room.bottom() - BUTTON_ROW_HEIGHT);
    timeline::show(&mut widgets::part(ui, "timeline and keys", above), model, output);

    let row = widgets::part(ui, "transport buttons", below).horizontal_centered(|ui| {
        let mut clicked = show_buttons(ui, model);
        ui.add_space(6.0);
        clock::show(ui, model, output);
        tempo::show(ui, model, output);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            canvas::show(ui, model, output);
            show_frame_rate(ui, model, output);
            warn_of_software(ui, model);
            show_frame_number(ui, &model.playback);
            clicked = show_magnification(ui, viewport).or(clicked);
            show_reload_time(ui, &model.playback);
        });
        clicked
    });
    row.inner
}

fn show_buttons(ui: &mut Ui, model: &Model) -> Option<Shortcut> {
    use IconPart::{Back, Bar, Forward};

    let play_or_pause: (_, _, &[IconPart]) = if model.playback.is_paused {
        ("Play", Shortcut::Pause, &[Forward(1.0)])
    } else {
        ("Pause", Shortcut::Pause, &[Bar(-2.5), Bar(2.5)])
    };
    let buttons: [(&str, Shortcut, &[IconPart]); 4] = [
        ("Restart", Shortcut::Restart, &[Bar(-7.5), Back(-2.5), Back(4.5)]),
        ("Step back", Shortcut::StepBack, &[Back(-2.0), Bar(4.5)]),
        play_or_pause,
        ("Step", Shortcut::StepForward, &[Bar(-4.5), Forward(2.0)]),
    ];
    ui.spacing_mut().item_spacing.x = 2.0;
    let mut clicked = None;
    for (label, shortcut, icon) in buttons {
        let response = widgets::custom_button(ui, BUTTON, label).on_hover_text(hint(ui, shortcut));
        paint_icon(ui, &response, icon);
        if response.clicked() {
            clicked = Some(shortcut);
        }
    }

    let record = widgets::custom_button(ui, BUTTON, "Record").on_hover_text(hint(ui, Shortcut::Record));
    let is_recording = model.activity.is_recording;
    let fill = if is_recording { theme::ERROR } else { Color32::TRANSPARENT };
    let edge = if is_recording || record.hovered() { theme::ERROR } else { theme::TEXT };
    ui.painter().circle(record.rect.center(), 4.5, fill, Stroke::new(1.5, edge));
    if record.clicked() { Some(Shortcut::Record) } else { clicked }
}

fn paint_icon(ui: &Ui, button: &Response, icon: &[IconPart]) {
    if button.hovered() {
        ui.painter().rect_filled(button.rect, 4, theme::RAISED);
    }
    let centre = |offset: f32| button.rect.center() + vec2(offset, 0.0);
    let triangle = |offset: f32, tip: f32| {
        let corners = [vec2(-tip, -1.25 * tip), vec2(tip, 0.0), vec2(-tip, 1.25 * tip)];
        Shape::convex_polygon(corners.map(|corner| centre(offset) + corner).into(), theme::TEXT, Stroke::NONE)
    };
    for part in icon {
        ui.painter().add(match *part {
            IconPart::Bar(offset) => {
                Shape::rect_filled(Rect::from_center_size(centre(offset), vec2(2.5, 10.0)), 0, theme::TEXT)
            }
            IconPart::Back(offset) => triangle(offset, -4.0),
            IconPart::Forward(offset) => triangle(offset, 4.0),
        });
    }
}

/// Adds a reading that can be clicked.
fn reading(ui: &mut Ui, text: String) -> Response {
    let button = egui::Button::new(RichText::new(text).monospace().weak()).frame_when_inactive(false);
    ui.add(button.sense(egui::Sense::CLICK))
}

/// Returns the menu behind a reading. It stays open while its fields are used, and those keep their frames.
fn settings_menu(button: &Response) -> Popup<'_> {
    Popup::menu(button)
        .style(egui::style::StyleModifier::default())
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
}

fn show_frame_rate(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    let playback = &model.playback;
    let rate = match playback.frames_per_sec {
        _ if playback.is_paused => " paused".into(),
        _ if playback.is_still => "  still".into(),
        fps @ ..9.5 => format!("{fps:.1} fps"),
        fps => format!("{fps:>3.0} fps"),
    };
    let title = format!("Frame-rate cap, on {}", model.desktop.adapter);
    Popup::menu(&reading(ui, rate).on_hover_text(&title)).show(|ui| {
        ui.weak(title);
        for (label, max_fps) in CAPS {
            if ui.selectable_label(max_fps == playback.max_fps, label).clicked() {
                output.ask(Command::SetMaxFps(max_fps));
            }
        }
    });
}

fn show_frame_number(ui: &mut Ui, playback: &PlayState) {
    if ui.available_width() >= ROOM_FOR_READING {
        let frame = playback.moment.map_or(0, |moment| moment.frame);
        ui.label(RichText::new(format!(" frame {frame:<5}")).monospace().weak());
    }
}

/// Says how large the view shows the texels. A click goes to one texel a pixel, or back to the whole picture.
fn show_magnification(ui: &mut Ui, viewport: &Viewport) -> Option<Shortcut> {
    let shortcut = if viewport.pan_zoom.is_fitted() { Shortcut::ActualSize } else { Shortcut::Fit };
    if ui.available_width() < ROOM_FOR_READING {
        return None;
    }
    let button = reading(ui, format!("view {:.0}%", 100.0 * viewport.magnification?));
    button.on_hover_text(hint(ui, shortcut)).clicked().then_some(shortcut)
}

fn warn_of_software(ui: &mut Ui, model: &Model) {
    if model.desktop.is_software && ui.available_width() >= ROOM_FOR_READING {
        let help =
            format!("{} draws on the processor, so sketches run far slower than on a GPU", model.desktop.adapter);
        ui.add_space(8.0);
        ui.label(RichText::new("software").monospace().color(theme::WARNING)).on_hover_text(help);
        ui.add_space(8.0);
    }
}

fn show_reload_time(ui: &mut Ui, playback: &PlayState) {
    if let Some(took) = playback.reload_took
        && ui.available_width() >= 1.5 * ROOM_FOR_READING
    {
        ui.add_space(8.0);
        ui.label(RichText::new(format!("reload {:.0} ms", took.as_secs_f64() * 1e3)).monospace().weak());
    }
}
