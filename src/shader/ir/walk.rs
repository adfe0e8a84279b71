//! Visits every statement of a module.

use naga::{Block, Function, Module, Span, Statement};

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
