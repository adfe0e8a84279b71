//! The running playground without its window: takes reloads and commands, and advances the engine.

mod capture;
mod commands;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Launch;
use super::memory::Memory;
use super::reloader::{Reloaded, Reloader};
use super::scaler::Scaler;
use crate::control::{Bindings, Controllers};
use crate::diagnostic::{Diagnostic, Severity, report};
use crate::editor::Documents;
use crate::engine::{Build, Engine, History};
use crate::input::clock::LiveClock;
use crate::input::{Action, FrameInput};
use crate::inspect::Inspector;
use crate::load::{Choice, Request};
use crate::media::speaker::Speaker;
use crate::render::{Gpu, Surface};
use crate::sketch::Place;
use crate::ui::{Activity, Model, Output, Playback};
use capture::Capture;

/// How long to draw for before the window has its turn.
const WORK_PER_TURN: Duration = Duration::from_millis(35);
/// A turn this long means that a pass has become much slower than when it was timed.
const SUSPICIOUS_TURN: Duration = Duration::from_millis(150);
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
                is_still: self.engine.is_still(),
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

    /// Takes the versions that have finished compiling. Returns whether there is anything new to show.
    pub fn absorb_reloads(&mut self) -> bool {
        let is_wanted =
            |result: &Reloaded| result.request.is_same_sketch(&self.request) && result.gpu == *self.engine.gpu();
        let results: Vec<Reloaded> = self.reloader.results().filter(is_wanted).collect();
        let has_results = !results.is_empty();
        for Reloaded { request, outcome, began, watch_fault, .. } in results {
            // Half-typed code is not the terminal's business.
            let is_saved = request.drafts.is_empty();
            if self.running.as_ref().is_none_or(|running| !running.is_same_sketch(&request)) {
                if let Place::Path(path) = &request.place {
                    self.recent = Memory::update(|memory| memory.note_opened(path)).recent;
                }
                (self.running, self.inspector, self.failure) = (Some(request), Inspector::default(), None);
                (self.bindings, self.capture.performance) = Default::default();
                self.engine = Engine::new(self.engine.gpu().clone(), self.engine.size_px());
            }
            let had_fault = self.has_faults();
            let faults =
                outcome.and_then(|build| Ok(self.run(build, began)?)).err().map(|faults| faults.0).unwrap_or_default();
            // A refinement is of the last good version, and says nothing of the newest text.
            if began.is_some() {
                if is_saved {
                    replace_and_report(&mut self.faults, faults)
                } else {
                    self.faults = faults
                }
                self.documents.look_at_disk();
            }
            if had_fault && is_saved && !self.has_faults() {
                report(&[Diagnostic::note_only("the sketch compiles again")]);
            }
            self.watch_fault = watch_fault;
        }
        has_results
    }

    fn run(&mut self, build: Build, began: Option<Instant>) -> Result<(), Diagnostic> {
        if self.failure.as_ref().is_some_and(|failure| failure.build.program.plan == build.program.plan) {
            return Ok(());
        }
        let is_resized = build.program.compiled_for_px != self.engine.program().compiled_for_px;
        if self.engine.reload(build.clone())? {
            (self.is_stale, self.reload_began) = (true, began);
        }
        // What such a sketch has stored is laid out for the old size.
        if is_resized {
            self.engine.restart();
        }
        self.bindings.reload(&build.program.sketch.settings.controls);
        (self.running_build, self.failure) = (build, None);
        self.apply_assignments();
        Ok(())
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

    fn apply_assignments(&mut self) {
        for (name, value) in std::mem::take(&mut self.assignments) {
            if let Err(fault) = self.engine.params_mut().set_from_text(&name, &value) {
                self.complain(fault);
            }
        }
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

    fn draw(&mut self) {
        let deadline = Some(Instant::now() + WORK_PER_TURN);
        if let Some(frame) = self.seeking {
            self.clock.rest();
            self.play_sound(None);
            let goal = self.engine.history.as_ref().and_then(|history| history.after_frame(frame));
            self.seeking.take_if(|_| goal.is_none_or(|goal| self.engine.seek(goal, deadline).unwrap_or(true)));
            return;
        }
        if !self.engine.is_busy() {
            let (actions, is_stale) = (std::mem::take(&mut self.actions), std::mem::take(&mut self.is_stale));
            let has_reason = is_stale || !actions.is_empty() || !self.engine.is_still() || self.capture.is_recording();
            let is_playing = !self.paused && has_reason;
            if !is_playing {
                self.clock.rest();
                self.play_sound(None);
            }
            if is_playing || self.single_steps > 0 || self.engine.moment().is_none() {
                self.single_steps = self.single_steps.saturating_sub(1);
                let input = self.clock.tick(Instant::now(), self.engine.moment(), &actions);
                self.scaler.note_frame(input.moment.delta_secs, self.max_fps);
                self.record(&input);
                self.play_sound(is_playing.then_some(input.moment.time_secs));
                self.engine.queue_frame(&input, true);
            } else if is_stale || !actions.is_empty() {
                self.engine.moment().into_iter().for_each(|moment| self.record(&FrameInput::at(moment, &actions)));
                self.engine.queue_redraw(&actions);
            }
        }
        self.work(deadline);
    }

    /// `time_secs` is the sketch's time now, or nothing for silence. The device is only open while there is a use for it.
    fn play_sound(&mut self, time_secs: Option<f64>) {
        let (sounds, version) = self.engine.sounds();
        if sounds.is_empty() || self.is_muted {
            self.speaker = None;
        } else {
            self.speaker.get_or_insert_with(Speaker::open).follow(&sounds, version, time_secs);
        }
    }

    /// Goes on with a frame that is part drawn, for one turn. Returns whether it is now whole.
    pub fn continue_frame(&mut self) -> bool {
        self.work(Some(Instant::now() + WORK_PER_TURN));
        !self.engine.is_busy()
    }

    fn work(&mut self, deadline: Option<Instant>) {
        while let Err(fault) = self.engine.work(deadline) {
            if self.engine.gpu().loss().is_some() {
                return;
            }
            report(std::slice::from_ref(&fault));
            self.failure = Some(Failure { fault, build: self.running_build.clone(), is_halted: !self.engine.retry() });
        }
    }

    /// For after a frame has been shown. `took` is how long the window spent on it.
    pub fn note_shown(&mut self, took: Duration) {
        if took > SUSPICIOUS_TURN && self.reload_began.is_none() {
            self.engine.forget_pace();
        }
        if !self.engine.is_busy() {
            self.reload_took = self.reload_began.take().map(|began| began.elapsed()).or(self.reload_took);
            while self.engine.warm_up() {
                crate::shader::release_compiler_memory();
            }
        }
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
