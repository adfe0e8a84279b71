//! Passes that exist only because of a fault in naga. Each has a test that fails once naga no longer needs it.

pub mod endless_loops;
pub mod pointers;

use naga::{
    AddressSpace, BinaryOperator, Block, Expression, Module, Scalar, Statement, SwitchCase, SwitchValue, TypeInner,
};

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

/// Rewrites each `switch` that falls through, which WGSL cannot do and naga will not write as WGSL.
///
/// A first `switch` only finds the index of the case to start at. A second has one case, so that `break` still leaves
/// it, and runs each body whose index is not before that.
pub fn avoid_fall_through(module: &mut Module) {
    let falls_through = |case: &SwitchCase| case.fall_through && !case.body.is_empty();
    walk::rewrite_functions(module, |builder, _| {
        walk::rewrite_statements(builder, &mut |builder, statement, span| match statement {
            Statement::Switch { selector, cases } if cases.iter().any(falls_through) => {
                write_in_two_steps(builder, selector, cases);
            }
            other => builder.push_at(other, span),
        });
    });
}

fn write_in_two_steps(builder: &mut FunctionBuilder, selector: Value, cases: Vec<SwitchCase>) {
    let word = builder.vector_type(Scalar::U32, 1);
    let pointer = builder.add_local(word);
    let mut finders = Vec::new();
    for (index, case) in (0..).zip(&cases) {
        let value = builder.uint(index);
        let body = builder.block(|builder| builder.push(Statement::Store { pointer, value }));
        finders.push(SwitchCase { value: case.value, body, fall_through: false });
    }
    builder.push(Statement::Switch { selector, cases: finders });

    let start = builder.add(Expression::Load { pointer });
    let outer = builder.begin_block();
    for (index, SwitchCase { mut body, fall_through, .. }) in (0..).zip(cases) {
        if !fall_through && !body.last().is_some_and(Statement::is_terminator) {
            body.push(Statement::Break, naga::Span::UNDEFINED);
        }
        let condition = builder.binary_uint(start, BinaryOperator::LessEqual, index);
        builder.push(Statement::If { condition, accept: body, reject: Block::new() });
    }
    let only_case = SwitchCase { value: SwitchValue::Default, body: builder.end_block(outer), fall_through: false };
    builder.push(Statement::Switch { selector: start, cases: vec![only_case] });
}

#[cfg(test)]
mod tests {
    use naga::back::{spv, wgsl};

    use super::*;
    use crate::shader::contained;
    use crate::shader::ir::testing::{compile_glsl, parse_wgsl, validate};

    fn can_be_written(module: &Module) -> bool {
        let info = validate(module);
        matches!(contained(|| spv::write_vec(module, &info, &spv::Options::default(), None)), Ok(Ok(_)))
    }

    #[test]
    fn naga_still_cannot_write_fall_through_as_wgsl() {
        let glsl =
            "void main() { switch (int(gl_FragCoord.x)) { case 0: gl_FragColor.r++; case 1: gl_FragColor.g++; } }";
        let mut module = compile_glsl(glsl).main.module;
        let write = |module: &Module| wgsl::write_string(module, &validate(module), wgsl::WriterFlags::empty());
        assert!(write(&module).is_err(), "naga no longer needs `avoid_fall_through`");
        avoid_fall_through(&mut module);
        write(&module).unwrap();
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
