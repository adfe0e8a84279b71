//! How each language spells the kinds of texture.

use super::Dimension;

impl Dimension {
    pub fn glsl_name(self) -> &'static str {
        match self {
            Self::Flat => "sampler2D",
            Self::Cube => "samplerCube",
            Self::Volume => "sampler3D",
            Self::Layers => "sampler2DArray",
        }
    }

    /// Returns the type without its `<f32>`.
    pub fn wgsl_name(self) -> &'static str {
        match self {
            Self::Flat => "texture_2d",
            Self::Cube => "texture_cube",
            Self::Volume => "texture_3d",
            Self::Layers => "texture_2d_array",
        }
    }
}
