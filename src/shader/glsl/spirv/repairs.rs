//! Replaces each instruction that naga refuses, misreads or runs unlike a browser.

use std::collections::HashSet;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{GlslStd450Op as Std, Op, Word};

use super::editor::{Editor, id_operands, ids};
use super::inverse::inverse;

/// `tanh` is exactly 1 well before this, and some drivers overflow to NaN after it.
const TANH_LIMIT: f32 = 15.0;

pub fn repair(editor: &mut Editor) {
    compute_non_finite_constants(editor);
    editor.rewrite(|editor, result_type, mut instruction| {
        let used = id_operands(&instruction);
        match instruction.class.opcode {
            Op::Switch => return default_as_a_case(editor, instruction),
            Op::Unreachable if editor.is(result_type, Op::TypeVoid) => {
                instruction = Instruction::new(Op::Return, None, None, Vec::new());
            }
            Op::Unreachable => {
                instruction = Instruction::new(Op::ReturnValue, None, None, ids(&[editor.zero(result_type)]));
            }
            Op::SDiv
            | Op::UDiv
            | Op::SMod
            | Op::UMod
            | Op::ShiftLeftLogical
            | Op::ShiftRightLogical
            | Op::ShiftRightArithmetic
                if is_extreme(editor, used[1]) =>
            {
                // naga refuses a constant divisor of 0 or shift of 32, where a browser only warns.
                let ty = editor.type_of(used[1]);
                let zero = editor.splat(ty, 0);
                let hidden = editor.emit(Op::IAdd, ty, &[used[1], zero]);
                instruction.operands[1] = Operand::IdRef(hidden);
            }
            _ => {}
        }
        let used = id_operands(&instruction);
        match instruction.class.opcode {
            Op::AccessChain => {
                let indices: Vec<Word> = used[1..].iter().map(|index| not_negative(editor, *index)).collect();
                instruction.operands.splice(1.., ids(&indices));
            }
            _ => {
                if let Some(value) = replacement(editor, &instruction, &used) {
                    instruction =
                        Instruction::new(Op::CopyObject, instruction.result_type, instruction.result_id, ids(&[value]));
                }
            }
        }
        editor.written.push(instruction);
    });
}

/// Whether `id` is a constant with a component outside 1 to 31.
fn is_extreme(editor: &Editor, id: Word) -> bool {
    editor.global(id).is_some_and(|constant| match constant.operands.first() {
        Some(Operand::LiteralBit32(value)) => !(1..32).contains(value),
        _ => id_operands(constant).into_iter().any(|part| is_extreme(editor, part)),
    })
}

/// Another way to compute the instruction's value, if it needs one.
fn replacement(editor: &mut Editor, instruction: &Instruction, used: &[Word]) -> Option<Word> {
    let ty = instruction.result_type?;
    Some(match instruction.class.opcode {
        // Falling off the end of a function returns zero.
        Op::Undef => editor.zero(ty),
        // naga cannot negate an unsigned integer.
        Op::SNegate => {
            let zero = editor.splat(ty, 0);
            editor.emit(Op::ISub, ty, &[zero, used[0]])
        }
        // naga's `!=` is false for NaN, which breaks `x != x`.
        Op::FUnordNotEqual => {
            let equal = editor.emit(Op::FOrdEqual, ty, used);
            editor.emit(Op::LogicalNot, ty, &[equal])
        }
        Op::SMod => exact_modulo(editor, ty, used[0], used[1]),
        Op::OuterProduct => {
            let (column_type, columns) = editor.parts(ty);
            let (float, _) = editor.parts(column_type);
            let column = |index| {
                let factor = editor.extract(float, used[1], &[index]);
                editor.emit(Op::VectorTimesScalar, column_type, &[used[0], factor])
            };
            let columns: Vec<Word> = (0..columns).map(column).collect();
            editor.emit(Op::CompositeConstruct, ty, &columns)
        }
        Op::VectorExtractDynamic => {
            let (index_type, (_, count)) = (editor.type_of(used[1]), editor.parts(editor.type_of(used[0])));
            let (index, last) = (not_negative(editor, used[1]), editor.splat(index_type, count - 1));
            let index = editor.call(Std::UMin, index_type, &[index, last]);
            editor.emit(Op::VectorExtractDynamic, ty, &[used[0], index])
        }
        Op::Select => select_by_parts(editor, ty, used[0], [used[1], used[2]])?,
        Op::ImageFetch => fetch_or_zero(editor, ty, instruction, used),
        Op::ExtInst => {
            let Operand::LiteralExtInstInteger(function) = instruction.operands[1] else { return None };
            built_in_replacement(editor, Std::from_u32(function)?, ty, &used[1..])?
        }
        _ => return None,
    })
}

/// naga selects only between scalars and vectors.
fn select_by_parts(editor: &mut Editor, ty: Word, condition: Word, sides: [Word; 2]) -> Option<Word> {
    let definition = editor.global(ty)?;
    let part_types = match (definition.class.opcode, &definition.operands[..]) {
        (Op::TypeStruct, _) => id_operands(definition),
        (Op::TypeMatrix, [Operand::IdRef(column), Operand::LiteralBit32(count)]) => vec![*column; *count as usize],
        (Op::TypeArray, [Operand::IdRef(element), Operand::IdRef(length)]) => {
            let Operand::LiteralBit32(count) = editor.global(*length)?.operands.first()? else { return None };
            vec![*element; *count as usize]
        }
        _ => return None,
    };
    let part = |(index, part_type): (u32, Word)| {
        let [accept, reject] = sides.map(|side| editor.extract(part_type, side, &[index]));
        select_by_parts(editor, part_type, condition, [accept, reject])
            .unwrap_or_else(|| editor.emit(Op::Select, part_type, &[condition, accept, reject]))
    };
    let parts: Vec<Word> = (0..).zip(part_types).map(part).collect();
    Some(editor.emit(Op::CompositeConstruct, ty, &parts))
}

fn built_in_replacement(editor: &mut Editor, function: Std, ty: Word, arguments: &[Word]) -> Option<Word> {
    Some(match function {
        Std::MatrixInverse => inverse(editor, ty, arguments[0]),
        Std::ModfStruct => {
            let part_type = editor.type_of(arguments[0]);
            let whole = editor.call(Std::Trunc, part_type, arguments);
            let fraction = editor.emit(Op::FSub, part_type, &[arguments[0], whole]);
            editor.emit(Op::CompositeConstruct, ty, &[fraction, whole])
        }
        Std::Tanh => {
            let bounds = [-TANH_LIMIT, TANH_LIMIT].map(|bound| editor.splat(ty, bound.to_bits()));
            let bounded = editor.call(Std::FClamp, ty, &[arguments[0], bounds[0], bounds[1]]);
            editor.call(Std::Tanh, ty, &[bounded])
        }
        Std::Normalize if editor.is(ty, Op::TypeFloat) => editor.call(Std::FSign, ty, arguments),
        // naga has these for vectors only, and a scalar acts like a vector along x.
        Std::Reflect | Std::Refract | Std::FaceForward if editor.is(ty, Op::TypeFloat) => {
            let (pair, zero) = (editor.vector(ty, 2), editor.splat(ty, 0));
            let widen = |(index, argument): (usize, &Word)| match (function, index) {
                (Std::Refract, 2) => *argument,
                _ => editor.emit(Op::CompositeConstruct, pair, &[*argument, zero]),
            };
            let widened: Vec<Word> = arguments.iter().enumerate().map(widen).collect();
            let result = editor.call(function, pair, &widened);
            editor.extract(ty, result, &[0])
        }
        _ => return None,
    })
}

/// naga computes `%` through floats, which is wrong past 2^24. The result takes the divisor's sign.
fn exact_modulo(editor: &mut Editor, ty: Word, dividend: Word, divisor: Word) -> Word {
    let (zero, bools) = (editor.splat(ty, 0), editor.bools(editor.parts(ty).1));
    let remainder = editor.emit(Op::SRem, ty, &[dividend, divisor]);
    let signs = editor.emit(Op::BitwiseXor, ty, &[remainder, divisor]);
    let signs_differ = editor.emit(Op::SLessThan, bools, &[signs, zero]);
    let is_zero = editor.emit(Op::IEqual, bools, &[remainder, zero]);
    let shifted = editor.emit(Op::IAdd, ty, &[remainder, divisor]);
    let result = editor.emit(Op::Select, ty, &[signs_differ, shifted, remainder]);
    editor.emit(Op::Select, ty, &[is_zero, zero, result])
}

/// wgpu clamps indices as unsigned, which would send a negative one to the last element.
fn not_negative(editor: &mut Editor, index: Word) -> Word {
    let int = editor.integer(true);
    if editor.is(index, Op::Constant) || editor.type_of(index) != int {
        return index;
    }
    let zero = editor.splat(int, 0);
    editor.call(Std::SMax, int, &[index, zero])
}

/// WebGL 2 reads zero outside a texture, where wgpu may clamp.
fn fetch_or_zero(editor: &mut Editor, ty: Word, fetch: &Instruction, used: &[Word]) -> Word {
    let (image, mut position, level) = (used[0], used[1], used[2]);
    let position_type = editor.type_of(position);
    if let Some(offset) = used.get(3) {
        position = editor.emit(Op::IAdd, position_type, &[position, *offset]);
    }
    let lod = Operand::ImageOperands(rspirv::spirv::ImageOperands::LOD);
    let texel = editor.emit_operands(
        fetch.class.opcode,
        ty,
        vec![Operand::IdRef(image), Operand::IdRef(position), lod, Operand::IdRef(level)],
    );
    let (_, axes) = editor.parts(position_type);
    let (bools, boolean, four_bools) = (editor.bools(axes), editor.bools(1), editor.bools(4));
    let size = editor.emit(Op::ImageQuerySizeLod, position_type, &[image, level]);
    let mut inside = editor.emit(Op::ULessThan, bools, &[position, size]);
    if axes > 1 {
        inside = editor.emit(Op::All, boolean, &[inside]);
    }
    let (inside, zero) = (editor.emit(Op::CompositeConstruct, four_bools, &[inside; 4]), editor.zero(ty));
    editor.emit(Op::Select, ty, &[inside, texel, zero])
}

/// naga moves `default` to the end, so falling into or out of it goes wrong. It becomes an ordinary case,
/// in its place, under a value that no other case has.
fn default_as_a_case(editor: &mut Editor, mut switch: Instruction) {
    let merge_index = editor.written.iter().rposition(|instruction| instruction.class.opcode == Op::SelectionMerge);
    let merge = editor.written.remove(merge_index.unwrap_or_default());
    let (selector, default) = (switch.operands[0].unwrap_id_ref(), switch.operands[1].unwrap_id_ref());
    let mut cases: Vec<(u32, Word)> =
        switch.operands[2..].chunks(2).map(|case| (case[0].unwrap_literal_bit32(), case[1].unwrap_id_ref())).collect();
    let (ty, boolean) = (editor.type_of(selector), editor.bools(1));
    if merge.operands[0] != Operand::IdRef(default) && !cases.is_empty() {
        let values: HashSet<u32> = cases.iter().map(|(value, _)| *value).collect();
        let unused = (0..).find(|value| !values.contains(value)).unwrap_or_default();
        let mut mapped = editor.splat(ty, unused);
        for (value, _) in &cases {
            let value = editor.splat(ty, *value);
            let matches = editor.emit(Op::IEqual, boolean, &[selector, value]);
            mapped = editor.emit(Op::Select, ty, &[matches, selector, mapped]);
        }
        cases.push((unused, default));
        switch.operands[..2].clone_from_slice(&[Operand::IdRef(mapped), merge.operands[0].clone()]);
    }
    // glslang numbers the cases' blocks in the order of the source.
    cases.sort_by_key(|(_, label)| *label);
    switch
        .operands
        .splice(2.., cases.iter().flat_map(|(value, label)| [Operand::LiteralBit32(*value), Operand::IdRef(*label)]));
    editor.written.extend([merge, switch]);
}

/// naga refuses infinite and NaN constants, so each use builds its value from the bits.
fn compute_non_finite_constants(editor: &mut Editor) {
    let mut refused: HashSet<Word> = HashSet::new();
    for global in &editor.module.types_global_values {
        let non_finite = match (global.class.opcode, global.result_type, global.operands.first()) {
            (Op::Constant, Some(ty), Some(Operand::LiteralBit32(bits))) => {
                editor.is(ty, Op::TypeFloat) && !f32::from_bits(*bits).is_finite()
            }
            (Op::ConstantComposite, ..) => id_operands(global).iter().any(|part| refused.contains(part)),
            _ => false,
        };
        refused.extend(global.result_id.filter(|_| non_finite));
    }
    if refused.is_empty() {
        return;
    }
    editor.rewrite(|editor, _, mut instruction| {
        for id in instruction.operands.iter_mut().filter_map(Operand::id_ref_any_mut) {
            *id = computed(editor, &refused, *id);
        }
        editor.written.push(instruction);
    });
    editor.module.types_global_values.retain(|global| !global.result_id.is_some_and(|id| refused.contains(&id)));
}

fn computed(editor: &mut Editor, refused: &HashSet<Word>, id: Word) -> Word {
    let Some(constant) = editor.global(id).filter(|_| refused.contains(&id)).cloned() else { return id };
    let ty = editor.type_of(id);
    if let Operand::LiteralBit32(bits) = constant.operands[0] {
        let uint = editor.integer(false);
        let bits = editor.splat(uint, bits);
        return editor.emit(Op::Bitcast, ty, &[bits]);
    }
    let parts: Vec<Word> = id_operands(&constant).into_iter().map(|part| computed(editor, refused, part)).collect();
    editor.emit(Op::CompositeConstruct, ty, &parts)
}
