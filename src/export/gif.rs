//! Looping GIFs, with a palette for each frame.

use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::path::Path;

use color_quant::NeuQuant;
use rayon::prelude::*;

use super::Frame;
use crate::base::diagnostic::Diagnostic;
use crate::base::files::write_aside;

/// In hundredths of a second. Browsers play a frame that asks for less at a tenth of a second.
const SHORTEST_DELAY: u64 = 2;
/// A fixed pattern, since error diffusion would crawl from frame to frame.
const BAYER: [[i16; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
/// The palette is learnt from about this many pixels.
const SAMPLES: usize = 60_000;

/// Above 50 frames a second, some are left out to keep time.
pub fn write(
    path: &Path,
    size_px: [u32; 2],
    fps: f64,
    frames: impl Iterator<Item = Result<(u32, Frame), Diagnostic>>,
) -> Result<(), Diagnostic> {
    let (tick, mut written) = (if fps > 50.0 { SHORTEST_DELAY } else { 1 }, 0);
    let mut timed = (1u32..).zip(frames).filter_map(|(count, frame)| {
        let end = ((f64::from(count) * 100.0 / fps / tick as f64).round() as u64).max(1) * tick;
        let delay = u16::try_from(end - std::mem::replace(&mut written, end)).unwrap_or(u16::MAX);
        (delay > 0 || frame.is_err()).then(|| frame.map(|(_, frame)| (frame, delay)))
    });
    write_aside(path, |draft| {
        let mut file =
            gif::Encoder::new(BufWriter::new(draft.as_file()), size_px[0].try_into()?, size_px[1].try_into()?, &[])?;
        file.set_repeat(gif::Repeat::Infinite)?;
        loop {
            let batch: Vec<(Frame, u16)> =
                timed.by_ref().take(rayon::current_num_threads()).collect::<Result<_, _>>()?;
            if batch.is_empty() {
                return Ok(file.into_inner()?.flush()?);
            }
            let encode = |(frame, delay): &(Frame, u16)| {
                let mut frame = gif::Frame { delay: *delay, ..indexed(frame) };
                frame.make_lzw_pre_encoded();
                frame
            };
            batch
                .par_iter()
                .map(encode)
                .collect::<Vec<_>>()
                .iter()
                .try_for_each(|frame| file.write_lzw_pre_encoded_frame(frame))?;
        }
    })
}

fn indexed(frame: &Frame) -> gif::Frame<'static> {
    let ([width, height], pixels) = (frame.size_px.map(|side| side as u16), frame.bytes.as_chunks::<3>().0);
    let mut colors = HashSet::new();
    if pixels.chunk_by(|a, b| a == b).all(|run| !colors.insert(run[0]) || colors.len() <= 256) {
        return gif::Frame::from_rgb(width, height, &frame.bytes);
    }
    let opaque = |[red, green, blue]: [u8; 3]| [red, green, blue, 255];
    let samples = (0..SAMPLES as u64).map(|sample| &pixels[(sample * pixels.len() as u64 / SAMPLES as u64) as usize]);
    let palette = NeuQuant::new(1, 256, &samples.copied().flat_map(opaque).collect::<Vec<u8>>());
    // Searching the palette is slow, so each answer serves the colours that differ only in their two lowest bits.
    let mut nearest = vec![None; 1 << 18];
    let index = |(at, pixel): (usize, &[u8; 3])| {
        let nudge = BAYER[at / usize::from(width) % 4][at % usize::from(width) % 4] / 2 - 3;
        // Pure black and white stay flat.
        let nudged =
            pixel.map(|byte| if byte % 255 == 0 { byte } else { (i16::from(byte) + nudge).clamp(0, 255) as u8 } >> 2);
        let key = nudged.iter().fold(0, |key, bits| key << 6 | usize::from(*bits));
        *nearest[key].get_or_insert_with(|| palette.index_of(&opaque(nudged.map(|bits| bits << 2 | bits >> 4))) as u8)
    };
    let indices: Vec<u8> = pixels.iter().enumerate().map(index).collect();
    gif::Frame::from_palette_pixels(width, height, indices, palette.color_map_rgb(), None)
}
