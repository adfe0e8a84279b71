//! Respells the author's names so that none can be a keyword or a built-in of the version that glslang is given.
//!
//! `buffer`, `sampler`, `fma` and a sampler called `texture` are all legal somewhere. Marking every
//! name of the author's needs no list of what each version reserves.

use std::collections::HashSet;

use super::syntax::{TopLevel, is_keyword, is_storage_word};
use crate::shader::text::{Token, closing, text_at};

const PREFIX: &str = "wp_";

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

/// The text for each token. `is_built_in` says which of the functions that the shader defines only add an overload.
pub fn respell(tokens: &[Token], top: &TopLevel, is_built_in: impl Fn(&str) -> bool, has_storage: bool) -> Vec<String> {
    let functions = top.functions.iter().map(|function| tokens[function.name].text.as_str());
    let structs = tokens.windows(2).filter(|pair| pair[0].is("struct")).map(|pair| pair[1].text.as_str());
    let own_calls: HashSet<&str> =
        functions.filter(|name| !is_built_in(name) && !matches!(*name, "main" | "layout")).chain(structs).collect();
    let spell = |(index, token): (usize, &Token)| match token.text.as_str() {
        text if !token.is_word() => text.to_owned(),
        word if has_storage && is_storage_word(word) => word.to_owned(),
        word if text_at(tokens, index + 1) != "(" || own_calls.contains(word) => mark(word),
        call => modern_name(call).to_owned(),
    };
    let mut words: Vec<String> = tokens.iter().enumerate().map(spell).collect();
    for open in (1..tokens.len()).filter(|index| has_storage && tokens[index - 1].is("layout")) {
        for key in (open + 1..closing(tokens, open)).filter(|index| matches!(text_at(tokens, index - 1), "(" | ",")) {
            words[key] = tokens[key].text.to_string();
        }
    }
    words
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
