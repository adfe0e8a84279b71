//! The line under a control that follows the music: its band, and the value that this pulls it to.

use egui::{RichText, Ui, vec2};

use super::{MotionCommand, NAME_SHARE, edit_vector};
use crate::project::params::{Follow, Param, Style};
use crate::project::sketch::settings::Band;
use crate::studio::ui::model::{Command, Model, PanelOutput};
use crate::studio::ui::theme;
use crate::studio::ui::transport::paint_meter;

/// The control above has its diamond and its dot in this much room, and the two lines' sliders should match.
const KEY_WIDTH: f32 = 18.0;
const RESET_WIDTH: f32 = 16.0;

pub fn show(ui: &mut Ui, model: &Model, param: &Param, output: &mut PanelOutput) {
    let mut follow = param.follow.clone();
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let editor_left = ui.cursor().left() + KEY_WIDTH + NAME_SHARE * ui.available_width() + 4.0;
        ui.add_space(KEY_WIDTH);
        let menu = choose_band(ui, param, &mut follow);
        let Some(Follow { band, to }) = &mut follow else { return };
        let bar = egui::Rect::from_min_size(menu.left_bottom() - vec2(0.0, 2.0), vec2(menu.width(), 2.0));
        paint_meter(ui, bar, model.playback.time.music.level(*band));
        if param.style != Style::Trigger && param.shape.vectors() == 1 {
            let label = ui.weak("to").on_hover_text("The value when the band is at its loudest");
            ui.add_space((editor_left - ui.cursor().left()).max(0.0));
            ui.vertical(|ui| {
                ui.set_max_width(ui.available_width() - RESET_WIDTH);
                edit_vector(ui, param, to, label.id);
            });
        }
    });
    if follow != param.follow {
        output.ask(Command::Motion(MotionCommand::Follow { name: param.name.clone(), follow }));
    }
}

/// Returns where the menu's button is.
fn choose_band(ui: &mut Ui, param: &Param, follow: &mut Option<Follow>) -> egui::Rect {
    let chosen = follow.as_ref().map(|follow| follow.band);
    let text = chosen.map_or("Follow…", Band::name);
    let button = egui::Button::new(RichText::new(text).small().color(theme::ACCENT)).min_size(vec2(54.0, 0.0));
    let button = ui.add(button).accessible_name(format!("What {} follows", param.name));
    egui::Popup::menu(&button).show(|ui| {
        if ui.selectable_label(chosen.is_none(), "Nothing").clicked() {
            *follow = None;
        }
        for band in Band::ALL {
            if ui.selectable_label(chosen == Some(band), band.name()).clicked() {
                follow.get_or_insert_with(|| Follow::to_the_top(band, param)).band = band;
            }
        }
    });
    button.rect
}
