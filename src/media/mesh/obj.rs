//! Reads Wavefront OBJ files, with the materials in their MTL files.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use tobj::LoadError;

use super::builder::{MeshBuilder, Piece};
use super::material::{Layer, MapImage, Material, light_of};
use super::{Mesh, ModelFiles, Vertex, without_byte_order_mark};
use crate::base::diagnostic::Diagnostic;
use crate::base::files::{Files, named_from};

/// Reads the MTL files that one model names.
struct Libraries<'a, 'files> {
    folder: PathBuf,
    files: &'a mut ModelFiles<'files>,
    /// These are the materials by their names, since the OBJ reader does not say which file each came from.
    materials: HashMap<String, Material>,
    warnings: Vec<Diagnostic>,
}

pub fn read(path: &Path, bytes: &[u8], files: &mut ModelFiles) -> Result<Mesh, Diagnostic> {
    // Names and comments may be in any encoding.
    let text = String::from_utf8_lossy(without_byte_order_mark(bytes));
    let folder = path.with_file_name("");
    let libraries = RefCell::new(Libraries { folder, files, materials: HashMap::new(), warnings: Vec::new() });
    let mut unread = text.as_bytes();
    let loaded = tobj::load_obj_buf(&mut unread, &tobj::GPU_LOAD_OPTIONS, |name| Ok(libraries.borrow_mut().read(name)));
    let (models, named) = loaded.map_err(|cause| explain(cause, &text.as_bytes()[..text.len() - unread.len()]))?;
    let Libraries { materials: by_name, warnings, .. } = libraries.into_inner();

    let mut materials: Vec<Material> = Vec::new();
    for material in named.unwrap_or_default() {
        materials.push(by_name.get(&material.name).cloned().unwrap_or_default());
    }
    let plain_material = materials.len();
    if models.iter().any(|model| model.mesh.material_id.is_none()) {
        materials.push(Material::default());
    }
    let mut builder = MeshBuilder::default();
    if models.iter().all(|model| model.mesh.indices.is_empty()) {
        builder.add(Piece { vertices: loose_vertices(&text), triangles: Vec::new(), material: plain_material })?;
    }
    for model in models {
        builder.add(piece_of(&model.mesh, plain_material))?;
    }
    Ok(Mesh { warnings, ..builder.finish_model(materials)? })
}

/// An attribute that only some of the faces have is left out, since there is no telling which those are.
fn piece_of(mesh: &tobj::Mesh, plain_material: usize) -> Piece {
    let mut vertices: Vec<Vertex> = mesh.positions.as_chunks().0.iter().copied().map(Vertex::at).collect();
    let has_normals = mesh.normals.len() == 3 * vertices.len();
    let has_uvs = mesh.texcoords.len() == 2 * vertices.len();
    for (index, vertex) in vertices.iter_mut().enumerate() {
        if has_normals {
            vertex.normal = mesh.normals.as_chunks().0[index];
        }
        if has_uvs {
            vertex.uv = mesh.texcoords.as_chunks().0[index];
        }
        if let Some(color) = mesh.vertex_color.as_chunks::<3>().0.get(index) {
            vertex.color[..3].copy_from_slice(color);
        }
    }
    let triangles = mesh.indices.as_chunks().0.to_vec();
    Piece { vertices, triangles, material: mesh.material_id.unwrap_or(plain_material) }
}

/// The OBJ reader drops vertices that no face uses, and a cloud of points has only those.
fn loose_vertices(text: &str) -> Vec<Vertex> {
    let mut vertices = Vec::new();
    for line in text.lines().filter_map(|line| line.trim_start().strip_prefix("v ")) {
        let numbers: Vec<f32> = line.split_whitespace().map_while(|word| word.parse().ok()).collect();
        match numbers[..] {
            [x, y, z, red, green, blue] => {
                vertices.push(Vertex { color: [red, green, blue, 1.0], ..Vertex::at([x, y, z]) });
            }
            [x, y, z, ..] => vertices.push(Vertex::at([x, y, z])),
            _ => {}
        }
    }
    vertices
}

/// `read` is the text up to the end of the line at which the reader stopped.
fn explain(cause: LoadError, read: &[u8]) -> Diagnostic {
    let missing = |what| Diagnostic::error(format!("a face uses the index of a {what} that the file does not have"));
    let wanted = match cause {
        LoadError::FaceVertexOutOfBounds => return missing("vertex"),
        LoadError::FaceTexCoordOutOfBounds => return missing("texture coordinate"),
        LoadError::FaceNormalOutOfBounds => return missing("normal"),
        LoadError::FaceColorOutOfBounds => return Diagnostic::error("only some of its vertices have colours"),
        LoadError::PositionParseError | LoadError::ScalingByZeroError => "a position, such as `v 0 1 0`",
        LoadError::ColorParseError => "a position with a colour, such as `v 0 1 0 1 0.5 0`",
        LoadError::NormalParseError => "a normal, such as `vn 0 0 1`",
        LoadError::TexcoordParseError => "a texture coordinate, such as `vt 0 1`",
        LoadError::FaceParseError | LoadError::InvalidPolygon => "a face, such as `f 1 2 3`",
        _ => "valid in an OBJ file",
    };
    let line = read.split_inclusive(|byte| *byte == b'\n').count();
    Diagnostic::error(format!("line {line} is not {wanted}"))
}

impl Libraries<'_, '_> {
    /// Models are often passed on without their MTL file, so one that cannot be read is only a warning.
    fn read(&mut self, name: &Path) -> (Vec<tobj::Material>, HashMap<String, usize>) {
        self.try_to_read(&name.to_string_lossy()).unwrap_or_else(|fault| {
            self.warnings
                .push(Diagnostic::warning(fault.message).note("the model's materials from that file are white"));
            Default::default()
        })
    }

    fn try_to_read(&mut self, name: &str) -> Result<(Vec<tobj::Material>, HashMap<String, usize>), Diagnostic> {
        let path = find_file(&self.folder, name, self.files.files)?;
        let bytes = self.files.read(&path)?;
        let text = String::from_utf8_lossy(without_byte_order_mark(&bytes));
        let library =
            tobj::load_mtl_buf(&mut text.as_bytes()).map_err(|cause| Diagnostic::cannot("read", &path, cause))?;
        for material in &library.0 {
            let converted = convert(material, &path.with_file_name(""), self.files.files);
            self.materials.insert(material.name.clone(), converted);
        }
        Ok(library)
    }
}

/// An exporter often writes a path of its own machine, and the file then lies beside the model.
fn find_file(folder: &Path, name: &str, files: &mut Files) -> Result<PathBuf, Diagnostic> {
    let name = name.trim_matches('"').replace('\\', "/");
    let stated = named_from(folder, &name)?;
    let beside = folder.join(name.rsplit('/').next().unwrap_or_default());
    Ok(if !files.exists(&stated) && files.exists(&beside) { beside } else { stated })
}

fn convert(material: &tobj::Material, folder: &Path, files: &mut Files) -> Material {
    let mut image = |statement: Option<&String>| {
        let found = find_file(folder, file_name_in(statement?), files);
        Some(found.map_or_else(MapImage::Unavailable, MapImage::File))
    };
    let other = |key: &str| material.unknown_param.get(key);
    let number = |key: &str| other(key)?.trim().parse::<f32>().ok();
    let color = |image: Option<MapImage>, stated: [f32; 3], alpha: f32| {
        // Exporters write a colour beside a picture that takes its place, and it is often grey or black.
        let [red, green, blue] = if image.is_some() { [1.0; 3] } else { stated.map(light_of) };
        Layer { image, factor: [red, green, blue, alpha] }
    };
    // Blender writes a roughness of r as a shininess of 1000 (1 - r)².
    let from_shininess = material.shininess.map(|shininess| 1.0 - (shininess / 1000.0).clamp(0.0, 1.0).sqrt());
    let roughness = number("Pr").or(from_shininess).unwrap_or(1.0);
    let alpha = material.dissolve.unwrap_or(1.0);
    Material {
        color: color(image(material.diffuse_texture.as_ref()), material.diffuse.unwrap_or([1.0; 3]), alpha),
        normal: image(other("norm").or(material.normal_texture.as_ref())),
        roughness_metalness: Layer { image: None, factor: [1.0, roughness, number("Pm").unwrap_or(0.0), 1.0] },
        emissive: color(image(other("map_Ke")), material.emissive.unwrap_or_default(), 1.0),
        occlusion: None,
    }
}

/// Passes over the options in front of a picture's name, as in `-bm 0.5 brick wall.png`.
pub fn file_name_in(statement: &str) -> &str {
    let mut rest = statement.trim();
    let mut previous = "";
    while let Some((word, after)) = rest.split_once(char::is_whitespace) {
        let is_number = word.parse::<f32>().is_ok();
        let is_value =
            !previous.is_empty() && (is_number || previous.starts_with('-') && previous.parse::<f32>().is_err());
        if !word.starts_with('-') && !is_value {
            break;
        }
        previous = word;
        rest = after.trim_start();
    }
    rest
}
