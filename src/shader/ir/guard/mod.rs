//! Stops loops that overrun a budget, and reports which. A shader whose loops are all provably short is left as it is.
//!
//! [`survey`] decides which loops need a guard, [`work`] makes the code count its operations, and [`loops`] gives
//! each loop an exit for when the budget is spent.

mod bounds;
mod loops;
mod magnitudes;
mod survey;
#[cfg(test)]
mod tests;
mod work;

use naga::BinaryOperator::{Greater, LogicalOr, NotEqual};
use naga::{AddressSpace, Block, GlobalVariable, Handle, Module, Scalar, Statement, StorageAccess};

use super::builder::{FunctionBuilder, Value};
use super::{locate, resources, walk};
use crate::base::diagnostic::Span;
use crate::shader::SourceMap;
pub use bounds::{Length, LoopSite};
use survey::Treatment;
pub use work::computes;

/// The word of the report that holds the number, from 1, of a loop that the guard stopped.
const STOPPED_LOOP: u32 = 0;
/// The word of the report that holds the number of a loop that the driver cut short.
const CUT_LOOP: u32 = 1;
/// The word after those in [`Guard::blame`], which holds how often the stopped loop went round.
const STOPPED_TURNS: u32 = 2;

/// How much one pixel, vertex or compute invocation may do before its loops are stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoopBudget {
    /// The turns of all its loops together.
    pub iterations: u32,
    /// Its arithmetic, comparisons and texture reads. It is these that take a GPU's time.
    pub operations: u32,
}

impl LoopBudget {
    const OPERATIONS_PER_ITERATION: u32 = 100;
    /// A GPU does this many for one pixel in about a quarter of a second, and Windows resets it after two seconds.
    const LEAST_OPERATIONS: u32 = 100_000_000;
    /// This leaves the 32-bit counter room to overrun.
    const MOST_OPERATIONS: u32 = 3_000_000_000;

    /// The budget for a sketch's `loop_budget`. Raising that allows more work too, but lowering it only limits turns.
    pub fn new(iterations: u32) -> Self {
        let operations = iterations.saturating_mul(Self::OPERATIONS_PER_ITERATION);
        Self { iterations, operations: operations.clamp(Self::LEAST_OPERATIONS, Self::MOST_OPERATIONS) }
    }
}

/// The variables of a guarded module.
#[derive(Clone, Copy)]
pub struct Guard {
    /// The two words that all invocations share with the host.
    report: Handle<GlobalVariable>,
    /// This invocation's own words for the report, which are written there once, at its end.
    blame: Handle<GlobalVariable>,
    iterations: Handle<GlobalVariable>,
    operations: Handle<GlobalVariable>,
    budget: LoopBudget,
}

/// What guarding a module came to.
pub struct Guarded {
    /// A module whose loops are all short has none.
    pub guard: Option<Guard>,
    /// Where each loop that a report can name is.
    pub loops: Vec<Option<Span>>,
    /// About how many operations one invocation can take at most.
    pub most_work: u64,
}

/// Guards the loops of `module` that need it. The entry point must then call [`Guard::begin`] and [`Guard::end`].
///
/// The host gives the variables in `fed` their values.
pub fn apply(module: &mut Module, map: &SourceMap, fed: &[Handle<GlobalVariable>], budget: LoopBudget) -> Guarded {
    let survey = survey::survey(module, fed, budget);
    if survey.treatments.iter().all(|treatment| *treatment == Treatment::CountOnly) {
        return Guarded { guard: None, loops: Vec::new(), most_work: survey.operations as u64 };
    }

    let guard = Guard::declare(module, budget);
    work::count(module, guard.operations);
    let mut treatments = survey.treatments.into_iter();
    let mut places = Vec::new();
    walk::rewrite_functions(module, |builder, _| {
        walk::rewrite_statements(builder, &mut |builder, statement, span| match statement {
            Statement::Loop { body, continuing, break_if } => {
                let authors_loop = loops::Loop { body, continuing, break_if };
                let treatment = treatments.next().unwrap_or(Treatment::Suspect);
                if treatment == Treatment::CountOnly {
                    authors_loop.write_counted(builder, guard);
                } else {
                    places.push(locate(map, first_byte(span)));
                    authors_loop.write_guarded(builder, guard, treatment, places.len() as u32);
                }
            }
            Statement::Kill => {
                guard.end(builder);
                builder.push(Statement::Kill);
            }
            other => builder.push_at(other, span),
        });
    });
    let most_work = survey.operations.min(budget.operations.into()) as u64;
    Guarded { guard: Some(guard), loops: places, most_work }
}

/// A message points at a loop's keyword, and not at its whole body.
fn first_byte(span: naga::Span) -> naga::Span {
    match span.to_range() {
        Some(bytes) => (bytes.start..bytes.start + 1).into(),
        None => span,
    }
}

impl Guard {
    fn declare(module: &mut Module, budget: LoopBudget) -> Self {
        let mut builder = FunctionBuilder::new(module);
        let word = builder.vector_type(Scalar::U32, 1);
        let two_words = builder.array_type(word, 2);
        let space = AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE };
        Self {
            report: builder.add_global(resources::LOOP_REPORT, space, two_words),
            blame: builder.add_private("wetpaint_blame", Scalar::U32, 3),
            iterations: builder.add_private("wetpaint_iterations", Scalar::U32, 1),
            operations: builder.add_private("wetpaint_operations", Scalar::U32, 1),
            budget,
        }
    }

    /// Writes what comes before the author's code. Once one invocation has overrun, the rest start with nothing
    /// to spend, and leave the report as it is.
    pub fn begin(self, builder: &mut FunctionBuilder) {
        let reported = builder.load(self.report, &[STOPPED_LOOP]);
        let has_failed = builder.binary_uint(reported, NotEqual, 0);
        let all = builder.uint(self.budget.iterations);
        builder.store_if(has_failed, self.iterations, &[], all);
        let unbeatable = builder.uint(u32::MAX);
        builder.store_if(has_failed, self.blame, &[STOPPED_TURNS], unbeatable);
    }

    /// Writes what comes before the shader ends or discards.
    pub fn end(self, builder: &mut FunctionBuilder) {
        for word in [STOPPED_LOOP, CUT_LOOP] {
            let number = builder.load(self.blame, &[word]);
            let condition = builder.binary_uint(number, NotEqual, 0);
            let accept = builder.block(|builder| builder.store(self.report, &[word], number));
            builder.push(Statement::If { condition, accept, reject: Block::new() });
        }
    }

    /// Computes whether the budget is overrun, given the count of `iterations` so far.
    fn is_overrun(self, builder: &mut FunctionBuilder, iterations: Value) -> Value {
        let has_turned_too_often = builder.binary_uint(iterations, Greater, self.budget.iterations);
        let operations = builder.load(self.operations, &[]);
        let has_done_too_much = builder.binary_uint(operations, Greater, self.budget.operations);
        builder.binary(has_turned_too_often, LogicalOr, has_done_too_much)
    }
}
