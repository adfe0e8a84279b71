//! Whether a live sketch is playing, and when its next frame is due.

use std::time::{Duration, Instant};

use super::cue::Goal;

/// An export has this frame rate by default, so feedback with no `rate` runs no faster unless that is asked for.
const USUAL_FPS: f64 = 60.0;
/// A display's frames do not come exactly on time, and one that is this early must not be skipped.
const EARLIEST: Duration = Duration::from_millis(4);

/// The mode is what the user has asked time to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Playing,
    /// This many single steps have been asked for and not yet taken.
    Paused {
        steps: u32,
    },
    /// The sketch is on its way to a frame in its history, and is then in the paused or the playing mode.
    Seeking {
        frame: u32,
        then_plays: bool,
        /// This many single steps are to be taken from there.
        steps: u32,
    },
}

/// The transport holds the mode, and keeps frames from coming faster than they should.
pub struct Transport {
    pub mode: Mode,
    /// The user has asked for no more frames a second than this.
    pub max_fps: Option<f64>,
    /// While it plays, `iTime` goes round between these two times.
    pub loop_secs: Option<[f64; 2]>,
    /// This comes before playing, and after any seek.
    pub goal: Option<Goal>,
    next_frame_at: Option<Instant>,
}

impl Transport {
    pub fn new() -> Self {
        Self { mode: Mode::Playing, max_fps: None, loop_secs: None, goal: None, next_frame_at: None }
    }

    pub fn is_paused(&self) -> bool {
        matches!(self.mode, Mode::Paused { .. } | Mode::Seeking { then_plays: false, .. })
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.goal = None;
        self.mode = match self.mode {
            Mode::Seeking { frame, .. } => Mode::Seeking { frame, then_plays: !is_paused, steps: 0 },
            _ if is_paused => Mode::Paused { steps: 0 },
            _ => Mode::Playing,
        };
    }

    pub fn seeking(&self) -> Option<u32> {
        match self.mode {
            Mode::Seeking { frame, .. } => Some(frame),
            _ => None,
        }
    }

    pub fn is_on_its_way(&self) -> bool {
        self.seeking().is_some() || self.goal.is_some()
    }

    pub fn end_seek(&mut self) {
        if let Mode::Seeking { then_plays, steps, .. } = self.mode {
            self.mode = if then_plays { Mode::Playing } else { Mode::Paused { steps } };
        }
    }

    pub fn ask_for_step(&mut self) {
        self.goal = None;
        self.mode = match self.mode {
            Mode::Paused { steps } => Mode::Paused { steps: steps + 1 },
            Mode::Playing => Mode::Paused { steps: 1 },
            Mode::Seeking { frame, steps, .. } => Mode::Seeking { frame, then_plays: false, steps: steps + 1 },
        };
    }

    /// Takes back a step that has been asked for and not yet taken. Returns whether there was one.
    pub fn cancel_step(&mut self) -> bool {
        match &mut self.mode {
            Mode::Paused { steps } | Mode::Seeking { steps, .. } if *steps > 0 => {
                *steps -= 1;
                true
            }
            _ => false,
        }
    }

    /// Returns whether a single step is due, and counts it as taken.
    pub fn take_step(&mut self) -> bool {
        self.seeking().is_none() && self.cancel_step()
    }

    /// Returns how long it is until the next frame may be drawn. If that is no time at all, the frame is counted.
    ///
    /// `counts_frames` says that the sketch runs faster when it is given more frames, so it gets `speed` times the usual.
    pub fn claim_frame(&mut self, now: Instant, counts_frames: bool, speed: f64) -> Duration {
        let fps = match self.max_fps {
            Some(max_fps) if counts_frames => max_fps * speed.min(1.0),
            Some(max_fps) => max_fps,
            None if counts_frames => USUAL_FPS * speed,
            None => return Duration::ZERO,
        };
        let period = Duration::from_secs_f64(1.0 / fps);
        let due = self.next_frame_at.unwrap_or(now).min(now + period);
        if due > now + EARLIEST.min(period / 4) {
            return due - now;
        }
        // Counting from when the frame was due keeps lateness out of the rate, but a stall is not made up for.
        self.next_frame_at = Some((due + period).max(now));
        Duration::ZERO
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames_in_ten_seconds(display_hz: u32, max_fps: Option<f64>, counts_frames: bool) -> usize {
        let mut transport = Transport { max_fps, ..Transport::new() };
        let start = Instant::now();
        let refreshes = (0..10 * display_hz).map(|refresh| start + Duration::from_secs(refresh.into()) / display_hz);
        refreshes.filter(|now| transport.claim_frame(*now, counts_frames, 1.0).is_zero()).count()
    }

    #[test]
    fn feedback_runs_at_an_exports_rate_on_any_display_unless_asked() {
        assert_eq!(frames_in_ten_seconds(60, None, true), 600);
        assert_eq!(frames_in_ten_seconds(144, None, true), 600);
        assert_eq!(frames_in_ten_seconds(144, Some(144.0), true), 1440);
        assert_eq!(frames_in_ten_seconds(144, None, false), 1440);
        assert_eq!(frames_in_ten_seconds(144, Some(10.0), false), 100);
    }
}
