//! The types that a uniform can have, and how their values lie in a buffer.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Float,
    Int,
    Uint,
    Bool,
}

impl Number {
    pub(super) fn of(scalar: naga::Scalar) -> Self {
        match scalar.kind {
            naga::ScalarKind::Sint => Self::Int,
            naga::ScalarKind::Uint => Self::Uint,
            naga::ScalarKind::Bool => Self::Bool,
            _ => Self::Float,
        }
    }

    pub fn value(self, bits: u32) -> f64 {
        match self {
            Self::Float => f32::from_bits(bits).into(),
            Self::Int => bits.cast_signed().into(),
            Self::Uint | Self::Bool => bits.into(),
        }
    }

    /// `value` as the GPU reads it.
    pub fn bits(self, value: f64) -> u32 {
        match self {
            Self::Float => (value as f32).to_bits(),
            Self::Int => (value as i32).cast_unsigned(),
            Self::Uint => value as u32,
            Self::Bool => (value != 0.0).into(),
        }
    }
}

/// A scalar, vector or matrix, or an array of them. Its values are flat lists, column by column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub number: Number,
    /// Components in each vector.
    pub width: usize,
    pub columns: usize,
    /// Elements, for an array.
    pub length: Option<usize>,
}

impl Shape {
    pub fn vectors(&self) -> usize {
        self.columns * self.length.unwrap_or(1)
    }

    pub fn components(&self) -> usize {
        self.vectors() * self.width
    }
}

/// As GLSL spells it.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scalar, prefix) = match self.number {
            Number::Float => ("float", ""),
            Number::Int => ("int", "i"),
            Number::Uint => ("uint", "u"),
            Number::Bool => ("bool", "b"),
        };
        match (self.columns, self.width) {
            (1, 1) => f.write_str(scalar)?,
            (1, width) => write!(f, "{prefix}vec{width}")?,
            (columns, width) => write!(f, "mat{columns}x{width}")?,
        }
        self.length.map_or(Ok(()), |length| write!(f, "[{length}]"))
    }
}
