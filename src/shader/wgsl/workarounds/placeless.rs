//! naga gives no place for an error in working out an expression's type, and prints its own structures in it.
//!
//! The place is found by bisection: it is the first statement, or else the first declaration outside the functions,
//! with which a shortened shader has the same error.

use std::collections::HashSet;
use std::ops::Range;

use naga::{EntryPoint, Statement};

use crate::base::diagnostic::Diagnostic;
use crate::shader::text::{GeneratedText, Token, TranslationUnit};
use crate::shader::wgsl::syntax::{Item, ItemKind, WgslSyntax};

/// Makes a diagnostic of the `message` that naga gave for `generated`.
pub fn locate(message: &str, generated: &GeneratedText, unit: &TranslationUnit, syntax: &WgslSyntax) -> Diagnostic {
    let tokens = &unit.tokens;
    let words = if message.contains('`') { message } else { message.split([':', '[', '{']).next().unwrap_or(message) };
    let fault = Diagnostic::error(words.trim_end());
    let bodies = function_bodies(tokens, syntax);
    let cuts = statement_ends(tokens, &bodies);
    let fails = |text: String| naga::front::wgsl::parse_str(&text).is_err_and(|error| error.message() == message);
    let first_failing = cuts.partition_point(|cut| !fails(shorten(generated, tokens, &bodies, *cut)));
    // If even the first cut fails, the error is outside every function.
    if first_failing == 0 || first_failing == cuts.len() {
        let items: Vec<&Item> = syntax.items.iter().filter(|item| item.kind != ItemKind::Function).collect();
        let first_failing = items.partition_point(|last| !fails(declarations_through(generated, syntax, last)));
        return fault.label(items.get(first_failing).map(|item| unit.span_of(item.name)), "in this declaration");
    }
    let statement = generated.offset_of(cuts[first_failing - 1] + 1)..generated.offset_of(cuts[first_failing]);
    generated.map.label(fault, statement, "in this statement")
}

/// Returns the generated text with only the declarations up to `last` that are not functions, and those that they use.
fn declarations_through(generated: &GeneratedText, syntax: &WgslSyntax, last: &Item) -> String {
    let mut waiting: Vec<&Item> = syntax.items.iter().take_while(|item| item.start <= last.start).collect();
    let mut kept = HashSet::new();
    while let Some(item) = waiting.pop() {
        if item.kind != ItemKind::Function && kept.insert(item.start) {
            waiting.extend((item.start..item.end).filter_map(|index| syntax.item_used_at(index)));
        }
    }
    let mut text = String::from("enable f16;\n");
    for item in syntax.items.iter().filter(|item| kept.contains(&item.start) && item.kind != ItemKind::Directive) {
        let start = item.start.checked_sub(1).map_or(0, |before| generated.offset_of(before) + 1);
        text += &generated.text[start..=generated.offset_of(item.end)];
    }
    text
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

/// An entry point has no place in naga's module, so one with an empty body lends the place of its name to its `return`.
pub fn place_empty_body(entry: &mut EntryPoint, generated: &GeneratedText, tokens: &[Token], syntax: &WgslSyntax) {
    let is_entry = |item: &&Item| item.kind == ItemKind::Function && tokens[item.name].is(&entry.name);
    let Some(function) = syntax.items.iter().find(is_entry) else { return };
    let offset = generated.offset_of(function.name);
    if entry.function.body.len() == 1
        && let Some((Statement::Return { value: None }, Some(span))) = entry.function.body.span_iter_mut().next()
    {
        *span = naga::Span::from(offset..offset + 1);
    }
}
