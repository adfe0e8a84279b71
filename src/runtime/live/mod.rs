//! A player that follows the wall clock, and reloads whenever one of its sketch's files is saved.
//!
//! A version that does not compile, or that fails as it draws, never replaces the last good one.

mod cue;
mod outputs;
mod pacer;
mod poll;
mod reloader;
mod repaint;
#[cfg(test)]
mod tests;
mod transport;
mod versions;
mod watch;

use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

pub use cue::Aim;
pub use outputs::RecordingOutput;
pub use reloader::Reloader;
pub use repaint::RepaintState;
pub use versions::Changes;

use crate::base::diagnostic::Diagnostic;
use crate::project::load::Request;
use crate::project::sketch::settings::BPM_RANGE;
use crate::runtime::engine::InputState;
use crate::runtime::input::WallBeat;
use crate::runtime::input::clock::{LiveClock, Script};
use crate::runtime::input::recording::Recorder;
use crate::runtime::input::take::Take;
use crate::runtime::player::{Error, Options, Playback, Player, Recovery, check_size};
use crate::runtime::render::Gpu;
use cue::{Goal, Route};
use pacer::{Pacer, Turn};
use reloader::Report;
use repaint::Repainter;
use transport::Mode;
use versions::Versions;

/// One call draws for about this long, so that its caller can go on answering input.
const WORK_PER_TURN: Duration = Duration::from_millis(35);
/// A turn this long means that a pass has become much slower than when it was timed.
const SUSPICIOUS_TURN: Duration = Duration::from_millis(150);
/// What nothing signals, such as a report from the GPU, is looked for this often.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// A live sketch plays in real time, and shows each save as soon as it compiles.
///
/// Call [`Self::update`] once for each of your own frames, and take the picture from [`Self::player_mut`].
pub struct Live {
    player: Player,
    reloader: Reloader,
    versions: Versions,
    pacer: Pacer,
    repainter: Repainter,
    pub(crate) recording: RecordingOutput,
    history_bytes: u64,
    size_fault: Option<Diagnostic>,
    reload_took: Option<Duration>,
}

impl Live {
    /// Opens a sketch and waits for it to compile. One that does not is no error here, since a save can mend it:
    /// [`Self::diagnostics`] says what is wrong.
    pub fn open(path: impl AsRef<Path>, size_px: [u32; 2], options: Options) -> Result<Self, Error> {
        check_size(size_px)?;
        let request = Request { with_sound: true, ..options.request(path.as_ref(), size_px) };
        let reloader = Reloader::start(request, || ());
        let gpu = options.gpu.map_or_else(Gpu::headless, Ok)?;
        let mut live = Self::new(gpu, reloader, options.history_bytes);
        live.player.playback.set_outside_textures(options.outside_textures);
        live.wait_for_load();
        // A sketch that does not compile has no looks to check the name against.
        let look = live.request().look.clone();
        if live.errors().next().is_none() {
            live.player.set_look(look.as_deref())?;
        }
        live.player.playback.params.look = look;
        Ok(live)
    }

    /// The reloader can be started before there is a device, so that the two start up together.
    pub(crate) fn new(gpu: Gpu, reloader: Reloader, history_bytes: u64) -> Self {
        reloader.use_device(gpu.clone());
        Self {
            player: Player::around(Playback::new(gpu, reloader.request().picture_px, None)),
            reloader,
            versions: Versions::default(),
            pacer: Pacer::new(),
            repainter: Repainter::default(),
            recording: RecordingOutput::Off,
            history_bytes,
            size_fault: None,
            reload_took: None,
        }
    }

    /// The player has the picture, the parameters and the past.
    pub fn player(&self) -> &Player {
        &self.player
    }

    /// Input, parameters and sizes that are given to the player show at the next update.
    pub fn player_mut(&mut self) -> &mut Player {
        &mut self.player
    }

    /// Takes any new version, and draws the next frame if one is due. A slow frame takes several updates.
    ///
    /// Returns how soon to call again, or `None` if nothing will change until there is input or a save.
    pub fn update(&mut self) -> Option<Duration> {
        self.update_at(Instant::now())
    }

    /// Updates as [`Self::update`] does, with a clock of your own.
    pub fn update_at(&mut self, now: Instant) -> Option<Duration> {
        let began = Instant::now();
        self.take_reloads();
        let wait = self.tick(now);
        self.note_presented(began.elapsed());
        wait
    }

    /// Draws the rest of a frame that an update left part drawn, however long that takes.
    pub fn finish_frame(&mut self) {
        self.work(None);
    }

    /// Reads the sketch's files again now, and waits for them to compile. Saves are seen without this.
    pub fn reload(&mut self) {
        self.load(self.request().clone());
        self.wait_for_load();
    }

    /// Lists the errors that keep the newest text from running, and then the warnings and the notes.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.errors().cloned().chain(self.warnings()).collect()
    }

    pub fn is_paused(&self) -> bool {
        self.pacer.transport.is_paused()
    }

    /// While it is paused, a sketch still shows saves, parameters and input, but its time stands still.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.pacer.transport.set_paused(is_paused);
    }

    /// Pauses, and moves on by one frame.
    pub fn step_forward(&mut self) {
        let frame = self.destination();
        if self.player.past().is_some_and(|past| frame < *past.end()) {
            self.seek(frame + 1);
        } else {
            self.pacer.transport.ask_for_step();
        }
    }

    /// Pauses, and goes back by one frame.
    pub fn step_back(&mut self) {
        if self.pacer.transport.cancel_step() {
            return;
        }
        match cue::step_back_from_jump(self.playback(), self.destination()) {
            Some(secs) => {
                self.set_paused(true);
                self.go_to(secs);
            }
            None => self.seek(self.destination().saturating_sub(1)),
        }
    }

    /// Pauses, and goes to the nearest frame of [`Player::past`]. A long way takes several updates.
    pub fn seek(&mut self, frame: u32) {
        self.pacer.transport.mode = Mode::Seeking { frame, then_plays: false, steps: 0 };
        self.pacer.transport.goal = None;
        self.versions.resume();
    }

    /// Goes to where `iTime` is `secs`, and plays on from there unless it is paused.
    ///
    /// A sketch with feedback is found in its history, or is drawn up to that time over several updates.
    pub fn go_to(&mut self, secs: f64) {
        self.aim_at(secs, Aim::Exact);
    }

    /// Makes the sketch's time pass this many times as fast as the wall clock's, from 0.01 to 16.
    pub fn set_speed(&mut self, speed: f64) {
        if !speed.is_nan() {
            self.pacer.clock.speed = speed.clamp(*LiveClock::SPEED_RANGE.start(), *LiveClock::SPEED_RANGE.end());
        }
    }

    /// Keeps `iTime` going round a range while the sketch plays. Feedback carries on, as it does at a `duration`.
    pub fn set_loop(&mut self, secs: Option<Range<f64>>) {
        let secs = secs.filter(|secs| !secs.is_empty() && (secs.end - secs.start).is_finite());
        self.pacer.transport.loop_secs = secs.map(|secs| [secs.start, secs.end]);
    }

    /// Takes one tap of a tap tempo, which `iBeat` then follows in place of the sound.
    pub fn tap(&mut self, at: Instant) {
        self.pacer.wall_beat = self.pacer.taps.tap(at, self.running_beat(at));
    }

    /// Gives `iBeat` a tempo as if it had been tapped. With `None`, the sketch has its own beat again.
    pub fn set_tempo(&mut self, bpm: Option<f64>) {
        let at = Instant::now();
        let beats = self.running_beat(at).map_or(0.0, |running| running.beats_at(at));
        self.pacer.wall_beat = bpm.filter(|bpm| BPM_RANGE.contains(bpm)).map(|bpm| WallBeat { at, beats, bpm });
    }

    /// Starts again from the first frame, with cleared targets.
    pub fn restart(&mut self) {
        self.player.playback.restart();
        self.pacer.transport.goal = None;
        self.pacer.transport.end_seek();
        self.versions.resume();
    }

    /// A sketch's sound is played on the default speakers unless it is muted. That needs the `devices` feature.
    pub fn set_muted(&mut self, is_muted: bool) {
        self.pacer.sound.is_muted = is_muted;
    }

    /// Draws no more frames a second than this. With `None`, feedback with no `rate` gets 60, and the rest all you ask.
    pub fn set_max_fps(&mut self, max_fps: Option<f64>) {
        self.pacer.transport.max_fps = max_fps.filter(|fps| Script::FPS_RANGE.contains(fps));
    }
}

/// These are for the window, which loads other sketches and unsaved text, and takes reloads apart from drawing.
impl Live {
    pub(crate) fn playback(&self) -> &Playback {
        &self.player.playback
    }

    pub(crate) fn playback_mut(&mut self) -> &mut Playback {
        &mut self.player.playback
    }

    /// Returns what was last asked for.
    pub(crate) fn request(&self) -> &Request {
        self.reloader.request()
    }

    /// Asks for another version. If it is of another sketch, that starts afresh once it has loaded.
    pub(crate) fn load(&mut self, request: Request) {
        self.reloader.load(Request { picture_px: self.size_for_code(), ..request });
    }

    /// Asks for a version from another place that goes on with the running time, targets, past and parameters.
    pub(crate) fn load_as_same_sketch(&mut self, request: Request) {
        self.versions.rename(&request);
        self.load(request);
    }

    /// Takes the versions that have finished compiling.
    pub(crate) fn take_reloads(&mut self) -> Changes {
        let mut changes = Changes::default();
        while let Some(report) = self.reloader.poll() {
            self.take_report(report, &mut changes);
        }
        changes
    }

    /// Takes versions until what was last asked for has been answered.
    pub(crate) fn wait_for_load(&mut self) -> Changes {
        let mut changes = Changes::default();
        while self.versions.answered_ticket < Some(self.reloader.ticket())
            && let Some(report) = self.reloader.wait()
        {
            self.take_report(report, &mut changes);
        }
        changes
    }

    fn take_report(&mut self, report: Report, changes: &mut Changes) {
        let start_afresh = |playback: &mut Playback| {
            let outside_textures = playback.engine().feeds.outside.clone();
            *playback = Playback::new(playback.gpu().clone(), playback.wanted_px(), None);
            playback.set_outside_textures(outside_textures);
            playback.timeline.keep_history(self.history_bytes);
            self.pacer.transport.end_seek();
            self.pacer.transport.goal = None;
            self.pacer.transport.loop_secs = None;
            self.repainter = Repainter::default();
        };
        self.versions.take(report, self.reloader.request(), &mut self.player.playback, start_afresh, changes);
    }

    /// Carries on with a new device after the last was lost. Time and parameters are kept, and targets start again.
    pub(crate) fn replace_device(&mut self, gpu: Gpu) {
        self.reloader.use_device(gpu.clone());
        self.player = Player::around(self.playback().moved_to(gpu));
        self.player.playback.timeline.keep_history(self.history_bytes);
        self.versions.forget_failure();
        self.repainter = Repainter::default();
        self.pacer.transport.end_seek();
    }

    /// Asks for another size. One that the device refuses is among the errors until another is asked for.
    pub(crate) fn resize(&mut self, picture_px: [u32; 2]) {
        self.size_fault = self.player.playback.resize(picture_px).err();
    }

    /// A performance starts from the first frame, since what came before would be missing when it is played again.
    pub(crate) fn start_recording(&mut self, recorder: Recorder) {
        self.recording = RecordingOutput::On(recorder);
        self.player.playback.restart_from(InputState::default());
        self.pacer.transport.set_paused(false);
        self.pacer.transport.end_seek();
        self.pacer.transport.loop_secs = None;
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.versions.errors().chain(&self.size_fault)
    }

    pub(crate) fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.playback().warnings();
        warnings.extend_from_slice(&self.versions.unread_warnings);
        warnings.extend(self.pacer.sound.warning());
        warnings.extend(self.repainter.fault.clone());
        warnings
    }

    pub(crate) fn seeking(&self) -> Option<u32> {
        self.pacer.transport.seeking()
    }

    pub(crate) fn aim_at(&mut self, secs: f64, aim: Aim) {
        if !secs.is_finite() {
            return;
        }
        let Route { frame, goal } = Route::find(self.playback(), self.destination(), secs, aim);
        if let Some(frame) = frame {
            self.pacer.transport.mode = Mode::Seeking { frame, then_plays: !self.is_paused(), steps: 0 };
        }
        self.pacer.transport.goal = goal;
        self.versions.resume();
    }

    /// Returns the `iTime` that the sketch is on its way to, or is at.
    pub(crate) fn destination_secs(&self) -> f64 {
        let playback = self.playback();
        let sought = self.seeking().and_then(|frame| playback.timeline.history()?.moment_of(frame));
        let moment = sought.or(playback.moment());
        let playhead = moment.map(|moment| moment.playhead).unwrap_or_default();
        let clock_secs = match self.pacer.transport.goal {
            Some(Goal::Jump(sketch_secs)) => return sketch_secs,
            Some(Goal::Wind(clock_secs)) => clock_secs,
            None => moment.map_or(0.0, |moment| moment.time_secs),
        };
        playhead.sketch_secs(clock_secs, playback.plan().duration_secs)
    }

    pub(crate) fn speed(&self) -> f64 {
        self.pacer.clock.speed
    }

    pub(crate) fn has_wall_beat(&self) -> bool {
        self.pacer.wall_beat.is_some()
    }

    /// Keeps `iBeat` in step with a beat in the room.
    pub(crate) fn follow_beat(&mut self, beat: WallBeat) {
        self.pacer.wall_beat = Some(beat);
    }

    /// Returns the beat that the sketch has `now`, wherever that comes from.
    fn running_beat(&self, now: Instant) -> Option<WallBeat> {
        let music = self.playback().music();
        let drawn = WallBeat { at: now, beats: music.beats, bpm: music.bpm * self.speed() };
        self.pacer.wall_beat.or((music.bpm > 0.0).then_some(drawn))
    }

    pub(crate) fn loop_secs(&self) -> Option<[f64; 2]> {
        self.pacer.transport.loop_secs
    }

    pub(crate) fn take(&self) -> &Take {
        &self.pacer.take
    }

    pub(crate) fn playback_and_take(&mut self) -> (&mut Playback, &Take) {
        (&mut self.player.playback, &self.pacer.take)
    }

    /// Switches whether a change to a paused sketch paints its whole performance again.
    pub(crate) fn toggle_repainting(&mut self) {
        self.repainter.toggle(&mut self.player.playback, &mut self.pacer.take);
    }

    pub(crate) fn repaint_state(&self) -> RepaintState {
        self.repainter.state()
    }

    /// Has the next frame hear this time of its sounds, or with `None` its own `iTime`.
    pub(crate) fn set_sound_time(&mut self, time_secs: Option<f64>) {
        self.pacer.clock.sound_secs = time_secs;
    }

    pub(crate) fn is_muted(&self) -> bool {
        self.pacer.sound.is_muted
    }

    pub(crate) fn max_fps(&self) -> Option<f64> {
        self.pacer.transport.max_fps
    }

    pub(crate) fn frames_per_sec(&self) -> f64 {
        self.pacer.clock.frames_per_sec()
    }

    /// Returns how long the last change took from the save to the screen.
    pub(crate) fn reload_took(&self) -> Option<Duration> {
        self.reload_took
    }

    /// Returns when the change that the driver is compiling now was first seen.
    pub(crate) fn compiling_since(&self) -> Option<Instant> {
        self.versions.compiling_since()
    }

    /// Stops the clock and the sound and drops input, for a turn in which the caller will not tick.
    pub(crate) fn rest(&mut self) {
        self.player.take_actions();
        self.pacer.stand_still(&self.player.playback);
    }

    /// Goes on with a frame that is part drawn, or draws the next if it is due. Returns how soon to call again.
    pub(crate) fn tick(&mut self, now: Instant) -> Option<Duration> {
        let revision = self.playback().engine().revision();
        let deadline = Instant::now() + WORK_PER_TURN;
        let mut wait = None;
        if let Some(frame) = self.pacer.transport.seeking() {
            self.pacer.stand_still(&self.player.playback);
            // A failure in the past ends the journey there, and has been reported when it first happened.
            if self.player.playback.seek(frame, Some(deadline)).unwrap_or(true) {
                self.pacer.transport.end_seek();
            } else {
                return Some(Duration::ZERO);
            }
        } else if !self.playback().engine().is_busy() {
            wait = self.queue_what_is_due(now);
        }
        self.work(Some(deadline));
        while self.is_ready_to_wind() && Instant::now() < deadline {
            self.queue_what_is_due(now);
            self.work(Some(deadline));
        }
        let is_paused = self.is_paused();
        if self.repainter.work(&mut self.player.playback, &mut self.pacer.take, is_paused, deadline) {
            return Some(Duration::ZERO);
        }
        // A software driver stalls while it compiles, so only one variant is readied in a turn, and never during an edit.
        let is_at_rest =
            self.playback().is_settled() && self.versions.unshown_since.is_none() && self.compiling_since().is_none();
        if is_at_rest && self.player.playback.timeline.engine.warm_up_a_variant() {
            crate::shader::release_compiler_memory();
            wait = wait.or(Some(POLL_INTERVAL));
        }

        let engine = self.playback().engine();
        if engine.revision() != revision || engine.is_busy() || self.pacer.transport.is_on_its_way() {
            return Some(Duration::ZERO);
        }
        let is_expecting = engine.has_unread_reports() || self.compiling_since().is_some();
        wait.or(is_expecting.then_some(POLL_INTERVAL))
    }

    /// Draws what is queued, until soon after `deadline` or else to the end.
    pub(crate) fn work(&mut self, deadline: Option<Instant>) {
        while let Err(setback) = self.player.playback.work(deadline) {
            if self.playback().gpu().loss().is_some() {
                return;
            }
            self.versions.note_setback(&setback);
            if let Recovery::HaltedAfter(frame) = setback.recovery {
                self.pacer.transport.mode = Mode::Seeking { frame, then_plays: !self.is_paused(), steps: 0 };
            }
        }
    }

    /// This follows the presenting of a frame. `took` is how long the window spent on it.
    pub(crate) fn note_presented(&mut self, took: Duration) {
        let renderer = &mut self.player.playback.timeline.engine.renderer;
        renderer.note_caught_up();
        if took > SUSPICIOUS_TURN && self.versions.unshown_since.is_none() {
            renderer.forget_pace();
        }
        if !self.playback().is_settled() || self.playback().is_stale() {
            return;
        }
        if let Some(since) = self.versions.unshown_since.take() {
            self.reload_took = Some(since.elapsed());
        }
    }

    /// The frames on the way to a time are not shown, so a turn draws as many as it has time for.
    fn is_ready_to_wind(&self) -> bool {
        self.pacer.transport.goal.is_some() && self.seeking().is_none() && !self.playback().engine().is_busy()
    }

    /// Returns the frame that is shown, or that a seek is on its way to.
    fn destination(&self) -> u32 {
        self.pacer.transport.seeking().or(self.player.frame()).unwrap_or(0)
    }

    /// Queues a frame or a redraw if there is a reason for one. Returns how long a frame that is wanted must wait.
    fn queue_what_is_due(&mut self, now: Instant) -> Option<Duration> {
        if self.playback().has_moved_params() {
            self.versions.resume();
        }
        if self.versions.is_halted() || self.playback().plan().passes.is_empty() || self.awaits_code_for_size() {
            self.pacer.transport.goal = None;
            self.rest();
            return None;
        }
        match self.pacer.take_turn(&mut self.player, &mut self.recording, now) {
            Turn::Done => {}
            Turn::Wait(wait) => return Some(wait),
            Turn::SizeRefused(fault) => self.size_fault = Some(fault),
        }
        None
    }

    /// Returns the size to compile for. A paused painting keeps its size, even through an edit.
    fn size_for_code(&self) -> [u32; 2] {
        let playback = self.playback();
        if self.is_paused() && !playback.can_resize_losslessly() { playback.picture_px() } else { playback.wanted_px() }
    }

    /// A sketch with the picture's size written into its code is loaded again for a new size.
    fn awaits_code_for_size(&mut self) -> bool {
        let size_px = self.size_for_code();
        if self.playback().program().compiled_for_px.is_none_or(|compiled_px| compiled_px == size_px) {
            return false;
        }
        if self.request().picture_px != size_px {
            self.load(self.request().clone());
        }
        // If that load fails, the last good version goes on at the size that it has.
        self.versions.answered_ticket < Some(self.reloader.ticket())
    }
}
