//! Compiles small shaders for the unit tests of the passes.

use std::sync::Arc;

use naga::Module;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use crate::base::diagnostic::Diagnostic;
use crate::shader::testing::{code, compile, read};
use crate::shader::{Code, Shader, Stage};

pub fn compile_glsl(text: &str) -> Shader {
    compile("a.frag", text).unwrap_or_else(|fault| panic!("{fault}"))
}

pub fn compile_wgsl(text: &str) -> Shader {
    compile("a.wgsl", text).unwrap_or_else(|fault| panic!("{fault}"))
}

pub fn link_glsl(vertex: &str, fragment: &str) -> Result<Shader, Diagnostic> {
    Code { vertex: Some(Arc::new(read("a.vert", vertex))), ..code(read("a.frag", fragment)) }.compile()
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
