//! GLSL's declarations and types, in the form that [`Symbols`](crate::shader::Symbols) has for both languages.

use std::cmp::Reverse;
use std::ops::Range;

use naga::ShaderStage;

use super::syntax::{Declaration, Declarator, Function, GlslSyntax, Placement, QualifiedType};
use super::types::{Element, Fit, ValueType, fit_of_call};
use super::typing::Typer;
use super::variables::{OfferedVariable, offered};
use crate::shader::symbols::{DeclaredName, NameKind, Owner, ProvidedName};
use crate::shader::text::{Meaning, Token, closing, split_at_commas, text_at};
use crate::shader::{Number, Options, names};

pub fn declared(tokens: &[Token], syntax: &GlslSyntax) -> Vec<DeclaredName> {
    let mut names = Vec::new();
    for placed in &syntax.declarations {
        let declaration = &placed.declaration;
        let is_global = placed.placement == Placement::Global;
        let kind = kind_of(tokens, syntax, &declaration.ty, is_global);
        match declaration.anonymous_block(tokens) {
            Some(block) => {
                // The block's own name is the store's, so its members are plain variables.
                let kind = if kind == NameKind::Store { NameKind::Variable } else { kind };
                for member in &block.declarations {
                    add_declaration(&mut names, tokens, member, kind, is_global);
                }
            }
            None => add_declaration(&mut names, tokens, declaration, kind, is_global),
        }
    }
    for Function { head, .. } in &syntax.functions {
        let start = head.result.qualifiers.start;
        let end = if head.has_body(tokens) { closing(tokens, head.end) } else { head.end };
        names.push(DeclaredName {
            name: head.name,
            kind: NameKind::Function,
            is_global: true,
            whole: start..end + 1,
            shown: [start..head.name, head.name..head.end],
            inferred_type: None,
        });
        for parameter in &head.parameters {
            if let Some(declarator) = &parameter.declarator {
                names.push(variable(&parameter.ty, declarator, NameKind::Variable, false));
            }
        }
    }
    names
}

fn kind_of(tokens: &[Token], syntax: &GlslSyntax, ty: &QualifiedType, is_global: bool) -> NameKind {
    let has = |qualifier: &str| ty.has(tokens, qualifier);
    if has("const") {
        NameKind::Constant
    } else if !is_global {
        NameKind::Variable
    } else if syntax.is_store(tokens, ty) {
        NameKind::Store
    } else if syntax.is_sampler(tokens, ty) {
        NameKind::Texture
    } else if has("uniform") {
        NameKind::Uniform
    } else if ["in", "out", "varying", "attribute"].into_iter().any(has) {
        NameKind::Varying
    } else {
        NameKind::Variable
    }
}

fn add_declaration(
    names: &mut Vec<DeclaredName>,
    tokens: &[Token],
    declaration: &Declaration,
    kind: NameKind,
    is_global: bool,
) {
    let ty = &declaration.ty;
    if let Some(members) = &ty.members {
        let keyword = ty.specifier.start;
        if tokens[keyword].is("struct") && tokens[keyword + 1].is_word() {
            names.push(DeclaredName {
                name: keyword + 1,
                kind: NameKind::Type,
                is_global,
                whole: keyword..members.braces.end,
                shown: [keyword..members.braces.start, members.braces.clone()],
                inferred_type: None,
            });
        }
        for member in &members.declarations {
            add_declaration(names, tokens, member, NameKind::Member, false);
        }
    }
    for declarator in &declaration.declarators {
        names.push(variable(ty, declarator, kind, is_global));
    }
}

fn variable(ty: &QualifiedType, declarator: &Declarator, kind: NameKind, is_global: bool) -> DeclaredName {
    let start = ty.qualifiers.start;
    let type_end = ty.members.as_ref().map_or(ty.specifier.end, |members| members.braces.start);
    let shows_value = matches!(kind, NameKind::Constant | NameKind::Uniform);
    let shown_end = if shows_value { declarator.end() } else { declarator.sizes.end };
    DeclaredName {
        name: declarator.name,
        kind,
        is_global,
        whole: start..declarator.end(),
        shown: [start..type_end, declarator.name..shown_end],
        inferred_type: None,
    }
}

pub fn provided(stage: ShaderStage, options: &Options) -> Vec<ProvidedName> {
    let mut provided = Vec::new();
    for OfferedVariable { name, ty, role } in offered(stage, options) {
        if !name.starts_with(names::RESERVED_PREFIX) {
            provided.push(ProvidedName { name, ty: ty.into(), is_texture: role.is_none() });
        }
    }
    provided
}

/// Returns the tokens that declare the functions named at `index`. The best fit is first, and a prototype follows its
/// definition.
pub fn overloads(
    tokens: &[Token],
    syntax: &GlslSyntax,
    stage: ShaderStage,
    options: &Options,
    index: usize,
) -> Vec<usize> {
    let is_named = |function: &&Function| tokens[function.head.name].text == tokens[index].text;
    let mut functions: Vec<&Function> = syntax.functions.iter().filter(is_named).collect();
    let mut arguments = Vec::new();
    if let Some(own) = functions.iter().find(|function| function.head.name == index) {
        arguments.clone_from(&own.parameter_types);
    } else if text_at(tokens, index + 1) == "(" {
        let offered = offered(stage, options);
        let mut typer = Typer::new(tokens, syntax, &offered);
        arguments.extend(split_at_commas(tokens, index + 1).into_iter().map(|argument| typer.expression(argument)));
    }
    let fit = |function: &Function| -> Fit { fit_of_call(&arguments, &function.parameter_types) };
    functions.sort_by_key(|function| Reverse((fit(function), function.head.has_body(tokens))));
    functions.iter().map(|function| function.head.name).collect()
}

/// Returns the members of each of `operands`.
pub fn owners(
    tokens: &[Token],
    syntax: &GlslSyntax,
    stage: ShaderStage,
    options: &Options,
    operands: &[Range<usize>],
) -> Vec<Option<Owner>> {
    let offered = offered(stage, options);
    let mut typer = Typer::new(tokens, syntax, &offered);
    let mut owners = Vec::new();
    for operand in operands {
        let ty = typer.expression(operand.clone()).or_else(|| texel(tokens, syntax, operand));
        owners.push(ty.and_then(|ty| owner(ty, syntax)));
    }
    owners
}

/// A lookup gives four components whatever is wired to its channel, and whatever kind of image it reads.
fn texel(tokens: &[Token], syntax: &GlslSyntax, operand: &Range<usize>) -> Option<ValueType> {
    let function = text_at(tokens, operand.start);
    let is_lookup = function.starts_with("tex") || function == "imageLoad";
    let is_whole_call = closing(tokens, operand.start + 1) + 1 == operand.end;
    let is_built_in = syntax.scopes.meaning(operand.start) == Meaning::Free;
    let rows = if function == "imageSize" { 2 } else { 4 };
    let number = if function == "imageSize" { Number::Int } else { Number::Float };
    ((is_lookup || function == "imageSize") && is_whole_call && is_built_in).then(|| ValueType::vector(number, rows))
}

fn owner(ty: ValueType, syntax: &GlslSyntax) -> Option<Owner> {
    match ty.element {
        _ if ty.array_depth > 0 => Some(Owner::Array),
        Element::Record(record) => Some(Owner::Record(syntax.field_names(record).collect())),
        Element::Numeric { number, rows: size @ 2.., columns: 1 } => {
            let (scalar, prefix) = match number {
                Number::Float => ("float", ""),
                Number::Int => ("int", "i"),
                Number::Uint => ("uint", "u"),
                Number::Bool => ("bool", "b"),
            };
            let spell = |count| if count == 1 { scalar.into() } else { format!("{prefix}vec{count}") };
            Some(Owner::Vector { size, types: [1, 2, 3, 4].map(spell) })
        }
        _ => None,
    }
}
