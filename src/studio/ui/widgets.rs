//! Small pieces that several panels use.

use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, Color32, Pos2, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, pos2, vec2};

use super::model::SurfaceInfo;
use super::theme::{self, CHANNELS, MONO, MUTED};
use crate::runtime::inspect::{Badge, Picture, PlaneRef};

/// Draws `picture` over `rect`, or over as much of it as can be seen.
pub fn paint_picture(ui: &Ui, rect: Rect, mut picture: Picture) {
    let visible = rect.intersect(ui.clip_rect());
    if !visible.is_positive() {
        return;
    }
    if visible != rect {
        let window = Rect { min: picture.window[0].into(), max: picture.window[1].into() };
        picture.window =
            [visible.min, visible.max].map(|corner| window.lerp_inside((corner - rect.min) / rect.size()).into());
    }
    ui.painter().add(egui::PaintCallback { rect: visible, callback: Arc::new(picture) });
}

/// The largest rectangle of this shape in the middle of `room`. A strip, such as a spectrum, is made thick enough to see.
pub fn fitted(room: Rect, size_px: [u32; 2]) -> Rect {
    let size = vec2(size_px[0] as f32, size_px[1] as f32);
    let size = if size.min_elem() <= 4.0 { size.max(Vec2::splat(size.max_elem() / 6.0)) } else { size };
    Rect::from_center_size(room.center(), size * (room.size() / size).min_elem())
}

pub fn paint_thumbnail(ui: &Ui, room: Rect, surface: &SurfaceInfo, badge: Option<&Badge>, is_selected: bool) {
    ui.painter().rect_filled(room, 0, theme::CANVAS);
    match surface.table {
        Some(_) => _ = ui.painter().text(room.center(), Align2::CENTER_CENTER, surface.summary(), theme::SMALL, MUTED),
        None => paint_picture(ui, fitted(room, surface.size_px(0)), Picture::whole(PlaneRef::named(&surface.name))),
    }
    let edge = if is_selected { Stroke::new(2.0, theme::ACCENT) } else { Stroke::new(1.0, theme::LINE) };
    ui.painter().rect_stroke(room, 2, edge, StrokeKind::Outside);
    if let Some(badge) = badge {
        let (text, fill) = if *badge == Badge::Nan {
            ("NaN", Color32::from_rgb(200, 30, 40))
        } else {
            ("inf", Color32::from_rgb(20, 130, 60))
        };
        let pill = Rect::from_min_size(room.right_top() + vec2(-36.0, 4.0), vec2(32.0, 16.0));
        ui.painter().rect_filled(pill, 4, fill);
        ui.painter().text(pill.center(), Align2::CENTER_CENTER, text, MONO, Color32::WHITE);
    }
}

/// One line of text, cut short with an ellipsis at `width`.
pub fn paint_line(ui: &Ui, at: Pos2, width: f32, text: &str, font: egui::FontId, color: Color32) -> Rect {
    let job = LayoutJob {
        wrap: egui::text::TextWrapping::truncate_at_width(width),
        ..LayoutJob::simple_singleline(text.into(), font, color)
    };
    let galley = ui.painter().layout_job(job);
    let rect = Rect::from_min_size(at, galley.size());
    ui.painter().galley(at, galley, color);
    rect
}

/// An area that is drawn by hand but acts, and is announced, as a button.
pub fn custom_button(ui: &mut Ui, size: Vec2, label: &str) -> Response {
    let response = ui.allocate_response(size, Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
    response
}

/// A button that stays lit. It takes no keyboard focus, so Space still plays and pauses.
pub fn toggle(ui: &mut Ui, is_on: bool, text: impl Into<egui::WidgetText>) -> Response {
    ui.add(egui::Button::selectable(is_on, text.into()).sense(Sense::CLICK))
}

/// The button that does what a dialog is for.
pub fn main_button(text: &str) -> egui::Button<'_> {
    egui::Button::new(text).fill(theme::CHOSEN)
}

pub fn menu(ui: &mut Ui, title: &str, items: impl FnOnce(&mut Ui)) {
    ui.menu_button(title, |ui| egui::ScrollArea::vertical().max_height(400.0).show(ui, items));
}

/// Returns whether to stay open.
pub fn dialog(ui: &Ui, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let frame = theme::card(theme::LINE).fill(theme::PANEL).inner_margin(20);
    let modal = egui::Modal::new(egui::Id::unique(("dialog", title))).frame(frame).show(ui.ctx(), |ui| {
        ui.set_width(width.min(ui.ctx().content_rect().width() - 60.0));
        ui.heading(title);
        contents(ui);
    });
    !modal.should_close()
}

/// A dialog's only field, which has the keyboard. Returns whether Enter was pressed in it.
pub fn dialog_field(ui: &mut Ui, text: &mut String) -> bool {
    let field = ui.add(egui::TextEdit::singleline(text).desired_width(f32::INFINITY).margin(6));
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    is_entered
}

/// `action` and Cancel, both of which close the dialog. Returns whether to act.
pub fn dialog_buttons(ui: &mut Ui, action: &str, is_possible: bool, is_entered: bool, warning: Option<&str>) -> bool {
    let row = ui.horizontal(|ui| {
        let acts = ui.add_enabled(is_possible, main_button(action)).clicked() || is_entered && is_possible;
        if ui.button("Cancel").clicked() || acts {
            ui.close();
        }
        ui.colored_label(theme::WARNING, warning.unwrap_or_default());
        acts
    });
    row.inner
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(egui::RichText::new(text.to_uppercase()).size(11.0).extra_letter_spacing(0.8).color(MUTED));
}

/// A number in at most `width` characters, where that leaves it any digits.
pub fn number(value: f64, width: usize) -> String {
    let size = value.abs();
    if value == value.trunc() && size < 10f64.powi(width as i32 - 1) || !value.is_finite() {
        return format!("{value}");
    }
    if !(1e-3..10f64.powi(width as i32 - 2)).contains(&size) {
        return format!("{value:.*e}", width.saturating_sub(7));
    }
    let decimals = width.saturating_sub(3 + size.log10().max(0.0) as usize);
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
}

/// Four values in their channels' colours, in columns of `width`.
pub fn rgba(value: [f32; 4], width: usize) -> LayoutJob {
    let mut job = LayoutJob::default();
    append_rgba(&mut job, value, width);
    job
}

pub fn append_rgba(job: &mut LayoutJob, value: [f32; 4], width: usize) {
    for (value, color) in value.into_iter().zip(CHANNELS) {
        job.append(&format!(" {:>width$}", number(value.into(), width)), 0.0, TextFormat::simple(MONO, color));
    }
}

/// Plots one line for each of `series` across `rect`, and writes the range beside them. Gaps are non-finite values.
pub fn paint_plot(ui: &Ui, rect: Rect, series: &[(Color32, Vec<f64>)]) {
    let finite = || series.iter().flat_map(|(_, values)| values).copied().filter(|value| value.is_finite());
    let (low, high) = (finite().fold(f64::INFINITY, f64::min), finite().fold(f64::NEG_INFINITY, f64::max));
    let (painter, inner) = (ui.painter(), rect.shrink(4.0));
    painter.rect_filled(rect, 3, theme::CANVAS);
    for (color, values) in series {
        let stride = values.len().div_ceil(2 * rect.width().max(1.0) as usize).max(1);
        let point = |(index, value): (usize, &f64)| {
            let height = if high > low { (value - low) / (high - low) } else { 0.5 + 0.0 * value };
            pos2(
                egui::lerp(inner.x_range(), index as f32 / (values.len() - 1).max(1) as f32),
                inner.bottom() - height as f32 * inner.height(),
            )
        };
        let points: Vec<Pos2> = values.iter().enumerate().step_by(stride).map(point).collect();
        for run in points.split(|point| !point.is_finite()) {
            painter.line(run.to_vec(), Stroke::new(1.2, *color));
        }
    }
    for (value, align) in [(high, Align2::LEFT_TOP), (low, Align2::LEFT_BOTTOM)].into_iter().filter(|_| low <= high) {
        painter.text(align.pos_in_rect(&inner), align, number(value, 8), egui::FontId::monospace(10.0), MUTED);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_fit_their_columns_and_keep_their_size() {
        let cases = [
            (0.5, "0.5"),
            (-1234.5678, "-1234.57"),
            (100.0, "100"),
            (1e-9, "1.0e-9"),
            (3e20, "3.0e20"),
            (f64::NAN, "NaN"),
        ];
        for (value, text) in cases {
            assert_eq!(super::number(value, 8), text);
        }
    }
}
