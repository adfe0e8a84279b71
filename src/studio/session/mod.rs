//! The session: one open sketch and all that the user does with it, with no window.
//!
//! - The sketch advances in [`Session::advance`], whether or not any panel is drawn.
//! - The panels reach it only through a [`Model`] and a [`PanelOutput`].
//! - No way out of a sketch skips [`Session::leave`], which asks about unsaved work.

mod capture;
mod departure;
mod editing;
mod effects;
mod leftovers;
mod motion;
mod news;
mod overrides;
mod projects;
mod recents;
mod remote;
mod reports;
mod scaler;
mod toasts;

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::base::diagnostic::{Diagnostic, Severity, report};
use crate::base::files::write_new_folder;
use crate::project::load::{Choice, Request};
use crate::project::sketch::{Place, presets};
use crate::runtime::inspect::{Inspector, PlaneRef, Queries};
use crate::runtime::live::{Changes, Live};
use crate::runtime::render::{Gpu, Plane};
use crate::studio::control::{Controllers, Signal};
use crate::studio::memory::MemoryFile;
use crate::studio::ui::{
    Command, Desktop, Model, PanelOutput, PlayState, ProjectCommand, Recover, Scale, SessionState,
};
use crate::studio::unsaved::DroppedFile;
use crate::studio::unsaved::journal::{Journal, RecordedSketch};
use crate::studio::unsaved::passes::write_pass;
use capture::Capture;
use departure::{Departure, Exit};
use editing::Editing;
use leftovers::Leftovers;
use news::News;
use overrides::KnownDefaults;
use recents::Recents;
use reports::Reports;
use scaler::Scaler;
use toasts::Toasts;

/// Work on other threads that signals nothing, such as an export, is looked at this often.
const SLOW_POLL: Duration = Duration::from_millis(100);

/// The sketches of a set share one list of ports.
pub type SharedControllers = Rc<RefCell<Controllers>>;

/// What a session is made of, besides its sketch.
pub struct SessionParts {
    pub controllers: SharedControllers,
    pub journal: Journal,
    pub memory: MemoryFile,
    /// These are the names and values of `--set`.
    pub assignments: Vec<(String, String)>,
    pub scale: Scale,
    pub window_px: [u32; 2],
    pub takes_drops: bool,
}

/// One open sketch, with its unsaved work, its controllers and its tools.
pub struct Session {
    pub live: Live,
    editing: Editing,
    leftovers: Leftovers,
    departure: Departure,
    controllers: SharedControllers,
    scaler: Scaler,
    inspector: Inspector,
    queries: Queries,
    capture: Capture,
    reports: Reports,
    toasts: Toasts,
    desktop: Desktop,
    recents: Recents,
    defaults: KnownDefaults,
    /// The camera's switch turns this device on.
    usual_camera: String,
    /// This is the sound of `--audio`, which every sketch that is opened gets.
    given_audio: Option<PathBuf>,
    news: News,
}

/// Makes a request as forgiving as a window should be, and as a script should not.
pub fn for_window(request: Request) -> Request {
    Request { choice: Choice::Newest, stand_ins: true, with_sound: true, ..request }
}

impl Session {
    pub fn new(mut live: Live, parts: SessionParts) -> Self {
        let scaler = Scaler::new(parts.scale, parts.window_px);
        live.resize(scaler.picture_px());
        let leftovers = Leftovers::look(&parts.journal, live.request());
        if leftovers.is_offering {
            report(&[Diagnostic::note_only("there is unsaved work from an earlier run, which the panels offer back")]);
        }
        Self {
            editing: Editing::new(live.request(), parts.journal, parts.assignments),
            leftovers,
            departure: Departure::Staying,
            controllers: parts.controllers,
            scaler,
            inspector: Inspector::default(),
            queries: Queries::default(),
            capture: Capture::default(),
            reports: Reports::default(),
            toasts: Toasts::default(),
            desktop: Desktop::new(live.playback().gpu(), parts.takes_drops),
            recents: Recents::new(parts.memory),
            defaults: KnownDefaults::default(),
            usual_camera: live.request().camera.clone().unwrap_or_default(),
            given_audio: live.request().audio.clone(),
            news: News::default(),
            live,
        }
    }

    pub fn title(&self) -> String {
        let title = &self.live.playback().program().sketch.title;
        match &self.live.request().place {
            _ if !title.is_empty() => title.clone(),
            Place::Path(path) => path.file_name().unwrap_or(path.as_os_str()).display().to_string(),
            Place::Preset(name) => name.clone(),
        }
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.departure, Departure::Gone)
    }

    /// Goes on after all, because the user has stayed for another sketch of the set.
    pub fn stay(&mut self) {
        self.departure = Departure::Staying;
    }

    pub fn has_unsaved_work(&self) -> bool {
        !self.editing.work.is_empty()
    }

    pub fn is_learning(&self) -> bool {
        self.editing.work.bindings.learning.is_some()
    }

    /// Leaves the rest of the work from earlier runs to other sessions.
    pub fn keep_leftovers(&mut self, is_kept: impl Fn(&RecordedSketch) -> bool) {
        self.leftovers.list.retain(|leftover| is_kept(&leftover.record.sketch));
        self.leftovers.is_offering &= !self.leftovers.list.is_empty();
    }

    /// Says whether a slow frame is part drawn.
    pub fn is_busy(&self) -> bool {
        self.live.playback().engine().is_busy()
    }

    /// Says whether the panels would now show something other than they last did.
    pub fn has_news(&self) -> bool {
        self.news.is_there(&self.live, &self.capture)
    }

    pub fn model(&self) -> Model<'_> {
        let playback = self.live.playback();
        let resources = playback.resources();
        let is_asking = matches!(self.departure, Departure::Asking(_));
        let activity = SessionState {
            is_muted: self.live.is_muted(),
            is_recording: self.live.recording.is_on(),
            performance: self.capture.performance.as_ref(),
            export: self.capture.export_progress(),
            osc_address: self.controllers.borrow().osc_address(),
            unsaved_on_leaving: if is_asking { self.editing.work.record(self.live.request()) } else { None },
            leftovers: &self.leftovers.list,
            is_offering_leftovers: self.leftovers.is_offering,
            recent: &self.recents.list,
        };
        let play_state = PlayState {
            is_paused: self.live.is_paused(),
            is_still: playback.is_still() || resources.is_empty(),
            has_sound: !playback.program().voices.is_empty(),
            moment: playback.moment(),
            frames_per_sec: self.live.frames_per_sec(),
            time: motion::time_state(&self.live),
            long_compile: news::long_compile(&self.live),
            reload_took: self.live.reload_took(),
            size_px: playback.picture_px(),
            scale: self.scaler.scale(),
            max_fps: self.live.max_fps(),
            repaint: self.live.repaint_state(),
        };
        Model {
            title: self.title(),
            request: self.live.request(),
            program: playback.program(),
            params: &playback.params,
            resources: resources.iter().map(Into::into).collect(),
            findings: &self.inspector.findings,
            work: &self.editing.work,
            playback: play_state,
            activity,
            desktop: &self.desktop,
            faults: &self.reports.faults,
            remarks: &self.reports.remarks,
            toasts: self.toasts.shown(),
            set: Default::default(),
            effect_previews: Vec::new(),
        }
    }

    /// Does what the panels asked when they were shown the model as it is now.
    pub fn take_output(&mut self, output: PanelOutput) {
        self.news.mark_shown(&self.live, &self.capture);
        self.queries = output.queries;
        for action in output.actions {
            self.live.player_mut().input(action);
        }
        for command in output.commands {
            self.obey(command);
        }
    }

    /// Returns a function that says which texels a name stands for on this frame.
    pub fn plane_finder(&self) -> impl Fn(&PlaneRef) -> Option<Plane> {
        let resources = self.live.playback().resources();
        move |plane| self.inspector.plane(&resources, plane)
    }

    pub fn set_window_size(&mut self, window_px: [u32; 2]) {
        self.scaler.set_window_size(window_px);
    }

    /// Carries on with a new device after the last was lost.
    pub fn replace_device(&mut self, gpu: Gpu) {
        report(self.live.playback().gpu().loss().as_slice());
        self.desktop = Desktop::new(&gpu, self.desktop.takes_drops);
        self.live.replace_device(gpu);
        self.inspector = Inspector::default();
        self.toasts.say("The graphics device was lost and has been reopened");
    }

    pub fn complain(&mut self, fault: Diagnostic) {
        self.toasts.complain(fault);
        self.news.announce();
    }

    /// Takes the versions that have finished compiling. Returns whether there was one, which should show at once.
    pub fn take_reloads(&mut self) -> bool {
        let changes = self.live.take_reloads();
        self.note_reloads(changes)
    }

    fn note_reloads(&mut self, changes: Changes) -> bool {
        if !changes.has_loaded && !changes.has_switched {
            return false;
        }
        if changes.has_opened {
            self.inspector = Inspector::default();
            self.capture.performance = None;
            self.defaults = KnownDefaults::default();
            self.recents.note_opened(&self.live.request().place);
        }
        if changes.has_loaded {
            self.reports.is_of_drafts = changes.has_drafts;
        }
        self.editing.note_reloads(&mut self.live, changes, &mut self.toasts);
        self.defaults.note_version(&self.live.playback().params, &mut self.toasts);
        self.update_reports();
        // A version that takes long to draw is not shown until it is whole, unless the panels have more to say.
        if !changes.differs {
            self.news.announce();
        }
        true
    }

    /// Takes what has come from MIDI and OSC.
    pub fn take_signals(&mut self, signals: &[Signal]) {
        let mut has_moved = false;
        for signal in signals {
            has_moved |= self.take_signal(signal);
        }
        if has_moved {
            self.editing.keep(&self.live);
            self.news.announce();
        }
    }

    /// Returns whether the signal moved a parameter. A parameter or a binding wins over an address of wetpaint's own.
    fn take_signal(&mut self, signal: &Signal) -> bool {
        if let Some(beat) = signal.as_clock() {
            if remote::wants_midi_clock(&self.live) {
                self.live.follow_beat(beat);
            }
            return false;
        }
        let has_moved = self.editing.take_signal(&mut self.live, signal);
        if !has_moved && let Some(command) = remote::take(signal, &mut self.live) {
            self.obey(command);
        }
        has_moved
    }

    /// Draws the sketch's next frame if one is due, or more of a slow one. Returns how soon to call again.
    pub fn advance(&mut self, now: Instant) -> Option<Duration> {
        self.editing.compile_drafts_if_due(&mut self.live, now);
        self.scaler.canvas_px = self.live.playback().program().sketch.settings.canvas_px();
        self.live.resize(self.scaler.picture_px());
        let sketch_wait = self.tick(now);
        self.recents.take_picture_if_due(&self.live, now);

        let was_writing = self.capture.is_writing();
        self.capture.report(&mut self.live, &mut self.toasts);
        let has_written = was_writing && !self.capture.is_writing();
        let has_expired = self.toasts.expire(now);
        self.update_reports();
        // While frames are coming, the inspector's answers wait for the next one.
        let is_playing = sketch_wait.is_some() && !self.live.is_paused() && !self.live.playback().is_still();
        let (playback, take) = self.live.playback_and_take();
        let is_inspecting = self.inspector.update(playback, take, &self.queries) && !is_playing;
        if has_written || has_expired || is_inspecting {
            self.news.announce();
        }

        let is_slow_work = self.inspector.findings.is_hunting || self.capture.is_writing();
        let tool_wait = if is_slow_work { Some(SLOW_POLL) } else { is_inspecting.then_some(Duration::ZERO) };
        let timers = [self.editing.drafts_due(), self.toasts.next_expiry()].into_iter().flatten();
        timers.map(|due| due.saturating_duration_since(now)).chain(sketch_wait).chain(tool_wait).min()
    }

    fn tick(&mut self, now: Instant) -> Option<Duration> {
        // An export has the device to itself.
        if self.capture.export_progress().is_some() && !self.is_busy() {
            self.live.rest();
            return None;
        }
        let last_frame = self.live.player().frame();
        let wait = self.live.tick(now);
        if let Some(moment) = self.live.playback().moment()
            && Some(moment.frame) > last_frame
            && !self.live.is_paused()
        {
            self.scaler.note_frame(moment.delta_secs / self.live.speed(), self.live.max_fps());
        }
        wait
    }

    fn update_reports(&mut self) {
        let mut remarks = self.live.warnings();
        remarks.extend(self.editing.journal.fault());
        if (self.editing.work.bindings.needs_midi() || remote::wants_midi_clock(&self.live))
            && let Err(fault) = self.controllers.borrow_mut().listen_for_midi()
        {
            remarks.push(Diagnostic { severity: Severity::Warning, ..fault });
        }
        if self.reports.update(self.live.errors().cloned().collect(), remarks) {
            self.news.announce();
        }
    }

    /// Uses a picture, a video or a sound that was dropped on the window, and opens anything else as a sketch.
    pub fn take_dropped(&mut self, path: PathBuf) {
        let Some(dropped) = DroppedFile::new(&path, self.live.playback().plan()) else {
            return self.obey(Command::Open(Place::Path(path)));
        };
        self.editing.use_dropped(&mut self.live, dropped);
        self.editing.keep(&self.live);
        self.news.announce();
    }

    pub fn obey(&mut self, command: Command) {
        if let Err(fault) = self.try_to_obey(command) {
            self.toasts.complain(fault);
        }
        self.editing.keep(&self.live);
        self.news.announce();
    }

    fn try_to_obey(&mut self, command: Command) -> Result<(), Diagnostic> {
        let Self { live, editing, capture, toasts, .. } = self;
        motion::mention_kept_size(&command, live, toasts);
        // A recording is of time that only runs forward.
        if motion::jumps(&command) {
            capture.stop_recording(live, toasts);
        }
        // A key that cannot be written yet stays as a moved control, and must not hold up the transport.
        if motion::leaves_the_moment(&command, live)
            && let Err(fault) = motion::settle_keys(editing, live)
        {
            toasts.complain(fault);
        }
        match command {
            Command::TogglePause => live.set_paused(!live.is_paused()),
            Command::StepForward => live.step_forward(),
            Command::StepBack => live.step_back(),
            Command::Seek(frame) => live.seek(frame),
            Command::Restart => live.restart(),
            Command::Time(command) => motion::obey_time(command, editing, live)?,
            Command::SetScale(scale) => self.scaler.set_scale(scale),
            Command::SetMaxFps(max_fps) => live.set_max_fps(max_fps),
            Command::ToggleMute => live.set_muted(!live.is_muted()),
            Command::ToggleMicrophone => editing.reload(live, |request| request.microphone = !request.microphone),
            Command::ToggleCamera => editing.reload(live, |request| {
                request.camera = request.camera.is_none().then(|| self.usual_camera.clone());
            }),

            Command::Open(place) => self.open(place)?,
            Command::Project(command) => self.obey_project(command)?,
            Command::ShowPass(target) => editing.reload(live, |request| request.target = target),
            Command::PickShader(shader) => {
                let request = Request { shader: Some(shader), target: None, ..live.request().clone() };
                self.leave(Exit::Sketch(request.into()))?;
            }
            Command::CopyPreset { preset, folder } => {
                write_new_folder(&folder, &presets::find(&preset)?.files())?;
                toasts.say(format!("Made {}. Press S to edit it here, or use your own editor", folder.display()));
                self.open(Place::Path(folder))?;
            }
            Command::CopyRunning { folder } => self.copy_running(folder)?,
            Command::Quit => self.leave(Exit::Quit)?,
            Command::Answer(answer) => {
                if let Some(exit) = self.departure.answer(answer, editing, live, toasts)? {
                    self.leave(exit)?;
                }
            }
            Command::Recover(recover) => self.recover(recover)?,

            Command::Edit(edit) => editing.edit(live, edit, toasts)?,
            Command::SetParam { name, value } => editing.set_param(live, &name, value),
            Command::Motion(command) => motion::obey(command, editing, live)?,
            Command::Effect(command) => effects::obey(command, editing, live)?,
            Command::Learn(slot) => self.learn(slot)?,
            Command::StopLearning => editing.work.bindings.learning = None,
            Command::Unbind(slot) => editing.work.bindings.bind(slot, None),
            Command::Save => {
                editing.save(live, toasts);
                self.recents.ask_for_picture();
            }
            Command::KeepDropped => {
                editing.keep_dropped(live)?;
                toasts.say(format!("{} now names it", editing.work.home().settings_path().display()));
            }
            Command::ForgetDropped => editing.work.dropped.clear(),

            Command::ToggleRepainting => live.toggle_repainting(),
            Command::Hunt(pick) => {
                live.work(None);
                self.inspector.start_hunt(live.playback(), pick);
            }
            Command::SaveExr(plane) => self.save_picture(&plane, &plane.name, "exr"),
            Command::Screenshot => {
                if let Some(shown) = live.playback().shown() {
                    self.save_picture(&PlaneRef::named(&shown.name), &self.title(), "png");
                }
            }
            Command::ToggleRecording if live.recording.is_on() => capture.stop_recording(live, toasts),
            Command::ToggleRecording => {
                let title = self.title();
                self.capture.start_recording(&mut self.live, &title, &mut self.toasts)?;
            }
            Command::Export { job, source } => {
                capture.start_export(live, editing.request(live), *job, source)?;
            }
            Command::Publish(job) => capture.start_publishing(live.playback(), editing.request(live), *job),
            Command::CancelExport => capture.cancel_export(),
        }
        Ok(())
    }

    fn obey_project(&mut self, command: ProjectCommand) -> Result<(), Diagnostic> {
        let Self { live, editing, .. } = self;
        match command {
            ProjectCommand::Create { folder, files } => self.leave(Exit::NewSketch { folder, files }),
            ProjectCommand::Fill(files) => projects::fill_folder(&files, editing, live),
            ProjectCommand::Refuse(reason) => Err(reason),
            ProjectCommand::SetPass { pass, change } => {
                editing.change_settings(live, |document| write_pass(document, &pass, change))
            }
            ProjectCommand::SetInput { pass, input, change } => {
                projects::set_input(&pass, &input, &change, editing, live)
            }
            ProjectCommand::UseFile { pass, input, path } => projects::use_file(&pass, &input, &path, editing, live),
        }
    }

    fn save_picture(&mut self, plane: &PlaneRef, subject: &str, extension: &str) {
        let found = self.plane_finder()(plane);
        if let Some(found) = found {
            self.capture.save_picture(self.live.playback(), &found, subject, extension);
        }
    }

    fn learn(&mut self, slot: String) -> Result<(), Diagnostic> {
        let midi = self.controllers.borrow_mut().listen_for_midi();
        if self.controllers.borrow().osc_address().is_none() {
            midi?;
        }
        self.editing.work.bindings.learning = Some(slot);
        Ok(())
    }

    /// The microphone, the camera and any pictures were given for the last sketch, and do not carry over.
    pub fn request_for(&self, place: Place) -> Request {
        let Request { media, includes, .. } = self.live.request().clone();
        for_window(Request { media, includes, audio: self.given_audio.clone(), ..Request::new(place) })
    }

    fn open(&mut self, place: Place) -> Result<(), Diagnostic> {
        self.leave(Exit::Sketch(self.request_for(place).into()))
    }

    fn copy_running(&mut self, folder: PathBuf) -> Result<(), Diagnostic> {
        self.editing.move_to(&mut self.live, folder.clone())?;
        self.recents.note_opened(&self.live.request().place);
        self.toasts.say(format!("Saved a copy in {}, and each save there now shows here", folder.display()));
        self.departure.take_waiting().map_or(Ok(()), |exit| self.leave(exit))
    }

    /// Goes at once, unless there is unsaved work to ask about.
    fn leave(&mut self, exit: Exit) -> Result<(), Diagnostic> {
        let Some(exit) = self.departure.request(exit, &mut self.editing) else { return Ok(()) };
        self.capture.stop_recording(&mut self.live, &mut self.toasts);
        match exit {
            Exit::NewSketch { folder, files } => {
                write_new_folder(&folder, &files)?;
                self.open(Place::Path(folder))?;
            }
            Exit::Sketch(request) => {
                self.recents.note_left(&self.live);
                self.editing.switch_to(&mut self.live, *request);
                self.leftovers = Leftovers::look(&self.editing.journal, self.live.request());
            }
            Exit::Leftover(leftover) => {
                let entry = self.leftovers.claim(&leftover)?;
                let request = self.request_for(leftover.record.sketch.place());
                self.editing.restore(&mut self.live, leftover.record, entry, request);
                self.toasts.say("Your work is back, and is still unsaved");
            }
            Exit::Quit => self.departure = Departure::Gone,
        }
        Ok(())
    }

    fn recover(&mut self, recover: Recover) -> Result<(), Diagnostic> {
        match recover {
            Recover::Offer => {
                self.leftovers = Leftovers::look(&self.editing.journal, self.live.request());
                self.leftovers.is_offering = !self.leftovers.list.is_empty();
            }
            Recover::Later => self.leftovers.put_off(),
            Recover::Restore(index) => {
                self.leftovers.put_off();
                if let Some(leftover) = self.leftovers.list.get(index).cloned() {
                    self.leave(Exit::Leftover(leftover.into()))?;
                }
            }
            Recover::Discard(index) => {
                if let Some(leftover) = self.leftovers.list.get(index).cloned() {
                    self.leftovers.claim(&leftover)?.delete();
                }
            }
        }
        Ok(())
    }

    /// Finishes the files that are being written. Unsaved work needs nothing, since the journal has it already.
    pub fn close(mut self) {
        self.recents.finish(&self.live);
        self.capture.finish(&mut self.live, &mut self.toasts);
        if !self.editing.work.is_empty() && self.editing.journal.fault().is_none() {
            report(&[Diagnostic::note_only("your unsaved work is kept, and will be offered at the next start")]);
        }
    }
}

#[cfg(test)]
impl Session {
    /// Compiles any unsaved text at once, and waits for the outcome.
    pub fn wait_for_load(&mut self) {
        self.editing.reload(&mut self.live, |_| {});
        let changes = self.live.wait_for_load();
        self.note_reloads(changes);
    }

    pub fn listen_for_osc(&mut self) -> std::net::SocketAddr {
        self.controllers.borrow_mut().listen_for_osc(([127, 0, 0, 1], 0).into()).unwrap()
    }

    pub fn journal(&self) -> &Journal {
        &self.editing.journal
    }
}
