//! Rewrites a SPIR-V module one instruction at a time, knowing each value's type.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{GlslStd450Op, Op, Word};

pub struct Editor {
    pub module: Module,
    /// Types, constants and global variables.
    globals: HashMap<Word, Instruction>,
    value_types: HashMap<Word, Word>,
    interned: HashMap<(Op, Option<Word>, Vec<Word>), Word>,
    next_id: Word,
    /// The block being written.
    pub written: Vec<Instruction>,
}

fn key(op: Op, ty: Option<Word>, operands: &[Operand]) -> (Op, Option<Word>, Vec<Word>) {
    (op, ty, operands.iter().flat_map(rspirv::binary::Assemble::assemble).collect())
}

pub fn id_operands(instruction: &Instruction) -> Vec<Word> {
    instruction.operands.iter().filter_map(Operand::id_ref_any).collect()
}

pub fn ids(ids: &[Word]) -> Vec<Operand> {
    ids.iter().copied().map(Operand::IdRef).collect()
}

impl Editor {
    pub fn new(module: Module) -> Self {
        let value_types =
            module.all_inst_iter().filter_map(|instruction| instruction.result_id.zip(instruction.result_type));
        Self {
            value_types: value_types.collect(),
            next_id: module.header.as_ref().map_or(1, |header| header.bound),
            module,
            globals: HashMap::new(),
            interned: HashMap::new(),
            written: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Module {
        if let Some(header) = &mut self.module.header {
            header.bound = self.next_id;
        }
        self.module
    }

    pub fn new_id(&mut self, ty: Option<Word>) -> Word {
        let id = self.next_id;
        self.next_id += 1;
        self.value_types.extend(ty.map(|ty| (id, ty)));
        id
    }

    pub fn push_global(&mut self, instruction: Instruction) {
        if let Some(id) = instruction.result_id {
            self.interned
                .entry(key(instruction.class.opcode, instruction.result_type, &instruction.operands))
                .or_insert(id);
            self.globals.insert(id, instruction.clone());
        }
        self.module.types_global_values.push(instruction);
    }

    /// A type or a constant, added if the module lacks it.
    pub fn intern(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        if let Some(id) = self.interned.get(&key(op, ty, &operands)) {
            return *id;
        }
        let id = self.new_id(ty);
        self.push_global(Instruction::new(op, ty, Some(id), operands));
        id
    }

    pub fn global(&self, id: Word) -> Option<&Instruction> {
        self.globals.get(&id)
    }

    pub fn is(&self, id: Word, op: Op) -> bool {
        self.global(id).is_some_and(|instruction| instruction.class.opcode == op)
    }

    pub fn type_of(&self, value: Word) -> Word {
        self.value_types[&value]
    }

    /// The part type and the number of parts of a vector or a matrix; any other type is its own one part.
    pub fn parts(&self, ty: Word) -> (Word, u32) {
        match self.globals[&ty].operands[..] {
            [Operand::IdRef(part), Operand::LiteralBit32(count)] => (part, count),
            _ => (ty, 1),
        }
    }

    pub fn vector(&mut self, scalar: Word, count: u32) -> Word {
        if count == 1 {
            return scalar;
        }
        self.intern(Op::TypeVector, None, vec![Operand::IdRef(scalar), Operand::LiteralBit32(count)])
    }

    pub fn bools(&mut self, count: u32) -> Word {
        let boolean = self.intern(Op::TypeBool, None, Vec::new());
        self.vector(boolean, count)
    }

    pub fn integer(&mut self, signed: bool) -> Word {
        self.intern(Op::TypeInt, None, vec![Operand::LiteralBit32(32), Operand::LiteralBit32(signed.into())])
    }

    pub fn zero(&mut self, ty: Word) -> Word {
        self.intern(Op::ConstantNull, Some(ty), Vec::new())
    }

    /// A scalar or vector constant with `bits` in each component.
    pub fn splat(&mut self, ty: Word, bits: u32) -> Word {
        let (scalar, count) = self.parts(ty);
        let value = self.intern(Op::Constant, Some(scalar), vec![Operand::LiteralBit32(bits)]);
        if count == 1 { value } else { self.intern(Op::ConstantComposite, Some(ty), ids(&vec![value; count as usize])) }
    }

    pub fn emit_operands(&mut self, op: Op, ty: Word, operands: Vec<Operand>) -> Word {
        let id = self.new_id(Some(ty));
        self.written.push(Instruction::new(op, Some(ty), Some(id), operands));
        id
    }

    pub fn emit(&mut self, op: Op, ty: Word, arguments: &[Word]) -> Word {
        self.emit_operands(op, ty, ids(arguments))
    }

    pub fn call(&mut self, function: GlslStd450Op, ty: Word, arguments: &[Word]) -> Word {
        // glslang imports this set, and no other, into every module.
        let set = self.module.ext_inst_imports[0].result_id.unwrap_or_default();
        let head = [Operand::IdRef(set), Operand::LiteralExtInstInteger(function as u32)];
        self.emit_operands(Op::ExtInst, ty, head.into_iter().chain(ids(arguments)).collect())
    }

    pub fn extract(&mut self, ty: Word, composite: Word, path: &[u32]) -> Word {
        let path = path.iter().copied().map(Operand::LiteralBit32);
        self.emit_operands(Op::CompositeExtract, ty, std::iter::once(Operand::IdRef(composite)).chain(path).collect())
    }

    /// Calls `edit` on each instruction, with its function's result type. What it writes takes the instruction's place.
    pub fn rewrite(&mut self, mut edit: impl FnMut(&mut Self, Word, Instruction)) {
        let mut functions = std::mem::take(&mut self.module.functions);
        for function in &mut functions {
            let result_type = function.def.as_ref().and_then(|def| def.result_type).unwrap_or_default();
            for block in &mut function.blocks {
                for instruction in std::mem::take(&mut block.instructions) {
                    edit(self, result_type, instruction);
                }
                block.instructions = std::mem::take(&mut self.written);
            }
        }
        self.module.functions = functions;
    }
}
