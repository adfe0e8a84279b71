//! Each test asserts that naga alone still refuses something, and that it compiles here.

use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::shader::testing::compile;

/// `statements` can use the vector `v`.
fn assert_still_needed(globals: &str, statements: &str) {
    let text = format!("{globals} fn mainImage(p: vec2f) -> vec4f {{ var v = p.xyxy; {statements} return v; }}");
    assert!(naga::front::wgsl::parse_str(&text).is_err(), "naga needs no workaround for this now: {text}");
    if let Err(fault) = compile("a.wgsl", &text) {
        panic!("{fault}");
    }
}

#[test]
fn naga_still_refuses_to_be_asked_for_subgroups() {
    assert_still_needed("enable subgroups;", "");
}

#[test]
fn naga_still_refuses_to_be_asked_for_newer_features() {
    for feature in super::extensions::UNASKED.iter().filter(|feature| **feature != "subgroups") {
        assert_still_needed(&format!("requires {feature};"), "");
    }
    assert_still_needed("requires swizzle_assignment, pointer_composite_access, subgroup_id;", "");
}

#[test]
fn naga_still_misreads_two_forms() {
    assert_still_needed("", "v.x = v.y--1;");
    assert_still_needed("const_assert (1 + 1) * 2 == 4;", "");
}

#[test]
fn naga_still_refuses_hints() {
    assert_still_needed("", "@diagnostic(off, derivative_uniformity) { v = dpdx(v); }");
    assert_still_needed("struct Out { @builtin(frag_depth, less) depth: f32 }", "");
}

#[test]
fn naga_still_lacks_parts_of_subgroups() {
    assert_still_needed("", "v.x = f32(subgroupElect());");
    let text =
        "@fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f { return subgroupShuffle(p, 1i); }";
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let is_valid = naga::front::wgsl::parse_str(text).is_ok_and(|module| validator.validate(&module).is_ok());
    assert!(!is_valid, "naga takes a signed lane now");
    compile("a.wgsl", text).unwrap();
}

#[test]
fn naga_still_refuses_each_folded_built_in_in_a_constant() {
    let calls = "refract(V, V, 0.5); faceForward(V, V, V); ldexp(1.0, 2); modf(V); frexp(V); quantizeToF16(V); \
        transpose(mat2x2(V, V)); determinant(mat2x2(V, V)); extractBits(7, 1, 1); insertBits(7, 0, 1, 1); \
        bitcast<u32>(1f); pack2x16float(V); pack2x16snorm(V); pack2x16unorm(V); pack4x8snorm(V.xyxy); \
        pack4x8unorm(V.xyxy); pack4xI8(vec4(1)); pack4xU8(vec4(1)); pack4xI8Clamp(vec4(1)); pack4xU8Clamp(vec4(1)); \
        unpack2x16float(1); unpack2x16snorm(1); unpack2x16unorm(1); unpack4x8snorm(1); unpack4x8unorm(1); \
        unpack4xI8(1); unpack4xU8(1)";
    for call in calls.split(';') {
        assert_still_needed(&format!("const V = vec2f(0.5, 1); const A = {call};"), "");
    }
}

#[test]
fn naga_still_refuses_some_built_ins_in_a_constant() {
    assert_still_needed("const A = mix(vec3f(0), vec3f(1), 0.25);", "v.x = A.x;");
    assert_still_needed("var<private> a = smoothstep(vec2f(0), vec2f(1), vec2f(0.5));", "v.x = a.x;");
    assert_still_needed("", "const a = reflect(vec2f(1), vec2f(0, 1)); v.x = a.x;");
}

#[test]
fn naga_still_refuses_some_built_ins_on_untyped_numbers() {
    assert_still_needed("const A = B; const B = 0.5;", "let a = mix(vec3(0.0), vec3(1.0), A); v.x = a.x;");
    assert_still_needed("", "const low = 0; let a = smoothstep(low, 2, mix(0, 1, 1)); v.x = a;");
}

#[test]
fn naga_still_refuses_assignments_to_swizzles() {
    assert_still_needed("", "v.xy = vec2(2, 3); v.ab *= 4.0;");
    assert_still_needed("fn f(p: ptr<function, vec4f>) { p.yx = p.xy; (*p).zw += 1.0; }", "f(&v);");
    assert_still_needed(
        "struct S { rgb: f32, at: vec4f }",
        "var s: S; s.rgb = 1.0; s.at.rgb = v.rgb; v.rgb = s.at.rgb;",
    );
}

#[test]
fn naga_still_gives_no_place_for_an_operator_on_a_struct() {
    let text = "struct Hit { depth: f32 }
        fn mainImage(p: vec2f) -> vec4f { return vec4f(depth(Hit(p.x))); }
        fn depth(hit: Hit) -> f32 { var sum = 0.0;
            for (var i = 0; i < 2; i++) { switch i { default { sum += 1.0; } }
                if hit > 1.0 { return 0.0; } }
            return later(); }
        fn later() -> f32 { return 1.0; }";
    assert_eq!(naga::front::wgsl::parse_str(text).unwrap_err().labels().len(), 0, "naga gives a place now");
    let fault = compile("a.wgsl", text).unwrap_err();
    assert_eq!(fault.message, "Incompatible operands");
    assert_eq!(fault.place().unwrap().text(), "if hit > 1.0");
}

#[test]
fn naga_still_gives_no_place_for_a_matrix_of_mixed_parts() {
    let text = "const A = 1; const M = mat2x2(vec2(1.0), B, 3.0, 4.0); const B = 2.0;
        fn mainImage(p: vec2f) -> vec4f { return vec4f(M[0], M[1]); }";
    let error = naga::front::wgsl::parse_str(text).unwrap_err();
    assert!(error.labels().all(|(span, _)| !span.is_defined()), "naga gives a place now");
    assert_eq!(compile("a.wgsl", text).unwrap_err().place().unwrap().text(), "M");
}

#[test]
fn naga_still_gives_no_place_for_an_entry_point() {
    let text = "@compute @workgroup_size(0) fn run() { }";
    let module = naga::front::wgsl::parse_str(text).unwrap();
    let error = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap_err();
    assert!(error.spans().all(|(span, _)| !span.is_defined()), "naga gives a place now");
    assert_eq!(compile("a.wgsl", text).unwrap_err().place().unwrap().text(), "run");
}
