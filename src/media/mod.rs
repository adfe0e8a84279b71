//! Sound and moving pictures. Apart from a live device, each is a function of time, so any frame can be drawn alone.

pub mod analysis;
pub mod animation;
pub mod camera;
pub mod clip;
#[cfg(feature = "devices")]
mod devices;
pub mod ffmpeg;
pub mod microphone;
pub mod pixels;
pub mod sources;
pub mod speaker;
mod stand_in;
pub mod text;
pub mod track;

use std::fmt::Debug;
use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;

/// Everything is heard, analysed and exported at this rate.
pub const SAMPLE_RATE: u32 = 44_100;

pub type Stereo = [f32; 2];

pub trait Sound: Debug + Send + Sync {
    /// Adds the samples from number `first` on to `mix`. Before sample 0 there is silence.
    fn add_to(&self, mix: &mut [Stereo], first: i64) -> Result<(), Diagnostic>;

    /// How far in it is at a time.
    fn position_secs(&self, time_secs: f64) -> f64 {
        time_secs
    }
}

/// Rows of RGBA bytes in the order of rising v, with a number that differs from any other frame's.
pub type VideoFrame = (u64, Arc<Vec<u8>>);

pub trait Video: Debug + Send + Sync {
    fn size_px(&self) -> [u32; 2];

    fn position_secs(&self, time_secs: f64) -> f64;

    fn frame(&self, time_secs: f64) -> Result<VideoFrame, Diagnostic>;
}

/// The sample that is due at a time.
pub fn sample_at(time_secs: f64) -> i64 {
    // Far enough from overflow that a length can be added.
    (time_secs * f64::from(SAMPLE_RATE)).round().clamp(-1e18, 1e18) as i64
}

/// `count` samples of all of `sounds` together.
pub fn mix(sounds: &[Arc<dyn Sound>], first: i64, count: usize) -> Result<Vec<Stereo>, Diagnostic> {
    let mut samples = vec![[0.0; 2]; count];
    sounds.iter().try_for_each(|sound| sound.add_to(&mut samples, first))?;
    Ok(samples)
}

/// Stands in for the real module in a build that lacks it.
#[cfg(not(feature = "devices"))]
mod devices {
    use crate::base::diagnostic::Diagnostic;

    pub enum Stream {}

    pub fn play(_: impl FnMut(&mut [f32], usize, u32, f64)) -> Result<Stream, Diagnostic> {
        Err(Diagnostic::without_devices("play sound"))
    }

    pub fn listen(_: impl FnMut(&[f32], usize, u32)) -> Result<Stream, Diagnostic> {
        Err(Diagnostic::without_devices("use a microphone"))
    }
}
