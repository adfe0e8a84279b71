//! Vertex passes.

use wetpaint::Player;

use crate::support::*;

const WHITE: &str = "precision mediump float; void main() { gl_FragColor = vec4(1); }";

fn draw(vertex: &str, fragment: &str, settings: &str, size_px: [u32; 2]) -> Player {
    let folder = Folder::new(&[
        ("image.vert", vertex),
        ("image.frag", fragment),
        ("sketch.toml", &format!("[pass.image]\n{settings}")),
    ]);
    let mut player = folder.play(size_px);
    player.advance(1);
    player
}

#[test]
fn a_five_pixel_point_covers_25_pixels_in_both_languages() {
    let expected: Vec<[u32; 2]> = (22..27).flat_map(|y| (6..11).map(move |x| [x, y])).collect();
    let vertex = "void main() { gl_Position = 2.0 * vec4(vec2(8.5, 24.5) / iResolution.xy * 2.0 - 1.0, 0, 1); gl_PointSize = 5.0; }";
    let from_glsl = draw(vertex, "void main() { gl_FragColor = vec4(1, gl_PointCoord, 1); }", "count = 1", [64, 32]);
    let source = "@vertex fn v() -> @builtin(position) vec4f { iPointSize = 5.0; return vec4f(vec2f(8.5, 24.5) / iResolution.xy * 2 - 1, 0, 1); }
        @fragment fn f() -> @location(0) vec4f { return vec4f(1, iPointCoord, 1); }";
    let mut from_wgsl = Folder::new(&[("image.wgsl", source)]).play([64, 32]);
    for player in [&from_glsl, from_wgsl.advance(1)] {
        assert_eq!(player.lit(), expected);
        assert_near(player.pixel(6, 26), [1.0, 0.1, 0.1, 1.0]);
    }
}

#[test]
fn an_es_1_pair_gets_its_index_count_time_and_resolution() {
    let vertex =
        "attribute float vertexId; uniform float numVerts, time; uniform vec2 resolution; varying vec4 v_color;
        void main() {
            gl_Position = vec4((vertexId + 0.5) / numVerts * 2.0 - 1.0, 0, 0, 1);
            gl_PointSize = 1.0;
            v_color = vec4(vertexId, numVerts, resolution.x, time);
        }";
    let player = draw(vertex, "varying vec4 v_color; void main() { gl_FragColor = v_color; }", "count = 20", [20, 1]);
    assert_near(player.pixel(13, 0), [13.0, 20.0, 20.0, 0.0]);
}

#[test]
fn each_mode_joins_the_corners_of_a_square_its_own_way() {
    let vertex = "void main() { vec2 at[4] = vec2[](vec2(1.5), vec2(9.5, 1.5), vec2(9.5), vec2(1.5, 9.5)); gl_Position = vec4(at[gl_VertexID] / 6.0 - 1.0, 0, 1); }";
    // The middle of the bottom, right, top and left sides, then inside near the bottom, right, top and left.
    let spots = [[5, 1], [9, 5], [5, 9], [1, 5], [5, 3], [8, 5], [5, 8], [3, 5]];
    let lit = |mode: &str| {
        let lit = draw(vertex, WHITE, &format!("count = 4\nmode = \"{mode}\""), [12, 12]).lit();
        (spots.map(|spot| u8::from(lit.contains(&spot))), lit.len())
    };
    assert_eq!(lit("points"), ([0; 8], 4));
    assert_eq!(lit("lines").0, [1, 0, 1, 0, 0, 0, 0, 0]);
    assert_eq!(lit("line-strip").0, [1, 1, 1, 0, 0, 0, 0, 0]);
    assert_eq!(lit("line-loop").0, [1, 1, 1, 1, 0, 0, 0, 0]);
    assert_eq!(lit("triangles").0[4..], [1, 1, 0, 0]);
    assert_eq!(lit("triangle-strip").0[4..], [1, 1, 1, 0]);
    assert_eq!(lit("triangle-fan").0[4..], [1, 1, 1, 1]);
}

#[test]
fn instances_blend_test_depth_and_clear() {
    let vertex = "#version 300 es\nflat out int n; out float[2] pair;
        void main() { n = gl_InstanceID; pair = float[](1.0, 0.5); gl_Position = vec4(position.xy, n == 1 ? -0.9 : 0.5, 1); }";
    let fragment = "#version 300 es\nflat in int n; in float pair[2]; out vec4 o; void main() { o = vec4(n + 1, gl_FrontFacing, pair[0], pair[1]); }";
    let pixel = |settings: &str| draw(vertex, fragment, &format!("instances = 3\n{settings}"), [2, 2]).pixel(1, 1);
    assert_near(pixel(""), [3.0, 1.0, 1.0, 0.5]);
    assert_near(pixel("depth = true"), [2.0, 1.0, 1.0, 0.5]);
    assert_near(pixel("blend = \"add\"\nclear = [10, 0, 0, 0]"), [16.0, 3.0, 3.0, 1.5]);
    assert_near(pixel("blend = \"alpha\""), [2.125, 0.875, 0.875, 0.875]);
    let mut kept = draw(vertex, fragment, "blend = \"add\"\nclear = false", [2, 2]);
    kept.advance(3).redraw().unwrap();
    assert_eq!(kept.pixel(0, 0)[0], 4.0);
}

#[test]
fn a_million_points_all_land() {
    let vertex = "void main() { gl_PointSize = 1.0; gl_Position = vec4((vec2(gl_VertexID % 100, gl_VertexID / 10000) + 0.5) / 50.0 - 1.0, 0, 1); }";
    let picture = draw(vertex, WHITE, "count = 1000000\nblend = \"add\"", [100, 100]).shown();
    assert!(picture.values.into_iter().all(|value| value == [100.0; 4]));
}

#[test]
fn a_shader_that_sets_no_position_draws_nothing() {
    let folder = Folder::new(&[("image.vert", "void main() {}"), ("image.frag", &glsl("1"))]);
    assert!(folder.play([4, 4]).advance(1).lit().is_empty());
}
