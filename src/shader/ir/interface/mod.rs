//! Decides what feeds each input of the fragment stage, and which of its outputs is the pass's target.
//!
//! GLSL's inputs and outputs are private variables, which [`variables`] pairs up. WGSL's are still in the entry points'
//! signatures, where the driver pairs them by location, so [`signatures`] only checks them.
//!
//! An input that nothing feeds is a warning where the pass can be drawn, since other hosts run such shaders.

mod signatures;
#[cfg(test)]
mod tests;
mod variables;

use naga::{GlobalVariable, Handle, Interpolation, Scalar, ShaderStage, TypeInner, VectorSize};

use super::Role;
use super::stage::{CheckedStage, HostGlobal};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::shader::names::{self, Attribute};
use crate::shader::{Language, Options};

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
    /// The vertex stage makes four corners for each point.
    pub sized_points: bool,
    /// The vertex stage reads the positions of one triangle that covers the target.
    pub covers_target: bool,
    pub near_plane: NearPlane,
    pub varyings: Vec<Varying>,
    /// The fragment stage's inputs that run from 0 to 1 across the target.
    pub uv_inputs: Vec<Place>,
    pub point_coord_location: u32,
    /// The variable that holds the colour, unless the entry point returns that or there is none.
    pub color: Option<Handle<GlobalVariable>>,
    pub warnings: Vec<Diagnostic>,
}

impl Interface {
    pub fn new(
        main: &CheckedStage,
        vertex: Option<&CheckedStage>,
        language: Language,
        options: &Options,
    ) -> Result<Self, Diagnostic> {
        let mut interface = Self {
            has_vertex_stage: vertex.is_some(),
            sized_points: false,
            covers_target: false,
            near_plane: if language == Language::Glsl { NearPlane::MinusOne } else { NearPlane::Zero },
            varyings: Vec::new(),
            uv_inputs: Vec::new(),
            point_coord_location: USUAL_POINT_COORD_LOCATION,
            color: None,
            warnings: Vec::new(),
        };
        if main.entry_point().stage != ShaderStage::Fragment {
            return Ok(interface);
        }

        variables::connect(main, vertex, &mut interface)?;
        interface.warnings.extend(signatures::check_inputs(main, vertex)?);
        interface.warnings.extend(signatures::check_outputs(main));
        interface.choose_color(main);
        if let Some(vertex) = vertex {
            let is_position = |input: &HostGlobal| names::attribute(&input.variable.name) == Some(Attribute::Position);
            interface.covers_target = vertex.used(Role::Attribute).any(is_position);
            if options.points {
                interface.size_points(vertex, main);
            }
        }
        interface.check_point_coord(main);
        Ok(interface)
    }

    /// Location 0 is the target. Among outputs with no location, it is the first that the shader uses.
    fn choose_color(&mut self, fragment: &CheckedStage) {
        let outputs: Vec<&HostGlobal> = fragment.used(Role::Color).collect();
        let is_built_in = |output: &HostGlobal| output.variable.span.is_none();
        let at_zero = outputs.iter().find(|output| output.variable.location == Some(0) || is_built_in(output));
        let unplaced = outputs.iter().find(|output| output.variable.location.is_none());
        if let Some(output) = at_zero.or(unplaced) {
            self.color = Some(output.handle);
        } else if let Some(other) = outputs.first() {
            self.warnings.push(nothing_at_location_zero(other.variable.span.clone()));
        }
    }

    fn size_points(&mut self, vertex: &CheckedStage, fragment: &CheckedStage) {
        let sets_size = vertex.used(Role::PointSize).next().is_some();
        let reads_coordinate = fragment.used(Role::PointCoord).next().is_some();
        self.sized_points = sets_size || reads_coordinate;

        let mut taken = signatures::output_locations(vertex);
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
