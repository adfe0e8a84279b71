//! How `iTime` follows the clock.
//!
//! The clock only runs forward, so events, trails and simulations never meet a jump. It is `iTime` alone that jumps to
//! a typed time, goes round a loop, and wraps at the sketch's `duration`.

use super::SAME_TIME_SECS;

/// The playhead turns a time on the clock into `iTime`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playhead {
    /// All the jumps so far have put `iTime` this far ahead of the clock.
    pub shift_secs: f64,
    /// After this time on the clock, `iTime` runs on past the duration. A loop blend needs to see what would come next.
    pub wraps_until_secs: f64,
}

impl Default for Playhead {
    fn default() -> Self {
        Self { shift_secs: 0.0, wraps_until_secs: f64::INFINITY }
    }
}

impl Playhead {
    /// Returns the playhead that gives `sketch_secs` at `clock_secs`.
    pub fn showing(sketch_secs: f64, clock_secs: f64) -> Self {
        Self { shift_secs: sketch_secs - clock_secs, ..Self::default() }
    }

    /// Returns `iTime` at a time on the clock.
    pub fn sketch_secs(self, clock_secs: f64, duration_secs: Option<f64>) -> f64 {
        let Some(duration_secs) = duration_secs else { return clock_secs + self.shift_secs };
        let wrapping_secs = clock_secs.min(self.wraps_until_secs);
        let shifted_secs = wrapping_secs + self.shift_secs;
        let laps = ((shifted_secs + SAME_TIME_SECS) / duration_secs).floor();
        (shifted_secs - laps * duration_secs).max(0.0) + (clock_secs - wrapping_secs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_wraps_on_the_frame_that_reaches_the_duration() {
        let at = |clock_secs| Playhead::default().sketch_secs(clock_secs, Some(0.1));
        assert_eq!([at(0.0), at(18.0 / 60.0), at(42.0 / 60.0)], [0.0; 3]);
        assert!((at(-0.025) - 0.075).abs() < 1e-12);
        let running_on = Playhead { wraps_until_secs: 15.0, ..Playhead::default() };
        assert_eq!([9.0, 17.0].map(|clock_secs| running_on.sketch_secs(clock_secs, Some(8.0))), [1.0, 9.0]);
    }
}
