//! What the palette lists: the table's actions, and then the things of the open sketch.

use egui::Ui;

use crate::project::sketch::{Place, presets};
use crate::studio::ui::acting::Acting;
use crate::studio::ui::model::{Command, Model, Recover};
use crate::studio::ui::shortcuts::{GROUPS, Shortcut};
use crate::studio::ui::{EffectCommand, MotionCommand, TimeCommand, transport};
use crate::studio::ui::{keys, set, sketch_menu, source};

/// One line of the palette.
pub struct Entry {
    /// This is a word such as "Preset", which can be searched for too.
    pub kind: &'static str,
    pub title: String,
    pub keys: String,
    pub effect: Box<dyn FnOnce(&mut Acting)>,
}

fn entry(kind: &'static str, title: impl Into<String>, effect: impl FnOnce(&mut Acting) + 'static) -> Entry {
    Entry { kind, title: title.into(), keys: String::new(), effect: Box::new(effect) }
}

/// Returns an entry that gives the session a command.
fn asking(kind: &'static str, title: impl Into<String>, command: Command) -> Entry {
    entry(kind, title, |on| on.ask(command))
}

pub fn all(ui: &Ui, model: &Model) -> Vec<Entry> {
    let mut entries = Vec::new();
    for group in GROUPS {
        for row in group.rows.iter().filter(|row| is_of_use(row.shortcut, model)) {
            let action = entry(group.title, row.description, |on| on.run(row.shortcut));
            entries.push(Entry { keys: keys::written(ui, row.keys), ..action });
        }
    }
    for row in source::action_rows() {
        let action = entry("Editor", row.title, |on| on.panels.open_source().perform(row.action));
        entries.push(Entry { keys: keys::written(ui, row.first_key()), ..action });
    }
    for path in model.work.home().text_files() {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        entries.push(entry("File", name, |on| {
            let pane = on.panels.open_source();
            pane.turn_to(path);
            pane.focus();
        }));
    }
    if model.program.wants_camera {
        entries.push(asking("Sketch", "Camera on or off", Command::ToggleCamera));
    }
    if model.program.wants_microphone {
        entries.push(asking("Sketch", "Microphone on or off", Command::ToggleMicrophone));
    }
    if !model.activity.leftovers.is_empty() {
        entries.push(asking("Sketch", "Restore unsaved work", Command::Recover(Recover::Offer)));
    }
    for (name, size_px) in transport::SHAPES {
        entries.push(asking("Canvas", name, Command::Time(TimeCommand::SetCanvas(Some(size_px)))));
    }
    entries.push(asking("Canvas", "The window's size", Command::Time(TimeCommand::SetCanvas(None))));
    for speed in transport::SPEEDS {
        entries.push(asking("Speed", format!("{speed}×"), Command::Time(TimeCommand::SetSpeed(speed))));
    }
    for name in model.work.look_names() {
        entries.push(asking("Look", name, Command::Motion(MotionCommand::ChooseLook(Some(name.clone())))));
    }
    if model.work.values.look.is_some() {
        entries.push(asking("Look", "Base", Command::Motion(MotionCommand::ChooseLook(None))));
    }
    for (index, resource) in model.resources.iter().enumerate() {
        entries.push(entry("View", &resource.name, move |on| on.run(Shortcut::Select(index))));
    }
    for (title, command) in sketch_menu::other_shaders(model) {
        entries.push(asking("Shader", title, command));
    }
    for sketch in model.activity.recent {
        entries.push(asking("Recent", sketch.name(), Command::Open(Place::Path(sketch.path.clone()))));
    }
    for (title, command) in set::output_places(&model.set) {
        entries.push(entry("Output window", title, |on| on.output.ask_set(command)));
    }
    for effect in presets::all().filter(|preset| preset.is_effect()) {
        entries.push(asking(
            "Effect",
            format!("Add {}", effect.name()),
            Command::Effect(EffectCommand::Add(effect.name().into())),
        ));
    }
    for preset in presets::all() {
        entries.push(asking("Preset", preset.name(), Command::Open(Place::Preset(preset.name().into()))));
    }
    entries
}

fn is_of_use(shortcut: Shortcut, model: &Model) -> bool {
    match shortcut {
        Shortcut::Palette => false,
        Shortcut::Play(..) | Shortcut::Preview(_) => model.set.members.len() > 1,
        Shortcut::EditCopy => model.work.home().folder().is_none(),
        _ => true,
    }
}
