//! Descriptions of the meshes that passes draw, and of their materials' pictures. `media::mesh` opens them.

use std::path::PathBuf;

use crate::base::diagnostic::Span;

/// This is the mesh that one pass draws.
#[derive(Clone, Debug)]
pub struct MeshUse {
    pub source: MeshSource,
    /// A fault in opening it points here.
    pub span: Option<Span>,
}

/// The span is left out, since it moves with every edit above it.
impl PartialEq for MeshUse {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

/// This says where a mesh's vertices come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MeshSource {
    Shape(Solid),
    File(PathBuf),
}

/// A solid is one of the meshes that need no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Solid {
    Sphere,
    Plane,
    Cube,
    Torus,
}

impl Solid {
    pub const NAMED: [(&str, Self); 4] =
        [("sphere", Self::Sphere), ("plane", Self::Plane), ("cube", Self::Cube), ("torus", Self::Torus)];
}

/// This describes a texture that is another picture for each material of a model.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MaterialTexture {
    pub model: PathBuf,
    pub map: MaterialMap,
    /// Its colours are turned into linear light.
    pub is_srgb: bool,
}

/// A map is one of the pictures that a material has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MaterialMap {
    Color,
    Normal,
    /// Roughness is in green, and metalness in blue.
    RoughnessMetalness,
    Emissive,
    Occlusion,
}

impl MaterialMap {
    /// Returns the map that three.js's materials call `name`.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "map" => Some(Self::Color),
            "normalMap" => Some(Self::Normal),
            "roughnessMap" | "metalnessMap" => Some(Self::RoughnessMetalness),
            "emissiveMap" => Some(Self::Emissive),
            "aoMap" => Some(Self::Occlusion),
            _ => None,
        }
    }
}
