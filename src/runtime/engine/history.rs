//! The past of a running sketch: every draw's input, and snapshots to replay them from.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Draw, Progress};
use crate::runtime::input::Event;
use crate::runtime::render::{Cadence, SavedTargets};

pub const DEFAULT_BUDGET_BYTES: u64 = 512 << 20;
/// In draws. Snapshots start this close, and thin out as far as the longest replay before the oldest are dropped.
const SNAPSHOT_SPACING: usize = 60;
const LONGEST_REPLAY: usize = 960;
/// A long replay leaves a snapshot this many draws short of its goal, so that stepping on back is quick.
const FOOTHOLD: usize = 16;
const MAX_SNAPSHOTS: usize = 1024;

/// The state before a draw.
pub(super) struct Snapshot {
    pub position: usize,
    pub progress: Progress,
    pub targets: SavedTargets,
}

/// A position counts the draws made since the history began.
#[derive(Clone)]
pub struct History {
    budget_bytes: u64,
    /// The first is at the oldest snapshot's position.
    draws: VecDeque<Draw>,
    draw_bytes: u64,
    snapshots: Vec<Arc<Snapshot>>,
    pub(super) position: usize,
}

fn bytes_of(draw: &Draw) -> u64 {
    (size_of::<Draw>() + draw.events.len() * size_of::<Event>()) as u64
}

impl History {
    pub fn new(budget_bytes: u64) -> Self {
        Self { budget_bytes, draws: VecDeque::new(), draw_bytes: 0, snapshots: Vec::new(), position: 0 }
    }

    pub(super) fn clear(&mut self) {
        *self = Self::new(self.budget_bytes);
    }

    pub fn position(&self) -> usize {
        self.position
    }

    fn start(&self) -> usize {
        self.snapshots.first().map_or(self.position, |snapshot| snapshot.position)
    }

    /// The positions that can be gone back, or forward, to.
    pub fn positions(&self) -> RangeInclusive<usize> {
        self.start() + 1..=self.start() + self.draws.len()
    }

    pub fn frames(&self) -> Option<RangeInclusive<u32>> {
        Some(self.draws.front()?.frame..=self.draws.back()?.frame)
    }

    pub fn bytes(&self) -> u64 {
        self.draw_bytes + self.snapshots.iter().map(|snapshot| snapshot.targets.bytes()).sum::<u64>()
    }

    /// The position just after `frame`, or after the nearest frame that is kept.
    pub fn after_frame(&self, frame: u32) -> Option<usize> {
        let frame = frame.max(self.draws.front()?.frame);
        Some(self.start() + self.draws.partition_point(|draw| draw.frame <= frame))
    }

    /// The frame and the position of the draw that last advanced the passes of `cadence`.
    pub fn last_advance(&self, cadence: Cadence) -> Option<(u32, usize)> {
        let index = self
            .draws
            .range(..self.position - self.start())
            .rposition(|draw| draw.cadence == cadence && draw.advance)?;
        Some((self.draws[index].frame, self.start() + index))
    }

    pub(super) fn next_draw(&self) -> Option<&Draw> {
        self.draws.get(self.position - self.start())
    }

    /// The snapshot to start from to reach `goal`, unless going on from here is shorter.
    pub(super) fn shortcut(&self, goal: usize) -> Option<Arc<Snapshot>> {
        let latest = self.snapshots.iter().rfind(|snapshot| snapshot.position < goal)?;
        (goal < self.position || latest.position > self.position).then(|| latest.clone())
    }

    /// A new draw from the past starts a new future.
    pub(super) fn forget_future(&mut self) {
        let kept = self.position - self.start();
        self.draw_bytes -= self.draws.drain(kept..).map(|draw| bytes_of(&draw)).sum::<u64>();
        self.snapshots.retain(|snapshot| snapshot.position <= self.position);
    }

    /// Whether a snapshot is due. If it is, room is made for it.
    pub(super) fn make_room(&mut self, snapshot_bytes: u64) -> bool {
        let is_due = self.snapshots.last().is_none_or(|last| self.position - last.position >= SNAPSHOT_SPACING);
        // Inputs arrive between snapshots, and need a little of the budget too.
        let needed = snapshot_bytes + self.budget_bytes / 256;
        if !is_due || needed > self.budget_bytes {
            return false;
        }
        while !self.snapshots.is_empty()
            && (self.bytes() + needed > self.budget_bytes || self.snapshots.len() >= MAX_SNAPSHOTS)
        {
            let position = |index: usize| self.snapshots.get(index).map_or(self.position, |snapshot| snapshot.position);
            let gap_without = |index: &usize| position(index + 1) - position(index - 1);
            match (1..self.snapshots.len()).min_by_key(gap_without).filter(|index| gap_without(index) <= LONGEST_REPLAY)
            {
                Some(index) => drop(self.snapshots.remove(index)),
                None => {
                    let dropped = position(1) - position(0);
                    self.draw_bytes -= self.draws.drain(..dropped).map(|draw| bytes_of(&draw)).sum::<u64>();
                    self.snapshots.remove(0);
                }
            }
        }
        true
    }

    pub(super) fn wants_foothold(&self, goal: usize, snapshot_bytes: u64) -> bool {
        let is_near = |snapshot: &Arc<Snapshot>| snapshot.position.abs_diff(self.position) < FOOTHOLD;
        self.position + FOOTHOLD == goal
            && self.bytes() + snapshot_bytes <= self.budget_bytes
            && !self.snapshots.iter().any(is_near)
    }

    pub(super) fn add_snapshot(&mut self, progress: Progress, targets: SavedTargets) {
        let index = self.snapshots.partition_point(|snapshot| snapshot.position < self.position);
        self.snapshots.insert(index, Arc::new(Snapshot { position: self.position, progress, targets }));
    }

    /// A draw with no snapshot before it could not be replayed, and is not kept.
    pub(super) fn add_draw(&mut self, draw: Draw) {
        if !self.snapshots.is_empty() {
            self.draw_bytes += bytes_of(&draw);
            self.draws.push_back(draw);
            self.position += 1;
        }
    }
}
