//! Makes each 2x2 quad of a scratch target stand in for the quad of the traced pixel.

use naga::BinaryOperator::{Add, And, Equal, ExclusiveOr, LogicalAnd, ShiftLeft, ShiftRight};
use naga::Scalar;

use super::recorder::Recorder;
use crate::shader::instrument::ROW_RECORDS;
use crate::shader::ir::builder::{FunctionBuilder, Value};

/// Where a fragment of the scratch target is, and what it stands in for.
pub struct QuadPlace {
    /// The quads are numbered row by row.
    pub quad: Value,
    /// Whether it stands in for the traced pixel. The quad's other three run only so that derivatives are right.
    pub is_traced: Value,
    /// The position that the author's code is to see.
    pub apparent_position: Value,
}

/// Where a fragment is along x or y.
struct Axis {
    /// The index of its quad.
    quad: Value,
    /// Whether it is on the same side of its quad as the traced pixel.
    is_in_line: Value,
    /// The centre of the pixel that it stands in for.
    centre: Value,
}

impl QuadPlace {
    /// `position` is the fragment's real one.
    pub fn of(builder: &mut FunctionBuilder, recorder: Recorder, position: Value) -> Self {
        let [x, y] = [0, 1].map(|axis| Axis::of(builder, recorder, position, axis));
        let row_start = builder.binary_uint(y.quad, ShiftLeft, ROW_RECORDS.ilog2());
        let z = builder.part(position, 2);
        let w = builder.part(position, 3);
        Self {
            quad: builder.binary(row_start, Add, x.quad),
            is_traced: builder.binary(x.is_in_line, LogicalAnd, y.is_in_line),
            apparent_position: builder.vector(Scalar::F32, 4, &[x.centre, y.centre, z, w]),
        }
    }
}

impl Axis {
    fn of(builder: &mut FunctionBuilder, recorder: Recorder, position: Value, axis: u32) -> Self {
        let coordinate = builder.part(position, axis);
        let own_pixel = builder.convert(coordinate, Scalar::U32);
        let both_axes = recorder.argument(builder, 1);
        let shifted = builder.binary_uint(both_axes, ShiftRight, 16 * axis);
        let traced_pixel = builder.binary_uint(shifted, And, 0xffff);
        let differing_bits = builder.binary(own_pixel, ExclusiveOr, traced_pixel);
        let other_side = builder.binary_uint(differing_bits, And, 1);
        let neighbour = builder.binary(traced_pixel, ExclusiveOr, other_side);
        let neighbour = builder.convert(neighbour, Scalar::F32);
        Self {
            quad: builder.binary_uint(own_pixel, ShiftRight, 1),
            is_in_line: builder.binary_uint(other_side, Equal, 0),
            centre: builder.scale_and_offset(neighbour, 1, 1.0, 0.5),
        }
    }
}
