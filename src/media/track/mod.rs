//! A sound file, decoded whole. It loops.
//!
//! The file is decoded, mixed down and resampled a packet at a time, so only the result is ever whole in memory. A thread
//! of its own does that, so a long song starts at once. Whoever asks for a later part waits for it.

mod builder;
mod decode;
mod downmix;
mod mp4;
mod store;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::{SAMPLE_RATE, Sound, Stereo, sample_at, undecodable};
use crate::base::diagnostic::Diagnostic;
use crate::base::medium::Medium;
use crate::base::panics;
use store::{BLOCK_SAMPLES, SampleStore};

/// The sound of a file, at [`SAMPLE_RATE`].
pub struct Track {
    store: Arc<SampleStore>,
}

impl Track {
    /// Starts to decode the sound in the file at `path`, which may be a video, and waits for its beginning.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let store = Arc::new(SampleStore::default());
        // The decoder stops once nobody has the track.
        let destination = Arc::downgrade(&store);
        let path = path.to_owned();
        std::thread::spawn(move || {
            let decoded = panics::contain(|| decode::decode(&path, destination.clone()));
            let ending = decoded.unwrap_or_else(|message| Err(message.into()));
            if let Some(store) = destination.upgrade() {
                store.end(ending.map_err(|cause| undecodable(&path, Medium::Sound, cause)));
            }
        });
        store.wrap(0)?;
        Ok(Self { store })
    }
}

impl fmt::Debug for Track {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Track")
    }
}

impl Sound for Track {
    fn add_to(&self, mix: &mut [Stereo], first: i64) -> Result<(), Diagnostic> {
        let silent_count = ((-first).max(0) as usize).min(mix.len());
        let mut rest = &mut mix[silent_count..];
        let mut number = first.max(0) as usize;
        while !rest.is_empty() {
            let index = self.store.wrap(number)?;
            let added = self.store.block(index / BLOCK_SAMPLES).add_to(rest, index % BLOCK_SAMPLES);
            rest = &mut rest[added..];
            number += added;
        }
        Ok(())
    }

    fn sample_count(&self) -> Result<usize, Diagnostic> {
        self.store.length()
    }

    fn position_secs(&self, time_secs: f64) -> f64 {
        let time_secs = time_secs.max(0.0);
        let number = sample_at(time_secs) as usize;
        // Only a time past the end needs the length, which is not known until then.
        if self.store.wrap(number).is_ok_and(|index| index != number)
            && let Ok(length) = self.store.length()
        {
            return time_secs % (length as f64 / f64::from(SAMPLE_RATE));
        }
        time_secs
    }
}
