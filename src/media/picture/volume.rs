//! Shadertoy's format for 3D textures.

use crate::media::pixels::{ChannelLayout, Pixels, Samples};
use crate::shader::Dimension;

const MAX_SIDE: u32 = 2048;
/// The header's number format is this for 32-bit floats. Anything else means bytes.
const FLOAT_FORMAT: u8 = 10;

/// Decodes a volume, or returns `None` if it is not a whole one.
///
/// The header has `BIN\0`, three 32-bit sizes, and a byte each for the channels, their layout and their number format.
pub fn decode(bytes: &[u8]) -> Option<Pixels> {
    let (header, data) = bytes.split_first_chunk::<20>()?;
    let size = [1, 2, 3].map(|word| u32::from_le_bytes(header.as_chunks().0[word]));
    if !header.starts_with(b"BIN") || size.iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
        return None;
    }
    let layout = match header[16] {
        1 => ChannelLayout::Red,
        2 => ChannelLayout::RedGreen,
        3 => ChannelLayout::Rgb,
        4 => ChannelLayout::Rgba,
        _ => return None,
    };
    let count = layout.count() * size.iter().map(|side| *side as usize).product::<usize>();
    let samples = if header[18] == FLOAT_FORMAT {
        Samples::Floats(data.as_chunks().0.get(..count)?.iter().copied().map(f32::from_le_bytes).collect())
    } else {
        Samples::Bytes(data.get(..count)?.to_vec())
    };
    Some(Pixels::new(size, Dimension::Volume, layout, samples))
}
