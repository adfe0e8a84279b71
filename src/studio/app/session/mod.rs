//! The running playground without its window: takes reloads and commands, and advances the engine.

mod capture;
mod commands;
mod drawing;
mod versions;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Launch;
use super::reloader::Reloader;
use super::scaler::Scaler;
use crate::base::diagnostic::{Diagnostic, Severity, report};
use crate::media::speaker::Speaker;
use crate::project::load::{Choice, Request};
use crate::project::sketch::Place;
use crate::runtime::engine::{Build, Engine, History};
use crate::runtime::input::Action;
use crate::runtime::input::clock::LiveClock;
use crate::runtime::inspect::Inspector;
use crate::runtime::render::{Gpu, Surface};
use crate::studio::control::{Bindings, Controllers};
use crate::studio::editor::Documents;
use crate::studio::ui::{Activity, Model, Output, Playback};
use capture::Capture;

/// Following a window below this would wipe the feedback, for a picture that nobody can see.
const COLLAPSED_PX: u32 = 16;
const SLOW_POLL: Duration = Duration::from_millis(100);
const MESSAGE_LIFE: Duration = Duration::from_secs(5);

/// Why drawing failed.
struct Failure {
    fault: Diagnostic,
    build: Build,
    /// There was no other version to go back to.
    is_halted: bool,
}

/// What ends the editing of a sketch.
pub enum Leaving {
    For(Box<Request>),
    ForGood,
}

pub struct Session {
    pub engine: Engine,
    pub inspector: Inspector,
    reloader: Reloader,
    request: Request,
    /// The sketch that the engine's time and targets belong to.
    running: Option<Request>,
    /// `--set`, until a version of the sketch has loaded to apply it to.
    assignments: Vec<(String, String)>,
    history_bytes: u64,
    clock: LiveClock,
    paused: bool,
    single_steps: u32,
    seeking: Option<u32>,
    /// The last frame no longer shows what the sketch would draw.
    is_stale: bool,
    /// Why the newest text is not running.
    faults: Vec<Diagnostic>,
    failure: Option<Failure>,
    running_build: Build,
    watch_fault: Option<Diagnostic>,
    scaler: Scaler,
    pub max_fps: Option<f64>,
    /// Input that came while a slow frame was being drawn.
    actions: Vec<Action>,
    /// When the change that is being drawn was first seen.
    reload_began: Option<Instant>,
    warnings: Vec<Diagnostic>,
    size_fault: Option<Diagnostic>,
    reload_took: Option<Duration>,
    message: Option<(String, Instant)>,
    capture: Capture,
    speaker: Option<Speaker>,
    is_muted: bool,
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
        reloader.use_device(gpu.clone());
        Self {
            engine: Engine::new(gpu, [1, 1]),
            inspector: Inspector::default(),
            reloader,
            usual_camera: launch.request.camera.clone().unwrap_or_default(),
            request: launch.request,
            running: None,
            assignments: launch.assignments,
            history_bytes: launch.history_bytes,
            clock: LiveClock::default(),
            paused: launch.paused,
            single_steps: 0,
            seeking: None,
            is_stale: false,
            faults: Vec::new(),
            failure: None,
            running_build: Build::default(),
            watch_fault: None,
            scaler: Scaler::new(launch.scale),
            max_fps: launch.max_fps,
            actions: Vec::new(),
            reload_began: None,
            warnings: Vec::new(),
            size_fault: None,
            reload_took: None,
            message: None,
            capture: Capture::default(),
            speaker: None,
            is_muted: launch.is_muted,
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
        match (&self.engine.program().sketch.title, &self.request.place) {
            (title, _) if !title.is_empty() => title.clone(),
            (_, Place::Path(path)) => path.display().to_string(),
            (_, Place::Preset(name)) => name.clone(),
        }
    }

    pub fn model<'a>(&'a self, surfaces: &'a [Surface]) -> Model<'a> {
        let history = self.engine.history.as_ref();
        Model {
            title: self.title(),
            request: &self.request,
            program: self.engine.program(),
            params: self.engine.params(),
            surfaces: surfaces.iter().map(Into::into).collect(),
            findings: &self.inspector.findings,
            documents: &self.documents,
            bindings: &self.bindings,
            activity: Activity {
                is_muted: self.is_muted,
                is_recording: self.capture.is_recording(),
                performance: self.capture.performance.as_ref().map(|(path, secs)| (path.as_path(), *secs)),
                export: self.capture.export_progress(),
                osc: self.controllers.osc,
                is_leaving: self.leaving.is_some(),
                recent: &self.recent,
            },
            playback: Playback {
                paused: self.paused,
                moment: self.engine.moment(),
                frames_per_sec: self.clock.frames_per_sec(),
                past: history.and_then(History::frames),
                seeking: self.seeking,
                reload_took: self.reload_took,
                is_still: self.engine.is_still() || surfaces.is_empty(),
                size_px: self.engine.size_px(),
                scale: self.scaler.setting,
                max_fps: self.max_fps,
            },
            faults: self
                .faults
                .iter()
                .chain(self.failure.as_ref().map(|failure| &failure.fault))
                .chain(&self.size_fault)
                .collect(),
            warnings: &self.warnings,
            message: self.message.as_ref().map(|(text, _)| text.as_str()),
        }
    }

    pub fn has_faults(&self) -> bool {
        !self.faults.is_empty() || self.failure.is_some()
    }

    /// Carries on with a new device after the last was lost.
    pub fn replace_device(&mut self, gpu: Gpu) {
        self.reloader.use_device(gpu.clone());
        self.engine.move_to(gpu);
        (self.inspector, self.failure) = (Inspector::default(), None);
        self.say("The graphics device was lost and has been reopened".into());
    }

    /// Takes what has come from MIDI and OSC. Returns whether there is anything new to show.
    pub fn absorb_signals(&mut self) -> bool {
        let signals: Vec<_> = self.controllers.signals().collect();
        let has_moved =
            signals.iter().filter(|signal| self.bindings.apply(signal, self.engine.params_mut())).count() > 0;
        if has_moved {
            self.note_moved_param();
        }
        has_moved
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
        let (revision, has_commands) = (self.engine.revision(), !output.commands.is_empty());
        for command in output.commands {
            self.obey(command).unwrap_or_else(|fault| self.complain(fault));
        }
        if self.drafts_due.take_if(|due| *due <= Instant::now()).is_some()
            && self.documents.drafts() != self.request.drafts
        {
            self.load(self.request.clone());
        }
        let was_writing = self.capture.is_writing();
        self.report_finished_files();
        let had_message = self.message.is_some();
        self.message.take_if(|(_, since)| since.elapsed() > MESSAGE_LIFE);
        let was_px = self.engine.size_px();
        let is_collapsed = self.engine.moment().is_some() && output.picture_px.iter().any(|side| *side < COLLAPSED_PX);
        let size_px = if is_collapsed { was_px } else { self.scaler.apply(output.picture_px) };
        self.size_fault = self.engine.resize(size_px).err();
        self.is_stale |= was_px != self.engine.size_px();
        let is_wrong_size = self.engine.program().compiled_for_px.is_some_and(|compiled_px| compiled_px != size_px);
        if is_wrong_size && self.request.picture_px != size_px {
            self.load(Request { picture_px: size_px, ..self.request.clone() });
        }
        if output.keeps_history != self.engine.history.is_some() {
            self.engine.history = output.keeps_history.then(|| History::new(self.history_bytes));
        }
        self.actions.extend(output.actions);
        let is_halted = self.failure.as_ref().is_some_and(|failure| failure.is_halted);
        // An export has the device to itself.
        let must_wait = (is_wrong_size || self.capture.export_progress().is_some()) && !self.engine.is_busy();
        if is_halted || must_wait || self.engine.program().plan.passes.is_empty() {
            self.actions.clear();
            self.clock.rest();
            self.play_sound(None);
        } else if !(is_unshown || is_urgent && self.engine.is_busy()) {
            self.draw();
        }
        let midi_fault =
            self.bindings.needs_midi().then(|| self.controllers.listen_for_midi().err().cloned()).flatten();
        let devices = [self.speaker.as_ref().and_then(Speaker::fault), midi_fault].into_iter().flatten();
        let devices = devices.map(|fault| Diagnostic { severity: Severity::Warning, ..fault });
        let warnings = self.engine.warnings().into_iter().chain(self.watch_fault.clone()).chain(devices).collect();
        replace_and_report(&mut self.warnings, warnings);

        let is_inspecting = self.inspector.update(&mut self.engine, &output.queries);
        if revision != self.engine.revision() || has_commands || is_unshown || self.engine.is_busy() {
            return Some(Duration::ZERO);
        }
        let is_waiting = self.inspector.findings.is_hunting || had_message || was_writing || self.drafts_due.is_some();
        is_waiting.then_some(SLOW_POLL).or(is_inspecting.then_some(Duration::ZERO))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.rescue_drafts();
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
