//! Restates a GLSL pass for a host that has no includes and no uniforms of the author's own.
//!
//! It works on the text as it was written, so that the names, the macros, the layout and the comments all stay.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Language;
use super::text::{Token, lex, split_at_commas};
use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::base::files::tidy;

/// An old-style entry point and its colour get these names, since the host has a `main` of its own.
pub const RENAMED_MAIN: &str = "mainPass";
pub const RENAMED_COLOR: &str = "passColor";
const RENAMED: [(&str, &str); 5] = [
    ("main", RENAMED_MAIN),
    ("gl_FragColor", RENAMED_COLOR),
    ("texture2D", "texture"),
    ("textureCube", "texture"),
    ("texture2DLodEXT", "textureLod"),
];

/// A global variable that is the host's to fill or to read.
pub struct HostDeclaration<'a> {
    /// This is `uniform`, `in`, `varying` or `out`.
    pub qualifier: &'a str,
    pub type_name: &'a str,
    pub name: &'a str,
}

/// Restates the files of one pass, in their order.
pub struct Restater<'a> {
    /// These are all the files that the pass was compiled from.
    files: &'a [Arc<SourceFile>],
    /// Each file is included once.
    written: BTreeSet<PathBuf>,
}

impl<'a> Restater<'a> {
    pub fn new(files: &'a [Arc<SourceFile>]) -> Self {
        Self { files, written: BTreeSet::new() }
    }

    /// `restate` gives the text that takes a declaration's place, or `None` for one that the pass does not have.
    pub fn file(
        &mut self,
        file: &Arc<SourceFile>,
        restate: &mut dyn FnMut(HostDeclaration) -> Option<String>,
    ) -> Result<String, Diagnostic> {
        self.written.insert(tidy(&file.path));
        let tokens = lex(file, 0, Language::Glsl)?;
        let mut edits: Vec<(Range<usize>, String)> = Vec::new();
        let mut depth = 0;
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let rest = &tokens[index..];
            let mut length = 1;
            let mut replacement = RENAMED.iter().find(|(old, _)| token.is(old)).map(|(_, new)| (*new).to_owned());
            match token.text.as_str() {
                "{" | "(" => depth += 1,
                "}" | ")" => depth -= 1,
                "#" if token.starts_line => {
                    let line_length = 1 + rest[1..].iter().take_while(|token| !token.starts_line).count();
                    replacement = self.directive(file, &rest[..line_length], restate)?;
                    length = if replacement.is_some() { line_length } else { 1 };
                }
                "uniform" | "in" | "varying" | "out" | "layout" if depth == 0 => {
                    if let Some(end) = rest.iter().position(|token| token.is(";")) {
                        replacement = declaration(&rest[..end], restate);
                        length = if replacement.is_some() { end + 1 } else { 1 };
                    }
                }
                _ => {}
            }
            if let Some(replacement) = replacement {
                edits.push((bytes_of(&rest[..length]), replacement));
            }
            index += length;
        }

        let mut text = file.text.clone();
        for (bytes, mut replacement) in edits.into_iter().rev() {
            // A macro needs a line to itself, but may be followed by a comment.
            if replacement.starts_with('#')
                && !text[..bytes.start].rsplit('\n').next().unwrap_or_default().trim().is_empty()
            {
                replacement.insert(0, '\n');
            }
            let after = text[bytes.end..].lines().next().unwrap_or_default().trim();
            if replacement.contains("#define") && !after.is_empty() && !after.starts_with("//") {
                replacement.push('\n');
            }
            text.replace_range(bytes, &replacement);
        }
        Ok(text)
    }

    /// Returns what takes the place of a directive's line, or `None` if it stays.
    fn directive(
        &mut self,
        file: &SourceFile,
        line: &[Token],
        restate: &mut dyn FnMut(HostDeclaration) -> Option<String>,
    ) -> Result<Option<String>, Diagnostic> {
        match line.get(1).map(|word| word.text.as_str()) {
            Some("version" | "extension") => Ok(Some(String::new())),
            Some("include") if line.len() > 2 => {
                let name = Path::new(file.text[bytes_of(&line[2..])].trim_matches(['"', '<', '>']));
                let beside = tidy(&file.path.with_file_name("").join(name));
                let found = self.files.iter().find(|file| tidy(&file.path) == beside);
                match found.or_else(|| self.files.iter().find(|file| file.path.ends_with(name))) {
                    Some(included) if !self.written.contains(&tidy(&included.path)) => {
                        self.file(included, restate).map(Some)
                    }
                    _ => Ok(Some(String::new())),
                }
            }
            _ => Ok(None),
        }
    }
}

fn bytes_of(tokens: &[Token]) -> Range<usize> {
    tokens[0].spelled_at.start as usize..tokens[tokens.len() - 1].spelled_at.end as usize
}

/// `tokens` run from a declaration's first qualifier up to its semicolon.
fn declaration(tokens: &[Token], restate: &mut dyn FnMut(HostDeclaration) -> Option<String>) -> Option<String> {
    let start = tokens.iter().position(|token| matches!(token.text.as_str(), "uniform" | "in" | "varying" | "out"))?;
    let is_precision = |token: &&Token| matches!(token.text.as_str(), "lowp" | "mediump" | "highp");
    let type_index = start + 1 + tokens[start + 1..].iter().take_while(is_precision).count();
    let type_name = &tokens.get(type_index)?.text;
    let mut restated = Vec::new();
    for declarator in split_at_commas(tokens, type_index) {
        let name = &tokens[declarator].iter().find(|token| token.is_word())?.text;
        restated.push(restate(HostDeclaration { qualifier: &tokens[start].text, type_name, name })?);
    }
    Some(restated.join("\n"))
}
