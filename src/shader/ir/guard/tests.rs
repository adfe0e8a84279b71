use super::survey::Treatment::{self, CountOnly, Finite, Suspect};
use super::{LoopBudget, survey};
use crate::shader::ir::testing::{as_wgsl, compile_glsl, compile_wgsl, parse_wgsl};

/// A WGSL pass that runs `code`, which may change `x` and read `n`.
fn pass(code: &str) -> String {
    format!(
        "@fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f {{
            var x = p.x; let n = i32(p.y); {code} return vec4f(x);
        }}"
    )
}

fn treatments(code: &str) -> Vec<Treatment> {
    survey::survey(&parse_wgsl(&pass(code)), &[], LoopBudget::new(1_000_000)).treatments
}

#[test]
fn only_loops_that_are_provably_short_go_unguarded() {
    for (head, expected) in [
        ("var i = 0; i < 100; i++", CountOnly),
        ("var i = 100; i >= 0; i -= 5", CountOnly),
        ("var i = 0.0; i < 1.0; i += 0.01", CountOnly),
        ("var i = 0; i < 100000; i++", Finite),
        ("var i = 0; i < n; i++", Finite),
        ("var i = 0; i < 100; i--", Suspect),
        ("var i = 100u; i >= 0u; i--", Suspect),
        ("var i = 1e8; i < 1.00001e8; i += 1.0", Suspect),
        ("var i = 0.0; i < x; i += 1.0", Suspect),
    ] {
        assert_eq!(treatments(&format!("for ({head}) {{ x += 1.0; }}")), [expected], "{head}");
    }
    assert_eq!(treatments("for (var i = 0; i < 100; i++) { i = 0; }"), [Suspect]);
}

#[test]
fn a_limit_that_only_constants_flow_into_needs_no_guard() {
    let sum = "float sum(float x, int n) { for (int i = -n; i <= n; i++) x += sin(x); return x; }";
    for (declarations, statements, is_guarded) in [
        ("", "x = sum(x, 5) + sum(x, 9);", false),
        ("", "float n = 5.0; if (x > 1.0) n = 7.0; x = sum(x, int(2.0 * n + 1.0));", false),
        ("int steps = 64;", "x = sum(x, steps);", false),
        ("int pick() { return 4; }", "x = sum(x, pick());", false),
        ("", "x = sum(x, 5) + sum(x, 100000);", true),
        ("", "x = sum(x, 5) + sum(x, int(x));", true),
        ("uniform int steps = 64;", "x = sum(x, steps);", true),
        ("", "x = sum(x, iFrame);", true),
        ("", "int n = 2; for (int i = 0; i < 30; i++) n *= 2; x = sum(x, n);", true),
        ("void grow(inout int n) { n = n * n; }", "int n = 900; grow(n); x = sum(x, n);", true),
        ("", "float n = 0.0; modf(x, n); x = sum(x, int(n));", true),
        ("", "int n = 1; x = sum(x, int(float(uint(-n)) * 0.001));", true),
    ] {
        let main = format!("void main() {{ float x = gl_FragCoord.x; {statements} gl_FragColor = vec4(x); }}");
        let shader = compile_glsl(&format!("{sum} {declarations} {main}"));
        assert_eq!(!shader.main.loops.is_empty(), is_guarded, "{statements}");
    }
}

#[test]
fn nested_loops_multiply() {
    let nested = |count| format!("for (var i = 0; i < {count}; i++) {{ for (var j = 0; j < {count}; j++) {{}} }}");
    assert_eq!(treatments(&nested(100)), [CountOnly, CountOnly]);
    assert_eq!(treatments(&nested(200)), [CountOnly, Finite]);
}

#[test]
fn a_short_loop_is_guarded_if_its_body_is_heavy() {
    let heavy = "x = sin(x) * x + x;".repeat(4000);
    assert_eq!(treatments(&format!("for (var i = 0; i < 1000; i++) {{ {heavy} }}")), [CountOnly]);
    assert_eq!(treatments(&format!("for (var i = 0; i < 10000; i++) {{ {heavy} }}")), [Finite]);
}

#[test]
fn lowering_the_budget_limits_only_turns_and_raising_it_allows_more_work() {
    assert_eq!(LoopBudget::new(4000), LoopBudget { iterations: 4000, operations: 100_000_000 });
    assert_eq!(LoopBudget::new(5_000_000).operations, 500_000_000);
    assert_eq!(LoopBudget::new(2_000_000_000).operations, 3_000_000_000);
}

#[test]
fn the_most_work_follows_trip_counts_up_to_the_budget() {
    let most_work = |code: &str| {
        let text = format!("void main() {{ float x = gl_FragCoord.x; {code} gl_FragColor = vec4(x); }}");
        compile_glsl(&text).main.most_work
    };
    let heavy = "x = sin(x) * x + x;".repeat(100);
    assert!((300..320).contains(&most_work(&heavy)));
    assert!((30_000..32_000).contains(&most_work(&format!("for (int i = 0; i < 100; i++) {{ {heavy} }}"))));
    assert_eq!(most_work(&format!("while (x > 0.0) {{ {heavy} }}")), 100_000_000);
}

#[test]
fn a_guarded_loop_with_a_heavy_branch_and_a_discard() {
    let heavy = format!("x = {}x{};", "sin(".repeat(40), ")".repeat(40));
    let shader = compile_wgsl(&pass(&format!("while x < 9.0 {{ if n > 0 {{ {heavy} }} else {{ discard; }} }}")));
    insta::assert_snapshot!(as_wgsl(&shader.main));
}
