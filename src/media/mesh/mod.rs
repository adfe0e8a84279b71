//! Makes the shapes, and reads the models, that mesh passes draw.
//!
//! - Every reader hands its pieces to one [`builder::MeshBuilder`], which checks them, adds what they lack and fits
//!   the whole to the unit sphere. So a [`Mesh`] is always safe to draw.
//! - Triangles face the side from which they run anticlockwise, and v = 0 is the bottom of a texture.
//! - A material's pictures are only decoded if a shader reads them, so one that cannot be read stops nothing else.

mod builder;
mod gltf;
mod material;
mod obj;
mod ply;
mod shapes;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::pixels::Pixels;
use crate::base::diagnostic::Diagnostic;
use crate::base::files::{Files, extension};
use crate::project::load::memo::{Memo, Same};
use crate::project::plan::{MaterialTexture, MeshSource};
use material::Material;

/// One vertex, as the GPU gets it. The order of the fields is that of [`VertexData`](crate::shader::names::VertexData).
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub uv: [f32; 2],
    pub color: [f32; 4],
    /// This points towards rising u. `cross(normal, tangent.xyz) * tangent.w` points towards rising v.
    pub tangent: [f32; 4],
}

impl Vertex {
    /// Makes a white vertex. Its normal and its tangent are zero, which the builder takes as missing.
    fn at(position: [f32; 3]) -> Self {
        Self { position, normal: [0.0; 3], uv: [0.0; 2], color: [1.0; 4], tangent: [0.0; 4] }
    }
}

/// A mesh is triangles over shared vertices. A cloud of points has only the vertices.
#[derive(Debug, Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    /// The sections cover the vertices and the triangles in order.
    pub sections: Vec<Section>,
    materials: Vec<Material>,
    /// These say what the file has that is not drawn.
    pub warnings: Vec<Diagnostic>,
}

/// A section is a run of a mesh that has one material.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub vertices: Range<u32>,
    pub triangles: Range<u32>,
    pub material: usize,
}

/// One file that was asked for, with its contents if it could be read.
type Reading = (PathBuf, Option<Same<[u8]>>);

/// Reads a model's files, and notes each, so that a change to any of them is seen.
struct ModelFiles<'a> {
    files: &'a mut Files,
    readings: Vec<Reading>,
}

impl ModelFiles<'_> {
    fn read(&mut self, path: &Path) -> Result<Arc<[u8]>, Diagnostic> {
        let outcome = self.files.bytes(path);
        self.readings.push((path.into(), outcome.clone().ok().map(Same)));
        outcome
    }
}

fn are_unchanged(readings: &[Reading], files: &mut Files) -> bool {
    readings.iter().all(|(path, old)| files.bytes(path).ok().map(Same) == *old)
}

/// One kind of picture for each of a mesh's materials, in their order.
pub type MaterialPictures = Arc<[Arc<Pixels>]>;

/// Keeps meshes and their pictures for as long as their files are unchanged, and something asks for them.
#[derive(Default)]
pub struct MeshOpener {
    meshes: Memo<MeshSource, Vec<Reading>, Arc<Mesh>>,
    pictures: Memo<MaterialTexture, (Same<Mesh>, Vec<Reading>), MaterialPictures>,
}

impl MeshOpener {
    pub fn mesh(&mut self, source: &MeshSource, files: &mut Files) -> Result<Arc<Mesh>, Diagnostic> {
        if let Some(mesh) = self.meshes.get(source, |readings| are_unchanged(readings, files)) {
            return Ok(mesh);
        }
        let mut files = ModelFiles { files, readings: Vec::new() };
        let mesh = match source {
            MeshSource::Shape(shape) => shapes::make(*shape)?,
            MeshSource::File(path) => read_model(path, &mut files)?,
        };
        Ok(self.meshes.put(source.clone(), files.readings, Arc::new(mesh)))
    }

    pub fn pictures(&mut self, wanted: &MaterialTexture, files: &mut Files) -> Result<MaterialPictures, Diagnostic> {
        let mesh = self.mesh(&MeshSource::File(wanted.model.clone()), files)?;
        let known = self.pictures.get(wanted, |(old, read)| Arc::ptr_eq(&old.0, &mesh) && are_unchanged(read, files));
        if let Some(pictures) = known {
            return Ok(pictures);
        }
        let mut files = ModelFiles { files, readings: Vec::new() };
        let pictures = material::decode_all(&mesh.materials, wanted, &mut files)?;
        Ok(self.pictures.put(wanted.clone(), (Same(mesh), files.readings), pictures))
    }

    /// Forgets whatever was not asked for since the last sweep.
    pub fn sweep(&mut self) {
        self.meshes.sweep();
        self.pictures.sweep();
    }
}

fn read_model(path: &Path, files: &mut ModelFiles) -> Result<Mesh, Diagnostic> {
    let bytes = files.read(path)?;
    let outcome = if bytes.starts_with(b"version https://git-lfs") {
        Err(Diagnostic::error("it is a Git LFS pointer, and not the model").note("fetch it with `git lfs pull`"))
    } else {
        match extension(path).as_str() {
            "obj" => obj::read(path, &bytes, files),
            "ply" => ply::read(&bytes),
            _ => gltf::read(path, &bytes, files),
        }
    };
    outcome.map_err(|cause| Diagnostic { message: Diagnostic::cannot("load", path, &cause.message).message, ..cause })
}

fn without_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
