//! Reads what a sketch has drawn. The window asks [`Queries`] on each frame, and shows the latest [`Findings`].
//!
//! These rules hold throughout the folder:
//!
//! - Looking changes nothing. No target or store is ever written, and a search through time works on a copy.
//! - No frame waits for an answer. It is asked for in one frame and picked up in a later one.
//! - What nobody asks for costs nothing.

mod badges;
mod hunt;
mod instrumented;
mod instruments;
mod job;
mod queries;
mod readers;
mod stats;
#[cfg(test)]
mod tests;
mod timing;
mod trace;
mod view;

pub use badges::Badge;
pub use hunt::{Clue, Hunt, hunt};
pub use job::Background;
pub use queries::{BufferPart, Findings, ImageQuery, PLOTTED_FRAMES, Patch, Pin, PlaneRef, Queries, texel_at};
pub use stats::{BINS, Stats};
pub use trace::{Spot, Trace, Tracer};
pub use view::{Comparison, Look, Picture, Viewer};

use crate::runtime::player::Playback;
use crate::runtime::render::{NamedResource, Plane};
use badges::BadgeReader;
use instruments::{ImageReader, TraceReader};
use readers::{BufferReader, Drawn, PatchReader, PinReader, StatsReader};
use timing::TimingReader;

/// An inspector has one reader for each kind of query.
#[derive(Default)]
pub struct Inspector {
    pub findings: Findings,
    patch: PatchReader,
    stats: StatsReader,
    buffer: BufferReader,
    pin: PinReader,
    badges: BadgeReader,
    timing: TimingReader,
    trace: TraceReader,
    image: ImageReader,
    hunt: Option<Background<Hunt>>,
}

impl Inspector {
    /// Returns the texels that `plane` stands for.
    pub fn plane(&self, resources: &[NamedResource], plane: &PlaneRef) -> Option<Plane> {
        readers::find_plane(resources, self.image.plane(), plane)
    }

    /// Picks up the answers that have arrived, and starts on new questions. Returns whether more is to come.
    pub fn update(&mut self, playback: &mut Playback, queries: &Queries) -> bool {
        let Some(moment) = playback.moment() else { return false };
        if !playback.is_settled() || playback.plan().passes.is_empty() {
            return false;
        }
        let was_busy = self.is_busy();
        let findings = &mut self.findings;
        let engine = &mut playback.timeline.engine;

        findings.instrument_fault = None;
        let last_instrument = findings.instrumented.as_ref().map(|image| image.instrument.clone());
        self.trace.update(engine, queries.trace, findings);
        self.image.update(engine, queries.image.as_ref(), findings);
        if last_instrument.as_ref() != findings.instrumented.as_ref().map(|image| &image.instrument) {
            // The statistics of the last image would go by the same name as this one's.
            self.stats = StatsReader::default();
            findings.stats = None;
        }
        self.timing.update(engine, queries.timings, findings);
        playback.is_being_read = self.image.is_part_drawn();

        let drawn = Drawn {
            gpu: playback.gpu(),
            resources: &playback.resources(),
            frame: moment.frame,
            revision: playback.engine().revision() + self.image.revision,
            instrumented: self.image.plane(),
        };
        self.patch.update(&drawn, queries.patch.as_ref(), findings);
        self.stats.update(&drawn, queries.stats.as_ref(), findings);
        self.buffer.update(&drawn, queries.bytes.as_ref(), findings);
        self.pin.update(&drawn, queries.pin, findings);
        self.badges.update(&drawn, queries.badges, findings);

        if let Some(outcome) = self.hunt.as_ref().and_then(Background::poll) {
            self.hunt = None;
            findings.is_hunting = false;
            findings.hunt = Some(outcome);
        }
        was_busy || self.is_busy()
    }

    fn is_busy(&self) -> bool {
        self.patch.is_busy()
            || self.stats.is_busy()
            || self.buffer.is_busy()
            || self.pin.is_busy()
            || self.badges.is_busy()
            || self.timing.is_busy()
            || self.trace.is_busy()
            || self.image.is_busy()
            || self.hunt.is_some()
    }

    /// Starts looking, on another thread, for where `spot`'s NaN came from. The playback must be settled.
    pub fn start_hunt(&mut self, playback: &Playback, spot: Spot) {
        if !playback.is_settled() || playback.plan().passes.get(spot.pass).is_none() {
            return;
        }
        let fork = playback.timeline.fork();
        self.hunt = Some(Background::spawn(move || hunt(&mut fork?, spot)));
        self.findings.is_hunting = true;
        self.findings.hunt = None;
    }
}
