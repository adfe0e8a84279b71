//! Joins compiled passes into a plan. It gives ids to their stores and assets, and wires each texture to one.

mod dispatch;
mod limits;
mod render;
mod stores;
mod wires;

use std::collections::BTreeMap;

use super::Request;
use super::compile::CompiledPass;
use crate::base::diagnostic::{Diagnostic, Faults};
use crate::project::plan::{Cadence, Extent, Pass, PassId, PassKind, Plan, StoreUse, TiVec};
use crate::project::sketch::Sketch;
use stores::Stores;
use wires::Wiring;

/// A plan, with what there is to say about its textures.
pub struct LinkedPlan {
    pub plan: Plan,
    pub messages: Vec<Diagnostic>,
}

/// `compiled` comes in the order that its passes would prefer to run.
pub fn link(compiled: &[CompiledPass], sketch: &Sketch, request: &Request) -> Result<LinkedPlan, Faults> {
    let stores = Stores::declared_by(compiled, sketch)?;
    let described = compiled.iter().map(|pass| describe(pass, &stores, sketch, request));
    let mut passes: TiVec<PassId, Pass> = Faults::gather(described)?.into();

    let mut wiring = Wiring::new(sketch, compiled, &passes, &stores);
    let mut outcomes = Vec::new();
    for (pass, compiled) in passes.iter_mut().zip(compiled) {
        outcomes.push(wiring.connect(pass, compiled));
    }
    Faults::gather(outcomes)?;
    let Wiring { assets, messages, .. } = wiring;

    // The passes of one file keep the order that its host gave them, and so do those that `order` lists.
    let name_of = |id: PassId| &compiled[usize::from(id)].scanned.name;
    let is_listed = |id: PassId| sketch.place_in_order(name_of(id)).is_some();
    let keep_order = |a: PassId, b: PassId| name_of(a).file == name_of(b).file || is_listed(a) && is_listed(b);
    let rate = sketch.settings.rate.map(|rate| rate.0);
    let plan = Plan::new(passes, keep_order, assets, stores.list, rate, sketch.settings.trail);
    Ok(LinkedPlan { plan, messages })
}

/// Makes the plan's pass, with no textures wired yet.
fn describe(compiled: &CompiledPass, stores: &Stores, sketch: &Sketch, request: &Request) -> Result<Pass, Diagnostic> {
    let scanned = &compiled.scanned;
    let uses = stores.uses_of(compiled);
    let (kind, extent) = kind_and_extent(compiled, &uses, stores, sketch)?;
    let pass = Pass {
        mesh: scanned.mesh(sketch)?,
        outputs: render::outputs(compiled, &kind),
        name: scanned.name.to_string(),
        file: scanned.name.file.clone(),
        code: compiled.code.clone(),
        shader: compiled.shader.clone(),
        kind,
        extent,
        formula: scanned.size_formula.clone(),
        reads: BTreeMap::new(),
        samplers: BTreeMap::new(),
        stores: uses,
        has_feedback: false,
        cadence: Cadence::EveryFrame,
    };
    limits::check(&pass, scanned, &stores.list, sketch, request.picture_px)?;
    Ok(pass)
}

fn kind_and_extent(
    compiled: &CompiledPass,
    uses: &BTreeMap<String, StoreUse>,
    stores: &Stores,
    sketch: &Sketch,
) -> Result<(PassKind, Extent), Diagnostic> {
    if let Some(workgroup) = compiled.shader.workgroup() {
        let compute = dispatch::ComputePass::new(compiled, workgroup, uses, &stores.list);
        return Ok((PassKind::Compute(compute.dispatch()), compute.extent()));
    }
    let kind = PassKind::Render { target: render::target(&compiled.scanned), draw: render::draw(compiled, sketch)? };
    Ok((kind, render::extent(&compiled.scanned)))
}
