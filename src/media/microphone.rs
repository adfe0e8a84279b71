//! The last second that the microphone heard.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;

use super::devices::{self, Connection, DeviceFormat};
use super::{SAMPLE_RATE, Sound, Stereo};
use crate::base::diagnostic::Diagnostic;

/// A microphone that is on. Dropping it turns it off.
pub struct Microphone {
    heard: Arc<Mutex<LastSecond>>,
    connection: Connection,
}

/// A second of a device's sound, in mono and at our own rate.
#[derive(Default)]
struct LastSecond {
    samples: VecDeque<f32>,
    /// This many samples came before those.
    dropped_count: i64,
    /// The device's last sample.
    previous: f32,
    /// How far past that sample the next of ours lies, in the device's samples.
    phase: f32,
}

impl LastSecond {
    fn push(&mut self, interleaved: &[f32], format: DeviceFormat) {
        for frame in interleaved.chunks(format.channels) {
            let next = frame.iter().sum::<f32>() / format.channels as f32;
            while self.phase < 1.0 {
                self.samples.push_back(self.previous + (next - self.previous) * self.phase);
                self.phase += format.rate as f32 / SAMPLE_RATE as f32;
            }
            self.phase -= 1.0;
            self.previous = next;
        }
        let old_count = self.samples.len().saturating_sub(SAMPLE_RATE as usize);
        self.samples.drain(..old_count);
        self.dropped_count += old_count as i64;
    }

    fn copy(&self) -> RecentSound {
        RecentSound { first: self.dropped_count, samples: self.samples.clone().into() }
    }
}

/// A copy of what a microphone has just heard. Its samples are numbered from when the microphone was turned on.
#[derive(Debug)]
pub struct RecentSound {
    first: i64,
    samples: Vec<f32>,
}

impl RecentSound {
    pub fn end_secs(&self) -> f64 {
        (self.first + self.samples.len() as i64) as f64 / f64::from(SAMPLE_RATE)
    }
}

impl Sound for RecentSound {
    fn add_to(&self, mix: &mut [Stereo], first: i64) -> Result<(), Diagnostic> {
        let sums = mix.iter_mut().skip((self.first - first).max(0) as usize);
        for (sum, sample) in sums.zip(self.samples.iter().skip((first - self.first).max(0) as usize)) {
            *sum = sum.map(|side| side + sample);
        }
        Ok(())
    }
}

impl Microphone {
    pub fn open() -> Result<Self, Diagnostic> {
        let heard = Arc::<Mutex<LastSecond>>::default();
        let shared = Arc::clone(&heard);
        let connection = Connection::open(move |on_loss| {
            let heard = Arc::clone(&shared);
            devices::listen(move |samples: &[f32], format| heard.lock().push(samples, format), on_loss)
        })?;
        Ok(Self { heard, connection })
    }
}

impl fmt::Debug for Microphone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Microphone")
    }
}

impl Sound for Microphone {
    /// Whatever is asked for, this gives the newest samples, or silence while the device is away.
    fn add_to(&self, mix: &mut [Stereo], _: i64) -> Result<(), Diagnostic> {
        if self.connection.fault().is_some() {
            return Ok(());
        }
        let heard = self.heard.lock();
        for (sum, sample) in mix.iter_mut().rev().zip(heard.samples.iter().rev()) {
            *sum = sum.map(|side| side + sample);
        }
        Ok(())
    }

    fn position_secs(&self, _: f64) -> f64 {
        0.0
    }

    fn recent(&self) -> Option<RecentSound> {
        Some(self.heard.lock().copy())
    }

    fn device_fault(&self) -> Option<Diagnostic> {
        self.connection.fault()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_at_another_rate_is_mixed_to_mono_and_resampled() {
        let mut heard = LastSecond::default();
        let format = DeviceFormat { channels: 2, rate: SAMPLE_RATE / 2 };
        heard.push(&[1.0, 0.0, 1.0, 1.0], format);
        assert_eq!(heard.samples, [0.0, 0.25, 0.5, 0.75]);
        heard.push(&vec![0.0; 2 * SAMPLE_RATE as usize], format);
        assert_eq!(heard.samples.len(), SAMPLE_RATE as usize);
    }

    #[test]
    fn a_copy_numbers_its_samples_from_the_start() {
        let mut heard = LastSecond::default();
        heard.push(&vec![1.0; 3 * SAMPLE_RATE as usize], DeviceFormat { channels: 1, rate: SAMPLE_RATE });
        let recent = heard.copy();
        assert_eq!(recent.end_secs(), 3.0);
        for (secs, expected) in [(2, [[0.0; 2], [1.0; 2]]), (3, [[1.0; 2], [0.0; 2]])] {
            let mut mix = [[0.0; 2]; 2];
            recent.add_to(&mut mix, secs * i64::from(SAMPLE_RATE) - 1).unwrap();
            assert_eq!(mix, expected);
        }
    }
}
