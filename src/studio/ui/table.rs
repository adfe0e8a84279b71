//! A storage buffer as a typed table. Only the rows in view are read back.

use std::collections::HashMap;

use egui::{DragValue, RichText, Ui};

use super::model::{Model, Output};
use super::{theme, widgets};
use crate::shader::Number;
use crate::shader::storage::{BufferLayout, Column};

const ROW_HEIGHT: f32 = 18.0;
const NUMBER_WIDTH: usize = 10;
/// Of a very wide row, only the start is shown.
const MOST_READ_BYTES: u64 = 4 << 20;

#[derive(Default)]
pub struct Tables {
    /// By buffer: which of its tables is shown, and from which row. Rows can outnumber what a scroll bar can tell apart.
    places: HashMap<String, (usize, f64)>,
}

fn cell(column: &Column, row: &[u8]) -> RichText {
    let words = row.get(column.offset as usize..).unwrap_or_default().as_chunks().0.iter().take(column.width as usize);
    let values: Vec<f64> = words.map(|word| column.number.value(u32::from_ne_bytes(*word))).collect();
    let text = |value: &f64| {
        if column.number == Number::Float { widgets::number(*value, NUMBER_WIDTH - 1) } else { value.to_string() }
    };
    let color = if values.iter().all(|value| value.is_finite()) { theme::TEXT } else { theme::ERROR };
    RichText::new(values.iter().map(|value| format!("{:>NUMBER_WIDTH$}", text(value))).collect::<String>())
        .monospace()
        .color(color)
}

fn heading(column: &Column) -> RichText {
    let shape = crate::shader::Shape { number: column.number, width: column.width as usize, columns: 1, length: None };
    let (text, width) = (format!("{shape} {}", column.name), NUMBER_WIDTH * column.width as usize);
    RichText::new(format!("{:>width$}", text.trim_end())).monospace().color(theme::ACCENT)
}

impl Tables {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        name: &str,
        (layout, bytes): (&BufferLayout, u64),
        output: &mut Output,
    ) {
        let (chosen, first) = self.places.entry(name.into()).or_default();
        let Some(table) = layout.tables.get(*chosen).or(layout.tables.first()) else { return };
        egui::Frame::new().inner_margin(14).show(ui, |ui| {
            let rows = table.rows(bytes);
            let fitting = ((ui.available_height() - 70.0) / ROW_HEIGHT).max(1.0) as u64;
            let count = fitting.min(rows).min((MOST_READ_BYTES / u64::from(table.stride)).max(1));
            if ui.rect_contains_pointer(ui.max_rect()) {
                *first -= f64::from(ui.input(|input| input.smooth_scroll_delta.y) / ROW_HEIGHT);
            }
            *first = first.clamp(0.0, (rows - count) as f64);
            ui.horizontal_wrapped(|ui| {
                for (index, table) in layout.tables.iter().enumerate() {
                    ui.selectable_value(chosen, index, if table.name.is_empty() { name } else { &table.name });
                }
                ui.weak(format!("{rows} rows of {} bytes, from", table.stride));
                ui.add(DragValue::new(first).range(0..=rows - count).max_decimals(0))
                    .on_hover_text("The first row shown");
                ui.add(egui::Slider::new(first, 0.0..=(rows - count) as f64).show_value(false).smart_aim(false));
            });
            let (first, stride) = (*first as u64, u64::from(table.stride));
            let start = u64::from(table.offset) + first * stride;
            output.queries.bytes = Some(crate::runtime::inspect::BufferPart {
                name: name.into(),
                bytes: start..start + (count * stride).min(MOST_READ_BYTES),
            });
            let read = model.findings.bytes.as_ref().filter(|(read, _)| read.name == name);
            egui::ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                egui::Grid::new(name).striped(true).min_row_height(ROW_HEIGHT).spacing([18.0, 0.0]).show(ui, |ui| {
                    ui.label("");
                    table.columns.iter().for_each(|column| drop(ui.label(heading(column))));
                    ui.end_row();
                    for row in first..first + count {
                        ui.label(RichText::new(row.to_string()).monospace().weak());
                        let offset = u64::from(table.offset) + row * stride;
                        let bytes =
                            read.and_then(|(part, bytes)| bytes.get(offset.checked_sub(part.bytes.start)? as usize..));
                        table.columns.iter().for_each(|column| drop(ui.label(cell(column, bytes.unwrap_or_default()))));
                        ui.end_row();
                    }
                });
            });
        });
    }
}
