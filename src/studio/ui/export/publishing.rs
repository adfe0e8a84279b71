//! The part of the export dialog that publishes a sketch.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::row;
use crate::publish::{Outlet, PublishJob};
use crate::studio::ui::model::{Command, PanelOutput};
use crate::studio::ui::{theme, widgets};

/// What the user has filled in, besides the file.
#[derive(Default)]
pub struct PublishForm {
    has_controls: bool,
    allowed_folder: String,
}

/// Returns the name of an outlet's button.
pub fn outlet_name(outlet: Outlet) -> &'static str {
    match outlet {
        Outlet::Page => "Web page",
        Outlet::Module => "JS module",
        Outlet::Shadertoy => "Shadertoy",
    }
}

impl PublishForm {
    pub fn show_fields(&mut self, ui: &mut Ui, outlet: Outlet) {
        if outlet != Outlet::Shadertoy {
            row(ui, "Visitors", |ui| _ = ui.checkbox(&mut self.has_controls, "Can move the controls"));
        }
        row(ui, "Also from", |ui| {
            let field = egui::TextEdit::singleline(&mut self.allowed_folder).desired_width(410.0).margin(4);
            let field = field.hint_text("A folder outside the sketch whose files may go along");
            ui.add(field).accessible_name("Allowed folder");
        });
    }

    pub fn show_buttons(&self, ui: &mut Ui, path: &Path, outlet: Outlet, output: &mut PanelOutput) {
        let replaces = path.exists();
        if ui.add(widgets::main_button(if replaces { "Replace" } else { "Publish" })).clicked() {
            let folder = self.allowed_folder.trim();
            let allowed_folders = if folder.is_empty() { Vec::new() } else { vec![PathBuf::from(folder)] };
            let job = PublishJob {
                path: path.into(),
                outlet,
                size_px: None,
                has_controls: self.has_controls,
                allowed_folders,
            };
            output.ask(Command::Publish(Box::new(job)));
        }
        if ui.button("Close").clicked() {
            ui.close();
        }
        match outlet {
            _ if replaces => ui.colored_label(theme::WARNING, "That file is there already."),
            Outlet::Page => ui.weak("It is one file, which plays in any browser."),
            Outlet::Module => ui.weak("It plays on a canvas of your own page."),
            Outlet::Shadertoy => ui.weak("It holds the code of each tab, ready to paste."),
        };
    }
}
