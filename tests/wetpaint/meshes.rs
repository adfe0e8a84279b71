//! Meshes, the camera, and further targets.

mod glsl_viewer;
mod three;

use std::fmt::Write;

use wetpaint::Player;

use crate::support::*;

const SIZE_PX: [u32; 2] = [33, 33];
const MIDDLE: [u32; 2] = [16, 16];
const SPHERE: &str = "[pass.image]\nmesh = \"sphere\"\n";

fn draw(files: &[(&str, &str)]) -> Player {
    let mut player = Folder::new(files).play(SIZE_PX);
    player.advance(1);
    assert!(player.diagnostics().is_empty(), "{:?}", player.diagnostics());
    player
}

fn middle(player: &Player, target: &str) -> [f32; 4] {
    player.read(target).get(MIDDLE).unwrap()
}

/// Flat triangles lie a little inside the sphere that they stand for.
#[track_caller]
fn assert_close(actual: [f32; 4], expected: [f32; 4]) {
    assert!(actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.005), "{actual:?} is not {expected:?}");
}

#[test]
fn a_sphere_is_where_the_cameras_rays_meet_it_however_its_shaders_are_written() {
    let settings = format!("{SPHERE}[camera]\nposition = [1, 2, 2.5]\ntarget = [0.2, 0, 0]\nfov = 50");
    let rays = "void mainImage(out vec4 color, vec2 pixel) {
        vec2 place = (2.0 * pixel - iResolution.xy) / iResolution.y;
        vec3 ray = mat3(iCameraMatrix) * normalize(vec3(place * tan(radians(0.5 * iCameraFov)), -1.0));
        float along = -dot(iCameraPosition, ray);
        float inside = 1.0 - dot(iCameraPosition, iCameraPosition) + along * along;
        color = vec4(iCameraPosition + ray * (along - sqrt(max(inside, 0.0))), inside);
    }";
    let expected = draw(&[("image.glsl", rays), ("sketch.toml", &settings.replace(SPHERE, ""))]).shown();
    let vertex = "varying vec3 place; void main() { place = position; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1); }";
    let wgsl_pair = "struct Out { @builtin(position) clip: vec4f, @location(0) place: vec3f }
        @vertex fn v(@location(3) normal: vec3f) -> Out { return Out(projectionMatrix * viewMatrix * vec4f(position, 1), normal); }
        @fragment fn f(in: Out) -> @location(0) vec4f { return vec4f(in.place, 1); }";
    let sketches: [&[(&str, &str)]; 6] = [
        &[("image.glsl", &glsl("vec4(vPosition, 1)"))],
        &[("image.frag", "varying vec3 vNormal; void main() { gl_FragColor = vec4(vNormal, 1); }")],
        &[("image.vert", vertex), ("image.frag", "varying vec3 place; void main() { gl_FragColor = vec4(place, 1); }")],
        &[("image.wgsl", &wgsl("vec4f(vPosition, 1)"))],
        &[(
            "image.wgsl",
            "@fragment fn f(@location(0) vNormal: vec3f) -> @location(0) vec4f { return vec4f(vNormal, 1); }",
        )],
        &[("image.wgsl", wgsl_pair)],
    ];
    let mut depths = Vec::new();
    for files in sketches {
        let player = draw(&[files, &[("sketch.toml", &settings)]].concat());
        for (actual, [x, y, z, inside]) in player.shown().values.into_iter().zip(expected.values.iter().copied()) {
            if inside > 0.1 {
                assert_close(actual, [x, y, z, 1.0]);
            } else if inside < 0.0 {
                assert_eq!(actual, [0.0; 4]);
            }
        }
        depths.push(middle(&player, "depth")[0]);
    }
    assert!(depths.iter().all(|depth| (depth - depths[0]).abs() < 1e-5), "{depths:?}");
}

#[test]
fn depth_and_further_outputs_are_targets_that_passes_and_commands_read() {
    let from_glsl = "layout(location = 2) out vec2 second; layout(location = 0) out vec4 first;
        void main() { first = vec4(1); second = vUv; }";
    let from_wgsl = "struct Out { @location(3) second: vec2f, @location(0) first: vec4f }
        @fragment fn f() -> Out { return Out(vUv, vec4f(1)); }";
    let reader = reading(
        "second, depth",
        "vec4(at(second).xy, iCameraNear * iCameraFar / mix(iCameraFar, iCameraNear, at(depth).r), 1)",
    );
    for (file, source, antialias) in [("ball.glsl", from_glsl, false), ("ball.wgsl", from_wgsl, true)] {
        let settings = format!("[pass.ball]\nmesh = \"sphere\"\nantialias = {antialias}");
        let folder = Folder::new(&[(file, source), ("image.glsl", &reader), ("sketch.toml", &settings)]);
        let mut player = folder.play(SIZE_PX);
        player.advance(1);
        assert_eq!(player.target_names(), ["ball", "second", "depth", "image"]);
        assert_close(middle(&player, "image"), [0.25, 0.5, 2.0, 1.0]);
        assert_eq!(player.read("depth").values[0][0], 1.0);
        for name in ["second", "ball/second"] {
            let answer = folder.probe(&format!(". --target {name} --size 33x33 --pixel 16,16"));
            assert!((answer["value"][0].as_f64().unwrap() - 0.25).abs() < 0.005, "{answer}");
        }
    }
}

#[test]
fn a_further_output_feeds_back_and_is_rewound() {
    let source = "uniform sampler2D fragData1;
        void main() { gl_FragData[0] = vec4(0.5); gl_FragData[1] = texture2D(fragData1, vec2(0.5)) + 1.0; }";
    let mut player = Folder::new(&[("image.frag", source)]).play_with_history(SIZE_PX);
    player.advance(70);
    assert_eq!(player.target_names(), ["image", "fragData1"]);
    assert_eq!((middle(&player, "image"), middle(&player, "fragData1")), ([0.5; 4], [70.0; 4]));
    player.seek(64).unwrap();
    assert_eq!(middle(&player, "fragData1"), [65.0; 4]);
}

#[test]
fn an_output_of_two_passes_goes_by_its_whole_name() {
    let settings =
        "[pass.a]\nmesh = \"sphere\"\n[pass.b]\nmesh = \"plane\"\n[inputs]\nnear = \"a/depth\"\nfar = \"b/depth\"";
    let white = glsl("vec4(1)");
    let image = reading("near, far", "vec4(at(near).r < at(far).r)");
    let files = [("a.glsl", &*white), ("b.glsl", &white), ("image.glsl", &image), ("sketch.toml", settings)];
    let player = draw(&files);
    assert_eq!(player.target_names(), ["a", "a/depth", "b", "b/depth", "image"]);
    assert_eq!(middle(&player, "image"), [1.0; 4]);
    Folder::new(&files).fail("probe . --target depth --pixel 0,0", 1, "any of `a/depth`, `b/depth`");
}

#[test]
fn the_camera_is_recorded_and_rewound_as_a_parameter() {
    let folder = Folder::new(&[("image.glsl", &glsl("vec4(vPosition, 1)")), ("sketch.toml", SPHERE)]);
    let mut player =
        folder.play_with_history(SIZE_PX).with_input(r#"{"t": 0.1, "set": {"iCameraPosition": [3, 0, 0]}}"#);
    assert_close(middle(player.advance(10), "image"), [1.0, 0.0, 0.0, 1.0]);
    player.seek(2).unwrap();
    assert_close(middle(&player, "image"), [0.0, 0.0, 1.0, 1.0]);
    player.set("iCameraPosition", "0,-3,0").unwrap();
    assert_close(middle(player.advance(1), "image"), [0.0, -1.0, 0.0, 1.0]);
}

#[test]
fn an_export_follows_a_recorded_or_an_animated_camera() {
    let keys = format!("{SPHERE}[animate]\niCameraPosition = [[0, [0, 0, 3]], [0.1, [3, 0, 0]]]");
    for (settings, options) in [(SPHERE, "--input orbit.jsonl"), (&keys, "")] {
        let folder = Folder::new(&[
            ("image.glsl", &glsl("vec4(vPosition, 1)")),
            ("sketch.toml", settings),
            ("orbit.jsonl", r#"{"t": 0.1, "set": {"iCameraPosition": [3, 0, 0]}}"#),
        ]);
        for (frames, expected) in [(1, [0, 0, 255]), (10, [255, 0, 0])] {
            folder.succeed(&format!("render . --size 33x33 --frames {frames} -o {frames}.png {options}"));
            let seen = folder.picture(&format!("{frames}.png")).get_pixel(16, 16).0;
            assert!(seen.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{seen:?} after {frames} frames");
        }
    }
}

#[test]
fn a_pass_with_no_mesh_keeps_its_own_names() {
    let source = "uniform vec3 cameraPosition; uniform mat4 viewMatrix; float vNormal = 2.0;
        void main() { gl_FragColor = vec4(cameraPosition.z, viewMatrix[3].z, vNormal, 1); }";
    let player = draw(&[("image.frag", source)]);
    assert_eq!(middle(&player, "image"), [0.0, 0.0, 2.0, 1.0]);
    assert_eq!(player.parameters().len(), 1);
}

/// The left square has a picture, and the right one a plain colour.
const TWO_SQUARES: &str = "mtllib two.mtl
v -2 -1 0\nv 0 -1 0\nv 0 1 0\nv -2 1 0\nv 2 -1 0\nv 2 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
usemtl left\nf 1/1 2/2 3/3 4/4\nusemtl right\nf 2/1 5/2 6/3 3/4\n";

#[test]
fn each_material_has_its_own_picture_and_every_file_of_a_model_reloads() {
    let folder = Folder::new(&[
        ("two.obj", TWO_SQUARES),
        ("two.mtl", "newmtl left\nmap_Kd C:\\work\\skin.png\nnewmtl right\nKd 0 0 1\n"),
        ("image.glsl", "uniform sampler2D map; void main() { gl_FragColor = texture(map, vUv); }"),
        ("sketch.toml", "[pass.image]\nmesh = \"two.obj\"\ninputs.map.filter = \"nearest\""),
    ]);
    let paint = |top: [u8; 3]| {
        let picture = image::RgbImage::from_fn(1, 2, |_, y| image::Rgb(if y == 0 { top } else { [0, 255, 0] }));
        picture.save(folder.path("skin.png")).unwrap();
    };
    paint([255, 0, 0]);
    let mut player = folder.play(SIZE_PX);
    let colors = |player: &mut Player| {
        player.reload().unwrap();
        player.advance(1);
        [[10, 19], [10, 13], [22, 16]].map(|[x, y]| player.pixel(x, y))
    };
    let [red, green, blue] = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]];
    assert_eq!(colors(&mut player), [red, green, blue]);
    paint([0, 0, 255]);
    assert_eq!(colors(&mut player), [blue, green, blue]);
    folder.write("two.mtl", "newmtl left\nKd 1 0 0\nnewmtl right\nKd 0 1 0\n");
    assert_eq!(colors(&mut player), [red, red, green]);
    folder.write("two.obj", TWO_SQUARES.replace("usemtl right", ""));
    assert_eq!(colors(&mut player), [red; 3]);

    folder.write("two.obj", "f 1 2 3");
    assert!(player.reload().unwrap_err().to_string().contains("two.obj: a face uses the index of a vertex"));
    assert_eq!(player.advance(1).pixel(22, 16), red);
}

#[test]
fn a_mesh_can_be_culled_instanced_and_drawn_as_lines_or_points() {
    let triangle = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3";
    let vertex = "void main() { gl_PointSize = 3.0; gl_Position = vec4(0.5 * position.xy + vec2(0, float(gl_InstanceID) * 0.2), 0, 1); }";
    let lit = |settings: &str| {
        let settings = format!("[pass.image]\nmesh = \"a.obj\"\n{settings}");
        let white = glsl("vec4(1)");
        draw(&[("a.obj", triangle), ("image.vert", vertex), ("image.glsl", &white), ("sketch.toml", &settings)]).lit()
    };
    assert!(lit("").contains(&MIDDLE) && lit("cull = \"back\"") == lit("") && lit("cull = \"front\"").is_empty());
    assert_eq!(lit("mode = \"points\"").len(), 27);
    assert_eq!(lit("mode = \"points\"\ninstances = 2").len(), 54);
    let edges = lit("mode = \"lines\"");
    assert!(edges.len() > 25 && !edges.contains(&MIDDLE), "{edges:?}");
}

#[test]
fn settings_that_do_not_suit_a_mesh_are_errors() {
    for (settings, cause) in [
        ("mesh = \"teapot\"", "expected \"sphere\""),
        ("mesh = \"gone.glb\"", "cannot read gone.glb"),
        ("mesh = \"cloud.obj\"", "mode = \"points\""),
        ("mesh = \"cube\"\ncount = 3", "both `mesh` and `count`"),
        ("mesh = \"cube\"\nmode = \"line-loop\"", "can only be drawn as"),
        ("mesh = \"cube\"\ninstances = 1000000", "vertices in each frame"),
    ] {
        let settings = format!("[pass.image]\n{settings}");
        let files = [("image.glsl", &*glsl("vec4(1)")), ("cloud.obj", "v 0 0 0\nv 1 0 0"), ("sketch.toml", &settings)];
        let faults = Folder::new(&files).faults();
        assert!(faults.contains(cause) && faults.contains("sketch.toml:"), "{faults}");
    }
}

#[test]
#[ignore = "it takes some seconds"]
fn a_million_triangles_leave_no_gap() {
    const CELLS: u32 = 708;
    let mut model = String::new();
    for y in 0..=CELLS {
        for x in 0..=CELLS {
            writeln!(model, "v {x} {y} 0").unwrap();
        }
    }
    for below in (0..CELLS).flat_map(|y| (1..=CELLS).map(move |x| y * (CELLS + 1) + x)) {
        writeln!(model, "f {below} {} {} {}", below + 1, below + CELLS + 2, below + CELLS + 1).unwrap();
    }
    let settings = "[pass.image]\nmesh = \"grid.obj\"\n[camera]\nposition = [0, 0, 1]";
    let player = draw(&[("grid.obj", &model), ("image.glsl", &glsl("vec4(vNormal.z)")), ("sketch.toml", settings)]);
    assert_eq!(player.lit().len(), 33 * 33);
}
