//! Follows each local declaration with a copy of its value, for an instrument to record.
//!
//! naga folds constant locals and merges `let b = a`, so they are not all in the module for an instrument to see.

use std::collections::HashSet;

use super::syntax::Local;
use super::{Addition, WgslRewrite};
use crate::shader::instrument::SEEN_PREFIX;
use crate::shader::text::{closing, find_outside_brackets, text_at};

pub fn copy_locals(rewrite: &mut WgslRewrite) {
    let tokens = &rewrite.unit.tokens;
    let syntax = rewrite.syntax;
    // A pointer cannot be copied into a variable. These are the tokens that declare the local ones.
    let mut pointers = HashSet::new();
    for local in &syntax.locals {
        if is_pointer(rewrite, local, &pointers) {
            pointers.insert(local.name);
        } else if !tokens[local.keyword].is("const") {
            copy(rewrite, local);
        }
    }
}

/// A pointer's initialiser takes an address, or is another pointer's name.
fn is_pointer(rewrite: &WgslRewrite, local: &Local, pointers: &HashSet<usize>) -> bool {
    let tokens = &rewrite.unit.tokens;
    let syntax = rewrite.syntax;
    let initialiser = local.initialiser.clone().unwrap_or_default();
    let mut operands = initialiser.filter(|index| !matches!(text_at(tokens, *index), "(" | ")"));
    let Some(first) = operands.next() else { return false };
    if tokens[first].is("&") {
        return true;
    }
    let Some(symbol) = syntax.scopes.symbol_at(first) else { return false };
    let declared_at = syntax.scopes.symbol(symbol).name;
    let has_pointer_type = syntax.built_in_type_of(tokens, declared_at).is_some_and(|ty| tokens[ty].is("ptr"));
    operands.next().is_none() && (has_pointer_type || pointers.contains(&declared_at))
}

fn copy(rewrite: &mut WgslRewrite, local: &Local) {
    let tokens = &rewrite.unit.tokens;
    let name = &tokens[local.name].text;
    let mut additions = vec![
        Addition { text: format!("{{ var {SEEN_PREFIX}{name} = {name};"), place: None },
        Addition { text: format!("{SEEN_PREFIX}{name} = {name};"), place: Some(local.name) },
        Addition { text: "}".into(), place: None },
    ];
    // `for (var i = 0; ...) {...}` becomes `{ var i = 0; COPY for (; ...) {...} }`.
    let header = local.keyword - 1;
    if tokens[header].is("(") {
        let body = find_outside_brackets(tokens, header, &["{"]);
        rewrite.draft.replace(header - 1, "{");
        rewrite.draft.remove(header..local.keyword);
        rewrite.draft.append(closing(tokens, body).min(tokens.len() - 1), " }");
        additions.push(Addition { text: "for (;".into(), place: None });
    }
    rewrite.insertions.insert(local.end, additions);
}
