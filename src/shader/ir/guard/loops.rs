//! Rewrites one loop so that it counts its turns, ends when the budget is spent, and takes the blame for that.

use naga::BinaryOperator::{Add, Greater, GreaterEqual, LogicalAnd, LogicalOr, NotEqual, Subtract};
use naga::{Block, Expression, Scalar, Span, Statement};

use super::survey::Treatment;
use super::{CUT_LOOP, Guard, STOPPED_LOOP, STOPPED_TURNS};
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::walk;

/// Mesa's software driver ends all loops after 65,535 iterations of a group of pixels. A loop that it ended
/// after this many of the pixel's own is taken to be the cause, and not a bystander.
const DRIVER_BLAME_ITERATIONS: u32 = 8192;

/// The parts of a [`Statement::Loop`].
pub struct Loop {
    pub body: Block,
    pub continuing: Block,
    pub break_if: Option<Value>,
}

/// What the code after a guarded loop knows of it.
struct Ending {
    /// How often it went round, or zero if it left by an exit of its own.
    turns: Value,
    /// The invocation's count of iterations from before it started.
    iterations_before: Value,
}

impl Loop {
    fn write(self, builder: &mut FunctionBuilder) {
        builder.push(Statement::Loop { body: self.body, continuing: self.continuing, break_if: self.break_if });
    }

    /// Writes a loop that is known to be short. Its turns still count against the loops around it.
    pub fn write_counted(mut self, builder: &mut FunctionBuilder, guard: Guard) {
        let outer = builder.begin_block();
        builder.increase(guard.iterations, 1);
        self.continuing.extend_block(builder.end_block(outer));
        self.write(builder);
    }

    /// Writes a loop that may have to be stopped. The report names it by `number`.
    pub fn write_guarded(mut self, builder: &mut FunctionBuilder, guard: Guard, treatment: Treatment, number: u32) {
        // Each of the loop's own exits sets `turns` back to zero, so any other end shows, even one of the driver's.
        let zero = builder.uint(0);
        let word = builder.vector_type(Scalar::U32, 1);
        let turns = builder.add_local(word);
        let reset = Statement::Store { pointer: turns, value: zero };
        insert_before_breaks(&mut self.body, &reset);
        builder.push(reset);
        let iterations_before = builder.load(guard.iterations, &[]);

        let outer = builder.begin_block();
        let iterations = builder.increase(guard.iterations, 1);
        let mut should_end = guard.is_overrun(builder, iterations);
        let earlier_turns = builder.add(Expression::Load { pointer: turns });
        let mut new_turns = builder.binary_uint(earlier_turns, Add, 1);
        if let Some(own_exit) = self.break_if {
            new_turns = builder.select(own_exit, zero, new_turns);
            should_end = builder.binary(own_exit, LogicalOr, should_end);
        }
        builder.push(Statement::Store { pointer: turns, value: new_turns });
        self.continuing.extend_block(builder.end_block(outer));
        self.break_if = Some(should_end);
        self.write(builder);

        let ending = Ending { turns: builder.add(Expression::Load { pointer: turns }), iterations_before };
        take_blame(builder, guard, &ending, treatment, number);
    }
}

/// Writes the code that notes the loop's `number` if it was stopped or cut short.
fn take_blame(builder: &mut FunctionBuilder, guard: Guard, ending: &Ending, treatment: Treatment, number: u32) {
    let iterations = builder.load(guard.iterations, &[]);
    let iterations_inside = builder.binary(iterations, Subtract, ending.iterations_before);
    let was_long = builder.binary_uint(iterations_inside, GreaterEqual, DRIVER_BLAME_ITERATIONS);
    let mut is_at_fault = guard.is_overrun(builder, iterations);
    if treatment == Treatment::Suspect {
        is_at_fault = builder.binary(is_at_fault, LogicalOr, was_long);
    }

    // Of nested loops that were stopped together, the one that went round most is named.
    let most_turns = builder.load(guard.blame, &[STOPPED_TURNS]);
    let is_worst = builder.binary(ending.turns, Greater, most_turns);
    let is_blamed = builder.binary(is_at_fault, LogicalAnd, is_worst);
    let number = builder.uint(number);
    builder.store_if(is_blamed, guard.blame, &[STOPPED_LOOP], number);
    builder.store_if(is_blamed, guard.blame, &[STOPPED_TURNS], ending.turns);

    let was_ended = builder.binary_uint(ending.turns, NotEqual, 0);
    let was_cut = builder.binary(was_long, LogicalAnd, was_ended);
    builder.store_if(was_cut, guard.blame, &[CUT_LOOP], number);
}

fn insert_before_breaks(block: &mut Block, inserted: &Statement) {
    for (mut statement, span) in std::mem::take(block).span_into_iter() {
        match statement {
            Statement::Break => block.push(inserted.clone(), Span::UNDEFINED),
            // A `break` in an inner loop or a switch is not this loop's.
            Statement::Loop { .. } | Statement::Switch { .. } => {}
            _ => {
                for inner in walk::inner_blocks(&mut statement) {
                    insert_before_breaks(inner, inserted);
                }
            }
        }
        block.push(statement, span);
    }
}
