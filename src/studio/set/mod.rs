//! The set: the sketches that are open, of which one is on air and one, perhaps another, is in the panels.
//!
//! - Each sketch is a whole [`Session`], with its own unsaved work and journal, so switching never asks and never loses.
//! - The output is made only of whole pictures. A sketch that has none cannot go on air, and a fault keeps its last.
//! - Controllers play the sketch that is on air, but a tempo is for them all.
//! - A sketch that is alone is a set of one, and until it has an output none of this costs anything.

mod cues;
mod fader;
mod member;
mod mixer;
mod soundtrack;
mod stage;

use std::time::{Duration, Instant};

pub use cues::CueButton;
pub use mixer::fit;

use crate::base::diagnostic::Diagnostic;
use crate::project::load::Request;
use crate::runtime::inspect::PlaneRef;
use crate::runtime::render::{Gpu, Plane};
use crate::studio::control::Signal;
use crate::studio::session::{Session, SharedControllers};
use crate::studio::ui::{Command, Cue, OutputPlace, PanelOutput, SetCommand, SetMember, SetState, Transition};
use cues::Cues;
use member::Member;
use mixer::LastPicture;
use stage::Stage;

/// Each sketch has threads, watches and targets of its own.
pub const MOST_SKETCHES: usize = 64;
/// After the sketches that are off air have taken longer than this, they wait as long again, to leave the output time.
const LONG_TURN: Duration = Duration::from_millis(8);

/// Makes the session of a further sketch.
pub type OpenSession = Box<dyn Fn(Request, Gpu) -> Session>;

/// What a set is made of, besides its first sketch.
pub struct SetParts {
    pub open_session: OpenSession,
    pub controllers: SharedControllers,
    pub cue_buttons: Vec<CueButton>,
    pub fade_secs: f64,
    pub window_px: [u32; 2],
}

/// What the set knows of the windows, which the caller keeps up to date.
#[derive(Default)]
pub struct Screens {
    pub main_px: [u32; 2],
    /// The output window is open, and has this size.
    pub output_px: Option<[u32; 2]>,
    pub monitors: Vec<String>,
    /// The user has asked for this place for the output window, or with `None` for it to close.
    pub wanted_output: Option<Option<OutputPlace>>,
}

impl Screens {
    /// Pictures are made for the audience's screen, if there is one.
    fn picture_px(&self) -> [u32; 2] {
        self.output_px.unwrap_or(self.main_px).map(|side| side.max(1))
    }
}

/// The open sketches, and the output that is made of them.
pub struct Set {
    members: Vec<Member>,
    edited: usize,
    next_id: u64,
    pub screens: Screens,
    /// The panels go with the next switch if they show what is on air. The caller says no while they are in use.
    pub may_follow: bool,
    stage: Stage,
    fade: Duration,
    cues: Cues,
    controllers: SharedControllers,
    open_session: OpenSession,
    off_air_waits_until: Option<Instant>,
    has_news: bool,
}

impl Set {
    pub fn new(first: Session, parts: SetParts) -> Self {
        let mut stage = Stage::default();
        stage.is_muted = first.live.is_muted();
        let mut set = Self {
            members: vec![Member::seen(0, first)],
            edited: 0,
            next_id: 1,
            screens: Screens { main_px: parts.window_px, ..Screens::default() },
            may_follow: true,
            stage,
            fade: SetState::fade_length(parts.fade_secs),
            cues: Cues(parts.cue_buttons),
            controllers: parts.controllers,
            open_session: parts.open_session,
            off_air_waits_until: None,
            has_news: false,
        };
        if set.cues.needs_midi() {
            let outcome = set.controllers.borrow_mut().listen_for_midi();
            set.complain_of(outcome);
        }
        set
    }

    /// Returns the session that the panels show.
    pub fn edited(&self) -> &Session {
        &self.members[self.edited].session
    }

    pub fn edited_mut(&mut self) -> &mut Session {
        &mut self.members[self.edited].session
    }

    pub fn edited_id(&self) -> u64 {
        self.members[self.edited].id
    }

    pub fn gpu(&self) -> &Gpu {
        self.edited().live.playback().gpu()
    }

    pub fn is_muted(&self) -> bool {
        self.stage.is_muted
    }

    /// Returns a number that changes whenever the output does.
    pub fn output_revision(&self) -> u64 {
        self.stage.revision
    }

    pub fn has_news(&self) -> bool {
        self.has_news || self.edited().has_news()
    }

    fn is_show(&self) -> bool {
        self.members.len() > 1 || self.screens.output_px.is_some() || self.stage.is_blacked_out
    }

    fn index_of(&self, id: Option<u64>) -> Option<usize> {
        self.members.iter().position(|member| Some(member.id) == id)
    }

    pub fn state(&self) -> SetState {
        let fader = &self.stage.fader;
        SetState {
            members: self.members.iter().map(|member| member.state(fader.level(member.id).unwrap_or(0.0))).collect(),
            edited: self.edited,
            on_air: self.index_of(fader.on_air()),
            fade_secs: self.fade.as_secs_f64(),
            is_blacked_out: self.stage.is_blacked_out,
            soundtrack_secs: self.stage.soundtrack.as_ref().map(|soundtrack| soundtrack.time_secs),
            output_px: self.stage.output().map(|output| output.plane(0, 0).size_px()),
            has_output_window: self.screens.output_px.is_some(),
            monitors: self.screens.monitors.clone(),
        }
    }

    /// Returns the texels of the output or of a sketch's last picture, if `plane` names one of those.
    pub fn plane(&self, plane: &PlaneRef) -> Option<Plane> {
        let texture = if *plane == SetState::output_plane() {
            self.stage.output()
        } else {
            self.members.iter().find(|member| *plane == SetMember::plane(member.id))?.picture.texture()
        };
        Some(texture?.plane(0, 0))
    }

    /// Loads another sketch, which then stands by.
    pub fn add(&mut self, request: Request) -> Result<(), Diagnostic> {
        if self.members.len() >= MOST_SKETCHES {
            return Err(Diagnostic::error(format!("a set may have {MOST_SKETCHES} sketches at most")));
        }
        let mut session = (self.open_session)(request.clone(), self.gpu().clone());
        // Work from an earlier run is offered with its own sketch, and must not take the place of another.
        session.keep_leftovers(|left| left.is_opened_by(&request));
        self.members[0].session.keep_leftovers(|left| !left.is_opened_by(&request));
        let mut member = Member::seen(self.next_id, session);
        member.set_seen(false);
        self.members.push(member);
        self.next_id += 1;
        // A program change picks a sketch, but a set is of use without MIDI too.
        _ = self.controllers.borrow_mut().listen_for_midi();
        Ok(())
    }

    fn remove(&mut self, index: usize) -> Result<(), Diagnostic> {
        let member = self.member(index)?;
        let refuse = |reason| Diagnostic::error(format!("cannot remove {}: {reason}", member.session.title()));
        if self.stage.fader.level(member.id).is_some() || self.members.len() == 1 {
            return Err(refuse("it is on air"));
        }
        if member.session.has_unsaved_work() {
            return Err(refuse("it has unsaved work"));
        }
        let edited_id = self.edited_id();
        self.members.remove(index).session.close();
        self.edited = self.index_of(Some(edited_id)).or(self.index_of(self.stage.wanted())).unwrap_or(0);
        Ok(())
    }

    fn member(&self, index: usize) -> Result<&Member, Diagnostic> {
        let missing = || Diagnostic::error(format!("the set has no sketch {}", index.saturating_add(1)));
        self.members.get(index).ok_or_else(missing)
    }

    /// Finds the sketch that `cue` means. A step counts from `from`, and passes over those that are not `suitable`.
    fn find(&self, cue: Cue, from: usize, suitable: impl Fn(&Member) -> bool) -> usize {
        let count = self.members.len();
        let step = match cue {
            Cue::Index(index) => return index,
            Cue::Edited => return self.edited,
            Cue::Next => 1,
            Cue::Previous => count - 1,
        };
        let mut others = (1..count).map(|steps| (from + steps * step) % count);
        others.find(|index| suitable(&self.members[*index])).unwrap_or(from)
    }

    fn play(&mut self, cue: Cue, transition: Transition) -> Result<(), Diagnostic> {
        let from = self.index_of(self.stage.wanted()).unwrap_or(self.edited);
        let member = self.member(self.find(cue, from, |member| !member.is_broken()))?;
        if member.is_broken() {
            return Err(Diagnostic::error(format!("{} has an error, so it stays off air", member.session.title())));
        }
        let length = match transition {
            Transition::Cut => Duration::ZERO,
            Transition::Fade => self.fade,
            Transition::FadeFor(length) => length,
        };
        self.stage.cue(member.id, length);
        Ok(())
    }

    pub fn obey(&mut self, command: SetCommand) {
        let outcome = self.try_to_obey(command);
        self.complain_of(outcome);
        self.has_news = true;
    }

    fn complain_of(&mut self, outcome: Result<(), Diagnostic>) {
        if let Err(fault) = outcome {
            self.edited_mut().complain(fault);
        }
    }

    fn try_to_obey(&mut self, command: SetCommand) -> Result<(), Diagnostic> {
        match command {
            SetCommand::Play(cue, transition) => self.play(cue, transition)?,
            SetCommand::Edit(cue) => {
                let index = self.find(cue, self.edited, |_| true);
                self.member(index)?;
                self.edited = index;
            }
            SetCommand::SetFadeSecs(secs) => self.fade = SetState::fade_length(secs),
            SetCommand::SetBlackout(is_on) => self.stage.is_blacked_out = is_on,
            SetCommand::ToggleBlackout => self.stage.is_blacked_out ^= true,
            SetCommand::RewindSoundtrack => {
                if let Some(soundtrack) = &mut self.stage.soundtrack {
                    soundtrack.time_secs = 0.0;
                }
            }
            SetCommand::Add(place) => self.add(self.edited().request_for(place))?,
            SetCommand::Remove(index) => self.remove(index)?,
            SetCommand::PlaceOutput(place) => self.screens.wanted_output = Some(place),
        }
        Ok(())
    }

    /// Does what the panels asked when they were shown the edited session.
    pub fn take_output(&mut self, mut output: PanelOutput) {
        self.has_news = false;
        for _ in output.commands.extract_if(.., |command| *command == Command::ToggleMute) {
            self.stage.is_muted ^= true;
            self.has_news = true;
        }
        let commands = std::mem::take(&mut output.set_commands);
        self.edited_mut().take_output(output);
        self.go_on_quitting();
        for command in commands {
            self.obey(command);
        }
    }

    pub fn quit(&mut self) {
        self.edited_mut().obey(Command::Quit);
        self.go_on_quitting();
    }

    /// Once one sketch has been left, the next that has unsaved work is asked about. Staying there keeps them all.
    fn go_on_quitting(&mut self) {
        while self.edited().has_ended()
            && let Some(index) = self.members.iter().position(|member| member.session.has_unsaved_work())
            && index != self.edited
        {
            self.edited_mut().stay();
            self.edited = index;
            self.edited_mut().obey(Command::Quit);
        }
    }

    /// Takes the versions that have finished compiling, and returns whether there was one.
    pub fn take_reloads(&mut self) -> bool {
        let mut has_reloaded = false;
        for member in &mut self.members {
            has_reloaded |= member.session.take_reloads();
        }
        self.has_news |= has_reloaded && self.is_show();
        has_reloaded
    }

    /// Takes what has come from MIDI and OSC.
    pub fn take_signals(&mut self) {
        let signals = self.controllers.borrow().take_signals();
        self.route(signals);
    }

    /// Obeys the signals that are the set's own, and gives the rest to the sketch that they are for.
    pub fn route(&mut self, signals: Vec<Signal>) {
        let mut routed: Vec<Vec<Signal>> = vec![Vec::new(); self.members.len()];
        for signal in signals {
            if let Some(commands) = self.cues.commands_for(&signal) {
                for command in commands {
                    self.obey(command);
                }
            } else if signal.as_clock().is_some() || signal.control.starts_with("/tempo") {
                for signals in &mut routed {
                    signals.push(signal.clone());
                }
            } else if self.edited().is_learning() {
                routed[self.edited].push(signal);
            } else {
                routed[self.index_of(self.stage.wanted()).unwrap_or(self.edited)].push(signal);
            }
        }
        for (member, signals) in self.members.iter_mut().zip(routed) {
            member.session.take_signals(&signals);
        }
    }

    /// Draws whatever is due of each sketch, and then the output. Returns how soon to call again.
    pub fn advance(&mut self, now: Instant) -> Option<Duration> {
        self.switch(now);
        let mut waits = vec![self.stage.play_sound(&mut self.members, now)];
        let picture_px = self.screens.picture_px();
        for member in &mut self.members {
            member.session.set_window_size(picture_px);
        }
        if !self.is_show() {
            self.members[0].set_seen(true);
            self.forget_pictures();
            return self.edited_mut().advance(now);
        }

        let mut has_new_texels = false;
        let mut off_air_took = Duration::ZERO;
        let off_air_wait = self.off_air_waits_until.and_then(|until| until.checked_duration_since(Instant::now()));
        for (index, member) in self.members.iter_mut().enumerate() {
            let is_on_air = self.stage.fader.level(member.id).is_some();
            member.set_seen(is_on_air || index == self.edited);
            if !is_on_air && off_air_wait.is_some() {
                continue;
            }
            let began = Instant::now();
            waits.push(member.session.advance(now));
            let is_new = member.picture.update(&member.session.live);
            self.has_news |= is_new;
            if is_on_air {
                has_new_texels |= is_new;
            } else {
                off_air_took += began.elapsed();
            }
        }
        if off_air_took > LONG_TURN {
            self.off_air_waits_until = Some(Instant::now() + off_air_took);
        }
        waits.push(off_air_wait);

        // A sketch that was waited for may have drawn its first picture just now.
        if self.switch(now) {
            waits.push(Some(Duration::ZERO));
        }
        let gpu = self.gpu().clone();
        self.has_news |= self.stage.draw(&gpu, &self.members, picture_px, has_new_texels);
        if self.stage.fader.is_fading() {
            let max_fps = self.edited().live.max_fps();
            waits.push(Some(max_fps.map_or(Duration::ZERO, |fps| Duration::from_secs_f64(1.0 / fps))));
        }
        waits.into_iter().flatten().min()
    }

    /// Returns whether another sketch has gone on air.
    fn switch(&mut self, now: Instant) -> bool {
        let showed_on_air = self.stage.fader.on_air().is_none_or(|id| id == self.edited_id());
        let is_first = self.stage.fader.on_air().is_none();
        if !self.stage.switch(&mut self.members, now) {
            return false;
        }
        // If the first sketch is broken, the panels stay to show why.
        if showed_on_air && self.may_follow && !is_first {
            self.edited = self.index_of(self.stage.fader.on_air()).unwrap_or(self.edited);
        }
        self.has_news = true;
        true
    }

    /// This follows the presenting of a frame. `took` is how long the window spent on it.
    pub fn note_presented(&mut self, took: Duration) {
        for member in &mut self.members {
            member.session.live.note_presented(took);
        }
    }

    fn forget_pictures(&mut self) {
        self.stage.forget_pictures();
        for member in &mut self.members {
            member.picture = LastPicture::default();
        }
    }

    /// Carries on with a new device after the last was lost.
    pub fn replace_device(&mut self, gpu: &Gpu) {
        self.forget_pictures();
        for member in &mut self.members {
            member.session.replace_device(gpu.clone());
        }
    }

    pub fn close(self) {
        for member in self.members {
            member.session.close();
        }
    }
}
