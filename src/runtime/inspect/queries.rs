//! What the panels can ask about a sketch's targets, and the answers that they get.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use super::{
    Badge, Comparing, FrameWork, Hunt, Pick, PixelHistory, Stats, TableQuery, TableReport, ThumbnailQuery, Thumbnails,
    Trace, VersionNote,
};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{PassId, TiVec};
use crate::runtime::render::Texels;
use crate::shader::instrument::Instrument;

/// This many frames of a pinned pixel are kept to plot.
pub const PLOTTED_FRAMES: usize = 240;

/// This names a plane in a way that outlives reloads and resizes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PlaneRef {
    pub name: String,
    pub previous: bool,
    pub level: u32,
    pub layer: u32,
    /// The image of [`Queries::image`] is meant, in place of the target.
    pub instrumented: bool,
    /// The plane is as the version in [`Queries::version`] draws it.
    pub is_of_compared_version: bool,
}

impl PlaneRef {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Default::default() }
    }
}

/// A patch is a rectangle of texels in a plane.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    pub plane: PlaneRef,
    pub origin: [u32; 2],
    pub size: [u32; 2],
}

/// This is a range of the bytes of a storage buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct BufferPart {
    pub name: String,
    pub bytes: Range<u64>,
}

/// A pin is a place to read in every target and input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pin {
    pub uv: [f32; 2],
    /// This is the face of a cube map, or the slice of a volume.
    pub layer: u32,
}

/// This asks for an instrumented copy of a pass to be run over the whole pass.
#[derive(Clone, Debug, PartialEq)]
pub struct ImageQuery {
    pub pass: PassId,
    pub face: u32,
    pub instrument: Instrument,
    pub argument: u32,
}

/// The queries are what the panels want to know. The default costs nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Queries {
    pub patch: Option<Patch>,
    pub bytes: Option<BufferPart>,
    pub stats: Option<PlaneRef>,
    pub pin: Option<Pin>,
    pub badges: bool,
    pub timings: bool,
    pub table: Option<TableQuery>,
    pub trace: Option<Pick>,
    /// This is the number of a recent version, to be drawn beside the running one.
    pub version: Option<u32>,
    pub image: Option<ImageQuery>,
    pub thumbnails: Option<ThumbnailQuery>,
    pub work: bool,
    /// Frames keep coming, so the thumbnails and the work are taken from only some of them.
    pub is_playing: bool,
}

/// The findings are the latest answers, each with what it is of. They can be a frame or two old.
#[derive(Default)]
pub struct Findings {
    pub patch: Option<(PlaneRef, Texels)>,
    pub bytes: Option<(BufferPart, Vec<u8>)>,
    pub stats: Option<(PlaneRef, Stats)>,
    /// Each target's name has frames and the pinned pixel's values in them, with the oldest first.
    pub pinned: BTreeMap<String, VecDeque<(u32, [f32; 4])>>,
    pub badges: BTreeMap<String, Badge>,
    /// These are in milliseconds.
    pub timings: TiVec<PassId, f64>,
    pub table: Option<TableReport>,
    pub trace: Option<Trace>,
    /// The pick stands for no spot, since nothing wrote its cell in the last step.
    pub has_no_writer: bool,
    /// This is the history of the pixel that the trace is at, whichever of its fragments is traced.
    pub history: Option<PixelHistory>,
    /// These ran before the running version, and the newest is first.
    pub versions: Vec<VersionNote>,
    pub comparing: Option<Comparing>,
    /// This says what the instrumented image shows, once it is drawn.
    pub instrumented: Option<ImageQuery>,
    pub instrument_fault: Option<Diagnostic>,
    pub thumbnails: Option<Result<Arc<Thumbnails>, Diagnostic>>,
    pub work: Option<Result<Arc<FrameWork>, Diagnostic>>,
    pub is_hunting: bool,
    pub hunt: Option<Result<Hunt, Diagnostic>>,
}

impl Findings {
    /// Returns what was last read of a buffer from the byte `start` on, if that has been.
    pub fn bytes_from(&self, buffer_name: &str, start: u64) -> Option<&[u8]> {
        let (read, bytes) = self.bytes.as_ref().filter(|(read, _)| read.name == buffer_name)?;
        let offset = start.checked_sub(read.bytes.start)?;
        bytes.get(offset as usize..).filter(|rest| !rest.is_empty())
    }
}

/// Returns the texel that holds `uv`.
pub fn texel_at(uv: [f32; 2], size_px: [u32; 2]) -> [u32; 2] {
    [0, 1].map(|axis| ((uv[axis] * size_px[axis] as f32) as u32).min(size_px[axis] - 1))
}
