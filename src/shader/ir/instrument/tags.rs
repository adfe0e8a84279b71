//! Two varyings that are added to a traced pass, so that each fragment can say which primitive it is of.

use naga::BinaryOperator::{Add, ExclusiveOr, Multiply, ShiftRight};
use naga::{Binding, BuiltIn, Interpolation, Scalar};

use crate::shader::instrument::{MARK_BITS, MARK_FACTORS, MARK_FOLD_BITS};
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::entry::{Output, location};
use crate::shader::ir::interface::{Interface, output_locations};
use crate::shader::ir::stage::CheckedStage;

/// The locations of the two.
#[derive(Clone, Copy)]
pub struct Tags {
    /// This one is flat, and holds a vertex's index and its instance.
    numbers: u32,
    /// This one holds [`vertex_mark`](crate::shader::instrument::vertex_mark).
    mark: u32,
}

impl Tags {
    pub fn at_free_locations(vertex: &CheckedStage, interface: &Interface) -> Self {
        let taken = output_locations(vertex);
        let next_free = |mut location: u32| {
            while taken.contains(&location) || interface.sized_points && location == interface.point_coord_location {
                location += 1;
            }
            location
        };
        let numbers = next_free(interface.varyings.len() as u32);
        Self { numbers, mark: next_free(numbers + 1) }
    }

    fn bindings(self) -> [Binding; 2] {
        [location(self.numbers, Interpolation::Flat), location(self.mark, Interpolation::Perspective)]
    }

    /// Computes them in the vertex stage.
    pub fn outputs(self, builder: &mut FunctionBuilder) -> Vec<Output> {
        let index = builder.built_in(BuiltIn::VertexIndex, Scalar::U32, 1);
        let instance = builder.built_in(BuiltIn::InstanceIndex, Scalar::U32, 1);
        let numbers = builder.vector(Scalar::U32, 2, &[index, instance]);
        let mark = mark_of(builder, index);
        let [numbers_binding, mark_binding] = self.bindings();
        vec![
            Output { binding: numbers_binding, ty: builder.vector_type(Scalar::U32, 2), value: numbers },
            Output { binding: mark_binding, ty: builder.vector_type(Scalar::F32, 4), value: mark },
        ]
    }

    /// Reads them in the fragment stage: the two numbers, and then the mark.
    pub fn inputs(self, builder: &mut FunctionBuilder) -> [Value; 2] {
        let [numbers_binding, mark_binding] = self.bindings();
        let numbers_type = builder.vector_type(Scalar::U32, 2);
        let mark_type = builder.vector_type(Scalar::F32, 4);
        [builder.input(numbers_binding, numbers_type), builder.input(mark_binding, mark_type)]
    }
}

fn mark_of(builder: &mut FunctionBuilder, index: Value) -> Value {
    let shift_right = |builder: &mut FunctionBuilder, words: Value, bits: u32| {
        let bits = builder.uint(bits);
        let bits = builder.splat(bits, 4);
        builder.binary(words, ShiftRight, bits)
    };
    let factors = MARK_FACTORS.map(|factor| builder.uint(factor));
    let factors = builder.vector(Scalar::U32, 4, &factors);
    let counted_from_one = builder.binary_uint(index, Add, 1);
    let repeated = builder.splat(counted_from_one, 4);
    let scrambled = builder.binary(repeated, Multiply, factors);
    let high_bits = shift_right(builder, scrambled, MARK_FOLD_BITS);
    let folded = builder.binary(scrambled, ExclusiveOr, high_bits);
    let folded = builder.binary(folded, Multiply, factors);
    let kept_bits = shift_right(builder, folded, u32::BITS - MARK_BITS);
    let floats = builder.convert(kept_bits, Scalar::F32);
    builder.scale_and_offset(floats, 4, 1.0 / (1 << MARK_BITS) as f32, 0.0)
}
