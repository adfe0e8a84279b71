//! Finds the entry points and the globals of a WGSL shader.
//!
//! Entry points are not found by the grammar, because a pass must stay a pass while its brackets are half typed.

use std::collections::BTreeSet;

use super::syntax::{Item, ItemKind, WgslSyntax};
use crate::shader::Entry;
use crate::shader::outline::{Global, GlobalKind, GlobalResource};
use crate::shader::text::{Token, TranslationUnit, text_at};

pub fn entries(tokens: &[Token]) -> BTreeSet<Entry> {
    let entry = |[first, second]: &[Token; 2]| match [first.text.as_str(), second.text.as_str()] {
        ["@", "fragment"] => Some(Entry::Main),
        ["fn", "mainImage"] => Some(Entry::MainImage),
        ["fn", "mainSound"] => Some(Entry::MainSound),
        _ => None,
    };
    tokens.array_windows().filter_map(entry).collect()
}

/// Returns the names of the compute functions, in order.
pub fn kernels(tokens: &[Token]) -> Vec<String> {
    let mut kernels = Vec::new();
    let mut follows_attribute = false;
    for [first, second] in tokens.array_windows() {
        if first.is("@") && second.is("compute") {
            follows_attribute = true;
        } else if first.is("fn") && follows_attribute {
            kernels.push(second.text.to_string());
            follows_attribute = false;
        }
    }
    kernels
}

pub fn globals(unit: &TranslationUnit, syntax: &WgslSyntax) -> Vec<Global> {
    let tokens = &unit.tokens;
    let mut globals = Vec::new();
    for item in &syntax.items {
        let resource = resource(tokens, syntax, item);
        let kind = match item.kind {
            ItemKind::Override => GlobalKind::Uniform,
            ItemKind::Variable if matches!(item.address_space(tokens), "uniform" | "") => GlobalKind::Uniform,
            ItemKind::Variable | ItemKind::Constant => GlobalKind::Variable,
            ItemKind::Function => GlobalKind::Function,
            ItemKind::Struct | ItemKind::Alias => GlobalKind::Type,
            ItemKind::Directive | ItemKind::Other => continue,
        };
        let has_type = text_at(tokens, item.name + 1) == ":";
        globals.push(Global {
            type_name: if has_type { text_at(tokens, item.name + 2).into() } else { String::new() },
            has_default: item.initialiser.is_some(),
            resource,
            end: unit.spelling_of(item.end),
            ..Global::new(unit, &syntax.scopes, item.name, kind)
        });
    }
    globals
}

/// Returns what is bound to a variable, if anything is.
pub fn resource(tokens: &[Token], syntax: &WgslSyntax, item: &Item) -> Option<GlobalResource> {
    if item.kind != ItemKind::Variable {
        return None;
    }
    if item.address_space(tokens) == "storage" {
        return Some(store(&tokens[item.keyword..item.name]));
    }
    let ty = syntax.built_in_type_of(tokens, item.name)?;
    match text_at(tokens, ty) {
        "sampler" | "sampler_comparison" => Some(GlobalResource::Sampler),
        name if name.starts_with("texture_storage_") => tokens[ty..].split(|token| token.is(";")).next().map(store),
        name if name.starts_with("texture_") => Some(GlobalResource::Texture),
        _ => None,
    }
}

/// `template` holds the part of a declaration that says how the store may be accessed.
fn store(template: &[Token]) -> GlobalResource {
    GlobalResource::Store { is_writable: template.iter().any(|token| token.is("write") || token.is("read_write")) }
}
