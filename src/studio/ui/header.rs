//! The bar over the picture: what is open, the value under the pointer, and the way to each tool.

use egui::{Align, Layout, RichText, Ui};

use super::model::{Command, Model, Output};
use super::shortcuts::{Shortcut, hint};
use super::{Panels, theme, widgets};
use crate::project::plan::Wire;

pub const HEIGHT: f32 = 36.0;

impl Panels {
    pub(super) fn show_header(&mut self, ui: &mut Ui, model: &Model, output: &mut Output) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let tools = [
                ("?", Shortcut::Help, self.shows_help),
                ("Presets", Shortcut::Gallery, self.gallery.is_open),
                ("Export", Shortcut::Export, self.export.is_open),
                ("Inspect", Shortcut::Inspector, self.layout.shows_inspector),
                ("Source", Shortcut::Source, self.layout.shows_source),
                ("Graph", Shortcut::Graph, self.shows_graph),
            ];
            for (label, shortcut, is_on) in tools {
                if widgets::toggle(ui, is_on, label).on_hover_text(hint(ui, shortcut)).clicked() {
                    self.obey(ui, shortcut, model, output);
                }
            }
            let switches = [
                ("Camera", model.program.wants_camera, model.request.camera.is_some(), Command::ToggleCamera),
                ("Mic", model.program.wants_microphone, model.request.microphone, Command::ToggleMicrophone),
                ("Sound", !model.program.voices.is_empty(), !model.activity.is_muted, Command::ToggleMute),
            ];
            for (label, _, mut is_on, command) in switches.into_iter().filter(|(_, has_use, ..)| *has_use) {
                // A device goes on or off with a reload, which a fault would hold up.
                let is_possible = model.faults.is_empty() || command == Command::ToggleMute;
                ui.add_space(6.0);
                let switch = ui.add_enabled(is_possible, egui::Checkbox::new(&mut is_on, label));
                switch.surrender_focus();
                output.commands.extend(switch.changed().then_some(command));
            }
            if !model.warnings.is_empty() {
                let text =
                    format!("{} warning{}", model.warnings.len(), if model.warnings.len() == 1 { "" } else { "s" });
                self.shows_warnings ^=
                    widgets::toggle(ui, self.shows_warnings, RichText::new(text).color(theme::WARNING)).clicked();
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 10.0;
                ui.shrink_clip_rect(ui.max_rect());
                self.show_identity(ui, model, output);
                self.show_reading(ui, model);
            });
        });
    }

    fn show_identity(&mut self, ui: &mut Ui, model: &Model, output: &mut Output) {
        let sketch = &model.program.sketch;
        ui.add(egui::Label::new(RichText::new(&model.title).size(15.0).color(egui::Color32::WHITE)).truncate());
        if let Some(author) = &sketch.settings.about.author {
            ui.weak(format!("by {author}"));
        }
        if sketch.in_memory.is_some() && ui.button("Edit a copy").clicked() {
            self.gallery.start_copy(None, &model.title);
        }
        if sketch.collection.len() > 1 {
            widgets::menu(ui, "Shaders", |ui| {
                for (number, (_, title)) in (1..).zip(&sketch.collection) {
                    output.commands.extend(ui.button(title).clicked().then(|| Command::PickShader(number.to_string())));
                }
            });
        }
        let is_running =
            |name: &String| model.surface(name).is_some_and(|surface| matches!(surface.wire, Wire::Pass(_)));
        let is_included = |name: &String| {
            let programs = std::iter::once(model.program).chain(model.program.synth.as_deref());
            let mut files = programs.flat_map(|program| &program.plan.passes).flat_map(|pass| pass.code.source.files());
            files.any(|file| sketch.shaders[name].contains(&file.path))
        };
        if model.request.target.is_some() || sketch.shaders.keys().any(|name| !is_running(name) && !is_included(name)) {
            widgets::menu(ui, "Other shaders", |ui| {
                let usual = std::iter::once(("Automatic", None));
                for (label, target) in usual.chain(
                    sketch
                        .shaders
                        .keys()
                        .filter(|name| is_running(name) || !is_included(name))
                        .map(|name| (name.as_str(), Some(name.clone()))),
                ) {
                    output.commands.extend(
                        ui.selectable_label(target == model.request.target, label)
                            .clicked()
                            .then_some(Command::ShowPass(target)),
                    );
                }
            });
        }
    }

    fn show_reading(&mut self, ui: &mut Ui, model: &Model) {
        let Some((hover, surface)) = self.hover.as_ref().zip(self.focus.surface(model)) else { return };
        ui.add_space(10.0);
        ui.label(
            RichText::new(format!("{} {:>4},{:>4}", surface.name, hover.texel[0], hover.texel[1])).monospace().weak(),
        );
        if let Some(value) = hover.value {
            ui.add(egui::Label::new(widgets::rgba(value, 9)).extend());
        }
    }
}
