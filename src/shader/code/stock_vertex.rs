//! The vertex stage of a mesh pass that has none of its own. One serves both languages.

use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::shader::ir::Parsed;
use crate::shader::source::LanguageSyntax;
use crate::shader::{Entry, Framing, Options, Source, wgsl};

/// The locations are those of [`names::SURFACE`](crate::shader::names::SURFACE). A model is not moved, so its space is the world's.
const TEXT: &str = "struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) vUv: vec2f,
    @location(1) vNormal: vec3f,
    @location(2) vPosition: vec3f,
    @location(3) vColor: vec4f,
    @location(4) vTangent: vec4f,
}

@vertex
fn place() -> Surface {
    let clip = projectionMatrix * modelViewMatrix * vec4f(position, 1.0);
    return Surface(clip, uv, normal, position, color, tangent);
}

@fragment
fn unused() {}
";

pub fn parse(options: &Options) -> Result<Option<Parsed>, Diagnostic> {
    let file = SourceFile::generated("<stock vertex shader>.wgsl", TEXT.into());
    let mut read_nothing = |_: &_, name: &str| Err(Diagnostic::error(format!("there is no `{name}`")));
    let Source { unit, syntax, .. } = Source::read(&file, None, &Framing::default(), &mut read_nothing)?;
    let LanguageSyntax::Wgsl(syntax) = syntax else { return Ok(None) };
    let options = Options { entry: Entry::Main, kernel: None, instrument: None, ..options.clone() };
    let (_, vertex) = wgsl::parse(&unit, &syntax, &options)?;
    Ok(vertex)
}
