//! naga gives no place for an error in working out an expression's type, and prints its own structures in it.
//!
//! The place is found by bisection: it is the first statement with which a shortened shader has the same error.

use std::ops::Range;

use crate::base::diagnostic::Diagnostic;
use crate::shader::text::{GeneratedText, Token, TranslationUnit};
use crate::shader::wgsl::syntax::{ItemKind, WgslSyntax};

/// Makes a diagnostic of the `message` that naga gave for `generated`.
pub fn locate(message: &str, generated: &GeneratedText, unit: &TranslationUnit, syntax: &WgslSyntax) -> Diagnostic {
    let tokens = &unit.tokens;
    let words = message.split([':', '[', '{']).next().unwrap_or(message);
    let fault = Diagnostic::error(words.trim_end());
    let bodies = function_bodies(tokens, syntax);
    let cuts = statement_ends(tokens, &bodies);
    let first_failing = cuts.partition_point(|cut| {
        let shortened = shorten(generated, tokens, &bodies, *cut);
        !naga::front::wgsl::parse_str(&shortened).is_err_and(|error| error.message() == message)
    });
    // If even the first cut fails, the error is outside every function.
    if first_failing == 0 || first_failing == cuts.len() {
        return fault;
    }
    let statement = generated.offset_of(cuts[first_failing - 1] + 1)..generated.offset_of(cuts[first_failing]);
    generated.map.label(fault, statement, "in this statement")
}

/// Each range starts at a function's `{`, and ends at its `}`.
fn function_bodies(tokens: &[Token], syntax: &WgslSyntax) -> Vec<Range<usize>> {
    let mut bodies = Vec::new();
    for function in syntax.items.iter().filter(|item| item.kind == ItemKind::Function) {
        if let Some(open) = (function.name..function.end).find(|index| tokens[*index].is("{")) {
            bodies.push(open..function.end);
        }
    }
    bodies
}

/// Returns the tokens after which a function can be cut short.
fn statement_ends(tokens: &[Token], bodies: &[Range<usize>]) -> Vec<usize> {
    let mut ends = Vec::new();
    let mut open_parentheses = 0;
    for index in bodies.iter().cloned().flatten() {
        match tokens[index].text.as_str() {
            "(" | ")" => open_parentheses += tokens[index].nesting(),
            ";" | "{" | "}" if open_parentheses == 0 => ends.push(index),
            _ => {}
        }
    }
    ends
}

/// Returns the generated text with no statement after the token at `cut`.
fn shorten(generated: &GeneratedText, tokens: &[Token], bodies: &[Range<usize>], cut: usize) -> String {
    let mut text = String::new();
    let mut copied = 0;
    for body in bodies.iter().filter(|body| body.end > cut) {
        let last_kept = cut.max(body.start);
        let open_braces: i32 = tokens[body.start..=last_kept].iter().map(Token::nesting).sum();
        text += &generated.text[copied..=generated.offset_of(last_kept)];
        text += &"}".repeat(open_braces.max(0) as usize);
        copied = generated.offset_of(body.end) + 1;
    }
    text + &generated.text[copied..]
}
