//! PNG, JPEG and EXR files.

use std::io::{BufWriter, Write};
use std::path::Path;

use image::ImageEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::openexr::OpenExrEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

use super::{FileType, Frame};
use crate::base::diagnostic::Diagnostic;
use crate::base::files::write_aside;

pub fn write(
    path: &Path,
    Frame { size_px: [width, height], channels, bytes }: &Frame,
    quality: u8,
) -> Result<(), Diagnostic> {
    write_aside(path, |draft| {
        let (mut file, color) = (BufWriter::new(draft.as_file()), channels.color_type());
        match FileType::of(path) {
            Some(FileType::Exr) => OpenExrEncoder::new(&mut file).write_image(bytes, *width, *height, color),
            Some(FileType::Jpeg) => {
                JpegEncoder::new_with_quality(&mut file, quality).write_image(bytes, *width, *height, color)
            }
            _ => PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Adaptive)
                .write_image(bytes, *width, *height, color),
        }?;
        Ok(file.flush()?)
    })
}
