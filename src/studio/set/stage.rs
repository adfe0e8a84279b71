//! What the audience sees and hears: which sketches are on air, the blackout and the soundtrack.

use std::time::{Duration, Instant};

use super::fader::{Fader, Layer};
use super::member::Member;
use super::mixer::Mixer;
use super::soundtrack::Soundtrack;
use crate::runtime::render::{Gpu, Texture};

/// The speakers stop unless they are told the time about this often.
const SOUND_POLL: Duration = Duration::from_millis(200);

/// A sketch that goes on air as soon as it has a picture.
struct Pending {
    id: u64,
    fade: Duration,
}

/// This is all that the output was last drawn from, but for the pictures' texels.
#[derive(Default, PartialEq)]
struct Drawn {
    layers: Vec<Layer>,
    size_px: [u32; 2],
}

/// Only a sketch that has a picture goes on air, so the output is never dark unless it is blacked out.
#[derive(Default)]
pub struct Stage {
    pub fader: Fader,
    pub is_blacked_out: bool,
    pub is_muted: bool,
    pub soundtrack: Option<Soundtrack>,
    pending: Option<Pending>,
    mixer: Mixer,
    drawn: Drawn,
    /// This goes up whenever the output is drawn.
    pub revision: u64,
}

impl Stage {
    pub fn output(&self) -> Option<&Texture> {
        self.mixer.output()
    }

    pub fn cue(&mut self, id: u64, fade: Duration) {
        self.pending = Some(Pending { id, fade });
    }

    /// Returns the sketch that was last asked for, which may still be loading.
    pub fn wanted(&self) -> Option<u64> {
        self.pending.as_ref().map(|pending| pending.id).or(self.fader.on_air())
    }

    /// Moves the fade on, and starts one that has been waiting. Returns whether another sketch has gone on air.
    pub fn switch(&mut self, members: &mut [Member], now: Instant) -> bool {
        self.fader.advance(now);
        // A sketch that has failed must not go on air by itself when it is mended, long after it was asked for.
        self.pending.take_if(|pending| members.iter().all(|member| member.id != pending.id || member.is_broken()));
        if self.wanted().is_none()
            && let Some(first) = members.iter().find(|member| !member.is_broken())
        {
            self.cue(first.id, Duration::ZERO);
        }
        let is_ready = |member: &&mut Member| Some(member.id) == self.wanted() && member.has_picture();
        let Some(member) = members.iter_mut().find(is_ready) else { return false };
        let Some(Pending { id, fade }) = self.pending.take() else { return false };
        let was_on_air = self.fader.on_air();
        if was_on_air.is_some() {
            member.session.live.set_paused(false);
        }
        self.fader.go_to(id, fade, now);
        was_on_air != Some(id)
    }

    /// Lets only the sketch that is on air be heard. Returns how soon to call again.
    pub fn play_sound(&mut self, members: &mut [Member], now: Instant) -> Option<Duration> {
        let is_alone = members.len() == 1;
        let heard = members.iter().position(|member| is_alone || Some(member.id) == self.fader.on_air());
        if let Some(live) = heard.map(|index| &members[index].session.live) {
            if self.soundtrack.is_none() && !is_alone && live.request().audio.is_some() {
                self.soundtrack = Some(Soundtrack::starting_at(live.playback().time_secs()));
            }
            if let Some(soundtrack) = &mut self.soundtrack {
                soundtrack.follow(live, self.is_muted, now);
            }
        }
        self.soundtrack.take_if(|_| is_alone);
        for (index, member) in members.iter_mut().enumerate() {
            let live = &mut member.session.live;
            let soundtrack = self.soundtrack.as_ref().filter(|_| live.request().audio.is_some());
            live.set_sound_time(soundtrack.map(|soundtrack| soundtrack.time_secs));
            live.set_muted(self.is_muted || soundtrack.is_some() || heard != Some(index));
        }
        self.soundtrack.as_ref().is_some_and(Soundtrack::is_running).then_some(SOUND_POLL)
    }

    /// Draws the output if it would differ, and returns whether it did.
    pub fn draw(&mut self, gpu: &Gpu, members: &[Member], size_px: [u32; 2], has_new_texels: bool) -> bool {
        let layers = if self.is_blacked_out { &[] } else { self.fader.layers() };
        let drawn = Drawn { layers: layers.to_vec(), size_px };
        if drawn == self.drawn && (!has_new_texels || layers.is_empty()) {
            return false;
        }
        let picture_of = |id| members.iter().find(|member| member.id == id)?.picture.texture();
        let pictures: Vec<_> = layers.iter().filter_map(|layer| Some((picture_of(layer.id)?, layer.level))).collect();
        self.mixer.mix(gpu, &pictures, size_px);
        self.drawn = drawn;
        self.revision += 1;
        true
    }

    /// Lets go of all that is on the device.
    pub fn forget_pictures(&mut self) {
        self.mixer = Mixer::default();
        self.drawn = Drawn::default();
    }
}
