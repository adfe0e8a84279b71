//! Browsers read a variable when its operator runs, after the other operands' side effects: `x + (x = 5.)` is 10.
//! glslang reads it first. GLSL allows either, and golfed shaders count on the browsers' way.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, StorageClass, Word};

use super::editor::Editor;

/// A read of a variable that nothing has used yet.
struct PendingRead {
    /// The load, and then any swizzles of it.
    steps: Vec<Instruction>,
    /// How many writes and calls came before it.
    writes_before: usize,
}

/// What has been seen of the instructions so far.
#[derive(Default)]
struct Reads {
    /// Each is under the id of its last step.
    pending: HashMap<Word, PendingRead>,
    /// How many writes and calls there have been.
    writes: usize,
}

/// Repeats each read that a write or a call separates from its use.
pub fn read_late(editor: &mut Editor) {
    let mut reads = Reads::default();
    editor.edit_where(|_| true, |editor, instruction| reads.visit(editor, instruction));
}

impl Reads {
    fn visit(&mut self, editor: &mut Editor, instruction: &mut Instruction) {
        if let Some(id) = instruction.result_id
            && let Some(mut steps) = self.steps_before(editor, instruction)
        {
            steps.push(instruction.clone());
            self.pending.insert(id, PendingRead { steps, writes_before: self.writes });
            return;
        }

        // An index is settled where it is written.
        let op = instruction.class.opcode;
        let may_read_again = !matches!(op, Op::AccessChain | Op::Phi);
        for id in instruction.operands.iter_mut().filter_map(Operand::id_ref_any_mut) {
            match self.pending.get(id) {
                Some(read) if may_read_again && read.writes_before < self.writes => *id = repeat(editor, &read.steps),
                // A value that is used at once, as in `x++`, stays the old one for its later uses too.
                _ => {
                    self.pending.remove(id);
                }
            }
        }
        if matches!(op, Op::Store | Op::FunctionCall) {
            self.writes += 1;
        }
    }

    /// If `instruction` is a step in reading a variable, returns the steps before it.
    fn steps_before(&self, editor: &Editor, instruction: &Instruction) -> Option<Vec<Instruction>> {
        match (instruction.class.opcode, &instruction.operands[..]) {
            (Op::Load, [Operand::IdRef(pointer), ..]) if is_writable(editor, *pointer) => Some(Vec::new()),
            (Op::VectorShuffle, [Operand::IdRef(vector), Operand::IdRef(other), ..]) if vector == other => {
                let read = self.pending.get(vector)?;
                (read.writes_before == self.writes).then(|| read.steps.clone())
            }
            _ => None,
        }
    }
}

fn is_writable(editor: &Editor, pointer: Word) -> bool {
    let class = editor.global(editor.type_of(pointer)).and_then(|ty| ty.operands.first());
    matches!(class, Some(Operand::StorageClass(StorageClass::Function | StorageClass::Private | StorageClass::Output)))
}

/// Writes `steps` again, and returns the value of the last.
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
