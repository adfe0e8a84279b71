//! Hands out the slots of the buffer, and writes the code that reads a constant back from them.

use naga::{ArraySize, Expression, Function, GlobalVariable, Handle, Literal, Module, Scalar, TypeInner};

use super::LiveSlots;
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::constants;
use crate::shader::ir::leaves::leaves;

/// A larger table stays in the code, since it would be rebuilt from the buffer at each use.
const MAX_VECTORS: usize = 16;

/// A constant that is a few floats, vectors or matrices.
pub struct FloatConstant {
    ty: TypeInner,
    pub numbers: Vec<f64>,
}

impl FloatConstant {
    /// Returns `None` if `value` is anything else.
    pub fn of(module: &Module, function: &Function, value: Value) -> Option<Self> {
        if !constants::is_constant(function, value) {
            return None;
        }
        let ty = match function.expressions[value] {
            Expression::Literal(Literal::F32(_)) => TypeInner::Scalar(Scalar::F32),
            Expression::Splat { size, value } => {
                TypeInner::Vector { size, scalar: Self::of(module, function, value)?.ty.scalar()? }
            }
            Expression::Constant(constant) => module.types[module.constants[constant].ty].inner.clone(),
            Expression::Compose { ty, .. } | Expression::ZeroValue(ty) => module.types[ty].inner.clone(),
            _ => return None,
        };
        let fits = match ty {
            TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
                let is_float = module.types[base].inner.scalar() == Some(Scalar::F32);
                is_float && length.get() as usize * leaves(module, base).len() <= MAX_VECTORS
            }
            _ => ty.scalar() == Some(Scalar::F32),
        };
        fits.then(|| Self { ty, numbers: constants::flatten(module, &function.expressions, value) })
    }
}

/// The slots that have been handed out so far. Each holds one scalar or vector.
pub struct Slots<'a> {
    /// The array that the code reads them from.
    array: Handle<GlobalVariable>,
    live: LiveSlots<'a>,
    pub numbers: Vec<[f32; 4]>,
}

impl<'a> Slots<'a> {
    pub fn new(array: Handle<GlobalVariable>, live: LiveSlots<'a>) -> Self {
        Self { array, live, numbers: Vec::new() }
    }

    /// Puts `constant` in the next slots, and returns its value as read from them.
    pub fn add(&mut self, builder: &mut FunctionBuilder, constant: &FloatConstant) -> Value {
        self.add_value(builder, &constant.ty, &mut constant.numbers.iter())
    }

    fn add_value(
        &mut self,
        builder: &mut FunctionBuilder,
        ty: &TypeInner,
        numbers: &mut std::slice::Iter<f64>,
    ) -> Value {
        let part_types = match *ty {
            TypeInner::Matrix { columns, rows, scalar } => {
                vec![TypeInner::Vector { size: rows, scalar }; columns as usize]
            }
            TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
                vec![builder.module.types[base].inner.clone(); length.get() as usize]
            }
            TypeInner::Vector { size, .. } => return self.add_vector(builder, size as usize, numbers),
            _ => return self.add_vector(builder, 1, numbers),
        };
        let mut components = Vec::new();
        for part_type in &part_types {
            components.push(self.add_value(builder, part_type, numbers));
        }
        let ty = builder.add_type(ty.clone());
        builder.add(Expression::Compose { ty, components })
    }

    fn add_vector(
        &mut self,
        builder: &mut FunctionBuilder,
        width: usize,
        numbers: &mut std::slice::Iter<f64>,
    ) -> Value {
        let mut vector = [0.0; 4];
        for (component, number) in vector[..width].iter_mut().zip(numbers) {
            *component = *number as f32;
        }
        let index = self.numbers.len();
        self.numbers.push(vector);

        let slot = match self.live {
            LiveSlots::Only(live) if !live.contains(&index) => builder.constant_vector(&vector),
            _ => builder.load(self.array, &[index as u32]),
        };
        builder.narrow(slot, width)
    }
}
