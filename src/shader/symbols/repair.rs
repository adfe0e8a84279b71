//! Closes the brackets and the statements that half-typed code leaves open, so that the rest of it is still understood.
//!
//! Each token that is added has no width, and stands at the end of the one before it.

use crate::shader::text::{FileRange, Token, TokenKind, TranslationUnit, text_at};
use crate::shader::{Language, glsl};

/// Brackets of the wrong shape get past the preprocessor's own limit.
const MAX_NESTING: usize = 256;

/// A bracket that is open.
struct OpenBracket {
    closer: &'static str,
    /// Only the header of a `for` may hold any `;`.
    semicolons_left: u8,
}

struct Repairer {
    tokens: Vec<Token>,
    open: Vec<OpenBracket>,
}

pub fn close_what_is_open(unit: &mut TranslationUnit, language: Language) {
    let written = std::mem::take(&mut unit.tokens);
    let mut repairer = Repairer { tokens: Vec::with_capacity(written.len()), open: Vec::new() };
    for (index, token) in written.iter().enumerate() {
        if token.starts_line && token.macro_call.is_none() && token.is_word() {
            let file = unit.files.get(token.spelled_at.file);
            let before = file.text.get(..token.spelled_at.start as usize).unwrap_or_default();
            if starts_function(&written[index..], language, before.ends_with('\n')) {
                repairer.close_all();
            }
            if starts_declaration(&written[index..], language) {
                repairer.end_statement(language);
            }
        }
        repairer.push(token);
        if repairer.open.len() > MAX_NESTING {
            break;
        }
    }
    repairer.close_all();
    repairer.end_statement(language);
    unit.tokens = repairer.tokens;
}

fn starts_function(tokens: &[Token], language: Language, is_at_margin: bool) -> bool {
    match (language, tokens) {
        (Language::Wgsl, [keyword, ..]) => keyword.is("fn"),
        (Language::Glsl, [ty, name, open, ..]) => {
            let is_statement = matches!(ty.text.as_str(), "return" | "else" | "do" | "case");
            is_at_margin && !is_statement && name.is_word() && open.is("(")
        }
        _ => false,
    }
}

fn starts_declaration(tokens: &[Token], language: Language) -> bool {
    let first = text_at(tokens, 0);
    match language {
        Language::Wgsl => matches!(first, "let" | "var" | "const" | "override" | "alias" | "struct" | "fn"),
        Language::Glsl => {
            let is_statement = matches!(first, "else" | "do" | "case" | "return" | "true" | "false");
            glsl::is_keyword(first) && !is_statement && tokens.get(1).is_some_and(Token::is_word)
        }
    }
}

impl Repairer {
    fn push(&mut self, token: &Token) {
        match token.text.as_str() {
            "(" => {
                let is_for = self.tokens.last().is_some_and(|last| last.is("for"));
                self.open.push(OpenBracket { closer: ")", semicolons_left: if is_for { 2 } else { 0 } });
            }
            "[" => self.open.push(OpenBracket { closer: "]", semicolons_left: 0 }),
            "{" => {
                self.close_while(|open| open.closer != "}");
                self.open.push(OpenBracket { closer: "}", semicolons_left: 0 });
            }
            ";" => {
                self.close_while(|open| open.closer != "}" && open.semicolons_left == 0);
                if let Some(open) = self.open.last_mut() {
                    open.semicolons_left = open.semicolons_left.saturating_sub(1);
                }
            }
            closer @ (")" | "]" | "}") => {
                self.close_while(|open| open.closer != closer && open.closer != "}");
                if self.open.pop_if(|open| open.closer == closer).is_none() {
                    return;
                }
            }
            _ => {}
        }
        self.tokens.push(token.clone());
    }

    fn close_all(&mut self) {
        self.close_while(|_| true);
    }

    fn close_while(&mut self, is_closed: impl Fn(&OpenBracket) -> bool) {
        while let Some(open) = self.open.pop_if(|open| is_closed(open)) {
            self.add(open.closer);
        }
    }

    /// Adds a `;` unless a statement has just ended, or what came last belongs to the declaration that follows.
    fn end_statement(&mut self, language: Language) {
        let [.., before, last] = &self.tokens[..] else { return };
        let is_in_round_brackets = self.open.last().is_some_and(|open| open.closer != "}");
        let has_ended = matches!(last.text.as_str(), ";" | "{" | "}");
        let leads_on = match language {
            Language::Wgsl => before.is("@") || last.is(")") && self.open.is_empty(),
            Language::Glsl => glsl::is_keyword(&last.text) || last.is(")") && self.open.is_empty(),
        };
        if !is_in_round_brackets && !has_ended && !leads_on {
            self.add(";");
        }
    }

    fn add(&mut self, mark: &'static str) {
        let Some(last) = self.tokens.last() else { return };
        let place = last.place();
        self.tokens.push(Token {
            kind: TokenKind::Mark,
            text: mark.into(),
            spelled_at: FileRange { start: place.end, ..place },
            macro_call: None,
            starts_line: false,
            follows_space: false,
            is_inert: false,
        });
    }
}

/// Returns whether every bracket is closed by one of its own shape.
pub fn has_matching_brackets(tokens: &[Token]) -> bool {
    let mut open = Vec::new();
    for token in tokens {
        match token.text.as_str() {
            "(" => open.push(")"),
            "[" => open.push("]"),
            "{" => open.push("}"),
            closer @ (")" | "]" | "}") if open.pop() != Some(closer) => return false,
            _ => {}
        }
    }
    open.is_empty()
}
