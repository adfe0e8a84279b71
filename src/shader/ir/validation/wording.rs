//! Rewords the errors that naga gives in terms of its own IR, and finds the statements that it gives no place.

use naga::common::wgsl::{TryToWgsl, TypeContext};
use naga::front::Typifier;
use naga::proc::{ResolveContext, TypeResolution};
use naga::valid::{
    CallError, ComposeError, EntryPointError, ExpressionError, FunctionError, GlobalVariableError, ValidationError,
    VaryingError,
};
use naga::{BinaryOperator, Expression, Function, Handle, Module, Span, Statement, Type, TypeInner, UnaryOperator};

use super::notation::without_notation;
use crate::shader::ir::builder::Value;
use crate::shader::ir::walk;

/// An error in the author's terms.
pub struct Reworded {
    pub message: String,
    /// The place at fault, where naga points elsewhere or nowhere.
    pub place: Option<Span>,
}

impl<T: Into<String>> From<T> for Reworded {
    fn from(message: T) -> Self {
        Self { message: message.into(), place: None }
    }
}

pub fn reword(module: &Module, error: &ValidationError) -> Option<Reworded> {
    match error {
        ValidationError::Function { handle, source, .. } => {
            FaultyFunction { module, function: &module.functions[*handle] }.reword(source)
        }
        ValidationError::EntryPoint { source: EntryPointError::Function(source), .. } => {
            FaultyFunction { module, function: &module.entry_points[0].function }.reword(source)
        }
        ValidationError::EntryPoint { source, stage, .. } => {
            let stage = format!("{stage:?}").to_lowercase();
            reword_entry_point(module, source, &stage).map(Reworded::from)
        }
        ValidationError::GlobalVariable { handle, name, source } => {
            let ty = module.to_ctx().type_to_string(module.global_variables[*handle].ty);
            match source {
                GlobalVariableError::MissingTypeFlags { .. }
                | GlobalVariableError::InvalidType(_)
                | GlobalVariableError::Alignment(..) => {
                    Some(format!("`{name}` cannot hold {ty} in its address space").into())
                }
                _ => None,
            }
        }
        ValidationError::Type { handle, source, .. } if !module.types.get_span(*handle).is_defined() => {
            Some(Reworded { message: without_notation(&source.to_string()), place: declaration_with(module, *handle) })
        }
        _ => None,
    }
}

/// Only a struct has a place of its own. Any other type gets that of the first struct or global variable that holds it.
fn declaration_with(module: &Module, wanted: Handle<Type>) -> Option<Span> {
    let holds = |mut ty: Handle<Type>| {
        while ty != wanted
            && let TypeInner::Array { base, .. } = module.types[ty].inner
        {
            ty = base;
        }
        ty == wanted
    };
    for (handle, ty) in module.types.iter() {
        if let TypeInner::Struct { members, .. } = &ty.inner
            && members.iter().any(|member| holds(member.ty))
        {
            return Some(module.types.get_span(handle));
        }
    }
    let global = module.global_variables.fetch_if(|global| holds(global.ty))?;
    Some(module.global_variables.get_span(global))
}

fn reword_entry_point(module: &Module, error: &EntryPointError, stage: &str) -> Option<String> {
    let varying = match error {
        EntryPointError::Argument(_, varying) | EntryPointError::Result(varying) => varying,
        EntryPointError::ForbiddenStageOperations => {
            let only =
                "`textureSample`, derivatives and `discard` are for fragments, and barriers for compute functions";
            return Some(format!("this {stage} function uses something of another stage: {only}"));
        }
        EntryPointError::InvalidGlobalUsage(global, _) => {
            let name = module.global_variables[*global].name.as_deref()?;
            return Some(format!("`{name}` is used in a way that its declaration does not allow"));
        }
        _ => return None,
    };
    match varying {
        VaryingError::InvalidBuiltInType(built_in, given) => {
            let given = module.to_ctx().type_resolution_to_string(&TypeResolution::Value(given.clone()));
            Some(format!("the built-in `{}` cannot have the type {given}", built_in.try_to_wgsl()?))
        }
        VaryingError::InvalidBuiltInStage(built_in) => {
            Some(format!("a {stage} function cannot have the built-in `{}` there", built_in.try_to_wgsl()?))
        }
        VaryingError::MissingBinding | VaryingError::MemberMissingBinding(_) => {
            Some(format!("each input and output of a {stage} function needs a `@location` or a `@builtin`"))
        }
        VaryingError::InvalidType(ty) | VaryingError::NotIOShareableType(ty) => {
            Some(format!("{} cannot be an input or an output of a stage", module.to_ctx().type_to_string(*ty)))
        }
        _ => None,
    }
}

/// The function that an error is in.
struct FaultyFunction<'a> {
    module: &'a Module,
    function: &'a Function,
}

impl FaultyFunction<'_> {
    fn reword(&self, error: &FunctionError) -> Option<Reworded> {
        let at = |message: String, is_at_fault: &dyn Fn(&Statement) -> bool| {
            Some(Reworded { message, place: self.find_statement(is_at_fault) })
        };
        match error {
            FunctionError::Expression { handle, source } => self.reword_expression(*handle, source).map(Reworded::from),
            FunctionError::InvalidReturnType { expression, expected_ty } => {
                let given = expression.map_or(Some("nothing".into()), |value| self.type_of(value))?;
                let wanted = expected_ty.map_or("nothing".into(), |ty| self.module.to_ctx().type_to_string(ty));
                let message = format!("this returns {given}, but its function must return {wanted}");
                at(message, &|it| matches!(it, Statement::Return { value } if value == expression))
            }
            FunctionError::InvalidStoreTypes { pointer, value } => {
                let message = format!("cannot assign {} to {}", self.type_of(*value)?, self.type_of(*pointer)?);
                at(
                    message,
                    &|it| matches!(it, Statement::Store { pointer: to, value: from } if to == pointer && from == value),
                )
            }
            FunctionError::InvalidStorePointer(pointer) => at(
                "this cannot be assigned to".into(),
                &|it| matches!(it, Statement::Store { pointer: to, .. } if to == pointer),
            ),
            FunctionError::InvalidIfType(condition) => {
                let message = format!("a condition must be a bool, but this is {}", self.type_of(*condition)?);
                at(message, &|it| matches!(it, Statement::If { condition: tested, .. } if tested == condition))
            }
            FunctionError::InvalidCall {
                function,
                error: CallError::ArgumentType { index, required, seen_expression },
            } => {
                let name = self.module.functions[*function].name.as_deref()?;
                let wanted = self.module.to_ctx().type_to_string(*required);
                let given = self.type_of(*seen_expression)?;
                let message = format!("argument {} of `{name}` must be {wanted}, but it is {given}", index + 1);
                at(
                    message,
                    &|it| matches!(it, Statement::Call { arguments, .. } if arguments.contains(seen_expression)),
                )
            }
            _ => None,
        }
    }

    fn reword_expression(&self, value: Value, error: &ExpressionError) -> Option<String> {
        Some(match *error {
            ExpressionError::InvalidBinaryOperandTypes { op, lhs_expr, rhs_expr, .. } => {
                let left = self.type_of(lhs_expr)?;
                let right = self.type_of(rhs_expr)?;
                format!("`{}` cannot take {left} and {right}; convert one of them", binary_mark(op))
            }
            ExpressionError::InvalidUnaryOperandType(op, operand) => {
                let mark = match op {
                    UnaryOperator::Negate => '-',
                    UnaryOperator::LogicalNot => '!',
                    UnaryOperator::BitwiseNot => '~',
                };
                format!("`{mark}` cannot take {}", self.type_of(operand)?)
            }
            ExpressionError::InvalidBaseType(base) => format!("{} cannot be indexed", self.type_of(base)?),
            ExpressionError::InvalidIndexType(index) => {
                format!("an index must be an integer, but this is {}", self.type_of(index)?)
            }
            ExpressionError::InvalidArrayType(_) => "`arrayLength` needs an array that has no stated length".into(),
            ExpressionError::NegativeIndex(_) => "an index cannot be negative".into(),
            ExpressionError::IndexOutOfBounds(base, index) => {
                format!("the index {index} is past the end of {}", self.type_of(base)?)
            }
            ExpressionError::InvalidSwizzleComponent(_, size) => {
                format!("this vector has only {} components", size as u8)
            }
            ExpressionError::InvalidBooleanVector(given) => {
                format!("`all` and `any` take bools, but this is {}", self.type_of(given)?)
            }
            ExpressionError::InvalidImageCoordinateType(_, given) => {
                format!("{} cannot be this call's texture coordinate", self.type_of(given)?)
            }
            ExpressionError::Compose(ComposeError::ComponentCount { given, expected }) => {
                format!("{} needs {expected} components, but has {given}", self.type_of(value)?)
            }
            ExpressionError::Compose(ComposeError::ComponentType { index }) => {
                let Expression::Compose { components, .. } = &self.function.expressions[value] else { return None };
                let given = self.type_of(*components.get(index as usize)?)?;
                format!("argument {} of {} cannot be {given}; convert it", index + 1, self.type_of(value)?)
            }
            _ => return None,
        })
    }

    /// The type of `value`, or of what it points at, as WGSL spells it.
    fn type_of(&self, value: Value) -> Option<String> {
        let Self { module, function } = self;
        let mut typifier = Typifier::new();
        let context = ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
        typifier.grow(value, &function.expressions, &context).ok()?;
        let pointee = typifier.get(value, &module.types).pointer_base_type();
        Some(module.to_ctx().type_resolution_to_string(pointee.as_ref().unwrap_or(&typifier[value])))
    }

    /// The span of the last statement that `is_wanted`.
    fn find_statement(&self, is_wanted: &dyn Fn(&Statement) -> bool) -> Option<Span> {
        let mut found = None;
        walk::each_statement(&mut self.function.body.clone(), &mut |statement, span| {
            if is_wanted(statement) {
                found = Some(span);
            }
        });
        found
    }
}

fn binary_mark(operator: BinaryOperator) -> &'static str {
    match operator {
        BinaryOperator::Add => "+",
        BinaryOperator::Subtract => "-",
        BinaryOperator::Multiply => "*",
        BinaryOperator::Divide => "/",
        BinaryOperator::Modulo => "%",
        BinaryOperator::Equal => "==",
        BinaryOperator::NotEqual => "!=",
        BinaryOperator::Less => "<",
        BinaryOperator::LessEqual => "<=",
        BinaryOperator::Greater => ">",
        BinaryOperator::GreaterEqual => ">=",
        BinaryOperator::And => "&",
        BinaryOperator::ExclusiveOr => "^",
        BinaryOperator::InclusiveOr => "|",
        BinaryOperator::LogicalAnd => "&&",
        BinaryOperator::LogicalOr => "||",
        BinaryOperator::ShiftLeft => "<<",
        BinaryOperator::ShiftRight => ">>",
    }
}
