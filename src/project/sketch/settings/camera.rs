//! The settings of the orbit camera.

use serde::Deserialize;

use super::Within;

/// One coordinate of a point in the scene.
type Coordinate = Within<-1_000_000, 1_000_000>;

/// The `[camera]` table.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CameraSettings {
    position: Option<[Coordinate; 3]>,
    target: Option<[Coordinate; 3]>,
    /// The field of view is in degrees, from top to bottom.
    fov: Option<Within<1, 179>>,
}

impl CameraSettings {
    /// Returns the numbers of `key`, if it is written.
    pub fn value(&self, key: &str) -> Option<Vec<f64>> {
        let numbers = |point: [Coordinate; 3]| point.map(|coordinate| coordinate.0).to_vec();
        match key {
            "position" => self.position.map(numbers),
            "target" => self.target.map(numbers),
            "fov" => self.fov.map(|fov| vec![fov.0]),
            _ => None,
        }
    }
}
