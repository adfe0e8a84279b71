//! The running playground without its window: takes reloads and commands, and advances the engine.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Launch;
use super::reloader::{Reloaded, Reloader};
use super::scaler::Scaler;
use crate::diagnostic::{Diagnostic, report};
use crate::engine::{Build, Engine, History};
use crate::export;
use crate::files::{unused_path, write_new_folder};
use crate::input::Action;
use crate::input::clock::LiveClock;
use crate::inspect::{Background, Inspector, PlaneRef};
use crate::load::{Choice, Request};
use crate::render::{Gpu, Surface};
use crate::sketch::{Medium, Place, presets, stock};
use crate::ui::{Command, Model, Output, Playback};

/// How long to draw for before the window has its turn.
const WORK_PER_TURN: Duration = Duration::from_millis(35);
/// A turn this long means that a pass has become much slower than when it was timed.
const SUSPICIOUS_TURN: Duration = Duration::from_millis(150);
/// Following a window below this would wipe the feedback, for a picture that nobody can see.
const COLLAPSED_PX: u32 = 16;
const SLOW_POLL: Duration = Duration::from_millis(100);
const MESSAGE_LIFE: Duration = Duration::from_secs(5);

pub struct Session {
    pub engine: Engine,
    pub inspector: Inspector,
    reloader: Reloader,
    request: Request,
    /// The sketch that the engine's time and targets belong to.
    running: Option<(Place, Option<String>)>,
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
    /// Why drawing failed, the version that it failed in, and whether there was no other to go back to.
    failure: Option<(Diagnostic, Build, bool)>,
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
    saving: Vec<Background<Result<PathBuf, Diagnostic>>>,
}

/// The window is forgiving where a script should not be.
pub fn for_window(request: Request) -> Request {
    Request { choice: Choice::Newest, stand_ins: true, ..request }
}

impl Session {
    pub fn new(gpu: Gpu, reloader: Reloader, launch: Launch) -> Self {
        reloader.use_device(gpu.clone());
        Self {
            engine: Engine::new(gpu, [1, 1]),
            inspector: Inspector::default(),
            reloader,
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
            saving: Vec::new(),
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
                .chain(self.failure.as_ref().map(|(fault, ..)| fault))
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
        let is_wanted = |result: &Reloaded| result.request == self.request && result.gpu == *self.engine.gpu();
        let results: Vec<Reloaded> = self.reloader.results().filter(is_wanted).collect();
        let has_results = !results.is_empty();
        for Reloaded { request, outcome, began, watch_fault, .. } in results {
            let sketch = Some((request.place, request.shader));
            if sketch != self.running {
                (self.running, self.inspector, self.failure) = (sketch, Inspector::default(), None);
                self.engine = Engine::new(self.engine.gpu().clone(), self.engine.size_px());
            }
            let had_fault = self.has_faults();
            let faults =
                outcome.and_then(|build| Ok(self.run(build, began)?)).err().map(|faults| faults.0).unwrap_or_default();
            // A refinement is of the last good version, and says nothing of the newest text.
            if began.is_some() {
                replace_and_report(&mut self.faults, faults);
            }
            if had_fault && !self.has_faults() {
                report(&[Diagnostic::note_only("the sketch compiles again")]);
            }
            self.watch_fault = watch_fault;
        }
        has_results
    }

    fn run(&mut self, build: Build, began: Option<Instant>) -> Result<(), Diagnostic> {
        if self.failure.as_ref().is_some_and(|(_, failed, _)| failed.program.plan == build.program.plan) {
            return Ok(());
        }
        if self.engine.reload(build.clone())? {
            (self.is_stale, self.reload_began) = (true, began);
        }
        (self.running_build, self.failure) = (build, None);
        self.apply_assignments();
        Ok(())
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
        self.say(fault.message.clone());
        report(&[fault]);
    }

    /// Opens a dropped file or folder. An image goes to the running sketch's `iChannel0`.
    pub fn open_dropped(&mut self, path: PathBuf) {
        if Medium::of(&path) == Some(Medium::Image) {
            self.say(format!("{} now feeds iChannel0", path.file_name().unwrap_or_default().display()));
            self.load(Request { dropped_image: Some(path), ..self.request.clone() });
        } else {
            self.open(Place::Path(path));
        }
    }

    fn open(&mut self, place: Place) {
        self.assignments.clear();
        self.load(for_window(Request { media: self.request.media.clone(), ..Request::new(place) }));
    }

    fn load(&mut self, request: Request) {
        self.reloader.load(request.clone());
        self.request = request;
    }

    fn obey(&mut self, command: Command) -> Result<(), Diagnostic> {
        let frame = self.seeking.or(self.engine.moment().map(|moment| moment.frame)).unwrap_or(0);
        let last_kept = self.engine.history.as_ref().and_then(History::frames).map(|frames| *frames.end());
        match command {
            Command::TogglePause => self.paused = !self.paused,
            Command::StepForward if last_kept.is_some_and(|last| frame < last) => {
                self.obey(Command::Seek(frame + 1))?
            }
            Command::StepForward => (self.paused, self.single_steps) = (true, self.single_steps + 1),
            Command::StepBack => self.obey(Command::Seek(frame.saturating_sub(1)))?,
            Command::Seek(frame) => (self.paused, self.seeking) = (true, Some(frame)),
            Command::Restart => {
                self.engine.restart();
                self.seeking = None;
                self.failure.take_if(|(.., is_halted)| *is_halted);
            }
            Command::Open(place) => self.open(place),
            Command::ShowPass(target) => self.load(Request { target, ..self.request.clone() }),
            Command::PickShader(shader) => {
                self.load(Request { shader: Some(shader), target: None, ..self.request.clone() })
            }
            Command::CopyPreset { name, folder } => {
                write_new_folder(&folder, &presets::find(&name)?.files())?;
                self.say(format!("Watching {}: edit its files and save", folder.display()));
                self.open(Place::Path(folder));
            }
            Command::SetParam(name, value) => {
                self.engine.params_mut().set(&name, value);
                self.is_stale = true;
                self.failure.take_if(|(.., is_halted)| *is_halted);
            }
            Command::SetScale(scale) => self.scaler = Scaler::new(scale),
            Command::SetMaxFps(max_fps) => self.max_fps = max_fps,
            Command::SaveParams(path) => {
                self.engine.params().save(&path)?;
                self.say(format!("Saved to {}", path.display()));
            }
            Command::SaveExr(plane) => self.save_exr(&plane, frame),
            Command::Hunt(spot) => {
                self.work(None);
                self.inspector.start_hunt(&self.engine, spot);
            }
        }
        Ok(())
    }

    fn save_exr(&mut self, plane: &PlaneRef, frame: u32) {
        let Some(found) = self.inspector.plane(&self.engine.surfaces(), plane) else { return };
        let path = unused_path(Path::new(&format!("{}-{frame}.exr", stock::file_name(&plane.name))));
        let gpu = self.engine.gpu().clone();
        let readback = export::start_reading(&gpu, &found, &path);
        self.saving.push(Background::spawn(move || export::write_image(&path, &readback.wait(&gpu)?).map(|()| path)));
    }

    /// Does what the panels asked, and draws the sketch's next frame if one is due. Returns how soon to call again.
    ///
    /// No frame is begun while one `is_unshown`, and a slow one is left alone while the window `is_urgent`.
    pub fn advance(&mut self, output: Output, is_unshown: bool, is_urgent: bool) -> Option<Duration> {
        let (revision, has_commands) = (self.engine.revision(), !output.commands.is_empty());
        for command in output.commands {
            self.obey(command).unwrap_or_else(|fault| self.complain(fault));
        }
        for saving in std::mem::take(&mut self.saving) {
            match saving.poll() {
                Some(Ok(path)) => self.say(format!("Saved {}", std::path::absolute(&path).unwrap_or(path).display())),
                Some(Err(fault)) => self.complain(fault),
                None => self.saving.push(saving),
            }
        }
        let had_message = self.message.is_some();
        self.message.take_if(|(_, since)| since.elapsed() > MESSAGE_LIFE);
        let was_px = self.engine.size_px();
        let is_collapsed = self.engine.moment().is_some() && output.picture_px.iter().any(|side| *side < COLLAPSED_PX);
        let size_px = if is_collapsed { was_px } else { self.scaler.apply(output.picture_px) };
        self.size_fault = self.engine.resize(size_px).err();
        self.is_stale |= was_px != self.engine.size_px();
        if output.keeps_history != self.engine.history.is_some() {
            self.engine.history = output.keeps_history.then(|| History::new(self.history_bytes));
        }
        self.actions.extend(output.actions);
        let is_halted = self.failure.as_ref().is_some_and(|(.., is_halted)| *is_halted);
        if is_halted || self.engine.program().plan.passes.is_empty() {
            self.actions.clear();
        } else if !(is_unshown || is_urgent && self.engine.is_busy()) {
            self.draw();
        }
        replace_and_report(
            &mut self.warnings,
            self.engine.warnings().into_iter().chain(self.watch_fault.clone()).collect(),
        );
        let is_inspecting = self.inspector.update(&mut self.engine, &output.queries);
        if revision != self.engine.revision() || has_commands || is_unshown || self.engine.is_busy() {
            return Some(Duration::ZERO);
        }
        let is_waiting = self.inspector.findings.is_hunting || had_message || !self.saving.is_empty();
        is_waiting.then_some(SLOW_POLL).or(is_inspecting.then_some(Duration::ZERO))
    }

    fn draw(&mut self) {
        let deadline = Some(Instant::now() + WORK_PER_TURN);
        if let Some(frame) = self.seeking {
            self.clock.rest();
            let goal = self.engine.history.as_ref().and_then(|history| history.after_frame(frame));
            self.seeking.take_if(|_| goal.is_none_or(|goal| self.engine.seek(goal, deadline).unwrap_or(true)));
            return;
        }
        if !self.engine.is_busy() {
            let (actions, is_stale) = (std::mem::take(&mut self.actions), std::mem::take(&mut self.is_stale));
            let is_playing = !self.paused && (is_stale || !actions.is_empty() || !self.engine.is_still());
            if !is_playing {
                self.clock.rest();
            }
            if is_playing || self.single_steps > 0 || self.engine.moment().is_none() {
                self.single_steps = self.single_steps.saturating_sub(1);
                let input = self.clock.tick(Instant::now(), self.engine.moment(), &actions);
                self.scaler.note_frame(input.moment.delta_secs, self.max_fps);
                self.engine.queue_frame(&input, true);
            } else if is_stale || !actions.is_empty() {
                self.engine.queue_redraw(&actions);
            }
        }
        self.work(deadline);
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
            self.failure = Some((fault, self.running_build.clone(), !self.engine.retry()));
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

/// The terminal hears of each diagnostic once, not on every reload.
fn replace_and_report(shown: &mut Vec<Diagnostic>, new: Vec<Diagnostic>) {
    let texts = |list: &[Diagnostic]| list.iter().map(Diagnostic::to_string).collect::<Vec<_>>();
    // This runs on every frame, so the texts are only written out when something differs.
    if *shown != new && texts(shown) != texts(&new) {
        report(&new);
    }
    *shown = new;
}
