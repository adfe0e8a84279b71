//! The types that a uniform can have, and how their values lie in a buffer.

use std::fmt;

use naga::{ArraySize, Handle, Module, Type, TypeInner};

/// The kind of a 32-bit scalar.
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

    /// The value that the GPU means by `bits`.
    pub fn value(self, bits: u32) -> f64 {
        match self {
            Self::Float => f32::from_bits(bits).into(),
            Self::Int => bits.cast_signed().into(),
            Self::Uint | Self::Bool => bits.into(),
        }
    }

    /// The bits that the GPU reads as `value`.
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
    /// How many components each vector has.
    pub width: usize,
    /// This is 1 for all but a matrix.
    pub columns: usize,
    /// How many elements an array has.
    pub length: Option<usize>,
}

impl Shape {
    /// Returns `None` for a struct, and for an array of structs or of arrays.
    pub(super) fn of(module: &Module, ty: Handle<Type>) -> Option<Self> {
        let single = |scalar, width, columns| Some(Self { number: Number::of(scalar), width, columns, length: None });
        match module.types[ty].inner {
            TypeInner::Scalar(scalar) => single(scalar, 1, 1),
            TypeInner::Vector { size, scalar } => single(scalar, size as usize, 1),
            TypeInner::Matrix { columns, rows, scalar } => single(scalar, rows as usize, columns as usize),
            TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
                let element = Self::of(module, base)?;
                element.length.is_none().then_some(Self { length: Some(length.get() as usize), ..element })
            }
            _ => None,
        }
    }

    /// How many scalars or vectors a value has. Each takes one slot of the uniform buffer.
    pub fn vectors(&self) -> usize {
        self.columns * self.length.unwrap_or(1)
    }

    /// How many numbers a value has.
    pub fn components(&self) -> usize {
        self.vectors() * self.width
    }

    /// The value of a uniform with no default. That is zero, except that a matrix is the identity, since a zero
    /// matrix would collapse whatever it transforms.
    pub(super) fn implicit_default(&self) -> Vec<f64> {
        let is_matrix = self.columns > 1;
        let mut numbers = Vec::with_capacity(self.components());
        for vector in 0..self.vectors() {
            let column = vector % self.columns;
            for row in 0..self.width {
                numbers.push(if is_matrix && row == column { 1.0 } else { 0.0 });
            }
        }
        numbers
    }
}

/// A shape is written as GLSL spells its type.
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
        if let Some(length) = self.length {
            write!(f, "[{length}]")?;
        }
        Ok(())
    }
}
