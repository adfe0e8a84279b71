use std::collections::BTreeSet;

use crate::shader::Shader;
use crate::shader::ir::testing::{as_wgsl, compile_glsl, compile_wgsl};

fn glsl(declarations: &str, statements: &str) -> Shader {
    compile_glsl(&format!(
        "{declarations} void main() {{ float x = gl_FragCoord.x; {statements} gl_FragColor = vec4(x); }}"
    ))
}

fn is_live(shader: &Shader, number: f32) -> bool {
    shader.live().unwrap().main.numbers.iter().flatten().any(|live| *live == number)
}

#[test]
fn versions_that_differ_only_in_numbers_have_the_same_live_code() {
    // The compiler merges the equal constants of the first.
    let first = glsl("", "x = x * 0.3 + 0.3;");
    let second = glsl("", "x = x * 0.3 + 0.7;");
    assert_ne!(first.fingerprint(), second.fingerprint());
    assert_eq!(first.live().unwrap().fingerprint(), second.live().unwrap().fingerprint());
    assert!(is_live(&second, 0.7));
}

#[test]
fn a_small_exponent_stays_in_the_code_however_it_gets_to_pow() {
    for (declarations, statements) in [
        ("", "x = pow(x, N);"),
        ("", "float e = N; x = pow(x, e);"),
        ("", "vec2 e; e.y = N; x = pow(x, e.y);"),
        ("", "float e[2]; e[int(x)] = N; x = pow(x, e[1]);"),
        ("struct Light { vec2 e; }; Light light;", "light.e.y = N; x = pow(x, light.e.y);"),
        ("float raise(float x, float e) { return pow(x, e); }", "x = raise(x, N);"),
        ("float get() { return N; }", "x = pow(x, get());"),
        ("void get(out vec2 e) { e.y = N; }", "vec2 e; get(e); x = pow(x, e.y);"),
    ] {
        let with = |number: &str| glsl(&format!("\n#define N {number}\n{declarations}"), statements);
        assert!(!is_live(&with("3.0"), 3.0), "{statements}");
        assert!(is_live(&with("3.1"), 3.1), "{statements}");
    }
    assert!(is_live(&glsl("", "vec2 e; e.y = 3.0; x = pow(e.y, gl_FragCoord.y);"), 3.0));
}

#[test]
fn a_variant_reads_only_the_slots_that_it_is_asked_to() {
    let shader = compile_wgsl(
        "@fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f {
            return pow(p, vec4f(2)) * 0.25 + vec4f(1, 2, 3, 4);
        }",
    );
    let variant = shader.live_in(&BTreeSet::from([0])).unwrap();
    assert_eq!(variant.main.numbers[..2], [[0.25, 0.0, 0.0, 0.0], [1.0, 2.0, 3.0, 4.0]]);
    insta::assert_snapshot!(as_wgsl(&variant.main));
}
