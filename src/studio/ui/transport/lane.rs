//! One parameter's lane of the timeline: its curve, and its keys to click, drag and change.

use egui::{Color32, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::timeline::Axis;
use crate::project::params::{Curve, Interpolation, Keyframe, Param, Style};
use crate::runtime::live::Aim;
use crate::studio::ui::model::{Command, PanelOutput};
use crate::studio::ui::{MotionCommand, theme, widgets};
use crate::studio::unsaved::motion::KeyChange;

pub const HEIGHT: f32 = 18.0;
/// The curve is drawn in straight pieces of this width.
const PIECE_WIDTH: f32 = 3.0;

/// Paints the diamond that stands for a key.
pub fn paint_key(ui: &Ui, centre: Pos2, fill: Color32, edge: Color32) {
    let corners = [vec2(0.0, -5.0), vec2(5.0, 0.0), vec2(0.0, 5.0), vec2(-5.0, 0.0)].map(|corner| centre + corner);
    ui.painter().add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.0, edge)));
}

pub fn show(ui: &mut Ui, axis: Axis, param: &Param, curve: &Curve, output: &mut PanelOutput) {
    let name = &param.name;
    let (rect, lane) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK | Sense::DRAG);
    lane.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Keys of {name}")));
    let name_width = axis.across.min - rect.left() - 10.0;
    widgets::paint_line(ui, rect.left_top() + vec2(0.0, 2.0), name_width, name, theme::SMALL, theme::MUTED);
    paint_curve(ui, Rect::from_x_y_ranges(axis.across, rect.y_range()).shrink2(vec2(0.0, 2.0)), axis, param, curve);

    if let Some(pointer) = lane.interact_pointer_pos()
        && lane.double_clicked()
    {
        output.ask(Command::Motion(MotionCommand::SetKey { name: name.clone(), secs: axis.secs(pointer.x) }));
    } else {
        axis.scrub(&lane, output);
    }
    lane.context_menu(|ui| {
        if ui.button(format!("Remove all keys of {name}")).clicked() {
            output.ask(Command::Motion(MotionCommand::RemoveKeys(name.clone())));
        }
    });
    for (index, key) in curve.keys().iter().enumerate() {
        ui.push_id(index, |ui| show_key(ui, axis, rect.center().y, param, key, output));
    }
}

/// A colour is drawn as itself, and anything else as a line for each of its first few numbers.
fn paint_curve(ui: &Ui, rect: Rect, axis: Axis, param: &Param, curve: &Curve) {
    let painter = ui.painter();
    painter.rect_filled(rect, 2, theme::CANVAS);
    if param.style == Style::Trigger {
        return;
    }
    let pieces = (rect.width() / PIECE_WIDTH).max(1.0) as u32;
    let time_of = |piece: u32| axis.end_secs * f64::from(piece) / f64::from(pieces);
    let samples: Vec<(f32, Vec<f64>)> =
        (0..=pieces).map(|piece| (axis.x(time_of(piece)), curve.value_at(time_of(piece)))).collect();
    if param.style == Style::Color {
        for ((left, color), (right, _)) in samples.iter().zip(&samples[1..]) {
            let [red, green, blue] = [0, 1, 2].map(|channel| (color[channel] * 255.0) as u8);
            let piece = Rect::from_x_y_ranges(*left..=right + 0.5, rect.y_range().shrink(3.0));
            painter.rect_filled(piece, 0, Color32::from_rgb(red, green, blue));
        }
        return;
    }
    let count = param.shape.components().min(theme::CHANNELS.len());
    let numbers = || curve.keys().iter().flat_map(|key| &key.value[..count]).copied();
    let low = numbers().fold(f64::INFINITY, f64::min);
    let high = numbers().fold(f64::NEG_INFINITY, f64::max);
    let y = |number: f64| {
        let up = if high > low { (number - low) / (high - low) } else { 0.5 };
        rect.bottom() - 1.0 - up as f32 * (rect.height() - 2.0)
    };
    for component in 0..count {
        let color = if count == 1 { theme::MUTED } else { theme::CHANNELS[component] };
        painter.line(samples.iter().map(|(x, value)| pos2(*x, y(value[component]))).collect(), Stroke::new(1.0, color));
    }
}

fn show_key(ui: &mut Ui, axis: Axis, y: f32, param: &Param, key: &Keyframe, output: &mut PanelOutput) {
    let mut centre = pos2(axis.x(key.time_secs), y);
    let area = Rect::from_center_size(centre, vec2(12.0, HEIGHT));
    let handle = ui.interact(area, ui.make_persistent_id("key"), Sense::CLICK | Sense::DRAG);
    let label = format!("{} at {} s", param.name, key.time_secs);
    handle.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
    if handle.clicked() {
        axis.stop_at(key.time_secs, Aim::Exact, output);
    }

    let mut change = None;
    if let Some(pointer) = handle.interact_pointer_pos()
        && (handle.dragged() || handle.drag_stopped())
    {
        let secs = axis.secs(pointer.x);
        centre.x = axis.x(secs);
        if handle.drag_stopped() {
            change = Some(KeyChange::MoveTo(secs));
        } else {
            let side = if secs > axis.end_secs / 2.0 { egui::Align2::RIGHT_CENTER } else { egui::Align2::LEFT_CENTER };
            let place = side.pos_in_rect(&Rect::from_center_size(centre, vec2(-20.0, 0.0)));
            ui.painter().text(place, side, format!("{secs} s"), theme::MONO, theme::TEXT);
        }
    }
    handle.context_menu(|ui| {
        ui.weak("Reached from the key before");
        for interpolation in Interpolation::ALL {
            if ui.selectable_label(key.interpolation == interpolation, interpolation.name()).clicked() {
                change = Some(KeyChange::ReachBy(interpolation));
            }
        }
        ui.separator();
        if ui.button("Remove this key").clicked() {
            change = Some(KeyChange::Remove);
        }
    });
    if let Some(change) = change {
        output.ask(Command::Motion(MotionCommand::ChangeKey { name: param.name.clone(), secs: key.time_secs, change }));
    }

    // A key that the playhead never reaches is drawn at the end, and hollow.
    let is_reached = (0.0..=axis.end_secs).contains(&key.time_secs);
    let color = if handle.hovered() || handle.dragged() { theme::TEXT } else { theme::ACCENT };
    paint_key(
        ui,
        centre,
        if is_reached { color } else { theme::CANVAS },
        if is_reached { theme::CANVAS } else { color },
    );
    let value = param.to_toml(&key.value);
    handle.on_hover_text(format!("{label} is {value}. Drag to move it, or right-click for more"));
}
