//! Refuses valid code that would still overflow a driver's stack or keep its compiler busy for ever.

use std::collections::HashMap;

use naga::{Function, Module, Statement};

use super::walk;
use crate::base::diagnostic::Diagnostic;
use crate::shader::SourceMap;

const MAX_VARIABLE_BYTES: u32 = 512 << 10;
/// Drivers inline every call, so a few short functions that each call the last twice are enormous.
const MAX_INLINED_OPERATIONS: u64 = 8_000_000;

pub fn check(module: &Module, map: &SourceMap) -> Result<(), Diagnostic> {
    let entry = &module.entry_points[0].function;
    let locals = module.functions.iter().map(|(_, function)| function).chain([entry]).flat_map(|function| {
        function
            .local_variables
            .iter()
            .map(|(handle, local)| (&local.name, local.ty, function.local_variables.get_span(handle)))
    });
    let globals = module
        .global_variables
        .iter()
        .filter(|(_, global)| !matches!(global.space, naga::AddressSpace::Storage { .. }))
        .map(|(handle, global)| (&global.name, global.ty, module.global_variables.get_span(handle)));
    for (name, ty, span) in locals.chain(globals) {
        if module.types[ty].inner.try_size(module.to_ctx()).is_none_or(|bytes| bytes > MAX_VARIABLE_BYTES) {
            let subject = name.as_ref().map_or("a value".into(), |name| format!("`{name}`"));
            let fault =
                Diagnostic::error(format!("{subject} is larger than the limit of {} KiB", MAX_VARIABLE_BYTES >> 10));
            return Err(fault.at(span.to_range().and_then(|bytes| map.span(bytes))));
        }
    }

    let mut sizes = HashMap::new();
    let inlined = |function: &Function, sizes: &HashMap<_, u64>| {
        let size = |statement: &Statement| match statement {
            Statement::Call { function, .. } => sizes[function].saturating_add(1),
            Statement::Emit(range) => range.clone().count() as u64,
            _ => 1,
        };
        walk::statements(&function.body).into_iter().map(size).fold(0, u64::saturating_add)
    };
    for (handle, function) in module.functions.iter() {
        sizes.insert(handle, inlined(function, &sizes));
    }
    if inlined(entry, &sizes) > MAX_INLINED_OPERATIONS {
        return Err(Diagnostic::error(format!(
            "with every call written out, this shader has more than {MAX_INLINED_OPERATIONS} operations"
        )));
    }
    Ok(())
}
