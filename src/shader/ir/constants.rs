//! Reads the values of constant expressions.

use naga::{Arena, Expression, Function, Literal, Module};

use super::builder::Value;
use super::leaves::leaves;

/// Whether `value` is made only of literals and named constants.
pub fn is_constant(function: &Function, value: Value) -> bool {
    match &function.expressions[value] {
        Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_) => true,
        Expression::Splat { value, .. } => is_constant(function, *value),
        Expression::Compose { components, .. } => components.iter().all(|part| is_constant(function, *part)),
        _ => false,
    }
}

/// The numbers in `constant`, which is an expression in `arena`. A matrix gives them column by column.
pub fn flatten(module: &Module, arena: &Arena<Expression>, constant: Value) -> Vec<f64> {
    match arena[constant] {
        // A float is widened by way of text, so that 0.1 is shown and saved as 0.1.
        Expression::Literal(Literal::F32(value)) => vec![value.to_string().parse().unwrap_or(value.into())],
        Expression::Literal(Literal::F16(value)) => vec![value.into()],
        Expression::Literal(Literal::I32(value)) => vec![value.into()],
        Expression::Literal(Literal::U32(value)) => vec![value.into()],
        Expression::Literal(Literal::Bool(value)) => vec![u8::from(value).into()],
        Expression::Constant(named) => flatten(module, &module.global_expressions, module.constants[named].init),
        Expression::Splat { size, value } => flatten(module, arena, value).repeat(size as usize),
        Expression::Compose { ref components, .. } => {
            components.iter().flat_map(|part| flatten(module, arena, *part)).collect()
        }
        Expression::ZeroValue(ty) => {
            let count = leaves(module, ty).iter().map(|leaf| leaf.width).sum();
            vec![0.0; count]
        }
        _ => Vec::new(),
    }
}
