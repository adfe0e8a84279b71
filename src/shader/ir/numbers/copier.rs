//! Copies a function, statement by statement, with a read from a slot for each use of a float constant.

use std::collections::HashMap;

use naga::{BinaryOperator, Block, Expression, Function, Handle, MathFunction, Span, Statement, SwitchCase};

use super::exponents::Exponents;
use super::slots::{FloatConstant, Slots};
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::constants::is_constant;
use crate::shader::ir::flows::Holder;
use crate::shader::ir::walk::{self, FunctionId};

/// Drivers multiply out exponents up to about this.
const LARGEST_FOLDED_EXPONENT: f64 = 8.0;

/// The values that a driver folds where a constant is used. It gives other results for them, so they stay in the code.
#[derive(Clone, Copy, PartialEq)]
enum Folded {
    Nothing,
    /// `0.0 * x` is folded to 0 even where x is not finite.
    Zero,
    /// Small exponents become products and square roots, and `mix` by 0 or 1 drops an operand.
    SmallHalves,
}

impl Folded {
    fn includes(self, number: f64) -> bool {
        match self {
            Self::Nothing => false,
            Self::Zero => number == 0.0,
            Self::SmallHalves => number.abs() <= LARGEST_FOLDED_EXPONENT && (2.0 * number).fract() == 0.0,
        }
    }
}

/// Copies one function.
pub struct Copier<'a, 'm, 's> {
    builder: &'a mut FunctionBuilder<'m>,
    old: &'a Function,
    id: FunctionId,
    exponents: &'a Exponents,
    slots: &'a mut Slots<'s>,
    /// The new value of each old one that has been evaluated.
    copies: HashMap<Value, Value>,
}

impl<'a, 'm, 's> Copier<'a, 'm, 's> {
    /// `builder` holds `old` without its expressions and statements.
    pub fn new(
        builder: &'a mut FunctionBuilder<'m>,
        old: &'a Function,
        id: FunctionId,
        exponents: &'a Exponents,
        slots: &'a mut Slots<'s>,
    ) -> Self {
        Self { builder, old, id, exponents, slots, copies: HashMap::new() }
    }

    pub fn copy_function(mut self) {
        // An initialiser must be a constant, so each becomes a store.
        for (local, variable) in self.old.local_variables.iter() {
            self.builder.function.local_variables[local].init = None;
            if let Some(init) = variable.init {
                let pointer = self.builder.add(Expression::LocalVariable(local));
                let value = self.value_for(Holder::Local(self.id, local), init);
                self.builder.push(Statement::Store { pointer, value });
            }
        }
        self.statements(&self.old.body);
    }

    fn statements(&mut self, block: &Block) {
        for statement in block {
            match *statement {
                Statement::Emit(ref range) => self.emit(range.clone()),
                Statement::Call { function, ref arguments, result } => self.call(function, arguments, result),
                _ => {
                    let copy = self.statement(statement);
                    self.builder.push(copy);
                }
            }
        }
    }

    fn block(&mut self, block: &Block) -> Block {
        let outer = self.builder.begin_block();
        self.statements(block);
        self.builder.end_block(outer)
    }

    fn statement(&mut self, statement: &Statement) -> Statement {
        match *statement {
            Statement::Store { pointer, value } => {
                let target = Holder::written_through(self.id, self.old, pointer);
                Statement::Store {
                    pointer: self.operand(pointer, Folded::Nothing),
                    value: self.value_for(target, value),
                }
            }
            Statement::Return { value } => {
                Statement::Return { value: value.map(|value| self.value_for(Holder::Result(self.id), value)) }
            }
            Statement::Block(ref block) => Statement::Block(self.block(block)),
            Statement::If { condition, ref accept, ref reject } => Statement::If {
                condition: self.operand(condition, Folded::Nothing),
                accept: self.block(accept),
                reject: self.block(reject),
            },
            Statement::Switch { selector, ref cases } => {
                let selector = self.operand(selector, Folded::Nothing);
                let mut copies = Vec::new();
                for case in cases {
                    copies.push(SwitchCase { body: self.block(&case.body), ..*case });
                }
                Statement::Switch { selector, cases: copies }
            }
            Statement::Loop { ref body, ref continuing, break_if } => {
                let body = self.block(body);
                let outer = self.builder.begin_block();
                self.statements(continuing);
                let break_if = break_if.map(|condition| self.operand(condition, Folded::Nothing));
                Statement::Loop { body, continuing: self.builder.end_block(outer), break_if }
            }
            _ => {
                let mut copy = statement.clone();
                for value in walk::statement_values(&mut copy) {
                    *value = self.operand_or_result(*value);
                }
                copy
            }
        }
    }

    /// The result of a statement, such as an atomic, is a value that no `Emit` may evaluate.
    fn operand_or_result(&mut self, value: Value) -> Value {
        let expression = &self.old.expressions[value];
        let is_result = matches!(
            expression,
            Expression::AtomicResult { .. }
                | Expression::WorkGroupUniformLoadResult { .. }
                | Expression::SubgroupBallotResult
                | Expression::SubgroupOperationResult { .. }
        );
        if is_result && !self.copies.contains_key(&value) {
            let copy = self.builder.function.expressions.append(expression.clone(), Span::UNDEFINED);
            self.copies.insert(value, copy);
        }
        self.operand(value, Folded::Nothing)
    }

    fn call(&mut self, callee: Handle<Function>, arguments: &[Value], result: Option<Value>) {
        let mut copies = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            copies.push(self.value_for(Holder::Argument(FunctionId::Ordinary(callee), index), *argument));
        }
        let copy = self.builder.call(callee, copies);
        self.copies.extend(result.zip(copy));
    }

    fn emit(&mut self, values: naga::Range<Expression>) {
        for value in values {
            // A constant is copied at each of its uses instead.
            if is_constant(self.old, value) {
                continue;
            }
            let mut expression = self.old.expressions[value].clone();
            for (index, operand) in walk::operands_mut(&mut expression).into_iter().enumerate() {
                *operand = self.operand(*operand, self.folded_in_operand(value, index));
            }
            let copy = self.builder.add(expression);
            self.copies.insert(value, copy);
        }
    }

    fn folded_in_operand(&self, value: Value, index: usize) -> Folded {
        if self.exponents.contains(Holder::Expression(self.id, value)) {
            return Folded::SmallHalves;
        }
        match self.old.expressions[value] {
            Expression::Math { fun: MathFunction::Pow, .. } if index == 1 => Folded::SmallHalves,
            Expression::Math { fun: MathFunction::Mix, .. } if index == 2 => Folded::SmallHalves,
            Expression::Binary { op: BinaryOperator::Multiply | BinaryOperator::Divide, .. } => Folded::Zero,
            _ => Folded::Nothing,
        }
    }

    /// The copy of a value that `holder` is to hold.
    fn value_for(&mut self, holder: Holder, value: Value) -> Value {
        let folded = if self.exponents.contains(holder) { Folded::SmallHalves } else { Folded::Nothing };
        self.operand(value, folded)
    }

    fn operand(&mut self, value: Value, folded: Folded) -> Value {
        if let Some(copy) = self.copies.get(&value) {
            return *copy;
        }
        match FloatConstant::of(self.builder.module, self.old, value) {
            Some(constant) if !constant.numbers.iter().any(|number| folded.includes(*number)) => {
                self.slots.add(self.builder, &constant)
            }
            _ => self.copy_as_written(value),
        }
    }

    fn copy_as_written(&mut self, value: Value) -> Value {
        let mut expression = self.old.expressions[value].clone();
        for operand in walk::operands_mut(&mut expression) {
            *operand = self.copy_as_written(*operand);
        }
        self.builder.add(expression)
    }
}
