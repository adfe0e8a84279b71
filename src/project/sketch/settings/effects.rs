//! The `effects` list: other sketches that the picture goes through, in order.

use std::fmt;
use std::path::Path;

use serde::Deserialize;
use serde::de::{self, Deserializer};

use crate::base::files::{extension, stem};
use crate::project::sketch::is_text;

/// One entry of `effects`. It is written as its source alone, or as a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EffectSettings {
    /// This is a preset's name, or the path of a folder or a shader.
    pub source: String,
    /// The effect's controls and targets are named under this, in place of the last part of its source.
    pub name: Option<String>,
    /// The effect keeps its place and its values, and does not run.
    pub bypass: bool,
}

impl EffectSettings {
    pub fn new(source: &str) -> Self {
        Self { source: source.into(), name: None, bypass: false }
    }

    /// Returns the name that the source suggests.
    pub fn usual_name(&self) -> String {
        let mut parts = self.source.rsplit(['/', '\\']);
        let last = parts.find(|part| !matches!(*part, "" | "." | "..")).unwrap_or("effect");
        if is_text(Path::new(last)) || extension(last) == "json" { stem(last) } else { last.into() }
    }
}

/// Names each of `effects`. One whose name is taken gets `-2`, `-3` and so on after it.
pub fn effect_names<'a>(effects: impl IntoIterator<Item = &'a EffectSettings>) -> Vec<String> {
    let effects: Vec<&EffectSettings> = effects.into_iter().collect();
    let mut names: Vec<String> = Vec::new();
    for effect in &effects {
        let wanted = effect.name.clone().unwrap_or_else(|| effect.usual_name());
        let is_stated_by_another =
            |name: &String| effect.name.is_none() && effects.iter().any(|other| other.name.as_ref() == Some(name));
        let mut name = wanted.clone();
        let mut number = 1;
        while names.contains(&name) || is_stated_by_another(&name) {
            number += 1;
            name = format!("{wanted}-{number}");
        }
        names.push(name);
    }
    names
}

// An untagged enum would hide which key is wrong, and where.
impl<'de> Deserialize<'de> for EffectSettings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SourceOrTableVisitor)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EffectTable {
    source: String,
    name: Option<String>,
    #[serde(default)]
    bypass: bool,
}

struct SourceOrTableVisitor;

impl<'de> de::Visitor<'de> for SourceOrTableVisitor {
    type Value = EffectSettings;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a preset or a path, or a table such as { source = \"glow\", bypass = true }")
    }

    fn visit_str<E>(self, source: &str) -> Result<EffectSettings, E> {
        Ok(EffectSettings::new(source))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<EffectSettings, A::Error> {
        let EffectTable { source, name, bypass } =
            EffectTable::deserialize(de::value::MapAccessDeserializer::new(map))?;
        if name.as_ref().is_some_and(|name| name.is_empty() || name.contains('/')) {
            return Err(de::Error::custom("an effect's name cannot be empty or have a `/` in it"));
        }
        Ok(EffectSettings { source, name, bypass })
    }
}
