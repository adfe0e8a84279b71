//! Reads what a sketch has drawn. The window asks [`Queries`] on each frame, and shows the latest [`Findings`].
//!
//! These rules hold throughout the folder:
//!
//! - Looking changes nothing. No target or store is ever written, and a search through time works on a copy.
//! - No frame waits for an answer. It is asked for in one frame and picked up in a later one.
//! - What nobody asks for costs nothing.

mod badges;
mod chore;
mod costs;
mod fragments;
mod hunt;
mod instrumented;
mod instruments;
mod job;
mod leads;
mod onset;
mod pages;
mod queries;
mod readers;
mod scan;
mod search;
mod shapes;
mod spot;
mod stats;
mod table;
#[cfg(test)]
mod tests;
mod thumbnails;
mod timing;
mod trace;
mod tracking;
mod versions;
mod view;
mod writers;

pub use costs::FrameWork;
pub use fragments::{Fate, Fragment, PixelHistory};
pub use hunt::{Clue, Hunt, hunt};
pub use job::Background;
pub use queries::{BufferPart, Findings, ImageQuery, PLOTTED_FRAMES, Patch, Pin, PlaneRef, Queries, texel_at};
pub use scan::Badge;
pub use search::{RowTest, parse_search};
pub use spot::{Address, Pick, Primitive, Spot, StoreCell, Subject};
pub use stats::{BINS, Stats};
pub use table::{FieldStats, PLOT_CELLS, Scatter, SortOrder, TableQuery, TableReport};
pub use thumbnails::{Thumbnail, ThumbnailQuery, Thumbnails};
pub use trace::{Detail, Trace, Tracer};
pub use versions::{Comparing, VersionNote};
pub use view::{Comparison, Look, Picture, Viewer};

use std::sync::Arc;

use crate::project::plan::Plan;
use crate::runtime::input::take::Take;
use crate::runtime::player::Playback;
use crate::runtime::render::{NamedResource, Plane};
use badges::BadgeReader;
use costs::WorkReader;
use instruments::ImageReader;
use readers::{BufferReader, Drawn, PatchReader, PinReader, StatsReader};
use table::TableReader;
use thumbnails::ThumbnailReader;
use timing::TimingReader;
use tracking::TraceReader;
use versions::VersionReader;

/// An inspector has one reader for each kind of query.
#[derive(Default)]
pub struct Inspector {
    pub findings: Findings,
    patch: PatchReader,
    stats: StatsReader,
    buffer: BufferReader,
    table: TableReader,
    pin: PinReader,
    badges: BadgeReader,
    timing: TimingReader,
    trace: TraceReader,
    image: ImageReader,
    thumbnails: ThumbnailReader,
    work: WorkReader,
    versions: VersionReader,
    hunt: Option<Background<Hunt>>,
    hunted: Option<HuntedPast>,
}

/// A hunt's path is only true of this code, and of this past up to this frame.
struct HuntedPast {
    plan: Arc<Plan>,
    past_number: u64,
    frame: u32,
}

impl Inspector {
    /// Returns the texels that `plane` stands for.
    pub fn plane(&self, resources: &[NamedResource], plane: &PlaneRef) -> Option<Plane> {
        readers::find_plane(resources, self.versions.resources(), self.image.plane(), plane)
    }

    /// Picks up the answers that have arrived, and starts on new questions. Returns whether more is to come.
    pub fn update(&mut self, playback: &mut Playback, take: &Take, queries: &Queries) -> bool {
        self.forget_stale_hunt(playback);
        let Some(moment) = playback.moment() else { return false };
        if !playback.is_settled() || playback.plan().passes.is_empty() {
            return false;
        }
        let was_busy = self.is_busy();
        let findings = &mut self.findings;
        self.versions.update(playback, take, queries.version, findings);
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
        self.thumbnails.update(engine, queries.thumbnails.as_ref(), queries.is_playing, findings);
        self.work.update(engine, queries.work, queries.is_playing, findings);
        self.timing.update(engine, queries.timings, findings);
        playback.is_being_read = self.image.is_part_drawn()
            || self.thumbnails.is_part_drawn()
            || self.work.is_part_drawn()
            || self.versions.is_on_last_frame();

        let drawn = Drawn {
            gpu: playback.gpu(),
            resources: &playback.resources(),
            frame: moment.frame,
            revision: playback.engine().revision() + self.image.revision + self.versions.revision,
            instrumented: self.image.plane(),
            compared: self.versions.resources(),
        };
        self.patch.update(&drawn, queries.patch.as_ref(), findings);
        self.stats.update(&drawn, queries.stats.as_ref(), findings);
        self.buffer.update(&drawn, queries.bytes.as_ref(), findings);
        self.table.update(&drawn, queries.table.as_ref(), findings);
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
            || self.table.is_busy()
            || self.pin.is_busy()
            || self.badges.is_busy()
            || self.timing.is_busy()
            || self.trace.is_busy()
            || self.image.is_busy()
            || self.thumbnails.is_busy()
            || self.work.is_busy()
            || self.versions.is_busy()
            || self.hunt.is_some()
    }

    /// Starts looking, on another thread, for where the NaN at `pick` came from. The playback must be settled.
    pub fn start_hunt(&mut self, playback: &Playback, pick: Pick) {
        let Some(moment) = playback.moment().filter(|_| playback.is_settled()) else { return };
        let fork = playback.timeline.fork();
        self.hunt = Some(Background::spawn(move || hunt(&mut fork?, pick)));
        self.hunted = Some(HuntedPast {
            plan: playback.plan().clone(),
            past_number: playback.past_number(),
            frame: moment.frame,
        });
        self.findings.is_hunting = true;
        self.findings.hunt = None;
    }

    /// An edit, a restart, or playing on from an earlier frame leaves a path that leads to what is no longer there.
    fn forget_stale_hunt(&mut self, playback: &Playback) {
        let is_stale = |hunted: &mut HuntedPast| {
            let is_same_code = Arc::ptr_eq(&hunted.plan, playback.plan()) || hunted.plan == *playback.plan();
            !is_same_code || hunted.past_number != playback.past_number() || newest_frame(playback) < Some(hunted.frame)
        };
        if self.hunted.take_if(is_stale).is_some() {
            self.hunt = None;
            self.findings.is_hunting = false;
            self.findings.hunt = None;
        }
    }
}

/// Returns the last frame that has been drawn and has not been forgotten.
fn newest_frame(playback: &Playback) -> Option<u32> {
    let kept = playback.timeline.history().and_then(|history| history.frames());
    kept.map(|frames| *frames.end()).max(playback.moment().map(|moment| moment.frame))
}
