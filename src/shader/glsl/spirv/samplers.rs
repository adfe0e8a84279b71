//! wgpu has textures and samplers where GLSL has both in one. Each `x` becomes `x` and `xSampler`, as in WGSL.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, StorageClass, Word};

use super::editor::{Editor, id_operands, ids};

/// Registers the module's globals with `editor` on the way.
pub fn split(editor: &mut Editor) -> Result<(), String> {
    let sampler = editor.intern(Op::TypeSampler, None, Vec::new());
    let class = Operand::StorageClass(StorageClass::UniformConstant);
    let sampler_pointer = editor.intern(Op::TypePointer, None, vec![class.clone(), Operand::IdRef(sampler)]);
    let mut globals = std::mem::take(&mut editor.module.types_global_values);
    editor.module.types_global_values = globals.split_off(globals.len() - 2);

    // Pointers to a combined type now point to its image, and each such pointer has a twin for the sampler.
    let mut images: HashMap<Word, Word> = HashMap::new();
    let mut pointers: HashSet<Word> = HashSet::new();
    let mut twins: HashMap<Word, Word> = HashMap::new();
    for mut global in globals {
        let (id, used) = (global.result_id.unwrap_or_default(), id_operands(&global));
        match global.class.opcode {
            Op::TypeSampledImage => drop(images.insert(id, used[0])),
            Op::TypePointer if images.contains_key(&used[0]) => {
                global.operands[1] = Operand::IdRef(images[&used[0]]);
                pointers.insert(id);
            }
            Op::TypeStruct | Op::TypeArray if used.iter().any(|part| images.contains_key(part)) => {
                return Err("a sampler inside a struct or an array".into());
            }
            Op::TypeFunction => {
                global.operands = with_twins(&used, |ty| pointers.contains(&ty).then_some(sampler_pointer));
            }
            Op::Variable if global.result_type.is_some_and(|ty| pointers.contains(&ty)) => {
                let twin = editor.new_id(Some(sampler_pointer));
                editor.push_global(Instruction::new(
                    Op::Variable,
                    Some(sampler_pointer),
                    Some(twin),
                    vec![class.clone()],
                ));
                twins.insert(id, twin);
            }
            _ => {}
        }
        editor.push_global(global);
    }
    name_twins(editor, &twins);

    let mut functions = std::mem::take(&mut editor.module.functions);
    for function in &mut functions {
        for parameter in std::mem::take(&mut function.parameters) {
            let combined =
                parameter.result_id.filter(|_| parameter.result_type.is_some_and(|ty| pointers.contains(&ty)));
            function.parameters.push(parameter);
            if let Some(id) = combined {
                let twin = *twins.entry(id).or_insert(editor.new_id(Some(sampler_pointer)));
                function.parameters.push(Instruction::new(
                    Op::FunctionParameter,
                    Some(sampler_pointer),
                    Some(twin),
                    Vec::new(),
                ));
            }
        }
    }
    editor.module.functions = functions;

    editor.rewrite(|editor, _, mut instruction| {
        let used = id_operands(&instruction);
        match (instruction.class.opcode, instruction.result_type) {
            (Op::FunctionCall, _) => instruction.operands = with_twins(&used, |id| twins.get(&id).copied()),
            (Op::Load, Some(ty)) if twins.contains_key(&used[0]) => {
                let pair =
                    [editor.emit(Op::Load, images[&ty], &used), editor.emit(Op::Load, sampler, &[twins[&used[0]]])];
                instruction = Instruction::new(Op::SampledImage, Some(ty), instruction.result_id, ids(&pair));
            }
            _ => {}
        }
        editor.written.push(instruction);
    });
    Ok(())
}

fn with_twins(used: &[Word], twin: impl Fn(Word) -> Option<Word>) -> Vec<Operand> {
    used.iter().flat_map(|id| std::iter::once(*id).chain(twin(*id))).map(Operand::IdRef).collect()
}

fn name_twins(editor: &mut Editor, twins: &HashMap<Word, Word>) {
    let twin_name = |name: &Instruction| match &name.operands[..] {
        [Operand::IdRef(id), Operand::LiteralString(name)] => {
            let operands = vec![Operand::IdRef(*twins.get(id)?), Operand::LiteralString(format!("{name}Sampler"))];
            Some(Instruction::new(Op::Name, None, None, operands))
        }
        _ => None,
    };
    let names: Vec<Instruction> = editor.module.debug_names.iter().filter_map(twin_name).collect();
    editor.module.debug_names.extend(names);
}
