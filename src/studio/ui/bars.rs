//! The strip of thumbnails and the transport bar under the picture.

use egui::{Color32, Rect, RichText, Shape, Ui, pos2, vec2};

use super::focus::Focus;
use super::model::{Command, Model, Output, Playback, Scale};
use super::shortcuts::{Shortcut, hint};
use super::viewer::Placement;
use super::{theme, widgets};
use crate::project::plan::Wire;

pub const STRIP_HEIGHT: f32 = 104.0;
pub const TRANSPORT_HEIGHT: f32 = 34.0;
const THUMBNAIL: egui::Vec2 = vec2(120.0, 68.0);

pub fn show_strip(ui: &mut Ui, model: &Model, focus: &mut Focus, output: &mut Output) {
    let selected = focus.surface(model).map(|surface| surface.name.clone());
    ui.style_mut().always_scroll_the_only_direction = true;
    egui::ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            for (index, surface) in model.surfaces.iter().enumerate() {
                let badge = model.findings.badges.get(&surface.name);
                let label = badge.map_or_else(|| surface.name.clone(), |badge| format!("{} ({badge:?})", surface.name));
                let response = widgets::custom_button(ui, THUMBNAIL + vec2(6.0, 24.0), &label);
                if !ui.is_rect_visible(response.rect) {
                    continue;
                }
                let (room, is_selected) = (
                    Rect::from_min_size(response.rect.min + vec2(3.0, 3.0), THUMBNAIL),
                    selected.as_ref() == Some(&surface.name),
                );
                widgets::paint_thumbnail(ui, room, surface, badge, is_selected);
                let key = if index < 9 { (index + 1).to_string() } else { String::new() };
                let key = widgets::paint_line(
                    ui,
                    room.left_bottom() + vec2(0.0, 5.0),
                    20.0,
                    &key,
                    theme::SMALL,
                    theme::MUTED,
                );
                let color = if is_selected || response.hovered() { Color32::WHITE } else { theme::TEXT };
                let name = widgets::paint_line(
                    ui,
                    key.right_top() + vec2(6.0, 0.0),
                    THUMBNAIL.x - 14.0,
                    surface.short_name(),
                    theme::SMALL,
                    color,
                );
                let role = match surface.wire {
                    _ if surface.has_previous => "feedback",
                    Wire::Pass(pass) if model.program.plan.passes[pass].dispatch().is_some() => "compute",
                    Wire::Pass(_) => "",
                    Wire::Store(_) => "storage",
                    _ => "input",
                };
                if room.right() - name.right() > 54.0 {
                    ui.painter().text(
                        pos2(room.right(), name.top()),
                        egui::Align2::RIGHT_TOP,
                        role,
                        theme::SMALL,
                        theme::MUTED,
                    );
                }
                if response.clicked() {
                    focus.select(model, &surface.name);
                }
                if let Some(at) = response.hover_pos().filter(|_| surface.table.is_none()) {
                    show_thumbnail_value(ui, model, surface, (room, at), output);
                }
            }
        });
    });
}

fn show_thumbnail_value(
    ui: &Ui,
    model: &Model,
    surface: &super::SurfaceInfo,
    (room, at): (Rect, egui::Pos2),
    output: &mut Output,
) {
    let (rect, plane) =
        (widgets::fitted(room, surface.size_px(0)), crate::runtime::inspect::PlaneRef::named(&surface.name));
    let texel = Placement { rect, size_px: surface.size_px(0) }.texel_under(at);
    let value =
        model.findings.patch.as_ref().filter(|(read, _)| *read == plane).and_then(|(_, patch)| patch.get(texel));
    output.queries.patch = Some(crate::runtime::inspect::Patch {
        plane,
        origin: texel.map(|axis| axis.saturating_sub(32)),
        size: [64; 2],
    });
    let tip = egui::Area::new(egui::Id::unique("thumbnail value")).order(egui::Order::Tooltip).interactable(false);
    tip.pivot(egui::Align2::LEFT_BOTTOM).fixed_pos(room.left_top() - vec2(0.0, 10.0)).show(ui.ctx(), |ui| {
        theme::card(theme::LINE).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.label(format!("{}   {}   at {}, {}", surface.name, surface.summary(), texel[0], texel[1]));
            ui.label(value.map_or_else(
                || RichText::new(" ").monospace().into(),
                |value| egui::WidgetText::from(widgets::rgba(value, 8)),
            ));
            if model.findings.badges.contains_key(&surface.name) {
                ui.colored_label(theme::WARNING, "Click it. B marks the bad values; S and a right-click trace one.");
            }
        });
    });
}

/// A triangle that points left (-1) or right (1), or a bar (0), centred this far from the button's middle.
type Stroke = (i8, f32);

fn icon_button(ui: &mut Ui, label: &str, shortcut: Shortcut, strokes: &[Stroke]) -> bool {
    let response = widgets::custom_button(ui, vec2(26.0, 24.0), label);
    if response.hovered() {
        ui.painter().rect_filled(response.rect, 4, theme::RAISED);
    }
    for (direction, offset) in strokes {
        let (centre, tip) = (response.rect.center() + vec2(*offset, 0.0), 4.0 * f32::from(*direction));
        let corners = vec![centre + vec2(-tip, -1.25 * tip), centre + vec2(tip, 0.0), centre + vec2(-tip, 1.25 * tip)];
        ui.painter().add(match direction {
            0 => Shape::rect_filled(Rect::from_center_size(centre, vec2(2.5, 10.0)), 0, theme::TEXT),
            _ => Shape::convex_polygon(corners, theme::TEXT, egui::Stroke::NONE),
        });
    }
    response.on_hover_text(hint(ui, shortcut)).clicked()
}

/// A reading that opens a menu of the settings behind it.
fn status_menu<T: PartialEq + Copy>(
    ui: &mut Ui,
    reading: String,
    title: &str,
    choices: &[(&str, T)],
    current: T,
) -> Option<T> {
    if ui.available_width() < 110.0 {
        return None;
    }
    let button = ui
        .add(egui::Button::new(RichText::new(reading).monospace().weak()).frame_when_inactive(false))
        .on_hover_text(title);
    let chosen = egui::Popup::menu(&button).show(|ui| {
        ui.weak(title);
        choices
            .iter()
            .filter(|(label, value)| ui.selectable_label(*value == current, *label).clicked())
            .last()
            .map(|(_, value)| *value)
    });
    chosen?.inner
}

fn show_status(ui: &mut Ui, playback: &Playback, output: &mut Output) {
    let scales = [
        ("Automatic", Scale::Automatic),
        ("200%", Scale::Fixed(2.0)),
        ("100%", Scale::Fixed(1.0)),
        ("50%", Scale::Fixed(0.5)),
        ("25%", Scale::Fixed(0.25)),
    ];
    let caps = [("None", None), ("60 fps", Some(60.0)), ("30 fps", Some(30.0)), ("15 fps", Some(15.0))];
    let [width, height] = playback.size_px;
    let rate = match playback {
        Playback { paused: true, .. } => " paused".into(),
        Playback { is_still: true, .. } => "  still".into(),
        Playback { frames_per_sec: fps, .. } if *fps < 9.5 => format!("{fps:.1} fps"),
        Playback { frames_per_sec: fps, .. } => format!("{fps:>3.0} fps"),
    };
    ui.spacing_mut().item_spacing.x = 4.0;
    output.commands.extend(
        status_menu(ui, format!("{width}×{height}"), "Render scale", &scales, playback.scale).map(Command::SetScale),
    );
    output.commands.extend(status_menu(ui, rate, "Frame-rate cap", &caps, playback.max_fps).map(Command::SetMaxFps));
    ui.spacing_mut().item_spacing.x = 14.0;
    if let Some(took) = playback.reload_took.filter(|_| ui.available_width() > 110.0) {
        ui.label(RichText::new(format!("reload {:.0} ms", took.as_secs_f64() * 1e3)).monospace().weak());
    }
}

pub fn show_transport(ui: &mut Ui, model: &Model, output: &mut Output) {
    let playback = &model.playback;
    let (label, play_or_pause): (_, &[Stroke]) =
        if playback.paused { ("Play", &[(1, 1.0)]) } else { ("Pause", &[(0, -2.5), (0, 2.5)]) };
    let buttons: [(&str, Shortcut, &[Stroke], Command); 4] = [
        ("Restart", Shortcut::Restart, &[(0, -7.5), (-1, -2.5), (-1, 4.5)], Command::Restart),
        ("Step back", Shortcut::StepBack, &[(-1, -2.0), (0, 4.5)], Command::StepBack),
        (label, Shortcut::Pause, play_or_pause, Command::TogglePause),
        ("Step", Shortcut::StepForward, &[(0, -4.5), (1, 2.0)], Command::StepForward),
    ];
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (label, shortcut, strokes, command) in buttons {
            output.commands.extend(icon_button(ui, label, shortcut, strokes).then_some(command));
        }
        let record = widgets::custom_button(ui, vec2(26.0, 24.0), "Record").on_hover_text(hint(ui, Shortcut::Record));
        let (fill, edge) = if model.activity.is_recording {
            (theme::ERROR, theme::ERROR)
        } else {
            (Color32::TRANSPARENT, theme::TEXT)
        };
        ui.painter().circle(
            record.rect.center(),
            4.5,
            fill,
            egui::Stroke::new(1.5, if record.hovered() { theme::ERROR } else { edge }),
        );
        output.commands.extend(record.clicked().then_some(Command::ToggleRecording));
        ui.spacing_mut().item_spacing.x = 14.0;
        let (time_secs, frame) = playback.moment.map_or((0.0, 0), |moment| (moment.time_secs, moment.frame));
        ui.monospace(format!("{time_secs:>8.2} s"));
        ui.label(RichText::new(format!("frame {frame:<5}")).monospace().weak());
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            show_status(ui, playback, output);
            if let Some(past) = playback.past.clone().filter(|_| ui.available_width() > 60.0) {
                ui.spacing_mut().slider_width = ui.available_width() - 4.0;
                let mut wanted = playback.seeking.unwrap_or(frame).clamp(*past.start(), *past.end());
                let help = format!("Frames {} to {} can be gone back to", past.start(), past.end());
                let timeline =
                    ui.add(egui::Slider::new(&mut wanted, past).show_value(false).smart_aim(false)).on_hover_text(help);
                timeline.widget_info(|| egui::WidgetInfo::slider(true, wanted.into(), "Timeline"));
                output.commands.extend(timeline.changed().then_some(Command::Seek(wanted)));
            }
        });
    });
}
