//! A snapshot of what each rewrite hands to glslang.

use naga::ShaderStage;

use super::*;
use crate::shader::glsl::syntax;
use crate::shader::testing::{options, read, tidy};

fn rewritten_with(text: &str, stage: ShaderStage, options: &Options) -> String {
    let unit = read("a.glsl", text).unit;
    let syntax = syntax::parse(&unit.tokens);
    let rewritten = rewrite(&unit, &syntax, stage, options);
    let output = rewritten.write(rewritten.profile).text;
    let variables: Vec<_> = rewritten.variables.iter().map(|it| format!("{} ({:?})", it.name, it.role)).collect();
    let code = tidy(output.strip_prefix(rewritten.profile.header()).unwrap());
    format!("{text}\n-- {:?}; variables: {}\n{code}\n", rewritten.profile, variables.join(", "))
}

fn rewritten(text: &str) -> String {
    rewritten_with(text, ShaderStage::Fragment, &options(Entry::Main))
}

#[test]
fn names_are_respelled() {
    insta::assert_snapshot!(rewritten(
        "struct buffer { float length, x; };; uniform sampler2D texture; invariant gl_FragCoord;
void main() { buffer shared; precise highp float sample[1]; texture2DLodEXT(texture, vec2(shared.x), float(sample.length())); }"
    ));
}

#[test]
fn a_call_goes_to_the_overload_that_fits() {
    insta::assert_snapshot!(rewritten(
        "float early = abs(1.0);
float abs(float x) { return x; } vec3 pow(vec3 v, float e) { return pow(v, vec3(e)); }
void main() { vec3 v; abs(v.x); abs(v); abs(1); pow(v, 2); pow(v.x, 2); pow(abs(v) * mat3(1), abs(v.x)); }"
    ));
}

#[test]
fn unfoldable_constants_become_variables() {
    insta::assert_snapshot!(rewritten(
        "const float area = determinant(mat2(1)), twice = 2.0 * area;
struct packet { int n; }; const packet first = packet(1);
void main() { const float made = area; { const int area = 2; const int kept = area; } }"
    ));
}

#[test]
fn undefined_calls_on_constants_are_guarded() {
    insta::assert_snapshot!(rewritten(
        "const float k = 2.0;
float f(const float k) { return sqrt(k); }
void main() { sqrt(-k); acos(k); log(k); smoothstep(k, 0.0, 1.0); sqrt(f(k)); }"
    ));
}

#[test]
fn the_interface_becomes_globals() {
    let fragment = rewritten(
        "float early() { return iTime; }
uniform float iTime, glow = 1.0; uniform sampler2D used, spare; layout(location = 0) out vec4 color;
in Data { flat int id; }; uniform Light { layout(offset = 0) vec3 tint; } light;
void main() { float iFrame, spare; color = texture(used, iMouse.xy) + texture(iPrev, vec2(iFrame, spare)); }",
    );
    let vertex = rewritten_with(
        "out gl_PerVertex { vec4 gl_Position; float gl_PointSize; }; struct normal { float uv; };
void main() { gl_PointSize = position.x; }",
        ShaderStage::Vertex,
        &options(Entry::Main),
    );
    let compute = rewritten_with(
        "layout(local_size_x = 8) in; layout(rgba8) writeonly uniform image2D paper; buffer Cells { int image3D; };",
        ShaderStage::Compute,
        &options(Entry::Compute),
    );
    insta::assert_snapshot!([fragment, vertex, compute].join("\n"));
}

#[test]
fn a_hosts_function_feeds_a_used_uniform_that_is_not_a_control() {
    let text = "vec4 wetpaint_feed_t() { return vec4(1); } vec4 wetpaint_feed_m() { return vec4(2); }
uniform float t, m; void main() { float m = t; m++; }";
    let as_control = Options { controls: ["t".into()].into(), ..options(Entry::Main) };
    insta::assert_snapshot!([rewritten(text), rewritten_with(text, ShaderStage::Fragment, &as_control)].join("\n"));
}

#[test]
fn locals_in_loops_and_out_parameters_are_zeroed() {
    insta::assert_snapshot!(rewritten(
        "const int count = 2; struct Ray { float t; };
void f(out float list[count], int count) { float once; while (true) { float each[2], given = 1.0; Ray Ray; } }"
    ));
}

#[test]
fn each_entry_point_gets_a_main() {
    let cases = [
        (Entry::MainImage, "void mainImage(inout vec4 c, vec2 p) {} void main() { float mainImage; }"),
        (Entry::MainImage, "void early(vec4 c) { mainImage(c, c.xy); } void mainImage(out vec4, vec2) {}"),
        (Entry::MainCubemap, "float iResolution; void mainCubemap(out vec4, vec2, vec3, vec3) {}"),
        (Entry::MainSound, "vec2 mainSound(int s, float t) { return vec2(t); }"),
        (Entry::MainSound, "vec2 mainSound(float t) { return vec2(t); } void mainSound(float a, float b) {}"),
    ];
    let texts = cases.map(|(entry, text)| rewritten_with(text, ShaderStage::Fragment, &options(entry)));
    insta::assert_snapshot!(texts.join("\n"));
}
