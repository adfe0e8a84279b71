//! Tests of the GLSL front end as a whole.

use naga::ShaderStage;

use super::types::ValueType;
use super::typing::Typer;
use super::{syntax, variables};
use crate::shader::Entry;
use crate::shader::testing::{compile, compile_files, options, read};

fn in_main(statements: &str) -> String {
    format!("// 주석\nvoid mainImage(out vec4 c, in vec2 p) {{\n    {statements}\n}}\n")
}

#[test]
fn expressions_have_the_types_that_glsl_gives_them() {
    let text = "struct Hit { vec3 at[2]; }; Hit hit; mat2x3 m; ivec2 i; uniform usampler3D cells;
        float f(float x) { return x; } vec2 f(ivec2 x) { return vec2(x); }
        float a1 = 1 + .5, a2 = hit.at[1].x, a3 = f(1), a4 = i.x > 0 ? 1 : i.y > 0 ? 2 : 1e3, a5 = iChannelTime[0];
        int b1 = 0xfe << 1u, b2 = hit.at.length(), b3 = max(-i[0]++, 2);
        uint c1 = 1 + 1u, c2 = texelFetch(cells, ivec3(0), 0).x;
        bool d1 = 1.0 + 2.0 < 3.0, d2 = !any(isnan(m[0]));
        vec2 e1 = vec3(1) * m, e2 = f(i * 2), e3 = (1, e1 += 2.0), e4 = mix(i, e1, 1), e5 = gl_FragCoord.xy;
        vec3 g1 = 1.0 + m * e1, g2 = Hit[](hit)[0].at[0], g3 = texture2D(iChannel0, e1).rgb;
        mat3 h1 = m * transpose(m), h2 = outerProduct(g1, g1) / 2.0;";
    let tokens = read("a.glsl", text).unit.tokens;
    let syntax = syntax::parse(&tokens);
    let offered = variables::offered(ShaderStage::Fragment, &options(Entry::Main));
    let mut typer = Typer::new(&tokens, &syntax, &offered);
    let mut checked = 0;
    for declaration in syntax.globals() {
        for declarator in &declaration.declarators {
            let Some(initialiser) = declarator.initialiser.clone() else { continue };
            let declared = ValueType::named(&tokens[declaration.ty.specifier.start].text);
            assert_eq!(typer.expression(initialiser), declared, "{}", tokens[declarator.name].text);
            checked += 1;
        }
    }
    assert_eq!(checked, 22);
}

#[test]
fn valid_code_compiles_whatever_its_names() {
    let cases = [
        ("", "precise float x = p.x; precise x;"),
        ("", "vec2 main = p;"),
        ("void main() {}", ""),
        ("", "c.x = dFdxFine(p.x);"),
        ("float f(float a, float b) { return a; } float f(int a, float b) { return b; }", "c.x = f(1, 2);"),
        (
            "layout(rgba8) readonly uniform image2D paper; int imageSize(int n) { return n; }",
            "c.xy = imageSize(paper);",
        ),
        ("const float STEPS[2] = { 1.0, 2.0 };", ""),
        ("float one() { return 1.0; } float start = one();", ""),
        ("uniform isampler3D spare[2];", "float spare = p.x; c.x = spare;"),
        ("struct Pair { float a, b; }; Pair mix(Pair a, Pair b, float t) { return a; }", "c.x = mix(0, 1, p.x);"),
        ("float sin(vec2 a, vec2 b) { return 0.0; } const int N = int(sin(2.0) * 4.0); float list[N];", ""),
        ("float max(float a, float b) { return a; } const vec2 BIG = max(vec2(1), vec2(2));", ""),
        ("float sqrt(float x) { return x; } float abs(float x) { return x; }", "c.xy = sqrt(abs(p));"),
        ("vec2 round(vec2 v, float by) { return round(v / by) * by; }", "c.xy = round(p, 2);"),
        ("mat2 inverse(mat2 m) { return m; } const mat2 M = inverse(mat2(1));", "c.xyz = inverse(mat3(p.x))[0];"),
        ("float early(float x) { return tanh(x); } float tanh(float x) { return early(x); }", "c.x = tanh(p.x);"),
        ("float max(float a, float b) { return a; } const float ROOT = sqrt(2.0); uniform float r = log(2.0);", ""),
        ("struct packet { int n; }; const packet P = packet(2); float list[P.n];", ""),
        ("const float n = determinant(mat2(1));", "const int n = 2; const int m = n; float list[m];"),
        ("struct Ray { float t; }; const int N = 2; void f(out Ray Ray, out float a[N], int N) {}", ""),
        ("struct Ray { float t; };", "for (int i = 0; i < 2; i++) { Ray Ray; c.x += Ray.t; }"),
        ("buffer Cells { float cells[]; };", "float shared = cells[0], image2D = shared; c.x = image2D;"),
        ("layout(std140) uniform; uniform Light { layout(row_major) mat2 turn; } light;", "c.xy = light.turn * p;"),
        ("float early() { return iTime; } uniform float iTime;", "c.x = early() + iTime;"),
    ];
    for (globals, statements) in cases {
        let source = read("a.glsl", &format!("#version 300 es\n{globals}\n{}", in_main(statements)));
        let code = crate::shader::Code { options: options(Entry::MainImage), ..crate::shader::testing::code(source) };
        if let Err(fault) = code.compile() {
            panic!("{globals} {statements}\n{fault}");
        }
    }
}

#[test]
fn an_entry_point_is_a_function_with_a_body_or_a_half_typed_one() {
    let entries = |text: &str| Vec::from_iter(read("a.glsl", text).outline.entries);
    assert_eq!(entries(&in_main("vec2 main, mainSound;")), [Entry::MainImage]);
    assert_eq!(entries("void mainImage(out vec4, vec2); vec2 mainSound(float t) {}"), [Entry::MainSound]);
    assert_eq!(entries("float f() { void mainImage(out vec4 c"), [Entry::MainImage]);
    assert_eq!(entries("layout(local_size_x = 8) in; void main() {}"), [Entry::Compute]);
}

#[test]
fn the_outline_goes_by_scope() {
    let text = "uniform sampler2D paper; uniform Light { float glow; }; // 0..2
        uniform float speed = 2.0; // fast
        readonly buffer Cells { int a, b; }; buffer Spare { int spare; }; struct S { int iAudio; };
        void main() { int spare = a + b, iWebcam = spare; texture(iPrev, vec2(iWebcam)); }";
    let outline = read("a.glsl", text).outline;
    assert_eq!(Vec::from_iter(outline.textures.iter().map(|(name, _)| name)), ["paper", "iPrev"]);
    assert_eq!(Vec::from_iter(outline.stores.iter().map(|it| (&*it.name, it.is_writable))), [("Cells", false)]);
    let uniforms = Vec::from_iter(outline.uniforms.iter().map(|it| (&*it.name, &*it.comment, it.has_default)));
    assert_eq!(uniforms, [("glow", "0..2", false), ("speed", "fast", true)]);
}

#[test]
fn errors_are_in_the_authors_words() {
    let alone = [
        in_main("c = vec4(iTme);"),
        in_main("float a = 1.0\n    c = vec4(a);"),
        in_main("c = vec3(p, 0) + p;"),
        in_main("c = shade(p,\n        1.0);"),
        in_main("if (p.x > 0.0) {"),
        in_main("float 값;"),
        in_main("float a; { float a; }\n    int a;"),
        in_main("float list[2] = { 1.0, 2.0 }; c = nope;"),
        format!("#define WAVE(x) sine(x)\n{}", in_main("c = vec4(WAVE(p.x));")),
        format!("float later(float x);\n{}", in_main("c = vec4(later(p.x));")),
        format!("uniform float glow = iTime;\n{}", in_main("")),
        "void mainImage(out vec4 c) {}".into(),
    ];
    let mut errors = Vec::from_iter(alone.iter().map(|text| compile("image.glsl", text).unwrap_err().to_string()));
    for declaration in ["uniform float time;", "float half_of(float x) { return x / 2.0; }"] {
        let common = format!("float half_of(int x) {{ return 0.0; }}\n{declaration}");
        let files = [("image.glsl", &*format!("{declaration}\n{}", in_main(""))), ("common.glsl", &common)];
        errors.push(compile_files(&files).unwrap_err().to_string());
    }
    insta::assert_snapshot!(errors.join("\n\n"));
}
