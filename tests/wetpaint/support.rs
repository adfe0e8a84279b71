//! A scratch sketch, and ways to run it through the library and the binary.
//!
//! The unit tests share this file, as `crate::testing`. They have no binary to run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use wetpaint::{Options, Picture, Player, wgpu};

/// Opening a device is slow, so the tests share one.
pub static DEVICE: LazyLock<Device> = LazyLock::new(|| Device::open(&instance(), Options::FEATURES));

/// This is a graphics device as another program would have it.
pub struct Device {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// These open a sketch on the device.
    pub options: Options,
}

impl Device {
    pub fn open(instance: &wgpu::Instance, wanted: wgpu::Features) -> Self {
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()));
        let adapter = adapter.expect("the tests need a graphics adapter");
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wanted,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        Self { options: Options::default().device(&adapter, &device, &queue), device, queue }
    }
}

pub fn instance() -> wgpu::Instance {
    let descriptor = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    wgpu::Instance::new(descriptor.with_env())
}

pub fn options() -> Options {
    DEVICE.options.clone()
}

pub const HISTORY_BYTES: u64 = 512 << 20;

pub fn play(path: impl AsRef<Path>, size_px: [u32; 2]) -> Player {
    Player::open_with(path, size_px, options()).unwrap()
}

/// A GLSL pass that paints `color`, with the pixel in `p`.
pub fn glsl(color: &str) -> String {
    format!("void mainImage(out vec4 c, in vec2 p) {{ c = vec4({color}); }}\n")
}

pub fn wgsl(color: &str) -> String {
    format!("fn mainImage(p: vec2f) -> vec4f {{ return vec4f({color}); }}\n")
}

/// A GLSL pass that reads each of `textures` as `at(name)`.
pub fn reading(textures: &str, color: &str) -> String {
    format!("uniform sampler2D {textures};\n#define at(t) texelFetch(t, ivec2(p), 0)\n{}", glsl(color))
}

pub const COUNTER: &str = "void mainImage(out vec4 c, in vec2 p) { c = texelFetch(iPrev, ivec2(p), 0) + 1.0; }\n";

pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("sketch").tempdir().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> image::RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    pub fn play(&self, size_px: [u32; 2]) -> Player {
        play(self.root(), size_px)
    }

    pub fn play_with(&self, size_px: [u32; 2], options: Options) -> Player {
        Player::open_with(self.root(), size_px, options).unwrap()
    }

    pub fn play_with_history(&self, size_px: [u32; 2]) -> Player {
        self.play_with(size_px, options().history_bytes(HISTORY_BYTES))
    }

    /// The first frame's bottom left pixel.
    pub fn first_pixel(&self) -> [f32; 4] {
        self.play([4, 4]).advance(1).pixel(0, 0)
    }

    /// Why the sketch does not load, with paths from the folder.
    pub fn faults(&self) -> String {
        let faults = Player::open_with(self.root(), [16, 9], options()).map(drop).expect_err("the sketch loads");
        faults
            .to_string()
            .replace(&format!("{}{}", self.root().display(), std::path::MAIN_SEPARATOR), "")
            .replace('\\', "/")
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command =
            Command::new(option_env!("CARGO_BIN_EXE_wetpaint").unwrap_or("only integration tests have a binary"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.root())
            .env("XDG_CACHE_HOME", self.path(".cache"))
            .env("XDG_STATE_HOME", self.path(".cache/state"))
            .env("XDG_CONFIG_HOME", self.path(".cache/config"));
        command
    }

    /// Runs the binary in the folder.
    pub fn run(&self, arguments: &str) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
    }

    /// Runs another program in the folder, and returns what it printed.
    pub fn tool(&self, program: &str, arguments: &str) -> Vec<u8> {
        let output = Command::new(program).args(arguments.split(' ')).current_dir(self.root()).output();
        let output = output.unwrap_or_else(|cause| panic!("the tests need {program}: {cause}"));
        assert!(output.status.success(), "{program} {arguments}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    pub fn succeed(&self, arguments: &str) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.code, 0, "{arguments}: {}", ran.err);
        ran.out
    }

    /// Asserts the exit code, and that the message has `words` in it.
    pub fn fail(&self, arguments: &str, code: i32, words: &str) {
        let ran = self.run(arguments);
        assert!(ran.code == code && ran.err.contains(words), "{arguments}: exit {}: {}", ran.code, ran.err);
    }

    pub fn probe(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.succeed(&format!("probe {arguments}"))).unwrap()
    }
}

/// These are short ways to say what most tests do with a player.
pub trait Playing: Sized {
    fn player(&self) -> &Player;

    fn player_mut(&mut self) -> &mut Player;

    fn with_input(mut self, lines: &str) -> Self {
        let folder = Folder::new(&[("input.jsonl", lines)]);
        self.player_mut().play_recording(folder.path("input.jsonl")).unwrap();
        self
    }

    fn advance(&mut self, frames: u32) -> &mut Self {
        for _ in 0..frames {
            self.player_mut().step().unwrap();
        }
        self
    }

    fn shown(&self) -> Picture {
        self.player().picture().unwrap()
    }

    fn read(&self, name: &str) -> Picture {
        self.player().target(name).unwrap()
    }

    fn pixel(&self, x: u32, y: u32) -> [f32; 4] {
        self.shown().get([x, y]).unwrap()
    }

    /// Returns the pixels that have any red.
    fn lit(&self) -> Vec<[u32; 2]> {
        let picture = self.shown();
        let lit = (0..).zip(&picture.values).filter(|(_, value)| value[0] > 0.0);
        lit.map(|(index, _)| [index % picture.size_px[0], index / picture.size_px[0]]).collect()
    }

    /// Returns a target's bits, which compare equal even where they are NaN.
    fn bits(&self, name: &str) -> Vec<[u32; 4]> {
        self.read(name).values.iter().map(|value| value.map(f32::to_bits)).collect()
    }

    fn all_bits(&self) -> Vec<(String, Vec<[u32; 4]>)> {
        self.player().target_names().iter().map(|name| (name.clone(), self.bits(name))).collect()
    }
}

impl Playing for Player {
    fn player(&self) -> &Player {
        self
    }

    fn player_mut(&mut self) -> &mut Player {
        self
    }
}

#[track_caller]
pub fn assert_near(actual: [f32; 4], expected: [f32; 4]) {
    let is_near = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-4 * b.abs().max(1.0);
    assert!(actual.iter().zip(&expected).all(is_near), "{actual:?} is not {expected:?}");
}

/// The mean difference of red, green and blue as the screen shows them, out of 255.
pub fn mean_difference(a: &Picture, b: &Picture) -> f32 {
    let differences: Vec<f32> = a
        .values
        .iter()
        .zip(&b.values)
        .flat_map(|(a, b)| [0, 1, 2].map(|c| (a[c].clamp(0.0, 1.0) - b[c].clamp(0.0, 1.0)).abs()))
        .collect();
    255.0 * differences.iter().sum::<f32>() / differences.len() as f32
}

/// A second of wavy stroke, with the button held.
pub fn stroke() -> String {
    let line = |n: i32| {
        let t = f64::from(n) / 100.0;
        format!(
            "{{\"t\": {t}, \"pointer\": [{}, {}], \"down\": {}}}\n",
            0.1 + 0.8 * t,
            0.5 + 0.25 * (9.0 * t).sin(),
            n < 100
        )
    };
    (0..=100).map(line).collect()
}

/// Other people's shaders are in this folder when `./dev score` runs the tests that need them.
pub fn corpus_folder() -> PathBuf {
    std::env::var_os("WETPAINT_CORPUS").expect("WETPAINT_CORPUS names no folder").into()
}

/// Returns the corpus's shaders that have a browser's picture, in a fixed order.
pub fn corpus_with_pictures() -> Vec<PathBuf> {
    let paths = corpus_folder().join("shadertoy").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pictures = paths.filter(|path| path.extension().is_some_and(|extension| extension == "png"));
    let mut shaders: Vec<PathBuf> = pictures.map(|picture| picture.with_extension("json")).collect();
    shaders.sort();
    shaders
}

/// Returns the code of each of those shaders that is one pass with no inputs.
pub fn corpus_lone_passes() -> Vec<String> {
    let mut sources = Vec::new();
    for path in corpus_with_pictures() {
        let file: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let shader = file.get("Shader").unwrap_or(&file);
        if let [pass] = &shader["renderpass"].as_array().unwrap()[..]
            && pass["inputs"].as_array().unwrap().is_empty()
        {
            sources.push(pass["code"].as_str().unwrap().to_owned());
        }
    }
    sources
}
