//! Shaders of our own in the style of glslViewer's 3D mode.

use super::{MIDDLE, SIZE_PX, assert_close, middle};
use crate::support::*;

const HEAD: &str = "uniform vec2 u_resolution; varying vec4 v_position;
    #ifdef MODEL_VERTEX_NORMAL\nvarying vec3 v_normal;\n#endif\n";
/// A small square floats in front of a large one. The light is above, so it shades the large one's middle.
const TWO_SQUARES: &str = "v -4 -4 -1\nv 4 -4 -1\nv 4 4 -1\nv -4 4 -1\nf 1 2 3 4
v -1 1 1\nv 1 1 1\nv 1 3 1\nv -1 3 1\nf 5 6 7 8\n";

fn draw(files: &[(&str, &str)]) -> wetpaint::Player {
    let mut player = Folder::new(files).play(SIZE_PX);
    player.advance(1);
    player
}

fn has_note(player: &wetpaint::Player, words: &str) -> bool {
    player.diagnostics().iter().any(|note| note.message.contains(words))
}

#[test]
fn a_shader_that_needs_a_model_gets_the_one_that_is_stated_or_found_or_else_a_sphere() {
    let source = format!("{HEAD}void main() {{ gl_FragColor = vec4(v_position.z, v_normal.z, 0, 1); }}");
    let sphere = draw(&[("a.frag", &source)]);
    assert!(has_note(&sphere, "is drawn on a sphere"));
    assert_close(sphere.pixel(16, 16), [1.0, 1.0, 0.0, 1.0]);

    let found = draw(&[("a.frag", &source), ("only.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3")]);
    assert!(has_note(&found, "is drawn on only.obj"));
    assert_close(found.pixel(16, 16), [0.0, 1.0, 0.0, 1.0]);

    let stated = draw(&[("a.frag", &source), ("sketch.toml", "pass.a.mesh = 'plane'")]);
    assert!(!has_note(&stated, "is drawn on"));
    assert_close(stated.pixel(16, 16), [0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn postprocessing_sees_the_model_over_the_background_and_covers_the_picture() {
    let source = format!(
        "{HEAD}uniform sampler2D u_scene, u_sceneDepth, u_scenePosition, u_sceneBuffer0;
        void main() {{
            vec2 st = gl_FragCoord.xy / u_resolution;
        #if defined(BACKGROUND)
            gl_FragColor = vec4(0.25, 0, 0, 1);
        #elif defined(SCENE_BUFFER_0)
            gl_FragColor = vec4(7.0 * v_normal.z);
        #elif defined(POSTPROCESSING)
            float is_near = float(texture2D(u_sceneDepth, st).r < 1.0);
            gl_FragColor = vec4(texture2D(u_scene, st).r + is_near, texture2D(u_scenePosition, st).z, texture2D(u_sceneBuffer0, st).r, 1);
        #else
            gl_FragColor = vec4(0.5, 0, 0, 1);
        #endif
        }}"
    );
    let player = draw(&[("a.frag", &source), ("sketch.toml", "pass.a.mesh = 'cube'\ncamera.position = [0, 0, 6]")]);
    assert_close(middle(&player, "a"), [1.5, -5.0, 7.0, 1.0]);
    assert_close(player.pixel(0, 0), [0.25, 0.0, 0.0, 1.0]);
}

#[test]
fn the_light_casts_shadows() {
    let source = format!(
        "{HEAD}uniform sampler2D u_lightShadowMap; varying vec4 v_lightCoord;
        void main() {{ gl_FragColor = vec4(vec3(step(v_lightCoord.z - 0.01, texture2D(LIGHT_SHADOWMAP, v_lightCoord.xy).r)), 1); }}"
    );
    let player = draw(&[("a.frag", &source), ("squares.obj", TWO_SQUARES)]);
    assert_eq!(player.shown().get(MIDDLE).unwrap()[0], 0.0);
    assert_eq!(player.pixel(11, 16)[0], 1.0);
}

#[test]
fn a_vertex_shader_that_sizes_its_points_gets_a_square_of_them() {
    let vertex = "uniform mat4 u_modelViewProjectionMatrix; attribute vec4 a_position; varying vec4 v_position;
        void main() { v_position = a_position; gl_PointSize = 1.0; gl_Position = u_modelViewProjectionMatrix * v_position; }";
    let fragment = "varying vec4 v_position; void main() { gl_FragColor = v_position; }";
    let player = draw(&[("a.frag", fragment), ("a.vert", vertex)]);
    assert!(has_note(&player, "a square of points"));
    let [x, y, ..] = player.pixel(16, 16);
    assert!((x - 0.5).abs() < 0.05 && (y - 0.5).abs() < 0.05, "{x} {y}");
    assert_eq!(player.pixel(2, 2), [0.0; 4]);
}
