//! Decides when the window next has a turn. It is told the time, and knows nothing of windows.

use std::time::{Duration, Instant};

/// The display paces a hardware driver, so this only keeps a window with nothing to wait for from spinning.
const HARDWARE_FRAME: Duration = Duration::from_millis(2);
/// Nothing paces a software driver, or a window that is not shown, and either would take all of the machine.
const UNPACED_FRAME: Duration = Duration::from_micros(16_667);
/// A redraw that is this late is not coming. Wayland sends none to a covered window, and does not say so.
const LONGEST_WAIT_FOR_REDRAW: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Redraw {
    NotAsked,
    /// The next turn waits, so that frames are drawn no faster than they are shown.
    AskedAt(Instant),
}

/// The times at which the window has something to do.
pub struct Pacer {
    is_software: bool,
    /// The system has said that the window cannot be seen.
    pub is_occluded: bool,
    redraw: Redraw,
    last_frame: Option<Instant>,
    wanted: Option<Instant>,
    is_urgent: bool,
}

impl Pacer {
    /// The first turn is due at once.
    pub fn new(is_software: bool) -> Self {
        Self {
            is_software,
            is_occluded: false,
            redraw: Redraw::NotAsked,
            last_frame: None,
            wanted: None,
            is_urgent: true,
        }
    }

    /// Asks for a turn at `time`, or as soon after it as the frame rate allows.
    pub fn want(&mut self, time: Instant) {
        self.wanted = Some(self.wanted.map_or(time, |wanted| wanted.min(time)));
    }

    /// Asks for a turn at once, whatever the frame rate.
    pub fn hurry(&mut self) {
        self.is_urgent = true;
    }

    /// Says whether what is drawn now is likely to be seen.
    pub fn is_shown(&self, now: Instant) -> bool {
        let is_overdue = matches!(self.redraw, Redraw::AskedAt(asked) if now >= asked + LONGEST_WAIT_FOR_REDRAW);
        !self.is_occluded && !is_overdue
    }

    /// Returns when the next turn is due, or `None` if nothing is wanted.
    pub fn due(&self, now: Instant) -> Option<Instant> {
        if self.is_urgent {
            return Some(now);
        }
        let mut due = self.wanted?;
        if let Some(last_frame) = self.last_frame {
            let is_paced = !self.is_software && self.is_shown(now);
            due = due.max(last_frame + if is_paced { HARDWARE_FRAME } else { UNPACED_FRAME });
        }
        if let Redraw::AskedAt(asked) = self.redraw {
            due = due.max(asked + LONGEST_WAIT_FOR_REDRAW);
        }
        Some(due)
    }

    /// Starts a turn, and returns the time to count it from.
    ///
    /// That is when it was due, if it is nearly on time, which keeps the lateness of waking out of the frame rate.
    pub fn begin_turn(&mut self, now: Instant) -> Instant {
        let due = self.due(now).filter(|due| *due <= now && now - *due < HARDWARE_FRAME);
        self.wanted = None;
        self.is_urgent = false;
        due.unwrap_or(now)
    }

    /// Notes that the turn that began at `began` drew a frame. A turn that draws none does not delay the next.
    pub fn note_frame(&mut self, began: Instant) {
        self.last_frame = Some(began);
    }

    pub fn note_redraw_asked(&mut self, now: Instant) {
        if self.redraw == Redraw::NotAsked {
            self.redraw = Redraw::AskedAt(now);
        }
    }

    pub fn note_redraw_came(&mut self) {
        self.redraw = Redraw::NotAsked;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays a sketch that always wants another frame, for a second. `refresh` is how soon the system sends a redraw.
    fn frames_in_a_second(mut pacer: Pacer, refresh: Option<Duration>) -> usize {
        let start = Instant::now();
        let mut now = start;
        let mut frames = 0;
        while now < start + Duration::from_secs(1) {
            let began = pacer.begin_turn(now);
            frames += 1;
            pacer.note_frame(began);
            pacer.want(now);
            if pacer.is_shown(now) {
                pacer.note_redraw_asked(now);
            }
            if let Some(refresh) = refresh {
                now += refresh;
                pacer.note_redraw_came();
            }
            while let Some(due) = pacer.due(now).filter(|due| *due > now) {
                now = due;
            }
        }
        frames
    }

    #[test]
    fn the_display_paces_hardware_and_the_clock_paces_software() {
        let refresh = Some(Duration::from_millis(5));
        assert_eq!(frames_in_a_second(Pacer::new(false), refresh), 200);
        assert_eq!(frames_in_a_second(Pacer::new(true), refresh), 60);
    }

    #[test]
    fn a_window_that_gets_no_redraws_keeps_playing() {
        assert_eq!(frames_in_a_second(Pacer::new(false), None), 55);
        assert_eq!(frames_in_a_second(Pacer { is_occluded: true, ..Pacer::new(false) }, None), 60);
    }
}
