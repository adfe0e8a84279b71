//! Compiles small shaders for the unit tests of the passes.

use std::sync::Arc;

use naga::Module;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::shader::{Code, Entry, Framing, Options, Shader, Source, Stage};

fn source(name: &str, text: &str) -> Arc<Source> {
    let mut no_includes = |_: &std::path::Path, _: &str| Err(Diagnostic::error("there is nothing to include"));
    Arc::new(Source::read(&SourceFile::new(name, text.into()), None, &Framing::default(), &mut no_includes).unwrap())
}

/// The code of a pass in the file `name`, whose first entry point is compiled.
pub fn code(name: &str, text: &str) -> Code {
    let source = source(name, text);
    let options = Options {
        entry: source.outline.entries.first().copied().unwrap_or(Entry::Compute),
        kernel: None,
        channels: Default::default(),
        points: true,
        loop_budget: 1_000_000,
        probe: None,
        controls: Default::default(),
    };
    Code { source, vertex: None, options }
}

pub fn compile_glsl(text: &str) -> Shader {
    code("a.frag", text).compile().unwrap_or_else(|fault| panic!("{fault}"))
}

pub fn compile_wgsl(text: &str) -> Shader {
    code("a.wgsl", text).compile().unwrap_or_else(|fault| panic!("{fault}"))
}

pub fn link_glsl(vertex: &str, fragment: &str) -> Result<Shader, Diagnostic> {
    Code { vertex: Some(source("a.vert", vertex)), ..code("a.frag", fragment) }.compile()
}

/// Parses WGSL with naga alone.
pub fn parse_wgsl(text: &str) -> Module {
    naga::front::wgsl::parse_str(text).unwrap()
}

pub fn validate(module: &Module) -> ModuleInfo {
    Validator::new(ValidationFlags::all(), Capabilities::default()).validate(module).unwrap()
}

/// Writes a stage in the form that snapshots show.
pub fn as_wgsl(stage: &Stage) -> String {
    naga::back::wgsl::write_string(&stage.module, &stage.info, naga::back::wgsl::WriterFlags::empty()).unwrap()
}
