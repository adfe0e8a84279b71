//! A sketch as it stands for one question.

use std::path::Path;
use std::sync::Arc;

use super::{Completion, Kind};
use crate::base::diagnostic::{SourceFile, Span};
use crate::base::files::{stem, tidy};
use crate::base::medium::Medium;
use crate::project::hosts::Host;
use crate::project::load::{FramedStage, Request, SymbolReader, TextureOrigin};
use crate::project::sketch::{PICTURE_PASS, PassName, Sketch};
use crate::shader::{Language, Name, Symbols, tokens_of};

/// A question that must be answered between two keys reads no more of a gallery's files than this.
const MOST_FILES_FOR_A_KEY: usize = 24;
/// A file that has one of these words is a pass.
const ENTRY_WORDS: [&str; 6] = ["mainImage", "main", "mainCubemap", "mainSound", "fragment", "compute"];

pub struct SketchView<'a> {
    pub reader: &'a mut SymbolReader,
    pub request: &'a Request,
    pub sketch: Sketch,
}

/// The names of one stage of one pass.
pub struct StageSymbols {
    pub pass: PassName,
    pub host: Host,
    pub symbols: Symbols,
}

impl<'a> SketchView<'a> {
    pub fn open(reader: &'a mut SymbolReader, request: &'a Request) -> Self {
        Self { sketch: reader.open(request), reader, request }
    }

    pub fn file(&mut self, path: &Path) -> Option<Arc<SourceFile>> {
        let settings = self.sketch.settings_file.clone().filter(|file| file.path == tidy(path));
        settings.or_else(|| self.reader.files.text(path).ok())
    }

    /// Returns the empty span at `offset`, or at the start of the character that holds it.
    pub fn cursor(&mut self, path: &Path, offset: usize) -> Option<Span> {
        let file = self.file(path)?;
        let offset = file.text.floor_char_boundary(offset);
        Some(Span::new(&file, offset..offset))
    }

    /// Returns whether the passes belong together, and are not a gallery of unrelated shaders.
    pub fn is_one_work(&self) -> bool {
        self.sketch.settings_file.is_some() || self.sketch.shaders.contains_key(PICTURE_PASS)
    }

    /// Returns a stage that has the file `path`, and for choice one that `is_best`.
    pub fn stage_with(&mut self, path: &Path, is_best: impl Fn(&Symbols) -> bool) -> Option<StageSymbols> {
        let path = tidy(path);
        let mut stems = self.stems_that_may_include(&path);
        stems.truncate(MOST_FILES_FOR_A_KEY);
        let mut spare = None;
        for stem in stems {
            let stages = self.reader.stages(&stem, &self.sketch, self.request);
            let is_own = stages.iter().any(|stage| stage.text.file.path == path);
            let mut is_own_pass = false;
            for stage in stages.iter().filter(|stage| !is_own || stage.text.file.path == path) {
                let Some(read) = self.read(stage).filter(|read| read.symbols.file(&path).is_some()) else { continue };
                // A library may count on what its includer declares.
                let is_pass = read.symbols.has_entry_point();
                if is_pass && is_best(&read.symbols) {
                    return Some(read);
                }
                is_own_pass |= is_own && is_pass;
                spare.get_or_insert(read);
            }
            if is_own_pass {
                break;
            }
        }
        spare
    }

    /// The file's own stem comes first, and then those that name it.
    fn stems_that_may_include(&mut self, path: &Path) -> Vec<String> {
        let own_stem = stem(path);
        let mut stems = Vec::new();
        let is_own = self.sketch.shaders.contains_key(&own_stem);
        if is_own {
            stems.push(own_stem.clone());
            // Reading a whole gallery for the sake of a file that is plainly a pass would slow every key.
            if self.reader.files.text(path).is_ok_and(|file| file.text.contains("mainImage")) {
                return stems;
            }
        }
        let common = self.sketch.common.clone();
        let is_in_common = common.iter().any(|common| common == path || self.has_text(common, "include"));
        let mut indirect = Vec::new();
        for (stem, paths) in self.sketch.shaders.clone() {
            let vertex = self.sketch.vertex_shaders.get(&stem).cloned();
            let paths = paths.iter().chain(&vertex).filter(|other| Language::of(other) == Language::of(path));
            let includers: Vec<_> = paths.filter(|other| is_in_common || self.has_text(other, "include")).collect();
            if is_own && stem == own_stem || includers.is_empty() {
                continue;
            }
            let is_direct = includers.iter().any(|other| self.has_text(other, &own_stem));
            if is_direct { &mut stems } else { &mut indirect }.push(stem);
        }
        [stems, indirect].concat()
    }

    fn has_text(&mut self, path: &Path, text: &str) -> bool {
        self.reader.files.text(path).is_ok_and(|file| file.text.contains(text))
    }

    pub fn read(&mut self, stage: &FramedStage) -> Option<StageSymbols> {
        let symbols = self.reader.symbols(stage, self.request)?;
        Some(StageSymbols { pass: stage.pass.clone(), host: stage.host, symbols })
    }

    /// Returns every stage of the files called `stem`.
    pub fn stages_of(&mut self, stem: &str) -> Vec<StageSymbols> {
        let stages = self.reader.stages(stem, &self.sketch, self.request);
        stages.iter().filter_map(|stage| self.read(stage)).collect()
    }

    /// Returns every stage that may have `word` in it.
    pub fn stages_mentioning(&mut self, word: &str) -> Vec<StageSymbols> {
        let mut may_mention = |path: &Path| {
            self.reader.files.text(path).is_ok_and(|file| file.text.contains(word) || file.text.contains("include"))
        };
        let is_in_common = self.sketch.common.iter().any(|path| may_mention(path));
        let mut stems = Vec::new();
        for (stem, paths) in &self.sketch.shaders {
            if is_in_common || paths.iter().chain(self.sketch.vertex_shaders.get(stem)).any(|path| may_mention(path)) {
                stems.push(stem.clone());
            }
        }
        stems.iter().flat_map(|stem| self.stages_of(stem)).collect()
    }

    /// Returns what the file `stem` declares outside its functions, or else what all of them do.
    pub fn globals(&mut self, stem: Option<&str>) -> Vec<Name> {
        let is_wanted = |other: &&String| stem.is_none_or(|stem| stem == *other);
        let stems: Vec<String> =
            self.sketch.shaders.keys().filter(is_wanted).take(MOST_FILES_FOR_A_KEY).cloned().collect();
        let stages = stems.iter().flat_map(|stem| self.stages_of(stem));
        let globals = stages.flat_map(|stage| stage.symbols.globals());
        globals.filter(|name| !super::code::is_internal(name)).collect()
    }

    pub fn origin(&mut self, texture: &str, pass: &PassName) -> Option<TextureOrigin> {
        self.reader.origin(texture, pass, &self.sketch, self.request)
    }

    /// Returns the entry point of `pass`, or else the start of its file.
    pub fn start_of(&mut self, pass: &PassName) -> Option<Span> {
        let paths = self.sketch.shaders.get(&pass.file)?.clone();
        let file = paths.iter().find_map(|path| self.file(path))?;
        let tokens = tokens_of(&file);
        let mut words = pass.part.as_deref().into_iter().chain(ENTRY_WORDS);
        let entry = words.find_map(|word| tokens.iter().find(|token| token.is(word)));
        Some(entry.map_or(Span::new(&file, 0..0), |token| super::code::span_of(&file, token)))
    }

    /// Returns the shader files that have an entry point. Those of a large gallery are taken to.
    pub fn passes(&mut self) -> Vec<Completion> {
        let mut passes = Vec::new();
        let is_gallery = self.sketch.shaders.len() > MOST_FILES_FOR_A_KEY;
        for (stem, paths) in self.sketch.shaders.clone() {
            let is_pass =
                |file: Arc<SourceFile>| tokens_of(&file).iter().any(|token| ENTRY_WORDS.contains(&&*token.text));
            if let Some(path) = paths.iter().find(|path| is_gallery || self.file(path).is_some_and(is_pass)) {
                passes.push(Completion::new(stem, Kind::Pass, "pass", format!("What {} draws.", file_name(path))));
            }
        }
        passes
    }

    /// Returns whatever feeds a texture that has its name.
    pub fn texture_sources(&mut self) -> Vec<Completion> {
        let mut sources = self.passes();
        for (stem, paths) in &self.sketch.media {
            let medium = match Medium::of(&paths[0]) {
                Some(Medium::Video) => "video",
                Some(Medium::Sound) => "sound",
                _ => "picture",
            };
            sources.push(Completion::new(stem, Kind::File, medium, format!("The file {}.", file_name(&paths[0]))));
        }
        for name in self.sketch.settings.text.keys() {
            sources.push(Completion::new(name, Kind::Texture, "text", format!("The lettering of `[text.{name}]`.")));
        }
        sources
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
