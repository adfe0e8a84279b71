//! Tests of compiling as a whole.
//!
//! A comment, a rename or an unused function must leave the code that the driver gets exactly as it was.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::shader::testing::{compile, read};
use crate::shader::text::Meaning;

/// This shader gives every GLSL rewrite something to do.
const GLSL: &str = "
uniform sampler2D paper, spare; uniform float glow = 0.5; varying vec2 at;
struct Ray { vec2 from; }; const Ray FIRST = Ray(vec2(-2.0));
const mat2 BACK = inverse(mat2(2.0)); const int COUNT = 2; const float TABLE[COUNT] = float[](1.0, 2.0);
vec2 pow(vec2 base, float power) { return pow(base, vec2(power)); }
void march(out Ray ray) { for (int turn = 0; turn < COUNT; turn++) { float sum; sum += TABLE[turn]; ray.from += sum; } }
void mainImage(out vec4 color, vec2 pixel) {
    const float edge = 1.0; const int LENGTH = COUNT + 1; float list[LENGTH]; Ray ray; march(ray);
    color = texture(paper, BACK * pow(at, 2)) + texture(iPrev, ray.from) * glow * iTime + list[0];
    color += smoothstep(edge, 0.0, 0.25) + pow(FIRST.from.x, 2.0) + sin(100.0) + mix(0, 1, pixel.x);
}";

const GLSL_UNUSED: &str = "
float sin(Ray ray) { return 0.0; } float mix(Ray a, Ray b, Ray c) { return 0.0; } float smoothstep(float x) { return x; }
float unusedConstant() { const float COUNT = determinant(mat2(1.0)); return COUNT; }
void mainImage(float unused) {}";

const WGSL: &str = "
override glow = 0.5; override side = 2u; var paper: texture_2d<f32>; var<workgroup> cells: array<f32, side>;
struct Ray { start: vec2f } const SHARE = 0.25; var<private> doubled = 2.0 * glow;
fn march(ray: Ray) -> vec2f { return ray.start * mix(1.0, 2.0, SHARE); }
fn mainImage(pixel: vec2f) -> vec4f {
    var color = textureSample(paper, paperSampler, march(Ray(pixel)));
    color.xy = vec2f(iTime, doubled);
    return color;
}";

fn fingerprint(name: &str, text: &str) -> u64 {
    compile(name, text).unwrap_or_else(|fault| panic!("{fault}")).fingerprint().unwrap()
}

/// Returns the names in a shader, and some built-ins that it does not use.
fn names_in(name: &str, text: &str) -> BTreeSet<String> {
    let source = read(name, text);
    let mut names = BTreeSet::from(["iWebcam", "iMouse", "iPointCoord", "xy"].map(String::from));
    for (index, token) in source.unit.tokens.iter().enumerate() {
        if source.syntax.scopes().meaning(index) != Meaning::Language && !token.is("f32") {
            names.insert(token.text.to_string());
        }
    }
    names
}

/// Returns `text` after macros that put `prefix` before each of its locals, constants, types and helper functions.
fn renamed(name: &str, text: &str, prefix: &str) -> String {
    let source = read(name, text);
    let mut kept: BTreeSet<&str> = ["mainImage", "pow"].into();
    kept.extend(source.outline.textures.iter().map(|(texture, _)| texture.as_str()));
    let mut macros = String::new();
    for symbol in source.syntax.scopes().symbols() {
        let old = source.unit.tokens[symbol.name].text.as_str();
        if !kept.contains(old) {
            writeln!(macros, "#define {old} {prefix}{old}").unwrap();
        }
    }
    macros + text
}

#[test]
fn unused_glsl_changes_nothing() {
    let locals: String = names_in("a.glsl", GLSL).iter().map(|name| format!("float {name}; ")).collect();
    let uses: String = names_in("a.glsl", GLSL).iter().map(|name| format!("{name}++; ")).collect();
    let unused = format!("struct Unused {{ {locals} }}; void unused() {{ {locals} {uses} }} {GLSL_UNUSED}\n");
    let before_main = GLSL.replace("void mainImage", &format!("{unused} /* pow */ void mainImage"));
    let expected = fingerprint("a.glsl", GLSL);
    assert_eq!(fingerprint("a.glsl", &before_main), expected);
    assert_eq!(fingerprint("a.glsl", &format!("{GLSL} {unused}")), expected);
}

#[test]
fn unused_wgsl_changes_nothing() {
    let names = names_in("a.wgsl", WGSL);
    let members: String = names.iter().map(|name| format!("{name}: f32, ")).collect();
    let locals: String = names.iter().map(|name| format!("let {name} = 1.0; _ = {name}; ")).collect();
    let with_unused = format!("{WGSL} struct Unused {{ {members} }} fn unused() {{ {locals} }}");
    assert_eq!(fingerprint("a.wgsl", &with_unused), fingerprint("a.wgsl", WGSL));
    let textures = |text| read("a.wgsl", text).outline.textures.len();
    assert_eq!(textures(&with_unused), textures(WGSL));
}

#[test]
fn a_rename_changes_nothing() {
    for (name, text) in [("a.glsl", GLSL), ("a.wgsl", WGSL)] {
        for prefix in ["tex", "pack", "inverse", "texture_", "wp_"] {
            assert_eq!(fingerprint(name, &renamed(name, text, prefix)), fingerprint(name, text), "{name}: {prefix}");
        }
    }
}

/// The mutation tests tell a panic of ours from one of naga's by this note.
#[test]
fn a_panic_becomes_an_error_that_names_its_place() {
    let fault = super::contained(|| panic!("surprise")).unwrap_err();
    assert!(fault.notes[0].starts_with("it panicked at src") && fault.notes[0].ends_with("surprise"), "{fault}");
}
