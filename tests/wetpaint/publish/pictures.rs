//! A published sketch must draw what `render` draws. This is also what tests the runtime's ports against the Rust.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::json;

use super::browser::{self, WEBGPU_FLAGS};
use crate::support::*;

/// A case is a sketch, with the frames to compare it at.
struct Case {
    name: String,
    path: PathBuf,
    /// Both commands get these.
    flags: &'static str,
    size_px: [u32; 2],
    start_secs: f64,
    fps: u32,
    frames: u32,
    has_stroke: bool,
}

impl Case {
    fn new(path: &Path) -> Self {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let path = std::path::absolute(path).unwrap();
        Self { name, path, flags: "", size_px: [128, 72], start_secs: 0.0, fps: 20, frames: 6, has_stroke: true }
    }

    /// Returns where the pointer is, and whether it is down, on each frame.
    fn stroke(&self) -> Vec<(f64, f64, bool)> {
        let at = |frame: u32| (0.15 + 0.12 * f64::from(frame), 0.5 + 0.25 * f64::from(frame).sin(), frame > 0);
        (0..self.frames).filter(|_| self.has_stroke).map(at).collect()
    }

    fn publish_and_render(&self, folder: &Folder) -> Result<(), String> {
        let Self { name, flags, start_secs, fps, frames, .. } = self;
        let line = |(frame, (x, y, down)): (usize, _)| {
            json!({"t": frame as f64 / f64::from(*fps), "pointer": [x, y], "down": down}).to_string() + "\n"
        };
        folder.write(&format!("{name}.jsonl"), self.stroke().into_iter().enumerate().map(line).collect::<String>());
        let [width, height] = self.size_px;
        let render = format!(
            "render -o {name}.png --size {width}x{height} --time {start_secs} --fps {fps} --frames {frames} --input {name}.jsonl"
        );
        for command in [format!("publish -o {name}.js"), render] {
            let output = folder.command(&format!("{command} {flags}")).arg(&self.path).output().unwrap();
            if !output.status.success() {
                return Err(String::from_utf8_lossy(&output.stderr).into_owned());
            }
        }
        Ok(())
    }
}

/// Returns why each case that fails does. One passes if 97% of its pixels are within 8 in 255.
fn mismatches(cases: &[Case]) -> Vec<String> {
    let folder = Folder::new(&[]);
    let outcomes: Vec<_> = cases.par_iter().map(|case| case.publish_and_render(&folder)).collect();
    let entry = |case: &Case| {
        let options = json!({"size": case.size_px, "time": case.start_secs, "fps": case.fps});
        json!({"name": case.name, "options": options, "frames": case.frames, "stroke": case.stroke()})
    };
    folder.write("cases.json", json!(cases.iter().map(entry).collect::<Vec<_>>()).to_string());
    let refusals = browser::run(&folder, "pictures.js", WEBGPU_FLAGS);
    assert!(refusals.is_object(), "{refusals}");

    let mut mismatches = Vec::new();
    for (Case { name, size_px, .. }, outcome) in cases.iter().zip(outcomes) {
        if let Some(cause) = outcome.err().or(refusals.get(name).map(ToString::to_string)) {
            mismatches.push(format!("{name}: {cause}"));
            continue;
        }
        let drawn = std::fs::read(folder.path(&format!("{name}.rgba"))).unwrap();
        let rendered = folder.picture(&format!("{name}.png"));
        let is_near = |(ours, theirs): &(&[u8], &[u8])| ours.iter().zip(*theirs).all(|(a, b)| a.abs_diff(*b) <= 8);
        let share =
            rendered.chunks(3).zip(drawn.chunks(4)).filter(is_near).count() as f64 / (rendered.len() / 3) as f64;
        if share < 0.97 {
            let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
            rendered.save(kept.with_extension("render.png")).unwrap();
            image::RgbaImage::from_raw(size_px[0], size_px[1], drawn)
                .unwrap()
                .save(kept.with_extension("web.png"))
                .unwrap();
            mismatches.push(format!(
                "{name}: {:.1}% of the pixels match; see {}.web.png",
                100.0 * share,
                kept.display()
            ));
        }
    }
    mismatches
}

fn cases_in(folder: &Path) -> Vec<Case> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_dir()).map(|path| Case::new(&path)).collect()
}

#[test]
fn every_preset_draws_in_a_browser_as_it_renders() {
    let mut cases = cases_in(Path::new("presets"));
    for case in &mut cases {
        match &*case.name {
            // Its agents magnify the last bit in which two drivers differ, so only its first steps can be compared.
            "slime" => case.fps = 300,
            // Drivers round corners differently, which shows when the triangles are smaller than the pixels.
            "dahlia" => (case.size_px, case.frames) = ([640, 360], 2),
            _ => {}
        }
    }
    assert_eq!(mismatches(&cases).join("\n"), "");
}

#[test]
fn the_music_is_heard_in_a_browser_as_it_is_in_a_render() {
    let folder = Folder::new(&[
        ("drum/image.glsl", &glsl("1")),
        ("drum/sound.glsl", DRUM),
        ("heard/image.glsl", METERS),
        ("heard/sketch.toml", FOLLOWING),
        ("written/image.glsl", METERS),
        ("written/sketch.toml", &format!("tempo = 97\n{FOLLOWING}")),
        ("played/image.glsl", METERS),
        ("played/sound.glsl", DRUM),
    ]);
    folder.succeed("render drum --duration 14 -o heard/song.wav");
    let case = |name: &str| Case { start_secs: 11.4, frames: 9, ..Case::new(&folder.path(name)) };
    assert_eq!(mismatches(&["heard", "written", "played"].map(case)).join("\n"), "");
}

const DRUM: &str = "vec2 mainSound(int n, float t) { float age = mod(t + 0.2, 60.0 / 126.0);
    return vec2(0.7 * sin(400.0 * age) * exp(-14.0 * age) + 0.1 * sin(9000.0 * age) * exp(-40.0 * age)); }";
const METERS: &str = "uniform float size = 0.2; uniform int steps = 1; uniform bool kick = false; // trigger
    void mainImage(out vec4 c, vec2 p) { float kicks = texelFetch(iPrev, ivec2(p), 0).g + 0.3 * float(kick);
    vec4 all[3] = vec4[](iBands, vec4(fract(iBeat.x), iBeat.y / 200.0, iBeat.zw), vec4(size, float(steps) / 9.0, iBeat.x / 30.0, 0));
    c = vec4(all[int(p.y) % 3][int(p.x) % 4], kicks, 0, 1); }";
const FOLLOWING: &str =
    "[follow]\nsize = { band = \"low\", to = 0.9 }\nsteps = { band = \"beat\", to = 9 }\nkick = \"pulse\"";

const CHANNEL: &str =
    "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy); c.rgb += 0.3 - 0.3 * c.a; }";
const FEEDBACK: &str = "uniform float gain = 0.1; uniform bool kick = false; // trigger
    void mainImage(out vec4 c, vec2 p) { c = texelFetch(iPrev, ivec2(p), 0) + vec4(gain * iTimeDelta, 0.2 * float(kick), 0, 0); c.b = iTime; }";
const SPREAD: &str = "flat out vec3 tint; void main() { float n = float(gl_VertexID + 7 * gl_InstanceID);
    gl_Position = vec4(sin(n * 2.4), cos(n * 1.7), sin(n), 1); tint = fract(n * vec3(0.31, 0.57, 0.79)); }";
const TINTED: &str = "flat in vec3 tint; out vec4 c; void main() { c = vec4(tint, 0.6); }";
const SURFACE: &str = "layout(location = 0) out vec4 c; layout(location = 1) out vec4 place;
    void main() { c = vec4(0.5 + 0.5 * vNormal, 1); place = vec4(vUv, 1, 1); }";
const LAYERS: &str =
    "uniform sampler2D model, place, depth; void mainImage(out vec4 c, vec2 p) { vec2 uv = p / iResolution.xy;
    c = vec4(texture(model, uv).r, texture(place, uv).g, 15.0 * (1.0 - texture(depth, uv).r), 1); }";
const MODEL: &str =
    "[pass.model]\nmesh = \"torus\"\nantialias = true\ncull = \"back\"\n[camera]\nposition = [1, 1.5, 2]";
const STORES: &str = "var<storage, read_write> counts: array<f32>; var sheet: texture_storage_2d<rgba16float, write>;
    @compute @workgroup_size(8, 8) fn count(@builtin(global_invocation_id) id: vec3u) {
        let index = id.x + id.y * u32(iResolution.x); counts[index] += f32(id.x) / 1000.0;
        textureStore(sheet, id.xy, vec4f(counts[index], iPointerUv, 1)); }";
const HEARD: &str = "void mainImage(out vec4 c, vec2 p) { vec2 uv = p / iResolution.xy;
    c = vec4(texture(iAudio, uv).r, texture(iSpectrum, uv).r, 0.5 + 0.5 * texture(iSpectrum, uv).a, 1); }";

/// Each sketch has a name, and the texts of its files.
const FEATURES: &[(&str, &[(&str, &str)])] = &[
    (
        "inputs",
        &[(
            "image.glsl",
            "void mainImage(out vec4 c, vec2 p) { vec4 all[4] = vec4[](abs(iMouse) / 128.0, iPointer / 400.0, fract(iDate * 0.37), vec4(iFrame, iFrameRate / 9.0, 99.0 * iTimeDelta, iSampleRate / 1e4) / 8.0); c = vec4(all[int(p.y) % 4][int(p.x) % 4], sign(iMouse.zw), 1); }",
        )],
    ),
    (
        "keys",
        &[
            ("image.glsl", FEEDBACK),
            (
                "sketch.toml",
                "rate = 50\nduration = 0.2\n[animate]\ngain = [[0, 1], [0.1, 5, \"smooth\"], [0.15, 2, \"step\"]]\nkick = [[0.03, true]]",
            ),
        ],
    ),
    (
        "effects",
        &[
            ("image.glsl", FEEDBACK),
            ("sketch.toml", "effects = [\"wake\", \"grade\"]\n[params]\ngain = 2\n\"grade/exposure\" = 1"),
        ],
    ),
    (
        "integers",
        &[(
            "image.wgsl",
            "fn mainImage(p: vec2f) -> vec4f { let n = select(vec2i(1), vec2i(2, 3), p > vec2f(40)); var turns = 0; while (f32(turns) < p.x) { turns++; } return vec4f(vec2f(n) / 3.0, f32(turns) / 128.0, 1); }",
        )],
    ),
    (
        "fan",
        &[
            ("image.vert", SPREAD),
            ("image.frag", TINTED),
            (
                "sketch.toml",
                "[pass.image]\nmode = \"triangle-fan\"\ncount = 5\ninstances = 2\nblend = \"alpha\"\nclear = false",
            ),
        ],
    ),
    (
        "strip",
        &[
            ("image.vert", SPREAD),
            ("image.frag", TINTED),
            ("sketch.toml", "[pass.image]\nmode = \"triangle-strip\"\ndepth = true\nclear = \"#336699\""),
        ],
    ),
    ("mesh", &[("model.frag", SURFACE), ("image.glsl", LAYERS), ("sketch.toml", MODEL)]),
    (
        "cube",
        &[
            ("sky.glsl", "void mainCubemap(out vec4 c, vec2 p, vec3 o, vec3 ray) { c = vec4(0.5 + 0.5 * ray, 1); }"),
            (
                "image.glsl",
                "uniform samplerCube sky; void mainImage(out vec4 c, vec2 p) { c = texture(sky, vec3(sin(p.x / 20.0), p.y / 12.0 - 3.0, cos(p.x / 20.0))); }",
            ),
            ("sketch.toml", "[pass.sky]\nsize = [32, 32]"),
        ],
    ),
    (
        "text",
        &[
            ("image.glsl", CHANNEL),
            (
                "sketch.toml",
                "inputs.iChannel0 = \"words\"\n[[text.words.line]]\ntext = \"Wet\"\nsize = 0.6\nslant = \"italic\"\nweight = 700\ncolor = \"#ff8040c0\"",
            ),
        ],
    ),
    (
        "stores",
        &[
            ("count.wgsl", STORES),
            ("image.glsl", CHANNEL),
            ("sketch.toml", "inputs.iChannel0 = \"sheet\"\neffects = [\"wake\", \"glow\"]"),
        ],
    ),
    (
        "stores-and-mesh",
        &[
            ("count.wgsl", STORES),
            ("model.frag", SURFACE),
            ("mix.glsl", LAYERS),
            (
                "image.glsl",
                "uniform sampler2D mix_, sheet; void mainImage(out vec4 c, vec2 p) { c = texelFetch(mix_, ivec2(p), 0) + 0.2 * texelFetch(sheet, ivec2(p), 0); }",
            ),
            ("sketch.toml", "inputs.mix_ = \"mix\"\n[pass.model]\nmesh = \"cube\"\n[camera]\nposition = [2, 2, 3]"),
        ],
    ),
];

/// Each sketch has the name of its one file, and the arguments with which ffmpeg makes that.
const MEDIA: [(&str, &str); 8] = [
    ("photo.jpg", "-i gradients=s=160x90:n=5:seed=1 -frames:v 1"),
    ("clear.png", "-i color=s=33x17,format=gbrap,geq=r=8*X:g=14*Y:b=99:a=7*X -frames:v 1"),
    ("deep.png", "-i gradients=s=33x17:seed=3 -pix_fmt rgb48be -frames:v 1"),
    ("linear.png", "-i gradients=s=33x17:seed=4 -frames:v 1"),
    ("clip.mp4", "-i color=s=64x36:r=10:d=0.2,geq=60+Y*3+50*N:100+X:128 -pix_fmt yuv420p"),
    ("odd.webm", "-i color=s=33x17:r=10:d=1,geq=60+Y*3+50*N:128:100+X -pix_fmt yuv420p"),
    ("noise.wav", "-i anoisesrc=d=0.2:a=0.1:seed=1"),
    ("song.ogg", "-i sine=440:d=1"),
];

#[test]
fn each_feature_draws_in_a_browser_as_it_renders() {
    let folder = Folder::new(&[]);
    for (name, files) in FEATURES {
        for (file, text) in *files {
            folder.write(&format!("{name}/{file}"), text);
        }
    }
    for (file, arguments) in MEDIA {
        let (name, _) = file.split_once('.').unwrap();
        let shader = match name {
            "noise" => HEARD.to_owned(),
            // Encoding it again changes the noise far below the tone, but must not move the tone in time.
            "song" => glsl("0.5 + 2.0 * texture(iSpectrum, p / iResolution.xy).aaa, 1"),
            _ => CHANNEL.to_owned(),
        };
        folder.write(&format!("{name}/image.glsl"), &shader);
        if shader == CHANNEL {
            let settings = format!("inputs.iChannel0 = {{ source = \"{file}\", srgb = {} }}", name == "linear");
            folder.write(&format!("{name}/sketch.toml"), settings);
        }
        folder.tool("ffmpeg", &format!("-f lavfi {arguments} {name}/{file}"));
    }
    folder.write("look/image.glsl", FEEDBACK);
    folder.write("look/sketch.toml", "[looks.bright]\ngain = 3");

    let mut cases = cases_in(folder.root());
    cases.iter_mut().find(|case| case.name == "look").unwrap().flags = "--look bright";
    assert_eq!(mismatches(&cases).join("\n"), "");
}

#[test]
#[ignore = "needs a corpus"]
fn other_peoples_shaders_draw_in_a_browser_as_they_render() {
    let step = std::env::var("WETPAINT_CORPUS_STEP").map_or(8, |step| step.parse().unwrap());
    // Stock media cannot be published, so generated textures stand in for it.
    let case = |path: &PathBuf| Case {
        flags: "--stand-ins",
        start_secs: 2.5,
        fps: 60,
        frames: 4,
        has_stroke: false,
        ..Case::new(path)
    };
    let cases: Vec<Case> = corpus_with_pictures().iter().step_by(step).map(case).collect();
    let mismatches = mismatches(&cases);
    println!("{}\n{} of {} match", mismatches.join("\n"), cases.len() - mismatches.len(), cases.len());
    assert!(mismatches.len() <= cases.len().div_ceil(50));
}
