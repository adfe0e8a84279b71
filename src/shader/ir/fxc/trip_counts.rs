//! FXC works through a loop with a constant count, turn by turn, to see whether to unroll it. With a scene's
//! distance function in the body that can take minutes, so the count is hidden from it.

use std::collections::HashSet;

use naga::{BinaryOperator, Block, Expression, Function, Handle, LocalVariable, Module, Statement};

use super::gradients;
use crate::shader::ir::builder::FunctionBuilder;
use crate::shader::ir::guard::{Length, LoopSite};
use crate::shader::ir::{resources, walk};

/// A loop this short is quick to unroll, and then runs faster.
const MOST_VISIBLE_TURNS: f64 = 8.0;

/// Hides the count of each long loop that calls a function, unless it has a gradient, for which FXC needs the count.
pub fn hide(module: &mut Module) {
    let Some(uniforms) = resources::find(module, resources::UNIFORM_BUFFER) else { return };
    let with_gradients = gradients::functions_with(module, gradients::is_gradient);
    walk::rewrite_functions(module, |builder, _| {
        walk::rewrite_statements(builder, &mut |builder, statement, span| {
            if let Statement::Loop { body, continuing, .. } = &statement
                && is_worth_hiding(&builder.function, body, &with_gradients)
                && let Some(counter) = long_counter(builder, body, continuing)
                && let Some(scalar) = builder.module.types[builder.function.local_variables[counter].ty].inner.scalar()
            {
                // The buffer's first word is the target's width, which is never zero. FXC cannot know that.
                let width = builder.load(uniforms, &[0, 0]);
                let never = builder.binary_uint(width, BinaryOperator::Equal, 0);
                let zero = builder.convert(never, scalar);
                let pointer = builder.add(Expression::LocalVariable(counter));
                let start = builder.add(Expression::Load { pointer });
                let value = builder.binary(start, BinaryOperator::Add, zero);
                builder.push(Statement::Store { pointer, value });
            }
            builder.push_at(statement, span);
        });
    });
}

fn is_worth_hiding(function: &Function, body: &Block, with_gradients: &HashSet<Handle<Function>>) -> bool {
    let has_call = walk::statements(body).iter().any(|statement| matches!(statement, Statement::Call { .. }));
    has_call && !gradients::reaches(function, body, gradients::is_gradient, with_gradients)
}

/// The variable that the loop about to be written counts with, unless the loop is known to be short.
fn long_counter(builder: &FunctionBuilder, body: &Block, continuing: &Block) -> Option<Handle<LocalVariable>> {
    // Only this block of the function is at hand, as for a loop inside another.
    let function = &builder.function;
    let site = LoopSite { module: builder.module, function, before: &function.body, body, continuing, depth: 1 };
    match site.length() {
        Length::AtMost(turns) if turns <= MOST_VISIBLE_TURNS => None,
        _ => site.counter_variable(),
    }
}
