//! `sketch.toml`: what a shader cannot say. docs/sketches.md describes each key.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{self, Deserializer};
use toml::Spanned;

use crate::diagnostic::{Diagnostic, SourceFile, Span};

pub const FILE_NAME: &str = "sketch.toml";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub about: About,
    /// Simulation steps a second.
    pub rate: Option<Within<1, 10_000>>,
    pub loop_budget: Option<Count<2_000_000_000>>,
    pub order: Vec<Spanned<String>>,
    pub pass: BTreeMap<Spanned<String>, PassSettings>,
    pub inputs: Inputs,
    pub text: BTreeMap<String, TextSettings>,
    pub trail: TrailSettings,
    pub params: BTreeMap<String, Spanned<toml::Value>>,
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

/// Written as three or four numbers, or as `"#rrggbb"` with optional alpha.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Color(pub [f64; 4]);

impl TryFrom<toml::Value> for Color {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match numbers(&value).as_deref() {
            Some(&[r, g, b]) => Ok(Self([r, g, b, 1.0])),
            Some(&[r, g, b, a]) => Ok(Self([r, g, b, a])),
            _ => Err("expected a colour such as [1, 0.5, 0, 1] or \"#ff8000\""),
        }
    }
}

/// The finite numbers in a number, a bool, a `"#rrggbb"` colour or nested arrays of them.
pub fn numbers(value: &toml::Value) -> Option<Vec<f64>> {
    match value {
        toml::Value::Integer(number) => Some(vec![*number as f64]),
        toml::Value::Float(number) => number.is_finite().then(|| vec![*number]),
        toml::Value::Boolean(flag) => Some(vec![u8::from(*flag).into()]),
        toml::Value::Array(items) => Some(items.iter().map(numbers).collect::<Option<Vec<_>>>()?.concat()),
        toml::Value::String(text) => {
            let digits = text.strip_prefix('#').filter(|digits| matches!(digits.len(), 6 | 8))?;
            let channel = |start| Some(f64::from(u8::from_str_radix(digits.get(start..start + 2)?, 16).ok()?) / 255.0);
            (0..digits.len()).step_by(2).map(channel).collect()
        }
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Within<const MIN: i32, const MAX: i32>(pub f64);

impl<const MIN: i32, const MAX: i32> TryFrom<f64> for Within<MIN, MAX> {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let fits = (f64::from(MIN)..=f64::from(MAX)).contains(&value);
        fits.then_some(Self(value)).ok_or_else(|| format!("expected a number from {MIN} to {MAX}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Positive<const MAX: u32>(pub f64);

impl<const MAX: u32> TryFrom<f64> for Positive<MAX> {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let fits = (0.001..=f64::from(MAX)).contains(&value);
        fits.then_some(Self(value)).ok_or_else(|| format!("expected a number from 0.001 to {MAX}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "i64")]
pub struct Count<const MAX: u32>(pub u32);

impl<const MAX: u32> TryFrom<i64> for Count<MAX> {
    type Error = String;

    fn try_from(value: i64) -> Result<Self, String> {
        let fits = (1..=i64::from(MAX)).contains(&value);
        fits.then_some(Self(value as u32)).ok_or_else(|| format!("expected a whole number from 1 to {MAX}"))
    }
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
