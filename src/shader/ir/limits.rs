//! Refuses valid code that would still overflow a driver's stack or keep its compiler busy for ever.

use std::collections::HashMap;

use naga::{AddressSpace, Block, Handle, Module, Statement, Type};

use super::walk::FunctionId;
use super::{locate, walk};
use crate::base::diagnostic::Diagnostic;
use crate::shader::SourceMap;

const MAX_VARIABLE_BYTES: u32 = 512 << 10;
/// Drivers inline every call, so a few short functions that each call the last twice are enormous.
const MAX_INLINED_OPERATIONS: u64 = 8_000_000;

pub fn check(module: &Module, map: &SourceMap) -> Result<(), Diagnostic> {
    check_variables(module, map)?;
    if InlinedSizes::of(module).0[&FunctionId::EntryPoint] > MAX_INLINED_OPERATIONS {
        return Err(Diagnostic::error(format!(
            "with every call written out, this shader has more than {MAX_INLINED_OPERATIONS} operations"
        )));
    }
    Ok(())
}

fn check_variables(module: &Module, map: &SourceMap) -> Result<(), Diagnostic> {
    let check_size = |name: &Option<String>, ty: Handle<Type>, span: naga::Span| {
        let bytes = module.types[ty].inner.try_size(module.to_ctx());
        if bytes.is_some_and(|bytes| bytes <= MAX_VARIABLE_BYTES) {
            return Ok(());
        }
        let subject = match name {
            Some(name) => format!("`{name}`"),
            None => "a value".into(),
        };
        let message = format!("{subject} is larger than the limit of {} KiB", MAX_VARIABLE_BYTES >> 10);
        Err(Diagnostic::error(message).at(locate(map, span)))
    };
    for (_, function) in walk::functions(module) {
        for (handle, local) in function.local_variables.iter() {
            check_size(&local.name, local.ty, function.local_variables.get_span(handle))?;
        }
    }
    for (handle, global) in module.global_variables.iter() {
        if !matches!(global.space, AddressSpace::Storage { .. }) {
            check_size(&global.name, global.ty, module.global_variables.get_span(handle))?;
        }
    }
    Ok(())
}

/// The size of each function once every call in it is written out.
pub struct InlinedSizes(HashMap<FunctionId, u64>);

impl InlinedSizes {
    pub fn of(module: &Module) -> Self {
        let mut sizes = Self(HashMap::new());
        for (id, function) in walk::functions(module) {
            let size = sizes.of_block(&function.body);
            sizes.0.insert(id, size);
        }
        sizes
    }

    /// The expressions and statements in `block`, with those of the functions that it calls.
    pub fn of_block(&self, block: &Block) -> u64 {
        let mut size: u64 = 0;
        for statement in walk::statements(block) {
            let operations = match statement {
                Statement::Call { function, .. } => self.0[&FunctionId::Ordinary(*function)].saturating_add(1),
                Statement::Emit(range) => range.clone().count() as u64,
                _ => 1,
            };
            size = size.saturating_add(operations);
        }
        size
    }
}
