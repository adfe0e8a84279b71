//! The passes and their inputs as nodes, from left to right.

use egui::epaint::CubicBezierShape;
use egui::{Color32, Pos2, Rect, Shape, Stroke, Ui, Vec2, vec2};

use super::focus::Focus;
use super::model::{Model, SurfaceInfo};
use super::{theme, widgets};
use crate::project::plan::{Plan, StoreId, Wire};

const NODE_WIDTH: f32 = 160.0;
const PADDING: f32 = 8.0;
/// Of a node's three lines, with the padding around them and the thumbnail.
const TEXT_HEIGHT: f32 = 77.0;
const GAP: Vec2 = vec2(64.0, 56.0);
/// A wide graph is narrowed this far before it scrolls. Any further and a node's lines are cut.
const NARROWEST: f32 = 0.75;

struct Edge {
    /// Indices of nodes.
    from: usize,
    to: usize,
    flow: Flow,
}

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    ThisFrame,
    PreviousFrame,
    /// A pass changes a store that an earlier one wrote.
    BothWays,
}

/// The surfaces in running order: inputs first, and each store right after the first pass that writes it.
fn nodes<'a>(model: &'a Model) -> Vec<&'a SurfaceInfo> {
    let mut nodes: Vec<_> = model.surfaces.iter().collect();
    nodes.sort_by_key(|surface| match surface.wire {
        Wire::Pass(pass) => (Some(pass), false),
        Wire::Store(store) => (model.program.plan.passes.position(|pass| pass.writes(store)), true),
        _ => (None, false),
    });
    nodes
}

fn edges(plan: &Plan, nodes: &[&SurfaceInfo]) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (to, pass) in nodes.iter().enumerate().filter_map(|(to, node)| Some((to, &plan.passes[node.pass()?]))) {
        for (from, source) in nodes.iter().enumerate() {
            // A store that has its pass's name is shown as that pass.
            let is_store = |store: StoreId| {
                source.wire == Wire::Store(store) || source.pass().is_some() && source.name == plan.stores[store].name
            };
            let read =
                |is_previous| Edge { from, to, flow: if is_previous { Flow::PreviousFrame } else { Flow::ThisFrame } };
            if let Some(found) = pass.reads.values().find(|read| read.wire == source.wire && source.pass().is_some()) {
                edges.push(read(found.previous));
            } else if from != to && pass.written_stores().any(is_store) {
                let flow = if from < to { Flow::BothWays } else { Flow::ThisFrame };
                edges.push(Edge { from: from.min(to), to: from.max(to), flow });
            } else if from != to && (pass.has_wire(source.wire) || pass.used_stores().any(is_store)) {
                edges.push(read(from > to));
            }
        }
    }
    edges
}

/// The column and row of each node. It goes one column after whatever it reads in this frame, and an input goes just
/// before its first reader, under the passes. Nodes and edges both come in running order.
fn layout(nodes: &[&SurfaceInfo], edges: &[Edge]) -> Vec<Vec2> {
    let forward = || edges.iter().filter(|edge| edge.flow != Flow::PreviousFrame);
    let mut columns = vec![0; nodes.len()];
    for edge in forward() {
        columns[edge.to] = columns[edge.to].max(columns[edge.from] + 1);
    }
    let inputs = nodes.iter().take_while(|node| node.pass().is_none()).count();
    for input in 0..inputs {
        columns[input] =
            forward().filter(|edge| edge.from == input).map(|edge| columns[edge.to] - 1).min().unwrap_or(0);
    }
    let (mut filled, mut cells) = (vec![0.0; nodes.len()], vec![Vec2::ZERO; nodes.len()]);
    for node in (inputs..nodes.len()).chain(0..inputs) {
        cells[node] = vec2(columns[node] as f32, filled[columns[node]]);
        filled[columns[node]] += 1.0;
    }
    cells
}

/// Returns whether a node was clicked.
pub fn show(ui: &mut Ui, model: &Model, focus: &mut Focus) -> bool {
    let (nodes, room) = (nodes(model), ui.max_rect());
    let edges = edges(&model.program.plan, &nodes);
    let cells = layout(&nodes, &edges);
    let last = cells.iter().fold(Vec2::ZERO, |last, cell| last.max(*cell));
    let least_margin = vec2(12.0, GAP.y);
    let share =
        ((room.width() - 2.0 * least_margin.x) / (last.x * (NODE_WIDTH + GAP.x) + NODE_WIDTH)).clamp(NARROWEST, 1.0);
    let width = (share * NODE_WIDTH).floor();
    let node_size = vec2(width, thumbnail_size(width).y + TEXT_HEIGHT);
    let step = node_size + vec2((share * GAP.x).floor(), GAP.y);
    let size = last * step + node_size;
    let margin = ((room.size() - size) / 2.0).max(least_margin).floor();
    let clicked = egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let origin = ui.allocate_space(size + 2.0 * margin).1.min + margin;
        let rect = |index: usize| Rect::from_min_size(origin + cells[index] * step, node_size);
        edges.iter().for_each(|edge| paint_edge(ui, rect(edge.from), rect(edge.to), edge.flow));
        let selected = focus.surface(model).map(|surface| &surface.name);
        let mut clicked = None;
        for (index, surface) in nodes.iter().enumerate() {
            if show_node(ui, model, surface, rect(index), selected == Some(&surface.name)) {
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

fn paint_edge(ui: &Ui, from: Rect, to: Rect, flow: Flow) {
    let (lift, is_previous_frame) = (vec2(0.0, -(GAP.y - 4.0)), flow == Flow::PreviousFrame);
    let skips_a_column = !(0.0..=GAP.x + 1.0).contains(&(to.left() - from.right()));
    let points: [Pos2; 4] = if is_previous_frame {
        let (start, end) = (from.center_top() + vec2(34.0, 0.0), to.center_top() - vec2(34.0, 0.0));
        [start, start + lift, end + lift, end]
    } else if skips_a_column {
        let (start, end) = (from.center_bottom() + vec2(34.0, 0.0), to.center_bottom() - vec2(34.0, 0.0));
        [start, start - lift, end - lift, end]
    } else {
        let reach = vec2((to.left() - from.right()) / 2.0, 0.0);
        [from.right_center(), from.right_center() + reach, to.left_center() - reach, to.left_center()]
    };
    let stroke = Stroke::new(1.5, if is_previous_frame { theme::WARNING } else { theme::MUTED });
    let curve = CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, stroke);
    if is_previous_frame {
        ui.painter().extend(Shape::dashed_line(&curve.flatten(Some(0.2)), stroke, 5.0, 4.0));
    } else {
        ui.painter().add(curve);
    }
    let paint_head = |tip: Pos2, towards: Pos2| {
        let back = (towards - tip).normalized();
        let head = vec![tip, tip + 8.0 * back - 4.0 * back.rot90(), tip + 8.0 * back + 4.0 * back.rot90()];
        ui.painter().add(Shape::convex_polygon(head, stroke.color, Stroke::NONE));
    };
    paint_head(points[3], points[2]);
    if flow == Flow::BothWays {
        paint_head(points[0], points[1]);
    }
}

fn thumbnail_size(node_width: f32) -> Vec2 {
    ((node_width - 2.0 * PADDING) * vec2(1.0, 9.0 / 16.0)).round()
}

/// A node's name, what it holds, and what it costs.
fn describe(model: &Model, surface: &SurfaceInfo) -> [String; 3] {
    let plan = &model.program.plan;
    let time = surface.pass().and_then(|pass| model.findings.timings.get(pass)).map(|millis| format!("{millis:.2} ms"));
    // Its memory is counted on the store's own node.
    let shown_store = surface.pass().and_then(|pass| plan.passes[pass].dispatch()?.shown);
    if shown_store.is_some_and(|store| plan.stores[store].name != surface.name) {
        return [surface.short_name().into(), "compute pass".into(), time.unwrap_or_default()];
    }
    let memory = format!("{:.1} MiB", surface.bytes() as f64 / f64::from(1 << 20));
    [surface.short_name().into(), surface.summary(), time.map_or(memory.clone(), |time| format!("{memory}   {time}"))]
}

fn show_node(ui: &Ui, model: &Model, surface: &SurfaceInfo, rect: Rect, is_selected: bool) -> bool {
    let response = ui.interact(rect, egui::Id::unique(("node", &surface.name)), egui::Sense::CLICK);
    let lines = describe(model, surface);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, lines.join(", ")));
    if ui.is_rect_visible(rect) {
        ui.painter().rect_filled(rect, 6, if response.hovered() { theme::RAISED } else { theme::PANEL });
        let room = Rect::from_min_size(rect.min + Vec2::splat(PADDING), thumbnail_size(rect.width()));
        widgets::paint_thumbnail(ui, room, surface, model.findings.badges.get(&surface.name), is_selected);
        let mut at = room.left_bottom() + vec2(0.0, PADDING);
        for (line, (size, color)) in lines.iter().zip([(14.0, theme::TEXT), (12.0, theme::MUTED), (12.0, theme::MUTED)])
        {
            at.y =
                widgets::paint_line(ui, at, room.width(), line, egui::FontId::proportional(size), color).bottom() + 3.0;
        }
    }
    response.clicked()
}
