//! The dialogs about unsaved work: leaving it, copying it to a folder, and getting back what was left behind.

use std::path::Path;
use std::time::Duration;

use egui::{RichText, Ui};

use super::model::{Answer, Command, Model, PanelOutput, Recover};
use super::widgets::PathVerdict;
use super::{theme, widgets};
use crate::base::files::{is_taken, name_for, unused_path, usual_folder};
use crate::project::sketch::Place;
use crate::studio::unsaved::journal::{DraftState, Leftover, Record};

const MOST_LISTED_NAMES: usize = 6;

/// Asks for the folder that a copy of a sketch goes in.
pub struct CopyDialog {
    /// This is `None` for the running sketch.
    preset: Option<String>,
    title: String,
    typed_folder: String,
}

impl CopyDialog {
    pub fn of_running(model: &Model) -> Self {
        Self::new(None, &model.title)
    }

    pub fn of_preset(name: &str) -> Self {
        Self::new(Some(name.into()), name)
    }

    fn new(preset: Option<String>, title: &str) -> Self {
        let folder = unused_path(&usual_folder().join(name_for(title)));
        let folder = std::path::absolute(&folder).unwrap_or(folder);
        Self { preset, title: title.into(), typed_folder: folder.display().to_string() }
    }

    /// Returns whether the dialog stays open.
    pub fn show(&mut self, ui: &Ui, output: &mut PanelOutput) -> bool {
        let judge = |folder: &str| match folder {
            "" => PathVerdict::Incomplete,
            _ if is_taken(Path::new(folder)) => PathVerdict::Refused("Something is there already."),
            _ => PathVerdict::Usable,
        };
        widgets::dialog(ui, &format!("Edit a copy of {}", self.title), 440.0, |ui| {
            ui.weak(match self.preset {
                Some(_) => "Its files go in this folder, and each save there shows here.",
                None => "Its files go in this folder with your changes, and each save there shows here.",
            });
            if widgets::ask_for_path(ui, "Create", &mut self.typed_folder, judge) {
                let folder = self.typed_folder.trim().into();
                output.ask(match self.preset.clone() {
                    Some(preset) => Command::CopyPreset { preset, folder },
                    None => Command::CopyRunning { folder },
                });
            }
        })
    }
}

/// Lists names after a label, such as "Controls: glow, speed".
fn list_names<'a>(ui: &mut Ui, label: &str, names: impl ExactSizeIterator<Item = &'a String>) {
    let count = names.len();
    let mut listed: Vec<String> = names.take(MOST_LISTED_NAMES).cloned().collect();
    if count > MOST_LISTED_NAMES {
        listed.push(format!("and {} more", count - MOST_LISTED_NAMES));
    }
    if count > 0 {
        ui.label(format!("{label}: {}", listed.join(", ")));
    }
}

/// Lists what a record of unsaved work holds. `states` says what has become of each draft's file, if that is known.
fn list_work(ui: &mut Ui, record: &Record, states: &[DraftState]) {
    for (index, draft) in record.drafts.iter().enumerate() {
        ui.horizontal_wrapped(|ui| {
            ui.label(format!("Text: {}", draft.name()));
            let remark = match states.get(index) {
                None | Some(DraftState::Unchanged) => return,
                Some(DraftState::Changed) => "The file has changed since. You will choose which stays.",
                Some(DraftState::Gone) => "The file is gone. Saving puts it back.",
            };
            ui.colored_label(theme::WARNING, remark);
        });
    }
    list_names(ui, "Controls", record.values.keys());
    list_names(ui, "Bindings", record.bindings.keys());
    for dropped in &record.dropped {
        ui.label(format!("Dropped: {}", dropped.describe()));
    }
}

/// Asks what to do with the unsaved work before the sketch is left. Returns whether the user wants to save a copy.
pub fn ask_before_leaving(ui: &Ui, model: &Model, record: &Record, output: &mut PanelOutput) -> bool {
    let needs_folder = model.work.needs_folder();
    let has_conflict = model.work.documents.unsaved().any(|document| document.is_in_conflict);
    let mut answer = None;
    let stays_open = widgets::dialog(ui, &format!("Save your changes to {}?", model.title), 420.0, |ui| {
        list_work(ui, record, &[]);
        if has_conflict {
            ui.colored_label(theme::WARNING, "A file has changed on disk. Go back to choose which text stays.");
        } else if needs_folder {
            ui.weak("This sketch has no folder, so your changes go into a copy of it.");
        }
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let save = widgets::main_button(if needs_folder { "Save a copy…" } else { "Save" });
            if ui.add_enabled(!has_conflict, save).clicked() || widgets::is_confirmed(ui) && !has_conflict {
                answer = Some(Answer::Save);
            }
            if ui.button("Discard").clicked() {
                answer = Some(Answer::Discard);
            }
            if ui.button("Go back").clicked() {
                ui.close();
            }
        });
    });
    match answer {
        Some(Answer::Save) if needs_folder => return true,
        Some(answer) => output.ask(Command::Answer(answer)),
        None if !stays_open => output.ask(Command::Answer(Answer::Stay)),
        None => {}
    }
    false
}

/// Offers the work that earlier windows left unsaved. Returns whether the user chose to restore some text.
pub fn offer_leftovers(ui: &Ui, leftovers: &[Leftover], output: &mut PanelOutput) -> bool {
    let mut restores_text = false;
    let stays_open = widgets::dialog(ui, "Unsaved work was kept", 520.0, |ui| {
        ui.weak("wetpaint ended before this was saved. Restoring it changes no file until you save.");
        let height = ui.ctx().content_rect().height() - 200.0;
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for (index, leftover) in leftovers.iter().enumerate() {
                let card = theme::card(theme::LINE).fill(theme::CANVAS);
                if let Some(choice) = card.show(ui, |ui| show_leftover(ui, index, leftover)).inner {
                    restores_text = choice == Recover::Restore(index) && !leftover.record.drafts.is_empty();
                    output.ask(Command::Recover(choice));
                }
            }
        });
        if ui.button("Later").on_hover_text("It stays under Unsaved work, at the top of the window").clicked() {
            ui.close();
        }
    });
    if !stays_open {
        output.ask(Command::Recover(Recover::Later));
    }
    restores_text
}

fn show_leftover(ui: &mut Ui, index: usize, leftover: &Leftover) -> Option<Recover> {
    ui.take_available_width();
    let (name, place) = match leftover.record.sketch.place() {
        Place::Path(path) => (path.file_name().unwrap_or_default().display().to_string(), path.display().to_string()),
        Place::Preset(name) => (name, "A preset".into()),
    };
    ui.horizontal(|ui| {
        ui.label(RichText::new(name).size(15.0).color(egui::Color32::WHITE));
        ui.weak(age(leftover.written.elapsed().unwrap_or_default()));
    });
    ui.add(egui::Label::new(RichText::new(place).small().weak()).truncate());
    list_work(ui, &leftover.record, &leftover.draft_states);
    let mut choice = None;
    ui.horizontal(|ui| {
        if ui.add(widgets::main_button("Restore")).clicked() || index == 0 && widgets::is_confirmed(ui) {
            choice = Some(Recover::Restore(index));
        }
        if ui.button("Discard").clicked() {
            choice = Some(Recover::Discard(index));
        }
    });
    choice
}

fn age(elapsed: Duration) -> String {
    let minutes = (elapsed.as_secs() / 60) as usize;
    match minutes {
        0 => "just now".into(),
        1..120 => widgets::counted(minutes, "minute") + " ago",
        120..2880 => widgets::counted(minutes / 60, "hour") + " ago",
        _ => widgets::counted(minutes / 1440, "day") + " ago",
    }
}
