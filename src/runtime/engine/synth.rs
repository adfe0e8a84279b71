//! A sound pass as a [`Sound`]. It is drawn a block at a time, when something listens, with one sample to a pixel.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Engine, MediaFeeds, Scheduler};
use crate::base::diagnostic::Diagnostic;
use crate::media::{Sound, Stereo};
use crate::project::load::Program;
use crate::project::params::{Param, Params};
use crate::project::plan::Wire;
use crate::runtime::input::clock::Script;
use crate::runtime::render::{BuiltPlan, Gpu, ParamValues, Readback, Renderer, Tile, fresh_stamp};
use crate::shader::SOUND_BLOCK_PX;

const BLOCK_SAMPLES: i64 = SOUND_BLOCK_PX[0] as i64 * SOUND_BLOCK_PX[1] as i64;
/// This is enough for the analyser behind the clock, and for the speakers and the search for beats ahead of it.
const KEPT_BLOCKS: usize = 20;
/// After this many blocks, about 13.5 hours, a sample's number would outgrow an `int`. The sound starts again there.
const BLOCKS_IN_CYCLE: i64 = (i32::MAX as i64 + 1) / BLOCK_SAMPLES;

/// A synth draws the sound pass of one version of a sketch.
pub struct Synth {
    pub program: Arc<Program>,
    /// The sound pass has these of the sketch's parameters.
    heard: Vec<Param>,
    engine: Mutex<Engine>,
    /// This has a lock of its own, so that a frame does not wait for a block that it has no need of.
    tuning: Mutex<Tuning>,
}

/// A tuning is one set of parameter values, with the blocks that have been drawn from it.
struct Tuning {
    params: Params,
    version: u64,
    /// The newest comes first, and each has its number.
    blocks: VecDeque<(i64, Arc<[Stereo]>)>,
}

impl std::fmt::Debug for Synth {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Synth")
    }
}

impl Synth {
    /// Draws the first block, so that a sound pass that fails is refused like any other.
    pub fn new(gpu: &Gpu, program: Arc<Program>, built: Arc<BuiltPlan>, feeds: MediaFeeds) -> Result<Self, Diagnostic> {
        let tile = Tile { pass: program.shown, size_px: SOUND_BLOCK_PX };
        let mut engine = Engine::new(Renderer::new(gpu.clone(), Some(tile)));
        engine.feeds = Arc::new(feeds);
        // A parameter that only the picture has must not make the sound be drawn again, as it may move on every frame.
        let stages = || program.plan.passes.iter().flat_map(|pass| pass.shader.stages());
        let mut heard = program.params.clone();
        heard.retain(|param| stages().flat_map(|stage| &stage.uniforms).any(|uniform| uniform.name == param.name));
        for param in &mut heard {
            // The sketch works out its keys, and tunes the synth to them.
            param.curve = None;
        }
        let mut params = Params::default();
        params.reload(&heard);

        let scheduler = Scheduler {
            built: &built,
            picture_px: SOUND_BLOCK_PX,
            params: &params,
            input: &engine.input,
            early_secs: 0.0,
            hearing: None,
        };
        let draws = scheduler.frame(&Script::default().frame(0));
        engine.queue(draws);
        engine.work(None, &mut drop).map_err(|failure| failure.fault)?;

        let tuning = Tuning { params, version: fresh_stamp(), blocks: VecDeque::new() };
        Ok(Self { program, heard, engine: Mutex::new(engine), tuning: Mutex::new(tuning) })
    }

    /// Takes the sketch's parameters. Returns a number that changes whenever the sound does.
    pub fn tune(&self, values: &ParamValues) -> u64 {
        let mut tuning = self.tuning.lock();
        for param in &self.heard {
            let Some(value) = values.get(&param.name).filter(|value| value.len() == param.default.len()) else {
                continue;
            };
            if tuning.params.value(param) != value {
                tuning.params.set(&param.name, value.to_vec());
                tuning.version = fresh_stamp();
                tuning.blocks.clear();
            }
        }
        tuning.version
    }

    fn block(&self, index: i64) -> Result<Arc<[Stereo]>, Diagnostic> {
        let tuning = self.tuning.lock();
        if let Some((_, samples)) = tuning.blocks.iter().find(|(kept, _)| *kept == index) {
            return Ok(samples.clone());
        }
        let params = tuning.params.clone();
        let version = tuning.version;
        drop(tuning);

        let samples = self.draw_block(index, &params)?;
        let mut tuning = self.tuning.lock();
        if tuning.version == version {
            tuning.blocks.push_front((index, samples.clone()));
            tuning.blocks.truncate(KEPT_BLOCKS);
        }
        Ok(samples)
    }

    fn draw_block(&self, index: i64, params: &Params) -> Result<Arc<[Stereo]>, Diagnostic> {
        let mut engine = self.engine.lock();
        engine.renderer.subframe.origin_px = [0, (index % BLOCKS_IN_CYCLE) as u32 * SOUND_BLOCK_PX[1]];
        let scheduler = Scheduler {
            built: engine.renderer.built(),
            picture_px: SOUND_BLOCK_PX,
            params,
            input: &engine.input,
            early_secs: 0.0,
            hearing: None,
        };
        let draws = scheduler.redraw(Script::default().frame(0).moment, Vec::new());
        engine.queue(draws);
        engine.work(None, &mut drop).map_err(|failure| failure.fault)?;

        let resources = engine.renderer.named_resources();
        let block = resources.iter().find(|resource| resource.wire == Wire::Pass(self.program.shown));
        let block =
            block.and_then(|block| block.texture()).ok_or_else(|| Diagnostic::error("the sound pass has no target"))?;
        let gpu = &engine.renderer.gpu;
        let texels = Readback::whole(gpu, &block.plane(0, 0)).wait(gpu)?;
        let audible = |sample: f32| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
        Ok(texels.values().map(|[left, right, ..]| [left, right].map(audible)).collect())
    }
}

impl Sound for Synth {
    fn add_to(&self, mix: &mut [Stereo], first: i64) -> Result<(), Diagnostic> {
        let last = first + mix.len() as i64 - 1;
        for index in first.div_euclid(BLOCK_SAMPLES).max(0)..=last.div_euclid(BLOCK_SAMPLES) {
            let samples = self.block(index)?;
            let block_start = index * BLOCK_SAMPLES - first;
            let sums = &mut mix[block_start.max(0) as usize..];
            for (sum, sample) in sums.iter_mut().zip(&samples[(-block_start).max(0) as usize..]) {
                *sum = [sum[0] + sample[0], sum[1] + sample[1]];
            }
        }
        Ok(())
    }
}
