//! Works out the most that a module's loops can cost, and so which of them need a guard.

use std::collections::HashMap;
use std::ops::AddAssign;

use naga::{Block, Function, GlobalVariable, Handle, Module, Statement};

use super::bounds::{Length, LoopSite};
use super::magnitudes::Magnitudes;
use super::{LoopBudget, work};
use crate::shader::ir::walk::{self, FunctionId};

/// A loop of at most this many iterations, with those of the loops inside it, needs no guard.
const SHORT_ITERATIONS: f64 = 16_384.0;

/// What the guard does to a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    /// The loop is short, so it only counts its turns.
    CountOnly,
    /// The loop ends of itself, so it is at fault only for overrunning the budget.
    Finite,
    /// The loop may be endless, so it is also at fault if the driver ends it.
    Suspect,
}

/// What is known of a module's loops before it runs.
pub struct Survey {
    /// There is one for each loop, in the order that [`walk::rewrite_statements`] comes to them.
    pub treatments: Vec<Treatment>,
    /// The most that the entry point can do, if no loop outlasts the budget's iterations.
    pub operations: f64,
}

/// The most that some code can take. A GPU may run every branch, so they all count.
#[derive(Clone, Copy, Default)]
struct Cost {
    /// This is infinite where no bound is known.
    iterations: f64,
    operations: f64,
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.iterations += other.iterations;
        self.operations += other.operations;
    }
}

struct Surveyor<'a> {
    module: &'a Module,
    magnitudes: Magnitudes<'a>,
    /// This function is being surveyed.
    id: FunctionId,
    budget: LoopBudget,
    function_costs: HashMap<FunctionId, Cost>,
    treatments: Vec<Treatment>,
}

/// The host gives the variables in `fed` their values.
pub fn survey(module: &Module, fed: &[Handle<GlobalVariable>], budget: LoopBudget) -> Survey {
    let mut surveyor = Surveyor {
        module,
        magnitudes: Magnitudes::new(module, fed),
        id: FunctionId::EntryPoint,
        budget,
        function_costs: HashMap::new(),
        treatments: Vec::new(),
    };
    for (id, function) in walk::functions(module) {
        surveyor.id = id;
        let cost = surveyor.block(function, &function.body, 0);
        surveyor.function_costs.insert(id, cost);
    }
    Survey { operations: surveyor.function_costs[&FunctionId::EntryPoint].operations, treatments: surveyor.treatments }
}

impl Surveyor<'_> {
    /// `depth` is how many of the function's loops hold `block`.
    fn block(&mut self, function: &Function, block: &Block, depth: u32) -> Cost {
        let mut total = Cost::default();
        for (index, statement) in block.iter().enumerate() {
            total.operations += f64::from(work::own_operations(function, statement));
            match statement {
                Statement::Call { function, .. } => total += self.function_costs[&FunctionId::Ordinary(*function)],
                Statement::Loop { body, continuing, .. } => {
                    let mut turn = Cost { iterations: 1.0, operations: 1.0 };
                    turn += self.block(function, body, depth + 1);
                    turn += self.block(function, continuing, depth + 1);
                    let before = &block[..index];
                    let site = LoopSite { module: self.module, function, before, body, continuing, depth };
                    let length = self.length_of(&site);
                    total += self.treat_loop(length, turn);
                }
                _ => {
                    for inner in walk::blocks_in(statement) {
                        total += self.block(function, inner, depth);
                    }
                }
            }
        }
        total
    }

    fn length_of(&mut self, site: &LoopSite) -> Length {
        let length = site.length();
        if length == Length::Counted
            && let Some(turns) = site.most_turns(|value| self.magnitudes.of(self.id, value))
            && turns <= f64::from(self.budget.iterations)
        {
            return Length::AtMost(turns);
        }
        length
    }

    /// Chooses a loop's treatment from the cost of one `turn`, and returns the cost of them all.
    fn treat_loop(&mut self, length: Length, turn: Cost) -> Cost {
        let allowed_turns = f64::from(self.budget.iterations);
        let turns = match length {
            Length::AtMost(turns) => turns,
            Length::Counted | Length::Unknown => f64::INFINITY,
        };
        let cost = Cost { iterations: turns * turn.iterations, operations: turns.min(allowed_turns) * turn.operations };

        let is_short = cost.iterations <= SHORT_ITERATIONS.min(allowed_turns);
        let is_light = cost.operations <= f64::from(self.budget.operations);
        self.treatments.push(if is_short && is_light {
            Treatment::CountOnly
        } else if length == Length::Counted || turns <= allowed_turns {
            Treatment::Finite
        } else {
            Treatment::Suspect
        });
        cost
    }
}
