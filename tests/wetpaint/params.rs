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
fn both_languages_declare_the_same_controls() {
    let from_glsl = Folder::new(&[("a.glsl", GLSL)]).play([1, 1]).parameters();
    let from_wgsl = Folder::new(&[("a.wgsl", WGSL)]).play([1, 1]).parameters();
    assert_eq!(format!("{from_glsl:?}"), format!("{from_wgsl:?}"));
    assert_eq!(from_glsl[0].range, [0.0, 10.0]);
    assert_eq!(from_glsl[0].help, "turns a second");
    assert_eq!(from_glsl[1].style, wetpaint::Style::Color);
    assert_eq!(from_glsl[3].range, [-1.0, 8.0]);
}

#[test]
fn a_shared_control_holds_one_value_in_every_kind_of_pass_before_and_after_it_moves() {
    let compute = "override speed = 3.0; var<storage, read_write> seen: array<f32, 1>;
        @compute @workgroup_size(1) fn note() { seen[0] = speed; }";
    let declarations = "uniform float speed; readonly buffer seen { float values[1]; };\n";
    let folder = Folder::new(&[
        ("a.glsl", &("uniform float speed;\n".to_owned() + &glsl("speed"))),
        ("b.wgsl", compute),
        ("image.glsl", &(declarations.to_owned() + &reading("a", "at(a).x, values[0], speed, 1"))),
    ]);
    let mut player = folder.play([1, 1]);
    assert_eq!(player.advance(1).pixel(0, 0), [3.0, 3.0, 3.0, 1.0]);
    player.set("speed", "5").unwrap();
    assert_eq!(player.advance(1).pixel(0, 0), [5.0, 5.0, 5.0, 1.0]);
}

#[test]
fn an_alias_is_fed_and_listed_until_it_is_given_a_value() {
    let source = "uniform float delta, u_time; uniform int frame;\n".to_owned() + &glsl("delta, frame, u_time, 1");
    let folder = Folder::new(&[("a.glsl", &source)]);
    let value = |options: &str| {
        folder.probe(&format!(". --size 1x1 --pixel 0,0 --fps 4 --frames 3 {options}"))["value"].to_string()
    };
    assert_eq!(value(""), "[0.25,2.0,0.5,1.0]");
    folder.fail("probe . --size 1x1 --pixel 0,0", 0, "`delta` gets the value of the built-in `iTimeDelta`");
    folder.fail("check .", 0, "`u_time` gets the value of the built-in `iTime`");
    folder.write("sketch.toml", "params.frame = 9");
    assert_eq!(value("--set delta=7"), "[7.0,9.0,0.5,1.0]");
}

#[test]
fn a_value_from_the_command_line_that_a_control_cannot_hold_gets_a_message() {
    let folder = Folder::new(&[("a.glsl", GLSL)]);
    folder.fail("probe . --size 1x1 --pixel 0,0 --set speed=11", 0, "outside its range of 0..10");
    folder.fail("probe . --size 1x1 --pixel 0,0 --set speed=nan", 2, "type float");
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
