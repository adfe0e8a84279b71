//! Reads and compiles shaders from texts, for the tests of this folder.

use std::path::Path;
use std::sync::Arc;

use super::text::Meaning;
use super::{Code, Entry, Framing, Options, Shader, Source};
use crate::base::diagnostic::{Diagnostic, SourceFile};

/// Reads the first of `files`, which are names and texts. It may include the others, or have one as its common file.
pub fn read_with(files: &[(&str, &str)], framing: &Framing) -> Result<Source, Diagnostic> {
    let files: Vec<_> = files.iter().map(|(name, text)| SourceFile::new(name, (*text).into())).collect();
    let common = files.iter().find(|file| file.path.file_stem().is_some_and(|stem| stem == "common"));
    let mut include = |_: &Path, name: &str| {
        let found = files.iter().find(|file| file.path == Path::new(name));
        found.cloned().ok_or_else(|| Diagnostic::error(format!("cannot read {name}")))
    };
    Source::read(&files[0], common, framing, &mut include)
}

pub fn read(name: &str, text: &str) -> Source {
    read_with(&[(name, text)], &Framing::default()).unwrap()
}

pub fn options(entry: Entry) -> Options {
    Options::plain(entry)
}

/// Returns the code of a source's first entry point, or else of its first compute function.
pub fn code(source: Source) -> Code {
    let entry = source.outline.entries.first().copied().unwrap_or(Entry::Compute);
    Code { source: Arc::new(source), vertex: None, options: options(entry) }
}

pub fn compile_files(files: &[(&str, &str)]) -> Result<Shader, Diagnostic> {
    code(read_with(files, &Framing::default())?).compile()
}

pub fn compile(name: &str, text: &str) -> Result<Shader, Diagnostic> {
    compile_files(&[(name, text)])
}

/// Lays out generated text, which has a token to a line, with a statement to a line.
pub fn tidy(generated: &str) -> String {
    let words: Vec<&str> = generated.split_whitespace().collect();
    let mut text = words.join(" ");
    for mark in [";", ",", ")", "]", ".", "(", "["] {
        text = text.replace(&format!(" {mark}"), mark);
    }
    for mark in ["(", "[", "."] {
        text = text.replace(&format!("{mark} "), mark);
    }
    for mark in [";", "{", "}"] {
        text = text.replace(&format!("{mark} "), &format!("{mark}\n"));
    }
    text
}

/// Returns `text` with each use of a symbol followed by `@` and the line that declares it, and each free name by `?`.
fn annotate(name: &str, text: &str) -> String {
    let source = read(name, text);
    let scopes = source.syntax.scopes();
    let mut annotated = text.to_owned();
    for (index, token) in source.unit.tokens.iter().enumerate().rev() {
        let note = match scopes.meaning(index) {
            Meaning::Uses(symbol) => format!("@{}", source.unit.span_of(scopes.symbol(symbol).name).line()),
            Meaning::Free => "?".into(),
            _ => continue,
        };
        annotated.insert_str(token.spelled_at.end as usize, &note);
    }
    annotated
}

/// Asserts that [`annotate`] gives `expected` back, from `expected` without its annotations.
pub fn assert_scopes(name: &str, expected: &str) {
    let mut text = String::new();
    let mut letters = expected.chars().peekable();
    while let Some(letter) = letters.next() {
        if letter == '@' && letters.peek().is_some_and(char::is_ascii_digit) {
            while letters.next_if(char::is_ascii_digit).is_some() {}
        } else if letter != '?' {
            text.push(letter);
        }
    }
    assert_eq!(annotate(name, &text), expected);
}
