use std::path::Path;

use super::{Editing, IMAGE, editing, glsl, wgsl};
use crate::language::{Analyzer, recolor, swatches_in};

#[test]
fn a_hover_has_the_declaration_and_its_comment() {
    let hover =
        glsl("// Makes 잡음.\nfloat noise(in vec2 p) { }\nfloat noise(vec3 p) { }\nfloat a = noi‸se(vec2(1));").hover();
    assert_eq!((&*hover.code, &*hover.about), ("float noise(in vec2 p)\nfloat noise(vec3 p)", "Makes 잡음."));
    assert_eq!(
        glsl("uniform float a, speed = 2.0; // 0..10\nfloat b = ‸speed;").hover().code,
        "uniform float speed = 2.0"
    );
    assert_eq!(glsl("#define SQ(x) x*x\nfloat b = SQ‸(2.);").hover().code, "#define SQ(x) x*x");
    assert_eq!(wgsl("fn f(p: vec2f) { let u‸v = p / iResolution.xy; }").hover().code, "let uv: vec2f");
    assert_eq!(glsl("vec2 a = iMouse.z‸w;").hover().code, "vec2");
    assert!(glsl("uniform float ‸u_time;").hover().about.starts_with("Another name for `iTime`"));
}

#[test]
fn a_built_in_has_its_type_and_its_line() {
    let hover = wgsl("const a = iRes‸olution;").hover();
    assert!(hover.code == "iResolution: vec3f" && hover.about.contains("width"), "{hover:?}");
    let hover = glsl("float a = ‸mix(1., 2., .5);").hover();
    assert!(hover.code.starts_with("T mix(") && hover.about.contains("`T` is a float"), "{hover:?}");
    let hover = editing(&[("a.glsl", "o += FC.x / ‸r.y;")]).hover();
    assert!(hover.code == "uniform vec2 r" && hover.about.contains("width"), "{hover:?}");

    let cube = "void mainCubemap(out vec4 c, vec2 p, vec3 o, vec3 d) { c = vec4(1); }";
    let image = "void mainImage(out vec4 c, vec2 p) { c = texture(iChan‸nel1, vec3(1)); }";
    let hover =
        editing(&[("image.glsl", image), ("sky.glsl", cube), ("sketch.toml", "inputs.iChannel1 = 'sky'")]).hover();
    assert!(hover.code == "samplerCube iChannel1" && hover.about.starts_with("Reads the pass `sky`."), "{hover:?}");

    let hover =
        editing(&[("sketch.toml", "[pass.image.inputs]\na = { wr‸ap = 'repeat' }"), ("image.glsl", IMAGE)]).hover();
    assert!(hover.code == "wrap: text" && hover.about.contains("edges"), "{hover:?}");
}

/// Returns the active overload, and the parameter that the cursor is in.
fn call(editing: Editing) -> Option<(String, String)> {
    let found = Analyzer::default().signatures(&editing.request, &editing.path, editing.offset)?;
    let active = &found.overloads[found.active];
    Some((active.label.clone(), active.label[active.parameters[found.argument].clone()].into()))
}

#[test]
fn a_signature_follows_the_argument() {
    let parameter = |editing| call(editing).map(|(_, parameter)| parameter).unwrap_or_default();
    assert_eq!(parameter(glsl("void f() { smoothstep(0., max(1., 2.), (1. + ‸")), "T x");
    assert_eq!(call(glsl("void f() { atan(1., ‸); }")).unwrap().0, "T atan(T y, T x)");
    assert_eq!(parameter(glsl("#define M(a, b) a\nfloat x = M(1., ‸")), "b");
    assert_eq!(parameter(glsl("struct S { int a; vec2 b; };\nS s = S(1, ‸")), "vec2 b");
    assert_eq!(parameter(wgsl("fn g(a: array<f32, 2>, b: u32) {}\nfn f() { g(x, ‸")), "b: u32");
    assert_eq!(parameter(wgsl("fn f() { vec3<f32>(1, ‸")), "y");
    assert_eq!(parameter(glsl("void f() { sin(1.); ‸")), "");
}

#[test]
fn colours_have_swatches_and_directions_do_not() {
    let found = |name: &str, text: &'static str| -> Vec<&str> {
        swatches_in(Path::new(name), text).into_iter().map(|swatch| &text[swatch.bytes]).collect()
    };
    let code =
        "sky = vec3(.2, 0.4, 1);\nup = vec3(0, 1, 0);\ncol = vec4f(1, 0, 0, 1);\nivec3(.5, .5, .5); vec3(2, .5, 0)";
    assert_eq!(found("a.glsl", code), ["vec3(.2, 0.4, 1)", "vec4f(1, 0, 0, 1)"]);
    assert_eq!(
        found("sketch.toml", "a = '#ff8000' # c\nstart = [1, 1, 1, 1]\nposition = [0, 0, 0.5]"),
        ["#ff8000", "[1, 1, 1, 1]"]
    );
    assert_eq!(recolor("vec3(.2, 0.4, 1)", [1.0, 0.5, 0.12345, 1.0]), "vec3(1.0, 0.5, 0.123)");
    assert_eq!(recolor("#ff8000", [0.0, 0.5, 1.0, 1.0]), "#0080ff");

    assert_eq!(glsl("vec3 a = vec3(0, ‸1, 0);").hover().color, Some([0.0, 1.0, 0.0, 1.0]));
    assert_eq!(glsl("const vec3 SKY = vec3(.5, .25, 1);\nvec3 a = S‸KY;").hover().color, Some([0.5, 0.25, 1.0, 1.0]));
}

#[test]
fn an_outline_lists_a_files_own_declarations() {
    let names = |editing: Editing| {
        let items = Analyzer::default().outline(&editing.request, &editing.path);
        let names = items.iter().map(|item| {
            let children: String = item.children.iter().map(|child| format!(".{}", child.name)).collect();
            format!("{}{children}", item.name)
        });
        names.collect::<Vec<_>>().join(" ")
    };
    let text = "#define A 1\nstruct S { int a, b; };\nuniform float u;\nfloat f() { float local = sin(;\nfloat g() { }";
    assert_eq!(names(editing(&[("image.glsl", text), ("common.glsl", "float other;")])), "A S.a.b u f g");
    assert_eq!(names(wgsl("struct S { a: f32 }\nvar t: tex\nfn f() { let a = (\nfn g() {}")), "S.a t f g");
    assert_eq!(
        names(editing(&[("sketch.toml", "rate = 1\n[pass.image]\nscale = 1\nb = { c = 1 }")])),
        "rate pass.image.scale.b"
    );
}
