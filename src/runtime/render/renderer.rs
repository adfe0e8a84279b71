//! The renderer owns one running version's resources, and swaps them for another's.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::assets::GpuAsset;
use super::bindings::{OnceState, PassState};
use super::named::{self, Contents, NamedResource};
use super::parts::{Part, Work};
use super::per_frame::PerFramePainter;
use super::resources::{Configuration, Resources};
use super::throttle::Throttle;
use super::{BuiltPlan, Gpu, ParamValues, PassTimestamps, Texture};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{AssetId, Cadence, EffectId, PassId, Plan, StoreId, TextureSource, TiVec, Wire};
use crate::runtime::input::Signals;

/// A tile makes one pass's target hold only a part of that pass's picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub pass: PassId,
    pub size_px: [u32; 2],
}

/// A subframe says which sample of a frame is drawn. The default is the frame itself.
#[derive(Clone, Debug, Default)]
pub struct Subframe {
    /// The [`Tile`] starts here, from the bottom left.
    pub origin_px: [u32; 2],
    /// This is taken from `iTime`, outside a simulation's steps.
    pub early_secs: f64,
    /// Each pass's pixels are sampled this far from their centres. An empty list moves none.
    pub jitter_px: TiVec<PassId, [f64; 2]>,
}

/// A renderer holds what one sketch has on the GPU. A [`Step`](super::Step) draws with it.
pub struct Renderer {
    pub gpu: Gpu,
    pub subframe: Subframe,
    /// While these are present, every pass draws in every step, and is timed.
    pub timestamps: Option<PassTimestamps>,
    tile: Option<Tile>,
    pub(super) resources: Resources,
    pub(super) passes: TiVec<PassId, PassState>,
    /// In these parts of the plan, each written store has a copy from before the last step.
    pub(super) remembered_stores: BTreeSet<Option<EffectId>>,
    pub(super) throttle: Throttle,
    per_frame_painter: PerFramePainter,
}

impl Renderer {
    /// The renderer has no passes until it is configured.
    pub fn new(gpu: Gpu, tile: Option<Tile>) -> Self {
        Self {
            gpu,
            subframe: Subframe::default(),
            timestamps: None,
            tile,
            resources: Resources::default(),
            passes: TiVec::new(),
            remembered_stores: BTreeSet::new(),
            throttle: Throttle::default(),
            per_frame_painter: PerFramePainter::default(),
        }
    }

    pub fn built(&self) -> &Arc<BuiltPlan> {
        &self.resources.configuration.built
    }

    pub fn plan(&self) -> &Arc<Plan> {
        self.resources.plan()
    }

    pub fn picture_px(&self) -> [u32; 2] {
        self.resources.configuration.picture_px
    }

    /// Returns a pass's `iResolution`.
    pub fn size_px(&self, pass: PassId) -> [u32; 2] {
        self.resources.configuration.sizes_px[pass]
    }

    /// Returns whether the passes have the sizes that `values` give them.
    pub fn fits(&self, values: &ParamValues) -> bool {
        self.resources.configuration.fits(values)
    }

    /// Says why the running version could not be drawn at this size, if the device's limits tell.
    pub fn check_size(&self, picture_px: [u32; 2], values: &ParamValues) -> Result<(), Diagnostic> {
        Configuration::new(self.built().clone(), picture_px, values, self.tile).describe(&self.gpu).map(drop)
    }

    /// Switches to `built` at this size, keeping what targets and stores of the same names hold.
    pub fn configure(
        &mut self,
        built: Arc<BuiltPlan>,
        picture_px: [u32; 2],
        values: &ParamValues,
    ) -> Result<(), Diagnostic> {
        self.set_configuration(Configuration::new(built, picture_px, values, self.tile))
    }

    pub(super) fn set_configuration(&mut self, new: Configuration) -> Result<(), Diagnostic> {
        let old = &mut self.resources.configuration;
        let is_same_size = new.picture_px == old.picture_px && new.sizes_px == old.sizes_px;
        if is_same_size && (Arc::ptr_eq(&new.built, &old.built) || new.built.draws_the_same_as(&old.built)) {
            *old = new;
            return Ok(());
        }

        let resources = Resources::new(&self.gpu, new, &self.resources)?;
        self.passes = resources.plan().passes.keys().map(|id| self.state_after_change(&resources, id)).collect();
        if resources.plan().passes.len() != self.plan().passes.len() {
            self.timestamps = None;
        }
        self.resources = resources;
        Ok(())
    }

    /// Returns the state for a pass of `new`, with whatever is known of it from the running version.
    fn state_after_change(&self, new: &Resources, id: PassId) -> PassState {
        let pass = &new.plan().passes[id];
        let built = &new.configuration.built.passes[id];
        let mut state = PassState::new(&self.gpu, &built.shader);
        let Some(old) = self.plan().pass_named(&pass.name) else { return state };
        let is_same_work =
            self.plan().passes[old].kind == pass.kind && self.size_px(old) == new.configuration.sizes_px[id];
        let is_same_code = self.built().passes[old].id == built.id;

        // A changed number cannot make a pass much slower, unless it can lengthen a loop.
        let has_live_numbers = !Arc::ptr_eq(&pass.shader, &built.shader);
        let is_guarded = built.shader.stages().any(|stage| !stage.loops.is_empty());
        if is_same_work
            && self.resources.workgroups[old] == new.workgroups[id]
            && (is_same_code || has_live_numbers && !is_guarded)
        {
            state.pace = self.passes[old].pace;
        }

        let is_old_store =
            |store: StoreId| self.resources.stores.iter().any(|old| old.memory == new.stores[store].memory);
        // A pass that has run once with live numbers must not run again when its full compile takes over.
        let is_same_text = is_same_code || Arc::ptr_eq(&self.plan().passes[old].shader, &pass.shader);
        if is_same_text && is_same_work && pass.written_stores().all(is_old_store) {
            state.once = self.passes[old].once;
        }
        state
    }

    /// Puts every target back to its starting colour, and every store to zero.
    pub fn clear(&mut self) {
        self.resources.clear(&self.gpu);
        self.remembered_stores.clear();
        for pass in &mut self.passes {
            pass.once = OnceState::Due;
        }
    }

    /// Lists every input, then every store, and then every pass in running order.
    pub fn named_resources(&self) -> Vec<NamedResource> {
        named::list(&self.resources)
    }

    /// Returns a render pass's target, or one of its further outputs, in this frame or the one before.
    pub fn target_texture(&self, pass: PassId, output: Option<usize>, is_previous: bool) -> Option<&Texture> {
        let frames = self.resources.targets[pass].as_ref()?.frames(output);
        if is_previous { frames.previous.as_ref() } else { Some(&frames.current) }
    }

    pub fn store_contents(&self, store: StoreId) -> Option<Contents> {
        named::store_contents(&self.resources, store)
    }

    pub(super) fn passes_of(&self, cadence: Cadence) -> impl Iterator<Item = PassId> + use<> {
        let plan = self.plan().clone();
        (0..plan.passes.len()).map(PassId::from).filter(move |id| plan.passes[*id].cadence == cadence)
    }

    /// Lists the assets that the passes of `cadence` read.
    pub fn assets_of(&self, cadence: Cadence) -> impl Iterator<Item = AssetId> + use<> {
        let plan = self.plan().clone();
        (0..plan.assets.len())
            .map(AssetId::from)
            .filter(move |id| plan.passes.iter().any(|pass| pass.cadence == cadence && pass.has_wire(Wire::Asset(*id))))
    }

    /// Lets `change` write an asset's texture, or replace it.
    pub fn change_asset(
        &mut self,
        id: AssetId,
        change: impl FnOnce(&Gpu, &mut GpuAsset) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let Some(asset) = &mut self.resources.assets[id] else { return Ok(()) };
        let old_texture = asset.texture.id;
        let outcome = change(&self.gpu, asset);
        if asset.texture.id != old_texture {
            for pass in &mut self.passes {
                pass.forget_groups();
            }
        }
        outcome
    }

    /// Brings the per-frame textures that the passes of `cadence` read up to `signals`.
    pub(super) fn paint_per_frame_textures(&mut self, cadence: Cadence, signals: &Signals) {
        let plan = self.plan().clone();
        for id in self.assets_of(cadence) {
            if let TextureSource::PerFrame(kind) = plan.assets[id].source
                && let Some(asset) = &mut self.resources.assets[id]
            {
                self.per_frame_painter.paint(&self.gpu, kind, asset, plan.trail_of(cadence.effect()), signals);
            }
        }
    }

    /// Cuts a pass into parts that are each quick enough for one submission, going by what is known of its pace.
    ///
    /// An instrumented copy of a pass is slower than the pass, so the parts are smaller than a step's.
    pub fn parts_for_side_draw(&self, id: PassId) -> Vec<Part> {
        let pace = self.passes[id].pace;
        if pace.quick_layer_secs().is_some() {
            return vec![Part::Whole];
        }
        let work = Work::of(&self.gpu, &self.resources, id);
        let wanted = pace.next_units(work.safe_units(&self.gpu)) / 2;
        let mut parts = Vec::new();
        let mut units: Range<u32> = 0..0;
        while units.end < work.units {
            units = work.next_units(units.end, wanted);
            parts.push(work.part(units.clone()));
        }
        parts
    }

    /// Returns the time that a step is expected to take, once each of its passes has been timed.
    pub fn expected_secs(&self, cadence: Cadence) -> Option<f64> {
        let pass_secs = |id: PassId| Some(self.passes[id].pace.layer_secs? * f64::from(self.layers(id)));
        self.passes_of(cadence).map(pass_secs).sum()
    }

    /// Returns how many invocations one run of a pass has along each axis, or else how many pixels.
    pub fn invocations(&self, id: PassId) -> [u64; 3] {
        let [width, height] = self.size_px(id);
        match self.plan().passes[id].shader.workgroup() {
            Some(sides) => {
                [0, 1, 2].map(|axis| u64::from(sides[axis]) * u64::from(self.resources.workgroups[id][axis]))
            }
            None => [width, height, 1].map(u64::from),
        }
    }

    /// Returns how many times a step runs the pass: once for each face of its target, or for each repeat.
    pub fn layers(&self, id: PassId) -> u32 {
        match (&self.resources.targets[id], self.plan().passes[id].dispatch()) {
            (Some(target), _) => target.own.current.desc.size[2],
            (None, dispatch) => dispatch.map_or(1, |dispatch| dispatch.repeat),
        }
    }

    /// Has every pass timed again, for when frames have become slow.
    pub fn forget_pace(&mut self) {
        for pass in &mut self.passes {
            pass.pace.layer_secs = None;
        }
    }

    /// Has each pass whose loops can take any time drawn with care, as if it were new.
    pub fn forget_pace_of_guarded_passes(&mut self) {
        for pass in &mut self.passes {
            if pass.stages.iter().any(|stage| stage.loop_report.is_some()) {
                pass.pace.start_over();
            }
        }
    }

    /// This is for when something else has waited for the GPU, as presenting a frame does.
    pub fn note_caught_up(&mut self) {
        self.throttle.reset();
    }
}
