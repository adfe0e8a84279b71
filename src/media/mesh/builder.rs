//! Joins the pieces of a model into one mesh that is safe to draw.

use glam::{Vec2, Vec3};

use super::material::Material;
use super::{Mesh, Section, Vertex};
use crate::base::diagnostic::Diagnostic;

/// This many vertices take a gibibyte.
const MOST_VERTICES: usize = 1 << 24;
const MOST_TRIANGLES: usize = 1 << 25;

/// A piece is a part of a model that has one material. Its triangles count from its own first vertex.
#[derive(Default)]
pub struct Piece {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    pub material: usize,
}

/// Refuses a model of more than these vertices and triangles. A reader asks before it makes room for a stated count.
pub fn check_size(vertices: usize, triangles: usize) -> Result<(), Diagnostic> {
    if vertices > MOST_VERTICES {
        return Err(Diagnostic::error(format!("it has more than the limit of {MOST_VERTICES} vertices")));
    }
    if triangles > MOST_TRIANGLES {
        return Err(Diagnostic::error(format!("it has more than the limit of {MOST_TRIANGLES} triangles")));
    }
    Ok(())
}

/// A mesh that is still being put together.
#[derive(Default)]
pub struct MeshBuilder(Mesh);

impl MeshBuilder {
    pub fn add(&mut self, mut piece: Piece) -> Result<(), Diagnostic> {
        let mesh = &mut self.0;
        let count = piece.vertices.len();
        check_size(mesh.vertices.len() + count, mesh.triangles.len() + piece.triangles.len())?;
        if let Some(index) = piece.triangles.as_flattened().iter().find(|index| **index as usize >= count) {
            return Err(Diagnostic::error(format!(
                "a triangle uses the index {index}, but there are {count} vertices"
            )));
        }
        if let Some(index) = piece.vertices.iter().position(|vertex| !Vec3::from(vertex.position).is_finite()) {
            return Err(Diagnostic::error(format!("the position of vertex {index} is not a finite number")));
        }
        complete_normals(&mut piece);
        complete_tangents(&mut piece);

        let first_vertex = mesh.vertices.len() as u32;
        let first_triangle = mesh.triangles.len() as u32;
        mesh.triangles.extend(piece.triangles.iter().map(|corners| corners.map(|index| first_vertex + index)));
        if mesh.vertices.is_empty() {
            // Many large models are one piece, which then needs no copy.
            mesh.vertices = piece.vertices;
        } else {
            mesh.vertices.append(&mut piece.vertices);
        }
        let vertices = first_vertex..mesh.vertices.len() as u32;
        let triangles = first_triangle..mesh.triangles.len() as u32;
        match mesh.sections.last_mut() {
            Some(last) if last.material == piece.material => {
                last.vertices.end = vertices.end;
                last.triangles.end = triangles.end;
            }
            _ => mesh.sections.push(Section { vertices, triangles, material: piece.material }),
        }
        Ok(())
    }

    /// Returns the mesh at the size that it was given.
    pub fn finish_shape(self) -> Mesh {
        Mesh { materials: vec![Material::default()], ..self.0 }
    }

    /// Returns the mesh, centred and scaled to fit the unit sphere. `materials` has each that a piece named.
    pub fn finish_model(self, materials: Vec<Material>) -> Result<Mesh, Diagnostic> {
        let mut mesh = Mesh { materials, ..self.0 };
        let positions = || mesh.vertices.iter().map(|vertex| Vec3::from(vertex.position));
        let Some((low, high)) = positions().reduce(Vec3::min).zip(positions().reduce(Vec3::max)) else {
            return Err(Diagnostic::error("it has no vertices"));
        };
        let centre = 0.5 * low + 0.5 * high;
        // Distances are measured in halves of the box, since their squares could overflow or vanish in the model's units.
        let half_box = (0.5 * high - 0.5 * low).max_element().max(f32::MIN_POSITIVE);
        let radius = positions().map(|position| ((position - centre) / half_box).length()).fold(1.0, f32::max);
        for vertex in &mut mesh.vertices {
            vertex.position = ((Vec3::from(vertex.position) - centre) / half_box / radius).into();
        }
        Ok(mesh)
    }
}

/// A vertex with no normal gets the mean of its triangles', by their areas.
fn complete_normals(piece: &mut Piece) {
    let mut sums = Vec::new();
    if piece.vertices.iter().any(|vertex| Vec3::from(vertex.normal).try_normalize().is_none()) {
        sums.resize(piece.vertices.len(), Vec3::ZERO);
        for corners in &piece.triangles {
            let [first, second, third] = corners.map(|index| Vec3::from(piece.vertices[index as usize].position));
            let twice_area = (second - first).cross(third - first);
            for index in corners {
                sums[*index as usize] += twice_area;
            }
        }
    }
    for (index, vertex) in piece.vertices.iter_mut().enumerate() {
        let stated = Vec3::from(vertex.normal).try_normalize();
        vertex.normal = stated.unwrap_or_else(|| sums[index].normalize_or(Vec3::Z)).into();
    }
}

/// A vertex with no tangent gets the direction in which u rises across its triangles.
fn complete_tangents(piece: &mut Piece) {
    if piece.vertices.iter().all(|vertex| vertex.tangent[3] != 0.0) {
        return;
    }
    let mut sums = vec![[Vec3::ZERO; 2]; piece.vertices.len()];
    for corners in &piece.triangles {
        let [first, second, third] = corners.map(|index| &piece.vertices[index as usize]);
        let edges = [second, third].map(|end| Vec3::from(end.position) - Vec3::from(first.position));
        let steps = [second, third].map(|end| Vec2::from(end.uv) - Vec2::from(first.uv));
        let side = steps[0].perp_dot(steps[1]).signum();
        let along_u = (edges[0] * steps[1].y - edges[1] * steps[0].y) * side;
        let along_v = (edges[1] * steps[0].x - edges[0] * steps[1].x) * side;
        for index in corners {
            sums[*index as usize][0] += along_u;
            sums[*index as usize][1] += along_v;
        }
    }
    for (vertex, [along_u, along_v]) in piece.vertices.iter_mut().zip(sums) {
        if vertex.tangent[3] == 0.0 {
            let normal = Vec3::from(vertex.normal);
            let tangent = along_u.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
            let handedness = if normal.cross(tangent).dot(along_v) < 0.0 { -1.0 } else { 1.0 };
            vertex.tangent = tangent.extend(handedness).into();
        }
    }
}
