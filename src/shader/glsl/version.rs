//! What follows from a shader's version of GLSL, and the version that glslang is told.

use crate::shader::text::Token;

/// The version of GLSL that glslang is given, whatever the author stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// ES 3.10 is the first ES that glslang compiles for Vulkan. It starts several times faster than desktop GLSL.
    Es,
    Desktop,
}

const ES_HEADER: &str = "#version 310 es
#extension GL_EXT_shader_implicit_conversions : enable
#extension GL_EXT_shader_non_constant_global_initializers : enable
precision highp float; precision highp int; precision highp sampler2D; precision highp sampler3D;
precision highp samplerCube; precision highp sampler2DArray; precision highp isampler2D; precision highp usampler2D;";

impl Profile {
    pub fn of(version: u32) -> Self {
        if matches!(version, 100 | 300 | 310 | 320) { Self::Es } else { Self::Desktop }
    }

    pub fn header(self) -> &'static str {
        match self {
            Self::Es => ES_HEADER,
            Self::Desktop => "#version 450",
        }
    }
}

/// Returns the version that a file's own tokens state, or else its host's.
///
/// With neither, a shader that has its own `main` is WebGL 1 and any other is WebGL 2.
pub fn version_of(tokens: &[Token], hosts_version: Option<u32>) -> u32 {
    let directive = tokens.array_windows().find(|[hash, name, _]| hash.is("#") && name.is("version"));
    let stated = directive.and_then(|[.., number]| number.text.parse().ok());
    if let Some(version) = stated.or(hosts_version) {
        return version;
    }
    let has_main = tokens.array_windows().any(|[ty, name]| ty.is("void") && name.is("main"));
    if has_main { 100 } else { 300 }
}

/// Returns the macros that this version defines, with their values.
pub fn predefined_macros(version: u32) -> Vec<(&'static str, u32)> {
    let mut macros = vec![("__VERSION__", version), ("__FILE__", 0), ("GL_FRAGMENT_PRECISION_HIGH", 1)];
    if Profile::of(version) == Profile::Es {
        macros.push(("GL_ES", 1));
    }
    if version == 100 {
        macros.push(("GL_OES_standard_derivatives", 1));
        macros.push(("GL_EXT_shader_texture_lod", 1));
    }
    macros
}

/// Drops precision qualifiers and statements. Everything runs at full precision, as it does in desktop browsers.
pub fn drop_precision(tokens: &mut Vec<Token>) {
    let is_precision = |token: &Token| matches!(token.text.as_str(), "highp" | "mediump" | "lowp");
    let mut is_dropped: Vec<bool> = tokens.iter().map(is_precision).collect();
    for (index, [keyword, precision, _, end]) in tokens.array_windows().enumerate() {
        if keyword.is("precision") && is_precision(precision) && end.is(";") {
            is_dropped[index..index + 4].fill(true);
        }
    }
    let mut is_dropped = is_dropped.into_iter();
    tokens.retain(|_| is_dropped.next() == Some(false));
}
