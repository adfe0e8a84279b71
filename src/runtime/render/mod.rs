//! Executes a plan on the GPU.

mod bindings;
mod blit;
mod driver_cache;
mod gpu;
mod loops;
mod pace;
mod pipeline;
mod readback;
mod resources;
mod saved;
mod stamps;
mod step;
mod stores;
mod surfaces;
mod target;
mod texture;
mod trail;
mod uniforms;
mod version;

use std::sync::Arc;

pub use blit::{Blit, Cover};
pub use gpu::{Gpu, instance};
pub use pace::SLICE_SECS;
pub use pipeline::Pipeline;
pub use readback::{Download, Readback, Texels};
pub use saved::SavedTargets;
pub use stamps::{fresh_stamp, stamp};
pub use step::{Step, Stepped};
pub use stores::Memory;
pub use surfaces::Surface;
pub use texture::{Plane, Texture, TextureDesc, begin_pass, wgpu_format};
pub use version::{BuiltPass, Haste, Version, VersionBuilder};

use crate::base::diagnostic::Diagnostic;
use crate::project::params::Params;
use crate::project::plan::{Pass, Plan, Wire};
use crate::runtime::input::Signals;
use crate::shader::Shader;
use bindings::{DrawInputs, PassState};
use resources::Resources;
use target::Scratch;
use trail::TrailPainter;

/// Which passes a step draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cadence {
    Simulated,
    EveryFrame,
}

/// A draw of another copy of a pass, to a texture of its own.
pub struct ProbeDraw<'a> {
    pub pass: usize,
    pub face: u32,
    pub shader: &'a Shader,
    pub pipeline: &'a Pipeline,
    pub records: Option<&'a wgpu::TextureView>,
    pub argument: [u32; 3],
    pub output: &'a Texture,
    /// The origin and the size of the part to run, if not all.
    pub scissor: Option<[u32; 4]>,
}

/// How an export looks at a sketch. The default changes nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lens {
    /// A pass whose target holds only a part of this size. It takes effect at the next [`Renderer::configure`].
    pub tile: Option<(usize, [u32; 2])>,
    /// Where that part starts.
    pub origin_px: [u32; 2],
    /// Taken from `iTime`, outside a simulation's steps.
    pub early_secs: f64,
}

pub struct Renderer {
    pub gpu: Gpu,
    pub lens: Lens,
    resources: Resources,
    states: Vec<PassState>,
    /// What the stores held before a draw that does not count. See [`Self::settle_stores`].
    settled: Option<Vec<Memory>>,
    /// The expected time of the work that has been submitted since the GPU was last waited for.
    pub unwaited_secs: f64,
    trail: Option<TrailPainter>,
    slots: Vec<[u32; 4]>,
    timestamps: Option<wgpu::QuerySet>,
    /// For each pass, whether it has written its timestamps. Resolving one that has not would never finish.
    timed: Vec<bool>,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            gpu,
            lens: Lens::default(),
            resources: Resources::default(),
            states: Vec::new(),
            settled: None,
            unwaited_secs: 0.0,
            trail: None,
            slots: Vec::new(),
            timestamps: None,
            timed: Vec::new(),
        }
    }

    pub fn version(&self) -> &Version {
        &self.resources.version
    }

    pub fn plan(&self) -> &Plan {
        &self.version().plan
    }

    /// Switches to `version` at this size, keeping what targets of the same names hold. A failure changes nothing.
    pub fn configure(&mut self, version: Version, picture_px: [u32; 2], params: &Params) -> Result<(), Diagnostic> {
        self.settle_stores(true);
        let sizes = sizes(&version.plan, picture_px, params).collect();
        let resources = Resources::new(&self.gpu, version, picture_px, sizes, self.lens.tile, &self.resources)?;
        let old = std::mem::replace(&mut self.resources, resources);
        let state = |(pass, built): (&Pass, &BuiltPass)| {
            // A live twin takes about as long as the pass that it follows.
            let is_twin = !Arc::ptr_eq(&pass.shader, &built.shader);
            let mut known = old.version.plan.passes.iter().zip(&old.version.passes);
            let same = known.position(|(other, was)| was.id == built.id || is_twin && other.name == pass.name);
            let pace = same.filter(|_| old.picture_px == picture_px).map(|index| self.states[index].pace);
            let is_old = |store: usize| old.stores.iter().any(|was| was.memory == self.resources.stores[store].memory);
            let has_run = same.is_some_and(|index| self.states[index].has_run) && pass.written_stores().all(is_old);
            PassState { has_run, ..PassState::new(&self.gpu, &built.shader, pace.unwrap_or_default()) }
        };
        self.states = self.plan().passes.iter().zip(&self.version().passes).map(state).collect();
        let plan = &self.resources.version.plan;
        if plan.is_read(Wire::Trail) && self.trail.as_ref().is_none_or(|painter| painter.blend != plan.trail.blend) {
            self.trail = Some(TrailPainter::new(&self.gpu, plan.trail.blend));
        }
        Ok(())
    }

    /// Whether the targets have the sizes that `params` now give them.
    pub fn fits(&self, params: &Params) -> bool {
        sizes(self.plan(), self.resources.picture_px, params).eq(self.resources.sizes.iter().copied())
    }

    pub fn size_px(&self, pass: usize) -> [u32; 2] {
        self.resources.sizes[pass]
    }

    /// Puts every target back to its starting colour.
    pub fn restart(&mut self) {
        (self.resources.retired, self.resources.retired_stores, self.settled) = Default::default();
        self.resources.restamp();
        self.gpu.submit("restart", |encoder| {
            self.resources.stores.iter().for_each(|store| store.memory.clear(encoder));
            for (pass, target) in self.plan().passes.iter().zip(&self.resources.targets) {
                target.textures().for_each(|texture| texture.clear(encoder, pass.target.start));
            }
        });
    }

    /// Gives a sound's or a video's texture what `bytes` makes, unless it holds what `stamp` stands for already.
    pub fn feed(
        &mut self,
        asset: usize,
        stamp: u64,
        position_secs: f64,
        bytes: impl FnOnce() -> Result<Arc<Vec<u8>>, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let texture = &self.resources.assets[asset];
        if self.resources.fed[asset].is_none_or(|(held, _)| held != stamp) {
            texture.fill(&self.gpu, &bytes()?);
        }
        self.resources.fed[asset] = Some((stamp, position_secs));
        Ok(())
    }

    /// Takes a version that draws the same as the one that is running.
    pub fn relabel(&mut self, version: Version) {
        self.resources.version = version;
    }

    /// Has each pass's start and end written to `timestamps`, two to a pass, as far as it has room.
    pub fn time_passes(&mut self, timestamps: Option<wgpu::QuerySet>) {
        if timestamps != self.timestamps {
            self.timed = vec![false; timestamps.as_ref().map_or(0, |set| set.count() as usize / 2)];
            self.timestamps = timestamps;
        }
    }

    pub fn has_timed_every_pass(&self) -> bool {
        !self.timed.contains(&false)
    }

    pub fn cadence(&self, pass: usize) -> Cadence {
        if self.plan().simulated[pass] { Cadence::Simulated } else { Cadence::EveryFrame }
    }

    pub fn probe(&mut self, probe: &ProbeDraw, signals: &Signals, params: &Params) {
        let (pass, mut encoder) = (&self.plan().passes[probe.pass], None);
        let (trail, keys) = (pass.has_wire(Wire::Trail), pass.has_wire(Wire::Keyboard));
        self.draw_inputs(&mut encoder, signals, trail, keys);
        self.write_uniforms(
            probe.pass,
            probe.shader,
            DrawInputs { signals, params, face: probe.face, probe_argument: probe.argument },
        );
        let mut encoder = encoder.unwrap_or_else(|| self.gpu.encoder("probe"));
        let groups = self.bind(probe.pass, probe.shader, probe.pipeline, probe.records);
        let kept = self.plan().passes[probe.pass].written_stores().next().map(|_| self.copy_stores());
        let scratch = Scratch::new(&self.gpu, "probe", probe.output.desc, &probe.pipeline.key.draw);
        let clear = probe.scissor.is_none().then_some([0.0; 4]);
        let mut pass = scratch.begin_pass(&mut encoder, &probe.output.plane(0, 0), clear, Default::default());
        if let Some([x, y, width, height]) = probe.scissor {
            pass.set_scissor_rect(x, y, width, height);
        }
        probe.pipeline.draw(&mut pass, &groups);
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        kept.into_iter().for_each(|copies| self.restore_stores(&copies));
    }
}

/// Each pass's resolution.
fn sizes(plan: &Plan, picture_px: [u32; 2], params: &Params) -> impl Iterator<Item = [u32; 2]> {
    plan.passes.iter().map(move |pass| match &pass.formula {
        Some(formula) => formula.size_px(picture_px, |name| params.value(params.find(name)?).first().copied()),
        None => pass.target.extent.size_px(picture_px),
    })
}
