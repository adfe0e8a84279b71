//! What the session does when the panels ask.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{Leaving, Session, for_window};
use crate::base::diagnostic::Diagnostic;
use crate::base::files::{Drafts, Files, MemoryFolder, stem, tidy, unused_path, write_new_file, write_new_folder};
use crate::project::load::Request;
use crate::project::sketch::{Medium, Place, presets, settings, stock, template};
use crate::shader::names;
use crate::studio::app::scaler::Scaler;
use crate::studio::editor::{Documents, open_in_own_editor};
use crate::studio::ui::{Answer, Command, Edit};

/// Half-typed code is compiled once the keys have rested this long.
const TYPING_RESTS_AFTER: Duration = Duration::from_millis(350);

impl Session {
    pub(super) fn obey(&mut self, command: Command) -> Result<(), Diagnostic> {
        // A recording is of time that only runs forward.
        if matches!(command, Command::Seek(_) | Command::StepBack | Command::Restart) {
            self.stop_recording()?;
        }
        match command {
            Command::TogglePause => self.live.set_paused(!self.live.is_paused()),
            Command::StepForward => self.live.step_forward(),
            Command::StepBack => self.live.step_back(),
            Command::Seek(frame) => self.live.seek(frame),
            Command::Restart => self.live.restart(),
            Command::Open(place) => self.open(place),
            Command::ShowPass(target) => self.load(Request { target, ..self.live.request().clone() }),
            Command::PickShader(shader) => self.leave(Leaving::For(Box::new(Request {
                shader: Some(shader),
                target: None,
                ..self.live.request().clone()
            }))),
            Command::Copy { preset, folder } => self.copy(preset.as_deref(), folder)?,
            Command::SetParam(name, value) => self.live.playback_mut().params.set(&name, value),
            Command::SetScale(scale) => self.scaler = Scaler::new(scale),
            Command::SetMaxFps(max_fps) => self.live.set_max_fps(max_fps),
            Command::SaveParams(path) => {
                settings::update(&path, |document| {
                    self.live.playback().params.write(document).and(self.bindings.write(document))
                })?;
                self.say(format!("Saved to {}", path.display()));
            }
            Command::Learn(slot) => {
                self.bindings.learning = slot;
                let has_osc = self.controllers.osc.is_some();
                if let Err(fault) = self.controllers.listen_for_midi()
                    && !has_osc
                    && self.bindings.learning.take().is_some()
                {
                    return Err(fault.clone());
                }
            }
            Command::Forget(slot) => self.bindings.forget(&slot),
            Command::ToggleMute => self.live.set_muted(!self.live.is_muted()),
            Command::ToggleMicrophone => {
                self.load(Request { microphone: !self.live.request().microphone, ..self.live.request().clone() })
            }
            Command::ToggleCamera => {
                let camera = self.live.request().camera.is_none().then(|| self.usual_camera.clone());
                self.load(Request { camera, ..self.live.request().clone() });
            }
            Command::SaveExr(plane) => self.save_picture(&plane, &plane.name, "exr"),
            Command::Screenshot => self.screenshot(),
            Command::ToggleRecording => self.toggle_recording()?,
            Command::Export { job, performance } => self.export(*job, performance.as_deref())?,
            Command::CancelExport => self.capture.cancel_export(),
            Command::Edit(edit) => self.edit(edit)?,
            Command::Leave(answer) => self.answer(answer)?,
            Command::Hunt(spot) => {
                self.live.work(None);
                self.inspector.start_hunt(self.live.playback(), spot);
            }
        }
        Ok(())
    }

    /// Opens a dropped file or folder. A picture goes to the running sketch's `iChannel0`, and a sound to its `iAudio`.
    pub fn open_dropped(&mut self, path: PathBuf) {
        let name = path.file_name().unwrap_or_default().display().to_string();
        match Medium::of(&path) {
            Some(Medium::Image | Medium::Video) => {
                self.say(format!("{name} is now the sketch's input picture"));
                let mut request = self.live.request().clone();
                request.textures.extend(names::PICTURE_INPUTS.map(|name| (name.into(), path.clone())));
                self.load(request);
            }
            Some(Medium::Sound) => {
                self.say(format!("{name} now plays and feeds iAudio"));
                self.load(Request { audio: Some(path), microphone: false, ..self.live.request().clone() });
            }
            _ => self.open(Place::Path(path)),
        }
    }

    /// The microphone and the camera were turned on for another sketch, and go off.
    fn open(&mut self, place: Place) {
        let Request { media, includes, picture_px, .. } = self.live.request().clone();
        let request = for_window(Request { media, includes, picture_px, ..Request::new(place) });
        self.leave(Leaving::For(Box::new(request)));
    }

    pub(super) fn load(&mut self, request: Request) {
        self.drafts_due = None;
        self.live.load(Request { drafts: self.documents.drafts(), ..request });
    }

    /// Goes at once, unless there is unsaved text to ask about.
    pub fn leave(&mut self, leaving: Leaving) {
        if self.documents.unsaved().next().is_some() {
            self.leaving = Some(leaving);
            return;
        }
        self.stop_recording().unwrap_or_else(|fault| self.complain(fault));
        match leaving {
            Leaving::For(request) => {
                (self.documents, self.assignments) = Default::default();
                self.load(*request);
            }
            Leaving::ForGood => self.has_ended = true,
        }
    }

    fn answer(&mut self, answer: Answer) -> Result<(), Diagnostic> {
        let Some(leaving) = self.leaving.take() else { return Ok(()) };
        match answer {
            Answer::Stay => return Ok(()),
            Answer::Save => self.edit(Edit::SaveAll)?,
            Answer::Discard => self.documents = Documents::default(),
        }
        self.leave(leaving);
        Ok(())
    }

    /// For when the program must end and nobody can be asked: unsaved text goes to new files.
    pub(super) fn rescue_drafts(&mut self) {
        for document in std::mem::take(&mut self.documents).unsaved() {
            let path = &document.text.path;
            let place =
                if document.is_on_disk { path.clone() } else { stock::file_name(&path.to_string_lossy()).into() };
            let place = unused_path(&place.with_added_extension("unsaved"));
            let outcome = write_new_file(&place, document.text.text.as_bytes());
            self.complain(
                outcome
                    .err()
                    .unwrap_or_else(|| Diagnostic::note_only(format!("unsaved text is in {}", place.display()))),
            );
        }
    }

    /// Writes a preset to a folder, or else the running sketch with its unsaved text, and opens that.
    fn copy(&mut self, preset: Option<&str>, folder: PathBuf) -> Result<(), Diagnostic> {
        let sketch = &self.live.playback().program().sketch;
        let edited = |files: MemoryFolder, drafts: Drafts| {
            let newest = |(name, bytes): (String, _)| {
                let draft = drafts.get(&tidy(&sketch.folder.join(&name))).cloned();
                (name, draft.unwrap_or(bytes))
            };
            files.into_iter().map(newest).collect()
        };
        let files = match preset {
            Some(name) => presets::find(name)?.files(),
            None => edited(sketch.in_memory.clone().unwrap_or_default(), self.documents.drafts()),
        };
        write_new_folder(&folder, &files)?;
        self.say(format!("Watching {}: press S to edit it here, or use your own editor", folder.display()));
        if preset.is_some() {
            self.open(Place::Path(folder));
        } else {
            self.documents = Documents::default();
            let place = Place::Path(folder);
            self.live.load_as_same_sketch(Request {
                place,
                shader: None,
                drafts: Drafts::new(),
                ..self.live.request().clone()
            });
        }
        Ok(())
    }

    fn is_on_disk(&self, path: &Path) -> bool {
        let sketch = &self.live.playback().program().sketch;
        let is_mounted = sketch.in_memory.is_some() && path.starts_with(&sketch.folder);
        !is_mounted && !matches!(self.live.request().place, Place::Preset(_))
    }

    fn edit(&mut self, edit: Edit) -> Result<(), Diagnostic> {
        let wait =
            if matches!(edit, Edit::Change { is_typed: true, .. }) { TYPING_RESTS_AFTER } else { Duration::ZERO };
        self.drafts_due = Some(Instant::now() + wait);
        match edit {
            Edit::Change { shown, text, .. } => self.documents.edit(shown.clone(), text, self.is_on_disk(&shown.path)),
            Edit::Open(path) => {
                let (mut files, sketch) = (Files::default(), &self.live.playback().program().sketch);
                sketch.in_memory.iter().for_each(|folder| files.mount(&sketch.folder, folder));
                self.documents.open(files.text(&path)?, self.is_on_disk(&path));
            }
            Edit::Create(path) => {
                write_new_file(&path, template(&path)?.as_bytes())?;
                self.say(format!(
                    "Made {}. Another pass reads it by declaring a texture named `{}`",
                    path.display(),
                    stem(&path)
                ));
                self.edit(Edit::Open(path))?;
            }
            Edit::SaveAll => self.documents.drafts().keys().try_for_each(|path| self.documents.save(path, false))?,
            Edit::Overwrite(path) => self.documents.save(&path, true)?,
            Edit::Revert(path) => self.documents.revert(&path),
            Edit::Elsewhere(path, line) => open_in_own_editor(&path, line)?,
        }
        Ok(())
    }
}
