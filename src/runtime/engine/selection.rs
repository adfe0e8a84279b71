//! A choice of the passes that matter, for a replay whose frames nobody looks at.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::project::plan::{Pass, PassId, Plan};

/// These passes of one plan are drawn as usual, and its others are left out.
pub struct PassSelection {
    plan: Arc<Plan>,
    passes: BTreeSet<PassId>,
}

impl PassSelection {
    /// Selects the passes that are wanted, and every pass that they depend on in this frame or an earlier one.
    pub fn upstream_of(plan: &Arc<Plan>, is_wanted: impl Fn(PassId, &Pass) -> bool) -> Self {
        let mut waiting: Vec<PassId> = plan.passes.keys().filter(|id| is_wanted(*id, &plan.passes[*id])).collect();
        let mut passes = BTreeSet::new();
        while let Some(id) = waiting.pop() {
            if !passes.insert(id) {
                continue;
            }
            let pass = &plan.passes[id];
            waiting.extend(pass.reads.values().filter_map(|read| read.wire.pass()));
            for store in pass.used_stores() {
                waiting.extend(plan.passes.keys().filter(|writer| plan.passes[*writer].writes(store)));
            }
        }
        Self { plan: plan.clone(), passes }
    }

    /// A draw from the past may be of a plan that is wired in another way, and nothing is left out of that.
    pub fn leaves_out(&self, plan: &Plan, pass: PassId) -> bool {
        !self.passes.contains(&pass) && self.plan.is_wired_as(plan)
    }
}
