//! The last second that the microphone heard.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{SAMPLE_RATE, Sound, Stereo, devices};
use crate::base::diagnostic::Diagnostic;

pub struct Microphone {
    heard: Arc<Mutex<VecDeque<f32>>>,
    _stream: devices::Stream,
}

impl std::fmt::Debug for Microphone {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Microphone")
    }
}

impl Microphone {
    pub fn open() -> Result<Self, Diagnostic> {
        let heard = Arc::new(Mutex::new(VecDeque::new()));
        // How far past the last of the device's samples the next of ours lies, and that sample.
        let (sink, mut phase, mut last) = (Arc::clone(&heard), 0.0, 0.0);
        let stream = devices::listen(move |samples: &[f32], channels: usize, rate: u32| {
            let mut heard = sink.lock();
            for next in samples.chunks(channels).map(|frame| frame.iter().sum::<f32>() / channels as f32) {
                while phase < 1.0 {
                    heard.push_back(last + (next - last) * phase);
                    phase += rate as f32 / SAMPLE_RATE as f32;
                }
                (phase, last) = (phase - 1.0, next);
            }
            let old = heard.len().saturating_sub(SAMPLE_RATE as usize);
            heard.drain(..old);
        })?;
        Ok(Self { heard, _stream: stream })
    }
}

impl Sound for Microphone {
    /// Whatever is asked for, it gives the newest samples.
    fn add_to(&self, mix: &mut [Stereo], _: i64) -> Result<(), Diagnostic> {
        let heard = self.heard.lock();
        for (sum, sample) in mix.iter_mut().rev().zip(heard.iter().rev()) {
            *sum = sum.map(|side| side + sample);
        }
        Ok(())
    }

    fn position_secs(&self, _: f64) -> f64 {
        0.0
    }
}
