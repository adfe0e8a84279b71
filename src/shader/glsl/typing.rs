//! Decides whether a call reaches one of the author's functions or the built-in of the same name.
//!
//! glslang cannot be left to decide. It refuses a replacement for a built-in, allows overloads of one only in desktop
//! GLSL, and stops converting arguments for a built-in that has any. So the author's functions all get other names,
//! and each call is sent to one side by the types of its arguments.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::functions::{BestOverload, best_built_in, is_built_in};
use super::syntax::{Definition, GlslSyntax};
use super::types::{Element, Fit, ValueType, fit_of_call};
use super::variables::{OfferedVariable, type_of_free};
use crate::shader::Number;
use crate::shader::text::{
    Meaning, Token, TokenKind, closing, find_outside_brackets, fold_operators, split_at_commas, text_at,
};

/// Returns the indices of the calls that reach a built-in, although the author has a function of that name.
pub fn calls_past_overloads(tokens: &[Token], syntax: &GlslSyntax, offered: &[OfferedVariable]) -> HashSet<usize> {
    let names = syntax.functions.iter().map(|function| text_at(tokens, function.head.name));
    let contested: HashSet<&str> = names.filter(|name| is_built_in(name)).collect();
    let mut calls = HashSet::new();
    if contested.is_empty() {
        return calls;
    }
    let mut typer = Typer::new(tokens, syntax, offered);
    for (index, token) in tokens.iter().enumerate() {
        let is_contested_call = matches!(syntax.definition_used_at(index), Some(Definition::Function(_)))
            && contested.contains(token.text.as_str())
            && text_at(tokens, index + 1) == "(";
        if is_contested_call && typer.call(index).callee == Callee::BuiltIn {
            calls.insert(index);
        }
    }
    calls
}

#[derive(Clone, Copy, PartialEq)]
enum Callee {
    Authors,
    BuiltIn,
}

#[derive(Clone, Copy)]
struct TypedCall {
    callee: Callee,
    result: Option<ValueType>,
}

/// Works out the types of expressions. It gives `None` for one that is wrong, or that it cannot follow.
///
/// A method that takes `rest` reads from the front of that range of tokens, and leaves what it did not read.
pub struct Typer<'a> {
    tokens: &'a [Token],
    syntax: &'a GlslSyntax,
    offered: &'a [OfferedVariable],
    /// Each call is typed once, however many others it is nested in.
    calls: HashMap<usize, TypedCall>,
}

impl<'a> Typer<'a> {
    pub fn new(tokens: &'a [Token], syntax: &'a GlslSyntax, offered: &'a [OfferedVariable]) -> Self {
        Self { tokens, syntax, offered, calls: HashMap::new() }
    }

    /// Returns the type of the whole expression in `rest`.
    pub fn expression(&mut self, mut rest: Range<usize>) -> Option<ValueType> {
        // This is the common type of the choices that a `?` has offered so far.
        let mut choices: Option<ValueType> = None;
        loop {
            let operand = self.binary(&mut rest)?;
            let with_operand = choices.map_or(operand, |choices| choices.combined(":", operand));
            let Some(mark) = rest.next() else { return Some(with_operand) };
            match text_at(self.tokens, mark) {
                "?" => {}
                ":" => choices = Some(with_operand),
                "," => choices = None,
                // An assignment has the type of its left side.
                _ => {
                    rest.start = find_outside_brackets(self.tokens, mark, &[",", ";"]) + 1;
                    if rest.is_empty() {
                        return Some(with_operand);
                    }
                    choices = None;
                }
            }
        }
    }

    fn peek(&self, rest: &Range<usize>) -> &'a str {
        if rest.is_empty() { "" } else { text_at(self.tokens, rest.start) }
    }

    /// Reads a pair of brackets, and returns what is between them.
    fn brackets(&self, rest: &mut Range<usize>) -> Range<usize> {
        let inside = rest.start + 1..closing(self.tokens, rest.start);
        rest.start = inside.end + 1;
        inside
    }

    fn binary(&mut self, rest: &mut Range<usize>) -> Option<ValueType> {
        fold_operators(self.tokens, rest, 0, &mut |rest| self.unary(rest), ValueType::combined)
    }

    /// No operator before or after an operand changes its type, but an index or a member does.
    fn unary(&mut self, rest: &mut Range<usize>) -> Option<ValueType> {
        while matches!(self.peek(rest), "+" | "-" | "!" | "~" | "++" | "--") {
            rest.next();
        }
        let mut ty = self.primary(rest)?;
        loop {
            match self.peek(rest) {
                "++" | "--" => rest.start += 1,
                "[" => {
                    self.brackets(rest);
                    ty = ty.indexed()?;
                }
                "." => ty = self.member(rest, ty)?,
                _ => return Some(ty),
            }
        }
    }

    fn member(&mut self, rest: &mut Range<usize>, owner: ValueType) -> Option<ValueType> {
        let name = text_at(self.tokens, rest.nth(1)?);
        // `length` is the only method.
        if self.peek(rest) == "(" {
            self.brackets(rest);
            return Some(ValueType::scalar(Number::Int));
        }
        match owner.element {
            Element::Record(record) => self.syntax.field_type(self.tokens, record, name),
            Element::Numeric { number, .. } => Some(ValueType::vector(number, name.len().try_into().ok()?)),
            Element::Sampler { .. } | Element::Image => None,
        }
    }

    fn primary(&mut self, rest: &mut Range<usize>) -> Option<ValueType> {
        if self.peek(rest) == "(" {
            let inside = self.brackets(rest);
            return self.expression(inside);
        }
        let index = rest.next()?;
        let token = &self.tokens[index];
        if token.kind == TokenKind::Number {
            return Some(ValueType::scalar(number_of_literal(&token.text)));
        }
        if token.is("true") || token.is("false") {
            return Some(ValueType::scalar(Number::Bool));
        }
        match self.syntax.definition_used_at(index) {
            Some(Definition::Variable { ty, .. }) => ty,
            Some(Definition::Struct(ty)) => self.constructor(rest, ty),
            None if self.syntax.scopes.meaning(index) != Meaning::Free => {
                self.constructor(rest, ValueType::named(&token.text)?)
            }
            _ if self.peek(rest) == "(" => {
                self.brackets(rest);
                self.call(index).result
            }
            _ => type_of_free(&token.text, self.offered),
        }
    }

    /// Reads the array sizes and the arguments after the name of the type `ty`.
    fn constructor(&mut self, rest: &mut Range<usize>, mut ty: ValueType) -> Option<ValueType> {
        while self.peek(rest) == "[" {
            self.brackets(rest);
            ty.array_depth += 1;
        }
        if self.peek(rest) != "(" {
            return None;
        }
        self.brackets(rest);
        Some(ty)
    }

    /// The better fit wins. In a tie the author's function does, since it replaces the built-in.
    fn call(&mut self, name: usize) -> TypedCall {
        if let Some(known) = self.calls.get(&name) {
            return *known;
        }
        let mut arguments = Vec::new();
        for argument in split_at_commas(self.tokens, name + 1) {
            arguments.push(self.expression(argument));
        }
        let mut authors = BestOverload::NONE;
        for overload in self.syntax.overloads_at(name) {
            authors.consider(fit_of_call(&arguments, &overload.parameter_types), overload.result);
        }
        let built_in = best_built_in(&self.tokens[name].text, &arguments);
        let call = if authors.fit >= built_in.fit && authors.fit != Fit::Impossible {
            TypedCall { callee: Callee::Authors, result: authors.result }
        } else {
            TypedCall { callee: Callee::BuiltIn, result: built_in.result }
        };
        self.calls.insert(name, call);
        call
    }
}

fn number_of_literal(text: &str) -> Number {
    let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    if text.ends_with(['u', 'U']) {
        Number::Uint
    } else if !is_hexadecimal && text.contains(['.', 'e', 'E', 'f', 'F']) {
        Number::Float
    } else {
        Number::Int
    }
}
