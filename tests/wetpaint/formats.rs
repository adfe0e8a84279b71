//! Files as each release wrote or documented them. They must open whole for ever, so never change these.

use crate::support::*;

/// Every key of 0.1.0.
const SETTINGS_0_1: &str = r##"
rate = 30
order = ["count", "dots"]
loop_budget = 500000

[about]
title = "Old"
description = "From the first release"
author = "wetpaint"
url = "https://example.com"
license = "MIT"

[inputs]
iChannel1 = "count"

[pass.count]
format = "rgba16f"
size = [2, 2]
start = [100, 0, 0, 0]
resize = "stretch"
entry = "mainImage"

[pass.dots]
scale = 0.5
mode = "points"
count = 2
instances = 2
blend = "add"
depth = false
clear = "#ff0000"

[pass.image.inputs]
iChannel0 = { source = "textures/grain.png", filter = "nearest", wrap = "repeat", flip = true, cube = false }
iChannel2 = { stock = "own.png" }

[trail]
max_age = 2
radius = 0.5
intensity = 1
interpolate = 3
min_force = 1
smoothing = 0.5
blend = "max"
ease = "linear"
size = 64

[text.title]
size = [32, 16]

[[text.title.line]]
text = "Hi"
font = "mono"
weight = 700
slant = "italic"
size = 0.8
color = "#e36bee"
position = [0.1, 0.5]
align = "left"

[params]
speed = 4.0
tint = [1, 0.5, 0]
"##;

const RECORDING_0_1: &str = r#"{"t": 0.25, "pointer": [0.3, 0.5], "down": true}
{"t": 0.50, "pointer": [0.7, 0.6], "down": false}
{"t": 0.75, "key": 32, "down": true}
{"t": 1.00, "pointer": null}
"#;

/// What 0.2.0 adds, as the window writes it.
const SETTINGS_0_2: &str = r#"
host = "wetpaint"

[pass.fill]
count = 3
repeat = 2
once = true

[storage.cells]
count = 5

[controls]
speed = "cc 1 74"
"tint/0" = "/fader"
"#;

const RECORDING_0_2: &str = r#"{"t":0.0,"set":{"speed":2.0,"tint":[0.0,0.0,1.0]}}
{"t":0.5,"set":{"speed":3.0}}
{"t":1.0}
"#;

/// What 0.3.0 adds of time and music, as the window writes it.
const MOTION_0_3: &str = r#"
canvas = [1080, 1920]
duration = 8
tempo = 90

[looks.night]
tint = [0.0, 0.5, 0.0]

[animate]
speed = [[0, 1.0], [2, 3.0, "smooth"], [4, 1.0, "step"]]

[follow]
speed = { band = "beat", to = 5.0 }
tint = "low"
"#;

const RECORDING_0_3: &str = r#"{"t":0.0,"set":{"speed":2.0}}
{"t":0.25,"tempo":120.0,"beats":4.5}
{"t":0.5,"set":{"speed":null}}
{"t":1.0}
"#;

/// A pass whose pixel n is the nth of `colors`.
fn row(declarations: &str, colors: &[&str]) -> String {
    let parameters = "uniform float speed; uniform vec3 tint;";
    format!("{parameters} {declarations}\n{}", glsl(&format!("vec4[](vec4({}))[int(p.x)]", colors.join("), vec4("))))
}

#[test]
fn the_files_of_0_1_open_whole() {
    let colors = [
        "speed, tint",
        "texture(iChannel1, vec2(0)).x, texture(dots, vec2(0.5)).rg, textureSize(dots, 0).x",
        "texture(iChannel0, vec2(0, 1.75)).r, texture(iChannel2, vec2(0.5, 1)).r, textureSize(title, 0)",
        "iMouse.xy, texelFetch(iKeyboard, ivec2(32, 0), 0).x, textureSize(iTrail, 0).x",
    ];
    let folder = Folder::new(&[
        ("sketch.toml", SETTINGS_0_1),
        ("count.glsl", COUNTER),
        ("dots.vert", "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 9.0; }"),
        ("dots.frag", "void main() { gl_FragColor = vec4(0, 1, 0, 0); }"),
        ("image.glsl", &row("uniform sampler2D dots, title;", &colors)),
        ("textures/.keep", ""),
    ]);
    let top_red = image::RgbImage::from_fn(1, 2, |_, y| [if y == 0 { 255 } else { 0 }, 0, 0].into());
    ["textures/grain.png", "own.png"].iter().for_each(|name| top_red.save(folder.path(name)).unwrap());
    let mut player = folder.play([20, 10]).with_input(RECORDING_0_1);
    let picture = player.advance(61).shown();
    assert_eq!(
        picture.values.into_iter().take(4).collect::<Vec<_>>(),
        [[4.0, 1.0, 0.5, 0.0], [131.0, 1.0, 4.0, 10.0], [0.0, 1.0, 32.0, 16.0], [14.0, 6.0, 1.0, 64.0]]
    );
}

#[test]
fn the_files_of_0_2_open_whole() {
    let cells = "buffer cells { float values[]; };";
    let fill =
        format!("layout(local_size_x = 1) in; {cells} void main() {{ values[gl_GlobalInvocationID.x] += 1.0; }}");
    let image = row(&format!("readonly {cells}"), &["speed, tint", "values[2], values[3], values.length(), 0"]);
    let folder = Folder::new(&[("sketch.toml", SETTINGS_0_2), ("fill.comp", &fill), ("image.glsl", &image)]);
    let mut player = folder.play([2, 1]).with_input(RECORDING_0_2);
    assert_eq!(
        player.advance(61).shown().values.into_iter().collect::<Vec<_>>(),
        [[3.0, 0.0, 0.0, 1.0], [2.0, 0.0, 5.0, 0.0]]
    );
}

#[test]
fn the_time_and_music_of_0_3_open_whole() {
    let folder =
        Folder::new(&[("sketch.toml", MOTION_0_3), ("image.glsl", &row("", &["speed, tint", "iBeat.xyz, iDuration"]))]);
    let mut player = folder.play_with([2, 1], options().look("night")).with_input(RECORDING_0_3);
    assert_eq!(player.canvas_px(), Some([1080, 1920]));
    assert_eq!(player.advance(61).shown().values, [[5.0, 0.0, 0.5, 0.0], [6.0, 120.0, 1.0, 8.0]]);
    assert_eq!(player.parameters()[0].value, [2.0]);
}
