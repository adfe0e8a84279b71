//! A folder, one shader, a preset or another host's JSON becomes one [`Sketch`]: its files by kind, and its settings.
//!
//! Opening a sketch lists a folder and parses `sketch.toml`. It reads no shader and no media, so it stays quick in a
//! folder of thousands. A sketch that is not a folder on disk is first turned into a folder in memory, and from then on
//! nothing treats it differently.

pub mod formula;
mod kinds;
mod names;
pub mod presets;
pub mod settings;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;

pub use kinds::{FileKind, could_matter, is_text, template};
pub use names::{PassName, StoreName};

use crate::base::diagnostic::{Diagnostic, SourceFile, Span};
use crate::base::files::{Files, MemoryFolder, extension, stem, tidy};
use crate::project::hosts::json;
use settings::{InputSettings, Keys, PassSettings, Settings};

/// The pass of this name is the picture, unless another is asked for.
pub const PICTURE_PASS: &str = "image";
/// A sound pass of this name plays without being asked for.
pub const SOUND_PASS: &str = "sound";

/// The files of a preset that is used as an effect are named under this, so that they hide no folder of the user's.
const EFFECT_PRESETS_ROOT: &str = "(preset)";

/// Where a sketch is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// The path is a folder, a shader file or another host's `.json`.
    Path(PathBuf),
    Preset(String),
}

/// Paths by their file stem. Several files can share a stem, such as `noise.glsl` and `noise.wgsl`.
pub type FilesByStem = BTreeMap<String, Vec<PathBuf>>;

/// The files of a sketch, sorted by kind, and its settings.
#[derive(Debug, Default)]
pub struct Sketch {
    pub title: String,
    pub folder: PathBuf,
    /// A sketch that has no folder on disk keeps its files here.
    pub in_memory: Option<MemoryFolder>,
    /// These are the passes and the libraries. The `common` and `.vert` files are not among them.
    pub shaders: FilesByStem,
    pub vertex_shaders: BTreeMap<String, PathBuf>,
    /// These are `common.glsl` and `common.wgsl`.
    pub common: Vec<PathBuf>,
    pub media: FilesByStem,
    /// wetpaint cannot read these files. A message names one that has a texture's name.
    pub other_files: FilesByStem,
    pub settings: Settings,
    pub settings_file: Option<Arc<SourceFile>>,
    /// This is set if one shader file was opened, and not its folder.
    pub opened_pass: Option<PassName>,
    /// These are the titles of all the shaders in the `.json` that this sketch came from.
    pub collection: Vec<String>,
    /// Stock media is looked for in this folder, which is on disk even if the sketch is in memory.
    pub media_folder: Option<PathBuf>,
}

impl Sketch {
    /// `shader` picks from a `.json` that holds several, by id, title or number.
    pub fn open(place: &Place, shader: Option<&str>, files: &mut Files) -> Result<Self, Diagnostic> {
        let path = match place {
            Place::Preset(name) => return Self::from_memory(Path::new(name), presets::find(name)?.files(), files),
            Place::Path(path) => path,
        };
        if path.is_dir() || !files.exists(path) {
            let sketch = Self::from_disk(&tidy(path), files)?;
            let json_file = path.join(json::FOLDER_FILE);
            if sketch.shaders.is_empty() && files.exists(&json_file) {
                return Self::from_json(&json_file, shader, files);
            }
            return Ok(sketch);
        }
        match FileKind::of(path) {
            FileKind::Settings => Self::from_disk(&parent(path), files),
            FileKind::Shader | FileKind::Common | FileKind::VertexShader => Self::from_shader(path, files),
            _ if extension(path) == "json" => Self::from_json(path, shader, files),
            _ => Err(Diagnostic::cannot("open", path, "it is not a sketch")
                .note("open a folder, a .wgsl, .glsl, .frag, .fs or .comp file, or another host's .json")),
        }
    }

    /// Opens a sketch beside the one that uses it as an effect.
    pub fn open_as_effect(place: &Place, files: &mut Files) -> Result<Self, Diagnostic> {
        if let Place::Preset(name) = place {
            let root = Path::new(EFFECT_PRESETS_ROOT).join(name);
            return Self::from_memory(&root, presets::find(name)?.files(), files);
        }
        let mut sketch = Self::open(place, None, files)?;
        if sketch.opened_pass.is_some() {
            // The folder's effects are for the folder's picture, and this shader may well be one of them.
            sketch.settings.effects.clear();
        }
        Ok(sketch)
    }

    /// Forgets the values and the controls, for a shader that is an effect of the sketch whose `sketch.toml` it shares.
    pub fn keep_only_pass_settings(&mut self) {
        let Settings { host, rate, loop_budget, order, pass, storage, inputs, text, trail, .. } =
            std::mem::take(&mut self.settings);
        self.settings =
            Settings { host, rate, loop_budget, order, pass, storage, inputs, text, trail, ..Settings::default() };
    }

    fn from_shader(path: &Path, files: &mut Files) -> Result<Self, Diagnostic> {
        let mut sketch = Self::from_disk(&parent(path), files)?;
        let name = stem(path);
        if FileKind::of(path) != FileKind::VertexShader {
            sketch.shaders.insert(name.clone(), vec![tidy(path)]);
        }
        sketch.opened_pass = Some(PassName::of_file(&name));
        sketch.title = name;
        Ok(sketch)
    }

    fn from_json(path: &Path, shader: Option<&str>, files: &mut Files) -> Result<Self, Diagnostic> {
        let pieces = json::read(&files.text(path)?)?;
        let chosen = json::choose(&pieces, shader)?;
        let mut sketch = Self::from_memory(&tidy(path), chosen.files.clone(), files)?;
        sketch.collection = pieces.into_iter().map(|piece| piece.title).collect();
        sketch.media_folder = Some(parent(path));
        Ok(sketch)
    }

    fn from_memory(root: &Path, folder: MemoryFolder, files: &mut Files) -> Result<Self, Diagnostic> {
        files.mount(root, &folder);
        Ok(Self { in_memory: Some(folder), ..Self::from_listing(root, files)? })
    }

    fn from_disk(folder: &Path, files: &mut Files) -> Result<Self, Diagnostic> {
        Ok(Self { media_folder: Some(folder.into()), ..Self::from_listing(folder, files)? })
    }

    fn from_listing(folder: &Path, files: &mut Files) -> Result<Self, Diagnostic> {
        let mut sketch = Self { folder: folder.into(), ..Self::default() };
        for name in files.list(folder)? {
            let path = folder.join(&name);
            match FileKind::of(&path) {
                FileKind::Settings => {
                    let file = files.text(&path)?;
                    sketch.settings = settings::parse(&file)?;
                    sketch.settings_file = Some(file);
                }
                FileKind::VertexShader => {
                    sketch.vertex_shaders.insert(stem(&name), path);
                }
                FileKind::Common => sketch.common.push(path),
                FileKind::Shader => sketch.shaders.entry(stem(&name)).or_default().push(path),
                FileKind::Media => sketch.media.entry(stem(&name)).or_default().push(path),
                FileKind::Other => sketch.other_files.entry(stem(&name)).or_default().push(path),
            }
        }
        sketch.title = sketch.settings.about.title.clone().unwrap_or_else(|| folder_name(folder));
        for name in sketch.settings.pass.keys() {
            sketch.require_file(&PassName::parse(name.get_ref()).file, name)?;
        }
        for name in &sketch.settings.order {
            sketch.require_file(name.get_ref(), name)?;
        }
        Ok(sketch)
    }

    /// Fails unless there is a shader called `file`, which `sketch.toml` means by `written`.
    fn require_file(&self, file: &str, written: &Spanned<String>) -> Result<(), Diagnostic> {
        if self.shaders.contains_key(file) {
            return Ok(());
        }
        Err(no_such_pass(written.get_ref(), self.shaders.keys()).at(self.span_of(written)))
    }

    /// Returns the `[pass.NAME]` table of `pass`.
    pub fn pass_settings(&self, pass: &PassName) -> Option<&PassSettings> {
        self.settings.pass.get(pass.to_string().as_str())
    }

    /// Returns what the table of `pass` says of `texture`. What is said of a file holds for all of that file's passes.
    pub fn own_input(&self, pass: &PassName, texture: &str) -> Option<Spanned<&InputSettings>> {
        let tables = [self.pass_settings(pass), self.settings.pass.get(pass.file.as_str())];
        tables.into_iter().flatten().find_map(|table| table.inputs.get(texture))
    }

    /// Returns what `sketch.toml` says of `texture` in `pass`, in that pass's table or else for every pass.
    pub fn input(&self, pass: &PassName, texture: &str) -> Option<Spanned<&InputSettings>> {
        self.own_input(pass, texture).or_else(|| self.settings.inputs.get(texture))
    }

    /// Returns the index of the file of `pass` in `order`, if it is listed there.
    pub fn place_in_order(&self, pass: &PassName) -> Option<usize> {
        self.settings.order.iter().position(|listed| *listed.get_ref() == pass.file)
    }

    /// Returns where the table of `pass` has the first of `keys` that it has at all.
    pub fn span_of_pass_key(&self, pass: &PassName, keys: &[&str]) -> Option<Span> {
        let written = self.keys()?;
        keys.iter().find_map(|key| written.span(&["pass", &pass.to_string(), key]))
    }

    /// Returns where `sketch.toml` says `value`.
    pub fn span_of<T>(&self, value: &Spanned<T>) -> Option<Span> {
        let file = self.settings_file.as_ref()?;
        Some(Span::new(file, value.span()))
    }

    /// Parses `sketch.toml` again for the places of its keys, which only messages need.
    pub fn keys(&self) -> Option<Keys<'_>> {
        Keys::of(self.settings_file.as_ref()?)
    }
}

/// Makes the error for a pass's name that is not among `known`.
pub fn no_such_pass<'a>(name: &str, known: impl IntoIterator<Item = &'a String>) -> Diagnostic {
    Diagnostic::error(format!("there is no pass named `{name}`")).suggest(name, known.into_iter().map(String::as_str))
}

fn parent(path: &Path) -> PathBuf {
    tidy(&path.with_file_name(""))
}

/// Returns the name of `folder`, which may be written as `.` or `..`.
fn folder_name(folder: &Path) -> String {
    let absolute = std::path::absolute(Path::new(".").join(folder)).unwrap_or_default();
    tidy(&absolute).file_name().unwrap_or_default().to_string_lossy().into_owned()
}
