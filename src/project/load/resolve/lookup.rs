//! Finds what has a name.
//!
//! If several things do, the first of these wins: a pass, a text, a storage texture, a built-in texture under its own name, a media
//! file, and a built-in texture under an alias. Each that loses is reported.

use std::path::PathBuf;

use super::outputs::{OutputName, find_output};
use crate::base::diagnostic::{Diagnostic, Severity, Span, quoted_list};
use crate::base::files::named_from;
use crate::base::medium::{Medium, preferred};
use crate::project::load::scan::{Catalog, no_entry_point};
use crate::project::sketch::{PassName, Sketch, StoreName};
use crate::shader::Entry;
use crate::shader::names::{self, HostTexture};

/// What a name stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Pass(PassName),
    Output(OutputName),
    SoundPass(PassName),
    Text(String),
    Store(StoreName),
    BuiltIn(HostTexture),
    File(PathBuf),
}

/// The outcome of looking a name up.
#[derive(Default)]
pub struct Lookup {
    pub meaning: Option<Meaning>,
    /// These say what else has the name, and is hidden.
    pub messages: Vec<Diagnostic>,
    pub inferences: Vec<Diagnostic>,
}

/// Looks up a texture's own name. A store is found only if something else has the name too; see [`store`].
pub fn by_name(catalog: &mut Catalog, name: &str, span: Option<&Span>) -> Result<Lookup, Diagnostic> {
    let mut rivals = rivals(catalog, name)?.into_iter();
    let Some(winner) = rivals.next() else {
        refuse_library(catalog, name, span)?;
        return Ok(Lookup::default());
    };
    let losers: Vec<Meaning> = rivals.collect();
    if matches!(winner, Meaning::File(_)) {
        refuse_several_files(catalog.sketch, name, span)?;
    }

    let mut lookup = Lookup::default();
    let reads = format!("`{name}` reads {}", describe(&winner));
    for loser in &losers {
        let message = format!("{reads}, and not {}", describe(loser));
        match (&winner, loser) {
            // A picture that was rendered from a pass often lies beside it.
            (Meaning::Pass(_) | Meaning::SoundPass(_), Meaning::File(_)) => {
                lookup.inferences.push(Diagnostic::note_only(message).at(span.cloned()));
            }
            // An alias is only a guess at what the author means, so their own thing is most likely right.
            (_, Meaning::BuiltIn(_)) if !is_own_name_of_built_in(name) => {
                lookup.messages.push(Diagnostic::note_only(message).at(span.cloned()).note(remedy(name, loser)));
            }
            _ => lookup.messages.push(Diagnostic::warning(message).at(span.cloned()).note(remedy(name, loser))),
        }
    }
    let is_inferred = match winner {
        Meaning::File(_) => true,
        Meaning::BuiltIn(_) => !is_own_name_of_built_in(name),
        _ => false,
    };
    if is_inferred && losers.is_empty() {
        lookup.inferences.push(Diagnostic::note_only(reads).at(span.cloned()));
    }
    lookup.meaning = Some(winner);
    Ok(lookup)
}

/// Looks for a store called `name` in every file. This is the last resort, as it scans the whole folder.
pub fn store(catalog: &mut Catalog, name: &str) -> Result<Option<Meaning>, Diagnostic> {
    let store = StoreName::parse(name);
    let has_writer = !catalog.writers_of(&store)?.is_empty();
    Ok(has_writer.then_some(Meaning::Store(store)))
}

/// Looks for a further target called `name` in every pass, once nothing else has turned out to have the name.
pub fn output(catalog: &mut Catalog, name: &str, span: Option<&Span>) -> Lookup {
    let mut lookup = Lookup::default();
    match find_output(catalog, name) {
        Ok(found) => lookup.meaning = found.map(Meaning::Output),
        Err(fault) => lookup.messages.push(Diagnostic { severity: Severity::Warning, ..fault }.at(span.cloned())),
    }
    if let Some(meaning) = &lookup.meaning {
        lookup
            .inferences
            .push(Diagnostic::note_only(format!("`{name}` reads {}", describe(meaning))).at(span.cloned()));
    }
    lookup
}

/// Looks up a `source` in `sketch.toml`, which may also be a file's path. It is an error if that means nothing.
pub fn by_source(catalog: &mut Catalog, source: &str, span: Option<&Span>) -> Result<Lookup, Diagnostic> {
    let mut lookup = by_name(catalog, source, span)?;
    if lookup.meaning.is_some() {
        return Ok(lookup);
    }
    let path = named_from(&catalog.sketch.folder, source).map_err(|fault| fault.at(span.cloned()));
    if Medium::of(source).is_some() {
        lookup.meaning = Some(Meaning::File(path?));
    } else if let Some(store) = store(catalog, source)? {
        lookup.meaning = Some(store);
    } else if let Some(output) = find_output(catalog, source).map_err(|fault| fault.at(span.cloned()))? {
        lookup.meaning = Some(Meaning::Output(output));
    } else if let Ok(path) = path
        && catalog.files.exists(&path)
    {
        // Its extension is not one that we know, so opening it decides whether it can be read.
        lookup.meaning = Some(Meaning::File(path));
    } else {
        let known = readable_names(catalog.sketch);
        let fault = Diagnostic::error(format!("there is no pass, image or text named `{source}`")).at(span.cloned());
        return Err(with_unreadable_files(fault.suggest(source, known), catalog.sketch, source));
    }
    Ok(lookup)
}

/// Returns the names that a texture could take.
pub fn readable_names(sketch: &Sketch) -> Vec<&str> {
    let mut names: Vec<&str> = names::undeclared_textures().filter(|name| is_own_name_of_built_in(name)).collect();
    for name in sketch.shaders.keys().chain(sketch.media.keys()).chain(sketch.settings.text.keys()) {
        names.push(name);
    }
    names
}

/// Adds notes about any file that has the name `name` and a format that cannot be read.
pub fn with_unreadable_files(message: Diagnostic, sketch: &Sketch, name: &str) -> Diagnostic {
    let Some(paths) = sketch.other_files.get(name) else { return message };
    let files = quoted_list(paths.iter().map(|path| path.display()));
    message
        .note(format!("{files} has that name, but is not in a format that can be read"))
        .note(Medium::Image.formats())
        .note(Medium::Video.formats())
        .note(Medium::Sound.formats())
}

/// Returns whether `name` is a built-in texture that feeds itself. A channel does not, and an alias is not its own name.
pub fn is_own_name_of_built_in(name: &str) -> bool {
    names::undeclared_textures().any(|own| own == name) && !names::CHANNELS.contains(&name)
}

/// Lists everything that has the name, the winner first.
fn rivals(catalog: &mut Catalog, name: &str) -> Result<Vec<Meaning>, Diagnostic> {
    let sketch = catalog.sketch;
    let pass_name = PassName::parse(name);
    let pass = catalog.pass(&pass_name)?;
    let built_in = names::host_texture(name).filter(|texture| *texture != HostTexture::Channel).map(Meaning::BuiltIn);
    let file = sketch.media.get(name).map(|paths| Meaning::File(preferred(paths)[0].clone()));

    let mut rivals = Vec::new();
    match &pass {
        Some(pass) if pass.entry == Entry::MainSound => rivals.push(Meaning::SoundPass(pass_name.clone())),
        Some(_) => rivals.push(Meaning::Pass(pass_name.clone())),
        None => {}
    }
    if sketch.settings.text.contains_key(name) {
        rivals.push(Meaning::Text(name.into()));
    }
    let is_alias = built_in.is_some() && !is_own_name_of_built_in(name);
    if !rivals.is_empty() || file.is_some() || is_alias || sketch.shaders.contains_key(name) {
        // A buffer cannot be sampled, so it is no rival.
        // A compute pass stands for the store that it writes, so those two are not rivals either.
        let writers = catalog.likely_texture_writers(name);
        if !writers.is_empty() && writers.iter().all(|writer| writer.file != pass_name.file) {
            rivals.push(Meaning::Store(StoreName::Shared(name.into())));
        }
    }
    let rest = if is_alias { [file, built_in] } else { [built_in, file] };
    rivals.extend(rest.into_iter().flatten());
    Ok(rivals)
}

fn describe(meaning: &Meaning) -> String {
    match meaning {
        Meaning::Pass(name) | Meaning::SoundPass(name) => format!("the pass `{name}`"),
        Meaning::Output(OutputName { pass, output }) => format!("the output `{output}` of `{pass}`"),
        Meaning::Text(name) => format!("the text `{name}`"),
        Meaning::Store(name) => format!("the store `{name}`"),
        Meaning::BuiltIn(texture) => format!("the built-in `{}`", own_name(*texture)),
        Meaning::File(path) => path.display().to_string(),
    }
}

/// Says how to read `loser` after all.
fn remedy(name: &str, loser: &Meaning) -> String {
    match loser {
        Meaning::File(path) => {
            let file = path.file_name().unwrap_or_default().to_string_lossy();
            format!("rename the file, or read it by its whole name in sketch.toml: [inputs] {name} = \"{file}\"")
        }
        Meaning::BuiltIn(texture) if own_name(*texture) != name => {
            format!("to read the built-in, call it `{}`", own_name(*texture))
        }
        _ => "rename one of them".into(),
    }
}

/// Returns the name that a built-in texture has without a declaration.
pub fn own_name(texture: HostTexture) -> &'static str {
    names::undeclared_textures().find(|name| names::host_texture(name) == Some(texture)).unwrap_or_default()
}

fn refuse_several_files(sketch: &Sketch, name: &str, span: Option<&Span>) -> Result<(), Diagnostic> {
    let files = preferred(&sketch.media[name]);
    if files.len() == 1 {
        return Ok(());
    }
    Err(Diagnostic::error(format!("`{name}` could be any of {}", quoted_list(files.iter().map(|file| file.display()))))
        .at(span.cloned())
        .note("rename one, or name the whole file under [inputs] in sketch.toml"))
}

/// A shader with the name and no entry point is most likely a pass that is not finished.
fn refuse_library(catalog: &mut Catalog, name: &str, span: Option<&Span>) -> Result<(), Diagnostic> {
    match catalog.sketch.shaders.get(name) {
        Some(library) => Err(no_entry_point(&library[0], catalog.files).label(span.cloned(), "read here as a pass")),
        None => Ok(()),
    }
}
