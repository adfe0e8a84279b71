//! Loads a sketch's effects, each as a sketch of its own, and joins them to its program.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::compile::Compiler;
use super::resolve;
use super::scan::{Catalog, Scanner};
use super::sound::Sound;
use super::{Choice, Program, Request, Role, plan_sketch};
use crate::base::diagnostic::{Diagnostic, Faults, Span};
use crate::base::files::{named_from, tidy};
use crate::project::params::Param;
use crate::project::plan::{PassId, Plan, SoundSource, TextureSource, scoped_name};
use crate::project::sketch::settings::{EffectSettings, effect_names};
use crate::project::sketch::{PassName, Place, Sketch, presets};

/// This counts the effects of effects too, which could otherwise double at every level.
const MAX_EFFECTS: usize = 64;

/// An effect that is to run.
pub struct ChosenEffect {
    name: String,
    source: String,
    /// A path in `source` starts here.
    folder: PathBuf,
    /// This is the entry in `sketch.toml`, unless the request asks for the effect.
    span: Option<Span>,
    /// The request asks to show this pass of the effect.
    target: Option<String>,
}

/// The effects that one sketch's picture goes through, and the pass of its own that is asked for, if any.
pub struct Chain {
    pub own_target: Option<String>,
    pub effects: Vec<ChosenEffect>,
}

impl Chain {
    /// A target ends the chain, since nothing after it would be seen.
    pub fn of(catalog: &mut Catalog) -> Self {
        let mut effects = listed_effects(catalog.sketch, catalog.request);
        let Some(target) = catalog.request.target.clone() else { return Self { own_target: None, effects } };
        if let Some((name, pass)) = target.split_once('/')
            && let Some(place) = effects.iter().position(|effect| effect.name == name)
            && !matches!(catalog.pass(&PassName::parse(&target)), Ok(Some(_)))
        {
            effects.truncate(place + 1);
            effects[place].target = Some(pass.into());
            return Self { own_target: None, effects };
        }
        Self { own_target: Some(target), effects: Vec::new() }
    }
}

/// Lists the effects of `sketch.toml` that are not bypassed, and then those of the request.
fn listed_effects(sketch: &Sketch, request: &Request) -> Vec<ChosenEffect> {
    let mut entries = Vec::new();
    for written in &sketch.settings.effects {
        entries.push((written.get_ref().clone(), sketch.folder.clone(), sketch.span_of(written)));
    }
    for source in &request.effects {
        entries.push((EffectSettings::new(source), PathBuf::new(), None));
    }
    let names = effect_names(entries.iter().map(|(settings, ..)| settings));
    let mut effects = Vec::new();
    for (name, (settings, folder, span)) in names.into_iter().zip(entries) {
        if !settings.bypass {
            effects.push(ChosenEffect { name, source: settings.source, folder, span, target: None });
        }
    }
    effects
}

/// Says where the effect `source` is, for a sketch in `folder`. The sketch's own folder of that name wins over a preset.
fn place_of_effect(source: &str, folder: &Path) -> Result<Place, Diagnostic> {
    let path = tidy(&named_from(folder, source)?);
    let on_disk = Path::new(".").join(&path);
    if is_path(source) && !on_disk.exists() {
        return Err(Diagnostic::cannot("open the effect", &path, "there is no such file or folder"));
    }
    if is_path(source) || on_disk.is_dir() && !source.is_empty() {
        return Ok(Place::Path(path));
    }
    match presets::find(source) {
        Ok(preset) => Ok(Place::Preset(preset.name().into())),
        Err(_) => Err(Diagnostic::error(format!("there is no preset or folder named `{source}`"))
            .suggest(source, presets::all().map(|preset| preset.name()))),
    }
}

/// Returns whether `source` cannot be a preset's name.
fn is_path(source: &str) -> bool {
    source.contains(['/', '\\', '.'])
}

/// What the effects of one sketch add to it, besides their part of the plan.
#[derive(Default)]
pub struct AppliedEffects {
    /// Each has its full name, and what the effect's own `sketch.toml` says as its default.
    pub params: Vec<Param>,
    pub programs: Vec<Program>,
    /// This is the sketch's own sound, if an effect hears it.
    pub heard: Option<Sound>,
}

/// What scanning and compiling keep of one effect.
#[derive(Default)]
struct EffectCache {
    scanner: Scanner,
    compiler: Compiler,
    is_used: bool,
}

/// Loads effects again and again, keeping whatever has not changed.
#[derive(Default)]
pub struct EffectLoader {
    caches: HashMap<PathBuf, EffectCache>,
    /// These effects are being loaded, each for the one before it.
    open: Vec<PathBuf>,
    count: usize,
}

impl EffectLoader {
    pub fn begin(&mut self) {
        self.count = 0;
    }

    /// Forgets whatever was not used since the last sweep.
    pub fn sweep(&mut self) {
        self.caches.retain(|_, cache| std::mem::take(&mut cache.is_used));
        for cache in self.caches.values_mut() {
            cache.scanner.sweep();
            cache.compiler.sweep();
        }
    }

    /// Adds each of `effects` to `plan`, and moves `shown` on to the last one's picture.
    pub fn apply(
        &mut self,
        effects: &[ChosenEffect],
        catalog: &mut Catalog,
        plan: &mut Plan,
        shown: &mut PassId,
    ) -> Result<AppliedEffects, Faults> {
        let mut applied = AppliedEffects::default();
        if effects.is_empty() {
            return Ok(applied);
        }
        let (hears, sound) = resolve::what_is_heard(catalog);
        let outcomes = effects.iter().map(|effect| self.load(effect, catalog, hears.clone()));
        let programs = Faults::gather(outcomes)?;

        for (effect, mut program) in effects.iter().zip(programs) {
            let Some(picture) = plan.picture_of(*shown) else {
                let message = format!("`{}` has no flat picture to give to an effect", plan.passes[*shown].name);
                return Err(Diagnostic::error(message).at(effect.span.clone()).into());
            };
            if !program.plan.has_source(&TextureSource::Outside) && effect.target.is_none() {
                let message = format!("`{}` does not read `iChannel0`, so it hides the picture before it", effect.name);
                program.warnings.push(Diagnostic::warning(message).at(effect.span.clone()));
            }
            if program.sketch.in_memory.is_none() && presets::find(&effect.source).is_ok() {
                let message = format!("the effect `{}` is the folder of that name, and not the preset", effect.source);
                program.inferences.push(Diagnostic::note_only(message).at(effect.span.clone()));
            }
            refuse_taken_names(effect, &program.plan, plan)?;
            *shown = plan.add_effect(&effect.name, &program.plan, program.shown, picture);
            applied.params.extend(program.params.iter().map(|param| inherited(&effect.name, param)));
            let listens =
                |source: &TextureSource| matches!(source, TextureSource::Audio { sound, .. } if *sound == hears);
            if program.plan.assets.iter().any(|asset| listens(&asset.source)) {
                applied.heard.clone_from(&sound);
            }
            applied.programs.push(program);
        }
        Ok(applied)
    }

    fn load(
        &mut self,
        effect: &ChosenEffect,
        user: &mut Catalog,
        hears: Option<SoundSource>,
    ) -> Result<Program, Faults> {
        // A missing folder may be made later, and the sketch is then loaded again.
        if is_path(&effect.source)
            && let Ok(path) = named_from(&effect.folder, &effect.source)
        {
            user.files.exists(&path);
        }
        let place = place_of_effect(&effect.source, &effect.folder).map_err(|fault| fault.at(effect.span.clone()))?;
        let request = request_for(effect, place, user, hears);
        self.load_request(&request, user).map_err(|Faults(faults)| {
            let with_origin = |fault: Diagnostic| match &effect.span {
                Some(span) => fault.label(span.clone(), format!("in the effect `{}`", effect.name)),
                None => fault.note(format!("this is in the effect `{}`", effect.name)),
            };
            Faults(faults.into_iter().map(with_origin).collect())
        })
    }

    fn load_request(&mut self, request: &Request, user: &mut Catalog) -> Result<Program, Faults> {
        self.count += 1;
        if self.count > MAX_EFFECTS {
            return Err(Diagnostic::error(format!("a sketch may have {MAX_EFFECTS} effects at most")).into());
        }
        let mut sketch = Sketch::open_as_effect(&request.place, user.files)?;
        if sketch.opened_pass.is_some() && sketch.folder == user.sketch.folder {
            sketch.keep_only_pass_settings();
        }
        let identity = match &request.place {
            Place::Path(path) => Path::new(".").join(path).canonicalize().unwrap_or_else(|_| path.clone()),
            Place::Preset(_) => sketch.folder.clone(),
        };
        if self.open.contains(&identity) {
            return Err(Diagnostic::error(format!("`{}` is among its own effects", sketch.title)).into());
        }

        let mut cache = self.caches.remove(&identity).unwrap_or_default();
        cache.is_used = true;
        self.open.push(identity.clone());
        let mut catalog = Catalog::new(&sketch, request, user.files, &mut cache.scanner);
        let outcome = plan_sketch(&mut catalog, &mut cache.compiler, self);
        self.open.pop();
        self.caches.insert(identity, cache);

        let program = outcome?;
        if program.synth.is_some() {
            return Err(Diagnostic::error("an effect cannot play a sound pass").into());
        }
        Ok(Program { sketch, ..program })
    }
}

/// An effect is read with the devices, the folders and the unsaved text of the sketch that uses it, and no more.
fn request_for(effect: &ChosenEffect, place: Place, user: &Catalog, hears: Option<SoundSource>) -> Request {
    let outer = user.request;
    let prefix = scoped_name(&effect.name, "");
    let set_by_user = outer.parameters.iter().map(String::as_str).chain(user.sketch.settings.parameter_names());
    Request {
        role: Role::Effect { hears },
        target: effect.target.clone(),
        choice: if outer.choice == Choice::Newest { Choice::Newest } else { Choice::Only },
        parameters: set_by_user.filter_map(|name| name.strip_prefix(&prefix)).map(str::to_owned).collect(),
        media: outer.media.clone(),
        stand_ins: outer.stand_ins,
        includes: outer.includes.clone(),
        picture_px: outer.picture_px,
        microphone: outer.microphone,
        camera: outer.camera.clone(),
        drafts: outer.drafts.clone(),
        ..Request::new(place)
    }
}

fn inherited(effect: &str, param: &Param) -> Param {
    Param {
        name: scoped_name(effect, &param.name),
        default: param.resting_value(None).to_vec(),
        saved: None,
        looks: Default::default(),
        ..param.clone()
    }
}

/// A file's further passes are named `file/part` too, and targets are kept by name.
fn refuse_taken_names(effect: &ChosenEffect, added: &Plan, plan: &Plan) -> Result<(), Diagnostic> {
    let passes = added.passes.iter().map(|pass| &pass.name);
    for name in passes.chain(added.stores.iter().map(|store| &store.name)) {
        let name = scoped_name(&effect.name, name);
        if plan.pass_named(&name).is_some() || plan.stores.iter().any(|store| store.name == name) {
            return Err(Diagnostic::error(format!("the sketch and its effect both have a `{name}`"))
                .at(effect.span.clone())
                .note(format!("give the effect another name: {{ source = \"{}\", name = \"NAME\" }}", effect.source)));
        }
    }
    Ok(())
}
