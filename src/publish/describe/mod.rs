//! Turns a plan and its opened media into a manifest.
//!
//! [`resources`] gives an index to each texture and buffer as the [`passes`] ask for it, so nothing unread is carried.

mod params;
mod passes;
mod pictures;
mod raster;
mod resources;
mod sounds;
mod stages;
mod words;

pub use pictures::encode_jpeg;

use super::bundle::{Cargo, Feature, Package};
use super::manifest::{CadenceEntry, ListeningEntry, Manifest};
use super::{PublishJob, Subject, cannot_carry};
use crate::base::diagnostic::Faults;
use crate::media::sources::{OpenMedia, OpenTexture};
use crate::project::load::Program;
use crate::project::params::Params;
use crate::project::plan::{AssetId, Listening, Pass, Plan, TiVec};
use crate::runtime::render::BLIT_WGSL;
use resources::ResourceList;

/// This is the frame rate of a default export.
const USUAL_FPS: f64 = 60.0;

/// The API that draws a plan.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Api {
    WebGl,
    WebGpu,
}

/// This is one plan that is being described: the sketch's, or its sound pass's.
#[derive(Clone, Copy)]
struct Scene<'a> {
    program: &'a Program,
    media: &'a OpenMedia,
    textures: &'a TiVec<AssetId, OpenTexture>,
    params: &'a Params,
    api: Api,
    /// The picture always has this size.
    size_px: Option<[u32; 2]>,
    /// The picture is shown on a canvas, and not read back.
    is_shown: bool,
}

impl<'a> Scene<'a> {
    fn plan(&self) -> &'a Plan {
        &self.program.plan
    }
}

pub fn package(Subject { opened, params, .. }: Subject, job: &PublishJob) -> Result<Package, Faults> {
    let program = &opened.program;
    if program.wants_camera {
        let remedy =
            "give its texture a picture with `--texture`; a module's `input` can then put a camera in its place";
        return Err(cannot_carry("the camera").note(remedy).into());
    }
    let computes = !program.plan.stores.is_empty() || program.plan.passes.iter().any(|pass| pass.dispatch().is_some());
    let scene = Scene {
        program,
        media: &opened.media,
        textures: &opened.media.textures,
        params,
        api: if computes { Api::WebGpu } else { Api::WebGl },
        size_px: job.size_px.or(program.sketch.settings.canvas_px()).or(program.compiled_for_px),
        is_shown: true,
    };
    let mut cargo = Cargo::default();
    let mut manifest = describe(scene, &mut cargo)?;
    if job.has_controls {
        cargo.features.insert(Feature::Controls);
    } else {
        for param in &mut manifest.params {
            param.help.clear();
        }
    }
    Ok(Package { manifest, cargo })
}

fn describe(scene: Scene, cargo: &mut Cargo) -> Result<Manifest, Faults> {
    let plan = scene.plan();
    cargo.features.insert(if scene.api == Api::WebGpu { Feature::WebGpu } else { Feature::WebGl });
    let params = params::entries(scene.params, cargo);
    let mut resources = ResourceList::new(scene, cargo);
    let mut cadences = Vec::new();
    for cadence in plan.cadences() {
        let ids = plan.passes.keys().filter(|id| plan.passes[*id].cadence == cadence);
        let passes = Faults::gather(ids.map(|id| passes::describe(id, &mut resources)))?;
        let rate = if cadence.is_simulated() { plan.rate_of(cadence.effect()) } else { None };
        cadences.push(CadenceEntry { rate, passes, followed: resources.take_followed() });
    }
    let shown = resources.picture()?;
    let voices = Faults::gather(scene.program.voices.iter().map(|voice| resources.sound(&voice.source)))?;
    let listening = plan.listening.as_ref().map(|listening| music(listening, &mut resources)).transpose()?;

    let steps_on_each_frame = |pass: &Pass| !pass.cadence.is_simulated() && (pass.has_feedback || pass.writes_stores());
    Ok(Manifest {
        size: scene.size_px,
        duration: plan.duration_secs,
        most_fps: plan.passes.iter().any(steps_on_each_frame).then_some(USUAL_FPS),
        cadences,
        shown,
        params,
        looks: params::looks(scene.params, &scene.program.sketch.settings),
        look: scene.params.look.clone(),
        voices,
        listening,
        blit: (scene.api == Api::WebGpu).then_some(BLIT_WGSL),
        resources: resources.entries,
        sounds: resources.sounds,
    })
}

fn music(listening: &Listening, resources: &mut ResourceList) -> Result<ListeningEntry, Faults> {
    resources.cargo.features.extend([Feature::Sound, Feature::Analysis, Feature::Music]);
    let sound = listening.sound.as_ref().map(|source| resources.sound(source)).transpose()?;
    Ok(ListeningEntry { sound, bpm: listening.bpm, counts_beats: listening.counts_beats })
}
