//! Files become a [`Program`]: scanned, wired, compiled and planned, with no GPU. Only what changed is redone.

mod assets;
mod choose;
mod media;
mod memo;
mod request;
mod scan;
mod wiring;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;

pub use request::{Choice, Request};

use crate::diagnostic::{Diagnostic, Faults};
use crate::files::Files;
use crate::graph::{Asset, Draw, Extent, Ground, Pass, Plan, Read, Target, Voice, Wire};
use crate::params::{self, Param};
use crate::shader::{self, Code, Dimension, Entry, Options, Provider, Shader, names};
use crate::sketch::Sketch;
use crate::sketch::settings::{Blend, Clear, Format, Mode, PassSettings};
use assets::{AssetCache, AssetKey};
use media::MediaCache;
use memo::Memo;
use scan::{Scanned, Scanner};
use wiring::{Origin, Wiring};

const MAX_PASSES: usize = 4096;
/// Far more than a pixel can take at any usable frame rate, and over within a second on a GPU.
const DEFAULT_LOOP_BUDGET: u32 = 1_000_000;
const CUBE_SIDE: u32 = 1024;
const DEFAULT_POINT_COUNT: u32 = 1000;

/// Compilers recurse as deep as an expression is long. Untouched stack costs only address space.
static COMPILERS: LazyLock<Option<rayon::ThreadPool>> = LazyLock::new(|| {
    rayon::ThreadPoolBuilder::new().stack_size(256 << 20).thread_name(|_| "compiler".into()).build().ok()
});

/// Runs `job`, and any parallel iterators in it, on threads with room for the deepest shader that is accepted.
pub fn with_deep_stack<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    match &*COMPILERS {
        Some(pool) => pool.install(job),
        None => job(),
    }
}

/// One whole, valid version of a sketch.
#[derive(Debug, Default)]
pub struct Program {
    pub sketch: Sketch,
    pub plan: Arc<Plan>,
    /// The index of the pass to show.
    pub shown: usize,
    pub params: Vec<Param>,
    pub warnings: Vec<Diagnostic>,
    /// What plays.
    pub voices: Vec<Voice>,
    /// The sound pass, which is drawn apart from the picture.
    pub synth: Option<Arc<Program>>,
    /// Whether the microphone, and the camera, would be read if they were on.
    pub wants_microphone: bool,
    pub wants_camera: bool,
}

#[derive(Default)]
pub struct Loader {
    files: Files,
    scanner: Scanner,
    shaders: Memo<String, Code, Arc<Shader>>,
    assets: AssetCache,
    media: MediaCache,
}

impl Loader {
    pub fn load(&mut self, request: &Request) -> Result<Program, Faults> {
        self.files.begin();
        self.files.drafts.clone_from(&request.drafts);
        let sketch = Sketch::open(&request.place, request.shader.as_deref(), &mut self.files)?;
        let Self { files, scanner, shaders, assets, media } = self;
        let (loaded, plan_assets, warnings, voices) = Default::default();
        let mut round = Round {
            request,
            sketch: &sketch,
            files,
            scanner,
            assets,
            media,
            loaded,
            plan_assets,
            warnings,
            voices,
            synth: None,
            is_for_synth: false,
        };
        let roots = round.roots()?;
        let mut program = round.program(&roots, shaders)?;
        if request.with_sound
            && let Some((origin, span)) = round.soundtrack()?
        {
            round.play(&origin, span)?;
        }
        round.is_for_synth = true;
        program.synth = round.synth.clone().map(|name| round.program(&[name], shaders).map(Arc::new)).transpose()?;
        let passes = std::iter::once(&program).chain(program.synth.as_deref()).flat_map(|program| &program.plan.passes);
        program.params = params::collect(passes, &sketch)?;
        (program.warnings, program.voices) = (round.warnings, round.voices);

        self.scanner.sweep();
        self.shaders.sweep();
        self.assets.sweep();
        self.media.sweep();
        Ok(Program { sketch, ..program })
    }

    /// The files and folders whose change could alter the outcome of the last load.
    pub fn dependencies(&self) -> Vec<PathBuf> {
        self.files.dependencies().cloned().collect()
    }
}

/// A pass with its textures wired, ready to compile.
struct Found {
    name: String,
    scanned: Scanned,
    settings: PassSettings,
    loop_budget: u32,
    wirings: BTreeMap<String, Wiring>,
}

impl Found {
    fn code(&self) -> Code {
        let channels =
            names::CHANNELS.map(|channel| self.wirings.get(channel).map(|wiring| wiring.dimension).unwrap_or_default());
        let options = Options {
            entry: self.scanned.entry,
            probe: None,
            loop_budget: self.loop_budget,
            channels,
            points: self.settings.mode.is_none_or(|mode| mode == Mode::Points),
        };
        Code { source: self.scanned.source.clone(), vertex: self.scanned.vertex.clone(), options }
    }

    fn target(&self) -> Target {
        let PassSettings { format, scale, size, start, resize, .. } = self.settings;
        let extent = Extent::from_settings(scale, size);
        let (dimension, usual_format, extent) = match (self.scanned.entry, extent) {
            (Entry::MainCubemap, Some(Extent::Fixed([side, _]))) => {
                (Dimension::Cube, Format::Rgba16f, Extent::Fixed([side; 2]))
            }
            (Entry::MainCubemap, _) => (Dimension::Cube, Format::Rgba16f, Extent::Fixed([CUBE_SIDE; 2])),
            (Entry::MainSound, _) => (Dimension::Flat, Format::Rgba32f, Extent::Fixed(shader::SOUND_BLOCK_PX)),
            _ => (Dimension::Flat, Format::Rgba32f, extent.unwrap_or(Extent::Scaled(1.0))),
        };
        Target {
            dimension,
            format: format.unwrap_or(usual_format),
            extent,
            start: start.map_or([0.0; 4], |color| color.0),
            resize,
        }
    }

    fn draw(&self, shader: &Shader) -> Draw {
        let PassSettings { mode, count, instances, blend, depth, clear, .. } = self.settings;
        let ground = match clear {
            Some(Clear::To(color)) => Ground::Cleared(color.0),
            Some(Clear::Enabled(false)) => Ground::PreviousFrame,
            None if shader.vertex.is_none() && blend == Blend::None => Ground::Untouched,
            _ => Ground::Cleared(self.target().start),
        };
        if shader.vertex.is_none() {
            return Draw { mode: Mode::Triangles, count: 3, instances: 1, blend, depth: false, ground };
        }
        let mode = mode.unwrap_or(if shader.sized_points { Mode::Points } else { Mode::Triangles });
        let usual_count = match mode {
            _ if shader.covers_target => 3,
            Mode::Points => DEFAULT_POINT_COUNT,
            _ => 6,
        };
        Draw {
            mode,
            count: count.map_or(usual_count, |count| count.0),
            instances: instances.map_or(1, |count| count.0),
            blend,
            depth,
            ground,
        }
    }
}

fn compile(found: &[Found], memo: &mut Memo<String, Code, Arc<Shader>>) -> Result<Vec<Arc<Shader>>, Faults> {
    let known: Vec<Option<Arc<Shader>>> =
        found.iter().map(|pass| memo.get(&pass.name, |old| *old == pass.code())).collect();
    let compile_one = |(pass, known): (&Found, Option<Arc<Shader>>)| match known {
        Some(shader) => Ok(shader),
        None => pass.code().compile().map(Arc::new),
    };
    let results: Vec<Result<Arc<Shader>, Diagnostic>> =
        with_deep_stack(|| found.par_iter().zip(known).map(compile_one).collect());
    Faults::gather(
        found
            .iter()
            .zip(results)
            .map(|(pass, result)| result.map(|shader| memo.put(pass.name.clone(), pass.code(), shader))),
    )
}

/// The state of one load.
struct Round<'a> {
    request: &'a Request,
    sketch: &'a Sketch,
    files: &'a mut Files,
    scanner: &'a mut Scanner,
    assets: &'a mut AssetCache,
    media: &'a mut MediaCache,
    loaded: HashMap<AssetKey, Wire>,
    plan_assets: Vec<Asset>,
    warnings: Vec<Diagnostic>,
    voices: Vec<Voice>,
    /// The sound pass that is among the voices, and whether it is what is being loaded now.
    synth: Option<String>,
    is_for_synth: bool,
}

impl Round<'_> {
    /// Compiles and plans `roots`, with what they read. The first is the one to show.
    fn program(&mut self, roots: &[String], shaders: &mut Memo<String, Code, Arc<Shader>>) -> Result<Program, Faults> {
        let (mut found, settings) = (self.connected(roots)?, &self.sketch.settings);
        let rank = |name: &str| settings.order.iter().position(|listed| listed.get_ref() == name);
        found.sort_by_cached_key(|pass| rank(&pass.name).unwrap_or(settings.order.len()));
        let compiled = compile(&found, shaders)?;
        let indices: HashMap<&str, usize> =
            found.iter().enumerate().map(|(index, pass)| (pass.name.as_str(), index)).collect();
        let passes =
            Faults::gather(found.iter().zip(compiled).map(|(pass, shader)| self.describe(pass, shader, &indices)))?;
        let listed = found.iter().filter(|pass| rank(&pass.name).is_some()).count();
        let (assets, loaded) = (std::mem::take(&mut self.plan_assets), std::mem::take(&mut self.loaded));
        let plan = Plan::new(passes, listed, assets, settings.rate.map(|rate| rate.0), settings.trail);
        Ok(Program {
            shown: plan.passes.iter().position(|pass| pass.name == roots[0]).unwrap_or_default(),
            params: params::collect(&plan.passes, self.sketch)?,
            plan: Arc::new(plan),
            wants_microphone: loaded.keys().any(|(origin, ..)| matches!(origin, Origin::Audio(_))),
            wants_camera: loaded.keys().any(|(origin, ..)| *origin == Origin::Webcam),
            ..Program::default()
        })
    }

    fn scan(&mut self, name: &str) -> Result<Option<Scanned>, Diagnostic> {
        self.scanner.pass(self.sketch, name, self.files)
    }

    fn warn(&mut self, warning: Diagnostic) {
        if !self.warnings.iter().any(|known| known.message == warning.message) {
            self.warnings.push(warning);
        }
    }

    /// `roots` and every pass that they declare a texture for, near or far, by name.
    fn connected(&mut self, roots: &[String]) -> Result<Vec<Found>, Faults> {
        let mut results: BTreeMap<String, Result<Found, Diagnostic>> = BTreeMap::new();
        let mut waiting = roots.to_vec();
        while let Some(name) = waiting.pop() {
            if results.contains_key(&name) {
                continue;
            }
            if results.len() == MAX_PASSES {
                return Err(Diagnostic::error(format!("a sketch may have {MAX_PASSES} passes at most")).into());
            }
            let result = self.find(&name);
            for wiring in result.iter().flat_map(|pass| pass.wirings.values()) {
                if let Origin::Pass(writer) = &wiring.origin {
                    waiting.push(writer.clone());
                }
            }
            results.insert(name, result);
        }
        Faults::gather(results.into_values())
    }

    fn find(&mut self, name: &str) -> Result<Found, Diagnostic> {
        let scanned = self.scan(name)?.ok_or_else(|| Diagnostic::error(format!("there is no pass named `{name}`")))?;
        let settings = self.sketch.settings.pass.get(name).cloned().unwrap_or_default();
        let is_wired = |channel: &&str| {
            settings.inputs.contains_key(*channel) || self.sketch.settings.inputs.contains_key(*channel)
        };
        let channels: Vec<&str> = names::CHANNELS.into_iter().filter(is_wired).collect();
        let mut wirings = BTreeMap::new();
        for (texture, span) in scanned
            .textures()
            .map(|(name, span)| (name.as_str(), Some(span)))
            .chain(channels.into_iter().map(|channel| (channel, None)))
        {
            if !wirings.contains_key(texture) {
                wirings.insert(texture.to_owned(), self.wire(name, texture, span)?);
            }
        }
        let loop_budget = self.sketch.settings.loop_budget.map_or(DEFAULT_LOOP_BUDGET, |budget| budget.0);
        Ok(Found { name: name.into(), loop_budget, scanned, settings, wirings })
    }

    fn describe(
        &mut self,
        pass: &Found,
        shader: Arc<Shader>,
        indices: &HashMap<&str, usize>,
    ) -> Result<Pass, Diagnostic> {
        let is_sizes = |uniform: &shader::Uniform| uniform.provider == Provider::Host(names::Feed::ChannelResolution);
        let asks_sizes = shader.stages().flat_map(|stage| &stage.uniforms).any(is_sizes);
        let measured = names::CHANNELS.into_iter().filter(|channel| asks_sizes && pass.wirings.contains_key(*channel));
        let mut reads = BTreeMap::new();
        for (texture, declared) in
            shader.textures().map(|(name, dimension)| (name, Some(dimension))).chain(measured.map(|name| (name, None)))
        {
            let wiring = match pass.wirings.get(texture) {
                Some(wiring) => wiring.clone(),
                None => self.wire(&pass.name, texture, None)?,
            };
            let wire = match &wiring.origin {
                Origin::Unwired => {
                    self.warn(self.unwired(&pass.name, texture, wiring.span.clone()));
                    Wire::Nothing
                }
                _ if declared.is_some_and(|declared| declared != wiring.dimension) => {
                    let is = match wiring.dimension {
                        Dimension::Flat => "a 2D texture",
                        Dimension::Cube => "a cube map",
                        Dimension::Volume => "a volume",
                    };
                    return Err(Diagnostic::error(format!(
                        "`{texture}` is {is}, but `{}` declares another type",
                        pass.name
                    ))
                    .at(wiring.span));
                }
                Origin::Pass(writer) => indices.get(writer.as_str()).map_or(Wire::Nothing, |index| Wire::Pass(*index)),
                Origin::Trail => Wire::Trail,
                Origin::Keyboard => Wire::Keyboard,
                _ => self.asset_wire(&wiring)?,
            };
            reads.insert(texture.to_owned(), Read { wire, sampling: wiring.sampling });
        }
        Ok(Pass {
            name: pass.name.clone(),
            code: pass.code(),
            target: pass.target(),
            draw: pass.draw(&shader),
            shader,
            reads,
        })
    }

    fn asset_wire(&mut self, wiring: &Wiring) -> Result<Wire, Diagnostic> {
        if let Some(wire) = self.loaded.get(&wiring.asset_key()) {
            return Ok(*wire);
        }
        let asset = self.asset(wiring)?;
        let wire = if asset.is_some() { Wire::Asset(self.plan_assets.len()) } else { Wire::Nothing };
        self.plan_assets.extend(asset);
        self.loaded.insert(wiring.asset_key(), wire);
        Ok(wire)
    }
}
