//! How long a pass takes, and so how much of it to submit at once.
//!
//! A GPU cannot be interrupted. A pass of unknown or great cost is drawn in timed strips, between which the
//! window can answer input and a save can take over.

/// What one submission aims to take.
pub const SLICE_SECS: f64 = 0.025;
/// The first strip of a pass that has never been timed is this share of it.
const FIRST_STRIP: u32 = 64;
const FASTEST_GROWTH: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Pace {
    /// For the whole pass, when it was last timed.
    pub secs: Option<f64>,
    strip_rows: Option<u32>,
    /// The time and the rows of this draw's strips so far.
    timed: (f64, u32),
}

impl Pace {
    pub fn next_strip_rows(&self, height: u32) -> u32 {
        // Whole 2x2 quads, so that no pixel is shaded twice.
        self.strip_rows.unwrap_or(height / FIRST_STRIP).max(1).next_multiple_of(2)
    }

    /// `is_whole` says that the strip was the whole pass.
    pub fn note_strip(&mut self, rows: u32, secs: f64, is_whole: bool) {
        // A software driver compiles during the first draw, so that says nothing of the pass.
        let is_first_draw = self.strip_rows.is_none();
        if !is_first_draw || is_whole {
            self.timed = (self.timed.0 + secs, self.timed.1 + rows);
        }
        let growth = if is_first_draw { 1.0 } else { (SLICE_SECS / secs).min(FASTEST_GROWTH) };
        self.strip_rows = Some((f64::from(rows) * growth) as u32).max(self.strip_rows.filter(|_| growth >= 1.0));
    }

    /// `rows` counts those of every face.
    pub fn note_finished(&mut self, rows: u32) {
        let (secs, timed_rows) = std::mem::take(&mut self.timed);
        self.secs = (timed_rows > 0).then(|| secs * f64::from(rows) / f64::from(timed_rows));
    }
}
