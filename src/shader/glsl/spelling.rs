//! Respells the author's names so that none can be a keyword or a built-in of the version that glslang is given.
//!
//! `buffer`, `sampler`, `fma` and a sampler called `texture` are all legal somewhere. Marking every
//! name of the author's needs no list of what each version reserves.

use std::collections::HashSet;

use super::syntax::{TopLevel, is_keyword};
use crate::shader::text::{Token, text_at};

const PREFIX: &str = "wp_";

/// GLSL ES 1.00's functions. A shader that defines one of these is adding an overload.
const FIRST_BUILT_INS: [&str; 43] = [
    "radians",
    "degrees",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "pow",
    "exp",
    "log",
    "exp2",
    "log2",
    "sqrt",
    "inversesqrt",
    "abs",
    "sign",
    "floor",
    "ceil",
    "fract",
    "mod",
    "min",
    "max",
    "clamp",
    "mix",
    "step",
    "smoothstep",
    "length",
    "distance",
    "dot",
    "cross",
    "normalize",
    "faceforward",
    "reflect",
    "refract",
    "matrixCompMult",
    "lessThan",
    "greaterThan",
    "equal",
    "notEqual",
    "any",
    "all",
    "not",
];

/// The same from ES 3.00 on. Before it, a shader that defines one of these is supplying it.
const LOOKUPS: [&str; 6] = ["texture", "textureLod", "textureGrad", "textureProj", "textureSize", "texelFetch"];

/// `gl_` variables that the host declares and feeds itself.
const HOSTED: [&str; 8] = [
    "gl_FragColor",
    "gl_FragData",
    "gl_PointSize",
    "gl_PointCoord",
    "gl_VertexID",
    "gl_VertexIndex",
    "gl_InstanceID",
    "gl_InstanceIndex",
];

/// How the author's variable `name` is spelled for glslang.
pub fn mark(name: &str) -> String {
    let could_be_swizzle = name.len() <= 4 && name.bytes().all(|letter| b"xyzwrgbastpq".contains(&letter));
    let is_glsl = is_keyword(name) || name.starts_with("gl_") && !HOSTED.contains(&name);
    if could_be_swizzle || is_glsl { name.to_owned() } else { format!("{PREFIX}{name}") }
}

/// Undoes [`mark`] for each word of `text`.
pub fn unmark(text: &str) -> String {
    let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
    words.map(|word| word.strip_prefix(PREFIX).unwrap_or(word)).collect()
}

pub fn is_overload(function: &str, version: u32) -> bool {
    FIRST_BUILT_INS.contains(&function) || version >= 300 && LOOKUPS.contains(&function)
}

/// The text for each token.
pub fn respell(tokens: &[Token], top: &TopLevel, version: u32) -> Vec<String> {
    let functions = top.functions.iter().map(|function| tokens[function.name].text.as_str());
    let structs = tokens.windows(2).filter(|pair| pair[0].is("struct")).map(|pair| pair[1].text.as_str());
    let own_calls: HashSet<&str> =
        functions.filter(|name| !is_overload(name, version) && *name != "main").chain(structs).collect();
    let spell = |(index, token): (usize, &Token)| match token.text.as_str() {
        text if !token.is_word() => text.to_owned(),
        word if text_at(tokens, index + 1) != "(" || own_calls.contains(word) => mark(word),
        call => modern_name(call).to_owned(),
    };
    tokens.iter().enumerate().map(spell).collect()
}

/// `texture2DLodEXT` is now `textureLod`, and so on.
fn modern_name(call: &str) -> &str {
    let variant = ["texture2D", "texture3D", "textureCube"].iter().find_map(|old| call.strip_prefix(old));
    match variant.map(|variant| variant.trim_end_matches("EXT").trim_end_matches("ARB")) {
        Some("") => "texture",
        Some("Lod") => "textureLod",
        Some("Grad") => "textureGrad",
        Some("Proj") => "textureProj",
        Some("ProjLod") => "textureProjLod",
        Some("ProjGrad") => "textureProjGrad",
        _ => call,
    }
}
