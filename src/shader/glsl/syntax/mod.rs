//! Just enough of GLSL's grammar to know every declaration and what every name means.
//!
//! - It never fails. Whatever does not fit is taken for an expression, and left for glslang to report.
//! - It recurses only into brackets, whose depth the preprocessor bounds.
//! - Expressions are not parsed. [`super::typing`] reads the few whose types matter.

mod grammar;
mod keywords;
mod parser;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use grammar::{Declaration, Declarator, FunctionHead, Members, QualifiedType};
pub use keywords::is_keyword;
pub use parser::parse;

use super::types::{Element, ValueType};
use crate::shader::text::{Meaning, Scopes, SymbolId, Token};

/// The declarations of a GLSL shader, and the meaning of its names.
#[derive(Debug, Default)]
pub struct GlslSyntax {
    pub scopes: Scopes,
    /// What each symbol is, by its index.
    definitions: Vec<Definition>,
    /// The fields of each struct and block, as [`Element::Record`] counts them.
    records: Vec<Vec<Field>>,
    /// The declarations of variables and types, other than parameters and members, in order.
    pub declarations: Vec<PlacedDeclaration>,
    /// The prototypes and the definitions, in order.
    pub functions: Vec<Function>,
    /// Tokens that have no effect here, and that some version of GLSL refuses.
    pub needless: Vec<Range<usize>>,
}

/// Where a [`Declaration`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Global,
    /// It runs at most once in each call of its function.
    Local,
    /// It may run many times in one call.
    InLoop,
}

/// A [`Declaration`] with its [`Placement`].
#[derive(Debug)]
pub struct PlacedDeclaration {
    pub declaration: Declaration,
    pub placement: Placement,
}

/// A prototype or a definition. A type is `None` if it is `void` or unknown.
#[derive(Debug)]
pub struct Function {
    pub head: FunctionHead,
    pub result: Option<ValueType>,
    pub parameter_types: Vec<Option<ValueType>>,
}

/// What a symbol is.
#[derive(Clone, Copy, Debug)]
pub enum Definition {
    Variable {
        ty: Option<ValueType>,
        constancy: Constancy,
    },
    /// The number is an index into [`GlslSyntax::functions`].
    Function(usize),
    Struct(ValueType),
}

/// When a variable's value is settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constancy {
    /// It is declared `const`, and is not a parameter.
    Constant,
    Uniform,
    Changeable,
}

#[derive(Debug)]
struct Field {
    name: usize,
    ty: Option<ValueType>,
}

impl GlslSyntax {
    pub fn definition(&self, symbol: SymbolId) -> Definition {
        self.definitions[symbol.index()]
    }

    /// Returns the definition of the symbol that the token at `index` uses.
    pub fn definition_used_at(&self, index: usize) -> Option<Definition> {
        match self.scopes.meaning(index) {
            Meaning::Uses(symbol) => Some(self.definition(symbol)),
            _ => None,
        }
    }

    pub fn globals(&self) -> impl Iterator<Item = &Declaration> {
        self.placed(Placement::Global)
    }

    pub fn placed(&self, placement: Placement) -> impl Iterator<Item = &Declaration> {
        let matching = self.declarations.iter().filter(move |placed| placed.placement == placement);
        matching.map(|placed| &placed.declaration)
    }

    /// Returns the author's functions that the call at `index` can see, latest first.
    pub fn overloads_at(&self, index: usize) -> Vec<&Function> {
        let mut overloads = Vec::new();
        let mut next = self.scopes.symbol_at(index);
        while let Some(symbol) = next {
            if let Definition::Function(function) = self.definition(symbol) {
                overloads.push(&self.functions[function]);
            }
            next = self.scopes.symbol(symbol).clashes_with;
        }
        overloads
    }

    /// Returns the tokens that name a record's fields.
    pub fn field_names(&self, record: usize) -> impl Iterator<Item = usize> {
        self.records[record].iter().map(|field| field.name)
    }

    /// Returns the type of the field called `name`.
    pub fn field_type(&self, tokens: &[Token], record: usize, name: &str) -> Option<ValueType> {
        self.records[record].iter().find(|field| tokens[field.name].is(name))?.ty
    }

    /// Returns the kind of value that a declaration's type names, if that is one of GLSL's own.
    pub fn built_in_element(&self, tokens: &[Token], ty: &QualifiedType) -> Option<Element> {
        let name = ty.specifier.start;
        if ty.members.is_some() || self.scopes.symbol_at(name).is_some() {
            return None;
        }
        ValueType::named(&tokens[name].text).map(|named| named.element)
    }

    pub fn is_sampler(&self, tokens: &[Token], ty: &QualifiedType) -> bool {
        matches!(self.built_in_element(tokens, ty), Some(Element::Sampler { .. }))
    }

    /// Returns whether a declaration is of a buffer or of images.
    pub fn is_store(&self, tokens: &[Token], ty: &QualifiedType) -> bool {
        let is_image = self.built_in_element(tokens, ty) == Some(Element::Image);
        ty.has(tokens, "buffer") || is_image && ty.has(tokens, "uniform")
    }
}
