//! MIDI, OSC and recorded parameters.

use crate::support::*;

const SOURCE: &str = "uniform float speed = 2.0; // 0..10
uniform vec3 tint = vec3(0); // color
uniform int mode = 0; // 0=Off, 5=Some, 7=All; how much
uniform bool flash; // trigger
void mainImage(out vec4 c, vec2 p) { c = vec4(speed, tint.g, mode, flash); }";

#[test]
fn a_recording_sets_parameters_unless_the_command_line_does() {
    let input = r#"{"t": 0.02, "set": {"speed": 7, "tint": [0, 0.5, 0], "flash": true, "gone": 1}}"#;
    let folder = Folder::new(&[("a.glsl", SOURCE), ("in.jsonl", input)]);
    let value = |options: &str| {
        folder.probe(&format!(". --pixel 0,0 --size 1x1 --input in.jsonl {options}"))["value"].to_string()
    };
    assert_eq!(
        ["--frames 2", "--frames 3", "--frames 4 --set speed=1"].map(value),
        ["[2.0,0.0,0.0,0.0]", "[7.0,0.5,0.0,1.0]", "[1.0,0.5,0.0,0.0]"]
    );
    folder.fail("render . -o a.png --size 1x1 --input in.jsonl", 0, "sets `gone`");
}
