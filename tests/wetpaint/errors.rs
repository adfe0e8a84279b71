//! The whole text of errors that need a sketch around the shader. `INSTA_UPDATE=always cargo test` writes the snapshots again.

use crate::support::*;

fn snapshot(name: &str, sketches: &[&[(&str, &str)]]) {
    let texts: Vec<String> = sketches.iter().map(|files| Folder::new(files).faults()).collect();
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, { insta::assert_snapshot!(name, texts.join("\n\n")) });
}

#[test]
fn glsl_errors() {
    snapshot(
        "glsl",
        &[
            &[("image.glsl", "float helper() { return 1.0; }")],
            &[("common.glsl", "\nconst float A = b;"), ("a.glsl", &glsl("A")), ("image.glsl", &reading("a", "A"))],
            &[
                ("image.glsl", &("#include \"lib/a.glsl\"\n".to_owned() + &glsl("0"))),
                ("lib/a.glsl", "#include \"b.glsl\""),
                ("lib/b.glsl", "\n\nfloat f() { return /* 값 */ nope; }"),
            ],
            &[
                ("image.vert", "attribute vec3 speed;\nvoid main() { gl_Position = vec4(speed, 1); }"),
                ("image.frag", "void main() {}"),
            ],
        ],
    );
}

#[test]
fn wgsl_errors() {
    let in_main = |body: &str| format!("fn mainImage(p: vec2f) -> vec4f {{\n    {body}\n}}\n");
    snapshot(
        "wgsl",
        &[
            &[("image.wgsl", &in_main("let a = iTime + iFrame;\n    return vec4f(a);"))],
            &[("image.wgsl", &in_main("var a = 1.0;\n    a = p;\n    return vec4f(a);"))],
            &[("image.wgsl", &in_main("return p;"))],
            &[
                ("image.wgsl", &("#include \"lib.wgsl\"\n".to_owned() + &wgsl("f()"))),
                ("lib.wgsl", "\nfn f() -> f32 {\n    return sine(1.0);\n}"),
            ],
        ],
    );
}

#[test]
fn a_missing_include_is_named_with_its_line() {
    let missing = Folder::new(&[("image.wgsl", "\n#include \"gone.wgsl\"")]).faults();
    assert!(missing.contains("cannot read gone.wgsl") && missing.contains("image.wgsl:2:10"), "{missing}");
}

#[test]
fn settings_errors() {
    let source = "uniform vec2 size;\n".to_owned() + &reading("sign", "texture(iChannel0, size) + at(sign)");
    let with = |settings| [("image.glsl", source.as_str()), ("sketch.toml", settings)];
    snapshot(
        "settings",
        &[
            &with("[pass.image]\nstrat = [1, 1, 1, 1]"),
            &with("[pass.imgae]\nscale = 1"),
            &with("[pass.image]\nscale = -1"),
            &with("[pass.image]\nformat = \"float\""),
            &with("[inputs]\niChannel0 = { source = \"image\", warp = \"repeat\" }"),
            &with("[inputs]\niChannel0 = \"imag\""),
            &with("[params]\nsize = 3"),
            &with("rate = = 2"),
            &with("[[text.sign.line]]\ntext = \"\u{10fffd}\""),
            &[("image.glsl", &glsl("0")), ("image.wgsl", &wgsl("0"))],
        ],
    );
}
