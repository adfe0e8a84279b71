//! A damaged model, picture or sound opens or is refused, and never brings the program down.
//!
//! `WETPAINT_DAMAGE` says how many damaged copies of each file to try, for a longer run.

use fastrand::Rng;
use rayon::prelude::*;

use crate::base::panics;
use crate::project::load::Request;
use crate::runtime::build::SketchOpener;
use crate::testing::*;

const OBJ: &str =
    "mtllib a.mtl\nv 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nvt 0 0\nvn 0 0 1\nusemtl red\nf 1/1/1 2/1/1 -1/1/1\n";
const MTL: &str = "newmtl red\nKd 1 0 0\nd 0.5\nNs 20\nmap_Kd -s 1 1 1 a.png\n";
const PLY_HEADER: &str = "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n\
    element face 1\nproperty list uchar int vertex_indices\nend_header\n";
const GLTF: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
    "nodes": [{"children": [1], "scale": [1, 2, 1]}, {"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0, "mode": 4}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0}], "images": [{"uri": "a.png"}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteOffset": 0, "byteLength": 36, "byteStride": 12}],
    "buffers": [{"byteLength": 36, "uri": "a.bin"}]}"#;
const PICTURES: [&str; 9] = ["png", "jpg", "webp", "tiff", "bmp", "tga", "qoi", "ppm", "exr"];
const SOUNDS: [&str; 7] = ["wav", "flac", "mp3", "ogg", "m4a", "aiff", "caf"];

/// A sample is a sketch that opens, and the one of its files that is to be damaged.
struct Sample {
    folder: Folder,
    file: String,
}

impl Sample {
    fn of_model(model: &str, file: &str) -> Self {
        let settings = format!("pass.image.mesh = '{model}'");
        let folder = Folder::new(&[
            ("sketch.toml", &settings),
            ("image.glsl", "uniform sampler2D map; void main() { gl_FragColor = texture(map, vUv); }"),
            ("a.obj", OBJ),
            ("a.mtl", MTL),
            ("a.gltf", GLTF),
            ("text.ply", &format!("ply\nformat ascii 1.0\n{PLY_HEADER}0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n")),
        ]);
        let corners = [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes);
        let header = format!("ply\nformat binary_little_endian 1.0\n{PLY_HEADER}");
        let face = [3, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0];
        folder.write("binary.ply", [header.as_bytes(), corners.as_flattened(), &face].concat());
        folder.write("a.bin", corners.as_flattened());
        image::RgbImage::new(2, 2).save(folder.path("a.png")).unwrap();
        Self { folder, file: file.into() }
    }

    /// ffmpeg makes the file, from `source`, and `shader` reads it.
    fn of_medium(extension: &str, source: &str, shader: String) -> Self {
        let folder = Folder::new(&[("image.glsl", &shader)]);
        let file = format!("a.{extension}");
        folder.tool("ffmpeg", &format!("-v error -f lavfi -i {source} {file}"));
        Self { folder, file }
    }

    /// Returns what went wrong with each copy that was neither opened nor refused.
    fn try_copies(&self, count: u64) -> Vec<String> {
        let request = Request::path(self.folder.root());
        let mut opener = SketchOpener::default();
        opener.open(&request).unwrap_or_else(|faults| panic!("{}: {faults}", self.file));
        let whole = std::fs::read(self.folder.path(&self.file)).unwrap();
        let mut failures = Vec::new();
        let mut refused_count = 0;
        for seed in 0..count {
            self.folder.write(&self.file, damaged(&whole, seed));
            match panics::contain_with_place(|| opener.open(&request)) {
                Ok(Ok(_)) => {}
                Ok(Err(_)) => refused_count += 1,
                Err(panic) => {
                    failures.push(format!("{}, seed {seed}: {} at {:?}", self.file, panic.message, panic.place))
                }
            }
        }
        println!("{}: {refused_count} of {count} were refused", self.file);
        failures
    }
}

/// Most damage is near the start, where a file says how large its parts are.
fn damaged(whole: &[u8], seed: u64) -> Vec<u8> {
    let mut rng = Rng::with_seed(seed);
    let mut bytes = whole.to_vec();
    let reach = if rng.bool() { bytes.len().min(96) } else { bytes.len() };
    let at = rng.usize(..reach);
    match rng.u8(..6) {
        0 => bytes.truncate(at),
        1 => _ = bytes.remove(at),
        2 => _ = bytes.splice(at..at, *b"4294967295"),
        3 => bytes[at] = rng.choice(*b"0159-\xff\0").unwrap(),
        _ => bytes[at] = rng.u8(..),
    }
    bytes
}

#[test]
fn damaged_models_pictures_and_sounds_open_or_are_refused() {
    let count = std::env::var("WETPAINT_DAMAGE").map_or(12, |count| count.parse().unwrap());
    let mut samples = vec![Sample::of_model("a.obj", "a.mtl")];
    samples.extend(["a.obj", "a.gltf", "text.ply", "binary.ply"].map(|model| Sample::of_model(model, model)));
    for extension in PICTURES {
        samples.push(Sample::of_medium(extension, "testsrc=size=16x12 -frames 1", reading("a", "at(a)")));
    }
    for extension in SOUNDS {
        samples.push(Sample::of_medium(extension, "sine=d=0.1:r=48000", glsl("texture(iAudio, p)")));
    }
    let failures: Vec<String> = samples.par_iter().flat_map_iter(|sample| sample.try_copies(count)).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}
