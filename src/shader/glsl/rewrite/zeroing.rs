//! Browsers zero a local each time that its declaration runs, and an `out` parameter on each call.
//!
//! A module's locals start at zero once in each call. So a local that nothing writes is a zero of any type, and a
//! copy from one does the rest.

use std::collections::HashSet;

use super::ScopedTokens;
use crate::shader::glsl::syntax::{Declaration, FunctionHead, Placement};
use crate::shader::text::{Draft, Meaning, SymbolId};

const ZERO: &str = "wetpaint_zero";

pub fn zero_variables(scoped: &ScopedTokens, draft: &mut Draft) {
    for function in &scoped.syntax.functions {
        if function.head.has_body(scoped.tokens) {
            zero_out_parameters(scoped, draft, &function.head);
        }
    }
    for declaration in scoped.syntax.placed(Placement::InLoop) {
        zero_locals(draft, declaration);
    }
}

fn zero_out_parameters(scoped: &ScopedTokens, draft: &mut Draft, function: &FunctionHead) {
    for parameter in &function.parameters {
        if let Some(declarator) = &parameter.declarator
            && parameter.ty.has(scoped.tokens, "out")
        {
            let ty = draft.join(parameter.ty.specifier.clone());
            let sizes = draft.join(declarator.sizes.clone());
            let reset = format!(" {{ {ty} {ZERO}{sizes}; {} = {ZERO}; }}", draft.text(declarator.name));
            draft.append(function.end, &reset);
        }
    }
}

/// Turns `float a;` into `float zero, a = zero;`.
fn zero_locals(draft: &mut Draft, declaration: &Declaration) {
    for declarator in declaration.declarators.iter().filter(|declarator| declarator.initialiser.is_none()) {
        let zero = format!("{ZERO}{}", declarator.name);
        let sizes = draft.join(declarator.sizes.clone());
        draft.prepend(declarator.name, &format!("{zero}{sizes}, "));
        draft.append(declarator.last_of_name(), &format!(" = {zero}"));
    }
}

/// Returns the types and constants that a variable of the same name would hide from the code that is added here.
///
/// `out Ray Ray` is an example. Those symbols must be given another spelling.
pub fn hidden_symbols(scoped: &ScopedTokens) -> HashSet<SymbolId> {
    let mut hidden = HashSet::new();
    let mut note_if_hidden = |index: usize, variables: &HashSet<&str>| {
        if let Meaning::Uses(symbol) = scoped.syntax.scopes.meaning(index)
            && variables.contains(scoped.text(index))
        {
            hidden.insert(symbol);
        }
    };
    for function in &scoped.syntax.functions {
        let head = &function.head;
        let declarators = head.parameters.iter().filter_map(|parameter| parameter.declarator.as_ref());
        let parameters = declarators.map(|declarator| scoped.text(declarator.name)).collect();
        for parameter in head.parameters.iter().filter(|parameter| parameter.ty.has(scoped.tokens, "out")) {
            let sizes = parameter.declarator.iter().flat_map(|declarator| declarator.sizes.clone());
            for index in parameter.ty.specifier.clone().chain(sizes) {
                note_if_hidden(index, &parameters);
            }
        }
    }
    for declaration in scoped.syntax.placed(Placement::InLoop) {
        let locals = declaration.declarators.iter().map(|declarator| scoped.text(declarator.name)).collect();
        note_if_hidden(declaration.ty.specifier.start, &locals);
    }
    hidden
}
