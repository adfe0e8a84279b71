//! Places a trace's values under the lines that computed them, and leads to those that are in other files.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{Ui, UiBuilder};

use super::page::{Surroundings, TextOnScreen};
use super::tabs::file_name;
use super::variables;
use crate::base::diagnostic::{SourceFile, Span};
use crate::runtime::inspect::Trace;
use crate::shader::instrument::Instrument;
use crate::studio::editor::TextMap;
use crate::studio::ui::focus::Focus;
use crate::studio::ui::model::Model;
use crate::studio::ui::widgets;

const CHIP_ROW_HEIGHT: f32 = 19.0;

/// The sites of a trace that have run, sorted by where they are.
pub struct TracedLines<'a> {
    trace: &'a Trace,
    shown_hits: usize,
    /// These are the sites of the file that is shown, by their line.
    here: BTreeMap<usize, Vec<usize>>,
    /// These are the first site of each other file, and how many that file has.
    elsewhere: Vec<(&'a Span, usize)>,
}

impl<'a> TracedLines<'a> {
    pub fn new(trace: &'a Trace, model: &Model, focus: &Focus, file: &Arc<SourceFile>) -> Self {
        let shown_hits = variables::shown_hits(trace, focus);
        let mut lines = Self { trace, shown_hits, here: BTreeMap::new(), elsewhere: Vec::new() };
        let mut map = None;
        for (index, site) in trace.sites().iter().enumerate() {
            let span = &site.span;
            if trace.hits_by_site[index].first().is_none_or(|first| *first >= shown_hits) {
                continue;
            }
            if span.file.path == file.path {
                map = map.or_else(|| TextMap::between(&span.file, file));
                if let Some(line) = map.as_ref().and_then(|map| map.line(span.bytes.start)) {
                    lines.here.entry(line).or_default().push(index);
                }
            } else if let Some((_, count)) =
                lines.elsewhere.iter_mut().find(|(first, _)| first.file.path == span.file.path)
            {
                *count += 1;
            } else if model.work.editable(&span.file).is_some() {
                lines.elsewhere.push((span, 1));
            }
        }
        lines
    }

    /// Returns the place with the most values, if the file that is shown has none.
    pub fn better_place(&self) -> Option<&'a Span> {
        let (span, _) = self.elsewhere.iter().max_by_key(|(_, count)| *count)?;
        self.here.is_empty().then_some(*span)
    }

    /// Returns the place of a link that was clicked.
    pub fn show_links(&self, ui: &mut Ui) -> Option<Span> {
        let mut clicked = None;
        if !self.elsewhere.is_empty() {
            ui.horizontal_wrapped(|ui| {
                ui.weak(if self.here.is_empty() { "None of them is in this file. See" } else { "See also" });
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                for (span, count) in &self.elsewhere {
                    let label = format!("{} ({})", file_name(&span.file.path), widgets::counted(*count, "variable"));
                    if ui.link(label).clicked() {
                        clicked = Some(Span::clone(span));
                    }
                }
            });
        }
        clicked
    }

    pub fn ask_for_room(&self, around: &mut Surroundings) {
        for line in self.here.keys() {
            *around.under.entry(*line).or_default() += CHIP_ROW_HEIGHT;
        }
    }

    pub fn show_chips(&self, ui: &mut Ui, page: &TextOnScreen, focus: &mut Focus) {
        for line in &page.lines {
            let Some(sites) = self.here.get(&line.number) else { continue };
            let room = line.rect_under(page.text_rect.right());
            let room = room.with_max_y(room.top() + CHIP_ROW_HEIGHT);
            let layout = egui::Layout::left_to_right(egui::Align::Center);
            let mut under = ui.new_child(UiBuilder::new().id_salt(line.number).max_rect(room).layout(layout));
            under.shrink_clip_rect(page.text_rect);
            under.spacing_mut().item_spacing.x = 4.0;
            under.spacing_mut().interact_size.y = CHIP_ROW_HEIGHT - 2.0;
            // A row that is too long for the pane is dragged or wheeled sideways.
            let row = egui::ScrollArea::horizontal()
                .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
            row.scroll_source(egui::scroll_area::ScrollSource::ALL).show(&mut under, |ui| {
                for site in sites {
                    if variables::show_chip(ui, self.trace, *site, self.shown_hits, focus).clicked() {
                        focus.toggle_instrument(Instrument::Variable(self.trace.sites()[*site].variable()));
                    }
                }
            });
        }
    }
}
