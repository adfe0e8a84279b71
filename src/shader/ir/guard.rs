//! Stops loops that overrun a budget, and reports which. A shader whose loops are all provably short is left as it is.

use std::collections::HashMap;

use naga::BinaryOperator::{Add, Greater, GreaterEqual, LogicalAnd, LogicalOr, NotEqual, Subtract};
use naga::{
    AddressSpace, ArraySize, Block, Expression, Function, GlobalVariable, Handle, Module, Scalar, Statement,
    StorageAccess, TypeInner,
};

use super::body::{Body, Value};
use super::loops::{Length, Scope};
use super::walk;
use crate::base::diagnostic::Span;
use crate::shader::SourceMap;

/// Iterations, with those of the loops inside, that need no guard.
const SHORT: f64 = 16_384.0;
/// Mesa's software driver ends all loops after 65,535 iterations of a group of pixels. One that it ended
/// after this many of the pixel's own is taken to be the cause, and not a bystander.
const DRIVER_BLAME: u32 = 8192;

#[derive(Clone, Copy, PartialEq)]
enum Treatment {
    CountOnly,
    /// It ends of itself, so it is at fault only for overrunning the budget.
    Finite,
    Suspect,
}

/// The variables of a guarded module.
#[derive(Clone, Copy)]
pub struct Guard {
    /// Shared by all invocations: the number, from 1, of a loop that was stopped, then of one that the driver cut short.
    report: Handle<GlobalVariable>,
    spent: Handle<GlobalVariable>,
    /// This invocation's two numbers for the report, then how often the stopped loop went round.
    blame: Handle<GlobalVariable>,
    budget: u32,
}

struct Survey<'a> {
    module: &'a Module,
    budget: f64,
    /// The most iterations that a call can take.
    costs: HashMap<Handle<Function>, f64>,
    /// One for each loop, inner ones first.
    treatments: Vec<Treatment>,
}

impl Survey<'_> {
    fn cost(&mut self, function: &Function, block: &Block, is_nested: bool) -> f64 {
        let mut total = 0.0;
        for (index, statement) in block.iter().enumerate() {
            let is_loop = matches!(statement, Statement::Loop { .. });
            let inside: f64 = walk::blocks_in(statement)
                .into_iter()
                .map(|inner| self.cost(function, inner, is_nested || is_loop))
                .sum();
            total += match statement {
                Statement::Call { function, .. } => self.costs[function],
                Statement::Loop { body, continuing, .. } => {
                    let (trips, is_finite) = match (Scope { module: self.module, function }).length(
                        &block[..index],
                        body,
                        continuing,
                        is_nested,
                    ) {
                        Length::AtMost(trips) => (trips, trips <= self.budget),
                        Length::Counted => (f64::INFINITY, true),
                        Length::Unknown => (f64::INFINITY, false),
                    };
                    let cost = trips * (1.0 + inside);
                    let guarded = if is_finite { Treatment::Finite } else { Treatment::Suspect };
                    self.treatments.push(if cost <= SHORT.min(self.budget) { Treatment::CountOnly } else { guarded });
                    cost
                }
                _ => inside,
            };
        }
        total
    }
}

/// Returns the place of each loop that a report can name.
pub fn guard(module: &mut Module, map: &SourceMap, budget: u32) -> Option<(Guard, Vec<Option<Span>>)> {
    let mut survey = Survey { module, budget: budget.into(), costs: HashMap::new(), treatments: Vec::new() };
    for (handle, function) in module.functions.iter() {
        let cost = survey.cost(function, &function.body, false);
        survey.costs.insert(handle, cost);
    }
    let entry = &module.entry_points[0].function;
    survey.cost(entry, &entry.body, false);
    if survey.treatments.iter().all(|treatment| *treatment == Treatment::CountOnly) {
        return None;
    }

    let mut treatments = survey.treatments.into_iter();
    let mut body = Body { module, function: Function::default() };
    let (uint, three) = (body.vector_type(Scalar::U32, 1), body.vector_type(Scalar::U32, 3));
    let pair = body.add_type(TypeInner::Array { base: uint, size: ArraySize::Constant(2.try_into().ok()?), stride: 4 });
    let guard = Guard {
        report: body.add_global(
            super::LOOP_REPORT,
            AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE },
            pair,
        ),
        spent: body.add_global("wetpaint_spent", AddressSpace::Private, uint),
        blame: body.add_global("wetpaint_blame", AddressSpace::Private, three),
        budget,
    };
    let mut places = Vec::new();
    walk::rewrite_functions(module, |body, _| {
        let block = std::mem::take(&mut body.function.body);
        body.function.body =
            Guarder { body, guard, map, treatments: &mut treatments, places: &mut places }.block(block);
    });
    Some((guard, places))
}

impl Guard {
    /// Once one invocation has overrun, the rest start with nothing to spend.
    pub fn begin(self, body: &mut Body) {
        let (reported, zero, budget) = (body.load(self.report, &[0]), body.uint(0), body.uint(self.budget));
        let has_failed = body.binary(reported, NotEqual, zero);
        let (spent, unbeatable) = (body.select(has_failed, budget, zero), body.uint(u32::MAX));
        let rounds = body.select(has_failed, unbeatable, zero);
        body.store(self.spent, &[], spent);
        body.store(self.blame, &[2], rounds);
    }

    /// Comes before the shader ends or discards.
    pub fn end(self, body: &mut Body) {
        for word in [0, 1] {
            let (number, zero) = (body.load(self.blame, &[word]), body.uint(0));
            let condition = body.binary(number, NotEqual, zero);
            let accept = body.block(|body| body.store(self.report, &[word], number));
            body.push(Statement::If { condition, accept, reject: Block::new() });
        }
    }
}

struct Guarder<'a, 'm> {
    body: &'a mut Body<'m>,
    guard: Guard,
    map: &'a SourceMap,
    treatments: &'a mut std::vec::IntoIter<Treatment>,
    places: &'a mut Vec<Option<Span>>,
}

impl Guarder<'_, '_> {
    fn block(&mut self, block: Block) -> Block {
        let outer = std::mem::take(&mut self.body.function.body);
        for (mut statement, span) in block.span_into_iter() {
            let place = span
                .to_range()
                .filter(|_| matches!(statement, Statement::Loop { .. }))
                .map(|bytes| self.map.span(bytes.start..bytes.start + 1));
            for inner in walk::inner_blocks(&mut statement) {
                *inner = self.block(std::mem::take(inner));
            }
            match statement {
                Statement::Loop { body, continuing, break_if } => {
                    self.guard_loop(body, continuing, break_if, place.flatten())
                }
                Statement::Kill => {
                    self.guard.end(self.body);
                    self.body.push(Statement::Kill);
                }
                other => self.body.function.body.push(other, span),
            }
        }
        std::mem::replace(&mut self.body.function.body, outer)
    }

    fn guard_loop(
        &mut self,
        mut inner: Block,
        mut continuing: Block,
        mut break_if: Option<Value>,
        place: Option<Span>,
    ) {
        let (treatment, Guard { spent, blame, budget, .. }, body) =
            (self.treatments.next().unwrap_or(Treatment::Suspect), self.guard, &mut *self.body);
        let (zero, one, budget) = (body.uint(0), body.uint(1), body.uint(budget));
        let mut spent_now = zero;
        continuing.extend_block(body.block(|body| {
            let before = body.load(spent, &[]);
            spent_now = body.binary(before, Add, one);
            body.store(spent, &[], spent_now);
        }));
        if treatment == Treatment::CountOnly {
            return body.push(Statement::Loop { body: inner, continuing, break_if });
        }

        // `rounds` is left at zero by each of the loop's own exits, so any other end shows.
        let uint = body.vector_type(Scalar::U32, 1);
        let (rounds, spent_at_start) = (body.add_local(uint), body.load(spent, &[]));
        body.push(Statement::Store { pointer: rounds, value: zero });
        before_each_break(&mut inner, &Statement::Store { pointer: rounds, value: zero });
        continuing.extend_block(body.block(|body| {
            let earlier = body.add(Expression::Load { pointer: rounds });
            let (more, is_over) = (body.binary(earlier, Add, one), body.binary(spent_now, Greater, budget));
            let value = break_if.map_or(more, |own_exit| body.select(own_exit, zero, more));
            body.push(Statement::Store { pointer: rounds, value });
            break_if = Some(break_if.map_or(is_over, |own_exit| body.binary(own_exit, LogicalOr, is_over)));
        }));
        body.push(Statement::Loop { body: inner, continuing, break_if });

        self.places.push(place);
        let (number, rounds, spent) = (
            body.uint(self.places.len() as u32),
            body.add(Expression::Load { pointer: rounds }),
            body.load(spent, &[]),
        );
        let (worst, mut is_at_fault) = (body.load(blame, &[2]), body.binary(spent, Greater, budget));
        let (spent_inside, enough) = (body.binary(spent, Subtract, spent_at_start), body.uint(DRIVER_BLAME));
        let (was_long, was_ended) =
            (body.binary(spent_inside, GreaterEqual, enough), body.binary(rounds, NotEqual, zero));
        if treatment == Treatment::Suspect {
            is_at_fault = body.binary(is_at_fault, LogicalOr, was_long);
        }
        // Of nested loops that were stopped together, the one that went round most is named.
        let is_worst = body.binary(rounds, Greater, worst);
        let (is_blamed, was_cut) =
            (body.binary(is_at_fault, LogicalAnd, is_worst), body.binary(was_long, LogicalAnd, was_ended));
        for (word, condition, new) in [(0, is_blamed, number), (1, was_cut, number), (2, is_blamed, rounds)] {
            let old = body.load(blame, &[word]);
            let value = body.select(condition, new, old);
            body.store(blame, &[word], value);
        }
    }
}

/// A `break` in an inner loop or a switch is not this loop's.
fn before_each_break(block: &mut Block, inserted: &Statement) {
    for (mut statement, span) in std::mem::take(block).span_into_iter() {
        match statement {
            Statement::Break => block.push(inserted.clone(), naga::Span::UNDEFINED),
            Statement::Loop { .. } | Statement::Switch { .. } => {}
            _ => walk::inner_blocks(&mut statement).into_iter().for_each(|inner| before_each_break(inner, inserted)),
        }
        block.push(statement, span);
    }
}
