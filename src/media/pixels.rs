//! Images, cube maps and volumes, decoded to the texels that the GPU is given.

use std::io::Cursor;
use std::path::Path;

use image::{ColorType, DynamicImage, ImageDecoder, ImageReader};

use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::settings::Format;
use crate::shader::Dimension;

pub const MAX_SIDE: u32 = 16_384;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pixels {
    /// Width, height, and faces or slices.
    pub size: [u32; 3],
    pub dimension: Dimension,
    /// `Rgba8` or `Rgba32f`.
    pub format: Format,
    /// Rows in the order of rising v.
    pub bytes: Vec<u8>,
}

impl Pixels {
    pub fn from_fn(size: [u32; 3], dimension: Dimension, texel: impl Fn([u32; 3]) -> [u8; 4]) -> Self {
        let [width, height, depth] = size;
        let positions = (0..depth).flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])));
        Self { size, dimension, format: Format::Rgba8, bytes: positions.flat_map(texel).collect() }
    }

    /// Decodes an image, upright unless `top_row_first`.
    pub fn image(path: &Path, bytes: &[u8], top_row_first: bool) -> Result<Self, Diagnostic> {
        let decode = || -> image::ImageResult<DynamicImage> {
            let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
            let mut limits = image::Limits::no_limits();
            (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
            reader.limits(limits);
            let mut decoder = reader.into_decoder()?;
            let orientation = decoder.orientation()?;
            let mut image = DynamicImage::from_decoder(decoder)?;
            image.apply_orientation(orientation);
            Ok(image)
        };
        let image = decode().map_err(|cause| Diagnostic::cannot("decode", path, cause))?;
        let image = if top_row_first { image } else { image.flipv() };
        let size = [image.width(), image.height(), 1];
        let (format, bytes) = match image.color() {
            ColorType::L8 | ColorType::La8 | ColorType::Rgb8 | ColorType::Rgba8 => {
                (Format::Rgba8, image.into_rgba8().into_raw())
            }
            _ => (Format::Rgba32f, bytemuck::cast_slice(image.into_rgba32f().as_raw()).to_vec()),
        };
        Ok(Self { size, dimension: Dimension::Flat, format, bytes })
    }

    /// Joins the faces +X, -X, +Y, -Y, +Z, -Z.
    pub fn cube(path: &Path, faces: &[Self]) -> Result<Self, Diagnostic> {
        let Self { size: [side, ..], format, .. } = faces[0];
        if faces.iter().any(|face| face.size != [side, side, 1] || face.format != format) {
            return Err(Diagnostic::cannot(
                "use",
                path,
                "a cube map's faces must be squares of one size and bit depth",
            ));
        }
        let bytes = faces.iter().flat_map(|face| &face.bytes).copied().collect();
        Ok(Self { size: [side, side, 6], dimension: Dimension::Cube, format, bytes })
    }

    /// Decodes Shadertoy's volume format: `BIN\0`, three sizes, channels, layout, number format, then texels.
    pub fn volume(path: &Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let malformed = || Diagnostic::cannot("decode", path, "it is not a whole Shadertoy volume");
        let (header, data) =
            bytes.split_first_chunk::<20>().filter(|(header, _)| header.starts_with(b"BIN")).ok_or_else(malformed)?;
        let size = [1, 2, 3].map(|word| u32::from_le_bytes(header.as_chunks().0[word]));
        let (format, blank) = match header[18] {
            10 => (Format::Rgba32f, bytemuck::cast_slice(&[0f32, 0.0, 0.0, 1.0]).to_vec()),
            _ => (Format::Rgba8, vec![0, 0, 0, 255]),
        };
        if !(1..=4).contains(&header[16]) || size.iter().any(|side| !(1..=2048).contains(side)) {
            return Err(malformed());
        }
        let stored_bytes = usize::from(header[16]) * blank.len() / 4;
        let data = data
            .get(..size.iter().map(|side| *side as usize).product::<usize>() * stored_bytes)
            .ok_or_else(malformed)?;
        let bytes =
            data.chunks(stored_bytes).flat_map(|texel| texel.iter().chain(&blank[stored_bytes..])).copied().collect();
        Ok(Self { size, dimension: Dimension::Volume, format, bytes })
    }

    /// With sRGB bytes as floats of linear light. Floats are that already.
    pub fn linear(self) -> Self {
        if self.format != Format::Rgba8 {
            return self;
        }
        let level = |byte: usize| byte as f32 / 255.0;
        let light: [f32; 256] = std::array::from_fn(|byte| {
            if byte <= 10 { level(byte) / 12.92 } else { ((level(byte) + 0.055) / 1.055).powf(2.4) }
        });
        let float = |(index, byte): (usize, &u8)| {
            if index % 4 == 3 { level(usize::from(*byte)) } else { light[usize::from(*byte)] }
        };
        Self {
            format: Format::Rgba32f,
            bytes: self.bytes.iter().enumerate().map(float).flat_map(f32::to_ne_bytes).collect(),
            ..self
        }
    }

    /// As a one-channel texture reads: (red, 0, 0, 1).
    pub fn red_only(mut self) -> Self {
        if self.format == Format::Rgba8 {
            self.bytes.chunks_mut(4).for_each(|texel| texel[1..].copy_from_slice(&[0, 0, 255]));
        }
        self
    }
}
