//! Instruments a stage so that it tells the debugger what it computes. One pass serves every stage of both languages.
//!
//! [`sites`] finds the places whose values are wanted, and [`recorder`] writes the code that keeps them. The
//! [`harness`] is what the entry point does before and after the author's code, and is all that differs between stages.

mod harness;
mod mosaic;
mod places;
mod quads;
mod recorder;
mod relay;
mod sites;
mod tags;
mod tally;
#[cfg(test)]
mod tests;
mod writers;

use naga::valid::GlobalUse;
use naga::{AddressSpace, Module, ShaderStage};

use super::Role;
use super::interface::Interface;
use super::resources::textures::RowOrigin;
use super::stage::CheckedStage;
use super::walk::{self, FunctionId};
use crate::base::diagnostic::Diagnostic;
use crate::shader::instrument::{Instrument, Instrumentation, Site, TraceMethod};
use crate::shader::names::RESERVED_PREFIX;
use harness::Purpose;
pub use harness::{FragmentResult, Harness};
use places::Places;
pub use relay::relay_stage;
use sites::{InputVariable, SiteWriter};
use tags::Tags;

/// What the code that is added at the sites does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal<'a> {
    /// Nothing is added, and the sites are only listed.
    ListSites,
    /// Inputs, assignments and returns are recorded.
    RecordValues,
    /// Arguments and reads are recorded too.
    RecordAll,
    /// The site with this index is drawn.
    Show(usize),
    /// Each site of one function is drawn, at some of the pixels.
    ShowEach(mosaic::Tiling<'a>),
    /// The number of loop iterations is drawn.
    CountIterations,
}

/// Adds the code for `instrument` to the stages of a pass. `main` is the fragment or compute stage.
pub fn apply(
    main: &mut CheckedStage,
    vertex: Option<&mut CheckedStage>,
    instrument: &Instrument,
    interface: &mut Interface,
) -> Result<Instrumentation, Diagnostic> {
    let goal = match instrument {
        Instrument::FullTrace | Instrument::FullVertexTrace => Goal::RecordAll,
        _ => Goal::RecordValues,
    };
    match instrument {
        Instrument::Trace | Instrument::FullTrace => Ok(trace_main(main, vertex, goal, interface)),
        Instrument::VertexTrace | Instrument::FullVertexTrace => {
            let vertex = vertex.ok_or_else(|| Diagnostic::error("this pass has no vertex shader"))?;
            // The vertex is drawn by itself, and not as the corners of its point.
            interface.sized_points = false;
            let method = if writes_stores(vertex) { TraceMethod::Vertex } else { TraceMethod::VertexCopies };
            Ok(trace(vertex, method, None, goal))
        }
        Instrument::Writers(name) => {
            let harness = Harness::install(main, Purpose::Writers, None);
            writers::watch(main, name, harness);
            Ok(untraced(main))
        }
        Instrument::Variables(function) => {
            Ok(Instrumentation { sites: mosaic::apply(main, function), ..untraced(main) })
        }
        Instrument::Work { counts_vertices } => {
            let mut charges = Vec::new();
            tally::apply(main, &mut charges);
            if let Some(vertex) = vertex.filter(|_| *counts_vertices) {
                tally::apply(vertex, &mut charges);
            }
            Ok(Instrumentation { charges, ..untraced(main) })
        }
        Instrument::Cost | Instrument::Variable(_) if main.entry_point().stage == ShaderStage::Compute => {
            Err(Diagnostic::error("a compute pass draws no pixels to show this on"))
        }
        Instrument::Cost => {
            let harness = Harness::install(main, Purpose::Picture, None);
            Ok(Instrumentation { sites: write_sites(main, harness, Goal::CountIterations), ..untraced(main) })
        }
        Instrument::Variable(variable) => {
            let harness = Harness::install(main, Purpose::Picture, None);
            let unchanged = main.module.clone();
            let sites = write_sites(main, harness, Goal::ListSites);
            main.module = unchanged;
            let goal = variable.find(&sites).map_or(Goal::ListSites, Goal::Show);
            Ok(Instrumentation { sites: write_sites(main, harness, goal), ..untraced(main) })
        }
    }
}

fn trace_main(
    main: &mut CheckedStage,
    vertex: Option<&mut CheckedStage>,
    goal: Goal,
    interface: &Interface,
) -> Instrumentation {
    if main.entry_point().stage == ShaderStage::Compute {
        return trace(main, TraceMethod::Invocation, None, goal);
    }
    let Some(vertex) = vertex else {
        let method = if writes_stores(main) { TraceMethod::Fragments } else { TraceMethod::Quads };
        return trace(main, method, None, goal);
    };
    let tags = Tags::at_free_locations(vertex, interface);
    Harness::install(vertex, Purpose::Tagging, Some(tags));
    trace(main, TraceMethod::Fragments, Some(tags), goal)
}

fn trace(stage: &mut CheckedStage, method: TraceMethod, tags: Option<Tags>, goal: Goal) -> Instrumentation {
    let harness = Harness::install(stage, Purpose::Trace(method), tags);
    Instrumentation { sites: write_sites(stage, harness, goal), method: Some(method), ..untraced(stage) }
}

fn untraced(stage: &CheckedStage) -> Instrumentation {
    let counts_rows_from_top = RowOrigin::of(&stage.module) == RowOrigin::TopLeft;
    Instrumentation { counts_rows_from_top, ..Instrumentation::default() }
}

/// Copies of a stage that writes a store would see each other's writes, so it can only be run once.
fn writes_stores(stage: &CheckedStage) -> bool {
    let uses = stage.info.get_entry_point(0);
    stage.module.global_variables.iter().any(|(handle, global)| {
        let is_store = matches!(global.space, AddressSpace::Storage { .. } | AddressSpace::Handle);
        is_store && uses[handle].intersects(GlobalUse::WRITE | GlobalUse::ATOMIC)
    })
}

/// Lists the private variables that the stage is given and reads.
fn input_variables(stage: &CheckedStage) -> Vec<InputVariable> {
    let is_vertex = stage.entry_point().stage == ShaderStage::Vertex;
    let mut inputs = Vec::new();
    for global in stage.globals.iter().filter(|global| global.is_used) {
        let is_input = match global.variable.role {
            Role::Attribute => is_vertex,
            Role::Varying { .. } | Role::PointCoord => !is_vertex,
            _ => false,
        };
        if is_input && let Some(span) = global.variable.span.clone().or_else(|| stage.first_use(global.handle)) {
            inputs.push(InputVariable { name: global.variable.name.clone(), handle: global.handle, span });
        }
    }
    inputs
}

fn write_sites(stage: &mut CheckedStage, harness: Harness, goal: Goal) -> Vec<Site> {
    let inputs = input_variables(stage);
    let mut sites = Vec::new();
    let CheckedStage { module, info, map, .. } = stage;
    rewrite_authors_functions(module, |builder, id| {
        let mut writer = SiteWriter { builder, places: Places::of(info, map, id), goal, harness, sites: &mut sites };
        let body = std::mem::take(&mut writer.builder.function.body);
        if id == FunctionId::EntryPoint {
            writer.add_inputs(&inputs);
        } else {
            writer.add_parameters(&body);
        }
        writer.add_body(body);
    });
    sites
}

fn rewrite_authors_functions(
    module: &mut Module,
    mut rewrite: impl FnMut(&mut super::builder::FunctionBuilder, FunctionId),
) {
    walk::rewrite_functions(module, |builder, id| {
        if !builder.function.name.as_ref().is_some_and(|name| name.starts_with(RESERVED_PREFIX)) {
            rewrite(builder, id);
        }
    });
}
