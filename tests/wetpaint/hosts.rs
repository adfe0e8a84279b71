//! Each other host's orientation, pointer, feedback timing and colours, on small shaders of our own.

use wetpaint::Player;

use crate::support::*;

/// The pointer is held a quarter of the way across and three quarters of the way up.
const DRAG: &str = r#"{"t": 0.02, "pointer": [0.25, 0.75], "down": true}"#;

/// Red over a mid grey.
fn flag(folder: &Folder, name: &str) {
    image::RgbImage::from_fn(1, 2, |_, y| image::Rgb(if y == 0 { [255, 0, 0] } else { [128; 3] }))
        .save(folder.path(name))
        .unwrap();
}

fn last_bytes(player: &Player) -> [u8; 4] {
    player.shown().values[7].map(|value| (255.0 * value).round() as u8)
}

fn bytes(player: &Player, x: u32, y: u32) -> [u8; 3] {
    let [red, green, blue, _] = player.pixel(x, y).map(|value| (255.0 * value).round() as u8);
    [red, green, blue]
}

#[test]
fn isf_inputs_become_controls_and_images_are_upright() {
    let source = r#"/*{ "INPUTS": [{"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "gain", "TYPE": "float", "DEFAULT": 0.5, "MIN": -1, "MAX": "2", "LABEL": "a\\\nb\n#error"},
        {"NAME": "mode", "TYPE": "long", "VALUES": [2, 4], "LABELS": ["Few, or; none", "Many"], "DEFAULT": 4},
        {"NAME": "tint", "TYPE": "color", "DEFAULT": [0, 1, 0, 0.5]}, {"NAME": "now", "TYPE": "event"}] }*/
        float distance(vec2 a, vec2 b) { return 0.25 * distance(a.x, b.x); }
        void main() {
            vec4 own = vec4(gain, float(mode) / 255.0, distance(vec2(0), RENDERSIZE) * DATE.y, 1.0);
            gl_FragColor = gl_FragCoord.x < 1.0 ? IMG_THIS_PIXEL(inputImage) : gl_FragCoord.y < 1.0 ? own : tint;
        }"#;
    let folder = Folder::new(&[("filter.fs", source)]);
    flag(&folder, "inputImage.png");
    let mut player = folder.play([2, 2]);
    player.advance(1);
    assert_eq!(
        [[0, 1], [0, 0], [1, 0], [1, 1]].map(|[x, y]| bytes(&player, x, y)),
        [[255, 0, 0], [128; 3], [128, 4, 128], [0, 128, 0]]
    );
    let styles: Vec<String> =
        player.parameters().iter().map(|param| format!("{:?} {:?}", param.range, param.style)).collect();
    assert_eq!(
        styles,
        [
            "[-1.0, 2.0] Plain",
            r#"[0.0, 10.0] Choice([MenuItem { value: 2.0, label: "Few  or  none" }, MenuItem { value: 4.0, label: "Many" }])"#,
            "[0.0, 1.0] Color",
            "[0.0, 10.0] Trigger"
        ]
    );

    folder.write("filter.fs", source.replace("\"gain\"", "\"x; }\""));
    assert!(folder.faults().contains("cannot be a name in GLSL\n  --> filter.fs:2:18"), "{}", folder.faults());
    folder.write("filter.fs", source.replace("0.5, \"MIN", "0.5 \"MIN"));
    assert!(folder.faults().contains("filter.fs:2:"));
}

#[test]
fn isf_passes_read_this_frame_persist_and_follow_their_size_formulas() {
    let source = r#"/*{ "INPUTS": [{"NAME": "cells", "TYPE": "float", "DEFAULT": 2}], "PASSES": [
        {"TARGET": "sum", "PERSISTENT": true, "FLOAT": true, "WIDTH": "max(floor($WIDTH / $cells), 1.0)", "HEIGHT": 1}, {"TARGET": "bytes"}, {}] }*/
        varying float side;
        void main() {
            if (PASSINDEX == 0) gl_FragColor = IMG_PIXEL(sum, vec2(0.5)) + 2.0;
            else if (PASSINDEX == 1) gl_FragColor = IMG_NORM_PIXEL(sum, vv_FragNormCoord);
            else gl_FragColor = vec4(vec3(IMG_THIS_PIXEL(sum).r + IMG_THIS_PIXEL(bytes).r, IMG_SIZE(sum).x, 160.0 * side) / 255.0, 1.0);
        }"#;
    let vertex =
        "varying float side; void main() { isf_vertShaderInit(); side = clamp(isf_FragNormCoord.x, 0.0, 1.0); }";
    let mut player = Folder::new(&[("a.fs", source), ("a.vs", vertex)]).play([8, 2]);
    assert_eq!(bytes(player.advance(3), 7, 0), [7, 4, 150]);
    player.set("cells", "3.0").unwrap();
    assert_eq!(bytes(player.advance(1), 7, 0), [9, 2, 150]);
}

#[test]
fn glsl_viewer_has_buffers_textures_includes_and_blending() {
    let source = "uniform vec2 u_resolution, u_mouse, u_tex0Resolution; uniform sampler2D u_tex0, u_doubleBuffer0;
        uniform sampler2D u_buffer0; // 3x1
        #include \"lygia/one.glsl\"
        varying vec2 v_texcoord;
        void main() {
        #if defined(BUFFER_0)
            gl_FragColor = vec4(u_resolution.x * ONE);
        #elif defined(DOUBLE_BUFFER_0)
            gl_FragColor = texture2D(u_doubleBuffer0, v_texcoord) + texture2D(u_buffer0, v_texcoord);
        #else
            gl_FragColor = vec4(texture2D(u_doubleBuffer0, v_texcoord).r, u_mouse.y + u_tex0Resolution.y, texture2D(u_tex0, v_texcoord + 1.0).g, 0.5);
        #endif
        }";
    let folder = Folder::new(&[
        ("s/a.frag", source),
        ("lib/lygia/one.glsl", "#include \"two.glsl\""),
        ("lib/lygia/two.glsl", "#include \"one.glsl\"\n#define ONE 1."),
        ("in.jsonl", DRAG),
    ]);
    flag(&folder, "flag.png");
    let value = |options: &str| {
        folder.probe(&format!("s --size 4x2 --frames 3 --input in.jsonl --texture u_tex0=flag.png {options}"))["value"]
            .to_string()
    };
    assert_eq!(value("--pixel 0,1 -I lib"), "[4.5,1.75,0.0,0.5]");
    // glslCanvas reads every buffer a frame late, and shows white through the picture.
    assert_eq!(value("--pixel 0,1 -I lib/lygia --host glslcanvas"), "[2.0,2.25,0.5,1.0]");
    folder.fail("check s", 1, "with -I");
    folder.fail("check s -I lib", 0, "--texture u_tex0=FILE");
    folder.write("s/a.frag", source.replace("defined(BUFFER_0)", "defined(PYRAMID_0)"));
    folder.fail("check s -I lib", 1, "needs a convolution pyramid");
}

#[test]
fn glsl_sandbox_centres_its_surface_and_its_mouse_and_feeds_back_bytes() {
    let source = "#ifdef GL_ES\nprecision mediump float;\n#endif\nuniform vec2 mouse, resolution; uniform sampler2D bb; varying vec2 surfacePosition;
        #define iResolution resolution
        void main() { gl_FragColor = vec4(surfacePosition * vec2(0.5, 1), texture2D(bb, vec2(0.5)).b + 1.4 / 255.0, mouse.y); }";
    let folder = Folder::new(&[("a.frag", source)]);
    let mut player = folder.play([4, 2]).with_input(DRAG);
    assert!(matches!(last_bytes(player.advance(2)), [96, 64, 2, 127 | 128]));
    assert_eq!(last_bytes(player.advance(3)), [96, 64, 5, 191]);
    folder.write("sketch.toml", "host = 'wetpaint'");
    assert_eq!(folder.first_pixel()[3], 0.0);
}

#[test]
fn twigl_runs_in_each_style() {
    let styles = [
        "precision highp float; uniform vec2 r; uniform vec2 m; uniform float f; uniform sampler2D b;
        void main() { gl_FragColor = vec4(gl_FragCoord.y / r.y, m.x, f, texture2D(b, m).a + 1.5); }",
        "void main() { o += vec4(gl_FragCoord.y / r.y, m.x, f, texture(b, m).a + 1.5); }",
        "float s, e; s++; o += vec4(FC.y / r.y, m.x, f, texture(b, m).a + 1.5 * s + e);",
        "o0 = vec4(FC.y / r.y, m.x, f, texture(b1, m).a + 1.5); o1 = texture(b1, m) + 1.5;",
    ];
    for source in styles {
        let mut player = Folder::new(&[("a.frag", source)]).play([2, 2]).with_input(DRAG);
        assert_eq!(player.advance(3).pixel(0, 1), [0.75, 0.25, 3.0, 4.5], "{source}");
        let diagnostics = player.diagnostics();
        assert!(matches!(&diagnostics[..], [note] if note.message.contains("`twigl`")), "{diagnostics:?}");
    }
    let helpers = "o = vec4(hsv(1. / 3., 1., .5).g, (rotate2D(PI / 2.) * vec2(1, 0)).y, (rotate3D(PI2 / 4., vec3(0, 0, 2)) * vec3(1, 0, 0)).y, FC.x);";
    assert_near(Folder::new(&[("a.frag", helpers)]).first_pixel(), [0.5, 1.0, 1.0, 0.5]);
    // The sums that the site's own functions give.
    let noise = "for (float i = 0.; i < 40.; i++) { vec4 p = FC.x + i * vec4(.37, -.21, .53, .11); o.xyz += vec3(snoise2D(p.xy), snoise3D(p.xyz), snoise4D(p)); }";
    assert_near(Folder::new(&[("a.frag", noise)]).first_pixel(), [-1.63901, 0.64425, 0.45778, 0.0]);
}

#[test]
fn bonzomatic_has_its_spectra_its_pictures_its_last_frame_and_its_compute_textures() {
    let source = "#version 420 core
        uniform float fGlobalTime; uniform vec2 v2Resolution;
        uniform sampler1D texFFT, texFFTIntegrated; uniform sampler2D texLogo, texPreviousFrame, texUnused;
        layout(r32ui) uniform coherent uimage2D[3] computeTex;
        layout(r32ui) uniform coherent uimage2D[3] computeTexBack;
        in vec2 out_texcoord; layout(location = 0) out vec4 out_color;
        const float iTime = fGlobalTime;
        void main() {
            imageAtomicAdd(computeTex[1], ivec2(1, 0), 1);
            vec4 last = texture(texPreviousFrame, out_texcoord);
            out_color = gl_FragCoord.x < 1 ? textureLod(texLogo, out_texcoord, 0) : gl_FragCoord.y < 1
                ? vec4(imageLoad(computeTexBack[1], ivec2(1, 0)).x, last.g + 0.2 * last.a, iTime, 0)
                : vec4(texelFetch(texFFT, 93, 0).r, texture(texFFTIntegrated, 93.5 / 1024).r, v2Resolution);
        }";
    let folder = Folder::new(&[("a.glsl", source), ("config.json", r#"{"textures": {"texLogo": "art.png"}}"#)]);
    flag(&folder, "art.png");
    folder.tool("sox", "-n -r 44100 -b 16 song.wav synth 2 sine 2002.6 vol 0.25");
    let mut player = folder.play([2, 2]);
    player.restart(1.0, 60.0).unwrap();
    assert_eq!([[0, 0], [0, 1]].map(|[x, y]| bytes(player.advance(1), x, y)), [[255, 0, 0], [55; 3]]);
    assert_near(player.advance(1).pixel(1, 0), [4.0, 0.6, 1.0 + 2.0 / 60.0, 0.0]);
    assert_near(player.pixel(1, 1).map(|value| (value * 100.0).round()), [50.0, 20.0 + 32.0 + 39.0, 200.0, 200.0]);
}

#[test]
fn compute_toys_runs_from_the_top_left_in_linear_light() {
    let source = "#include <half>
        #storage frames array<array<uint, SCREEN_WIDTH>, SCREEN_HEIGHT>
        #calcdefine ONE (SCREEN_WIDTH - 3) ** 2
        #workgroup_count count ONE 1 1
        #dispatch_count count 3
        #dispatch_once start
        #workgroup_count start 1 1 1
        @compute @workgroup_size(1) fn start() { frames[0][0] += 100u; }
        @compute @workgroup_size(1) fn count() { frames[0][0] += dispatch.id; passStore(2, int2(0), passLoad(2, int2(0), 0) + 1.0); }
        @compute @workgroup_size(16, 16) fn main_image(@builtin(global_invocation_id) id: uint3) {
            let facts = float4(float(frames[0][0]), passLoad(2, int2(0), 0).x, float2(mouse.pos));
            textureStore(screen, id.xy, select(float4(HALF, custom.A, float(id.y), 1), facts, id.x == 3));
        }";
    let project =
        r#"{"body": {"uniforms": [{"name": "A", "value": 1}], "textures": [{"img": "/textures/blank.png"}]}}"#;
    let folder = Folder::new(&[("7.wgsl", source), ("7.json", project), ("lib/std/half.wgsl", "const HALF = 0.5;")]);
    let mut player = folder.play_with([4, 4], options().include_folder(folder.path("lib"))).with_input(DRAG);
    assert_eq!([3, 0].map(|y| bytes(player.advance(2), 0, y)), [[188, 255, 0], [188, 255, 255]]);
    assert_eq!(player.read("7/screen").get([3, 0]), Some([112.0, 12.0, 1.0, 0.0]));
    folder.write("7.wgsl", source.replace("dispatch.id", "oops"));
    assert!(player.reload().unwrap_err().to_string().contains("7.wgsl:9:"));
    folder.write("7.wgsl", source);
    folder.write("lib/std/half.wgsl", "const HALF = 0.0;");
    player.reload().unwrap();
    assert_eq!(bytes(player.advance(1), 0, 0), [0, 255, 255]);
}

#[test]
fn wgpu_shadertoy_has_its_own_names() {
    let source = "fn shader_main(p: vec2<f32>) -> vec4<f32> {
        return vec4(textureSample(i_channel0, sampler0, p / i_resolution.xy).g, f32(i_frame), i_mouse.y, i_channel_resolution[0].y); }";
    let folder = Folder::new(&[("a.wgsl", source), ("sketch.toml", "inputs.iChannel0 = 'flag'")]);
    flag(&folder, "flag.png");
    assert_near(folder.play([2, 2]).with_input(DRAG).advance(3).pixel(0, 1), [0.0, 2.0, 1.0, 2.0]);
}

#[test]
fn vertex_art_has_its_history_depth_blending_and_smooth_edges_and_imports() {
    let shader = "void main() {
        float corner = mod(vertexId, 3.0);
        gl_Position = vec4(corner == 1.0 ? 1.0 : -1.0, corner == 2.0 ? 1.0 : -1.0, 0, 1);
        float then = texture2D(touch, vec2(0.0, 1.5 / soundRes.y)).y;
        v_color = vertexId < 3.0 ? vec4(mouse.y, then, 0, 0.8) : vec4(1);
    }";
    let art = serde_json::json!({"name": "Mine", "username": "me", "settings": {"num": 6, "mode": "TRIANGLES", "backgroundColor": [0, 0, 1, 1], "shader": shader}});
    let folder = Folder::new(&[("art.json", &art.to_string())]);
    let mut player = folder.play([4, 4]).with_input(DRAG);
    assert!(matches!(bytes(player.advance(3), 0, 0), [127 | 128, 0, 51]));
    assert!(matches!(
        [[0, 0], [3, 3], [1, 2]].map(|[x, y]| bytes(player.advance(1), x, y)),
        [[_, 127 | 128, 51], [0, 0, 255], [20..=110, _, 90..=220]]
    ));
    folder.succeed("import art.json copy");
    assert_eq!(folder.read("copy/image.vert"), shader);
    assert_eq!(folder.probe("copy --pixel 1,2 --size 4x4"), folder.probe("art.json --pixel 1,2 --size 4x4"));
    let mut as_text = art.clone();
    as_text["settings"]["backgroundColor"] = ["0", "0", "1", "1"].into();
    assert_eq!(bytes(Folder::new(&[("art.json", &as_text.to_string())]).play([4, 4]).advance(1), 3, 3), [0, 0, 255]);
}

#[test]
fn plain_passes_and_libraries_are_not_taken_for_another_hosts() {
    let folder = Folder::new(&[
        ("image.glsl", "void main() { float r = 0.25, o = r; gl_FragColor = vec4(o); }"),
        ("library.glsl", "#define PAINT(o) o = vec4(FC)\nconst float r = 1.0;"),
        (
            "other.wgsl",
            "var screen: texture_storage_2d<rgba8unorm, write>; @compute @workgroup_size(1) fn f() { textureStore(screen, vec2(0), vec4f()); }",
        ),
    ]);
    assert_eq!(folder.first_pixel(), [0.25; 4]);
    folder.succeed("check .");
    folder.fail("check . --host sahdertoy", 2, "`compute.toys`");
}

#[test]
fn feedback_keeps_its_floats_unless_a_note_says_whose_rules_hold() {
    let source = |uniforms: &str| {
        format!(
            "#ifdef GL_ES\nprecision highp float;\n#endif\n{uniforms} uniform vec2 resolution; uniform sampler2D backbuffer;
            void main() {{ gl_FragColor = texture2D(backbuffer, gl_FragCoord.xy / resolution) + 1.5; }}"
        )
    };
    let folder = Folder::new(&[("a.frag", &source(""))]);
    assert_eq!(folder.play([1, 1]).advance(2).pixel(0, 0), [3.0; 4]);

    folder.write("a.frag", source("uniform float time; uniform vec2 mouse;"));
    assert_eq!(folder.play([1, 1]).advance(2).pixel(0, 0), [1.0; 4]);
    for command in ["check .", "render . --size 1x1 -o a.png", "probe . --size 1x1 --pixel 0,0"] {
        folder.fail(command, 0, "`glslsandbox`");
    }
    assert_eq!(folder.probe(". --size 1x1 --pixel 0,0 --frames 2 --host wetpaint")["value"][0], 3.0);
}

#[test]
fn glsl_viewer_clamps_alpha_before_it_blends() {
    for (declaration, output) in [("", "gl_FragColor"), ("#version 330\nout vec4 color;", "color")] {
        let source = format!("{declaration}\nvoid main() {{ {output} = vec4(0.5, 0.25, 0.0, 1.5); }}");
        let folder = Folder::new(&[("a.frag", &source), ("sketch.toml", "host = 'glslviewer'")]);
        assert_eq!(folder.first_pixel(), [0.5, 0.25, 0.0, 1.0]);
    }
}
