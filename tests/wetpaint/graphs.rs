//! Which passes run, in what order, and which frame a read sees.

use crate::support::*;

#[test]
fn writers_run_before_their_readers_whatever_their_names() {
    let middle = "var z: texture_2d<f32>;\n".to_owned() + &wgsl("2.0 * textureLoad(z, vec2u(p), 0)");
    let folder =
        Folder::new(&[("z.glsl", &glsl("iFrame")), ("m.wgsl", &middle), ("image.glsl", &reading("m", "at(m) + 1.0"))]);
    let mut player = folder.play([2, 2]);
    assert_eq!(player.target_names(), ["z", "m", "image"]);
    assert_eq!(player.advance(4).pixel(1, 1), [7.0; 4]);
}

#[test]
fn a_cycle_runs_by_name_whichever_pass_is_shown_unless_ordered() {
    let folder = Folder::new(&[
        ("a.glsl", &reading("b", "iFrame, at(b).x, 0, 0")),
        ("b.glsl", &reading("a", "iFrame, at(a).x, 0, 0")),
    ]);
    let seen = |target: &str| folder.play_with([1, 1], options().target(target)).advance(6).pixel(0, 0)[1];
    assert_eq!((seen("a"), seen("b")), (4.0, 5.0));
    folder.write("sketch.toml", "order = [\"b\", \"a\"]");
    assert_eq!((seen("a"), seen("b")), (5.0, 4.0));
}

#[test]
fn feedback_starts_from_its_colour_and_keeps_full_floats() {
    let source = wgsl("textureSample(iPrev, iPrevSampler, p / iResolution.xy) + vec4f(0.75, -1, 1e-6, 0)");
    let folder = Folder::new(&[("image.wgsl", &source), ("sketch.toml", "[pass.image]\nstart = [1, 1, 1, 1]")]);
    let mut player = folder.play([2, 2]);
    assert_eq!(player.advance(2).pixel(0, 0), [2.5, -1.0, 1.0 + 1e-6 + 1e-6, 1.0]);
    player.restart(0.0, 60.0).unwrap();
    assert_eq!(player.advance(1).pixel(0, 0)[0], 1.75);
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
    let (a, b) = (player.advance(1).read("a"), player.read("b"));
    assert_eq!((a.size_px, &a.values[0][..2], a.values[0][3]), ([10, 5], &[1.0, 1.0][..], 0.0));
    assert_eq!((b.size_px, b.get([2, 4])), ([3, 5], Some([3.0, 5.0, half::f16::from_f32(0.1).into(), -1.0])));
}

#[test]
fn without_float_filtering_targets_are_16_bit_and_say_so() {
    let gpu = Device::open(&instance(), wgpu::Features::empty());
    let folder = Folder::new(&[("image.glsl", &glsl("texture(iPrev, vec2(0.5)) + 2.5"))]);
    let mut player = folder.play_with([2, 2], gpu.options);
    assert_eq!(player.advance(2).pixel(0, 0), [5.0; 4]);
    assert!(player.diagnostics()[0].message.contains("16-bit"));
}

#[test]
fn an_unwired_texture_reads_black_and_lists_the_names_it_could_take() {
    let folder = Folder::new(&[("image.glsl", &reading("blurr", "texture(blurr, p)")), ("blur.glsl", &glsl("1"))]);
    let mut player = folder.play([1, 1]);
    assert_eq!(player.advance(1).pixel(0, 0), [0.0, 0.0, 0.0, 1.0]);
    let warning = player.diagnostics()[0].to_string();
    assert!(
        ["`blurr` is unwired", "image.glsl:1:19", "`blur`", "`iPrev`"].iter().all(|words| warning.contains(words)),
        "{warning}"
    );
}
