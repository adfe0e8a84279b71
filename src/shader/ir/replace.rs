//! Replaces expressions with others that take several steps to compute.
//!
//! naga wants every expression after its operands in the arena, so a new step cannot simply be appended. The function
//! is copied instead, and its old handles mean nothing afterwards.

use std::collections::HashMap;

use naga::{Arena, Expression, Statement};

use super::builder::{FunctionBuilder, Value};
use super::walk;

/// The expressions of a function that is being copied.
struct Copies {
    old: Arena<Expression>,
    new_values: HashMap<Value, Value>,
}

impl Copies {
    /// The old expression `value`, with the new values of its operands.
    fn expression(&mut self, builder: &mut FunctionBuilder, value: Value) -> Expression {
        let mut expression = self.old[value].clone();
        for operand in walk::operands_mut(&mut expression) {
            *operand = self.value(builder, *operand);
        }
        expression
    }

    /// The new value for an old one. What no `Emit` evaluates, such as a literal, is copied on first use.
    fn value(&mut self, builder: &mut FunctionBuilder, value: Value) -> Value {
        if let Some(copy) = self.new_values.get(&value) {
            return *copy;
        }
        let expression = self.expression(builder, value);
        let copy = builder.function.expressions.append(expression, self.old.get_span(value));
        self.new_values.insert(value, copy);
        copy
    }
}

/// Copies `builder`'s function, and has `compute` write each expression that an `Emit` evaluates.
///
/// `compute` is given the old handle, and the expression with its operands already copied.
pub fn replace_expressions(
    builder: &mut FunctionBuilder,
    mut compute: impl FnMut(&mut FunctionBuilder, Value, Expression) -> Value,
) {
    let mut copies = Copies { old: builder.function.expressions.take(), new_values: HashMap::new() };
    walk::rewrite_statements(builder, &mut |builder, mut statement, span| {
        if let Statement::Emit(values) = statement {
            for value in values {
                let expression = copies.expression(builder, value);
                let computed = compute(builder, value, expression);
                copies.new_values.insert(value, computed);
            }
            return;
        }
        for value in walk::statement_values(&mut statement) {
            *value = copies.value(builder, *value);
        }
        builder.push_at(statement, span);
    });

    let mut locals = builder.function.local_variables.take();
    for (_, local) in locals.iter_mut() {
        local.init = local.init.map(|init| copies.value(builder, init));
    }
    builder.function.local_variables = locals;
    for (value, name) in std::mem::take(&mut builder.function.named_expressions) {
        let copy = copies.value(builder, value);
        builder.function.named_expressions.insert(copy, name);
    }
}
