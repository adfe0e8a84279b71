//! Gives each draw its music. The draw keeps that, so the past comes back as it was heard, even from a microphone.

use parking_lot::Mutex;

use super::MediaFeeds;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::media::Sound;
use crate::media::music::{Listener, Music};
use crate::project::plan::{Plan, SoundSource};
use crate::runtime::input::{Beat, Moment};
use crate::runtime::render::ParamValues;

/// Simulation steps and motion blur go back by less than this. Anything more is a jump.
const SMALL_STEP_SECS: f64 = 1.0;

/// An ear outlives the versions of a sketch, so that a save does not make it count every beat again.
#[derive(Default)]
pub struct Ear(Mutex<Attention>);

/// This is what an ear has been listening to.
#[derive(Default)]
struct Attention {
    listener: Listener,
    source: Option<SoundSource>,
    /// This changes whenever the sound does.
    version: u64,
    last_secs: f64,
    /// The listener's past is of a sound pass that has since been changed.
    has_old_past: bool,
    fault: Option<Diagnostic>,
}

impl Attention {
    /// A sound pass can change on every frame. What it has played stands, until time goes back.
    fn turn_to(&mut self, source: &SoundSource, version: u64, time_secs: f64) {
        let is_same_source = self.source.as_ref() == Some(source);
        let has_changed = version != self.version;
        let runs_on = time_secs >= SMALL_STEP_SECS.max(self.last_secs - SMALL_STEP_SECS);
        if has_changed && is_same_source && *source == SoundSource::Pass && runs_on {
            self.listener.forget_after(time_secs);
            self.has_old_past = true;
        } else if has_changed || !is_same_source || self.has_old_past && !runs_on {
            let listener = if *source == SoundSource::Microphone { Listener::live() } else { Listener::default() };
            *self = Self { listener, source: Some(source.clone()), ..Self::default() };
        }
        self.version = version;
        self.last_secs = time_secs;
    }

    fn listen(&mut self, sound: &dyn Sound, time_secs: f64, counts_beats: bool) -> Music {
        let recent = sound.recent();
        let (sound, time_secs) = match &recent {
            Some(_) if sound.device_fault().is_some() => return Music::default(),
            Some(recent) => (recent as &dyn Sound, recent.end_secs()),
            None => (sound, time_secs),
        };
        let heard =
            if counts_beats { self.listener.music(sound, time_secs) } else { self.listener.levels(sound, time_secs) };
        heard.unwrap_or_else(|fault| {
            self.fault = Some(fault);
            Music::default()
        })
    }
}

impl Ear {
    /// Says why a sound could not be heard.
    pub fn warning(&self) -> Option<Diagnostic> {
        let warning = Diagnostic { severity: Severity::Warning, ..self.0.lock().fault.clone()? };
        Some(warning.note("so the bands and the beat read as silence there"))
    }
}

/// This is an ear, with the sounds that it can be turned to.
#[derive(Clone, Copy)]
pub struct Hearing<'a> {
    pub ear: &'a Ear,
    pub feeds: &'a MediaFeeds,
}

impl Hearing<'_> {
    /// Returns the music at `moment`. A sound pass takes its parameters from `values`, and `given` is a tapped beat.
    pub fn music(self, plan: &Plan, moment: Moment, given: Option<Beat>, values: &ParamValues) -> Music {
        let Some(listening) = &plan.listening else { return Music::default() };
        let time_secs = moment.sound_secs(plan.duration_secs);
        let mut music = Music::default();
        if let Some(source) = &listening.sound {
            let mix = self.feeds.mix(std::iter::once(source), values);
            if let Some(sound) = mix.sounds.first() {
                let mut attention = self.ear.0.lock();
                let is_live = *source == SoundSource::Microphone;
                attention.turn_to(source, mix.version, if is_live { 0.0 } else { time_secs });
                music = attention.listen(&**sound, time_secs, listening.counts_beats && given.is_none());
            }
        }
        match (given, listening.bpm) {
            (Some(beat), _) => music.with_beat(beat.beats_at(moment.time_secs), beat.bpm),
            (None, Some(bpm)) => music.with_beat(time_secs * bpm / 60.0, bpm),
            (None, None) => music,
        }
    }
}
