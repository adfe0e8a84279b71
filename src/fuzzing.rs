//! The fuzzer's way in to the parsers, which are private.

use crate::base::diagnostic::SourceFile;
use crate::project::load::Request;
use crate::runtime::build::SketchOpener;

const MODELS: [&str; 4] = ["a.obj", "a.ply", "a.gltf", "a.glb"];

/// Gives the same bytes to every parser.
pub fn parse_as_every_kind(bytes: &[u8]) {
    _ = crate::runtime::input::recording::parse(&SourceFile::new("input.jsonl", String::from_utf8_lossy(bytes).into()));
    for name in ["image.glsl", "image.wgsl", "sketch.toml", "toy.json"].into_iter().chain(MODELS) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), bytes).unwrap();
        if MODELS.contains(&name) {
            std::fs::write(folder.path().join("sketch.toml"), format!("pass.image.mesh = '{name}'")).unwrap();
            std::fs::write(folder.path().join("image.glsl"), "void main() { gl_FragColor = vec4(1); }").unwrap();
        }
        let path = if name == "toy.json" { folder.path().join(name) } else { folder.path().into() };
        if let Err(faults) = SketchOpener::default().open(&Request::path(path)) {
            assert!(!faults.to_string().is_empty());
        }
    }
}
