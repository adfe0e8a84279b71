//! Reads one primitive of a glTF mesh, and puts it in its place in the scene.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use super::data::ModelData;
use super::materials::{UsedMaterials, UvMapping};
use crate::base::diagnostic::Diagnostic;
use crate::media::mesh::Vertex;
use crate::media::mesh::builder::Piece;

/// This says where a node's vertices go.
pub struct Placement {
    pub transform: Mat4,
    /// A skinned node's vertices follow these joints, and not its own transform.
    pub joints: Vec<Mat4>,
}

pub fn read(
    primitive: &Primitive,
    placement: &Placement,
    materials: &mut UsedMaterials,
    data: &mut ModelData,
) -> Result<Piece, Diagnostic> {
    let material = materials.number_of(primitive.material, data)?;
    let mut vertices = read_vertices(primitive, &UvMapping::of(primitive.material, data.root), data)?;
    let indices = match primitive.indices {
        Some(accessor) => data.indices(accessor)?,
        None => (0..vertices.len() as u32).collect(),
    };
    let mut triangles = triangles_of(primitive.mode, &indices)?;

    let joints = attribute(primitive, Semantic::Joints(0), [0.0; 4], data)?;
    let weights = attribute(primitive, Semantic::Weights(0), [0.0; 4], data)?;
    let mut mirrored_count = 0;
    let mut mover = Mover::new(placement.transform);
    for (index, vertex) in vertices.iter_mut().enumerate() {
        if !placement.joints.is_empty()
            && let Some((joints, weights)) = joints.get(index).zip(weights.get(index))
        {
            mover = Mover::new(blend_joints(placement, joints, weights));
        }
        mover.apply(vertex);
        mirrored_count += usize::from(mover.handedness < 0.0);
    }
    // A mirror turns triangles inside out.
    if 2 * mirrored_count > vertices.len() {
        for corners in &mut triangles {
            corners.swap(1, 2);
        }
    }
    Ok(Piece { vertices, triangles, material })
}

/// Returns nothing if the primitive lacks the attribute.
fn attribute<const N: usize>(
    primitive: &Primitive,
    semantic: Semantic,
    default: [f32; N],
    data: &mut ModelData,
) -> Result<Vec<[f32; N]>, Diagnostic> {
    match primitive.attributes.get(&Checked::Valid(semantic)) {
        Some(accessor) => data.floats(*accessor, default),
        None => Ok(Vec::new()),
    }
}

fn read_vertices(primitive: &Primitive, mapping: &UvMapping, data: &mut ModelData) -> Result<Vec<Vertex>, Diagnostic> {
    let positions = attribute(primitive, Semantic::Positions, [0.0; 3], data)?;
    let mut vertices: Vec<Vertex> = positions.into_iter().map(Vertex::at).collect();
    for (vertex, normal) in vertices.iter_mut().zip(attribute(primitive, Semantic::Normals, [0.0; 3], data)?) {
        vertex.normal = normal;
    }
    for (vertex, tangent) in vertices.iter_mut().zip(attribute(primitive, Semantic::Tangents, [1.0; 4], data)?) {
        vertex.tangent = tangent;
    }
    for (vertex, color) in vertices.iter_mut().zip(attribute(primitive, Semantic::Colors(0), [1.0; 4], data)?) {
        vertex.color = color;
    }
    for (vertex, uv) in vertices.iter_mut().zip(attribute(primitive, Semantic::TexCoords(mapping.set), [0.0; 2], data)?)
    {
        let uv = mapping.transform.transform_point2(Vec2::from(uv));
        // glTF counts v from the top of a picture.
        vertex.uv = [uv.x, 1.0 - uv.y];
    }
    Ok(vertices)
}

/// Points and lines give no triangles, and only their vertices are kept.
fn triangles_of(mode: Checked<Mode>, indices: &[u32]) -> Result<Vec<[u32; 3]>, Diagnostic> {
    Ok(match mode {
        Checked::Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
        Checked::Valid(Mode::TriangleStrip) => {
            let mut triangles: Vec<[u32; 3]> = indices.array_windows().copied().collect();
            for corners in triangles.iter_mut().skip(1).step_by(2) {
                corners.swap(1, 2);
            }
            triangles
        }
        Checked::Valid(Mode::TriangleFan) => {
            indices.array_windows().skip(1).map(|[second, third]| [indices[0], *second, *third]).collect()
        }
        Checked::Valid(Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip) => Vec::new(),
        Checked::Invalid => return Err(Diagnostic::error("a primitive has an unknown `mode`")),
    })
}

fn blend_joints(placement: &Placement, joints: &[f32; 4], weights: &[f32; 4]) -> Mat4 {
    let total: f32 = weights.iter().sum();
    if total <= 0.0 {
        return placement.transform;
    }
    let mut blended = Mat4::ZERO;
    for (joint, weight) in joints.iter().zip(weights) {
        blended += placement.joints.get(*joint as usize).copied().unwrap_or(Mat4::IDENTITY) * (weight / total);
    }
    blended
}

/// A transform, with what it does to normals.
struct Mover {
    transform: Mat4,
    for_normals: Mat3,
    /// This is -1 for a transform that mirrors, and otherwise 1.
    handedness: f32,
}

impl Mover {
    fn new(transform: Mat4) -> Self {
        let linear = Mat3::from_mat4(transform);
        Self { transform, for_normals: linear.inverse().transpose(), handedness: linear.determinant().signum() }
    }

    fn apply(&self, vertex: &mut Vertex) {
        vertex.position = self.transform.transform_point3(vertex.position.into()).into();
        vertex.normal = (self.for_normals * Vec3::from(vertex.normal)).into();
        let tangent = Vec4::from(vertex.tangent);
        vertex.tangent = match self.transform.transform_vector3(tangent.truncate()).try_normalize() {
            Some(direction) => direction.extend(tangent.w * self.handedness).into(),
            None => [0.0; 4],
        };
    }
}
