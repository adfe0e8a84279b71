//! Sorts a file's text into the kinds that the source pane colours.
//!
//! It runs on every key press, so it goes by tokens alone and reads no other file.

use std::ops::Range;
use std::sync::Arc;

use super::text::{Token, TokenKind, lex, text_at};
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
    /// White space counts as a comment too.
    Comment,
}

/// Returns ranges that cover the whole text, in order.
pub fn highlight(file: &Arc<SourceFile>) -> Vec<(Range<usize>, Syntax)> {
    if extension(&file.path) == "toml" {
        return (1..=file.line_count()).flat_map(|number| settings_line(file, number)).collect();
    }
    let Ok(tokens) = lex(file, 0, Language::of(&file.path)) else { return vec![(0..file.text.len(), Syntax::Plain)] };
    let mut ranges = Vec::new();
    let mut end = 0;
    for (index, token) in tokens.iter().enumerate() {
        let start = token.spelled_at.start as usize;
        ranges.push((end..start, Syntax::Comment));
        end = token.spelled_at.end as usize;
        ranges.push((start..end, classify(&tokens, index)));
    }
    ranges.push((end..file.text.len(), Syntax::Comment));
    ranges
}

fn classify(tokens: &[Token], index: usize) -> Syntax {
    let token = &tokens[index];
    let starts_directive_or_attribute = |token: &Token| token.is("#") || token.is("@");
    let is_directive_or_attribute = tokens[index.saturating_sub(1)..=index].iter().any(starts_directive_or_attribute);
    match token.kind {
        TokenKind::Number | TokenKind::Quoted => Syntax::Literal,
        _ if is_directive_or_attribute || is_keyword(&token.text) => Syntax::Keyword,
        TokenKind::Word if text_at(tokens, index + 1) == "(" => Syntax::Call,
        TokenKind::Word if is_built_in(&token.text) => Syntax::BuiltIn,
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

/// Splits a line of TOML into its key or heading, its value, and its comment with the line end.
fn settings_line(file: &SourceFile, number: usize) -> [(Range<usize>, Syntax); 3] {
    let Range { start, end } = file.line_bytes(number);
    let line = &file.text[start..end];
    let is_outside_quotes = |at: &usize| line[..*at].matches('"').count().is_multiple_of(2);
    let comment = line.match_indices('#').map(|(at, _)| at).find(is_outside_quotes).unwrap_or(line.len());
    let value = line[..comment].find('=').map_or(comment, |equals| equals + 1);
    let key = if line.trim_start().starts_with('[') { Syntax::Keyword } else { Syntax::Plain };
    [
        (start..start + value, key),
        (start + value..start + comment, Syntax::Literal),
        (start + comment..file.text.len().min(end + 1), Syntax::Comment),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the stretches that are not blank, after checking that all of them together are the text.
    fn kinds(name: &str, text: &'static str) -> Vec<(&'static str, Syntax)> {
        let ranges = highlight(&SourceFile::new(name, text.into()));
        assert_eq!(ranges.iter().map(|(bytes, _)| &text[bytes.clone()]).collect::<String>(), text);
        let stretches = ranges.into_iter().map(|(bytes, kind)| (text[bytes].trim(), kind));
        stretches.filter(|(stretch, _)| !stretch.is_empty()).collect()
    }

    #[test]
    fn shaders_and_settings_are_covered_whole() {
        use Syntax::*;
        let shader =
            [("let", Keyword), ("값", Plain), ("sin", Call), ("(", Plain), ("iTime", BuiltIn), ("// c", Comment)];
        assert_eq!(kinds("a.wgsl", "let 값 sin(iTime // c"), shader);
        let settings = [("[pass]", Keyword), ("a =", Plain), ("\"#1\"", Literal), ("# c", Comment)];
        assert_eq!(kinds("sketch.toml", "[pass]\na = \"#1\" # c\n"), settings);
    }
}
