//! The settings of the pointer's trail.

use serde::Deserialize;

use super::{Blend, Count, Positive, Within};

/// The `[trail]` table.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TrailSettings {
    /// The texture is this many texels wide. Its height follows the picture's aspect.
    pub size: Count<8192>,
    /// A point lives for this many seconds.
    pub max_age: Positive<600>,
    /// The radius is a share of the shorter side.
    pub radius: Positive<4>,
    pub intensity: Within<0, 1000>,
    /// Each half radius of path gets this many points.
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

/// The curve by which a trail's point grows and shrinks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ease {
    Linear,
    Cubic,
    Circular,
}
