//! Looping GIFs, with a palette for each frame.

use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::path::Path;

use rayon::prelude::*;

use super::frame::OutputFrame;
use super::palette::{self, Indexed, MOST_COLORS};
use crate::base::diagnostic::Diagnostic;
use crate::base::files::write_aside;

/// A GIF counts hundredths of a second. Browsers slow down any frame that asks for fewer than two.
const MAX_FPS: f64 = 50.0;

/// Writes `frames`. Above 50 frames a second, some are left out to keep time.
pub fn write(
    path: &Path,
    [width, height]: [u32; 2],
    fps: f64,
    frames: impl Iterator<Item = Result<OutputFrame, Diagnostic>>,
) -> Result<(), Diagnostic> {
    write_aside(path, |aside| {
        let mut file = gif::Encoder::new(BufWriter::new(aside.as_file()), width.try_into()?, height.try_into()?, &[])?;
        file.set_repeat(gif::Repeat::Infinite)?;
        let mut batch = Vec::new();
        for (index, frame) in (0..).zip(frames) {
            let frame = frame?;
            let delay = delay_of(index, fps);
            if delay > 0 {
                batch.push(DelayedFrame { frame, delay });
            }
            if batch.len() == rayon::current_num_threads() {
                write_batch(&mut file, std::mem::take(&mut batch))?;
            }
        }
        write_batch(&mut file, batch)?;
        Ok(file.into_inner()?.flush()?)
    })
}

struct DelayedFrame {
    frame: OutputFrame,
    /// How long the frame shows, in hundredths of a second.
    delay: u16,
}

/// Returns the hundredths of a second for the frame at `index`. Rounding where frames end keeps the whole in time.
fn delay_of(index: u32, fps: f64) -> u16 {
    let tick = if fps > MAX_FPS { 2.0 } else { 1.0 };
    let end_of = |count: f64| (count * 100.0 / fps / tick).round().max(1.0) * tick;
    let start = if index == 0 { 0.0 } else { end_of(index.into()) };
    (end_of(f64::from(index) + 1.0) - start) as u16
}

/// Compresses the frames side by side, and writes them in order.
fn write_batch(file: &mut gif::Encoder<impl Write>, batch: Vec<DelayedFrame>) -> Result<(), gif::EncodingError> {
    let compress = |DelayedFrame { frame, delay }| {
        let mut compressed = gif::Frame { delay, ..with_palette(&frame) };
        compressed.make_lzw_pre_encoded();
        compressed
    };
    let compressed: Vec<gif::Frame> = batch.into_par_iter().map(compress).collect();
    for frame in &compressed {
        file.write_lzw_pre_encoded_frame(frame)?;
    }
    Ok(())
}

fn with_palette(frame: &OutputFrame) -> gif::Frame<'static> {
    let [width, height] = frame.size_px.map(|side| side as u16);
    let pixels: &[[u8; 3]] = frame.bytes.as_chunks().0;
    if fits_in_palette(pixels) {
        return gif::Frame::from_rgb(width, height, &frame.bytes);
    }
    let Indexed { palette, indices } = palette::reduce(pixels, width.into());
    gif::Frame::from_palette_pixels(width, height, indices, palette.into_flattened(), None)
}

fn fits_in_palette(pixels: &[[u8; 3]]) -> bool {
    let mut colors = HashSet::new();
    for run in pixels.chunk_by(|a, b| a == b) {
        colors.insert(run[0]);
        if colors.len() > MOST_COLORS {
            return false;
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::delay_of;

    #[test]
    fn a_second_lasts_a_second_at_any_rate_and_no_frame_is_too_short_for_a_browser() {
        for fps in [1, 24, 30, 50, 60, 240] {
            let delays: Vec<u16> = (0..fps).map(|index| delay_of(index, fps.into())).collect();
            assert_eq!(delays.iter().sum::<u16>(), 100, "{fps}");
            assert!(delays[0] > 0 && !delays.contains(&1), "{fps}");
        }
    }
}
