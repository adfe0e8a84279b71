//! The presets: sketches to play or to copy, and effects to put the open sketch through.

use egui::{Align2, Button, Color32, FontId, Rect, RichText, Stroke, StrokeKind, TextureHandle, Ui, Vec2, vec2};

use super::model::{Command, Model, PanelOutput};
use super::saving::CopyDialog;
use super::{EffectCommand, EffectPreview, SetCommand, projects, theme, widgets};
use crate::project::sketch::Place;
use crate::project::sketch::presets::{self, Preset};
use crate::runtime::inspect::Picture;

/// The cards grow from this width to fill each row.
const NARROWEST_CARD: f32 = 216.0;
const WIDEST_GALLERY: f32 = 1500.0;
const CAPTION_HEIGHT: f32 = 58.0;
const GAP: f32 = 16.0;
const MOST_COLUMNS: f32 = 5.0;
/// The effects that change a picture most come first.
const LEADING_EFFECTS: [&str; 7] = ["glow", "tubes", "bleed", "glitch", "crt", "dither", "wake"];

/// What the gallery lists, and so what a click on a card does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Sketches,
    Effects,
    /// This lists the sketches, and a click adds one to the set.
    ForSet,
}

/// What is shown of one preset.
struct Card {
    preset: Preset,
    is_effect: bool,
    description: String,
    /// This is loaded when the card is first shown.
    photograph: Option<TextureHandle>,
}

/// What the user has chosen to do with a preset.
#[derive(Clone, Copy)]
enum Pick {
    Play,
    AddEffect,
    AddToSet,
    Copy,
}

/// The dialog of presets.
#[derive(Default)]
pub struct Gallery {
    pub is_open: bool,
    pub page: Page,
    cards: Vec<Card>,
}

impl Gallery {
    /// The photographs belong to one egui context, and must be loaded again for another.
    pub fn forget_previews(&mut self) {
        self.cards.clear();
    }

    /// Returns the dialog to open next, if the user chose to copy a preset.
    pub fn show(&mut self, ui: &Ui, model: &Model, output: &mut PanelOutput) -> Option<CopyDialog> {
        if self.cards.is_empty() {
            self.cards = all_cards();
        }
        let window = ui.ctx().content_rect().size();
        let mut picked = None;
        let stays_open = widgets::dialog(ui, "Presets", (window.x - 100.0).min(WIDEST_GALLERY), |ui| {
            let top = ui.min_rect().top();
            self.show_tabs(ui);
            // The height is the same on every page, so that the tabs stay under the pointer.
            let height = (window.y - 90.0 - (ui.cursor().top() - top)).clamp(40.0, 900.0);
            ui.spacing_mut().scroll.dormant_handle_opacity = 0.6;
            let scroll = egui::ScrollArea::vertical().id_salt(self.page == Page::Effects).auto_shrink(false);
            scroll.max_height(height).min_scrolled_height(height).show(ui, |ui| {
                match self.page {
                    Page::Sketches => {
                        projects::show_start(ui, model.activity.recent, output);
                        widgets::heading(ui, "Presets");
                    }
                    Page::ForSet => offer_recent_for_set(ui, model, output),
                    Page::Effects => {}
                }
                picked = self.show_cards(ui, model);
            });
        });
        self.is_open &= stays_open && picked.is_none();
        output.wants_effect_previews = self.is_open && self.page == Page::Effects;
        if !self.is_open {
            self.page = Page::default();
        }

        let (pick, name) = picked?;
        match pick {
            Pick::Play => output.ask(Command::Open(Place::Preset(name.into()))),
            Pick::AddEffect => output.ask(Command::Effect(EffectCommand::Add(name.into()))),
            Pick::AddToSet => output.ask_set(SetCommand::Add(Place::Preset(name.into()))),
            Pick::Copy => return Some(CopyDialog::of_preset(name)),
        }
        None
    }

    fn show_tabs(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for (page, title) in [(Page::Sketches, "Sketches"), (Page::Effects, "Effects")] {
                let is_chosen = (self.page == Page::Effects) == (page == Page::Effects);
                if ui.add(Button::selectable(is_chosen, title)).clicked() {
                    self.page = page;
                }
            }
            let advice = match self.page {
                Page::Sketches => "Click a preset to play it, or point at one to edit a copy.",
                Page::Effects => "Each is shown on your own picture. Click one to add it.",
                Page::ForSet => "Click a sketch to add it to the set.",
            };
            ui.add(egui::Label::new(RichText::new(advice).weak()).truncate());
        });
        ui.add_space(4.0);
    }

    fn show_cards(&mut self, ui: &mut Ui, model: &Model) -> Option<(Pick, &'static str)> {
        let page = self.page;
        // The scroll bar floats, and must not lie on the last card of each row.
        let room = ui.available_width() - 10.0 + GAP;
        let columns = (room / (NARROWEST_CARD + GAP)).clamp(1.0, MOST_COLUMNS).floor();
        let width = (room / columns - GAP).floor().max(16.0);
        let size = vec2(width, (width * 9.0 / 16.0).round());
        let is_listed = |card: &&mut Card| card.is_effect == (page == Page::Effects);
        let mut cards: Vec<&mut Card> = self.cards.iter_mut().filter(is_listed).collect();

        let mut picked = None;
        ui.spacing_mut().item_spacing = vec2(GAP, 4.0);
        for row in cards.chunks_mut(columns as usize) {
            ui.horizontal_top(|ui| {
                for card in row {
                    if let Some(pick) = card.show(ui, size, page, model) {
                        picked = Some((pick, card.preset.name()));
                    }
                }
            });
        }
        picked
    }
}

fn offer_recent_for_set(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    ui.horizontal_wrapped(|ui| {
        for sketch in model.activity.recent.iter().filter(|sketch| sketch.path.exists()) {
            if ui.button(sketch.name()).on_hover_text(sketch.path.display().to_string()).clicked() {
                output.ask_set(SetCommand::Add(Place::Path(sketch.path.clone())));
                ui.close();
            }
        }
    });
    ui.add_space(6.0);
}

fn all_cards() -> Vec<Card> {
    let card = |preset: Preset| Card {
        preset,
        is_effect: preset.is_effect(),
        description: preset.description(),
        photograph: None,
    };
    let mut cards: Vec<Card> = presets::all().map(card).collect();
    let rank = |card: &Card| LEADING_EFFECTS.iter().position(|name| *name == card.preset.name());
    cards.sort_by_key(|card| rank(card).unwrap_or(LEADING_EFFECTS.len()));
    cards
}

impl Card {
    fn show(&mut self, ui: &mut Ui, size: Vec2, page: Page, model: &Model) -> Option<Pick> {
        let name = self.preset.name();
        let response = widgets::custom_button(ui, size + vec2(0.0, CAPTION_HEIGHT), name);
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        let picture = Rect::from_min_size(response.rect.min, size);
        if ui.is_rect_visible(response.rect) {
            self.paint_picture(ui, picture, model);
            self.paint_caption(ui, picture, model);
        }
        let is_pointed_at = response.contains_pointer();
        let is_lit = is_pointed_at || response.has_focus();
        let edge = if is_lit { Stroke::new(2.0, theme::ACCENT) } else { Stroke::new(1.0, theme::LINE) };
        ui.painter().rect_stroke(picture, if self.is_effect { 0 } else { 4 }, edge, StrokeKind::Inside);

        let (main, others): (Pick, &[(&str, Pick)]) = match page {
            Page::Sketches => (Pick::Play, &[("Edit a copy", Pick::Copy), ("Add to set", Pick::AddToSet)]),
            Page::Effects => (Pick::AddEffect, &[("Play alone", Pick::Play)]),
            Page::ForSet => (Pick::AddToSet, &[]),
        };
        let mut pick = response.clicked().then_some(main);
        if is_pointed_at {
            let mut corner = Rect::from_min_size(picture.right_bottom() - vec2(92.0, 30.0), vec2(86.0, 24.0));
            for (title, other) in others {
                if ui.place(corner, Button::new(*title)).clicked() {
                    pick = Some(*other);
                }
                corner = corner.translate(vec2(-92.0, 0.0));
            }
        }
        pick
    }

    fn paint_picture(&mut self, ui: &Ui, rect: Rect, model: &Model) {
        let name = self.preset.name();
        if let Some(live) = model.effect_previews.iter().find(|preview| preview.name == name) {
            ui.painter().rect_filled(rect, 0, theme::CANVAS);
            let picture = Picture::whole(EffectPreview::plane(name));
            return widgets::paint_picture(ui, widgets::fitted(rect, live.size_px), picture);
        }
        if self.photograph.is_none() {
            self.photograph = load_preview(ui, self.preset);
        }
        if let Some(photograph) = &self.photograph {
            egui::Image::new(photograph).corner_radius(if self.is_effect { 0 } else { 4 }).paint_at(ui, rect);
        }
    }

    fn paint_caption(&self, ui: &Ui, picture: Rect, model: &Model) {
        let name = self.preset.name();
        let corner = picture.left_bottom() + vec2(0.0, 5.0);
        let title = widgets::paint_line(ui, corner, picture.width(), name, FontId::proportional(14.0), Color32::WHITE);
        if self.is_effect && model.work.effects().iter().any(|effect| effect.settings.source == name) {
            let end = egui::pos2(picture.right(), title.center().y);
            ui.painter().text(end, Align2::RIGHT_CENTER, "In use", theme::SMALL, theme::ACCENT);
        }
        let description = ui.painter().layout(self.description.clone(), theme::SMALL, theme::MUTED, picture.width());
        ui.painter().galley(title.left_bottom() + vec2(0.0, 1.0), description, theme::MUTED);
    }
}

fn load_preview(ui: &Ui, preset: Preset) -> Option<TextureHandle> {
    let image = image::load_from_memory(preset.preview()?).ok()?.into_rgb8();
    let size = [image.width() as usize, image.height() as usize];
    Some(ui.ctx().load_texture(preset.name(), egui::ColorImage::from_rgb(size, &image), egui::TextureOptions::LINEAR))
}
