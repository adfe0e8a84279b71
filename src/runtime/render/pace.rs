//! How long a pass takes, and so how much of it to submit at once.
//!
//! A GPU cannot be interrupted. A pass of unknown or great cost is drawn in timed parts, between which the window can
//! answer input and a save can take over. A part is some units of the pass's work, such as rows.

/// One submission aims to take this long.
pub const SLICE_SECS: f64 = 0.025;
/// No part aims to take longer than this, which is half of what Windows allows before it resets the device.
const LONGEST_PART_SECS: f64 = 1.0;
/// A part aims to take this many times its overhead, so that parts add less than a fifth to a frame.
const OVERHEADS_PER_PART: f64 = 7.0;
const FASTEST_GROWTH: f64 = 4.0;

/// A sample is the time that some units of work took.
#[derive(Clone, Copy, Debug, Default)]
struct Sample {
    units: u32,
    secs: f64,
}

/// The pace is what has been measured of one pass.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pace {
    /// One layer of the pass took this long, without overheads, when it was last timed.
    pub layer_secs: Option<f64>,
    has_drawn: bool,
    /// This is absent while nothing is known of the cost.
    next_units: Option<u32>,
    /// Any part takes this long, however small: the wait for the GPU, and loading and storing the target.
    overhead_secs: Option<f64>,
    quickest_secs: Option<f64>,
    last: Option<Sample>,
    /// This sums the parts of the layer that is being drawn.
    layer_so_far: Sample,
    parts_so_far: u32,
}

impl Pace {
    /// Returns the time that a layer will take, if it is quick enough to be drawn whole and untimed.
    pub fn quick_layer_secs(&self) -> Option<f64> {
        self.layer_secs.filter(|secs| *secs < self.aim_secs())
    }

    /// Forgets the pass's cost, for when that may have changed by any amount.
    pub fn start_over(&mut self) {
        *self = Self {
            has_drawn: self.has_drawn,
            overhead_secs: self.overhead_secs,
            quickest_secs: self.quickest_secs,
            ..Self::default()
        };
    }

    /// Has the next part be of this size, and timed.
    #[cfg(test)]
    pub fn force_parts(&mut self, units: u32) {
        *self = Self { next_units: Some(units), ..Self::default() };
    }

    /// `first_units` is the size of a part when nothing is known.
    pub fn next_units(&self, first_units: u32) -> u32 {
        self.next_units.unwrap_or(first_units).max(1)
    }

    /// Notes that a part of `units` took `secs`. `least_units` is the smallest that a part can be.
    pub fn note_part(&mut self, units: u32, secs: f64, least_units: u32, is_whole_layer: bool) {
        // A software driver compiles during the first draw, so that says nothing of the pass.
        if !std::mem::replace(&mut self.has_drawn, true) {
            self.next_units = Some(units);
            // A pass that never changes is not drawn again, so for now this is all that will be known of it.
            if is_whole_layer {
                self.layer_secs = Some(secs);
            }
            return;
        }
        let sample = Sample { units, secs };
        self.layer_so_far.units += units;
        self.layer_so_far.secs += secs;
        self.parts_so_far += 1;
        self.estimate_overhead(sample);

        let growth = match self.overhead_secs {
            Some(overhead) => ((self.aim_secs() - overhead) / (secs - overhead).max(1e-6)).min(FASTEST_GROWTH),
            None if secs < SLICE_SECS / 2.0 => (SLICE_SECS / secs).min(FASTEST_GROWTH),
            // Only a part of another size can tell a slow pass from a slow round trip.
            None if units >= 2 * least_units => 0.5,
            None => 2.0,
        };
        let next_units = (f64::from(units) * growth) as u32;
        // A layer's last part is only what was left, so its being quick is no reason to shrink.
        self.next_units = if growth >= 1.0 { self.next_units.max(Some(next_units)) } else { Some(next_units) };
    }

    /// Notes that a layer of `units` has been drawn.
    pub fn note_layer(&mut self, units: u32) {
        let timed = std::mem::take(&mut self.layer_so_far);
        let overheads = self.overhead_secs.unwrap_or(0.0) * f64::from(std::mem::take(&mut self.parts_so_far));
        if timed.units > 0 {
            self.layer_secs = Some((timed.secs - overheads).max(0.0) * f64::from(units) / f64::from(timed.units));
        }
    }

    fn aim_secs(&self) -> f64 {
        (OVERHEADS_PER_PART * self.overhead_secs.unwrap_or(0.0)).clamp(SLICE_SECS, LONGEST_PART_SECS)
    }

    /// The line through two samples of different sizes says how long a part of no size would take.
    fn estimate_overhead(&mut self, sample: Sample) {
        let quickest_secs = self.quickest_secs.map_or(sample.secs, |secs| secs.min(sample.secs));
        self.quickest_secs = Some(quickest_secs);
        let Some(last) = self.last.replace(sample) else { return };
        let (small, large) = if last.units < sample.units { (last, sample) } else { (sample, last) };
        if 2 * u64::from(large.units) >= 3 * u64::from(small.units) {
            let secs_per_unit = (large.secs - small.secs).max(0.0) / f64::from(large.units - small.units);
            self.overhead_secs = Some(small.secs - secs_per_unit * f64::from(small.units));
        }
        // No part may aim to be all overhead, or none would ever grow.
        let most_secs = quickest_secs.min(LONGEST_PART_SECS / 2.0);
        self.overhead_secs = self.overhead_secs.map(|secs| secs.clamp(0.0, most_secs));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROWS: u32 = 1080;

    /// Draws a frame on an imagined GPU, and returns the time of each submission.
    fn frame(pace: &mut Pace, overhead_secs: f64, whole_secs: f64) -> Vec<f64> {
        if pace.quick_layer_secs().is_some() {
            return vec![overhead_secs + whole_secs];
        }
        let mut times = Vec::new();
        let mut done = 0;
        while done < ROWS {
            let rows = pace.next_units(4).next_multiple_of(2).min(ROWS - done);
            let secs = overhead_secs + whole_secs * f64::from(rows) / f64::from(ROWS);
            pace.note_part(rows, secs, 2, rows == ROWS);
            times.push(secs);
            done += rows;
        }
        pace.note_layer(ROWS);
        times
    }

    #[test]
    fn parts_stay_short_and_add_less_than_a_fifth_whatever_the_overhead() {
        for overhead_secs in [0.0001, 0.003, 0.026, 0.1] {
            for whole_secs in [0.001, 0.03, 0.2, 3.0, 30.0] {
                let mut pace = Pace::default();
                let first = frame(&mut pace, overhead_secs, whole_secs);
                let steady = frame(&mut pace, overhead_secs, whole_secs);
                let case = format!("{overhead_secs} s and {whole_secs} s");
                assert!(first.iter().chain(&steady).all(|secs| *secs < 1.0), "{case}: {first:?}");
                assert!(steady.iter().sum::<f64>() < 1.2 * (overhead_secs + whole_secs), "{case}: {steady:?}");
            }
        }
    }

    #[test]
    fn a_slow_pass_is_cut_into_parts_that_leave_the_window_answering() {
        let mut pace = Pace::default();
        frame(&mut pace, 0.0005, 3.0);
        assert!(frame(&mut pace, 0.0005, 3.0).iter().all(|secs| *secs < 1.5 * SLICE_SECS));
    }
}
