//! Preprocesses text that the preprocessor refuses, by blanking what it complains of and trying again.
//!
//! Blanking keeps every byte in its place, so a place in the blanked text is the same place in the author's.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::diagnostic::{SourceFile, Span};
use crate::shader::Language;
use crate::shader::text::{self, Framing, ReadFile, Token, TranslationUnit, lex};

/// After this many faults the file is read alone, as far as its first.
const MOST_FAULTS: usize = 8;

/// Returns the tokens of `file` as they are written. A comment that is never closed ends the file.
pub fn tokens_of(file: &Arc<SourceFile>) -> Vec<Token> {
    let language = Language::of(&file.path);
    lex(file, 0, language).unwrap_or_else(|fault| {
        let comment = fault.place().map_or(0, |span| span.bytes.start);
        lex(&file.with_text(file.text[..comment].into()), 0, language).unwrap_or_default()
    })
}

/// A file, and what is left of it.
struct BlankedFile {
    original: Arc<SourceFile>,
    blanked: Arc<SourceFile>,
}

/// Returns the unit, and its files as the author has them.
pub fn preprocess(
    file: &Arc<SourceFile>,
    common: Option<&Arc<SourceFile>>,
    framing: &Framing,
    read: ReadFile,
) -> (TranslationUnit, Vec<Arc<SourceFile>>) {
    let mut changed: HashMap<PathBuf, BlankedFile> = HashMap::new();
    for _ in 0..MOST_FAULTS {
        let current = |file: &Arc<SourceFile>| changed.get(&file.path).map_or(file, |known| &known.blanked).clone();
        let mut read_current = |includer: &Path, name: &str| read(includer, name).map(|file| current(&file));
        let fault = match text::preprocess(&current(file), common.map(current).as_ref(), framing, &mut read_current) {
            Ok(unit) => {
                let original =
                    |file: &Arc<SourceFile>| changed.get(&file.path).map_or(file, |known| &known.original).clone();
                let files = unit.files.all().iter().map(original).collect();
                return (unit, files);
            }
            Err(fault) => fault,
        };
        let Some(place) = fault.place().filter(|place| !place.file.is_generated()) else { break };
        let blanked = without(place);
        let unchanged = || BlankedFile { original: place.file.clone(), blanked: place.file.clone() };
        changed.entry(place.file.path.clone()).or_insert_with(unchanged).blanked = blanked;
    }
    (text::survey(file, tokens_of(file)), vec![file.clone()])
}

/// Blanks `place`, or its whole line if that is a directive.
fn without(place: &Span) -> Arc<SourceFile> {
    let line = place.file.line_bytes(place.line());
    let is_directive = place.file.text[line.clone()].trim_start().starts_with('#');
    let bytes = if is_directive { line } else { place.bytes.clone() };
    let mut text = place.file.text.clone();
    text.replace_range(bytes.clone(), &" ".repeat(bytes.len()));
    place.file.with_text(text)
}
