//! PNG, JPEG and EXR files.

use std::io::{BufWriter, Write};
use std::path::Path;

use image::ImageEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::openexr::OpenExrEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

use super::FileType;
use super::frame::OutputFrame;
use crate::base::diagnostic::Diagnostic;
use crate::base::files::{Durability, write_aside_as};

/// Writes `frame` in the format that the extension of `path` names. Only JPEG uses `quality`.
pub fn write(path: &Path, frame: &OutputFrame, quality: u8, durability: Durability) -> Result<(), Diagnostic> {
    let [width, height] = frame.size_px;
    let color = frame.encoding.color_type();
    write_aside_as(durability, path, |aside| {
        let mut file = BufWriter::new(aside.as_file());
        match FileType::of(path) {
            Some(FileType::Exr) => OpenExrEncoder::new(&mut file).write_image(&frame.bytes, width, height, color)?,
            Some(FileType::Jpeg) => {
                JpegEncoder::new_with_quality(&mut file, quality).write_image(&frame.bytes, width, height, color)?;
            }
            _ => {
                let encoder = PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Adaptive);
                encoder.write_image(&frame.bytes, width, height, color)?;
            }
        }
        Ok(file.flush()?)
    })
}
