//! Decodes the files of pictures, cube maps and volumes.
//!
//! A file's contents decide its format. The `image` crate reads most pictures, and what it lacks goes to
//! [`float`], to [`dds`] or to [`converter`].

mod converter;
mod dds;
mod float;
mod profile;
#[cfg(test)]
mod tests;
mod volume;

use std::error::Error;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use image::codecs::tiff::TiffDecoder;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::pixels::{ChannelLayout, MAX_SIDE, Pixels, Samples};
use super::{RowOrder, undecodable};
use crate::base::diagnostic::Diagnostic;
use crate::base::medium::Medium;
use crate::project::plan::ImageFile;
use crate::shader::Dimension;

/// A picture as its file has it, upright and with its top row first.
struct DecodedPicture {
    pixels: Pixels,
    icc_profile: Option<Vec<u8>>,
}

/// Decodes what `image` describes. `contents` has the bytes of each of its paths.
pub fn decode(image: &ImageFile, contents: &[Arc<[u8]>]) -> Result<Pixels, Diagnostic> {
    let path = &image.paths[0];
    let mut pixels = match image.dimension {
        Dimension::Flat | Dimension::Layers => {
            decode_one(image, path, &contents[0], RowOrder::new(image.top_row_first))?
        }
        Dimension::Cube => decode_cube(image, contents)?,
        Dimension::Volume => volume::decode(&contents[0])
            .ok_or_else(|| Diagnostic::cannot("decode", path, "it is not a whole Shadertoy volume"))?,
    };
    if image.is_red_only {
        pixels = pixels.red_only();
    }
    if image.is_srgb {
        pixels = pixels.linear();
    }
    Ok(pixels)
}

fn decode_cube(image: &ImageFile, contents: &[Arc<[u8]>]) -> Result<Pixels, Diagnostic> {
    // A cube's faces run from the top down, and turning it over exchanges its top and its bottom.
    let order = if image.top_row_first { [0, 1, 3, 2, 4, 5] } else { [0, 1, 2, 3, 4, 5] };
    let row_order = RowOrder::new(!image.top_row_first);
    let mut faces = Vec::new();
    for face in order {
        faces.push(decode_one(image, &image.paths[face], &contents[face], row_order)?);
    }
    Pixels::cube(faces).ok_or_else(|| {
        Diagnostic::cannot("use", &image.paths[0], "a cube map's faces must be squares of one size and bit depth")
    })
}

/// Decodes one of the files of `image`.
fn decode_one(image: &ImageFile, path: &Path, bytes: &[u8], row_order: RowOrder) -> Result<Pixels, Diagnostic> {
    let DecodedPicture { mut pixels, icc_profile } =
        decode_any_format(path, bytes).map_err(|cause| undecodable(path, Medium::Image, cause))?;
    if !image.is_data
        && let Some(icc_profile) = icc_profile
    {
        profile::convert_to_srgb(&mut pixels, &icc_profile);
    }
    if row_order == RowOrder::BottomFirst {
        pixels.flip_vertically();
    }
    Ok(pixels)
}

fn decode_any_format(path: &Path, bytes: &[u8]) -> Result<DecodedPicture, Box<dyn Error>> {
    // A TGA has no signature, so only its extension tells.
    let Ok(format) = image::guess_format(bytes).or_else(|_| ImageFormat::from_path(path)) else {
        return converter::decode(bytes);
    };
    let cause = match decode_as(format, bytes) {
        Ok(picture) => return Ok(picture),
        Err(ImageError::Limits(_)) => return Err(too_large()),
        Err(cause) => cause,
    };
    let without_profile = |pixels| DecodedPicture { pixels, icc_profile: None };
    if format == ImageFormat::OpenExr {
        return float::decode_exr(bytes).map(without_profile);
    }
    if format == ImageFormat::Tiff
        && let Some(pixels) = float::decode_tiff(bytes)?
    {
        return Ok(without_profile(pixels));
    }
    if format == ImageFormat::Dds
        && bytes.starts_with(b"DDS ")
        && let Some(pixels) = dds::decode_floats(bytes)?
    {
        return Ok(without_profile(pixels));
    }
    // ffmpeg would show what it can of a broken file, and a picture that is half saved must not replace a whole one.
    let is_another_format = image::guess_format(bytes).is_err() && format != ImageFormat::Tga;
    if is_another_format || matches!(cause, ImageError::Unsupported(_)) || format == ImageFormat::Dds {
        return converter::decode(bytes);
    }
    Err(cause.into())
}

fn decode_as(format: ImageFormat, bytes: &[u8]) -> Result<DecodedPicture, ImageError> {
    let mut limits = image::Limits::no_limits();
    limits.max_image_width = Some(MAX_SIDE);
    limits.max_image_height = Some(MAX_SIDE);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    let orientation = decoder.orientation()?;
    let icc_profile = match format {
        // A TIFF decoder that has limits reads no tag that is large beside its picture.
        ImageFormat::Tiff => TiffDecoder::new(Cursor::new(bytes))?.icc_profile(),
        _ => decoder.icc_profile(),
    };
    let mut image = DynamicImage::from_decoder(decoder)?;
    if image.width() == 0 || image.height() == 0 {
        return Err(ImageError::IoError(std::io::Error::other("it has no pixels")));
    }
    image.apply_orientation(orientation);
    Ok(DecodedPicture { pixels: pixels_of(image), icc_profile: icc_profile.unwrap_or_default() })
}

fn pixels_of(image: DynamicImage) -> Pixels {
    let size_px = [image.width(), image.height()];
    let (layout, samples) = match image {
        DynamicImage::ImageLuma8(image) => (ChannelLayout::Grey, Samples::Bytes(image.into_raw())),
        DynamicImage::ImageLumaA8(image) => (ChannelLayout::GreyAlpha, Samples::Bytes(image.into_raw())),
        DynamicImage::ImageRgb8(image) => (ChannelLayout::Rgb, Samples::Bytes(image.into_raw())),
        DynamicImage::ImageRgba8(image) => (ChannelLayout::Rgba, Samples::Bytes(image.into_raw())),
        DynamicImage::ImageLuma16(image) => (ChannelLayout::Grey, Samples::Words(image.into_raw())),
        DynamicImage::ImageLumaA16(image) => (ChannelLayout::GreyAlpha, Samples::Words(image.into_raw())),
        DynamicImage::ImageRgb16(image) => (ChannelLayout::Rgb, Samples::Words(image.into_raw())),
        DynamicImage::ImageRgba16(image) => (ChannelLayout::Rgba, Samples::Words(image.into_raw())),
        DynamicImage::ImageRgb32F(image) => (ChannelLayout::Rgb, Samples::Floats(image.into_raw())),
        other => (ChannelLayout::Rgba, Samples::Floats(other.into_rgba32f().into_raw())),
    };
    Pixels::flat(size_px, layout, samples)
}

fn too_large() -> Box<dyn Error> {
    format!("it is larger than the limit of {MAX_SIDE} pixels a side").into()
}
