//! When the steps of a fixed-rate simulation fall.

use crate::runtime::input::{Moment, SAME_TIME_SECS, StepLimit, date_after};

/// An anchor is one step at one rate, from which the times of later steps are counted.
#[derive(Clone, Copy, Debug)]
struct Anchor {
    rate: f64,
    time_secs: f64,
    step: u32,
}

/// This is how far a simulation has got.
#[derive(Clone, Copy, Debug, Default)]
pub struct Simulation {
    anchor: Option<Anchor>,
    next_step: u32,
}

impl Simulation {
    /// Returns the steps that are due by `frame`. Past the limit, the time of the oldest is dropped.
    pub fn due(&mut self, frame: &Moment, rate: f64, limit: StepLimit) -> Vec<Moment> {
        let mut anchor = match self.anchor {
            Some(anchor) if anchor.rate == rate => anchor,
            Some(_) => Anchor { rate, time_secs: frame.time_secs, step: self.next_step },
            None => {
                self.next_step = frame.frame;
                Anchor { rate, time_secs: frame.time_secs, step: frame.frame }
            }
        };
        let reached = (((frame.time_secs - anchor.time_secs + SAME_TIME_SECS) * rate).floor() + 1.0) as u32;
        let behind = reached.saturating_sub(self.next_step - anchor.step);
        let taken = match limit {
            StepLimit::None => behind,
            StepLimit::PerFrame(most) => behind.min(most),
        };
        anchor.time_secs += f64::from(behind - taken) / rate;
        self.anchor = Some(anchor);

        let steps = self.next_step..self.next_step + taken;
        self.next_step = steps.end;
        let moment = |step: u32| {
            let time_secs = anchor.time_secs + f64::from(step - anchor.step) / rate;
            let date = date_after(frame.date, time_secs - frame.time_secs);
            Moment { frame: step, time_secs, delta_secs: 1.0 / rate, frames_per_sec: rate, date, ..*frame }
        };
        steps.map(moment).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::input::clock::Script;

    #[test]
    fn a_capped_simulation_drops_time_and_does_not_catch_up() {
        let mut simulation = Simulation::default();
        let slow = Script { fps: 1.0, ..Default::default() };
        let limit = StepLimit::PerFrame(4);
        assert_eq!(simulation.due(&slow.frame(0).moment, 60.0, limit).len(), 1);
        let steps = simulation.due(&slow.frame(1).moment, 60.0, limit);
        assert_eq!(steps.iter().map(|step| step.frame).collect::<Vec<_>>(), [1, 2, 3, 4]);
        assert!((steps[3].time_secs - 1.0).abs() < 1e-9);
        let soon = Moment { time_secs: 1.0 + 1.0 / 60.0, ..slow.frame(2).moment };
        assert_eq!(simulation.due(&soon, 60.0, limit).len(), 1);
    }
}
