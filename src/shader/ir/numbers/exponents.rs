//! Finds everything that can flow into an exponent of `pow`.
//!
//! A driver turns `pow(x, 2.0)` into `x * x`, which works for a negative x where the real `pow` does not. So such a
//! constant must stay in the code, however it gets to the call.

use std::collections::HashSet;

use naga::{Expression, MathFunction, Module};

use crate::shader::ir::flows::{Flows, Holder};
use crate::shader::ir::walk;

/// The holders whose values can end up in an exponent.
pub struct Exponents(HashSet<Holder>);

impl Exponents {
    pub fn find(module: &Module) -> Self {
        let mut waiting = Vec::new();
        for (id, function) in walk::functions(module) {
            for (_, expression) in function.expressions.iter() {
                if let Expression::Math { fun: MathFunction::Pow, arg1: Some(exponent), .. } = *expression {
                    waiting.push(Holder::of(id, function, exponent));
                }
            }
        }
        let flows = Flows::of(module);
        let mut reached = HashSet::new();
        while let Some(holder) = waiting.pop() {
            if reached.insert(holder) {
                waiting.extend(flows.sources(holder));
            }
        }
        Self(reached)
    }

    pub fn contains(&self, holder: Holder) -> bool {
        self.0.contains(&holder)
    }
}
