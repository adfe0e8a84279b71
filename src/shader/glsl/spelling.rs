//! How the author's names are spelled for glslang, so that none can be one of its keywords or built-ins.
//!
//! `buffer`, `sampler`, `fma` and a sampler called `texture` are all legal somewhere. Marking every name of the
//! author's needs no list of what each version reserves.

use super::syntax::is_keyword;

const PREFIX: &str = "wp_";

/// wetpaint declares and feeds these `gl_` variables itself.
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

/// Returns how the author's `name` is spelled for glslang.
pub fn mark(name: &str) -> String {
    let is_glsls_own = is_keyword(name) || name.starts_with("gl_") && !HOSTED.contains(&name);
    if is_glsls_own || could_be_swizzle(name) { name.to_owned() } else { [PREFIX, name].concat() }
}

/// Undoes [`mark`] for each word of `text`.
pub fn unmark(text: &str) -> String {
    let words = text.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.map(|word| word.strip_prefix(PREFIX).unwrap_or(word)).collect()
}

/// Only types could tell a swizzle from a struct's member, so such names are left alone.
fn could_be_swizzle(name: &str) -> bool {
    // These two built-ins are spelled with a swizzle's letters, but are not valid swizzles.
    let is_function = matches!(name, "abs" | "sqrt");
    name.len() <= 4 && name.bytes().all(|letter| b"xyzwrgbastpq".contains(&letter)) && !is_function
}
