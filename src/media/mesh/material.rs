//! A model's materials, and the pictures that stand for them.
//!
//! A material's numbers are multiplied into its pictures, and one with no picture becomes a single texel. So a shader
//! reads every material of every model in the same way.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{MaterialPictures, ModelFiles};
use crate::base::diagnostic::Diagnostic;
use crate::media::picture;
use crate::media::pixels::Pixels;
use crate::project::plan::{ImageFile, MaterialMap, MaterialTexture};
use crate::project::sketch::settings::Format;
use crate::shader::Dimension;

/// This is the texel of a normal map that leaves the normal as it is.
const FLAT_NORMAL: [f32; 4] = [0.5, 0.5, 1.0, 1.0];

/// This says where one of a material's pictures is.
#[derive(Clone, Debug)]
pub enum MapImage {
    File(PathBuf),
    /// The picture is inside the model, and messages call it by `name`.
    Embedded {
        name: PathBuf,
        bytes: Arc<[u8]>,
    },
    /// The model names a picture that cannot be had, for this reason.
    Unavailable(Diagnostic),
}

/// One quality of a material: a picture, times a factor for each channel. A colour's factor is in linear light.
#[derive(Clone, Debug)]
pub struct Layer {
    pub image: Option<MapImage>,
    pub factor: [f32; 4],
}

impl Layer {
    fn plain(factor: [f32; 4]) -> Self {
        Self { image: None, factor }
    }
}

/// A material, in glTF's terms.
#[derive(Clone, Debug)]
pub struct Material {
    pub color: Layer,
    pub normal: Option<MapImage>,
    /// Roughness is in green, and metalness in blue.
    pub roughness_metalness: Layer,
    pub emissive: Layer,
    pub occlusion: Option<MapImage>,
}

/// The default is white and matt.
impl Default for Material {
    fn default() -> Self {
        Self {
            color: Layer::plain([1.0; 4]),
            normal: None,
            roughness_metalness: Layer::plain([1.0, 1.0, 0.0, 1.0]),
            emissive: Layer::plain([0.0, 0.0, 0.0, 1.0]),
            occlusion: None,
        }
    }
}

impl Material {
    fn layer(&self, map: MaterialMap) -> Layer {
        match map {
            MaterialMap::Color => self.color.clone(),
            MaterialMap::Normal if self.normal.is_none() => Layer::plain(FLAT_NORMAL),
            MaterialMap::Normal => Layer { image: self.normal.clone(), factor: [1.0; 4] },
            MaterialMap::RoughnessMetalness => self.roughness_metalness.clone(),
            MaterialMap::Emissive => self.emissive.clone(),
            MaterialMap::Occlusion => Layer { image: self.occlusion.clone(), factor: [1.0; 4] },
        }
    }
}

/// Makes the picture that `wanted` describes for each material. Materials that have the same one share it.
pub fn decode_all(
    materials: &[Material],
    wanted: &MaterialTexture,
    files: &mut ModelFiles,
) -> Result<MaterialPictures, Diagnostic> {
    let mut made: HashMap<(Option<PathBuf>, [u32; 4]), Arc<Pixels>> = HashMap::new();
    let mut pictures = Vec::new();
    for material in materials {
        let Layer { image, factor } = material.layer(wanted.map);
        let file = match image {
            Some(MapImage::File(path)) => Some((path.clone(), files.read(&path)?)),
            Some(MapImage::Embedded { name, bytes }) => Some((name, bytes)),
            Some(MapImage::Unavailable(fault)) => return Err(fault),
            None => None,
        };
        let key = (file.as_ref().map(|(path, _)| path.clone()), factor.map(f32::to_bits));
        if !made.contains_key(&key) {
            made.insert(key.clone(), Arc::new(decode(file, factor, wanted)?));
        }
        pictures.push(made[&key].clone());
    }
    Ok(pictures.into())
}

fn decode(
    file: Option<(PathBuf, Arc<[u8]>)>,
    factor: [f32; 4],
    wanted: &MaterialTexture,
) -> Result<Pixels, Diagnostic> {
    let mut pixels = Pixels::rgba8([1, 1], vec![u8::MAX; 4]);
    if let Some((path, bytes)) = file {
        let image = ImageFile {
            paths: vec![path],
            dimension: Dimension::Flat,
            top_row_first: false,
            is_srgb: false,
            // glTF says that a colour profile inside a model's picture counts for nothing.
            is_data: true,
            is_red_only: false,
            is_stock: false,
        };
        pixels = picture::decode(&image, &[bytes])?;
    }
    if factor != [1.0; 4] {
        pixels = multiplied(&pixels, factor, matches!(wanted.map, MaterialMap::Color | MaterialMap::Emissive));
    }
    Ok(if wanted.is_srgb { pixels.linear() } else { pixels })
}

/// A colour is stored as sRGB, and is multiplied as light.
fn multiplied(pixels: &Pixels, factor: [f32; 4], is_color: bool) -> Pixels {
    let byte_of = |value: f32| (255.0 * value).round() as u8;
    let tables: [[u8; 256]; 4] = std::array::from_fn(|channel| {
        std::array::from_fn(|level| {
            let value = level as f32 / 255.0;
            let is_encoded = is_color && channel < 3;
            byte_of(if is_encoded { srgb_of(light_of(value) * factor[channel]) } else { value * factor[channel] })
        })
    });
    let mut bytes = Vec::new();
    for band in pixels.bands(Format::Rgba32f) {
        for (value, table) in band.bytes.as_chunks().0.iter().zip(tables.iter().cycle()) {
            bytes.push(table[usize::from(byte_of(f32::from_ne_bytes(*value)))]);
        }
    }
    Pixels::rgba8([pixels.size[0], pixels.size[1]], bytes)
}

/// Decodes one channel of an sRGB colour.
pub fn light_of(encoded: f32) -> f32 {
    moxcms::TransferCharacteristics::Srgb.linearize(encoded.into()) as f32
}

fn srgb_of(light: f32) -> f32 {
    moxcms::TransferCharacteristics::Srgb.gamma(light.into()) as f32
}
