//! A sound pass as a [`Sound`]. It is drawn a block at a time, when something listens, one sample to a pixel.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Build, Engine};
use crate::base::diagnostic::Diagnostic;
use crate::media::{Sound, Stereo};
use crate::project::load::Program;
use crate::project::params::Params;
use crate::runtime::input::clock::Script;
use crate::runtime::render::{Gpu, Readback, fresh_stamp};
use crate::shader::SOUND_BLOCK_PX;

const BLOCK_SAMPLES: i64 = SOUND_BLOCK_PX[0] as i64 * SOUND_BLOCK_PX[1] as i64;
/// Enough for the analyser behind the clock and the speakers ahead of it.
const KEPT_BLOCKS: usize = 8;
/// About thirteen hours in, where a sample's number outgrows an `int`.
const LAST_BLOCK: i64 = i32::MAX as i64 / BLOCK_SAMPLES;

pub struct Synth {
    pub program: Arc<Program>,
    engine: Mutex<Engine>,
    /// Under a lock of its own, so that a frame does not wait for a block that it has no need of.
    tuning: Mutex<Tuning>,
}

#[derive(Default)]
struct Tuning {
    values: Vec<Vec<f64>>,
    version: u64,
    /// Newest first.
    blocks: VecDeque<(i64, Arc<[Stereo]>)>,
}

impl std::fmt::Debug for Synth {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Synth")
    }
}

impl Synth {
    /// Draws the first block, so that a sound pass that fails is refused like any other.
    pub fn new(gpu: &Gpu, build: Build) -> Result<Self, Diagnostic> {
        let (mut engine, program) = (Engine::new(gpu.clone(), SOUND_BLOCK_PX), build.program.clone());
        engine.lens().tile = Some((program.shown, SOUND_BLOCK_PX));
        engine.reload(build)?;
        engine.step(&Script::default().frame(0))?;
        let tuning = Tuning { version: fresh_stamp(), ..Tuning::default() };
        Ok(Self { program, engine: Mutex::new(engine), tuning: Mutex::new(tuning) })
    }

    /// Takes the sketch's parameters. Returns a number that changes whenever the sound does.
    pub fn tune(&self, params: &Params) -> u64 {
        let mut tuning = self.tuning.lock();
        let values = self.program.params.iter().map(|param| params.value(param));
        if !values.clone().eq(&tuning.values) {
            *tuning =
                Tuning { values: values.map(Vec::from).collect(), version: fresh_stamp(), blocks: VecDeque::new() };
        }
        tuning.version
    }

    fn block(&self, index: i64) -> Result<Arc<[Stereo]>, Diagnostic> {
        if let Some((_, samples)) = self.tuning.lock().blocks.iter().find(|(kept, _)| *kept == index) {
            return Ok(samples.clone());
        }
        let mut engine = self.engine.lock();
        let version = {
            let tuning = self.tuning.lock();
            self.program
                .params
                .iter()
                .zip(&tuning.values)
                .for_each(|(param, value)| engine.params_mut().set(&param.name, value.clone()));
            tuning.version
        };
        engine.lens().origin_px = [0, index as u32 * SOUND_BLOCK_PX[1]];
        engine.redraw(&[])?;
        let texels =
            Readback::whole(engine.gpu(), &engine.named_or_shown(None)?.texture.plane(0, 0)).wait(engine.gpu())?;
        let audible = |sample: f32| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
        let samples: Arc<[Stereo]> = texels.values().map(|[left, right, ..]| [left, right].map(audible)).collect();
        let mut tuning = self.tuning.lock();
        if tuning.version == version {
            tuning.blocks.push_front((index, samples.clone()));
            tuning.blocks.truncate(KEPT_BLOCKS);
        }
        Ok(samples)
    }
}

impl Sound for Synth {
    fn add_to(&self, mix: &mut [Stereo], first: i64) -> Result<(), Diagnostic> {
        let last = first + mix.len() as i64 - 1;
        for index in first.div_euclid(BLOCK_SAMPLES).max(0)..=last.div_euclid(BLOCK_SAMPLES).min(LAST_BLOCK) {
            let (samples, lead) = (self.block(index)?, index * BLOCK_SAMPLES - first);
            for (sum, sample) in mix[lead.max(0) as usize..].iter_mut().zip(&samples[(-lead).max(0) as usize..]) {
                *sum = [sum[0] + sample[0], sum[1] + sample[1]];
            }
        }
        Ok(())
    }
}
