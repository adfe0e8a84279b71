//! Sorts a file's text into the kinds that the source pane colours.
//!
//! It runs on every key press, so it reads no other file. Only the comments are found in the whole text, and a line is
//! split into tokens when it is asked for.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::text::{TokenKind, block_comment_length, first_token};
use super::{Language, glsl, names};
use crate::base::diagnostic::SourceFile;
use crate::base::files::extension;

/// WGSL has these keywords and types, as well as many of GLSL's.
const WGSL_WORDS: [&str; 17] = [
    "atomic",
    "storage",
    "workgroup",
    "fn",
    "let",
    "var",
    "override",
    "loop",
    "continuing",
    "alias",
    "array",
    "ptr",
    "sampler",
    "f32",
    "i32",
    "u32",
    "enable",
];

/// The kind of a stretch of text, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Plain,
    Keyword,
    Call,
    BuiltIn,
    Literal,
    Comment,
}

/// Some bytes of a text, and what they are.
pub type SyntaxRun = (Range<usize>, Syntax);

/// What a file is written in, as far as its comments and colours go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Shader(Language),
    Settings,
}

impl Notation {
    pub fn of(path: &Path) -> Self {
        if extension(path) == "toml" { Self::Settings } else { Self::Shader(Language::of(path)) }
    }

    /// Returns the mark that makes the rest of a line a comment.
    pub fn line_comment(self) -> &'static str {
        match self {
            Self::Shader(_) => "//",
            Self::Settings => "#",
        }
    }

    /// Returns the bytes of each comment, in order. One that is never closed runs to the end of the text.
    pub fn comments(self, text: &str) -> Vec<Range<usize>> {
        let line_end = |start: usize| text[start..].find('\n').map_or(text.len(), |length| start + length);
        let first_mark = if self == Self::Settings { '#' } else { '/' };
        let mut comments = Vec::new();
        let mut offset = 0;
        while let Some(distance) = text[offset..].find(first_mark) {
            let start = offset + distance;
            let end = match self {
                Self::Settings => (!is_in_quotes(text, start)).then(|| line_end(start)),
                Self::Shader(_) if text[start..].starts_with("//") => Some(line_end(start)),
                Self::Shader(language) if text[start..].starts_with("/*") => {
                    Some(block_comment_length(&text[start..], language).map_or(text.len(), |length| start + length))
                }
                Self::Shader(_) => None,
            };
            comments.extend(end.map(|end| start..end));
            offset = end.unwrap_or(start + 1);
        }
        comments
    }
}

fn is_in_quotes(text: &str, byte: usize) -> bool {
    let line = text[..byte].rsplit('\n').next().unwrap_or_default();
    let mut open_quote = None;
    for quote in line.chars().filter(|character| matches!(character, '"' | '\'')) {
        match open_quote {
            None => open_quote = Some(quote),
            Some(open) if open == quote => open_quote = None,
            Some(_) => {}
        }
    }
    open_quote.is_some()
}

/// A file with its comments found, any line of which can then be coloured by itself.
#[derive(Debug)]
pub struct Highlighter {
    pub file: Arc<SourceFile>,
    pub notation: Notation,
    pub comments: Vec<Range<usize>>,
}

impl Highlighter {
    pub fn new(file: Arc<SourceFile>) -> Self {
        let notation = Notation::of(&file.path);
        Self { comments: notation.comments(&file.text), notation, file }
    }

    /// Returns runs that cover line `number` without its line end, in order.
    pub fn line(&self, number: usize) -> Vec<SyntaxRun> {
        let line = self.file.line_bytes(number);
        let first = self.comments.partition_point(|comment| comment.end <= line.start);
        let mut runs = Vec::new();
        let mut offset = line.start;
        for comment in self.comments[first..].iter().take_while(|comment| comment.start < line.end) {
            let start = comment.start.max(offset);
            self.add_code(offset..start, &mut runs);
            offset = comment.end.min(line.end);
            runs.push((start..offset, Syntax::Comment));
        }
        self.add_code(offset..line.end, &mut runs);
        runs.retain(|(bytes, _)| !bytes.is_empty());
        runs
    }

    fn add_code(&self, bytes: Range<usize>, runs: &mut Vec<SyntaxRun>) {
        let text = &self.file.text[..bytes.end];
        let mut offset = bytes.start;
        if self.notation == Notation::Settings {
            let code = &text[offset..];
            let value = code.find('=').map_or(bytes.end, |equals| offset + equals + 1);
            let is_heading = value == bytes.end && code.trim_start().starts_with('[');
            runs.push((offset..value, if is_heading { Syntax::Keyword } else { Syntax::Plain }));
            offset = value;
        }
        let mut previous = "";
        while offset < bytes.end {
            let start = bytes.end - text[offset..].trim_start().len();
            runs.push((offset..start, Syntax::Plain));
            if start == bytes.end {
                break;
            }
            let (kind, length) = first_token(&text[start..]);
            offset = start + length;
            let token = &text[start..offset];
            let syntax = match self.notation {
                Notation::Settings if kind == TokenKind::Mark => Syntax::Plain,
                Notation::Settings => Syntax::Literal,
                Notation::Shader(_) => classify(kind, token, previous, &text[offset..]),
            };
            runs.push((start..offset, syntax));
            previous = token;
        }
    }
}

fn classify(kind: TokenKind, token: &str, previous: &str, rest: &str) -> Syntax {
    let is_directive_or_attribute = [previous, token].iter().any(|text| matches!(*text, "#" | "@"));
    match kind {
        TokenKind::Number | TokenKind::Quoted => Syntax::Literal,
        _ if is_directive_or_attribute => Syntax::Keyword,
        TokenKind::Word if is_keyword(token) => Syntax::Keyword,
        TokenKind::Word if rest.trim_start().starts_with('(') => Syntax::Call,
        TokenKind::Word if is_built_in(token) => Syntax::BuiltIn,
        _ => Syntax::Plain,
    }
}

fn is_keyword(word: &str) -> bool {
    // WGSL's `vec3f` is GLSL's `vec3` with a suffix.
    let is_wgsl_type = glsl::is_keyword(word.trim_end_matches(['f', 'i', 'u'])) || word.starts_with("texture_");
    glsl::is_keyword(word) || is_wgsl_type || WGSL_WORDS.contains(&word)
}

fn is_built_in(word: &str) -> bool {
    let is_uniform = names::UNIFORMS.iter().any(|uniform| uniform.name == word);
    is_uniform || names::host_texture(word).is_some() || word.starts_with("gl_")
}

#[cfg(test)]
mod tests {
    use super::Syntax::*;
    use super::*;

    /// Returns the stretches that are not blank, after checking that all of them together are the text.
    fn kinds(name: &str, text: &'static str) -> Vec<(&'static str, Syntax)> {
        let highlighter = Highlighter::new(SourceFile::new(name, text.into()));
        let runs: Vec<_> = (1..=highlighter.file.line_count()).flat_map(|number| highlighter.line(number)).collect();
        assert_eq!(runs.iter().map(|(bytes, _)| &text[bytes.clone()]).collect::<String>(), text.replace('\n', ""));
        let stretches = runs.into_iter().map(|(bytes, kind)| (text[bytes].trim(), kind));
        stretches.filter(|(stretch, _)| !stretch.is_empty()).collect()
    }

    #[test]
    fn shaders_and_settings_are_covered_whole() {
        let shader =
            [("let", Keyword), ("값", Plain), ("sin", Call), ("(", Plain), ("iTime", BuiltIn), ("// c", Comment)];
        assert_eq!(kinds("a.wgsl", "let 값 sin(iTime // c"), shader);
        let settings = [("[pass]", Keyword), ("a =", Plain), ("\"#1\"", Literal), ("# c", Comment)];
        assert_eq!(kinds("sketch.toml", "[pass]\na = \"#1\" # c\n"), settings);
    }

    #[test]
    fn a_block_comment_spans_lines_and_one_left_open_spares_the_text_before_it() {
        let runs = [("1", Literal), ("/* a", Comment), ("2 */", Comment), ("/", Plain), ("/* 3", Comment)];
        assert_eq!(kinds("a.glsl", "1 /* a\n\n2 */ / /* 3"), runs);
        assert_eq!(kinds("a.wgsl", "/* /* */ 1 */ 2"), [("/* /* */ 1 */", Comment), ("2", Literal)]);
    }
}
