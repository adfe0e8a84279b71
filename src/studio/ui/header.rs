//! The bar over the picture: what is open, the value under the pointer, and the way to each tool.

use egui::{Align, Color32, Label, Layout, RichText, Ui};

use super::model::{Command, Model, PanelOutput, Recover};
use super::notices::DiagnosticsCard;
use super::shortcuts::{Shortcut, hint};
use super::viewport::Hover;
use super::{theme, widgets};
use crate::base::diagnostic::Severity;

pub const HEIGHT: f32 = 36.0;

/// These are listed from the right.
const TOOLS: [(&str, Shortcut); 6] = [
    ("?", Shortcut::Help),
    ("Presets", Shortcut::Gallery),
    ("Export", Shortcut::Export),
    ("Inspect", Shortcut::Inspector),
    ("Source", Shortcut::Source),
    ("Graph", Shortcut::Graph),
];

/// What the header is told of the other panels.
pub struct Header<'a> {
    /// These are the shortcuts of the tools that are open.
    pub open_tools: Vec<Shortcut>,
    /// This is the name of the viewed resource, and the texel of it that the pointer is over.
    pub hover: Option<(&'a str, &'a Hover)>,
    pub card: &'a mut DiagnosticsCard,
}

impl Header<'_> {
    /// Returns the shortcut of any button that was clicked.
    pub fn show(mut self, ui: &mut Ui, model: &Model, output: &mut PanelOutput) -> Option<Shortcut> {
        let mut clicked = None;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (label, shortcut) in TOOLS {
                let is_open = self.open_tools.contains(&shortcut);
                if widgets::toggle(ui, is_open, label).on_hover_text(hint(ui, shortcut)).clicked() {
                    clicked = Some(shortcut);
                }
            }
            show_devices(ui, model, output);
            self.show_remarks(ui, model, output);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 10.0;
                ui.shrink_clip_rect(ui.max_rect());
                clicked = show_identity(ui, model).or(clicked);
                show_collection(ui, model, output);
                show_other_shaders(ui, model, output);
                self.show_reading(ui, model);
            });
        });
        clicked
    }

    fn show_remarks(&mut self, ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
        for (severity, noun, color) in
            [(Severity::Note, "note", theme::MUTED), (Severity::Warning, "warning", theme::WARNING)]
        {
            let count = model.remarks_of(severity).count();
            if count == 0 {
                continue;
            }
            let label = RichText::new(widgets::counted(count, noun)).color(color);
            if widgets::toggle(ui, self.card.opened == Some(severity), label).clicked() {
                self.card.toggle(severity);
            }
        }
        if !model.activity.leftovers.is_empty() {
            let button = widgets::toggle(ui, false, RichText::new("Unsaved work").color(theme::ACCENT));
            if button.on_hover_text("Work that was not saved when wetpaint last ended").clicked() {
                output.ask(Command::Recover(Recover::Offer));
            }
        }
    }

    /// Shows the value under the pointer. With none, the room goes to the first note, so that no guess is silent.
    fn show_reading(&self, ui: &mut Ui, model: &Model) {
        ui.add_space(10.0);
        if let Some((name, Hover { texel: [x, y], value })) = self.hover {
            ui.label(RichText::new(format!("{name} {x:>4},{y:>4}")).monospace().weak());
            if let Some(value) = value {
                ui.add(Label::new(widgets::rgba("", *value, 9)).extend());
            }
        } else if let Some(note) = model.remarks.iter().find(|remark| remark.severity == Severity::Note) {
            ui.add(Label::new(RichText::new(&note.message).small().weak()).truncate());
        }
    }
}

/// Shows a switch for each device that the sketch has a use for.
fn show_devices(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    let mut switch = |label: &str, mut is_on: bool, is_enabled: bool, command: Command| {
        ui.add_space(6.0);
        let switch = ui.add_enabled(is_enabled, egui::Checkbox::new(&mut is_on, label));
        switch.surrender_focus();
        if switch.changed() {
            output.ask(command);
        }
    };
    // An input device goes on or off with a reload, which a fault would hold up.
    let can_reload = model.faults.is_empty();
    if model.program.wants_camera {
        switch("Camera", model.request.camera.is_some(), can_reload, Command::ToggleCamera);
    }
    if model.program.wants_microphone {
        switch("Mic", model.request.microphone, can_reload, Command::ToggleMicrophone);
    }
    if model.playback.has_sound {
        switch("Sound", !model.activity.is_muted, true, Command::ToggleMute);
    }
}

fn show_identity(ui: &mut Ui, model: &Model) -> Option<Shortcut> {
    let mark = if model.work.is_empty() { "" } else { " •" };
    let title = RichText::new(format!("{}{mark}", model.title)).size(15.0).color(Color32::WHITE);
    ui.add(Label::new(title).truncate());
    if let Some(author) = &model.program.sketch.settings.about.author {
        ui.weak(format!("by {author}"));
    }
    let wants_copy = model.work.home().folder().is_none() && ui.button("Edit a copy").clicked();
    wants_copy.then_some(Shortcut::EditCopy)
}

/// Lists the shaders of a `.json` that holds several.
fn show_collection(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    let collection = &model.program.sketch.collection;
    if collection.len() < 2 {
        return;
    }
    widgets::menu(ui, "Shaders", |ui| {
        for (index, title) in collection.iter().enumerate() {
            if ui.button(title).clicked() {
                output.ask(Command::PickShader((index + 1).to_string()));
            }
        }
    });
}

/// Lists the folder's shaders, if some of them are neither running nor included by one that is.
fn show_other_shaders(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    let shaders = &model.program.sketch.shaders;
    let is_running = |name: &str| model.resource(name).is_some_and(|resource| resource.pass().is_some());
    let is_library = |name: &str| {
        let programs = std::iter::once(model.program).chain(model.program.synth.as_deref());
        let mut files = programs.flat_map(|program| &program.plan.passes).flat_map(|pass| pass.code.source.files());
        !is_running(name) && files.any(|file| shaders[name].contains(&file.path))
    };
    let choices: Vec<&String> = shaders.keys().filter(|name| !is_library(name)).collect();
    let target = model.request.target.as_ref();
    if target.is_none() && choices.iter().all(|name| is_running(name)) {
        return;
    }
    widgets::menu(ui, "Other shaders", |ui| {
        if ui.selectable_label(target.is_none(), "Automatic").clicked() {
            output.ask(Command::ShowPass(None));
        }
        for name in choices {
            if ui.selectable_label(target == Some(name), name).clicked() {
                output.ask(Command::ShowPass(Some(name.clone())));
            }
        }
    });
}
