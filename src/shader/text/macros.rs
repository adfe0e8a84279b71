//! Macro definitions, and their expansion by C's rules.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use smol_str::{SmolStr, ToSmolStr, format_smolstr};

use super::directives::FileReader;
use super::lexer::first_token;
use super::{Token, TokenKind, text_at};
use crate::base::diagnostic::Diagnostic;

const MAX_EXPANDED_TOKENS: usize = 4_000_000;
const MAX_ARGUMENT_DEPTH: usize = 256;
pub const NAME_MUST_FOLLOW: &str = "a macro's name must follow";

enum Macro {
    Number(u32),
    /// This is `__LINE__`.
    Line,
    Text(MacroText),
}

struct MacroText {
    /// A macro that is not called with brackets has `None`.
    parameters: Option<Vec<SmolStr>>,
    body: Vec<Token>,
}

/// Something that is read before the rest of the file.
enum Pending {
    Token(Token),
    /// This macro's expansion ends here, so it may expand again.
    EndOf(SmolStr),
    /// An argument or a condition ends here. It expands apart from what follows it.
    Fence,
}

/// A run of tokens that expands apart from what follows it.
#[derive(Clone, Copy, PartialEq)]
enum Fenced {
    Argument,
    /// In a condition, `defined` is an operator.
    Condition,
}

/// The macros that are defined, and the expansions that are under way.
#[derive(Default)]
pub struct Macros {
    defined: HashMap<SmolStr, Rc<Macro>>,
    expanding: HashSet<SmolStr>,
    /// The last one is read next.
    pending: Vec<Pending>,
    open_fences: usize,
    tokens_produced: usize,
}

impl Macros {
    pub fn define_number(&mut self, name: &str, value: u32) {
        self.defined.insert(name.into(), Rc::new(Macro::Number(value)));
    }

    pub fn define_line(&mut self) {
        self.defined.insert("__LINE__".into(), Rc::new(Macro::Line));
    }

    /// Defines a macro from the tokens that follow `#define`.
    pub fn define(&mut self, line: &[Token]) -> Result<(), &'static str> {
        let (name, mut body) = match line {
            [name, body @ ..] if name.is_word() => (name, body),
            _ => return Err(NAME_MUST_FOLLOW),
        };
        let mut parameters = None;
        if body.first().is_some_and(|open| open.is("(") && !open.follows_space) {
            let close = body.iter().position(|token| token.is(")")).ok_or("this macro's parameters lack a `)`")?;
            let names = body[..close].iter().filter(|token| token.is_word());
            parameters = Some(names.map(|name| name.text.clone()).collect());
            body = &body[close + 1..];
        }
        let text = MacroText { parameters, body: body.to_vec() };
        self.defined.insert(name.text.clone(), Rc::new(Macro::Text(text)));
        Ok(())
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    /// Returns the next token that is not a macro, or `None` at a fence or at the end of the files.
    pub fn next_expanded(&mut self, reader: &mut FileReader) -> Result<Option<Token>, Diagnostic> {
        while let Some(name) = self.next_unexpanded(reader)? {
            let definition = match self.defined.get(&name.text) {
                Some(definition) if !name.is_inert => definition.clone(),
                _ => return Ok(Some(name)),
            };
            let text = match &*definition {
                Macro::Number(value) => return Ok(Some(number_at(&name, value))),
                Macro::Line => return Ok(Some(number_at(&name, reader.files.span(name.place()).line()))),
                Macro::Text(text) => text,
            };
            let mut arguments = Vec::new();
            if let Some(parameters) = &text.parameters {
                if !self.take_opening_bracket(reader)? {
                    return Ok(Some(name));
                }
                arguments = self.read_arguments(reader, &name, parameters.len())?;
            }
            let tokens = self.substitute(reader, &name, text, &arguments)?;
            self.expanding.insert(name.text.clone());
            self.pending.push(Pending::EndOf(name.text));
            self.pending.extend(tokens.into_iter().rev().map(Pending::Token));
        }
        Ok(None)
    }

    /// Expands the condition of an `#if`.
    pub fn expand_condition(&mut self, reader: &mut FileReader, tokens: &[Token]) -> Result<Vec<Token>, Diagnostic> {
        match tokens.first() {
            Some(first) => self.expand_fenced(reader, first, tokens, Fenced::Condition),
            None => Ok(Vec::new()),
        }
    }

    fn next_unexpanded(&mut self, reader: &mut FileReader) -> Result<Option<Token>, Diagnostic> {
        loop {
            match self.pending.pop() {
                Some(Pending::Token(mut token)) => {
                    token.is_inert |= token.is_word() && self.expanding.contains(&token.text);
                    return Ok(Some(token));
                }
                Some(Pending::EndOf(name)) => {
                    self.expanding.remove(&name);
                }
                Some(Pending::Fence) => {
                    self.pending.push(Pending::Fence);
                    return Ok(None);
                }
                None => return reader.next_token(self),
            }
        }
    }

    /// Reads the next token if it is `(`, and returns whether it was.
    fn take_opening_bracket(&mut self, reader: &mut FileReader) -> Result<bool, Diagnostic> {
        let Some(next) = self.next_unexpanded(reader)? else { return Ok(false) };
        if next.is("(") {
            return Ok(true);
        }
        self.pending.push(Pending::Token(next));
        Ok(false)
    }

    /// Reads the arguments of the call to `name`, from after its `(`.
    fn read_arguments(
        &mut self,
        reader: &mut FileReader,
        name: &Token,
        expected: usize,
    ) -> Result<Vec<Vec<Token>>, Diagnostic> {
        let mut arguments = Vec::new();
        let mut argument = Vec::new();
        let mut depth = 0;
        loop {
            let Some(token) = self.next_unexpanded(reader)? else {
                return Err(reader.files.error(name, "this macro call lacks a `)`"));
            };
            self.count_tokens(reader, name, 1)?;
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
            return Err(reader.files.error(name, message));
        }
        Ok(arguments)
    }

    /// Returns a macro's body with its arguments put in, and with the tokens around each `##` pasted together.
    fn substitute(
        &mut self,
        reader: &mut FileReader,
        name: &Token,
        text: &MacroText,
        arguments: &[Vec<Token>],
    ) -> Result<Vec<Token>, Diagnostic> {
        let body = &text.body;
        let parameters = text.parameters.as_deref().unwrap_or_default();
        let mut expanded_arguments: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut tokens: Vec<Token> = Vec::with_capacity(body.len());
        // An empty argument leaves nothing to paste onto.
        let mut has_left_operand = false;
        for (index, token) in body.iter().enumerate() {
            if token.is("##") {
                continue;
            }
            let follows_paste = index > 0 && body[index - 1].is("##");
            let is_pasted = follows_paste || text_at(body, index + 1) == "##";
            let start = tokens.len();
            match parameters.iter().position(|parameter| *parameter == token.text) {
                Some(number) if is_pasted => tokens.extend_from_slice(&arguments[number]),
                Some(number) => {
                    let expanded = match &mut expanded_arguments[number] {
                        Some(expanded) => expanded,
                        slot => slot.insert(self.expand_fenced(reader, name, &arguments[number], Fenced::Argument)?),
                    };
                    tokens.extend_from_slice(expanded);
                }
                None => tokens.push(Token { macro_call: Some(name.place()), ..token.clone() }),
            }
            let added = tokens.len() - start;
            self.count_tokens(reader, name, added + 1)?;
            if follows_paste && has_left_operand && added > 0 {
                let right = tokens.remove(start);
                paste(&mut tokens[start - 1], &right);
                self.count_tokens(reader, name, tokens[start - 1].text.len())?;
            }
            has_left_operand = added > 0 || has_left_operand && follows_paste;
        }
        // Words and numbers that an expansion puts side by side must not run together.
        for token in &mut tokens {
            token.follows_space |= token.kind != TokenKind::Mark;
        }
        Ok(tokens)
    }

    /// A few lines of macros can ask for more tokens than there is memory.
    fn count_tokens(&mut self, reader: &FileReader, name: &Token, count: usize) -> Result<(), Diagnostic> {
        self.tokens_produced += count;
        if self.tokens_produced > MAX_EXPANDED_TOKENS {
            return Err(reader.files.error(name, format!("macros expand to more than {MAX_EXPANDED_TOKENS} tokens")));
        }
        Ok(())
    }

    fn expand_fenced(
        &mut self,
        reader: &mut FileReader,
        place: &Token,
        tokens: &[Token],
        fenced: Fenced,
    ) -> Result<Vec<Token>, Diagnostic> {
        if self.open_fences >= MAX_ARGUMENT_DEPTH {
            let message = format!("macro calls are nested more than {MAX_ARGUMENT_DEPTH} deep");
            return Err(reader.files.error(place, message));
        }
        self.open_fences += 1;
        self.pending.push(Pending::Fence);
        self.pending.extend(tokens.iter().rev().cloned().map(Pending::Token));
        let mut expanded = Vec::with_capacity(tokens.len());
        while let Some(mut token) = self.next_expanded(reader)? {
            if fenced == Fenced::Condition && token.is("defined") {
                token = self.evaluate_defined(reader, &token)?;
            }
            expanded.push(token);
        }
        self.pending.pop();
        self.open_fences -= 1;
        Ok(expanded)
    }

    /// Reads the `NAME` or `(NAME)` after `defined`, and returns 1 or 0.
    fn evaluate_defined(&mut self, reader: &mut FileReader, keyword: &Token) -> Result<Token, Diagnostic> {
        let has_brackets = self.take_opening_bracket(reader)?;
        let Some(name) = self.next_unexpanded(reader)? else {
            return Err(reader.files.error(keyword, NAME_MUST_FOLLOW));
        };
        if has_brackets {
            self.next_unexpanded(reader)?;
        }
        Ok(number_at(keyword, u8::from(self.is_defined(&name.text))))
    }
}

fn number_at(place: &Token, value: impl ToSmolStr) -> Token {
    Token { kind: TokenKind::Number, text: value.to_smolstr(), follows_space: true, ..place.clone() }
}

fn paste(left: &mut Token, right: &Token) {
    left.text = format_smolstr!("{}{}", left.text, right.text);
    left.kind = first_token(&left.text).0;
    left.is_inert = false;
}
