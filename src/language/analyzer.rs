//! Takes each of an editor's questions to the module that answers it.

use std::path::{Path, PathBuf};

use super::code::CodeView;
use super::view::SketchView;
use super::{Completions, Edit, Fix, Hover, OutlineItem, Signatures, code, rename, settings};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::files::extension;
use crate::base::panics;
use crate::project::load::{Request, SymbolReader};

/// Answers questions about the text of a sketch. It compiles nothing, and keeps the files that it has read.
///
/// Each method takes the sketch with its unsaved texts, the path of one of its files, and most take a byte in that file.
#[derive(Default)]
pub struct Analyzer {
    reader: SymbolReader,
}

impl Analyzer {
    pub fn completions(&mut self, request: &Request, path: &Path, offset: usize) -> Completions {
        self.ask_at(request, path, offset, settings::completions, code::completions).unwrap_or_default()
    }

    pub fn hover(&mut self, request: &Request, path: &Path, offset: usize) -> Option<Hover> {
        self.ask_at(request, path, offset, settings::hover, code::hover)
    }

    pub fn signatures(&mut self, request: &Request, path: &Path, offset: usize) -> Option<Signatures> {
        self.ask_at(request, path, offset, |_, _| None, |_, view, cursor| code::signatures(view, cursor))
    }

    /// The answer may be in a host's generated text.
    pub fn definition(&mut self, request: &Request, path: &Path, offset: usize) -> Option<Span> {
        self.ask_at(request, path, offset, settings::definition, code::definition)
    }

    /// Returns every place in the sketch that has this name, with its declaration.
    pub fn references(&mut self, request: &Request, path: &Path, offset: usize) -> Vec<Span> {
        let search = |sketch: &mut SketchView| Some(rename::Mentions::at(sketch, path, offset)?.places());
        self.ask(request, search).unwrap_or_default()
    }

    /// Returns the word that [`Self::rename`] would change, or why it would not.
    pub fn rename_target(&mut self, request: &Request, path: &Path, offset: usize) -> Result<Span, Diagnostic> {
        let search = |sketch: &mut SketchView| Some(rename::Mentions::at(sketch, path, offset)?.target(sketch));
        self.ask(request, search).unwrap_or_else(|| Err(no_name()))
    }

    /// Refuses a name that would change what the sketch means.
    pub fn rename(
        &mut self,
        request: &Request,
        path: &Path,
        offset: usize,
        new_name: &str,
    ) -> Result<Vec<Edit>, Diagnostic> {
        let search =
            |sketch: &mut SketchView| Some(rename::Mentions::at(sketch, path, offset)?.rename(sketch, new_name));
        self.ask(request, search).unwrap_or_else(|| Err(no_name()))
    }

    pub fn outline(&mut self, request: &Request, path: &Path) -> Vec<OutlineItem> {
        let of_settings = |_: &mut SketchView, start: &Span| Some(settings::outline(&start.file));
        self.ask_at(request, path, 0, of_settings, |_, view, _| Some(code::outline(view))).unwrap_or_default()
    }

    /// Returns nothing if the text has changed since `diagnostic` was made.
    pub fn fixes(&mut self, request: &Request, diagnostic: &Diagnostic) -> Vec<Fix> {
        let mut fixes = Vec::new();
        for (place, _) in &diagnostic.labels {
            let find = |sketch: &mut SketchView| {
                let file = sketch.file(&place.file.path).filter(|file| file.text == place.file.text)?;
                let place = Span::new(&file, place.bytes.clone());
                if is_settings(&file.path) {
                    return Some(settings::fixes(sketch, &place, diagnostic));
                }
                let view = CodeView::at(sketch, &place)?;
                Some(code::fixes(sketch, &view, &place, diagnostic))
            };
            fixes.extend(self.ask(request, find).unwrap_or_default());
            if !fixes.is_empty() {
                break;
            }
        }
        fixes
    }

    /// Returns what `check` should be given for the sake of `path`, if the requested sketch uses that file.
    ///
    /// That is the folder, unless it is a gallery. Then it is the one pass that is or includes the file.
    pub fn sketch_that_uses(&mut self, request: &Request, path: &Path) -> Option<PathBuf> {
        self.ask(request, |sketch| {
            let folder = sketch.sketch.folder.clone();
            if sketch.is_one_work() && path.parent() == Some(&folder) || is_settings(path) {
                return path.parent().map(PathBuf::from);
            }
            let stage = sketch.stage_with(path, |_| true).filter(|stage| stage.symbols.has_entry_point())?;
            Some(if sketch.is_one_work() { folder } else { stage.symbols.own_file().path.clone() })
        })
    }

    fn ask_at<T>(
        &mut self,
        request: &Request,
        path: &Path,
        offset: usize,
        of_settings: impl FnOnce(&mut SketchView, &Span) -> Option<T>,
        of_code: impl FnOnce(&mut SketchView, &CodeView, &Span) -> Option<T>,
    ) -> Option<T> {
        self.ask(request, |sketch| {
            let cursor = sketch.cursor(path, offset)?;
            if is_settings(path) {
                return of_settings(sketch, &cursor);
            }
            let view = CodeView::at(sketch, &cursor)?;
            of_code(sketch, &view, &cursor)
        })
    }

    /// A fault in answering must never take an editor down, with its unsaved text. The tests let it through.
    fn ask<T>(&mut self, request: &Request, question: impl FnOnce(&mut SketchView) -> Option<T>) -> Option<T> {
        let answer = panics::contain_with_place(|| question(&mut SketchView::open(&mut self.reader, request)));
        answer.unwrap_or_else(|panic| {
            if cfg!(test) {
                panic!("{} at {:?}", panic.message, panic.place);
            }
            *self = Self::default();
            None
        })
    }
}

pub(super) fn is_settings(path: &Path) -> bool {
    extension(path) == "toml"
}

fn no_name() -> Diagnostic {
    Diagnostic::error("there is no name here to rename")
}
