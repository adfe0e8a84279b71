//! FXC itself runs only on Windows, so these check that its known causes of refusal are gone from the HLSL.

use crate::shader::ir::testing::compile_glsl;
use crate::shader::{Backend, translate};

/// The HLSL for a pass that runs `code`, which may change `c`, read `p` and `n`, and call `fetch` and `shade`.
fn hlsl(code: &str) -> String {
    let shader = compile_glsl(&format!(
        "uniform int n; vec4 fetch(vec2 p) {{ return texture(iPrev, p); }} vec4 shade(vec4 c) {{ return sin(c); }}
        void mainImage(out vec4 c, vec2 p) {{ {code} }}"
    ));
    String::from_utf8(translate(&shader, Backend::Hlsl).unwrap().remove(0).bytes).unwrap()
}

#[test]
fn only_a_continue_that_skips_something_is_left() {
    assert!(!hlsl("for (int i = 0; i < 4; i++) c += p.x;").contains("continue;"));
    let skipping = hlsl("for (int i = 0; i < 4; i++) { if (c.x > 1.0) continue; c += p.x; }");
    assert_eq!(skipping.matches("continue;").count(), 1);
}

#[test]
fn a_sample_loses_its_gradient_only_in_a_loop_that_fxc_could_not_unroll() {
    for (code, keeps_gradient) in [
        ("for (int i = 0; i < 500; i++) c += fetch(p);", true),
        ("for (int i = 0; i < 20; i++) { c += fetch(p); if (c.x > 1.0) break; }", true),
        ("if (p.x > 1.0) for (int i = 0; i < 3; i++) for (int j = 0; j < 3; j++) c += fetch(p);", true),
        ("for (int i = 0; i < 500; i++) { c += fetch(p); if (c.x > 1.0) break; }", false),
        ("if (p.x > 1.0) return; for (int i = 0; i < 500; i++) c += fetch(p);", false),
        ("for (int i = 0; i < n; i++) c += texture(iPrev, p, 2.0);", false),
    ] {
        let hlsl = hlsl(code);
        assert_eq!(hlsl.contains(".Sample("), keeps_gradient, "{code}");
        assert_eq!(hlsl.contains(".SampleLevel("), !keeps_gradient, "{code}");
    }
}

#[test]
fn a_short_loop_with_a_huge_body_is_not_left_to_be_unrolled() {
    let huge = "c = shade(c);".repeat(500);
    let hlsl = hlsl(&format!("for (int i = 0; i < 20; i++) {{ c += fetch(p); {huge} if (c.x > 1.0) break; }}"));
    assert!(!hlsl.contains(".Sample("));
}

#[test]
fn a_function_keeps_its_gradient_where_it_is_called_outside_the_loop() {
    let hlsl = hlsl("c = fetch(p); while (c.x < 1.0) c += fetch(c.xy);");
    assert!(hlsl.contains(".Sample(") && hlsl.contains(".SampleLevel("), "{hlsl}");
}

#[test]
fn the_loop_report_is_read_only_where_there_is_no_gradient_and_is_always_written() {
    for (last, is_read) in [("p.x", true), ("fwidth(p.x)", false), ("fetch(p)", false)] {
        let hlsl = hlsl(&format!("while (p.x > 0.1) p *= 0.5; c = vec4({last});"));
        assert_eq!(hlsl.contains("wetpaint_loop_report.Load"), is_read, "{last}");
        assert!(hlsl.contains("wetpaint_loop_report.Store"), "{last}");
    }
}

#[test]
fn stores_to_vectors_and_matrices_have_fixed_indices() {
    let hlsl = hlsl("mat2 m; c[n] = 1.0; m[n].y = 2.0; m[n][n] = 3.0; c.xy += m[0];");
    let stores = hlsl.lines().map(str::trim).filter(|line| line.starts_with("if (") || line.ends_with(".0;"));
    insta::assert_snapshot!(stores.collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_count_is_hidden_if_the_loop_is_long_and_calls_a_function_with_no_gradient() {
    for (code, is_hidden) in [
        ("for (int i = 0; i < 100; i++) c += shade(c);", true),
        ("for (float i = 0.0; i < 1.0; i += 0.01) c += shade(c);", true),
        ("for (int i = 0; i < 4; i++) c += shade(c);", false),
        ("for (int i = 0; i < 100; i++) c += sin(c);", false),
        ("for (int i = 0; i < 100; i++) c += fetch(p);", false),
    ] {
        assert_eq!(hlsl(code).contains("= wetpaint_slots[0].x;"), is_hidden, "{code}");
    }
}
