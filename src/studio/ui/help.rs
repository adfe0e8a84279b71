//! The dialog that lists every key and gesture.

use egui::{RichText, Ui};

use super::model::Model;
use super::shortcuts::GROUPS;
use super::{keys, source, theme, widgets};

const GESTURES: [(&str, &str); 9] = [
    ("Paste on the picture", "A sketch from a Shadertoy"),
    ("Drag a number", "Change it, in the source"),
    ("Ctrl+Wheel", "Zoom the source"),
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

const COLUMN_WIDTH: f32 = 370.0;
const KEYS_WIDTH: f32 = 150.0;

/// Some lines of the help: a title, and then keys with what they do.
struct Topic {
    title: &'static str,
    lines: Vec<(String, &'static str)>,
}

fn topics(ui: &Ui) -> Vec<Topic> {
    let mut topics = Vec::new();
    for group in GROUPS {
        let with_keys = group.rows.iter().filter(|row| !row.keys.is_empty());
        let lines = with_keys.map(|row| (keys::written(ui, row.keys), row.description)).collect();
        topics.push(Topic { title: group.title, lines });
    }
    let with_keys = source::action_rows().filter(|row| !row.keys.is_empty());
    let lines = with_keys.map(|row| (keys::written(ui, row.first_key()), row.title)).collect();
    topics.push(Topic { title: "In the source", lines });
    topics.push(Topic { title: "Pointer and more", lines: GESTURES.map(|(keys, text)| (keys.into(), text)).into() });
    topics
}

/// Returns whether the dialog stays open.
pub fn show(ui: &Ui, model: &Model) -> bool {
    let room = ui.ctx().content_rect().size() - egui::vec2(60.0, 110.0);
    let column_count = ((room.x / COLUMN_WIDTH) as usize).clamp(1, 3);
    let topics = topics(ui);
    widgets::dialog(ui, "Keys", column_count as f32 * COLUMN_WIDTH, |ui| {
        egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
            ui.columns(column_count, |columns| {
                for topic in &topics {
                    let height = |column: &&mut Ui| column.min_rect().height() as u32;
                    if let Some(shortest) = columns.iter_mut().min_by_key(height) {
                        show_topic(shortest, topic);
                    }
                }
            });
            ui.add_space(6.0);
            ui.weak(if model.desktop.takes_drops { ABOUT_DROPS } else { ABOUT_NO_DROPS });
            ui.weak("A sketch that reads the keyboard gets the plain keys while the pointer is over its picture.");
            ui.weak(format!("wetpaint {} is drawing with {}.", env!("CARGO_PKG_VERSION"), model.desktop.adapter));
        });
    })
}

fn show_topic(ui: &mut Ui, topic: &Topic) {
    widgets::heading(ui, topic.title);
    let grid = egui::Grid::new(topic.title).num_columns(2).min_col_width(KEYS_WIDTH).min_row_height(16.0);
    grid.spacing([8.0, 4.0]).show(ui, |ui| {
        for (keys, description) in &topic.lines {
            ui.label(RichText::new(keys).monospace().color(theme::ACCENT));
            ui.add(egui::Label::new(*description).wrap());
            ui.end_row();
        }
    });
}
