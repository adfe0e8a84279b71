//! A video file, decoded by ffmpeg as it plays. It loops.
//!
//! Each frame shows from its own timestamp until the next frame's, so the frame rate need not be steady.

mod color;
mod decoder;
mod probe;
#[cfg(test)]
mod tests;
mod web;

use std::collections::VecDeque;
use std::path::Path;

use parking_lot::Mutex;

pub use web::encode_for_web;

use super::{RowOrder, Video, VideoFrame, undecodable};
use crate::base::diagnostic::Diagnostic;
use crate::base::medium::Medium;
use decoder::{FrameDecoder, TimedFrame};
use probe::VideoStream;

/// Files round their timestamps, which must not keep frame n from showing at n / fps seconds.
const TIMESTAMP_TOLERANCE_SECS: f64 = 0.001;
/// This long before the end, the start is made ready.
const REWIND_AHEAD_SECS: f64 = 0.5;
/// Motion blur and simulations go back and forth between neighbouring frames.
const RECENT_FRAMES: usize = 2;

/// A video file that is open.
#[derive(Debug)]
pub struct Clip {
    stream: VideoStream,
    row_order: RowOrder,
    decoders: Mutex<ClipDecoders>,
}

/// The running decoders of a clip, and what they last gave.
#[derive(Debug, Default)]
struct ClipDecoders {
    playing: Option<FrameDecoder>,
    /// This one is started before the end, so that looping makes no pause.
    rewound: Option<FrameDecoder>,
    /// The newest comes first.
    recent: VecDeque<TimedFrame>,
}

impl Clip {
    pub fn open(path: &Path, row_order: RowOrder) -> Result<Self, Diagnostic> {
        let stream = VideoStream::probe(path).map_err(|cause| undecodable(path, Medium::Video, cause))?;
        Ok(Self { stream, row_order, decoders: Mutex::default() })
    }

    fn decode(&self, decoders: &mut ClipDecoders, position_secs: f64) -> Result<TimedFrame, Diagnostic> {
        let is_near = |decoder: &mut FrameDecoder| decoder.is_near(position_secs);
        let running = decoders.playing.take_if(is_near).or_else(|| decoders.rewound.take_if(is_near));
        let mut decoder = match running {
            Some(decoder) => decoder,
            None => FrameDecoder::seek(&self.stream, self.row_order, position_secs)?,
        };
        let frame = decoder.frame_at(position_secs)?;
        decoders.playing = Some(decoder);
        if position_secs + REWIND_AHEAD_SECS >= self.stream.length_secs && decoders.rewound.is_none() {
            decoders.rewound = FrameDecoder::seek(&self.stream, self.row_order, 0.0).ok();
        }
        Ok(frame)
    }
}

impl Video for Clip {
    fn size_px(&self) -> [u32; 2] {
        self.stream.size_px
    }

    fn position_secs(&self, time_secs: f64) -> f64 {
        time_secs.max(0.0) % self.stream.length_secs
    }

    fn frame(&self, time_secs: f64) -> Result<VideoFrame, Diagnostic> {
        let position_secs = self.position_secs(time_secs + TIMESTAMP_TOLERANCE_SECS);
        let mut decoders = self.decoders.lock();
        if let Some(recent) = decoders.recent.iter().find(|frame| frame.shown_secs.contains(&position_secs)) {
            return Ok(recent.frame.clone());
        }
        let decoded = self.decode(&mut decoders, position_secs);
        let decoded = decoded.map_err(|cause| undecodable(&self.stream.path, Medium::Video, cause.into()))?;
        decoders.recent.push_front(decoded.clone());
        decoders.recent.truncate(RECENT_FRAMES);
        Ok(decoded.frame)
    }

    fn note(&self) -> Option<Diagnostic> {
        let message = format!("{} is HDR video, and is tone-mapped to sRGB", self.stream.path.display());
        self.stream.colors.is_hdr().then(|| Diagnostic::note_only(message))
    }
}
