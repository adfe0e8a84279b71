//! Which passes run, in what order, and which frame a read sees.

use std::time::{Duration, SystemTime};

use wetpaint::project::load::{Choice, Request};
use wetpaint::runtime::render::{Gpu, instance};

use crate::support::*;

#[test]
fn writers_run_before_their_readers_whatever_their_names() {
    let middle = "var z: texture_2d<f32>;\n".to_owned() + &wgsl("2.0 * textureLoad(z, vec2u(p), 0)");
    let folder =
        Folder::new(&[("z.glsl", &glsl("iFrame")), ("m.wgsl", &middle), ("image.glsl", &reading("m", "at(m) + 1.0"))]);
    let mut player = folder.play([2, 2]);
    assert_eq!(player.pass_names(), ["z", "m", "image"]);
    assert_eq!(player.step(4).pixel(1, 1), [7.0; 4]);
    assert!(player.engine.surfaces().iter().all(|surface| surface.previous.is_none()));
}

#[test]
fn a_cycle_runs_by_name_whichever_pass_is_shown_unless_ordered() {
    let folder = Folder::new(&[
        ("a.glsl", &reading("b", "iFrame, at(b).x, 0, 0")),
        ("b.glsl", &reading("a", "iFrame, at(a).x, 0, 0")),
    ]);
    let seen = |target: &str| {
        Player::new(Request { target: Some(target.into()), ..Request::path(folder.root()) }, [1, 1]).step(6).pixel(0, 0)
            [1]
    };
    assert_eq!((seen("a"), seen("b")), (4.0, 5.0));
    folder.write("sketch.toml", "order = [\"b\", \"a\"]");
    assert_eq!((seen("a"), seen("b")), (5.0, 4.0));
}

#[test]
fn feedback_starts_from_its_colour_and_keeps_full_floats() {
    let source = wgsl("textureSample(iPrev, iPrevSampler, p / iResolution.xy) + vec4f(0.75, -1, 1e-6, 0)");
    let folder = Folder::new(&[("image.wgsl", &source), ("sketch.toml", "[pass.image]\nstart = [1, 1, 1, 1]")]);
    let mut player = folder.play([2, 2]);
    assert_eq!(player.step(2).pixel(0, 0), [2.5, -1.0, 1.0 + 1e-6 + 1e-6, 1.0]);
    player.engine.restart();
    assert_eq!(player.step(1).pixel(0, 0)[0], 1.75);
}

#[test]
fn a_long_chain_arrives_in_one_frame() {
    let folder = Folder::new(&[("p0.wgsl", &wgsl("0.0"))]);
    for n in 1..=60 {
        folder.write(
            &format!("p{n}.wgsl"),
            format!(
                "var p{0}: texture_2d<f32>;\n{1}",
                n - 1,
                wgsl(&format!("textureLoad(p{}, vec2u(), 0) + 1", n - 1))
            ),
        );
    }
    assert_eq!(folder.first_pixel(), [60.0; 4]);
}

#[test]
fn formats_scales_and_sizes_apply() {
    let settings = "[pass.a]\nformat = \"rgba8\"\nscale = 0.5\n[pass.b]\nformat = \"rgba16f\"\nsize = [3, 5]";
    let source = glsl("iResolution.xy, 0.1, -1");
    let folder = Folder::new(&[
        ("a.glsl", &source),
        ("b.glsl", &source),
        ("image.glsl", &reading("a, b", "0")),
        ("sketch.toml", settings),
    ]);
    let mut player = folder.play([20, 10]);
    let (a, b) = (player.step(1).target("a"), player.target("b"));
    assert_eq!((a.size, &a.bytes[..2], a.bytes[3]), ([10, 5], &[255, 255][..], 0));
    assert_eq!((b.size, b.get([2, 4])), ([3, 5], Some([3.0, 5.0, half::f16::from_f32(0.1).into(), -1.0])));
}

#[test]
fn without_float_filtering_targets_are_16_bit_and_say_so() {
    let gpu = Gpu::new(&instance(), None, wgpu::Features::empty()).unwrap();
    let folder = Folder::new(&[("image.glsl", &glsl("texture(iPrev, vec2(0.5)) + 2.5"))]);
    let mut player = Player::on(gpu, Request::path(folder.root()), [2, 2]);
    assert_eq!(player.step(2).pixel(0, 0), [5.0; 4]);
    assert!(player.engine.warnings()[0].message.contains("16-bit"));
}

#[test]
fn a_gallery_shows_its_newest_unread_pass_and_compiles_no_other() {
    let folder = Folder::new(&[
        ("broken.glsl", &glsl("oops")),
        ("sink.glsl", &reading("source", "at(source)")),
        ("source.glsl", &glsl("2")),
        ("other.wgsl", &wgsl("3")),
    ]);
    let age = |name: &str, secs| {
        let file = std::fs::File::options().write(true).open(folder.path(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(secs)).unwrap();
    };
    [("broken.glsl", 90), ("other.wgsl", 80), ("sink.glsl", 70)].into_iter().for_each(|(name, secs)| age(name, secs));
    let mut player = Player::new(Request { choice: Choice::Newest, ..Request::path(folder.root()) }, [1, 1]);
    assert_eq!(player.pass_names(), ["source", "sink"]);
    age("other.wgsl", 10);
    player.reload().unwrap();
    assert_eq!(player.pass_names(), ["other"]);
    assert!(folder.faults().contains("--target\n = the candidates are `broken`, `other`, `sink`"));
    assert_eq!(Player::new(Request::path(folder.path("sink.glsl")), [1, 1]).step(1).pixel(0, 0), [2.0; 4]);
}

#[test]
fn an_unwired_texture_reads_black_and_lists_the_names_it_could_take() {
    let folder = Folder::new(&[("image.glsl", &reading("blurr", "texture(blurr, p)")), ("blur.glsl", &glsl("1"))]);
    let mut player = folder.play([1, 1]);
    assert_eq!(player.step(1).pixel(0, 0), [0.0, 0.0, 0.0, 1.0]);
    let warning = player.engine.program().warnings[0].to_string();
    assert!(
        ["`blurr` is unwired", "image.glsl:1:19", "`blur`", "`iPrev`"].iter().all(|words| warning.contains(words)),
        "{warning}"
    );
}
