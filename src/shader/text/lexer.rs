//! Splits text into tokens, dropping comments and white space.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Origin, Token, TokenKind};
use crate::base::diagnostic::{Diagnostic, SourceFile, Span};
use crate::shader::Language;

const LONG_MARKS: [&str; 23] = [
    "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=", "*=", "/=", "%=", "&=",
    "|=", "^=", "##", "->",
];

/// Text with each backslash and line end removed, as GLSL does before anything else.
struct Spliced<'a> {
    text: Cow<'a, str>,
    /// Offsets in `text` at which two bytes were taken out.
    joins: Vec<usize>,
}

impl<'a> Spliced<'a> {
    fn new(text: &'a str, language: Language) -> Self {
        let found = text.match_indices("\\\n").filter(|_| language == Language::Glsl);
        let joins: Vec<usize> = found.enumerate().map(|(earlier, (offset, _))| offset - 2 * earlier).collect();
        Self { text: if joins.is_empty() { text.into() } else { text.replace("\\\n", "").into() }, joins }
    }

    fn original(&self, offset: usize) -> usize {
        offset + 2 * self.joins.partition_point(|join| *join <= offset)
    }
}

pub fn lex(source: &Arc<SourceFile>, file: u32, language: Language) -> Result<Vec<Token>, Diagnostic> {
    let spliced = Spliced::new(&source.text, language);
    let mut tokens = Vec::with_capacity(spliced.text.len() / 4);
    let (mut offset, mut starts_line, mut follows_space) = (0, true, true);
    while let Some(first) = spliced.text[offset..].chars().next() {
        let rest = &spliced.text[offset..];
        let skipped = if first.is_whitespace() || first == '\0' {
            starts_line |= first == '\n';
            first.len_utf8()
        } else if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if rest.starts_with("/*") {
            block_comment_length(rest, language).ok_or_else(|| {
                let start = spliced.original(offset);
                Diagnostic::error("this comment is never closed").at(Span::new(source, start..start + 2))
            })?
        } else {
            0
        };
        if skipped > 0 {
            offset += skipped;
            follows_space = true;
            continue;
        }
        let (kind, length) = token_shape(rest, first);
        let (start, end) = (spliced.original(offset), spliced.original(offset + length - 1) + 1);
        tokens.push(Token {
            kind,
            text: rest[..length].into(),
            origin: Origin { file, start: start as u32, end: end as u32 },
            call: None,
            starts_line,
            follows_space,
            inert: false,
        });
        (offset, starts_line, follows_space) = (offset + length, false, false);
    }
    Ok(tokens)
}

fn block_comment_length(text: &str, language: Language) -> Option<usize> {
    let (mut depth, mut offset) = (1, 2);
    while depth > 0 {
        match text.as_bytes().get(offset..offset + 2)? {
            b"*/" => (depth, offset) = (depth - 1, offset + 2),
            b"/*" if language == Language::Wgsl => (depth, offset) = (depth + 1, offset + 2),
            _ => offset += 1,
        }
    }
    Some(offset)
}

/// The kind and length of the token that `text` starts with.
pub fn token_shape(text: &str, first: char) -> (TokenKind, usize) {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    if first.is_ascii_digit() || first == '.' && text[1..].starts_with(|c: char| c.is_ascii_digit()) {
        (TokenKind::Number, number_length(text.as_bytes()))
    } else if in_word(first) {
        (TokenKind::Word, text.find(|c| !in_word(c)).unwrap_or(text.len()))
    } else if first == '"'
        && let Some(close) =
            text[1..].match_indices(['"', '\n']).map(|(at, _)| at).find(|at| !is_escaped(&text[..=*at]))
        && text[1 + close..].starts_with('"')
    {
        (TokenKind::Quoted, close + 2)
    } else {
        let long = LONG_MARKS.iter().find(|mark| text.starts_with(**mark));
        (TokenKind::Mark, long.map_or(first.len_utf8(), |mark| mark.len()))
    }
}

fn number_length(text: &[u8]) -> usize {
    let exponent = if matches!(text.get(1), Some(b'x' | b'X')) { b'p' } else { b'e' };
    let continues = |index: usize| match text[index] {
        b'+' | b'-' => text[index - 1].to_ascii_lowercase() == exponent,
        byte => byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_',
    };
    (1..text.len()).find(|index| !continues(*index)).unwrap_or(text.len())
}

/// Whether a backslash applies to what follows `text`.
fn is_escaped(text: &str) -> bool {
    !(text.len() - text.trim_end_matches('\\').len()).is_multiple_of(2)
}
