//! Reads glTF 2.0, as `.gltf` or `.glb`. The default scene is flattened into one mesh, in its pose at rest.
//!
//! Only the `gltf` crate's JSON types are used. Its readers panic on a broken file, and misread quantised attributes.

mod data;
mod materials;
mod primitive;

use std::path::Path;

use glam::{Mat4, Quat, Vec3};
use gltf::json::root::Get;
use gltf::json::{Index, Node, Root, Skin};

use super::builder::MeshBuilder;
use super::{Mesh, ModelFiles, without_byte_order_mark};
use crate::base::diagnostic::Diagnostic;
use data::ModelData;
use materials::UsedMaterials;
use primitive::Placement;

/// A model may require these, or any extension whose name starts so. Geometry is read rightly with all of them.
const ACCEPTED_EXTENSIONS: [&str; 5] =
    ["KHR_mesh_quantization", "KHR_texture_", "EXT_texture_", "KHR_materials_", "KHR_lights_"];
const INSTANCING: &str = "EXT_mesh_gpu_instancing";

pub fn read(path: &Path, bytes: &[u8], files: &mut ModelFiles) -> Result<Mesh, Diagnostic> {
    let (json, binary_chunk) = split(bytes)?;
    let root = parse(json)?;
    refuse_extensions(&root)?;
    let mut data = ModelData::new(&root, path, binary_chunk, files);
    let transforms = world_transforms(&root)?;

    let mut builder = MeshBuilder::default();
    let mut materials = UsedMaterials::default();
    for (node, transform) in root.nodes.iter().zip(&transforms) {
        let Some((mesh, transform)) = node.mesh.zip(*transform) else { continue };
        let joints = match node.skin {
            Some(skin) => joint_transforms(item(&root, skin, "skin")?, &transforms, &mut data)?,
            None => Vec::new(),
        };
        let placement = Placement { transform, joints };
        for primitive in &item(&root, mesh, "mesh")?.primitives {
            builder.add(primitive::read(primitive, &placement, &mut materials, &mut data)?)?;
        }
    }
    let mut mesh = builder.finish_model(materials.list)?;
    if root.extensions_used.iter().any(|name| name == INSTANCING) {
        let message = format!("{} uses {INSTANCING}, and only one of each instance is drawn", path.display());
        mesh.warnings.push(Diagnostic::warning(message));
    }
    Ok(mesh)
}

/// Returns the JSON, and the binary chunk if the file is a `.glb` that has one.
fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Diagnostic> {
    let Some(mut rest) = bytes.strip_prefix(b"glTF") else { return Ok((without_byte_order_mark(bytes), None)) };
    let cut_short = || Diagnostic::error("the file is cut short");
    let next_word = |rest: &mut &[u8]| {
        let word = rest.split_off(..4).ok_or_else(cut_short)?;
        Ok::<_, Diagnostic>(u32::from_le(bytemuck::pod_read_unaligned(word)) as usize)
    };
    if next_word(&mut rest)? != 2 {
        return Err(other_version());
    }
    if next_word(&mut rest)? > bytes.len() {
        return Err(cut_short());
    }
    let mut chunks = Vec::new();
    while chunks.len() < 2 && !rest.is_empty() {
        let length = next_word(&mut rest)?;
        let _kind = next_word(&mut rest)?;
        chunks.push(rest.split_off(..length).ok_or_else(cut_short)?);
    }
    Ok((chunks.first().ok_or_else(cut_short)?, chunks.get(1).copied()))
}

fn parse(json: &[u8]) -> Result<Root, Diagnostic> {
    let root: Root = serde_json::from_slice(json).map_err(|cause| {
        let loose: serde_json::Value = serde_json::from_slice(json).unwrap_or_default();
        match loose["asset"]["version"].as_str() {
            Some(version) if !version.starts_with('2') => other_version(),
            _ => Diagnostic::error(format!("it is not valid glTF: {cause}")),
        }
    })?;
    if root.asset.version.starts_with('2') { Ok(root) } else { Err(other_version()) }
}

fn other_version() -> Diagnostic {
    Diagnostic::error("it is not of version 2 of glTF, which is the only one that can be read")
}

fn refuse_extensions(root: &Root) -> Result<(), Diagnostic> {
    let is_accepted = |name: &&String| ACCEPTED_EXTENSIONS.iter().any(|start| name.starts_with(start));
    let Some(name) = root.extensions_required.iter().find(|name| !is_accepted(name)) else { return Ok(()) };
    let compression = match name.as_str() {
        "KHR_draco_mesh_compression" => "Draco",
        "EXT_meshopt_compression" | "KHR_meshopt_compression" => "meshopt",
        _ => return Err(Diagnostic::error(format!("it requires the extension {name}, which wetpaint does not have"))),
    };
    Err(Diagnostic::error(format!("it is compressed with {compression} ({name}), which wetpaint does not read"))
        .note("export it again without compression, as Blender does by default"))
}

/// Follows an index in the file. `kind` is what it should lead to.
fn item<'a, T>(root: &'a Root, index: Index<T>, kind: &str) -> Result<&'a T, Diagnostic>
where
    Root: Get<T>,
{
    root.get(index)
        .ok_or_else(|| Diagnostic::error(format!("it uses {kind} {}, which it does not have", index.value())))
}

/// Returns where each node is. A node that is outside the scene is nowhere.
fn world_transforms(root: &Root) -> Result<Vec<Option<Mat4>>, Diagnostic> {
    let mut waiting: Vec<(Index<Node>, Mat4)> = top_nodes(root)?.into_iter().map(|top| (top, Mat4::IDENTITY)).collect();
    let mut transforms = vec![None; root.nodes.len()];
    while let Some((index, parent)) = waiting.pop() {
        let node = item(root, index, "node")?;
        let transform = parent * local_transform(node);
        if transforms[index.value()].replace(transform).is_some() {
            return Err(Diagnostic::error(format!("node {} is inside itself, or has two parents", index.value())));
        }
        waiting.extend(node.children.iter().flatten().map(|child| (*child, transform)));
    }
    Ok(transforms)
}

/// A file with no scene shows every node.
fn top_nodes(root: &Root) -> Result<Vec<Index<Node>>, Diagnostic> {
    if !root.scenes.is_empty() {
        return Ok(item(root, root.scene.unwrap_or(Index::new(0)), "scene")?.nodes.clone());
    }
    let mut tops: std::collections::BTreeSet<u32> = (0..root.nodes.len() as u32).collect();
    for child in root.nodes.iter().flat_map(|node| node.children.iter().flatten()) {
        tops.remove(&(child.value() as u32));
    }
    Ok(tops.into_iter().map(Index::new).collect())
}

fn local_transform(node: &Node) -> Mat4 {
    match &node.matrix {
        Some(matrix) => Mat4::from_cols_array(matrix),
        None => Mat4::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    }
}

/// Returns what each joint does to the vertices that are bound to it.
fn joint_transforms(skin: &Skin, transforms: &[Option<Mat4>], data: &mut ModelData) -> Result<Vec<Mat4>, Diagnostic> {
    let inverse_binds = match skin.inverse_bind_matrices {
        Some(accessor) => data.floats::<16>(accessor, [0.0; 16])?,
        None => Vec::new(),
    };
    let mut joints = Vec::new();
    for (number, node) in skin.joints.iter().enumerate() {
        let world = transforms.get(node.value()).copied().flatten().unwrap_or(Mat4::IDENTITY);
        joints.push(world * inverse_binds.get(number).map_or(Mat4::IDENTITY, Mat4::from_cols_array));
    }
    Ok(joints)
}
