//! Tests for NaN and infinity give the right answers, in each way that they are written.

use crate::support::*;

/// The bits of a NaN, a negative NaN, a negative infinity and the largest float, which no compiler can know ahead.
const BITS: &str = "0x7fc00000u + zero, 0xff800001u + zero, 0xff800000u + zero, 0x7f7fffffu + zero";
const ARE_NAN: [f32; 4] = [1.0, 1.0, 0.0, 0.0];

#[test]
fn glsl_finds_nan_and_infinity() {
    for (test, expected) in [
        ("isnan(v)", ARE_NAN),
        ("notEqual(v, v)", ARE_NAN),
        ("v.x != v.x, v.y != v.y, v.z == v.z, v == v", [1.0, 1.0, 1.0, 0.0]),
        ("isinf(v)", [0.0, 0.0, 1.0, 0.0]),
    ] {
        let source = format!(
            "void mainImage(out vec4 c, vec2 p) {{
                uint zero = uint(p.x); vec4 v = uintBitsToFloat(uvec4({BITS})); c = vec4({test});
            }}"
        );
        assert_eq!(Folder::new(&[("image.glsl", &source)]).first_pixel(), expected, "{test}");
    }
}

#[test]
fn wgsl_finds_nan_in_a_compute_pass_that_uses_atomics() {
    let count = format!(
        "var<storage, read_write> found: array<atomic<u32>, 4>;
        @compute @workgroup_size(4) fn count(@builtin(local_invocation_id) id: vec3u) {{
            let zero = id.y;
            var v = bitcast<vec4f>(vec4u({BITS}));
            if v[id.x] != v[id.x] {{ atomicMax(&found[id.x], 1u); }}
        }}"
    );
    let image = format!("var<storage> found: vec4u;\n{}", wgsl("found"));
    assert_eq!(Folder::new(&[("count.wgsl", &count), ("image.wgsl", &image)]).first_pixel(), ARE_NAN);
}
