//! WGSL's declarations and types, in the form that [`Symbols`](crate::shader::Symbols) has for both languages.

use std::ops::Range;

use super::built_ins::offered;
use super::inference::{Inference, InferredType, typed_names};
use super::outline::resource;
use super::syntax::{Item, ItemKind, WgslSyntax};
use crate::shader::outline::GlobalResource;
use crate::shader::symbols::{DeclaredName, NameKind, Owner, ProvidedName};
use crate::shader::text::{Token, find_outside_brackets, text_at};
use crate::shader::{Options, names};

pub fn declared(tokens: &[Token], syntax: &WgslSyntax, options: &Options) -> Vec<DeclaredName> {
    let mut inference = Inference::new(tokens, syntax, &provided(tokens, syntax, options));
    let mut inferred_type = |name: usize| {
        if text_at(tokens, name + 1) == ":" {
            return None;
        }
        inference.variable(name)?.spelled(tokens)
    };
    let mut names = Vec::new();
    for item in &syntax.items {
        let Some(kind) = kind_of(tokens, syntax, item) else { continue };
        let mut shown_end = item.end;
        if matches!(item.kind, ItemKind::Function | ItemKind::Struct) {
            let is_struct = item.kind == ItemKind::Struct;
            shown_end = if is_struct { item.end + 1 } else { find_outside_brackets(tokens, item.name, &["{"]) };
            let kind = if is_struct { NameKind::Member } else { NameKind::Variable };
            for typed in typed_names(tokens, item.name + 1) {
                let shown = [typed.clone(), typed.end..typed.end];
                names.push(DeclaredName {
                    name: typed.start,
                    kind,
                    is_global: false,
                    whole: typed,
                    shown,
                    inferred_type: None,
                });
            }
        }
        let is_value = !matches!(kind, NameKind::Function | NameKind::Type);
        names.push(DeclaredName {
            name: item.name,
            kind,
            is_global: true,
            whole: item.start..item.end + 1,
            shown: [item.keyword..item.name, item.name..shown_end],
            inferred_type: if is_value { inferred_type(item.name) } else { None },
        });
    }
    for local in &syntax.locals {
        let is_constant = tokens[local.keyword].is("const");
        let shown_end = match &local.initialiser {
            Some(value) if !is_constant && tokens[value.start - 1].is("=") => value.start - 1,
            _ => local.end,
        };
        names.push(DeclaredName {
            name: local.name,
            kind: if is_constant { NameKind::Constant } else { NameKind::Variable },
            is_global: false,
            whole: local.keyword..local.end,
            shown: [local.keyword..local.name, local.name..shown_end],
            inferred_type: inferred_type(local.name),
        });
    }
    names.retain(|declared| tokens[declared.name].is_word());
    names
}

fn kind_of(tokens: &[Token], syntax: &WgslSyntax, item: &Item) -> Option<NameKind> {
    Some(match item.kind {
        ItemKind::Variable => match resource(tokens, syntax, item) {
            Some(GlobalResource::Store { .. }) => NameKind::Store,
            Some(_) => NameKind::Texture,
            None if matches!(item.address_space(tokens), "uniform" | "") => NameKind::Uniform,
            None => NameKind::Variable,
        },
        ItemKind::Override => NameKind::Uniform,
        ItemKind::Constant => NameKind::Constant,
        ItemKind::Function => NameKind::Function,
        ItemKind::Struct | ItemKind::Alias => NameKind::Type,
        ItemKind::Directive | ItemKind::Other => return None,
    })
}

pub fn provided(tokens: &[Token], syntax: &WgslSyntax, options: &Options) -> Vec<ProvidedName> {
    let mut provided = Vec::new();
    let mut provide = |name: &str, ty: &str, is_texture| {
        provided.push(ProvidedName { name: name.into(), ty: ty.into(), is_texture });
    };
    for variable in
        offered(tokens, options).iter().filter(|variable| !variable.name.starts_with(names::RESERVED_PREFIX))
    {
        provide(&variable.name, &variable.ty, false);
    }
    for name in names::undeclared_textures() {
        provide(name, &format!("{}<f32>", options.dimension_of(name).wgsl_name()), true);
        provide(&format!("{name}Sampler"), "sampler", true);
    }
    for item in syntax.items.iter().filter(|item| resource(tokens, syntax, item) == Some(GlobalResource::Texture)) {
        provide(&format!("{}Sampler", tokens[item.name].text), "sampler", true);
    }
    provided
}

/// Returns the members of each of `operands`.
pub fn owners(
    tokens: &[Token],
    syntax: &WgslSyntax,
    options: &Options,
    operands: &[Range<usize>],
) -> Vec<Option<Owner>> {
    if operands.is_empty() {
        return Vec::new();
    }
    let mut inference = Inference::new(tokens, syntax, &provided(tokens, syntax, options));
    let owner = |operand: &Range<usize>| match inference.expression(operand.clone())? {
        InferredType::Struct(name) => {
            Some(Owner::Record(typed_names(tokens, name + 1).map(|field| field.start).collect()))
        }
        InferredType::Numbers { scalar, rows: size @ 2.., columns: 1 } => {
            let spell = |rows| InferredType::Numbers { scalar, rows, columns: 1 }.spelled(tokens).unwrap_or_default();
            Some(Owner::Vector { size, types: [1, 2, 3, 4].map(spell) })
        }
        _ => None,
    };
    operands.iter().map(owner).collect()
}
