//! One run of some passes, as data.

use std::sync::Arc;

use super::schedule::Schedule;
use crate::media::music::Music;
use crate::project::plan::Cadence;
use crate::runtime::input::{Event, Moment};
use crate::runtime::render::{BuiltPlan, ParamValues};

/// A draw is one run of the passes of a cadence. A frame has one for each simulation step, and one more.
#[derive(Clone, Debug)]
pub struct Draw {
    /// The draw is part of this frame.
    pub frame: u32,
    pub cadence: Cadence,
    pub kind: DrawKind,
    pub built: Arc<BuiltPlan>,
    pub picture_px: [u32; 2],
    /// These have come since the last draw. Each cadence meets an event when its own time reaches it.
    pub events: Vec<Event>,
    pub values: Arc<ParamValues>,
    pub music: Music,
    /// The values differ from the last draw's by more than the steady motion of keys and of music.
    pub has_moved_values: bool,
    /// The next frame is scheduled from this.
    pub schedule: Schedule,
}

/// A draw either moves time on, or shows a change at the time that has been reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DrawKind {
    Advance(Moment),
    /// The draw takes the place of the last one of its cadence. Time and feedback do not advance.
    Redraw,
}

impl Draw {
    pub fn is_advance(&self) -> bool {
        self.kind != DrawKind::Redraw
    }

    /// Estimates the memory that keeping this draw takes, beyond what it shares with the one before it.
    pub fn bytes_beyond(&self, earlier: Option<&Self>) -> u64 {
        // A list that grows by doubling can be half empty.
        let mut bytes = 2 * size_of::<Self>() + self.events.capacity() * size_of::<Event>();
        bytes += self.schedule.bytes_beyond(earlier.map(|earlier| &earlier.schedule));
        if earlier.is_none_or(|earlier| !Arc::ptr_eq(&earlier.values, &self.values)) {
            bytes += self.values.bytes();
        }
        match earlier {
            Some(earlier) if !Arc::ptr_eq(&earlier.built, &self.built) => {
                // The new version is in use anyway. It is the earlier one that only the history keeps alive.
                bytes as u64 + earlier.built.bytes_beyond(&self.built)
            }
            _ => bytes as u64,
        }
    }
}
