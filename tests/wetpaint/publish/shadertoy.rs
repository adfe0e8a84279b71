//! A published Shadertoy must draw what its sketch does, and say what does not fit.

use serde_json::Value;

use crate::support::*;

const GROW: &str = "// Grows from the left.
#include \"noise.glsl\"
uniform float speed = 2.0; // 0..5 texels a frame
uniform vec2 resolution; uniform float weights[2] = float[](0.25, 0.75);
void mainImage(out vec4 color, in vec2 pixel) {
    color = texture(iPrev, (pixel - vec2(speed, 0.0)) / resolution) * weights[1] + weights[0] * noise(pixel) * tint;
}";
const SHOW: &str = "#version 100
precision mediump float;
varying vec2 vUv;
uniform sampler2D grow;
uniform float time;
void main() { gl_FragColor = texture2D(grow, vUv) * tint + time; }";

fn tabs(folder: &Folder, file: &str) -> Vec<(String, String)> {
    let json: Value = serde_json::from_str(&folder.read(file)).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    json["Shader"]["renderpass"]
        .as_array()
        .unwrap()
        .iter()
        .map(|tab| (text(&tab["name"]), text(&tab["code"])))
        .collect()
}

fn assert_same_picture(folder: &Folder, sketch: &str, flags: &str) {
    folder.succeed(&format!("publish {sketch} -o {sketch}.json {flags}"));
    folder.succeed(&format!("render {sketch} -o ours.png --size 32x18 --frames 5 {flags}"));
    folder.succeed(&format!("render {sketch}.json -o theirs.png --size 32x18 --frames 5"));
    let [ours, theirs] = ["ours.png", "theirs.png"].map(|name| folder.picture(name));
    assert!(ours.iter().zip(theirs.iter()).all(|(a, b)| a.abs_diff(*b) <= 1), "{sketch}");
    assert!(ours.iter().any(|byte| *byte != ours.as_raw()[0]), "{sketch}");
}

#[test]
fn the_tabs_keep_names_and_comments_and_draw_the_same() {
    let folder = Folder::new(&[
        ("a/common.glsl", "uniform vec4 tint = vec4(1.0, 0.5, 0.25, 1.0); // color"),
        ("a/noise.glsl", "float noise(vec2 p) { return fract(p.x * 0.37 + p.y * 0.11); } // Cheap."),
        ("a/grow.glsl", GROW),
        ("a/image.frag", SHOW),
        ("a/sketch.toml", "[about]\nauthor = \"A\\nvoid broken(\"\nlicense = \"MIT\""),
    ]);
    assert_same_picture(&folder, "a", "--set speed=1");
    let tabs = tabs(&folder, "a.json");
    assert_eq!(tabs.iter().map(|(name, _)| name).collect::<Vec<_>>(), ["Image", "Buffer A", "Common"]);
    assert!(
        tabs[0].1.starts_with("// By A void broken(\n// License: MIT\n")
            && tabs[0].1.contains("#define grow iChannel0")
    );
    for kept in ["// Grows from the left.", "// Cheap.", "const float speed = 1.0; // 0..5 texels a frame"] {
        assert!(tabs[1].1.contains(kept), "{kept}: {}", tabs[1].1);
    }

    folder.succeed("new hills --preset starter-glsl");
    assert_same_picture(&folder, "hills", "--effect grade");
    folder.write("loop/image.glsl", glsl("texelFetch(iPrev, ivec2(p), 0) + p.x / 200.0"));
    assert_same_picture(&folder, "loop", "");
}

#[test]
fn stock_media_goes_by_its_name() {
    let settings = "inputs.iChannel1 = { stock = \"wood.jpg\", wrap = \"repeat\", filter = \"mipmap\" }";
    let folder = Folder::new(&[("a/image.glsl", &glsl("texture(iChannel1, p)")), ("a/sketch.toml", settings)]);
    folder.succeed("publish a -o a.json");
    let json: Value = serde_json::from_str(&folder.read("a.json")).unwrap();
    let input = &json["Shader"]["renderpass"][0]["inputs"][0];
    assert_eq!(
        [&input["src"], &input["sampler"]["wrap"], &input["sampler"]["vflip"]],
        ["/media/a/wood.jpg", "repeat", "true"]
    );
    assert_eq!(input["channel"], 1);
}

#[test]
fn what_does_not_fit_is_named() {
    let cases = [
        ("image.wgsl", wgsl("1"), "`image` is WGSL"),
        ("image.glsl", glsl("iPointer"), "`image` reads `iPointer`"),
        ("image.glsl", glsl("texture(iTrail, p)"), "is the pointer's trail"),
        ("image.glsl", format!("\n{}", glsl("p.x * 2")), "image.glsl:2"),
    ];
    for (file, text, words) in cases {
        let folder = Folder::new(&[(&format!("a/{file}"), &text)]);
        folder.fail("publish a -o a.json", 1, words);
        assert!(!folder.path("a.json").exists());
    }
}
