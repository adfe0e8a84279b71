//! The presets, to play or to copy.

use std::collections::HashMap;
use std::path::Path;

use egui::{Color32, Rect, Stroke, StrokeKind, TextureHandle, Ui, vec2};

use super::model::{Command, Output};
use super::{theme, widgets};
use crate::files::unused_path;
use crate::sketch::Place;
use crate::sketch::presets::{self, Preset};

const PREVIEW: egui::Vec2 = vec2(240.0, 135.0);
const GAP: f32 = 16.0;

#[derive(Default)]
pub struct Gallery {
    pub is_open: bool,
    cards: HashMap<&'static str, (String, Option<TextureHandle>)>,
    /// The preset being copied, and the folder typed for it.
    copying: Option<(String, String)>,
}

fn preview(ui: &Ui, preset: Preset) -> Option<TextureHandle> {
    let image = image::load_from_memory(preset.preview()?).ok()?.into_rgb8();
    let size = [image.width() as usize, image.height() as usize];
    Some(ui.ctx().load_texture(preset.name(), egui::ColorImage::from_rgb(size, &image), egui::TextureOptions::LINEAR))
}

impl Gallery {
    pub fn is_modal(&self) -> bool {
        self.is_open || self.copying.is_some()
    }

    pub fn start_copy(&mut self, name: &str) {
        let folder = unused_path(Path::new(name));
        self.copying = Some((name.into(), std::path::absolute(&folder).unwrap_or(folder).display().to_string()));
        self.is_open = false;
    }

    pub fn show(&mut self, ui: &Ui, output: &mut Output) {
        let frame = theme::card(theme::LINE).fill(theme::PANEL).inner_margin(20);
        if self.is_open {
            let modal = egui::Modal::new(egui::Id::unique("gallery"))
                .frame(frame)
                .show(ui.ctx(), |ui| self.show_cards(ui, output));
            self.is_open &= !modal.should_close();
        } else if let Some((name, folder)) = &mut self.copying {
            let modal = egui::Modal::new(egui::Id::unique("copy"))
                .frame(frame)
                .show(ui.ctx(), |ui| ask_for_folder(ui, name, folder, output));
            self.copying.take_if(|_| modal.should_close());
        }
    }

    fn show_cards(&mut self, ui: &mut Ui, output: &mut Output) {
        let room = ui.ctx().content_rect().size() - vec2(80.0, 110.0);
        let columns = ((room.x + GAP) / (PREVIEW.x + GAP)).clamp(1.0, 4.0) as usize;
        ui.set_width(columns as f32 * (PREVIEW.x + GAP) - GAP);
        ui.horizontal(|ui| {
            ui.heading("Presets");
            ui.weak("Click one to play it.");
        });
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
            self.start_copy(preset.name());
        }
    }
}

fn ask_for_folder(ui: &mut Ui, name: &str, folder: &mut String, output: &mut Output) {
    ui.set_width(440.0);
    ui.heading(format!("Edit a copy of {name}"));
    ui.weak("Its files go in this folder, and each save there shows here.");
    let field = ui.add(egui::TextEdit::singleline(folder).desired_width(f32::INFINITY).margin(6));
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    let path = Path::new(folder.trim());
    let is_taken = path.is_file() || path.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    let is_usable = !is_taken && !folder.trim().is_empty();
    ui.horizontal(|ui| {
        if ui.add_enabled(is_usable, egui::Button::new("Create")).clicked() || entered && is_usable {
            output.commands.push(Command::CopyPreset { name: name.into(), folder: path.into() });
            ui.close();
        }
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        if is_taken {
            ui.colored_label(theme::WARNING, "Something is there already.");
        }
    });
}
