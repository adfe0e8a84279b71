//! Macro definitions and their expansion, by C's rules.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use smol_str::{SmolStr, ToSmolStr, format_smolstr};

use super::lexer::token_shape;
use super::preprocess::Preprocessor;
use super::{Token, TokenKind, text_at};
use crate::base::diagnostic::Diagnostic;

const MAX_EXPANDED_TOKENS: usize = 4_000_000;
const MAX_ARGUMENT_DEPTH: usize = 256;

enum Macro {
    Number(u32),
    Line,
    Text { parameters: Option<Vec<SmolStr>>, body: Vec<Token> },
}

/// What comes before the rest of the file.
enum Pending {
    Token(Token),
    /// The end of this macro's expansion, after which it may expand again.
    EndOf(SmolStr),
    /// The end of an argument or a condition, which expands apart from what follows it.
    Fence,
}

#[derive(Default)]
pub struct Macros {
    defined: HashMap<SmolStr, Rc<Macro>>,
    expanding: HashSet<SmolStr>,
    /// In reverse: the last is next.
    pending: Vec<Pending>,
    fences: usize,
    produced: usize,
}

impl Macros {
    pub fn predefine(&mut self, name: &str, value: u32) {
        self.defined.insert(name.into(), Rc::new(Macro::Number(value)));
        self.defined.entry("__LINE__".into()).or_insert_with(|| Rc::new(Macro::Line));
    }

    /// Takes what follows `#define`.
    pub fn define(&mut self, line: &[Token]) -> Result<(), &'static str> {
        let (name, mut body) =
            line.split_first().filter(|(name, _)| name.is_word()).ok_or("a macro's name must follow")?;
        let mut parameters = None;
        if body.first().is_some_and(|open| open.is("(") && !open.follows_space) {
            let close = body.iter().position(|token| token.is(")")).ok_or("this macro's parameters lack a `)`")?;
            parameters =
                Some(body[..close].iter().filter(|token| token.is_word()).map(|token| token.text.clone()).collect());
            body = &body[close + 1..];
        }
        self.defined.insert(name.text.clone(), Rc::new(Macro::Text { parameters, body: body.to_vec() }));
        Ok(())
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }
}

fn number(like: &Token, value: impl ToSmolStr) -> Token {
    Token { kind: TokenKind::Number, text: value.to_smolstr(), follows_space: true, ..like.clone() }
}

impl Preprocessor<'_> {
    fn next_unexpanded(&mut self) -> Result<Option<Token>, Diagnostic> {
        loop {
            match self.macros.pending.pop() {
                Some(Pending::Token(mut token)) => {
                    token.inert |= token.is_word() && self.macros.expanding.contains(&token.text);
                    return Ok(Some(token));
                }
                Some(Pending::EndOf(name)) => drop(self.macros.expanding.remove(&name)),
                Some(Pending::Fence) => {
                    self.macros.pending.push(Pending::Fence);
                    return Ok(None);
                }
                None => return self.next_in_files(),
            }
        }
    }

    pub(super) fn next_expanded(&mut self) -> Result<Option<Token>, Diagnostic> {
        while let Some(name) = self.next_unexpanded()? {
            let definition = self.macros.defined.get(&name.text).filter(|_| !name.inert).cloned();
            let (parameters, body) = match definition.as_deref() {
                None => return Ok(Some(name)),
                Some(Macro::Number(value)) => return Ok(Some(number(&name, value))),
                Some(Macro::Line) => {
                    return Ok(Some(number(&name, self.files.span(name.call.unwrap_or(name.origin)).line())));
                }
                Some(Macro::Text { parameters, body }) => (parameters, body),
            };
            let mut arguments = Vec::new();
            if let Some(parameters) = parameters {
                match self.next_unexpanded()? {
                    Some(open) if open.is("(") => arguments = self.arguments(&name, parameters.len())?,
                    other => {
                        self.macros.pending.extend(other.map(Pending::Token));
                        return Ok(Some(name));
                    }
                }
            }
            let tokens = self.substitute(&name, parameters.as_deref().unwrap_or_default(), &arguments, body)?;
            self.macros.expanding.insert(name.text.clone());
            self.macros.pending.push(Pending::EndOf(name.text));
            self.macros.pending.extend(tokens.into_iter().rev().map(Pending::Token));
        }
        Ok(None)
    }

    /// Reads a call's arguments, from after its `(`.
    fn arguments(&mut self, name: &Token, expected: usize) -> Result<Vec<Vec<Token>>, Diagnostic> {
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let token = self.next_unexpanded()?.ok_or_else(|| self.files.error(name, "this macro call lacks a `)`"))?;
            self.spend(name, 1)?;
            match token.text.as_str() {
                ")" if depth == 0 => break,
                "," if depth == 0 => arguments.push(std::mem::take(&mut argument)),
                text => {
                    depth += i32::from(text == "(") - i32::from(text == ")");
                    argument.push(token);
                }
            }
        }
        if expected > 0 || !argument.is_empty() {
            arguments.push(argument);
        }
        if arguments.len() != expected {
            let message = format!("macro `{}` takes {expected} arguments, not {}", name.text, arguments.len());
            return Err(self.files.error(name, message));
        }
        Ok(arguments)
    }

    fn substitute(
        &mut self,
        name: &Token,
        parameters: &[SmolStr],
        arguments: &[Vec<Token>],
        body: &[Token],
    ) -> Result<Vec<Token>, Diagnostic> {
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut tokens: Vec<Token> = Vec::with_capacity(body.len());
        let mut last_part_was_empty = true;
        for (index, token) in body.iter().enumerate().filter(|(_, token)| !token.is("##")) {
            let pasted = index > 0 && body[index - 1].is("##");
            let start = tokens.len();
            match parameters.iter().position(|parameter| *parameter == token.text) {
                Some(n) if pasted || text_at(body, index + 1) == "##" => tokens.extend_from_slice(&arguments[n]),
                Some(n) => {
                    if expanded[n].is_none() {
                        expanded[n] = Some(self.expand_apart(name, &arguments[n], false)?);
                    }
                    tokens.extend(expanded[n].iter().flatten().cloned());
                }
                None => tokens.push(Token { call: Some(name.call.unwrap_or(name.origin)), ..token.clone() }),
            }
            let is_empty = tokens.len() == start;
            self.spend(name, tokens.len() - start + 1)?;
            if pasted && !is_empty && !last_part_was_empty {
                let right = tokens.remove(start);
                let left = &mut tokens[start - 1];
                left.text = format_smolstr!("{}{}", left.text, right.text);
                left.kind = left.text.chars().next().map_or(left.kind, |first| token_shape(&left.text, first).0);
                left.inert = false;
                self.spend(name, tokens[start - 1].text.len())?;
            }
            last_part_was_empty = is_empty && (last_part_was_empty || !pasted);
        }
        for token in &mut tokens {
            token.follows_space |= token.kind != TokenKind::Mark;
        }
        Ok(tokens)
    }

    fn spend(&mut self, name: &Token, tokens: usize) -> Result<(), Diagnostic> {
        self.macros.produced += tokens;
        if self.macros.produced > MAX_EXPANDED_TOKENS {
            return Err(self.files.error(name, format!("macros expand to more than {MAX_EXPANDED_TOKENS} tokens")));
        }
        Ok(())
    }

    pub(super) fn expand_condition(&mut self, tokens: &[Token]) -> Result<Vec<Token>, Diagnostic> {
        tokens.first().map_or(Ok(Vec::new()), |first| self.expand_apart(first, tokens, true))
    }

    fn expand_apart(&mut self, place: &Token, tokens: &[Token], in_condition: bool) -> Result<Vec<Token>, Diagnostic> {
        if self.macros.fences >= MAX_ARGUMENT_DEPTH {
            return Err(self.files.error(place, format!("macro calls are nested more than {MAX_ARGUMENT_DEPTH} deep")));
        }
        self.macros.fences += 1;
        self.macros.pending.push(Pending::Fence);
        self.macros.pending.extend(tokens.iter().rev().cloned().map(Pending::Token));
        let mut expanded = Vec::with_capacity(tokens.len());
        while let Some(token) = self.next_expanded()? {
            expanded.push(if in_condition && token.is("defined") { self.defined_operator(&token)? } else { token });
        }
        self.macros.pending.pop();
        self.macros.fences -= 1;
        Ok(expanded)
    }

    fn defined_operator(&mut self, keyword: &Token) -> Result<Token, Diagnostic> {
        let mut subject = self.next_unexpanded()?;
        if subject.as_ref().is_some_and(|open| open.is("(")) {
            subject = self.next_unexpanded()?;
            self.next_unexpanded()?;
        }
        let subject = subject.ok_or_else(|| self.files.error(keyword, "a macro's name must follow"))?;
        Ok(number(keyword, u8::from(self.macros.is_defined(&subject.text))))
    }
}
