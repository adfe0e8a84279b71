//! A pixel's history.

use serde_json::{Value, json};

use crate::support::*;

fn floats(value: &Value) -> Vec<f64> {
    value.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

fn column(answer: &Value, key: &str) -> Value {
    answer["fragments"].as_array().unwrap().iter().map(|fragment| fragment[key].clone()).collect()
}

fn traced(answer: &Value, name: &str) -> Value {
    answer["trace"].as_array().unwrap().iter().rfind(|hit| hit["name"] == name).unwrap()["value"].clone()
}

#[track_caller]
fn assert_ends_as_stored(answer: &Value, tolerance: f64) {
    let last = answer["fragments"].as_array().unwrap().last().unwrap();
    let mut channels = floats(&last["pixel_after"]).into_iter().zip(floats(&answer["value"]));
    assert!(channels.all(|(worked_out, stored)| (worked_out - stored).abs() <= tolerance), "{answer:#}");
}

/// Twelve large points lie over each other, at depths that go in and out. The third is discarded.
fn layers(settings: &str) -> Folder {
    let source = "struct Dot { @builtin(position) place: vec4f, @location(0) @interpolate(flat) number: u32 }
        @vertex fn place(@builtin(vertex_index) index: u32, @builtin(instance_index) copy: u32) -> Dot {
            iPointSize = 9.0;
            let number = 6u * copy + index;
            return Dot(vec4f(0.0, 0.0, 0.9 - 0.05 * f32(number) + 0.08 * f32(number % 2u), 1.0), number);
        }
        @fragment fn paint(dot: Dot) -> @location(0) vec4f {
            if dot.number == 2u { discard; }
            let shade = f32(dot.number) / 16.0;
            return vec4f(shade, 0.25, 0.5 - shade / 2.0, 0.375);
        }";
    Folder::new(&[
        ("image.wgsl", source),
        ("sketch.toml", &format!("[pass.image]\ncount = 6\ninstances = 2\n{settings}")),
    ])
}

#[test]
fn every_fragment_is_listed_in_order_and_they_add_up_to_the_stored_value() {
    for blend in ["none", "alpha", "premultiplied", "add", "screen", "max"] {
        let answer =
            layers(&format!("blend = '{blend}'\nclear = [0.5, 0, 1, 1]")).probe(". --size 4x4 --pixel 1,2 --trace");
        assert_eq!(column(&answer, "primitive"), json!([0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5]));
        assert_eq!(column(&answer, "instance"), json!([0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1]));
        assert_eq!(
            (&answer["fragments"][2]["fate"], &answer["background"]),
            (&json!("discarded"), &json!([0.5, 0.0, 1.0, 1.0]))
        );
        assert_eq!(traced(&answer, "shade"), json!([11.0 / 16.0]));
        assert_ends_as_stored(&answer, 0.004);
    }
}

#[test]
fn a_history_knows_depth_bytes_and_the_previous_frame_and_any_fragment_can_be_traced() {
    let folder = layers("blend = 'alpha'\ndepth = true\nclear = false\nformat = 'rgba8'");
    let answer = folder.probe(". --size 4x4 --frames 2 --pixel 1,2 --trace");
    let fates = column(&answer, "fate");
    assert_eq!(fates.as_array().unwrap()[..6], ["written", "hidden", "discarded", "written", "written", "hidden"]);
    assert_eq!(answer["background"], folder.probe(". --size 4x4 --pixel 1,2")["value"]);
    assert_eq!(answer["traced"], json!({ "target": "image", "pixel": [1, 2], "primitive": 4, "instance": 1 }));
    assert_ends_as_stored(&answer, 0.01);

    let hidden = folder.probe(". --size 4x4 --pixel 1,2 --fragment 5");
    assert_eq!((traced(&hidden, "dot.number"), &hidden["trace"][1]["input"]), (json!([5]), &json!(true)));
}

#[test]
fn a_fragment_names_its_vertices_in_every_mode() {
    let vertex = "out float number; void main() { vec2 at[5] = vec2[](vec2(1.5), vec2(9.5, 1.5), vec2(9.5), vec2(1.5, 9.5), vec2(0.5, 5.5));
        number = float(gl_VertexID); gl_Position = vec4(at[gl_VertexID] / 6.0 - 1.0, 0, 1); }";
    let fragment = "in float number; out vec4 color; void main() { color = vec4(number); }";
    let cases = [
        ("points", "9,9", json!([[2]])),
        ("lines", "5,9", json!([[2, 3]])),
        ("line-strip", "9,5", json!([[1, 2]])),
        ("line-loop", "1,2", json!([[4, 0]])),
        ("triangles", "8,3", json!([[0, 1, 2]])),
        ("triangle-strip", "8,6", json!([[0, 1, 2], [1, 2, 3]])),
        ("triangle-fan", "3,8", json!([[0, 2, 3]])),
    ];
    // A flat varying has each primitive drawn from its last vertex.
    for qualifier in ["", "flat "] {
        let files = [("image.vert", format!("{qualifier}{vertex}")), ("image.frag", format!("{qualifier}{fragment}"))];
        let folder = Folder::new(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
        for (mode, pixel, vertices) in &cases {
            folder.write("sketch.toml", format!("pass.image = {{ count = 5, mode = '{mode}' }}"));
            let answer = folder.probe(&format!(". --size 12x12 --pixel {pixel} --fragment 0"));
            assert_eq!(column(&answer, "vertices"), *vertices, "{qualifier}{mode}");
            assert_eq!(traced(&answer, "color"), answer["fragments"][0]["color"], "{qualifier}{mode}");
        }
    }
}

#[test]
fn a_meshs_fragments_lead_to_vertices_that_surround_the_pixel() {
    let vertex = "varying vec2 vUv; void main() { vUv = uv; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1); }";
    let fragment = "varying vec2 vUv; void main() { gl_FragColor = vec4(vUv, 0, 0.5); }";
    let folder = Folder::new(&[("image.vert", vertex), ("image.frag", fragment)]);
    for settings in ["", ", antialias = true, blend = 'alpha'"] {
        folder.write("sketch.toml", format!("pass.image = {{ mesh = 'torus'{settings} }}"));
        let answer = folder.probe(". --size 256x256 --pixel 201,141 --trace");
        assert_ends_as_stored(&answer, 0.002);
        if !settings.is_empty() {
            continue;
        }
        for fragment in answer["fragments"].as_array().unwrap() {
            let on_screen = |vertex: &Value| {
                let position =
                    floats(&traced(&folder.probe(&format!(". --size 256x256 --vertex {vertex}")), "gl_Position"));
                [0, 1].map(|axis| 128.0 + 128.0 * position[axis] / position[3] - [201.5, 141.5][axis])
            };
            let corners: Vec<[f64; 2]> = fragment["vertices"].as_array().unwrap().iter().map(on_screen).collect();
            let turn = |index: usize| {
                corners[index][0] * corners[(index + 1) % 3][1] - corners[index][1] * corners[(index + 1) % 3][0]
            };
            assert!(turn(0) * turn(1) > 0.0 && turn(1) * turn(2) > 0.0, "{corners:?}");
        }
    }
}

#[test]
fn a_hunt_finds_the_one_bad_fragment_under_the_others_and_in_an_earlier_frame() {
    let folder = layers("blend = 'add'\nclear = false");
    let source = folder.read("image.wgsl").replace("/ 16.0;", "/ f32(abs(iFrame - 3) + abs(i32(dot.number) - 4));");
    folder.write("image.wgsl", source);
    let origin = &folder.probe(". --size 4x4 --frames 9 --pixel 1,2 --trace")["first_non_finite"];
    assert_eq!([&origin["name"], &origin["primitive"], &origin["frame"]], [&json!("shade"), &json!(4), &json!(3)]);
}

#[test]
fn a_blended_pass_with_no_vertices_shows_what_it_was_drawn_over() {
    let settings = "pass.image = { blend = 'add', clear = false }";
    let answer = Folder::new(&[("image.glsl", &glsl("0.25")), ("sketch.toml", settings)]);
    let answer = answer.probe(". --size 2x2 --frames 3 --pixel 1,1 --trace");
    assert_eq!(
        (floats(&answer["background"]), floats(&answer["fragments"][0]["color"])),
        (vec![0.5; 4], vec![0.25; 4])
    );
    assert_ends_as_stored(&answer, 0.0);
}

#[test]
fn a_further_output_has_a_history_of_its_own() {
    let vertex = "flat out int number; void main() { number = gl_VertexID; gl_PointSize = 9.0; gl_Position = vec4(0, 0, 0, 1); }";
    let fragment = "flat in int number; layout(location = 0) out vec4 color; layout(location = 1) out vec4 heat;
        void main() { color = vec4(1); heat = vec4(float(number + 1) / 8.0); }";
    let settings = "pass.image = { count = 3, blend = 'add', clear = [1, 1, 1, 1] }";
    let folder = Folder::new(&[("image.vert", vertex), ("image.frag", fragment), ("sketch.toml", settings)]);
    let answer = folder.probe(". --size 4x4 --target heat --pixel 1,2 --trace");
    assert_eq!(column(&answer, "pixel_after"), json!([0.125, 0.375, 0.75].map(|level| [level; 4])));
    assert_ends_as_stored(&answer, 0.0);

    folder.write("image.frag", fragment.replace("/ 8.0", "/ float(number - 1)"));
    let origin = &folder.probe(". --size 4x4 --target heat --pixel 1,2 --trace")["first_non_finite"];
    assert_eq!([&origin["name"], &origin["primitive"]], [&json!("heat"), &json!(1)]);
}

#[test]
fn where_antialiased_surfaces_cross_each_wins_its_own_samples() {
    // The second triangle slopes through the first, a fifth of a pixel from the middle of pixel 1,2.
    let source = "struct Corner { @builtin(position) place: vec4f, @location(0) @interpolate(flat) shade: f32 }
        @vertex fn place(@builtin(vertex_index) index: u32) -> Corner {
            let at = array(vec2f(-1, -1), vec2f(3, -1), vec2f(-1, 3))[index % 3u];
            let shade = f32(index / 3u);
            return Corner(vec4f(at, 0.5 + shade * (0.1 * (at.x + 0.15) + 0.02 * (at.y - 0.25)), 1), shade);
        }
        @fragment fn paint(corner: Corner) -> @location(0) vec4f { return vec4f(corner.shade, 0, 0, 1); }";
    let settings = "[pass.image]\ncount = 6\nmode = 'triangles'\ndepth = true\nantialias = true\nformat = 'rgba8'";
    let folder = Folder::new(&[("image.wgsl", source), ("sketch.toml", settings)]);
    let answer = folder.probe(". --size 4x4 --pixel 1,2 --trace");
    assert!((floats(&answer["value"])[0] - 0.75).abs() < 0.01, "{answer:#}");
    assert_ends_as_stored(&answer, 0.01);
}
