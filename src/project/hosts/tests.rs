use super::{Host, OTHER_HOSTS};
use crate::project::load::{Program, Request};
use crate::project::testing::*;

const GL_ES: &str = "#ifdef GL_ES\nprecision mediump float;\n#endif\n";
const SITE_UNIFORMS: &str = "uniform float time;\nuniform vec2 mouse;\nuniform vec2 resolution;\n";
const WRITES_SCREEN: &str = "@compute @workgroup_size(8, 8)
    fn draw(@builtin(global_invocation_id) id: vec3u) { textureStore(screen, id.xy, vec4f(1)); }";
const SCREEN: &str = "var screen: texture_storage_2d<rgba16float, write>;";

/// Makes a shader with its own `main`, which has `declarations` and draws `vec4(color)`.
fn fragment(declarations: &str, color: &str) -> String {
    format!("{declarations}\nvoid main() {{ gl_FragColor = vec4({color}); }}")
}

/// Returns the host that the program's notes announce.
fn announced(program: &Program) -> Option<Host> {
    let (_, rest) = program.warnings.iter().find_map(|note| note.message.split_once("for the host `"))?;
    Some(rest.split('`').next().unwrap().parse().unwrap())
}

/// One shader of each host that can be guessed, and that uses much of what its host gives.
fn examples() -> [(Host, &'static str, String); 7] {
    let isf = r#"/*{ "INPUTS": [{"NAME": "inputImage", "TYPE": "image"}, {"NAME": "fft", "TYPE": "audioFFT", "MAX": 64}],
        "PASSES": [{"TARGET": "sum", "PERSISTENT": true, "FLOAT": true}, {"TARGET": "last"}] }*/"#;
    let viewer = "uniform vec2 u_resolution; uniform sampler2D u_tex0, u_scene;\nuniform sampler2D u_buffer0; // 0.5
        #if defined(BUFFER_0) || defined(POSTPROCESSING)\n#endif";
    let bonzomatic = "#version 410 core\nuniform float fGlobalTime; uniform sampler1D texFFTIntegrated;
        uniform sampler2D texNoise, texPreviousFrame; out vec4 color;
        void main() { color = texture(texFFTIntegrated, 0.5) + texture(texNoise, vec2(0)) + texture(texPreviousFrame, vec2(0)); }";
    let toy = "#storage cells array<f32>\n#dispatch_count step 3
        @compute @workgroup_size(8, 8) fn step() { cells[0] += textureSampleLevel(channel0, bilinear, vec2f(), 0).r; }";
    let sandbox = format!("{GL_ES}{SITE_UNIFORMS}uniform sampler2D anything;");
    [
        (Host::Isf, "a.fs", fragment(isf, "IMG_THIS_PIXEL(inputImage) + IMG_THIS_PIXEL(fft) + IMG_THIS_PIXEL(sum)")),
        (Host::Bonzomatic, "a.glsl", bonzomatic.into()),
        (Host::GlslViewer, "a.frag", fragment(viewer, "texture2D(u_tex0, vec2(0)) + texture2D(u_buffer0, vec2(0))")),
        (Host::GlslSandbox, "a.frag", fragment(&sandbox, "texture2D(anything, mouse)")),
        (Host::Twigl, "a.frag", "o0 = texture(b1, FC.xy / r); o1 = o0;".into()),
        (Host::ComputeToys, "a.wgsl", format!("{toy}\n{WRITES_SCREEN}")),
        (Host::WgpuShadertoy, "a.wgsl", "fn shader_main(p: vec2f) -> vec4f { return vec4f(i_time); }".into()),
    ]
}

#[test]
fn each_hosts_file_is_announced_and_becomes_ordinary_passes() {
    let mut plans = Vec::new();
    let mut notes = Vec::new();
    for (host, name, source) in examples() {
        let folder = Folder::new(&[(name, &source)]);
        let mut program = load(&folder);
        assert_eq!(announced(&program), Some(host));
        plans.push(format!("== {host}\n{}", describe(&program.plan)));
        program.warnings.retain(|note| note.message.contains("for the host"));
        notes.push(shown(&folder, &program.warnings));

        let stated = load_with(&Request { host: Some(host), ..request(&folder) });
        assert_eq!(announced(&stated), None);
        assert_eq!(describe(&stated.plan), describe(&program.plan));
    }
    insta::assert_snapshot!("plans", plans.join("\n"));
    insta::assert_snapshot!("announcements", notes.join("\n\n"));
}

#[test]
fn smaller_marks_of_a_host_are_evidence_too() {
    let reordered = format!("{GL_ES}uniform vec2 resolution, mouse; uniform float time;");
    let sized = "uniform float u_time; uniform sampler2D u_logo; uniform vec2 u_logoResolution;";
    for (host, source) in [
        (Host::GlslSandbox, fragment("varying vec2 surfacePosition;", "surfacePosition, 0, 1")),
        (Host::GlslSandbox, fragment(&reordered, "mouse, 0, 1")),
        (Host::GlslViewer, fragment("uniform float u_time; uniform vec3 u_camera;", "u_camera, 1")),
        (Host::GlslViewer, fragment(sized, "u_logoResolution, 0, 1")),
        (Host::Twigl, fragment("uniform vec2 r; uniform float t;", "gl_FragCoord.xy / r, t, 1")),
        (Host::Twigl, "void main() { o = vec4(gl_FragCoord.xy / r, t, 1); }".into()),
    ] {
        assert_eq!(announced(&load(&Folder::new(&[("a.frag", &source)]))), Some(host), "{source}");
    }
}

#[test]
fn what_any_author_might_write_is_no_evidence() {
    let feedback = "texture2D(backbuffer, gl_FragCoord.xy / resolution)";
    let own_order = format!("{GL_ES}uniform vec2 resolution, mouse; uniform float time; uniform sampler2D backbuffer;");
    let lygia = "#include \"lygia/one.glsl\"\nuniform vec2 u_resolution;";
    let local_screen = "var out: texture_storage_2d<rgba16float, write>;
        @compute @workgroup_size(1) fn f() { let screen = iResolution.xy; textureStore(out, vec2u(screen), vec4f()); }";
    let parameter_screen = "fn size(screen: texture_2d<f32>) -> vec2u { return textureDimensions(screen); }
        @compute @workgroup_size(1) fn f() { _ = size(iKeyboard); }";
    for (name, source) in [
        ("a.frag", fragment(&format!("{GL_ES}uniform vec2 resolution; uniform sampler2D backbuffer;"), feedback)),
        ("a.frag", fragment(&own_order, feedback)),
        ("a.frag", fragment(&format!("{GL_ES}{SITE_UNIFORMS}"), "time")),
        ("a.frag", fragment(lygia, "ONE")),
        ("a.frag", fragment("uniform vec2 r;", "gl_FragCoord.xy / r, 0, 1")),
        ("a.frag", fragment("uniform vec2 r; // 0..1\nuniform float t;", "gl_FragCoord.xy * r, t, 1")),
        ("a.frag", fragment("uniform vec2 r; uniform float t;", "gl_FragCoord.xy / iResolution.xy * r, t, 1")),
        ("a.frag", fragment("uniform float u_time; uniform vec3 u_camera = vec3(1);", "u_camera, 1")),
        ("a.frag", fragment("uniform float u_time; const float BUFFER_0 = 1.0; float u_tex0;", "BUFFER_0")),
        ("a.frag", fragment("uniform float fGlobalTime = 1.0;", "fGlobalTime")),
        ("a.frag", "void main() { float r = gl_FragCoord.x, o = r; gl_FragColor = vec4(o); }".into()),
        ("a.wgsl", local_screen.into()),
        ("a.wgsl", parameter_screen.into()),
        ("a.wgsl", format!("{SCREEN}\n{WRITES_SCREEN}")),
    ] {
        let folder = Folder::new(&[
            (name, &source),
            ("lygia/one.glsl", "#include \"two.glsl\""),
            ("lygia/two.glsl", "#include \"one.glsl\"\n#define ONE 1.0"),
        ]);
        assert_eq!(warnings(&folder), "", "{source}");
    }
}

#[test]
fn evidence_that_the_rest_of_the_sketch_explains_does_not_count() {
    let including = format!("#include \"lib/outer.wgsl\"\n{WRITES_SCREEN}");
    let radius = fragment("", "gl_FragCoord.x * r");
    let letters = fragment("uniform vec2 r; uniform float t;", "gl_FragCoord.xy * r, t, 1");
    let texture = fragment("uniform float u_time; uniform sampler2D u_tex0;", "texture2D(u_tex0, vec2(0))");
    let varying = fragment("varying vec2 surfacePosition;", "surfacePosition, 0, 1");
    let vertex = "varying vec2 surfacePosition; void main() { surfacePosition = uv; gl_Position = vec4(position, 1); }";
    let sketches: [&[(&str, &str)]; 6] = [
        &[("image.wgsl", WRITES_SCREEN), ("common.wgsl", SCREEN)],
        &[("image.wgsl", &including), ("lib/outer.wgsl", "#include \"inner.wgsl\""), ("lib/inner.wgsl", SCREEN)],
        &[("image.frag", &radius), ("common.glsl", "const float r = 0.5;")],
        &[("image.frag", &letters), ("sketch.toml", "params.r = [1, 2]")],
        &[("image.frag", &texture), ("u_tex0.frag", &fragment("", "1"))],
        &[("image.frag", &varying), ("image.vert", vertex)],
    ];
    for files in sketches {
        assert_eq!(warnings(&Folder::new(files)), "", "{files:?}");
    }
}

#[test]
fn an_error_under_a_guessed_host_names_the_guess() {
    let folder = Folder::new(&[("a.wgsl", &WRITES_SCREEN.replace("vec4f(1)", "oops"))]);
    let error = errors(&folder);
    assert!(error.contains("`compute.toys`") && error.contains("--host wetpaint"), "{error}");
}

#[test]
fn what_is_written_wins_over_the_host_and_the_rest_is_the_hosts() {
    let bonzomatic = "#version 410 core\nuniform float fGlobalTime; uniform sampler2D logo; out vec4 color;
        void main() { color = texture(logo, vec2(0)); }";
    let settings = "inputs.logo = { source = 'art.png', wrap = 'clamp', flip = false }";
    let folder = Folder::new(&[("a.glsl", bonzomatic), ("art.png", ""), ("sketch.toml", settings)]);
    assert!(describe(&load(&folder).plan).contains("logo <- image art.png srgb, Linear, Clamp"));

    let sandbox = fragment(&format!("{GL_ES}{SITE_UNIFORMS}uniform sampler2D last;"), "texture2D(last, mouse)");
    let settings = "pass.a = { format = 'rgba32f', inputs.last.filter = 'linear' }";
    let plan = describe(&load(&Folder::new(&[("a.frag", &sandbox), ("sketch.toml", settings)])).plan);
    assert!(plan.contains("to rgba32f") && plan.contains("last <- pass a (last frame), Linear"), "{plan}");

    let toy = "#storage cells array<f32>\n@compute @workgroup_size(1) fn f() { cells[0] = 1; passStore(0, vec2(0), vec4f()); }";
    let settings = "storage.'a/cells'.count = 3\nstorage.'a/pass_out'.scale = 1";
    let folder = Folder::new(&[("a.wgsl", toy), ("sketch.toml", settings)]);
    let program = load(&folder);
    let plan = describe(&program.plan);
    assert!(plan.contains("store a/cells: 12 bytes") && plan.contains("store a/pass_out: 3200 bytes"), "{plan}");
    assert_eq!(program.warnings.len(), 1);
}

#[test]
fn every_host_is_shown_by_the_name_that_selects_it() {
    for host in OTHER_HOSTS.map(|rules| rules.host).into_iter().chain([Host::Wetpaint]) {
        assert_eq!(host.to_string().parse(), Ok(host));
    }
}
