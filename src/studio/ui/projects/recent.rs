//! The head of the gallery: New, Open, and the sketches that were open before, each with its picture.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use egui::{Align2, Color32, Rect, Stroke, StrokeKind, TextureHandle, Ui, Vec2, vec2};

use crate::project::sketch::Place;
use crate::studio::ui::model::{Command, PanelOutput};
use crate::studio::ui::picker::PathKind;
use crate::studio::ui::shortcuts::{Shortcut, hint};
use crate::studio::ui::{theme, widgets};

const PICTURE: Vec2 = vec2(136.0, 76.0);
const CAPTION_HEIGHT: f32 = 22.0;

/// A sketch that was open before.
#[derive(Clone, Debug)]
pub struct RecentSketch {
    pub path: PathBuf,
    /// A small picture of it is in this file, if it has ever drawn one.
    pub picture: Option<PathBuf>,
}

impl RecentSketch {
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// Closes the dialog that it is in when the user has chosen.
pub fn show_start(ui: &mut Ui, recent: &[RecentSketch], output: &mut PanelOutput) {
    ui.horizontal_wrapped(|ui| {
        for (button, shortcut) in [
            (widgets::main_button("New sketch"), Shortcut::New),
            (egui::Button::new("Open a folder…"), Shortcut::Open(PathKind::Folder)),
            (egui::Button::new("Open a file…"), Shortcut::Open(PathKind::File)),
        ] {
            if ui.add(button).on_hover_text(hint(ui, shortcut)).clicked() {
                output.run(shortcut);
                ui.close();
            }
        }
        ui.weak("or paste a Shadertoy's code or JSON");
    });
    let present: Vec<&RecentSketch> = recent.iter().filter(|sketch| sketch.path.exists()).collect();
    if present.is_empty() {
        return;
    }
    widgets::heading(ui, "Your recent sketches");
    egui::ScrollArea::horizontal().id_salt("recent").show(ui, |ui| {
        ui.horizontal_top(|ui| {
            for sketch in present {
                if show_card(ui, sketch) {
                    output.ask(Command::Open(Place::Path(sketch.path.clone())));
                    ui.close();
                }
            }
        });
    });
}

/// Returns whether it was clicked.
fn show_card(ui: &mut Ui, sketch: &RecentSketch) -> bool {
    let name = sketch.name();
    let response = widgets::custom_button(ui, PICTURE + vec2(0.0, CAPTION_HEIGHT), &format!("Open {name}"));
    let room = Rect::from_min_size(response.rect.min, PICTURE);
    ui.painter().rect_filled(room, 4, theme::CANVAS);
    if let Some(texture) = sketch.picture.as_deref().and_then(|path| texture_of(ui, path)) {
        let size_px = texture.resolution().map(|side| side as u32);
        egui::Image::new(&texture).corner_radius(4).paint_at(ui, widgets::fitted(room, size_px));
    } else {
        ui.painter().text(room.center(), Align2::CENTER_CENTER, "No picture yet", theme::SMALL, theme::MUTED);
    }
    let edge = if response.hovered() { Stroke::new(2.0, theme::ACCENT) } else { Stroke::new(1.0, theme::LINE) };
    ui.painter().rect_stroke(room, 4, edge, StrokeKind::Inside);
    widgets::paint_line(ui, room.left_bottom() + vec2(0.0, 4.0), PICTURE.x, &name, theme::BODY, Color32::WHITE);
    response.on_hover_text(sketch.path.display().to_string()).clicked()
}

/// egui keeps the texture, so it goes with the context that it belongs to. It is read again when its file changes.
fn texture_of(ui: &Ui, path: &Path) -> Option<TextureHandle> {
    let id = egui::Id::unique(("recent picture", path));
    let written = path.metadata().ok()?.modified().ok()?;
    if let Some((known, texture)) = ui.data(|data| data.get_temp::<(SystemTime, TextureHandle)>(id))
        && known == written
    {
        return Some(texture);
    }
    let image = image::open(path).ok()?.into_rgb8();
    let image = egui::ColorImage::from_rgb([image.width() as usize, image.height() as usize], &image);
    let texture = ui.ctx().load_texture("recent picture", image, egui::TextureOptions::LINEAR);
    ui.data_mut(|data| data.insert_temp(id, (written, texture.clone())));
    Some(texture)
}
