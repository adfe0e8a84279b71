//! The types of GLSL values, in as much detail as choosing among overloads needs.

use crate::shader::Number;
use crate::shader::text::Token;

/// The type of a value. The lengths of arrays are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueType {
    pub element: Element,
    /// The number of array sizes, which is 0 for a single value.
    pub array_depth: usize,
}

/// A type that is not an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    /// A scalar has one row and one column, and a vector has one column.
    Numeric {
        number: Number,
        rows: u8,
        columns: u8,
    },
    /// Structs and blocks are numbered in the order that they are defined.
    Record(usize),
    Sampler {
        number: Number,
        shape: &'static SamplerShape,
    },
    Image,
}

/// What follows `sampler` in a type's name.
#[derive(Debug, PartialEq, Eq)]
pub struct SamplerShape {
    suffix: &'static str,
    /// The number of components in a lookup's coordinate.
    pub coordinates: u8,
    /// The number of components in the texture's size.
    pub sides: u8,
    /// The number of components in a lookup's result.
    pub channels: u8,
}

const SAMPLER_SHAPES: &[SamplerShape] = &[
    SamplerShape { suffix: "1D", coordinates: 1, sides: 1, channels: 4 },
    SamplerShape { suffix: "2D", coordinates: 2, sides: 2, channels: 4 },
    SamplerShape { suffix: "3D", coordinates: 3, sides: 3, channels: 4 },
    SamplerShape { suffix: "Cube", coordinates: 3, sides: 2, channels: 4 },
    SamplerShape { suffix: "2DArray", coordinates: 3, sides: 3, channels: 4 },
    SamplerShape { suffix: "2DShadow", coordinates: 3, sides: 2, channels: 1 },
    SamplerShape { suffix: "CubeShadow", coordinates: 4, sides: 2, channels: 1 },
    SamplerShape { suffix: "2DArrayShadow", coordinates: 4, sides: 3, channels: 1 },
];

/// How well arguments suit parameters. A better fit is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Impossible,
    Converted,
    Exact,
}

impl ValueType {
    pub fn single(element: Element) -> Self {
        Self { element, array_depth: 0 }
    }

    pub fn scalar(number: Number) -> Self {
        Self::vector(number, 1)
    }

    pub fn vector(number: Number, rows: u8) -> Self {
        Self::single(Element::Numeric { number, rows, columns: 1 })
    }

    pub fn matrix(columns: u8, rows: u8) -> Self {
        Self::single(Element::Numeric { number: Number::Float, rows, columns })
    }

    /// Returns the type that GLSL calls `word`.
    pub fn named(word: &str) -> Option<Self> {
        match word {
            "float" => return Some(Self::scalar(Number::Float)),
            "int" => return Some(Self::scalar(Number::Int)),
            "uint" => return Some(Self::scalar(Number::Uint)),
            "bool" => return Some(Self::scalar(Number::Bool)),
            _ => {}
        }
        let (number, rest) = match word.as_bytes() {
            [b'i', b'm', ..] => (Number::Float, word.as_bytes()),
            [b'i', rest @ ..] => (Number::Int, rest),
            [b'u', rest @ ..] => (Number::Uint, rest),
            [b'b', rest @ ..] => (Number::Bool, rest),
            rest => (Number::Float, rest),
        };
        let is_float = number == Number::Float;
        match rest {
            [b'v', b'e', b'c', rows @ b'2'..=b'4'] => Some(Self::vector(number, rows - b'0')),
            [b'm', b'a', b't', side @ b'2'..=b'4'] if is_float => Some(Self::matrix(side - b'0', side - b'0')),
            [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] if is_float => {
                Some(Self::matrix(columns - b'0', rows - b'0'))
            }
            _ if number == Number::Bool => None,
            b"image1D" | b"image2D" | b"image3D" | b"imageCube" | b"image2DArray" => Some(Self::single(Element::Image)),
            _ => {
                let suffix = rest.strip_prefix(b"sampler")?;
                let shape = SAMPLER_SHAPES.iter().find(|shape| shape.suffix.as_bytes() == suffix)?;
                Some(Self::single(Element::Sampler { number, shape }))
            }
        }
    }

    /// Returns the type that `text` spells, which may have one array size, as in `vec3[4]`.
    pub fn spelled(text: &str) -> Option<Self> {
        match text.split_once('[') {
            Some((element, _)) => Some(Self { array_depth: 1, ..Self::named(element)? }),
            None => Self::named(text),
        }
    }

    /// Returns an array of this type, with a level for each `[...]` in `sizes`.
    pub fn with_sizes(mut self, sizes: &[Token]) -> Self {
        let mut depth = 0;
        for token in sizes {
            self.array_depth += usize::from(depth == 0);
            depth += token.nesting();
        }
        self
    }

    /// Returns the type of `value[index]`.
    pub fn indexed(self) -> Option<Self> {
        match self.element {
            _ if self.array_depth > 0 => Some(Self { array_depth: self.array_depth - 1, ..self }),
            Element::Numeric { number, columns: 1, .. } => Some(Self::scalar(number)),
            Element::Numeric { number, rows, .. } => Some(Self::vector(number, rows)),
            _ => None,
        }
    }

    /// Returns how well a value of this type suits a parameter.
    pub fn fit(self, parameter: Self) -> Fit {
        if self == parameter {
            return Fit::Exact;
        }
        let Element::Numeric { number: given, rows, columns: 1 } = self.element else { return Fit::Impossible };
        let wider: &[Number] = match given {
            Number::Int => &[Number::Uint, Number::Float],
            Number::Uint => &[Number::Float],
            Number::Float | Number::Bool => &[],
        };
        let converts = self.array_depth == 0 && wider.iter().any(|number| Self::vector(*number, rows) == parameter);
        if converts { Fit::Converted } else { Fit::Impossible }
    }

    /// Returns the type of `self operator right`, for a binary operator or the `:` between two choices.
    pub fn combined(self, operator: &str, right: Self) -> Self {
        if matches!(operator, "||" | "^^" | "&&" | "==" | "!=" | "<" | ">" | "<=" | ">=") {
            return Self::scalar(Number::Bool);
        }
        let Element::Numeric { number: left_number, rows: left_rows, columns: left_columns } = self.element else {
            return self;
        };
        let Element::Numeric { number: right_number, rows: right_rows, columns: right_columns } = right.element else {
            return self;
        };
        if matches!(operator, "<<" | ">>") || self.array_depth > 0 {
            return self;
        }
        let right_is_wider = Self::scalar(left_number).fit(Self::scalar(right_number)) == Fit::Converted;
        let number = if right_is_wider { right_number } else { left_number };
        let is_linear_algebra = operator == "*" && left_rows > 1 && right_rows > 1;
        match (left_columns, right_columns) {
            (1, 2..) if is_linear_algebra => Self::vector(number, right_columns),
            (2.., _) if is_linear_algebra => Self::matrix(right_columns, left_rows),
            _ => {
                let rows = left_rows.max(right_rows);
                let columns = left_columns.max(right_columns);
                Self::single(Element::Numeric { number, rows, columns })
            }
        }
    }
}

/// Returns how well a call's arguments suit a function's parameters. An unknown type may convert to any other.
pub fn fit_of_call(arguments: &[Option<ValueType>], parameters: &[Option<ValueType>]) -> Fit {
    if arguments.len() != parameters.len() {
        return Fit::Impossible;
    }
    let mut worst = Fit::Exact;
    for pair in arguments.iter().zip(parameters) {
        let fit = match pair {
            (Some(argument), Some(parameter)) => argument.fit(*parameter),
            _ => Fit::Converted,
        };
        worst = worst.min(fit);
    }
    worst
}
