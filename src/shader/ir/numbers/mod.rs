//! Live numbers: a copy of a stage that reads its float constants from a buffer, so that editing one compiles nothing.
//!
//! Each *use* of a constant gets a slot of its own, in the order that the code runs through them. So two versions
//! that differ only in numbers give the same copy, however their compilers merged equal constants.

mod copier;
mod exponents;
mod slots;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use naga::{AddressSpace, Module, Scalar};

use super::builder::FunctionBuilder;
use super::stage::{Sealed, seal};
use super::walk::FunctionId;
use super::{resources, walk};
use crate::shader::Stage;
use copier::Copier;
use exponents::Exponents;
use slots::Slots;

/// This many fill the 64 KiB that every device gives a uniform buffer.
const MAX_SLOTS: usize = 4096;

/// Which slots a copy reads from the buffer. The numbers of the others stay in the code.
#[derive(Clone, Copy, Debug)]
pub enum LiveSlots<'a> {
    All,
    Only(&'a BTreeSet<usize>),
}

/// A module that reads its constants from a buffer, and what that buffer holds.
struct Extracted {
    module: Module,
    numbers: Vec<[f32; 4]>,
}

/// Copies `stage` into bind group `group`, with its float constants in a buffer if that is possible.
pub fn with_live_numbers(stage: &Stage, group: u32, live: LiveSlots) -> Option<Stage> {
    let unchanged = || Extracted { module: stage.module.clone(), numbers: Vec::new() };
    let Extracted { mut module, numbers } = extract(&stage.module, live).unwrap_or_else(unchanged);
    let Sealed { info, bindings } = seal(&mut module, &stage.map, group).ok()?;
    Some(Stage {
        module,
        info,
        bindings,
        numbers,
        map: stage.map.clone(),
        uniforms: stage.uniforms.clone(),
        loops: stage.loops.clone(),
        most_work: stage.most_work,
    })
}

/// Returns `None` if the module has no constants, or too many.
fn extract(original: &Module, live: LiveSlots) -> Option<Extracted> {
    let mut module = original.clone();
    let mut builder = FunctionBuilder::new(&mut module);
    // The two variables get their array type once its length is known.
    let slot_type = builder.vector_type(Scalar::F32, 4);
    let buffer = builder.add_global(resources::NUMBERS, AddressSpace::Uniform, slot_type);
    let private_copy = builder.add_global("wetpaint_numbers_read", AddressSpace::Private, slot_type);

    let exponents = Exponents::find(original);
    let mut slots = Slots::new(private_copy, live);
    walk::rewrite_functions(&mut module, |builder, id| {
        let old = builder.function.clone();
        builder.function.expressions.clear();
        builder.function.named_expressions.clear();
        builder.function.body = naga::Block::new();
        if id == FunctionId::EntryPoint {
            // The buffer is read once, because a software driver would fetch from it on each turn of a loop.
            let all = builder.load(buffer, &[]);
            builder.store(private_copy, &[], all);
        }
        Copier::new(builder, &old, id, &exponents, &mut slots).copy_function();
    });

    let numbers = slots.numbers;
    if numbers.is_empty() || numbers.len() > MAX_SLOTS {
        return None;
    }
    let array_type = FunctionBuilder::new(&mut module).array_type(slot_type, numbers.len());
    module.global_variables[buffer].ty = array_type;
    module.global_variables[private_copy].ty = array_type;
    Some(Extracted { module, numbers })
}
