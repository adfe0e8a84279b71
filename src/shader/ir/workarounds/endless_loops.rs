//! naga ends a function with an empty `return` even after a loop that only a `return` leaves, and then refuses it.

use naga::{Block, Expression, Module, Statement};

use crate::shader::ir::builder::Value;
use crate::shader::ir::walk;

/// Gives each such `return` a value. This must come before validation.
pub fn complete_returns(module: &mut Module) {
    for function in walk::functions_mut(module) {
        let Some(result) = &function.result else { continue };
        let zero = Expression::ZeroValue(result.ty);
        complete(&mut function.body, &mut || function.expressions.append(zero.clone(), naga::Span::UNDEFINED));
    }
}

fn complete(block: &mut Block, make_zero: &mut dyn FnMut() -> Value) {
    let mut is_unreachable = false;
    for statement in block.iter_mut() {
        match statement {
            Statement::Return { value: value @ None } if is_unreachable => *value = Some(make_zero()),
            Statement::Loop { body, break_if: None, .. } => is_unreachable |= !can_break(body),
            _ => {
                for inner in walk::inner_blocks(statement) {
                    complete(inner, make_zero);
                }
            }
        }
    }
}

/// A `break` in an inner loop or a `switch` leaves only that.
fn can_break(body: &Block) -> bool {
    body.iter().any(|statement| match statement {
        Statement::Break => true,
        Statement::Loop { .. } | Statement::Switch { .. } => false,
        other => walk::blocks_in(other).into_iter().any(can_break),
    })
}

#[cfg(test)]
mod tests {
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use crate::shader::ir::testing::parse_wgsl;
    use crate::shader::testing::compile;

    #[test]
    fn naga_still_refuses_a_function_that_ends_in_an_endless_loop() {
        let text = "@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
            for (var x = at.x; ; x *= 0.5) { if x < 1 { return at; } }
        }";
        let validated = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&parse_wgsl(text));
        assert!(validated.is_err(), "naga no longer needs `complete_returns`");
        compile("a.wgsl", text).unwrap();
        compile("a.wgsl", &text.replace("return at", "break")).unwrap_err();
    }
}
