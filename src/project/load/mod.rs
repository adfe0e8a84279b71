//! Turns a [`Request`] into a [`Program`], with no GPU, no decoder and no process but glslang's.
//!
//! A load runs these stages in order. Each takes plain data from the one before:
//!
//! | Stage | Job | Gives |
//! |---|---|---|
//! | [`scan`] | Adapts a file to its host, and preprocesses it | `ScannedPass` |
//! | [`choose`] | Picks the pass to show | `PassName` |
//! | [`resolve`] | Says what feeds each texture, and follows that to the passes that must run | `ResolvedPass` |
//! | [`compile`] | Compiles those passes in parallel | `CompiledPass` |
//! | [`link`] | Makes stores, assets and wires, and orders the passes | [`Plan`] |
//! | [`effects`] | Runs all of these stages on each effect, and adds its plan to this one | [`Plan`] |
//! | [`listening`] | Says which sound `iBands` and `iBeat` hear | `Listening` |
//! | [`lint`] | Finds the names in `sketch.toml` that match nothing, and lists what was inferred | Messages |
//!
//! These rules hold throughout:
//!
//! - A file is scanned only when a later stage asks for it, so one shader among thousands opens at once.
//! - A [`Loader`] redoes only what changed since its last load, and reads unsaved text from the request. So it can load
//!   on every key press.
//! - Nothing here knows a host's name.

mod choose;
mod compile;
mod effects;
mod link;
mod lint;
mod listening;
pub mod memo;
mod named_files;
mod program;
mod request;
mod resolve;
mod scan;
mod settings_errors;
mod sound;
#[cfg(test)]
mod tests;
mod unread;

use std::path::PathBuf;
use std::sync::Arc;

pub use compile::with_deep_stack;
pub use program::{Program, Voice};
pub use request::{Choice, Request, Role};
pub use scan::{FramedStage, SymbolReader, TextureOrigin};

use crate::base::diagnostic::{Diagnostic, Faults};
use crate::base::files::Files;
use crate::project::params;
use crate::project::plan::{PassId, Plan, TiVec};
use crate::project::sketch::{PassName, Sketch};
use crate::shader::names::HostTexture;
use compile::{CompiledPass, Compiler};
use effects::{Chain, EffectLoader};
use link::LinkedPlan;
use listening::Heard;
use scan::{Catalog, Scanner};
use settings_errors::with_further_errors;
use sound::Playlist;
use unread::UnreadFiles;

/// Loads one sketch again and again, keeping whatever has not changed.
#[derive(Default)]
pub struct Loader {
    files: Files,
    scanner: Scanner,
    compiler: Compiler,
    effects: EffectLoader,
    unread: UnreadFiles,
}

impl Loader {
    pub fn load(&mut self, request: &Request) -> Result<Program, Faults> {
        self.files.begin();
        self.effects.begin();
        self.files.drafts.clone_from(&request.drafts);
        let sketch =
            Sketch::open(&request.place, request.shader.as_deref(), &mut self.files).map_err(with_further_errors)?;
        let mut catalog = Catalog::new(&sketch, request, &mut self.files, &mut self.scanner);
        let program = plan_sketch(&mut catalog, &mut self.compiler, &mut self.effects)?;
        // A load that fails forgets nothing, since mending the fault will need it all again.
        self.scanner.sweep();
        self.compiler.sweep();
        self.effects.sweep();
        Ok(Program { sketch, ..program })
    }

    /// Compiles passes that `program` does not run, and returns their errors as warnings.
    ///
    /// This is apart from [`Self::load`] so that the picture never waits for it. It stops between files once
    /// `is_superseded` returns true.
    pub fn check_unread(
        &mut self,
        request: &Request,
        program: &Program,
        is_superseded: &dyn Fn() -> bool,
    ) -> Vec<Diagnostic> {
        let mut catalog = Catalog::new(&program.sketch, request, &mut self.files, &mut self.scanner);
        let mut warnings = Vec::new();
        for file in self.unread.worth_checking(&mut catalog, program) {
            if is_superseded() {
                break;
            }
            warnings.extend(unread::check(&file, &mut catalog, &mut self.compiler));
        }
        lint::without_repeats(warnings)
    }

    /// Media is read through these files, so that it is found in a preset and counts among the dependencies.
    pub fn files(&mut self) -> &mut Files {
        &mut self.files
    }

    /// Returns the files and folders whose change could alter the outcome of the last load.
    pub fn dependencies(&self) -> Vec<PathBuf> {
        self.files.dependencies().cloned().collect()
    }
}

/// Runs every stage. The program's `sketch` is left empty, since the catalog has borrowed it.
fn plan_sketch(catalog: &mut Catalog, compiler: &mut Compiler, effects: &mut EffectLoader) -> Result<Program, Faults> {
    let sketch = catalog.sketch;
    let request = catalog.request;

    let chain = Chain::of(catalog);
    let output = choose::output(catalog, chain.own_target.as_deref())?;
    let target = output.as_ref().map(|output| output.pass.to_string()).or(chain.own_target);
    let roots = choose::roots(catalog, target.as_deref())?;
    let resolved = resolve::connected(catalog, &roots)?;
    let mut passes = compiler.compile(resolved, sketch, request)?;
    let LinkedPlan { mut plan, mut messages } = link::link(&passes, sketch, request)?;
    plan.duration_secs = sketch.settings.duration.map(|duration| duration.0);
    let mut shown = id_of(&roots[0], &plan);
    let own_output = output.map(|name| output_index(&name.output, &plan, shown)).transpose()?;
    let applied = effects.apply(&chain.effects, catalog, &mut plan, &mut shown)?;
    let shown_output = applied.programs.last().map_or(own_output, |effect| effect.shown_output);

    let mut playlist = Playlist::of(&passes)?;
    let heard = Heard::find(catalog, &plan, &applied.programs);
    for sound in applied.heard.iter().chain(heard.iter().flat_map(|heard| &heard.sound)) {
        playlist.add(sound)?;
    }
    if request.with_sound
        && let Some(soundtrack) = resolve::soundtrack(catalog)?
    {
        playlist.add(&soundtrack)?;
    }
    let wants_microphone = reads_any(&passes, &[HostTexture::Audio, HostTexture::Spectrum]);
    let wants_camera = reads_any(&passes, &[HostTexture::Webcam]);

    // The sound pass is drawn apart from the picture, ahead of time, so it has a plan of its own.
    let mut synth = None;
    if let Some(name) = &playlist.sound_pass {
        let mut resolved = resolve::connected(catalog, std::slice::from_ref(name))?;
        sound::deafen(&mut resolved);
        let sound_passes = compiler.compile(resolved, sketch, request)?;
        let mut linked = link::link(&sound_passes, sketch, request)?;
        linked.plan.duration_secs = plan.duration_secs;
        messages.extend(linked.messages);
        passes.extend(sound_passes);
        synth = Some(Program { shown: id_of(name, &linked.plan), plan: Arc::new(linked.plan), ..Program::default() });
    }

    let sound_plan_passes = synth.iter().flat_map(|synth| &synth.plan.passes);
    let own_passes = plan.passes.iter().filter(|pass| pass.cadence.effect().is_none());
    let mut collected = params::collect(own_passes.chain(sound_plan_passes), applied.params, sketch)?;
    messages.extend(collected.warnings);
    messages.extend(lint::guesses(&passes));
    messages.extend(passes.iter().flat_map(|pass| pass.shader.warnings.iter().cloned()));
    messages.extend(lint::unmatched_names(catalog, &passes, &collected.params));
    if let Some(synth) = &mut synth {
        messages.extend(listening::stop_following(&mut collected.params, &synth.plan, sketch));
        synth.params = collected.params.clone();
    }

    named_files::depend_on_all(catalog, &passes);

    let has_size_in_code = passes.iter().any(|pass| pass.scanned.has_size_in_code);
    let mut program = Program {
        sketch: Sketch::default(),
        effect_sketches: TiVec::new(),
        shown,
        shown_output,
        plan: Arc::new(plan),
        params: collected.params,
        warnings: messages,
        inferences: lint::inferences(&passes),
        voices: playlist.voices,
        synth: synth.map(Arc::new),
        wants_microphone,
        wants_camera,
        compiled_for_px: has_size_in_code.then_some(request.picture_px),
    };
    for effect in applied.programs {
        program.absorb(effect);
    }
    if let Some(heard) = heard {
        let listening = heard.describe(catalog, &mut program);
        Arc::make_mut(&mut program.plan).listening = Some(listening);
    }
    program.warnings = lint::without_repeats(program.warnings);
    program.inferences = lint::without_repeats(program.inferences);
    Ok(program)
}

fn id_of(name: &PassName, plan: &Plan) -> PassId {
    plan.pass_named(&name.to_string()).unwrap_or_default()
}

fn output_index(name: &str, plan: &Plan, pass: PassId) -> Result<usize, Diagnostic> {
    plan.passes[pass].outputs.iter().position(|output| output.name == name).ok_or_else(|| resolve::no_such_output(name))
}

fn reads_any(passes: &[CompiledPass], wanted: &[HostTexture]) -> bool {
    let mut reads = passes.iter().flat_map(|pass| &pass.reads);
    reads.any(|read| read.texture.built_in.is_some_and(|built_in| wanted.contains(&built_in)))
}
