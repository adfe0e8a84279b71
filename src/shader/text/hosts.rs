//! The dialects that a framing has when it names none.

use super::{Dialect, Directive, Supplement};

/// The length of the array in a compute.toys `String`.
pub const LONGEST_STRING: usize = 20;

/// A failed `st_assert` paints its pixel red, green, blue or yellow.
const ASSERT: &str = "int wetpaint_failure = -1;
void st_assert(bool ok, int colour) { if (!ok) wetpaint_failure = colour < 0 ? 3 : colour; }
void st_assert(bool ok) { st_assert(ok, 0); }
void wetpaint_finish(inout vec4 wetpaint_shown) {
    if (wetpaint_failure < 0) return;
    wetpaint_shown = vec4(equal(ivec4(wetpaint_failure), ivec4(0, 1, 2, wetpaint_failure)));
    if (wetpaint_failure > 2) wetpaint_shown = vec4(1, 1, 0, 1);
}";

/// Shadertoy's additions to GLSL, which every GLSL pass gets.
pub static SHADERTOY: Dialect = Dialect {
    macros: &[("HW_PERFORMANCE", 1)],
    supplements: &[Supplement { name: "st_assert", text: ASSERT }],
    ..Dialect::PLAIN
};

/// compute.toys' additions to WGSL.
pub static COMPUTE_TOYS: Dialect = Dialect {
    directives: &[
        ("storage", Directive::Declare("var<storage, read_write> SUBJECT: REST;")),
        ("calcdefine", Directive::DefineNumber),
        ("workgroup_count", Directive::Groups),
        ("dispatch_count", Directive::Repeat),
        ("dispatch_once", Directive::Once),
    ],
    library_folder: Some("std"),
    string: Some(string_constructor),
    ..Dialect::PLAIN
};

fn string_constructor(quoted: &str) -> Result<String, String> {
    let text: String = serde_json::from_str(quoted).unwrap_or_else(|_| quoted.trim_matches('"').into());
    let mut codes: Vec<String> = text.chars().map(|letter| format!("{}u", u32::from(letter))).collect();
    let length = codes.len();
    if length > LONGEST_STRING {
        return Err(format!("a string may have {LONGEST_STRING} characters at most"));
    }
    codes.resize(LONGEST_STRING, "0u".into());
    Ok(format!("String({length}u, array<uint, {LONGEST_STRING}>({}))", codes.join(", ")))
}
