//! Tests of the WGSL front end.

use super::*;
use crate::shader::instrument::Instrument;
use crate::shader::testing::{assert_scopes, compile, compile_files, options, read, tidy};

fn in_main(statements: &str) -> String {
    format!("fn mainImage(p: vec2f) -> vec4f {{\n    {statements}\n}}\n")
}

/// Returns `text` and what naga is given for it, after checking that naga can read that.
fn rewritten(text: &str, options: &Options) -> String {
    let unit = read("a.wgsl", text).unit;
    let input = rewrite(&unit, &analyse(&unit.tokens), options, &BTreeSet::new()).unwrap();
    naga::front::wgsl::parse_str(&input.generated.text).unwrap();
    let variables: Vec<_> = input.variables.iter().map(|variable| variable.name.as_str()).collect();
    format!("{text}\n-- variables: {}\n{}", variables.join(", "), tidy(&input.generated.text))
}

/// In this text, `name@3` uses what line 3 declares, and `name?` is free.
#[test]
fn names_resolve_by_scope() {
    assert_scopes(
        "a.wgsl",
        "struct S { @size(k@8) iTime: f32?, }
        fn f(@builtin(position) k: array?<S@1, k@8>) -> f32? { return k@2[0].iTime + iTime?; }
        fn g() { _ = k@8;
            let k = k@8;
            for (var k = k@4; k@5 < 2; k@5++) { { let k = 1; } _ = k@5; }
            switch k@4 { case later@8: { } default: { } }
            loop { const k = 1; continuing { break if k@7 > 0; } } _ = k@4; }
        const k = 16; const later = 1; const_assert k@8 > 0;",
    );
}

#[test]
fn uniforms_and_overrides_become_private_variables() {
    let text = "@id(1) override gain = 2.0; override twice: f32 = 2.0 * gain; override unset: i32; override x = 4u;
override side = 8u; const SIZE = vec2u(1); var<private> start = vec2f(gain).x;
@group(0) @binding(0) var<uniform> tint: vec3f; var<workgroup> cells: array<f32, side>;
@compute @workgroup_size(side, SIZE.x) fn main() {}";
    insta::assert_snapshot!(rewritten(text, &options(Entry::Compute)));
}

#[test]
fn built_ins_are_declared_only_where_they_are_free() {
    let text = "alias Picture = texture_2d<f32>; var paper: Picture; struct Globals { iFrame: i32 }
diagnostic(off, derivative_uniformity); enable subgroups;
fn mainImage(iMouse: vec2f) -> vec4f { let iAudio = iMouse * iTime; return textureSample(paper, paperSampler, iAudio); }";
    insta::assert_snapshot!(rewritten(text, &options(Entry::MainImage)));
}

#[test]
fn an_instrument_gets_a_copy_of_each_local_but_a_pointer() {
    let text = "fn f(p: ptr<function, vec2f>) { let q = p; let r = (q); let x = p.x; let s = &(*p); }
fn g(p: f32) { let q = p; for (var i = 0; i < 2; i++) { const k = 1; } }";
    let traced = Options { instrument: Some(Instrument::Trace), ..options(Entry::Main) };
    insta::assert_snapshot!(rewritten(text, &traced));
}

#[test]
fn the_outline_goes_by_scope() {
    let text = "struct texture_info { iAudio: f32 } var<uniform> info: texture_info; // about
        alias Canvas = texture_storage_2d<rgba8unorm, write>; var canvas: Canvas; var paper: texture_2d<f32>;
        var<storage> cells: array<u32>; var<storage, read_write> spare: u32; var near: sampler;
        @compute @workgroup_size(1) fn draw() { let spare = cells[0]; let iWebcam = spare; _ = canvas; _ = iPrev; }";
    let outline = read("a.wgsl", text).outline;
    assert_eq!(outline.kernels, ["draw"]);
    assert_eq!(Vec::from_iter(outline.textures.iter().map(|(name, _)| name)), ["paper", "iPrev"]);
    let stores = Vec::from_iter(outline.stores.iter().map(|it| (&*it.name, it.is_writable)));
    assert_eq!(stores, [("canvas", true), ("cells", false)]);
    assert_eq!(Vec::from_iter(outline.uniforms.iter().map(|it| (&*it.name, &*it.comment))), [("info", "about")]);
}

#[test]
fn errors_are_in_the_authors_words() {
    let alone = [
        in_main("return vec4f(iTme);"),
        in_main("let a = 1.0\n    return vec4f(a);"),
        in_main("if p.x > 0 {"),
        in_main("var v = p;\n    v.xx = p;\n    return v.xyxy;"),
        "override side: u32;\n@compute @workgroup_size(side) fn main() {}".into(),
        "fn mainImage() -> vec4f { return vec4f(); }".into(),
    ];
    let mut errors = Vec::from_iter(alone.iter().map(|text| compile("image.wgsl", text).unwrap_err().to_string()));
    let image = format!("const PI = 3.0;\n{}", in_main("return vec4f(PI);"));
    errors.push(compile_files(&[("image.wgsl", &image), ("common.wgsl", "const PI = 3.1;")]).unwrap_err().to_string());
    insta::assert_snapshot!(errors.join("\n\n"));
}
