//! Workarounds for constants and for composite values.

use std::collections::HashSet;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, Word};

use crate::shader::glsl::spirv::editor::{Editor, id_operands};

/// naga refuses infinite and NaN constants, so each use builds its value from the bits.
pub fn compute_non_finite_constants(editor: &mut Editor) {
    let refused = non_finite_constants(editor);
    if refused.is_empty() {
        return;
    }
    let uses_one = |instruction: &Instruction| id_operands(instruction).iter().any(|id| refused.contains(id));
    editor.edit_where(uses_one, |editor, instruction| {
        for id in instruction.operands.iter_mut().filter_map(Operand::id_ref_any_mut) {
            *id = compute(editor, &refused, *id);
        }
    });
    editor.module.types_global_values.retain(|global| global.result_id.is_none_or(|id| !refused.contains(&id)));
}

/// The constants that are or hold an infinity or a NaN.
fn non_finite_constants(editor: &Editor) -> HashSet<Word> {
    let mut found = HashSet::new();
    for global in &editor.module.types_global_values {
        let is_float = global.result_type.is_some_and(|ty| editor.is(ty, Op::TypeFloat));
        let is_non_finite = match (global.class.opcode, &global.operands[..]) {
            (Op::Constant, [Operand::LiteralBit32(bits)]) => is_float && !f32::from_bits(*bits).is_finite(),
            (Op::ConstantComposite, _) => id_operands(global).iter().any(|part| found.contains(part)),
            _ => false,
        };
        if is_non_finite {
            found.extend(global.result_id);
        }
    }
    found
}

/// Writes the code that builds `id`, if that is among the `refused`.
fn compute(editor: &mut Editor, refused: &HashSet<Word>, id: Word) -> Word {
    let constant = match editor.global(id) {
        Some(constant) if refused.contains(&id) => constant.clone(),
        _ => return id,
    };
    let ty = editor.type_of(id);
    if let [Operand::LiteralBit32(bits)] = constant.operands[..] {
        let uint = editor.uint_type();
        let bits = editor.splat(uint, bits);
        return editor.emit(Op::Bitcast, ty, &[bits]);
    }
    let parts: Vec<Word> = id_operands(&constant).into_iter().map(|part| compute(editor, refused, part)).collect();
    editor.emit(Op::CompositeConstruct, ty, &parts)
}

/// naga selects only between scalars and vectors, and glslang also does between arrays of vectors.
pub fn select_by_parts(editor: &mut Editor) {
    editor.replace(Op::Select, |editor, ty, ids| {
        let &[condition, accept, reject] = ids else { return None };
        part_types(editor, ty).is_some().then(|| select(editor, ty, condition, accept, reject))
    });
}

fn select(editor: &mut Editor, ty: Word, condition: Word, accept: Word, reject: Word) -> Word {
    let Some(part_types) = part_types(editor, ty) else {
        return editor.emit(Op::Select, ty, &[condition, accept, reject]);
    };
    let mut parts = Vec::new();
    for (index, part_type) in (0..).zip(part_types) {
        let accept = editor.extract(part_type, accept, &[index]);
        let reject = editor.extract(part_type, reject, &[index]);
        parts.push(select(editor, part_type, condition, accept, reject));
    }
    editor.emit(Op::CompositeConstruct, ty, &parts)
}

/// The type of each part of a struct, a matrix or an array.
fn part_types(editor: &Editor, ty: Word) -> Option<Vec<Word>> {
    let definition = editor.global(ty)?;
    match (definition.class.opcode, &definition.operands[..]) {
        (Op::TypeStruct, _) => Some(id_operands(definition)),
        (Op::TypeMatrix, [Operand::IdRef(column), Operand::LiteralBit32(count)]) => {
            Some(vec![*column; *count as usize])
        }
        (Op::TypeArray, [Operand::IdRef(element), Operand::IdRef(length)]) => {
            let [Operand::LiteralBit32(count)] = editor.global(*length)?.operands[..] else { return None };
            Some(vec![*element; count as usize])
        }
        _ => None,
    }
}
