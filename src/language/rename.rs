//! Follows a name through every file of a sketch, and changes it.
//!
//! Each stage says which of its places are one name. Two stages' names are the same if they share a place, as in an
//! included file, or if wetpaint itself matches them by their spelling, as it does uniforms, stores and varyings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::analyzer::is_settings;
use super::code::CodeView;
use super::reference::{self, tag_of};
use super::view::{SketchView, StageSymbols};
use super::{Edit, settings};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::shader::{Language, Name, NameKind, Symbols, Uses, names};

/// Every place that has one name.
pub struct Mentions {
    /// The question was asked here.
    word: Span,
    stages: Vec<StageSymbols>,
    /// Each has the index of its stage.
    uses: Vec<(usize, Uses)>,
    in_settings: Vec<Span>,
}

fn identity(place: &Span) -> (PathBuf, usize) {
    (place.file.path.clone(), place.bytes.start)
}

impl Mentions {
    pub fn at(sketch: &mut SketchView, path: &Path, offset: usize) -> Option<Self> {
        let cursor = sketch.cursor(path, offset)?;
        if is_settings(path) {
            let word = settings::name_at(&cursor)?;
            let declaration = settings::definition(sketch, &cursor).filter(|found| found.text() == word.text())?;
            if is_settings(&declaration.file.path) {
                return None;
            }
            return Some(Self { word, ..Self::at(sketch, &declaration.file.path, declaration.bytes.start)? });
        }
        let view = CodeView::at(sketch, &cursor)?;
        let word = view.span(view.word_at(&cursor)?);
        let others = if stays_in_its_file(&view.stage.symbols, &word, sketch.is_one_work()) {
            sketch.stages_of(&view.stage.pass.file)
        } else {
            sketch.stages_mentioning(word.text())
        };
        let stages = std::iter::once(view.stage).chain(others).collect();

        let mut mentions = Self { word, stages, uses: Vec::new(), in_settings: Vec::new() };
        mentions.gather(sketch.is_one_work());
        let shared = mentions.names().find(|name| is_matched_by_name(name) && name.kind != NameKind::Varying);
        if let (Some(name), Some(file)) = (shared, &sketch.sketch.settings_file) {
            let stems: Vec<&str> =
                mentions.uses.iter().map(|(stage, _)| mentions.stages[*stage].pass.file.as_str()).collect();
            mentions.in_settings = settings::mentions(file, name, &stems);
        }
        (!mentions.uses.is_empty()).then_some(mentions)
    }

    /// Takes in each stage's uses that are tied to the word, until no more are.
    fn gather(&mut self, is_one_work: bool) {
        let mut waiting = Vec::new();
        for (index, stage) in self.stages.iter().enumerate() {
            waiting.extend(Uses::all(&stage.symbols, self.word.text()).into_iter().map(|uses| (index, uses)));
        }
        let mut places = BTreeSet::from([identity(&self.word)]);
        loop {
            let is_tied = |(stage, uses): &mut (usize, Uses)| {
                let shares_place =
                    uses.places.iter().any(|place| !place.file.is_generated() && places.contains(&identity(place)));
                shares_place
                    || self.uses.iter().any(|(known_stage, known)| {
                        let is_same_file = self.stages[*stage].pass.file == self.stages[*known_stage].pass.file;
                        let (Some(name), Some(known)) = (&uses.name, &known.name) else { return false };
                        let reaches = is_same_file || is_one_work && name.kind != NameKind::Varying;
                        is_matched_by_name(name) && is_matched_by_name(known) && is_same_channel(name, known) && reaches
                    })
            };
            let tied: Vec<(usize, Uses)> = waiting.extract_if(.., is_tied).collect();
            if tied.is_empty() {
                return;
            }
            places.extend(tied.iter().flat_map(|(_, uses)| &uses.places).map(identity));
            self.uses.extend(tied);
        }
    }

    fn names(&self) -> impl Iterator<Item = &Name> {
        self.uses.iter().filter_map(|(_, uses)| uses.name.as_ref())
    }

    /// Returns the places in the author's files, in order.
    pub fn places(&self) -> Vec<Span> {
        let in_code = self.uses.iter().flat_map(|(_, uses)| &uses.places);
        let mut places: Vec<Span> =
            in_code.chain(&self.in_settings).filter(|place| !place.file.is_generated()).cloned().collect();
        places.sort_by_cached_key(identity);
        places.dedup_by(|next, last| next.bytes == last.bytes && next.file.path == last.file.path);
        places
    }

    /// Returns the word, unless its spelling is what makes it work.
    pub fn target(&self, sketch: &mut SketchView) -> Result<Span, Diagnostic> {
        let word = self.word.text();
        let refuse = |reason: &str| Err(Diagnostic::error(format!("`{word}` cannot be renamed: {reason}")));
        if self.names().next().is_none() {
            return refuse("the sketch does not declare it");
        }
        for (stage, uses) in &self.uses {
            if uses.places.iter().any(|place| place.file.is_generated()) {
                return refuse("the shader's host knows it by that name");
            }
            if uses.is_pasted {
                return refuse("a macro puts it together with `##`");
            }
            if let Some(name) = &uses.name
                && let Some(reason) = meaning_to_wetpaint(sketch, &self.stages[*stage], name, word, &self.in_settings)
            {
                return refuse(reason);
            }
        }
        Ok(self.word.clone())
    }

    pub fn rename(&self, sketch: &mut SketchView, new_name: &str) -> Result<Vec<Edit>, Diagnostic> {
        self.target(sketch)?;
        if new_name == self.word.text() {
            return Ok(Vec::new());
        }
        for (stage, uses) in &self.uses {
            let Some(name) = &uses.name else { continue };
            if let Some(reason) = meaning_to_wetpaint(sketch, &self.stages[*stage], name, new_name, &self.in_settings) {
                return Err(Diagnostic::error(format!("`{new_name}` would change what it means: {reason}")));
            }
        }
        // Two controls of one name would become one.
        if self.names().any(is_matched_by_name) && sketch.is_one_work() {
            let globals = sketch.stages_mentioning(new_name).into_iter().flat_map(|stage| stage.symbols.globals());
            if let Some(other) = globals.into_iter().find(|other| other.text == new_name && is_matched_by_name(other)) {
                return Err(in_use(new_name, other.span));
            }
        }
        self.edits(new_name)
    }

    /// Returns the edits that give the name another spelling, if the code still means the same with it.
    pub fn edits(&self, new_name: &str) -> Result<Vec<Edit>, Diagnostic> {
        let mut edits: Vec<Edit> = self.places().into_iter().map(|span| Edit { span, text: new_name.into() }).collect();
        for (stage, uses) in &self.uses {
            let symbols = &self.stages[*stage].symbols;
            if !is_free_to_use(new_name, symbols.language()) {
                return Err(Diagnostic::error(format!("`{new_name}` cannot be a name")));
            }
            if let Some(place) = uses.clash(symbols, new_name) {
                return Err(in_use(new_name, place));
            }
            // A WGSL texture's sampler is named after it.
            if symbols.language() == Language::Wgsl
                && uses.name.as_ref().is_some_and(|name| name.kind == NameKind::Texture)
            {
                let samplers = Uses::all(symbols, &format!("{}Sampler", self.word.text()));
                let places = samplers.into_iter().filter(|uses| uses.name.as_ref().is_none_or(|name| name.is_global));
                edits.extend(
                    places.flat_map(|uses| uses.places).map(|span| Edit { span, text: format!("{new_name}Sampler") }),
                );
            }
        }
        edits.sort_by_cached_key(|edit| identity(&edit.span));
        edits.dedup_by_key(|edit| identity(&edit.span));
        Ok(edits)
    }
}

/// Returns whether only the passes of the stage's own file can mean what `word` does, so that no other need be read.
fn stays_in_its_file(symbols: &Symbols, word: &Span, is_one_work: bool) -> bool {
    let is_own = |place: &Span| place.file.path == symbols.own_file().path;
    let Some(declared) = symbols.declarations_of(word).into_iter().next() else { return is_own(word) };
    // A gallery's other files are other people's.
    let is_private = !is_one_work || !declared.is_global && declared.kind != NameKind::Member;
    // A macro in a shared file may name a local of every pass that calls it.
    let all_uses = Uses::all(symbols, word.text());
    is_private && all_uses.iter().flat_map(|uses| &uses.places).all(is_own)
}

fn in_use(name: &str, place: Span) -> Diagnostic {
    let file = super::view::file_name(&place.file.path);
    Diagnostic::error(format!("`{name}` is in use already, on line {} of {file}", place.line())).at(place)
}

fn is_matched_by_name(name: &Name) -> bool {
    name.is_global && matches!(name.kind, NameKind::Uniform | NameKind::Texture | NameKind::Store | NameKind::Varying)
}

/// A store may be read as a texture. Otherwise only names of one kind are matched.
fn is_same_channel(one: &Name, other: &Name) -> bool {
    let is_bound = |name: &Name| matches!(name.kind, NameKind::Texture | NameKind::Store);
    one.kind == other.kind || is_bound(one) && is_bound(other)
}

/// Says what wetpaint would do with `name` if it were spelled `word`.
fn meaning_to_wetpaint(
    sketch: &mut SketchView,
    stage: &StageSymbols,
    name: &Name,
    word: &str,
    in_settings: &[Span],
) -> Option<&'static str> {
    let is_hosts = reference::find(&[&stage.host.to_string()], word).is_some();
    let has_default = name.code.contains('=');
    match name.kind {
        NameKind::Function if reference::find(&["entry"], word).is_some() => Some("that name makes it the entry point"),
        NameKind::Uniform if !has_default && (is_hosts || names::feed(word).is_some()) => {
            Some("that name is what feeds it")
        }
        NameKind::Varying if is_hosts || names::attribute(word).is_some() => Some("that name is what feeds it"),
        NameKind::Texture => {
            let written = sketch.sketch.input(&stage.pass, &name.text);
            let is_wired = !in_settings.is_empty() && written.is_some_and(|input| input.get_ref().names_source());
            let sketch = &sketch.sketch;
            let has_source = sketch.shaders.contains_key(word) || sketch.media.contains_key(word);
            let is_fed = has_source || is_hosts || names::host_texture(word).is_some();
            (is_fed && !is_wired).then_some("that name says what the texture reads")
        }
        _ => None,
    }
}

fn is_free_to_use(word: &str, language: Language) -> bool {
    let is_in_word = |letter: char| {
        letter == '_' || letter.is_ascii_alphanumeric() || language == Language::Wgsl && letter.is_alphabetic()
    };
    let is_word =
        word.chars().all(is_in_word) && word.starts_with(|first: char| !first.is_ascii_digit()) && word != "_";
    let is_languages =
        ["keyword", "type"].iter().any(|kind| reference::find(&[tag_of(language), kind], word).is_some());
    let is_reserved = match language {
        Language::Glsl => word.starts_with("gl_"),
        Language::Wgsl => word.starts_with("__") || naga::keywords::wgsl::RESERVED.contains(&word),
    };
    is_word && !is_languages && !is_reserved && !word.starts_with(names::RESERVED_PREFIX)
}
