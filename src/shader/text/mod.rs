//! Shader text as tokens that remember where the author wrote them. Both languages start here.

mod condition;
mod extended;
mod generated;
mod lexer;
mod macros;
mod preprocess;
mod words;

use std::collections::HashMap;
use std::sync::Arc;

use smol_str::SmolStr;

pub use extended::{Dispatching, LONGEST_STRING};
pub use generated::{Generated, SourceMap};
pub use lexer::lex;
pub use preprocess::{ReadFile, preprocess};
pub use words::Words;

use crate::base::diagnostic::{Diagnostic, SourceFile, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    Quoted,
    Mark,
}

/// Bytes of one of a [`Unit`]'s files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub text: SmolStr,
    /// Where the token is spelled.
    pub origin: Origin,
    /// The outermost macro call that produced the token, if it comes from a macro's text.
    pub call: Option<Origin>,
    pub starts_line: bool,
    pub follows_space: bool,
    /// Set on a macro's name inside its own expansion, where it must stay a plain word.
    pub inert: bool,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }

    /// +1 for an opening bracket of any shape, -1 for a closing one.
    pub fn nesting(&self) -> i32 {
        match self.text.as_str() {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

/// The files that [`Origin`]s count.
#[derive(Clone, Debug, Default)]
pub struct SourceFiles(pub Vec<Arc<SourceFile>>);

impl SourceFiles {
    pub fn span(&self, origin: Origin) -> Span {
        Span::new(&self.0[origin.file as usize], origin.start as usize..origin.end as usize)
    }

    pub fn error(&self, token: &Token, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.span(token.call.unwrap_or(token.origin)))
    }
}

/// One shader file with its includes read and its macros expanded.
#[derive(Debug)]
pub struct Unit {
    /// The shader's own file comes first.
    pub files: SourceFiles,
    pub tokens: Vec<Token>,
    /// The number in `#version`. With none, a shader with its own `main` is WebGL 1 and any other is Shadertoy's.
    pub version: u32,
    pub dispatch_notes: Vec<(String, Dispatching)>,
}

/// What another host puts around a shader, and how it reads one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Framing {
    pub before: String,
    pub after: String,
    /// The version of GLSL that states none.
    pub version: Option<u32>,
    /// A file that includes itself, by way of others, is passed over.
    pub allows_include_cycles: bool,
    /// `#storage`, `#calcdefine`, `#workgroup_count`, `#dispatch_count`, `#dispatch_once`, `#include <x>` and strings.
    pub is_extended: bool,
}

/// The index of the bracket that closes the one at `open`, or the length if none does.
pub fn closing(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(open) {
        depth += token.nesting();
        if depth <= 0 {
            return index;
        }
    }
    tokens.len()
}

/// The first index from `start` that holds one of `marks` outside brackets, or an unmatched closing bracket.
pub fn find_outside_brackets(tokens: &[Token], start: usize, marks: &[&str]) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(start) {
        if depth == 0 && (token.nesting() < 0 || marks.contains(&token.text.as_str())) {
            return index;
        }
        depth += token.nesting();
    }
    tokens.len()
}

/// The text at `index`, or nothing past the end.
pub fn text_at(tokens: &[Token], index: usize) -> &str {
    tokens.get(index).map_or("", |token| token.text.as_str())
}

/// How often each word occurs.
pub fn mentions(tokens: &[Token]) -> HashMap<&str, usize> {
    let mut mentions = HashMap::new();
    tokens
        .iter()
        .filter(|token| token.is_word())
        .for_each(|word| *mentions.entry(word.text.as_str()).or_default() += 1);
    mentions
}
