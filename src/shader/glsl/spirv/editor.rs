//! Rewrites a SPIR-V module one instruction at a time, knowing each value's type.

use std::collections::HashMap;

use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{GlslStd450Op, Op, Word};

/// A module that is being rewritten.
pub struct Editor {
    pub module: Module,
    /// Types, constants and global variables, by their ids.
    globals: HashMap<Word, Instruction>,
    value_types: HashMap<Word, Word>,
    interned: HashMap<Definition, Word>,
    next_id: Word,
    /// The result type of the function that is being rewritten.
    pub return_type: Word,
    /// The instructions of the block that is being rewritten, as far as it has come.
    pub written: Vec<Instruction>,
}

/// All of a type's or a constant's instruction but its id.
#[derive(PartialEq, Eq, Hash)]
struct Definition {
    op: Op,
    ty: Option<Word>,
    operands: Vec<Word>,
}

impl Definition {
    fn new(op: Op, ty: Option<Word>, operands: &[Operand]) -> Self {
        let mut words = Vec::new();
        for operand in operands {
            operand.assemble_into(&mut words);
        }
        Self { op, ty, operands: words }
    }
}

/// The ids among an instruction's operands, in order.
pub fn id_operands(instruction: &Instruction) -> Vec<Word> {
    instruction.operands.iter().filter_map(Operand::id_ref_any).collect()
}

/// Makes operands of `ids`.
pub fn as_operands(ids: &[Word]) -> Vec<Operand> {
    ids.iter().copied().map(Operand::IdRef).collect()
}

impl Editor {
    pub fn new(mut module: Module) -> Self {
        let mut value_types = HashMap::new();
        for instruction in module.all_inst_iter() {
            value_types.extend(instruction.result_id.zip(instruction.result_type));
        }
        let globals = std::mem::take(&mut module.types_global_values);
        let mut editor = Self {
            next_id: module.header.as_ref().map_or(1, |header| header.bound),
            module,
            value_types,
            globals: HashMap::new(),
            interned: HashMap::new(),
            return_type: 0,
            written: Vec::new(),
        };
        for global in globals {
            editor.push_global(global);
        }
        editor
    }

    pub fn finish(mut self) -> Module {
        if let Some(header) = &mut self.module.header {
            header.bound = self.next_id;
        }
        self.module
    }

    /// Returns an id for a value of type `ty`, or for a type.
    pub fn new_id(&mut self, ty: Option<Word>) -> Word {
        let id = self.next_id;
        self.next_id += 1;
        if let Some(ty) = ty {
            self.value_types.insert(id, ty);
        }
        id
    }

    /// Appends a type, a constant or a global variable.
    pub fn push_global(&mut self, instruction: Instruction) {
        if let Some(id) = instruction.result_id {
            let definition = Definition::new(instruction.class.opcode, instruction.result_type, &instruction.operands);
            self.interned.entry(definition).or_insert(id);
            self.globals.insert(id, instruction.clone());
        }
        self.module.types_global_values.push(instruction);
    }

    /// Returns a type or a constant, which is added if the module lacks it.
    pub fn intern(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        if let Some(id) = self.interned.get(&Definition::new(op, ty, &operands)) {
            return *id;
        }
        let id = self.new_id(ty);
        self.push_global(Instruction::new(op, ty, Some(id), operands));
        id
    }

    /// The instruction that defines `id`, if that is a type, a constant or a global variable.
    pub fn global(&self, id: Word) -> Option<&Instruction> {
        self.globals.get(&id)
    }

    /// Whether `id` is a global that `op` defines.
    pub fn is(&self, id: Word, op: Op) -> bool {
        self.global(id).is_some_and(|instruction| instruction.class.opcode == op)
    }

    pub fn type_of(&self, value: Word) -> Word {
        self.value_types[&value]
    }

    /// The type of a vector's components or of a matrix's columns. A scalar is its own one part.
    pub fn part_type(&self, ty: Word) -> Word {
        match self.globals[&ty].operands[..] {
            [Operand::IdRef(part), Operand::LiteralBit32(_)] => part,
            _ => ty,
        }
    }

    /// How many parts of [`Self::part_type`] there are.
    pub fn part_count(&self, ty: Word) -> u32 {
        match self.globals[&ty].operands[..] {
            [Operand::IdRef(_), Operand::LiteralBit32(count)] => count,
            _ => 1,
        }
    }

    /// A `width` of 1 gives the scalar's own type.
    pub fn vector_type(&mut self, scalar: Word, width: u32) -> Word {
        if width == 1 {
            return scalar;
        }
        self.intern(Op::TypeVector, None, vec![Operand::IdRef(scalar), Operand::LiteralBit32(width)])
    }

    pub fn bool_type(&mut self, width: u32) -> Word {
        let scalar = self.intern(Op::TypeBool, None, Vec::new());
        self.vector_type(scalar, width)
    }

    pub fn int_type(&mut self) -> Word {
        self.intern(Op::TypeInt, None, vec![Operand::LiteralBit32(32), Operand::LiteralBit32(1)])
    }

    pub fn uint_type(&mut self) -> Word {
        self.intern(Op::TypeInt, None, vec![Operand::LiteralBit32(32), Operand::LiteralBit32(0)])
    }

    /// The zero of any type.
    pub fn zero(&mut self, ty: Word) -> Word {
        self.intern(Op::ConstantNull, Some(ty), Vec::new())
    }

    /// A scalar or vector constant with `bits` in each component.
    pub fn splat(&mut self, ty: Word, bits: u32) -> Word {
        let scalar = self.intern(Op::Constant, Some(self.part_type(ty)), vec![Operand::LiteralBit32(bits)]);
        match self.part_count(ty) {
            1 => scalar,
            width => self.intern(Op::ConstantComposite, Some(ty), vec![Operand::IdRef(scalar); width as usize]),
        }
    }

    /// Writes an instruction with a result of type `ty`, and returns that result.
    pub fn emit_operands(&mut self, op: Op, ty: Word, operands: Vec<Operand>) -> Word {
        let id = self.new_id(Some(ty));
        self.written.push(Instruction::new(op, Some(ty), Some(id), operands));
        id
    }

    /// As [`Self::emit_operands`], where they are all ids.
    pub fn emit(&mut self, op: Op, ty: Word, arguments: &[Word]) -> Word {
        self.emit_operands(op, ty, as_operands(arguments))
    }

    /// Writes a call of a built-in function.
    pub fn call(&mut self, function: GlslStd450Op, ty: Word, arguments: &[Word]) -> Word {
        // glslang imports this set, and no other, into every module.
        let set = self.module.ext_inst_imports[0].result_id.unwrap_or_default();
        let mut operands = vec![Operand::IdRef(set), Operand::LiteralExtInstInteger(function as u32)];
        operands.extend(as_operands(arguments));
        self.emit_operands(Op::ExtInst, ty, operands)
    }

    /// Writes a read of the part of `composite` that `path` leads to.
    pub fn extract(&mut self, ty: Word, composite: Word, path: &[u32]) -> Word {
        let mut operands = vec![Operand::IdRef(composite)];
        operands.extend(path.iter().copied().map(Operand::LiteralBit32));
        self.emit_operands(Op::CompositeExtract, ty, operands)
    }

    /// Calls `edit` on each instruction that `is_wanted`. It may change that, and what it writes comes before it.
    pub fn edit_where(
        &mut self,
        is_wanted: impl Fn(&Instruction) -> bool,
        mut edit: impl FnMut(&mut Self, &mut Instruction),
    ) {
        let mut functions = std::mem::take(&mut self.module.functions);
        for function in &mut functions {
            self.return_type = function.def.as_ref().and_then(|def| def.result_type).unwrap_or_default();
            for block in &mut function.blocks {
                if !block.instructions.iter().any(&is_wanted) {
                    continue;
                }
                for mut instruction in std::mem::take(&mut block.instructions) {
                    if is_wanted(&instruction) {
                        edit(self, &mut instruction);
                    }
                    self.written.push(instruction);
                }
                block.instructions = std::mem::take(&mut self.written);
            }
        }
        self.module.functions = functions;
    }

    /// As [`Self::edit_where`], for the instructions with one of these opcodes.
    pub fn edit(&mut self, ops: &[Op], edit: impl FnMut(&mut Self, &mut Instruction)) {
        self.edit_where(|instruction| ops.contains(&instruction.class.opcode), edit);
    }

    /// Computes each `op` another way. `compute` gets its result type and its ids, and returns `None` to leave it.
    pub fn replace(&mut self, op: Op, mut compute: impl FnMut(&mut Self, Word, &[Word]) -> Option<Word>) {
        self.edit(&[op], |editor, instruction| {
            let ty = instruction.result_type.unwrap_or_default();
            let value = compute(editor, ty, &id_operands(instruction));
            become_copy(instruction, value);
        });
    }

    /// As [`Self::replace`], for calls of a built-in function. `compute` gets the arguments.
    pub fn replace_call(
        &mut self,
        function: GlslStd450Op,
        mut compute: impl FnMut(&mut Self, Word, &[Word]) -> Option<Word>,
    ) {
        let number = Operand::LiteralExtInstInteger(function as u32);
        let is_call = |it: &Instruction| it.class.opcode == Op::ExtInst && it.operands[1] == number;
        self.edit_where(is_call, |editor, instruction| {
            let ty = instruction.result_type.unwrap_or_default();
            let value = compute(editor, ty, &id_operands(instruction)[1..]);
            become_copy(instruction, value);
        });
    }
}

/// Has `instruction` give `value` under its own id, so that its users need no change.
fn become_copy(instruction: &mut Instruction, value: Option<Word>) {
    if let Some(value) = value {
        *instruction =
            Instruction::new(Op::CopyObject, instruction.result_type, instruction.result_id, as_operands(&[value]));
    }
}
