//! The four shapes. Their uvs run as those of three.js's geometries do, and they are fine enough to be displaced.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::builder::{MeshBuilder, Piece};
use super::{Mesh, Vertex};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::Solid;

/// The two radii add up to 1, so that the torus fits the unit sphere.
const RING_RADIUS: f32 = 0.7;
const TUBE_RADIUS: f32 = 0.3;

/// Each face of the cube has an outward normal, and a direction that is up in its texture.
const CUBE_FACES: [[Vec3; 2]; 6] = [
    [Vec3::X, Vec3::Y],
    [Vec3::NEG_X, Vec3::Y],
    [Vec3::Y, Vec3::NEG_Z],
    [Vec3::NEG_Y, Vec3::Z],
    [Vec3::Z, Vec3::Y],
    [Vec3::NEG_Z, Vec3::Y],
];

/// A point of a surface.
struct SurfacePoint {
    position: Vec3,
    normal: Vec3,
}

pub fn make(solid: Solid) -> Result<Mesh, Diagnostic> {
    let mut builder = MeshBuilder::default();
    match solid {
        Solid::Sphere => builder.add(grid([128, 64], sphere))?,
        Solid::Torus => builder.add(grid([128, 48], torus))?,
        Solid::Plane => builder.add(square(128, Vec3::ZERO, Vec3::Z, Vec3::Y))?,
        Solid::Cube => {
            for [normal, up] in CUBE_FACES {
                builder.add(square(32, normal, normal, up))?;
            }
        }
    }
    Ok(builder.finish_shape())
}

/// Both ends of a turn give the same numbers, so that a seam has no crack.
fn sin_cos_of_turn(turn: f32) -> (f32, f32) {
    (TAU * turn.fract()).sin_cos()
}

fn sphere(u: f32, v: f32) -> SurfacePoint {
    let (sine, cosine) = sin_cos_of_turn(u);
    let ring_radius = (PI * v).sin().max(0.0);
    let position = Vec3::new(-cosine * ring_radius, -(PI * v).cos(), sine * ring_radius);
    SurfacePoint { position, normal: position }
}

fn torus(u: f32, v: f32) -> SurfacePoint {
    let (ring_sine, ring_cosine) = sin_cos_of_turn(u);
    let (tube_sine, tube_cosine) = sin_cos_of_turn(v);
    let outward = Vec3::new(ring_cosine, ring_sine, 0.0);
    let normal = outward * tube_cosine + Vec3::Z * tube_sine;
    SurfacePoint { position: RING_RADIUS * outward + TUBE_RADIUS * normal, normal }
}

fn square(cells: u32, centre: Vec3, normal: Vec3, up: Vec3) -> Piece {
    let right = up.cross(normal);
    grid([cells; 2], |u, v| SurfacePoint { position: centre + (2.0 * u - 1.0) * right + (2.0 * v - 1.0) * up, normal })
}

/// Makes two triangles for each cell of a surface over the unit square.
fn grid([columns, rows]: [u32; 2], surface: impl Fn(f32, f32) -> SurfacePoint) -> Piece {
    let mut piece = Piece::default();
    for row in 0..=rows {
        for column in 0..=columns {
            let uv = [column as f32 / columns as f32, row as f32 / rows as f32];
            let point = surface(uv[0], uv[1]);
            let below = piece.vertices.len() as u32;
            piece.vertices.push(Vertex { normal: point.normal.into(), uv, ..Vertex::at(point.position.into()) });
            if row < rows && column < columns {
                let above = below + columns + 1;
                piece.triangles.push([below, below + 1, above + 1]);
                piece.triangles.push([below, above + 1, above]);
            }
        }
    }
    piece
}
