//! Entry points, and the value of each built-in input in both languages.

use crate::support::*;

const DRAG: &str = r#"{"t": 0.0, "pointer": [0.1, 0.1]}
{"t": 0.1, "pointer": [0.25, 0.5], "down": true}
{"t": 0.2, "pointer": [0.29, 0.75]}
{"t": 0.3, "down": false}
{"t": 0.4, "pointer": [0.9, 0.25]}
{"t": 0.45, "down": true}
{"t": 0.46, "down": false}"#;

#[test]
fn each_uniform_has_its_value() {
    let cases = [
        ("iResolution, iTime", [100.0, 40.0, 1.0, 2.7]),
        ("iTimeDelta, FLOAT(iFrame), iFrameRate, iSampleRate", [0.1, 2.0, 10.0, 44_100.0]),
        ("iDate", [2024.0, 2.0, 9.0, 62.7]),
        ("iMouse", [29.0, 30.0, 25.0, -20.0]),
        ("iPointer", [29.0, 30.0, 40.0, 100.0]),
        ("iPointerUv, iChannelTime[0], iChannelResolution[3].x", [0.29, 0.75, 0.0, 0.0]),
    ];
    for (color, expected) in cases {
        for (name, source) in
            [("a.glsl", glsl(&color.replace("FLOAT", "float"))), ("a.wgsl", wgsl(&color.replace("FLOAT", "f32")))]
        {
            let folder = Folder::new(&[(name, &source), ("in.jsonl", DRAG)]);
            let answer = folder.probe(". --size 100x40 --pixel 0,0 --input in.jsonl --fps 10 --time 2.5 --frames 3 --date 2024-03-09T00:01:00");
            assert_near([0, 1, 2, 3].map(|channel| answer["value"][channel].as_f64().unwrap() as f32), expected);
        }
    }
}

#[test]
fn mouse_signs_follow_press_hold_release_and_a_click_in_place() {
    let mut player = Folder::new(&[("a.glsl", &glsl("iMouse"))]).play([100, 40]).with_input(DRAG);
    player.restart(0.0, 10.0).unwrap();
    let frames = [
        [0, 0, 0, 0],
        [25, 20, 25, 20],
        [29, 30, 25, -20],
        [29, 30, -25, -20],
        [29, 30, -25, -20],
        [90, 10, -90, 10],
        [90, 10, -90, -10],
    ];
    for expected in frames {
        assert_eq!(player.advance(1).pixel(0, 0), expected.map(|value| value as f32));
    }
}

#[test]
fn the_keyboard_has_held_pressed_and_toggled_rows() {
    let row = |row: u32| format!("texelFetch(iKeyboard, ivec2(65, {row}), 0).r");
    let keys = "{\"t\": 1, \"key\": 65, \"down\": true}\n{\"t\": 3, \"key\": 65, \"down\": false}\n{\"t\": 4, \"key\": 65, \"down\": true}";
    let mut player = Folder::new(&[("a.glsl", &glsl(&format!("{}, {}, {}, 0", row(0), row(1), row(2))))])
        .play([1, 1])
        .with_input(keys);
    player.restart(0.0, 1.0).unwrap();
    for expected in [[0u8, 0, 0, 0], [1, 1, 1, 0], [1, 0, 1, 0], [0, 0, 1, 0], [1, 1, 0, 0]] {
        assert_eq!(player.advance(1).pixel(0, 0), expected.map(f32::from));
    }
}

#[test]
fn every_entry_point_has_its_origin_at_the_bottom_left() {
    let forms = [
        ("a.glsl", glsl("p / iResolution.xy, 0, 1")),
        ("a.frag", "void main() { gl_FragColor = vec4(gl_FragCoord.xy / iResolution.xy, 0, 1); }".into()),
        (
            "a.fs",
            "#version 330 core\nin vec2 uv; layout(location = 0) out vec3 o;\nvoid main() { o = vec3(uv, 0) * 1; }"
                .into(),
        ),
        (
            "a.glsl",
            "#version 300 es\nprecision mediump float; in vec2 vUv; out vec4 o;\nvoid main() { o = vec4(vUv, 0, 1); }"
                .into(),
        ),
        ("a.wgsl", wgsl("p / iResolution.xy, 0, 1")),
        ("a.wgsl", "@fragment fn f(@location(0) uv: vec2f) -> @location(0) vec4f { return vec4f(uv, 0, 1); }".into()),
        (
            "a.wgsl",
            "struct In { @builtin(position) at: vec4f, @location(0) uv: vec2f }
            @fragment fn f(i: In) -> @location(0) vec4f { return vec4f(i.at.x / iResolution.x, i.uv.y, 0, 1); }"
                .into(),
        ),
    ];
    for (name, source) in forms {
        assert_near(Folder::new(&[(name, &source)]).play([4, 8]).advance(1).pixel(1, 6), [0.375, 0.8125, 0.0, 1.0]);
    }
}

#[test]
fn a_webgl_tutorial_runs_unchanged() {
    let fragment = "#ifdef GL_ES\nprecision mediump float;\n#endif
        varying vec2 vUv; varying vec3 vUnused; varying float vUnwritten;
        uniform sampler2D texture, uPrev; uniform vec4 uResolution; uniform float uTime, uDelta, u_frame;
        uniform float weights[3]; uniform bool horizontal; uniform int taps;
        float round(float x) { return x + 100.0; }
        float max(float a, float b, float c) { return max(a, max(b, c)); }
        void main() {
            float sample = texture2D(texture, vUv).r + texture2D(uPrev, vUv).r + weights[taps] + vUnwritten;
            gl_FragColor = vec4(horizontal ? -1.0 : sample, vUv.y, max(uResolution.y, 0.0, 1.0), round(u_frame) + uTime / uDelta);
        }";
    let vertex = "varying vec2 vUv; varying vec3 vUnused;
        void main() { vUv = uv; vUnused = normal; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }";
    let folder = Folder::new(&[("image.frag", fragment), ("image.vert", vertex), ("texture.wgsl", &wgsl("0.25"))]);
    // A vertex shader that reads normals would otherwise be given a sphere.
    folder.write("sketch.toml", "pass.image.count = 3");
    let mut player = folder.play([4, 8]);
    assert_near(player.advance(3).pixel(3, 6), [0.75, 0.8125, 8.0, 104.0]);
    assert_eq!(player.lit().len(), 32);
}

#[test]
fn the_authors_own_definitions_win() {
    let own = "#define iFrame 7\nfloat iTime = 3.0; uniform float time = 4.0; float iMouse() { return 5.0; }\n";
    assert_eq!(
        Folder::new(&[("a.glsl", &(own.to_owned() + &glsl("iFrame, iTime, time, iMouse()")))]).first_pixel(),
        [7.0, 3.0, 4.0, 5.0]
    );
    let own = "const iTime = 3.0; override time = 4.0; @group(3) @binding(9) var<uniform> iResolution: vec2f;\n";
    assert_eq!(
        Folder::new(&[("a.wgsl", &(own.to_owned() + &wgsl("iTime, time, iResolution")))]).first_pixel(),
        [3.0, 4.0, 4.0, 4.0]
    );
}

#[test]
fn uniforms_in_structs_and_blocks_are_fed_by_their_names() {
    let source = "struct U { resolution: vec2f, frame: u32 }\n@group(0) @binding(0) var<uniform> u: U;\n".to_owned()
        + &wgsl("u.resolution, f32(u.frame), 0");
    assert_eq!(Folder::new(&[("a.wgsl", &source)]).play([3, 5]).advance(3).pixel(0, 0), [3.0, 5.0, 2.0, 0.0]);
    let source = "layout(std140) uniform A { vec2 resolution; }; uniform B { int frame; } b;\n".to_owned()
        + &glsl("resolution, b.frame, 0");
    assert_eq!(Folder::new(&[("a.glsl", &source)]).play([3, 5]).advance(3).pixel(0, 0), [3.0, 5.0, 2.0, 0.0]);
}

#[test]
fn a_pointer_to_part_of_a_variable_can_be_passed() {
    let code = "struct Ray { origin: vec2f, steps: array<f32, 2> }
        var<private> kept: Ray;
        fn bump(x: ptr<function, f32>) -> f32 { *x += 1.0; return *x; }
        fn bump_last(ray: ptr<function, Ray>) { bump(&(*ray).steps[1]); }
        fn swap(v: ptr<private, vec2f>) { *v = (*v).yx; }
        fn mainImage(p: vec2f) -> vec4f {
            var ray = Ray(p, array(1.0, 5.0));
            var sum = 0.0;
            for (var i = 0; i < 2; i++) { sum += bump(&ray.steps[i]); }
            bump_last(&ray);
            kept.origin = vec2f(3.0, 4.0);
            swap(&kept.origin);
            return vec4f(ray.steps[0], ray.steps[1], sum, kept.origin.x);
        }";
    let folder = Folder::new(&[("a.wgsl", code)]);
    assert_near(folder.first_pixel(), [2.0, 7.0, 8.0, 4.0]);
    folder.succeed("check --all-backends .");
}

#[test]
fn includes_nest_come_once_and_follow_common() {
    let folder = Folder::new(&[
        ("common.glsl", "const float ONE = 1.0;"),
        ("common.wgsl", "const ONE = 10.0;"),
        ("lib/two.glsl", "#include \"../base.glsl\"\nfloat two() { return ONE + base(); }"),
        ("base.glsl", "float base() { return ONE; }"),
        (
            "lib/two.wgsl",
            "#define TWICE(x) (2.0 * (x))\n/* a /* nested */ comment */ fn two() -> f32 { return TWICE(ONE); }",
        ),
        ("other.wgsl", &("#include \"lib/two.wgsl\"\n".to_owned() + &wgsl("two()"))),
        (
            "image.glsl",
            &("#include \"lib/two.glsl\"\n#include \"base.glsl\"\n#if 0\n#include \"absent\"\n#endif\n".to_owned()
                + &reading("other", "two(), at(other).rgb")),
        ),
    ]);
    assert_eq!(folder.first_pixel(), [2.0, 20.0, 20.0, 20.0]);
}

#[test]
fn a_two_event_stroke_leaves_no_gap_and_then_nothing() {
    let folder = Folder::new(&[
        ("a.wgsl", &wgsl("textureSample(iTrail, iTrailSampler, p / iResolution.xy)")),
        ("sketch.toml", "[trail]\nmax_age = 0.5"),
    ]);
    for seconds in [0.016, 0.4] {
        let events = format!("{{\"t\": 0, \"pointer\": [0, 0.25]}}\n{{\"t\": {seconds}, \"pointer\": [1, 0.25]}}");
        let mut player = play(folder.root(), [200, 100]).with_input(&events);
        let picture = player.advance((60.0 * (seconds + 0.1)) as u32).shown();
        assert!((0..200).all(|x| picture.get([x, 25]).unwrap()[0] > 0.9 && picture.get([x, 75]).unwrap()[0] == 0.0));
        assert_eq!(player.advance(27).lit().len(), 0);
    }
}

#[test]
fn simulation_steps_have_their_own_time_and_pointer() {
    let sim = glsl("texelFetch(iPrev, ivec2(0), 0).x + iPointerUv.x, iTime, iFrame, iTimeDelta");
    let folder = Folder::new(&[
        ("sim.glsl", &sim),
        ("image.glsl", &reading("sim", "at(sim).xyz, iFrame")),
        ("sketch.toml", "rate = 10"),
    ]);
    for fps in [2, 10, 50] {
        let mut player =
            folder.play([1, 1]).with_input("{\"t\": 0.25, \"pointer\": [1, 0]}\n{\"t\": 0.45, \"pointer\": [0, 0]}");
        player.restart(0.0, fps.into()).unwrap();
        assert_near(player.advance(fps + 1).pixel(0, 0), [2.0, 1.0, 10.0, fps as f32]);
        assert_eq!(player.read("sim").get([0, 0]).unwrap()[3], 0.1);
    }
}
