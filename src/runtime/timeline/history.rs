//! The past of a running sketch: every draw, and snapshots to replay them from, within a budget of memory.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::project::plan::Cadence;
use crate::runtime::engine::{Draw, DrawKind, InputState};
use crate::runtime::input::Moment;
use crate::runtime::render::{BuiltPlan, Snapshot};

pub const DEFAULT_BUDGET_BYTES: u64 = 512 << 20;

/// Checkpoints start this many draws apart.
const CHECKPOINT_SPACING: usize = 60;
/// They thin out until they are this far apart, and only then are the oldest dropped.
const LONGEST_REPLAY: usize = 960;
/// A long replay leaves a checkpoint this many draws short of its goal, so that stepping on back is quick.
const FOOTHOLD: usize = 16;
const MOST_CHECKPOINTS: usize = 1024;

/// A checkpoint is the whole state before one draw.
pub struct Checkpoint {
    pub position: usize,
    pub input: InputState,
    pub snapshot: Snapshot,
}

/// This is a draw that has been made, with the memory that keeping it takes.
#[derive(Clone)]
struct Entry {
    draw: Draw,
    bytes: u64,
}

/// A history is a run of draws. A position in it counts the draws that have been made since it began.
#[derive(Clone)]
pub struct History {
    budget_bytes: u64,
    /// The first is at the oldest checkpoint's position.
    entries: VecDeque<Entry>,
    entry_bytes: u64,
    checkpoints: Vec<Arc<Checkpoint>>,
    checkpoint_bytes: u64,
    pub(super) position: usize,
}

impl History {
    pub fn new(budget_bytes: u64) -> Self {
        Self {
            budget_bytes,
            entries: VecDeque::new(),
            entry_bytes: 0,
            checkpoints: Vec::new(),
            checkpoint_bytes: 0,
            position: 0,
        }
    }

    pub(super) fn clear(&mut self) {
        *self = Self::new(self.budget_bytes);
    }

    pub fn budget_bytes(&self) -> u64 {
        self.budget_bytes
    }

    pub fn bytes(&self) -> u64 {
        self.entry_bytes + self.checkpoint_bytes
    }

    fn start(&self) -> usize {
        self.checkpoints.first().map_or(self.position, |checkpoint| checkpoint.position)
    }

    /// Returns the positions that can be gone back, or forward, to.
    pub fn positions(&self) -> RangeInclusive<usize> {
        self.start() + 1..=self.start() + self.entries.len()
    }

    /// Returns the positions up to the current one at which the sketch was drawn as `built` draws it at this size.
    pub fn positions_drawn_as(&self, built: &BuiltPlan, picture_px: [u32; 2]) -> RangeInclusive<usize> {
        let mut past = self.entries.range(..self.position - self.start());
        let is_other = |entry: &Entry| {
            let is_same_plan = std::ptr::eq(&*entry.draw.built, built) || entry.draw.built.draws_the_same_as(built);
            !is_same_plan || entry.draw.picture_px != picture_px
        };
        let first_same = past.rposition(is_other).map_or(0, |index| index + 1);
        self.start() + first_same + 1..=self.position
    }

    /// Lists the positions that have a checkpoint, in order.
    pub fn checkpoint_positions(&self) -> impl Iterator<Item = usize> {
        self.checkpoints.iter().map(|checkpoint| checkpoint.position)
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.position == self.start() + self.entries.len()
    }

    pub fn frames(&self) -> Option<RangeInclusive<u32>> {
        Some(self.entries.front()?.draw.frame..=self.entries.back()?.draw.frame)
    }

    /// Returns the time of `frame`, if that is kept.
    pub fn moment_of(&self, frame: u32) -> Option<Moment> {
        let end = self.entries.partition_point(|entry| entry.draw.frame <= frame);
        self.entries.range(..end).rev().take_while(|entry| entry.draw.frame == frame).find_map(|entry| {
            match (entry.draw.cadence, entry.draw.kind) {
                (Cadence::EveryFrame, DrawKind::Advance(moment)) => Some(moment),
                _ => None,
            }
        })
    }

    /// Returns the kept frame that is nearest to a time on the clock.
    pub fn moment_near(&self, clock_secs: f64) -> Option<Moment> {
        let (mut first, mut last) = self.frames()?.into_inner();
        // The newest frame may be part drawn.
        if self.moment_of(last).is_none() {
            last = last.checked_sub(1)?;
        }
        while first < last {
            let middle = first.midpoint(last);
            let halfway_secs = self.moment_of(middle)?.time_secs.midpoint(self.moment_of(middle + 1)?.time_secs);
            if clock_secs > halfway_secs { first = middle + 1 } else { last = middle }
        }
        self.moment_of(first)
    }

    /// Returns the position just after `frame`, or after the nearest frame that is kept.
    pub fn after_frame(&self, frame: u32) -> Option<usize> {
        let frame = frame.max(self.entries.front()?.draw.frame);
        Some(self.start() + self.entries.partition_point(|entry| entry.draw.frame <= frame))
    }

    /// Returns the draw that last advanced the passes of `cadence`, with the position before it.
    pub fn last_advance(&self, cadence: Cadence) -> Option<(&Draw, usize)> {
        let is_advance = |entry: &Entry| entry.draw.cadence == cadence && entry.draw.is_advance();
        let index = self.entries.range(..self.position - self.start()).rposition(is_advance)?;
        Some((&self.entries[index].draw, self.start() + index))
    }

    /// Returns the draw that leads on from `position`.
    pub(super) fn draw_at(&self, position: usize) -> Option<&Draw> {
        Some(&self.entries.get(position - self.start())?.draw)
    }

    pub(super) fn checkpoint_before(&self, goal: usize) -> Option<Arc<Checkpoint>> {
        self.checkpoints.iter().rfind(|checkpoint| checkpoint.position < goal).cloned()
    }

    /// A new draw from the past starts a new future.
    pub(super) fn forget_future(&mut self) {
        if self.is_at_end() {
            return;
        }
        for entry in self.entries.drain(self.position - self.start()..) {
            self.entry_bytes -= entry.bytes;
        }
        self.checkpoints.retain(|checkpoint| checkpoint.position <= self.position);
        self.count_checkpoints();
    }

    /// Returns whether a checkpoint of this size is due. If it is, room has been made for it.
    pub(super) fn make_room(&mut self, bytes: impl FnOnce() -> u64) -> bool {
        let since_last = self.checkpoints.last().map(|last| self.position - last.position);
        if since_last.is_some_and(|draws| draws < CHECKPOINT_SPACING) {
            return false;
        }
        // Draws arrive between checkpoints, and need a little of the budget too.
        let needed = bytes() + self.budget_bytes / 256;
        let would_replace_the_last = 2 * needed > self.budget_bytes;
        if would_replace_the_last && since_last.is_some_and(|draws| draws < LONGEST_REPLAY) {
            return false;
        }
        while !self.checkpoints.is_empty()
            && (self.bytes() + needed > self.budget_bytes || self.checkpoints.len() >= MOST_CHECKPOINTS)
        {
            self.drop_a_checkpoint();
        }
        needed <= self.budget_bytes
    }

    /// Thins the checkpoints where they are closest, or else forgets the oldest with its draws.
    fn drop_a_checkpoint(&mut self) {
        let end = self.start() + self.entries.len();
        let position = |index: usize| self.checkpoints.get(index).map_or(end, |checkpoint| checkpoint.position);
        let gap_without = |index: &usize| position(index + 1) - position(index - 1);
        let closest = (1..self.checkpoints.len()).min_by_key(gap_without);
        // Thinning frees nothing where it is the draws that take the room.
        let is_worth_thinning = self.checkpoint_bytes > self.entry_bytes || self.checkpoints.len() >= MOST_CHECKPOINTS;
        match closest {
            Some(index) if is_worth_thinning && gap_without(&index) <= LONGEST_REPLAY => {
                self.checkpoints.remove(index);
            }
            _ => {
                for entry in self.entries.drain(..position(1) - position(0)) {
                    self.entry_bytes -= entry.bytes;
                }
                self.checkpoints.remove(0);
            }
        }
        self.count_checkpoints();
    }

    pub(super) fn wants_foothold(&self, goal: usize, bytes: impl FnOnce() -> u64) -> bool {
        let is_near = |checkpoint: &Arc<Checkpoint>| checkpoint.position.abs_diff(self.position) < FOOTHOLD;
        self.position + FOOTHOLD == goal
            && !self.checkpoints.iter().any(is_near)
            && self.bytes() + bytes() <= self.budget_bytes
    }

    pub(super) fn add_checkpoint(&mut self, input: InputState, snapshot: Snapshot) {
        let index = self.checkpoints.partition_point(|checkpoint| checkpoint.position < self.position);
        self.checkpoints.insert(index, Arc::new(Checkpoint { position: self.position, input, snapshot }));
        self.count_checkpoints();
    }

    fn count_checkpoints(&mut self) {
        self.checkpoint_bytes = 0;
        let mut earlier = None;
        for checkpoint in &self.checkpoints {
            self.checkpoint_bytes += checkpoint.input.bytes() + checkpoint.snapshot.bytes_beyond(earlier);
            earlier = Some(&checkpoint.snapshot);
        }
    }

    /// Adds a draw at the end. One with no checkpoint before it could not be replayed, and is not kept.
    pub(super) fn add_draw(&mut self, draw: Draw) {
        if self.checkpoints.is_empty() {
            return;
        }
        let bytes = draw.bytes_beyond(self.entries.back().map(|entry| &entry.draw));
        self.entries.push_back(Entry { draw, bytes });
        self.entry_bytes += bytes;
        self.position += 1;
        while self.bytes() > self.budget_bytes && !self.checkpoints.is_empty() {
            self.drop_a_checkpoint();
        }
    }
}
