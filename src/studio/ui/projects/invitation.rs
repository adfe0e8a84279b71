//! What a folder with no shader shows in place of an error.

use egui::{Align2, Color32, Rect, RichText, vec2};

use super::{SketchSeed, begin};
use crate::project::hosts::json;
use crate::project::sketch::settings;
use crate::shader::Language;
use crate::studio::ui::acting::Acting;
use crate::studio::ui::model::Model;
use crate::studio::ui::shortcuts::Shortcut;
use crate::studio::ui::{icons, notices, theme, widgets};

const WIDTH: f32 = 380.0;

/// Says whether the lack of a shader is all that is wrong with the open folder.
pub fn is_empty_folder(model: &Model) -> bool {
    let home = model.work.home();
    let ([fault], Some(folder)) = (model.faults, home.folder()) else { return false };
    let is_settings = |path: &std::path::PathBuf| path.ends_with(settings::FILE_NAME);
    fault.place().is_none()
        && folder.join(".").is_dir()
        && !folder.join(json::FOLDER_FILE).exists()
        && home.text_files().iter().all(is_settings)
}

pub fn show(on: &mut Acting, room: Rect) {
    let mut language = None;
    notices::floating("invitation", Align2::CENTER_CENTER, room).show(on.ui.ctx(), |ui| {
        theme::dialog().show(ui, |ui| {
            ui.set_width(WIDTH.min(room.width() - 62.0).max(120.0));
            ui.horizontal(|ui| {
                let (_, mark) = ui.allocate_space(vec2(26.0, 26.0));
                icons::paint_mark(ui, mark);
                ui.label(RichText::new("A blank canvas").heading().color(Color32::WHITE));
            });
            ui.weak("This folder has no shader yet. Start one, or save one in it.");
            ui.add_space(4.0);
            ui.horizontal_wrapped(|ui| {
                if ui.add(widgets::main_button("Start in GLSL")).clicked() {
                    language = Some(Language::Glsl);
                }
                if ui.button("Start in WGSL").clicked() {
                    language = Some(Language::Wgsl);
                }
                if ui.button("Look at the presets").clicked() {
                    on.output.run(Shortcut::Gallery);
                }
            });
            ui.add_space(4.0);
            ui.weak("You can also paste a Shadertoy's code or JSON.");
        });
    });
    if let Some(language) = language {
        begin(on, SketchSeed::blank(language));
    }
}
