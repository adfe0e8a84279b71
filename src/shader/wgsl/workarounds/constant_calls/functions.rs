//! The built-ins that naga cannot work out while compiling, as WGSL defines them.
//!
//! Each returns `None` for arguments that WGSL would refuse.

use half::f16;

use super::constant::Constant;
use super::constant::NumberKind::{self, F16, F32, I32, U32, UntypedFloat, UntypedInt};

const OTHER_NAMES: [&str; 14] = [
    "mix",
    "smoothstep",
    "reflect",
    "refract",
    "faceForward",
    "ldexp",
    "modf",
    "frexp",
    "transpose",
    "determinant",
    "quantizeToF16",
    "extractBits",
    "insertBits",
    "bitcast",
];

/// What a call gives.
pub enum Outcome {
    Value(Constant),
    /// These are the members of the struct, by their names.
    Struct([(&'static str, Constant); 2]),
}

pub fn is_missing(name: &str) -> bool {
    OTHER_NAMES.contains(&name) || Packing::named(name).is_some()
}

/// The last argument of `bitcast` is a value of the type that it gives.
pub fn evaluate(name: &str, arguments: &[Constant]) -> Option<Outcome> {
    let value = match (name, arguments) {
        ("modf" | "frexp", [x]) => return split_float(name, x),
        ("transpose", [matrix]) => transpose(matrix),
        ("determinant", [matrix]) if matrix.columns > 1 && matrix.columns == matrix.rows => {
            Some(Constant::vector(matrix.kind, [determinant(&matrix.numbers, matrix.rows)]))
        }
        ("ldexp", [x, exponent]) => ldexp(x, exponent),
        ("quantizeToF16", [x]) => {
            Some(Constant::vector(F32, x.numbers_as(F32, x.rows)?.iter().map(|x| f16::from_f64(*x).to_f64())))
        }
        ("extractBits", [x, offset, count]) => extract_bits(x, BitField::new(offset, count)?),
        ("insertBits", [x, new, offset, count]) => insert_bits(x, new, BitField::new(offset, count)?),
        ("bitcast", [x, like]) => bitcast(x, like),
        (_, [x]) if name.starts_with("pack") => Packing::named(name)?.pack(x),
        (_, [x]) if name.starts_with("unpack") => Packing::named(name)?.unpack(x),
        _ => geometry(name, arguments),
    };
    value.map(Outcome::Value)
}

/// Returns the first of `kinds` that all the arguments convert to.
fn common_kind(kinds: &[NumberKind], arguments: &[&Constant]) -> Option<NumberKind> {
    kinds.iter().copied().find(|kind| arguments.iter().all(|argument| argument.kind.converts_to(*kind)))
}

fn float_kind(arguments: &[&Constant]) -> Option<NumberKind> {
    common_kind(&[UntypedFloat, F32, F16], arguments)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Works out the functions of two or three floats or vectors.
fn geometry(name: &str, arguments: &[Constant]) -> Option<Constant> {
    let kind = float_kind(&Vec::from_iter(arguments))?;
    let [first, second, rest @ ..] = arguments else { return None };
    let rows = first.rows;
    let a = first.numbers_as(kind, rows)?;
    let b = second.numbers_as(kind, rows)?;
    let each = |component: &dyn Fn(usize) -> f64| Some(Constant::vector(kind, (0..rows).map(component)));
    match (name, rest) {
        ("mix", [share]) => {
            let shares = share.numbers_as(kind, rows).or(share.numbers_as(kind, 1))?;
            let share = |index: usize| shares[index % shares.len()];
            each(&|index| a[index] * (1.0 - share(index)) + b[index] * share(index))
        }
        ("smoothstep", [x]) if a.iter().zip(b).all(|(low, high)| low != high) => {
            let x = x.numbers_as(kind, rows)?;
            each(&|index| {
                let t = ((x[index] - a[index]) / (b[index] - a[index])).clamp(0.0, 1.0);
                t * t * (3.0 - 2.0 * t)
            })
        }
        ("reflect", []) if rows > 1 => each(&|index| a[index] - 2.0 * dot(a, b) * b[index]),
        ("refract", [ratio]) if rows > 1 => {
            let ratio = ratio.numbers_as(kind, 1)?[0];
            let k = 1.0 - ratio * ratio * (1.0 - dot(a, b).powi(2));
            each(&|index| if k < 0.0 { 0.0 } else { ratio * a[index] - (ratio * dot(a, b) + k.sqrt()) * b[index] })
        }
        ("faceForward", [reference]) if rows > 1 => {
            let faces = dot(b, reference.numbers_as(kind, rows)?) < 0.0;
            each(&|index| if faces { a[index] } else { -a[index] })
        }
        _ => None,
    }
}

fn ldexp(x: &Constant, exponent: &Constant) -> Option<Constant> {
    let mut kind = float_kind(&[x])?;
    if !exponent.kind.is_untyped() {
        kind = kind.concrete();
    }
    let pairs = x.numbers_as(kind, x.rows)?.iter().zip(exponent.numbers_as(I32, x.rows)?);
    Some(Constant::vector(kind, pairs.map(|(x, exponent)| x * exponent.exp2())))
}

fn split_float(name: &str, x: &Constant) -> Option<Outcome> {
    let kind = float_kind(&[x])?;
    let numbers = x.numbers_as(kind, x.rows)?;
    let each = |kind, part: &dyn Fn(f64) -> f64| Constant::vector(kind, numbers.iter().map(|x| part(*x)));
    if name == "modf" {
        return Some(Outcome::Struct([("fract", each(kind, &f64::fract)), ("whole", each(kind, &f64::trunc))]));
    }
    let exponent = |x: f64| if x == 0.0 { 0.0 } else { ((x.to_bits() >> 52) & 0x7ff) as f64 - 1022.0 };
    let exponent_kind = if kind.is_untyped() { UntypedInt } else { I32 };
    Some(Outcome::Struct([
        ("fract", each(kind, &|x| x * (-exponent(x)).exp2())),
        ("exp", each(exponent_kind, &exponent)),
    ]))
}

fn transpose(matrix: &Constant) -> Option<Constant> {
    let Constant { kind, columns, rows, .. } = *matrix;
    let numbers = (0..columns * rows).map(|index| matrix.numbers[index % columns * rows + index / columns]).collect();
    (columns > 1).then_some(Constant { kind, columns: rows, rows: columns, numbers })
}

/// Expands along the first column.
fn determinant(numbers: &[f64], side: usize) -> f64 {
    if side == 1 {
        return numbers[0];
    }
    let mut sum = 0.0;
    for row in 0..side {
        let minor: Vec<f64> =
            (side..side * side).filter(|index| index % side != row).map(|index| numbers[index]).collect();
        let sign = if row % 2 == 0 { 1.0 } else { -1.0 };
        sum += sign * numbers[row] * determinant(&minor, side - 1);
    }
    sum
}

/// Some of the bits of a 32-bit integer.
#[derive(Clone, Copy)]
struct BitField {
    offset: u32,
    count: u32,
}

impl BitField {
    fn new(offset: &Constant, count: &Constant) -> Option<Self> {
        let offset = offset.numbers_as(U32, 1)?[0];
        let count = count.numbers_as(U32, 1)?[0];
        (offset + count <= 32.0).then_some(Self { offset: offset as u32, count: count as u32 })
    }

    fn read(self, word: i64, is_signed: bool) -> i64 {
        let bits = (word >> self.offset) & ((1 << self.count) - 1);
        let is_negative = is_signed && self.count > 0 && bits >> (self.count - 1) == 1;
        if is_negative { bits - (1 << self.count) } else { bits }
    }

    fn write(self, word: i64, bits: i64) -> i64 {
        let mask = ((1 << self.count) - 1) << self.offset;
        (word & !mask) | ((bits << self.offset) & mask)
    }
}

const WHOLE_WORD: BitField = BitField { offset: 0, count: 32 };

fn extract_bits(x: &Constant, field: BitField) -> Option<Constant> {
    let kind = common_kind(&[I32, U32], &[x])?;
    Some(Constant::vector(kind, x.numbers_as(kind, x.rows)?.iter().map(|x| field.read(*x as i64, kind == I32) as f64)))
}

fn insert_bits(x: &Constant, new: &Constant, field: BitField) -> Option<Constant> {
    let kind = common_kind(&[I32, U32], &[x, new])?;
    let pairs = x.numbers_as(kind, x.rows)?.iter().zip(new.numbers_as(kind, x.rows)?);
    let words = pairs.map(|(x, new)| field.write(*x as i64, *new as i64));
    Some(Constant::vector(kind, words.map(|word| WHOLE_WORD.read(word, kind == I32) as f64)))
}

fn bitcast(x: &Constant, like: &Constant) -> Option<Constant> {
    let mut bytes = Vec::new();
    for number in &x.numbers {
        match x.kind {
            F16 => bytes.extend(f16::from_f64(*number).to_le_bytes()),
            F32 | UntypedFloat => bytes.extend((*number as f32).to_le_bytes()),
            _ if *number < f64::from(i32::MIN) || *number > f64::from(u32::MAX) => return None,
            _ => bytes.extend((*number as i64 as u32).to_le_bytes()),
        }
    }
    let words = bytes.as_chunks::<4>().0.iter().copied();
    let numbers: Vec<f64> = match like.kind {
        F16 => bytes.as_chunks::<2>().0.iter().map(|half| f16::from_le_bytes(*half).into()).collect(),
        F32 => words.map(|word| f32::from_le_bytes(word).into()).collect(),
        I32 => words.map(|word| i32::from_le_bytes(word).into()).collect(),
        _ => words.map(|word| u32::from_le_bytes(word).into()).collect(),
    };
    let fits = x.columns == 1 && like.columns == 1 && numbers.len() == like.rows && bytes.len() % 4 == 0;
    fits.then(|| Constant::vector(like.kind, numbers))
}

/// How one of a packed word's components is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Normalised,
    Half,
    Wrapped,
    Clamped,
}

/// The form that a `pack` function writes, and its `unpack` function reads.
#[derive(Clone, Copy)]
struct Packing {
    count: u32,
    encoding: Encoding,
    is_signed: bool,
}

impl Packing {
    fn named(function: &str) -> Option<Self> {
        let packing = |count, encoding, is_signed| Some(Self { count, encoding, is_signed });
        match function.strip_prefix("un").unwrap_or(function) {
            "pack4x8snorm" => packing(4, Encoding::Normalised, true),
            "pack4x8unorm" => packing(4, Encoding::Normalised, false),
            "pack2x16snorm" => packing(2, Encoding::Normalised, true),
            "pack2x16unorm" => packing(2, Encoding::Normalised, false),
            "pack2x16float" => packing(2, Encoding::Half, false),
            "pack4xI8" => packing(4, Encoding::Wrapped, true),
            "pack4xU8" => packing(4, Encoding::Wrapped, false),
            _ if function == "pack4xI8Clamp" => packing(4, Encoding::Clamped, true),
            _ if function == "pack4xU8Clamp" => packing(4, Encoding::Clamped, false),
            _ => None,
        }
    }

    fn kind(self) -> NumberKind {
        match self.encoding {
            Encoding::Normalised | Encoding::Half => F32,
            _ if self.is_signed => I32,
            _ => U32,
        }
    }

    fn field(self, index: u32) -> BitField {
        BitField { offset: index * 32 / self.count, count: 32 / self.count }
    }

    /// The largest integer that a component holds.
    fn most(self) -> f64 {
        f64::from((1 << (32 / self.count - u32::from(self.is_signed))) - 1)
    }

    fn pack(self, vector: &Constant) -> Option<Constant> {
        let least_share = if self.is_signed { -1.0 } else { 0.0 };
        let mut word = 0;
        for (index, number) in (0..).zip(vector.numbers_as(self.kind(), self.count as usize)?) {
            let bits = match self.encoding {
                Encoding::Normalised => (0.5 + self.most() * f64::from(*number as f32).clamp(least_share, 1.0)).floor(),
                Encoding::Half => Some(f16::from_f64(*number)).filter(|half| half.is_finite())?.to_bits().into(),
                Encoding::Wrapped => *number,
                Encoding::Clamped => number.clamp(least_share * (self.most() + 1.0), self.most()),
            };
            word = self.field(index).write(word, bits as i64);
        }
        Some(Constant::vector(U32, [word as f64]))
    }

    fn unpack(self, word: &Constant) -> Option<Constant> {
        let word = word.numbers_as(U32, 1)?[0] as i64;
        let component = |index| {
            let bits = self.field(index).read(word, self.is_signed);
            match self.encoding {
                Encoding::Normalised => (bits as f64 / self.most()).max(-1.0),
                Encoding::Half => f16::from_bits(bits as u16).into(),
                Encoding::Wrapped | Encoding::Clamped => bits as f64,
            }
        };
        Some(Constant::vector(self.kind(), (0..self.count).map(component)))
    }
}
