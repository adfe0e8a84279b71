//! What meets what between the stages of a pass.

use crate::support::*;

const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];

/// The first pixel of a GLSL pass. Each stage is given as its declarations and the statements of its `main`.
fn linked(vertex: [&str; 2], fragment: [&str; 2]) -> [f32; 4] {
    let vertex =
        format!("#version 450\n{}\nvoid main() {{ gl_Position = vec4(position, 1); {} }}", vertex[0], vertex[1]);
    let fragment = format!("#version 450\nout vec4 o; {}\nvoid main() {{ {} }}", fragment[0], fragment[1]);
    Folder::new(&[("image.vert", &vertex), ("image.frag", &fragment)]).first_pixel()
}

#[test]
fn varyings_with_locations_are_matched_by_them_and_not_by_name() {
    let vertex = [
        "layout(location = 0) out vec4 a; layout(location = 1) out float b; out float c;",
        "a = vec4(1, 2, 9, 9); b = 3.0; c = 4.0;",
    ];
    let fragment =
        ["layout(location = 1) in float a; layout(location = 0) in vec2 b; in float c;", "o = vec4(b, a, c);"];
    assert_near(linked(vertex, fragment), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn blocks_are_matched_by_their_own_names_or_their_locations() {
    let vertex = [
        "layout(location = 2) out Data { float level; vec3 tint; } sent;",
        "sent.level = 1.0; sent.tint = vec3(0, 1, 0);",
    ];
    for fragment in [
        ["in Data { float level; vec3 tint; } got;", "o = vec4(got.tint, got.level);"],
        ["in Data { float level; vec3 tint; };", "o = vec4(tint, level);"],
        ["layout(location = 2) in float first; layout(location = 3) in vec3 second;", "o = vec4(second, first);"],
    ] {
        assert_near(linked(vertex, fragment), GREEN);
    }
}

#[test]
fn noperspective_is_interpolated_across_the_screen() {
    let vertex =
        ["noperspective out float level; out float deep;", "level = uv.x; deep = uv.x; gl_Position *= 1.0 + uv.x;"];
    let [level, deep, ..] =
        linked(vertex, ["noperspective in float level; in float deep;", "o = vec4(level, deep, 0, 0);"]);
    assert!((level - 0.125).abs() < 1e-4, "{level}");
    assert!(deep < 0.05, "{deep}");
}

#[test]
fn location_zero_is_the_target_whichever_output_comes_first() {
    let glsl = "#version 300 es
        layout(location = 1) out vec4 normal; layout(location = 0) out vec4 color;
        void main() { normal = vec4(1, 0, 0, 1); color = vec4(0, 1, 0, 1); }";
    let wgsl = "struct Out { @location(1) normal: vec4f, @location(0) color: vec4f }
        @fragment fn f() -> Out { return Out(vec4f(1, 0, 0, 1), vec4f(0, 1, 0, 1)); }";
    assert_eq!(Folder::new(&[("image.frag", glsl)]).first_pixel(), GREEN);
    assert_eq!(Folder::new(&[("image.wgsl", wgsl)]).first_pixel(), GREEN);
}

#[test]
fn a_matrix_with_no_default_leaves_positions_as_they_are() {
    let vertex = ["uniform mat4 transform[2];", "gl_Position = transform[1] * gl_Position;"];
    assert_eq!(linked(vertex, ["uniform mat3 grade;", "o = vec4(grade * vec3(0, 1, 0), 1);"]), GREEN);
}
