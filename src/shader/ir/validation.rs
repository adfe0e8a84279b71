//! Validates a module, and rewords the commonest type errors, which naga gives in terms of its own IR.

use std::error::Error;

use naga::common::wgsl::TypeContext;
use naga::front::Typifier;
use naga::proc::ResolveContext;
use naga::valid::{
    Capabilities, EntryPointError, ExpressionError, FunctionError, ModuleInfo, ValidationError, ValidationFlags,
    Validator,
};
use naga::{Function, Module, Statement, WithSpan};

use super::builder::Value;
use super::walk;
use crate::base::diagnostic::Diagnostic;
use crate::shader::SourceMap;

/// An error in the author's terms.
struct Reworded {
    message: String,
    /// The statement at fault, where naga points elsewhere.
    statement: Option<naga::Span>,
}

pub fn validate(module: &Module, map: &SourceMap) -> Result<ModuleInfo, Diagnostic> {
    // A device that lacks one of these refuses the pipeline, and says so.
    let capabilities = Capabilities::default()
        | Capabilities::SHADER_FLOAT16_IN_FLOAT32
        | Capabilities::SHADER_FLOAT16
        | Capabilities::SUBGROUP;
    let mut validator = Validator::new(ValidationFlags::all(), capabilities);
    validator.validate(module).map_err(|error| describe(module, map, &error))
}

/// The innermost cause and span say what is wrong. The outer ones only say where.
fn describe(module: &Module, map: &SourceMap, error: &WithSpan<ValidationError>) -> Diagnostic {
    let reworded = match error.as_inner() {
        ValidationError::Function { handle, source, .. } => reword(module, &module.functions[*handle], source),
        ValidationError::EntryPoint { source: EntryPointError::Function(source), .. } => {
            reword(module, &module.entry_points[0].function, source)
        }
        _ => None,
    };
    let mut spans: Vec<naga::Span> = error.spans().map(|(span, _)| *span).collect();
    let fault = match reworded {
        Some(Reworded { message, statement }) => {
            spans.extend(statement);
            Diagnostic::error(message)
        }
        None => Diagnostic::error(innermost_cause(error.as_inner()).to_string()),
    };
    let mut ranges = spans.into_iter().filter_map(naga::Span::to_range);
    match ranges.rfind(|bytes| map.span(bytes.clone()).is_some()) {
        Some(bytes) => map.label(fault, bytes, ""),
        None => fault,
    }
}

fn innermost_cause(mut error: &dyn Error) -> &dyn Error {
    while let Some(cause) = error.source() {
        error = cause;
    }
    error
}

fn reword(module: &Module, function: &Function, error: &FunctionError) -> Option<Reworded> {
    let type_of = |value: &Value| type_name(module, function, *value);
    match error {
        FunctionError::InvalidReturnType { expression, expected_ty } => {
            let given = match expression {
                Some(value) => type_of(value)?,
                None => "nothing".into(),
            };
            let wanted = match expected_ty {
                Some(ty) => module.to_ctx().type_to_string(*ty),
                None => "nothing".into(),
            };
            let is_at_fault = |it: &Statement| matches!(it, Statement::Return { value } if value == expression);
            Some(Reworded {
                message: format!("this returns {given}, but its function must return {wanted}"),
                statement: find_statement(function, is_at_fault),
            })
        }
        FunctionError::InvalidStoreTypes { pointer, value } => {
            let is_at_fault = |it: &Statement| matches!(it, Statement::Store { pointer: to, value: from } if to == pointer && from == value);
            Some(Reworded {
                message: format!("cannot assign {} to {}", type_of(value)?, type_of(pointer)?),
                statement: find_statement(function, is_at_fault),
            })
        }
        FunctionError::Expression {
            source: ExpressionError::InvalidBinaryOperandTypes { op, lhs_expr, rhs_expr, .. },
            ..
        } => {
            let left = type_of(lhs_expr)?;
            let right = type_of(rhs_expr)?;
            let message = format!("`{op:?}` cannot take {left} and {right}; convert one of them");
            Some(Reworded { message, statement: None })
        }
        _ => None,
    }
}

/// The type of `value`, or of what it points at, as WGSL spells it.
fn type_name(module: &Module, function: &Function, value: Value) -> Option<String> {
    let mut typifier = Typifier::new();
    let context = ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
    typifier.grow(value, &function.expressions, &context).ok()?;
    let pointee = typifier.get(value, &module.types).pointer_base_type();
    Some(module.to_ctx().type_resolution_to_string(pointee.as_ref().unwrap_or(&typifier[value])))
}

/// The span of the last statement that `is_wanted`.
fn find_statement(function: &Function, is_wanted: impl Fn(&Statement) -> bool) -> Option<naga::Span> {
    let mut found = None;
    walk::each_statement(&mut function.body.clone(), &mut |statement, span| {
        if is_wanted(statement) {
            found = Some(span);
        }
    });
    found
}
