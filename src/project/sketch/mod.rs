//! A folder, one shader, a preset or another host's JSON becomes one description of shaders, media and settings.

pub mod formula;
mod generated;
pub mod json;
pub mod presets;
pub mod settings;
mod shadertoy;
pub mod stock;
mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;

use crate::base::diagnostic::{Diagnostic, SourceFile, Span};
use crate::base::files::{Files, MemoryFolder, extension, stem, tidy};
use settings::Settings;

const SHADER_EXTENSIONS: [&str; 5] = ["wgsl", "glsl", "frag", "fs", "comp"];
const VERTEX_EXTENSION: &str = "vert";

/// What a file's extension says it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Image,
    Volume,
    Sound,
    Video,
}

impl Medium {
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match extension(path).as_str() {
            "png" | "jpg" | "jpeg" | "hdr" | "exr" => Some(Self::Image),
            "bin" => Some(Self::Volume),
            "mp3" | "ogg" | "wav" | "flac" | "m4a" => Some(Self::Sound),
            "mp4" | "webm" | "ogv" | "mov" | "mkv" | "gif" => Some(Self::Video),
            _ => None,
        }
    }
}

/// Whether a new file of this name could change a sketch in its folder.
pub fn could_matter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    !name.starts_with('.') && (is_text(path) || Medium::of(path).is_some())
}

/// Whether this is a shader or `sketch.toml`.
pub fn is_text(path: &Path) -> bool {
    is_shader(path) || path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(settings::FILE_NAME))
}

fn is_shader(path: &Path) -> bool {
    let extension = extension(path);
    SHADER_EXTENSIONS.contains(&extension.as_str()) || extension == VERTEX_EXTENSION
}

/// What a new file of this name starts as.
pub fn template(path: &Path) -> Result<&'static str, Diagnostic> {
    Ok(match &*extension(path) {
        _ if !is_text(path) => return Err(Diagnostic::cannot("create", path, "it is not a shader or sketch.toml")),
        _ if stem(path).eq_ignore_ascii_case("common") => {
            "// What is here comes first in every pass of this language.\n"
        }
        "toml" => "# Such as:\n# rate = 60\n#\n# [pass.image]\n# scale = 0.5\n",
        "wgsl" => {
            "fn mainImage(pixel: vec2f) -> vec4f {\n    let uv = pixel / iResolution.xy;\n    return vec4f(uv, 0.5, 1.0);\n}\n"
        }
        "comp" => {
            "layout(local_size_x = 64) in;\nbuffer cells { float values[]; };\n\nvoid main() {\n    values[gl_GlobalInvocationID.x] = iTime;\n}\n"
        }
        VERTEX_EXTENSION => "void main() {\n    gl_Position = vec4(position, 1.0);\n}\n",
        _ => {
            "void mainImage(out vec4 color, in vec2 pixel) {\n    vec2 uv = pixel / iResolution.xy;\n    color = vec4(uv, 0.5, 1.0);\n}\n"
        }
    })
}

/// The stem of the file that makes a pass. A file's further passes are named `stem/part`.
pub fn file_of(pass: &str) -> &str {
    pass.split('/').next().unwrap_or(pass)
}

/// Where a sketch is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// A folder, a shader file or another host's `.json`.
    Path(PathBuf),
    Preset(String),
}

#[derive(Debug, Default)]
pub struct Sketch {
    pub title: String,
    pub folder: PathBuf,
    /// The files of a sketch that has no folder on disk.
    pub in_memory: Option<MemoryFolder>,
    /// Shader files by stem, without `common` and `.vert` files.
    pub shaders: BTreeMap<String, Vec<PathBuf>>,
    pub vertex_shaders: BTreeMap<String, PathBuf>,
    /// `common.glsl` and `common.wgsl`.
    pub common: Vec<PathBuf>,
    pub media: BTreeMap<String, Vec<PathBuf>>,
    pub settings: Settings,
    pub settings_file: Option<Arc<SourceFile>>,
    /// The pass whose file was opened, if one was.
    pub opened_pass: Option<String>,
    /// The ids and titles of the shaders in a `.json`.
    pub collection: Vec<(String, String)>,
    /// Where stock media may lie beside the sketch.
    pub media_folder: Option<PathBuf>,
}

impl Sketch {
    /// `shader` picks from a `.json` that holds several, by id, title or number.
    pub fn open(place: &Place, shader: Option<&str>, files: &mut Files) -> Result<Self, Diagnostic> {
        let path = match place {
            Place::Preset(name) => return Self::from_memory(Path::new(name), presets::find(name)?.files(), files),
            Place::Path(path) => path,
        };
        let parent = tidy(&path.with_file_name(""));
        let mut sketch = if path.is_dir() || !files.exists(path) {
            let (sketch, art) = (Self::from_folder(&tidy(path), files)?, path.join(json::ART_FILE));
            if sketch.shaders.is_empty() && files.exists(&art) {
                return Self::open(&Place::Path(art), shader, files);
            }
            sketch
        } else if extension(path) == "json" {
            let pieces = json::read(&files.text(path)?)?;
            let mut sketch = Self::from_memory(&tidy(path), json::choose(&pieces, shader)?.files.clone(), files)?;
            sketch.collection = pieces.into_iter().map(|piece| (piece.id, piece.title)).collect();
            return Ok(Self { media_folder: Some(parent), ..sketch });
        } else if is_shader(path) {
            let mut sketch = Self::from_folder(&parent, files)?;
            if extension(path) != VERTEX_EXTENSION {
                sketch.shaders.insert(stem(path), vec![tidy(path)]);
            }
            Self { opened_pass: Some(stem(path)), title: stem(path), ..sketch }
        } else if could_matter(path) && extension(path) == "toml" {
            Self::from_folder(&parent, files)?
        } else {
            return Err(Diagnostic::cannot("open", path, "it is not a sketch")
                .note("open a folder, a .wgsl, .glsl, .frag, .fs or .comp file, or another host's .json"));
        };
        sketch.media_folder = Some(sketch.folder.clone());
        Ok(sketch)
    }

    fn from_memory(root: &Path, folder: MemoryFolder, files: &mut Files) -> Result<Self, Diagnostic> {
        files.mount(root, &folder);
        Ok(Self { in_memory: Some(folder), ..Self::from_folder(root, files)? })
    }

    fn from_folder(folder: &Path, files: &mut Files) -> Result<Self, Diagnostic> {
        let mut sketch = Self { folder: folder.into(), ..Default::default() };
        for name in files.list(folder)? {
            let (path, stem) = (folder.join(&name), stem(&name));
            if name.eq_ignore_ascii_case(settings::FILE_NAME) {
                let file = files.text(&path)?;
                (sketch.settings, sketch.settings_file) = (settings::parse(&file)?, Some(file));
            } else if extension(&name) == VERTEX_EXTENSION {
                sketch.vertex_shaders.insert(stem, path);
            } else if is_shader(&path) && stem.eq_ignore_ascii_case("common") {
                sketch.common.push(path);
            } else if is_shader(&path) {
                sketch.shaders.entry(stem).or_default().push(path);
            } else if Medium::of(&name).is_some() {
                sketch.media.entry(stem).or_default().push(path);
            }
        }
        let folder_name = || {
            let absolute = tidy(&std::path::absolute(Path::new(".").join(folder)).unwrap_or_default());
            absolute.file_name().unwrap_or_default().to_string_lossy().into_owned()
        };
        sketch.title = sketch.settings.about.title.clone().unwrap_or_else(folder_name);
        let with_settings = sketch.settings.pass.keys().map(|name| (name, file_of(name.get_ref())));
        for (name, file) in
            with_settings.chain(sketch.settings.order.iter().map(|name| (name, name.get_ref().as_str())))
        {
            if !sketch.shaders.contains_key(file) {
                return Err(Diagnostic::error(format!("there is no pass named `{name}`"))
                    .at(sketch.span_of(name))
                    .suggest(name.get_ref(), sketch.shaders.keys().map(String::as_str)));
            }
        }
        Ok(sketch)
    }

    /// What `sketch.toml` wires to `texture` in `pass`. What it says of a file holds for all of that file's passes.
    pub fn input(&self, pass: &str, texture: &str) -> Option<&Spanned<settings::Input>> {
        let of = |pass| self.settings.pass.get(pass)?.inputs.get(texture);
        of(pass).or_else(|| of(file_of(pass))).or(self.settings.inputs.get(texture))
    }

    /// Whether a file or a line of `sketch.toml` feeds `texture` in `pass`.
    pub fn has_texture(&self, pass: &str, texture: &str) -> bool {
        let is_named = self.shaders.contains_key(texture)
            || self.media.contains_key(texture)
            || self.settings.text.contains_key(texture);
        is_named || self.input(pass, texture).is_some()
    }

    /// Where `sketch.toml` says `value`.
    pub fn span_of<T>(&self, value: &Spanned<T>) -> Option<Span> {
        self.settings_file.as_ref().map(|file| Span::new(file, value.span()))
    }

    /// The file that parameters are saved to, if the sketch is on disk.
    pub fn settings_path(&self) -> Option<PathBuf> {
        let existing = self.settings_file.as_ref().map(|file| file.path.clone());
        self.in_memory.is_none().then(|| existing.unwrap_or_else(|| self.folder.join(settings::FILE_NAME)))
    }
}
