//! A plot of one field of a table against another. Brighter cells hold more rows.

use egui::{Align2, ComboBox, FontId, Mesh, Pos2, Rect, Stroke, Ui, vec2};

use crate::runtime::inspect::{PLOT_CELLS, Scatter};
use crate::shader::storage::Field;
use crate::studio::ui::{theme, widgets};

/// The pointer picks a row from this many cells away, so that a lone point is easy to hit.
const PICK_CELLS: f32 = 6.0;
const LABEL_HEIGHT: f32 = 14.0;
const FONT: FontId = FontId::monospace(10.0);

/// The indices of the fields that are plotted across and up.
pub struct ScatterPlot([usize; 2]);

impl Default for ScatterPlot {
    fn default() -> Self {
        Self([0, 1])
    }
}

impl ScatterPlot {
    /// Returns the plotted fields, brought within a table that has `count`.
    pub fn axes(&mut self, count: usize) -> [usize; 2] {
        self.0 = self.0.map(|field| field.min(count.saturating_sub(1)));
        self.0
    }

    /// Returns the row that was clicked.
    pub fn show(&mut self, ui: &mut Ui, fields: &[Field], scatter: Option<&Scatter>) -> Option<u64> {
        ui.horizontal(|ui| {
            for (axis, label) in self.0.iter_mut().zip(["Across", "Up"]) {
                let label = ui.weak(label);
                let chosen = fields.get(*axis).map_or("", |field| &field.name);
                let choice = ComboBox::from_id_salt(label.id).width(80.0).truncate().selected_text(chosen);
                let shown = choice.show_ui(ui, |ui| {
                    for (index, field) in fields.iter().enumerate() {
                        ui.selectable_value(axis, index, &field.name);
                    }
                });
                shown.response.labelled_by(label.id);
            }
        });
        let response = widgets::custom_button(ui, ui.available_size().max(vec2(40.0, 40.0)), "Plot of the rows");
        let rect = response.rect.with_max_y(response.rect.bottom() - LABEL_HEIGHT);
        ui.painter().rect_filled(rect, 3, theme::CANVAS);
        let scatter = scatter?;
        let area = rect.shrink(4.0);
        paint_cells(ui, area, scatter);

        let [[left, right], [bottom, top]] = scatter.ranges;
        let labels = [
            (left, Align2::LEFT_BOTTOM, response.rect),
            (right, Align2::RIGHT_BOTTOM, response.rect),
            (bottom, Align2::LEFT_BOTTOM, area),
            (top, Align2::LEFT_TOP, area),
        ];
        for (value, corner, room) in labels {
            let text = ui.painter().layout_no_wrap(widgets::number(value, 8), FONT, theme::MUTED);
            let plate = corner.align_size_within_rect(text.size(), room);
            ui.painter().rect_filled(plate, 0, theme::BACKING);
            ui.painter().galley(plate.min, text, theme::MUTED);
        }

        let cell = nearest_cell(area, scatter, response.hover_pos()?)?;
        ui.painter().circle_stroke(cell_rect(area, cell).center(), 5.0, Stroke::new(1.5, theme::TEXT));
        let row = scatter.examples[cell];
        let text = match scatter.counts[cell] {
            1 => format!("Row {row}"),
            count => format!("Row {row} and {} more", count - 1),
        };
        response.on_hover_text_at_pointer(text).clicked().then_some(row.into())
    }
}

fn cell_rect(area: Rect, cell: usize) -> Rect {
    let size = area.size() / PLOT_CELLS as f32;
    let offset = vec2((cell % PLOT_CELLS) as f32 * size.x, -((cell / PLOT_CELLS + 1) as f32) * size.y);
    Rect::from_min_size(area.left_bottom() + offset, size)
}

fn occupied(scatter: &Scatter) -> impl Iterator<Item = (usize, u32)> {
    scatter.counts.iter().copied().enumerate().filter(|(_, count)| *count > 0)
}

fn paint_cells(ui: &Ui, area: Rect, scatter: &Scatter) {
    let fullest = scatter.counts.iter().copied().max().unwrap_or(1) as f32;
    let mut mesh = Mesh::default();
    for (cell, count) in occupied(scatter) {
        let brightness = (count as f32).ln_1p() / fullest.ln_1p();
        let color = theme::CHOSEN.lerp_to_gamma(theme::ACCENT, 0.15 + 0.85 * brightness);
        let rect = cell_rect(area, cell);
        mesh.add_colored_rect(Rect::from_center_size(rect.center(), rect.size().max(vec2(2.0, 2.0))), color);
    }
    ui.painter().add(mesh);
}

fn nearest_cell(area: Rect, scatter: &Scatter, pointer: Pos2) -> Option<usize> {
    let reach = PICK_CELLS * area.size().max_elem() / PLOT_CELLS as f32;
    let distances = occupied(scatter).map(|(cell, _)| (cell, cell_rect(area, cell).center().distance(pointer)));
    let (cell, distance) = distances.min_by(|(_, one), (_, other)| one.total_cmp(other))?;
    (distance <= reach).then_some(cell)
}
