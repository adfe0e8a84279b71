//! Decides what feeds each input of the fragment stage, and which target each of its outputs has.
//!
//! GLSL's inputs and outputs are private variables, which [`variables`] pairs up. WGSL's are still in the entry points'
//! signatures, where the driver pairs them by location, so [`signatures`] only checks them.
//!
//! An input that nothing feeds is a warning where the pass can be drawn, since other hosts run such shaders.

mod signatures;
pub mod surface;
mod targets;
#[cfg(test)]
mod tests;
mod variables;

use naga::{GlobalVariable, Handle, Interpolation, Scalar, ShaderStage, TypeInner, VectorSize};

use super::Role;
use super::stage::{CheckedStage, HostGlobal};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::shader::names::{self, Attribute, SurfaceValue, VertexData};
use crate::shader::{Language, Options};
pub use signatures::output_locations;
pub use targets::FurtherOutput;

/// The last location that every device has, which keeps it out of the way of the author's own.
const USUAL_POINT_COORD_LOCATION: u32 = 14;

/// The type of an input that gets the pixel's place in the target when no vertex shader feeds it.
const UV_TYPE: TypeInner = TypeInner::Vector { size: VectorSize::Bi, scalar: Scalar::F32 };

/// A part of a private variable.
#[derive(Clone, Debug)]
pub struct Place {
    pub global: Handle<GlobalVariable>,
    pub path: Vec<u32>,
}

/// A scalar or a vector that is carried between two private variables. Its location is its index among them.
#[derive(Debug)]
pub struct Varying {
    /// Where the vertex stage leaves it.
    pub output: Place,
    /// The output may have components that the input does not take.
    pub output_width: usize,
    /// Where the fragment stage wants it.
    pub input: Place,
    pub scalar: Scalar,
    pub width: usize,
    pub interpolation: Interpolation,
}

/// Where the near plane of the author's clip space is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NearPlane {
    /// WGSL and wgpu have it here.
    Zero,
    /// OpenGL has it here.
    MinusOne,
}

/// What the stages of a pass agree on.
#[derive(Debug)]
pub struct Interface {
    pub has_vertex_stage: bool,
    /// The vertex stage is wetpaint's own, and [`surface`] says what it feeds.
    pub has_stock_vertex: bool,
    /// The vertex stage's inputs come from a vertex buffer.
    pub has_mesh: bool,
    pub has_depth: bool,
    /// The vertex stage makes four corners for each point.
    pub sized_points: bool,
    /// The vertex stage reads the positions of one triangle that covers the target.
    pub covers_target: bool,
    pub near_plane: NearPlane,
    pub varyings: Vec<Varying>,
    /// The fragment stage's inputs that run from 0 to 1 across the target.
    pub uv_inputs: Vec<Place>,
    /// The fragment stage's variables that the stock vertex stage feeds.
    pub surface_inputs: Vec<(Handle<GlobalVariable>, &'static SurfaceValue)>,
    pub point_coord_location: u32,
    /// The variable that holds the colour, unless the entry point returns that or there is none.
    pub color: Option<Handle<GlobalVariable>>,
    /// These are given locations 1, 2 and so on.
    pub further_outputs: Vec<FurtherOutput>,
    pub warnings: Vec<Diagnostic>,
}

impl Interface {
    pub fn new(
        main: &CheckedStage,
        vertex: Option<&CheckedStage>,
        is_stock: bool,
        language: Language,
        options: &Options,
    ) -> Result<Self, Diagnostic> {
        let mut interface = Self {
            has_vertex_stage: vertex.is_some(),
            has_stock_vertex: is_stock,
            has_mesh: options.has_mesh,
            has_depth: options.wants_depth && vertex.is_some(),
            sized_points: false,
            covers_target: false,
            near_plane: if language == Language::Glsl { NearPlane::MinusOne } else { NearPlane::Zero },
            varyings: Vec::new(),
            uv_inputs: Vec::new(),
            point_coord_location: USUAL_POINT_COORD_LOCATION,
            surface_inputs: Vec::new(),
            color: None,
            further_outputs: Vec::new(),
            warnings: Vec::new(),
        };
        if main.entry_point().stage != ShaderStage::Fragment {
            return Ok(interface);
        }

        if is_stock {
            surface::connect(main, &mut interface);
            interface.warnings.extend(signatures::check_surface_inputs(main));
        } else {
            variables::connect(main, vertex, &mut interface)?;
            interface.warnings.extend(signatures::check_inputs(main, vertex)?);
        }
        interface.warnings.extend(signatures::check_outputs(main));
        targets::choose(main, &mut interface);
        if let Some(vertex) = vertex {
            let is_position = |input: &HostGlobal| {
                names::attribute(&input.variable.name) == Some(Attribute::Data(VertexData::Position))
            };
            interface.covers_target = !options.has_mesh && vertex.used(Role::Attribute).any(is_position);
            if options.points {
                interface.size_points(vertex, main);
            }
        }
        interface.check_point_coord(main);
        Ok(interface)
    }

    fn size_points(&mut self, vertex: &CheckedStage, fragment: &CheckedStage) {
        let sets_size = vertex.used(Role::PointSize).next().is_some();
        let reads_coordinate = fragment.used(Role::PointCoord).next().is_some();
        self.sized_points = sets_size || reads_coordinate;

        let mut taken = output_locations(vertex);
        taken.extend(0..self.varyings.len() as u32);
        while taken.contains(&self.point_coord_location) {
            self.point_coord_location += 1;
        }
    }

    fn check_point_coord(&mut self, fragment: &CheckedStage) {
        if self.sized_points {
            return;
        }
        for input in fragment.used(Role::PointCoord) {
            let warning = Diagnostic::warning(nothing_feeds(&input.variable.name))
                .at(fragment.first_use(input.handle))
                .note("it reads zero, because this pass draws no points");
            self.warnings.push(warning);
        }
    }
}

fn nothing_feeds(input: &str) -> String {
    format!("nothing feeds the fragment input `{input}`")
}

fn nothing_at_location_zero(other_output: Option<Span>) -> Diagnostic {
    Diagnostic::warning("nothing is written to location 0, so this pass draws black")
        .label(other_output, "this output has another location")
        .note("a pass's target is the output at location 0")
}

fn different_types(input: &str, input_span: Option<Span>, output_span: Option<Span>) -> Diagnostic {
    Diagnostic::error(format!("`{input}` has different types in the two stages"))
        .at(input_span)
        .label(output_span, "the vertex shader declares it here")
}
