//! Which vertices make up each primitive of a draw, and which primitive a fragment is of.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Primitive;
use crate::project::plan::{Draw, PassId};
use crate::project::sketch::settings::Mode;
use crate::runtime::render::{BuiltPlan, GpuMesh, Part, primitives_per_instance};
use crate::shader::instrument::{Summary, vertex_mark};

/// A sized point is drawn as two triangles between four corners.
const POINT_CORNERS: u32 = 4;
const POINT_INDICES: usize = 6;

/// This is one vertex of a fragment's primitive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    pub vertex: u32,
    /// The vertex has this share in the fragment's varyings.
    pub weight: f32,
}

/// These are the primitives that one pass draws.
#[derive(Clone)]
pub struct Shapes {
    pub draw: Draw,
    has_sized_points: bool,
    /// Each primitive is drawn from its last vertex, for the sake of GLSL's `flat` varyings.
    leads_with_last_vertex: bool,
    mesh: Option<Arc<GpuMesh>>,
}

/// This says how well a primitive explains a fragment's mark.
struct Fit {
    corners: Vec<Corner>,
    error: f64,
}

impl Shapes {
    /// Returns `None` for a compute pass.
    pub fn of(built: &BuiltPlan, pass: PassId) -> Option<Self> {
        let shader = &built.plan.passes[pass].shader;
        Some(Self {
            draw: built.draw(pass)?,
            has_sized_points: shader.sized_points,
            leads_with_last_vertex: shader.leads_with_last_vertex,
            mesh: built.passes[pass].mesh.clone(),
        })
    }

    /// Returns the least part of the draw that has `primitive` in it.
    pub fn part_with(&self, primitive: Primitive) -> Part {
        // A strip's triangles are drawn in pairs.
        let in_instance = if self.draw.mode == Mode::TriangleStrip { primitive.index / 2 } else { primitive.index };
        let first = u64::from(primitive.instance) * u64::from(primitives_per_instance(&self.draw));
        let number = first + u64::from(in_instance);
        Part::Primitives(number..number + 1)
    }

    /// Returns the primitive of each of `fragments`, with its corners.
    pub fn identify(&self, fragments: &[Summary]) -> Vec<(Primitive, Vec<Corner>)> {
        let mut candidates = BTreeMap::new();
        for fragment in fragments {
            candidates.entry(self.authors_vertex(fragment.first_vertex)).or_default();
        }
        self.list_primitives_by_first_vertex(&mut candidates);

        let mut found = Vec::new();
        for fragment in fragments {
            let mark = fragment.mark.map(f64::from);
            let fits = candidates[&self.authors_vertex(fragment.first_vertex)].iter();
            let fits = fits.map(|index| (*index, fit(&self.vertices_of(*index), mark)));
            let best = fits.min_by(|(_, one), (_, other)| one.error.total_cmp(&other.error));
            let (index, corners) = best.map(|(index, fit)| (index, fit.corners)).unwrap_or_default();
            found.push((Primitive { instance: fragment.instance, index }, corners));
        }
        found
    }

    fn authors_vertex(&self, gpu_index: u32) -> u32 {
        if self.has_sized_points { gpu_index / POINT_CORNERS } else { gpu_index }
    }

    /// Gives each vertex in `lists` the primitives that start with it.
    fn list_primitives_by_first_vertex(&self, lists: &mut BTreeMap<u32, Vec<u32>>) {
        if let Some(mesh) = &self.mesh {
            for (index, first) in (0..).zip(mesh.index_list.iter().step_by(self.indices_per_primitive())) {
                if let Some(list) = lists.get_mut(&self.authors_vertex(*first)) {
                    list.push(index);
                }
            }
            return;
        }
        for (vertex, list) in lists {
            match self.draw.mode {
                Mode::LineStrip | Mode::LineLoop if self.leads_with_last_vertex => {
                    list.push(vertex.checked_sub(1).unwrap_or(self.draw.count - 1));
                }
                Mode::TriangleStrip | Mode::TriangleFan if self.leads_with_last_vertex => {
                    list.push(vertex.saturating_sub(2));
                }
                Mode::Points | Mode::LineStrip | Mode::LineLoop | Mode::TriangleStrip => list.push(*vertex),
                Mode::Lines => list.push(vertex / 2),
                Mode::Triangles => list.push(vertex / 3),
                Mode::TriangleFan => list.extend(0..primitives_per_instance(&self.draw)),
            }
        }
    }

    /// A mesh is always a list of points, lines or triangles.
    fn indices_per_primitive(&self) -> usize {
        match self.draw.mode {
            Mode::Points if self.has_sized_points => POINT_INDICES,
            Mode::Points => 1,
            Mode::Lines => 2,
            _ => 3,
        }
    }

    fn vertices_of(&self, index: u32) -> Vec<u32> {
        if let Some(mesh) = &self.mesh {
            let length = self.indices_per_primitive();
            let indices = &mesh.index_list[index as usize * length..][..length];
            return if self.draw.mode == Mode::Points { vec![self.authors_vertex(indices[0])] } else { indices.into() };
        }
        match self.draw.mode {
            Mode::Points => vec![index],
            Mode::Lines => vec![2 * index, 2 * index + 1],
            Mode::LineStrip | Mode::LineLoop => vec![index, (index + 1) % self.draw.count],
            Mode::Triangles => vec![3 * index, 3 * index + 1, 3 * index + 2],
            Mode::TriangleStrip => vec![index, index + 1, index + 2],
            Mode::TriangleFan => vec![0, index + 1, index + 2],
        }
    }
}

/// A mark is a point in four dimensions.
type Mark = [f64; 4];

fn minus(one: Mark, other: Mark) -> Mark {
    std::array::from_fn(|axis| one[axis] - other[axis])
}

fn dot(one: Mark, other: Mark) -> f64 {
    (0..4).map(|axis| one[axis] * other[axis]).sum()
}

/// Finds the blend of the marks of `vertices` that comes nearest to `mark`, by least squares.
fn fit(vertices: &[u32], mark: Mark) -> Fit {
    let marks: Vec<Mark> = vertices.iter().map(|vertex| vertex_mark(*vertex)).collect();
    let weights = match marks[..] {
        [first, second] => {
            let [line, offset] = [second, mark].map(|point| minus(point, first));
            let along = dot(offset, line) / dot(line, line);
            vec![1.0 - along, along]
        }
        [first, second, third] => {
            let [u, v, offset] = [second, third, mark].map(|point| minus(point, first));
            let determinant = dot(u, u) * dot(v, v) - dot(u, v).powi(2);
            let along_u = (dot(offset, u) * dot(v, v) - dot(offset, v) * dot(u, v)) / determinant;
            let along_v = (dot(offset, v) * dot(u, u) - dot(offset, u) * dot(u, v)) / determinant;
            vec![1.0 - along_u - along_v, along_u, along_v]
        }
        _ => vec![1.0],
    };
    let mut residual = mark;
    let mut corners = Vec::new();
    for ((vertex, own_mark), weight) in vertices.iter().zip(marks).zip(weights) {
        residual = minus(residual, own_mark.map(|axis| axis * weight));
        corners.push(Corner { vertex: *vertex, weight: weight as f32 });
    }
    // A triangle with a vertex in it twice has no answer, and covers no pixel.
    let error = dot(residual, residual);
    Fit { corners, error: if error.is_nan() { f64::INFINITY } else { error } }
}
