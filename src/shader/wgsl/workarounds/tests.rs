//! Each test asserts that naga alone still refuses something, and that it compiles here.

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
