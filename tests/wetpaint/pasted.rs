//! Shaders of our own in the style of p5.js, Processing, KodeLife, VS Code and WebGPU, and older forms of GLSL.

use crate::support::*;

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];

const WEBGPU_CORNERS: &str = "struct Corner { @builtin(position) place: vec4f, @location(0) uv: vec2f }
    @vertex fn corner(@builtin(vertex_index) i: u32) -> Corner {
        let uv = vec2f(f32((i << 1) & 2), f32(i & 2));
        return Corner(vec4f(uv * vec2f(2, -2) + vec2f(-1, 1), 0, 1), uv);
    }";

/// Makes a sketch that has a picture of red over green called `picture`.
fn with_flag(picture: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new(files);
    let flag = image::RgbImage::from_fn(1, 2, |_, y| image::Rgb(if y == 0 { [255, 0, 0] } else { [0, 255, 0] }));
    folder.write(picture, "");
    flag.save(folder.path(picture)).unwrap();
    folder
}

/// Returns the top and the bottom pixel of a picture that has only those.
fn top_and_bottom(folder: &Folder) -> [[f32; 4]; 2] {
    let mut player = folder.play([1, 2]);
    player.advance(1);
    [player.pixel(0, 1), player.pixel(0, 0)]
}

fn announced(folder: &Folder) -> Option<String> {
    let notes = folder.play([2, 2]).diagnostics();
    let (_, rest) = notes.iter().find_map(|note| note.message.split_once("for the host `"))?;
    rest.split('`').next().map(String::from)
}

fn webgpu(declarations: &str, color: &str) -> String {
    let bindings = "@group(0) @binding(0) var pic: texture_2d<f32>; @group(0) @binding(1) var smooth_one: sampler;";
    format!(
        "{bindings} {declarations} {WEBGPU_CORNERS} @fragment fn paint(in: Corner) -> @location(0) vec4f {{ return {color}; }}"
    )
}

#[test]
fn a_webgpu_shader_shows_pictures_upright_unless_the_host_is_turned_off() {
    for color in ["textureSample(pic, smooth_one, in.uv)", "textureLoad(pic, vec2u(in.place.xy), 0)"] {
        let folder = with_flag("pic.png", &[("image.wgsl", &webgpu("", color))]);
        assert_eq!(announced(&folder).as_deref(), Some("webgpu"));
        assert_eq!(top_and_bottom(&folder), [RED, GREEN], "{color}");
    }
    let shader = webgpu("", "textureSample(pic, smooth_one, in.uv)");
    let folder = with_flag("pic.png", &[("image.wgsl", &shader), ("sketch.toml", "host = 'wetpaint'")]);
    assert_eq!(top_and_bottom(&folder), [GREEN, RED]);
}

#[test]
fn a_webgpu_shader_with_vertex_data_or_no_vertex_stage_is_upright_too() {
    let fragment = "@group(0) @binding(0) var pic: texture_2d<f32>; @group(0) @binding(1) var by: sampler;
        @fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec4f { return textureSample(pic, by, uv); }";
    let vertex = "struct Out { @builtin(position) place: vec4f, @location(0) uv: vec2f }
        struct Instance { @location(5) model_matrix_0: vec4f, @location(6) model_matrix_1: vec4f }
        @vertex fn corner(@location(0) position: vec2f, @location(1) tex_coords: vec2f, it: Instance) -> Out {
            return Out(it.model_matrix_0 * position.x + it.model_matrix_1 * position.y + vec4f(0, 0, 0, 1), tex_coords);
        }";
    let with_data = with_flag("pic.png", &[("image.wgsl", &[fragment, vertex].concat())]);
    assert_eq!(top_and_bottom(&with_data), [RED, GREEN]);
    let alone = with_flag("pic.png", &[("image.wgsl", fragment), ("sketch.toml", "host = 'webgpu'")]);
    assert_eq!(top_and_bottom(&alone), [RED, GREEN]);
    assert_eq!(announced(&with_flag("pic.png", &[("image.wgsl", fragment)])), None);
    let named = with_flag("pic.png", &[("quad.frag.wgsl", fragment)]);
    assert_eq!(announced(&named).as_deref(), Some("webgpu"));
    assert_eq!(top_and_bottom(&named), [RED, GREEN]);
}

#[test]
fn anything_of_wetpaints_keeps_a_shader_an_ordinary_pass() {
    let sampled = webgpu("", "textureSample(pic, smooth_one, in.uv)");
    let writer = "var pic: texture_storage_2d<rgba16float, write>;
        @compute @workgroup_size(1) fn fill(@builtin(global_invocation_id) id: vec3u) { textureStore(pic, id.xy, vec4f(1)); }";
    let sketches: [&[(&str, &str)]; 5] = [
        &[("image.wgsl", &webgpu("", "vec4f(iTime)"))],
        &[("image.wgsl", &webgpu("", "textureSample(pic, picSampler, in.uv)"))],
        &[("image.wgsl", &webgpu("var<uniform> tint: vec4f;", "tint"))],
        &[("image.wgsl", &sampled), ("pic.wgsl", &wgsl("1"))],
        &[("image.wgsl", &sampled), ("writer.wgsl", writer)],
    ];
    for files in sketches {
        assert_eq!(announced(&Folder::new(files)), None, "{files:?}");
    }
}

#[test]
fn textures_of_other_kinds_read_the_same_picture() {
    for (ty, color) in [
        ("texture_external", "textureLoad(pic, vec2i(p))"),
        ("texture_multisampled_2d<f32>", "textureLoad(pic, vec2i(p), 3)"),
        ("texture_2d<u32>", "textureLoad(pic, vec2i(p), 0)"),
        ("texture_depth_2d", "textureLoad(pic, vec2i(p), 0) * vec4f(1, -1, 0, 0) + vec4f(0, 1, 0, 1)"),
        (
            "texture_depth_2d",
            "textureSampleCompare(pic, by, p / vec2(1, 2), 0.5) * vec4f(1, -1, 0, 0) + vec4f(0, 1, 0, 1)",
        ),
    ] {
        let shader = format!("var pic: {ty}; var by: sampler_comparison; {}", wgsl(color));
        assert_eq!(top_and_bottom(&with_flag("pic.png", &[("image.wgsl", &shader)])), [RED, GREEN], "{color}");
    }
}

#[test]
fn a_storage_texture_keeps_every_bit_of_a_32_bit_integer() {
    for (ty, format, texel) in [
        ("u32", "r32uint", "vec4u(0xffffffff, 0, 0, 1)"),
        ("u32", "rg32uint", "vec4u(0x1000001, 0xffffff, 0, 1)"),
        ("u32", "rg32uint", "vec4u(7, 0x9e3779b1, 0, 1)"),
        ("i32", "r32sint", "vec4i(-16777215, 0, 0, 1)"),
        ("i32", "rg32sint", "vec4i(-2147483647, 2147483647, 0, 1)"),
        ("i32", "rg32sint", "vec4i(-3, -16777217, 0, 1)"),
    ] {
        let writer = format!(
            "var cells: texture_storage_2d<{format}, write>;
            @compute @workgroup_size(1) fn fill() {{ textureStore(cells, vec2(0), {texel}); }}"
        );
        let reader =
            format!("var cells: texture_2d<{ty}>; {}", wgsl(&format!("textureLoad(cells, vec2(0), 0) == {texel}")));
        let folder = Folder::new(&[("writer.wgsl", &writer), ("image.wgsl", &reader)]);
        assert_eq!(folder.first_pixel(), [1.0; 4], "{texel}");
    }
}

#[test]
fn a_normalised_storage_texture_clamps_what_is_stored() {
    for (format, expected) in [("rg16snorm", [-1.0, 1.0, 0.0, 1.0]), ("rgb10a2unorm", [0.0, 1.0, 0.5, 0.0])] {
        let shader = format!(
            "var image: texture_storage_2d<{format}, write>;
            @compute @workgroup_size(1) fn fill() {{ textureStore(image, vec2(0), vec4f(-2, 3, 0.5, 0)); }}"
        );
        assert_eq!(Folder::new(&[("image.wgsl", &shader)]).first_pixel(), expected, "{format}");
    }
}

#[test]
fn uniforms_may_be_half_floats() {
    let declarations = "enable f16; override gain: f16 = 0.5; var<uniform> turn: mat2x2h;";
    let folder = Folder::new(&[("image.wgsl", &format!("{declarations} {}", wgsl("vec4h(turn[0] * gain, 0, 1)")))]);
    assert_eq!(folder.probe(". --size 2x2 --pixel 0,0")["value"][0], 0.5);
    assert_eq!(folder.probe(". --size 2x2 --pixel 0,0 --set gain=3 --trace")["value"][0], 3.0);
}

#[test]
fn a_webgpu_shader_for_a_model_gets_a_cube_and_the_camera() {
    let shader = "struct Scene { viewProj: mat4x4f } @group(0) @binding(0) var<uniform> scene: Scene;
        @vertex fn place(@location(0) position: vec4f) -> @builtin(position) vec4f { return scene.viewProj * position; }
        @fragment fn mask() { }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(0, 1, 0, 1); }";
    let mut player = Folder::new(&[("image.wgsl", shader)]).play([9, 3]);
    player.advance(1);
    assert_eq!([player.pixel(4, 1), player.pixel(0, 1)], [GREEN, [0.0; 4]]);
}

#[test]
fn a_vertex_function_may_take_a_bitangent_and_give_many_clip_distances() {
    let shader = "enable clip_distances;
        struct Out { @builtin(clip_distances) cuts: array<f32, 5>, @builtin(position) at: vec4f, @location(0) up: vec3f }
        @vertex fn place(@location(0) position: vec2f, @location(1) bitangent: vec3f) -> Out {
            return Out(array(1, 1, 1, 1, position.y), vec4f(position, 0.5, 1), bitangent);
        }
        @fragment fn paint(@location(0) up: vec3f) -> @location(0) vec4f { return round(vec4f(up, 1) * 100) / 100; }";
    let folder = Folder::new(&[("image.wgsl", shader), ("sketch.toml", "pass.image.mesh = 'plane'")]);
    assert_eq!(top_and_bottom(&folder), [GREEN, [0.0; 4]]);
}

#[test]
fn a_value_under_params_wins_over_what_a_host_or_the_camera_would_feed() {
    for (settings, name) in
        [("pass.image.mesh = 'cube'", "view_pos"), ("host = 'kodelife'", "spectrum"), ("host = 'p5'", "canvasSize")]
    {
        let shader = format!("uniform vec3 {name}; void main() {{ gl_FragColor = vec4({name}, 1); }}");
        let settings = format!("{settings}\nparams.{name} = [0, 1, 0]");
        let folder = Folder::new(&[("image.frag", &shader), ("sketch.toml", &settings)]);
        assert_eq!(folder.play([3, 3]).advance(1).pixel(1, 1), GREEN, "{name}");
    }
}

#[test]
fn a_sky_with_no_file_shows_a_pattern_and_says_so() {
    let shader =
        webgpu("@group(0) @binding(2) var sky: texture_cube<f32>;", "textureSample(sky, smooth_one, vec3f(1))");
    let folder = Folder::new(&[("image.wgsl", &shader)]);
    assert!(folder.first_pixel()[0] > 0.2);
    assert!(folder.play([2, 2]).diagnostics().iter().any(|it| it.message == "`sky` shows a generated pattern"));
}

#[test]
fn an_override_that_sizes_a_workgroup_takes_the_value_that_it_is_given() {
    let shader = "override side: u32; var<storage, read_write> count: atomic<u32>;
        @compute @workgroup_size(side) fn tally() { atomicAdd(&count, 1); }
        fn mainImage(p: vec2f) -> vec4f { return vec4f(f32(atomicLoad(&count))); }";
    let folder = Folder::new(&[("image.wgsl", shader), ("sketch.toml", "pass.'image/tally'.groups = [1, 1, 1]")]);
    folder.fail("check .", 1, "--set side=");
    assert_eq!(folder.probe(". --size 2x2 --pixel 0,0 --set side=5")["value"][0], 5.0);
    folder.write("sketch.toml", "pass.'image/tally'.groups = [1, 1, 1]\nparams.side = 3");
    assert_eq!(folder.first_pixel()[0], 3.0);
    assert_eq!(folder.play([2, 2]).diagnostics(), []);
}

#[test]
fn a_flat_output_of_glsl_comes_from_the_last_vertex() {
    let fragment = "flat in int id; out vec4 color; void main() { color = vec4(id, gl_FrontFacing, 0, 1); }";
    for (mode, count, corners, last) in [
        ("triangles", 3, "vec2(-1), vec2(3, -1), vec2(-1, 3)", 2.0),
        ("triangle-strip", 4, "vec2(-3), vec2(1, -3), vec2(-3, 1), vec2(3)", 3.0),
        ("triangle-fan", 3, "vec2(-1), vec2(3, -1), vec2(-1, 3)", 2.0),
        ("lines", 2, "vec2(-1, 0), vec2(1, 0)", 1.0),
        ("line-strip", 3, "vec2(-3, 0), vec2(-2, 0), vec2(1, 0)", 2.0),
    ] {
        let vertex = format!(
            "flat out int id; void main() {{ id = gl_VertexID; gl_Position = vec4(vec2[]({corners})[id], 0, 1); }}"
        );
        let settings = format!("pass.image = {{ mode = '{mode}', count = {count} }}");
        let folder = Folder::new(&[("image.frag", fragment), ("image.vert", &vertex), ("sketch.toml", &settings)]);
        assert_eq!(folder.play([1, 1]).advance(1).pixel(0, 0), [last, 1.0, 0.0, 1.0], "{mode}");
    }
}

#[test]
fn a_depth_that_a_pass_has_no_buffer_for_is_dropped() {
    let shader = "void main() { gl_FragDepth = 1.0; gl_FragColor = vec4(0, 1, 0, 1); }";
    assert_eq!(Folder::new(&[("image.frag", shader)]).first_pixel(), GREEN);
}

#[test]
fn p5_draws_its_rectangle_and_reads_pictures_top_row_first() {
    let head = "attribute vec3 aPosition; attribute vec2 aTexCoord; varying vec2 vTexCoord;";
    let stretched = format!(
        "{head} void main() {{ vTexCoord = vec2(aTexCoord.x, 1.0 - aTexCoord.y);
        vec4 place = vec4(aPosition, 1.0); place.xy = place.xy * 2.0 - 1.0; gl_Position = place; }}"
    );
    let projected = format!("{head} uniform mat4 uProjectionMatrix; uniform mat4 uModelViewMatrix;
        void main() {{ vTexCoord = aTexCoord; gl_Position = uProjectionMatrix * uModelViewMatrix * vec4(aPosition, 1.0); }}");
    let fragment =
        "varying vec2 vTexCoord; uniform sampler2D tex0; void main() { gl_FragColor = texture2D(tex0, vTexCoord); }";
    let filter =
        format!("uniform vec2 texelSize; {}", fragment.replace("vTexCoord)", "vTexCoord * 2.0 * texelSize.y)"));
    let sketches: [&[(&str, &str)]; 4] = [
        &[("image.frag", fragment), ("image.vert", &stretched)],
        &[("image.frag", fragment), ("base.vert", &stretched)],
        &[("image.frag", fragment), ("image.vert", &projected)],
        &[("image.frag", &filter)],
    ];
    for files in sketches {
        let folder = with_flag("tex0.png", files);
        assert_eq!(announced(&folder).as_deref(), Some("p5"));
        assert_eq!(top_and_bottom(&folder), [RED, GREEN], "{files:?}");
    }
    let ordinary =
        format!("{head} void main() {{ vTexCoord = aTexCoord * 2.0 - 1.0; gl_Position = vec4(aPosition, 1.0); }}");
    assert_eq!(announced(&with_flag("tex0.png", &[("image.frag", fragment), ("image.vert", &ordinary)])), None);
}

#[test]
fn a_processing_filter_steps_by_one_texel() {
    let shader = "uniform sampler2D texture; uniform vec2 texOffset; varying vec4 vertColor; varying vec4 vertTexCoord;
        void main() { gl_FragColor = texture2D(texture, vertTexCoord.st + vec2(0, texOffset.t)) * vertColor; }";
    let folder = with_flag("texture.png", &[("image.glsl", shader)]);
    assert_eq!(announced(&folder).as_deref(), Some("processing"));
    assert_eq!(top_and_bottom(&folder), [RED, RED]);
}

#[test]
fn kodelife_feeds_its_block_and_its_last_frame() {
    let shader = "#version 150\nuniform vec3 spectrum; uniform sampler2D prevFrame; out vec4 fragColor;
        in VertexData { vec4 v_position; vec3 v_normal; vec2 v_texcoord; } inData;
        void main() { fragColor = vec4(inData.v_position.x, inData.v_normal.z, spectrum.x, texture(prevFrame, inData.v_texcoord).a + 1); }";
    let folder = Folder::new(&[("image.glsl", shader)]);
    assert_eq!(announced(&folder).as_deref(), Some("kodelife"));
    assert_eq!(folder.play([2, 2]).advance(3).read("image").values[0], [-0.5, 1.0, 0.0, 3.0]);
}

#[test]
fn vscode_directives_wire_channels_and_declare_controls() {
    let image = "#iChannel0 \"file://art/flag.png\"\n#iChannel0::MagFilter \"Nearest\"\n#iChannel5 \"file://lib/count.glsl\"
        // #iChannel1 \"file://gone.glsl\"
        #iUniform float gain = 2.0 in { 0.0, 4.0 }
        void main() { gl_FragColor = vec4(texture(iChannel0, vec2(0.5, 1.6)).r, texture(iChannel5, vec2(0.5)).r, gain, 1); }";
    let counter = format!("#iChannel0 'self'\n{}", glsl("texture(iChannel0, vec2(0.5)) + 1.0"));
    let folder = with_flag("art/flag.png", &[("image.glsl", image), ("lib/count.glsl", &counter)]);
    assert_eq!(announced(&folder).as_deref(), Some("vscode"));
    let mut player = folder.play([2, 2]);
    assert_eq!(player.advance(3).pixel(0, 0), [1.0, 3.0, 2.0, 1.0]);
    player.set("gain", "4").unwrap();
    assert_eq!(player.advance(1).pixel(0, 0)[2], 4.0);

    folder.write("image.glsl", format!("\n#iUniform float\n{}", glsl("1")));
    assert!(folder.faults().contains("image.glsl:2"));
}

#[test]
fn vscode_tells_of_a_key_that_is_let_go() {
    let counts =
        "texelFetch(iPrev, ivec2(0), 0) + vec4(isKeyDown(Key_A), isKeyPressed(Key_A), isKeyReleased(Key_A), 0)";
    let folder = Folder::new(&[("image.glsl", &format!("#iKeyboard\n{}", glsl(counts)))]);
    let input = "{\"t\": 0.01, \"key\": 65, \"down\": true}\n{\"t\": 0.06, \"key\": 65, \"down\": false}";
    assert_eq!(folder.play([1, 1]).with_input(input).advance(8).pixel(0, 0)[..3], [3.0, 1.0, 1.0]);
}

#[test]
fn bevy_and_glslify_are_refused_by_name() {
    let bevy = Folder::new(&[("image.wgsl", &format!("#import bevy_pbr::utils::PI\n{}", wgsl("PI")))]).faults();
    assert!(bevy.contains("Bevy") && bevy.contains("image.wgsl:1") && bevy.contains("#include"), "{bevy}");
    let pragma = "#pragma glslify: grain = require('some-noise')\n";
    let glslify = Folder::new(&[("image.glsl", &format!("{pragma}{}", glsl("grain(p)")))]).faults();
    assert!(glslify.contains("`grain` comes from glslify") && glslify.contains("#include"), "{glslify}");
    assert_eq!(Folder::new(&[("image.glsl", &format!("{pragma}{}", glsl("0, 1, 0, 1")))]).first_pixel(), GREEN);
}

#[test]
fn shadertoys_early_names_are_fed() {
    let folder =
        Folder::new(&[("image.glsl", &glsl("iGlobalTime == iTime, iGlobalDelta == iTimeDelta, iGlobalFrame, 1"))]);
    assert_eq!(folder.play([1, 1]).advance(3).pixel(0, 0), [1.0, 1.0, 2.0, 1.0]);
}
