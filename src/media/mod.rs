//! Opens the pictures, text, sounds, videos and meshes that a plan describes. [`sources`] is the way in.
//!
//! - Nothing here uses a GPU. Whatever is shown leaves as [`pixels::Pixels`].
//! - Apart from a live device, each [`Sound`] and [`Video`] is a function of time, so any frame can be drawn alone.
//! - An extension only says what kind of file is meant. The contents decide the format, and a file that cannot be read
//!   is named, with the formats that can.
//! - Colours leave as sRGB, and sound as stereo at [`SAMPLE_RATE`], converted as a browser would.
//! - A file may be a stranger's. ffmpeg is only run through [`ffmpeg`], which keeps it to that one file.
//!
//! A new kind of texture that changes with each frame is a [`Video`], and one arm in [`sources`].

pub mod analysis;
mod animation;
mod camera;
mod clip;
mod devices;
pub mod encoders;
pub mod ffmpeg;
pub mod mesh;
mod microphone;
pub mod music;
mod picture;
pub mod pixels;
pub mod report;
pub mod sources;
pub mod speaker;
mod stand_in;
#[cfg(test)]
mod testing;
pub mod text;
mod track;

use std::error::Error;
use std::fmt::Debug;
use std::path::Path;
use std::sync::Arc;

pub use clip::encode_for_web;

use crate::base::diagnostic::Diagnostic;
use crate::base::medium::Medium;
use microphone::RecentSound;
use pixels::Pixels;

/// Everything is heard, analysed and exported at this rate.
pub const SAMPLE_RATE: u32 = 44_100;

/// One sample of sound, left and then right.
pub type Stereo = [f32; 2];

/// Something that can be heard.
pub trait Sound: Debug + Send + Sync {
    /// Adds the samples from number `first` on to `mix`. Before sample 0 there is silence.
    fn add_to(&self, mix: &mut [Stereo], first: i64) -> Result<(), Diagnostic>;

    /// Returns how far into itself the sound is at a time.
    fn position_secs(&self, time_secs: f64) -> f64 {
        time_secs
    }

    /// Returns how many samples a file has before it loops. Anything else has none.
    fn sample_count(&self) -> Result<usize, Diagnostic> {
        Ok(0)
    }

    /// Returns what a live sound has just heard, which unlike the sound itself is a function of time.
    fn recent(&self) -> Option<RecentSound> {
        None
    }

    /// Returns why a live sound's device gives nothing just now.
    fn device_fault(&self) -> Option<Diagnostic> {
        None
    }
}

/// An 8-bit texture that has a frame for each moment.
pub trait Video: Debug + Send + Sync {
    /// Returns the size of every frame.
    fn size_px(&self) -> [u32; 2];

    /// Returns how far into itself the video is at a time.
    fn position_secs(&self, time_secs: f64) -> f64;

    /// Returns the frame that shows at a time.
    fn frame(&self, time_secs: f64) -> Result<VideoFrame, Diagnostic>;

    /// Returns what the user should know about how it is shown.
    fn note(&self) -> Option<Diagnostic> {
        None
    }
}

/// One frame of a [`Video`].
#[derive(Clone, Debug)]
pub struct VideoFrame {
    /// No other frame of the same video has this id.
    pub id: u64,
    pub pixels: Arc<Pixels>,
}

/// Which of a picture's rows lies at v = 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum RowOrder {
    BottomFirst,
    TopFirst,
}

impl RowOrder {
    fn new(top_row_first: bool) -> Self {
        if top_row_first { Self::TopFirst } else { Self::BottomFirst }
    }
}

/// Returns the number of the sample that is due at a time.
pub fn sample_at(time_secs: f64) -> i64 {
    // The limits are far enough from overflow that a length can be added.
    (time_secs * f64::from(SAMPLE_RATE)).round().clamp(-1e18, 1e18) as i64
}

/// Returns `count` samples of all of `sounds` together.
pub fn mix(sounds: &[Arc<dyn Sound>], first: i64, count: usize) -> Result<Vec<Stereo>, Diagnostic> {
    let mut samples = vec![[0.0; 2]; count];
    for sound in sounds {
        sound.add_to(&mut samples, first)?;
    }
    Ok(samples)
}

/// Makes the error for a file that cannot be read. It keeps any advice that `cause` has, and lists the formats.
fn undecodable(path: &Path, medium: Medium, cause: Box<dyn Error>) -> Diagnostic {
    let fault = match cause.downcast::<Diagnostic>() {
        Ok(cause) => Diagnostic { notes: cause.notes, ..Diagnostic::cannot("decode", path, cause.message) },
        Err(cause) => Diagnostic::cannot("decode", path, cause),
    };
    fault.note(medium.formats())
}
