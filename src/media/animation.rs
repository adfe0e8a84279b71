//! An animated GIF, decoded whole. It loops.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, ImageDecoder};

use super::{Video, VideoFrame};
use crate::base::diagnostic::Diagnostic;

const MOST_BYTES: usize = 1 << 30;
/// Browsers give a frame that asks for this little time a tenth of a second.
const IGNORED_DELAY: Duration = Duration::from_millis(10);

#[derive(Debug)]
pub struct Animation {
    size_px: [u32; 2],
    /// Each with the time at which it ends; at least one.
    frames: Vec<(Duration, Arc<Vec<u8>>)>,
}

impl Animation {
    pub fn decode(path: &Path, bytes: &[u8], top_row_first: bool) -> Result<Self, Diagnostic> {
        let decode = || -> Result<Self, Box<dyn std::error::Error>> {
            let mut decoder = GifDecoder::new(Cursor::new(bytes))?;
            decoder.set_limits(image::Limits::default())?;
            let (size_px, mut frames, mut end) = (decoder.dimensions().into(), Vec::new(), Duration::ZERO);
            for frame in decoder.into_frames() {
                let frame = frame?;
                end += Some(frame.delay().into()).filter(|delay| *delay > IGNORED_DELAY).unwrap_or(10 * IGNORED_DELAY);
                let mut picture = frame.into_buffer();
                if frames.len() * picture.len() > MOST_BYTES {
                    return Err("its frames are larger than the limit of 1 GiB; make it an MP4".into());
                }
                if !top_row_first {
                    image::imageops::flip_vertical_in_place(&mut picture);
                }
                frames.push((end, Arc::new(picture.into_raw())));
            }
            if frames.is_empty() { Err("it has no frames".into()) } else { Ok(Self { size_px, frames }) }
        };
        decode().map_err(|cause| Diagnostic::cannot("decode", path, cause))
    }
}

impl Video for Animation {
    fn size_px(&self) -> [u32; 2] {
        self.size_px
    }

    fn position_secs(&self, time_secs: f64) -> f64 {
        time_secs.max(0.0) % self.frames[self.frames.len() - 1].0.as_secs_f64()
    }

    fn frame(&self, time_secs: f64) -> Result<VideoFrame, Diagnostic> {
        let position_secs = self.position_secs(time_secs + 1e-6);
        let index = self.frames.partition_point(|(end, _)| end.as_secs_f64() <= position_secs);
        Ok((index as u64, self.frames[index].1.clone()))
    }
}
