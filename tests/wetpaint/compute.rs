//! Compute passes, and the buffers and textures that passes share.

use crate::support::*;

const COUNT: &str = "var<storage, read_write> tally: array<atomic<u32>, 4>;
@compute @workgroup_size(8) fn add(@builtin(global_invocation_id) id: vec3u) { atomicAdd(&tally[id.x % 2], 1u + u32(iRepeat)); }";

fn showing_tally() -> String {
    "readonly buffer tally { uint counts[]; };\n".to_owned() + &glsl("counts[0], counts[1], counts[2], counts.length()")
}

#[test]
fn a_buffer_persists_and_is_shared_between_languages_with_atomics_counts_and_repeats() {
    let in_glsl = "layout(local_size_x = 8) in; layout(std430, binding = 3) buffer Tally { uint counts[4]; } tally; shared uint unused[8];
        void main() { unused[gl_LocalInvocationIndex] = 1u; barrier(); atomicAdd(tally.counts[gl_GlobalInvocationID.x % 2u], unused[0] + uint(iRepeat)); }";
    for pass in [("zcount.wgsl", COUNT), ("zcount.comp", in_glsl)] {
        let settings = "pass.zcount = { count = 80, repeat = 3 }\nstorage.tally.count = 4";
        let folder = Folder::new(&[pass, ("image.glsl", &showing_tally()), ("sketch.toml", settings)]);
        let mut player = folder.play([2, 2]);
        assert_eq!(player.advance(2).pixel(0, 0), [480.0, 480.0, 0.0, 4.0]);
        folder.write("sketch.toml", settings.replace("count = 80, repeat = 3", "groups = [1, 2, 1]"));
        player.reload().unwrap();
        assert_eq!(player.advance(1).pixel(0, 0)[0], 488.0);
        player.restart(0.0, 60.0).unwrap();
        assert_eq!(player.advance(1).pixel(0, 0)[0], 8.0);
        folder.succeed("check --all-backends .");
    }
}

#[test]
fn a_storage_texture_is_the_picture_is_read_by_name_and_can_be_sampled_as_it_is_written() {
    let passes = [
        ("image.wgsl", "var image: texture_storage_2d<rgba32float, write>;
        @compute @workgroup_size(8, 8) fn paint(@builtin(global_invocation_id) id: vec3u) {
            textureStore(image, id.xy, vec4f(vec2f(id.xy), iResolution.x, textureLoad(iPrev, id.xy, 0).a + 1.0)); }"),
        ("image.glsl", "layout(local_size_x = 8, local_size_y = 8) in; layout(rgba32f) writeonly uniform image2D image;
        void main() { ivec2 p = ivec2(gl_GlobalInvocationID); imageStore(image, p, vec4(p, iResolution.x, texelFetch(iPrev, p, 0).a + 1.0)); }"),
    ];
    for (name, source) in passes {
        let folder = Folder::new(&[(name, source)]);
        let mut player = folder.play([20, 10]);
        assert_eq!(player.advance(3).pixel(19, 9), [19.0, 9.0, 20.0, 3.0]);
        player.resize([30, 10]).unwrap();
        assert_eq!((player.advance(1).pixel(19, 9)[3], player.pixel(29, 9)[3]), (4.0, 1.0));

        let folder = Folder::new(&[
            (
                &name.replace("image", "sim"),
                &source.replace("image,", "ink,").replace("image:", "ink:").replace("image;", "ink;"),
            ),
            ("view.glsl", &reading("ink", "at(ink)")),
            ("sketch.toml", "storage.ink.scale = 2"),
        ]);
        assert_eq!(folder.play([4, 4]).advance(2).pixel(1, 2), [1.0, 2.0, 8.0, 2.0]);
    }
}

#[test]
fn functions_run_in_order_over_a_buffers_elements_and_once_means_once() {
    let source = "override WIDE = 4u; var<storage, read_write> cells: array<f32, 12>;
        @compute @workgroup_size(WIDE) fn seed(@builtin(global_invocation_id) id: vec3u) { cells[id.x] = f32(id.x); }
        @compute @workgroup_size(WIDE) fn double(@builtin(global_invocation_id) id: vec3u) { cells[id.x] *= 2.0; }\n"
        .to_owned()
        + &wgsl("cells[11]");
    let folder = Folder::new(&[("a.wgsl", &source), ("sketch.toml", "pass.'a/seed'.once = true")]);
    let mut player = folder.play([1, 1]);
    assert_eq!((player.advance(3).pixel(0, 0)[0], player.target_names()), (88.0, vec!["a".to_owned()]));
    folder.write("a.wgsl", source.replace("*= 2.0", "*= 3.0"));
    player.reload().unwrap();
    assert_eq!(player.advance(1).pixel(0, 0)[0], 264.0);
    folder.write("a.wgsl", source.replace("f32(id.x)", "1.0"));
    player.reload().unwrap();
    assert_eq!(player.advance(2).pixel(0, 0)[0], 4.0);
}

#[test]
fn redrawing_and_going_back_leave_a_buffer_as_it_was() {
    let counts_pixels =
        "buffer tally { uint counts[4]; };\n".to_owned() + &glsl("counts[0], atomicAdd(counts[2], 1u), 0, 0");
    let folder = Folder::new(&[("add.wgsl", COUNT), ("image.glsl", &counts_pixels)]);
    let mut player = folder.play_with_history([1, 1]);
    player.advance(3);
    (0..3).for_each(|_| player.redraw().unwrap());
    assert_eq!(player.advance(1).pixel(0, 0), [16.0, 3.0, 0.0, 0.0]);
    player.seek(1).unwrap();
    assert_eq!(player.advance(1).pixel(0, 0), [12.0, 2.0, 0.0, 0.0]);
}

#[test]
fn a_vertex_shader_reads_a_buffer_and_a_rate_steps_its_writer() {
    let points = "var<storage, read_write> tally: array<u32, 4>;
        @vertex fn place() -> @builtin(position) vec4f { return vec4f(f32(tally[0]) / 16.0 - 0.9, 0.0, 0.0, 1.0); }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(1.0); }";
    let folder = Folder::new(&[
        ("add.wgsl", COUNT),
        ("image.wgsl", points),
        ("sketch.toml", "rate = 120\npass.image = { mode = 'points', count = 1 }"),
    ]);
    assert_eq!(folder.play([8, 1]).advance(3).lit(), [[5, 0]]);
}

#[test]
fn mistakes_with_storage_are_named() {
    let folder = Folder::new(&[("add.wgsl", COUNT), ("image.glsl", &reading("tally", "at(tally)"))]);
    assert!(folder.faults().contains("`tally` is not a texture"));
    folder.write("image.glsl", showing_tally());
    folder.fail("render add.wgsl -o a.png", 1, "writes only buffers");
    folder.write("add.wgsl", COUNT.to_owned() + "/*");
    assert!(folder.faults().contains("add.wgsl:2:"));
    folder.write("add.wgsl", COUNT.replace(", 4>", ">"));
    folder.write("sketch.toml", "storage.tally.count = 2000000000");
    folder.fail("render . -o a.png", 1, "limit");
    folder.write("sketch.toml", "");
    folder.write("add.wgsl", COUNT.replace("atomicAdd", "while iTime < 9.0 { atomicAdd").replace("; }", "; } }"));
    folder.fail("render . -o a.png --size 2x2", 1, "does not end");
}

#[test]
fn a_picture_rendered_under_a_stores_name_does_not_take_its_place() {
    let writer = "var heat: texture_storage_2d<rgba16float, write>;
        @compute @workgroup_size(1, 2) fn warm(@builtin(global_invocation_id) id: vec3u) { textureStore(heat, id.xy, vec4f(5)); }";
    let folder = Folder::new(&[("sim.wgsl", writer), ("image.glsl", &reading("heat", "at(heat)"))]);
    folder.succeed("render . --size 4x4 -o heat.png");
    assert_eq!(folder.first_pixel(), [5.0; 4]);
    folder.fail("check .", 0, "heat.png");
}
