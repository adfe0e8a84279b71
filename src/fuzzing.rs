//! The fuzzer's way in to the parsers, which are private.

use crate::base::diagnostic::SourceFile;
use crate::project::load::{Loader, Request};

/// Gives the same bytes to every parser.
pub fn parse_as_every_kind(bytes: &[u8]) {
    _ = crate::runtime::input::recording::parse(&SourceFile::new("input.jsonl", String::from_utf8_lossy(bytes).into()));
    for name in ["image.glsl", "image.wgsl", "sketch.toml", "toy.json"] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), bytes).unwrap();
        let path = if name == "toy.json" { folder.path().join(name) } else { folder.path().into() };
        if let Err(faults) = Loader::default().load(&Request::path(path)) {
            assert!(!faults.to_string().is_empty());
        }
    }
}
