//! The presets, to play or to copy, and the way back to recent sketches.

use std::collections::HashMap;

use egui::{Color32, FontId, Rect, Stroke, StrokeKind, TextureHandle, Ui, Vec2, vec2};

use super::model::{Command, PanelOutput};
use super::projects::{self, RecentSketch};
use super::saving::CopyDialog;
use super::{theme, widgets};
use crate::project::sketch::Place;
use crate::project::sketch::presets::{self, Preset};

const PREVIEW: Vec2 = vec2(224.0, 126.0);
const CAPTION_HEIGHT: f32 = 58.0;
const GAP: f32 = 16.0;
const MOST_COLUMNS: f32 = 5.0;

/// What is shown of one preset.
struct Card {
    description: String,
    preview: Option<TextureHandle>,
}

/// The dialog of presets.
#[derive(Default)]
pub struct Gallery {
    pub is_open: bool,
    /// A card is made when its preset is first shown.
    cards: HashMap<&'static str, Card>,
}

impl Gallery {
    /// The previews belong to one egui context, and must be loaded again for another.
    pub fn forget_previews(&mut self) {
        self.cards.clear();
    }

    /// Returns the dialog to open next, if the user chose to copy a preset.
    pub fn show(&mut self, ui: &Ui, recent: &[RecentSketch], output: &mut PanelOutput) -> Option<CopyDialog> {
        if !self.is_open {
            return None;
        }
        let room = ui.ctx().content_rect().size() - vec2(80.0, 110.0);
        let columns = ((room.x + GAP) / (PREVIEW.x + GAP)).clamp(1.0, MOST_COLUMNS) as usize;
        let presets: Vec<Preset> = presets::all().collect();
        let mut copy = None;
        let stays_open = widgets::dialog(ui, "Presets", columns as f32 * (PREVIEW.x + GAP) - GAP, |ui| {
            ui.spacing_mut().scroll.dormant_handle_opacity = 0.6;
            egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
                projects::show_start(ui, recent, output);
                widgets::heading(ui, "Click a preset to play it, or point at one to edit a copy");
                ui.spacing_mut().item_spacing = vec2(GAP, 4.0);
                for row in presets.chunks(columns) {
                    ui.horizontal_top(|ui| {
                        for preset in row {
                            if self.show_card(ui, *preset, output) {
                                copy = Some(CopyDialog::of_preset(preset.name()));
                            }
                        }
                    });
                }
            });
        });
        self.is_open &= stays_open && copy.is_none();
        copy
    }

    /// Returns whether the user chose to copy the preset.
    fn show_card(&mut self, ui: &mut Ui, preset: Preset, output: &mut PanelOutput) -> bool {
        let new_card = || Card { description: preset.description(), preview: load_preview(ui, preset) };
        let card = self.cards.entry(preset.name()).or_insert_with(new_card);
        let response = widgets::custom_button(ui, PREVIEW + vec2(0.0, CAPTION_HEIGHT), preset.name());
        let is_pointed_at = response.contains_pointer();

        let picture = Rect::from_min_size(response.rect.min, PREVIEW);
        if let Some(preview) = &card.preview {
            egui::Image::new(preview).corner_radius(4).paint_at(ui, picture);
        }
        let edge = if is_pointed_at { Stroke::new(2.0, theme::ACCENT) } else { Stroke::new(1.0, theme::LINE) };
        ui.painter().rect_stroke(picture, 4, edge, StrokeKind::Inside);
        let name_at = picture.left_bottom() + vec2(0.0, 5.0);
        let name =
            widgets::paint_line(ui, name_at, PREVIEW.x, preset.name(), FontId::proportional(14.0), Color32::WHITE);
        let description = ui.painter().layout(card.description.clone(), theme::SMALL, theme::MUTED, PREVIEW.x);
        ui.painter().galley(name.left_bottom() + vec2(0.0, 1.0), description, theme::MUTED);

        if response.clicked() {
            output.ask(Command::Open(Place::Preset(preset.name().into())));
            self.is_open = false;
        }
        let corner = Rect::from_min_size(picture.right_bottom() - vec2(92.0, 30.0), vec2(86.0, 24.0));
        is_pointed_at && ui.place(corner, egui::Button::new("Edit a copy")).clicked()
    }
}

fn load_preview(ui: &Ui, preset: Preset) -> Option<TextureHandle> {
    let image = image::load_from_memory(preset.preview()?).ok()?.into_rgb8();
    let size = [image.width() as usize, image.height() as usize];
    Some(ui.ctx().load_texture(preset.name(), egui::ColorImage::from_rgb(size, &image), egui::TextureOptions::LINEAR))
}
