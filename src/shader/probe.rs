//! What an instrumented shader can be asked, and how its answers are laid out.
//!
//! It shares one buffer of 16-byte slots with the host. Slot 0 holds the host's argument, then how many
//! records the shader made. Each record is two slots: its site's index plus one, and up to four values' bits.

use std::path::PathBuf;

use super::Number;
use crate::diagnostic::Span;

/// Records that one run can return. The argument says which to start from.
pub const PAGE_RECORDS: u32 = 65_536;
pub const BUFFER_BYTES: usize = 16 * (1 + 2 * (PAGE_RECORDS as usize + 1));

/// A WGSL `let` leaves nothing in the IR, so each is copied to a variable named like this.
pub(super) const SEEN_PREFIX: &str = "wetpaint_seen_";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Probe {
    /// Records every value.
    Trace,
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
        let candidates = sites.iter().enumerate().filter(|(_, site)| {
            site.kind == SiteKind::Value && site.name == self.name && site.span.file.path == self.file
        });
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
    /// The type and the width of each record that it makes.
    pub parts: Vec<(Number, usize)>,
}

impl Site {
    pub fn variable(&self) -> Variable {
        Variable { name: self.name.clone(), file: self.span.file.path.clone(), offset: self.span.bytes.start }
    }
}
