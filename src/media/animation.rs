//! An animated GIF or PNG, decoded whole. It loops.

use std::error::Error;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, Frames, ImageDecoder, ImageFormat};

use super::pixels::Pixels;
use super::{RowOrder, Video, VideoFrame, undecodable};
use crate::base::diagnostic::Diagnostic;
use crate::base::medium::Medium;

const MAX_BYTES: usize = 1 << 30;
/// Browsers ignore a delay as short as this, and use the one below in its place.
const IGNORED_DELAY: Duration = Duration::from_millis(10);
const USUAL_DELAY: Duration = Duration::from_millis(100);
/// This keeps a time that is worked out in floats from falling just short of a frame's start.
const TOLERANCE_SECS: f64 = 1e-6;

/// Every frame of an animation.
#[derive(Debug)]
pub struct Animation {
    size_px: [u32; 2],
    frames: Vec<AnimationFrame>,
    length: Duration,
}

#[derive(Debug)]
struct AnimationFrame {
    start: Duration,
    pixels: Arc<Pixels>,
}

impl Animation {
    /// Returns `None` if `bytes` are no animation's. Sites often serve a video or a WebP under a GIF's name.
    pub fn decode(path: &Path, bytes: &[u8], row_order: RowOrder) -> Result<Option<Self>, Diagnostic> {
        let decode = || match frames_in(bytes)? {
            Some(frames) => Self::from_frames(frames, row_order).map(Some),
            None => Ok(None),
        };
        decode().map_err(|cause| undecodable(path, Medium::Video, cause))
    }

    fn from_frames(frames: Frames, row_order: RowOrder) -> Result<Self, Box<dyn Error>> {
        let mut animation = Self { size_px: [0; 2], frames: Vec::new(), length: Duration::ZERO };
        for frame in frames {
            let frame = frame?;
            let delay = Duration::from(frame.delay());
            let mut picture = frame.into_buffer();
            if animation.frames.len() * picture.len() > MAX_BYTES {
                return Err("its frames are larger than the limit of 1 GiB; make it an MP4".into());
            }
            if row_order == RowOrder::BottomFirst {
                image::imageops::flip_vertical_in_place(&mut picture);
            }
            animation.size_px = picture.dimensions().into();
            let pixels = Arc::new(Pixels::rgba8(animation.size_px, picture.into_raw()));
            animation.frames.push(AnimationFrame { start: animation.length, pixels });
            animation.length += if delay > IGNORED_DELAY { delay } else { USUAL_DELAY };
        }
        if animation.frames.is_empty() {
            return Err("it has no frames".into());
        }
        Ok(animation)
    }
}

fn frames_in(bytes: &[u8]) -> Result<Option<Frames<'_>>, Box<dyn Error>> {
    let reader = Cursor::new(bytes);
    let limits = image::Limits::default();
    let frames = match image::guess_format(bytes) {
        Ok(ImageFormat::Gif) => {
            let mut decoder = GifDecoder::new(reader)?;
            decoder.set_limits(limits)?;
            decoder.into_frames()
        }
        Ok(ImageFormat::Png) => PngDecoder::with_limits(reader, limits)?.apng()?.into_frames(),
        Ok(ImageFormat::WebP) => WebPDecoder::new(reader)?.into_frames(),
        _ => return Ok(None),
    };
    Ok(Some(frames))
}

impl Video for Animation {
    fn size_px(&self) -> [u32; 2] {
        self.size_px
    }

    fn position_secs(&self, time_secs: f64) -> f64 {
        time_secs.max(0.0) % self.length.as_secs_f64()
    }

    fn frame(&self, time_secs: f64) -> Result<VideoFrame, Diagnostic> {
        let position_secs = self.position_secs(time_secs + TOLERANCE_SECS);
        let begun_count = self.frames.partition_point(|frame| frame.start.as_secs_f64() <= position_secs);
        let index = begun_count.saturating_sub(1);
        Ok(VideoFrame { id: index as u64, pixels: self.frames[index].pixels.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::media::testing::MediaFolder;

    fn decoded(path: &Path) -> Option<Animation> {
        Animation::decode(path, &std::fs::read(path).unwrap(), RowOrder::BottomFirst).unwrap()
    }

    #[test]
    fn frames_keep_their_delays_unless_a_browser_would_ignore_them() {
        let folder = MediaFolder::new();
        for (fps, name, frame_secs) in [(25, "a.gif", 0.04), (25, "a.apng", 0.04), (100, "b.gif", 0.1)] {
            let path =
                folder.ffmpeg(&format!("-f lavfi -i color=s=2x2:r={fps},format=gray,geq=80*N -frames:v 3 {name}"));
            let animation = decoded(&path).unwrap();
            let ids = [0.0, 0.9, 1.0, 2.5, 3.0].map(|frames| animation.frame(frames * frame_secs).unwrap().id);
            assert_eq!(ids, [0, 0, 1, 2, 0], "{name}");
        }
    }

    #[test]
    fn a_video_under_a_gifs_name_is_left_to_ffmpeg() {
        let folder = MediaFolder::new();
        assert!(decoded(&folder.ffmpeg("-f lavfi -i color=s=16x16:d=0.1 -f mp4 a.gif")).is_none());
    }
}
