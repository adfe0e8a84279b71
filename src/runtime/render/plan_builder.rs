//! Builds a plan's pipelines and images aside, reusing whatever the driver has already compiled.
//!
//! Several threads can build at once, so that a save never waits behind an earlier compile.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;

use super::built::{BuiltAsset, BuiltPass, BuiltPlan};
use super::mesh::MeshCache;
use super::pipeline_cache::PipelineCache;
use super::{Gpu, Texture};
use crate::base::diagnostic::{Diagnostic, Faults};
use crate::media::analysis;
use crate::media::pixels::Pixels;
use crate::media::sources::{OpenMeshes, OpenTexture};
use crate::project::plan::{AssetId, MOST_VERTICES_DRAWN, Pass, PassId, Plan, TiVec, Wire};
use crate::project::sketch::settings::Format;
use crate::runtime::threads;
use crate::shader::Shader;

/// Readying a pass for number edits stalls a software driver, so only this many are kept ready.
const MOST_LIVE_PASSES: usize = 8;
/// A hardware driver spends much of a compile waiting, so even a small machine runs this many at once.
const LEAST_COMPILE_THREADS: usize = 4;

/// The goal says what to do about a pass that the driver has not compiled.
#[derive(Clone, Copy, Debug)]
pub enum BuildGoal<'a> {
    /// The pass is compiled in full.
    Exact,
    /// The pass runs with live numbers if that variant is ready, and is otherwise compiled.
    Soonest,
    /// The pass is compiled in full, and so are variants with live numbers, until the flag is set.
    ReadyForEdits { is_cancelled: &'a AtomicBool },
}

/// This is a pass that has changed lately, and so is likely to change again.
#[derive(Default)]
struct EditedPass {
    name: String,
    /// This was its variant with live numbers when editing last rested.
    variant: Option<Arc<Shader>>,
    /// The numbers in these slots have been changing.
    tweaked: BTreeSet<usize>,
}

impl EditedPass {
    /// Notes which numbers differ from those at the last rest.
    fn note_rest(&mut self, variant: Option<Arc<Shader>>) {
        match (&self.variant, &variant) {
            (Some(old), Some(new)) if old.fingerprint() == new.fingerprint() => {
                for (slot, (old_number, new_number)) in old.main.numbers.iter().zip(&new.main.numbers).enumerate() {
                    if old_number != new_number {
                        self.tweaked.insert(slot);
                    }
                }
            }
            _ => self.tweaked.clear(),
        }
        self.variant = variant;
    }
}

/// This is what the builder has learnt from the plans so far.
#[derive(Default)]
struct Edits {
    last_plan: Arc<Plan>,
    /// The pass that changed most recently comes first.
    passes: Vec<EditedPass>,
}

/// A builder turns the successive plans of one sketch into [`BuiltPlan`]s for one device.
pub struct PlanBuilder {
    gpu: Gpu,
    pipelines: PipelineCache,
    meshes: MeshCache,
    edits: Mutex<Edits>,
    /// These are the textures of the last plan's images, with the pixels that each was made from.
    images: Mutex<Vec<(Weak<Pixels>, Texture)>>,
}

impl PlanBuilder {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            gpu,
            pipelines: PipelineCache::default(),
            meshes: MeshCache::default(),
            edits: Mutex::default(),
            images: Mutex::default(),
        }
    }

    /// The calling thread needs a deep stack. `textures` are the plan's assets, opened.
    pub fn build(
        &self,
        plan: &Arc<Plan>,
        textures: &TiVec<AssetId, OpenTexture>,
        meshes: &OpenMeshes,
        goal: BuildGoal,
    ) -> Result<BuiltPlan, Faults> {
        let mut passes = self.build_passes(plan, goal)?;
        for (pass, built) in plan.passes.iter().zip(&mut passes) {
            self.add_mesh(pass, meshes, built)?;
        }
        let assets = self.build_assets(plan, textures)?;
        let mut variants = Vec::new();
        match goal {
            BuildGoal::Exact | BuildGoal::Soonest => self.note_edits(plan),
            BuildGoal::ReadyForEdits { is_cancelled } => variants = self.compile_variants(plan, is_cancelled),
        }
        self.pipelines.trim(passes.len() + variants.len());
        variants.retain(|(_, variant)| !variant.pipeline.is_warm());
        Ok(BuiltPlan { plan: plan.clone(), passes, assets, cold_variants: variants })
    }

    fn build_passes(&self, plan: &Plan, goal: BuildGoal) -> Result<TiVec<PassId, BuiltPass>, Faults> {
        let may_use_variant = matches!(goal, BuildGoal::Soonest) && !self.pipelines.is_empty();
        let outcomes: Vec<OnceLock<Result<BuiltPass, Diagnostic>>> =
            plan.passes.iter().map(|_| OnceLock::new()).collect();
        let mut to_compile = Vec::new();
        for (pass, outcome) in plan.passes.iter().zip(&outcomes) {
            let mut known = self.find(pass, &pass.shader);
            if known.is_none() && may_use_variant {
                known = self.find_warm_variant(pass);
            }
            match known {
                Some(built) => _ = outcome.set(Ok(built)),
                None => to_compile.push((pass, outcome)),
            }
        }

        let next = AtomicUsize::new(0);
        let compile_the_rest = || {
            while let Some((pass, outcome)) = to_compile.get(next.fetch_add(1, Ordering::Relaxed)) {
                _ = outcome.set(self.compile(pass, &pass.shader));
            }
        };
        std::thread::scope(|scope| {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            for _ in 1..to_compile.len().min(cores.max(LEAST_COMPILE_THREADS)) {
                // If no thread can be had, this one does the work.
                _ = threads::with_deep_stack().spawn_scoped(scope, compile_the_rest);
            }
            compile_the_rest();
        });
        Ok(Faults::gather(outcomes.into_iter().filter_map(OnceLock::into_inner))?.into())
    }

    fn add_mesh(&self, pass: &Pass, meshes: &OpenMeshes, built: &mut BuiltPass) -> Result<(), Diagnostic> {
        let Some((used, draw)) = pass.mesh.as_ref().zip(pass.draw()) else { return Ok(()) };
        let uploaded = self.meshes.find_or_upload(&self.gpu, pass, &meshes[&used.source]);
        let mesh = uploaded.map_err(|fault| fault.at(used.span.clone()))?;
        let vertices = u64::from(mesh.count) * u64::from(draw.instances);
        if vertices > MOST_VERTICES_DRAWN {
            return Err(Diagnostic::error(format!("`{}` would draw {vertices} vertices in each frame", pass.name))
                .at(used.span.clone())
                .note(format!("the limit on a mesh's corners times `instances` is {MOST_VERTICES_DRAWN}")));
        }
        built.set_mesh(mesh);
        Ok(())
    }

    fn find(&self, pass: &Pass, shader: &Arc<Shader>) -> Option<BuiltPass> {
        Some(BuiltPass::new(shader.clone(), self.pipelines.find(&self.gpu, pass, shader)?))
    }

    fn compile(&self, pass: &Pass, shader: &Arc<Shader>) -> Result<BuiltPass, Diagnostic> {
        Ok(BuiltPass::new(shader.clone(), self.pipelines.find_or_compile(&self.gpu, pass, shader)?))
    }

    /// The variant that reads only the tweaked numbers is the faster, so it is tried first.
    fn find_warm_variant(&self, pass: &Pass) -> Option<BuiltPass> {
        let find_warm = |variant: &Arc<Shader>| self.find(pass, variant).filter(|built| built.pipeline.is_warm());
        let tweaked = self.edits.lock().passes.iter().find(|edited| edited.name == pass.name)?.tweaked.clone();
        if let Some(variant) = pass.shader.live_in(&tweaked)
            && let Some(built) = find_warm(&variant)
        {
            return Some(built);
        }
        find_warm(pass.shader.live()?)
    }

    fn note_edits(&self, plan: &Arc<Plan>) {
        let mut edits = self.edits.lock();
        let last_plan = std::mem::replace(&mut edits.last_plan, plan.clone());
        for pass in &plan.passes {
            if last_plan.passes.iter().any(|old| old.code == pass.code) {
                continue;
            }
            let edited = match edits.passes.iter().position(|edited| edited.name == pass.name) {
                Some(index) => edits.passes.remove(index),
                None => EditedPass { name: pass.name.clone(), ..EditedPass::default() },
            };
            edits.passes.insert(0, edited);
            edits.passes.truncate(MOST_LIVE_PASSES);
        }
    }

    /// Compiles two variants of each edited pass: one for any number, and a faster one for the tweaked numbers.
    fn compile_variants(&self, plan: &Plan, is_cancelled: &AtomicBool) -> Vec<(PassId, BuiltPass)> {
        let names: Vec<String> = self.edits.lock().passes.iter().map(|edited| edited.name.clone()).collect();
        let mut variants = Vec::new();
        for id in names.iter().filter_map(|name| plan.pass_named(name)) {
            let pass = &plan.passes[id];
            let for_any_number = pass.shader.live().cloned();
            let mut tweaked = BTreeSet::new();
            if let Some(edited) = self.edits.lock().passes.iter_mut().find(|edited| edited.name == pass.name) {
                edited.note_rest(for_any_number.clone());
                tweaked.clone_from(&edited.tweaked);
            }
            for variant in [for_any_number, pass.shader.live_in(&tweaked)].into_iter().flatten() {
                if is_cancelled.load(Ordering::Relaxed) {
                    return variants;
                }
                // A variant is only a shortcut, so one that the device refuses is no fault.
                if let Ok(built) = self.compile(pass, &variant) {
                    variants.push((id, built));
                }
            }
        }
        variants
    }

    fn build_assets(
        &self,
        plan: &Plan,
        textures: &TiVec<AssetId, OpenTexture>,
    ) -> Result<TiVec<AssetId, BuiltAsset>, Diagnostic> {
        let mut old_images = self.images.lock();
        let mut images: Vec<(Weak<Pixels>, Texture)> = Vec::new();
        let mut assets = TiVec::new();
        for (id, asset) in plan.assets.iter_enumerated() {
            let mipmapped = plan.needs_mipmaps(Wire::Asset(id));
            let mut upload = |pixels: &Arc<Pixels>| {
                let source = Arc::downgrade(pixels);
                let mut kept = old_images.iter().chain(&images);
                let known = kept.find(|(old, texture)| old.ptr_eq(&source) && texture.desc.mipmapped == mipmapped);
                let texture = match known {
                    Some((_, texture)) => texture.clone(),
                    None => Texture::upload(&self.gpu, &asset.name, pixels, mipmapped)?,
                };
                images.push((source, texture.clone()));
                Ok::<_, Diagnostic>(texture)
            };
            assets.push(match &textures[id] {
                OpenTexture::Still(pixels) => BuiltAsset::Image(upload(pixels)?),
                OpenTexture::Material(pictures) => {
                    BuiltAsset::Material(pictures.iter().map(upload).collect::<Result<_, _>>()?)
                }
                OpenTexture::Text(sheet, extent) => BuiltAsset::Text(sheet.clone(), *extent),
                OpenTexture::Video(video) => BuiltAsset::Stream { size_px: video.size_px(), format: Format::Rgba8 },
                OpenTexture::Audio(_, layout) => {
                    BuiltAsset::Stream { size_px: analysis::size_px(*layout), format: analysis::format(*layout) }
                }
                OpenTexture::Supplied => BuiltAsset::Supplied,
                OpenTexture::Absent => BuiltAsset::Absent,
            });
        }
        *old_images = images;
        Ok(assets)
    }
}
