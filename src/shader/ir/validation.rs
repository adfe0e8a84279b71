//! Validates a module, and rewords the commonest type errors, which naga gives in terms of its own IR.

use naga::common::wgsl::TypeContext;
use naga::valid::{
    Capabilities, EntryPointError, ExpressionError, FunctionError, ModuleInfo, ValidationError, ValidationFlags,
    Validator,
};
use naga::{Expression, Function, Handle, Module, Statement};

use super::walk;
use crate::base::diagnostic::Diagnostic;
use crate::shader::SourceMap;

pub fn validate(module: &Module, map: &SourceMap) -> Result<ModuleInfo, Diagnostic> {
    // A device that lacks one of these refuses the pipeline, and says so.
    let capabilities = Capabilities::default()
        | Capabilities::SHADER_FLOAT16_IN_FLOAT32
        | Capabilities::SHADER_FLOAT16
        | Capabilities::SUBGROUP;
    Validator::new(ValidationFlags::all(), capabilities).validate(module).map_err(|error| {
        let reworded = match error.as_inner() {
            ValidationError::Function { handle, source, .. } => reword(module, &module.functions[*handle], source),
            ValidationError::EntryPoint { source: EntryPointError::Function(source), .. } => {
                reword(module, &module.entry_points[0].function, source)
            }
            _ => None,
        };
        let (message, place) = reworded.unzip();
        // The innermost cause and span say what is wrong; the outer ones only say where.
        let causes = std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |cause| cause.source());
        let fault = Diagnostic::error(message.or(causes.last().map(ToString::to_string)).unwrap_or_default());
        let spans = error.spans().map(|(span, _)| *span).chain(place).filter_map(naga::Span::to_range);
        match spans.filter(|bytes| map.span(bytes.clone()).is_some()).last() {
            Some(bytes) => map.label(fault, bytes, ""),
            None => fault,
        }
    })
}

/// A message, and the statement at fault where naga points elsewhere.
fn reword(module: &Module, function: &Function, error: &FunctionError) -> Option<(String, naga::Span)> {
    let types = module.to_ctx();
    let type_of = |value: Handle<Expression>| {
        let mut typifier = naga::front::Typifier::new();
        let context = naga::proc::ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
        typifier.grow(value, &function.expressions, &context).ok()?;
        let pointed = typifier.get(value, &module.types).pointer_base_type();
        Some(types.type_resolution_to_string(pointed.as_ref().unwrap_or(&typifier[value])))
    };
    let statement = |is_it: &dyn Fn(&Statement) -> bool| {
        let mut found = naga::Span::UNDEFINED;
        walk::each_statement(&mut function.body.clone(), &mut |statement, span| {
            found = if is_it(statement) { span } else { found }
        });
        found
    };
    Some(match error {
        FunctionError::InvalidReturnType { expression, expected_ty } => {
            let given = expression.map_or(Some("nothing".into()), type_of)?;
            let wanted = expected_ty.map_or("nothing".into(), |ty| types.type_to_string(ty));
            (
                format!("this returns {given}, but its function must return {wanted}"),
                statement(&|it| matches!(it, Statement::Return { value } if value == expression)),
            )
        }
        FunctionError::InvalidStoreTypes { pointer, value } => {
            let message = format!("cannot assign {} to {}", type_of(*value)?, type_of(*pointer)?);
            (
                message,
                statement(
                    &|it| matches!(it, Statement::Store { pointer: to, value: from } if (to, from) == (pointer, value)),
                ),
            )
        }
        FunctionError::Expression {
            source: ExpressionError::InvalidBinaryOperandTypes { op, lhs_expr, rhs_expr, .. },
            ..
        } => (
            format!("`{op:?}` cannot take {} and {}; convert one of them", type_of(*lhs_expr)?, type_of(*rhs_expr)?),
            naga::Span::UNDEFINED,
        ),
        _ => return None,
    })
}
