//! The answers that an editor gets. A range counts bytes in the file that was asked about.

use std::ops::Range;

use crate::base::diagnostic::Span;
use crate::shader::NameKind;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Variable,
    Constant,
    Uniform,
    Texture,
    Function,
    Type,
    Member,
    Macro,
    Keyword,
    Pass,
    File,
    /// A key of `sketch.toml`.
    Key,
    /// A value in `sketch.toml`.
    Value,
}

impl From<NameKind> for Kind {
    fn from(kind: NameKind) -> Self {
        match kind {
            NameKind::Variable | NameKind::Varying | NameKind::Store => Self::Variable,
            NameKind::Constant => Self::Constant,
            NameKind::Uniform => Self::Uniform,
            NameKind::Texture => Self::Texture,
            NameKind::Function => Self::Function,
            NameKind::Type => Self::Type,
            NameKind::Member => Self::Member,
            NameKind::Macro => Self::Macro,
        }
    }
}

/// What could be written at a place.
#[derive(Clone, Debug, Default)]
pub struct Completions {
    /// This is what has been typed of the word.
    pub replaces: Range<usize>,
    /// These suit what has been typed, and the best is first.
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug)]
pub struct Completion {
    /// This is also the text to insert.
    pub label: String,
    pub kind: Kind,
    /// This is a type or a signature.
    pub detail: String,
    /// This is a line of prose, with code in backticks. It may be empty.
    pub about: String,
}

impl Completion {
    pub(super) fn new(
        label: impl Into<String>,
        kind: Kind,
        detail: impl Into<String>,
        about: impl Into<String>,
    ) -> Self {
        Self { label: label.into(), kind, detail: detail.into(), about: about.into() }
    }
}

/// What is known of the word under the pointer.
#[derive(Clone, Debug)]
pub struct Hover {
    pub bytes: Range<usize>,
    /// This is the declaration, with a line for each overload. It may be empty.
    pub code: String,
    pub about: String,
    pub color: Option<[f32; 4]>,
}

/// The forms of the function whose call is being written.
#[derive(Clone, Debug)]
pub struct Signatures {
    /// There is at least one.
    pub overloads: Vec<Signature>,
    /// This is the overload that suits the call best.
    pub active: usize,
    /// The cursor is in this argument, counted from 0.
    pub argument: usize,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub label: String,
    /// These count bytes in the label.
    pub parameters: Vec<Range<usize>>,
    pub about: String,
}

/// Text that takes the place of a span. The edits of one answer never overlap, and are in the order of their places.
#[derive(Clone, Debug)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

/// One way to mend a fault.
#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}

/// A declaration outside every function, or a table of `sketch.toml`.
#[derive(Clone, Debug)]
pub struct OutlineItem {
    pub name: String,
    pub kind: Kind,
    pub detail: String,
    pub name_bytes: Range<usize>,
    /// This includes the name and the children.
    pub bytes: Range<usize>,
    pub children: Vec<OutlineItem>,
}

/// A colour that is written out in numbers or in hexadecimal.
#[derive(Clone, Debug, PartialEq)]
pub struct Swatch {
    pub bytes: Range<usize>,
    /// Red, green, blue and alpha run from 0 to 1, as the screen shows them.
    pub color: [f32; 4],
}
