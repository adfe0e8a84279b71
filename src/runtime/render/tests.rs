//! A pass that is cut into parts draws the same bytes as one that is drawn whole.

use super::Part;
use crate::Player;
use crate::testing::*;

/// Draws two frames with every pass known to be quick, and two more with every pass cut small, from a fresh start.
fn assert_parts_change_nothing(files: &[(&str, &str)], is_expected_part: fn(&Part) -> bool) {
    let mut player = Folder::new(files).play([16, 12]);
    let mut two_frames = |prepare: &dyn Fn(&mut Player)| {
        player.restart(0.0, 60.0).unwrap();
        for _ in 0..2 {
            prepare(&mut player);
            player.advance(1);
        }
        player.all_bits()
    };
    let whole = two_frames(&|player| {
        for pass in &mut player.playback.timeline.engine.renderer.passes {
            pass.pace.layer_secs = Some(0.0);
        }
    });
    let in_parts = two_frames(&|player| {
        let renderer = &mut player.playback.timeline.engine.renderer;
        for pass in &mut renderer.passes {
            pass.pace.force_parts(3);
        }
        let parts = renderer.parts_for_side_draw(Default::default());
        assert!(parts.len() > 1 && parts.iter().all(is_expected_part), "{files:?}: {:?}", parts[0]);
    });
    assert!(whole.iter().any(|(_, bits)| bits.iter().any(|texel| *texel != bits[0])), "{files:?} draws nothing");
    assert!(whole == in_parts, "{files:?}");
}

#[test]
fn rows_keep_derivatives_and_feedback() {
    let source = glsl("dFdy(sin(p.y * p.x)), texelFetch(iPrev, ivec2(p.yx), 0).xx, 1");
    assert_parts_change_nothing(&[("image.glsl", &source)], |part| matches!(part, Part::Rows(_)));
}

#[test]
fn primitives_keep_their_order_depth_and_winding_in_every_mode() {
    let vertex = "out vec4 tint;
        void main() {
            vec3 at = fract(float(gl_VertexID + 7 * gl_InstanceID) * vec3(0.618, 0.414, 0.732));
            gl_Position = vec4(2.0 * at - 1.0, 1);
            gl_PointSize = 2.0;
            tint = vec4(at, 0.5);
        }";
    let fragment = "in vec4 tint; out vec4 color; void main() { color = gl_FrontFacing ? tint : tint.bgra; }";
    for mode in ["points", "lines", "line-strip", "line-loop", "triangles", "triangle-strip", "triangle-fan"] {
        let extra = if mode.starts_with("tri") { "depth = true" } else { "antialias = true" };
        let shape = |count| {
            format!("pass.image = {{ mode = '{mode}', count = {count}, instances = 5, blend = 'alpha', {extra} }}")
        };
        let many = shape(1001);
        let files = [("image.vert", vertex), ("image.frag", fragment), ("sketch.toml", &many)];
        assert_parts_change_nothing(&files, |part| matches!(part, Part::Primitives(_)));
        let few = shape(9);
        assert_parts_change_nothing(&[files[0], files[1], ("sketch.toml", &few)], |part| *part != Part::Whole);
        let few = few.replace("antialias", "depth");
        assert_parts_change_nothing(&[files[0], files[1], ("sketch.toml", &few)], |part| matches!(part, Part::Rows(_)));
    }
}

#[test]
fn workgroups_keep_their_ids_and_their_count() {
    let in_wgsl = "var image: texture_storage_2d<rgba32float, write>;
        @compute @workgroup_size(2, 4) fn paint(
            @builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) all: vec3u,
        ) {
            let before = textureLoad(iPrev, vec2u(15 - id.x, id.y), 0).x;
            textureStore(image, id.xy, vec4f(0.5 * before + f32(group.x), vec2f(all.xy), f32(iRepeat)));
        }";
    let in_glsl = "layout(local_size_x = 4) in; layout(rgba32f) writeonly uniform image2D image;
        void main() { imageStore(image, ivec2(gl_GlobalInvocationID), vec4(gl_WorkGroupID.xy, gl_NumWorkGroups.xy)); }";
    for file in [("image.wgsl", in_wgsl), ("image.comp", in_glsl)] {
        let files = [file, ("sketch.toml", "pass.image.repeat = 2")];
        assert_parts_change_nothing(&files, |part| matches!(part, Part::Workgroups { .. }));
    }
}
