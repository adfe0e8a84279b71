//! Passes that a module needs before a browser will take it.

use std::collections::HashMap;

use naga::front::Typifier;
use naga::proc::ResolveContext;
use naga::{AddressSpace, Expression, Function, Module, Scalar, ScalarKind, TypeInner};

use super::builder::Value;
use super::replace::replace_expressions;
use super::{resources, walk};

/// Keeps the loop guard, so that a page cannot hang its visitor's GPU, but has it report to nobody.
///
/// WebGL has no storage buffers. The bindings after the report's each move down by one.
pub fn drop_loop_report(module: &mut Module) {
    let Some(report) = resources::find(module, resources::LOOP_REPORT) else { return };
    let report = &mut module.global_variables[report];
    report.space = AddressSpace::Private;
    if let Some(binding) = report.binding.take() {
        resources::assign_bindings(module, binding.group);
    }
}

/// Chooses between vectors of integers or bools one component at a time. naga would write `mix`, which in WebGL takes
/// only floats.
pub fn select_by_component(module: &mut Module) {
    walk::rewrite_functions(module, |builder, _| {
        let choices = find_choices(builder.module, &builder.function);
        if choices.is_empty() {
            return;
        }
        replace_expressions(builder, |builder, old_value, expression| {
            let (Some(&(scalar, width)), Expression::Select { condition, accept, reject }) =
                (choices.get(&old_value), &expression)
            else {
                return builder.add(expression);
            };
            let mut components = Vec::new();
            for index in 0..width as u32 {
                let [condition, accept, reject] = [condition, accept, reject].map(|value| builder.part(*value, index));
                components.push(builder.select(condition, accept, reject));
            }
            builder.vector(scalar, width, &components)
        });
    });
}

/// Returns the scalar type and the width of each choice that needs rewriting.
fn find_choices(module: &Module, function: &Function) -> HashMap<Value, (Scalar, usize)> {
    let mut choices = HashMap::new();
    let mut typifier = Typifier::new();
    let context = ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
    for (value, expression) in function.expressions.iter() {
        if let Expression::Select { condition, .. } = *expression
            && typifier.grow(value, &function.expressions, &context).is_ok()
            && let TypeInner::Vector { .. } = typifier.get(condition, &module.types)
            && let TypeInner::Vector { scalar, size } = *typifier.get(value, &module.types)
            && scalar.kind != ScalarKind::Float
        {
            choices.insert(value, (scalar, size as usize));
        }
    }
    choices
}
