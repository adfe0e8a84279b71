//! Compiles resolved passes in parallel, and finds out which of their textures they really read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;

use super::Request;
use super::memo::Memo;
use super::resolve::{ResolvedPass, ResolvedTexture};
use super::scan::ScannedPass;
use crate::base::diagnostic::Faults;
use crate::project::hosts::Host;
use crate::project::params::aliases;
use crate::project::sketch::settings::Mode;
use crate::project::sketch::{PassName, Sketch};
use crate::shader::names::{self, Feed};
use crate::shader::{Code, Dimension, Options, Provider, Shader, all_errors};

/// This is far more than a pixel can take at any usable frame rate, and is over within a second on a GPU.
const DEFAULT_LOOP_BUDGET: u32 = 1_000_000;

/// Compilers recurse as deep as an expression is long. Stack that is never touched costs only address space.
static COMPILER_THREADS: LazyLock<Option<rayon::ThreadPool>> = LazyLock::new(|| {
    rayon::ThreadPoolBuilder::new().stack_size(256 << 20).thread_name(|_| "compiler".into()).build().ok()
});

/// Runs `job`, and any parallel iterators in it, on threads with room for the deepest shader that is accepted.
pub fn with_deep_stack<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    match &*COMPILER_THREADS {
        Some(pool) => pool.install(job),
        None => job(),
    }
}

/// A pass with its validated shader.
pub struct CompiledPass {
    pub scanned: Arc<ScannedPass>,
    pub code: Code,
    pub shader: Arc<Shader>,
    pub reads: Vec<TextureRead>,
}

/// A texture that a compiled shader uses.
pub struct TextureRead {
    pub name: String,
    /// The shader declares this kind of texture. It is `None` for a channel of which only the size is read.
    pub declared: Option<Dimension>,
    pub texture: ResolvedTexture,
}

/// The shaders of the last load, each kept until its code changes.
#[derive(Default)]
pub struct Compiler(Memo<PassName, Code, Arc<Shader>>);

impl Compiler {
    pub fn compile(
        &mut self,
        passes: Vec<ResolvedPass>,
        sketch: &Sketch,
        request: &Request,
    ) -> Result<Vec<CompiledPass>, Faults> {
        let mut jobs = Vec::new();
        for pass in &passes {
            let code = code_of(pass, sketch, request);
            let known = self.0.get(&pass.scanned.name, |old| *old == code);
            jobs.push(CompileJob { code, known });
        }
        let shaders: Vec<_> = with_deep_stack(|| jobs.par_iter().map(CompileJob::run).collect());

        let mut results = Vec::new();
        for ((pass, job), shader) in passes.into_iter().zip(jobs).zip(shaders) {
            results.push(match shader {
                Ok(shader) => {
                    self.0.put(pass.scanned.name.clone(), job.code.clone(), shader.clone());
                    let reads = reads_of(&shader, &pass.textures);
                    Ok(CompiledPass { scanned: pass.scanned, code: job.code, shader, reads })
                }
                Err(Faults(faults)) => {
                    Err(Faults(faults.into_iter().map(|fault| pass.scanned.with_guess_noted(fault)).collect()))
                }
            });
        }
        Faults::gather(results)
    }

    pub fn sweep(&mut self) {
        self.0.sweep();
    }
}

/// One pass's code, with its shader if that has been compiled before.
struct CompileJob {
    code: Code,
    known: Option<Arc<Shader>>,
}

impl CompileJob {
    fn run(&self) -> Result<Arc<Shader>, Faults> {
        match &self.known {
            Some(shader) => Ok(shader.clone()),
            None => self.code.compile().map(Arc::new).map_err(|first| all_errors(&self.code, first)),
        }
    }
}

fn code_of(pass: &ResolvedPass, sketch: &Sketch, request: &Request) -> Code {
    let scanned = &pass.scanned;
    let dimension_of = |channel| pass.textures.get(channel).map(|texture| texture.dimension).unwrap_or_default();
    let options = Options {
        entry: scanned.entry,
        kernel: scanned.kernel.clone(),
        channels: names::CHANNELS.map(dimension_of),
        points: scanned.settings.mode.map_or(!scanned.has_mesh(), |mode| mode == Mode::Points),
        has_mesh: scanned.has_mesh(),
        wants_depth: scanned.wants_depth(),
        constants: given_constants(scanned, sketch, request),
        loop_budget: sketch.settings.loop_budget.map_or(DEFAULT_LOOP_BUDGET, |budget| budget.0),
        instrument: None,
        controls: own_controls(scanned, sketch, request),
    };
    Code { source: scanned.source.clone(), vertex: scanned.vertex.clone(), options }
}

/// Returns the numbers that the request or `[params]` gives to the overrides that are compiled in.
fn given_constants(pass: &ScannedPass, sketch: &Sketch, request: &Request) -> BTreeMap<String, String> {
    let mut constants = BTreeMap::new();
    for name in &pass.source.outline.constants {
        let saved = sketch.settings.params.get(name).map(|value| value.get_ref().to_string());
        let text = request.assignments.get(name).cloned().or(saved);
        if let Some(number) = text.and_then(|text| text.parse::<f64>().ok()).filter(|number| number.is_finite()) {
            constants.insert(name.clone(), number.to_string());
        }
    }
    constants
}

/// Returns the uniforms that the author means as parameters, although an alias or the host might feed them.
///
/// Other parameters are left out, so that saving their values does not compile the pass again.
fn own_controls(pass: &ScannedPass, sketch: &Sketch, request: &Request) -> BTreeSet<String> {
    let mut controls = BTreeSet::new();
    for name in sketch.settings.parameter_names().chain(request.parameters.iter().map(String::as_str)) {
        let has_further_names = pass.host != Host::Wetpaint || pass.has_mesh();
        let may_be_fed = names::yielding(name).is_some() || has_further_names && names::feed(name).is_none();
        if may_be_fed && pass.uniforms().any(|uniform| !uniform.has_default && uniform.name == aliases::root(name)) {
            controls.insert(name.to_owned());
        }
    }
    for source in pass.sources() {
        controls.extend(aliases::hinted_as_controls(&source.outline.uniforms));
    }
    controls
}

fn reads_of(shader: &Shader, textures: &BTreeMap<String, ResolvedTexture>) -> Vec<TextureRead> {
    let mut reads = Vec::new();
    let mut uniforms = shader.stages().flat_map(|stage| &stage.uniforms);
    if uniforms.any(|uniform| uniform.provider == Provider::Host(Feed::ChannelResolution)) {
        for channel in names::CHANNELS {
            if let Some(texture) = textures.get(channel) {
                reads.push(TextureRead { name: channel.into(), declared: None, texture: texture.clone() });
            }
        }
    }
    for (name, dimension) in shader.textures() {
        let texture = textures.get(name).cloned().unwrap_or_default();
        reads.push(TextureRead { name: name.into(), declared: Some(dimension), texture });
    }
    reads
}
