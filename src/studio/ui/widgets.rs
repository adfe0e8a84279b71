//! Small pieces that several panels use.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use egui::emath::GuiRounding;
use egui::text::{LayoutJob, TextFormat, TextWrapping};
use egui::{
    Align2, Color32, FontId, Pos2, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, pos2, vec2,
};

use super::arrangement::GAP;
use super::model::ResourceInfo;
use super::theme;
use crate::runtime::inspect::{Badge, Picture, PlaneRef};

/// Returns a `Ui` that fills `rect` and draws nothing outside it.
pub fn part(ui: &mut Ui, name: impl Hash + Debug, rect: Rect) -> Ui {
    let rect = rect.round_to_pixels(ui.pixels_per_point());
    let mut part = ui.new_child(egui::UiBuilder::new().scope_id(egui::Id::unique(name)).max_rect(rect));
    part.shrink_clip_rect(rect);
    part
}

/// Returns a [`part`] that lies on a card, with `margin` inside its edges. A card that `floats` is on the picture.
pub fn card_part(ui: &mut Ui, name: &str, rect: Rect, floats: bool, margin: Vec2) -> Ui {
    ui.painter().rect_filled(rect, theme::CARD_RADIUS, if floats { theme::BACKING } else { theme::PANEL });
    opaque_part(ui, name, rect, margin)
}

/// Returns a [`part`] for a bar across the window.
pub fn bar_part(ui: &mut Ui, name: &str, rect: Rect, floats: bool) -> Ui {
    if floats {
        ui.painter().rect_filled(rect, 0, theme::BACKING);
    }
    opaque_part(ui, name, rect, vec2(GAP, 0.0))
}

/// Returns a [`part`] that keeps the pointer from any picture under it, and that a screen reader knows by `name`.
fn opaque_part(ui: &mut Ui, name: &str, rect: Rect, margin: Vec2) -> Ui {
    let backing = ui.interact(rect, egui::Id::unique(("backing", name)), Sense::CLICK | Sense::DRAG);
    backing.widget_info(|| WidgetInfo::labeled(Role::Pane, true, format!("{name} panel")));
    let inner = rect.shrink2(margin.min(rect.size() / 2.0)).round_to_pixels(ui.pixels_per_point());
    let builder = egui::UiBuilder::new().scope_id(egui::Id::unique(name)).max_rect(inner);
    let mut part = ui.new_child(builder.accessibility_parent(backing.id));
    part.shrink_clip_rect(rect);
    part
}

/// Makes the gap to the right of `panel` a handle. Returns where its edge is being dragged to.
pub fn splitter(ui: &Ui, label: &str, panel: Rect) -> Option<f32> {
    let gap = Rect::from_x_y_ranges(panel.right()..=panel.right() + GAP, panel.y_range());
    let handle = ui.interact(gap, egui::Id::unique(label), Sense::DRAG);
    handle.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, label));
    if handle.hovered() || handle.dragged() {
        ui.ctx().set_cursor_icon(egui::CursorIcon::ResizeHorizontal);
        ui.painter().rect_filled(gap.shrink2(vec2(2.0, 8.0)), 1, theme::ACCENT);
    }
    let pointer = handle.interact_pointer_pos()?;
    handle.dragged().then_some(pointer.x - GAP / 2.0)
}

/// Draws `picture` over `rect`, or over as much of it as can be seen.
pub fn paint_picture(ui: &Ui, rect: Rect, mut picture: Picture) {
    let visible = rect.intersect(ui.clip_rect());
    if !visible.is_positive() {
        return;
    }
    // The clip cuts a picture that is inside the window, which then stays as smooth as when it is whole.
    let is_inside_window = picture.smooth && ui.ctx().content_rect().contains_rect(rect);
    let visible = if is_inside_window { rect } else { visible };
    if visible != rect {
        let window = Rect { min: picture.window[0].into(), max: picture.window[1].into() };
        let uv_at = |corner: Pos2| window.lerp_inside((corner - rect.min) / rect.size()).into();
        picture.window = [uv_at(visible.min), uv_at(visible.max)];
    }
    ui.painter().add(egui::PaintCallback { rect: visible, callback: Arc::new(picture) });
}

pub fn size_of(size_px: [u32; 2]) -> Vec2 {
    vec2(size_px[0] as f32, size_px[1] as f32)
}

/// Returns the largest rectangle of this shape in the middle of `room`.
pub fn fitted(room: Rect, size_px: [u32; 2]) -> Rect {
    let mut size = size_of(size_px);
    // A strip of texels, such as a spectrum, is made thick enough to see.
    if size.min_elem() <= 4.0 {
        size = size.max(Vec2::splat(size.max_elem() / 6.0));
    }
    Rect::from_center_size(room.center(), size * (room.size() / size).min_elem())
}

pub fn paint_thumbnail(ui: &Ui, room: Rect, resource: &ResourceInfo, badge: Option<&Badge>, is_selected: bool) {
    let painter = ui.painter();
    painter.rect_filled(room, 0, theme::CANVAS);
    if resource.buffer.is_some() {
        painter.text(room.center(), Align2::CENTER_CENTER, resource.summary(), theme::SMALL, theme::MUTED);
    } else {
        let picture = Picture { look: resource.usual_look(), ..Picture::whole(PlaneRef::named(&resource.name)) };
        paint_picture(ui, fitted(room, resource.size_px(0)), picture);
    }
    let edge = if is_selected { Stroke::new(2.0, theme::ACCENT) } else { Stroke::new(1.0, theme::LINE) };
    painter.rect_stroke(room, 2, edge, StrokeKind::Outside);

    let (text, fill) = match badge {
        None => return,
        Some(Badge::Nan) => ("NaN", Color32::from_rgb(200, 30, 40)),
        Some(_) => ("inf", Color32::from_rgb(20, 130, 60)),
    };
    let pill = Rect::from_min_size(room.right_top() + vec2(-36.0, 4.0), vec2(32.0, 16.0));
    painter.rect_filled(pill, 4, fill);
    painter.text(pill.center(), Align2::CENTER_CENTER, text, theme::MONO, Color32::WHITE);
}

/// Lays out one line of text, cut short with an ellipsis at `width`.
pub fn one_line(ui: &Ui, width: f32, text: &str, font: FontId, color: Color32) -> Arc<egui::Galley> {
    let mut job = LayoutJob::simple_singleline(text.into(), font, color);
    job.wrap = TextWrapping::truncate_at_width(width);
    ui.painter().layout_job(job)
}

/// Paints [`one_line`], and returns where it went.
pub fn paint_line(ui: &Ui, at: Pos2, width: f32, text: &str, font: FontId, color: Color32) -> Rect {
    let galley = one_line(ui, width, text, font, color);
    let rect = Rect::from_min_size(at, galley.size());
    ui.painter().galley(at, galley, color);
    rect
}

/// Adds an area that is drawn by hand but acts, and is announced, as a button.
pub fn custom_button(ui: &mut Ui, size: Vec2, label: &str) -> Response {
    let response = ui.allocate_response(size, Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
    response
}

/// Adds a button that stays lit. It takes no keyboard focus, so Space still plays and pauses.
pub fn toggle(ui: &mut Ui, is_on: bool, text: impl Into<egui::WidgetText>) -> Response {
    ui.add(egui::Button::selectable(is_on, text.into()).sense(Sense::CLICK))
}

/// Adds one of a row of [`toggle`]s, which makes `current` its `choice`.
pub fn choose<T: PartialEq>(ui: &mut Ui, current: &mut T, choice: T, text: &str) {
    if toggle(ui, *current == choice, text).clicked() {
        *current = choice;
    }
}

/// Returns the button that does what a dialog is for.
pub fn main_button(text: &str) -> egui::Button<'_> {
    egui::Button::new(egui::RichText::new(text).color(Color32::WHITE)).fill(theme::PRIMARY)
}

pub fn menu(ui: &mut Ui, title: &str, items: impl FnOnce(&mut Ui)) {
    ui.menu_button(title, |ui| egui::ScrollArea::vertical().max_height(400.0).show(ui, items));
}

/// Shows a modal dialog, and returns whether it stays open. `Ui::close` closes it, as do Escape and a click outside.
pub fn dialog(ui: &Ui, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let modal = egui::Modal::new(egui::Id::unique(("dialog", title))).frame(theme::dialog()).show(ui.ctx(), |ui| {
        ui.set_width(width.min(ui.ctx().content_rect().width() - 60.0).max(40.0));
        ui.heading(title);
        contents(ui);
    });
    !modal.should_close()
}

/// Says whether Enter was pressed with no widget to take it, which chooses a dialog's main button.
pub fn is_confirmed(ui: &Ui) -> bool {
    ui.memory(|memory| memory.focused().is_none()) && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

/// Whether the path that is typed in a [`ask_for_path`] dialog can be used.
pub enum PathVerdict {
    Usable,
    Incomplete,
    Refused(&'static str),
}

/// Fills a dialog with one field and the buttons `verb` and Cancel. Returns whether what was typed is accepted.
pub fn ask_for_path(ui: &mut Ui, verb: &str, typed: &mut String, judge: impl Fn(&str) -> PathVerdict) -> bool {
    let field =
        ui.add(egui::TextEdit::singleline(typed).desired_width(f32::INFINITY).margin(6)).accessible_name("Name");
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    let verdict = judge(typed.trim());
    let is_usable = matches!(verdict, PathVerdict::Usable);
    let row = ui.horizontal(|ui| {
        let is_accepted = ui.add_enabled(is_usable, main_button(verb)).clicked() || is_entered && is_usable;
        if ui.button("Cancel").clicked() || is_accepted {
            ui.close();
        }
        if let PathVerdict::Refused(reason) = verdict {
            ui.colored_label(theme::WARNING, reason);
        }
        is_accepted
    });
    row.inner
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(heading_text(text, theme::MUTED));
}

pub fn heading_text(text: &str, color: Color32) -> LayoutJob {
    let format = TextFormat { extra_letter_spacing: 1.0, ..TextFormat::simple(FontId::proportional(11.0), color) };
    LayoutJob::single_section(text.to_uppercase(), format)
}

/// Returns a phrase such as "1 warning" or "3 warnings".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Writes a number in at most `width` characters, where that leaves it any digits.
pub fn number(value: f64, width: usize) -> String {
    let size = value.abs();
    let is_short_integer = value == value.trunc() && size < 10f64.powi(width as i32 - 1);
    if is_short_integer || !value.is_finite() {
        return value.to_string();
    }
    if !(1e-3..10f64.powi(width as i32 - 2)).contains(&size) {
        return format!("{value:.*e}", width.saturating_sub(7));
    }
    let decimals = width.saturating_sub(3 + size.log10().max(0.0) as usize);
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
}

/// Writes four values in their channels' colours, in columns of `width` after a `label`.
pub fn rgba(label: &str, value: [f32; 4], width: usize) -> LayoutJob {
    let mut job = LayoutJob::simple_singleline(label.into(), theme::MONO, theme::MUTED);
    for (value, color) in value.into_iter().zip(theme::CHANNELS) {
        job.append(&format!(" {:>width$}", number(value.into(), width)), 0.0, TextFormat::simple(theme::MONO, color));
    }
    job
}

/// One line of a plot. A value that is not finite leaves a gap.
pub struct Series {
    pub color: Color32,
    pub values: Vec<f64>,
}

/// Adds a plot as wide as the room, with its range written in its corners. Returns the area that the lines span.
pub fn plot(ui: &mut Ui, height: f32, lines: &[Series]) -> Rect {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    let inner = rect.shrink(4.0);
    let painter = ui.painter();
    painter.rect_filled(rect, 3, theme::CANVAS);

    let finite = || lines.iter().flat_map(|line| &line.values).copied().filter(|value| value.is_finite());
    let (Some(low), Some(high)) = (finite().reduce(f64::min), finite().reduce(f64::max)) else { return inner };
    for Series { color, values } in lines {
        let stride = values.len().div_ceil(2 * rect.width().max(1.0) as usize).max(1);
        let mut run = Vec::new();
        for (index, value) in values.iter().enumerate().step_by(stride) {
            if !value.is_finite() {
                painter.line(std::mem::take(&mut run), Stroke::new(1.2, *color));
                continue;
            }
            let across = index as f32 / (values.len() - 1).max(1) as f32;
            let up = if high > low { ((value - low) / (high - low)) as f32 } else { 0.5 };
            run.push(pos2(egui::lerp(inner.x_range(), across), inner.bottom() - up * inner.height()));
        }
        painter.line(run, Stroke::new(1.2, *color));
    }
    for (value, corner) in [(high, Align2::LEFT_TOP), (low, Align2::LEFT_BOTTOM)] {
        painter.text(corner.pos_in_rect(&inner), corner, number(value, 8), FontId::monospace(10.0), theme::MUTED);
    }
    inner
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
