//! Recognises loops that count towards a limit, and so must end.

use naga::{BinaryOperator, Block, Expression, Function, Handle, Literal, LocalVariable, Module, Statement};

use super::body::Value;
use super::walk;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// It goes round at most this often.
    AtMost(f64),
    /// It counts towards a limit that is only known when it runs.
    Counted,
    Unknown,
}

pub struct Scope<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
}

impl Scope<'_> {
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

    fn local(&self, pointer: Value) -> Option<Handle<LocalVariable>> {
        if let Expression::LocalVariable(local) = self.function.expressions[pointer] { Some(local) } else { None }
    }

    fn loaded(&self, value: Value) -> Option<Handle<LocalVariable>> {
        if let Expression::Load { pointer } = self.function.expressions[value] { self.local(pointer) } else { None }
    }

    fn writes(&self, statement: &Statement, local: Handle<LocalVariable>) -> bool {
        match statement {
            Statement::Store { pointer, .. } => self.local(*pointer) == Some(local),
            Statement::Call { arguments, .. } => arguments.iter().any(|argument| self.local(*argument) == Some(local)),
            _ => walk::blocks_in(statement).into_iter().flatten().any(|inner| self.writes(inner, local)),
        }
    }

    /// `before` is what precedes the loop in its block; `is_nested` says that another loop holds it.
    pub fn length(&self, before: &[Statement], body: &Block, continuing: &Block, is_nested: bool) -> Length {
        let Some((counter, step, limit)) = self.counter(body, continuing) else { return Length::Unknown };
        let start = match before.iter().rfind(|statement| self.writes(statement, counter)) {
            Some(Statement::Store { value, .. }) => self.constant(*value),
            Some(_) => None,
            None => {
                let is_only_written_here = self.count_writes(&self.function.body, counter) == 1 && !is_nested;
                self.function.local_variables[counter]
                    .init
                    .filter(|_| is_only_written_here)
                    .and_then(|init| self.constant(init))
            }
        };
        let is_unsigned = self.module.types[self.function.local_variables[counter].ty].inner.scalar_kind()
            == Some(naga::ScalarKind::Uint);
        match (start, self.constant(limit)) {
            // An unsigned counter never falls below zero.
            _ if is_unsigned && step < 0.0 => Length::Unknown,
            (Some(start), Some(limit)) => {
                // Far from zero a float stops counting, and an integer wraps.
                let reach = start.abs().max(limit.abs()) + step.abs();
                if reach < step.abs() * 1e6 && reach < 2e9 {
                    Length::AtMost(((limit - start) / step).max(0.0).floor() + 2.0)
                } else {
                    Length::Unknown
                }
            }
            _ => Length::Counted,
        }
    }

    fn count_writes(&self, block: &Block, local: Handle<LocalVariable>) -> usize {
        let count = |statement: &Statement| match &walk::blocks_in(statement)[..] {
            [] => usize::from(self.writes(statement, local)),
            blocks => blocks.iter().map(|inner| self.count_writes(inner, local)).sum(),
        };
        block.iter().map(count).sum()
    }

    /// The variable, its step and its limit, if the loop has the form `for (; i < limit; i += step)`.
    fn counter(&self, body: &Block, continuing: &Block) -> Option<(Handle<LocalVariable>, f64, Value)> {
        use BinaryOperator::{Add, Greater, GreaterEqual, Less, LessEqual, Subtract};
        let Statement::If { condition, reject, .. } =
            body.iter().find(|statement| !matches!(statement, Statement::Emit(_)))?
        else {
            return None;
        };
        let (Expression::Binary { op, left, right: limit }, [Statement::Break]) =
            (&self.function.expressions[*condition], &reject[..])
        else {
            return None;
        };
        let counter = self
            .loaded(*left)
            .filter(|counter| self.count_writes(body, *counter) == 0 && self.count_writes(continuing, *counter) == 1)?;
        let Statement::Store { value, .. } = continuing.iter().find(|statement| self.writes(statement, counter))?
        else {
            return None;
        };
        let Expression::Binary { op: change @ (Add | Subtract), left, right } = self.function.expressions[*value]
        else {
            return None;
        };
        let step = self.constant(right).filter(|_| self.loaded(left) == Some(counter))?
            * if change == Add { 1.0 } else { -1.0 };
        let approaches =
            matches!(op, Less | LessEqual) && step > 0.0 || matches!(op, Greater | GreaterEqual) && step < 0.0;
        (approaches && self.is_fixed(*limit, [body, continuing])).then_some((counter, step, *limit))
    }

    /// Whether no local that `value` reads changes in the loop.
    fn is_fixed(&self, value: Value, blocks: [&Block; 2]) -> bool {
        let mut expression = self.function.expressions[value].clone();
        match self.local(value) {
            Some(local) => blocks.iter().all(|block| self.count_writes(block, local) == 0),
            None => walk::operands(&mut expression)
                .is_some_and(|operands| operands.into_iter().all(|operand| self.is_fixed(*operand, blocks))),
        }
    }
}
