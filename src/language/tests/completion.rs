use super::{IMAGE, editing, glsl, wgsl};

#[test]
fn names_are_offered_only_where_they_are_in_scope() {
    let text = "float early;\nfloat f(float arg) { float gone; }\nvoid mainImage(out vec4 c, vec2 p) {
        for (int i = 0; i < 2; i++) { float inner; }
        for (int j = 0; j < 2; j++) { float near; ‸ float after; }\n}\nfloat late;";
    glsl(text).offers("early f c p j near iTime sin vec3 for gl_FragCoord", "arg gone i inner after late gl_Position");
    assert_eq!(glsl(text).labels()[..2], ["near", "j"]);

    let text = "fn f(arg: f32) { let gone = 1; }\nfn mainImage(p: vec2f) -> vec4f {
        for (var i = 0; i < 2; i++) { let inner = 1; }\n let near = 1; ‸ let after = 1; }\nconst late = 1;";
    wgsl(text).offers("f p near late iTime textureSample vec3f iPrevSampler", "arg gone i inner after texture");
}

#[test]
fn names_come_through_includes_and_the_common_file() {
    let image = "#include \"lib/a.glsl\"\nvoid mainImage(out vec4 c, vec2 p) { c = my‸";
    let files = [
        ("image.glsl", image),
        ("common.glsl", "#define MY_PI 3.\nfloat myTau;"),
        ("lib/a.glsl", "float myNoise(vec2 p) {}"),
    ];
    assert_eq!(editing(&files).labels(), ["myNoise", "myTau", "MY_PI"]);

    let image = format!("uniform float mine;\n#include \"lib/a.glsl\"\n{IMAGE}");
    editing(&[("image.glsl", &image), ("lib/a.glsl", "float f() { return mi‸ }")]).offers("mine mix", "");
}

#[test]
fn members_follow_the_type_in_half_typed_code() {
    let head = "struct Hit { float t; vec2 uv; };\nHit trace(vec3 o) { }\nHit hits[2];\n#define SQ(x) ((x) * (x))\n";
    let in_main =
        |body: &str| glsl(&format!("{head}void mainImage(out vec4 c, vec2 p) {{\n{body}\n}}\nfloat other() {{ }}"));
    for body in
        ["trace(c.xyz).‸", "float a = sin(hits[1].‸", "Hit h = hits[0]\n float b = h.‸\n float d;", "c = SQ(hits[0].‸"]
    {
        assert_eq!(in_main(body).labels(), ["t", "uv"], "{body}");
    }
    in_main("hits[0].uv.‸").offers("x y xy r rg", "z xyz");
    in_main("if (true) (mat3(1) * c.rgb).‸").offers("z xyz", "w");
    in_main("texture(iChannel0, c.xyz).‸").offers("rgba", "");
    assert_eq!(in_main("iResolution.zy‸").labels(), ["zy", "zyx", "zyy", "zyz"]);
    assert_eq!(in_main("hits.‸").labels(), ["length"]);
    assert_eq!(in_main("float a = 1.‸").labels(), [""; 0]);
}

#[test]
fn wgsl_types_are_inferred() {
    let head = "struct Agent { at: vec2f, @align(16) age: u32 }\nalias Agents = array<Agent>;
        var<storage> agents: Agents;\nfn pick(i: u32) -> Agent { }\n";
    let in_main = |body: &str| wgsl(&format!("{head}fn mainImage(p: vec2f) -> vec4f {{\n{body}\nfn other() {{ }}"));
    for body in ["let a = agents[3]; a.‸", "let b = sin(pick(1u).‸", "let a = &agents[0]; (*a).‸"] {
        assert_eq!(in_main(body).labels(), ["at", "age"], "{body}");
    }
    let detail =
        |body: &str| in_main(body).completions().into_iter().next().map(|item| item.detail).unwrap_or_default();
    assert_eq!(detail("let size = textureDimensions(iPrev); size.yx‸"), "vec2u");
    assert_eq!(detail("let m = mat3x3f(); let v = 2 * mix(vec3(0), vec3(1), p.x) * m; v.zzz‸"), "vec3f");
    assert_eq!(detail("vec3<i32>(1).z‸"), "i32");
    assert_eq!(detail("let v = p / iResolution.xy; v.z‸"), "");
}

#[test]
fn a_declaration_is_offered_what_would_feed_it() {
    let others = [("blur.glsl", IMAGE), ("lib.glsl", "float f();"), ("paper.png", "")];
    let with = |name, text| editing(&[&[(name, text)], &others[..]].concat());
    with("image.glsl", "uniform sampler2D ‸").offers("blur paper", "lib sin u_time");
    with("image.glsl", "uniform sampler2D blur, ‸").offers("paper", "blur");
    with("image.wgsl", "var ‸").offers("blur paper", "sin");
    with("image.glsl", "uniform float ‸").offers("u_time", "blur u_resolution");
    assert_eq!(with("image.glsl", "void f() { float s‸").labels(), [""; 0]);
    with("image.glsl", "#include \"‸").offers("lib.glsl", "paper.png image.glsl");
}

#[test]
fn a_hosts_names_are_offered_and_its_workings_are_not() {
    let isf = "/*{ \"INPUTS\": [{ \"NAME\": \"level\", \"TYPE\": \"float\" }] }*/\nvoid main() { ‸ }";
    editing(&[("a.fs", isf)]).offers("RENDERSIZE IMG_PIXEL level", "wetpaint_feed_TIME FC");
    editing(&[("a.glsl", "o.rgb += hsv(FC.x / r.y, 1., ‸")]).offers("FC rotate2D t", "RENDERSIZE wetpaint_hash");
    let toy = "@compute @workgroup_size(8) fn f() { textureStore(screen, time.‸ }";
    editing(&[("a.wgsl", toy)]).offers("elapsed frame", "");
    editing(&[("a.glsl", "uniform float fGlobalTime;\nuniform sampler1D ‸\nvoid main() {}")]).offers("texFFT", "");
}

#[test]
fn comments_get_nothing_and_attributes_get_their_own() {
    assert!(glsl("// 물감 🎨 si‸").labels().is_empty() && glsl("/* a */ /* si‸").labels().is_empty());
    glsl("/* 물감 🎨 */ float a = si‸").offers("sin", "");
    wgsl("@‸").offers("compute", "sin");
    wgsl("var a: texture_storage_2d<‸").offers("rgba16float r32uint", "sin");
    wgsl("var<‸").offers("uniform storage", "sin read");
    wgsl("var<storage, ‸").offers("read_write", "uniform");
    wgsl("struct Agent { at: vec2f }\nvar<storage> all: array<‸").offers("Agent vec3f", "sin iTime");
    wgsl("fn f(a: f32) -> ‸").offers("f32", "a sin");
    glsl("layout(‸").offers("location", "sin");
    wgsl("fn f(@builtin(‸").offers("position", "sin");
    glsl("#if 1\n#include \"gone.glsl\"\nfloat kept;\n#de‸").offers("define", "");
    glsl("#if 1\n#include \"gone.glsl\"\nfloat kept;\nfloat a = ke‸ /* open").offers("kept", "");
}

#[test]
fn settings_offer_their_keys_and_values() {
    let image = format!("uniform float glow; uniform float u_time; uniform sampler2D paper;\n{IMAGE}");
    let settings = |text: &str| editing(&[("sketch.toml", text), ("image.glsl", &image), ("blur.glsl", IMAGE)]);
    settings("rate = 60\n‸").offers("host order", "rate scale");
    settings("[‸").offers("pass trail", "rate");
    settings("[pass.‸").offers("image blur", "scale");
    settings("[pass.image]\nbad key\nsc‸\n[trail]").offers("scale", "");
    settings("[pass.image]\nblend = ‸").offers("\"add\"", "true");
    settings("[pass.image]\nblend = \"‸\"").offers("add alpha", "");
    settings("[pass.image]\ndepth = ‸").offers("true false", "");
    settings("[pass.image.inputs]\n‸").offers("paper iChannel0", "glow");
    settings("[inputs]\npaper = { source = \"‸").offers("blur iTrail", "");
    settings("[inputs]\npaper = { source = \"blur\", ‸").offers("wrap", "source");
    settings("[[text.title.line]]\nalign = \"‸").offers("left", "");
    settings("order = [\"blur\", \"‸").offers("image", "");
    settings("[follow]\nglow = \"‸").offers("low beat", "");
    settings("[params]\n‸").offers("glow", "u_time paper");
    assert!(settings("# ra‸").labels().is_empty());
}
