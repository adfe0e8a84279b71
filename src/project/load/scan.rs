//! Finds out which passes each shader file makes, reading only as many files as it must.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Request;
use super::memo::{Memo, Same};
use crate::base::diagnostic::{Diagnostic, SourceFile, Span};
use crate::base::files::{Files, named_from};
use crate::project::hosts::{self, Context, Inputs, Recipe};
use crate::project::sketch::settings::{Count, EntryName, Host, PassSettings, StorageSettings};
use crate::project::sketch::{Sketch, file_of};
use crate::shader::{Dispatching, Entry, Framing, Language, Source};

/// A pass before it is compiled.
#[derive(Clone)]
pub struct Scanned {
    /// The file's stem, or for a file's further passes `stem/part`.
    pub name: String,
    pub source: Arc<Source>,
    pub vertex: Option<Arc<Source>>,
    pub entry: Entry,
    /// Which of a WGSL file's compute functions it is.
    pub kernel: Option<String>,
    /// What `sketch.toml` says, over what its host would do.
    pub settings: PassSettings,
    pub inputs: Inputs,
}

impl Scanned {
    fn sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        std::iter::once(&self.source).chain(&self.vertex)
    }

    pub fn textures(&self) -> impl Iterator<Item = &(String, Span)> {
        self.sources().flat_map(|source| &source.outline.textures)
    }

    /// The store that a declaration stands for.
    pub fn store_name<'a>(&'a self, declared: &'a str) -> &'a str {
        let stated = self.settings.inputs.get(declared).map(|input| &input.get_ref().0);
        stated.or(self.inputs.named.get(declared)).and_then(|input| input.source.as_deref()).unwrap_or(declared)
    }

    /// The stores that it uses, each with whether its declaration lets it write.
    pub fn stores(&self) -> impl Iterator<Item = (&str, bool)> {
        self.sources()
            .flat_map(|source| &source.outline.stores)
            .map(|store| (self.store_name(&store.name), store.is_writable))
    }

    pub fn store_span(&self, declared: &str) -> Option<Span> {
        self.sources()
            .flat_map(|source| &source.outline.stores)
            .find(|store| store.name == declared)
            .map(|store| store.span.clone())
    }
}

/// The passes of one file, in the order that they run.
pub struct Family {
    pub passes: Vec<Scanned>,
    pub storage: BTreeMap<String, StorageSettings>,
    /// Its code has the picture's size written into it.
    pub uses_size: bool,
}

/// What a source was read with: the `common` file, the host's text and the include folders.
type Reading = (Option<Arc<SourceFile>>, Framing, Vec<PathBuf>);

/// With the source itself, and the includes that were looked for and not found.
type Basis = (Reading, Arc<Source>, Vec<PathBuf>);

#[derive(Default)]
pub struct Scanner {
    /// By pass and file.
    sources: Memo<(String, PathBuf), Basis, Arc<Source>>,
    hosts: Memo<PathBuf, Same<SourceFile>, Host>,
    /// The files that have been passes. One that loses its entry point is half typed, not a library.
    had_entry: BTreeSet<PathBuf>,
}

pub fn no_entry_point(path: &Path, files: &mut Files) -> Diagnostic {
    let forms = match Language::of(path) {
        Language::Glsl => "`void mainImage(out vec4 color, in vec2 pixel)` or `void main()`",
        Language::Wgsl => "`fn mainImage(pixel: vec2f) -> vec4f`, or an `@fragment` or `@compute` function",
    };
    Diagnostic::error("this shader has no entry point")
        .at(files.text(path).ok().map(|file| Span::new(&file, 0..0)))
        .note(format!("a pass needs {forms}"))
}

/// Looks beside the including file, then in each of `folders`. One of those may be the first folder in the name.
fn read_include(
    includer: &Path,
    name: &str,
    folders: &[PathBuf],
    files: &mut Files,
    missed: &mut Vec<PathBuf>,
) -> Result<Arc<SourceFile>, Diagnostic> {
    let mut beside = named_from(&includer.with_file_name(""), name)?;
    let inside =
        |folder: &PathBuf| Path::new(name).strip_prefix(folder.file_name()?).ok().map(|rest| folder.join(rest));
    let places = std::iter::once(beside.clone())
        .chain(folders.iter().map(|folder| folder.join(name)))
        .chain(folders.iter().filter_map(inside));
    let is_bare = Path::new(name).extension().is_none();
    for place in
        places.flat_map(|place| [Some(place.clone()), is_bare.then(|| place.with_added_extension("wgsl"))]).flatten()
    {
        if files.exists(&place) {
            return files.text(&place);
        }
        missed.push(place);
    }
    if is_bare && Language::of(includer) == Language::Wgsl {
        beside.add_extension("wgsl");
    }
    let fault = |fault: Diagnostic| {
        if name.contains('/') {
            fault.note("if it is part of a library, name the folder that holds that with -I")
        } else {
            fault
        }
    };
    files.text(&beside).map_err(fault)
}

impl Scanner {
    pub fn sweep(&mut self) {
        self.sources.sweep();
        self.hosts.sweep();
    }

    fn source(
        &mut self,
        pass: &str,
        file: &Arc<SourceFile>,
        reading: Reading,
        files: &mut Files,
    ) -> Result<Arc<Source>, Diagnostic> {
        let key = (pass.to_owned(), file.path.clone());
        let is_current = |(old_reading, old, missed): &Basis| {
            let mut read = old.files().iter().filter(|file| !file.is_generated());
            *old_reading == reading
                && old.files()[0] == *file
                && !missed.iter().any(|path| files.exists(path))
                && read.all(|file| files.text(&file.path).is_ok_and(|now| Arc::ptr_eq(&now, file)))
        };
        if let Some(source) = self.sources.get(&key, is_current) {
            return Ok(source);
        }
        let ((common, framing, folders), mut missed) = (&reading, Vec::new());
        let mut read = |includer: &Path, name: &str| read_include(includer, name, folders, files, &mut missed);
        let source = Arc::new(Source::read(file, common.as_ref(), framing, &mut read)?);
        Ok(self.sources.put(key, (reading, source.clone(), missed), source))
    }

    /// The passes of the file called `stem`; nothing if there is no such file, or only a library.
    pub fn family(
        &mut self,
        sketch: &Sketch,
        request: &Request,
        stem: &str,
        files: &mut Files,
    ) -> Result<Option<Family>, Diagnostic> {
        let mut found: Option<(&PathBuf, Family)> = None;
        for path in sketch.shaders.get(stem).into_iter().flatten() {
            let file = files.text(path)?;
            let stated =
                request.host.or(sketch.settings.pass.get(stem).and_then(|pass| pass.host)).or(sketch.settings.host);
            let recognise = || Ok::<_, Diagnostic>(hosts::recognise(&file));
            let host =
                stated.map_or_else(|| self.hosts.get_or_make(path.clone(), Same(file.clone()), recognise), Ok)?;
            let adapted =
                hosts::adapt(host, Context { sketch, stem, file: &file, files, picture_px: request.picture_px })?;
            let mut passes = Vec::new();
            for recipe in adapted.recipes {
                passes.extend(self.passes(sketch, request, recipe, host, files)?);
            }
            if passes.iter().all(|pass| pass.name != stem) {
                if self.had_entry.contains(path) || host != Host::Wetpaint {
                    return Err(no_entry_point(path, files));
                }
                continue;
            }
            if let Some((other, _)) = &found {
                return Err(Diagnostic::error(format!(
                    "{} and {} would both draw `{stem}`",
                    other.display(),
                    path.display()
                ))
                .note("rename one of them"));
            }
            self.had_entry.insert(path.clone());
            found = Some((path, Family { passes, storage: adapted.storage, uses_size: adapted.uses_size }));
        }
        let Some((_, family)) = found else { return Ok(None) };
        let names = || family.passes.iter().map(|pass| pass.name.as_str());
        match sketch
            .settings
            .pass
            .keys()
            .find(|name| file_of(name.get_ref()) == stem && names().all(|known| known != name.get_ref()))
        {
            Some(name) => Err(Diagnostic::error(format!("there is no pass named `{name}`"))
                .at(sketch.span_of(name))
                .suggest(name.get_ref(), names())),
            None => Ok(Some(family)),
        }
    }

    /// A pass for each WGSL compute function, and then one for any other entry point. The last has the recipe's name.
    fn passes(
        &mut self,
        sketch: &Sketch,
        request: &Request,
        recipe: Recipe,
        host: Host,
        files: &mut Files,
    ) -> Result<Vec<Scanned>, Diagnostic> {
        let Recipe { name, file, framing, vertex, settings, inputs } = recipe;
        let common = sketch
            .common
            .iter()
            .find(|common| Language::of(common) == Language::of(&file.path) && **common != file.path);
        let common = common
            .filter(|_| host.has_common_file() && !file.is_generated())
            .map(|common| files.text(common))
            .transpose()?;
        let source = self.source(&name, &file, (common.clone(), framing, request.includes.clone()), files)?;
        let merged =
            |name: &str, hosts: PassSettings| sketch.settings.pass.get(name).cloned().unwrap_or_default().over(hosts);
        let chosen = merged(&name, settings.clone()).entry.map(|entry| match entry {
            EntryName::Main => Entry::Main,
            EntryName::MainImage => Entry::MainImage,
            EntryName::MainCubemap => Entry::MainCubemap,
            EntryName::MainSound => Entry::MainSound,
        });
        let entry = source.outline.entries.iter().copied().find(|entry| chosen.is_none_or(|chosen| chosen == *entry));
        if entry.is_none() && chosen.is_some() {
            return Err(no_entry_point(&file.path, files));
        }
        let (kernels, mut passes) = (&source.outline.kernels, Vec::new());
        for (index, kernel) in kernels.iter().enumerate() {
            let is_named = entry.is_none() && index + 1 == kernels.len() && !name.ends_with('/');
            let name = if is_named { name.clone() } else { format!("{}/{kernel}", file_of(&name)) };
            let settings = merged(&name, with_directives(&source, kernel, settings.clone()));
            let (source, kernel, inputs) = (source.clone(), Some(kernel.clone()), inputs.clone());
            passes.push(Scanned { name, source, vertex: None, entry: Entry::Compute, kernel, settings, inputs });
        }
        if let Some(entry) = entry {
            let vertex = vertex
                .map(|(file, framing)| self.source(&name, &file, (common, framing, request.includes.clone()), files));
            passes.push(Scanned {
                settings: merged(&name, settings),
                name,
                source,
                vertex: vertex.transpose()?,
                entry,
                kernel: None,
                inputs,
            });
        }
        Ok(passes)
    }
}

fn with_directives(source: &Source, kernel: &str, mut settings: PassSettings) -> PassSettings {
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
