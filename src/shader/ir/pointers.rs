//! Passes a pointer to part of a variable, such as `&ray.origin`, through a variable of its own. Browsers allow such
//! pointers, but SPIR-V does not. WGSL forbids arguments that alias a write, so a copy in and out means the same.

use naga::{AddressSpace, Block, Expression, Module, Statement, TypeInner};

use super::body::Body;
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
        let mut parts = Vec::new();
        if let Statement::Call { function, arguments, .. } = &mut statement {
            for (index, argument) in arguments.iter_mut().enumerate() {
                let ty = body.module.functions[*function].arguments[index].ty;
                if let TypeInner::Pointer { base, space } = body.module.types[ty].inner
                    && let Expression::Access { .. } | Expression::AccessIndex { .. } =
                        body.function.expressions[*argument]
                {
                    let whole = if space == AddressSpace::Function {
                        body.add_local_of(base)
                    } else {
                        let global = body.add_global("wetpaint_part", space, base);
                        body.add(Expression::GlobalVariable(global))
                    };
                    body.copy(*argument, whole);
                    parts.push((whole, std::mem::replace(argument, whole)));
                }
            }
        }
        body.function.body.push(statement, span);
        parts.into_iter().for_each(|(whole, part)| body.copy(whole, part));
    }
}
