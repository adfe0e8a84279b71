//! Shadertoy. An ordinary pass already follows its rules, so what is left is its JSON, its stock media, and the names
//! that it adds to GLSL.

mod json;
pub mod stock;

pub use json::read;

use super::three;
use crate::shader::{Dialect, Supplement};

/// A failed `st_assert` paints its pixel red, green, blue or yellow.
const ASSERT: &str = "int wetpaint_failure = -1;
void st_assert(bool ok, int colour) { if (!ok) wetpaint_failure = colour < 0 ? 3 : colour; }
void st_assert(bool ok) { st_assert(ok, 0); }
void wetpaint_finish(inout vec4 wetpaint_shown) {
    if (wetpaint_failure < 0) return;
    wetpaint_shown = vec4(equal(ivec4(wetpaint_failure), ivec4(0, 1, 2, wetpaint_failure)));
    if (wetpaint_failure > 2) wetpaint_shown = vec4(1, 1, 0, 1);
}";

/// Every GLSL pass gets these additions, since pasted code may be in any of them.
pub static DIALECT: Dialect = ADDITIONS;

/// A host that has a dialect of its own starts from these.
pub const ADDITIONS: Dialect = Dialect {
    macros: &[("HW_PERFORMANCE", 1)],
    supplements: &[
        Supplement { name: "st_assert", text: ASSERT },
        // These were the names of `iTime`, `iTimeDelta` and `iFrame` in the site's early years.
        Supplement { name: "iGlobalTime", text: "float iGlobalTime = wetpaint_iTime;" },
        Supplement { name: "iGlobalDelta", text: "float iGlobalDelta = wetpaint_iTimeDelta;" },
        Supplement { name: "iGlobalFrame", text: "int iGlobalFrame = wetpaint_iFrame;" },
        three::LUMINANCE,
        three::ENCODE_OUTPUT,
        three::ENCODE_SRGB,
        three::DECODE_SRGB,
    ],
    ..Dialect::PLAIN
};
