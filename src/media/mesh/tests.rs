use std::sync::Arc;

use base64::Engine;
use glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::obj::file_name_in;
use super::{Mesh, MeshOpener};
use crate::base::diagnostic::Diagnostic;
use crate::base::files::Files;
use crate::project::plan::{MaterialMap, MaterialTexture, MeshSource, Solid};
use crate::testing::Folder;

fn open(name: &str, contents: impl AsRef<[u8]>) -> Result<Arc<Mesh>, Diagnostic> {
    let folder = Folder::new(&[]);
    folder.write(name, contents);
    MeshOpener::default().mesh(&MeshSource::File(folder.path(name)), &mut Files::default())
}

/// Three positions and then three indices.
fn triangle_bytes() -> Vec<u8> {
    let positions = [0.0f32, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 2.0, 0.0].map(f32::to_le_bytes);
    [positions.as_flattened(), &[0, 1, 2, 0]].concat()
}

fn triangle() -> Value {
    let data = base64::engine::general_purpose::STANDARD.encode(triangle_bytes());
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" },
            { "bufferView": 1, "componentType": 5121, "count": 3, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }, { "buffer": 0, "byteOffset": 36, "byteLength": 3 }],
        "buffers": [{ "byteLength": 40, "uri": format!("data:application/octet-stream;base64,{data}") }],
    })
}

fn changed(change: impl FnOnce(&mut Value)) -> Result<Arc<Mesh>, Diagnostic> {
    let mut model = triangle();
    change(&mut model);
    open("model.gltf", model.to_string())
}

fn glb() -> Vec<u8> {
    let mut model = triangle();
    model["buffers"] = json!([{ "byteLength": 40 }]);
    let json = model.to_string();
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + json.len() + 40), word(json.len()), *b"JSON"];
    [header.as_flattened(), json.as_bytes(), &word(40), b"BIN\0", &triangle_bytes()].concat()
}

fn assert_faces_its_normals(mesh: &Mesh) {
    for corners in &mesh.triangles {
        let [first, second, third] = corners.map(|index| Vec3::from(mesh.vertices[index as usize].position));
        let normal = Vec3::from(mesh.vertices[corners[0] as usize].normal);
        assert!((second - first).cross(third - first).dot(normal) >= -1e-9, "{corners:?}");
    }
}

#[test]
fn each_shape_has_its_stated_size_and_faces_outward() {
    for ((name, solid), reach) in Solid::NAMED.into_iter().zip([[1.0; 3], [1.0, 1.0, 0.0], [1.0; 3], [1.0, 1.0, 0.3]]) {
        let mesh = super::shapes::make(solid).unwrap();
        let farthest = mesh.vertices.iter().map(|vertex| Vec3::from(vertex.position).abs()).fold(Vec3::ZERO, Vec3::max);
        assert!(farthest.abs_diff_eq(reach.into(), 1e-5), "{name}: {farthest}");
        assert_faces_its_normals(&mesh);
        // u has no direction at a sphere's poles.
        let mut off_the_poles =
            mesh.vertices.iter().filter(|vertex| solid != Solid::Sphere || vertex.uv[1].fract() > 0.0);
        assert!(off_the_poles.all(|vertex| vertex.tangent[3] == 1.0), "{name}");
    }
}

#[test]
fn every_format_gives_the_same_triangle_fitted_to_the_unit_sphere() {
    let ply = "ply\r\nformat ascii 1.0\r\nelement vertex 3\r\nproperty float x\r\nproperty float y\r\nproperty float z\r\n\
        element face 1\r\nproperty list uchar uchar vertex_indices\r\nend_header\r\n";
    let binary_body = [&triangle_bytes()[..36], &[3, 0, 1, 2]].concat();
    let meshes = [
        open("a.gltf", format!("\u{feff}{}", triangle())),
        open("모델 1.GLB", glb()),
        open("a.obj", b"\xef\xbb\xbfv 0 0 0\r\nv 2 0 0\r\n# caf\xe9\r\nv 0 2 0\r\nf -3 -2 -1\r\n"),
        open("a.ply", format!("{ply}0 0 0\r\n2 0 0\r\n0 2 0\r\n3 0 1 2\r\n")),
        open("a.ply", [ply.replace("ascii", "binary_little_endian").as_bytes(), &binary_body].concat()),
    ];
    for mesh in meshes.map(Result::unwrap) {
        assert_eq!(mesh.triangles, [[0, 1, 2]]);
        assert!(Vec3::from(mesh.vertices[1].position).abs_diff_eq(Vec3::new(1.0, -1.0, 0.0).normalize(), 1e-6));
        assert_eq!(mesh.vertices[0].normal, [0.0, 0.0, 1.0]);
    }
}

#[test]
fn nodes_place_their_meshes_and_a_mirror_keeps_the_front() {
    let mesh = changed(|model| {
        model["nodes"] = json!([
            { "mesh": 0, "children": [1], "translation": [2, 0, 0] },
            { "mesh": 0, "scale": [-1, 1, 1], "translation": [-4, 0, 0] },
            { "mesh": 0, "translation": [0, 99, 0] },
        ]);
    });
    let mesh = mesh.unwrap();
    assert_eq!(mesh.triangles.len(), 2);
    assert_eq!(mesh.vertices[0].position[0], -mesh.vertices[3].position[0]);
    assert!(mesh.vertices.iter().all(|vertex| vertex.normal == [0.0, 0.0, 1.0]));
}

#[test]
fn a_broken_model_gets_an_error_that_names_the_cause() {
    let set = |pointer: &str, value: Value| changed(|model| *model.pointer_mut(pointer).unwrap() = value);
    let requiring = |name: &str| changed(|model| model["extensionsRequired"] = json!([name]));
    let cases = [
        (requiring("KHR_draco_mesh_compression"), "compressed with Draco"),
        (requiring("EXT_meshopt_compression"), "compressed with meshopt"),
        (requiring("ACME_holograms"), "requires the extension ACME_holograms"),
        (set("/asset/version", json!("1.0")), "not of version 2"),
        (set("/buffers/0/uri", json!("gone.bin")), "its buffer `gone.bin` is missing"),
        (set("/buffers/0/uri", json!("https://example.com/a.bin")), "network address"),
        (set("/accessors/0/count", json!(2)), "the index 2, but there are 2 vertices"),
        (set("/accessors/0/count", json!(4)), "past the end of buffer view 0"),
        (set("/accessors/0/count", json!(1u64 << 40)), "more than the limit"),
        (set("/bufferViews/0/byteLength", json!(99)), "buffer 0 is cut short"),
        (set("/nodes/0/mesh", json!(7)), "mesh 7, which it does not have"),
        (set("/nodes/0", json!({ "children": [0] })), "node 0 is inside itself"),
        (set("/nodes/0", json!({})), "no vertices"),
        (open("a.glb", &glb()[..60]), "cut short"),
        (open("a.glb", "<html>"), "not valid glTF"),
        (open("a.glb", "version https://git-lfs.github.com/spec/v1"), "Git LFS pointer"),
        (open("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 3\n"), "index of a vertex that the file does not have"),
        (open("a.obj", "v 0 0 0\nv 1 x 0\n"), "line 2 is not a position"),
        (open("a.obj", "v 0 0 0\nv 1 nan 0\nv 0 1 0\nf 1 2 3"), "vertex 1 is not a finite number"),
        (open("a.ply", "ply\nelement vertex 9\nproperty float x\nend_header\n1 2"), "before its header says"),
    ];
    for (outcome, cause) in cases {
        let message = outcome.map(drop).expect_err(cause).message;
        assert!(message.starts_with("cannot load") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_materials_numbers_become_texels_and_a_picture_that_cannot_be_read_stops_only_its_readers() {
    let mut model = triangle();
    model["meshes"][0]["primitives"][0]["material"] = json!(0);
    model["materials"] = json!([{
        "pbrMetallicRoughness": { "baseColorFactor": [1, 0.216, 0, 0.2], "roughnessFactor": 0.2 },
        "normalTexture": { "index": 0 },
    }]);
    model["textures"] = json!([{ "extensions": { "KHR_texture_basisu": { "source": 0 } } }]);
    let folder = Folder::new(&[("a.gltf", &model.to_string())]);
    let pictures = |map| {
        let wanted = MaterialTexture { model: folder.path("a.gltf"), map, is_srgb: false };
        MeshOpener::default().pictures(&wanted, &mut Files::default())
    };
    assert_eq!(pictures(MaterialMap::Color).unwrap()[0].rounded(), [[255, 128, 0, 51]]);
    assert_eq!(pictures(MaterialMap::RoughnessMetalness).unwrap()[0].rounded(), [[255, 51, 255, 255]]);
    assert!(pictures(MaterialMap::Normal).unwrap_err().message.contains("KTX2"));
}

#[test]
fn options_before_a_pictures_name_are_passed_over() {
    assert_eq!(file_name_in("-bm 0.5 -o -1 2 3 -clamp on brick wall.png"), "brick wall.png");
    assert_eq!(file_name_in("1 a.png"), "1 a.png");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_glb_is_an_error_or_is_safe_to_draw(place in 0..glb().len(), byte in prop_oneof![b'0'..=b'9', any::<u8>()]) {
        let mut bytes = glb();
        bytes[place] = byte;
        if let Ok(mesh) = open("a.glb", bytes) {
            prop_assert!(mesh.triangles.as_flattened().iter().all(|index| (*index as usize) < mesh.vertices.len()));
        }
    }
}
