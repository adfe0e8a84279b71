//! `sketch.toml`: what a shader cannot say. docs/sketches.md describes each key.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{self, Deserializer};
use toml::Spanned;
use toml_edit::DocumentMut;

pub use super::values::{Color, ControlName, Count, Positive, Within, numbers};
use crate::diagnostic::{Diagnostic, SourceFile, Span};
use crate::files::write_atomically;

pub const FILE_NAME: &str = "sketch.toml";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub about: About,
    /// Simulation steps a second.
    pub rate: Option<Within<1, 10_000>>,
    pub loop_budget: Option<Count<2_000_000_000>>,
    /// The sound file or the sound pass to play.
    pub audio: Option<Spanned<String>>,
    pub order: Vec<Spanned<String>>,
    pub pass: BTreeMap<Spanned<String>, PassSettings>,
    pub inputs: Inputs,
    pub text: BTreeMap<String, TextSettings>,
    pub trail: TrailSettings,
    pub params: BTreeMap<String, Spanned<toml::Value>>,
    pub controls: BTreeMap<String, ControlName>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct About {
    pub title: Option<String>,
    pub description: Option<String>,
    pub author: Option<String>,
    pub url: Option<String>,
    pub license: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PassSettings {
    pub entry: Option<EntryName>,
    pub format: Option<Format>,
    pub scale: Option<Positive<16>>,
    pub size: Option<[Count<65_536>; 2]>,
    pub start: Option<Color>,
    pub resize: Resize,
    pub inputs: Inputs,
    pub mode: Option<Mode>,
    pub count: Option<Count<16_777_216>>,
    pub instances: Option<Count<16_777_216>>,
    pub blend: Blend,
    pub depth: bool,
    pub clear: Option<Clear>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum EntryName {
    Main,
    MainImage,
    MainCubemap,
    MainSound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Rgba8,
    Rgba16f,
    Rgba32f,
}

impl Format {
    pub fn texel_bytes(self) -> u32 {
        match self {
            Self::Rgba8 => 4,
            Self::Rgba16f => 8,
            Self::Rgba32f => 16,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What happens to a target's contents when its size changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Resize {
    /// Each texel keeps its exact value and its place from the bottom left.
    #[default]
    Keep,
    Stretch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    Points,
    Lines,
    LineStrip,
    LineLoop,
    Triangles,
    TriangleStrip,
    TriangleFan,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Blend {
    #[default]
    None,
    Alpha,
    Premultiplied,
    Add,
    Screen,
    Max,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a colour such as [0, 0, 0, 1] or \"#000000\", or false to keep the last frame")]
pub enum Clear {
    Enabled(bool),
    To(Color),
}

pub type Inputs = BTreeMap<String, Spanned<Input>>;

/// What feeds a texture: a name alone, or an [`InputTable`].
#[derive(Clone, Debug)]
pub struct Input(pub InputTable);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct InputTable {
    pub source: Option<String>,
    /// The file name of one of Shadertoy's own textures.
    pub stock: Option<String>,
    /// The file is the first of six faces.
    pub cube: bool,
    pub filter: Filter,
    pub wrap: Wrap,
    pub flip: bool,
}

impl<'de> Deserialize<'de> for Input {
    // An untagged enum would hide which key is wrong, and where.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = InputTable;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a name, or a table such as { source = \"paper\", wrap = \"repeat\" }")
            }

            fn visit_str<E>(self, source: &str) -> Result<InputTable, E> {
                Ok(InputTable { source: Some(source.into()), ..Default::default() })
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<InputTable, A::Error> {
                InputTable::deserialize(de::value::MapAccessDeserializer::new(map))
            }
        }
        deserializer.deserialize_any(Visitor).map(Self)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Filter {
    Nearest,
    #[default]
    Linear,
    Mipmap,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wrap {
    #[default]
    Clamp,
    Repeat,
    Mirror,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TextSettings {
    pub scale: Option<Positive<16>>,
    pub size: Option<[Count<65_536>; 2]>,
    pub line: Vec<Spanned<TextLine>>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TextLine {
    pub text: String,
    pub font: Option<String>,
    pub weight: Option<Count<1000>>,
    pub slant: Slant,
    /// As a share of the texture's height.
    pub size: Positive<4>,
    pub color: Color,
    /// From 0 to 1, from the bottom left.
    pub position: [Within<-16, 16>; 2],
    pub align: Align,
}

impl Default for TextLine {
    fn default() -> Self {
        Self {
            text: String::new(),
            font: None,
            weight: None,
            slant: Slant::Upright,
            size: Positive(0.1),
            color: Color([1.0; 4]),
            position: [Within(0.5); 2],
            align: Align::Center,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Slant {
    Upright,
    Italic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Align {
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TrailSettings {
    /// The texture's width in texels; its height follows the picture's aspect.
    pub size: Count<8192>,
    /// In seconds.
    pub max_age: Positive<600>,
    /// As a share of the shorter side.
    pub radius: Positive<4>,
    pub intensity: Within<0, 1000>,
    /// Points for each half radius of path.
    pub interpolate: Within<1, 64>,
    pub smoothing: Within<0, 1>,
    pub min_force: Within<0, 1>,
    pub blend: Blend,
    pub ease: Ease,
}

impl Default for TrailSettings {
    fn default() -> Self {
        Self {
            size: Count(512),
            max_age: Positive(0.75),
            radius: Positive(0.06),
            intensity: Within(1.0),
            interpolate: Within(2.0),
            smoothing: Within(0.0),
            min_force: Within(0.6),
            blend: Blend::Screen,
            ease: Ease::Cubic,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ease {
    Linear,
    Cubic,
    Circular,
}

pub fn parse(file: &Arc<SourceFile>) -> Result<Settings, Diagnostic> {
    toml::from_str(&file.text).map_err(|error| {
        let span = Span::new(file, error.span().unwrap_or_default());
        // serde words these as "unknown field `x`, expected one of `a`, `b`".
        let quoted: Vec<&str> = error.message().split('`').skip(1).step_by(2).collect();
        let known = quoted.iter().skip(1).copied();
        match error.message().split(' ').take(2).collect::<Vec<_>>()[..] {
            ["unknown", "field"] => Diagnostic::error(format!("unknown key `{}`", quoted[0])).suggest(quoted[0], known),
            ["unknown", "variant"] => Diagnostic::error(error.message().replace("variant", "value")),
            _ => Diagnostic::error(error.message()),
        }
        .at(span)
    })
}

/// Changes the file at `path`, or makes it, keeping its comments and its line ends.
pub fn update(
    path: &Path,
    change: impl FnOnce(&mut DocumentMut) -> Result<(), &'static str>,
) -> Result<(), Diagnostic> {
    let old = match std::fs::read_to_string(path) {
        Err(cause) if cause.kind() != std::io::ErrorKind::NotFound => {
            return Err(Diagnostic::cannot("read", path, cause));
        }
        read => read.unwrap_or_default(),
    };
    let mut document: DocumentMut = old.parse().map_err(|cause| Diagnostic::cannot("read", path, cause))?;
    change(&mut document).map_err(|cause| Diagnostic::cannot("update", path, cause))?;
    let text = document.to_string();
    write_atomically(
        path,
        if old.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }.as_bytes(),
    )
}
