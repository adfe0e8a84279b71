//! The sound that `--audio` gives a set. It has a clock of its own, so it plays on whichever sketch is on air.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use crate::media::Sound;
use crate::media::speaker::Speaker;
use crate::project::plan::SoundSource;
use crate::runtime::live::Live;
use crate::runtime::render::stamp;

/// The set's place in its sound, and the speakers that play it.
pub struct Soundtrack {
    pub time_secs: f64,
    /// The clock was last moved then. A pause forgets it.
    last_turn: Option<Instant>,
    /// This stands for the file's path. The sound is kept while a broken sketch has none to give.
    version: u64,
    sounds: Vec<Arc<dyn Sound>>,
    speaker: Option<Speaker>,
}

impl Soundtrack {
    pub fn starting_at(time_secs: f64) -> Self {
        Self { time_secs, last_turn: None, version: 0, sounds: Vec::new(), speaker: None }
    }

    pub fn is_running(&self) -> bool {
        self.last_turn.is_some()
    }

    /// Moves the clock on, unless the sketch that is on air has been paused, and plays that sketch's `--audio`.
    pub fn follow(&mut self, on_air: &Live, is_muted: bool, now: Instant) {
        let last_turn = std::mem::replace(&mut self.last_turn, (!on_air.is_paused()).then_some(now));
        if let Some(last_turn) = last_turn {
            self.time_secs += (now - last_turn).as_secs_f64();
        }
        let Some(path) = on_air.request().audio.as_deref().filter(|_| !is_muted) else {
            self.speaker = None;
            return;
        };
        self.take_sound(on_air, path);
        let time_secs = self.is_running().then_some(self.time_secs);
        self.speaker.get_or_insert_with(Speaker::open).follow(&self.sounds, self.version, time_secs, 1.0);
    }

    fn take_sound(&mut self, live: &Live, path: &Path) {
        if let Some(sound) = live.playback().engine().feeds.sounds.get(&SoundSource::File(path.to_owned())) {
            self.sounds = vec![sound.clone()];
            self.version = stamp(path);
        }
    }
}
