//! What an instrumented shader can be asked, and how its answers are laid out.
//!
//! Answers come in one texture of four words a texel. It starts with a page of records. Each is a site's index plus one,
//! and then the bits of three of its values. A few spare texels follow, for writes that do not count. Last come the
//! [`Summary`]s, one for each fragment, vertex or invocation that reported.
//!
//! The shader takes an argument of three words. For a trace the first is the number of the page's first record, and
//! [`TraceMethod`] says what the second is. The third says which of a fragment's colours goes in its summary.

use std::path::PathBuf;

use super::Number;
use crate::base::diagnostic::Span;

/// The width of the texture of records.
pub const ROW_RECORDS: u32 = 256;
/// How many records one run can return.
pub const PAGE_RECORDS: u32 = 256 * ROW_RECORDS;
/// A site with more values than this makes several records in a row.
pub const VALUES_PER_RECORD: usize = 3;

/// How many texels one [`Summary`] takes.
pub const SUMMARY_TEXELS: u32 = 5;
/// Writes that do not count go to a summary's worth of texels from here on.
pub const SPARE_TEXEL: u32 = PAGE_RECORDS;
pub const FIRST_SUMMARY_TEXEL: u32 = SPARE_TEXEL + SUMMARY_TEXELS;
/// This many of the fragments at one pixel can be listed.
pub const MOST_SUMMARIES: u32 = 4096;
/// The height of the texture of records.
pub const RECORD_ROWS: u32 = (FIRST_SUMMARY_TEXEL + MOST_SUMMARIES * SUMMARY_TEXELS).div_ceil(ROW_RECORDS);

/// This many low bits of a trace's third word say which of a fragment's colours is wanted.
pub const OUTPUT_BITS: u32 = 8;

/// A summary's `ending` is zero if nothing ran.
pub const RETURNED: u32 = 1;
/// The fragment returned, and gave a depth of its own.
pub const RETURNED_DEPTH: u32 = 2;
pub const DISCARDED: u32 = 3;

/// What one fragment, vertex or invocation says of itself. Only a fragment fills more than the first texel.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Summary {
    /// It made this many records, whether or not they fitted.
    pub records: u32,
    pub ending: u32,
    pub returned_depth: f32,
    padding: u32,
    pub color: [f32; 4],
    /// This is the [`vertex_mark`] of its primitive's vertices, interpolated.
    pub mark: [f32; 4],
    pub depth: f32,
    /// This is the GPU's index of its primitive's first vertex.
    pub first_vertex: u32,
    pub instance: u32,
    /// Each bit stands for a sample of the pixel that it covers.
    pub coverage: u32,
    /// The depth grows by this much from one column to the next, and from one row to the next.
    pub depth_slope: [f32; 2],
    last_padding: [u32; 2],
}

/// These odd numbers scramble a vertex's index into the four components of its mark.
pub(super) const MARK_FACTORS: [u32; 4] = [0x9e37_79b1, 0x85eb_ca6b, 0xc2b2_ae35, 0x27d4_eb2f];
pub(super) const MARK_FOLD_BITS: u32 = 15;
/// A float holds this many bits exactly.
pub(super) const MARK_BITS: u32 = 24;

/// Returns a point that stands for a vertex.
///
/// Not every device tells a fragment which primitive it is of. But the marks of a triangle's vertices span a plane in
/// four dimensions, and only the right triangle's plane passes through the mark that a fragment was given.
pub fn vertex_mark(index: u32) -> [f64; 4] {
    MARK_FACTORS.map(|factor| {
        let scrambled = index.wrapping_add(1).wrapping_mul(factor);
        let folded = (scrambled ^ scrambled >> MARK_FOLD_BITS).wrapping_mul(factor);
        f64::from(folded >> (u32::BITS - MARK_BITS)) / f64::from(1 << MARK_BITS)
    })
}

/// How a trace is run, and what the second word of its argument is.
///
/// Mesa's software driver takes minutes to compile a write at every site of a large shader, and few devices let a
/// vertex write at all. So whatever writes no store is run once for each record, and each run keeps only its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraceMethod {
    /// Each 2x2 quad of a scratch target stands in for the quad of one pixel. The second word is `x | y << 16`.
    Quads,
    /// The pass is drawn at one pixel, which is given as for `Quads`. Each fragment takes the next summary, and as many
    /// records as the third word says above its [`OUTPUT_BITS`].
    Fragments,
    /// One vertex is drawn as a point, in an instance for each record. The second word is the instance that it sees.
    VertexCopies,
    /// As `VertexCopies`, but the vertex writes stores, and so is drawn once.
    Vertex,
    /// One workgroup is dispatched. The second word is the invocation's index in it.
    Invocation,
}

/// A WGSL `let` leaves nothing in the IR, so each is copied to a variable whose name starts with this.
pub(super) const SEEN_PREFIX: &str = "wetpaint_seen_";

/// What a shader is instrumented to do, in place of drawing its picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instrument {
    /// It records each assignment and `return`.
    Trace,
    /// It records arguments, and reads of textures and shared memory, too.
    FullTrace,
    /// As `Trace`, for the vertex stage.
    VertexTrace,
    /// As `FullTrace`, for the vertex stage.
    FullVertexTrace,
    /// It does its usual work, and reports who writes a part of the buffer, the texture or the workgroup's variable that
    /// has this name. The argument is a range of bytes, or `x | y << 16` and a layer, and then any number but zero.
    ///
    /// A writer puts its invocation or its pixel, and that number, in the first summary's first texel. One that writes
    /// a NaN or an infinity puts them in the second too.
    Writers(String),
    /// It draws one variable. The argument's first word is the last of its assignments to take, from 0.
    Variable(Variable),
    /// It draws the number of loop iterations.
    Cost,
    /// It draws every variable that is assigned within this span, as that was last. A compute stage writes them to the
    /// records instead, with its row of invocations folded at the width that the argument's third word gives.
    ///
    /// The picture is cut into cells of `width | height << 16`, which is the second word. A cell's pixels show one site
    /// after another, from the one that the first word gives. A pixel whose site did not run has a fourth number of
    /// zero, and a real zero there becomes [`STAND_IN_FOR_ZERO`].
    Variables(Span),
    /// It does its usual work, and adds to counters of 64 bits in the buffer of arrivals, which [`Charge`]s explain.
    ///
    /// Each run adds to only one counter in so many. That stride is the argument's first word, or a vertex's second.
    Work { counts_vertices: bool },
}

/// No shader is likely to compute this number.
pub const STAND_IN_FOR_ZERO: f32 = -1.234_567e-35;

/// Some work that is done each time that a counter goes up by one.
#[derive(Clone, Debug)]
pub struct Charge {
    pub counter: u32,
    /// This is on the line that does the work. Generated code has none.
    pub span: Option<Span>,
    pub operations: u32,
    /// The work is a called function's, whose own lines are charged for it too.
    pub is_call: bool,
    pub is_of_vertices: bool,
}

impl Instrument {
    pub fn is_of_vertices(&self) -> bool {
        matches!(self, Self::VertexTrace | Self::FullVertexTrace)
    }

    /// Returns whether what it draws is its answer. The others write records.
    pub fn draws_picture(&self) -> bool {
        !matches!(self, Self::Trace | Self::FullTrace | Self::Writers(_) | Self::Work { .. }) && !self.is_of_vertices()
    }
}

/// Names a [`Site`] in a way that survives edits around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    pub file: PathBuf,
    /// Where in the file the site was, in bytes.
    pub offset: usize,
}

impl Variable {
    /// The index of the nearest site that assigns to the variable.
    pub fn find(&self, sites: &[Site]) -> Option<usize> {
        let assigns_to_it =
            |index: &usize| sites[*index].name == self.name && sites[*index].span.file.path == self.file;
        let distance = |index: &usize| sites[*index].span.bytes.start.abs_diff(self.offset);
        (0..sites.len()).filter(assigns_to_it).min_by_key(distance)
    }
}

/// What happens at a [`Site`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteKind {
    /// A value is assigned or returned.
    Value,
    /// A value is passed to a function. It is recorded so that a NaN is blamed on the line that made it.
    Argument,
    /// The stage is given a value, such as a varying, an attribute or its invocation's id.
    Input,
    /// A texture is read. The values are the texel's, and then those of its coordinate and any layer.
    Read,
    /// Floats are read from the buffer or the workgroup's variable that the site is named after. Their byte offset follows.
    Load,
}

/// A place in the source whose value is recorded each time that it runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub span: Span,
    pub name: String,
    pub kind: SiteKind,
    /// The type of each of its values.
    pub numbers: Vec<Number>,
    /// A struct, an array or a matrix has a name such as `.place` for each of its parts, and that part's count of values.
    pub parts: Vec<(String, usize)>,
}

impl Site {
    /// Names the site so that it can be found again after an edit.
    pub fn variable(&self) -> Variable {
        Variable { name: self.name.clone(), file: self.span.file.path.clone(), offset: self.span.bytes.start }
    }
}

/// What instrumenting a shader came to.
#[derive(Clone, Debug, Default)]
pub struct Instrumentation {
    /// The places that are recorded.
    pub sites: Vec<Site>,
    /// Only a trace has this.
    pub method: Option<TraceMethod>,
    /// Only a count of work has these. They are in the order of their counters.
    pub charges: Vec<Charge>,
    /// The shader's host counts a flat texture's rows from the top, and so do the coordinates that it reports or watches.
    pub counts_rows_from_top: bool,
}
