//! The source pane's tabs. A tab stays until it is closed, whichever pass is in view.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Button, RichText, Sense, Ui, WidgetInfo};

use crate::base::diagnostic::SourceFile;
use crate::base::files::tidy;
use crate::studio::ui::model::{Command, Edit, Model, PanelOutput, ResourceInfo};
use crate::studio::ui::{theme, widgets};

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn is_unsaved(model: &Model, path: &Path) -> bool {
    model.work.documents.get(path).is_some_and(|document| document.is_unsaved())
}

/// Returns a file's text: the one being edited, or else the one that failed, or else the one that is running.
pub fn text_of<'a>(model: &'a Model, path: &Path) -> Option<&'a Arc<SourceFile>> {
    if let Some(document) = model.work.documents.get(path) {
        return Some(&document.text);
    }
    let failed = model.faults.iter().flat_map(|fault| &fault.labels).map(|(span, _)| &span.file);
    failed.chain(running_file(model, path)).find(|file| file.path == path).and_then(|file| model.work.editable(file))
}

/// Returns a file as the running passes have it, if any does.
pub fn running_file<'a>(model: &'a Model, path: &Path) -> Option<&'a Arc<SourceFile>> {
    model.program.plan.passes.iter().flat_map(|pass| pass.code.files()).find(|file| file.path == path)
}

/// Lists the files that the viewed pass is made of, with its own first.
pub fn files_of(model: &Model, resource: Option<&ResourceInfo>) -> Vec<PathBuf> {
    let Some(viewed) = resource.and_then(ResourceInfo::pass) else { return Vec::new() };
    let passes = &model.program.plan.passes;
    // A host's own pass has no text of the author's, and stands for the other passes of its file.
    let siblings = passes.iter().filter(|pass| pass.file == passes[viewed].file);
    let mut paths = Vec::new();
    for file in [&passes[viewed]].into_iter().chain(siblings).flat_map(|pass| pass.code.files()) {
        if let Some(file) = model.work.editable(file)
            && !paths.contains(&file.path)
            && (!file.is_on_disk() || file.path.is_file())
        {
            paths.push(file.path.clone());
        }
    }
    paths
}

/// The row of tabs.
#[derive(Default)]
pub struct Tabs {
    /// This is the root of the sketch that the tabs are of.
    root: Option<PathBuf>,
    open: Vec<PathBuf>,
    chosen: Option<PathBuf>,
    /// The session has been asked to read these files.
    requested: Vec<PathBuf>,
    /// This is the resource whose files were last opened.
    followed: Option<String>,
}

impl Tabs {
    pub fn turn_to(&mut self, path: PathBuf) {
        self.add(&path);
        self.requested.retain(|requested| *requested != path);
        self.chosen = Some(path);
    }

    fn add(&mut self, path: &Path) {
        if !self.open.iter().any(|open| open == path) {
            self.open.push(path.to_owned());
        }
    }

    /// Closes a tab. One that has unsaved text comes straight back.
    pub fn close(&mut self, path: &Path) {
        let Some(index) = self.open.iter().position(|open| open == path) else { return };
        self.open.remove(index);
        if self.chosen.as_deref() == Some(path) {
            self.chosen = self.open.get(index).or(self.open.last()).cloned();
        }
    }

    pub fn rename(&mut self, from: &Path, to: &Path) {
        for path in self.open.iter_mut().chain(&mut self.chosen).filter(|path| *path == from) {
            *path = to.to_owned();
        }
    }

    /// Turns to the tab that is `steps` to the right, going round at the ends.
    pub fn step(&mut self, model: &Model, steps: isize) {
        let shown: Vec<&PathBuf> = self.open.iter().filter(|path| text_of(model, path).is_some()).collect();
        if let Some(index) = shown.iter().position(|path| Some(*path) == self.chosen.as_ref()) {
            self.chosen = Some(shown[(index as isize + steps).rem_euclid(shown.len() as isize) as usize].clone());
        }
    }

    /// Notices that another sketch is open, and returns whether one is. A copy of a preset keeps the preset's tabs.
    pub fn notice_sketch(&mut self, model: &Model) -> bool {
        let root = model.work.home().root();
        let Some(old_root) = self.root.replace(root.to_owned()).filter(|old| old != root) else { return false };
        let carried = |path: &PathBuf| {
            let moved = path.strip_prefix(&old_root).map_or(path.clone(), |name| tidy(&root.join(name)));
            [path.clone(), moved].into_iter().find(|path| model.work.documents.get(path).is_some())
        };
        self.open = self.open.iter().filter_map(carried).collect();
        self.chosen = self.chosen.as_ref().and_then(carried);
        self.requested.clear();
        if self.open.is_empty() {
            self.followed = None;
        }
        true
    }

    /// Opens the sketch's own files of a newly viewed pass, and turns to the first unless the user `is_typing`.
    pub fn follow(&mut self, model: &Model, resource: Option<&ResourceInfo>, is_typing: bool) {
        let root = model.work.home().root();
        let name = resource.map(|resource| &resource.name);
        let has_tabs = self.open.iter().any(|path| text_of(model, path).is_some());
        // The last sketch runs on until this one has compiled.
        if (name == self.followed.as_ref() && has_tabs) || model.program.sketch.folder != root {
            return;
        }
        let is_first = std::mem::replace(&mut self.followed, name.cloned()).is_none();
        let files = files_of(model, resource);
        let Some(own) = files.first() else { return };
        for path in files.iter().filter(|path| *path == own || path.parent() == Some(root)) {
            self.add(path);
        }
        if self.chosen.is_none() || !is_typing && !is_first {
            self.chosen = Some(own.clone());
        }
    }

    /// Returns the text of the chosen tab, and has the session read any tab's file that no running pass has.
    pub fn chosen(&mut self, model: &Model, output: &mut PanelOutput) -> Option<Arc<SourceFile>> {
        for document in model.work.documents.unsaved() {
            self.add(document.path());
        }
        // A sketch that has never compiled has no pass to go by.
        if self.open.is_empty() && !model.faults.is_empty() {
            self.open.extend(model.work.home().text_files().into_iter().take(1));
        }
        self.requested.retain(|path| text_of(model, path).is_none());
        for path in &self.open {
            if text_of(model, path).is_none() && !self.requested.contains(path) {
                self.requested.push(path.clone());
                // The tab of a file that has gone waits, unseen, in case it comes back.
                if path.is_file() || model.work.home().folder().is_none() {
                    output.ask(Command::Edit(Edit::Open(path.clone())));
                }
            }
        }
        self.chosen.iter().chain(&self.open).find_map(|path| text_of(model, path)).cloned()
    }

    /// Returns whether a tab was clicked.
    pub fn show(&mut self, ui: &mut Ui, model: &Model, shown: Option<&Path>) -> bool {
        let paths: Vec<PathBuf> = self.open.iter().filter(|path| text_of(model, path).is_some()).cloned().collect();
        let mut is_clicked = false;
        for path in &paths {
            let name = file_name(path);
            let is_chosen = shown == Some(path);
            let is_unsaved = is_unsaved(model, path);
            let has_fault = model.faults.iter().any(|fault| fault.place().is_some_and(|span| span.file.path == *path));
            let label = RichText::new(if is_unsaved { format!("{name} •") } else { name.clone() });
            let label = if has_fault && !is_chosen { label.color(theme::ERROR) } else { label };
            let tab = widgets::toggle(ui, is_chosen, label).on_hover_text(path.display().to_string());
            if tab.clicked() {
                self.chosen = Some(path.clone());
                is_clicked = true;
            }
            if !is_unsaved && paths.len() > 1 && (tab.middle_clicked() || is_chosen && show_close_button(ui, &name)) {
                self.close(path);
            }
        }
        is_clicked
    }
}

fn show_close_button(ui: &mut Ui, name: &str) -> bool {
    let button = ui.add(Button::new("×").small().frame_when_inactive(false).sense(Sense::CLICK));
    button.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("Close {name}")));
    button.clicked()
}
