//! Finds the entry points and the globals of a GLSL shader.

use std::collections::BTreeSet;

use super::syntax::{Declaration, Declarator, GlslSyntax, QualifiedType};
use crate::shader::Entry;
use crate::shader::outline::{Global, GlobalKind, GlobalResource};
use crate::shader::text::{SymbolKind, Token, TranslationUnit, closing, text_at};

/// Returns the name of the author's function that a pass enters by.
pub fn entry_name(entry: Entry) -> &'static str {
    match entry {
        Entry::Main | Entry::Compute => "main",
        Entry::MainImage => "mainImage",
        Entry::MainCubemap => "mainCubemap",
        Entry::MainSound => "mainSound",
    }
}

/// This does not go by the grammar, because a pass must stay a pass while its brackets are half typed.
pub fn entries(tokens: &[Token]) -> BTreeSet<Entry> {
    let mut entries = BTreeSet::new();
    for (index, [ty, name]) in tokens.array_windows().enumerate() {
        let has_parameters = text_at(tokens, index + 2) == "(";
        let is_function = ty.is("void") || ty.is("vec2") && has_parameters;
        if !is_function {
            continue;
        }
        let known = [Entry::Main, Entry::MainImage, Entry::MainCubemap, Entry::MainSound];
        let Some(entry) = known.into_iter().find(|entry| name.is(entry_name(*entry))) else { continue };
        let is_prototype = has_parameters && text_at(tokens, closing(tokens, index + 2) + 1) == ";";
        if !is_prototype && (ty.is("void") || entry == Entry::MainSound) {
            entries.insert(entry);
        }
    }
    if entries.contains(&Entry::Main) && has_workgroup_size(tokens) {
        return [Entry::Compute].into();
    }
    entries
}

fn has_workgroup_size(tokens: &[Token]) -> bool {
    let is_size = |key: &Token| matches!(key.text.as_str(), "local_size_x" | "local_size_y" | "local_size_z");
    tokens.array_windows().any(|[layout, _, key]| layout.is("layout") && is_size(key))
}

/// Returns the variables, and then the functions and the types.
pub fn globals(unit: &TranslationUnit, syntax: &GlslSyntax) -> Vec<Global> {
    let tokens = &unit.tokens;
    let mut globals = Vec::new();
    for declaration in syntax.globals() {
        let Some(block) = declaration.anonymous_block(tokens) else {
            for declarator in &declaration.declarators {
                globals.push(variable(unit, syntax, &declaration.ty, declaration, declarator));
            }
            continue;
        };
        let mut members = Vec::new();
        for member in &block.declarations {
            for declarator in &member.declarators {
                members.push(variable(unit, syntax, &declaration.ty, member, declarator));
            }
        }
        // A buffer with no instance name goes by its block's name.
        if let Some(resource) = store(tokens, syntax, &declaration.ty) {
            globals.push(Global {
                is_used: members.iter().any(|member| member.is_used),
                resource: Some(resource),
                ..Global::new(unit, &syntax.scopes, declaration.ty.specifier.start, GlobalKind::Variable)
            });
        }
        globals.append(&mut members);
    }
    for function in &syntax.functions {
        let type_name = text_at(tokens, function.head.result.specifier.start).into();
        globals
            .push(Global { type_name, ..Global::new(unit, &syntax.scopes, function.head.name, GlobalKind::Function) });
    }
    for symbol in syntax.scopes.symbols().iter().filter(|symbol| symbol.kind == SymbolKind::Type) {
        if syntax.scopes.global(&tokens[symbol.name].text).is_some_and(|global| global.name == symbol.name) {
            globals.push(Global::new(unit, &syntax.scopes, symbol.name, GlobalKind::Type));
        }
    }
    globals
}

/// `qualified` is the type of the block that `declaration` is a member of, or else its own.
fn variable(
    unit: &TranslationUnit,
    syntax: &GlslSyntax,
    qualified: &QualifiedType,
    declaration: &Declaration,
    declarator: &Declarator,
) -> Global {
    let tokens = &unit.tokens;
    let has = |qualifier| qualified.has(tokens, qualifier);
    let kind = if has("uniform") {
        GlobalKind::Uniform
    } else if has("in") || has("varying") || has("attribute") {
        GlobalKind::Input
    } else if has("out") {
        GlobalKind::Output
    } else {
        GlobalKind::Variable
    };
    let is_texture = syntax.is_sampler(tokens, &declaration.ty);
    Global {
        type_name: text_at(tokens, declaration.ty.specifier.start).into(),
        has_default: declarator.initialiser.is_some(),
        resource: if is_texture { Some(GlobalResource::Texture) } else { store(tokens, syntax, &declaration.ty) },
        end: unit.spelling_of(declaration.end),
        ..Global::new(unit, &syntax.scopes, declarator.name, kind)
    }
}

fn store(tokens: &[Token], syntax: &GlslSyntax, ty: &QualifiedType) -> Option<GlobalResource> {
    syntax.is_store(tokens, ty).then(|| GlobalResource::Store { is_writable: !ty.has(tokens, "readonly") })
}
