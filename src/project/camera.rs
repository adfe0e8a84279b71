//! The orbit camera.
//!
//! It is three ordinary parameters, which a sketch has when any of its passes reads the camera. So it is recorded,
//! rewound, animated, set and exported as any control is, and nothing else keeps any state for it.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec3};

use crate::project::params::Params;
use crate::shader::Language;
use crate::shader::names::CameraFeed;

/// Nothing nearer than this is drawn.
pub const NEAR: f32 = 0.1;
/// Nothing farther than this is drawn.
pub const FAR: f32 = 1000.0;
/// An orbit stops this many radians short of straight up and down, where the picture would flip over.
const LEAST_POLAR_ANGLE: f32 = 0.01;

/// One of the camera's parameters.
pub struct CameraParameter {
    /// This is also the name of the built-in uniform that holds it.
    pub name: &'static str,
    /// This is its key in `[camera]`.
    pub key: &'static str,
    pub default: &'static [f64],
    /// This stands for the comment on a uniform's line.
    pub comment: &'static str,
}

pub const POSITION: CameraParameter = CameraParameter {
    name: "iCameraPosition",
    key: "position",
    default: &[0.0, 0.0, 3.0],
    comment: "Where the camera is. A drag on the picture orbits it, and the wheel moves it nearer",
};
pub const TARGET: CameraParameter = CameraParameter {
    name: "iCameraTarget",
    key: "target",
    default: &[0.0; 3],
    comment: "What the camera looks at. A drag with Shift moves it",
};
pub const FOV: CameraParameter = CameraParameter {
    name: "iCameraFov",
    key: "fov",
    default: &[45.0],
    comment: "1..179 The camera's field of view, in degrees from top to bottom",
};
pub const PARAMETERS: [CameraParameter; 3] = [POSITION, TARGET, FOV];

/// Returns the key in `[camera]` of the parameter `name`, if it is one of the camera's.
pub fn key_of(name: &str) -> Option<&'static str> {
    PARAMETERS.iter().find(|parameter| parameter.name == name).map(|parameter| parameter.key)
}

/// The camera at one moment. Up is always towards +y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    pub position: Vec3,
    pub target: Vec3,
    pub fov_degrees: f32,
}

impl Viewpoint {
    /// `value_of` gives a parameter's value by its name.
    pub fn from_values<'a>(value_of: impl Fn(&str) -> Option<&'a [f64]>) -> Self {
        let value = |parameter: &CameraParameter| {
            let given = value_of(parameter.name).filter(|value| value.len() == parameter.default.len());
            given.unwrap_or(parameter.default)
        };
        let vector = |value: &[f64]| Vec3::from_array([0, 1, 2].map(|axis| value[axis] as f32));
        Self {
            position: vector(value(&POSITION)),
            target: vector(value(&TARGET)),
            fov_degrees: (value(&FOV)[0] as f32).clamp(0.01, 179.0),
        }
    }

    /// Returns the camera at `iTime`, or `None` for a sketch that does not read it.
    pub fn of(params: &Params, time_secs: f64) -> Option<Self> {
        let mut values = BTreeMap::new();
        for CameraParameter { name, .. } in PARAMETERS {
            values.insert(name, params.value_at(params.find(name)?, time_secs));
        }
        Some(Self::from_values(|name| Some(values.get(name)?.as_ref())))
    }

    /// Returns the direction from the target to the camera. One that is on its target looks along -z.
    fn backward(&self) -> Vec3 {
        (self.position - self.target).normalize_or(Vec3::Z)
    }

    fn view_from_world(&self) -> Mat4 {
        let backward = self.backward();
        // From straight above, the top of the picture is towards -z.
        let up = if backward.cross(Vec3::Y).length_squared() < 1e-12 { Vec3::NEG_Z * backward.y } else { Vec3::Y };
        view::look_to_mat4(self.position, -backward, up)
    }

    /// The two languages' clip spaces start at different depths, and each matrix gives the same depth in the end.
    fn clip_from_view(&self, aspect: f32, language: Language) -> Mat4 {
        let fov = self.fov_degrees.to_radians();
        match language {
            Language::Glsl => proj::opengl::perspective(fov, aspect, NEAR, FAR),
            Language::Wgsl => proj::directx::perspective(fov, aspect, NEAR, FAR),
        }
    }

    /// Returns vector `index` of `feed`, for a target whose width over its height is `aspect`.
    pub fn value(&self, feed: CameraFeed, index: usize, aspect: f32, language: Language) -> [f64; 4] {
        let column = |matrix: Mat4| matrix.col(index % 4).to_array();
        let vector = match feed {
            CameraFeed::Position => self.position.extend(1.0).to_array(),
            CameraFeed::Target => self.target.extend(1.0).to_array(),
            CameraFeed::Fov => [self.fov_degrees; 4],
            CameraFeed::Near => [NEAR; 4],
            CameraFeed::Far => [FAR; 4],
            CameraFeed::WorldFromView => column(self.view_from_world().inverse()),
            CameraFeed::ViewFromWorld => column(self.view_from_world()),
            CameraFeed::ClipFromView => column(self.clip_from_view(aspect, language)),
            CameraFeed::ClipFromWorld => column(self.clip_from_view(aspect, language) * self.view_from_world()),
        };
        vector.map(f64::from)
    }

    /// Turns the scene as if it were dragged right and down by these shares of the picture's height.
    pub fn orbit(&mut self, [right, down]: [f32; 2]) {
        let backward = self.backward();
        let azimuth = backward.x.atan2(backward.z) - PI * right;
        let polar = (backward.y.clamp(-1.0, 1.0).acos() - PI * down).clamp(LEAST_POLAR_ANGLE, PI - LEAST_POLAR_ANGLE);
        let turned = Vec3::new(polar.sin() * azimuth.sin(), polar.cos(), polar.sin() * azimuth.cos());
        self.position = self.target + turned * self.position.distance(self.target);
    }

    /// Slides the camera and its target, so that what is at the target follows such a drag.
    pub fn pan(&mut self, [right, down]: [f32; 2]) {
        let height = 2.0 * self.position.distance(self.target) * (0.5 * self.fov_degrees).to_radians().tan();
        let shift = self.view_from_world().inverse().transform_vector3(Vec3::new(-right, down, 0.0) * height);
        self.position += shift;
        self.target += shift;
    }

    /// Multiplies the distance to the target by `factor`, as far as the target stays in view.
    pub fn dolly(&mut self, factor: f32) {
        let distance = (self.position.distance(self.target) * factor).clamp(NEAR, 0.5 * FAR);
        self.position = self.target + self.backward() * distance;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usual() -> Viewpoint {
        Viewpoint::from_values(|_| None)
    }

    #[test]
    fn an_orbit_keeps_its_distance_and_stops_short_of_the_pole() {
        let mut camera = usual();
        camera.orbit([0.5, 0.0]);
        assert!(camera.position.abs_diff_eq(Vec3::new(-3.0, 0.0, 0.0), 1e-5), "{camera:?}");
        camera.orbit([0.0, 5.0]);
        assert!(camera.position.x < 0.0 && camera.position.abs_diff_eq(3.0 * Vec3::Y, 0.05), "{camera:?}");
    }

    #[test]
    fn a_pan_moves_the_old_target_as_far_as_the_pointer() {
        let mut camera = usual();
        camera.pan([0.25, 0.1]);
        let clip_from_world = camera.clip_from_view(1.0, Language::Glsl) * camera.view_from_world();
        let seen = clip_from_world.project_point3(Vec3::ZERO);
        assert!(seen.truncate().abs_diff_eq(glam::Vec2::new(0.5, -0.2), 1e-5), "{seen}");
    }

    #[test]
    fn a_camera_on_or_above_its_target_has_finite_matrices() {
        for position in [Vec3::ZERO, Vec3::Y, Vec3::NEG_Y] {
            assert!(Viewpoint { position, ..usual() }.view_from_world().inverse().is_finite(), "{position}");
        }
    }
}
