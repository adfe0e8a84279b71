//! What a folder's files come to as a plan. The media files are not valid, since planning must never open one.

use crate::project::load::{Loader, Request};
use crate::project::plan::SoundSource;
use crate::project::testing::*;

const POINTS: &str = "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 2.0; }";
const WHITE: &str = "void main() { gl_FragColor = vec4(1); }";
const COUNTER: &str = "var<storage, read_write> cells: array<f32>;
    @compute @workgroup_size(64) fn count(@builtin(global_invocation_id) id: vec3u) { cells[id.x] += 1.0; }";

#[test]
fn a_sketch_of_every_kind_of_pass_and_source_is_planned() {
    let reads = "texture(paint, p) + texture(heat, p) + texture(dots, p) + texture(photo, p) + texture(title, p)
        + texture(clip, p) + texture(iTrail, p) + texture(iAudio, p) + texture(iChannel0, p)";
    let settings = r#"
        rate = 30
        storage.cells.count = 100
        pass.paint = { format = "rgba16f", scale = 0.5 }
        pass.dots = { blend = "add" }
        pass.agents = { repeat = 2 }
        inputs.iChannel0 = { source = "photo", wrap = "mirror", flip = true, data = true }
        text.title.line = [{ text = "Hi" }]
    "#;
    let folder = Folder::new(&[
        ("image.glsl", &pass("uniform sampler2D paint, heat, dots, photo, title, clip;", reads)),
        ("paint.glsl", &pass("readonly buffer cells { float values[]; };", "texture(iPrev, p) + values[0]")),
        ("agents.wgsl", COUNTER),
        ("sim.wgsl", &writer("heat")),
        ("dots.vert", POINTS),
        ("dots.frag", WHITE),
        ("unread.glsl", "void main() { this does not compile }"),
        ("photo.png", ""),
        ("clip.mp4", ""),
        ("song.mp3", ""),
        ("sketch.toml", settings),
    ]);
    let program = load(&folder);
    insta::assert_snapshot!(describe(&program.plan));
    assert_eq!(shown(&folder, &program.warnings), "");
    assert_eq!(program.voices.len(), 1);
    assert_eq!(program.voices[0].source, SoundSource::File(folder.path("song.mp3")));
}

#[test]
fn a_sound_pass_gets_a_plan_of_its_own_in_which_it_hears_nothing() {
    let sound = "uniform float pitch = 440.0;
        vec2 mainSound(int n, float t) { return vec2(sin(pitch * t)) + texture(iAudio, vec2(0)).x; }";
    let folder = Folder::new(&[("image.glsl", &pass("", "texture(iAudio, p)")), ("sound.glsl", sound)]);
    let program = load(&folder);
    let synth = program.synth.as_ref().unwrap();
    assert_eq!(program.plan.passes.len(), 1);
    assert_eq!(wire_of(&program, "iAudio"), "asset iAudio");
    assert_eq!(wire_of(synth, "iAudio"), "silence");
    assert_eq!(program.params[0].name, "pitch");
    assert_eq!(shown(&folder, &program.warnings), "");
}

#[test]
fn a_missing_source_matters_only_if_its_texture_is_read() {
    let settings = "inputs.paper = { stock = 'missing.png' }";
    let folder = Folder::new(&[("image.glsl", &pass("uniform sampler2D paper;", "1")), ("sketch.toml", settings)]);
    assert_eq!(warnings(&folder), "");
    folder.write("image.glsl", reader("paper"));
    assert!(errors(&folder).contains("missing.png is missing"));
}

#[test]
fn work_that_could_never_finish_is_refused_at_its_line() {
    let vertices = Folder::new(&[("image.vert", POINTS), ("image.frag", WHITE)]);
    let compute = Folder::new(&[("image.wgsl", &writer("image"))]);
    let mut refusals = Vec::new();
    for (folder, settings) in [
        (&vertices, "count = 1000000\ninstances = 1000000"),
        (&compute, "groups = [65535, 65535, 65535]"),
        (&compute, "groups = [4294967295, 4294967295, 4294967295]\nrepeat = 1000000"),
        (&compute, "repeat = 1000000"),
    ] {
        folder.write("sketch.toml", format!("[pass.image]\n{settings}"));
        refusals.push(errors(folder));
    }
    let directive =
        "#storage a array<f32>\n#workgroup_count go 9999 9999 99\n@compute @workgroup_size(1) fn go() { a[0] = 1; }";
    refusals.push(errors(&Folder::new(&[("toy.wgsl", directive)])));
    insta::assert_snapshot!(refusals.join("\n\n"));
}

#[test]
fn work_up_to_the_limits_is_planned() {
    let vertices = "pass.image = { count = 16384, instances = 16384 }";
    let folder = Folder::new(&[("image.vert", POINTS), ("image.frag", WHITE), ("sketch.toml", vertices)]);
    assert_eq!(load(&folder).plan.passes[load(&folder).shown].draw().unwrap().instances, 16384);

    let folder = Folder::new(&[("image.wgsl", &writer("image")), ("sketch.toml", "pass.image.repeat = 1000000")]);
    let small = load_with(&Request { picture_px: [64, 64], ..request(&folder) });
    assert_eq!(small.plan.passes[small.shown].dispatch().unwrap().repeat, 1_000_000);
}

#[test]
fn every_file_that_the_sketch_names_is_a_dependency_even_if_it_is_not_read_now() {
    let folder = Folder::new(&[
        ("image.glsl", &pass("", "1")),
        ("idle.glsl", &reader("photo")),
        ("sketch.toml", "audio = 'song'\npass.idle.inputs.iChannel0 = 'far/clip.mp4'"),
        ("photo.jpg", ""),
        ("song.mp3", ""),
        ("image.png", ""),
        ("out.png", ""),
    ]);
    let mut loader = Loader::default();
    loader.load(&request(&folder)).unwrap();
    let depends_on = |name| loader.dependencies().contains(&folder.path(name));
    assert!(["photo.jpg", "song.mp3", "far/clip.mp4"].into_iter().all(depends_on));
    assert!(!["image.png", "out.png"].into_iter().any(depends_on));
}
