//! The thumbnails of every target, input and store.

use egui::{Align2, Color32, Pos2, Rect, RichText, Ui, Vec2, pos2, vec2};

use super::focus::Focus;
use super::model::{Model, PanelOutput, ResourceInfo};
use super::pan_zoom::PlaneOnScreen;
use super::{theme, viewport, widgets};
use crate::project::plan::Wire;
use crate::runtime::inspect::PlaneRef;

const WIDEST_THUMBNAIL: u32 = 200;
const NARROWEST_THUMBNAIL: u32 = 76;
/// A cell is larger than its thumbnail by this much, for the outline and the name.
const SURROUND: Vec2 = vec2(6.0, 23.0);
const GAP: f32 = 4.0;
const MARGIN: Vec2 = vec2(7.0, 7.0);

/// Returns how many columns and rows of such thumbnails fit in `room`.
fn capacity(room: Vec2, thumbnail: Vec2) -> [usize; 2] {
    let fitting = (room + Vec2::splat(GAP)) / (thumbnail + SURROUND + Vec2::splat(GAP));
    [fitting.x as usize, fitting.y as usize]
}

/// Returns the largest size at which `count` thumbnails all fit. If they would be too small then, the strip scrolls.
fn thumbnail_size(room: Vec2, count: usize, aspect: f32) -> Vec2 {
    let size = |width: u32| vec2(width as f32, (width as f32 / aspect).floor());
    let alone = room - SURROUND;
    let widest = (alone.x.min(alone.y * aspect) as u32).clamp(16, WIDEST_THUMBNAIL);
    let holds_all = |width: &u32| capacity(room, size(*width)).into_iter().product::<usize>() >= count;
    let width = (NARROWEST_THUMBNAIL..=widest).rev().find(holds_all);
    size(width.unwrap_or(widest.min(NARROWEST_THUMBNAIL)))
}

/// The thumbnails.
#[derive(Default)]
pub struct Strip {
    /// This is the chosen resource, the number of resources and the strip's size when it last scrolled to that one.
    followed: Option<(String, usize, Vec2)>,
}

impl Strip {
    /// Fills `rect` with a column of thumbnails, one row of them, or as many rows as it has room for.
    ///
    /// A strip that `floats` covers no more of the picture than it needs.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        mut rect: Rect,
        floats: bool,
        model: &Model,
        focus: &mut Focus,
        output: &mut PanelOutput,
    ) {
        let count = model.resources.len();
        let room = rect.size() - 2.0 * MARGIN;
        // A cell for a tall picture is wider than that picture, so that its name has room.
        let picture = widgets::size_of(model.playback.size_px);
        let thumbnail = thumbnail_size(room, count, (picture.x / picture.y).clamp(4.0 / 3.0, 16.0 / 9.0));
        let [fitting_columns, fitting_rows] = capacity(room, thumbnail);
        let is_one_row = fitting_rows < 2 && room.x > room.y;
        let columns = if is_one_row { count } else { fitting_columns }.max(1);
        if floats {
            let needed = count as f32 * (thumbnail.x + SURROUND.x + GAP) - GAP + 2.0 * MARGIN.x;
            rect.min.x = rect.left().max(rect.right() - needed);
        }
        let chosen = focus.resource(model).map(|resource| (resource.name.clone(), count, rect.size()));
        let follows = std::mem::replace(&mut self.followed, chosen) != self.followed;

        let mut ui = widgets::card_part(ui, "Targets", rect, floats, MARGIN);
        ui.style_mut().always_scroll_the_only_direction = true;
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        egui::ScrollArea::new([is_one_row, !is_one_row]).auto_shrink(false).show(&mut ui, |ui| {
            for (row, resources) in model.resources.chunks(columns).enumerate() {
                ui.horizontal_top(|ui| {
                    for (column, resource) in resources.iter().enumerate() {
                        let key = row * columns + column + 1;
                        let cell = show_cell(ui, model, focus, resource, key, thumbnail, output);
                        if follows && focus.is_selected(model, &resource.name) {
                            ui.scroll_to_rect(cell, None);
                        }
                    }
                });
            }
        });
    }
}

/// `key` is the digit that selects the resource, if it is one digit. Returns where the cell is.
fn show_cell(
    ui: &mut Ui,
    model: &Model,
    focus: &mut Focus,
    resource: &ResourceInfo,
    key: usize,
    thumbnail: Vec2,
    output: &mut PanelOutput,
) -> Rect {
    let badge = model.findings.badges.get(&resource.name);
    let label = match badge {
        Some(badge) => format!("{} ({badge:?})", resource.name),
        None => resource.name.clone(),
    };
    let response = widgets::custom_button(ui, thumbnail + SURROUND, &label);
    if !ui.is_rect_visible(response.rect) {
        return response.rect;
    }
    let room = Rect::from_min_size(response.rect.min + vec2(3.0, 3.0), thumbnail);
    let is_selected = focus.is_selected(model, &resource.name);
    widgets::paint_thumbnail(ui, room, resource, badge, is_selected);

    let key = if key <= 9 { key.to_string() } else { String::new() };
    let key = widgets::paint_line(ui, room.left_bottom() + vec2(0.0, 5.0), 20.0, &key, theme::SMALL, theme::MUTED);
    let color = if is_selected || response.hovered() { Color32::WHITE } else { theme::TEXT };
    let name_at = key.right_top() + vec2(6.0, 0.0);
    let name = widgets::paint_line(ui, name_at, thumbnail.x - 14.0, resource.short_name(), theme::SMALL, color);
    if room.right() - name.right() > 54.0 {
        let role_at = pos2(room.right(), name.top());
        ui.painter().text(role_at, Align2::RIGHT_TOP, role(model, resource), theme::SMALL, theme::MUTED);
    }

    if response.clicked() {
        focus.select(model, &resource.name);
    }
    if resource.buffer.is_none()
        && let Some(pointer) = response.hover_pos()
    {
        show_value(ui, model, resource, room, pointer, output);
    }
    response.rect
}

fn role(model: &Model, resource: &ResourceInfo) -> &'static str {
    match resource.wire {
        _ if resource.has_previous => "feedback",
        _ if resource.output.is_some() => "output",
        Wire::Pass(pass) if model.program.plan.passes[pass].dispatch().is_some() => "compute",
        Wire::Pass(_) => "",
        Wire::Store(_) => "storage",
        Wire::Asset(_) | Wire::Nothing => "input",
    }
}

/// Shows the stored value under the pointer, beside the thumbnail in `room`.
fn show_value(ui: &Ui, model: &Model, resource: &ResourceInfo, room: Rect, pointer: Pos2, output: &mut PanelOutput) {
    let size_px = resource.size_px(0);
    let [x, y] = PlaneOnScreen { rect: widgets::fitted(room, size_px), size_px }.texel_under(pointer);
    let value = viewport::read_texel(model, &PlaneRef::named(&resource.name), [x, y], output);
    let is_at_right_edge = ui.ctx().content_rect().right() - room.right() < 60.0;
    let (pivot, at) = if is_at_right_edge {
        (Align2::RIGHT_TOP, room.left_top() - vec2(12.0, 0.0))
    } else {
        (Align2::LEFT_BOTTOM, room.left_top() - vec2(0.0, 10.0))
    };
    let tip = egui::Area::new(egui::Id::unique("thumbnail value")).order(egui::Order::Tooltip).interactable(false);
    tip.pivot(pivot).fixed_pos(at).show(ui.ctx(), |ui| {
        theme::card(theme::LINE).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.label(format!("{}   {}   at {x}, {y}", resource.name, resource.summary()));
            match value {
                Some(value) => ui.label(widgets::rgba("", value, 8)),
                None => ui.label(RichText::new(" ").monospace()),
            };
            if model.findings.badges.contains_key(&resource.name) {
                ui.colored_label(theme::WARNING, "Click it. B marks the bad values; S and a right-click trace one.");
            }
        });
    });
}
