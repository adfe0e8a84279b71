//! Makes private variables of uniforms and overrides, so that wetpaint can fill them without compiling again.
//!
//! A private variable's initialiser cannot read another variable. So one that reads an override starts from a
//! constant that holds the override's default, and a generated function works it out again for each invocation.

use std::collections::{HashMap, HashSet};

use super::WgslRewrite;
use super::syntax::{Item, ItemKind, WgslSyntax};
use super::workarounds::constant_calls::{self, Overrides};
use crate::base::diagnostic::Diagnostic;
use crate::shader::Options;
use crate::shader::ir::{DERIVE_FUNCTION, HostVariable, Role};
use crate::shader::text::{Meaning, Token, text_at};

/// The constant that holds an override's default is named with this.
const DEFAULT_PREFIX: &str = "wetpaint_default_";

pub fn make_private(rewrite: &mut WgslRewrite, options: &Options) -> Result<(), Diagnostic> {
    let tokens = &rewrite.unit.tokens;
    let syntax = rewrite.syntax;
    let sizes = overrides_that_size(tokens, syntax);
    let mut formulas = HashMap::new();
    for item in &syntax.items {
        if let Some(initialiser) = item.initialiser.clone()
            && initialiser.clone().any(|index| reads_control(rewrite, index, &sizes))
        {
            formulas.insert(item.name, rewrite.draft.join(initialiser));
        }
    }
    if syntax.items.iter().any(|item| item.kind == ItemKind::Override) {
        constant_calls::fold(rewrite, Overrides::HaveTheirDefaults);
    }
    point_at_private(rewrite);

    let mut derivations = Vec::new();
    for item in &syntax.items {
        let is_control = item.kind == ItemKind::Override || item.address_space(tokens) == "uniform";
        if !is_control && item.address_space(tokens) != "private" {
            continue;
        }
        read_defaults(rewrite, item, &sizes);
        if sizes.contains(&item.name) {
            make_constant(rewrite, item, options)?;
            continue;
        }
        if item.kind == ItemKind::Override {
            declare_default(rewrite, item);
        }
        if is_control {
            replace_keyword(rewrite, item, "var<private> ");
        }
        match formulas.get(&item.name) {
            Some(formula) => derivations.push(format!("{} = {formula};", tokens[item.name].text)),
            None if is_control => add_control(rewrite, item),
            None => {}
        }
    }
    if !derivations.is_empty() {
        // Declarations come in any order, and this many rounds settle the longest chain.
        let header = format!("var wetpaint_i = 0; wetpaint_i < {}; wetpaint_i++", derivations.len());
        rewrite.append(format!("fn {DERIVE_FUNCTION}() {{ for ({header}) {{ {} }} }}", derivations.join(" ")), None);
    }
    Ok(())
}

/// Returns the overrides whose values are compiled in.
pub fn sizing_overrides(tokens: &[Token], syntax: &WgslSyntax) -> Vec<String> {
    let sizes = overrides_that_size(tokens, syntax);
    let overrides = syntax.items.iter().filter(|item| item.kind == ItemKind::Override && sizes.contains(&item.name));
    overrides.map(|item| tokens[item.name].text.to_string()).collect()
}

/// Makes a constant of an override that sizes something, with the value that it has been given if there is one.
fn make_constant(rewrite: &mut WgslRewrite, item: &Item, options: &Options) -> Result<(), Diagnostic> {
    let name = &rewrite.unit.tokens[item.name];
    match (options.constants.get(name.text.as_str()), item.initialiser.clone()) {
        (Some(value), Some(default)) if !default.is_empty() => {
            rewrite.draft.remove(default.clone());
            rewrite.draft.replace(default.start, format!(" {value}"));
        }
        (Some(value), None) => rewrite.draft.prepend(item.end, &format!(" = {value}")),
        (None, None) => {
            let message = "an override that sizes a workgroup or its memory needs a value";
            let advice = format!("give it a default, a line under [params] in sketch.toml, or `--set {}=8`", name.text);
            return Err(rewrite.unit.files.error(name, message).note(advice));
        }
        _ => {}
    }
    replace_keyword(rewrite, item, "const ");
    Ok(())
}

/// A pointer to a uniform now points at a private variable.
fn point_at_private(rewrite: &mut WgslRewrite) {
    let tokens = &rewrite.unit.tokens;
    for (index, token) in tokens.iter().enumerate() {
        let is_pointer = token.is("ptr") && rewrite.syntax.scopes.meaning(index) == Meaning::Free;
        if is_pointer && matches!(text_at(tokens, index + 2), "uniform" | "immediate") {
            rewrite.draft.replace(index + 2, "private");
        }
    }
}

/// Returns the names of the overrides that size a workgroup or its memory, near or far. Those can only be constants.
fn overrides_that_size(tokens: &[Token], syntax: &WgslSyntax) -> HashSet<usize> {
    let mut waiting = Vec::new();
    for item in &syntax.items {
        waiting.push(match item.address_space(tokens) {
            "workgroup" => item.name..item.end,
            _ => item.attribute(tokens, "workgroup_size").unwrap_or_default(),
        });
    }
    let mut names = HashSet::new();
    while let Some(size) = waiting.pop() {
        for used in size.filter_map(|index| syntax.item_used_at(index)) {
            if matches!(used.kind, ItemKind::Override | ItemKind::Alias) && names.insert(used.name) {
                waiting.push(used.name..used.end);
            }
        }
    }
    names
}

/// Returns whether the token at `index` reads an override that becomes a variable.
fn reads_control(rewrite: &WgslRewrite, index: usize, sizes: &HashSet<usize>) -> bool {
    let is_control = |used: &Item| used.kind == ItemKind::Override && !sizes.contains(&used.name);
    !rewrite.draft.text(index).is_empty() && rewrite.syntax.item_used_at(index).is_some_and(is_control)
}

/// Makes an initialiser read the defaults of the overrides in it.
fn read_defaults(rewrite: &mut WgslRewrite, item: &Item, sizes: &HashSet<usize>) {
    for index in item.initialiser.clone().unwrap_or_default() {
        if reads_control(rewrite, index, sizes) {
            rewrite.draft.prepend(index, DEFAULT_PREFIX);
        }
    }
}

fn declare_default(rewrite: &mut WgslRewrite, item: &Item) {
    let tokens = &rewrite.unit.tokens;
    let mut rest = rewrite.draft.join(item.name + 1..item.end);
    if item.initialiser.is_none() {
        rest = with_any_value(&rest);
    }
    rewrite.append(format!("const {DEFAULT_PREFIX}{} {rest};", tokens[item.name].text), Some(item.name));
}

/// Completes the `: TYPE` of an override that has no default. The value is only for show, and can be divided by.
pub fn with_any_value(typed: &str) -> String {
    format!("{typed} = {}(1)", typed.trim_start_matches([' ', ':']))
}

/// Replaces everything before an item's name, which includes its binding or its id.
fn replace_keyword(rewrite: &mut WgslRewrite, item: &Item, keyword: &'static str) {
    rewrite.draft.remove(item.start..item.name);
    rewrite.draft.replace(item.keyword, keyword);
}

fn add_control(rewrite: &mut WgslRewrite, item: &Item) {
    let unit = rewrite.unit;
    rewrite.variables.push(HostVariable {
        initialised: item.initialiser.is_some(),
        span: Some(unit.span_of(item.name)),
        end: Some(unit.spelling_of(item.end)),
        ..HostVariable::built_in(&unit.tokens[item.name].text, Role::Uniform)
    });
}
