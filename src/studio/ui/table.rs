//! A storage buffer as a typed table. Only the rows in view are read back.

use std::collections::HashMap;
use std::ops::Range;

use egui::{DragValue, RichText, Slider, Ui};

use super::model::{BufferInfo, Model, PanelOutput};
use super::{theme, widgets};
use crate::runtime::inspect::BufferPart;
use crate::shader::storage::{Column, Table};
use crate::shader::{Number, Shape};

const ROW_HEIGHT: f32 = 18.0;
/// This is the room that the table's choices and its headings take.
const HEAD_HEIGHT: f32 = 70.0;
const NUMBER_WIDTH: usize = 10;
/// Only the start of a very wide row is shown.
const MOST_READ_BYTES: u64 = 4 << 20;

/// Which part of a buffer is in view.
#[derive(Default)]
struct Position {
    table: usize,
    /// This is not left to a scroll bar, since rows can outnumber what one can tell apart.
    first_row: f64,
}

/// The view of every buffer that has been looked at, by name.
#[derive(Default)]
pub struct Tables(HashMap<String, Position>);

impl Tables {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, name: &str, buffer: &BufferInfo, output: &mut PanelOutput) {
        let position = self.0.entry(name.into()).or_default();
        let tables = &buffer.layout.tables;
        let Some(table) = tables.get(position.table).or(tables.first()) else { return };
        egui::Frame::new().inner_margin(14).show(ui, |ui| {
            let rows = table.rows(buffer.bytes);
            let fitting = ((ui.available_height() - HEAD_HEIGHT) / ROW_HEIGHT).max(1.0) as u64;
            let readable = (MOST_READ_BYTES / u64::from(table.stride)).max(1);
            let count = rows.min(fitting).min(readable);
            let last_start = (rows - count) as f64;
            if ui.rect_contains_pointer(ui.max_rect()) {
                position.first_row -= f64::from(ui.input(|input| input.smooth_scroll_delta.y) / ROW_HEIGHT);
            }
            position.first_row = position.first_row.clamp(0.0, last_start);
            ui.horizontal_wrapped(|ui| {
                for (index, table) in tables.iter().enumerate() {
                    let label = if table.name.is_empty() { name } else { &table.name };
                    ui.selectable_value(&mut position.table, index, label);
                }
                ui.weak(format!("{rows} rows of {} bytes, from", table.stride));
                let first_row = DragValue::new(&mut position.first_row).range(0.0..=last_start).max_decimals(0);
                ui.add(first_row).on_hover_text("The first row shown");
                ui.add(Slider::new(&mut position.first_row, 0.0..=last_start).show_value(false).smart_aim(false));
            });
            let first = position.first_row as u64;
            show_rows(ui, model, name, table, first..first + count, output);
        });
    }
}

fn show_rows(ui: &mut Ui, model: &Model, name: &str, table: &Table, rows: Range<u64>, output: &mut PanelOutput) {
    let offset_of = |row: u64| u64::from(table.offset) + row * u64::from(table.stride);
    let start = offset_of(rows.start);
    let end = offset_of(rows.end).min(start + MOST_READ_BYTES);
    output.queries.bytes = Some(BufferPart { name: name.into(), bytes: start..end });
    let bytes_of = |row: u64| {
        let (read, bytes) = model.findings.bytes.as_ref()?;
        let offset = offset_of(row).checked_sub(read.bytes.start)?;
        if read.name == name { bytes.get(offset as usize..) } else { None }
    };
    egui::ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        egui::Grid::new(name).striped(true).min_row_height(ROW_HEIGHT).spacing([18.0, 0.0]).show(ui, |ui| {
            ui.label("");
            for column in &table.columns {
                ui.label(heading(column));
            }
            ui.end_row();
            for row in rows {
                ui.label(RichText::new(row.to_string()).monospace().weak());
                for column in &table.columns {
                    ui.label(cell(column, bytes_of(row).unwrap_or_default()));
                }
                ui.end_row();
            }
        });
    });
}

fn heading(column: &Column) -> RichText {
    let shape = Shape { number: column.number, width: column.width as usize, columns: 1, length: None };
    let text = format!("{shape} {}", column.name);
    let width = NUMBER_WIDTH * column.width as usize;
    RichText::new(format!("{:>width$}", text.trim_end())).monospace().color(theme::ACCENT)
}

fn cell(column: &Column, row: &[u8]) -> RichText {
    let (words, _) = row.get(column.offset as usize..).unwrap_or_default().as_chunks();
    let mut text = String::new();
    let mut color = theme::TEXT;
    for word in words.iter().take(column.width as usize) {
        let value = column.number.value(u32::from_ne_bytes(*word));
        let digits = match column.number {
            Number::Float => widgets::number(value, NUMBER_WIDTH - 1),
            _ => value.to_string(),
        };
        text += &format!("{digits:>NUMBER_WIDTH$}");
        if !value.is_finite() {
            color = theme::ERROR;
        }
    }
    RichText::new(text).monospace().color(color)
}
