//! Works out how far from zero a number can be, where only constants ever flow into it.
//!
//! People write `int steps = 64;` and `fbm(p, 5)`. A guard on such a loop keeps a driver from unrolling it.

use std::collections::{HashMap, HashSet};

use naga::BinaryOperator::{Add, Multiply, Subtract};
use naga::{
    AddressSpace, Arena, Expression, Function, GlobalVariable, Handle, Literal, Module, ScalarKind, UnaryOperator,
};

use crate::shader::ir::builder::Value;
use crate::shader::ir::flows::{Flows, Holder};
use crate::shader::ir::walk::{self, FunctionId};

/// A value that takes more steps than this to trace is taken to be unknown, which keeps the stack shallow.
const MOST_DEPTH: u32 = 32;

/// The largest magnitudes of a module's signed scalars. An unsigned one is never known, since it can wrap.
pub struct Magnitudes<'m> {
    module: &'m Module,
    functions: HashMap<FunctionId, &'m Function>,
    /// The host gives these variables their values.
    fed: &'m [Handle<GlobalVariable>],
    /// Most modules never need these.
    flows: Option<Flows>,
    /// A holder is `None` while it is being worked out, so one that feeds on itself is unknown.
    known: HashMap<Holder, Option<f64>>,
}

impl<'m> Magnitudes<'m> {
    pub fn new(module: &'m Module, fed: &'m [Handle<GlobalVariable>]) -> Self {
        Self { module, functions: walk::functions(module).collect(), fed, flows: None, known: HashMap::new() }
    }

    /// `value` is in the function that `id` names.
    pub fn of(&mut self, id: FunctionId, value: Value) -> Option<f64> {
        self.of_value(id, value, 0)
    }

    fn of_value(&mut self, id: FunctionId, value: Value, depth: u32) -> Option<f64> {
        let holder = Holder::of(id, self.functions[&id], value);
        if let Some(known) = self.known.get(&holder) {
            return *known;
        }
        if depth > MOST_DEPTH {
            return None;
        }
        self.known.insert(holder, None);
        let magnitude = match holder {
            Holder::Expression(..) => self.of_expression(id, value, depth + 1),
            _ => self.of_all_sources(holder, depth + 1),
        };
        self.known.insert(holder, magnitude);
        magnitude
    }

    fn of_expression(&mut self, id: FunctionId, value: Value, depth: u32) -> Option<f64> {
        let expressions = &self.functions[&id].expressions;
        match expressions[value] {
            Expression::Load { pointer: operand }
            | Expression::Unary { op: UnaryOperator::Negate, expr: operand }
            | Expression::As { expr: operand, kind: ScalarKind::Float | ScalarKind::Sint, convert: Some(_) } => {
                self.of_value(id, operand, depth)
            }
            Expression::Binary { op: Add | Subtract, left, right } => {
                Some(self.of_value(id, left, depth)? + self.of_value(id, right, depth)?)
            }
            Expression::Binary { op: Multiply, left, right } => {
                Some(self.of_value(id, left, depth)? * self.of_value(id, right, depth)?)
            }
            _ => self.of_constant(expressions, value),
        }
    }

    fn of_constant(&self, arena: &Arena<Expression>, value: Value) -> Option<f64> {
        match arena[value] {
            Expression::Literal(Literal::F32(number)) if number.is_finite() => Some(number.abs().into()),
            Expression::Literal(Literal::I32(number)) => Some(number.unsigned_abs().into()),
            Expression::Constant(named) => {
                self.of_constant(&self.module.global_expressions, self.module.constants[named].init)
            }
            _ => None,
        }
    }

    /// A variable holds zero or one of the values that are stored in it, or in any variable that it stands for.
    fn of_all_sources(&mut self, holder: Holder, depth: u32) -> Option<f64> {
        let mut largest: f64 = 0.0;
        let mut reached = HashSet::new();
        let mut waiting = vec![holder];
        while let Some(next) = waiting.pop() {
            match next {
                _ if !reached.insert(next) => continue,
                Holder::Expression(id, value) => {
                    largest = largest.max(self.of_value(id, value, depth)?);
                    continue;
                }
                Holder::Argument(FunctionId::EntryPoint, _) => return None,
                Holder::Global(global) => largest = largest.max(self.of_initialiser(global)?),
                Holder::Local(..) | Holder::Argument(..) | Holder::Result(_) => {}
            }
            waiting.extend(self.flows.get_or_insert_with(|| Flows::of(self.module)).sources(next));
        }
        Some(largest)
    }

    fn of_initialiser(&self, handle: Handle<GlobalVariable>) -> Option<f64> {
        let global = &self.module.global_variables[handle];
        if global.space != AddressSpace::Private || self.fed.contains(&handle) {
            return None;
        }
        global.init.map_or(Some(0.0), |init| self.of_constant(&self.module.global_expressions, init))
    }
}
