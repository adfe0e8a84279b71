//! A frame's pixels, as encoders take them.

use image::ExtendedColorType;

use crate::project::sketch::settings::Format;
use crate::runtime::render::Texels;

/// Whether a file has an alpha channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alpha {
    Dropped,
    Kept,
}

/// What a file holds for each pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PixelEncoding {
    /// The colour that the window shows, in 8 bits.
    Bytes(Alpha),
    /// The same in 16 bits.
    Words(Alpha),
    /// The four floats that are stored, unclamped.
    Floats,
}

impl PixelEncoding {
    pub fn color_type(self) -> ExtendedColorType {
        match self {
            Self::Bytes(Alpha::Dropped) => ExtendedColorType::Rgb8,
            Self::Bytes(Alpha::Kept) => ExtendedColorType::Rgba8,
            Self::Words(Alpha::Dropped) => ExtendedColorType::Rgb16,
            Self::Words(Alpha::Kept) => ExtendedColorType::Rgba16,
            Self::Floats => ExtendedColorType::Rgba32F,
        }
    }

    pub fn pixel_bytes(self) -> usize {
        usize::from(self.color_type().bits_per_pixel() / 8)
    }

    /// Returns the format of the texture that such pixels are read back from.
    pub fn texture_format(self) -> Format {
        match self {
            Self::Bytes(_) => Format::Rgba8,
            Self::Words(_) | Self::Floats => Format::Rgba32f,
        }
    }
}

/// One frame of an export, with its top row first.
pub struct OutputFrame {
    pub number: u32,
    pub size_px: [u32; 2],
    pub encoding: PixelEncoding,
    pub bytes: Vec<u8>,
}

impl OutputFrame {
    pub fn blank(number: u32, size_px: [u32; 2], encoding: PixelEncoding) -> Self {
        let length = size_px[0] as usize * size_px[1] as usize * encoding.pixel_bytes();
        Self { number, size_px, encoding, bytes: vec![0; length] }
    }

    /// Copies in as much of `tile` as fits. `origin_px` counts from the bottom left.
    pub fn paste(&mut self, tile: &Texels, origin_px: [u32; 2]) {
        let pixel_bytes = self.encoding.pixel_bytes();
        let [x, y] = origin_px.map(|axis| axis as usize);
        let rows = self.bytes.rchunks_mut(self.size_px[0] as usize * pixel_bytes).skip(y);
        let tile_rows = tile.bytes.chunks(tile.bytes.len() / tile.size[1] as usize);
        for (row, texels) in rows.zip(tile_rows) {
            paste_row(&mut row[x * pixel_bytes..], texels, self.encoding);
        }
    }
}

fn paste_row(pixels: &mut [u8], texels: &[u8], encoding: PixelEncoding) {
    match encoding {
        PixelEncoding::Bytes(Alpha::Dropped) => {
            for (pixel, &[red, green, blue, _]) in pixels.as_chunks_mut().0.iter_mut().zip(texels.as_chunks().0) {
                *pixel = [red, green, blue];
            }
        }
        PixelEncoding::Words(_) => {
            for (pixel, texel) in pixels.chunks_mut(encoding.pixel_bytes()).zip(texels.chunks(16)) {
                for (word, float) in pixel.as_chunks_mut().0.iter_mut().zip(texel.as_chunks().0) {
                    *word = ((f32::from_ne_bytes(*float) * 65_535.0).round() as u16).to_ne_bytes();
                }
            }
        }
        PixelEncoding::Bytes(Alpha::Kept) | PixelEncoding::Floats => {
            let length = pixels.len().min(texels.len());
            pixels[..length].copy_from_slice(&texels[..length]);
        }
    }
}
