//! Makes a module count the operations that it does, so that a loop with a heavy body is stopped sooner.
//!
//! Code is charged for after it has run, and before anything that could skip the charge. So a branch that is not
//! taken costs next to nothing, however large it is.

use std::collections::HashMap;

use naga::{Block, Expression, Function, GlobalVariable, Handle, Module, Statement};

use crate::shader::ir::builder::FunctionBuilder;
use crate::shader::ir::walk::{self, FunctionId};

/// Fewer operations than this wait for a later charge, so that counting adds at most one to every so many.
const LEAST_CHARGE: u32 = 32;

/// The operations in `statement`, apart from those in its blocks and in a function that it calls.
pub fn own_operations(function: &Function, statement: &Statement) -> u32 {
    match statement {
        Statement::Emit(range) => range.clone().filter(|value| computes(&function.expressions[*value])).count() as u32,
        Statement::Atomic { .. } | Statement::ImageStore { .. } => 1,
        _ => 0,
    }
}

/// Whether a GPU spends an instruction on `expression`. Moving values about is free once they are in registers.
pub fn computes(expression: &Expression) -> bool {
    !matches!(
        expression,
        Expression::Load { .. }
            | Expression::AccessIndex { .. }
            | Expression::Swizzle { .. }
            | Expression::Splat { .. }
            | Expression::Compose { .. }
    )
}

/// What a block leaves for the code around it to deal with.
#[derive(Clone, Copy, Default)]
struct Remainder {
    /// The operations that have run and have not been charged for.
    operations: u32,
    /// Whether the code after the block may be skipped.
    may_jump: bool,
}

struct Counter {
    counter: Handle<GlobalVariable>,
    /// The operations that each function leaves for its callers to charge for.
    function_remainders: HashMap<FunctionId, u32>,
}

/// Adds code that keeps the count in `counter`.
pub fn count(module: &mut Module, counter: Handle<GlobalVariable>) {
    let mut counter = Counter { counter, function_remainders: HashMap::new() };
    walk::rewrite_functions(module, |builder, id| {
        let mut body = std::mem::take(&mut builder.function.body);
        let remainder = counter.block(builder, &mut body);
        builder.function.body = body;
        counter.function_remainders.insert(id, remainder.operations);
    });
}

impl Counter {
    fn block(&self, builder: &mut FunctionBuilder, block: &mut Block) -> Remainder {
        let outer = builder.begin_block();
        let mut pending = Remainder::default();
        for (mut statement, span) in std::mem::take(block).span_into_iter() {
            let inside = self.statement(builder, &mut statement);
            if inside.may_jump {
                // The statement may never finish, so it is paid for ahead.
                pending.operations += inside.operations;
                pending.may_jump = true;
                self.charge(builder, &mut pending);
                builder.push_at(statement, span);
            } else {
                builder.push_at(statement, span);
                pending.operations += inside.operations;
            }
        }
        self.charge(builder, &mut pending);
        *block = builder.end_block(outer);
        pending
    }

    fn statement(&self, builder: &mut FunctionBuilder, statement: &mut Statement) -> Remainder {
        let mut remainder = Remainder { operations: own_operations(&builder.function, statement), may_jump: false };
        match statement {
            Statement::Break | Statement::Continue | Statement::Return { .. } => remainder.may_jump = true,
            Statement::Call { function, .. } => {
                remainder.operations = self.function_remainders[&FunctionId::Ordinary(*function)];
            }
            _ => {
                // A loop's remainder is counted once. It is so little that the budget's iterations cover the rest.
                for inner in walk::inner_blocks(statement) {
                    let branch = self.block(builder, inner);
                    remainder.operations = remainder.operations.max(branch.operations);
                    remainder.may_jump |= branch.may_jump;
                }
            }
        }
        remainder
    }

    fn charge(&self, builder: &mut FunctionBuilder, pending: &mut Remainder) {
        if pending.operations >= LEAST_CHARGE {
            builder.increase(self.counter, pending.operations);
            pending.operations = 0;
        }
    }
}
