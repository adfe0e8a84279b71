//! Workarounds for operators and built-in functions on scalars and vectors.

use rspirv::dr::Operand;
use rspirv::spirv::{GlslStd450Op, Op, Word};

use crate::shader::glsl::spirv::editor::{Editor, id_operands};

/// naga refuses a constant divisor of zero, where a browser only warns. Adding zero hides the constant.
pub fn hide_zero_divisors(editor: &mut Editor) {
    editor.edit(&[Op::SDiv, Op::UDiv, Op::SMod, Op::UMod], |editor, instruction| {
        let divisor = instruction.operands[1].unwrap_id_ref();
        if holds_zero(editor, divisor) {
            let ty = editor.type_of(divisor);
            let zero = editor.splat(ty, 0);
            instruction.operands[1] = Operand::IdRef(editor.emit(Op::IAdd, ty, &[divisor, zero]));
        }
    });
}

/// Whether `id` is a constant with a component of zero.
fn holds_zero(editor: &Editor, id: Word) -> bool {
    let Some(constant) = editor.global(id) else { return false };
    match constant.operands.first() {
        Some(Operand::LiteralBit32(value)) => *value == 0,
        _ => id_operands(constant).into_iter().any(|part| holds_zero(editor, part)),
    }
}

/// naga computes `%` through floats, which is wrong past 2^24. The result takes the divisor's sign.
pub fn compute_modulo_exactly(editor: &mut Editor) {
    editor.replace(Op::SMod, |editor, ty, ids| {
        let &[dividend, divisor] = ids else { return None };
        let zero = editor.splat(ty, 0);
        let bools = editor.bool_type(editor.part_count(ty));
        let remainder = editor.emit(Op::SRem, ty, &[dividend, divisor]);
        let signs = editor.emit(Op::BitwiseXor, ty, &[remainder, divisor]);
        let signs_differ = editor.emit(Op::SLessThan, bools, &[signs, zero]);
        let is_zero = editor.emit(Op::IEqual, bools, &[remainder, zero]);
        let shifted = editor.emit(Op::IAdd, ty, &[remainder, divisor]);
        let result = editor.emit(Op::Select, ty, &[signs_differ, shifted, remainder]);
        Some(editor.emit(Op::Select, ty, &[is_zero, zero, result]))
    });
}

/// naga cannot negate an unsigned integer.
pub fn negate_by_subtracting(editor: &mut Editor) {
    editor.replace(Op::SNegate, |editor, ty, ids| {
        let zero = editor.splat(ty, 0);
        Some(editor.emit(Op::ISub, ty, &[zero, ids[0]]))
    });
}

/// naga writes `!=` so that it is false for NaN, where GLSL's is true.
pub fn negate_equality(editor: &mut Editor) {
    editor.replace(Op::FUnordNotEqual, |editor, ty, ids| {
        let equal = editor.emit(Op::FOrdEqual, ty, ids);
        Some(editor.emit(Op::LogicalNot, ty, &[equal]))
    });
}

/// naga refuses the form of `modf` that glslang writes.
pub fn compute_modf(editor: &mut Editor) {
    editor.replace_call(GlslStd450Op::ModfStruct, |editor, ty, arguments| {
        let &[value] = arguments else { return None };
        let part_type = editor.type_of(value);
        let whole = editor.call(GlslStd450Op::Trunc, part_type, &[value]);
        let fraction = editor.emit(Op::FSub, part_type, &[value, whole]);
        Some(editor.emit(Op::CompositeConstruct, ty, &[fraction, whole]))
    });
}

/// naga has the geometric functions for vectors only. A scalar acts like a vector along x.
pub fn compute_scalar_geometry(editor: &mut Editor) {
    editor.replace_call(GlslStd450Op::Normalize, |editor, ty, arguments| {
        editor.is(ty, Op::TypeFloat).then(|| editor.call(GlslStd450Op::FSign, ty, arguments))
    });
    // The third argument of `refract` is a ratio, which is a scalar for vectors too.
    for (function, vector_count) in
        [(GlslStd450Op::Reflect, 2), (GlslStd450Op::Refract, 2), (GlslStd450Op::FaceForward, 3)]
    {
        editor.replace_call(function, |editor, ty, arguments| {
            if !editor.is(ty, Op::TypeFloat) {
                return None;
            }
            let pair_type = editor.vector_type(ty, 2);
            let zero = editor.splat(ty, 0);
            let mut widened = arguments.to_vec();
            for argument in &mut widened[..vector_count] {
                *argument = editor.emit(Op::CompositeConstruct, pair_type, &[*argument, zero]);
            }
            let result = editor.call(function, pair_type, &widened);
            Some(editor.extract(ty, result, &[0]))
        });
    }
}
