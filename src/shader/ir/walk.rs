//! Visits the parts of a module.

use naga::{Block, Expression, Function, Handle, ImageQuery, Module, SampleLevel, Span, Statement};

use super::body::{Body, Value};

pub fn functions_mut(module: &mut Module) -> impl Iterator<Item = &mut Function> {
    let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    module.functions.iter_mut().map(|(_, function)| function).chain(entries)
}

/// The blocks directly inside `statement`.
pub fn inner_blocks(statement: &mut Statement) -> Vec<&mut Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        _ => Vec::new(),
    }
}

/// Inner statements come before the one that holds them.
pub fn each_statement(block: &mut Block, visit: &mut impl FnMut(&mut Statement, Span)) {
    for (statement, span) in block.span_iter_mut() {
        inner_blocks(statement).into_iter().for_each(|inner| each_statement(inner, visit));
        visit(statement, span.copied().unwrap_or_default());
    }
}

/// As [`inner_blocks`], to read.
pub fn blocks_in(statement: &Statement) -> Vec<&Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        _ => Vec::new(),
    }
}

/// Every statement at any depth, each before those inside it.
pub fn statements(block: &Block) -> Vec<&Statement> {
    let with_inner =
        |statement| std::iter::once(statement).chain(blocks_in(statement).into_iter().flat_map(statements));
    block.iter().flat_map(with_inner).collect()
}

/// Hands `rewrite` each function with its handle, callees first, and then the entry point with none.
pub fn rewrite_functions(module: &mut Module, mut rewrite: impl FnMut(&mut Body, Option<Handle<Function>>)) {
    let handles: Vec<_> = module.functions.iter().map(|(handle, _)| Some(handle)).chain([None]).collect();
    fn slot(module: &mut Module, handle: Option<Handle<Function>>) -> &mut Function {
        handle.map_or(&mut module.entry_points[0].function, |handle| &mut module.functions[handle])
    }
    for handle in handles {
        let mut body = Body { function: std::mem::take(slot(module, handle)), module };
        rewrite(&mut body, handle);
        let function = body.function;
        *slot(module, handle) = function;
    }
}

/// What `expression` is computed from; nothing if it is of a kind that only compute and ray shaders have.
pub fn operands(expression: &mut Expression) -> Option<Vec<&mut Value>> {
    use Expression as E;
    Some(match expression {
        E::Literal(_)
        | E::Constant(_)
        | E::ZeroValue(_)
        | E::FunctionArgument(_)
        | E::GlobalVariable(_)
        | E::LocalVariable(_)
        | E::CallResult(_) => Vec::new(),
        E::Compose { components, .. } => components.iter_mut().collect(),
        E::AccessIndex { base: one, .. }
        | E::Splat { value: one, .. }
        | E::Swizzle { vector: one, .. }
        | E::Load { pointer: one }
        | E::Unary { expr: one, .. }
        | E::Derivative { expr: one, .. }
        | E::Relational { argument: one, .. }
        | E::As { expr: one, .. } => vec![one],
        E::Access { base: left, index: right } | E::Binary { left, right, .. } => vec![left, right],
        E::Select { condition, accept, reject } => vec![condition, accept, reject],
        E::Math { arg, arg1, arg2, arg3, .. } => {
            [Some(arg), arg1.as_mut(), arg2.as_mut(), arg3.as_mut()].into_iter().flatten().collect()
        }
        E::ImageQuery { image, query: ImageQuery::Size { level } } => std::iter::once(image).chain(level).collect(),
        E::ImageLoad { image, coordinate, array_index: None, sample: None, level } => {
            [image, coordinate].into_iter().chain(level).collect()
        }
        E::ImageSample { image, sampler, coordinate, array_index: None, offset, level, depth_ref: None, .. } => {
            let level = match level {
                SampleLevel::Auto | SampleLevel::Zero => Vec::new(),
                SampleLevel::Exact(one) | SampleLevel::Bias(one) => vec![one],
                SampleLevel::Gradient { x, y } => vec![x, y],
            };
            [image, sampler, coordinate].into_iter().chain(offset).chain(level).collect()
        }
        _ => return None,
    })
}
