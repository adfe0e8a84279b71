//! What an instrumented shader can be asked, and how its answers are laid out.
//!
//! A trace is a texture of records, each a site's index plus one and then three of its values' bits. After the
//! page come a spare texel, for writes that do not count, and one that says how many records were made.
//!
//! Mesa's software driver takes minutes to compile a write at every site of a large shader. So a pass that covers
//! its target is *spread*: each 2x2 quad of a scratch target pretends to be the traced pixel's quad, keeps the one
//! record whose number is its own, and writes it at the end. A vertex pass cannot pretend, and writes as it goes.

use std::path::PathBuf;

use super::Number;
use crate::base::diagnostic::Span;

pub const ROW_RECORDS: u32 = 256;
/// Records that one run can return. The argument is the first of them, then the pixel.
pub const PAGE_RECORDS: u32 = 256 * ROW_RECORDS;
pub const COUNT_TEXEL: u32 = PAGE_RECORDS + 1;
pub const VALUES_PER_RECORD: usize = 3;

/// A WGSL `let` leaves nothing in the IR, so each is copied to a variable named like this.
pub(super) const SEEN_PREFIX: &str = "wetpaint_seen_";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Probe {
    /// Records each assignment and `return`.
    Trace,
    /// Also records arguments and texture reads.
    FullTrace,
    /// Draws one variable. The argument is the last of its assignments to take, from 0.
    Variable(Variable),
    /// Draws the number of loop iterations.
    Cost,
}

/// Names a [`Site`] in a way that survives edits around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    pub file: PathBuf,
    pub offset: usize,
}

impl Variable {
    /// The index of the nearest site that assigns to it.
    pub fn find(&self, sites: &[Site]) -> Option<usize> {
        let candidates =
            sites.iter().enumerate().filter(|(_, site)| site.name == self.name && site.span.file.path == self.file);
        candidates.min_by_key(|(_, site)| site.span.bytes.start.abs_diff(self.offset)).map(|(index, _)| index)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteKind {
    /// An assignment or a `return`.
    Value,
    /// Recorded so that a NaN is blamed on the caller's line, where it was made.
    Argument,
    /// A texture's value, then the coordinate that it was read at.
    Read,
}

/// A place in the source whose value is recorded each time that it runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub span: Span,
    pub name: String,
    pub kind: SiteKind,
    /// The type of each of its values.
    pub numbers: Vec<Number>,
}

impl Site {
    pub fn variable(&self) -> Variable {
        Variable { name: self.name.clone(), file: self.span.file.path.clone(), offset: self.span.bytes.start }
    }
}
