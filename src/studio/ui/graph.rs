//! The passes and their inputs as nodes, from left to right.

use egui::epaint::CubicBezierShape;
use egui::{Color32, Pos2, Rect, Shape, Stroke, Ui, Vec2, vec2};

use super::focus::Focus;
use super::model::{Model, ResourceInfo};
use super::{theme, widgets};
use crate::project::plan::{Pass, Plan, StoreId, Wire};

const WIDEST_NODE: f32 = 190.0;
/// A graph whose nodes would be narrower than this scrolls.
const NARROWEST_NODE: f32 = 44.0;
/// A narrower node has its name alone, and says the rest when it is pointed at.
const NARROWEST_WITH_DETAILS: f32 = 116.0;
const LINE_HEIGHT: f32 = 17.0;
const LEGEND_HEIGHT: f32 = 26.0;

/// The sizes of a graph's parts, which all follow from the width of a node.
#[derive(Clone, Copy)]
struct Metrics {
    padding: f32,
    thumbnail: Vec2,
    lines: usize,
    node: Vec2,
    gap: Vec2,
}

impl Metrics {
    fn new(node_width: f32) -> Self {
        let padding = (node_width / 20.0).round();
        let thumbnail = ((node_width - 2.0 * padding) * vec2(1.0, 9.0 / 16.0)).round();
        let lines = if node_width >= NARROWEST_WITH_DETAILS { 3 } else { 1 };
        let node = vec2(node_width, thumbnail.y + 3.0 * padding + lines as f32 * LINE_HEIGHT);
        Self { padding, thumbnail, lines, node, gap: (node_width * vec2(0.3, 0.3)).round() }
    }

    /// Returns the largest with which a graph that ends at `last_cell` fits in `room`.
    fn fitting(room: Vec2, last_cell: Vec2) -> Self {
        let widths = (NARROWEST_NODE as u32..=WIDEST_NODE as u32).rev();
        let mut candidates = widths.map(|width| Self::new(width as f32));
        let fits = |metrics: &Self| (room - metrics.size(last_cell) - 2.0 * metrics.margin()).min_elem() >= 0.0;
        candidates.find(fits).unwrap_or(Self::new(NARROWEST_NODE))
    }

    fn size(&self, last_cell: Vec2) -> Vec2 {
        last_cell * (self.node + self.gap) + self.node
    }

    /// Edges arch over the first row and under the last.
    fn margin(&self) -> Vec2 {
        vec2(10.0, self.gap.y)
    }
}

/// An arrow between two nodes, which are given by their indices.
struct Edge {
    from: usize,
    to: usize,
    kind: EdgeKind,
}

#[derive(Clone, Copy, PartialEq)]
enum EdgeKind {
    ThisFrame,
    PreviousFrame,
    /// A pass changes a store that an earlier one wrote.
    BothWays,
}

/// Puts the resources in running order: inputs first, and each store right after the first pass that writes it.
fn nodes<'a>(model: &'a Model) -> Vec<&'a ResourceInfo> {
    let mut nodes: Vec<_> = model.resources.iter().collect();
    nodes.sort_by_key(|resource| match resource.wire {
        Wire::Pass(pass) => (Some(pass), 0),
        Wire::Store(store) => (model.program.plan.passes.position(|pass| pass.writes(store)), 1),
        Wire::Asset(_) | Wire::Nothing => (None, 0),
    });
    nodes
}

fn edges(plan: &Plan, nodes: &[&ResourceInfo]) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (to, node) in nodes.iter().enumerate() {
        let Some(pass) = node.pass() else { continue };
        if node.output.is_some() {
            // A further target hangs from its pass, which has the edges of what is read.
            let from = nodes.iter().position(|own| own.wire == node.wire);
            edges.extend(from.map(|from| Edge { from, to, kind: EdgeKind::ThisFrame }));
            continue;
        }
        for (from, source) in nodes.iter().enumerate() {
            edges.extend(edge(plan, source, from, &plan.passes[pass], to));
        }
    }
    edges
}

/// Returns the edge between `source`, which is node `from`, and `pass`, which is node `to`, if they have one.
fn edge(plan: &Plan, source: &ResourceInfo, from: usize, pass: &Pass, to: usize) -> Option<Edge> {
    let read = |is_previous: bool| {
        Some(Edge { from, to, kind: if is_previous { EdgeKind::PreviousFrame } else { EdgeKind::ThisFrame } })
    };
    // A store that has its pass's name is shown as that pass.
    let is_source = |store: StoreId| {
        source.wire == Wire::Store(store) || source.pass().is_some() && source.name == plan.stores[store].name
    };
    if source.pass().is_some()
        && let Some(found) = pass.reads.values().find(|read| read.wire == source.wire && read.output == source.output)
    {
        return read(found.previous);
    }
    if from == to {
        return None;
    }
    if pass.written_stores().any(is_source) {
        let kind = if from < to { EdgeKind::BothWays } else { EdgeKind::ThisFrame };
        return Some(Edge { from: from.min(to), to: from.max(to), kind });
    }
    let reads_input = source.pass().is_none() && pass.has_wire(source.wire);
    if reads_input || pass.used_stores().any(is_source) { read(from > to) } else { None }
}

/// Returns the column and the row of each node. Both the nodes and the edges must be in running order.
///
/// A node goes one column after whatever it reads in this frame. An input goes just before its first reader, under the
/// passes.
fn cells(nodes: &[&ResourceInfo], edges: &[Edge]) -> Vec<Vec2> {
    let forward: Vec<&Edge> = edges.iter().filter(|edge| edge.kind != EdgeKind::PreviousFrame).collect();
    let mut columns = vec![0; nodes.len()];
    for edge in &forward {
        columns[edge.to] = columns[edge.to].max(columns[edge.from] + 1);
    }
    let input_count = nodes.iter().take_while(|node| node.pass().is_none()).count();
    for input in 0..input_count {
        let first_reader = forward.iter().filter(|edge| edge.from == input).map(|edge| columns[edge.to]).min();
        columns[input] = first_reader.map_or(0, |column| column - 1);
    }
    let mut rows_filled = vec![0.0; nodes.len()];
    let mut cells = vec![Vec2::ZERO; nodes.len()];
    for node in (input_count..nodes.len()).chain(0..input_count) {
        cells[node] = vec2(columns[node] as f32, rows_filled[columns[node]]);
        rows_filled[columns[node]] += 1.0;
    }
    cells
}

/// Returns whether a node was clicked, which selects it.
pub fn show(ui: &mut Ui, model: &Model, focus: &mut Focus) -> bool {
    let room = ui.max_rect();
    let nodes = nodes(model);
    let edges = edges(&model.program.plan, &nodes);
    let cells = cells(&nodes, &edges);

    let last_cell = cells.iter().fold(Vec2::ZERO, |last, cell| last.max(*cell));
    let graph_room = room.size() - vec2(0.0, LEGEND_HEIGHT);
    let metrics = Metrics::fitting(graph_room, last_cell);
    let step = metrics.node + metrics.gap;
    let size = metrics.size(last_cell);
    let margin = ((graph_room - size) / 2.0).max(metrics.margin()).floor();

    let mut is_clicked = false;
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let (_, canvas) = ui.allocate_space(size + 2.0 * margin);
        let rect = |node: usize| Rect::from_min_size(canvas.min + margin + cells[node] * step, metrics.node);
        for edge in &edges {
            paint_edge(ui, rect(edge.from), rect(edge.to), edge.kind, metrics.gap);
        }
        for (node, resource) in nodes.iter().enumerate() {
            if show_node(ui, model, resource, rect(node), metrics, focus.is_selected(model, &resource.name)) {
                focus.select(model, &resource.name);
                is_clicked = true;
            }
        }
    });

    let mut legend_at = room.left_bottom() + vec2(16.0, 4.0 - LEGEND_HEIGHT);
    for (text, color) in [("——  this frame", theme::MUTED), ("- - -  previous frame", theme::WARNING)] {
        legend_at.x = widgets::paint_line(ui, legend_at, 200.0, text, theme::SMALL, color).right() + 20.0;
    }
    is_clicked
}

/// Returns the control points of an edge. One that cannot go straight across arches over or under the nodes.
fn route(from: Rect, to: Rect, kind: EdgeKind, gap: Vec2) -> [Pos2; 4] {
    let inset = vec2(0.2 * from.width(), 0.0);
    let arch =
        |start: Pos2, end: Pos2, lift: Vec2| [start + inset, start + inset + lift, end - inset + lift, end - inset];
    let down = vec2(0.0, gap.y);
    let distance = to.left() - from.right();
    if kind == EdgeKind::PreviousFrame {
        return arch(from.center_top(), to.center_top(), -down);
    }
    if !(0.0..=gap.x + 1.0).contains(&distance) {
        return arch(from.center_bottom(), to.center_bottom(), down);
    }
    let reach = vec2(distance / 2.0, 0.0);
    [from.right_center(), from.right_center() + reach, to.left_center() - reach, to.left_center()]
}

fn paint_edge(ui: &Ui, from: Rect, to: Rect, kind: EdgeKind, gap: Vec2) {
    let points = route(from, to, kind, gap);
    let stroke = Stroke::new(1.5, if kind == EdgeKind::PreviousFrame { theme::WARNING } else { theme::MUTED });
    let curve = CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, stroke);
    if kind == EdgeKind::PreviousFrame {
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
    if kind == EdgeKind::BothWays {
        paint_head(points[0], points[1]);
    }
}

/// Returns a node's name, what it holds, and what it costs.
fn describe(model: &Model, resource: &ResourceInfo) -> [String; 3] {
    let plan = &model.program.plan;
    let millis = resource.pass().and_then(|pass| model.findings.timings.get(pass));
    let time = millis.map(|millis| format!("{millis:.2} ms")).unwrap_or_default();
    // The memory of a store that a compute pass shows is counted on the store's own node.
    let shown_store = resource.pass().and_then(|pass| plan.passes[pass].dispatch()?.shown);
    if shown_store.is_some_and(|store| plan.stores[store].name != resource.name) {
        return [resource.short_name().into(), "compute pass".into(), time];
    }
    let cost = format!("{:.1} MiB   {time}", resource.bytes() as f64 / f64::from(1 << 20));
    [resource.short_name().into(), resource.summary(), cost.trim_end().into()]
}

/// Returns whether the node was clicked.
fn show_node(ui: &Ui, model: &Model, resource: &ResourceInfo, rect: Rect, metrics: Metrics, is_selected: bool) -> bool {
    let response = ui.interact(rect, egui::Id::unique(("node", &resource.name)), egui::Sense::CLICK);
    let lines = describe(model, resource);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, lines.join(", ")));
    if ui.is_rect_visible(rect) {
        ui.painter().rect_filled(rect, 6, if response.hovered() { theme::RAISED } else { theme::PANEL });
        let room = Rect::from_min_size(rect.min + Vec2::splat(metrics.padding), metrics.thumbnail);
        widgets::paint_thumbnail(ui, room, resource, model.findings.badges.get(&resource.name), is_selected);
        let mut at = room.left_bottom() + vec2(0.0, metrics.padding + 1.0);
        for (index, line) in lines.iter().enumerate().take(metrics.lines) {
            let font = if index == 0 && metrics.lines > 1 { theme::BODY } else { theme::SMALL };
            widgets::paint_line(ui, at, room.width(), line, font, if index == 0 { theme::TEXT } else { theme::MUTED });
            at.y += LINE_HEIGHT;
        }
    }
    response.on_hover_text(lines.join("\n").trim_end()).clicked()
}
