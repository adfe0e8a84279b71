//! Asks for a file or a folder with the system's own dialog, while the sketch plays on.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use egui::Ui;

use super::widgets::{self, PathVerdict};

/// The dialog's thread cannot wake the window, so its answer is looked for this often.
const POLL: Duration = Duration::from_millis(100);
/// A Linux desktop may have no dialog, which reads as a Cancel that is quicker than any person's.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

/// What is to be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathKind {
    File,
    Folder,
}

enum DialogAnswer {
    Chosen(PathBuf),
    Cancelled,
    NoDialog,
}

enum PickerStage {
    Waiting(Receiver<DialogAnswer>),
    /// The system has no dialog, so the path is typed.
    Typing(String),
}

/// One question about a path. `Purpose` says what the answer is for.
pub struct PathPicker<Purpose> {
    purpose: Purpose,
    title: &'static str,
    kind: PathKind,
    first_folder: PathBuf,
    stage: PickerStage,
}

impl<Purpose> PathPicker<Purpose> {
    pub fn start(purpose: Purpose, title: &'static str, kind: PathKind, first_folder: &Path) -> Self {
        let first_folder = std::path::absolute(Path::new(".").join(first_folder)).unwrap_or_default();
        let stage = PickerStage::Waiting(open_dialog(title, kind, &first_folder));
        Self { purpose, title, kind, first_folder, stage }
    }

    /// Returns the path once it has been chosen. The picker is then taken from `slot`, as it is when cancelled.
    pub fn poll(slot: &mut Option<Self>, ui: &Ui) -> Option<(Purpose, PathBuf)> {
        let answer = slot.as_mut()?.answer(ui)?;
        let picker = slot.take()?;
        match answer {
            DialogAnswer::Chosen(path) => Some((picker.purpose, path)),
            DialogAnswer::Cancelled | DialogAnswer::NoDialog => None,
        }
    }

    fn answer(&mut self, ui: &Ui) -> Option<DialogAnswer> {
        match &mut self.stage {
            PickerStage::Typing(typed) => ask_by_typing(ui, self.title, self.kind, typed),
            PickerStage::Waiting(answers) => {
                ui.ctx().request_repaint_after(POLL);
                match answers.try_recv() {
                    Err(TryRecvError::Empty) => None,
                    Ok(DialogAnswer::NoDialog) | Err(TryRecvError::Disconnected) => {
                        self.stage = PickerStage::Typing(self.first_folder.join("").display().to_string());
                        None
                    }
                    Ok(answer) => Some(answer),
                }
            }
        }
    }
}

/// macOS wants its dialog made on the main thread, so only the waiting is done on another.
fn open_dialog(title: &str, kind: PathKind, first_folder: &Path) -> Receiver<DialogAnswer> {
    let (sender, answers) = mpsc::channel();
    // A test must not put a dialog on the desktop of whoever runs it.
    if cfg!(test) {
        return answers;
    }
    let dialog = rfd::AsyncFileDialog::new().set_title(title).set_directory(first_folder);
    let choice: std::pin::Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match kind {
        PathKind::File => Box::pin(dialog.pick_file()),
        PathKind::Folder => Box::pin(dialog.pick_folder()),
    };
    std::thread::spawn(move || {
        let began = Instant::now();
        _ = sender.send(match pollster::block_on(choice) {
            Some(chosen) => DialogAnswer::Chosen(chosen.path().into()),
            None if began.elapsed() < QUICKEST_CANCEL => DialogAnswer::NoDialog,
            None => DialogAnswer::Cancelled,
        });
    });
    answers
}

fn ask_by_typing(ui: &Ui, title: &str, kind: PathKind, typed: &mut String) -> Option<DialogAnswer> {
    let judge = |path: &str| match kind {
        PathKind::File if Path::new(path).is_file() => PathVerdict::Usable,
        PathKind::Folder if Path::new(path).is_dir() => PathVerdict::Usable,
        _ => PathVerdict::Incomplete,
    };
    let mut is_chosen = false;
    let stays_open = widgets::dialog(ui, title, 480.0, |ui| {
        ui.weak("This desktop has no file dialog, so type the path. Installing zenity would give it one.");
        is_chosen = widgets::ask_for_path(ui, "Choose", typed, judge);
    });
    if is_chosen {
        return Some(DialogAnswer::Chosen(typed.trim().into()));
    }
    (!stays_open).then_some(DialogAnswer::Cancelled)
}
