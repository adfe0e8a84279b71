//! Changes to the open sketch. Each one goes to the unsaved work, to the running sketch and to the journal.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use toml_edit::DocumentMut;

use super::motion::settle_keys;
use super::toasts::Toasts;
use crate::base::diagnostic::Diagnostic;
use crate::base::files::{stem, tidy, write_new_file};
use crate::project::load::Request;
use crate::project::params::Params;
use crate::project::sketch::{Place, template};
use crate::runtime::live::{Changes, Live};
use crate::studio::control::Signal;
use crate::studio::editor::{Trash, open_in_own_editor, rename_file};
use crate::studio::ui::{Edit, Gesture};
use crate::studio::unsaved::journal::{Journal, JournalEntry, Record};
use crate::studio::unsaved::{DroppedFile, UnsavedWork};

/// Half-typed code is compiled once the keys have rested this long.
const TYPING_RESTS_AFTER: Duration = Duration::from_millis(350);

/// Keeps the unsaved work, the running sketch and the journal in step.
pub struct Editing {
    pub work: UnsavedWork,
    pub journal: Journal,
    /// These are the names and values of `--set`, which wait for a version of the sketch to apply them to.
    assignments: Vec<(String, String)>,
    /// This is the name that `--look` gave, which likewise waits to be checked.
    unchecked_look: Option<String>,
    /// The unsaved text is to be compiled at this time.
    drafts_due: Option<Instant>,
    /// Another sketch has been asked for, so the running controls are not those of `work`.
    is_switching: bool,
}

impl Editing {
    pub fn new(request: &Request, journal: Journal, assignments: Vec<(String, String)>) -> Self {
        Self {
            work: UnsavedWork::new(request),
            journal,
            assignments,
            unchecked_look: request.look.clone(),
            drafts_due: None,
            is_switching: false,
        }
    }

    /// Hands the work to the journal. This follows every change, before anything that could freeze the window.
    pub fn keep(&self, live: &Live) {
        self.journal.record(self.work.record(live.request()));
    }

    /// Returns the running sketch's request with the newest unsaved text.
    pub fn request(&self, live: &Live) -> Request {
        Request { drafts: self.work.documents.drafts(), ..live.request().clone() }
    }

    /// Loads the running sketch again, with `change` made to its request.
    pub fn reload(&mut self, live: &mut Live, change: impl FnOnce(&mut Request)) {
        let mut request = self.request(live);
        change(&mut request);
        self.drafts_due = None;
        live.load(request);
    }

    pub fn drafts_due(&self) -> Option<Instant> {
        self.drafts_due
    }

    pub fn compile_drafts_if_due(&mut self, live: &mut Live, now: Instant) {
        if self.drafts_due.is_some_and(|due| due <= now) {
            self.compile_drafts(live);
        }
    }

    pub fn compile_drafts(&mut self, live: &mut Live) {
        self.drafts_due = None;
        if self.work.documents.drafts() != live.request().drafts {
            self.reload(live, |_| {});
        }
    }

    /// Takes in what some reloads have done. This must come before the next frame is drawn.
    pub fn note_reloads(&mut self, live: &mut Live, changes: Changes, toasts: &mut Toasts) {
        if changes.has_loaded {
            self.is_switching = false;
            self.work.look_at_disk();
            // A draft goes when its file gets the same text, and must then stop standing in for that file.
            if self.drafts_due.is_none() {
                self.compile_drafts(live);
            }
        }
        if changes.has_switched {
            self.apply_assignments(live, toasts);
            self.apply_values(live);
        }
        self.keep(live);
    }

    /// The command line has these values, so they do not become unsaved work.
    fn apply_assignments(&mut self, live: &mut Live, toasts: &mut Toasts) {
        if let Some(look) = self.unchecked_look.take()
            && let Err(fault) = live.player_mut().set_look(Some(&look))
        {
            toasts.complain(fault.diagnostics()[0].clone());
        }
        self.assignments.retain(|(name, _)| !live.playback().program().compiles_in(name));
        let params = &mut live.playback_mut().params;
        for (name, text) in self.assignments.drain(..) {
            if let Err(fault) = params.set_from_text(&name, &text) {
                toasts.complain(fault);
            } else if let Some(doubt) = params.find(&name).and_then(|param| param.doubt(params.value(param))) {
                toasts.complain(doubt);
            }
        }
    }

    fn apply_values(&mut self, live: &mut Live) {
        if !self.is_switching {
            let params = &mut live.playback_mut().params;
            self.work.values.note_version(params.list());
            self.work.values.apply(params);
        }
    }

    pub fn edit(&mut self, live: &mut Live, edit: Edit, toasts: &mut Toasts) -> Result<(), Diagnostic> {
        match edit {
            Edit::Change { shown, text, gesture } => {
                self.work.edit(shown, text);
                if gesture == Gesture::Typing {
                    self.drafts_due = Some(Instant::now() + TYPING_RESTS_AFTER);
                    return Ok(());
                }
            }
            Edit::Open(path) => self.open_file(&path)?,
            Edit::Create(path) => {
                write_new_file(&path, template(&path)?.as_bytes())?;
                self.open_file(&path)?;
                let name = stem(&path);
                toasts.say(format!(
                    "Made {}. Another pass reads it by declaring a texture named `{name}`",
                    path.display()
                ));
            }
            Edit::Rename { from, to } => self.rename(live, &from, &to)?,
            Edit::Delete(path) => {
                let unsaved = self.work.documents.get(&path).filter(|document| document.is_unsaved());
                Trash(self.work.home().root()).put(&path, unsaved.map(|document| document.text.text.as_str()))?;
                self.work.documents.close(&path);
                self.work.look_at_disk();
                toasts.say(format!("Deleted {}. Restore it under Files", path.display()));
            }
            Edit::Restore(deleted) => {
                let path = Trash(self.work.home().root()).restore(&deleted)?;
                self.open_file(&tidy(&path))?;
                self.work.look_at_disk();
            }
            Edit::Overwrite(path) => {
                self.work.documents.overwrite(&path)?;
                self.work.look_at_disk();
            }
            Edit::Revert(path) => {
                self.work.documents.revert(&path);
                self.work.look_at_disk();
            }
            Edit::OpenElsewhere { path, line } => open_in_own_editor(&path, line)?,
        }
        self.compile_drafts(live);
        Ok(())
    }

    /// Renames a file. A request that names it, or its pass, follows it.
    fn rename(&mut self, live: &mut Live, from: &Path, to: &Path) -> Result<(), Diagnostic> {
        if self.work.documents.get(to).is_some_and(|document| document.is_unsaved()) {
            return Err(Diagnostic::cannot("rename", from, "there is unsaved text under the new name"));
        }
        rename_file(from, to)?;
        self.work.documents.rename(from, to);
        let mut request = self.request(live);
        if matches!(&request.place, Place::Path(path) if tidy(path) == from) {
            request.place = Place::Path(to.to_owned());
        }
        if request.target == Some(stem(from)) {
            request.target = Some(stem(to));
        }
        live.load_as_same_sketch(request);
        self.work.look_at_disk();
        self.open_file(to)
    }

    fn open_file(&mut self, path: &Path) -> Result<(), Diagnostic> {
        if self.work.documents.get(path).is_none() {
            let file = self.work.home().read(path)?;
            self.work.documents.open(file);
        }
        Ok(())
    }

    /// Changes `sketch.toml` as unsaved text, and runs the sketch with that.
    pub fn change_settings(
        &mut self,
        live: &mut Live,
        change: impl FnOnce(&mut DocumentMut) -> Result<(), &'static str>,
    ) -> Result<(), Diagnostic> {
        self.work.change_settings(change)?;
        self.compile_drafts(live);
        Ok(())
    }

    pub fn set_param(&mut self, live: &mut Live, name: &str, value: Vec<f64>) {
        live.playback_mut().params.set(name, value);
        self.note_moved(live, name);
    }

    /// Returns whether the signal changed anything.
    pub fn take_signal(&mut self, live: &mut Live, signal: &Signal) -> bool {
        let moved = self.work.bindings.apply(signal, &mut live.playback_mut().params);
        for name in &moved {
            self.note_moved(live, name);
        }
        !moved.is_empty()
    }

    fn note_moved(&mut self, live: &Live, name: &str) {
        let params = &live.playback().params;
        if !self.is_switching
            && let Some(param) = params.find(name)
        {
            self.work.values.note_moved(param, params.value(param), live.playback().time_secs());
        }
    }

    /// Saves the text and the controls, as far as they have files to go to. Returns whether nothing went wrong.
    pub fn save(&mut self, live: &mut Live, toasts: &mut Toasts) -> bool {
        let had_controls = self.work.has_unsaved_controls();
        let mut faults = Vec::from_iter(settle_keys(self, live).err());
        faults.extend(self.work.save());
        if had_controls && !self.work.has_unsaved_controls() {
            toasts.say(format!("Saved the controls to {}", self.work.home().settings_path().display()));
        }
        self.compile_drafts(live);
        let has_succeeded = faults.is_empty();
        for fault in faults {
            toasts.complain(fault);
        }
        has_succeeded
    }

    /// Has the sketch use a dropped file until it is closed, unless the user chooses to keep it.
    pub fn use_dropped(&mut self, live: &mut Live, dropped: DroppedFile) {
        self.reload(live, |request| dropped.add_to(request));
        self.work.dropped.retain(|older| !dropped.takes_the_place_of(older));
        self.work.dropped.push(dropped);
    }

    pub fn keep_dropped(&mut self, live: &mut Live) -> Result<(), Diagnostic> {
        if self.work.dropped.is_empty() {
            return Ok(());
        }
        let mut request = live.request().clone();
        let outcome = self.work.keep_dropped(&mut request);
        request.drafts = self.work.documents.drafts();
        live.load(request);
        outcome
    }

    /// Writes a preset or a `.json` to `folder` with the unsaved work, and carries on there with the same picture.
    pub fn move_to(&mut self, live: &mut Live, folder: PathBuf) -> Result<(), Diagnostic> {
        settle_keys(self, live)?;
        self.work.move_to(&folder, live.request())?;
        let saved = self.work.save_controls();
        let mut request = live.request().clone();
        // The copy must still find the stock media that lay beside the `.json`.
        if let (None, Some(beside)) = (&request.media, &live.playback().program().sketch.media_folder) {
            request.media = Some(beside.clone());
        }
        request.place = Place::Path(folder);
        request.shader = None;
        let kept = self.work.keep_dropped(&mut request);
        request.drafts = self.work.documents.drafts();
        live.load_as_same_sketch(request);
        saved.and(kept)
    }

    /// Forgets all of the unsaved work. The caller then loads some sketch, or ends.
    pub fn discard(&mut self, live: &mut Live) {
        let params = &mut live.playback_mut().params;
        let list = params.list().to_vec();
        *params = Params::default();
        params.reload(&list);
        let dropped = std::mem::take(&mut self.work.dropped);
        self.work = UnsavedWork::new(live.request());
        self.reload(live, |request| {
            for file in &dropped {
                file.remove_from(request);
            }
        });
    }

    /// Opens another sketch. There must be no unsaved work.
    pub fn switch_to(&mut self, live: &mut Live, mut request: Request) {
        self.assignments.clear();
        self.is_switching |= !request.is_same_sketch(live.request());
        self.work = UnsavedWork::new(&request);
        self.apply_values(live);
        request.drafts.clear();
        self.drafts_due = None;
        live.load(request);
    }

    /// Opens the sketch of `record` with that work in it, and then lets `entry` go. There must be no unsaved work.
    ///
    /// If it is the open sketch, that keeps its picture. Otherwise it is opened as `other` says.
    pub fn restore(&mut self, live: &mut Live, record: Record, entry: JournalEntry, other: Request) {
        let is_open = record.sketch.is_opened_by(live.request());
        let mut request = if is_open { live.request().clone() } else { other };
        record.sketch.add_to(&mut request);
        self.work = UnsavedWork::restored(&request, record);
        for dropped in &self.work.dropped {
            dropped.add_to(&mut request);
        }
        request.drafts = self.work.documents.drafts();
        self.drafts_due = None;
        if is_open && !self.is_switching {
            self.apply_values(live);
            live.load_as_same_sketch(request);
        } else {
            self.assignments.clear();
            self.is_switching = true;
            live.load(request);
        }
        self.keep(live);
        self.journal.supersede(entry);
    }
}
