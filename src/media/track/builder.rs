//! Trims and resamples decoded sound as it comes, and hands it to a [`SampleStore`].

use std::error::Error;
use std::ops::Range;
use std::sync::Weak;

use rubato::Resampler;
use rubato::audioadapter_buffers::direct::InterleavedSlice;

use super::store::{BLOCK_SAMPLES, SampleStore};
use crate::media::{SAMPLE_RATE, Stereo};

const MAX_HOURS: u64 = 2;
const RESAMPLER_CHUNK: usize = 4096;

/// The part of a file's decoded samples that is its sound. Lossy encoders add silence at both ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Trim {
    pub start_secs: f64,
    /// With no length, the sound runs to the end.
    pub length_secs: Option<f64>,
}

/// A track that is being decoded.
pub struct TrackBuilder {
    rate: u32,
    /// The numbers of the file's samples that are kept.
    wanted: Range<u64>,
    seen_count: u64,
    kept_count: u64,
    /// There is none if the file has our own rate.
    resampler: Option<rubato::Fft<f32>>,
    /// These samples wait for there to be a whole chunk of them.
    unresampled: Vec<Stereo>,
    /// This much of the resampler's own delay is still to be dropped from its output.
    delay_left: usize,
    /// These samples wait for there to be a whole block of them.
    unstored: Vec<Stereo>,
    stored_count: usize,
    store: Weak<SampleStore>,
}

impl TrackBuilder {
    pub fn new(rate: u32, trim: Trim, store: Weak<SampleStore>) -> Result<Self, Box<dyn Error>> {
        if !(1000..=768_000).contains(&rate) {
            return Err(format!("its sample rate of {rate} Hz is not from 1 to 768 kHz").into());
        }
        let mut resampler = None;
        if rate != SAMPLE_RATE {
            let sync = rubato::FixedSync::Both;
            resampler = Some(rubato::Fft::new(rate as usize, SAMPLE_RATE as usize, RESAMPLER_CHUNK, 2, sync)?);
        }
        let samples_in = |secs: f64| (secs * f64::from(rate)).round() as u64;
        let start = samples_in(trim.start_secs);
        Ok(Self {
            rate,
            wanted: start..start.saturating_add(trim.length_secs.map_or(u64::MAX, samples_in)),
            seen_count: 0,
            kept_count: 0,
            delay_left: resampler.as_ref().map_or(0, Resampler::output_delay),
            resampler,
            unresampled: Vec::new(),
            unstored: Vec::new(),
            stored_count: 0,
            store,
        })
    }

    /// Adds the file's next samples.
    pub fn push(&mut self, samples: &[Stereo]) -> Result<(), Box<dyn Error>> {
        let index_of = |number: u64| number.saturating_sub(self.seen_count).min(samples.len() as u64) as usize;
        let kept = &samples[index_of(self.wanted.start)..index_of(self.wanted.end)];
        self.seen_count += samples.len() as u64;
        self.kept_count += kept.len() as u64;
        check_length(self.kept_count, self.rate)?;
        self.resample(kept)?;
        while self.unstored.len() >= BLOCK_SAMPLES {
            self.store_block(BLOCK_SAMPLES)?;
        }
        Ok(())
    }

    fn store_block(&mut self, count: usize) -> Result<(), Box<dyn Error>> {
        self.store.upgrade().ok_or("it is no longer wanted")?.push(&self.unstored[..count]);
        self.unstored.drain(..count);
        self.stored_count += count;
        Ok(())
    }

    fn resample(&mut self, samples: &[Stereo]) -> Result<(), Box<dyn Error>> {
        let Some(resampler) = &mut self.resampler else {
            self.unstored.extend(samples);
            return Ok(());
        };
        self.unresampled.extend(samples);
        while self.unresampled.len() >= resampler.input_frames_next() {
            let count = resampler.input_frames_next();
            let input = InterleavedSlice::new(self.unresampled.as_flattened(), 2, count)?;
            let output = resampler.process(&input, None)?.take_data();
            let output: &[Stereo] = output.as_chunks().0;
            let dropped = self.delay_left.min(output.len());
            self.delay_left -= dropped;
            self.unstored.extend(&output[dropped..]);
            self.unresampled.drain(..count);
        }
        Ok(())
    }

    /// Stores the last samples.
    pub fn finish(mut self) -> Result<(), Box<dyn Error>> {
        let length = (self.kept_count * u64::from(SAMPLE_RATE)).div_ceil(self.rate.into()) as usize;
        if length == 0 {
            return Err("it has no sound".into());
        }
        // Silence pushes the last samples out of the resampler.
        while self.stored_count + self.unstored.len() < length {
            self.resample(&[[0.0; 2]; RESAMPLER_CHUNK])?;
        }
        while self.stored_count < length {
            self.store_block(BLOCK_SAMPLES.min(length - self.stored_count))?;
        }
        Ok(())
    }
}

/// Refuses a sound of so many samples at `rate`, if that is too long to keep.
pub fn check_length(sample_count: u64, rate: u32) -> Result<(), Box<dyn Error>> {
    if sample_count > MAX_HOURS * 3600 * u64::from(rate) {
        return Err(format!("it is longer than the limit of {MAX_HOURS} hours").into());
    }
    Ok(())
}
