//! Unsaved work: all that the user has made in the window and that is not yet in the sketch's files.
//!
//! - It is typed text, moved controls, learnt bindings and dropped files, and all four are treated alike. They are
//!   asked about before the sketch is left, carried into a copy, and kept in the [`journal`].
//! - Nothing here depends on a version of the sketch having compiled, since unsaved text is so often broken.

mod dropped;
pub mod effects;
mod home;
pub mod journal;
pub mod motion;
pub mod passes;
mod settings;
mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml_edit::DocumentMut;

pub use dropped::{DroppedFile, MEDIA_FOLDER, copy_media};
pub use home::Home;
pub use values::{ControlValue, ControlValues};

use crate::base::diagnostic::{Diagnostic, FileOrigin, SourceFile};
use crate::base::files::{tidy, write_new_folder};
use crate::project::load::Request;
use crate::project::params::{Curve, Param};
use crate::project::sketch::settings::update as update_settings;
use crate::studio::control::Bindings;
use crate::studio::editor::Documents;
use effects::ListedEffect;
use home::is_settings_file;
use journal::{Record, RecordedDraft, RecordedSketch};
use settings::{Refusal, Stated};

/// The unsaved work on one sketch.
pub struct UnsavedWork {
    home: Home,
    /// This is the preset or the `.json` that the sketch was copied from, whose version may still be running.
    copied_from: Option<PathBuf>,
    pub documents: Documents,
    pub values: ControlValues,
    pub bindings: Bindings,
    /// These are the dropped files that the user has neither kept nor turned down.
    pub dropped: Vec<DroppedFile>,
    /// These are from the newest text of `sketch.toml`.
    look_names: Vec<String>,
    effects: Vec<ListedEffect>,
    stated_keys: BTreeMap<String, toml::Value>,
}

impl UnsavedWork {
    /// Starts with nothing unsaved.
    pub fn new(request: &Request) -> Self {
        let mut work = Self {
            home: Home::of(request),
            copied_from: None,
            documents: Documents::default(),
            values: ControlValues::default(),
            bindings: Bindings::default(),
            dropped: Vec::new(),
            look_names: Vec::new(),
            effects: Vec::new(),
            stated_keys: BTreeMap::new(),
        };
        work.values.look.clone_from(&request.look);
        work.read_settings();
        work
    }

    /// Takes up the work in `record`, for the sketch that `request` opens.
    pub fn restored(request: &Request, record: Record) -> Self {
        let mut work = Self::new(request);
        for draft in record.drafts {
            work.documents.edit(draft.base_in(&work.home), draft.text);
        }
        work.values.look = record.look;
        work.read_settings();
        for (name, moved) in record.values {
            work.values.track(name, moved);
        }
        for (slot, control) in record.bindings {
            work.bindings.bind(slot, control);
        }
        work.dropped = record.dropped;
        work.dropped.retain(|dropped| dropped.path.is_file());
        work
    }

    /// Returns what the journal should hold, or `None` if nothing is unsaved.
    pub fn record(&self, request: &Request) -> Option<Record> {
        if self.is_empty() {
            return None;
        }
        Some(Record {
            sketch: RecordedSketch::of(request),
            drafts: self.documents.unsaved().map(|document| RecordedDraft::of(document, &self.home)).collect(),
            values: self.values.unsaved().map(|(name, moved)| (name.clone(), moved.clone())).collect(),
            look: self.values.look.clone(),
            bindings: self.bindings.changes().clone(),
            dropped: self.dropped.clone(),
        })
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    pub fn is_empty(&self) -> bool {
        self.documents.unsaved().next().is_none() && !self.has_unsaved_controls() && self.dropped.is_empty()
    }

    pub fn has_unsaved_controls(&self) -> bool {
        self.values.unsaved().next().is_some() || !self.bindings.changes().is_empty()
    }

    /// Says whether some of the work can be saved only by copying the sketch to a folder.
    pub fn needs_folder(&self) -> bool {
        let has_embedded_text = self.documents.unsaved().any(|document| !document.is_on_disk());
        let has_settings = self.has_unsaved_controls() || !self.dropped.is_empty();
        has_embedded_text || has_settings && self.home.folder().is_none()
    }

    /// Returns the text to edit for a file that some version was compiled from, or `None` if it has none.
    pub fn editable<'a>(&'a self, file: &'a Arc<SourceFile>) -> Option<&'a Arc<SourceFile>> {
        let opened = |path: &Path| self.documents.get(path).map(|document| &document.text);
        match (&file.origin, &self.home) {
            (FileOrigin::OnDisk, _) => opened(&file.path).or(Some(file)),
            (FileOrigin::Embedded { container }, Home::Embedded { container: own, .. }) if container == own => {
                opened(&file.path).or(Some(file))
            }
            (FileOrigin::Embedded { container }, Home::Folder(folder))
                if Some(container) == self.copied_from.as_ref() =>
            {
                opened(&folder.join(file.path.strip_prefix(container).ok()?))
            }
            _ => None,
        }
    }

    /// Notices what has changed on disk.
    pub fn look_at_disk(&mut self) {
        self.documents.look_at_disk();
        self.read_settings();
    }

    /// Takes the `text` that the user has made of `shown`.
    pub fn edit(&mut self, shown: Arc<SourceFile>, text: String) {
        let is_settings = is_settings_file(&shown.path);
        self.documents.edit(shown, text);
        if is_settings {
            self.read_settings();
        }
    }

    /// Takes the values and bindings from the newest text of `sketch.toml`, whether that is saved or not.
    fn read_settings(&mut self) {
        let path = self.home.settings_path();
        let file = match self.documents.get(&path) {
            Some(document) if document.is_unsaved() => Some(document.text.clone()),
            _ => self.home.read(&path).ok(),
        };
        let text = file.as_ref().map_or("", |file| &file.text);
        if let Some(effects) = effects::listed_in(text) {
            self.effects = effects;
        }
        if let Some(mut stated) = Stated::parse(text) {
            self.look_names = stated.looks.keys().cloned().collect();
            self.stated_keys = stated.animate;
            self.values.look.take_if(|look| !stated.looks.contains_key(look));
            if let Some(look) = self.values.look.as_ref().and_then(|look| stated.looks.remove(look)) {
                stated.values.extend(look);
            }
            self.values.set_stated(stated.values);
            self.bindings.set_saved(stated.bindings);
        }
    }

    pub fn has_unsaved_settings_text(&self) -> bool {
        self.documents.unsaved().any(|document| is_settings_file(document.path()))
    }

    /// Changes the text of `sketch.toml` as typing would, so that the change is unsaved work. There need be no file yet.
    pub fn change_settings(
        &mut self,
        change: impl FnOnce(&mut DocumentMut) -> Result<(), Refusal>,
    ) -> Result<(), Diagnostic> {
        let path = self.home.settings_path();
        let shown = match (self.documents.get(&path), &self.home) {
            (Some(document), _) if document.is_unsaved() => document.text.clone(),
            _ if self.home.text_files().contains(&path) => self.home.read(&path)?,
            (_, Home::Folder(_)) => SourceFile::new(&path, String::new()),
            (_, Home::Embedded { container, .. }) => {
                SourceFile::with_origin(&path, String::new(), FileOrigin::Embedded { container: container.clone() })
            }
        };
        let mut parsed: DocumentMut = shown.text.parse().map_err(|cause| Diagnostic::cannot("read", &path, cause))?;
        change(&mut parsed).map_err(|cause| Diagnostic::cannot("update", &path, cause))?;
        self.edit(shown, parsed.to_string());
        Ok(())
    }

    /// Moves the controls' unsaved values into the unsaved text of `sketch.toml`.
    pub fn write_values_into_text(&mut self) -> Result<(), Diagnostic> {
        if self.values.unsaved().next().is_none() {
            return Ok(());
        }
        let values = self.values.clone();
        self.change_settings(|document| settings::write_values(document, &values))
    }

    pub fn effects(&self) -> &[ListedEffect] {
        &self.effects
    }

    pub fn look_names(&self) -> &[String] {
        &self.look_names
    }

    /// Chooses the look that controls are saved in. Those that were moved are forgotten, and their names are returned.
    pub fn switch_look(&mut self, look: Option<String>) -> Vec<String> {
        let moved = self.values.forget_all();
        self.values.look = look;
        self.read_settings();
        moved
    }

    /// Reads the keys of `param` from the newest text.
    pub fn stated_curve(&self, param: &Param) -> Result<Option<Curve>, Diagnostic> {
        self.stated_keys.get(&param.name).map_or(Ok(None), |keys| Curve::read(param, keys))
    }

    /// Saves the text and the controls, as far as they have files to go to. Returns what could not be saved.
    pub fn save(&mut self) -> Vec<Diagnostic> {
        let mut faults = self.documents.save_all();
        faults.extend(self.save_controls().err());
        faults
    }

    /// Writes the moved controls and the bindings to `sketch.toml`, if the sketch has a folder.
    pub fn save_controls(&mut self) -> Result<(), Diagnostic> {
        self.read_settings();
        if !self.has_unsaved_controls() || self.home.folder().is_none() {
            return Ok(());
        }
        let path = self.home.settings_path();
        if self.documents.get(&path).is_some_and(|document| document.is_unsaved()) {
            return Err(Diagnostic::cannot("save the controls to", &path, "its own text could not be saved"));
        }
        let folder = self.home.root();
        std::fs::create_dir_all(folder).map_err(|cause| Diagnostic::cannot("create", folder, cause))?;
        update_settings(&path, |document| {
            settings::write_values(document, &self.values)?;
            settings::write_bindings(document, self.bindings.changes())
        })?;
        self.look_at_disk();
        Ok(())
    }

    /// Copies each dropped file into the sketch's folder and names it in `sketch.toml`, after which `request` need not.
    pub fn keep_dropped(&mut self, request: &mut Request) -> Result<(), Diagnostic> {
        let path = self.home.settings_path();
        while let Some(dropped) = self.dropped.last_mut() {
            let Some(folder) = self.home.folder() else {
                return Err(Diagnostic::cannot("keep", &dropped.path, "this sketch has no folder"));
            };
            let source = dropped.copy_into(folder)?;
            match self.documents.get(&path) {
                // The line joins the unsaved text, since writing under that text would put the two in conflict.
                Some(document) if document.is_unsaved() => {
                    let shown = document.text.clone();
                    let mut parsed = shown.text.parse().map_err(|cause| Diagnostic::cannot("read", &path, cause))?;
                    dropped.write(&mut parsed, &source).map_err(|cause| Diagnostic::cannot("update", &path, cause))?;
                    self.documents.edit(shown, parsed.to_string());
                }
                _ => update_settings(&path, |document| dropped.write(document, &source))?,
            }
            dropped.remove_from(request);
            self.dropped.pop();
            self.look_at_disk();
        }
        Ok(())
    }

    /// Writes an embedded sketch to `folder` with its unsaved text, and makes that folder the home of the work.
    ///
    /// An edited include that is on disk is not part of the sketch, so it stays open and unsaved.
    pub fn move_to(&mut self, folder: &Path, request: &Request) -> Result<(), Diagnostic> {
        // The `.json` may have changed since it was opened, and the copy should be what is running.
        let Home::Embedded { container, mut files } = Home::of(request) else {
            return Err(Diagnostic::error("this sketch has a folder already"));
        };
        if files.is_empty()
            && let Home::Embedded { files: first_read, .. } = &self.home
        {
            files.clone_from(first_read);
        }
        for document in self.documents.unsaved().filter(|document| !document.is_on_disk()) {
            let name = document.path().strip_prefix(&container).unwrap_or(document.path());
            files.insert(name.to_string_lossy().replace('\\', "/"), document.text.text.as_bytes().into());
        }
        write_new_folder(folder, &files)?;
        self.documents.close_embedded();
        self.home = Home::Folder(tidy(folder));
        self.copied_from = Some(container);
        for path in self.home.text_files() {
            if let Ok(file) = self.home.read(&path) {
                self.documents.open(file);
            }
        }
        self.read_settings();
        Ok(())
    }
}
