//! When the steps of a fixed-rate simulation fall.

use crate::runtime::input::{Moment, SAME_TIME_SECS, date_after};

#[derive(Clone, Copy, Debug, Default)]
pub struct Simulation {
    /// The rate, and the time and the number of a step at that rate, from which later ones are counted.
    anchor: Option<(f64, f64, u32)>,
    next_step: u32,
}

impl Simulation {
    /// The steps that are due by `frame`. Past `most`, the oldest are skipped.
    pub fn due(&mut self, frame: &Moment, rate: f64, most: u32) -> Vec<Moment> {
        if self.anchor.is_none() {
            self.next_step = frame.frame;
        }
        let anchor = self.anchor.filter(|(old_rate, ..)| *old_rate == rate);
        let (_, mut start_secs, first_step) = anchor.unwrap_or((rate, frame.time_secs, self.next_step));
        let reached = (((frame.time_secs - start_secs + SAME_TIME_SECS) * rate).floor() + 1.0) as u32;
        let behind = reached.saturating_sub(self.next_step - first_step);
        start_secs += f64::from(behind.saturating_sub(most)) / rate;
        self.anchor = Some((rate, start_secs, first_step));
        let steps = self.next_step..self.next_step + behind.min(most);
        self.next_step = steps.end;
        let moment = |step: u32| {
            let time_secs = start_secs + f64::from(step - first_step) / rate;
            Moment {
                frame: step,
                time_secs,
                delta_secs: 1.0 / rate,
                frames_per_sec: rate,
                date: date_after(frame.date, time_secs - frame.time_secs),
            }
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
        let (mut simulation, slow) = (Simulation::default(), Script { fps: 1.0, ..Default::default() });
        assert_eq!(simulation.due(&slow.frame(0).moment, 60.0, 4).len(), 1);
        let steps = simulation.due(&slow.frame(1).moment, 60.0, 4);
        assert_eq!(steps.iter().map(|step| step.frame).collect::<Vec<_>>(), [1, 2, 3, 4]);
        assert!((steps[3].time_secs - 1.0).abs() < 1e-9);
        let soon = Moment { time_secs: 1.0 + 1.0 / 60.0, ..slow.frame(2).moment };
        assert_eq!(simulation.due(&soon, 60.0, 4).len(), 1);
    }
}
