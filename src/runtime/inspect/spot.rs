//! What can be traced: one run of a shader, or a part of a store that some run wrote.

use std::fmt;

use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{PassId, Plan, StoreId};
use crate::runtime::render::{PassRun, Renderer, ran_in_last_step};

/// A spot is one fragment, vertex or invocation of one pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub pass: PassId,
    /// This is the face of a cube map, or the number of a compute pass's repeat.
    pub layer: u32,
    pub subject: Subject,
    /// A pixel's history is of this further output of the pass, or else of the pass's own target.
    pub output: Option<usize>,
}

/// The subject says which of a pass's many runs of its shaders is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// This is the last fragment that was written to a pixel.
    Pixel([u32; 2]),
    Fragment([u32; 2], Primitive),
    Vertex {
        index: u32,
        instance: u32,
    },
    /// This is a `global_invocation_id`.
    Invocation([u32; 3]),
}

/// A primitive is one point, line or triangle of a draw. They compare in the order in which they are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Primitive {
    pub instance: u32,
    pub index: u32,
}

/// A cell is a small part of a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoreCell {
    pub store: StoreId,
    pub address: Address,
}

/// An address says where a cell is in its store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address {
    Bytes { start: u32, end: u32 },
    Texel { texel: [u32; 2], layer: u32 },
}

/// A pick is what the user has pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    Spot(Spot),
    /// This is whichever run wrote a cell last, of the passes up to `last_pass` if that is given.
    WriterOf {
        cell: StoreCell,
        last_pass: Option<PassId>,
    },
}

impl Spot {
    pub fn new(pass: PassId, layer: u32, subject: Subject) -> Self {
        Self { pass, layer, subject, output: None }
    }

    #[cfg(test)]
    pub fn pixel(pass: PassId, pixel: [u32; 2]) -> Self {
        Self::new(pass, 0, Subject::Pixel(pixel))
    }

    /// Returns [`Self::output`] if that is a colour. A depth has the history of the pass's own target.
    pub fn color_output(&self, plan: &Plan) -> Option<usize> {
        self.output.filter(|index| *index < plan.passes[self.pass].shader.further_outputs.len())
    }

    pub fn run(&self) -> PassRun {
        PassRun { pass: self.pass, layer: self.layer }
    }

    /// Says why the last step had no such run, if it had none.
    pub fn check(&self, renderer: &Renderer) -> Result<(), Diagnostic> {
        let plan = renderer.plan();
        let pass = plan.passes.get(self.pass).ok_or_else(|| Diagnostic::error("that pass is gone"))?;
        let name = &pass.name;
        let refuse = |message: String| Err(Diagnostic::error(message));
        let size_px = renderer.size_px(self.pass);
        match (self.subject, pass.shader.workgroup()) {
            _ if !ran_in_last_step(renderer, self.pass) => {
                refuse(format!("`{name}` runs once, and can only be traced in the frame in which it ran"))
            }
            (Subject::Invocation(id), Some(workgroup)) => {
                let groups = pass.workgroups(&plan.stores, size_px, renderer.picture_px());
                let sides @ [x, y, z] = [0, 1, 2].map(|axis| groups[axis] * u64::from(workgroup[axis]));
                if (0..3).all(|axis| u64::from(id[axis]) < sides[axis]) {
                    return Ok(());
                }
                refuse(format!("{} is outside `{name}`, which runs {x}x{y}x{z}", self.subject))
            }
            (Subject::Invocation(_), None) => refuse(format!("`{name}` is not a compute pass")),
            (_, Some(_)) => refuse(format!("`{name}` is a compute pass, which has invocations")),
            (Subject::Vertex { .. }, None) if pass.shader.vertex.is_none() => {
                refuse(format!("`{name}` has no vertex shader"))
            }
            (Subject::Vertex { index, instance }, None) => {
                let vertices = renderer.built().vertex_count(self.pass);
                let instances = pass.draw().map_or(0, |draw| draw.instances);
                if index >= vertices {
                    return refuse(format!("`{name}` has {vertices} vertices, counted from 0"));
                }
                if instance >= instances {
                    return refuse(format!("`{name}` has {instances} instances, counted from 0"));
                }
                Ok(())
            }
            (Subject::Pixel([x, y]) | Subject::Fragment([x, y], _), None) => {
                let [width, height] = size_px;
                if x < width && y < height {
                    return Ok(());
                }
                refuse(format!("pixel {x},{y} is outside `{name}`, which is {width}x{height}"))
            }
        }
    }
}

impl Subject {
    pub fn pixel(self) -> Option<[u32; 2]> {
        match self {
            Self::Pixel(pixel) | Self::Fragment(pixel, _) => Some(pixel),
            Self::Vertex { .. } | Self::Invocation(_) => None,
        }
    }

    pub fn is_vertex(self) -> bool {
        matches!(self, Self::Vertex { .. })
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Pixel([x, y]) | Self::Fragment([x, y], _) => write!(f, "pixel {x}, {y}"),
            Self::Vertex { index, instance: 0 } => write!(f, "vertex {index}"),
            Self::Vertex { index, instance } => write!(f, "vertex {index} of instance {instance}"),
            Self::Invocation([x, y, z]) => write!(f, "invocation {x}, {y}, {z}"),
        }
    }
}
