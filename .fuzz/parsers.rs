//! Gives the same bytes to every parser. docs/limits.md says how to run it.

#![no_main]

use wetpaint::base::diagnostic::SourceFile;
use wetpaint::project::load::{Loader, Request};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = wetpaint::runtime::input::recording::parse(&SourceFile::new("input.jsonl", String::from_utf8_lossy(bytes).into()));
    for name in ["image.glsl", "image.wgsl", "sketch.toml", "toy.json"] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), bytes).unwrap();
        let path = if name == "toy.json" { folder.path().join(name) } else { folder.path().into() };
        if let Err(faults) = Loader::default().load(&Request::path(path)) {
            assert!(!faults.to_string().is_empty());
        }
    }
});
