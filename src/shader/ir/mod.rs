//! What both languages share once they are a `naga::Module`: validation, linking and the real entry points.
//!
//! The rules of this folder:
//!
//! - A module has exactly one entry point. A pass with a vertex shader has two modules.
//! - A front end declares whatever the host gives or takes as a private variable, and lists it as a [`HostVariable`].
//!   [`entry`] writes the entry point that fills those variables and calls the author's.
//! - The author's code is validated before any pass changes it, so that an error points at what the author wrote.
//!   The result is validated again, so that only a valid module reaches a driver.
//! - Early passes only append expressions, so the validator's types still hold for those that the author wrote. A pass
//!   that uses [`replace`] renumbers them, and so comes later.
//! - Names that start with `wetpaint_` are the host's own.
//! - Whatever is here only because of a fault in naga is in [`workarounds`], and the same for FXC in [`fxc`].
//!
//! [`link`] runs the passes in their order.

mod builder;
mod constants;
mod entry;
mod flows;
pub mod fxc;
mod guard;
mod instrument;
mod interface;
mod leaves;
mod limits;
mod non_finite;
mod numbers;
mod replace;
mod resources;
pub mod software;
mod stage;
pub mod tables;
#[cfg(test)]
pub mod testing;
mod uniforms;
mod validation;
pub mod walk;
pub mod web;
mod workarounds;

use naga::{AddressSpace, GlobalVariable, Handle, Module};

use super::instrument::{Instrument, Instrumentation};
use super::{Language, Options, Shader, SourceMap};
use crate::base::diagnostic::{Diagnostic, Span};
pub use guard::LoopBudget;
use interface::Interface;
pub use numbers::{LiveSlots, with_live_numbers};
use stage::CheckedStage;
pub use validation::validate;
pub use workarounds::avoid_fall_through;

/// Functions whose names start with this run after the uniforms are filled.
pub const DERIVE_FUNCTION: &str = "wetpaint_derive";

/// The bind group of the fragment or compute stage.
pub const MAIN_GROUP: u32 = 0;
/// The bind group of the vertex stage.
pub const VERTEX_GROUP: u32 = 1;

/// What the host does with a private variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Uniform,
    /// An input of the vertex stage.
    Attribute,
    /// An output of the vertex stage, or an input of the fragment stage.
    Varying {
        flat: bool,
    },
    /// An output of the fragment stage.
    Color,
    PointSize,
    PointCoord,
}

/// A private variable that stands for a uniform, an input or an output.
#[derive(Clone, Debug)]
pub struct HostVariable {
    pub name: String,
    pub role: Role,
    /// Whether the declaration gives a value.
    pub initialised: bool,
    /// The `N` of GLSL's `layout(location = N)`.
    pub location: Option<u32>,
    /// Whether a varying is interpolated in screen space.
    pub noperspective: bool,
    /// The name in the author's declaration. A variable that the host declares has none.
    pub span: Option<Span>,
    /// The end of that declaration, where a comment may describe a control.
    pub end: Option<Span>,
}

impl HostVariable {
    /// Describes a variable that the host declares.
    pub fn built_in(name: &str, role: Role) -> Self {
        Self {
            name: name.into(),
            role,
            initialised: false,
            location: None,
            noperspective: false,
            span: None,
            end: None,
        }
    }

    /// Returns `None` if the compiler left the variable out of `module`.
    pub fn find(&self, module: &Module) -> Option<Handle<GlobalVariable>> {
        module
            .global_variables
            .fetch_if(|global| global.space == AddressSpace::Private && global.name.as_ref() == Some(&self.name))
    }
}

/// A front end's result: one entry point, and private variables where the host has something to give or take.
pub struct Parsed {
    pub module: Module,
    pub map: SourceMap,
    pub variables: Vec<HostVariable>,
}

/// Joins the stages of a pass into a shader that a driver can run. `main` is the fragment or compute stage.
///
/// `is_stock` says that the vertex stage is wetpaint's own.
pub fn link(
    main: Parsed,
    vertex: Option<Parsed>,
    is_stock: bool,
    language: Language,
    options: &Options,
) -> Result<Shader, Diagnostic> {
    let mut main = CheckedStage::new(main)?;
    let mut vertex = vertex.map(CheckedStage::new).transpose()?;
    let mut interface = Interface::new(&main, vertex.as_ref(), is_stock, language, options)?;

    let mut instrumentation = Instrumentation::default();
    if let Some(instrument) = &options.instrument {
        instrumentation = instrument::apply(&mut main, vertex.as_mut(), instrument, &mut interface)?;
    }

    let main = if options.instrument.as_ref().is_some_and(Instrument::is_of_vertices) {
        instrument::relay_stage(main.map)?
    } else {
        main.finish(&interface, MAIN_GROUP, options)?
    };
    let vertex = match vertex {
        Some(vertex) => Some(vertex.finish(&interface, VERTEX_GROUP, options)?),
        None => None,
    };
    if options.instrument.is_some() {
        // An instrumented copy is drawn aside, to one texture of its own.
        interface.further_outputs.clear();
    }
    Ok(Shader {
        entry: options.entry,
        main,
        vertex,
        sized_points: interface.sized_points,
        covers_target: interface.covers_target,
        // Only GLSL's varyings are variables.
        leads_with_last_vertex: interface.varyings.iter().any(|it| it.interpolation == naga::Interpolation::Flat),
        further_outputs: interface.further_outputs.into_iter().map(|output| output.name).collect(),
        instrumentation,
        warnings: interface.warnings,
        derived: Default::default(),
    })
}

/// Finds where the author wrote what naga gave `span` to.
fn locate(map: &SourceMap, span: naga::Span) -> Option<Span> {
    map.span(span.to_range()?)
}
