//! The passes and their inputs as nodes, from left to right.

use egui::epaint::CubicBezierShape;
use egui::{Color32, Pos2, Rect, Shape, Stroke, Ui, Vec2, vec2};

use super::focus::Focus;
use super::model::{Model, SurfaceInfo};
use super::{theme, widgets};
use crate::graph::Wire;

const NODE: Vec2 = vec2(160.0, 158.0);
const THUMBNAIL: Vec2 = vec2(144.0, 81.0);
const GAP: Vec2 = vec2(64.0, 56.0);

struct Edge {
    /// Indices of surfaces.
    from: usize,
    to: usize,
    is_previous_frame: bool,
}

fn edges(model: &Model) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (to, reader) in model.surfaces.iter().enumerate().filter_map(|(to, surface)| Some((to, surface.pass()?))) {
        let pass = &model.program.plan.passes[reader];
        for (from, source) in model.surfaces.iter().enumerate() {
            // A store that has its pass's name is shown as that pass.
            let is_store = |store: usize| {
                source.wire == Wire::Store(store)
                    || source.pass().is_some() && source.name == model.program.plan.stores[store].name
            };
            if let Some(read) = pass.reads.values().find(|read| read.wire == source.wire && source.pass().is_some()) {
                edges.push(Edge { from, to, is_previous_frame: read.previous });
            } else if from != to && pass.written_stores().any(is_store) {
                edges.push(Edge { from: to, to: from, is_previous_frame: false });
            } else if from != to && (pass.has_wire(source.wire) || pass.used_stores().any(is_store)) {
                edges.push(Edge { from, to, is_previous_frame: false });
            }
        }
    }
    edges
}

/// Each node goes one column after whatever it reads in this frame. Surfaces and edges both come in running order.
fn layout(count: usize, edges: &[Edge]) -> Vec<Vec2> {
    let mut columns = vec![0; count];
    for edge in edges.iter().filter(|edge| !edge.is_previous_frame) {
        columns[edge.to] = columns[edge.to].max(columns[edge.from] + 1);
    }
    let mut filled = vec![0; count];
    let place = |column: usize| {
        filled[column] += 1;
        vec2(column as f32, (filled[column] - 1) as f32) * (NODE + GAP)
    };
    columns.into_iter().map(place).collect()
}

/// Returns whether a node was clicked.
pub fn show(ui: &mut Ui, model: &Model, focus: &mut Focus) -> bool {
    let (edges, room) = (edges(model), ui.max_rect());
    let places = layout(model.surfaces.len(), &edges);
    let size = places.iter().fold(Vec2::ZERO, |size, place| size.max(*place + NODE));
    let margin = ((room.size() - size) / 2.0).max(GAP).floor();
    let clicked = egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let origin = ui.allocate_space(size + 2.0 * margin).1.min + margin;
        let node = |index: usize| Rect::from_min_size(origin + places[index], NODE);
        edges.iter().for_each(|edge| paint_edge(ui, node(edge.from), node(edge.to), edge.is_previous_frame));
        let selected = focus.surface(model).map(|surface| &surface.name);
        let mut clicked = None;
        for (index, surface) in model.surfaces.iter().enumerate() {
            if show_node(ui, model, surface, node(index), selected == Some(&surface.name)) {
                clicked = Some(surface);
            }
        }
        clicked
    });
    let legend = room.left_bottom() + vec2(16.0, -26.0);
    let this_frame = widgets::paint_line(ui, legend, 200.0, "——  this frame", theme::SMALL, theme::MUTED);
    widgets::paint_line(
        ui,
        this_frame.right_top() + vec2(20.0, 0.0),
        200.0,
        "- - -  previous frame",
        theme::SMALL,
        theme::WARNING,
    );
    clicked.inner.inspect(|surface| focus.select(model, &surface.name)).is_some()
}

fn paint_edge(ui: &Ui, from: Rect, to: Rect, is_previous_frame: bool) {
    let lift = vec2(0.0, -(GAP.y - 4.0));
    let skips_a_column = !(0.0..=GAP.x + 1.0).contains(&(to.left() - from.right()));
    let points: [Pos2; 4] = if is_previous_frame {
        let (start, end) = (from.center_top() + vec2(34.0, 0.0), to.center_top() - vec2(34.0, 0.0));
        [start, start + lift, end + lift, end]
    } else if skips_a_column {
        let (start, end) = (from.center_bottom() + vec2(34.0, 0.0), to.center_bottom() - vec2(34.0, 0.0));
        [start, start - lift, end - lift, end]
    } else {
        let reach = vec2(GAP.x / 2.0, 0.0);
        [from.right_center(), from.right_center() + reach, to.left_center() - reach, to.left_center()]
    };
    let stroke = Stroke::new(1.5, if is_previous_frame { theme::WARNING } else { theme::MUTED });
    let curve = CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, stroke);
    if is_previous_frame {
        ui.painter().extend(Shape::dashed_line(&curve.flatten(Some(0.2)), stroke, 5.0, 4.0));
    } else {
        ui.painter().add(curve);
    }
    let back = (points[2] - points[3]).normalized();
    let head =
        vec![points[3], points[3] + 8.0 * back - 4.0 * back.rot90(), points[3] + 8.0 * back + 4.0 * back.rot90()];
    ui.painter().add(Shape::convex_polygon(head, stroke.color, Stroke::NONE));
}

fn show_node(ui: &Ui, model: &Model, surface: &SurfaceInfo, rect: Rect, is_selected: bool) -> bool {
    let response = ui.interact(rect, egui::Id::unique(("node", &surface.name)), egui::Sense::CLICK);
    let mebibytes = surface.bytes() as f64 / f64::from(1 << 20);
    let time =
        surface.pass().and_then(|pass| model.findings.timings.get(pass)).map(|millis| format!("   {millis:.2} ms"));
    let lines =
        [surface.short_name().into(), surface.summary(), format!("{mebibytes:.1} MiB{}", time.unwrap_or_default())];
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, lines.join(", ")));
    if ui.is_rect_visible(rect) {
        ui.painter().rect_filled(rect, 6, if response.hovered() { theme::RAISED } else { theme::PANEL });
        let room = Rect::from_min_size(rect.min + Vec2::splat(8.0), THUMBNAIL);
        widgets::paint_thumbnail(ui, room, surface, model.findings.badges.get(&surface.name), is_selected);
        let mut at = room.left_bottom() + vec2(0.0, 8.0);
        for (line, (size, color)) in lines.iter().zip([(14.0, theme::TEXT), (12.0, theme::MUTED), (12.0, theme::MUTED)])
        {
            at.y =
                widgets::paint_line(ui, at, THUMBNAIL.x, line, egui::FontId::proportional(size), color).bottom() + 3.0;
        }
    }
    response.clicked()
}
