//! Rewrites a finished stage for FXC, the compiler that Direct3D 12 uses unless DXC is beside the program.
//!
//! FXC refuses code that every other compiler takes. Each rewrite names the error or the stall that it avoids. None changes
//! a pixel, except as [`gradients`] says.

mod gradients;
#[cfg(test)]
mod tests;
mod trip_counts;

use naga::front::Typifier;
use naga::proc::ResolveContext;
use naga::{AddressSpace, BinaryOperator, Block, Expression, MathFunction, Module, Scalar, Statement, TypeInner};

use super::builder::{FunctionBuilder, Value};
use super::{constants, resources, walk};

/// Returns a module with the same bindings as `original`, which is valid.
pub fn rewrite(original: &Module) -> Module {
    let mut module = original.clone();
    for function in walk::functions_mut(&mut module) {
        walk::each_statement(&mut function.body, &mut |statement, _| {
            if let Statement::Loop { body, .. } = statement {
                drop_last_continue(body);
            }
        });
    }
    gradients::keep_out_of_varying_loops(&mut module);
    trip_counts::hide(&mut module);
    if gradients::has_any(&module) {
        ignore_loop_report(&mut module);
    }
    walk::rewrite_functions(&mut module, |builder, _| store_at_fixed_indices(builder));
    module
}

/// X8000: FXC can write invalid code for a needless `continue`, with which naga ends each GLSL loop.
fn drop_last_continue(block: &mut Block) {
    let Some(last_index) = block.len().checked_sub(1) else { return };
    match &mut block[last_index] {
        Statement::Continue => block.cull(last_index..),
        last @ (Statement::Block(_) | Statement::If { .. }) => {
            for inner in walk::inner_blocks(last) {
                drop_last_continue(inner);
            }
        }
        _ => {}
    }
}

/// X3662: no gradient may depend on a writable buffer, and the loop guard reads its report to end early once another
/// pixel has overrun. Without that read each pixel is still stopped by its own budget.
fn ignore_loop_report(module: &mut Module) {
    let Some(report) = resources::find(module, resources::LOOP_REPORT) else { return };
    let ty = module.global_variables[report].ty;
    let blank = FunctionBuilder::new(module).add_global("wetpaint_blank_report", AddressSpace::Private, ty);

    let entry_point = &mut module.entry_points[0].function;
    let mut read_variables = Vec::new();
    for (_, expression) in entry_point.expressions.iter() {
        if let Expression::Load { pointer } = *expression {
            read_variables.push(walk::root_pointer(entry_point, pointer));
        }
    }
    // The guard takes a new pointer for each read and write, so the writes are not affected.
    for pointer in read_variables {
        if entry_point.expressions[pointer] == Expression::GlobalVariable(report) {
            entry_point.expressions[pointer] = Expression::GlobalVariable(blank);
        }
    }
}

/// A step of a pointer into a vector or a matrix, by an index that is only known when it runs.
struct DynamicPart {
    /// The pointer to the vector or the matrix.
    whole: Value,
    index: Value,
    /// How many components or columns there are.
    count: u32,
}

/// X3500: FXC cannot store to a component or a column that is chosen at run time. Each is stored under its own `if`.
fn store_at_fixed_indices(builder: &mut FunctionBuilder) {
    let mut typifier = Typifier::new();
    walk::rewrite_statements(builder, &mut |builder, statement, span| match statement {
        Statement::Store { pointer, value } => store(builder, &mut typifier, pointer, &[], value),
        other => builder.push_at(other, span),
    });
}

/// Stores `value` at the part that `path` leads to from `pointer`.
fn store(builder: &mut FunctionBuilder, typifier: &mut Typifier, pointer: Value, path: &[u32], value: Value) {
    if let Some(DynamicPart { whole, index, count }) = dynamic_part(builder, typifier, pointer) {
        // The index is clamped, as wgpu clamps any other.
        let index = builder.convert(index, Scalar::U32);
        let last = builder.uint(count - 1);
        let index = builder.math(MathFunction::Min, index, last);
        for part in 0..count {
            let condition = builder.binary_uint(index, BinaryOperator::Equal, part);
            let accept = builder.block(|builder| store(builder, typifier, whole, &[&[part], path].concat(), value));
            builder.push(Statement::If { condition, accept, reject: Block::new() });
        }
    } else if let Some((base, index)) = fixed_part(builder, pointer)
        && dynamic_part(builder, typifier, base).is_some()
    {
        store(builder, typifier, base, &[&[index], path].concat(), value);
    } else {
        let pointer = builder.follow(pointer, path);
        builder.push(Statement::Store { pointer, value });
    }
}

/// If `pointer` takes a constant step from another, returns that other and the index. From GLSL it is an `Access`.
fn fixed_part(builder: &FunctionBuilder, pointer: Value) -> Option<(Value, u32)> {
    let expressions = &builder.function.expressions;
    match expressions[pointer] {
        Expression::AccessIndex { base, index } => Some((base, index)),
        Expression::Access { base, index } => {
            Some((base, *constants::flatten(builder.module, expressions, index).first()? as u32))
        }
        _ => None,
    }
}

fn dynamic_part(builder: &FunctionBuilder, typifier: &mut Typifier, pointer: Value) -> Option<DynamicPart> {
    let function = &builder.function;
    let Expression::Access { base, index } = function.expressions[pointer] else { return None };
    if constants::is_constant(function, index) {
        return None;
    }
    let context = ResolveContext::with_locals(builder.module, &function.local_variables, &function.arguments);
    typifier.grow(base, &function.expressions, &context).ok()?;
    let pointer_type = typifier.get(base, &builder.module.types);
    // A buffer is written by the byte, at any offset.
    if matches!(pointer_type.pointer_space()?, AddressSpace::Storage { .. }) {
        return None;
    }
    match *pointer_type.pointer_base_type()?.inner_with(&builder.module.types) {
        TypeInner::Vector { size: count, .. } | TypeInner::Matrix { columns: count, .. } => {
            Some(DynamicPart { whole: base, index, count: count as u32 })
        }
        _ => None,
    }
}
