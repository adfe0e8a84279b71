//! Visits the parts of a module.

use naga::{
    AtomicFunction, Block, Expression, Function, GatherMode, Handle, ImageQuery, Module, SampleLevel, Span, Statement,
};

use super::builder::{FunctionBuilder, Value};

/// Names a function of a module. naga's own handles leave out entry points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FunctionId {
    Ordinary(Handle<Function>),
    EntryPoint,
}

impl FunctionId {
    fn in_module(self, module: &mut Module) -> &mut Function {
        match self {
            Self::Ordinary(handle) => &mut module.functions[handle],
            Self::EntryPoint => &mut module.entry_points[0].function,
        }
    }
}

/// Every function, each before those that call it, and so the entry point last.
pub fn functions(module: &Module) -> impl Iterator<Item = (FunctionId, &Function)> {
    let ordinary = module.functions.iter().map(|(handle, function)| (FunctionId::Ordinary(handle), function));
    ordinary.chain([(FunctionId::EntryPoint, &module.entry_points[0].function)])
}

/// As [`functions`], to change them.
pub fn functions_mut(module: &mut Module) -> impl Iterator<Item = &mut Function> {
    let entry_points = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    module.functions.iter_mut().map(|(_, function)| function).chain(entry_points)
}

/// Hands `rewrite` each function in a builder, in the order of [`functions`].
pub fn rewrite_functions(module: &mut Module, mut rewrite: impl FnMut(&mut FunctionBuilder, FunctionId)) {
    let ids: Vec<FunctionId> = functions(module).map(|(id, _)| id).collect();
    for id in ids {
        let function = std::mem::take(id.in_module(module));
        let mut builder = FunctionBuilder { module, function };
        rewrite(&mut builder, id);
        let function = builder.function;
        *id.in_module(module) = function;
    }
}

/// The blocks directly inside `statement`.
pub fn blocks_in(statement: &Statement) -> Vec<&Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        _ => Vec::new(),
    }
}

/// As [`blocks_in`], to change them.
pub fn inner_blocks(statement: &mut Statement) -> Vec<&mut Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        _ => Vec::new(),
    }
}

/// Every statement at any depth, each before those inside it.
pub fn statements(block: &Block) -> Vec<&Statement> {
    let mut found = Vec::new();
    for statement in block {
        found.push(statement);
        for inner in blocks_in(statement) {
            found.extend(statements(inner));
        }
    }
    found
}

/// Visits every statement at any depth, each after those inside it.
pub fn each_statement(block: &mut Block, visit: &mut impl FnMut(&mut Statement, Span)) {
    for (statement, span) in block.span_iter_mut() {
        for inner in inner_blocks(statement) {
            each_statement(inner, visit);
        }
        visit(statement, span.copied().unwrap_or_default());
    }
}

/// Writes each statement of `builder`'s function anew through `write`, after those inside it.
///
/// `write` pushes the statement, or what stands for it, with anything that is to come before or after.
pub fn rewrite_statements(
    builder: &mut FunctionBuilder,
    write: &mut impl FnMut(&mut FunctionBuilder, Statement, Span),
) {
    let block = std::mem::take(&mut builder.function.body);
    for (mut statement, span) in block.span_into_iter() {
        for inner in inner_blocks(&mut statement) {
            std::mem::swap(inner, &mut builder.function.body);
            rewrite_statements(builder, write);
            std::mem::swap(inner, &mut builder.function.body);
        }
        write(builder, statement, span);
    }
}

/// The pointer to the whole variable that `pointer` points into.
pub fn root_pointer(function: &Function, mut pointer: Value) -> Value {
    while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } = function.expressions[pointer] {
        pointer = base;
    }
    pointer
}

/// The values that `expression` is computed from, in the order that the source gives them.
pub fn operands(expression: &Expression) -> Vec<Value> {
    operands_mut(&mut expression.clone()).into_iter().map(|operand| *operand).collect()
}

/// As [`operands`], to change them.
pub fn operands_mut(expression: &mut Expression) -> Vec<&mut Value> {
    match expression {
        Expression::Compose { components, .. } => components.iter_mut().collect(),
        Expression::AccessIndex { base: operand, .. }
        | Expression::Splat { value: operand, .. }
        | Expression::Swizzle { vector: operand, .. }
        | Expression::Load { pointer: operand }
        | Expression::Unary { expr: operand, .. }
        | Expression::Derivative { expr: operand, .. }
        | Expression::Relational { argument: operand, .. }
        | Expression::As { expr: operand, .. }
        | Expression::ArrayLength(operand) => vec![operand],
        Expression::Access { base: left, index: right } | Expression::Binary { left, right, .. } => vec![left, right],
        Expression::Select { condition, accept, reject } => vec![condition, accept, reject],
        Expression::Math { arg, arg1, arg2, arg3, .. } => {
            [arg].into_iter().chain(arg1).chain(arg2).chain(arg3).collect()
        }
        Expression::ImageQuery { image, query: ImageQuery::Size { level } } => {
            [image].into_iter().chain(level).collect()
        }
        Expression::ImageQuery { image, .. } => vec![image],
        Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
            [image, coordinate].into_iter().chain(array_index).chain(sample).chain(level).collect()
        }
        Expression::ImageSample { image, sampler, coordinate, array_index, offset, level, depth_ref, .. } => {
            let mut operands = vec![image, sampler, coordinate];
            operands.extend(array_index);
            operands.extend(offset);
            match level {
                SampleLevel::Auto | SampleLevel::Zero => {}
                SampleLevel::Exact(operand) | SampleLevel::Bias(operand) => operands.push(operand),
                SampleLevel::Gradient { x, y } => operands.extend([x, y]),
            }
            operands.extend(depth_ref);
            operands
        }
        // Ray queries and cooperative matrices have operands too, but the validator is not asked to accept them.
        _ => Vec::new(),
    }
}

/// The values that `statement` itself takes and gives, apart from those that an `Emit` evaluates.
pub fn statement_values(statement: &mut Statement) -> Vec<&mut Value> {
    match statement {
        Statement::If { condition: value, .. } | Statement::Switch { selector: value, .. } => vec![value],
        Statement::Loop { break_if: value, .. } | Statement::Return { value } => value.iter_mut().collect(),
        Statement::Store { pointer, value } | Statement::WorkGroupUniformLoad { pointer, result: value } => {
            vec![pointer, value]
        }
        Statement::Call { arguments, result, .. } => arguments.iter_mut().chain(result).collect(),
        Statement::ImageStore { image, coordinate, array_index, value }
        | Statement::ImageAtomic { image, coordinate, array_index, value, .. } => {
            [image, coordinate, value].into_iter().chain(array_index).collect()
        }
        Statement::Atomic { pointer, fun, value, result } => {
            let mut values = vec![pointer, value];
            if let AtomicFunction::Exchange { compare } = fun {
                values.extend(compare);
            }
            values.extend(result);
            values
        }
        Statement::SubgroupBallot { result, predicate } => [result].into_iter().chain(predicate).collect(),
        Statement::SubgroupCollectiveOperation { argument, result, .. } => vec![argument, result],
        Statement::SubgroupGather { mode, argument, result } => match mode {
            GatherMode::BroadcastFirst | GatherMode::QuadSwap(_) => vec![argument, result],
            GatherMode::Broadcast(index)
            | GatherMode::Shuffle(index)
            | GatherMode::ShuffleDown(index)
            | GatherMode::ShuffleUp(index)
            | GatherMode::ShuffleXor(index)
            | GatherMode::QuadBroadcast(index) => vec![argument, index, result],
        },
        _ => Vec::new(),
    }
}
