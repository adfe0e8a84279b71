//! Builds a plan's pipelines and images aside, on any thread, reusing whatever the driver has already compiled.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::pipeline::{Pipeline, PipelineKey};
use super::stamps::stamp;
use super::{Gpu, Texture};
use crate::base::diagnostic::{Diagnostic, Faults};
use crate::project::plan::{Asset, Content, Pass, Plan, Wire};
use crate::shader::Shader;

/// Pipelines that are kept beyond those in use, so that undoing an edit compiles nothing.
const RECENT_PIPELINES: usize = 24;
/// Preparing one stalls a software driver, so only this many passes are readied for number edits.
const MOST_LIVE_PASSES: usize = 8;

/// A pass's shader, or its [`Shader::live`] twin, with the pipeline for it.
#[derive(Clone, Debug)]
pub struct BuiltPass {
    pub shader: Arc<Shader>,
    pub pipeline: Arc<Pipeline>,
    /// Equal for passes that draw the same from the same inputs.
    pub id: u64,
}

/// A plan that the device has accepted.
#[derive(Clone, Debug, Default)]
pub struct Version {
    pub plan: Arc<Plan>,
    pub passes: Vec<BuiltPass>,
    /// Live twins that have never drawn, by pass. A software driver compiles on the first draw.
    pub spares: Vec<(usize, BuiltPass)>,
    /// One for each asset; absent for those that depend on the picture's size or on time.
    pub(super) images: Vec<Option<Texture>>,
}

impl Version {
    /// Whether any pass is a live twin, whose bytes may differ a little from a full compile's.
    pub fn is_interim(&self) -> bool {
        self.plan.passes.iter().zip(&self.passes).any(|(pass, built)| !Arc::ptr_eq(&pass.shader, &built.shader))
    }

    pub fn draws_the_same_as(&self, other: &Self) -> bool {
        self.plan.is_wired_as(&other.plan)
            && self.passes.iter().map(|built| built.id).eq(other.passes.iter().map(|built| built.id))
    }

    /// Says so if any target has less precision than it asked for.
    pub fn notice(&self) -> Option<Diagnostic> {
        let reduced = self
            .plan
            .passes
            .iter()
            .zip(&self.passes)
            .any(|(pass, built)| pass.target.format != built.pipeline.key.format);
        reduced.then(|| {
            Diagnostic::warning("this device cannot filter or blend 32-bit floats, so 16-bit targets are used")
        })
    }
}

/// How to serve a pass that the driver has not compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Haste {
    Compile,
    /// By a live twin, if one is ready.
    ShowSoonest,
    /// Compile, and make live twins for later.
    PrepareForEdits,
}

/// A pass that has changed lately.
#[derive(Default)]
struct Edited {
    name: String,
    /// Its live twin when editing last rested.
    twin: Option<Arc<Shader>>,
    /// The slots whose numbers have been changing, and so are likely to change again.
    tweaked: BTreeSet<usize>,
}

impl Edited {
    /// Returns the twins to have ready: one for any number, and a faster one for the tweaked numbers.
    fn note_rest(&mut self, shader: &Shader) -> impl Iterator<Item = Arc<Shader>> + use<> {
        let old = std::mem::replace(&mut self.twin, shader.live().cloned());
        match old.zip(self.twin.as_ref()).filter(|(old, new)| old.fingerprint() == new.fingerprint()) {
            Some((old, new)) => {
                let pairs = old.main.numbers.iter().zip(&new.main.numbers).enumerate();
                self.tweaked.extend(pairs.filter(|(_, (old, new))| old != new).map(|(slot, _)| slot));
            }
            None => self.tweaked.clear(),
        }
        self.twin.clone().into_iter().chain(shader.live_in(&self.tweaked))
    }
}

pub struct VersionBuilder {
    pub gpu: Gpu,
    /// Most recently used first.
    pipelines: Vec<Arc<Pipeline>>,
    /// The passes that changed most recently, first.
    edited: Vec<Edited>,
    last: Version,
}

impl VersionBuilder {
    pub fn new(gpu: Gpu) -> Self {
        Self { gpu, pipelines: Vec::new(), edited: Vec::new(), last: Version::default() }
    }

    fn known(&self, pass: &Pass, shader: &Arc<Shader>) -> Option<BuiltPass> {
        let key = PipelineKey::new(&self.gpu, pass, shader);
        let pipeline = self.pipelines.iter().find(|pipeline| pipeline.key == key && key.fingerprint.is_some())?;
        Some(built(pass, shader, pipeline.clone()))
    }

    fn compiled(&self, pass: &Pass, shader: &Arc<Shader>) -> Result<BuiltPass, Diagnostic> {
        self.known(pass, shader)
            .map_or_else(|| Ok(built(pass, shader, Arc::new(Pipeline::new(&self.gpu, pass, shader)?))), Ok)
    }

    pub fn build(&mut self, plan: Arc<Plan>, haste: Haste) -> Result<Version, Faults> {
        let serve = |pass: &Pass| {
            let ready = |twin: &Arc<Shader>| self.known(pass, twin).filter(|twin| twin.pipeline.has_drawn());
            let ready_twin = || {
                let edited = self.edited.iter().find(|edited| edited.name == pass.name);
                edited
                    .and_then(|edited| ready(&pass.shader.live_in(&edited.tweaked)?))
                    .or_else(|| ready(pass.shader.live()?))
            };
            let soonest = (haste == Haste::ShowSoonest && !self.pipelines.is_empty())
                .then(|| self.known(pass, &pass.shader).or_else(ready_twin));
            soonest.flatten().map_or_else(|| self.compiled(pass, &pass.shader), Ok)
        };
        let passes = Faults::gather(plan.passes.par_iter().map(serve).collect::<Vec<_>>())?;
        let image = |(index, asset): (usize, &Asset)| {
            let Content::Pixels(pixels) = &asset.content else { return Ok(None) };
            let mipmapped = plan.needs_mipmaps(Wire::Asset(index));
            let old = self
                .last
                .plan
                .assets
                .iter()
                .position(|old| old.content == asset.content)
                .and_then(|old| self.last.images[old].clone());
            old.filter(|old| old.desc.mipmapped == mipmapped)
                .map_or_else(|| Texture::upload(&self.gpu, &asset.name, pixels, mipmapped), Ok)
                .map(Some)
        };
        let images = Faults::gather(plan.assets.iter().enumerate().map(image))?;

        for pass in plan.passes.iter().filter(|pass| self.last.plan.passes.iter().all(|old| old.code != pass.code)) {
            let known = self.edited.extract_if(.., |edited| edited.name == pass.name).next();
            self.edited.insert(0, known.unwrap_or_else(|| Edited { name: pass.name.clone(), ..Edited::default() }));
            self.edited.truncate(MOST_LIVE_PASSES);
        }
        let mut spares = Vec::new();
        for (index, pass) in plan.passes.iter().enumerate().filter(|_| haste == Haste::PrepareForEdits) {
            let twins = self
                .edited
                .iter_mut()
                .find(|edited| edited.name == pass.name)
                .map(|edited| edited.note_rest(&pass.shader));
            spares
                .extend(twins.into_iter().flatten().filter_map(|twin| Some((index, self.compiled(pass, &twin).ok()?))));
        }
        let in_use: Vec<Arc<Pipeline>> =
            passes.iter().chain(spares.iter().map(|(_, spare)| spare)).map(|built| built.pipeline.clone()).collect();
        self.pipelines.retain(|old| in_use.iter().all(|new| new.key != old.key));
        self.pipelines.truncate(RECENT_PIPELINES);
        self.pipelines.splice(..0, in_use);
        spares.retain(|(_, spare)| !spare.pipeline.has_drawn());
        self.last = Version { plan, passes, spares, images };
        Ok(self.last.clone())
    }
}

fn built(pass: &Pass, shader: &Arc<Shader>, pipeline: Arc<Pipeline>) -> BuiltPass {
    // Which uniform is in which slot, and which texture in which binding, is not in the driver's code.
    let layout = |stage: &crate::shader::Stage| {
        let uniforms: Vec<_> = stage.uniforms.iter().map(|uniform| (&uniform.name, &uniform.provider)).collect();
        stamp(format!("{uniforms:?} {:?} {:?}", stage.bindings, stage.numbers))
    };
    let id = stamp((
        pipeline.id,
        shader.stages().map(layout).collect::<Vec<_>>(),
        format!("{:?} {:?}", pass.draw, pass.dispatch),
    ));
    BuiltPass { shader: shader.clone(), pipeline, id }
}
