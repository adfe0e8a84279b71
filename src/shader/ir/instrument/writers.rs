//! Has a stage report which of its invocations or fragments writes one texel, or one range of bytes.

use naga::BinaryOperator::{Add, And, Equal, Greater, InclusiveOr, Less, LogicalAnd, LogicalOr, ShiftLeft};
use naga::{Block, GlobalVariable, Handle, RelationalFunction, Scalar, ShaderStage, Statement, TypeInner, VectorSize};

use super::places::{MOST_LEAVES, Places};
use super::recorder::{Recorder, padded};
use super::{Harness, rewrite_authors_functions};
use crate::shader::instrument::FIRST_SUMMARY_TEXEL;
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::leaves::leaves_of_inner;
use crate::shader::ir::stage::CheckedStage;
use crate::shader::ir::walk;

/// A float is a NaN or an infinity if it has all of these bits.
const EXPONENT_BITS: u32 = 0x7f80_0000;

/// The variables in which one invocation notes its writes.
#[derive(Clone, Copy)]
pub struct WriterReport {
    recorder: Recorder,
    /// The invocation's id, or the fragment's pixel.
    identity: Handle<GlobalVariable>,
    /// Whether it has written the watched place, and whether it has written a NaN or an infinity there.
    has_written: Handle<GlobalVariable>,
}

impl WriterReport {
    pub fn declare(builder: &mut FunctionBuilder, recorder: Recorder) -> Self {
        Self {
            recorder,
            identity: builder.add_private("wetpaint_identity", Scalar::U32, 3),
            has_written: builder.add_private("wetpaint_has_written", Scalar::BOOL, 2),
        }
    }

    pub fn begin(self, builder: &mut FunctionBuilder, kind: ShaderStage, place: Value) {
        let mut identity = place;
        if kind == ShaderStage::Fragment {
            let position = builder.narrow(place, 3);
            identity = builder.convert(position, Scalar::U32);
        }
        builder.store(self.identity, &[], identity);
    }

    pub fn end(self, builder: &mut FunctionBuilder) {
        for index in [0, 1] {
            let condition = builder.load(self.has_written, &[index]);
            let accept = builder.block(|builder| {
                let identity = builder.load(self.identity, &[]);
                let number = self.recorder.argument(builder, 2);
                let words = builder.vector(Scalar::U32, 4, &[identity, number]);
                let texel = builder.uint(FIRST_SUMMARY_TEXEL + index);
                self.recorder.write_texel(builder, texel, words);
            });
            builder.push(Statement::If { condition, accept, reject: Block::new() });
        }
    }

    fn note(self, builder: &mut FunctionBuilder, is_watched: Value, is_non_finite: Option<Value>) {
        let is_suspect = is_non_finite.map(|is_non_finite| builder.binary(is_watched, LogicalAnd, is_non_finite));
        for (index, condition) in (0..).zip([is_watched].into_iter().chain(is_suspect)) {
            builder.store_if(condition, self.has_written, &[index], condition);
        }
    }

    /// Computes whether `bytes` bytes from `address` on overlap the argument's range.
    fn overlaps(self, builder: &mut FunctionBuilder, address: Value, bytes: u32) -> Value {
        let [start, end] = [0, 1].map(|index| self.recorder.argument(builder, index));
        let written_end = builder.binary_uint(address, Add, bytes);
        let starts_in_time = builder.binary(address, Less, end);
        let ends_late_enough = builder.binary(written_end, Greater, start);
        builder.binary(starts_in_time, LogicalAnd, ends_late_enough)
    }

    /// Computes whether a texel is the argument's. `layer` is an array's index or a volume's z.
    fn is_texel(self, builder: &mut FunctionBuilder, coordinate: Value, layer: Option<Value>) -> Value {
        let [x, y] = [0, 1].map(|axis| builder.part(coordinate, axis));
        // A texel outside the texture, on any side, must not pass for one inside it.
        let either = builder.binary(x, InclusiveOr, y);
        let is_in_range = builder.binary_uint(either, Less, 1 << 16);
        let high_half = builder.binary_uint(y, ShiftLeft, 16);
        let packed = builder.binary(x, InclusiveOr, high_half);
        let wanted = self.recorder.argument(builder, 0);
        let is_same = builder.binary(packed, Equal, wanted);
        let is_in_line = builder.binary(is_in_range, LogicalAnd, is_same);
        let Some(layer) = layer else { return is_in_line };
        let layer = builder.convert(layer, Scalar::U32);
        let wanted_layer = self.recorder.argument(builder, 1);
        let is_same_layer = builder.binary(layer, Equal, wanted_layer);
        builder.binary(is_in_line, LogicalAnd, is_same_layer)
    }
}

/// Follows each write to the variable called `name` with a note of whether it touched the watched place.
pub fn watch(stage: &mut CheckedStage, name: &str, harness: Harness) {
    let report = harness.writer_report;
    let CheckedStage { module, info, map, .. } = stage;
    rewrite_authors_functions(module, |builder, id| {
        let places = Places::of(info, map, id);
        let is_watched = |builder: &FunctionBuilder, place| places.shared_name(builder, place).as_deref() == Some(name);
        walk::rewrite_statements(builder, &mut |builder, statement, span| {
            match statement {
                Statement::Store { pointer, value } | Statement::Atomic { pointer, value, .. }
                    if is_watched(builder, pointer) =>
                {
                    let ty = places.type_of(builder.module, value);
                    let address = places.address(builder, pointer);
                    let overlaps = report.overlaps(builder, address, ty.size(builder.module.to_ctx()));
                    let is_non_finite = is_non_finite(builder, value, &ty);
                    report.note(builder, overlaps, is_non_finite);
                }
                Statement::ImageStore { image, coordinate, array_index, value } if is_watched(builder, image) => {
                    let coordinate_type = places.type_of(builder.module, coordinate);
                    let coordinate = builder.convert(coordinate, Scalar::U32);
                    let (coordinate, layer) = match coordinate_type {
                        TypeInner::Vector { size: VectorSize::Tri, .. } => {
                            (coordinate, Some(builder.part(coordinate, 2)))
                        }
                        TypeInner::Vector { .. } => (coordinate, array_index),
                        _ => (padded(builder, &[coordinate]), None),
                    };
                    let is_texel = report.is_texel(builder, coordinate, layer);
                    let ty = places.type_of(builder.module, value);
                    let is_non_finite = is_non_finite(builder, value, &ty);
                    report.note(builder, is_texel, is_non_finite);
                }
                Statement::Kill => harness.discard(builder),
                _ => {}
            }
            builder.push_at(statement, span);
        });
    });
}

/// Computes whether any float in `value` is a NaN or an infinity. Returns `None` if it has no floats to look at.
fn is_non_finite(builder: &mut FunctionBuilder, value: Value, ty: &TypeInner) -> Option<Value> {
    if ty.size(builder.module.to_ctx()) as usize > 4 * MOST_LEAVES * size_of::<[f32; 4]>() {
        return None;
    }
    let mut any = None;
    for leaf in leaves_of_inner(builder.module, ty).into_iter().filter(|leaf| leaf.scalar == Scalar::F32) {
        let floats = builder.follow(value, &leaf.path);
        let bits = builder.pack_bits(floats, Scalar::F32);
        let mask = builder.uint(EXPONENT_BITS);
        let mask = builder.splat(mask, leaf.width);
        let exponents = builder.binary(bits, And, mask);
        let mut is_full = builder.binary(exponents, Equal, mask);
        if leaf.width > 1 {
            is_full = builder.add(naga::Expression::Relational { fun: RelationalFunction::Any, argument: is_full });
        }
        any = Some(any.map_or(is_full, |earlier| builder.binary(earlier, LogicalOr, is_full)));
    }
    any
}
