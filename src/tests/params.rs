//! Parameters: their controls, their values, and saving them.

use crate::testing::*;

const GLSL: &str = "#define N 3
uniform float speed = 2.0 * 0.25; // 0..10 turns a second
uniform vec3 tint = vec3(1, 0.5, 0); // color
uniform bool flip = true;
uniform int taps = 2; // -1 .. 8
uniform float weights[N] = float[](0.1, 0.2, 0.3);
void mainImage(out vec4 c, in vec2 p) { c = vec4(speed, tint.g, flip, weights[taps]); }";

const WGSL: &str = "const N = 3;
@id(4) override speed: f32 = 2.0 * 0.25; // 0..10 turns a second
var<uniform> tint: vec3f = vec3f(1, 0.5, 0); // color
override flip = true;
override taps = 2; // -1 .. 8
var<uniform> weights: array<f32, N> = array(0.1, 0.2, 0.3);
override derived = half_speed * 2;
override half_speed = speed / 2;
fn mainImage(p: vec2f) -> vec4f { return vec4f(derived, tint.g, f32(flip), weights[taps]); }";

#[test]
fn both_languages_declare_the_same_controls() {
    let [from_glsl, from_wgsl] = [("a.glsl", GLSL), ("a.wgsl", WGSL)].map(|file| {
        let folder = Folder::new(&[file]);
        assert_eq!(folder.first_pixel(), [0.5, 0.5, 1.0, 0.3]);
        folder.play([1, 1]).playback.program().params.clone()
    });
    assert_eq!(from_glsl, from_wgsl);
    assert_eq!((from_glsl[0].range, from_glsl[0].help.as_str()), (Some([0.0, 10.0]), "turns a second"));
    assert_eq!(
        (from_glsl[1].style == crate::project::params::Style::Color, from_glsl[3].range),
        (true, Some([-1.0, 8.0]))
    );
}

#[test]
fn saving_keeps_comments_line_ends_and_other_keys() {
    let settings = "# Mine\r\nrate = 30\r\n\r\n[params]\r\nspeed = 1.0 # slow\r\ntaps = 0\r\nelsewhere = 1\r\n";
    let folder = Folder::new(&[("a.glsl", GLSL), ("sketch.toml", settings)]);
    let mut player = folder.play([1, 1]);
    assert_eq!(player.advance(1).pixel(0, 0), [1.0, 0.5, 1.0, 0.1]);
    for (name, value) in [("speed", "2.5"), ("taps", "2"), ("tint", "0,0.1,1"), ("flip", "false")] {
        player.set(name, value).unwrap();
    }
    crate::project::sketch::settings::update(&folder.path("sketch.toml"), |file| player.playback.params.write(file))
        .unwrap();
    let expected =
        "# Mine\nrate = 30\n\n[params]\nspeed = 2.5 # slow\nelsewhere = 1\ntint = [0.0, 0.1, 1.0]\nflip = false\n";
    assert_eq!(folder.read("sketch.toml"), expected.replace('\n', "\r\n"));
    assert_eq!(folder.first_pixel(), [2.5, 0.1, 0.0, 0.3]);
    player.reload().unwrap();
    assert!(!player.playback.params.has_unsaved_changes());
}
