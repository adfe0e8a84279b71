//! Instruments a fragment stage so that it tells the debugger what it computes. One pass serves both languages.
//!
//! [`sites`] finds the places whose values are wanted, and [`recorder`] writes the code that keeps them.

mod places;
mod recorder;
mod sites;
#[cfg(test)]
mod tests;

use naga::Module;

use super::interface::Interface;
use super::stage::{CheckedStage, HostGlobal};
use super::walk::{self, FunctionId};
use super::{HostVariable, Role};
use crate::shader::instrument::{Instrument, Site};
use crate::shader::names::{self, RESERVED_PREFIX};
use places::Places;
use recorder::Mode;
pub use recorder::Recorder;
use sites::SiteWriter;

/// What the code that is added at the sites does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    /// Nothing is added, and the sites are only listed.
    ListSites,
    /// Assignments and returns are recorded.
    RecordValues,
    /// Arguments and texture reads are recorded too.
    RecordAll,
    /// The site with this index is drawn.
    Show(usize),
    /// The number of loop iterations is drawn.
    CountIterations,
}

/// Adds the code for `instrument` to `stage`, and returns the sites.
pub fn apply(stage: &mut CheckedStage, instrument: &Instrument, interface: &Interface) -> Vec<Site> {
    let is_trace = matches!(instrument, Instrument::Trace | Instrument::FullTrace);
    let mode = if is_trace && !interface.has_vertex_stage { Mode::Spread } else { Mode::InPlace };
    let recorder = Recorder::declare(&mut stage.module, mode);
    stage.recorder = Some(recorder);
    stage.globals.push(HostGlobal {
        variable: HostVariable::built_in(names::INSTRUMENT_ARGUMENT, Role::Uniform),
        handle: recorder.argument,
        ty: stage.module.global_variables[recorder.argument].ty,
        is_used: true,
    });

    let rewrite = |module: &mut Module, goal: Goal| {
        let mut sites = Vec::new();
        walk::rewrite_functions(module, |builder, id| {
            if builder.function.name.as_ref().is_some_and(|name| name.starts_with(RESERVED_PREFIX)) {
                return;
            }
            let info = match id {
                FunctionId::Ordinary(handle) => &stage.info[handle],
                FunctionId::EntryPoint => stage.info.get_entry_point(0),
            };
            let places = Places { info, map: &stage.map };
            SiteWriter { builder, places, goal, recorder, sites: &mut sites }.rewrite_function();
        });
        sites
    };
    let goal = match instrument {
        Instrument::Trace => Goal::RecordValues,
        Instrument::FullTrace => Goal::RecordAll,
        Instrument::Cost => Goal::CountIterations,
        Instrument::Variable(variable) => {
            let sites = rewrite(&mut stage.module.clone(), Goal::ListSites);
            variable.find(&sites).map_or(Goal::ListSites, Goal::Show)
        }
    };
    rewrite(&mut stage.module, goal)
}
