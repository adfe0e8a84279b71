//! The source pane's menu of files, and the dialog that names one.

use std::path::{Path, PathBuf};

use egui::{Button, Ui};

use super::tabs::{self, Tabs, file_name};
use crate::base::diagnostic::SourceFile;
use crate::base::files::tidy;
use crate::project::sketch::{is_text, settings};
use crate::studio::editor::{Trash, is_respelling};
use crate::studio::ui::model::{Command, Edit, Model, PanelOutput, ResourceInfo};
use crate::studio::ui::widgets::{self, PathVerdict};

/// Says whether a file is in the sketch's own folder. A library elsewhere is not the sketch's to rename or delete.
pub fn is_own(model: &Model, file: &SourceFile) -> bool {
    file.is_on_disk() && file.path.parent() == model.work.home().folder()
}

/// Lists the files that can be opened. Returns whether one was.
pub fn list_files(ui: &mut Ui, model: &Model, resource: Option<&ResourceInfo>, tabs: &mut Tabs) -> bool {
    let mut paths = model.work.home().text_files();
    for path in tabs::files_of(model, resource) {
        if !paths.contains(&path) {
            paths.push(path);
        }
    }
    let mut is_opened = false;
    for path in paths {
        if ui.button(file_name(&path)).clicked() {
            tabs.turn_to(path);
            is_opened = true;
        }
    }
    is_opened
}

pub fn show_file_buttons(ui: &mut Ui, model: &Model, file: &SourceFile, line: usize, output: &mut PanelOutput) {
    if ui.add_enabled(file.is_on_disk(), Button::new("Open in my editor")).clicked() {
        output.ask(Command::Edit(Edit::OpenElsewhere { path: file.path.clone(), line }));
    }
    if ui.add_enabled(tabs::is_unsaved(model, &file.path), Button::new("Drop unsaved changes")).clicked() {
        output.ask(Command::Edit(Edit::Revert(file.path.clone())));
    }
}

pub fn list_deleted(ui: &mut Ui, folder: &Path, tabs: &mut Tabs, output: &mut PanelOutput) {
    let trash = Trash(folder);
    let deleted = trash.list();
    if !deleted.is_empty() {
        ui.separator();
    }
    for path in deleted {
        let when = path.parent().map(file_name).unwrap_or_default();
        if ui.add(Button::new(format!("Restore {}", file_name(&path))).shortcut_text(when)).clicked() {
            tabs.turn_to(tidy(&trash.way_back(&path)));
            output.ask(Command::Edit(Edit::Restore(path)));
        }
    }
}

/// The dialog that asks for a file's name.
pub struct NameDialog {
    pub typed: String,
    /// This is `None` for a new file.
    pub renamed: Option<PathBuf>,
}

impl NameDialog {
    /// Returns whether the dialog stays open, and the path if one was chosen.
    pub fn show(&mut self, ui: &Ui, model: &Model, folder: &Path) -> (bool, Option<PathBuf>) {
        let judge = |name: &str| {
            let path = tidy(&folder.join(name));
            match &self.renamed {
                Some(old) if *old == path => PathVerdict::Incomplete,
                Some(old) if is_respelling(old, &path) => PathVerdict::Usable,
                _ if path.is_file() || tabs::is_unsaved(model, &path) => {
                    PathVerdict::Refused("That file is there already.")
                }
                _ if is_text(&path) && !path.exists() => PathVerdict::Usable,
                _ => PathVerdict::Incomplete,
            }
        };
        let (title, verb, advice) = match &self.renamed {
            Some(old) => ("Rename a file", "Rename", format!("Code that names {} is not changed.", file_name(old))),
            None => {
                ("New file", "Create", format!("A pass such as blur.glsl or blur.wgsl, or {}.", settings::FILE_NAME))
            }
        };
        let mut chosen = None;
        let stays_open = widgets::dialog(ui, title, 380.0, |ui| {
            ui.weak(advice);
            if widgets::ask_for_path(ui, verb, &mut self.typed, judge) {
                chosen = Some(tidy(&folder.join(self.typed.trim())));
            }
        });
        (stays_open, chosen)
    }
}
