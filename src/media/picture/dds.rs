//! DDS files of floats, which mostly hold lookup tables. Neither the `image` crate nor ffmpeg reads them.

use std::error::Error;

use half::f16;

use super::too_large;
use crate::media::pixels::{ChannelLayout, MAX_SIDE, Pixels, Samples};

/// These count 32-bit words from the start of the file.
const HEIGHT_WORD: usize = 3;
const WIDTH_WORD: usize = 4;
const FORMAT_WORD: usize = 21;
const HEADER_WORDS: usize = 32;
/// A file whose format is `DX10` has this many more words of header, and the first is its real format.
const EXTENSION_WORDS: usize = 5;

/// A format of floats, with its number in Direct3D 9 and in DXGI.
struct FloatFormat {
    older_code: Option<u32>,
    dxgi_code: u32,
    layout: ChannelLayout,
    sample_bytes: usize,
}

const fn format(older_code: Option<u32>, dxgi_code: u32, layout: ChannelLayout, sample_bytes: usize) -> FloatFormat {
    FloatFormat { older_code, dxgi_code, layout, sample_bytes }
}

const FORMATS: [FloatFormat; 7] = [
    format(Some(111), 54, ChannelLayout::Red, 2),
    format(Some(112), 34, ChannelLayout::RedGreen, 2),
    format(Some(113), 10, ChannelLayout::Rgba, 2),
    format(Some(114), 41, ChannelLayout::Red, 4),
    format(Some(115), 16, ChannelLayout::RedGreen, 4),
    format(None, 6, ChannelLayout::Rgb, 4),
    format(Some(116), 2, ChannelLayout::Rgba, 4),
];

/// Decodes the first surface of a DDS file. Returns `None` unless it holds floats.
pub fn decode_floats(bytes: &[u8]) -> Result<Option<Pixels>, Box<dyn Error>> {
    let cut_short = "it ends before its last pixel";
    let (words, _) = bytes.as_chunks::<4>();
    let word = |index: usize| words.get(index).copied().map(u32::from_le_bytes).ok_or(cut_short);
    let code = word(FORMAT_WORD)?;
    let is_extended = code.to_le_bytes() == *b"DX10";
    let found = if is_extended {
        let dxgi_code = word(HEADER_WORDS)?;
        FORMATS.iter().find(|format| format.dxgi_code == dxgi_code)
    } else {
        FORMATS.iter().find(|format| format.older_code == Some(code))
    };
    let Some(format) = found else { return Ok(None) };

    let width = word(WIDTH_WORD)?;
    let height = word(HEIGHT_WORD)?;
    if width.max(height) > MAX_SIDE {
        return Err(too_large());
    }
    if width == 0 || height == 0 {
        return Err("it has no pixels".into());
    }
    let start = 4 * (HEADER_WORDS + if is_extended { EXTENSION_WORDS } else { 0 });
    let length = width as usize * height as usize * format.layout.count() * format.sample_bytes;
    let stored = bytes.get(start..start + length).ok_or(cut_short)?;
    let samples = if format.sample_bytes == 2 {
        stored.as_chunks().0.iter().map(|sample| f16::from_le_bytes(*sample).to_f32()).collect()
    } else {
        stored.as_chunks().0.iter().map(|sample| f32::from_le_bytes(*sample)).collect()
    };
    Ok(Some(Pixels::flat([width, height], format.layout, Samples::Floats(samples))))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Makes a file of one column and two rows.
    fn file(code: u32, extension: &[u32], samples: &[u8]) -> Vec<u8> {
        let mut header = [0; HEADER_WORDS];
        header[HEIGHT_WORD] = 2;
        header[WIDTH_WORD] = 1;
        header[FORMAT_WORD] = code;
        let words = header.iter().chain(extension).flat_map(|word| word.to_le_bytes());
        words.chain(samples.iter().copied()).collect()
    }

    #[test]
    fn floats_of_either_size_are_read_under_either_header() {
        let numbers = [-2.0, 0.5, 300.0, 0.25];
        let halves = numbers.map(|number| f16::from_f32(number).to_le_bytes());
        let older = file(112, &[], halves.as_flattened());
        let singles = numbers.map(f32::to_le_bytes);
        let newer = file(u32::from_le_bytes(*b"DX10"), &[16, 3, 0, 1, 0], singles.as_flattened());
        for bytes in [older, newer] {
            let pixels = decode_floats(&bytes).unwrap().unwrap();
            assert_eq!(pixels.values(), [[-2.0, 0.5, 0.0, 1.0], [300.0, 0.25, 0.0, 1.0]]);
            assert!(decode_floats(&bytes[..bytes.len() - 1]).is_err());
        }
        assert!(decode_floats(&file(u32::from_le_bytes(*b"DXT5"), &[], &[])).unwrap().is_none());
    }
}
