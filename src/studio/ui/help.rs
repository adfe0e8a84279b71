//! The dialog that lists every key and gesture.

use egui::{RichText, Ui};

use super::model::Model;
use super::shortcuts::{GROUPS, Group};
use super::{theme, widgets};

const GESTURES: [(&str, &str); 8] = [
    ("Drag a number", "Change it, in the source"),
    ("Tab, Shift+Tab", "Indent more or less, in the source"),
    ("1 to 9, Up, Down", "View another target"),
    ("Wheel", "Zoom"),
    ("Drag", "Move iMouse, or pan when zoomed"),
    ("Right-click", "Pin a pixel"),
    ("Arrows", "Move the pinned pixel"),
    ("Hold Shift", "See the previous frame"),
];

const ABOUT_DROPS: &str = "Drop a folder or a shader on the window to open it, a picture or a video to feed iChannel0, or a sound to play it.";
const ABOUT_NO_DROPS: &str = "Under Wayland, files cannot be dropped on this window. \
    Use --texture and --audio, or start wetpaint with WAYLAND_DISPLAY unset.";

/// Returns whether the dialog stays open.
pub fn show(ui: &Ui, model: &Model) -> bool {
    let [time, files, window, viewer] = &GROUPS;
    widgets::dialog(ui, "Keys", 760.0, |ui| {
        let height = ui.ctx().content_rect().height() - 100.0;
        egui::ScrollArea::both().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    for group in [time, files, window] {
                        show_group(ui, group);
                    }
                });
                ui.add_space(16.0);
                ui.vertical(|ui| {
                    show_group(ui, viewer);
                    show_rows(ui, "Pointer and more", GESTURES.map(|(keys, text)| (keys.into(), text)).into());
                });
            });
            ui.add_space(6.0);
            ui.weak(if model.desktop.takes_drops { ABOUT_DROPS } else { ABOUT_NO_DROPS });
            ui.weak("A sketch that reads the keyboard gets the plain keys while the pointer is over its picture.");
            ui.weak(format!("wetpaint {} is drawing with {}.", env!("CARGO_PKG_VERSION"), model.desktop.adapter));
        });
    })
}

fn show_group(ui: &mut Ui, group: &Group) {
    let rows = group.rows.iter().map(|row| (row.keys_text(ui), row.description)).collect();
    show_rows(ui, group.title, rows);
}

fn show_rows(ui: &mut Ui, title: &str, rows: Vec<(String, &str)>) {
    widgets::heading(ui, title);
    egui::Grid::new(title).min_col_width(130.0).min_row_height(16.0).spacing([8.0, 4.0]).show(ui, |ui| {
        for (keys, description) in rows {
            ui.label(RichText::new(keys).monospace().color(theme::ACCENT));
            ui.label(description);
            ui.end_row();
        }
    });
}
