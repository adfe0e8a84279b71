//! A storage buffer as a typed table, which can be searched, sorted and plotted.
//!
//! The rows in view are read by themselves, so that they keep up with the sketch. All else comes from a report on the
//! whole table, which follows as fast as it can be made.

mod grid;
mod scatter;

use std::collections::HashMap;

use egui::{Button, DragValue, RichText, Slider, TextEdit, Ui};

use super::focus::{Focus, PickedRow};
use super::model::{BufferInfo, Model, PanelOutput};
use super::{theme, widgets};
use crate::runtime::inspect::{BufferPart, SortOrder, TableQuery, TableReport, parse_search};
use crate::shader::storage::{Field, Table};
use grid::{Grid, GridClick, HEADING_HEIGHT, ROW_HEIGHT};
use scatter::ScatterPlot;

/// Only the start of a very wide row is shown.
const MOST_READ_BYTES: u64 = 4 << 20;
/// The plot takes this share of the room, beside or above the rows.
const PLOT_SHARE: f32 = 0.5;

/// How one buffer is shown.
#[derive(Default)]
struct TableView {
    table: usize,
    /// This counts the rows that are listed. It is not left to a scroll bar, since they can outnumber what one can tell apart.
    first_row: f64,
    search: String,
    sort: Option<SortOrder>,
    plot: Option<ScatterPlot>,
}

/// The view of every buffer that has been looked at, by name.
#[derive(Default)]
pub struct Tables(HashMap<String, TableView>);

/// One table of a buffer, with what is known of it on this frame.
struct ShownTable<'a> {
    name: &'a str,
    table: &'a Table,
    fields: Vec<Field>,
    rows: u64,
    report: Option<&'a TableReport>,
}

impl Tables {
    /// Returns whether a row was picked, which is a request for the code that wrote it.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        focus: &mut Focus,
        name: &str,
        buffer: &BufferInfo,
        output: &mut PanelOutput,
    ) -> bool {
        let view = self.0.entry(name.into()).or_default();
        let tables = &buffer.layout.tables;
        if view.table >= tables.len() {
            *view = TableView::default();
        }
        let Some(table) = tables.get(view.table) else { return false };
        let is_its_report = |report: &&TableReport| report.query.buffer_name == name && report.query.table == *table;
        let report = model.findings.table.as_ref().filter(is_its_report);
        let shown = ShownTable { name, table, fields: table.fields(), rows: table.rows(buffer.bytes), report };

        let mut ui = widgets::card_part(ui, "Table", ui.max_rect(), false, egui::vec2(12.0, 10.0));
        let picked = focus.picked_row.filter(|picked| picked.table == view.table).map(|picked| picked.row);
        let table_index = view.table;
        ui.horizontal_wrapped(|ui| view.show_tools(ui, tables, &shown));
        if view.table != table_index {
            ui.ctx().request_repaint();
            return false;
        }
        let clicked = view.show_contents(&mut ui, model, &shown, picked, output);
        if let Some(row) = clicked {
            focus.pick_row(PickedRow { table: view.table, row });
        }
        clicked.is_some()
    }
}

impl TableView {
    fn show_tools(&mut self, ui: &mut Ui, tables: &[Table], shown: &ShownTable) {
        for (index, table) in tables.iter().enumerate() {
            let label = if table.name.is_empty() { shown.name } else { &table.name };
            if widgets::toggle(ui, index == self.table, label).clicked() && index != self.table {
                *self = Self { table: index, ..Self::default() };
            }
        }
        let example = shown.fields.first().map_or("x", |field| &field.name);
        let field = TextEdit::singleline(&mut self.search).hint_text(format!("{example} > 0.5")).desired_width(150.0);
        let help = "Tests such as `speed > 2`, a number, `nan`, `inf` or `bad`. Join them with commas.";
        if ui.add(field).accessible_name("Search the rows").on_hover_text(help).changed() {
            self.first_row = 0.0;
        }
        if shown.fields.len() > 1 && widgets::toggle(ui, self.plot.is_some(), "Plot").clicked() {
            self.plot = self.plot.is_none().then(ScatterPlot::default);
        }

        let stats = || shown.report.into_iter().flat_map(|report| &report.fields);
        let nans: u64 = stats().map(|field| field.nans).sum();
        let infinities: u64 = stats().map(|field| field.infinities).sum();
        for (count, noun, word) in [(nans, "NaN", "nan"), (infinities, "infinite", "inf")] {
            let button = Button::new(RichText::new(format!("{count} {noun}")).color(theme::ERROR));
            if count > 0 && ui.add(button.selected(self.search == word)).on_hover_text("List those rows").clicked() {
                self.search = if self.search == word { String::new() } else { word.into() };
                self.first_row = 0.0;
            }
        }
    }

    /// Returns the row that was clicked, in the grid or on the plot.
    fn show_contents(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        shown: &ShownTable,
        picked: Option<u64>,
        output: &mut PanelOutput,
    ) -> Option<u64> {
        let search = parse_search(&self.search, &shown.fields).unwrap_or_else(|complaint| {
            ui.colored_label(theme::WARNING, complaint);
            Vec::new()
        });
        let is_listing = !search.is_empty() || self.sort.is_some();
        output.queries.table = Some(TableQuery {
            buffer_name: shown.name.into(),
            table: shown.table.clone(),
            rows: shown.rows,
            search,
            sort: self.sort,
            plot: self.plot.as_mut().map(|plot| plot.axes(shown.fields.len())),
        });
        let listed = shown.report.and_then(|report| report.listed.as_deref()).filter(|_| is_listing);

        let mut room = ui.available_rect_before_wrap();
        let mut clicked = None;
        if let Some(plot) = &mut self.plot {
            let (rest, plot_room) = if room.width() > room.height() {
                room.split_left_right_at_fraction(1.0 - PLOT_SHARE)
            } else {
                room.split_top_bottom_at_fraction(1.0 - PLOT_SHARE)
            };
            room = rest;
            let scatter = shown.report.and_then(|report| report.scatter.as_ref());
            clicked = plot.show(&mut widgets::part(ui, "plot", plot_room.shrink(6.0)), &shown.fields, scatter);
            if let Some(row) = clicked {
                let place = listed.map_or(Some(row as usize), |rows| rows.iter().position(|it| u64::from(*it) == row));
                self.first_row = place.unwrap_or(0) as f64;
            }
        }
        let mut ui = widgets::part(ui, "rows", room);
        let rows = self.choose_rows(&mut ui, shown, listed);
        let bytes_of = |row: u64| match listed {
            Some(_) => shown.report?.row(row),
            None => model.findings.bytes_from(shown.name, shown.table.start_of(row)),
        };
        if listed.is_none()
            && let Some((first, last)) = rows.first().zip(rows.last())
        {
            let start = shown.table.start_of(*first);
            let end = shown.table.start_of(last + 1).min(start + MOST_READ_BYTES);
            output.queries.bytes = Some(BufferPart { name: shown.name.into(), bytes: start..end });
        }

        let stats = shown.report.map(|report| &report.fields[..]);
        let grid = Grid { fields: &shown.fields, stats, sort: self.sort, picked };
        match grid.show(&mut ui, rows.iter().map(|row| (*row, bytes_of(*row)))) {
            Some(GridClick::Row(row)) => clicked = Some(row),
            Some(GridClick::Heading(field)) => self.sort_by(field),
            None => {}
        }
        clicked
    }

    /// Shows the means to scroll, and returns the rows that are in view.
    fn choose_rows(&mut self, ui: &mut Ui, shown: &ShownTable, listed: Option<&[u32]>) -> Vec<u64> {
        let total = listed.map_or(shown.rows, |rows| rows.len() as u64);
        let height = ui.available_height() - HEADING_HEIGHT - 2.0 * ui.spacing().interact_size.y;
        let readable = (MOST_READ_BYTES / u64::from(shown.table.stride)).max(1);
        let count = total.min((height / ROW_HEIGHT).max(1.0) as u64).min(readable);
        let last_start = (total - count) as f64;
        if ui.rect_contains_pointer(ui.max_rect()) {
            self.first_row -= f64::from(ui.input(|input| input.smooth_scroll_delta.y) / ROW_HEIGHT);
        }
        self.first_row = self.first_row.clamp(0.0, last_start);

        ui.horizontal(|ui| {
            let read_rows = shown.report.map_or(shown.rows, |report| report.read_rows.into());
            let scope = if read_rows < shown.rows { format!("the first {read_rows}") } else { read_rows.to_string() };
            let summary = if total < shown.rows { format!("{total} of {scope} rows") } else { format!("{total} rows") };
            ui.weak(summary).on_hover_text(format!("Each is {} bytes", shown.table.stride));
            if last_start > 0.0 {
                let first_row = DragValue::new(&mut self.first_row).range(0.0..=last_start).max_decimals(0);
                ui.add(first_row.prefix("from ")).accessible_name("The first row shown");
                ui.spacing_mut().slider_width = (ui.available_width() - 12.0).clamp(20.0, 260.0);
                let slider = Slider::new(&mut self.first_row, 0.0..=last_start).show_value(false).smart_aim(false);
                ui.add(slider).accessible_name("Scroll the rows");
            }
        });
        let places = self.first_row as u64..self.first_row as u64 + count;
        places.map(|place| listed.map_or(place, |rows| rows[place as usize].into())).collect()
    }

    /// Clicks on a heading go round: smallest first, largest first, and the buffer's own order.
    fn sort_by(&mut self, field: usize) {
        self.first_row = 0.0;
        self.sort = match self.sort {
            Some(sort) if sort.field == field && sort.is_descending => None,
            Some(sort) if sort.field == field => Some(SortOrder { field, is_descending: true }),
            _ => Some(SortOrder { field, is_descending: false }),
        };
    }
}
