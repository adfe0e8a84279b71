//! Reads the values of constant expressions.

use naga::{Arena, Expression, Function, Literal, Module};

use super::builder::Value;
use super::leaves::{Leaf, leaves};

/// Whether `value` is made only of literals and named constants.
pub fn is_constant(function: &Function, value: Value) -> bool {
    match &function.expressions[value] {
        Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_) => true,
        Expression::Splat { value, .. } => is_constant(function, *value),
        Expression::Compose { components, .. } => components.iter().all(|part| is_constant(function, *part)),
        _ => false,
    }
}

/// The scalars in `constant`, which is an expression in `arena`. A matrix gives them column by column.
pub fn literals(module: &Module, arena: &Arena<Expression>, constant: Value) -> Vec<Literal> {
    match arena[constant] {
        Expression::Literal(literal) => vec![literal],
        Expression::Constant(named) => literals(module, &module.global_expressions, module.constants[named].init),
        Expression::Splat { size, value } => literals(module, arena, value).repeat(size as usize),
        Expression::Compose { ref components, .. } => {
            components.iter().flat_map(|part| literals(module, arena, *part)).collect()
        }
        Expression::ZeroValue(ty) => {
            let zeros_of = |leaf: Leaf| std::iter::repeat_n(Literal::zero(leaf.scalar), leaf.width).flatten();
            leaves(module, ty).into_iter().flat_map(zeros_of).collect()
        }
        _ => Vec::new(),
    }
}

/// The [`literals`] of `constant`, as numbers.
pub fn flatten(module: &Module, arena: &Arena<Expression>, constant: Value) -> Vec<f64> {
    let as_number = |literal| match literal {
        // A float is widened by way of text, so that 0.1 is shown and saved as 0.1.
        Literal::F32(value) => Some(value.to_string().parse().unwrap_or(value.into())),
        Literal::F16(value) => Some(value.into()),
        Literal::I32(value) => Some(value.into()),
        Literal::U32(value) => Some(value.into()),
        Literal::Bool(value) => Some(u8::from(value).into()),
        _ => None,
    };
    literals(module, arena, constant).into_iter().filter_map(as_number).collect()
}
