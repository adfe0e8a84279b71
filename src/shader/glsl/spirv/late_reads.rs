//! Browsers read a variable when its operator runs, after the other operands' side effects: `x + (x = 5.)` is 10.
//! glslang reads it first. GLSL allows either, and golfed shaders count on the browsers' way.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, StorageClass, Word};

use super::editor::{Editor, id_operands};

/// A read of a variable that nothing has used yet.
struct Unused {
    /// The load, then any swizzles of it.
    steps: Vec<Instruction>,
    /// How many writes and calls came before it.
    writes: usize,
}

pub fn read_late(editor: &mut Editor) {
    let (mut unused, mut writes) = (HashMap::<Word, Unused>::new(), 0);
    editor.rewrite(|editor, _, mut instruction| {
        let (op, used) = (instruction.class.opcode, id_operands(&instruction));
        let swizzled = used
            .first()
            .and_then(|vector| unused.get(vector))
            .filter(|read| op == Op::VectorShuffle && used[0] == used[1] && read.writes == writes);
        if let Some(id) =
            instruction.result_id.filter(|_| swizzled.is_some() || op == Op::Load && is_writable(editor, used[0]))
        {
            let earlier = swizzled.map(|read| read.steps.clone()).unwrap_or_default();
            unused.insert(id, Unused { steps: [earlier, vec![instruction.clone()]].concat(), writes });
        } else {
            for id in instruction.operands.iter_mut().filter_map(Operand::id_ref_any_mut) {
                // An index is settled where it is written, and a value that is used at once, as in `x++`, is the old one.
                match unused.get(id) {
                    Some(read) if read.writes < writes && !matches!(op, Op::AccessChain | Op::Phi) => {
                        *id = repeat(editor, &read.steps)
                    }
                    _ => drop(unused.remove(id)),
                }
            }
        }
        writes += usize::from(matches!(op, Op::Store | Op::FunctionCall));
        editor.written.push(instruction);
    });
}

fn is_writable(editor: &Editor, pointer: Word) -> bool {
    let class = editor.global(editor.type_of(pointer)).and_then(|ty| ty.operands.first());
    matches!(class, Some(Operand::StorageClass(StorageClass::Function | StorageClass::Private | StorageClass::Output)))
}

fn repeat(editor: &mut Editor, steps: &[Instruction]) -> Word {
    let mut value = 0;
    for step in steps {
        let mut operands = step.operands.clone();
        if step.class.opcode == Op::VectorShuffle {
            operands[..2].fill(Operand::IdRef(value));
        }
        value = editor.emit_operands(step.class.opcode, step.result_type.unwrap_or_default(), operands);
    }
    value
}
