//! Recognises loops that count towards a limit, and so must end.

use naga::BinaryOperator::{Add, Greater, GreaterEqual, Less, LessEqual, Subtract};
use naga::{Block, Expression, Function, Handle, Literal, LocalVariable, Module, ScalarKind, Statement};

use crate::shader::ir::builder::Value;
use crate::shader::ir::walk;

/// A float that is this many steps from zero is close to where adding a step no longer changes it.
const MOST_STEPS_FROM_ZERO: f64 = 1e6;
/// An integer past this is close to wrapping.
const LARGEST_COUNT: f64 = 2e9;

/// What is known of how often a loop goes round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    AtMost(f64),
    /// It counts towards a limit that is only known when it runs.
    Counted,
    Unknown,
}

/// A loop in its function.
pub struct LoopSite<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    /// What precedes the loop in its block.
    pub before: &'a [Statement],
    pub body: &'a Block,
    pub continuing: &'a Block,
    /// How many of the function's loops hold this one.
    pub depth: u32,
}

/// The parts of `for (; variable < limit; variable += step)`.
struct Counter {
    variable: Handle<LocalVariable>,
    step: f64,
    limit: Value,
}

fn turns_between(start: f64, limit: f64, step: f64) -> Length {
    let reach = start.abs().max(limit.abs()) + step.abs();
    if reach < step.abs() * MOST_STEPS_FROM_ZERO && reach < LARGEST_COUNT {
        // One turn is for a limit that is itself allowed, and one for the test that ends the loop.
        Length::AtMost(((limit - start) / step).max(0.0).floor() + 2.0)
    } else {
        Length::Unknown
    }
}

impl LoopSite<'_> {
    pub fn length(&self) -> Length {
        let Some(Counter { variable, step, limit }) = self.counter() else { return Length::Unknown };
        let ty = &self.module.types[self.function.local_variables[variable].ty].inner;
        // An unsigned counter never falls below zero.
        if ty.scalar_kind() == Some(ScalarKind::Uint) && step < 0.0 {
            return Length::Unknown;
        }
        let start = self.start(variable).and_then(|start| self.constant(start));
        let Some((start, limit)) = start.zip(self.constant(limit)) else { return Length::Counted };
        turns_between(start, limit, step)
    }

    /// Bounds a [`Length::Counted`] loop, if `magnitude` knows how far from zero its start and its limit can be.
    pub fn most_turns(&self, mut magnitude: impl FnMut(Value) -> Option<f64>) -> Option<f64> {
        let Counter { variable, step, limit } = self.counter()?;
        let start = magnitude(self.start(variable)?)?;
        match turns_between(-start, magnitude(limit)?, step.abs()) {
            Length::AtMost(turns) => Some(turns),
            Length::Counted | Length::Unknown => None,
        }
    }

    /// The variable that the loop counts with, if it is that kind of loop.
    pub fn counter_variable(&self) -> Option<Handle<LocalVariable>> {
        Some(self.counter()?.variable)
    }

    fn counter(&self) -> Option<Counter> {
        // Both front ends start such a loop with `if condition {} else { break; }`.
        let first = self.body.iter().find(|statement| !matches!(statement, Statement::Emit(_)))?;
        let Statement::If { condition, reject, .. } = first else { return None };
        let [Statement::Break] = reject[..] else { return None };
        let Expression::Binary { op, left, right: limit } = self.function.expressions[*condition] else { return None };

        let variable = self.loaded_local(left)?;
        if self.count_writes(self.body, variable) != 0 || self.count_writes(self.continuing, variable) != 1 {
            return None;
        }
        let step = self.step(variable)?;
        let approaches_limit = match op {
            Less | LessEqual => step > 0.0,
            Greater | GreaterEqual => step < 0.0,
            _ => false,
        };
        (approaches_limit && self.is_fixed(limit)).then_some(Counter { variable, step, limit })
    }

    /// The constant that each turn adds to `variable`.
    fn step(&self, variable: Handle<LocalVariable>) -> Option<f64> {
        let write = self.continuing.iter().find(|statement| self.writes(statement, variable))?;
        let Statement::Store { value, .. } = write else { return None };
        let Expression::Binary { op, left, right } = self.function.expressions[*value] else { return None };
        if self.loaded_local(left) != Some(variable) {
            return None;
        }
        match op {
            Add => self.constant(right),
            Subtract => Some(-self.constant(right)?),
            _ => None,
        }
    }

    /// The value that `variable` holds when the loop starts.
    fn start(&self, variable: Handle<LocalVariable>) -> Option<Value> {
        match self.before.iter().rfind(|statement| self.writes(statement, variable)) {
            Some(Statement::Store { value, .. }) => Some(*value),
            // A variable's initialiser runs once for the function, and not each time that the loop starts.
            None if self.depth == 0 && self.count_writes(&self.function.body, variable) == 1 => {
                self.function.local_variables[variable].init
            }
            _ => None,
        }
    }

    /// Whether no local that `value` reads changes in the loop.
    fn is_fixed(&self, value: Value) -> bool {
        match self.local(value) {
            Some(local) => self.count_writes(self.body, local) + self.count_writes(self.continuing, local) == 0,
            None => walk::operands(&self.function.expressions[value]).into_iter().all(|operand| self.is_fixed(operand)),
        }
    }

    fn constant(&self, value: Value) -> Option<f64> {
        let mut expression = &self.function.expressions[value];
        while let Expression::Constant(constant) = expression {
            expression = &self.module.global_expressions[self.module.constants[*constant].init];
        }
        match *expression {
            Expression::Literal(Literal::F32(number)) => Some(number.into()),
            Expression::Literal(Literal::I32(number)) => Some(number.into()),
            Expression::Literal(Literal::U32(number)) => Some(number.into()),
            _ => None,
        }
    }

    /// The variable that `pointer` points at, if that is the whole of a local one.
    fn local(&self, pointer: Value) -> Option<Handle<LocalVariable>> {
        match self.function.expressions[pointer] {
            Expression::LocalVariable(local) => Some(local),
            _ => None,
        }
    }

    fn loaded_local(&self, value: Value) -> Option<Handle<LocalVariable>> {
        match self.function.expressions[value] {
            Expression::Load { pointer } => self.local(pointer),
            _ => None,
        }
    }

    fn writes(&self, statement: &Statement, local: Handle<LocalVariable>) -> bool {
        self.count_writes(std::slice::from_ref(statement), local) > 0
    }

    /// A call that is given a pointer to `local` counts as a write.
    fn count_writes(&self, statements: &[Statement], local: Handle<LocalVariable>) -> usize {
        let is_it = |pointer: &Value| self.local(*pointer) == Some(local);
        let mut count = 0;
        for statement in statements {
            count += match statement {
                Statement::Store { pointer, .. } => usize::from(is_it(pointer)),
                Statement::Call { arguments, .. } => usize::from(arguments.iter().any(is_it)),
                _ => walk::blocks_in(statement).into_iter().map(|inner| self.count_writes(inner, local)).sum(),
            };
        }
        count
    }
}
