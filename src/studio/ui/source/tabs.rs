//! The top of the source pane: a tab for each file, and the way to other files and new ones.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Button, Ui};

use crate::base::diagnostic::SourceFile;
use crate::base::files::tidy;
use crate::project::sketch::{is_text, settings};
use crate::studio::ui::model::{Command, Edit, Model, PanelOutput, ResourceInfo};
use crate::studio::ui::widgets::{self, PathVerdict};

/// Further files are under Files, unless they are unsaved or chosen.
const MOST_TABS: usize = 5;

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The row of tabs.
#[derive(Default)]
pub struct Tabs {
    /// This is `None` for the viewed pass's own file.
    pub chosen: Option<PathBuf>,
    /// This is the name in the dialog for a new file, while that is open.
    new_name: Option<String>,
}

impl Tabs {
    /// Returns the text of the file that is chosen.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        resource: Option<&ResourceInfo>,
        cursor_line: usize,
        output: &mut PanelOutput,
    ) -> Option<Arc<SourceFile>> {
        let files = self.files(model, resource);
        let chosen = files.iter().find(|file| Some(&file.path) == self.chosen.as_ref()).or(files.first()).copied();
        ui.spacing_mut().item_spacing.x = 2.0;
        for (index, file) in files.iter().enumerate() {
            let is_chosen = chosen.is_some_and(|chosen| chosen.path == file.path);
            let is_unsaved = is_unsaved(model, &file.path);
            let label = file_name(&file.path) + if is_unsaved { " •" } else { "" };
            if (index < MOST_TABS || is_chosen || is_unsaved) && widgets::toggle(ui, is_chosen, label).clicked() {
                self.chosen = Some(file.path.clone());
            }
        }
        ui.add_space(6.0);
        widgets::menu(ui, "Files", |ui| {
            self.list_files(ui, model, &files, output);
            if let Some(file) = chosen {
                ui.separator();
                show_actions(ui, model, file, cursor_line, output);
            }
        });
        if let Some(folder) = model.work.home().folder() {
            if ui.button("New").on_hover_text("A new pass, or sketch.toml").clicked() {
                self.new_name = Some(if files.is_empty() { "image.glsl".into() } else { String::new() });
            }
            self.ask_for_name(ui, folder, output);
        }
        chosen.cloned()
    }

    /// Lists the files that have a tab. Each has the text being edited, or else the one that failed, or else the one
    /// that is running.
    fn files<'a>(&self, model: &'a Model, resource: Option<&ResourceInfo>) -> Vec<&'a Arc<SourceFile>> {
        let mut candidates: Vec<&Arc<SourceFile>> = Vec::new();
        if let Some(viewed) = resource.and_then(ResourceInfo::pass) {
            let passes = &model.program.plan.passes;
            candidates.extend(passes[viewed].code.files());
            // A host's own pass has no text of the author's, and stands for the other passes of its file.
            for pass in passes.iter().filter(|pass| pass.file == passes[viewed].file) {
                candidates.extend(pass.code.files());
            }
        }
        candidates.extend(model.faults.iter().flat_map(|fault| &fault.labels).map(|(span, _)| &span.file));
        let documents = &model.work.documents;
        let opened = self.chosen.as_ref().and_then(|path| documents.get(path));
        candidates.extend(opened.into_iter().chain(documents.unsaved()).map(|document| &document.text));

        let mut files: Vec<&Arc<SourceFile>> = Vec::new();
        for file in candidates.into_iter().filter_map(|file| model.work.editable(file)) {
            match files.iter_mut().find(|listed| listed.path == file.path) {
                Some(listed) => *listed = file,
                None => files.push(file),
            }
        }
        files
    }

    fn list_files(&mut self, ui: &mut Ui, model: &Model, tabs: &[&Arc<SourceFile>], output: &mut PanelOutput) {
        let mut paths = model.work.home().text_files();
        for file in tabs {
            if !paths.contains(&file.path) {
                paths.push(file.path.clone());
            }
        }
        for path in paths {
            if ui.button(file_name(&path)).clicked() {
                self.chosen = Some(path.clone());
                output.ask(Command::Edit(Edit::Open(path)));
            }
        }
    }

    fn ask_for_name(&mut self, ui: &Ui, folder: &Path, output: &mut PanelOutput) {
        let Some(typed) = &mut self.new_name else { return };
        let judge = |name: &str| match folder.join(name) {
            path if path.is_file() => PathVerdict::Refused("That file is there already."),
            path if is_text(&path) && !path.exists() => PathVerdict::Usable,
            _ => PathVerdict::Incomplete,
        };
        let stays_open = widgets::dialog(ui, "New file", 380.0, |ui| {
            ui.weak(format!("A pass such as blur.glsl or blur.wgsl, or {}.", settings::FILE_NAME));
            if widgets::ask_for_path(ui, typed, judge) {
                let path = tidy(&folder.join(typed.trim()));
                self.chosen = Some(path.clone());
                output.ask(Command::Edit(Edit::Create(path)));
            }
        });
        if !stays_open {
            self.new_name = None;
        }
    }
}

fn is_unsaved(model: &Model, path: &Path) -> bool {
    model.work.documents.get(path).is_some_and(|document| document.is_unsaved())
}

fn show_actions(ui: &mut Ui, model: &Model, file: &SourceFile, cursor_line: usize, output: &mut PanelOutput) {
    if ui.add_enabled(file.is_on_disk(), Button::new("Open in my editor")).clicked() {
        output.ask(Command::Edit(Edit::OpenElsewhere { path: file.path.clone(), line: cursor_line }));
    }
    if ui.add_enabled(is_unsaved(model, &file.path), Button::new("Drop unsaved changes")).clicked() {
        output.ask(Command::Edit(Edit::Revert(file.path.clone())));
    }
}
