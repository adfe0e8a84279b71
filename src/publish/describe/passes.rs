//! Describes one pass: what it writes, and how it is drawn or dispatched.

use super::resources::{ResourceList, grows_with_picture};
use super::{raster, stages};
use crate::base::diagnostic::Faults;
use crate::project::plan::{Dispatch, Invocations, OutputKind, Pass, PassId, PassKind, Read, Wire};
use crate::publish::bundle::Feature;
use crate::publish::manifest::{BindingEntry, DispatchEntry, InvocationsEntry, PassEntry, ProgramEntry};
use crate::shader::{Dimension, Language, names};

pub fn describe(id: PassId, resources: &mut ResourceList) -> Result<PassEntry, Faults> {
    let plan = resources.scene.plan();
    let pass = &plan.passes[id];
    let stages = Faults::gather(pass.shader.stages().map(|stage| stages::describe(pass, stage, resources)))?;
    let holds_state = pass.has_feedback || pass.writes_stores();
    let mut entry = PassEntry {
        name: pass.name.clone(),
        scope: plan.parameter_name(pass, "").into(),
        is_glsl: pass.code.language() == Language::Glsl,
        program: ProgramEntry { stages, raster: None },
        extent: resources.extent_of(id)?,
        layers: 1,
        targets: Vec::new(),
        writes: Vec::new(),
        shadows: Vec::new(),
        channels: Faults::gather(names::CHANNELS.map(|name| channel(pass, name, resources)))?,
        always_draws: holds_state || pass.shader.may_discard(),
        holds_state,
        dispatch: None,
    };
    for store in pass.written_stores() {
        let index = resources.store(store)?;
        entry.writes.push(index);
        if pass.has_wire(Wire::Store(store)) {
            entry.shadows.push(index);
        }
    }

    match &pass.kind {
        PassKind::Compute(dispatch) => {
            entry.layers = dispatch.repeat;
            entry.dispatch = Some(describe_dispatch(pass, dispatch, resources)?);
        }
        PassKind::Render { target, draw } => {
            let mut raster = raster::describe(pass, target, draw, resources)?;
            entry.targets.push(resources.target(id, None)?);
            for (index, output) in pass.outputs.iter().enumerate() {
                if output.kind == OutputKind::Color {
                    entry.targets.push(resources.target(id, Some(index))?);
                } else if is_output_used(id, index, resources) {
                    raster.depth_target = Some(resources.target(id, Some(index))?);
                }
            }
            if pass.shader.vertex.is_some() || draw.depth || draw.antialias {
                resources.cargo.features.insert(Feature::Shapes);
            }
            entry.layers = if target.dimension == Dimension::Cube { 6 } else { 1 };
            entry.writes.extend(entry.targets.iter().chain(&raster.depth_target));
            entry.program.raster = Some(raster);
        }
    }
    Ok(entry)
}

fn is_output_used(id: PassId, index: usize, resources: &ResourceList) -> bool {
    let program = resources.scene.program;
    let mut reads = program.plan.passes.iter().flat_map(|pass| pass.reads.values());
    let is_shown = program.shown == id && program.shown_output == Some(index);
    is_shown || reads.any(|read| read.wire == Wire::Pass(id) && read.output == Some(index))
}

/// Returns the texture whose size and time a channel gives, even if no code samples it.
fn channel(pass: &Pass, name: &str, resources: &mut ResourceList) -> Result<Option<BindingEntry>, Faults> {
    let assets = &resources.scene.plan().assets;
    let hides_size = |read: &Read| matches!(read.wire, Wire::Asset(asset) if assets[asset].hides_size);
    match pass.reads.get(name) {
        Some(read) if !hides_size(read) => stages::texture_binding(pass, name, resources).map(Some),
        _ => Ok(None),
    }
}

fn describe_dispatch(pass: &Pass, dispatch: &Dispatch, resources: &mut ResourceList) -> Result<DispatchEntry, Faults> {
    let stores = &resources.scene.plan().stores;
    let workgroup = pass.shader.workgroup().unwrap_or([1; 3]);
    let invocations = match dispatch.invocations {
        Invocations::Pixels(slices) => InvocationsEntry::Pixels(slices),
        Invocations::Elements(store) if grows_with_picture(&stores[store]) => {
            InvocationsEntry::Elements(resources.store(store)?)
        }
        // These are the same at every size.
        Invocations::Elements(_) | Invocations::Groups(_) | Invocations::Count(_) => {
            let groups = pass.workgroups(stores, [1; 2], [1; 2]);
            InvocationsEntry::Count([0, 1, 2].map(|axis| groups[axis] * u64::from(workgroup[axis])))
        }
    };
    Ok(DispatchEntry { workgroup, invocations, once: dispatch.once })
}
