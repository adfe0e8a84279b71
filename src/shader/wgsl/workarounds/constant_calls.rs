//! naga cannot work out some built-ins while compiling, so it refuses them in a constant, and with untyped arguments.
//!
//! In those two places such a call is replaced by the formula that defines it. Everywhere else it is left alone.

use std::collections::HashSet;
use std::ops::Range;

use crate::shader::text::{Meaning, Token, TokenKind, closing, split_at_commas, text_at};
use crate::shader::wgsl::WgslRewrite;
use crate::shader::wgsl::syntax::{ItemKind, WgslSyntax};

/// A formula repeats its arguments, so nested ones could otherwise grow without bound.
const LONGEST_FORMULA_BYTES: usize = 16 << 10;

/// Returns the definition of the built-in `function`, given its arguments in brackets.
fn formula(function: &str, arguments: &[String]) -> Option<String> {
    Some(match (function, arguments) {
        ("mix", [a, b, share]) => format!("({a} * (1.0 - {share}) + {b} * {share})"),
        ("smoothstep", [low, high, x]) => {
            let t = format!("clamp((1.0 * {x} - {low}) / ({high} - {low}), 0.0 * {x}, 0.0 * {x} + 1.0)");
            format!("({t} * {t} * (3.0 - 2.0 * {t}))")
        }
        ("reflect", [ray, normal]) => format!("({ray} - 2.0 * dot({normal}, {ray}) * {normal})"),
        _ => return None,
    })
}

pub fn expand(rewrite: &mut WgslRewrite) {
    let tokens = &rewrite.unit.tokens;
    let syntax = rewrite.syntax;
    let is_call = |index: &usize| {
        matches!(text_at(tokens, *index), "mix" | "smoothstep" | "reflect")
            && syntax.scopes.meaning(*index) == Meaning::Free
            && text_at(tokens, index + 1) == "("
    };
    let calls: Vec<usize> = (0..tokens.len()).filter(is_call).collect();
    if calls.is_empty() {
        return;
    }
    let untyped = untyped_constants(tokens, syntax);
    // An inner call comes later in the text, and must be replaced before its text is copied.
    for name in calls.into_iter().rev() {
        let close = closing(tokens, name + 1);
        let inside = name + 2..close;
        let is_refused = is_untyped(tokens, syntax, &untyped, inside.clone())
            || is_in_constant(tokens, syntax, name) && !reads_override(syntax, inside);
        if close == tokens.len() || !is_refused {
            continue;
        }
        let arguments = split_at_commas(tokens, name + 1).into_iter();
        let arguments: Vec<String> = arguments.map(|argument| format!("({})", rewrite.draft.join(argument))).collect();
        if let Some(formula) = formula(&tokens[name].text, &arguments)
            && formula.len() <= LONGEST_FORMULA_BYTES
        {
            rewrite.draft.remove(name..close + 1);
            rewrite.draft.replace(name, formula);
        }
    }
}

/// Returns whether the token at `index` is in a local `const`, or outside every function.
fn is_in_constant(tokens: &[Token], syntax: &WgslSyntax, index: usize) -> bool {
    let item = syntax.items.get(syntax.items.partition_point(|item| item.end < index));
    let local = syntax.locals.get(syntax.locals.partition_point(|local| local.end < index));
    item.is_some_and(|item| item.kind != ItemKind::Function)
        || local.is_some_and(|local| local.keyword < index && tokens[local.keyword].is("const"))
}

/// A later rewrite edits each use of an override, so those must not be copied.
fn reads_override(syntax: &WgslSyntax, mut expression: Range<usize>) -> bool {
    expression.any(|index| syntax.item_used_at(index).is_some_and(|item| item.kind == ItemKind::Override))
}

/// Returns the tokens that declare a constant whose type is still abstract.
fn untyped_constants(tokens: &[Token], syntax: &WgslSyntax) -> HashSet<usize> {
    /// Constants may come in any order, so each round may find more. Real chains are short.
    const MOST_ROUNDS: usize = 16;

    let globals = syntax.items.iter().map(|item| (item.keyword, item.name, item.end));
    let locals = syntax.locals.iter().map(|local| (local.keyword, local.name, local.end));
    let declarations = globals.chain(locals).filter(|(keyword, ..)| tokens[*keyword].is("const"));
    let mut untyped = HashSet::new();
    for _ in 0..MOST_ROUNDS {
        let known = untyped.len();
        for (_, name, end) in declarations.clone() {
            if text_at(tokens, name + 1) == "=" && is_untyped(tokens, syntax, &untyped, name + 2..end) {
                untyped.insert(name);
            }
        }
        if untyped.len() == known {
            break;
        }
    }
    untyped
}

/// Returns whether an expression is made only of numbers with no suffix, and of the constants in `untyped`.
fn is_untyped(tokens: &[Token], syntax: &WgslSyntax, untyped: &HashSet<usize>, mut expression: Range<usize>) -> bool {
    expression.all(|index| {
        let token = &tokens[index];
        match syntax.scopes.meaning(index) {
            Meaning::Language if token.kind == TokenKind::Number => !token.text.ends_with(['f', 'h', 'i', 'u']),
            Meaning::Language | Meaning::Member => true,
            Meaning::Uses(symbol) => untyped.contains(&syntax.scopes.symbol(symbol).name),
            Meaning::Free => text_at(tokens, index + 1) == "(" && !is_concrete_type(&token.text),
            Meaning::Declares(_) => false,
        }
    })
}

/// Tells `f32` and `vec3f` from `vec3` and from the built-in functions.
fn is_concrete_type(name: &str) -> bool {
    let is_sized = name.starts_with("vec") || name.starts_with("mat");
    matches!(name, "f32" | "f16" | "i32" | "u32") || is_sized && name.ends_with(['f', 'h', 'i', 'u'])
}
