//! Encodes pictures and videos for a browser. Only their pixels go along, and none of their metadata.

use std::io::Cursor;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, RgbImage, RgbaImage};

use super::words;
use crate::base::diagnostic::Diagnostic;
use crate::media::pixels::Pixels;
use crate::media::{Video, encode_for_web};
use crate::project::plan::{ImageFile, TextureSource};
use crate::project::sketch::settings::Format;
use crate::publish::bundle::Cargo;
use crate::publish::manifest::{PictureEntry, ResourceKind};
use crate::shader::Dimension;

/// A photo that had to be turned or converted is saved again at this quality.
const PHOTO_QUALITY: u8 = 96;
const START_OF_IMAGE: [u8; 2] = [0xff, 0xd8];
const END_OF_IMAGE: u8 = 0xd9;
const START_OF_SCAN: u8 = 0xda;
/// This is the one application segment that a decoder needs, since it says how the colours are stored.
const ADOBE_SEGMENT: u8 = 0xee;
const COMMENT_SEGMENT: u8 = 0xfe;

pub fn describe(
    pixels: &Pixels,
    source: Option<&TextureSource>,
    cargo: &mut Cargo,
) -> Result<PictureEntry, Diagnostic> {
    let format = if pixels.holds_bytes() { Format::Rgba8 } else { Format::Rgba32f };
    let texels: Vec<u8> = pixels.bands(format).flat_map(|band| band.bytes.into_owned()).collect();
    let is_srgb = pixels.holds_bytes() && format != pixels.format();
    let mut entry = PictureEntry {
        size: pixels.size,
        dimension: words::dimension(pixels.dimension),
        format: if is_srgb { "rgba8unorm-srgb" } else { words::format(format) },
        files: Vec::new(),
        encoded: pixels.holds_bytes() && matches!(pixels.dimension, Dimension::Flat | Dimension::Cube),
        flips: false,
    };
    if !entry.encoded {
        entry.files.push(cargo.add_file(texels));
        return Ok(entry);
    }

    let [width, height, faces] = pixels.size;
    for face in texels.chunks(texels.len() / faces as usize) {
        let image = RgbaImage::from_raw(width, height, face.to_vec()).unwrap_or_default();
        if faces == 1
            && let Some(TextureSource::Image(file)) = source
            && let Some(photo) = Photo::of(file, &image)
        {
            entry.flips = photo.flips;
            entry.files.push(cargo.add_file(photo.jpeg));
        } else {
            entry.files.push(cargo.add_file(encode_png(image)?));
        }
    }
    Ok(entry)
}

/// A photo stays a JPEG, since as a PNG it would be several times as large.
struct Photo {
    jpeg: Vec<u8>,
    flips: bool,
}

impl Photo {
    /// `texels` are what wetpaint made of the file.
    fn of(file: &ImageFile, texels: &RgbaImage) -> Option<Self> {
        // Numbers must stay exact, and decoders differ a little, so they are left to a PNG.
        if file.is_data {
            return None;
        }
        let jpeg = without_metadata(&std::fs::read(&file.paths[0]).ok()?)?;
        let flips = !file.top_row_first;
        let mut decoded = image::load_from_memory(&jpeg).ok()?;
        if flips {
            decoded = decoded.flipv();
        }
        if decoded.into_rgba8() == *texels {
            return Some(Self { jpeg, flips });
        }
        // Its metadata turned it or changed its colours.
        let jpeg = encode_jpeg(&DynamicImage::from(texels.clone()).into_rgb8(), PHOTO_QUALITY).ok()?;
        Some(Self { jpeg, flips: false })
    }
}

/// Returns the first picture of a JPEG with only the segments that decode it, or `None` for any other file.
fn without_metadata(file: &[u8]) -> Option<Vec<u8>> {
    let mut rest = file.strip_prefix(&START_OF_IMAGE)?;
    let mut kept = START_OF_IMAGE.to_vec();
    loop {
        let &[0xff, marker, ..] = rest else { return None };
        if marker == END_OF_IMAGE {
            kept.extend([0xff, marker]);
            return Some(kept);
        }
        let mut length = 2 + usize::from(u16::from_be_bytes([*rest.get(2)?, *rest.get(3)?]));
        if marker == START_OF_SCAN {
            // A scan runs on to the next marker that is neither an escaped byte nor a restart.
            let ends_scan = |pair: &[u8]| pair[0] == 0xff && !matches!(pair[1], 0 | 0xd0..=0xd7 | 0xff);
            length += rest.get(length..)?.windows(2).position(ends_scan)?;
        }
        let (segment, after) = rest.split_at_checked(length)?;
        if marker == ADOBE_SEGMENT || !matches!(marker, 0xe0..=0xef | COMMENT_SEGMENT) {
            kept.extend(segment);
        }
        rest = after;
    }
}

fn cannot_encode(cause: image::ImageError) -> Diagnostic {
    Diagnostic::error(format!("cannot encode a picture: {cause}"))
}

pub fn encode_jpeg(image: &RgbImage, quality: u8) -> Result<Vec<u8>, Diagnostic> {
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, quality).encode_image(image).map_err(cannot_encode)?;
    Ok(jpeg)
}

fn encode_png(image: RgbaImage) -> Result<Vec<u8>, Diagnostic> {
    let is_opaque = image.pixels().all(|pixel| pixel[3] == u8::MAX);
    let mut image = DynamicImage::from(image);
    if is_opaque {
        image = image.into_rgb8().into();
    }
    let mut png = Cursor::new(Vec::new());
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Default, FilterType::Adaptive);
    image.write_with_encoder(encoder).map_err(cannot_encode)?;
    Ok(png.into_inner())
}

pub fn describe_video(
    video: &dyn Video,
    path: &Path,
    top_row_first: bool,
    cargo: &mut Cargo,
) -> Result<ResourceKind, Diagnostic> {
    let first = video.frame(0.0)?.pixels;
    let shows_alpha = first.bands(Format::Rgba8).any(|band| band.bytes.chunks(4).any(|texel| texel[3] < u8::MAX));
    let encoded = encode_for_web(path, top_row_first, shows_alpha)?;
    Ok(ResourceKind::Video {
        media_type: encoded.media_type,
        size: encoded.size_px,
        secs: encoded.length_secs,
        file: cargo.add_file(encoded.bytes),
    })
}
