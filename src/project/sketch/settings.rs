//! `sketch.toml`: what a shader cannot say. docs/sketches.md describes each key.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{self, Deserializer};
use toml::Spanned;
use toml_edit::DocumentMut;

use super::formula::SizeFormula;
pub use super::generated::{Align, Ease, Slant, TextLine, TextSettings, TrailSettings};
pub use super::values::{Color, ControlName, Count, Positive, Within, numbers};
use crate::base::diagnostic::{Diagnostic, SourceFile, Span};
use crate::base::files::rewrite;
pub use crate::shader::storage::Format;

pub const FILE_NAME: &str = "sketch.toml";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub about: About,
    pub host: Option<Host>,
    /// Simulation steps a second.
    pub rate: Option<Within<1, 10_000>>,
    pub loop_budget: Option<Count<2_000_000_000>>,
    /// The sound file or the sound pass to play.
    pub audio: Option<Spanned<String>>,
    pub order: Vec<Spanned<String>>,
    pub pass: BTreeMap<Spanned<String>, PassSettings>,
    pub storage: BTreeMap<String, StorageSettings>,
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
    pub host: Option<Host>,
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
    pub blend: Option<Blend>,
    pub depth: Option<bool>,
    pub antialias: Option<bool>,
    pub clear: Option<Clear>,
    pub groups: Option<[u32; 3]>,
    pub repeat: Option<Count<1_000_000>>,
    pub once: Option<bool>,
    #[serde(skip)]
    pub formula: Option<Arc<SizeFormula>>,
}

impl PassSettings {
    /// These, with whatever they leave unsaid taken from `under`.
    pub fn over(self, under: Self) -> Self {
        let states_size = self.scale.is_some() || self.size.is_some();
        let (scale, size, formula) =
            if states_size { (self.scale, self.size, None) } else { (under.scale, under.size, under.formula) };
        Self {
            scale,
            size,
            formula,
            entry: self.entry.or(under.entry),
            format: self.format.or(under.format),
            start: self.start.or(under.start),
            resize: if self.resize == Resize::default() { under.resize } else { self.resize },
            mode: self.mode.or(under.mode),
            count: self.count.or(under.count),
            instances: self.instances.or(under.instances),
            blend: self.blend.or(under.blend),
            depth: self.depth.or(under.depth),
            antialias: self.antialias.or(under.antialias),
            clear: self.clear.or(under.clear),
            groups: self.groups.or(under.groups),
            repeat: self.repeat.or(under.repeat),
            once: self.once.or(under.once),
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StorageSettings {
    /// The elements of an array that has no length.
    pub count: Option<Count<2_000_000_000>>,
    /// The same as the size of its whole buffer.
    #[serde(skip)]
    pub bytes: Option<u32>,
    pub scale: Option<Positive<16>>,
    pub size: Option<[Count<65_536>; 2]>,
    pub layers: Option<Count<2048>>,
}

/// The program that a shader was written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    #[serde(alias = "shadertoy")]
    Wetpaint,
    Isf,
    GlslViewer,
    GlslCanvas,
    GlslSandbox,
    Twigl,
    Bonzomatic,
    VertexShaderArt,
    #[serde(rename = "compute.toys")]
    ComputeToys,
    #[serde(rename = "wgpu-shadertoy")]
    WgpuShadertoy,
}

impl Host {
    /// Whether `common.glsl` or `common.wgsl` comes first. These are the hosts whose shaders can be plain passes too.
    pub fn has_common_file(self) -> bool {
        matches!(self, Self::Wetpaint | Self::GlslViewer | Self::GlslSandbox)
    }
}

impl std::str::FromStr for Host {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::deserialize(de::value::StrDeserializer::<de::value::Error>::new(name))
            .map_err(|error| error.to_string().replace("variant", "host"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum EntryName {
    Main,
    MainImage,
    MainCubemap,
    MainSound,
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

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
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
    /// An image's colours are turned into linear light.
    pub srgb: bool,
    /// A pass's last frame, even if it has been drawn in this one.
    pub previous: bool,
    #[serde(skip)]
    pub fallback: Fallback,
}

/// What a texture reads when nothing has its name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Fallback {
    #[default]
    BlackWithWarning,
    Black,
    /// A generated picture, of the kind that this file name or else the texture's own suggests.
    StandIn(String),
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
    rewrite(path, |old| {
        let parsed = old.unwrap_or_default().parse::<DocumentMut>();
        let mut document = parsed.map_err(|cause| Diagnostic::cannot("read", path, cause))?;
        change(&mut document).map_err(|cause| Diagnostic::cannot("update", path, cause))?;
        Ok(document.to_string())
    })
}
