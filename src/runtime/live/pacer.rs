//! Decides, turn by turn, whether a live sketch draws a new frame, draws its last frame again, or does nothing.

use std::time::{Duration, Instant};

use super::cue::{self, Goal};
use super::outputs::{RecordingOutput, SoundOutput};
use super::transport::{Mode, Transport};
use crate::base::diagnostic::Diagnostic;
use crate::runtime::input::clock::LiveClock;
use crate::runtime::input::take::Take;
use crate::runtime::input::taps::Taps;
use crate::runtime::input::{Action, Event, FrameInput, Playhead, WallBeat};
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
    pub take: Take,
    /// The sketch's beat is kept in step with this.
    pub wall_beat: Option<WallBeat>,
    pub taps: Taps,
    /// The sketch has been given a beat from the wall clock, which its history may still have.
    has_given_beat: bool,
}

impl Pacer {
    pub fn new() -> Self {
        Self {
            transport: Transport::new(),
            clock: LiveClock::default(),
            sound: SoundOutput::default(),
            take: Take::default(),
            wall_beat: None,
            taps: Taps::default(),
            has_given_beat: false,
        }
    }

    /// The time until the next frame does not count, and is silent.
    pub fn stand_still(&mut self, playback: &Playback) {
        self.clock.rest();
        self.sound.follow(playback, None, self.clock.speed);
    }

    /// Queues a frame or a redraw, if there is a reason for one.
    pub fn take_turn(&mut self, player: &mut Player, recording: &mut RecordingOutput, now: Instant) -> Turn {
        if let Some(goal) = self.transport.goal.take()
            && let Some(turn) = self.move_towards(goal, player, recording)
        {
            return turn;
        }
        let has_change = player.playback.is_stale() || player.playback.has_moved_params() || player.has_actions();
        let playback = &mut player.playback;
        let is_wrong_size = playback.picture_px() != playback.wanted_px();
        let is_moving = !playback.is_still() || playback.params.has_pressed_trigger() || recording.is_on();

        if self.transport.mode == Mode::Playing && (has_change || is_wrong_size || is_moving) {
            if std::mem::take(&mut playback.is_being_read) && !has_change {
                return Turn::Wait(Duration::ZERO);
            }
            let wait = self.transport.claim_frame(now, playback.plan().counts_frames(), self.clock.speed);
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
            self.queue_redraw(player, recording);
        }
        Turn::Done
    }

    /// Queues the next frame on the way to `goal`. Returns `None` if that has been reached.
    fn move_towards(&mut self, goal: Goal, player: &mut Player, recording: &mut RecordingOutput) -> Option<Turn> {
        let last = player.playback.moment();
        let mut input = self.clock.step(last, goal.next_delta_secs(last)?, &player.take_actions());
        match goal {
            Goal::Jump(sketch_secs) => input.moment.playhead = Playhead::showing(sketch_secs, input.moment.time_secs),
            Goal::Wind(_) => self.transport.goal = Some(goal),
        }
        self.stand_still(&player.playback);
        Some(self.queue_input(&input, &mut player.playback, recording))
    }

    fn queue_frame(&mut self, player: &mut Player, recording: &mut RecordingOutput, now: Instant) -> Turn {
        let actions = player.take_actions();
        let playback = &mut player.playback;
        let duration_secs = playback.plan().duration_secs;
        let mut input = self.clock.tick(now, playback.moment(), &actions);
        input.step_limit = playback.affordable_steps(self.clock.speed);
        if self.transport.mode == Mode::Playing {
            if let Some((range, last)) = self.transport.loop_secs.zip(playback.moment()) {
                input.moment.playhead = cue::looped(&input.moment, &last, range, duration_secs);
            }
            self.sound.follow(playback, Some(input.moment.sketch_secs(duration_secs)), self.clock.speed);
        }
        self.keep_the_beat(&mut input, playback, now);
        self.queue_input(&input, playback, recording)
    }

    /// The beat goes into the frame's input, so that the history, an export and a recording all have it.
    fn keep_the_beat(&mut self, input: &mut FrameInput, playback: &Playback, now: Instant) {
        let running = playback.engine().input.schedule.beat;
        if let Some(wall_beat) = self.wall_beat {
            self.has_given_beat = true;
            input.events.extend(wall_beat.correction(running, input.moment, now, self.clock.speed));
        } else if self.has_given_beat && running.is_some() {
            let action = Action::Tempo { bpm: 0.0, beats: 0.0 };
            input.events.push(Event { time_secs: input.moment.time_secs, action });
        }
    }

    fn queue_input(&mut self, input: &FrameInput, playback: &mut Playback, recording: &mut RecordingOutput) -> Turn {
        recording.add(input, &playback.params);
        self.take.add_frame(input, &playback.params, playback.engine().input.devices());
        match playback.queue_frame(input) {
            Ok(()) => Turn::Done,
            Err(fault) => Turn::SizeRefused(fault),
        }
    }

    fn queue_redraw(&mut self, player: &mut Player, recording: &mut RecordingOutput) {
        let actions = player.take_actions();
        if let Some(moment) = player.playback.moment() {
            // A press is only seen by the next frame, and is recorded with that.
            let mut params = player.playback.params.clone();
            params.release_triggers();
            let input = FrameInput::at(moment, &actions);
            recording.add(&input, &params);
            self.take.add_to_frame(moment.frame, &input.events);
        }
        player.playback.queue_redraw(&actions);
    }
}
