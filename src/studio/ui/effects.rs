//! The effects' section of the dock: a row for each, in the order that the picture goes through them.

use std::path::{Path, PathBuf};

use egui::{Button, Checkbox, Color32, Response, RichText, Sense, Stroke, Ui, vec2};

use super::model::{Command, Model, PanelOutput};
use super::shortcuts::Shortcut;
use super::{theme, widgets};
use crate::base::files::{stem, tidy, unused_path};
use crate::project::sketch::presets::{self, Preset};
use crate::project::sketch::{PICTURE_PASS, is_text};
use crate::runtime::inspect::PlaneRef;
use crate::studio::unsaved::effects::ListedEffect;

/// An effect that is copied out goes in this folder of the sketch's, where it hides no preset of its name.
const COPIES_FOLDER: &str = "effects";

/// Something to do to the sketch's effects. Each is known by its name.
#[derive(Clone, Debug, PartialEq)]
pub enum EffectCommand {
    /// This takes a preset's name or a path, and puts the effect last.
    Add(String),
    Remove(String),
    Move {
        name: String,
        to: usize,
    },
    Bypass {
        name: String,
        is_bypassed: bool,
    },
    /// This writes a preset to the path `source`, from the sketch's folder, and runs the effect from there.
    CopyOut {
        name: String,
        source: String,
    },
    /// This takes away one of the effects that `--effect` gave.
    DropGiven(usize),
}

/// An effect that is being drawn on the user's picture, for the gallery.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EffectPreview {
    pub name: &'static str,
    pub size_px: [u32; 2],
}

impl EffectPreview {
    /// Returns the name that the preview of the effect `name` is painted by.
    pub fn plane(name: &str) -> PlaneRef {
        PlaneRef::named(&format!("(preview) {name}"))
    }
}

pub fn has_any(model: &Model) -> bool {
    !model.work.effects().is_empty() || !model.request.effects.is_empty()
}

/// Returns a file that the user has asked to edit.
pub fn show(ui: &mut Ui, model: &Model, output: &mut PanelOutput) -> Option<PathBuf> {
    let mut to_edit = None;
    ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
    for (index, effect) in model.work.effects().iter().enumerate() {
        ui.push_id(&effect.name, |ui| {
            ui.horizontal(|ui| to_edit = show_row(ui, model, index, output).or(to_edit.take()));
        });
    }
    for (index, source) in model.request.effects.iter().enumerate() {
        ui.horizontal(|ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if mark_button(ui, Mark::Cross, &format!("Remove {source}"), true).clicked() {
                    output.ask(Command::Effect(EffectCommand::DropGiven(index)));
                }
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    ui.add(egui::Label::new(RichText::new(format!("{source}, for this run")).weak()).truncate());
                });
            });
        });
    }
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 8.0;
        if ui.add(Button::new("Add an effect…").sense(Sense::CLICK)).clicked() {
            output.run(Shortcut::Effects);
        }
        // The controls have this button too, but they may be hidden or there may be none.
        if model.work.has_unsaved_settings_text() {
            let save = ui.add(widgets::main_button("Save").sense(Sense::CLICK)).accessible_name("Save the effects");
            if save.clicked() {
                output.run(Shortcut::Save);
            }
        }
    });
    to_edit
}

fn show_row(ui: &mut Ui, model: &Model, index: usize, output: &mut PanelOutput) -> Option<PathBuf> {
    let effects = model.work.effects();
    let effect = &effects[index];
    let name = &effect.name;
    let mut command = None;
    let mut is_edit_clicked = false;
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        if mark_button(ui, Mark::Cross, &format!("Remove {name}"), true).clicked() {
            command = Some(EffectCommand::Remove(name.clone()));
        }
        if mark_button(ui, Mark::Down, &format!("Move {name} later"), index + 1 < effects.len()).clicked() {
            command = Some(EffectCommand::Move { name: name.clone(), to: index + 1 });
        }
        if mark_button(ui, Mark::Up, &format!("Move {name} earlier"), index > 0).clicked() {
            command = Some(EffectCommand::Move { name: name.clone(), to: index - 1 });
        }
        let edit = ui.add(Button::new(RichText::new("Edit").small()).frame_when_inactive(false).sense(Sense::CLICK));
        let help = "Open its code. A preset is first copied into the sketch's folder";
        is_edit_clicked = edit.accessible_name(format!("Edit {name}")).on_hover_text(help).clicked();

        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            let mut is_on = !effect.settings.bypass;
            let text = RichText::new(name).color(if is_on { theme::TEXT } else { theme::MUTED });
            let switch = ui.add(Checkbox::new(&mut is_on, text)).on_hover_text("Switch it off to bypass it");
            if switch.changed() {
                command = Some(EffectCommand::Bypass { name: name.clone(), is_bypassed: !is_on });
            }
        });
    });
    if let Some(command) = command {
        output.ask(Command::Effect(command));
    }
    if is_edit_clicked { edit(model, effect, output) } else { None }
}

/// Returns the effect's main file, which a preset is copied out to have.
fn edit(model: &Model, effect: &ListedEffect, output: &mut PanelOutput) -> Option<PathBuf> {
    let Some(folder) = model.work.home().folder() else {
        // The copy needs a folder to go in, so the sketch is copied first.
        output.run(Shortcut::EditCopy);
        return None;
    };
    let own = tidy(&folder.join(&effect.settings.source));
    if own.is_file() {
        return Some(own);
    }
    if let Ok(entries) = own.read_dir() {
        return main_file(entries.flatten().map(|entry| entry.path()));
    }
    let preset: Preset = presets::find(&effect.settings.source).ok()?;
    let copy = tidy(&unused_path(&folder.join(COPIES_FOLDER).join(preset.name())));
    let source = format!("{COPIES_FOLDER}/{}", copy.file_name()?.to_string_lossy());
    output.ask(Command::Effect(EffectCommand::CopyOut { name: effect.name.clone(), source }));
    main_file(preset.files().keys().map(|name| copy.join(name)))
}

fn main_file(paths: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    let rank = |path: &Path| (stem(path) != PICTURE_PASS, path.to_owned());
    paths.filter(|path| is_text(path)).min_by_key(|path| rank(path))
}

#[derive(Clone, Copy)]
enum Mark {
    Up,
    Down,
    Cross,
}

/// Adds a button that is small enough for three to share a row with a name.
fn mark_button(ui: &mut Ui, mark: Mark, label: &str, is_enabled: bool) -> Response {
    let button = ui.add_enabled_ui(is_enabled, |ui| widgets::custom_button(ui, vec2(22.0, 22.0), label)).inner;
    let color: Color32 = match (is_enabled, button.hovered()) {
        (false, _) => theme::LINE,
        (true, false) => theme::MUTED,
        (true, true) => theme::TEXT,
    };
    if is_enabled && button.hovered() {
        ui.painter().rect_filled(button.rect, 5, theme::HOVERED);
    }
    let lines: &[&[[f32; 2]]] = match mark {
        Mark::Up => &[&[[-4.0, 2.0], [0.0, -2.0], [4.0, 2.0]]],
        Mark::Down => &[&[[-4.0, -2.0], [0.0, 2.0], [4.0, -2.0]]],
        Mark::Cross => &[&[[-3.5, -3.5], [3.5, 3.5]], &[[-3.5, 3.5], [3.5, -3.5]]],
    };
    for line in lines {
        let points = line.iter().map(|[x, y]| button.rect.center() + vec2(*x, *y)).collect();
        ui.painter().line(points, Stroke::new(1.25, color));
    }
    button.on_hover_text(label)
}
