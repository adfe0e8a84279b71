//! Spreads a long look at one frame over several turns, and leaves a playing sketch most of the time.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// A chore is some draws that must all be of the same frame.
pub struct Chore<Step> {
    waiting: VecDeque<Step>,
    /// The steps are, or were last, of this revision of the engine.
    revision: Option<u64>,
    began: Instant,
    took: Duration,
}

/// How long a chore rests while the sketch plays.
#[derive(Clone, Copy)]
pub struct Rest {
    pub least: Duration,
    /// It rests this many times as long as it worked.
    pub per_work: u32,
}

impl<Step> Default for Chore<Step> {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), revision: None, began: Instant::now(), took: Duration::ZERO }
    }
}

impl<Step> Chore<Step> {
    /// Says whether the chore should start, or start over, because the frame is not the one that it was of.
    pub fn is_due(&self, revision: u64, rest: Option<Rest>) -> bool {
        let has_rested = |rest: Rest| self.began.elapsed() >= self.took + rest.least.max(self.took * rest.per_work);
        match self.revision {
            Some(last) => last != revision && (self.is_under_way() || rest.is_none_or(has_rested)),
            None => true,
        }
    }

    pub fn start(&mut self, revision: u64, steps: Vec<Step>) {
        *self = Self { waiting: steps.into(), revision: Some(revision), ..Self::default() };
    }

    /// Does steps until `run` says that one has used up the turn. Returns whether that has finished the chore.
    pub fn work(&mut self, mut run: impl FnMut(Step) -> bool) -> bool {
        if !self.is_under_way() {
            return false;
        }
        while let Some(step) = self.waiting.pop_front() {
            if run(step) {
                break;
            }
        }
        self.took = self.began.elapsed();
        !self.is_under_way()
    }

    pub fn is_under_way(&self) -> bool {
        !self.waiting.is_empty()
    }
}
