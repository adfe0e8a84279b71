//! Finds a shader's other errors, once a compiler has stopped at its first.
//!
//! The statement at fault is cut out, with whatever depends on it, and the rest is compiled again. So every error is
//! the compiler's own, and none follows from an earlier one. Where a cut could change what the rest means, the search ends.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use super::source::LanguageSyntax;
use super::symbols::has_matching_brackets;
use super::text::{Meaning, SymbolId, Token, TokenKind, closing, find_outside_brackets, text_at};
use super::{Code, Language, Source, contained, wgsl};
use crate::base::diagnostic::{Diagnostic, Faults};

/// Each further error costs a compile.
const MOST_ERRORS: usize = 8;

/// Returns `first`, which is the error that `code` gave, and then the others.
pub fn all_errors(code: &Code, first: Diagnostic) -> Faults {
    let mut errors = vec![first];
    // A panic in the search must not lose the errors that are known.
    _ = contained(|| add_errors(code.clone(), &mut errors));
    Faults(errors)
}

fn add_errors(mut code: Code, errors: &mut Vec<Diagnostic>) {
    let mut is_confirmed = true;
    let mut error = errors[0].clone();
    loop {
        let mut sources = std::iter::once(&mut code.source).chain(&mut code.vertex);
        let Some((source, index)) = sources.find_map(|source| token_of(source, &error).map(|index| (source, index)))
        else {
            return;
        };
        let mut cutter = Cutter::new(source);
        // An error outside every statement may only mean that the cuts have left a stage incomplete.
        if !cutter.can_cut(index) {
            return;
        }
        if !is_confirmed {
            errors.push(error.clone());
        }
        let Some(rest) = cutter.without_fault(index, &error).filter(|_| errors.len() < MOST_ERRORS) else { return };
        *source = Arc::new(rest);
        match code.compile() {
            Err(next) if !errors.contains(&next) => error = next,
            _ => return,
        }
        is_confirmed = false;
    }
}

/// Returns the token that `error` points at.
fn token_of(source: &Source, error: &Diagnostic) -> Option<usize> {
    let place = error.place().filter(|place| !place.file.is_generated())?;
    let file = source.files().iter().position(|file| file.path == place.file.path)?;
    let is_there =
        |token: &Token| token.place().file as usize == file && token.place().start as usize == place.bytes.start;
    // The tokens that stand in for a cut statement share the place of the name that they mention.
    let tokens = &source.unit.tokens;
    let spelled = tokens.iter().position(|token| is_there(token) && token.is(place.text()));
    spelled.or_else(|| tokens.iter().position(is_there))
}

/// A statement, or a declaration outside every function. Every number and range here counts tokens.
struct Statement {
    tokens: Range<usize>,
    /// This is the braces of the function that it is in, with that function's head before them.
    function: Option<FunctionTokens>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FunctionTokens {
    start: usize,
    open: usize,
    close: usize,
}

/// Takes faults out of one source.
struct Cutter<'a> {
    source: &'a Source,
    tokens: &'a [Token],
    language: Language,
    statements: Vec<Statement>,
    /// Each token has the innermost statement that can be cut to be rid of it.
    statement_of: Vec<Option<usize>>,
    is_cut: Vec<bool>,
    /// These go in front of the token whose index they are filed under.
    additions: BTreeMap<usize, Vec<Token>>,
    lost_returns: BTreeSet<FunctionTokens>,
}

impl<'a> Cutter<'a> {
    fn new(source: &'a Source) -> Self {
        let tokens = &source.unit.tokens[..];
        let mut cutter = Self {
            source,
            tokens,
            language: Language::of(&source.files()[0].path),
            statements: Vec::new(),
            statement_of: vec![None; tokens.len()],
            is_cut: vec![false; tokens.len()],
            additions: BTreeMap::new(),
            lost_returns: BTreeSet::new(),
        };
        if has_matching_brackets(tokens) {
            cutter.split(0..tokens.len(), None);
        }
        cutter
    }

    /// Finds the statements in `block`, and in the blocks that those hold.
    fn split(&mut self, block: Range<usize>, function: Option<FunctionTokens>) {
        let mut start = block.start;
        while start < block.end {
            let (end, inner_blocks) = self.statement_from(start, block.end);
            let has_value = || self.tokens[start..end].iter().any(|token| token.is("="));
            if function.is_some() || inner_blocks.is_empty() && has_value() {
                self.statement_of[start..end].fill(Some(self.statements.len()));
                self.statements.push(Statement { tokens: start..end, function });
            }
            for inner in inner_blocks {
                let own = FunctionTokens { start, open: inner.start - 1, close: inner.end };
                self.split(inner, function.or(Some(own)));
            }
            start = end;
        }
    }

    /// Returns where the statement at `start` ends, and the insides of the braces in it that hold statements.
    fn statement_from(&self, start: usize, limit: usize) -> (usize, Vec<Range<usize>>) {
        let tokens = &self.tokens[..limit];
        let mut blocks = Vec::new();
        let mut at = start;
        loop {
            let mark = find_outside_brackets(tokens, at, &[";", "{"]);
            let mut is_whole = true;
            let mut last = mark;
            if text_at(tokens, mark) == "{" {
                last = closing(tokens, mark);
                let head = &tokens[at..mark];
                let is_code = match (self.language, head.last()) {
                    (Language::Glsl, Some(before)) => before.is(")") || before.is("else") || before.is("do"),
                    _ => !head.iter().any(|token| token.is("struct")),
                };
                // A `case` label could not be told from the statement after it.
                if is_code && !head.iter().any(|token| token.is("switch")) {
                    blocks.push(mark + 1..last);
                }
                is_whole = self.language == Language::Wgsl || is_code;
            }
            at = (last + 1).min(limit);
            let is_do = self.language == Language::Glsl && tokens[start..mark.min(limit)].iter().any(|it| it.is("do"));
            let goes_on = text_at(tokens, at) == "else" || is_do && text_at(tokens, at) == "while";
            if at == limit || is_whole && !goes_on {
                return (at, blocks);
            }
        }
    }

    fn can_cut(&self, index: usize) -> bool {
        self.statement_of[index].is_some()
    }

    /// Returns the source without the fault that `error` finds at the token `index`.
    fn without_fault(&mut self, index: usize, error: &Diagnostic) -> Option<Source> {
        let statement = &self.statements[self.statement_of[index]?];
        let scopes = self.source.syntax.scopes();
        let is_syntax_error = error.message.contains("expected") && !error.message.contains(" type");
        let mut faulty = vec![index];
        if is_syntax_error {
            // Nothing that the broken function seems to declare can be trusted.
            let function = statement.function?;
            self.is_cut[function.open + 1..function.close].fill(true);
            self.lost_returns.insert(function);
            faulty.clear();
        } else if error.message.contains("cannot convert") && text_at(self.tokens, index + 1) == "=" {
            // glslang points at a variable's name when it is the value that is wrong.
            faulty = vec![index + 1];
        } else if scopes.meaning(index) == Meaning::Free && text_at(self.tokens, index + 1) != "(" {
            // A name that nothing declares is reported once.
            let is_same = |other: &usize| self.tokens[*other].text == self.tokens[index].text;
            faulty
                .extend((0..self.tokens.len()).filter(is_same).filter(|other| scopes.meaning(*other) == Meaning::Free));
        }

        let mut uses: HashMap<SymbolId, Vec<usize>> = HashMap::new();
        for token in 0..self.tokens.len() {
            if let Meaning::Uses(symbol) = scopes.meaning(token) {
                uses.entry(symbol).or_default().push(token);
            }
        }
        while let Some(token) = faulty.pop() {
            for cut in self.cut(token, &self.tokens[index].text)? {
                if let Meaning::Declares(symbol) = scopes.meaning(cut) {
                    faulty.extend(uses.remove(&symbol).unwrap_or_default());
                }
            }
        }
        self.rest()
    }

    /// Cuts the least that holds the token at `index`, and returns what it cut. `reported` needs no more errors.
    fn cut(&mut self, index: usize, reported: &str) -> Option<Range<usize>> {
        if self.is_cut[index] {
            return Some(0..0);
        }
        let Statement { tokens: whole, function } = &self.statements[self.statement_of[index]?];
        let cut = self.initialiser_around(index, whole).unwrap_or(whole.clone());
        if let Some(function) = function {
            if self.tokens[cut.clone()].iter().any(|token| token.is("return")) {
                self.lost_returns.insert(*function);
            }
            if self.language == Language::Wgsl {
                let mentions = self.mentions(cut.clone(), reported);
                self.additions.entry(function.open + 1).or_default().extend(mentions);
            }
        }
        self.is_cut[cut.clone()].fill(true);
        Some(cut)
    }

    /// A GLSL variable keeps its type without its value, so the code that uses it can stay.
    fn initialiser_around(&self, index: usize, statement: &Range<usize>) -> Option<Range<usize>> {
        let LanguageSyntax::Glsl(syntax) = &self.source.syntax else { return None };
        let found = syntax.declarations.binary_search_by_key(&statement.end, |placed| placed.declaration.end + 1);
        let declaration = &syntax.declarations[found.ok()?].declaration;
        let declarator = declaration.declarators.iter().find(|it| (it.sizes.end..=it.end()).contains(&index))?;
        let is_array = !declarator.sizes.is_empty() || !declaration.ty.sizes().is_empty();
        let needs_value = is_array || declaration.ty.has(self.tokens, "const") || declarator.initialiser.is_none();
        let cut = declarator.sizes.end..declarator.end();
        (!needs_value && !self.is_cut[cut.start]).then_some(cut)
    }

    /// A WGSL variable's type goes with its value, so one fault can cut most of a function. These statements still
    /// mention each name in `cut` that may be misspelt.
    fn mentions(&self, cut: Range<usize>, reported: &str) -> Vec<Token> {
        let mut mentions = Vec::new();
        for index in cut.filter(|index| !self.is_cut[*index]) {
            let name = &self.tokens[index];
            let is_free = self.source.syntax.scopes().meaning(index) == Meaning::Free;
            if !is_free || name.is(reported) || wgsl::is_built_in(&name.text) {
                continue;
            }
            mentions.extend(words("_ =", name));
            mentions.push(name.clone());
            mentions.extend(words(if text_at(self.tokens, index + 1) == "(" { "( ) ;" } else { ";" }, name));
        }
        mentions
    }

    /// Returns statements that give `function` a result, if it needs one.
    fn spare_return(&self, function: FunctionTokens) -> Option<Vec<Token>> {
        let head = &self.tokens[function.start..function.open];
        let place = &self.tokens[function.close];
        let (before, ty, after) = match self.language {
            Language::Glsl => {
                let name = head.iter().position(|token| token.is("("))?.checked_sub(1)?;
                ("", &head[..name], "wetpaint_result ; return wetpaint_result ;")
            }
            Language::Wgsl => {
                let mut start = head.iter().position(|token| token.is("->"))? + 1;
                while text_at(head, start) == "@" {
                    start = if text_at(head, start + 2) == "(" { closing(head, start + 2) + 1 } else { start + 2 };
                }
                ("return", head.get(start..)?, "( ) ;")
            }
        };
        if ty.iter().any(|token| token.is("void")) {
            return None;
        }
        Some([words(before, place), ty.to_vec(), words(after, place)].concat())
    }

    fn rest(&mut self) -> Option<Source> {
        for function in std::mem::take(&mut self.lost_returns) {
            let statements = self.spare_return(function).unwrap_or_default();
            self.additions.entry(function.close).or_default().extend(statements);
        }
        let mut unit = self.source.unit.clone();
        unit.tokens.clear();
        for (index, token) in self.tokens.iter().enumerate() {
            unit.tokens.extend(self.additions.remove(&index).unwrap_or_default());
            if !self.is_cut[index] {
                unit.tokens.push(token.clone());
            }
        }
        let syntax = LanguageSyntax::of(&mut unit, &[]).ok()?;
        // Only the loader reads an outline.
        Some(Source { unit, syntax, outline: Default::default() })
    }
}

/// Makes tokens of the words and marks in `text`, which has a space after each. Messages about them point at `place`.
fn words(text: &str, place: &Token) -> Vec<Token> {
    let token = |word: &str| {
        let is_word = word.starts_with(|letter: char| letter.is_alphabetic() || letter == '_');
        let kind = if is_word { TokenKind::Word } else { TokenKind::Mark };
        Token { kind, text: word.into(), follows_space: true, ..place.clone() }
    };
    text.split_whitespace().map(token).collect()
}
