//! The running playground without its window: takes reloads and commands, and advances the engine.

mod capture;
mod commands;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Launch;
use super::memory::Memory;
use super::scaler::Scaler;
use crate::base::diagnostic::{Diagnostic, Severity, report};
use crate::project::load::{Choice, Request};
use crate::project::sketch::Place;
use crate::runtime::inspect::Inspector;
use crate::runtime::live::{Live, RecordingOutput, Reloader};
use crate::runtime::render::{Gpu, NamedResource};
use crate::studio::control::{Bindings, Controllers};
use crate::studio::editor::Documents;
use crate::studio::ui::{Activity, Model, Output, Playback};
use capture::Capture;

/// Following a window below this would wipe the feedback, for a picture that nobody can see.
const COLLAPSED_PX: u32 = 16;
const SLOW_POLL: Duration = Duration::from_millis(100);
const MESSAGE_LIFE: Duration = Duration::from_secs(5);

/// What ends the editing of a sketch.
pub enum Leaving {
    For(Box<Request>),
    ForGood,
}

pub struct Session {
    pub live: Live,
    pub inspector: Inspector,
    /// `--set`, until a version of the sketch has loaded to apply it to.
    assignments: Vec<(String, String)>,
    scaler: Scaler,
    /// The terminal has been told of these.
    errors: Vec<Diagnostic>,
    /// Half-typed code is not the terminal's business.
    runs_drafts: bool,
    warnings: Vec<Diagnostic>,
    message: Option<(String, Instant)>,
    capture: Capture,
    /// The device that the camera's switch turns on.
    usual_camera: String,
    controllers: Controllers,
    bindings: Bindings,
    documents: Documents,
    /// When to compile the unsaved text.
    drafts_due: Option<Instant>,
    /// What waits for an answer about unsaved text.
    leaving: Option<Leaving>,
    recent: Vec<PathBuf>,
    pub has_ended: bool,
}

/// The window is forgiving where a script should not be.
pub fn for_window(request: Request) -> Request {
    Request { choice: Choice::Newest, stand_ins: true, with_sound: true, ..request }
}

impl Session {
    pub fn new(gpu: Gpu, reloader: Reloader, controllers: Controllers, launch: Launch, recent: Vec<PathBuf>) -> Self {
        let mut live = Live::new(gpu, reloader, launch.history_bytes);
        live.set_paused(launch.paused);
        live.set_muted(launch.is_muted);
        live.set_max_fps(launch.max_fps);
        Self {
            live,
            inspector: Inspector::default(),
            usual_camera: launch.request.camera.clone().unwrap_or_default(),
            assignments: launch.assignments,
            scaler: Scaler::new(launch.scale),
            errors: Vec::new(),
            runs_drafts: false,
            warnings: Vec::new(),
            message: None,
            capture: Capture::default(),
            controllers,
            bindings: Bindings::default(),
            documents: Documents::default(),
            drafts_due: None,
            leaving: None,
            recent,
            has_ended: false,
        }
    }

    pub fn title(&self) -> String {
        match (&self.live.playback().program().sketch.title, &self.live.request().place) {
            (title, _) if !title.is_empty() => title.clone(),
            (_, Place::Path(path)) => path.display().to_string(),
            (_, Place::Preset(name)) => name.clone(),
        }
    }

    pub fn model<'a>(&'a self, surfaces: &'a [NamedResource]) -> Model<'a> {
        let playback = self.live.playback();
        Model {
            title: self.title(),
            request: self.live.request(),
            program: self.live.playback().program(),
            params: &playback.params,
            surfaces: surfaces.iter().map(Into::into).collect(),
            findings: &self.inspector.findings,
            documents: &self.documents,
            bindings: &self.bindings,
            activity: Activity {
                is_muted: self.live.is_muted(),
                is_recording: self.live.recording.is_on(),
                performance: self.capture.performance.as_ref().map(|(path, secs)| (path.as_path(), *secs)),
                export: self.capture.export_progress(),
                osc: self.controllers.osc,
                is_leaving: self.leaving.is_some(),
                recent: &self.recent,
            },
            playback: Playback {
                paused: self.live.is_paused(),
                moment: playback.moment(),
                frames_per_sec: self.live.frames_per_sec(),
                past: self.live.player().past(),
                seeking: self.live.seeking(),
                reload_took: self.live.reload_took(),
                is_still: playback.is_still() || surfaces.is_empty(),
                size_px: playback.picture_px(),
                scale: self.scaler.setting,
                max_fps: self.live.max_fps(),
            },
            faults: self.live.errors().collect(),
            warnings: &self.warnings,
            message: self.message.as_ref().map(|(text, _)| text.as_str()),
        }
    }

    pub fn has_faults(&self) -> bool {
        self.live.errors().next().is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.live.playback().engine().is_busy()
    }

    /// Goes on with a frame that is part drawn, for one turn. Returns whether it is now whole.
    pub fn continue_frame(&mut self) -> bool {
        self.live.tick(Instant::now());
        !self.is_busy()
    }

    /// Takes the versions that have finished compiling. Returns whether there is anything new to show.
    pub fn absorb_reloads(&mut self) -> bool {
        let changes = self.live.take_reloads();
        if changes.has_opened {
            if let Place::Path(path) = &self.live.request().place {
                self.recent = Memory::update(|memory| memory.note_opened(path)).recent;
            }
            self.inspector = Inspector::default();
            self.bindings = Bindings::default();
            self.capture.performance = None;
        }
        if changes.has_switched {
            self.bindings.reload(&self.live.playback().program().sketch.settings.controls);
            for (name, value) in std::mem::take(&mut self.assignments) {
                if let Err(fault) = self.live.playback_mut().params.set_from_text(&name, &value) {
                    self.complain(fault);
                }
            }
        }
        if changes.has_loaded {
            self.runs_drafts = changes.has_drafts;
            self.documents.look_at_disk();
        }
        self.report_errors();
        changes.has_loaded || changes.has_switched
    }

    fn report_errors(&mut self) {
        if !self.runs_drafts {
            if !self.errors.is_empty() && !self.has_faults() {
                report(&[Diagnostic::note_only("the sketch compiles again")]);
            }
            replace_and_report(&mut self.errors, self.live.errors().cloned().collect());
        }
    }

    /// Carries on with a new device after the last was lost.
    pub fn replace_device(&mut self, gpu: Gpu) {
        self.live.replace_device(gpu);
        self.inspector = Inspector::default();
        self.say("The graphics device was lost and has been reopened".into());
    }

    /// Takes what has come from MIDI and OSC. Returns whether there is anything new to show.
    pub fn absorb_signals(&mut self) -> bool {
        let signals: Vec<_> = self.controllers.signals().collect();
        signals.iter().filter(|signal| self.bindings.apply(signal, &mut self.live.playback_mut().params)).count() > 0
    }

    fn say(&mut self, text: String) {
        self.message = Some((text, Instant::now()));
    }

    pub fn complain(&mut self, fault: Diagnostic) {
        self.say([&fault.message].into_iter().chain(&fault.notes).map(String::as_str).collect::<Vec<_>>().join("\n"));
        report(&[fault]);
    }

    /// Does what the panels asked, and draws the sketch's next frame if one is due. Returns how soon to call again.
    ///
    /// No frame is begun while one `is_unshown`, and a slow one is left alone while the window `is_urgent`.
    pub fn advance(&mut self, output: Output, is_unshown: bool, is_urgent: bool) -> Option<Duration> {
        let has_commands = !output.commands.is_empty();
        for command in output.commands {
            self.obey(command).unwrap_or_else(|fault| self.complain(fault));
        }
        if self.drafts_due.take_if(|due| *due <= Instant::now()).is_some()
            && self.documents.drafts() != self.live.request().drafts
        {
            self.load(self.live.request().clone());
        }
        let was_writing = self.capture.is_writing();
        self.report_finished_files();
        let had_message = self.message.is_some();
        self.message.take_if(|(_, since)| since.elapsed() > MESSAGE_LIFE);
        let is_collapsed =
            self.live.player().frame().is_some() && output.picture_px.iter().any(|side| *side < COLLAPSED_PX);
        if !is_collapsed {
            self.live.resize(self.scaler.apply(output.picture_px));
        }
        for action in output.actions {
            self.live.player_mut().input(action);
        }
        let last_frame = self.live.player().frame();
        let mut wait = None;
        // An export has the device to itself.
        if self.capture.export_progress().is_some() && !self.is_busy() {
            self.live.rest();
        } else if !(is_unshown || is_urgent && self.is_busy()) {
            wait = self.live.tick(Instant::now());
        }
        if let Some(moment) = self.live.playback().moment().filter(|moment| Some(moment.frame) > last_frame) {
            self.scaler.note_frame(moment.delta_secs, self.live.max_fps());
        }
        if let RecordingOutput::Failed(fault) = &self.live.recording {
            self.complain(fault.clone());
            self.live.recording = RecordingOutput::Off;
        }
        self.report_errors();

        let midi_fault =
            self.bindings.needs_midi().then(|| self.controllers.listen_for_midi().err().cloned()).flatten();
        let mut warnings = self.live.warnings();
        warnings.extend(midi_fault.map(|fault| Diagnostic { severity: Severity::Warning, ..fault }));
        replace_and_report(&mut self.warnings, warnings);

        let is_inspecting = self.inspector.update(self.live.playback_mut(), &output.queries);
        if wait == Some(Duration::ZERO) || has_commands || is_unshown || self.is_busy() {
            return Some(Duration::ZERO);
        }
        let is_waiting = self.inspector.findings.is_hunting || had_message || was_writing || self.drafts_due.is_some();
        wait.into_iter().chain(is_waiting.then_some(SLOW_POLL).or(is_inspecting.then_some(Duration::ZERO))).min()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.rescue_drafts();
        _ = self.stop_recording();
    }
}

/// The terminal hears of each diagnostic once, not on every reload.
fn replace_and_report(shown: &mut Vec<Diagnostic>, new: Vec<Diagnostic>) {
    let texts = |list: &[Diagnostic]| list.iter().map(Diagnostic::to_string).collect::<Vec<_>>();
    // This runs on every frame, so the texts are only written out when something differs.
    if *shown != new && texts(shown) != texts(&new) {
        report(&new);
    }
    *shown = new;
}
