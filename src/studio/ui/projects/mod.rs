//! The ways to a sketch: a new one, a pasted one, one on disk, and those that were open before.

mod invitation;
mod new;
mod recent;
mod seed;

use std::path::{Path, PathBuf};

use egui::{Event, Ui};

pub use invitation::{is_empty_folder, show as invite};
pub use new::NewDialog;
pub use recent::{RecentSketch, show_start};
use seed::SketchSeed;

use super::acting::Acting;
use super::dialogs::Dialog;
use super::model::{Command, Edit, Model};
use super::picker::{PathKind, PathPicker};
use crate::base::diagnostic::Diagnostic;
use crate::base::files::{MemoryFolder, tidy, usual_folder};
use crate::project::sketch::Place;
use crate::studio::unsaved::passes::{InputChange, PassChange};

/// Something that the panels ask of the session about a sketch's folder or its wiring.
#[derive(Clone, Debug, PartialEq)]
pub enum ProjectCommand {
    /// This writes a new or empty folder, and opens it.
    Create {
        folder: PathBuf,
        files: MemoryFolder,
    },
    /// This writes into the open sketch's folder, and replaces nothing there.
    Fill(MemoryFolder),
    /// This says why what was pasted makes no sketch.
    Refuse(Diagnostic),
    SetPass {
        pass: String,
        change: PassChange,
    },
    /// `input` is the name of a texture or a sampler in the pass's shader.
    SetInput {
        pass: String,
        input: String,
        change: InputChange,
    },
    /// This copies a file into the sketch, and has a texture read it.
    UseFile {
        pass: String,
        input: String,
        path: PathBuf,
    },
}

/// A sketch that has been asked for, whose shader is to get the keyboard.
struct Arrival {
    folder: PathBuf,
    shader: PathBuf,
    has_begun: bool,
}

/// What is under way towards another sketch.
#[derive(Default)]
pub struct Projects {
    picker: Option<PathPicker<()>>,
    arrival: Option<Arrival>,
}

impl Projects {
    /// Has the editor take the keyboard as soon as the seed's shader is in `folder`.
    fn expect(&mut self, folder: &Path, seed: &SketchSeed) {
        let folder = tidy(folder);
        self.arrival = Some(Arrival { shader: folder.join(&seed.shader), folder, has_begun: false });
    }

    /// Says whether keys are meant for an editor that does not have them yet.
    pub fn holds_keyboard(&self, model: &Model) -> bool {
        self.arrival.as_ref().is_some_and(|arrival| arrival.folder == model.work.home().root())
    }
}

/// Returns where the user keeps sketches, as far as can be told.
fn sketches_folder(model: &Model) -> PathBuf {
    let recent = model.activity.recent.iter().map(|recent| recent.path.as_path());
    let last_folder = recent.filter(|path| path.is_dir()).find_map(Path::parent);
    last_folder.map_or_else(|| std::path::absolute(Path::new(".").join(usual_folder())).unwrap_or_default(), Into::into)
}

/// Asks which sketch to open. Few systems have one dialog for both folders and files.
pub fn browse(on: &mut Acting, kind: PathKind) {
    let title = match kind {
        PathKind::Folder => "Open a sketch's folder",
        PathKind::File => "Open a shader or a .json",
    };
    on.panels.dialogs.close();
    on.panels.projects.picker.get_or_insert_with(|| PathPicker::start((), title, kind, &sketches_folder(on.model)));
}

/// Takes a paste and a dialog's answer, and brings a new sketch into the editor. This comes before the panels.
pub fn update(on: &mut Acting) {
    take_paste(on);
    if let Some(((), path)) = PathPicker::poll(&mut on.panels.projects.picker, on.ui) {
        on.ask(Command::Open(Place::Path(path)));
    }
    if on.panels.projects.holds_keyboard(on.model) {
        arrive(on);
    }
}

fn arrive(on: &mut Acting) {
    let Some(mut arrival) = on.panels.projects.arrival.take() else { return };
    if !arrival.shader.is_file() {
        return;
    }
    let has_text = on.model.work.documents.get(&arrival.shader).is_some();
    if !has_text && !std::mem::replace(&mut arrival.has_begun, true) {
        on.ask(Command::Edit(Edit::Open(arrival.shader.clone())));
        on.panels.projects.arrival = Some(arrival);
    } else {
        on.panels.shows_graph = false;
        on.panels.layout.shows_pass = true;
        let pane = on.panels.open_source();
        pane.turn_to(arrival.shader);
        pane.focus();
    }
    on.ui.ctx().request_repaint();
}

/// A whole `.json` makes a sketch wherever it is pasted. Code does so unless it is being pasted into a text.
fn take_paste(on: &mut Acting) {
    let Some(text) = pasted_text(on.ui) else { return };
    let is_for_text = on.panels.was_typing;
    match SketchSeed::pasted(&text) {
        Ok(seed) if !is_for_text || seed.is_whole_sketch || on.panels.dialogs.is_making_sketch() => {
            on.ui.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Paste(_))));
            begin(on, seed);
        }
        Err(fault) if !is_for_text => on.ask(Command::Project(ProjectCommand::Refuse(fault))),
        _ => {}
    }
}

fn pasted_text(ui: &Ui) -> Option<String> {
    let text_in = |event: &Event| match event {
        Event::Paste(text) => Some(text.clone()),
        _ => None,
    };
    ui.input(|input| input.events.iter().find_map(text_in))
}

/// Puts `seed` in the open folder if that is waiting for a shader, and otherwise asks where it should go.
fn begin(on: &mut Acting, seed: SketchSeed) {
    if is_empty_folder(on.model) && !on.panels.dialogs.is_making_sketch() {
        on.panels.projects.expect(on.model.work.home().root(), &seed);
        on.ask(Command::Project(ProjectCommand::Fill(seed.files)));
    } else {
        on.panels.dialogs.open(Dialog::New(NewDialog::of_pasted(seed, on.model)));
    }
}
