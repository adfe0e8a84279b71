//! Supersampling: which passes are drawn a fraction of a pixel aside, and how far.
//!
//! Every sample of a frame is drawn at the frame's own size. So points, lines and whatever else is measured in pixels
//! keep their size, and feedback holds what it would in the window.

use std::collections::BTreeMap;

use crate::project::plan::{Background, Pass, PassId, PassKind, Plan, TiVec};
use crate::shader::Dimension;

/// The offsets that make a grid of samples inside each pixel.
pub struct Jitter {
    /// The number of samples along each side of a pixel.
    across: u32,
    /// Each pass's offset is the sample's, times this: 1, -1, or 0 for a pass that stays in place.
    factors: TiVec<PassId, f64>,
}

impl Jitter {
    /// Moves the pass `shown` and those of its size that it is made from, as far back as the first that holds state.
    pub fn new(plan: &Plan, shown: Option<PassId>, across: u32) -> Self {
        let mut factors: TiVec<PassId, f64> = vec![0.0; plan.passes.len()].into();
        let Some(shown) = shown else { return Self { across, factors } };
        let has_shown_size =
            |pass: &Pass| pass.extent == plan.passes[shown].extent && pass.formula == plan.passes[shown].formula;

        // A pass comes after those that it reads, so going backwards meets each after its readers.
        let mut waiting = BTreeMap::from([(shown, 1.0)]);
        while let Some((id, mut factor)) = waiting.pop_last() {
            let pass = &plan.passes[id];
            if !can_move(pass) {
                continue;
            }
            if has_shown_size(pass) {
                factors[id] = factor;
                // A filtered read moves with its reader. If what it reads moved the same way too, edges would blur.
                factor = -factor;
            }
            for read in pass.reads.values().filter(|read| !read.previous) {
                if let Some(writer) = read.wire.pass() {
                    waiting.entry(writer).or_insert(factor);
                }
            }
        }
        Self { across, factors }
    }

    /// Returns the number of samples in each pixel. It is 1 if no pass can move.
    pub fn sample_count(&self) -> u32 {
        if self.factors.iter().all(|factor| *factor == 0.0) { 1 } else { self.across * self.across }
    }

    /// Returns each pass's offset for a sample, in its own pixels.
    pub fn offsets_px(&self, sample: u32) -> TiVec<PassId, [f64; 2]> {
        let cell = [sample % self.across, sample / self.across];
        let offset_px = cell.map(|index| (f64::from(index) + 0.5) / f64::from(self.across) - 0.5);
        self.factors.iter().map(|factor| offset_px.map(|axis| factor * axis)).collect()
    }
}

/// Returns whether a pass draws a flat picture afresh each time, and does nothing else.
fn can_move(pass: &Pass) -> bool {
    let PassKind::Render { target, draw } = &pass.kind else { return false };
    let keeps_discarded_pixels = draw.background == Background::Untouched && pass.shader.may_discard();
    let holds_state =
        pass.has_feedback || pass.cadence.is_simulated() || pass.writes_stores() || keeps_discarded_pixels;
    target.dimension == Dimension::Flat && !holds_state
}
