//! A scratch sketch, and ways to run it through the library and the binary.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use wetpaint::base::diagnostic::{Faults, SourceFile};
use wetpaint::project::load::{Loader, Request};
use wetpaint::runtime::engine::{Builder, Engine};
use wetpaint::runtime::input::clock::Script;
use wetpaint::runtime::input::recording;
use wetpaint::runtime::render::{Gpu, Haste, Readback, Surface, Texels};

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().expect("the tests need a graphics adapter"));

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
        files.iter().for_each(|(name, text)| folder.write(name, text));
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
        Player::new(Request::path(self.root()), size_px)
    }

    /// The first frame's bottom left pixel.
    pub fn first_pixel(&self) -> [f32; 4] {
        self.play([4, 4]).step(1).pixel(0, 0)
    }

    /// Why the sketch does not load, with paths from the folder.
    pub fn faults(&self) -> String {
        let faults = Loader::default().load(&Request::path(self.root())).expect_err("the sketch loads");
        faults
            .to_string()
            .replace(&format!("{}{}", self.root().display(), std::path::MAIN_SEPARATOR), "")
            .replace('\\', "/")
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wetpaint"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.root())
            .env("XDG_CACHE_HOME", self.path(".cache"))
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

pub struct Player {
    pub engine: Engine,
    pub script: Script,
    pub request: Request,
    builder: Builder,
}

impl Player {
    pub fn new(request: Request, size_px: [u32; 2]) -> Self {
        Self::on(GPU.clone(), request, size_px)
    }

    pub fn on(gpu: Gpu, request: Request, size_px: [u32; 2]) -> Self {
        let request = Request { picture_px: size_px, ..request };
        let mut player =
            Self { engine: Engine::new(gpu, size_px), script: Script::default(), request, builder: Builder::default() };
        player.reload().unwrap_or_else(|faults| panic!("{faults}"));
        player
    }

    /// Returns whether anything changed.
    pub fn reload(&mut self) -> Result<bool, Faults> {
        self.reload_with(Haste::Compile)
    }

    pub fn reload_with(&mut self, haste: Haste) -> Result<bool, Faults> {
        let program = self.builder.load(&self.request)?;
        let build = self.builder.build(program, self.engine.gpu(), haste)?;
        Ok(self.engine.reload(build)?)
    }

    pub fn with_input(mut self, lines: &str) -> Self {
        self.script.recording = recording::parse(&SourceFile::new("input.jsonl", lines.into())).unwrap();
        self
    }

    pub fn step(&mut self, frames: u32) -> &mut Self {
        let first = self.engine.moment().map_or(0, |moment| moment.frame + 1);
        (first..first + frames).for_each(|frame| self.engine.step(&self.script.frame(frame)).unwrap());
        self
    }

    pub fn read(&self, surface: &Surface) -> Texels {
        Readback::whole(self.engine.gpu(), &surface.texture.plane(0, 0)).wait(self.engine.gpu()).unwrap()
    }

    pub fn surface(&self, name: &str) -> Surface {
        self.engine.surfaces().into_iter().find(|surface| surface.name == name).unwrap()
    }

    pub fn target(&self, name: &str) -> Texels {
        self.read(&self.surface(name))
    }

    pub fn picture(&self) -> Texels {
        self.read(&self.engine.shown().unwrap())
    }

    pub fn pixel(&self, x: u32, y: u32) -> [f32; 4] {
        self.picture().get([x, y]).unwrap()
    }

    /// The pixels that have any red.
    pub fn lit(&self) -> Vec<[u32; 2]> {
        let picture = self.picture();
        let lit = (0..).zip(picture.values()).filter(|(_, value)| value[0] > 0.0);
        lit.map(|(index, _)| [index % picture.size[0], index / picture.size[0]]).collect()
    }

    pub fn pass_names(&self) -> Vec<&str> {
        self.engine.program().plan.passes.iter().map(|pass| pass.name.as_str()).collect()
    }
}

#[track_caller]
pub fn assert_near(actual: [f32; 4], expected: [f32; 4]) {
    let is_near = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-4 * b.abs().max(1.0);
    assert!(actual.iter().zip(&expected).all(is_near), "{actual:?} is not {expected:?}");
}

/// The mean difference of red, green and blue as the screen shows them, out of 255.
pub fn mean_difference(a: &Texels, b: &Texels) -> f32 {
    let differences: Vec<f32> = a
        .values()
        .zip(b.values())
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
