//! The presets, to play or to copy, and the way back to recent sketches.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use egui::{Color32, Rect, Stroke, StrokeKind, TextureHandle, Ui, vec2};

use super::model::{Command, Output};
use super::{theme, widgets};
use crate::base::files::{is_taken, name_for, unused_path};
use crate::project::sketch::Place;
use crate::project::sketch::presets::{self, Preset};

const PREVIEW: egui::Vec2 = vec2(224.0, 126.0);
const GAP: f32 = 16.0;

#[derive(Default)]
pub struct Gallery {
    pub is_open: bool,
    cards: HashMap<&'static str, (String, Option<TextureHandle>)>,
    /// The preset being copied, or none for the running sketch; then its title, and the folder typed for it.
    copying: Option<(Option<String>, String, String)>,
}

fn preview(ui: &Ui, preset: Preset) -> Option<TextureHandle> {
    let image = image::load_from_memory(preset.preview()?).ok()?.into_rgb8();
    let size = [image.width() as usize, image.height() as usize];
    Some(ui.ctx().load_texture(preset.name(), egui::ColorImage::from_rgb(size, &image), egui::TextureOptions::LINEAR))
}

fn show_recent(ui: &mut Ui, recent: &[PathBuf], output: &mut Output) {
    if recent.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.weak("Your recent sketches");
        for path in recent {
            let name = format!("{:.24}", path.file_name().unwrap_or_default().to_string_lossy());
            let button = ui.add_enabled(path.exists(), egui::Button::new(name));
            if button
                .on_hover_text(path.display().to_string())
                .on_disabled_hover_text("It is no longer there")
                .clicked()
            {
                output.commands.push(Command::Open(Place::Path(path.clone())));
                ui.close();
            }
        }
    });
}

impl Gallery {
    pub fn start_copy(&mut self, preset: Option<&str>, title: &str) {
        let folder = unused_path(Path::new(&name_for(preset.unwrap_or(title))));
        let folder = std::path::absolute(&folder).unwrap_or(folder).display().to_string();
        (self.copying, self.is_open) = (Some((preset.map(String::from), title.into(), folder)), false);
    }

    pub fn show(&mut self, ui: &Ui, recent: &[PathBuf], output: &mut Output) {
        if self.is_open {
            let room = ui.ctx().content_rect().size() - vec2(80.0, if recent.is_empty() { 130.0 } else { 164.0 });
            let columns = ((room.x + GAP) / (PREVIEW.x + GAP)).clamp(1.0, 5.0) as usize;
            let width = columns as f32 * (PREVIEW.x + GAP) - GAP;
            self.is_open &= widgets::dialog(ui, "Presets", width, |ui| {
                show_recent(ui, recent, output);
                self.show_cards(ui, room, columns, output);
            });
        } else if let Some((preset, title, folder)) = &mut self.copying {
            let stays_open = widgets::dialog(ui, &format!("Edit a copy of {title}"), 440.0, |ui| {
                ui.weak("Its files go in this folder, and each save there shows here.");
                let (is_entered, path) = (widgets::dialog_field(ui, folder), Path::new(folder.trim()));
                let warning = is_taken(path).then_some("Something is there already.");
                if widgets::dialog_buttons(
                    ui,
                    "Create",
                    warning.is_none() && !folder.trim().is_empty(),
                    is_entered,
                    warning,
                ) {
                    output.commands.push(Command::Copy { preset: preset.clone(), folder: path.into() });
                }
            });
            self.copying.take_if(|_| !stays_open);
        }
    }

    fn show_cards(&mut self, ui: &mut Ui, room: egui::Vec2, columns: usize, output: &mut Output) {
        ui.weak("Click a preset to play it. To start a sketch of your own, point at one and choose Edit a copy.");
        ui.spacing_mut().scroll.dormant_handle_opacity = 0.6;
        egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(GAP, 4.0);
            for row in presets::all().collect::<Vec<_>>().chunks(columns) {
                ui.horizontal_top(|ui| row.iter().for_each(|preset| self.show_card(ui, *preset, output)));
            }
        });
    }

    fn show_card(&mut self, ui: &mut Ui, preset: Preset, output: &mut Output) {
        let (description, texture) =
            self.cards.entry(preset.name()).or_insert_with(|| (preset.description(), preview(ui, preset)));
        let response = widgets::custom_button(ui, PREVIEW + vec2(0.0, 58.0), preset.name());
        let picture = Rect::from_min_size(response.rect.min, PREVIEW);
        if let Some(texture) = texture {
            egui::Image::new(&*texture).corner_radius(4).paint_at(ui, picture);
        }
        let edge =
            if response.contains_pointer() { Stroke::new(2.0, theme::ACCENT) } else { Stroke::new(1.0, theme::LINE) };
        ui.painter().rect_stroke(picture, 4, edge, StrokeKind::Inside);
        let name = widgets::paint_line(
            ui,
            picture.left_bottom() + vec2(0.0, 5.0),
            PREVIEW.x,
            preset.name(),
            egui::FontId::proportional(14.0),
            Color32::WHITE,
        );
        let text = ui.painter().layout(description.clone(), theme::SMALL, theme::MUTED, PREVIEW.x);
        ui.painter().galley(name.left_bottom() + vec2(0.0, 1.0), text, theme::MUTED);
        if response.clicked() {
            output.commands.push(Command::Open(Place::Preset(preset.name().into())));
            self.is_open = false;
        }
        let corner = Rect::from_min_size(picture.right_bottom() - vec2(92.0, 30.0), vec2(86.0, 24.0));
        if response.contains_pointer() && ui.place(corner, egui::Button::new("Edit a copy")).clicked() {
            self.start_copy(Some(preset.name()), preset.name());
        }
    }
}
