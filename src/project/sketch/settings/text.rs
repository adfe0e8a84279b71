//! The `[text.NAME]` tables, each of which makes a texture of lettering.

use serde::Deserialize;
use toml::Spanned;

use super::{Color, Count, Positive, Within};

/// A `[text.NAME]` table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TextSettings {
    pub scale: Option<Positive<16>>,
    pub size: Option<[Count<65_536>; 2]>,
    pub line: Vec<Spanned<TextLine>>,
}

/// A `[[text.NAME.line]]` table.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TextLine {
    pub text: String,
    pub font: Option<String>,
    pub weight: Option<Count<1000>>,
    pub slant: Slant,
    /// The size is a share of the texture's height.
    pub size: Positive<4>,
    pub color: Color,
    /// The position runs from 0 to 1, from the bottom left.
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

/// Whether letters lean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Slant {
    Upright,
    Italic,
}

/// The part of a line that lies at its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Align {
    Left,
    Center,
    Right,
}
