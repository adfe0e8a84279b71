//! Traces, NaN hunts and going back in time.

mod fragments;
mod stages;

use serde_json::{Value, json};

use crate::support::*;

const GLSL: [(&str, &str); 2] = [
    ("lib.glsl", "float twice(float x) {\nfloat y = 2.0 * x;\nreturn y;\n}"),
    (
        "image.glsl",
        "#include \"lib.glsl\"
void mainImage(out vec4 c, in vec2 p) {
    float k = 3.0;
    vec2 q = p;
    bool odd = int(q.x) % 2 == 1;
    float sum = 0.0;
    for (int i = 0; i < 2; i++) {
        sum += twice(q.y + float(i));
    }
    q.yx = vec2(k, sum);
    c = vec4(q, odd, 1);
}",
    ),
];

const WGSL: [(&str, &str); 2] = [
    ("lib.wgsl", "fn twice(x: f32) -> f32 {\nlet y = 2.0 * x;\nreturn y;\n}"),
    (
        "image.wgsl",
        "#include \"lib.wgsl\"
fn mainImage(p: vec2f) -> vec4f {
    let k = 3.0;
    var q = p;
    let odd = i32(q.x) % 2 == 1;
    var sum = 0.0; let alias_of = &sum;
    for (var i = 0; i < 2; i++) {
        sum += twice(q.y + f32(i));
    }
    q = vec2f(*alias_of, k);
    return vec4f(q, f32(odd), 1);
}",
    ),
];

#[test]
fn a_trace_has_each_value_in_order_in_both_languages() {
    for (files, extension, result) in [(GLSL, "glsl", "c"), (WGSL, "wgsl", "return")] {
        let (x, y) = (3.5, 1.5);
        let mut expected = vec![
            ("image", 3, "k", json!([3.0])),
            ("image", 4, "q", json!([x, y])),
            ("image", 5, "odd", json!([1])),
            ("image", 6, "sum", json!([0.0])),
            ("image", 7, "i", json!([0])),
        ];
        let mut sum = 0.0;
        for i in 0..2 {
            let doubled = 2.0 * (y + f64::from(i));
            sum += doubled;
            expected.extend([
                ("lib", 2, "y", json!([doubled])),
                ("lib", 3, "return", json!([doubled])),
                ("image", 8, "sum", json!([sum])),
                ("image", 7, "i", json!([i + 1])),
            ]);
        }
        expected.extend([("image", 10, "q", json!([sum, 3.0])), ("image", 11, result, json!([sum, 3.0, 1.0, 1.0]))]);
        let expected: Value = expected.into_iter().map(|(file, line, name, value)| json!({ "file": format!("{file}.{extension}"), "line": line, "name": name, "value": value })).collect();
        let answer = Folder::new(&files).probe(". --size 8x8 --pixel 3,1 --trace");
        assert_eq!((&answer["trace"], &answer["first_non_finite"]), (&expected, &Value::Null));
    }
}

fn origin(answer: &Value) -> String {
    ["file", "line", "name", "value", "frame", "pixel"].map(|key| answer["first_non_finite"][key].to_string()).join(" ")
}

#[test]
fn a_nan_is_traced_to_its_line_across_two_passes() {
    let source = "fn mainImage(p: vec2f) -> vec4f {\n    let gap = p.x - 5.5;\n    let ratio = gap / abs(gap);\n    return vec4f(ratio);\n}";
    let middle = "uniform sampler2D source;\nvec4 tap(sampler2D t, vec2 p) { return texelFetch(t, ivec2(p) + 2, 0); }\n"
        .to_owned() + &glsl("tap(source, p)");
    let folder = Folder::new(&[
        ("source.wgsl", source),
        ("middle.glsl", &middle),
        ("image.glsl", &reading("middle", "texture(middle, p / 8.0)")),
    ]);
    let answer = folder.probe(". --size 8x8 --pixel 3,1 --trace");
    assert_eq!(origin(&answer), r#""source.wgsl" 3 "ratio" ["NaN"] 0 [5,3]"#);
    assert_eq!(answer["non_finite_path"].as_array().unwrap().len(), 3);
}

#[test]
fn a_nan_is_traced_back_through_the_frames_that_it_drifted_over() {
    let source = "void mainImage(out vec4 c, in vec2 p) {
        c = texelFetch(iPrev, ivec2(p) - ivec2(1, 0), 0);
        c += 1.0 / (abs(p.x - 2.5) + abs(float(iFrame) - 70.0));
    }";
    for (settings, fps, frames, frame) in [("", 60, 101, 70), ("rate = 60", 20, 34, 24)] {
        let folder = Folder::new(&[("image.glsl", source), ("sketch.toml", settings)]);
        let x = 2 + (frames - 1) * 60 / fps - 70;
        let answer = folder.probe(&format!(". --size 64x1 --pixel {x},0 --frames {frames} --fps {fps} --trace"));
        assert_eq!(origin(&answer), format!(r#""image.glsl" 3 "c" ["inf","inf","inf","inf"] {frame} [2,0]"#));
    }
}

#[test]
fn a_nan_in_an_argument_is_blamed_on_the_caller_even_after_a_long_loop() {
    let source = "float keep(float x) {\n    return x;\n}\nvoid mainImage(out vec4 c, in vec2 p) {
        for (int i = 0; i < 40000; i++) c.x += 1.0;
        c.y = keep(sqrt(-p.x));\n}";
    let answer = Folder::new(&[("image.glsl", source)]).probe(". --size 1x1 --pixel 0,0 --trace");
    assert_eq!(
        (answer["first_non_finite"]["line"].as_i64(), answer["trace"].as_array().unwrap().len()),
        (Some(6), 80_003)
    );
}
