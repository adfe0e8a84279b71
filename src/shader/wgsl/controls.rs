//! Makes private variables of uniforms and overrides, so that wetpaint can fill them without compiling again.
//!
//! A private variable's initialiser cannot read another variable. So one that reads an override starts from a
//! constant that holds the override's default, and a generated function works it out again for each invocation.

use std::collections::HashSet;

use super::WgslRewrite;
use super::syntax::{Item, ItemKind};
use crate::base::diagnostic::Diagnostic;
use crate::shader::ir::{DERIVE_FUNCTION, HostVariable, Role};
use crate::shader::text::text_at;

/// The constant that holds an override's default is named with this.
const DEFAULT_PREFIX: &str = "wetpaint_default_";

pub fn make_private(rewrite: &mut WgslRewrite) -> Result<(), Diagnostic> {
    let tokens = &rewrite.unit.tokens;
    let syntax = rewrite.syntax;
    let sizes = overrides_that_size(rewrite);
    let mut derivations = Vec::new();
    for item in &syntax.items {
        let is_control = item.kind == ItemKind::Override || item.address_space(tokens) == "uniform";
        if !is_control && item.address_space(tokens) != "private" {
            continue;
        }
        let formula = read_defaults(rewrite, item, &sizes);
        if sizes.contains(&item.name) {
            if item.initialiser.is_none() {
                let message = "an override that sizes a workgroup or its memory needs a default";
                return Err(rewrite.unit.files.error(&tokens[item.name], message));
            }
            replace_keyword(rewrite, item, "const ");
            continue;
        }
        if item.kind == ItemKind::Override {
            declare_default(rewrite, item);
        }
        if is_control {
            replace_keyword(rewrite, item, "var<private> ");
        }
        match formula {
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

/// Returns the names of the overrides that size a workgroup or its memory. Those can only be constants.
fn overrides_that_size(rewrite: &WgslRewrite) -> HashSet<usize> {
    let tokens = &rewrite.unit.tokens;
    let mut names = HashSet::new();
    for item in &rewrite.syntax.items {
        let sizes = match item.address_space(tokens) {
            "workgroup" => item.name..item.end,
            _ => item.attribute(tokens, "workgroup_size").unwrap_or_default(),
        };
        for used in sizes.filter_map(|index| rewrite.syntax.item_used_at(index)) {
            if used.kind == ItemKind::Override {
                names.insert(used.name);
            }
        }
    }
    names
}

/// Makes an initialiser read the defaults of the overrides in it. If it has any, returns it as it was.
fn read_defaults(rewrite: &mut WgslRewrite, item: &Item, sizes: &HashSet<usize>) -> Option<String> {
    let initialiser = item.initialiser.clone()?;
    let formula = rewrite.draft.join(initialiser.clone());
    let mut reads_override = false;
    for index in initialiser {
        if let Some(used) = rewrite.syntax.item_used_at(index)
            && used.kind == ItemKind::Override
            && !sizes.contains(&used.name)
        {
            rewrite.draft.prepend(index, DEFAULT_PREFIX);
            reads_override = true;
        }
    }
    reads_override.then_some(formula)
}

fn declare_default(rewrite: &mut WgslRewrite, item: &Item) {
    let tokens = &rewrite.unit.tokens;
    let mut rest = rewrite.draft.join(item.name + 1..item.end);
    if item.initialiser.is_none() {
        rest += &format!(" = {}()", text_at(tokens, item.name + 2));
    }
    rewrite.append(format!("const {DEFAULT_PREFIX}{} {rest};", tokens[item.name].text), Some(item.name));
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
