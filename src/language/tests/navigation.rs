use super::{IMAGE, editing, glsl, wgsl};

#[test]
fn a_definition_is_found_through_includes_and_macros() {
    let library = "#define HASH(p) hash(p)\nfloat hash(float p) { }\nfloat hash(vec2 p);\nfloat hash(vec2 p) { }";
    let with = |image: &str| {
        editing(&[("image.glsl", &format!("#include \"lib.glsl\"\n{image}")), ("lib.glsl", library)]).definition()
    };
    assert_eq!(with("float a = ha‸sh(vec2(1));"), "lib.glsl:4:hash");
    assert_eq!(with("float a = ha‸sh(1.);"), "lib.glsl:2:hash");
    assert_eq!(with("float a = HA‸SH(1.);"), "lib.glsl:1:HASH");
    assert_eq!(with("float b;\nfloat a = HASH(‸b);"), "image.glsl:2:b");
    assert_eq!(with("#define UNUSED ha‸sh"), "lib.glsl:4:hash");
    assert_eq!(editing(&[("image.glsl", "#include \"l‸ib.glsl\""), ("lib.glsl", "")]).definition(), "lib.glsl:1:");
    assert_eq!(glsl("#if 1\n#define N 1\n#else\n#define N 2\n#endif\nint a = ‸N;").definition(), "image.glsl:2:N");
    assert_eq!(wgsl("fn f(s: S) { _ = s.‸b; }\nstruct S {\n a: f32,\n b: f32 }").definition(), "image.wgsl:4:b");
}

#[test]
fn a_texture_leads_to_its_pass() {
    let blur = ("blur.wgsl", "\nfn mainImage(p: vec2f) -> vec4f { return vec4f(); }");
    let image = "uniform sampler2D blur;\nvoid mainImage(out vec4 c, vec2 p) { c = texture(bl‸ur, p); }";
    assert_eq!(editing(&[("image.glsl", image), blur]).definition(), "blur.wgsl:2:mainImage");
    let wired = ("sketch.toml", "[inputs]\niChannel0 = \"blur\"");
    let image = "void mainImage(out vec4 c, vec2 p) { c = texture(iCh‸annel0, p); }";
    assert_eq!(editing(&[("image.glsl", image), blur, wired]).definition(), "blur.wgsl:2:mainImage");
    assert_eq!(editing(&[("sketch.toml", "[pass.bl‸ur]"), blur]).definition(), "blur.wgsl:2:mainImage");
}

#[test]
fn references_go_by_scope_and_not_by_spelling() {
    let text = "float ‸a;\nstruct S { float a; };\nvoid f(S s) { s.a = a;\n float a; a = 1.; }\n#if 0\nfloat g() { return a; }\n#endif";
    assert_eq!(glsl(text).references(), ["image.glsl:1:a", "image.glsl:3:a", "image.glsl:6:a"]);
    let text = "struct S { float ‸size; };\nstruct R { float size; };\nvoid f(S s, R r) {\n s.size;\n r.size; }";
    assert_eq!(glsl(text).references(), ["image.glsl:1:size", "image.glsl:4:size"]);
}

#[test]
fn a_rename_reaches_every_pass_and_the_settings() {
    let mut sketch = editing(&[
        ("common.glsl", "float wave(float x) { return x; }"),
        ("blur.glsl", "void mainImage(out vec4 c, vec2 p) { c.x = wave(1.); float wave; }"),
        ("image.glsl", "#define W wave(2.)\nvoid mainImage(out vec4 c, vec2 p) { c.x = wa‸ve(W); }"),
    ]);
    let renamed = sketch.renamed("ripple").unwrap();
    assert_eq!((renamed.matches("ripple").count(), renamed.matches("float wave;").count()), (4, 1), "{renamed}");

    let files = |settings| {
        editing(&[
            ("sketch.toml", settings),
            ("blur.wgsl", "override glow: f32 = 1;\nfn mainImage(p: vec2f) -> vec4f { return vec4f(glow); }"),
            ("image.glsl", "uniform float glow;\nvoid mainImage(out vec4 c, vec2 p) { c.x = glow; }"),
        ])
    };
    let mut sketch = files("[params]\ngl‸ow = 2 # glow\n[controls]\n\"glow/0\" = \"cc 1 7\"");
    let renamed = sketch.renamed("shine").unwrap();
    assert_eq!((renamed.matches("shine").count(), renamed.matches("glow").count()), (6, 1), "{renamed}");
    assert_eq!(sketch.diagnostics(), []);
}

#[test]
fn a_local_that_a_shared_macro_names_is_renamed_in_every_pass() {
    let pass = "void mainImage(out vec4 c, vec2 p) { vec2 size = p; c.xy = HALF; }";
    let image = pass.replace("size", "si‸ze");
    let mut sketch = editing(&[("image.glsl", &image), ("blur.glsl", pass), ("common.glsl", "#define HALF size / 2.")]);
    assert_eq!(sketch.renamed("sides").unwrap().matches("sides").count(), 3);
    assert_eq!(sketch.diagnostics(), []);
}

#[test]
fn a_wired_texture_takes_its_sampler_along() {
    let image = "var pa‸per: texture_2d<f32>;\nfn mainImage(p: vec2f) -> vec4f { return textureSample(paper, paperSampler, p); }";
    let mut sketch = editing(&[("image.wgsl", image), ("blur.glsl", IMAGE), ("sketch.toml", "inputs.paper = 'blur'")]);
    assert!(!sketch.renamed("sheet").unwrap().contains("paper"));
    assert_eq!(sketch.diagnostics(), []);
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let refusal =
        |text: &str, name: &str| editing(&[("image.glsl", text), ("blur.glsl", IMAGE)]).renamed(name).unwrap_err();
    assert!(refusal("void f() { float ‸a = 1.; { float b = a; } }", "b").contains("in use already"));
    assert!(refusal("void f() { float ‸a = 1.; a = iTime; }", "iTime").contains("in use already"));
    assert!(refusal("float ‸a;", "vec3").contains("cannot be a name"));
    assert!(refusal("float ‸a;", "2b").contains("cannot be a name"));
    assert!(refusal("float a = iT‸ime;", "b").contains("does not declare"));
    assert!(refusal("void main‸Image(out vec4 c, vec2 p) {}", "b").contains("entry point"));
    assert!(refusal("uniform float u_‸time;", "b").contains("feeds it"));
    assert!(refusal("uniform float ‸speed;", "time").contains("feeds it"));
    assert!(refusal("uniform sampler2D bl‸ur;", "b").contains("what the texture reads"));
    assert_eq!(glsl("void f() { float ‸a; }\nvoid g() { float b; }").renamed("b").unwrap().matches('b').count(), 2);
}

#[test]
fn a_gallerys_other_shaders_are_left_alone() {
    let text = "uniform float speed;\nvoid mainImage(out vec4 c, vec2 p) { c.x = speed; }";
    let mut gallery = editing(&[("a.glsl", &text.replacen("speed", "sp‸eed", 1)), ("b.glsl", text)]);
    assert_eq!(gallery.renamed("pace").unwrap(), text.replace("speed", "pace"));
}
