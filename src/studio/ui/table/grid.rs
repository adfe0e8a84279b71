//! The rows of a table, under headings that each show a field's histogram and range.

use egui::{Align2, FontId, Rect, Ui, pos2, vec2};

use crate::runtime::inspect::{FieldStats, SortOrder};
use crate::shader::Number;
use crate::shader::storage::Field;
use crate::studio::ui::{theme, widgets};

pub const ROW_HEIGHT: f32 = 18.0;
pub const HEADING_HEIGHT: f32 = 78.0;
const INDEX_WIDTH: f32 = 64.0;
const COLUMN_WIDTH: f32 = 104.0;
const PADDING: f32 = 6.0;
const NUMBER_WIDTH: usize = 10;
const RANGE_FONT: FontId = FontId::monospace(10.0);

/// What was clicked.
pub enum GridClick {
    /// This is the index of a field.
    Heading(usize),
    Row(u64),
}

/// What a grid shows besides its rows.
pub struct Grid<'a> {
    pub fields: &'a [Field],
    pub stats: Option<&'a [FieldStats]>,
    pub sort: Option<SortOrder>,
    pub picked: Option<u64>,
}

impl Grid<'_> {
    /// Each of `rows` has its number, and its bytes if they have been read.
    pub fn show<'b>(&self, ui: &mut Ui, rows: impl Iterator<Item = (u64, Option<&'b [u8]>)>) -> Option<GridClick> {
        let mut click = None;
        egui::ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
            ui.horizontal(|ui| {
                ui.add_space(INDEX_WIDTH);
                for index in 0..self.fields.len() {
                    if self.show_heading(ui, index) {
                        click = Some(GridClick::Heading(index));
                    }
                }
            });
            for (place, (row, bytes)) in rows.enumerate() {
                if self.show_row(ui, row, bytes, place % 2 == 0) {
                    click = Some(GridClick::Row(row));
                }
            }
        });
        click
    }

    /// Returns whether it was clicked.
    fn show_heading(&self, ui: &mut Ui, index: usize) -> bool {
        let field = &self.fields[index];
        let response =
            widgets::custom_button(ui, vec2(COLUMN_WIDTH, HEADING_HEIGHT), &format!("Sort by {}", field.name));
        if !ui.is_rect_visible(response.rect) {
            return false;
        }
        if response.hovered() {
            ui.painter().rect_filled(response.rect, 4, theme::RAISED);
        }
        let inner = response.rect.shrink2(vec2(PADDING, 3.0));
        let arrow = match self.sort {
            Some(sort) if sort.field == index && sort.is_descending => "▼ ",
            Some(sort) if sort.field == index => "▲ ",
            _ => "",
        };
        let name = widgets::one_line(ui, inner.width(), &format!("{arrow}{}", field.name), theme::MONO, theme::ACCENT);
        ui.painter().galley(pos2(inner.right() - name.size().x, inner.top()), name, theme::ACCENT);

        let Some(stats) = self.stats.and_then(|stats| stats.get(index)) else { return response.clicked() };
        paint_histogram(ui, Rect::from_min_max(inner.min + vec2(0.0, 18.0), inner.max - vec2(0.0, 26.0)), stats);
        let text_at = |corner, rise: f32, text: String, color| {
            ui.painter().text(Align2::pos_in_rect(corner, &inner) - vec2(0.0, rise), corner, text, RANGE_FONT, color);
        };
        if let Some([low, high]) = stats.range {
            text_at(Align2::LEFT_BOTTOM, 12.0, widgets::number(low, 6), theme::MUTED);
            text_at(Align2::RIGHT_BOTTOM, 12.0, widgets::number(high, 6), theme::MUTED);
        }
        if stats.nans > 0 {
            text_at(Align2::RIGHT_BOTTOM, 0.0, format!("{} NaN", stats.nans), theme::ERROR);
        } else if stats.infinities > 0 {
            text_at(Align2::RIGHT_BOTTOM, 0.0, format!("{} inf", stats.infinities), theme::ERROR);
        }
        response.on_hover_text(describe(field, stats)).clicked()
    }

    /// Returns whether it was clicked.
    fn show_row(&self, ui: &mut Ui, row: u64, bytes: Option<&[u8]>, is_striped: bool) -> bool {
        let size = vec2(INDEX_WIDTH + COLUMN_WIDTH * self.fields.len() as f32, ROW_HEIGHT);
        let mut texts = Vec::new();
        for field in self.fields {
            texts.extend(bytes.map(|bytes| cell(field, bytes)));
        }
        let spoken: Vec<&str> = texts.iter().map(|(text, _)| text.as_str()).collect();
        let response = widgets::custom_button(ui, size, &format!("Row {row}: {}", spoken.join(", ")));
        let rect = response.rect;
        if self.picked == Some(row) {
            ui.painter().rect_filled(rect, 2, theme::CHOSEN);
        } else if response.hovered() {
            ui.painter().rect_filled(rect, 2, theme::HOVERED);
        } else if is_striped {
            ui.painter().rect_filled(rect, 2, ui.visuals().faint_bg_color);
        }

        let cells = [(row.to_string(), theme::MUTED)].into_iter().chain(texts);
        for (column, (text, color)) in cells.enumerate() {
            let right = rect.left() + INDEX_WIDTH + COLUMN_WIDTH * column as f32 - PADDING;
            ui.painter().text(pos2(right, rect.center().y), Align2::RIGHT_CENTER, text, theme::MONO, color);
        }
        response.clicked() || response.secondary_clicked()
    }
}

fn cell(field: &Field, row: &[u8]) -> (String, egui::Color32) {
    let value = field.value_in(row);
    let text = if field.number == Number::Float { widgets::number(value, NUMBER_WIDTH) } else { value.to_string() };
    (text, if value.is_finite() { theme::TEXT } else { theme::ERROR })
}

fn paint_histogram(ui: &Ui, rect: Rect, stats: &FieldStats) {
    ui.painter().rect_filled(rect, 2, theme::CANVAS);
    let fullest = stats.histogram.iter().copied().max().unwrap_or(0).max(1);
    let width = rect.width() / stats.histogram.len() as f32;
    for (bin, count) in stats.histogram.iter().enumerate().filter(|(_, count)| **count > 0) {
        // Even one row shows, since an outlier is often what is being looked for.
        let height = ((*count as f32 / fullest as f32).sqrt() * rect.height()).max(2.0);
        let bar = Rect::from_min_size(rect.left_bottom() + vec2(bin as f32 * width, -height), vec2(width, height));
        ui.painter().rect_filled(bar, 0, theme::ACCENT.gamma_multiply(0.7));
    }
}

fn describe(field: &Field, stats: &FieldStats) -> String {
    let mut text = field.name.clone();
    if let Some([low, high]) = stats.range {
        let [low, high, mean] = [low, high, stats.mean].map(|value| widgets::number(value, NUMBER_WIDTH + 2));
        text += &format!("\n{low} to {high}, mean {mean}");
    }
    text + &format!("\n{} NaN, {} infinite\nClick to sort", stats.nans, stats.infinities)
}
