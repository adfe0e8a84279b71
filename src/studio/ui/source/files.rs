//! The top of the source pane: a tab for each file, the way to others, and saving.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Ui;

use super::SourcePane;
use crate::base::diagnostic::SourceFile;
use crate::base::files::{Files, tidy};
use crate::project::sketch::{Place, file_of, is_text, settings};
use crate::studio::ui::model::{Command, Edit, Model, Output, SurfaceInfo};
use crate::studio::ui::shortcuts::{Shortcut, hint};
use crate::studio::ui::{theme, widgets};

const MOST_TABS: usize = 5;

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Where new files go. A sketch that has never loaded has only the path that was opened to go by.
fn folder(model: &Model) -> Option<PathBuf> {
    match &model.request.place {
        Place::Path(path) if path.is_dir() => Some(tidy(path)),
        Place::Path(path) if is_text(path) => Some(tidy(&path.with_file_name(""))),
        _ => None,
    }
}

fn files_in_folder(model: &Model) -> Vec<PathBuf> {
    let sketch = &model.program.sketch;
    let (folder, names) = match folder(model) {
        Some(folder) => (folder.clone(), Files::default().list(&folder).unwrap_or_default()),
        None => (sketch.folder.clone(), sketch.in_memory.iter().flat_map(|files| files.keys().cloned()).collect()),
    };
    names.iter().map(|name| tidy(&folder.join(name))).filter(|path| is_text(path)).collect()
}

impl SourcePane {
    /// A file shows the text being edited, or else the text that failed, or else the text that is running.
    pub(super) fn choose_file(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        surface: Option<&SurfaceInfo>,
        output: &mut Output,
    ) -> Option<Arc<SourceFile>> {
        let code = surface.and_then(SurfaceInfo::pass).map(|pass| &model.program.plan.passes[pass].code);
        // A host's own pass has no text of the author's, and stands for the others of its file.
        let file = surface.map(|surface| file_of(&surface.name));
        let relatives =
            model.program.plan.passes.iter().filter(|pass| Some(file_of(&pass.name)) == file).map(|pass| &pass.code);
        let running = code.into_iter().chain(relatives).flat_map(|code| code.files());
        let failed = model.faults.iter().flat_map(|fault| &fault.labels).map(|(span, _)| &span.file);
        let opened = self.file.iter().filter_map(|path| model.documents.get(path)).chain(model.documents.unsaved());
        let mut files: Vec<&Arc<SourceFile>> = Vec::new();
        for file in
            running.chain(failed).chain(opened.map(|document| &document.text)).filter(|file| !file.is_generated())
        {
            let file = model.documents.get(&file.path).map_or(file, |document| &document.text);
            match files.iter().position(|listed| listed.path == file.path) {
                Some(index) => files[index] = file,
                None => files.push(file),
            }
        }
        let chosen = files
            .iter()
            .find(|file| Some(&file.path) == self.file.as_ref())
            .or(files.first())
            .map(|file| Arc::clone(file));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (index, file) in files.iter().enumerate() {
                let is_chosen = chosen.as_ref().is_some_and(|chosen| chosen.path == file.path);
                let is_unsaved = model.documents.get(&file.path).is_some_and(|document| document.is_unsaved());
                let label = name(&file.path) + if is_unsaved { " •" } else { "" };
                if (index < MOST_TABS || is_chosen || is_unsaved) && widgets::toggle(ui, is_chosen, label).clicked() {
                    self.file = Some(file.path.clone());
                }
            }
            ui.add_space(6.0);
            self.show_actions(ui, model, &files, chosen.as_deref(), output);
        });
        self.ask_for_name(ui, model, output);
        chosen
    }

    fn show_actions(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        tabs: &[&Arc<SourceFile>],
        chosen: Option<&SourceFile>,
        output: &mut Output,
    ) {
        let mut ask = |edit| output.commands.push(Command::Edit(edit));
        let (folder, document) = (folder(model), chosen.and_then(|file| model.documents.get(&file.path)));
        widgets::menu(ui, "Files", |ui| {
            let mut paths = files_in_folder(model);
            paths.extend(
                tabs.iter().map(|file| file.path.clone()).filter(|path| !paths.contains(path)).collect::<Vec<_>>(),
            );
            for path in paths.into_iter().filter(|path| ui.button(name(path)).clicked()).collect::<Vec<_>>() {
                self.file = Some(path.clone());
                ask(Edit::Open(path));
            }
            let Some(file) = chosen else { return };
            ui.separator();
            if ui.add_enabled(folder.is_some(), egui::Button::new("Open in my editor")).clicked() {
                ask(Edit::Elsewhere(file.path.clone(), self.editor.cursor_line));
            }
            if ui
                .add_enabled(
                    document.is_some_and(|document| document.is_unsaved()),
                    egui::Button::new("Drop unsaved changes"),
                )
                .clicked()
            {
                ask(Edit::Revert(file.path.clone()));
            }
        });
        if folder.is_some() && ui.button("New").on_hover_text("A new pass, or sketch.toml").clicked() {
            self.new_name = Some(if tabs.is_empty() { "image.glsl".into() } else { String::new() });
        }
        if model.documents.unsaved().any(|document| document.is_on_disk)
            && ui.add(widgets::main_button("Save")).on_hover_text(hint(ui, Shortcut::Save)).clicked()
        {
            ask(Edit::SaveAll);
        }
    }

    fn ask_for_name(&mut self, ui: &Ui, model: &Model, output: &mut Output) {
        let Some((typed, folder)) = self.new_name.as_mut().zip(folder(model)) else { return };
        let stays_open = widgets::dialog(ui, "New file", 380.0, |ui| {
            ui.weak(format!("A pass such as blur.glsl or blur.wgsl, or {}.", settings::FILE_NAME));
            let (is_entered, path) = (widgets::dialog_field(ui, typed), tidy(&folder.join(typed.trim())));
            let is_usable = is_text(&path) && !path.exists();
            if widgets::dialog_buttons(
                ui,
                "Create",
                is_usable,
                is_entered,
                path.is_file().then_some("That file is there already."),
            ) {
                self.file = Some(path.clone());
                output.commands.push(Command::Edit(Edit::Create(path)));
            }
        });
        self.new_name.take_if(|_| !stays_open);
    }
}

pub fn show_lack_of_folder(ui: &mut Ui, model: &Model) {
    if model.documents.needs_folder() {
        ui.colored_label(theme::WARNING, "This sketch has no folder. Edit a copy keeps your changes.");
    }
}

pub fn show_conflict(ui: &mut Ui, model: &Model, file: &SourceFile, output: &mut Output) {
    if model.documents.get(&file.path).is_some_and(|document| document.is_in_conflict) {
        theme::card(theme::WARNING).inner_margin(8).show(ui, |ui| {
            ui.colored_label(
                theme::WARNING,
                format!("{} has changed on disk, under your unsaved text.", name(&file.path)),
            );
            ui.horizontal_wrapped(|ui| {
                for (label, edit) in
                    [("Save mine over it", Edit::Overwrite as fn(_) -> _), ("Drop mine and load it", Edit::Revert)]
                {
                    output.commands.extend(ui.button(label).clicked().then(|| Command::Edit(edit(file.path.clone()))));
                }
            });
        });
    }
}
