//! Tokens, and ways to find one's way among their brackets.

use std::ops::Range;
use std::sync::Arc;

use smol_str::SmolStr;

use crate::base::diagnostic::{Diagnostic, SourceFile, Span};

/// The lexical class of a [`Token`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name or a keyword.
    Word,
    Number,
    /// A text in double quotes.
    Quoted,
    /// An operator, a bracket or any other character.
    Mark,
}

/// A range of bytes in one of the [`SourceFiles`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileRange {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

/// One word, number or mark of a shader.
#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub text: SmolStr,
    /// The place where the token is spelled, which may be a macro's definition.
    pub spelled_at: FileRange,
    /// The outermost macro call that produced the token, if it comes from a macro's text.
    pub macro_call: Option<FileRange>,
    pub starts_line: bool,
    pub follows_space: bool,
    /// A macro's name is inert inside its own expansion, where it must stay a plain word.
    pub is_inert: bool,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }

    /// Returns the place that messages point at: the macro call, or else the token itself.
    pub fn place(&self) -> FileRange {
        self.macro_call.unwrap_or(self.spelled_at)
    }

    /// Returns 1 for an opening bracket of any shape, -1 for a closing one, and otherwise 0.
    pub fn nesting(&self) -> i32 {
        match self.text.as_str() {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

/// The files of one shader, as [`FileRange::file`] counts them. The shader's own file comes first.
#[derive(Clone, Debug, Default)]
pub struct SourceFiles(Vec<Arc<SourceFile>>);

impl SourceFiles {
    /// Adds a file and returns its number.
    pub fn add(&mut self, file: Arc<SourceFile>) -> u32 {
        self.0.push(file);
        self.0.len() as u32 - 1
    }

    pub fn get(&self, number: u32) -> &Arc<SourceFile> {
        &self.0[number as usize]
    }

    pub fn all(&self) -> &[Arc<SourceFile>] {
        &self.0
    }

    pub fn span(&self, range: FileRange) -> Span {
        Span::new(self.get(range.file), range.start as usize..range.end as usize)
    }

    /// Makes an error that points at `token`.
    pub fn error(&self, token: &Token, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.span(token.place()))
    }
}

/// Returns the text of the token at `index`, which is empty past the end.
pub fn text_at(tokens: &[Token], index: usize) -> &str {
    tokens.get(index).map_or("", |token| token.text.as_str())
}

/// Returns the index of the bracket that closes the one at `open`, or the number of tokens if none does.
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

/// Returns the first index from `start` that holds one of `marks` outside brackets, or an unmatched closing bracket.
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

/// Returns the items of the list in the brackets that open at `open`.
pub fn split_at_commas(tokens: &[Token], open: usize) -> Vec<Range<usize>> {
    let mut items = Vec::new();
    let mut start = open + 1;
    loop {
        let end = find_outside_brackets(tokens, start, &[","]);
        if start < end {
            items.push(start..end);
        }
        if text_at(tokens, end) != "," {
            return items;
        }
        start = end + 1;
    }
}

/// Returns how tightly a binary operator binds, in GLSL and in `#if`. The loosest has 0.
pub fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 0,
        "^^" => 1,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" => 6,
        "<" | ">" | "<=" | ">=" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        _ => return None,
    })
}

/// Reads operands that are joined by binary operators from the start of `rest`, which is a range of `tokens`.
///
/// `operand` reads one, and `combine` joins two. It stops before an operator with a [`precedence`] under `loosest`.
pub fn fold_operators<T>(
    tokens: &[Token],
    rest: &mut Range<usize>,
    loosest: u8,
    operand: &mut impl FnMut(&mut Range<usize>) -> Option<T>,
    combine: fn(T, &str, T) -> T,
) -> Option<T> {
    let mut left = operand(rest)?;
    while rest.start < rest.end
        && let Some(level) = precedence(text_at(tokens, rest.start))
        && level >= loosest
    {
        let operator = text_at(tokens, rest.next()?);
        let right = fold_operators(tokens, rest, level + 1, operand, combine)?;
        left = combine(left, operator, right);
    }
    Some(left)
}
