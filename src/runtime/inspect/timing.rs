//! Keeps each pass's time on the GPU up to date, while it is wanted.

use super::Findings;
use super::job::Job;
use crate::runtime::engine::Engine;
use crate::runtime::render::{Download, PassTimestamps};

/// This has the renderer write timestamps, and reads them.
#[derive(Default)]
pub struct TimingReader(Job<u64, Download>);

impl TimingReader {
    pub fn update(&mut self, engine: &mut Engine, is_wanted: bool, findings: &mut Findings) {
        let revision = engine.revision();
        let renderer = &mut engine.renderer;
        if let Some((_, timings)) = self.0.poll(|download| PassTimestamps::poll(&renderer.gpu, download)) {
            findings.timings = timings;
        }
        if !is_wanted {
            renderer.timestamps = None;
        } else if renderer.timestamps.is_none() {
            findings.timings.clear();
            renderer.timestamps = PassTimestamps::new(&renderer.gpu, renderer.plan().passes.len());
        }
        self.0.ask(is_wanted.then_some(revision), |_| renderer.timestamps.as_ref()?.start_reading(&renderer.gpu));
    }

    pub fn is_busy(&self) -> bool {
        self.0.is_busy()
    }
}
