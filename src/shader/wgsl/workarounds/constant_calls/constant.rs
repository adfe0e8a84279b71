//! The value of a constant expression, and how WGSL spells it.

use half::f16;
use naga::Scalar;

/// The type of a constant's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberKind {
    UntypedInt,
    UntypedFloat,
    F32,
    F16,
    I32,
    U32,
}

impl NumberKind {
    /// `scalar` is the type that a variable gets from the constant.
    pub fn of(scalar: Scalar, is_typed: bool) -> Option<Self> {
        match scalar {
            Scalar::F32 => Some(if is_typed { Self::F32 } else { Self::UntypedFloat }),
            Scalar::I32 => Some(if is_typed { Self::I32 } else { Self::UntypedInt }),
            Scalar::F16 => Some(Self::F16),
            Scalar::U32 => Some(Self::U32),
            _ => None,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::UntypedFloat | Self::F32 | Self::F16)
    }

    pub fn is_untyped(self) -> bool {
        matches!(self, Self::UntypedInt | Self::UntypedFloat)
    }

    /// Returns whether WGSL turns a number of this kind into `other` unasked.
    pub fn converts_to(self, other: Self) -> bool {
        self == other || self == Self::UntypedInt || self == Self::UntypedFloat && other.is_float()
    }

    /// Returns the kind that a variable gets from a number of this kind.
    pub fn concrete(self) -> Self {
        match self {
            Self::UntypedInt => Self::I32,
            Self::UntypedFloat => Self::F32,
            typed => typed,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::UntypedFloat | Self::F32 => "f32",
            Self::F16 => "f16",
            Self::UntypedInt | Self::I32 => "i32",
            Self::U32 => "u32",
        }
    }

    /// Returns `None` if this kind cannot hold `number`.
    fn literal(self, number: f64) -> Option<String> {
        let finite = |rounded: f64, text: String| rounded.is_finite().then_some(text);
        match self {
            Self::UntypedInt => Some(number.to_string()),
            Self::UntypedFloat => finite(number, format!("{number:?}")),
            Self::F32 => finite(f64::from(number as f32), format!("{:?}f", number as f32)),
            Self::F16 => finite(f16::from_f64(number).into(), format!("{:?}h", f16::from_f64(number).to_f64())),
            // The least `i32` has no literal.
            Self::I32 => Some(format!("i32({number})")),
            Self::U32 => Some(format!("{number}u")),
        }
    }
}

/// A scalar, a vector or a matrix. Every 32-bit number is exact in an `f64`.
#[derive(Clone, Debug)]
pub struct Constant {
    pub kind: NumberKind,
    pub columns: usize,
    pub rows: usize,
    /// A matrix has them column by column.
    pub numbers: Vec<f64>,
}

impl Constant {
    /// Makes a vector, or a scalar of one number.
    pub fn vector(kind: NumberKind, numbers: impl IntoIterator<Item = f64>) -> Self {
        let numbers: Vec<f64> = numbers.into_iter().collect();
        Self { kind, columns: 1, rows: numbers.len(), numbers }
    }

    pub fn concrete(&self) -> Self {
        Self { kind: self.kind.concrete(), ..self.clone() }
    }

    /// Returns the numbers, if this is a vector of `rows` that can stand for one of `kind`.
    pub fn numbers_as(&self, kind: NumberKind, rows: usize) -> Option<&[f64]> {
        let range = match kind {
            NumberKind::I32 => f64::from(i32::MIN)..=f64::from(i32::MAX),
            NumberKind::U32 => 0.0..=f64::from(u32::MAX),
            _ => f64::MIN..=f64::MAX,
        };
        let fits = self.kind.converts_to(kind) && self.numbers.iter().all(|number| range.contains(number));
        (fits && self.columns == 1 && self.rows == rows).then_some(&self.numbers)
    }

    pub fn type_name(&self) -> String {
        self.type_name_of(self.kind.name())
    }

    /// Names the type that has this shape and another `scalar`.
    pub fn type_name_of(&self, scalar: &str) -> String {
        if self.rows == 1 { scalar.into() } else { format!("{}<{scalar}>", self.constructor()) }
    }

    /// A scalar has none, and is only put in brackets.
    fn constructor(&self) -> String {
        match [self.columns, self.rows] {
            [1, 1] => String::new(),
            [1, rows] => format!("vec{rows}"),
            [columns, rows] => format!("mat{columns}x{rows}"),
        }
    }

    /// Writes the constant as an expression, or returns `None` if a number is out of its range.
    pub fn spelled(&self) -> Option<String> {
        let literals: Option<Vec<String>> = self.numbers.iter().map(|number| self.kind.literal(*number)).collect();
        Some(format!("{}({})", self.constructor(), literals?.join(", ")))
    }
}
