//! Makes a small sketch, and a performance for it, out of features that are chosen at random.

use fastrand::Rng;
use wetpaint::Action;

use crate::support::Folder;

/// The shaders are written with these names for their own variables. A rewording replaces them.
const NAMES: [&str; 2] = ["alpha_one", "beta_two"];

/// Each of these is also a name that some host, built-in or compiler has a use for.
const AWKWARD_NAMES: [&str; 10] =
    ["screen", "r", "time", "mouse", "resolution", "frame", "delta", "t", "o", "backbuffer"];

const GLSL_UNUSED: [&str; 3] = [
    "float unused(float iChannel3, vec2 screen) { float r = iChannel3; return r * screen.x; }",
    "struct Unused { float time; vec2 mouse; }; float unused(Unused it) { const float resolution = 2.0; return it.time * resolution; }",
    "vec4 unused(int n) { vec4 sum = vec4(0); for (int frame = 0; frame < n; frame++) sum += 1.0; return sum; }",
];

const WGSL_UNUSED: [&str; 2] = [
    "fn unused(screen: vec2f) -> f32 { let time = screen.x; return time; }",
    "struct Unused { mouse: vec2f } fn unused(it: Unused) -> f32 { var custom = it.mouse.x; return custom; }",
];

/// This is what the user does during one frame.
#[derive(Debug, Default)]
pub struct Gesture {
    pub actions: Vec<Action>,
    pub settings: Vec<(&'static str, String)>,
}

/// A mixed sketch has some passes of different kinds, and a picture that shows them all.
#[derive(Debug, Default)]
pub struct MixedSketch {
    shaders: Vec<(String, String)>,
    settings: Vec<String>,
    media: Vec<Medium>,
    effect_settings: Option<&'static str>,
    has_camera: bool,
    pub look: Option<&'static str>,
    /// This names the target that is the sketch's picture.
    pub shown: &'static str,
    pub rate: Option<u32>,
    /// These passes hold state, so with a rate they are simulated.
    pub stateful: Vec<String>,
    /// A shader reads `iTime`, so that motion blur changes its picture.
    pub reads_time: bool,
    pub size_px: [u32; 2],
    /// This is a power of two, so that a live clock's times are exactly a script's.
    pub fps: u32,
    pub performance: Vec<Gesture>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Medium {
    Picture,
    Animation,
    Song,
    Model,
}

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Glsl,
    Wgsl,
}

/// This is a shader's declarations, and a `vec4` expression of the pixel `p` that uses them.
#[derive(Default)]
struct Ingredients {
    declarations: Vec<String>,
    terms: Vec<String>,
}

impl Ingredients {
    fn declare(&mut self, declaration: String) {
        if !self.declarations.contains(&declaration) {
            self.declarations.push(declaration);
        }
    }

    fn sample(&mut self, language: Language, texture: &str) {
        if !texture.starts_with('i') {
            self.declare(match language {
                Language::Glsl => format!("uniform sampler2D {texture};"),
                Language::Wgsl => format!("var {texture}: texture_2d<f32>; var {texture}Sampler: sampler;"),
            });
        }
        self.terms.push(match language {
            Language::Glsl => format!("textureLod({texture}, p / iResolution.xy, 0.0)"),
            Language::Wgsl => format!("textureSampleLevel({texture}, {texture}Sampler, p / iResolution.xy, 0.0)"),
        });
    }

    fn sum(&self) -> String {
        self.terms.join(" + ")
    }
}

impl MixedSketch {
    pub fn new(rng: &mut Rng) -> Self {
        let rate = rng.choice([None, None, Some(10), Some(30), Some(60), Some(100)]).unwrap();
        let mut sketch = Self {
            rate,
            shown: "image",
            size_px: rng.choice([[8, 6], [7, 5], [12, 4]]).unwrap(),
            fps: rate.unwrap_or(32).next_power_of_two(),
            ..Self::default()
        };
        sketch.settings.push("trail.size = 32".into());
        sketch.settings.extend(rate.map(|rate| format!("rate = {rate}")));

        let mut passes: Vec<String> = Vec::new();
        for name in ["one", "two", "three"].into_iter().take(rng.usize(1..=3)) {
            match rng.u8(..7) {
                0 | 1 => sketch.add_feedback_pass(rng, name, &passes),
                2 => sketch.add_compute_pass(rng, name),
                3 => sketch.add_vertex_pass(rng, name),
                4 => sketch.add_hosted_pass(rng, name),
                5 => sketch.add_mesh_pass(rng, name),
                _ => sketch.add_plain_pass(rng, name, &passes),
            }
            passes.push(name.into());
        }
        sketch.add_picture(rng, &passes);
        if rng.u8(..3) == 0 {
            sketch.add_effect(rng);
        }
        if rng.u8(..4) == 0 {
            sketch.settings.push("duration = 0.25".into());
        }
        sketch.performance = (0..rng.usize(6..24)).map(|frame| gesture(rng, frame, sketch.has_camera)).collect();
        sketch
    }

    /// Chooses some of the inputs that a pass can have.
    fn ingredients(&mut self, rng: &mut Rng, language: Language, earlier: &[String]) -> Ingredients {
        let (float, vector) = if language == Language::Glsl { ("float", "vec4") } else { ("f32", "vec4f") };
        let mut ingredients =
            Ingredients { terms: vec![format!("{vector}(p, 1.0, 1.0) / 16.0")], ..Default::default() };
        for _ in 0..rng.usize(1..=3) {
            match rng.u8(..16) {
                0 => {
                    self.reads_time = true;
                    ingredients.terms.push(format!("{vector}(iTime)"));
                }
                1 => ingredients.terms.push(format!("{vector}({float}(iFrame) / 8.0)")),
                2 => ingredients.terms.push("iMouse / 8.0".into()),
                3 => ingredients.terms.push(format!("{vector}(iPointerUv.xy, 0.0, 0.0)")),
                4 => {
                    ingredients.declare(declaration(language, "gain"));
                    ingredients.terms.push(format!("{vector}(gain)"));
                }
                5 => {
                    ingredients.declare(trigger_declaration(language).into());
                    ingredients.terms.push(format!("{vector}({float}(fire))"));
                }
                6 => ingredients.sample(language, "iTrail"),
                7 => ingredients.terms.push(match language {
                    Language::Glsl => "texelFetch(iKeyboard, ivec2(65, int(p.x) % 3), 0)".into(),
                    Language::Wgsl => "textureLoad(iKeyboard, vec2i(65, i32(p.x) % 3), 0)".into(),
                }),
                8 | 9 => {
                    let medium = rng.choice([Medium::Picture, Medium::Animation, Medium::Song]).unwrap();
                    self.media.push(medium);
                    ingredients.sample(language, medium.texture());
                }
                10 | 11 => {
                    let control = self.add_control(rng);
                    ingredients.declare(declaration(language, control));
                    ingredients.terms.push(format!("{vector}({control})"));
                }
                12 => {
                    self.listen();
                    ingredients.terms.push("iBands + iBeat / 64.0".into());
                }
                13 => {
                    ingredients.declare(table_declaration(language));
                    ingredients.terms.push(match language {
                        Language::Glsl => "vec4(levels[int(p.x * p.y)])".into(),
                        Language::Wgsl => "vec4f(levels[i32(p.x * p.y)])".into(),
                    });
                }
                _ => {
                    if let Some(pass) = rng.choice(earlier) {
                        ingredients.sample(language, pass);
                    }
                }
            }
        }
        ingredients
    }

    /// Returns the name of a control that `sketch.toml` gives its value in some way.
    fn add_control(&mut self, rng: &mut Rng) -> &'static str {
        let (control, setting) = match rng.u8(..3) {
            0 => {
                self.look = Some("night");
                ("tone", "looks.night.tone = 0.75")
            }
            1 => {
                self.reads_time = true;
                ("swell", "animate.swell = [[0, 0], [0.125, 1, 'smooth'], [0.2, 0.25, 'step'], [0.5, 2]]")
            }
            _ => {
                self.listen();
                ("loudness", "follow.loudness = { band = 'overall', to = 2 }")
            }
        };
        if !self.settings.iter().any(|known| known == setting) {
            self.settings.push(setting.into());
        }
        control
    }

    fn listen(&mut self) {
        self.reads_time = true;
        self.media.push(Medium::Song);
    }

    fn add_fragment_shader(&mut self, name: &str, language: Language, ingredients: &Ingredients, statement: &str) {
        let [first, second] = NAMES;
        let declarations = ingredients.declarations.join("\n");
        let sum = ingredients.sum();
        self.shaders.push(match language {
            Language::Glsl => (
                format!("{name}.glsl"),
                format!(
                    "{declarations}\nvec4 halved(vec4 {second}) {{ return 0.5 * {second}; }}\n\
                    void mainImage(out vec4 c, in vec2 p) {{\n{statement}\nvec4 {first} = {sum};\nc = halved({first});\n}}\n"
                ),
            ),
            Language::Wgsl => (
                format!("{name}.wgsl"),
                format!(
                    "{declarations}\nfn halved({second}: vec4f) -> vec4f {{ return 0.5 * {second}; }}\n\
                    fn mainImage(p: vec2f) -> vec4f {{\n{statement}\nlet {first} = {sum};\nreturn halved({first});\n}}\n"
                ),
            ),
        });
    }

    fn add_target_settings(&mut self, rng: &mut Rng, name: &str) {
        let choices =
            ["scale = 0.5", "size = [3, 3]", "format = 'rgba8'", "format = 'rgba16f'", "start = [1, 0, 1, 0]"];
        if rng.bool() {
            self.settings.push(format!("pass.{name}.{}", rng.choice(choices).unwrap()));
        }
    }

    fn add_plain_pass(&mut self, rng: &mut Rng, name: &str, earlier: &[String]) {
        let language = language(rng);
        let ingredients = self.ingredients(rng, language, earlier);
        self.add_fragment_shader(name, language, &ingredients, "");
        self.add_target_settings(rng, name);
    }

    fn add_feedback_pass(&mut self, rng: &mut Rng, name: &str, earlier: &[String]) {
        let language = language(rng);
        let mut ingredients = self.ingredients(rng, language, earlier);
        ingredients.sample(language, "iPrev");
        let statement = match (rng.u8(..4), language) {
            (0, Language::Glsl) => "if ((int(p.x) + iFrame) % 3 == 0) discard;",
            (0, Language::Wgsl) => "if (i32(p.x) + i32(iFrame)) % 3 == 0 { discard; }",
            (1, Language::Glsl) => "while (p.y > 4.0) p.y -= 1.5;",
            _ => "",
        };
        self.add_fragment_shader(name, language, &ingredients, statement);
        self.add_target_settings(rng, name);
        self.stateful.push(name.into());
    }

    /// The pass adds to a buffer, which another function may seed, and shows the sum in a storage texture.
    fn add_compute_pass(&mut self, rng: &mut Rng, name: &str) {
        let [first, _] = NAMES;
        let ingredients = self.ingredients(rng, Language::Wgsl, &[]);
        let mut source = ingredients.declarations.join("\n");
        source += &format!(
            "\nvar {name}: texture_storage_2d<rgba16float, write>;\nvar<storage, read_write> {name}_cells: array<vec4f>;\n"
        );
        if rng.bool() {
            source += &format!(
                "@compute @workgroup_size(8) fn seed(@builtin(global_invocation_id) id: vec3u) {{
                    if id.x < arrayLength(&{name}_cells) {{ {name}_cells[id.x] = vec4f(f32(id.x) / 32.0); }}
                }}\n"
            );
            self.settings.push(format!("pass.'{name}/seed'.once = true"));
        }
        source += &format!(
            "@compute @workgroup_size(4, 4) fn grow(@builtin(global_invocation_id) id: vec3u) {{
                let p = vec2f(id.xy) + 0.5;
                if any(p > iResolution.xy) {{ return; }}
                let {first} = id.y * u32(iResolution.x) + id.x;
                {name}_cells[{first}] = 0.75 * {name}_cells[{first}] + {};
                textureStore({name}, id.xy, {name}_cells[{first}] / 8.0);
            }}\n",
            ingredients.sum()
        );
        if rng.u8(..4) == 0 {
            self.settings.push(format!("pass.{name}.repeat = 2"));
        }
        self.shaders.push((format!("{name}.wgsl"), source));
        self.stateful.push(name.into());
    }

    fn add_vertex_pass(&mut self, rng: &mut Rng, name: &str) {
        let [first, _] = NAMES;
        let vertex = format!(
            "uniform float gain = 0.5;\nout vec4 tint;\nvoid main() {{
                float {first} = float(gl_VertexID + 3 * gl_InstanceID + iFrame % 5);
                gl_Position = vec4(fract({first} * vec2(0.37, 0.61)) * 2.0 - 1.0 + 0.25 * iPointerUv.xy, fract({first} * 0.3), 1);
                gl_PointSize = 2.0;
                tint = vec4(gain, fract({first} / 4.0), 0.25, 0.5);
            }}\n"
        );
        self.shaders.push((format!("{name}.vert"), vertex));
        self.shaders
            .push((format!("{name}.frag"), "in vec4 tint;\nout vec4 color;\nvoid main() { color = tint; }\n".into()));
        let mode = rng.choice(["points", "lines", "line-loop", "triangles", "triangle-strip", "triangle-fan"]).unwrap();
        let blend = rng.choice(["none", "alpha", "add"]).unwrap();
        let extra = rng.choice(["clear = false", "depth = true", "instances = 2", "antialias = true"]).unwrap();
        self.settings.push(format!("pass.{name} = {{ mode = '{mode}', count = 6, blend = '{blend}', {extra} }}"));
        if extra == "clear = false" {
            self.stateful.push(name.into());
        }
    }

    fn add_mesh_pass(&mut self, rng: &mut Rng, name: &str) {
        let [first, _] = NAMES;
        let source = format!(
            "uniform float gain = 0.5;\nlayout(location = 0) out vec4 color;\nlayout(location = 1) out vec4 facing;
            void main() {{ vec3 {first} = normalize(vNormal); color = vec4(vUv, gain, 0.5); facing = {first}.xyzz; }}\n"
        );
        self.shaders.push((format!("{name}.frag"), source));
        self.media.push(Medium::Model);
        let mesh = rng.choice(["cube", "model.obj"]).unwrap();
        let extra = rng.choice(["cull = 'back'", "mode = 'lines'", "blend = 'add'", "antialias = true"]).unwrap();
        self.settings.push(format!("pass.{name} = {{ mesh = '{mesh}', {extra} }}"));
        self.has_camera = true;
    }

    /// The effect may have feedback, and a rate of its own. That is below any `fps`, since a live frame may drop steps.
    fn add_effect(&mut self, rng: &mut Rng) {
        let language = language(rng);
        let mut ingredients = Ingredients::default();
        ingredients.sample(language, "iChannel0");
        if rng.bool() {
            ingredients.sample(language, "iPrev");
        }
        self.add_fragment_shader("finish/image", language, &ingredients, "");
        self.effect_settings = rng.choice([None, Some("rate = 12")]).unwrap();
        self.settings.push("effects = ['finish', { source = 'grain', bypass = true }]".into());
        self.shown = "finish/image";
    }

    /// Each of these hosts has its own way of reading the previous frame.
    fn add_hosted_pass(&mut self, rng: &mut Rng, name: &str) {
        let [first, _] = NAMES;
        let (host, source) = match rng.u8(..3) {
            0 => (
                "isf",
                format!(
                    "/*{{ \"PASSES\": [{{\"TARGET\": \"kept\", \"PERSISTENT\": true, \"FLOAT\": true}}] }}*/
                    void main() {{ vec4 {first} = IMG_THIS_PIXEL(kept); gl_FragColor = 0.5 * {first} + vec4(TIME); }}\n"
                ),
            ),
            1 => (
                "glslviewer",
                format!(
                    "uniform sampler2D u_doubleBuffer0; uniform vec2 u_resolution; uniform vec2 u_mouse; uniform float u_time;
                    void main() {{
                        vec4 {first} = texture2D(u_doubleBuffer0, gl_FragCoord.xy / u_resolution);
                    #ifdef DOUBLE_BUFFER_0
                        {first} = 0.5 * {first} + vec4(u_mouse / 16.0, u_time, 1);
                    #endif
                        gl_FragColor = {first};
                    }}\n"
                ),
            ),
            _ => (
                "glslsandbox",
                format!(
                    "uniform sampler2D u_backbuffer; uniform vec2 u_resolution; uniform float u_time;
                    void main() {{
                        vec4 {first} = texture2D(u_backbuffer, gl_FragCoord.xy / u_resolution);
                        gl_FragColor = 0.5 * {first} + vec4(u_time);
                    }}\n"
                ),
            ),
        };
        self.reads_time = true;
        self.shaders.push((format!("{name}.frag"), source));
        self.settings.push(format!("pass.{name}.host = '{host}'"));
    }

    /// The picture counts frames, so that it is never still, and has every control, so that each can be set.
    fn add_picture(&mut self, rng: &mut Rng, passes: &[String]) {
        let language = language(rng);
        let mut ingredients = self.ingredients(rng, language, &[]);
        for pass in passes {
            ingredients.sample(language, pass);
        }
        ingredients.declare(declaration(language, "gain"));
        ingredients.declare(trigger_declaration(language).into());
        ingredients.terms.push(match language {
            Language::Glsl => "vec4(gain, fire, iFrame, 0)".into(),
            Language::Wgsl => "vec4f(gain, f32(fire), f32(iFrame), 0.0)".into(),
        });
        self.add_fragment_shader("image", language, &ingredients, "");
    }

    /// Writes the sketch to `sketch/` in the folder, and its performance to `input.jsonl`.
    pub fn write(&self, folder: &Folder) {
        for (name, source) in &self.shaders {
            folder.write(&format!("sketch/{name}"), source);
        }
        folder.write("sketch/sketch.toml", self.settings.join("\n"));
        if let Some(settings) = self.effect_settings {
            folder.write("sketch/finish/sketch.toml", settings);
        }
        for medium in &self.media {
            medium.write(folder);
        }
        folder.write("input.jsonl", self.recording());
    }

    /// Writes the shaders again with other names for their variables, with comments, and with an unused function.
    pub fn reword(&self, rng: &mut Rng, folder: &Folder) {
        for (name, source) in &self.shaders {
            let mut new_names = AWKWARD_NAMES;
            rng.shuffle(&mut new_names);
            let renamed = source.replace(NAMES[0], new_names[0]).replace(NAMES[1], new_names[1]);
            let unused = if name.ends_with(".wgsl") { rng.choice(WGSL_UNUSED) } else { rng.choice(GLSL_UNUSED) };
            let comment = "// 물감: uniform vec2 resolution; #define BUFFER_0 @compute mainImage(";
            folder.write(&format!("sketch/{name}"), format!("{renamed}\n{comment}\n{}\n", unused.unwrap()));
        }
    }

    /// A live clock spreads a frame's actions over the time since the frame before, and sets parameters at its start.
    fn recording(&self) -> String {
        let mut lines = Vec::new();
        for (frame, gesture) in self.performance.iter().enumerate() {
            let secs_at = |share: f64| (frame as f64 - 1.0 + share) / f64::from(self.fps);
            for (name, value) in &gesture.settings {
                lines.push(format!(r#"{{"t": {}, "set": {{"{name}": {value}}}}}"#, secs_at(0.001)));
            }
            for (index, action) in gesture.actions.iter().enumerate() {
                let fields = match action {
                    Action::Move([x, y]) => format!(r#""pointer": [{x}, {y}]"#),
                    Action::Leave => r#""pointer": null"#.into(),
                    Action::Button { down } => format!(r#""down": {down}"#),
                    Action::Key { code, down } => format!(r#""key": {code}, "down": {down}"#),
                    Action::Tempo { bpm, beats } => format!(r#""tempo": {bpm}, "beats": {beats}"#),
                };
                lines.push(format!(
                    r#"{{"t": {}, {fields}}}"#,
                    secs_at((index + 1) as f64 / gesture.actions.len() as f64)
                ));
            }
        }
        lines.join("\n")
    }
}

fn language(rng: &mut Rng) -> Language {
    if rng.bool() { Language::Glsl } else { Language::Wgsl }
}

fn declaration(language: Language, control: &str) -> String {
    match language {
        Language::Glsl => format!("uniform float {control} = 0.5;"),
        Language::Wgsl => format!("override {control} = 0.5;"),
    }
}

/// The table is large enough to be moved to a buffer.
fn table_declaration(language: Language) -> String {
    let levels: Vec<String> = (0..64).map(|index| format!("{:?}", f64::from(index * 7 % 16) / 16.0)).collect();
    match language {
        Language::Glsl => format!("const float levels[] = float[]({});", levels.join(", ")),
        Language::Wgsl => format!("const levels = array<f32, 64>({});", levels.join(", ")),
    }
}

fn trigger_declaration(language: Language) -> &'static str {
    if language == Language::Glsl {
        "uniform bool fire = false; // trigger"
    } else {
        "override fire = false; // trigger"
    }
}

/// Nothing happens in the first frame, which has no time before it.
fn gesture(rng: &mut Rng, frame: usize, has_camera: bool) -> Gesture {
    let mut gesture = Gesture::default();
    if frame == 0 {
        return gesture;
    }
    for _ in 0..rng.choice([0, 1, 2, 4]).unwrap() {
        gesture.actions.push(match rng.u8(..8) {
            0 => Action::Leave,
            1 | 2 => Action::Button { down: rng.bool() },
            3 => Action::Key { code: 65, down: rng.bool() },
            _ => Action::Move([(); 2].map(|()| f64::from(rng.u8(..=32)) / 32.0)),
        });
    }
    if rng.u8(..4) == 0 {
        gesture.settings.push(("gain", (f64::from(rng.u8(..16)) / 16.0).to_string()));
    }
    if rng.u8(..4) == 0 {
        gesture.settings.push(("fire", "true".into()));
    }
    if has_camera && rng.u8(..4) == 0 {
        gesture.settings.push(("iCameraFov", rng.u8(20..60).to_string()));
    }
    gesture
}

impl Medium {
    fn texture(self) -> &'static str {
        match self {
            Self::Picture => "photo",
            Self::Animation => "cartoon",
            Self::Song => "iAudio",
            Self::Model => unreachable!("a model is drawn, and not sampled"),
        }
    }

    fn write(self, folder: &Folder) {
        let picture =
            |shade: u8| image::RgbaImage::from_fn(3, 2, |x, y| image::Rgba([80 * x as u8, 200 * y as u8, shade, 255]));
        match self {
            Self::Picture => picture(7).save(folder.path("sketch/photo.png")).unwrap(),
            Self::Animation => {
                let delay = image::Delay::from_numer_denom_ms(70, 1);
                let frames = [0, 100, 200].map(|shade| image::Frame::from_parts(picture(shade), 0, 0, delay));
                let file = std::fs::File::create(folder.path("sketch/cartoon.gif")).unwrap();
                image::codecs::gif::GifEncoder::new(file).encode_frames(frames).unwrap();
            }
            Self::Model => {
                folder.write("sketch/model.obj", "v 0 0 1\nv 1 0 0\nv 0 1 0\nv -1 -1 0\nf 1 2 3\nf 1 3 4\nf 1 4 2\n");
            }
            Self::Song => {
                let spec = hound::WavSpec {
                    channels: 1,
                    sample_rate: 44_100,
                    bits_per_sample: 16,
                    sample_format: hound::SampleFormat::Int,
                };
                let mut wav = hound::WavWriter::create(folder.path("sketch/song.wav"), spec).unwrap();
                for sample in 0..6000 {
                    wav.write_sample((9000.0 * (f64::from(sample).powi(2) * 1e-4).sin()) as i16).unwrap();
                }
                wav.finalize().unwrap();
            }
        }
    }
}
