//! The menu under the sketch's title: the way to other sketches, and to this one's other shaders.

use egui::{Button, Ui};

use super::model::{Command, Model, PanelOutput};
use super::picker::PathKind;
use super::shortcuts::{Shortcut, row_of};
use super::{keys, set, widgets, wiring};
use crate::project::sketch::Place;

pub fn show(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    ui.set_min_width(230.0);
    item(ui, "New sketch…", Shortcut::New, output);
    item(ui, "Open a folder…", Shortcut::Open(PathKind::Folder), output);
    item(ui, "Open a file…", Shortcut::Open(PathKind::File), output);
    if !model.activity.recent.is_empty() {
        widgets::menu(ui, "Open a recent sketch", |ui| list_recent(ui, model, output));
    }
    item(ui, "Presets…", Shortcut::Gallery, output);
    item(ui, "Add an effect…", Shortcut::Effects, output);
    item(ui, "Add a sketch to the set…", Shortcut::AddToSet, output);
    widgets::menu(ui, "Output window", |ui| set::list_output_places(ui, &model.set, output));
    ui.separator();
    item(ui, "Save", Shortcut::Save, output);
    if model.work.home().folder().is_none() {
        item(ui, "Edit a copy…", Shortcut::EditCopy, output);
    }
    item(ui, "Export…", Shortcut::Export, output);
    item(ui, "Screenshot", Shortcut::Screenshot, output);
    let shaders = other_shaders(model);
    if !shaders.is_empty() {
        ui.separator();
        widgets::menu(ui, "Other shaders", |ui| list_shaders(ui, shaders, output));
    }
    ui.separator();
    item(ui, "Search every action…", Shortcut::Palette, output);
    item(ui, "Keys and gestures", Shortcut::Help, output);
    item(ui, "Quit", Shortcut::Quit, output);
}

fn item(ui: &mut Ui, title: &str, shortcut: Shortcut, output: &mut PanelOutput) {
    let first_key = row_of(shortcut).and_then(|row| row.keys.get(..1)).unwrap_or_default();
    if ui.add(Button::new(title).shortcut_text(keys::written(ui, first_key))).accessible_name(title).clicked() {
        output.run(shortcut);
    }
}

fn list_recent(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    for sketch in model.activity.recent {
        if ui.add_enabled(sketch.path.exists(), Button::new(sketch.name())).clicked() {
            output.ask(Command::Open(Place::Path(sketch.path.clone())));
        }
    }
}

pub fn list_shaders(ui: &mut Ui, shaders: Vec<(String, Command)>, output: &mut PanelOutput) {
    for (title, command) in shaders {
        if ui.button(title).clicked() {
            output.ask(command);
        }
    }
}

/// Returns the shaders of a `.json` that holds several, or those of a folder in which some are not running.
pub fn other_shaders(model: &Model) -> Vec<(String, Command)> {
    let sketch = &model.program.sketch;
    if sketch.collection.len() > 1 {
        let numbered = (1..).zip(&sketch.collection);
        return numbered
            .map(|(number, title): (u32, _)| (title.clone(), Command::PickShader(number.to_string())))
            .collect();
    }
    let is_running = |name: &str| model.resource(name).is_some_and(|resource| resource.pass().is_some());
    let names: Vec<&String> = sketch.shaders.keys().filter(|name| !wiring::is_library(model, name)).collect();
    let mut choices = Vec::new();
    if model.request.target.is_some() {
        choices.push(("The usual picture".into(), Command::ShowPass(None)));
    } else if names.iter().all(|name| is_running(name)) {
        return choices;
    }
    choices.extend(names.into_iter().map(|name| (name.clone(), Command::ShowPass(Some(name.clone())))));
    choices
}
