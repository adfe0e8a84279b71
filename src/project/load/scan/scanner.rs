//! Scans one shader file: picks its host, has that adapt it, and preprocesses each of its passes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::guess::GuessCache;
use super::sources::SourceCache;
use super::{ScannedFile, ScannedPass, ScannedStore, no_entry_point};
use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::base::files::Files;
use crate::project::hosts::{AdaptedFile, AdaptedPass, Context, Guess, Host, HostSource};
use crate::project::load::Request;
use crate::project::load::memo::{Memo, Same};
use crate::project::sketch::settings::{Count, PassSettings};
use crate::project::sketch::{PassName, Sketch, StoreName, no_such_pass};
use crate::shader::{Dispatching, Entry, Language, Source};

/// A file that writes a storage texture has one of these in its text, unless its includes do all the work.
const STORE_MARKS: [&str; 6] = ["texture_storage", "image2D", "image3D", "imageStore", "@compute", "local_size"];

/// What scanning keeps from one load to the next.
#[derive(Default)]
pub struct Scanner {
    sources: SourceCache,
    guesses: GuessCache,
    store_marks: Memo<PathBuf, Same<SourceFile>, bool>,
    /// These files have been passes. One that loses its entry point is half typed, and has not become a library.
    had_entry: BTreeSet<PathBuf>,
}

/// One file, as its host has adapted it.
struct HostedFile {
    host: Host,
    guess: Option<Guess>,
    adapted: AdaptedFile,
}

/// One way into a preprocessed source, which becomes one pass.
struct EntryPoint {
    name: PassName,
    entry: Entry,
    kernel: Option<String>,
    host_settings: PassSettings,
}

impl Scanner {
    pub fn sweep(&mut self) {
        self.sources.sweep();
        self.guesses.sweep();
        self.store_marks.sweep();
    }

    /// Returns whether the text of `file` suggests that it has to do with storage textures. This is far quicker than scanning it.
    pub fn has_store_marks(&mut self, file: &Arc<SourceFile>) -> bool {
        let search = || STORE_MARKS.iter().any(|mark| file.text.contains(mark));
        self.store_marks.get_or_insert(file.path.clone(), Same(file.clone()), search)
    }

    /// Returns the passes of the file called `stem`, or `None` if there is no such file or only a library.
    pub fn scan(
        &mut self,
        stem: &str,
        sketch: &Sketch,
        request: &Request,
        files: &mut Files,
    ) -> Result<Option<ScannedFile>, Diagnostic> {
        let mut found: Option<(&Path, ScannedFile)> = None;
        for path in sketch.shaders.get(stem).into_iter().flatten() {
            let file = files.text(path)?;
            let mut context = Context { sketch, stem, file: &file, files, picture_px: request.picture_px };
            let Some(passes) = self.scan_one(&mut context, request)? else { continue };
            if let Some((other, _)) = found {
                let message = format!("{} and {} would both draw `{stem}`", other.display(), path.display());
                return Err(Diagnostic::error(message).note("rename one of them"));
            }
            found = Some((path, passes));
        }
        let Some((_, passes)) = found else { return Ok(None) };
        require_named_parts(stem, &passes, sketch)?;
        Ok(Some(passes))
    }

    /// Returns the host of the context's file, with the guess that chose it if nothing states one.
    pub fn host_of(&mut self, context: &mut Context, request: &Request) -> (Host, Option<Guess>) {
        let pass_host =
            context.sketch.pass_settings(&PassName::of_file(context.stem)).and_then(|settings| settings.host);
        let stated = request.host.or(pass_host).or(context.sketch.settings.host);
        let guess = if stated.is_none() { self.guesses.guess(context, request) } else { None };
        (guess.as_ref().map(|guess| guess.host).or(stated).unwrap_or(Host::Wetpaint), guess)
    }

    fn scan_one(&mut self, context: &mut Context, request: &Request) -> Result<Option<ScannedFile>, Diagnostic> {
        let own_name = PassName::of_file(context.stem);
        let (host, guess) = self.host_of(context, request);
        let hosted = HostedFile { host, guess, adapted: host.adapt(context)? };

        let mut passes = Vec::new();
        for adapted in &hosted.adapted.passes {
            passes.extend(self.scan_pass(adapted, &hosted, context, request)?);
        }
        let path = &context.file.path;
        if passes.iter().any(|pass| pass.name == own_name) {
            self.had_entry.insert(path.clone());
            Ok(Some(passes.into()))
        } else if self.had_entry.contains(path) || host != Host::Wetpaint {
            Err(no_entry_point(path, context.files))
        } else {
            Ok(None)
        }
    }

    fn scan_pass(
        &mut self,
        adapted: &AdaptedPass,
        hosted: &HostedFile,
        context: &mut Context,
        request: &Request,
    ) -> Result<Vec<Arc<ScannedPass>>, Diagnostic> {
        let sketch = context.sketch;
        let name = adapted.name.as_ref();
        let common = if hosted.host.has_common_file() { common_file(&adapted.main.file, context)? } else { None };
        let source = self.sources.read(name, &adapted.main, common.as_ref(), &request.includes, context.files)?;

        let mut passes = Vec::new();
        for EntryPoint { name: pass_name, entry, kernel, host_settings } in entry_points(adapted, &source, context)? {
            let mut vertex = None;
            if let Some(text) = &adapted.vertex
                && kernel.is_none()
            {
                vertex = Some(self.sources.read(name, text, common.as_ref(), &request.includes, context.files)?);
            }
            let settings = match sketch.pass_settings(&pass_name) {
                Some(written) if adapted.lends_shapes => written.without_shapes().over(&host_settings),
                Some(written) => written.over(&host_settings),
                None => host_settings,
            };
            let mut pass = ScannedPass {
                size_formula: if settings.states_size() { None } else { adapted.size_formula.clone() },
                name: pass_name,
                source: source.clone(),
                vertex,
                entry,
                kernel,
                settings,
                stores: Vec::new(),
                host: hosted.host,
                guess: hosted.guess.clone(),
                notes: adapted.notes.clone(),
                host_inputs: adapted.inputs.clone(),
                host_stores: hosted.adapted.stores.clone(),
                has_size_in_code: hosted.adapted.has_size_in_code,
            };
            pass.stores = declared_stores(&pass, sketch);
            passes.push(Arc::new(pass));
        }
        Ok(passes)
    }
}

/// Reads the `common` file that goes in front of `file`, if there is one.
pub fn common_file(file: &SourceFile, context: &mut Context) -> Result<Option<Arc<SourceFile>>, Diagnostic> {
    if file.is_generated() {
        return Ok(None);
    }
    let language = Language::of(&file.path);
    let path = context.sketch.common.iter().find(|common| Language::of(common) == language && **common != file.path);
    path.map(|path| context.files.text(path)).transpose()
}

/// Lists each WGSL compute function, and then any other entry point. The last of them takes the adapted pass's name.
fn entry_points(adapted: &AdaptedPass, source: &Source, context: &mut Context) -> Result<Vec<EntryPoint>, Diagnostic> {
    let mut points = Vec::new();
    for kernel in &source.outline.kernels {
        points.push(EntryPoint {
            name: PassName::part_of(context.stem, kernel),
            entry: Entry::Compute,
            kernel: Some(kernel.clone()),
            host_settings: with_directives(&adapted.settings, source, kernel),
        });
    }
    let Some(name) = adapted.name.clone() else { return Ok(points) };

    let entries = &source.outline.entries;
    let entry = match context.sketch.pass_settings(&name).and_then(|settings| settings.entry) {
        Some(stated) if entries.contains(&stated.into()) => Some(stated.into()),
        Some(_) => return Err(no_entry_point(&adapted.main.file.path, context.files)),
        None => entries.first().copied(),
    };
    if let Some(entry) = entry {
        points.push(EntryPoint { name, entry, kernel: None, host_settings: adapted.settings.clone() });
    } else if let Some(last) = points.last_mut() {
        last.name = name;
    }
    Ok(points)
}

/// Adds what the directives in `source` say of how `kernel` is run.
fn with_directives(settings: &PassSettings, source: &Source, kernel: &str) -> PassSettings {
    let mut settings = settings.clone();
    for (_, dispatching) in source.dispatch_notes().iter().filter(|(function, _)| function == kernel) {
        match *dispatching {
            Dispatching::Groups(groups) => settings.groups = Some(groups),
            Dispatching::Repeat(0) => settings.groups = Some([0; 3]),
            Dispatching::Repeat(count) => settings.repeat = Some(Count(count)),
            Dispatching::Once => settings.once = Some(true),
        }
    }
    settings
}

fn declared_stores(pass: &ScannedPass, sketch: &Sketch) -> Vec<ScannedStore> {
    let mut stores = Vec::new();
    for declared in pass.sources().flat_map(|source| &source.outline.stores) {
        let written = sketch.own_input(&pass.name, &declared.name).and_then(|input| input.get_ref().source.as_deref());
        let hosts = pass.host_inputs.named.get(&declared.name).and_then(|input| input.source.as_ref());
        let store = match (written, hosts) {
            (Some(name), _) => StoreName::parse(name),
            (None, Some(HostSource::Store(store))) => store.clone(),
            (None, _) => StoreName::Shared(declared.name.clone()),
        };
        stores.push(ScannedStore {
            declared_name: declared.name.clone(),
            store,
            is_writable: declared.is_writable,
            is_texture: declared.is_texture,
            span: declared.span.clone(),
        });
    }
    stores
}

/// Fails if `sketch.toml` has a table for a pass of the file `stem` that the file does not make.
fn require_named_parts(stem: &str, passes: &ScannedFile, sketch: &Sketch) -> Result<(), Diagnostic> {
    for written in sketch.settings.pass.keys() {
        let name = PassName::parse(written.get_ref());
        if name.file == stem && passes.iter().all(|pass| pass.name != name) {
            let known: Vec<String> = passes.iter().map(|pass| pass.name.to_string()).collect();
            return Err(no_such_pass(written.get_ref(), &known).at(sketch.span_of(written)));
        }
    }
    Ok(())
}
