//! Files become a [`Program`]: scanned, wired, compiled and planned, with no GPU. Only what changed is redone.

mod assets;
mod choose;
mod describe;
mod media;
pub mod memo;
mod passes;
mod request;
mod scan;
mod storage;
mod wiring;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;

pub use request::{Choice, Request};

use crate::base::diagnostic::{Diagnostic, Faults, Span};
use crate::base::files::Files;
use crate::project::params::{self, Param};
use crate::project::plan::{Asset, AssetId, PassId, Plan, SoundSource, TiVec, Wire};
use crate::project::sketch::{Sketch, file_of};
use crate::shader::{Code, Shader, names};
use assets::AssetKey;
use memo::Memo;
use passes::Found;
use scan::{Family, Scanned, Scanner};
use wiring::Origin;

const MAX_PASSES: usize = 4096;
/// Far more than a pixel can take at any usable frame rate, and over within a second on a GPU.
const DEFAULT_LOOP_BUDGET: u32 = 1_000_000;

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

/// A voice is a sound that the sketch plays.
#[derive(Debug)]
pub struct Voice {
    pub source: SoundSource,
    /// A fault in opening it points here.
    pub span: Option<Span>,
}

/// One whole, valid version of a sketch.
#[derive(Debug, Default)]
pub struct Program {
    pub sketch: Sketch,
    pub plan: Arc<Plan>,
    /// This pass is the picture.
    pub shown: PassId,
    pub params: Vec<Param>,
    pub warnings: Vec<Diagnostic>,
    /// What plays.
    pub voices: Vec<Voice>,
    /// The sound pass, which is drawn apart from the picture.
    pub synth: Option<Arc<Program>>,
    /// Whether the microphone, and the camera, would be read if they were on.
    pub wants_microphone: bool,
    pub wants_camera: bool,
    /// The picture's size, if that is written into its code.
    pub compiled_for_px: Option<[u32; 2]>,
}

#[derive(Default)]
pub struct Loader {
    files: Files,
    scanner: Scanner,
    shaders: Memo<String, Code, Arc<Shader>>,
}

impl Loader {
    pub fn load(&mut self, request: &Request) -> Result<Program, Faults> {
        self.files.begin();
        self.files.drafts.clone_from(&request.drafts);
        let sketch = Sketch::open(&request.place, request.shader.as_deref(), &mut self.files)?;
        let Self { files, scanner, shaders } = self;
        let (families, loaded, plan_assets, warnings, voices) = Default::default();
        let mut round = Round {
            request,
            sketch: &sketch,
            files,
            scanner,
            families,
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
        Ok(Program { sketch, ..program })
    }

    /// Media is read through these files, so that it is found in a preset and counts among the dependencies.
    pub fn files(&mut self) -> &mut Files {
        &mut self.files
    }

    /// The files and folders whose change could alter the outcome of the last load.
    pub fn dependencies(&self) -> Vec<PathBuf> {
        self.files.dependencies().cloned().collect()
    }
}

fn compile(found: &[Found], memo: &mut Memo<String, Code, Arc<Shader>>) -> Result<Vec<Arc<Shader>>, Faults> {
    let known: Vec<Option<Arc<Shader>>> =
        found.iter().map(|pass| memo.get(pass.name(), |old| *old == pass.code())).collect();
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
            .map(|(pass, result)| result.map(|shader| memo.put(pass.name().clone(), pass.code(), shader))),
    )
}

/// The state of one load.
struct Round<'a> {
    request: &'a Request,
    sketch: &'a Sketch,
    files: &'a mut Files,
    scanner: &'a mut Scanner,
    families: HashMap<String, Result<Option<Arc<Family>>, Diagnostic>>,
    loaded: HashMap<AssetKey, Wire>,
    plan_assets: TiVec<AssetId, Asset>,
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
        let rank = |pass: &Found| settings.order.iter().position(|listed| listed.get_ref() == file_of(pass.name()));
        found.sort_by_cached_key(|pass| rank(pass).unwrap_or(settings.order.len()));
        let compiled = compile(&found, shaders)?;
        let (passes, stores) = self.describe(&found, compiled)?;
        let keep_order = |a: PassId, b: PassId| {
            let (a, b) = (usize::from(a), usize::from(b));
            file_of(found[a].name()) == file_of(found[b].name()) || rank(&found[a]).and(rank(&found[b])).is_some()
        };
        let (assets, loaded) = (std::mem::take(&mut self.plan_assets), std::mem::take(&mut self.loaded));
        let plan = Plan::new(passes, keep_order, assets, stores, settings.rate.map(|rate| rate.0), settings.trail);
        let uses_size = found
            .iter()
            .any(|pass| self.family(file_of(pass.name())).is_ok_and(|it| it.is_some_and(|family| family.uses_size)));
        Ok(Program {
            compiled_for_px: uses_size.then_some(self.request.picture_px),
            shown: plan.pass_named(&roots[0]).unwrap_or_default(),
            params: params::collect(&plan.passes, self.sketch)?,
            plan: Arc::new(plan),
            wants_microphone: loaded.keys().any(|(origin, ..)| matches!(origin, Origin::Audio(_))),
            wants_camera: loaded.keys().any(|(origin, ..)| *origin == Origin::Webcam),
            ..Program::default()
        })
    }

    fn family(&mut self, file: &str) -> Result<Option<Arc<Family>>, Diagnostic> {
        let scan = || Ok(self.scanner.family(self.sketch, self.request, file, self.files)?.map(Arc::new));
        self.families.entry(file.into()).or_insert_with(scan).clone()
    }

    /// The pass called `name`; nothing if there is no such file, or only a library.
    fn scan(&mut self, name: &str) -> Result<Option<Scanned>, Diagnostic> {
        Ok(self.family(file_of(name))?.and_then(|family| family.passes.iter().find(|pass| pass.name == name).cloned()))
    }

    fn warn(&mut self, warning: Diagnostic) {
        if !self.warnings.iter().any(|known| known.message == warning.message) {
            self.warnings.push(warning);
        }
    }

    /// The passes of the files of `roots`, and of every file that those depend on, near or far. They come by file name.
    fn connected(&mut self, roots: &[String]) -> Result<Vec<Found>, Faults> {
        let mut results: BTreeMap<String, Result<Vec<Found>, Diagnostic>> = BTreeMap::new();
        let (mut waiting, mut count) = (roots.to_vec(), 0);
        while let Some(name) = waiting.pop() {
            if results.contains_key(file_of(&name)) {
                continue;
            }
            let find_all = |round: &mut Self, waiting: &mut Vec<String>| -> Result<Vec<Found>, Diagnostic> {
                let family = round
                    .family(file_of(&name))?
                    .ok_or_else(|| Diagnostic::error(format!("there is no pass named `{name}`")))?;
                family.passes.iter().map(|pass| round.find(pass.clone(), waiting)).collect()
            };
            let result = find_all(self, &mut waiting);
            count += result.as_ref().map_or(1, Vec::len);
            if count > MAX_PASSES {
                return Err(Diagnostic::error(format!("a sketch may have {MAX_PASSES} passes at most")).into());
            }
            results.insert(file_of(&name).into(), result);
        }
        Ok(Faults::gather(results.into_values())?.into_iter().flatten().collect())
    }

    /// Wires a pass, and adds to `needed` the passes that it depends on.
    fn find(&mut self, scanned: Scanned, needed: &mut Vec<String>) -> Result<Found, Diagnostic> {
        let sketch = self.sketch;
        let channels = names::CHANNELS.into_iter().filter(|channel| sketch.input(&scanned.name, channel).is_some());
        let mut wirings = BTreeMap::new();
        for (texture, span) in scanned
            .textures()
            .map(|(name, span)| (name.as_str(), Some(span)))
            .chain(channels.map(|channel| (channel, None)))
        {
            if !wirings.contains_key(texture) {
                let wiring = self.wire(&scanned, texture, span)?;
                needed.extend(self.makers_of(&wiring.origin)?);
                wirings.insert(texture.to_owned(), wiring);
            }
        }
        for (store, _) in scanned.stores() {
            needed.extend(self.writers_of(store)?);
        }
        let loop_budget = sketch.settings.loop_budget.map_or(DEFAULT_LOOP_BUDGET, |budget| budget.0);
        Ok(Found { scanned, loop_budget, wirings })
    }

    fn makers_of(&mut self, origin: &Origin) -> Result<Vec<String>, Diagnostic> {
        match origin {
            Origin::Pass(writer) => Ok(vec![writer.clone()]),
            Origin::Store(store) => self.writers_of(store),
            _ => Ok(Vec::new()),
        }
    }
}
