//! The bar under the picture: the transport's buttons, the timeline and the readings.

use egui::{Color32, Rect, Response, RichText, Shape, Stroke, Ui, Vec2, vec2};

use super::model::{Command, Model, PanelOutput, PlayState, Scale};
use super::shortcuts::{Shortcut, hint};
use super::viewport::Viewport;
use super::{theme, widgets};

pub const HEIGHT: f32 = 34.0;
const BUTTON: Vec2 = vec2(26.0, 24.0);
/// A reading is left out when less room than this remains, so that the timeline keeps some.
const ROOM_FOR_READING: f32 = 170.0;

const SCALES: [(&str, Scale); 5] = [
    ("Automatic", Scale::Automatic),
    ("200%", Scale::Fixed(2.0)),
    ("100%", Scale::Fixed(1.0)),
    ("50%", Scale::Fixed(0.5)),
    ("25%", Scale::Fixed(0.25)),
];
const CAPS: [(&str, Option<f64>); 4] =
    [("None", None), ("60 fps", Some(60.0)), ("30 fps", Some(30.0)), ("15 fps", Some(15.0))];

/// One part of a button's icon, with its distance from the button's middle.
#[derive(Clone, Copy)]
enum IconPart {
    Bar(f32),
    Back(f32),
    Forward(f32),
}

/// Returns the shortcut of any button that was clicked.
pub fn show(ui: &mut Ui, model: &Model, viewport: &Viewport, output: &mut PanelOutput) -> Option<Shortcut> {
    let playback = &model.playback;
    let row = ui.horizontal_centered(|ui| {
        let mut clicked = show_buttons(ui, model);
        ui.spacing_mut().item_spacing.x = 14.0;
        let time_secs = playback.moment.map_or(0.0, |moment| moment.time_secs);
        let frame = playback.moment.map_or(0, |moment| moment.frame);
        ui.monospace(format!("{time_secs:>8.2} s"));
        ui.label(RichText::new(format!("frame {frame:<5}")).monospace().weak());
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            show_settings(ui, model, output);
            warn_of_software(ui, model);
            clicked = show_magnification(ui, viewport).or(clicked);
            ui.spacing_mut().item_spacing.x = 14.0;
            show_reload_time(ui, playback);
            show_timeline(ui, playback, frame, output);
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

/// Adds a reading that can be clicked, if there is room for it.
fn reading(ui: &mut Ui, text: String) -> Option<Response> {
    let button = egui::Button::new(RichText::new(text).monospace().weak()).frame_when_inactive(false);
    (ui.available_width() >= ROOM_FOR_READING).then(|| ui.add(button.sense(egui::Sense::CLICK)))
}

/// Adds a reading that opens a menu of the settings behind it, and returns any that is chosen.
fn reading_with_menu<T: PartialEq + Copy>(
    ui: &mut Ui,
    text: String,
    title: &str,
    choices: &[(&str, T)],
    current: T,
) -> Option<T> {
    let button = reading(ui, text)?.on_hover_text(title);
    let mut chosen = None;
    egui::Popup::menu(&button).show(|ui| {
        ui.weak(title);
        for (label, value) in choices {
            if ui.selectable_label(*value == current, *label).clicked() {
                chosen = Some(*value);
            }
        }
    });
    chosen
}

fn show_settings(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    let playback = &model.playback;
    let [width, height] = playback.size_px;
    if let Some(scale) = reading_with_menu(ui, format!("{width}×{height}"), "Render scale", &SCALES, playback.scale) {
        output.ask(Command::SetScale(scale));
    }
    let rate = match playback.frames_per_sec {
        _ if playback.is_paused => " paused".into(),
        _ if playback.is_still => "  still".into(),
        fps @ ..9.5 => format!("{fps:.1} fps"),
        fps => format!("{fps:>3.0} fps"),
    };
    let title = format!("Frame-rate cap, on {}", model.desktop.adapter);
    if let Some(max_fps) = reading_with_menu(ui, rate, &title, &CAPS, playback.max_fps) {
        output.ask(Command::SetMaxFps(max_fps));
    }
}

/// Says how large the view shows the texels. A click goes to one texel a pixel, or back to the whole picture.
fn show_magnification(ui: &mut Ui, viewport: &Viewport) -> Option<Shortcut> {
    let shortcut = if viewport.pan_zoom.is_fitted() { Shortcut::ActualSize } else { Shortcut::Fit };
    let button = reading(ui, format!("view {:.0}%", 100.0 * viewport.magnification?))?;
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

fn show_timeline(ui: &mut Ui, playback: &PlayState, frame: u32, output: &mut PanelOutput) {
    let Some(past) = playback.past.clone() else { return };
    if ui.available_width() < 60.0 {
        return;
    }
    ui.spacing_mut().slider_width = ui.available_width() - 4.0;
    let mut wanted = playback.seeking.unwrap_or(frame).clamp(*past.start(), *past.end());
    let help = format!("Frames {} to {} can be gone back to", past.start(), past.end());
    let timeline = ui.add(egui::Slider::new(&mut wanted, past).show_value(false).smart_aim(false)).on_hover_text(help);
    timeline.widget_info(|| egui::WidgetInfo::slider(true, wanted.into(), "Timeline"));
    if timeline.changed() {
        output.ask(Command::Seek(wanted));
    }
}
