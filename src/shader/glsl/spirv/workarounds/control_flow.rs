//! Workarounds for the instructions that end a block.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, Word};

use crate::shader::glsl::spirv::editor::{Editor, as_operands};

/// naga drops `OpUnreachable`, which leaves a function that its other backends write with no last `return`.
pub fn return_from_unreachable_code(editor: &mut Editor) {
    editor.edit(&[Op::Unreachable], |editor, instruction| {
        *instruction = if editor.is(editor.return_type, Op::TypeVoid) {
            Instruction::new(Op::Return, None, None, Vec::new())
        } else {
            let zero = editor.zero(editor.return_type);
            Instruction::new(Op::ReturnValue, None, None, as_operands(&[zero]))
        };
    });
}

/// One `case` of a `switch`.
struct Case {
    value: u32,
    label: Word,
}

/// naga moves `default` to the end, so falling into or out of it goes wrong. It becomes an ordinary case,
/// in its place, under a value that no other case has.
pub fn make_default_a_case(editor: &mut Editor) {
    editor.edit(&[Op::Switch], |editor, switch| {
        // The merge instruction must stay just before the switch, so it is written again after any new code.
        let Some(merge_index) = editor.written.iter().rposition(|it| it.class.opcode == Op::SelectionMerge) else {
            return;
        };
        let merge = editor.written.remove(merge_index);
        let end = merge.operands[0].unwrap_id_ref();

        let mut selector = switch.operands[0].unwrap_id_ref();
        let mut default = switch.operands[1].unwrap_id_ref();
        let mut cases = Vec::new();
        for pair in switch.operands[2..].chunks(2) {
            cases.push(Case { value: pair[0].unwrap_literal_bit32(), label: pair[1].unwrap_id_ref() });
        }
        if default != end && !cases.is_empty() {
            let unused = (0..).find(|value| cases.iter().all(|case| case.value != *value)).unwrap_or_default();
            selector = map_other_values(editor, selector, &cases, unused);
            cases.push(Case { value: unused, label: default });
            default = end;
        }

        // glslang numbers the cases' blocks in the order of the source.
        cases.sort_by_key(|case| case.label);
        switch.operands = as_operands(&[selector, default]);
        for Case { value, label } in cases {
            switch.operands.extend([Operand::LiteralBit32(value), Operand::IdRef(label)]);
        }
        editor.written.push(merge);
    });
}

/// Computes `selector` if one of `cases` has that value, and `other` if none does.
fn map_other_values(editor: &mut Editor, selector: Word, cases: &[Case], other: u32) -> Word {
    let ty = editor.type_of(selector);
    let bool_type = editor.bool_type(1);
    let mut mapped = editor.splat(ty, other);
    for case in cases {
        let value = editor.splat(ty, case.value);
        let matches = editor.emit(Op::IEqual, bool_type, &[selector, value]);
        mapped = editor.emit(Op::Select, ty, &[matches, selector, mapped]);
    }
    mapped
}
