//! Passes a pointer to part of a variable, such as `&ray.origin`, through a variable of its own. Browsers allow such
//! pointers, but SPIR-V does not. WGSL forbids arguments that alias a write, so a copy in and out means the same.

use naga::{AddressSpace, Block, Expression, Module, Statement, TypeInner};

use super::body::{Body, Value};
use super::walk;

pub fn pass_whole_variables(module: &mut Module) {
    walk::rewrite_functions(module, |body, _| {
        let block = std::mem::take(&mut body.function.body);
        rewrite(body, block);
    });
}

fn rewrite(body: &mut Body, block: Block) {
    for (mut statement, span) in block.span_into_iter() {
        for inner in walk::inner_blocks(&mut statement) {
            *inner = body.block(|body| rewrite(body, std::mem::take(inner)));
        }
        let parts = replace_parts(body, &mut statement);
        body.function.body.push(statement, span);
        parts.into_iter().for_each(|(whole, part)| body.copy(whole, part));
    }
}

/// Copies each part that a call points at into a new variable, and passes that. Returns each variable with its part.
fn replace_parts(body: &mut Body, statement: &mut Statement) -> Vec<(Value, Value)> {
    let Statement::Call { function, arguments, .. } = statement else { return Vec::new() };
    let mut parts = Vec::new();
    for (index, argument) in arguments.iter_mut().enumerate() {
        let ty = body.module.functions[*function].arguments[index].ty;
        let TypeInner::Pointer { base, space } = body.module.types[ty].inner else { continue };
        if !matches!(body.function.expressions[*argument], Expression::Access { .. } | Expression::AccessIndex { .. }) {
            continue;
        }
        let whole = if space == AddressSpace::Function {
            body.add_local(base)
        } else {
            let global = body.add_global("wetpaint_part", space, base);
            body.add(Expression::GlobalVariable(global))
        };
        body.copy(*argument, whole);
        parts.push((whole, std::mem::replace(argument, whole)));
    }
    parts
}
