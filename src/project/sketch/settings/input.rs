//! The `[inputs]` tables, which say what feeds a texture and how it is sampled.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer};
use toml::Spanned;

/// An `[inputs]` table. Each key is the name of a texture or a sampler in a shader.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Inputs(BTreeMap<String, Spanned<NameOrTable>>);

impl Inputs {
    pub fn get(&self, texture: &str) -> Option<Spanned<&InputSettings>> {
        let entry = self.0.get(texture)?;
        Some(Spanned::new(entry.span(), &entry.get_ref().0))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Returns the `source` of each entry that has one.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.0.values().filter_map(|entry| entry.get_ref().0.source.as_deref())
    }
}

/// One entry of an `[inputs]` table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct InputSettings {
    pub source: Option<String>,
    /// This is the file name of one of a host's own textures. It takes the place of `source`.
    pub stock: Option<String>,
    /// The file is the first of a cube map's six faces.
    pub cube: Option<bool>,
    pub filter: Option<Filter>,
    pub wrap: Option<Wrap>,
    pub flip: Option<bool>,
    /// The image's colours are turned into linear light.
    pub srgb: Option<bool>,
    /// The image holds numbers and not colours, so its colour profile is ignored.
    pub data: Option<bool>,
    /// The read gives a pass's last frame, even if that pass has drawn in this one.
    pub previous: Option<bool>,
}

impl InputSettings {
    pub fn names_source(&self) -> bool {
        self.source.is_some() || self.stock.is_some()
    }

    /// Returns these settings, with whatever they leave unsaid taken from `under`.
    pub fn over(&self, under: &Self) -> Self {
        let namer = if self.names_source() { self } else { under };
        Self {
            source: namer.source.clone(),
            stock: namer.stock.clone(),
            cube: self.cube.or(under.cube),
            filter: self.filter.or(under.filter),
            wrap: self.wrap.or(under.wrap),
            flip: self.flip.or(under.flip),
            srgb: self.srgb.or(under.srgb),
            data: self.data.or(under.data),
            previous: self.previous.or(under.previous),
        }
    }
}

/// How a texture is read between its texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Filter {
    Nearest,
    #[default]
    Linear,
    Mipmap,
}

/// How a texture is read beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wrap {
    #[default]
    Clamp,
    Repeat,
    Mirror,
}

/// An entry as it is written: a table, or the name of its source alone.
#[derive(Clone, Debug)]
struct NameOrTable(InputSettings);

// An untagged enum would hide which key is wrong, and where.
impl<'de> Deserialize<'de> for NameOrTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NameOrTableVisitor).map(Self)
    }
}

struct NameOrTableVisitor;

impl<'de> de::Visitor<'de> for NameOrTableVisitor {
    type Value = InputSettings;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name, or a table such as { source = \"paper\", wrap = \"repeat\" }")
    }

    fn visit_str<E>(self, source: &str) -> Result<InputSettings, E> {
        Ok(InputSettings { source: Some(source.into()), ..InputSettings::default() })
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<InputSettings, A::Error> {
        InputSettings::deserialize(de::value::MapAccessDeserializer::new(map))
    }
}
