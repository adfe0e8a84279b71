//! The further directives of [`Framing::is_extended`](super::Framing): buffers, dispatch sizes, arithmetic and strings.

use smol_str::ToSmolStr;

use super::preprocess::Preprocessor;
use super::{Token, TokenKind, condition};
use crate::base::diagnostic::Diagnostic;

/// The length of the array in a `String`.
pub const LONGEST_STRING: usize = 20;

/// What a directive says of how a compute function is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dispatching {
    Groups([u32; 3]),
    Repeat(u32),
    Once,
}

/// The space-separated `words` as tokens that messages take for `place`.
fn spelled(words: &str, place: &Token) -> Vec<Token> {
    let token = |word: &str| {
        let kind = word.chars().next().map_or(TokenKind::Mark, |first| super::lexer::token_shape(word, first).0);
        Token { kind, text: word.to_smolstr(), starts_line: false, follows_space: true, ..place.clone() }
    };
    words.split_whitespace().map(token).collect()
}

impl Preprocessor<'_> {
    /// Returns whether the directive is one of these.
    pub(super) fn extended_directive(&mut self, name: &Token, operands: &[Token]) -> Result<bool, Diagnostic> {
        let Some((subject, rest)) = operands.split_first() else { return Ok(false) };
        let dispatching = match name.text.as_str() {
            "storage" => {
                let rest = rest.iter().take_while(|token| !token.is(";")).cloned().collect();
                let parts = [
                    spelled("var < storage , read_write >", name),
                    vec![subject.clone()],
                    spelled(":", name),
                    rest,
                    spelled(";", name),
                ];
                self.insert(name, parts.concat());
                return Ok(true);
            }
            "calcdefine" => {
                let line = [vec![subject.clone()], spelled(&self.number(name, rest)?.to_string(), subject)].concat();
                return self.macros.define(&line).map(|()| true).map_err(|message| self.files.error(name, message));
            }
            "workgroup_count" => {
                let counts = rest.chunk_by(|_, next| !next.follows_space).map(|count| self.count(name, count));
                let counts: Vec<u32> = counts.collect::<Result<_, _>>()?;
                Dispatching::Groups(
                    counts
                        .try_into()
                        .map_err(|_| self.files.error(name, "three counts must follow the function's name"))?,
                )
            }
            "dispatch_count" => Dispatching::Repeat(self.count(name, rest)?),
            "dispatch_once" => Dispatching::Once,
            _ => return Ok(false),
        };
        self.dispatch_notes.push((subject.text.to_string(), dispatching));
        Ok(true)
    }

    fn number(&mut self, name: &Token, tokens: &[Token]) -> Result<i64, Diagnostic> {
        let expanded = self.expand_condition(tokens)?;
        if let Some(word) = expanded.iter().find(|token| token.is_word()) {
            return Err(self.files.error(word, format!("`{}` must be a number or a `#define`", word.text)));
        }
        condition::evaluate(&expanded).map_err(|message| self.files.error(name, message))
    }

    fn count(&mut self, name: &Token, tokens: &[Token]) -> Result<u32, Diagnostic> {
        let number = self.number(name, tokens)?;
        number.try_into().map_err(|_| self.files.error(name, format!("{number} is not a count")))
    }

    /// Makes a `String` of a quoted text.
    pub(super) fn insert_string(&mut self, quoted: &Token) -> Result<(), Diagnostic> {
        let text: String = serde_json::from_str(&quoted.text).unwrap_or_else(|_| quoted.text.trim_matches('"').into());
        let length = text.chars().count();
        if length > LONGEST_STRING {
            return Err(self.files.error(quoted, format!("a string may have {LONGEST_STRING} characters at most")));
        }
        let codes = text.chars().map(u32::from).chain(std::iter::repeat(0)).take(LONGEST_STRING);
        let codes: String = codes.map(|code| format!("{code}u , ")).collect();
        self.insert(
            quoted,
            spelled(&format!("String ( {length}u , array < uint , {LONGEST_STRING} > ( {codes} ) )"), quoted),
        );
        Ok(())
    }
}
