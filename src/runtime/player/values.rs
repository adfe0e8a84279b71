//! The plain values that a player hands to its caller.

use std::fmt;

use crate::base::diagnostic::{Diagnostic, Faults};
use crate::project::params::Style;

/// This says why a sketch could not be opened or drawn. It prints as the commands print it, with file, line and cause.
#[derive(Clone)]
pub struct Error(pub(crate) Faults);

impl Error {
    /// Returns the faults, of which there is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.0
    }
}

impl From<Faults> for Error {
    fn from(faults: Faults) -> Self {
        Self(faults)
    }
}

impl From<Diagnostic> for Error {
    fn from(fault: Diagnostic) -> Self {
        Self(fault.into())
    }
}

impl From<Error> for Faults {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// This gives the same text, since it is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

impl std::error::Error for Error {}

/// A picture has the values that a target holds, unclamped and unconverted.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// These are the width and the height.
    pub size_px: [u32; 2],
    /// Each value has red, green, blue and alpha. They run row by row from the bottom left.
    pub values: Vec<[f32; 4]>,
}

impl Picture {
    /// Returns the value of a pixel, counted from the bottom left, if the picture has it.
    pub fn get(&self, [x, y]: [u32; 2]) -> Option<[f32; 4]> {
        let [width, height] = self.size_px;
        (x < width && y < height).then(|| self.values[y as usize * width as usize + x as usize])
    }
}

/// A parameter is a uniform that the sketch leaves to its user.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    pub name: String,
    /// This has one number for each component, and a bool is 0 or 1.
    pub value: Vec<f64>,
    /// The shader's source gives this value.
    pub default: Vec<f64>,
    /// A slider should run between these: the author's range, or else one around the default.
    pub range: [f64; 2],
    pub style: Style,
    /// This is the rest of the comment on its declaration.
    pub help: String,
}
