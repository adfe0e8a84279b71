//! Has naga work out constant expressions, in a small shader that holds only them and the declarations they need.

use std::collections::HashSet;
use std::ops::Range;

use naga::front::wgsl::parse_str;
use naga::{Expression, Handle, Literal, Module, TypeInner};

use super::Overrides;
use super::constant::{Constant, NumberKind};
use crate::shader::text::{Meaning, text_at};
use crate::shader::wgsl::syntax::ItemKind;
use crate::shader::wgsl::{WgslRewrite, controls};

/// The part of a shader that some expressions depend on.
pub struct Excerpt<'a> {
    rewrite: &'a WgslRewrite<'a>,
    overrides: Overrides,
    /// These tokens declare the names that have been used so far.
    seen: HashSet<usize>,
    /// These are among them, and their declarations are not yet written.
    waiting: Vec<usize>,
}

impl<'a> Excerpt<'a> {
    pub fn new(rewrite: &'a WgslRewrite<'a>, overrides: Overrides) -> Self {
        Self { rewrite, overrides, seen: HashSet::new(), waiting: Vec::new() }
    }

    /// Returns the text of some tokens, or `None` if they use something that is not constant.
    pub fn quote(&mut self, range: Range<usize>) -> Option<String> {
        let scopes = &self.rewrite.syntax.scopes;
        let mut text = String::new();
        for index in range.filter(|index| !self.rewrite.draft.text(*index).is_empty()) {
            text += " ";
            let Meaning::Uses(symbol) = scopes.meaning(index) else {
                text += self.rewrite.draft.text(index);
                continue;
            };
            let name = scopes.symbol(symbol).name;
            self.declaration(name)?;
            if self.seen.insert(name) {
                self.waiting.push(name);
            }
            text += &unique_name(name);
        }
        Some(text)
    }

    /// Returns the keyword to declare the token `name` with and the tokens after it, unless it is a variable.
    fn declaration(&self, name: usize) -> Option<(&'static str, Range<usize>)> {
        let syntax = self.rewrite.syntax;
        if let Ok(found) = syntax.locals.binary_search_by_key(&name, |local| local.name) {
            let local = &syntax.locals[found];
            let is_constant = text_at(&self.rewrite.unit.tokens, local.keyword) == "const";
            return is_constant.then_some(("const", name + 1..local.end));
        }
        let item = &syntax.items[syntax.items.binary_search_by_key(&name, |item| item.name).ok()?];
        match item.kind {
            ItemKind::Constant => Some(("const", name + 1..item.end)),
            ItemKind::Override if self.overrides == Overrides::HaveTheirDefaults => Some(("const", name + 1..item.end)),
            ItemKind::Alias => Some(("alias", name + 1..item.end)),
            ItemKind::Struct => Some(("struct", name + 1..item.end + 1)),
            _ => None,
        }
    }

    /// Returns the values of quoted expressions, or `None` if one is not a constant scalar, vector or matrix of numbers.
    pub fn evaluate(mut self, expressions: &[String]) -> Option<Vec<Constant>> {
        let mut text = String::from("enable f16;\n");
        text.extend(self.rewrite.result_structs.iter().map(String::as_str));
        while let Some(name) = self.waiting.pop() {
            let (keyword, rest) = self.declaration(name)?;
            let mut rest = self.quote(rest)?;
            if keyword == "const" && !rest.contains('=') {
                rest = controls::with_any_value(&rest);
            }
            text += &format!("{keyword} {}{rest};\n", unique_name(name));
        }
        for (index, expression) in expressions.iter().enumerate() {
            text += &format!("const argument{index} = {expression};\n");
        }

        // naga leaves untyped constants out of its module. So one variable shows each shape, and a second each value.
        let shapes = (0..expressions.len()).map(|index| format!("var<private> v{index} = argument{index} * 0;\n"));
        let module = parse_str(&(text.clone() + &String::from_iter(shapes))).ok()?;
        let mut constants = Vec::new();
        for index in 0..expressions.len() {
            let constant = empty_constant(&module, index)?;
            text += &format!("var<private> v{index} = {}(argument{index});\n", constant.type_name_of("f64"));
            constants.push(constant);
        }
        let module = parse_str(&text).ok()?;
        for (index, constant) in constants.iter_mut().enumerate() {
            constant.numbers = numbers(&module, variable(&module, index)?.init?);
            if constant.numbers.len() != constant.columns * constant.rows {
                return None;
            }
        }
        Some(constants)
    }
}

/// Locals of several scopes may share a name, and they all become global here.
fn unique_name(declared_at: usize) -> String {
    format!("declared{declared_at}")
}

fn variable(module: &Module, index: usize) -> Option<&naga::GlobalVariable> {
    let name = Some(format!("v{index}"));
    module.global_variables.iter().map(|(_, global)| global).find(|global| global.name == name)
}

/// Returns the type of an argument, as a constant with no numbers.
fn empty_constant(module: &Module, index: usize) -> Option<Constant> {
    let name = Some(format!("argument{index}"));
    let is_typed = module.constants.iter().any(|(_, constant)| constant.name == name);
    let (columns, rows, scalar) = match module.types[variable(module, index)?.ty].inner {
        TypeInner::Scalar(scalar) => (1, 1, scalar),
        TypeInner::Vector { size, scalar } => (1, size as usize, scalar),
        TypeInner::Matrix { columns, rows, scalar } => (columns as usize, rows as usize, scalar),
        _ => return None,
    };
    Some(Constant { kind: NumberKind::of(scalar, is_typed)?, columns, rows, numbers: Vec::new() })
}

/// Reads an expression of 64-bit floats.
fn numbers(module: &Module, expression: Handle<Expression>) -> Vec<f64> {
    match module.global_expressions[expression] {
        Expression::Literal(Literal::F64(number)) => vec![number],
        Expression::Splat { size, value } => numbers(module, value).repeat(size as usize),
        Expression::Compose { ref components, .. } => {
            components.iter().flat_map(|part| numbers(module, *part)).collect()
        }
        _ => Vec::new(),
    }
}
