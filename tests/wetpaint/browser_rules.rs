//! GLSL that naga or glslang alone would refuse or get wrong.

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
    assert_eq!(picture.values.into_iter().collect::<Vec<_>>(), expected);
}

#[test]
fn a_wgsl_remainder_takes_the_dividends_sign() {
    assert_eq!(Folder::new(&[("image.wgsl", &wgsl("f32((iFrame - 1) % 3)"))]).first_pixel(), [-1.0; 4]);
}
