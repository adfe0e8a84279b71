//! Valid shaders that naga or glslang alone would refuse or get wrong.

use crate::support::*;

#[test]
fn each_rule_gives_the_browsers_value_and_translates_for_every_backend() {
    let sections: Vec<&str> = include_str!("browser_rules.glsl").split("//// ").skip(1).collect();
    assert!(sections.len() >= 20);
    for section in sections {
        let (heading, code) = section.split_once('\n').unwrap();
        let expected: f32 = heading.split(':').next().unwrap().parse().unwrap();
        let folder = Folder::new(&[("image.glsl", &(code.to_owned() + &glsl("result(step(0.0, p.x))")))]);
        let actual = folder.play([1, 1]).advance(1).pixel(0, 0)[0];
        assert!((actual - expected).abs() < 1e-3, "{heading}: {actual}");
        folder.succeed("check --all-backends .");
    }
}

#[test]
fn a_fetch_outside_a_texture_is_zero() {
    let image = reading(
        "a",
        "texelFetch(a, ivec2(-1, 0), 0).a, texelFetch(a, ivec2(0, 4), 0).a, texelFetchOffset(a, ivec2(4), 0, ivec2(-1)).a, 0",
    );
    assert_eq!(Folder::new(&[("a.glsl", &glsl("7")), ("image.glsl", &image)]).first_pixel(), [0.0, 0.0, 7.0, 0.0]);
}

#[test]
fn a_failed_assertion_paints_its_colour() {
    let source = "void mainImage(out vec4 c, in vec2 p) { c = vec4(0.5); st_assert(p.x > 1.0); if (p.x > 1.0) st_assert(p.x > 4.0, int(p.x)); }";
    let picture = Folder::new(&[("image.glsl", source)]).play([5, 1]).advance(1).shown();
    let expected = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0], [1.0, 1.0, 0.0, 1.0], [0.5; 4]];
    assert_eq!(picture.values, expected);
}

#[test]
fn a_wgsl_remainder_takes_the_dividends_sign() {
    assert_eq!(Folder::new(&[("image.wgsl", &wgsl("f32((iFrame - 1) % 3)"))]).first_pixel(), [-1.0; 4]);
}

#[test]
fn a_glsl_call_reaches_the_overload_that_fits_its_arguments() {
    let overloads = "float before(float x) { return abs(x); }
        float abs(float x) { return 10.0; }
        vec2 pow(vec2 base, float power) { return pow(base, vec2(power)) + 100.0; }
        const vec2 FOLDED = abs(vec2(-4));";
    let color = "before(-3.0) + abs(-3.0), FOLDED.x + abs(-p).x, pow(vec2(3), 2).x, pow(-2.0, 2.0) + pow(2, 3)";
    assert_near(
        Folder::new(&[("image.glsl", &(overloads.to_owned() + &glsl(color)))]).first_pixel(),
        [13.0, 4.5, 109.0, 8.0],
    );
}

#[test]
fn wgsl_assigns_to_swizzles_and_works_out_their_vector_once() {
    let image = "var<private> calls = 0.0;
        fn next() -> i32 { calls += 1.0; return 1; }
        fn mainImage(p: vec2f) -> vec4f {
            var list = array(vec4f(), vec4f(1, 2, 3, 4));
            list[next()].yx = list[1].xy;
            var v = list[1];
            v.zw *= vec2(10, calls);
            return v;
        }";
    assert_eq!(Folder::new(&[("image.wgsl", image)]).first_pixel(), [2.0, 1.0, 30.0, 4.0]);
}

#[test]
fn wgsl_built_ins_work_in_constants() {
    let constants = "const A = mix(vec2(2), vec2(6), 0.25); const B = smoothstep(0, 4, 1);
        const C = reflect(vec2f(1, -2), vec2f(0, 1));";
    let image = constants.to_owned() + &wgsl("A.x, B, C.y, smoothstep(0.0, 1.0, 7.0)");
    assert_eq!(Folder::new(&[("image.wgsl", &image)]).first_pixel(), [3.0, 0.15625, 2.0, 1.0]);
}
