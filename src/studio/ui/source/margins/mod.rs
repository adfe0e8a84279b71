//! What the source pane shows beside the text: each line's [`costs`] at the left, and [`thumbnails`] at the right.
//!
//! - Both are about the text that is running, and are moved to where its lines now are.
//! - A margin that is closed asks for nothing, and keeps nothing.

mod costs;
mod functions;
mod thumbnails;

use std::sync::Arc;

use egui::Ui;

use super::page::{Surroundings, TextOnScreen};
use crate::base::diagnostic::{SourceFile, Span};
use crate::studio::editor::EditBuffer;
use crate::studio::ui::focus::Focus;
use crate::studio::ui::model::{Model, PanelOutput};
use crate::studio::ui::widgets;
use costs::CostMargin;
use functions::FunctionList;
use thumbnails::ThumbnailMargin;

/// The two margins, each of which is `None` while it is closed.
#[derive(Default)]
pub struct Margins {
    functions: FunctionList,
    costs: Option<CostMargin>,
    thumbnails: Option<ThumbnailMargin>,
}

impl Margins {
    pub fn shows_costs(&self) -> bool {
        self.costs.is_some()
    }

    pub fn shows_thumbnails(&self) -> bool {
        self.thumbnails.is_some()
    }

    pub fn toggle_costs(&mut self) {
        self.costs = self.costs.is_none().then(CostMargin::default);
    }

    pub fn toggle_thumbnails(&mut self) {
        self.thumbnails = self.thumbnails.is_none().then(ThumbnailMargin::default);
    }

    /// Asks for what the open margins show, and takes the latest answers.
    pub fn update(&mut self, ui: &Ui, model: &Model, focus: &mut Focus, buffer: &EditBuffer, output: &mut PanelOutput) {
        if !self.shows_costs() && !self.shows_thumbnails() {
            return;
        }
        self.functions.update(ui, model, buffer.file());
        output.queries.is_playing = !model.playback.is_paused && !model.playback.is_still;
        if let Some(costs) = &mut self.costs {
            output.queries.work = true;
            costs.update(model, &self.functions);
        }
        if let Some(thumbnails) = &mut self.thumbnails {
            output.queries.thumbnails = thumbnails.update(model, focus, buffer, &self.functions);
        }
    }

    /// Says what the margins show. Returns the place of a link that was clicked.
    pub fn show_legends(&self, ui: &mut Ui, model: &Model) -> Option<Span> {
        if let Some(thumbnails) = &self.thumbnails {
            thumbnails.show_legend(ui, model);
        }
        self.costs.as_ref()?.show_legend(ui, model)
    }

    pub fn ask_for_room(&self, around: &mut Surroundings) {
        if self.shows_costs() {
            around.left += costs::WIDTH;
        }
        if let Some(thumbnails) = &self.thumbnails {
            thumbnails.ask_for_room(around);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, focus: &mut Focus, file: &Arc<SourceFile>, page: &TextOnScreen) {
        let ui = &widgets::part(ui, "margins", page.rect);
        if let Some(costs) = &self.costs {
            costs.show(ui, file, page);
        }
        if let Some(thumbnails) = &mut self.thumbnails {
            thumbnails.show(ui, model, focus, page);
        }
    }
}
