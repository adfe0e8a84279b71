//! Finds the way from a token to the brackets around it.

use std::ops::Range;

use crate::shader::text::{Token, find_outside_brackets, text_at};

/// A type in angle brackets, such as `<vec3<f32>, 4>`, has no more tokens than this.
const LONGEST_TEMPLATE: usize = 32;

/// The brackets of a list of tokens. Every number here counts tokens.
pub struct Brackets {
    /// Each bracket has the one that matches it, and any other token has itself.
    partners: Vec<usize>,
    /// Each token has the innermost bracket that is open before it.
    enclosing: Vec<Option<usize>>,
}

impl Brackets {
    pub fn of(tokens: &[Token]) -> Self {
        let mut partners: Vec<usize> = (0..tokens.len()).collect();
        let mut enclosing = Vec::with_capacity(tokens.len());
        let mut open = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            enclosing.push(open.last().copied());
            match token.nesting() {
                1 => open.push(index),
                -1 => partners.swap(index, open.pop().unwrap_or(index)),
                _ => {}
            }
        }
        Self { partners, enclosing }
    }

    /// Returns the last token that can see the local or the parameter which is declared at `name`.
    pub fn scope_end(&self, tokens: &[Token], name: usize) -> usize {
        let Some(open) = self.enclosing[name] else { return tokens.len() };
        if tokens[open].is("{") {
            return self.partners[open];
        }
        // What is declared in round brackets lasts for the block or the statement after them.
        let body = find_outside_brackets(tokens, self.partners[open] + 1, &["{", ";"]);
        self.partners.get(body).copied().unwrap_or(body).max(body)
    }

    /// Returns the function that the token at `index` is in, from its parameters to its end.
    pub fn function_around(&self, tokens: &[Token], index: usize) -> Range<usize> {
        let mut inner = index;
        while let Some(open) = self.enclosing[inner] {
            inner = open;
        }
        if !tokens[inner].is("{") {
            return inner..self.scope_end(tokens, (inner + 1).min(index));
        }
        let start = tokens[..inner].iter().rposition(|token| token.is(";") || token.is("}"));
        start.unwrap_or(0)..self.partners[inner]
    }

    /// Returns the first token of the value that the `.` at `dot` follows.
    pub fn operand_start(&self, tokens: &[Token], dot: usize) -> usize {
        let mut start = dot;
        while let Some(last) = start.checked_sub(1) {
            let token = &tokens[last];
            if token.is(")") || token.is("]") {
                start = self.partners[last];
            } else if token.text.starts_with('>') && tokens[start].is("(") {
                let Some(name) = template_name(tokens, last) else { break };
                return name;
            } else if token.is_word() && !matches!(token.text.as_str(), "return" | "else" | "if" | "while" | "switch") {
                if last == 0 || text_at(tokens, last - 1) != "." {
                    return last;
                }
                start = last - 1;
            } else {
                break;
            }
            // Round brackets after round brackets are a statement after the condition of its `if`.
            if tokens[start].is("(") && start > 0 && tokens[start - 1].is(")") {
                break;
            }
        }
        start
    }
}

/// Returns the `vec3` of `vec3<f32>`, given its last token. It is `None` if that `>` compares.
pub fn template_name(tokens: &[Token], close: usize) -> Option<usize> {
    let mut depth = 0;
    for index in (close.saturating_sub(LONGEST_TEMPLATE)..=close).rev() {
        match tokens[index].text.as_str() {
            ">" => depth += 1,
            ">>" => depth += 2,
            "<" if depth == 1 => return index.checked_sub(1),
            "<" => depth -= 1,
            text if text == "," || text.starts_with(char::is_alphanumeric) => {}
            _ => return None,
        }
    }
    None
}
