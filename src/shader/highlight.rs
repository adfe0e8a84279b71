//! Sorts a file's text into the kinds that the source pane colours.

use std::ops::Range;
use std::sync::Arc;

use super::text::{TokenKind, lex, text_at};
use super::{Language, glsl, names};
use crate::base::diagnostic::SourceFile;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Plain,
    Keyword,
    Call,
    BuiltIn,
    Literal,
    /// With the white space around it.
    Comment,
}

/// Ranges that cover the whole text, in order.
pub fn highlight(file: &Arc<SourceFile>) -> Vec<(Range<usize>, Syntax)> {
    if crate::base::files::extension(&file.path) == "toml" {
        return (1..=file.line_count()).flat_map(|number| settings_line(file, number)).collect();
    }
    let Ok(tokens) = lex(file, 0, Language::of(&file.path)) else { return vec![(0..file.text.len(), Syntax::Plain)] };
    let (mut ranges, mut end) = (Vec::new(), 0);
    for (index, token) in tokens.iter().enumerate() {
        let word = token.text.as_str();
        let is_type = glsl::is_keyword(word.trim_end_matches(['f', 'i', 'u'])) || word.starts_with("texture_");
        let after_mark = index > 0 && matches!(text_at(&tokens, index - 1), "#" | "@");
        let syntax = match token.kind {
            TokenKind::Number | TokenKind::Quoted => Syntax::Literal,
            _ if glsl::is_keyword(word)
                || is_type
                || WGSL_WORDS.contains(&word)
                || after_mark
                || matches!(word, "#" | "@") =>
            {
                Syntax::Keyword
            }
            TokenKind::Word if text_at(&tokens, index + 1) == "(" => Syntax::Call,
            _ if names::UNIFORMS.iter().any(|uniform| uniform.name == word)
                || names::host_texture(word).is_some()
                || word.starts_with("gl_") =>
            {
                Syntax::BuiltIn
            }
            _ => Syntax::Plain,
        };
        let bytes = token.origin.start as usize..token.origin.end as usize;
        ranges.extend([(std::mem::replace(&mut end, bytes.end)..bytes.start, Syntax::Comment), (bytes, syntax)]);
    }
    ranges.push((end..file.text.len(), Syntax::Comment));
    ranges
}

fn settings_line(file: &SourceFile, number: usize) -> [(Range<usize>, Syntax); 3] {
    let Range { start, end } = file.line_bytes(number);
    let line = &file.text[start..end];
    let is_outside_quotes = |at: &usize| line[..*at].matches('"').count().is_multiple_of(2);
    let comment = line.match_indices('#').map(|(at, _)| at).find(is_outside_quotes).unwrap_or(line.len());
    let value = line[..comment].find('=').map_or(comment, |equals| equals + 1);
    let key = if line.trim_start().starts_with('[') { Syntax::Keyword } else { Syntax::Plain };
    let rest = start + comment..file.text.len().min(end + 1);
    [(start..start + value, key), (start + value..start + comment, Syntax::Literal), (rest, Syntax::Comment)]
}
