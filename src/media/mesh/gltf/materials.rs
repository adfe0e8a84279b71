//! Reads the materials that a glTF file's primitives use.

use std::collections::HashMap;

use glam::{Affine2, Vec2};
use gltf::json::{self, Image, Index, Root, Texture};

use super::data::{ModelData, Resource};
use super::item;
use crate::base::diagnostic::Diagnostic;
use crate::media::mesh::material::{Layer, MapImage, Material};

/// Each of these extensions gives a texture a picture in another format.
const OTHER_FORMATS: [&str; 2] = ["EXT_texture_webp", "EXT_texture_avif"];

/// The materials that have been asked for, in that order.
#[derive(Default)]
pub struct UsedMaterials {
    pub list: Vec<Material>,
    /// These go by the material's index in the file. A primitive may have none.
    numbers: HashMap<Option<usize>, usize>,
    /// Materials often share a picture, and one inside the file is copied out only once.
    images: HashMap<usize, MapImage>,
}

impl UsedMaterials {
    /// Returns the place in the list of the file's material `index`.
    pub fn number_of(
        &mut self,
        index: Option<Index<json::Material>>,
        data: &mut ModelData,
    ) -> Result<usize, Diagnostic> {
        let key = index.map(|index| index.value());
        if let Some(number) = self.numbers.get(&key) {
            return Ok(*number);
        }
        let material = match index {
            Some(index) => self.convert(item(data.root, index, "material")?, data),
            None => Material::default(),
        };
        self.numbers.insert(key, self.list.len());
        self.list.push(material);
        Ok(self.list.len() - 1)
    }

    fn convert(&mut self, material: &json::Material, data: &mut ModelData) -> Material {
        let mut image = |texture: Option<Index<Texture>>| {
            let found = self.image_of(texture?, data);
            Some(found.unwrap_or_else(|cause| {
                let message = Diagnostic::cannot("load a picture of", data.path, &cause.message).message;
                MapImage::Unavailable(Diagnostic { message, ..cause })
            }))
        };
        let pbr = &material.pbr_metallic_roughness;
        let [red, green, blue] = material.emissive_factor.0;
        Material {
            color: Layer {
                image: image(pbr.base_color_texture.as_ref().map(|info| info.index)),
                factor: pbr.base_color_factor.0,
            },
            normal: image(material.normal_texture.as_ref().map(|info| info.index)),
            roughness_metalness: Layer {
                image: image(pbr.metallic_roughness_texture.as_ref().map(|info| info.index)),
                factor: [1.0, pbr.roughness_factor.0, pbr.metallic_factor.0, 1.0],
            },
            emissive: Layer {
                image: image(material.emissive_texture.as_ref().map(|info| info.index)),
                factor: [red, green, blue, 1.0],
            },
            occlusion: image(material.occlusion_texture.as_ref().map(|info| info.index)),
        }
    }

    fn image_of(&mut self, texture: Index<Texture>, data: &mut ModelData) -> Result<MapImage, Diagnostic> {
        let index = source_of(item(data.root, texture, "texture")?, data.root)?;
        if let Some(known) = self.images.get(&index.value()) {
            return Ok(known.clone());
        }
        let image = item(data.root, index, "image")?;
        let resource = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => data.resource(uri)?,
            (None, Some(view)) => Resource::Embedded(data.view(view)?.into()),
            (None, None) => return Err(Diagnostic::error(format!("image {} has no data", index.value()))),
        };
        let found = match resource {
            Resource::File(path) => MapImage::File(path),
            Resource::Embedded(bytes) => {
                MapImage::Embedded { name: format!("image {} of {}", index.value(), data.path.display()).into(), bytes }
            }
        };
        self.images.insert(index.value(), found.clone());
        Ok(found)
    }
}

fn source_of(texture: &Texture, root: &Root) -> Result<Index<Image>, Diagnostic> {
    let extension = |name: &str| texture.extensions.as_ref()?.others.get(name);
    if root.get(texture.source).is_some() {
        return Ok(texture.source);
    }
    if let Some(source) = OTHER_FORMATS.iter().find_map(|name| extension(name)?["source"].as_u64()) {
        return Ok(Index::new(source as u32));
    }
    if extension("KHR_texture_basisu").is_some() {
        return Err(Diagnostic::error("it is in KTX2 (KHR_texture_basisu), which wetpaint does not read")
            .note("export the model again with PNG, JPEG or WebP pictures"));
    }
    Err(Diagnostic::error("one of its textures has no image"))
}

/// A vertex has one uv, which is the one that its material's colour is read at.
pub struct UvMapping {
    pub set: u32,
    pub transform: Affine2,
}

impl UvMapping {
    pub fn of(material: Option<Index<json::Material>>, root: &Root) -> Self {
        let material = material.and_then(|index| root.get(index));
        let info = material.and_then(|material| material.pbr_metallic_roughness.base_color_texture.as_ref());
        let set = info.map_or(0, |info| info.tex_coord);
        let Some(stated) = info.and_then(|info| info.extensions.as_ref()?.texture_transform.as_ref()) else {
            return Self { set, transform: Affine2::IDENTITY };
        };
        // The rotation is anticlockwise in the picture, whose v runs down.
        let transform = Affine2::from_scale_angle_translation(
            Vec2::from(stated.scale.0),
            -stated.rotation.0,
            Vec2::from(stated.offset.0),
        );
        Self { set: stated.tex_coord.unwrap_or(set), transform }
    }
}
