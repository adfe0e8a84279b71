//! Reads the shape of declarations and of functions' heads. Every number and range here counts tokens.

use std::ops::Range;

use super::keywords::{is_contextual_qualifier, is_keyword, is_reserved_qualifier, is_statement_word};
use crate::shader::text::{Token, closing, find_outside_brackets, split_at_commas, text_at};

/// The qualifiers and the type that a declaration starts with.
#[derive(Debug)]
pub struct QualifiedType {
    pub qualifiers: Range<usize>,
    /// This is a type's name, or a whole struct or block, with any array sizes after it.
    pub specifier: Range<usize>,
    /// A struct or a block that is defined here has members.
    pub members: Option<Members>,
}

/// The part of a struct or a block that is in braces.
#[derive(Debug)]
pub struct Members {
    /// The range includes both braces.
    pub braces: Range<usize>,
    pub declarations: Vec<Declaration>,
}

impl QualifiedType {
    /// Returns the indices of the qualifiers. A `layout(...)` counts as its first word.
    pub fn qualifier_words(&self, tokens: &[Token]) -> impl Iterator<Item = usize> {
        let next = |at: &usize| Some(if text_at(tokens, *at) == "layout" { closing(tokens, at + 1) } else { *at } + 1);
        std::iter::successors(Some(self.qualifiers.start), next).take_while(|at| *at < self.qualifiers.end)
    }

    pub fn has(&self, tokens: &[Token], qualifier: &str) -> bool {
        self.qualifier_words(tokens).any(|index| tokens[index].is(qualifier))
    }

    /// Returns the number in `layout(location = N)`.
    pub fn location(&self, tokens: &[Token]) -> Option<u32> {
        let key = self.qualifiers.clone().find(|index| tokens[*index].is("location"))?;
        text_at(tokens, key + 2).parse().ok()
    }

    /// Returns the members if this is an interface block, such as `uniform Lights { ... }`.
    pub fn block(&self, tokens: &[Token]) -> Option<&Members> {
        if tokens[self.specifier.start].is("struct") { None } else { self.members.as_ref() }
    }

    /// Returns the array sizes that follow the type.
    pub fn sizes(&self) -> Range<usize> {
        let start = self.members.as_ref().map_or(self.specifier.start + 1, |members| members.braces.end);
        start..self.specifier.end
    }
}

/// One name in a [`Declaration`].
#[derive(Debug)]
pub struct Declarator {
    pub name: usize,
    /// The array sizes that follow the name. With none, the range is empty and starts after the name.
    pub sizes: Range<usize>,
    /// The expression after `=`.
    pub initialiser: Option<Range<usize>>,
}

impl Declarator {
    /// Returns the last token before the place of an initialiser.
    pub fn last_of_name(&self) -> usize {
        self.sizes.end - 1
    }

    /// Returns the mark that follows the declarator.
    pub fn end(&self) -> usize {
        self.initialiser.as_ref().map_or(self.sizes.end, |initialiser| initialiser.end)
    }
}

/// A declaration of variables, of a type, or of both.
#[derive(Debug)]
pub struct Declaration {
    pub ty: QualifiedType,
    pub declarators: Vec<Declarator>,
    /// The `;` that ends it.
    pub end: usize,
}

impl Declaration {
    /// Returns the members if this is a block with no instance name. Such members are global variables.
    pub fn anonymous_block(&self, tokens: &[Token]) -> Option<&Members> {
        if self.declarators.is_empty() { self.ty.block(tokens) } else { None }
    }
}

/// One parameter of a [`FunctionHead`].
#[derive(Debug)]
pub struct Parameter {
    pub ty: QualifiedType,
    /// A parameter need not have a name.
    pub declarator: Option<Declarator>,
}

/// A function's prototype, or its definition as far as the body.
#[derive(Debug)]
pub struct FunctionHead {
    pub result: QualifiedType,
    pub name: usize,
    pub parameters: Vec<Parameter>,
    /// The token after the parameters, which is `{` in a definition.
    pub end: usize,
}

impl FunctionHead {
    pub fn has_body(&self, tokens: &[Token]) -> bool {
        text_at(tokens, self.end) == "{"
    }
}

/// What a statement that starts with a type turns out to be.
pub enum Declared {
    Variables(Declaration),
    Function(FunctionHead),
}

/// Reads the declaration or the function's head that starts at `start`, if one does.
pub fn declared(tokens: &[Token], start: usize) -> Option<Declared> {
    let ty = qualified_type(tokens, start)?;
    let name = ty.specifier.end;
    if !is_name(tokens, name) || text_at(tokens, name + 1) != "(" {
        return declaration(tokens, ty).map(Declared::Variables);
    }
    let mut parameters = Vec::new();
    for item in split_at_commas(tokens, name + 1) {
        if let Some(ty) = qualified_type(tokens, item.start)
            && !tokens[ty.specifier.start].is("void")
        {
            let declarator = declarator(tokens, ty.specifier.end);
            parameters.push(Parameter { ty, declarator });
        }
    }
    let end = closing(tokens, name + 1) + 1;
    Some(Declared::Function(FunctionHead { result: ty, name, parameters, end }))
}

/// Reads the rest of the declaration that starts with `ty`.
fn declaration(tokens: &[Token], ty: QualifiedType) -> Option<Declaration> {
    let mut declarators = Vec::new();
    let mut end = ty.specifier.end;
    let mut next_name = end;
    while let Some(next) = declarator(tokens, next_name) {
        end = next.end();
        declarators.push(next);
        if text_at(tokens, end) != "," {
            break;
        }
        next_name = end + 1;
    }
    let declares_something = !declarators.is_empty() || ty.members.is_some();
    (declares_something && text_at(tokens, end) == ";").then_some(Declaration { ty, declarators, end })
}

fn declarator(tokens: &[Token], name: usize) -> Option<Declarator> {
    if !is_name(tokens, name) {
        return None;
    }
    let sizes = name + 1..after_sizes(tokens, name + 1);
    let mut initialiser = None;
    if text_at(tokens, sizes.end) == "=" {
        initialiser = Some(sizes.end + 1..find_outside_brackets(tokens, sizes.end, &[",", ";"]));
    }
    Some(Declarator { name, sizes, initialiser })
}

fn qualified_type(tokens: &[Token], start: usize) -> Option<QualifiedType> {
    let qualifiers = qualifiers(tokens, start);
    let first = qualifiers.end;
    let is_struct = text_at(tokens, first) == "struct";
    if !is_struct && !is_name(tokens, first) {
        return None;
    }
    let mut end = first + 1;
    if is_struct && is_name(tokens, end) {
        end += 1;
    }
    let mut members = None;
    let may_have_members = is_struct || !qualifiers.is_empty();
    if may_have_members && text_at(tokens, end) == "{" {
        let read = read_members(tokens, end)?;
        end = read.braces.end;
        members = Some(read);
    }
    Some(QualifiedType { qualifiers, specifier: first..after_sizes(tokens, end), members })
}

fn read_members(tokens: &[Token], open: usize) -> Option<Members> {
    let close = closing(tokens, open);
    tokens.get(close)?;
    let mut declarations = Vec::new();
    let mut at = open + 1;
    while let Some(ty) = qualified_type(tokens, at)
        && let Some(member) = declaration(tokens, ty)
    {
        at = member.end + 1;
        declarations.push(member);
    }
    Some(Members { braces: open..close + 1, declarations })
}

/// Returns the run of qualifiers that starts at `start`.
pub fn qualifiers(tokens: &[Token], start: usize) -> Range<usize> {
    let mut at = start;
    loop {
        let word = text_at(tokens, at);
        if word == "layout" && text_at(tokens, at + 1) == "(" {
            let after = closing(tokens, at + 1) + 1;
            // With no word after it, this is a call to a function named `layout`.
            if !is_word(tokens, after) {
                return start..at;
            }
            at = after;
        } else if is_reserved_qualifier(word) || is_contextual_qualifier(word) && is_used_as_qualifier(tokens, at) {
            at += 1;
        } else {
            return start..at;
        }
    }
}

/// Tells `buffer Cells {` and `flat int id` from `buffer b;`, in which the word names a struct.
fn is_used_as_qualifier(tokens: &[Token], at: usize) -> bool {
    let next = text_at(tokens, at + 1);
    if next == ";" {
        return at > 0 && tokens[at - 1].is(")");
    }
    if !is_word(tokens, at + 1) {
        return false;
    }
    let after_next = after_sizes(tokens, at + 2);
    let starts_block = text_at(tokens, after_next) == "{";
    next == "layout" || is_keyword(next) || starts_block || is_word(tokens, after_next)
}

fn after_sizes(tokens: &[Token], mut at: usize) -> usize {
    while text_at(tokens, at) == "[" {
        at = closing(tokens, at) + 1;
    }
    at.min(tokens.len())
}

fn is_word(tokens: &[Token], index: usize) -> bool {
    tokens.get(index).is_some_and(Token::is_word)
}

fn is_name(tokens: &[Token], index: usize) -> bool {
    is_word(tokens, index) && !is_statement_word(&tokens[index].text)
}
