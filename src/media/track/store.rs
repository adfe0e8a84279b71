//! A track's samples, which one thread adds to while others read them.

use std::sync::Arc;

use parking_lot::{Condvar, Mutex};

use crate::base::diagnostic::Diagnostic;
use crate::media::Stereo;

/// Every block but the last holds this many samples. One growing `Vec` could need twice the memory as it moved.
pub const BLOCK_SAMPLES: usize = 1 << 16;

/// A run of samples. It is stored once where both sides are the same.
#[derive(Clone)]
pub enum SampleBlock {
    Mono(Arc<[f32]>),
    Stereo(Arc<[Stereo]>),
}

impl SampleBlock {
    fn new(samples: &[Stereo]) -> Self {
        if samples.iter().all(|[left, right]| left == right) {
            Self::Mono(samples.iter().map(|[left, _]| *left).collect())
        } else {
            Self::Stereo(samples.into())
        }
    }

    /// Adds the samples from number `first` on to `mix`, until either ends. Returns how many that was.
    pub fn add_to(&self, mix: &mut [Stereo], first: usize) -> usize {
        match self {
            Self::Mono(samples) => add(mix, samples[first..].iter().map(|sample| [*sample; 2])),
            Self::Stereo(samples) => add(mix, samples[first..].iter().copied()),
        }
    }
}

fn add(mix: &mut [Stereo], samples: impl ExactSizeIterator<Item = Stereo>) -> usize {
    let count = samples.len().min(mix.len());
    for (sum, [left, right]) in mix.iter_mut().zip(samples) {
        sum[0] += left;
        sum[1] += right;
    }
    count
}

/// This is how far the decoder has come.
#[derive(Default)]
struct Progress {
    blocks: Vec<SampleBlock>,
    sample_count: usize,
    /// Once the decoder has stopped, this says whether it came to the end. A whole track has at least one sample.
    ending: Option<Result<(), Diagnostic>>,
}

/// The store holds what has been decoded so far.
#[derive(Default)]
pub struct SampleStore {
    progress: Mutex<Progress>,
    has_changed: Condvar,
}

impl SampleStore {
    /// Adds a whole block, or the last.
    pub fn push(&self, samples: &[Stereo]) {
        let block = SampleBlock::new(samples);
        let mut progress = self.progress.lock();
        progress.blocks.push(block);
        progress.sample_count += samples.len();
        self.has_changed.notify_all();
    }

    pub fn end(&self, ending: Result<(), Diagnostic>) {
        self.progress.lock().ending = Some(ending);
        self.has_changed.notify_all();
    }

    /// Waits until it is known which sample plays as number `number` of the loop, and returns its index.
    pub fn wrap(&self, number: usize) -> Result<usize, Diagnostic> {
        let mut progress = self.progress.lock();
        loop {
            if number < progress.sample_count {
                return Ok(number);
            }
            if let Some(ending) = &progress.ending {
                return ending.clone().map(|()| number % progress.sample_count);
            }
            self.has_changed.wait(&mut progress);
        }
    }

    /// Waits for the whole track, and returns how many samples it has.
    pub fn length(&self) -> Result<usize, Diagnostic> {
        self.wrap(usize::MAX)?;
        Ok(self.progress.lock().sample_count)
    }

    /// Returns a block that has been decoded.
    pub fn block(&self, index: usize) -> SampleBlock {
        self.progress.lock().blocks[index].clone()
    }
}
