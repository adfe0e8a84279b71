//! The dock: the controls, the inspector and the other sections that stand together beside or under the picture.
//!
//! A section draws from top to bottom at its natural height. The dock gives it a card and a heading, and scrolls it.

use std::collections::{HashMap, HashSet};

use egui::{Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use super::arrangement::{GAP, columns_in};
use super::icons::{self, Icon};
use super::model::{Model, PanelOutput};
use super::shortcuts::Shortcut;
use super::{Panels, effects, inspector, set, theme, widgets};

const HEADING_HEIGHT: f32 = 28.0;
const PADDING: f32 = 10.0;
/// A section that would get less than this under its heading is folded, until the user asks for it.
const LOWEST_BODY: f32 = 96.0;

/// A part of the dock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    Set,
    Effects,
    Controls,
    Pass,
    Inspector,
}

impl Section {
    /// Returns the sections that have something to show, in the order that they stand.
    pub fn offered(panels: &Panels, model: &Model) -> Vec<Self> {
        let layout = &panels.layout;
        let viewed = panels.focus.resource(model);
        let sections = [
            (Self::Set, model.set.is_show()),
            (Self::Effects, !layout.hides_controls && effects::has_any(model)),
            (Self::Controls, !layout.hides_controls && !model.params.list().is_empty()),
            (Self::Pass, layout.shows_pass && viewed.is_some()),
            (Self::Inspector, layout.shows_inspector && viewed.is_some_and(|viewed| viewed.buffer.is_none())),
        ];
        sections.into_iter().filter(|(_, is_offered)| *is_offered).map(|(section, _)| section).collect()
    }

    fn title(self) -> &'static str {
        match self {
            Self::Set => "Set",
            Self::Effects => "Effects",
            Self::Controls => "Controls",
            Self::Pass => "Pass",
            Self::Inspector => "Inspector",
        }
    }

    pub fn show(self, ui: &mut Ui, panels: &mut Panels, model: &Model, output: &mut PanelOutput) {
        match self {
            Self::Set => set::show(ui, &model.set, output),
            Self::Effects => {
                if let Some(path) = effects::show(ui, model, output) {
                    panels.open_source().turn_to(path);
                }
            }
            Self::Controls => {
                if panels.controls.show(ui, model, output) {
                    output.run(Shortcut::Save);
                }
            }
            Self::Pass => {
                if let Some(resource) = panels.focus.resource(model) {
                    panels.wiring.show(ui, model, resource, output);
                }
            }
            Self::Inspector => {
                if let Some(resource) = panels.focus.resource(model) {
                    inspector::show(ui, model, &mut panels.focus, resource, output);
                }
            }
        }
    }
}

/// What the dock remembers of its sections.
#[derive(Default)]
pub struct Dock {
    /// The section that was last opened is first, and is the last to be folded for want of room.
    by_recency: Vec<Section>,
    folded: HashSet<Section>,
    /// Each section's contents were this tall on the last pass.
    natural_heights: HashMap<Section, f32>,
}

impl Dock {
    /// Shows `sections` in as many columns as fit. A dock that `floats` covers no more of the picture than it needs.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        room: Rect,
        sections: &[Section],
        floats: bool,
        mut contents: impl FnMut(&mut Ui, Section),
    ) {
        self.by_recency.retain(|section| sections.contains(section));
        for section in sections.iter().rev() {
            if !self.by_recency.contains(section) {
                self.by_recency.insert(0, *section);
                self.folded.remove(section);
            }
        }
        let columns = sections.chunks(sections.len().div_ceil(columns_in(room.width(), sections.len())).max(1));
        let step = (room.width() + GAP) / columns.len() as f32;
        for (index, column) in columns.enumerate() {
            let mut corner = room.min + vec2(index as f32 * step, 0.0);
            for (section, body_height) in column.iter().zip(self.body_heights(column, room.height(), floats)) {
                let card = Rect::from_min_size(corner, vec2(step - GAP, HEADING_HEIGHT + body_height));
                self.show_card(ui, card, *section, floats, &mut contents);
                corner.y = card.bottom() + GAP;
            }
        }
    }

    /// Returns the height under each heading of a column, which is zero for a section that is folded.
    fn body_heights(&self, column: &[Section], height: f32, floats: bool) -> Vec<f32> {
        let room = (height + GAP - column.len() as f32 * (HEADING_HEIGHT + GAP)).max(0.0);
        let natural = |section: &Section| self.natural_heights.get(section).map_or(room, |height| height + PADDING);
        let mut wanted = vec![0.0; column.len()];
        let mut promised = 0.0;
        for section in self.by_recency.iter().filter(|section| !self.folded.contains(section)) {
            let least = natural(section).min(LOWEST_BODY);
            if let Some(index) = column.iter().position(|listed| listed == section)
                && (promised == 0.0 || promised + least <= room)
            {
                wanted[index] = natural(section);
                promised += least;
            }
        }
        let mut heights = share(room, &wanted);
        let spare = room - heights.iter().sum::<f32>();
        if !floats && let Some(last) = heights.iter_mut().rfind(|height| **height > 0.0) {
            *last += spare;
        }
        heights
    }

    fn show_card(
        &mut self,
        ui: &mut Ui,
        card: Rect,
        section: Section,
        floats: bool,
        contents: &mut impl FnMut(&mut Ui, Section),
    ) {
        let mut ui = widgets::card_part(ui, section.title(), card, floats, vec2(0.0, 0.0));
        let (heading, body) = card.split_top_bottom_at_y(card.top() + HEADING_HEIGHT);
        let is_open = body.height() >= 1.0;
        if show_heading(&ui, heading, section.title(), is_open) {
            self.set_folded(section, is_open);
        }
        if !is_open {
            return;
        }
        let mut ui = widgets::part(&mut ui, ("body", section), body);
        let margin = egui::Margin::symmetric(PADDING as i8, 0);
        let scroll = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).content_margin(margin);
        let height = scroll.show(&mut ui, |ui| contents(ui, section)).content_size.y.ceil();
        if self.natural_heights.insert(section, height) != Some(height) {
            ui.ctx().request_repaint();
        }
    }

    fn set_folded(&mut self, section: Section, is_folded: bool) {
        if is_folded {
            self.folded.insert(section);
        } else {
            self.folded.remove(&section);
            self.by_recency.retain(|other| *other != section);
            self.by_recency.insert(0, section);
        }
    }
}

/// Shares `room` so that the modest get all that they want, and the others get equal parts of the rest.
fn share(mut room: f32, wanted: &[f32]) -> Vec<f32> {
    let mut order: Vec<usize> = (0..wanted.len()).collect();
    order.sort_by(|a, b| wanted[*a].total_cmp(&wanted[*b]));
    let mut given = vec![0.0; wanted.len()];
    for (served, index) in order.into_iter().enumerate() {
        given[index] = wanted[index].min(room / (wanted.len() - served) as f32).floor();
        room -= given[index];
    }
    given
}

/// Returns whether the heading was clicked.
fn show_heading(ui: &Ui, rect: Rect, title: &str, is_open: bool) -> bool {
    let response = ui.interact(rect, egui::Id::unique(("heading", title)), Sense::CLICK);
    let label = format!("{} {title}", if is_open { "Fold" } else { "Unfold" });
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
    let color = if response.hovered() { theme::TEXT } else { theme::MUTED };
    let text = ui.painter().layout_job(widgets::heading_text(title, color));
    ui.painter().galley(pos2(rect.left() + PADDING, rect.center().y - text.size().y / 2.0), text, color);
    let icon = if is_open { Icon::Down } else { Icon::Right };
    icons::paint(ui, icon, rect.right_center() - vec2(PADDING + 5.0, 0.0), color);
    response.clicked()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_short_section_is_shown_whole_and_the_long_ones_share_the_rest() {
        assert_eq!(super::share(500.0, &[900.0, 100.0, 0.0, 300.0]), [200.0, 100.0, 0.0, 200.0]);
        assert_eq!(super::share(500.0, &[50.0, 100.0]), [50.0, 100.0]);
    }
}
