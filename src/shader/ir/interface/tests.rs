//! What is said of inputs and outputs that do not meet. `tests/wetpaint/linking.rs` checks the values of those that do.

use crate::shader::Shader;
use crate::shader::ir::testing::{as_wgsl, compile_glsl, compile_wgsl, link_glsl};
use crate::shader::testing::compile;

fn warnings(shader: &Shader) -> String {
    shader.warnings.iter().map(|warning| format!("{warning}\n")).collect()
}

fn glsl_vertex(declarations: &str, statements: &str) -> String {
    format!("{declarations}\nvoid main() {{ {statements} gl_Position = vec4(position, 1); }}")
}

fn glsl_fragment(declarations: &str, color: &str) -> String {
    format!("{declarations}\nvoid main() {{ gl_FragColor = vec4({color}); }}")
}

/// A WGSL pass whose vertex stage gives a `tint` at location 0, and whose fragment stage takes `input`.
fn wgsl_pair(input: &str) -> String {
    format!(
        "struct Out {{ @builtin(position) at: vec4f, @location(0) tint: vec3f }}
@vertex fn v() -> Out {{ return Out(); }}
@fragment fn f({input}) -> @location(0) vec4f {{ return vec4f(); }}"
    )
}

#[test]
fn a_glsl_input_that_nothing_feeds_is_named() {
    let vertex = glsl_vertex("varying vec3 vColor; varying float vIdle;", "vColor = vec3(1);");
    let mut said = String::new();
    for (declaration, color) in [
        ("varying vec3 vColour;", "vColour, 1"),
        ("varying float vIdle;", "vIdle"),
        ("varying vec2 vUv;", "vUv, 0, 1"),
        ("layout(location = 3) in vec4 far;", "far"),
    ] {
        said += &warnings(&link_glsl(&vertex, &glsl_fragment(declaration, color)).unwrap());
    }
    said += &warnings(&compile_glsl(&glsl_fragment("varying vec3 vNormal;", "vNormal, 1")));
    said += &warnings(&compile_glsl(&glsl_fragment("", "gl_PointCoord, 0, 1")));
    insta::assert_snapshot!(said);
}

#[test]
fn a_uv_and_inputs_that_are_never_read_get_no_warning() {
    for fragment in [
        glsl_fragment("varying vec2 vUv; varying vec3 vNormal;", "vUv, 0, 1"),
        glsl_fragment("in Data { vec3 normal; vec2 texcoord; } data;", "data.texcoord, 0, 1"),
    ] {
        assert_eq!(warnings(&compile_glsl(&fragment)), "");
    }
    let wgsl = "@fragment fn f(@location(0) uv: vec2f) -> @location(0) vec4f { return uv.xyxy; }";
    assert_eq!(warnings(&compile_wgsl(wgsl)), "");
    assert_eq!(warnings(&compile_wgsl(&wgsl_pair("@location(0) color: vec3f"))), "");
}

#[test]
fn glsl_types_must_agree_by_name_and_by_location() {
    let vertex = glsl_vertex("layout(location = 1) out vec2 pair;", "pair = vec2(1);");
    for (declaration, name) in [("in vec4 pair;", "pair"), ("layout(location = 1) in vec4 four;", "four")] {
        let fault = link_glsl(&vertex, &glsl_fragment(declaration, name)).unwrap_err();
        assert_eq!(fault.message, format!("`{name}` has different types in the two stages"));
    }
}

#[test]
fn a_wgsl_input_that_nothing_feeds_is_named() {
    let mut said = String::new();
    for input in ["@location(1) tint: vec3f", "@location(0) tint: vec4f", "@location(0) @interpolate(flat) tint: vec3f"]
    {
        said += &format!("{}\n", compile("a.wgsl", &wgsl_pair(input)).unwrap_err());
    }
    said += &warnings(&compile_wgsl("@fragment fn f(@location(0) tint: vec4f) -> @location(0) vec4f { return tint; }"));
    insta::assert_snapshot!(said);
}

#[test]
fn a_shader_that_writes_only_other_locations_is_told_so() {
    let glsl = compile_glsl("layout(location = 1) out vec4 normal; void main() { normal = vec4(1); }");
    let wgsl = compile_wgsl("@fragment fn f() -> @location(1) vec4f { return vec4f(1); }");
    for shader in [glsl, wgsl] {
        assert_eq!(shader.warnings[0].message, "nothing is written to location 0, so this pass draws black");
    }
}

#[test]
fn the_entry_points_of_a_pass_with_sized_points() {
    let shader = compile_wgsl(
        "override size = 4.0;
        @vertex fn v(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
            iPointSize = size;
            return vec4f(f32(i));
        }
        @fragment fn f(@builtin(position) at: vec4f) -> @location(0) vec2f { return at.xy * iPointCoord; }",
    );
    insta::assert_snapshot!(shader.stages().map(as_wgsl).collect::<Vec<_>>().join("\n"));
}
