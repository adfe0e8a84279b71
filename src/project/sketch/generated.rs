//! The settings of the textures that wetpaint makes itself: text, and the pointer's trail.

use serde::Deserialize;
use toml::Spanned;

use super::settings::Blend;
use super::values::{Color, Count, Positive, Within};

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
