//! Splits text into tokens, and drops comments and white space.

use std::borrow::Cow;
use std::sync::Arc;

use super::{FileRange, Token, TokenKind};
use crate::base::diagnostic::{Diagnostic, SourceFile, Span};
use crate::shader::Language;

/// A longer mark comes before any that it starts with.
const LONG_MARKS: [&str; 23] = [
    "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=", "*=", "/=", "%=", "&=",
    "|=", "^=", "##", "->",
];
const CONTINUATION: &str = "\\\n";

/// A text whose continued lines are joined, which GLSL does before anything else.
struct JoinedText<'a> {
    text: Cow<'a, str>,
    /// The offsets in `text` at which a [`CONTINUATION`] was taken out.
    joins: Vec<usize>,
}

impl<'a> JoinedText<'a> {
    fn new(text: &'a str, language: Language) -> Self {
        let mut joins = Vec::new();
        if language == Language::Glsl {
            for (offset, _) in text.match_indices(CONTINUATION) {
                joins.push(offset - CONTINUATION.len() * joins.len());
            }
        }
        let text = if joins.is_empty() { text.into() } else { text.replace(CONTINUATION, "").into() };
        Self { text, joins }
    }

    fn offset_in_file(&self, offset: usize) -> usize {
        offset + CONTINUATION.len() * self.joins.partition_point(|join| *join <= offset)
    }
}

/// Returns the tokens of `source`, which has the number `file` among its shader's files.
pub fn lex(source: &Arc<SourceFile>, file: u32, language: Language) -> Result<Vec<Token>, Diagnostic> {
    let joined = JoinedText::new(&source.text, language);
    let mut tokens = Vec::with_capacity(joined.text.len() / 4);
    let mut offset = 0;
    let mut starts_line = true;
    let mut follows_space = true;
    while offset < joined.text.len() {
        let rest = &joined.text[offset..];
        let Some(blank) = blank_length(rest, language) else {
            let start = joined.offset_in_file(offset);
            return Err(Diagnostic::error("this comment is never closed").at(Span::new(source, start..start + 2)));
        };
        if blank > 0 {
            starts_line |= rest.starts_with('\n');
            follows_space = true;
            offset += blank;
            continue;
        }
        let (kind, length) = first_token(rest);
        let start = joined.offset_in_file(offset) as u32;
        let end = joined.offset_in_file(offset + length - 1) as u32 + 1;
        tokens.push(Token {
            kind,
            text: rest[..length].into(),
            spelled_at: FileRange { file, start, end },
            macro_call: None,
            starts_line,
            follows_space,
            is_inert: false,
        });
        offset += length;
        starts_line = false;
        follows_space = false;
    }
    Ok(tokens)
}

/// Returns the tokens of a host's one-line `text`. Messages about them point at `place`.
pub fn lex_at(text: &str, place: &Token) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (kind, length) = first_token(rest);
        tokens.push(Token {
            kind,
            text: rest[..length].into(),
            starts_line: false,
            follows_space: true,
            ..place.clone()
        });
        rest = rest[length..].trim_start();
    }
    tokens
}

/// Returns the length of the space or comment that `text` starts with, or `None` if a comment is never closed.
fn blank_length(text: &str, language: Language) -> Option<usize> {
    match text.chars().next() {
        Some(first) if first.is_whitespace() || first == '\0' => Some(first.len_utf8()),
        _ if text.starts_with("//") => Some(text.find('\n').unwrap_or(text.len())),
        _ if text.starts_with("/*") => block_comment_length(text, language),
        _ => Some(0),
    }
}

/// Block comments nest in WGSL, but not in GLSL.
pub fn block_comment_length(text: &str, language: Language) -> Option<usize> {
    let mut depth = 1;
    let mut offset = 2;
    while depth > 0 {
        let step = match text.as_bytes().get(offset..offset + 2)? {
            b"*/" => -1,
            b"/*" if language == Language::Wgsl => 1,
            _ => 0,
        };
        depth += step;
        offset += if step == 0 { 1 } else { 2 };
    }
    Some(offset)
}

/// Returns the kind and the length of the token that `text` starts with.
pub fn first_token(text: &str) -> (TokenKind, usize) {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    if let [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] = text.as_bytes() {
        return (TokenKind::Number, number_length(text.as_bytes()));
    }
    if text.starts_with(is_in_word) {
        return (TokenKind::Word, text.find(|letter| !is_in_word(letter)).unwrap_or(text.len()));
    }
    if let Some(length) = quoted_length(text.as_bytes()) {
        return (TokenKind::Quoted, length);
    }
    match LONG_MARKS.iter().find(|mark| text.starts_with(**mark)) {
        Some(mark) => (TokenKind::Mark, mark.len()),
        None => (TokenKind::Mark, text.ceil_char_boundary(1)),
    }
}

fn number_length(text: &[u8]) -> usize {
    let exponent = if matches!(text.get(1), Some(b'x' | b'X')) { b'p' } else { b'e' };
    let is_in_number = |index: usize| match text[index] {
        b'+' | b'-' => text[index - 1].to_ascii_lowercase() == exponent,
        byte => byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_',
    };
    (1..text.len()).find(|index| !is_in_number(*index)).unwrap_or(text.len())
}

/// Returns the length of the quoted text that `text` starts with, if one is closed on the same line.
fn quoted_length(text: &[u8]) -> Option<usize> {
    if text.first() != Some(&b'"') {
        return None;
    }
    let mut offset = 1;
    loop {
        match text.get(offset)? {
            b'"' => return Some(offset + 1),
            b'\n' => return None,
            b'\\' => offset += 2,
            _ => offset += 1,
        }
    }
}
