//! Other hosts' dialects. Each turns one of its files into ordinary passes: text to go around the author's, settings
//! for the target, and what the textures are wired to. docs/hosts.md has what users see of them.
//!
//! A prelude's function `wetpaint_feed_NAME` gives the value of any uniform or varying that is declared as `NAME`. The
//! built-in uniforms also go by `wetpaint_iTime` and so on, which no author's macro or variable can hide.

mod bonzomatic;
mod compute_toys;
mod glsl_viewer;
mod isf;
mod sandbox;
mod vertex_art;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::base::files::{Files, named_from};
use crate::project::sketch::Sketch;
use crate::project::sketch::settings::{Count, Format, Host, InputTable, PassSettings, StorageSettings};
use crate::shader::{Framing, Language, Words};

type Recognise = fn(&Words) -> bool;
type Adapt = fn(&mut Context, &Words) -> Result<Adapted, Diagnostic>;

/// The first that recognises a file of its language takes it.
const DIALECTS: [(Host, Language, Recognise, Adapt); 9] = [
    (Host::Isf, Language::Glsl, isf::recognise, isf::adapt),
    (Host::Bonzomatic, Language::Glsl, bonzomatic::recognise, bonzomatic::adapt),
    (Host::GlslViewer, Language::Glsl, glsl_viewer::recognise, glsl_viewer::adapt),
    (Host::GlslCanvas, Language::Glsl, |_| false, glsl_viewer::adapt_for_canvas),
    (Host::GlslSandbox, Language::Glsl, sandbox::recognise, sandbox::adapt),
    (Host::Twigl, Language::Glsl, sandbox::recognise_twigl, sandbox::adapt_twigl),
    (Host::VertexShaderArt, Language::Glsl, |_| false, vertex_art::adapt),
    (Host::ComputeToys, Language::Wgsl, compute_toys::recognise, compute_toys::adapt),
    (
        Host::WgpuShadertoy,
        Language::Wgsl,
        |words| words.has_run(&["fn", "shader_main"]) && !words.has("mainImage") && !words.has("fragment"),
        wgpu_shadertoy,
    ),
];

/// What a pass's textures are, where `sketch.toml` does not say.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub named: BTreeMap<String, InputTable>,
    /// For any other name.
    pub other: InputTable,
}

impl Inputs {
    fn with(mut self, texture: &str, source: &str, table: InputTable) -> Self {
        self.named.insert(texture.into(), InputTable { source: Some(source.into()), ..table });
        self
    }
}

/// One pass, or one for each compute function in the file.
#[derive(Clone)]
pub struct Recipe {
    pub name: String,
    pub file: Arc<SourceFile>,
    pub framing: Framing,
    pub vertex: Option<(Arc<SourceFile>, Framing)>,
    pub settings: PassSettings,
    pub inputs: Inputs,
}

#[derive(Default)]
pub struct Adapted {
    /// In the order that they run. One is named after the file.
    pub recipes: Vec<Recipe>,
    pub storage: BTreeMap<String, StorageSettings>,
    pub uses_size: bool,
}

impl From<Vec<Recipe>> for Adapted {
    fn from(recipes: Vec<Recipe>) -> Self {
        Self { recipes, ..Self::default() }
    }
}

pub struct Context<'a> {
    pub sketch: &'a Sketch,
    pub stem: &'a str,
    pub file: &'a Arc<SourceFile>,
    pub files: &'a mut Files,
    pub picture_px: [u32; 2],
}

impl Context<'_> {
    /// The name of one of the file's further passes, or of one of its stores.
    fn part(&self, name: &str) -> String {
        format!("{}/{name}", self.stem)
    }

    /// The file's own pass, with `before` in front of its text.
    fn main(&self, before: String) -> Recipe {
        let (framing, (settings, inputs)) = (Framing { before, ..Framing::default() }, Default::default());
        Recipe { name: self.stem.into(), file: self.file.clone(), framing, vertex: None, settings, inputs }
    }

    /// A pass of the host's own. `file_name` gives its name and its language.
    fn helper(&self, file_name: &str, text: &str) -> Recipe {
        let (name, extension) = file_name.rsplit_once('.').unwrap_or_default();
        Recipe {
            name: self.part(name),
            file: SourceFile::generated(format!("<{name}>.{extension}"), text.into()),
            ..self.main(String::new())
        }
    }

    /// A helper of a fixed size whose texel at `at` is the GLSL expression `value`.
    fn table(&self, name: &str, [width, height]: [u32; 2], format: Format, declarations: &str, value: &str) -> Recipe {
        let text = format!(
            "{declarations}\nvoid mainImage(out vec4 color, vec2 pixel) {{ ivec2 at = ivec2(pixel); color = {value}; }}"
        );
        let settings =
            PassSettings { size: Some([Count(width), Count(height)]), format: Some(format), ..PassSettings::default() };
        Recipe { settings, ..self.helper(&format!("{name}.glsl"), &text) }
    }

    /// `name`, if it is a file that can be reached from the sketch's folder, or else its last part if that is.
    fn nearby(&mut self, name: &str) -> Option<String> {
        let spellings = [name.trim_start_matches('/'), name.rsplit(['/', '\\']).next()?];
        let is_there = |name: &&str| named_from(&self.sketch.folder, name).is_ok_and(|path| self.files.exists(&path));
        spellings.into_iter().find(is_there).map(String::from)
    }

    /// The JSON in the file called `name` beside the shader, if there is one.
    fn json_beside(&mut self, name: &str) -> Result<Option<serde_json::Value>, Diagnostic> {
        let path = self.sketch.folder.join(name);
        self.files.exists(&path).then(|| crate::project::sketch::json::parse(&self.files.text(&path)?)).transpose()
    }

    /// The `.vert` file of the same name.
    fn vertex_file(&mut self) -> Result<Option<Arc<SourceFile>>, Diagnostic> {
        let path =
            self.sketch.vertex_shaders.get(self.stem).filter(|_| Language::of(&self.file.path) == Language::Glsl);
        path.map(|path| self.files.text(path)).transpose()
    }
}

/// Whether anyone's `text` can be written into a shader as a name.
fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

pub fn recognise(file: &Arc<SourceFile>) -> Host {
    let (words, language) = (Words::of(file), Language::of(&file.path));
    let dialect =
        DIALECTS.iter().find(|(_, its_language, recognise, _)| *its_language == language && recognise(&words));
    dialect.map_or(Host::Wetpaint, |(host, ..)| *host)
}

/// A file of another language than `host`'s is wetpaint's own.
pub fn adapt(host: Host, mut context: Context) -> Result<Adapted, Diagnostic> {
    let language = Language::of(&context.file.path);
    match DIALECTS.iter().find(|(dialect, its_language, ..)| (*dialect, *its_language) == (host, language)) {
        Some((.., adapt)) => {
            let file = context.file;
            adapt(&mut context, &Words::of(file))
        }
        None => {
            let vertex = context.vertex_file()?.map(|file| (file, Framing::default()));
            Ok(vec![Recipe { vertex, ..context.main(String::new()) }].into())
        }
    }
}

fn wgpu_shadertoy(context: &mut Context, _: &Words) -> Result<Adapted, Diagnostic> {
    let mut main = context.main(include_str!("wgsl/wgpu_shadertoy.wgsl").into());
    main.inputs.other = InputTable { wrap: crate::project::sketch::settings::Wrap::Repeat, ..InputTable::default() };
    Ok(vec![main].into())
}
