//! Passes that exist only because of a fault in naga. Each has a test that fails once naga no longer needs it.

use naga::{AddressSpace, Expression, Module, Statement, TypeInner};

use super::builder::{FunctionBuilder, Value};
use super::walk;

/// A variable that is passed in place of a part of another.
struct StandIn {
    whole: Value,
    part: Value,
}

/// Passes each pointer to part of a variable, such as `&ray.origin`, through a variable of its own.
///
/// Browsers allow such pointers. SPIR-V does not, and naga panics when it writes one. WGSL forbids arguments that
/// alias a write, so a copy in and a copy out mean the same.
pub fn pass_whole_variables(module: &mut Module) {
    walk::rewrite_functions(module, |builder, _| {
        walk::rewrite_statements(builder, &mut |builder, mut statement, span| {
            let stand_ins = copy_parts_in(builder, &mut statement);
            builder.push_at(statement, span);
            for StandIn { whole, part } in stand_ins {
                builder.copy(whole, part);
            }
        });
    });
}

/// Copies each part that a call points at into a new variable, and has the call point at that.
fn copy_parts_in(builder: &mut FunctionBuilder, statement: &mut Statement) -> Vec<StandIn> {
    let Statement::Call { function, arguments, .. } = statement else { return Vec::new() };
    let mut stand_ins = Vec::new();
    for (index, argument) in arguments.iter_mut().enumerate() {
        let ty = builder.module.functions[*function].arguments[index].ty;
        let TypeInner::Pointer { base, space } = builder.module.types[ty].inner else { continue };
        let part = *argument;
        if walk::root_pointer(&builder.function, part) == part {
            continue;
        }
        let whole = if space == AddressSpace::Function {
            builder.add_local(base)
        } else {
            let global = builder.add_global("wetpaint_part", space, base);
            builder.add(Expression::GlobalVariable(global))
        };
        builder.copy(part, whole);
        *argument = whole;
        stand_ins.push(StandIn { whole, part });
    }
    stand_ins
}

#[cfg(test)]
mod tests {
    use naga::back::spv;

    use super::*;
    use crate::shader::contained;
    use crate::shader::ir::testing::{parse_wgsl, validate};

    fn can_be_written(module: &Module) -> bool {
        let info = validate(module);
        matches!(contained(|| spv::write_vec(module, &info, &spv::Options::default(), None)), Ok(Ok(_)))
    }

    #[test]
    fn naga_still_cannot_write_a_pointer_to_a_part_as_spirv() {
        let mut module = parse_wgsl(
            "fn double(x: ptr<function, f32>) { *x *= 2.0; }
            @fragment fn main() -> @location(0) vec4f { var a = array(1.0, 2.0); double(&a[1]); return vec4f(a[1]); }",
        );
        assert!(!can_be_written(&module), "naga no longer needs `pass_whole_variables`");
        pass_whole_variables(&mut module);
        assert!(can_be_written(&module));
    }
}
