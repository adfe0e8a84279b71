//! Names that mean several things, and names that mean nothing.

use crate::project::load::Request;
use crate::project::testing::*;

#[test]
fn a_store_or_a_built_in_wins_over_a_file_and_says_so() {
    let declarations = "uniform sampler2D heat, backbuffer;";
    let image = pass(declarations, "texture(heat, p) + texture(iPrev, p) + texture(backbuffer, p)");
    let folder = Folder::new(&[
        ("image.glsl", &image),
        ("sim.wgsl", &writer("heat")),
        ("heat.png", ""),
        ("iPrev.webp", ""),
        ("backbuffer.png", ""),
    ]);
    let program = load(&folder);
    assert_eq!(wire_of(&program, "heat"), "store heat");
    assert_eq!(wire_of(&program, "iPrev"), "pass image");
    assert_eq!(wire_of(&program, "backbuffer"), "image backbuffer.png");
    insta::assert_snapshot!(shown(&folder, &program.warnings));

    folder.write("sketch.toml", "[inputs]\nheat = 'heat.png'\niPrev = 'iPrev.webp'\nbackbuffer = 'backbuffer.png'");
    let program = load(&folder);
    assert_eq!(wire_of(&program, "heat"), "image heat.png");
    assert_eq!(shown(&folder, &program.warnings), "");
}

#[test]
fn a_pass_or_a_text_that_hides_a_store_or_a_built_in_is_named() {
    let folder = Folder::new(&[("image.glsl", &reader("heat")), ("sim.wgsl", &writer("heat"))]);
    folder.write("sketch.toml", "text.heat.line = [{ text = 'Hot' }]");
    assert!(warnings(&folder).contains("`heat` reads the text `heat`, and not the store `heat`"));
    folder.write("sketch.toml", "");
    folder.write("heat.glsl", pass("", "1"));
    assert!(warnings(&folder).contains("`heat` reads the pass `heat`, and not the store `heat`"));
    folder.write("heat.glsl", "float helper() { return 1.0; }");
    assert_eq!(wire_of(&load(&folder), "heat"), "store heat");

    let folder = Folder::new(&[("image.glsl", &pass("", "texture(iTrail, p)")), ("iTrail.glsl", &pass("", "1"))]);
    assert!(warnings(&folder).contains("`iTrail` reads the pass `iTrail`, and not the built-in `iTrail`"));
}

#[test]
fn only_a_storage_texture_competes_with_a_picture_in_either_language() {
    let glsl = |declaration: &str, statement: &str| {
        format!("layout(local_size_x = 1) in; {declaration} void main() {{ {statement} }}")
    };
    let wgsl_buffer =
        "var<storage, read_write> seeds: array<f32>; @compute @workgroup_size(1) fn f() { seeds[0] = 1; }";
    let glsl_buffer = glsl("buffer seeds { float values[]; };", "values[0] = 1.0;");
    let glsl_image = glsl("layout(rgba16f) writeonly uniform image2D seeds;", "imageStore(seeds, ivec2(0), vec4(1));");
    for (name, source, expected) in [
        ("sim.wgsl", wgsl_buffer, "image seeds.png"),
        ("sim.comp", &glsl_buffer, "image seeds.png"),
        ("sim.comp", &glsl_image, "store seeds"),
    ] {
        let folder = Folder::new(&[("image.glsl", &reader("seeds")), (name, source), ("seeds.png", "")]);
        assert_eq!(wire_of(&load(&folder), "seeds"), expected, "{source}");
    }
}

#[test]
fn a_compute_pass_named_after_its_store_hides_nothing() {
    let folder = Folder::new(&[("image.glsl", &reader("heat")), ("heat.wgsl", &writer("heat"))]);
    assert_eq!(warnings(&folder), "");
}

#[test]
fn what_names_alone_decide_is_listed() {
    let declarations = "uniform sampler2D paper, blur, uTrail; uniform float u_time; uniform vec2 u_resolution;";
    let color = "texture(paper, p) + texture(blur, p) + texture(uTrail, p) + texture(iAudio, p) + u_time";
    let folder = Folder::new(&[
        ("image.glsl", &pass(declarations, color)),
        ("blur.glsl", &pass("", "1")),
        ("blur.png", ""),
        ("paper.png", ""),
        ("paper.psd", ""),
        ("song.mp3", ""),
    ]);
    let program = load(&folder);
    assert_eq!(shown(&folder, &program.warnings), "");
    let text = shown(&folder, &program.inferences);
    let mut headlines: Vec<&str> = text.lines().filter(|line| line.starts_with("note")).collect();
    headlines.sort_unstable();
    insta::assert_snapshot!(headlines.join("\n"));
}

#[test]
fn a_file_that_has_the_name_and_cannot_be_read_is_named_with_the_formats_that_can() {
    let folder = Folder::new(&[("image.glsl", &reader("paper")), ("paper.xcf", "")]);
    let unwired = warnings(&folder);
    assert!(unwired.contains("`paper.xcf` has that name") && unwired.contains("PNG"), "{unwired}");
    folder.write("sketch.toml", "inputs.paper = 'paper.xcf'");
    assert_eq!(wire_of(&load(&folder), "paper"), "image paper.xcf");
}

#[test]
fn each_name_that_matches_nothing_gets_its_line_and_a_suggestion() {
    let declarations = "struct Light { float power; }; uniform Light light; uniform float speed; uniform vec3 tint;
        uniform sampler2D heat, title; uniform float iTime;";
    let image = pass(declarations, "texture(heat, p) + texture(title, p) + speed + tint.r + light.power");
    let settings = r#"[params]
sped = 5
"light.powr" = 1
iTime = 3

[controls]
spd = "cc 1 74"
"tint/3" = "/fader"

[inputs]
iChanel0 = "image"
title = "image"

[pass.sim.inputs]
title = { wrap = "repeat" }

[storage.haet]
scale = 2

[[text.titel.line]]
text = "Hi"
"#;
    let folder = Folder::new(&[("image.glsl", &image), ("sim.wgsl", &writer("heat")), ("sketch.toml", settings)]);
    let textures = [("tilte".into(), "photo.png".into())].into();
    let program = load_with(&Request { textures, ..request(&folder) });
    insta::assert_snapshot!(shown(&folder, &program.warnings));
}

#[test]
fn names_of_passes_that_do_not_run_and_of_code_that_is_switched_off_are_no_typos() {
    let settings = r#"
        params = { blur = 1, debug = 1, gain = 1, included = 1, pitch = 1, typing = 1 }
        controls = { "blur/0" = "/blur" }
        inputs = { paper = "idle", iChannel3 = "image", iTrail = { wrap = "repeat" }, smooth = { filter = "nearest" } }
        pass.idle.inputs = { paper = "sign" }
        storage.heat.scale = 2
        text.sign.line = [{ text = "Hi" }]
    "#;
    let idle = pass("#include \"library.glsl\"\nuniform float blur; uniform sampler2D paper;", "texture(iTrail, p)");
    let isf = r#"/*{ "INPUTS": [{ "NAME": "gain", "TYPE": "float" }] }*/ void main() { gl_FragColor = vec4(gain); }"#;
    let folder = Folder::new(&[
        ("image.glsl", &pass("#ifdef DEBUG\nuniform float debug;\n#endif", "1")),
        ("idle.glsl", &idle),
        ("library.glsl", "uniform float included;"),
        ("filter.fs", isf),
        ("sim.wgsl", &format!("var smooth: sampler;\n{}", writer("heat"))),
        ("sound.glsl", "uniform float pitch; vec2 mainSound(int n, float t) { return vec2(pitch); }"),
        ("broken.glsl", "uniform float typing;\nvoid main() { /* "),
        ("sketch.toml", settings),
    ]);
    assert_eq!(warnings(&folder), "");
}
