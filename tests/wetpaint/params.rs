//! Parameters: their controls, their values, and saving them.

use crate::support::*;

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
fn both_languages_take_values_from_the_command_line() {
    for file in [("a.glsl", GLSL), ("a.wgsl", WGSL)] {
        let folder = Folder::new(&[file]);
        assert_eq!(folder.first_pixel(), [0.5, 0.5, 1.0, 0.3]);
        let set = "--set speed=3 --set tint=#0000ff --set flip=false --set taps=1 --set weights=[4,-5.5,6]";
        assert_eq!(folder.probe(&format!(". --pixel 0,0 --size 1x1 {set}"))["value"].to_string(), "[3.0,0.0,0.0,-5.5]");
        folder.fail("probe . --pixel 0,0 --set sped=1", 2, "`speed`");
        folder.fail("probe . --pixel 0,0 --set taps=0.5", 2, "type int");
    }
}

#[test]
fn a_moved_value_lasts_until_its_default_changes() {
    let folder = Folder::new(&[("a.glsl", GLSL)]);
    let mut player = folder.play([1, 1]);
    player.set("speed", "7.0").unwrap();
    let mut after_saving = |text: String| {
        folder.write("a.glsl", text);
        player.reload().unwrap();
        player.advance(1).pixel(0, 0)[0]
    };
    assert_eq!(after_saving(GLSL.replace("tint.g", "tint.r")), 7.0);
    assert_eq!(after_saving(GLSL.replace("speed", "spee")), 0.5);
    assert_eq!(after_saving(GLSL.into()), 7.0);
    assert_eq!(after_saving(GLSL.replace("0.25", "2.0")), 4.0);
}
