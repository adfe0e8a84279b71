//! wgpu has textures and samplers where GLSL has both in one. Each `x` becomes `x` and `xSampler`, as in WGSL.
//!
//! A combined variable or parameter keeps its id and becomes the texture. Its sampler is a new one that follows it.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, StorageClass, Word};

use super::editor::{Editor, as_operands, id_operands};

const STORAGE_CLASS: Operand = Operand::StorageClass(StorageClass::UniformConstant);

/// What has been split so far.
struct Splitter {
    sampler_type: Word,
    sampler_pointer_type: Word,
    /// The image type in each combined type.
    image_types: HashMap<Word, Word>,
    /// The pointer types that pointed at a combined type, and now point at its image.
    pointer_types: HashSet<Word>,
    /// The sampler of each variable and parameter that was combined.
    samplers: HashMap<Word, Word>,
}

/// The error names what cannot be split.
pub fn split(editor: &mut Editor) -> Result<(), String> {
    // A type must be declared before its uses, so the two new ones go first.
    let globals = std::mem::take(&mut editor.module.types_global_values);
    let sampler_type = editor.intern(Op::TypeSampler, None, Vec::new());
    let sampler_pointer_type = editor.intern(Op::TypePointer, None, vec![STORAGE_CLASS, Operand::IdRef(sampler_type)]);
    let mut splitter = Splitter {
        sampler_type,
        sampler_pointer_type,
        image_types: HashMap::new(),
        pointer_types: HashSet::new(),
        samplers: HashMap::new(),
    };
    for global in globals {
        splitter.split_global(editor, global)?;
    }
    splitter.name_samplers(editor);
    splitter.split_parameters(editor);
    splitter.split_uses(editor);
    Ok(())
}

impl Splitter {
    fn split_global(&mut self, editor: &mut Editor, mut global: Instruction) -> Result<(), String> {
        let id = global.result_id.unwrap_or_default();
        let used = id_operands(&global);
        match global.class.opcode {
            Op::TypeSampledImage => {
                self.image_types.insert(id, used[0]);
            }
            Op::TypePointer if self.image_types.contains_key(&used[0]) => {
                global.operands[1] = Operand::IdRef(self.image_types[&used[0]]);
                self.pointer_types.insert(id);
            }
            Op::TypeStruct | Op::TypeArray if used.iter().any(|part| self.image_types.contains_key(part)) => {
                return Err("a sampler inside a struct or an array".into());
            }
            Op::TypeFunction => {
                let sampler_of = |ty| self.pointer_types.contains(&ty).then_some(self.sampler_pointer_type);
                global.operands = with_samplers(&used, sampler_of);
            }
            Op::Variable => {
                if let Some(sampler) = self.sampler_for(editor, &global, vec![STORAGE_CLASS]) {
                    editor.push_global(sampler);
                }
            }
            _ => {}
        }
        editor.module.types_global_values.push(global);
        Ok(())
    }

    /// If `declaration` is of a combined variable or parameter, returns the same kind of declaration for its sampler.
    fn sampler_for(
        &mut self,
        editor: &mut Editor,
        declaration: &Instruction,
        operands: Vec<Operand>,
    ) -> Option<Instruction> {
        if !self.pointer_types.contains(&declaration.result_type?) {
            return None;
        }
        let ty = Some(self.sampler_pointer_type);
        let sampler = editor.new_id(ty);
        self.samplers.insert(declaration.result_id?, sampler);
        Some(Instruction::new(declaration.class.opcode, ty, Some(sampler), operands))
    }

    fn name_samplers(&self, editor: &mut Editor) {
        let mut names = Vec::new();
        for instruction in &editor.module.debug_names {
            if let [Operand::IdRef(texture), Operand::LiteralString(name)] = &instruction.operands[..]
                && let Some(sampler) = self.samplers.get(texture)
            {
                let operands = vec![Operand::IdRef(*sampler), Operand::LiteralString(format!("{name}Sampler"))];
                names.push(Instruction::new(Op::Name, None, None, operands));
            }
        }
        editor.module.debug_names.extend(names);
    }

    fn split_parameters(&mut self, editor: &mut Editor) {
        let mut functions = std::mem::take(&mut editor.module.functions);
        for function in &mut functions {
            for parameter in std::mem::take(&mut function.parameters) {
                let sampler = self.sampler_for(editor, &parameter, Vec::new());
                function.parameters.push(parameter);
                function.parameters.extend(sampler);
            }
        }
        editor.module.functions = functions;
    }

    /// Has calls pass both halves, and loads join them.
    fn split_uses(&self, editor: &mut Editor) {
        editor.edit(&[Op::FunctionCall], |_, call| {
            call.operands = with_samplers(&id_operands(call), |argument| self.samplers.get(&argument).copied());
        });
        editor.edit(&[Op::Load], |editor, load| {
            let texture = load.operands[0].unwrap_id_ref();
            let Some(sampler) = self.samplers.get(&texture) else { return };
            let image_type = self.image_types[&load.result_type.unwrap_or_default()];
            let image = editor.emit(Op::Load, image_type, &[texture]);
            let sampler = editor.emit(Op::Load, self.sampler_type, &[*sampler]);
            *load =
                Instruction::new(Op::SampledImage, load.result_type, load.result_id, as_operands(&[image, sampler]));
        });
    }
}

/// Makes operands of `ids`, each followed by its sampler if it has one.
fn with_samplers(ids: &[Word], sampler_of: impl Fn(Word) -> Option<Word>) -> Vec<Operand> {
    let mut all = Vec::new();
    for id in ids {
        all.push(*id);
        all.extend(sampler_of(*id));
    }
    as_operands(&all)
}
