//! What an instrumented shader can be asked, and how its answers are laid out.
//!
//! A trace is a texture of records. Each is a site's index plus one, and then the bits of three of its values. After
//! a page of them come a spare texel, for writes that do not count, and one that says how many records were made.
//!
//! The shader takes an argument of three words: the number of the page's first record, and the pixel's x and y.
//! A pass with a vertex shader is traced by drawing that pixel. Any other is traced by drawing into a scratch target
//! that has a 2x2 quad for each record.

use std::path::PathBuf;

use super::Number;
use crate::base::diagnostic::Span;

/// The width of the texture of records.
pub const ROW_RECORDS: u32 = 256;
/// How many records one run can return.
pub const PAGE_RECORDS: u32 = 256 * ROW_RECORDS;
/// The index of the texel that holds the count of records.
pub const COUNT_TEXEL: u32 = PAGE_RECORDS + 1;
/// A site with more values than this makes several records in a row.
pub const VALUES_PER_RECORD: usize = 3;

/// A WGSL `let` leaves nothing in the IR, so each is copied to a variable whose name starts with this.
pub(super) const SEEN_PREFIX: &str = "wetpaint_seen_";

/// What a shader is instrumented to do, in place of drawing its picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instrument {
    /// It records each assignment and `return`.
    Trace,
    /// It records arguments and texture reads too.
    FullTrace,
    /// It draws one variable. The argument's first word is the last of its assignments to take, from 0.
    Variable(Variable),
    /// It draws the number of loop iterations.
    Cost,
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
    /// A texture is read. The values are the texel's, and then those of its coordinate.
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
    /// Names the site so that it can be found again after an edit.
    pub fn variable(&self) -> Variable {
        Variable { name: self.name.clone(), file: self.span.file.path.clone(), offset: self.span.bytes.start }
    }
}
