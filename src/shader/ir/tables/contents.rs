//! Lays out a constant array as a buffer holds it.

use naga::{Arena, ArraySize, Expression, Handle, Literal, Module, Scalar, Type, TypeInner, VectorSize};

use crate::shader::ir::builder::Value;
use crate::shader::ir::constants::literals;

/// A smaller table stays in the code, where a driver can often fold it away.
const LEAST_NUMBERS: usize = 64;
const NUMBER_BYTES: u32 = 4;

/// A constant array that is large enough to move.
#[derive(Clone, PartialEq)]
pub struct Table {
    pub ty: Handle<Type>,
    pub length: u32,
    /// A buffer cannot hold a bool, so an array of them is stored as words.
    pub holds_bools: bool,
    pub bytes: Vec<u8>,
}

impl Table {
    /// `constant` is in `arena`. Returns `None` unless it is a large array of bools, or of anything made of 32-bit numbers.
    pub fn of(module: &Module, arena: &Arena<Expression>, constant: Value) -> Option<Self> {
        let ty = match arena[constant] {
            Expression::Constant(named) => module.constants[named].ty,
            Expression::Compose { ty, .. } => ty,
            _ => return None,
        };
        let TypeInner::Array { base, size: ArraySize::Constant(length), mut stride } = module.types[ty].inner else {
            return None;
        };
        let holds_bools = module.types[base].inner == TypeInner::Scalar(Scalar::BOOL);
        if holds_bools {
            stride = NUMBER_BYTES;
        }
        let offsets: Vec<u32> =
            (0..length.get()).flat_map(|index| offsets_of_numbers(module, base, index * stride)).collect();
        let numbers = literals(module, arena, constant);
        if numbers.len() < LEAST_NUMBERS || numbers.len() != offsets.len() {
            return None;
        }
        let mut bytes = vec![0; (length.get() * stride) as usize];
        for (number, offset) in numbers.into_iter().zip(offsets) {
            let word = match number {
                Literal::F32(value) => value.to_le_bytes(),
                Literal::I32(value) => value.to_le_bytes(),
                Literal::U32(value) => value.to_le_bytes(),
                Literal::Bool(value) if holds_bools => u32::from(value).to_le_bytes(),
                _ => return None,
            };
            bytes.get_mut(offset as usize..(offset + NUMBER_BYTES) as usize)?.copy_from_slice(&word);
        }
        Some(Self { ty, length: length.get(), holds_bools, bytes })
    }
}

/// Lists where each number is, in a value of type `ty` that begins at `start`.
fn offsets_of_numbers(module: &Module, ty: Handle<Type>, start: u32) -> Vec<u32> {
    let vector_at = |start: u32, size: VectorSize| (0..size as u32).map(move |index| start + NUMBER_BYTES * index);
    match module.types[ty].inner {
        TypeInner::Scalar(_) => vec![start],
        TypeInner::Vector { size, .. } => vector_at(start, size).collect(),
        TypeInner::Matrix { columns, rows, .. } => {
            let column_bytes = NUMBER_BYTES * (rows as u32).next_power_of_two();
            (0..columns as u32).flat_map(|column| vector_at(start + column * column_bytes, rows)).collect()
        }
        TypeInner::Array { base, size: ArraySize::Constant(length), stride } => {
            (0..length.get()).flat_map(|index| offsets_of_numbers(module, base, start + index * stride)).collect()
        }
        TypeInner::Struct { ref members, .. } => {
            members.iter().flat_map(|member| offsets_of_numbers(module, member.ty, start + member.offset)).collect()
        }
        _ => Vec::new(),
    }
}
