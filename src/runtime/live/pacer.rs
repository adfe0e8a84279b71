//! Decides, turn by turn, whether a live sketch draws a new frame, draws its last frame again, or does nothing.

use std::time::{Duration, Instant};

use super::outputs::{RecordingOutput, SoundOutput};
use super::transport::{Mode, Transport};
use crate::base::diagnostic::Diagnostic;
use crate::runtime::input::FrameInput;
use crate::runtime::input::clock::LiveClock;
use crate::runtime::player::{Playback, Player};

/// This is what a turn came to.
pub enum Turn {
    /// Whatever was due has been queued, which may have been nothing.
    Done,
    /// A frame is wanted, but not for this long.
    Wait(Duration),
    /// A frame has been queued at the old size, because the device refused the new one.
    SizeRefused(Diagnostic),
}

/// The pacer moves a sketch's time with the wall clock, and keeps its sound in step.
pub struct Pacer {
    pub transport: Transport,
    pub clock: LiveClock,
    pub sound: SoundOutput,
}

impl Pacer {
    pub fn new() -> Self {
        Self { transport: Transport::new(), clock: LiveClock::default(), sound: SoundOutput::default() }
    }

    /// The time until the next frame does not count, and is silent.
    pub fn stand_still(&mut self, playback: &Playback) {
        self.clock.rest();
        self.sound.follow(playback, None);
    }

    /// Queues a frame or a redraw, if there is a reason for one.
    pub fn take_turn(&mut self, player: &mut Player, recording: &mut RecordingOutput, now: Instant) -> Turn {
        let has_change = player.playback.is_stale() || player.playback.has_moved_params() || player.has_actions();
        let playback = &mut player.playback;
        let is_wrong_size = playback.picture_px() != playback.wanted_px();
        let is_moving = !playback.is_still() || playback.params.has_pressed_trigger() || recording.is_on();

        if self.transport.mode == Mode::Playing && (has_change || is_wrong_size || is_moving) {
            if std::mem::take(&mut playback.is_being_read) && !has_change {
                return Turn::Wait(Duration::ZERO);
            }
            let wait = self.transport.claim_frame(now, playback.plan().counts_frames());
            // A save shows at once, whatever the frame rate.
            if !wait.is_zero() && !playback.is_stale() {
                return Turn::Wait(wait);
            }
            return self.queue_frame(player, recording, now);
        }

        self.stand_still(playback);
        if self.transport.take_step() || playback.moment().is_none() {
            return self.queue_frame(player, recording, now);
        }
        if has_change {
            queue_redraw(player, recording);
        }
        Turn::Done
    }

    fn queue_frame(&mut self, player: &mut Player, recording: &mut RecordingOutput, now: Instant) -> Turn {
        let actions = player.take_actions();
        let playback = &mut player.playback;
        let input = self.clock.tick(now, playback.moment(), &actions);
        recording.add(&input, &playback.params);
        if self.transport.mode == Mode::Playing {
            self.sound.follow(playback, Some(input.moment.time_secs));
        }
        match playback.queue_frame(&input, playback.affordable_steps()) {
            Ok(()) => Turn::Done,
            Err(fault) => Turn::SizeRefused(fault),
        }
    }
}

fn queue_redraw(player: &mut Player, recording: &mut RecordingOutput) {
    let actions = player.take_actions();
    if let Some(moment) = player.playback.moment() {
        // A press is only seen by the next frame, and is recorded with that.
        let mut params = player.playback.params.clone();
        params.release_triggers();
        recording.add(&FrameInput::at(moment, &actions), &params);
    }
    player.playback.queue_redraw(&actions);
}
