//! Works out the types of WGSL's expressions, for an editor. naga can do that only for a shader with no fault in it.
//!
//! It gives `None` for what is wrong, or what it cannot follow. A pointer has the type that it points at.

use std::collections::HashMap;
use std::ops::Range;

use super::syntax::{ItemKind, WgslSyntax};
use crate::shader::symbols::ProvidedName;
use crate::shader::text::{
    Meaning, Token, TokenKind, closing, find_outside_brackets, fold_operators, split_at_commas, text_at,
};

/// Brackets, aliases and constants that name others are followed this far.
const MAX_DEPTH: usize = 96;

/// The type of one component. A literal with no suffix is abstract, and gives way to whatever it meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ComponentType {
    AbstractInt,
    AbstractFloat,
    Bool,
    I32,
    U32,
    F16,
    F32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum InferredType {
    /// A scalar has one row and one column, and a vector has one column.
    Numbers {
        scalar: ComponentType,
        rows: u8,
        columns: u8,
    },
    Array(Box<InferredType>),
    /// This holds the token of the struct's name.
    Struct(usize),
    /// `sides` is the number of components in its size.
    Texture {
        scalar: ComponentType,
        sides: u8,
        channels: u8,
    },
}

use ComponentType::*;
use InferredType::*;

fn vector(scalar: ComponentType, rows: u8) -> InferredType {
    Numbers { scalar, rows, columns: 1 }
}

impl ComponentType {
    fn of_suffix(suffix: &str) -> Option<Self> {
        match suffix {
            "f" | "f32" => Some(F32),
            "h" | "f16" => Some(F16),
            "i" | "i32" => Some(I32),
            "u" | "u32" => Some(U32),
            "bool" => Some(Bool),
            _ => None,
        }
    }

    fn concrete(self) -> Self {
        match self {
            AbstractInt => I32,
            AbstractFloat => F32,
            other => other,
        }
    }
}

impl InferredType {
    /// Returns the type as an author would write it. A texture's is not known well enough for that.
    pub fn spelled(&self, tokens: &[Token]) -> Option<String> {
        match self {
            Numbers { scalar, rows, columns } => {
                let (name, suffix) = match scalar.concrete() {
                    Bool => ("bool", "<bool>"),
                    I32 => ("i32", "i"),
                    U32 => ("u32", "u"),
                    F16 => ("f16", "h"),
                    _ => ("f32", "f"),
                };
                Some(match (columns, rows) {
                    (1, 1) => name.into(),
                    (1, _) => format!("vec{rows}{suffix}"),
                    _ => format!("mat{columns}x{rows}{suffix}"),
                })
            }
            Array(element) => Some(format!("array<{}>", element.spelled(tokens)?)),
            Struct(name) => Some(tokens[*name].text.to_string()),
            Texture { .. } => None,
        }
    }

    fn scalar(&self) -> Option<ComponentType> {
        match self {
            Numbers { scalar, .. } | Texture { scalar, .. } => Some(*scalar),
            Array(_) | Struct(_) => None,
        }
    }

    /// Returns this shape with components of another type.
    fn of(self, scalar: ComponentType) -> Self {
        match self {
            Numbers { rows, columns, .. } => Numbers { scalar, rows, columns },
            other => other,
        }
    }

    fn combined(self, operator: &str, right: Self) -> Self {
        let Numbers { scalar: left_scalar, rows: left_rows, columns: left_columns } = self else { return self };
        let Numbers { scalar, rows, columns } = right else { return self };
        let scalar = match operator {
            "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => Bool,
            "<<" | ">>" => left_scalar,
            _ => left_scalar.max(scalar),
        };
        let is_linear_algebra = operator == "*" && left_rows > 1 && rows > 1;
        match (left_columns, columns) {
            (1, 2..) if is_linear_algebra => vector(scalar, columns),
            (2.., _) if is_linear_algebra => Numbers { scalar, rows: left_rows, columns },
            _ => Numbers { scalar, rows: left_rows.max(rows), columns: left_columns.max(columns) },
        }
    }

    /// Returns the type that WGSL calls `word`. `inner` is the first type in its angle brackets.
    fn named(word: &str, inner: Option<Self>) -> Option<Self> {
        let scalar = |suffix: &str| match suffix {
            "" => Some(inner.as_ref().and_then(Self::scalar).unwrap_or(AbstractInt)),
            _ => ComponentType::of_suffix(suffix),
        };
        match word.as_bytes() {
            b"f32" | b"f16" | b"i32" | b"u32" | b"bool" => Some(vector(scalar(word)?, 1)),
            b"array" => Some(Array(Box::new(inner?))),
            b"atomic" | b"ptr" => inner,
            [b'v', b'e', b'c', rows @ b'2'..=b'4', ..] => Some(vector(scalar(&word[4..])?, rows - b'0')),
            [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', ..] => {
                Some(Numbers { scalar: scalar(&word[6..])?, rows: rows - b'0', columns: columns - b'0' })
            }
            _ if word.starts_with("texture_") => Some(Texture {
                scalar: inner.as_ref().and_then(Self::scalar).unwrap_or(F32),
                sides: if word.ends_with("1d") { 1 } else { 2 + u8::from(word.ends_with("3d")) },
                channels: if word.contains("depth") { 1 } else { 4 },
            }),
            _ => None,
        }
    }

    /// Reads a type from one of wetpaint's own tables, such as `array<vec3f, 4>`.
    fn parse(text: &str) -> Option<Self> {
        match text.split_once('<') {
            Some((word, rest)) => Self::named(word, Self::parse(rest.split([',', '>']).next()?)),
            None => Self::named(text, None),
        }
    }
}

/// Returns each `name: type` in the list of members or parameters that opens at `open`, without its attributes.
pub fn typed_names(tokens: &[Token], open: usize) -> impl Iterator<Item = Range<usize>> {
    let close = closing(tokens, open);
    let names = (open..close).filter(|index| tokens[*index].is_word() && text_at(tokens, index + 1) == ":");
    names.map(move |name| name..type_end(tokens, name + 2).min(close))
}

/// Returns the token after the type that starts at `start`.
fn type_end(tokens: &[Token], start: usize) -> usize {
    if text_at(tokens, start + 1) != "<" {
        return start + 1;
    }
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(start + 1) {
        match token.text.as_str() {
            "<" => depth += 1,
            ">" | ">=" => depth -= 1,
            ">>" | ">>=" => depth -= 2,
            ";" | "{" | "}" | ":" => return index,
            _ => {}
        }
        if depth <= 0 {
            return index + 1;
        }
    }
    tokens.len()
}

/// The types of one shader's variables and expressions.
///
/// A method that takes `rest` reads from the front of that range of tokens, and leaves what it did not read.
pub struct Inference<'a> {
    tokens: &'a [Token],
    syntax: &'a WgslSyntax,
    provided: HashMap<String, Option<InferredType>>,
    /// These go by the token that declares each variable.
    variables: HashMap<usize, Option<InferredType>>,
    depth: usize,
}

impl<'a> Inference<'a> {
    pub fn new(tokens: &'a [Token], syntax: &'a WgslSyntax, provided: &[ProvidedName]) -> Self {
        let provided = provided.iter().map(|known| (known.name.clone(), InferredType::parse(&known.ty))).collect();
        let mut inference = Self { tokens, syntax, provided, variables: HashMap::new(), depth: 0 };
        // Taken in order, no local has to follow a long chain of earlier ones.
        for local in &syntax.locals {
            inference.variable(local.name);
        }
        inference
    }

    /// Returns the type of the variable, the constant or the parameter that is declared at `name`.
    pub fn variable(&mut self, name: usize) -> Option<InferredType> {
        if let Some(known) = self.variables.get(&name) {
            return known.clone();
        }
        // A constant that names itself finds this.
        self.variables.insert(name, None);
        let ty = match text_at(self.tokens, name + 1) {
            ":" => self.written_type(name + 2),
            "=" => {
                let value = self.expression(name + 2..find_outside_brackets(self.tokens, name, &[";"]))?;
                match value.scalar() {
                    Some(scalar) if !self.tokens[name - 1].is("const") => Some(value.of(scalar.concrete())),
                    _ => Some(value),
                }
            }
            _ => None,
        };
        self.variables.insert(name, ty.clone());
        ty
    }

    /// Returns the type of the whole expression in `rest`.
    pub fn expression(&mut self, mut rest: Range<usize>) -> Option<InferredType> {
        self.deeper(|inference| inference.binary(&mut rest))
    }

    fn deeper(&mut self, work: impl FnOnce(&mut Self) -> Option<InferredType>) -> Option<InferredType> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let ty = work(self);
        self.depth -= 1;
        ty
    }

    fn written_type(&mut self, start: usize) -> Option<InferredType> {
        self.deeper(|inference| match inference.syntax.item_used_at(start) {
            Some(item) if item.kind == ItemKind::Alias => inference.written_type(item.name + 2),
            Some(item) => (item.kind == ItemKind::Struct).then_some(Struct(item.name)),
            None => InferredType::named(text_at(inference.tokens, start), inference.inner_type(start)),
        })
    }

    /// Returns the type in the angle brackets after the word at `start`.
    fn inner_type(&mut self, start: usize) -> Option<InferredType> {
        if text_at(self.tokens, start + 1) != "<" {
            return None;
        }
        let first = text_at(self.tokens, start + 2);
        match text_at(self.tokens, start) {
            "ptr" => self.written_type(start + 4),
            _ if first.ends_with("uint") => Some(vector(U32, 1)),
            _ if first.ends_with("sint") => Some(vector(I32, 1)),
            _ => self.written_type(start + 2),
        }
    }

    fn peek(&self, rest: &Range<usize>) -> &'a str {
        if rest.is_empty() { "" } else { text_at(self.tokens, rest.start) }
    }

    fn binary(&mut self, rest: &mut Range<usize>) -> Option<InferredType> {
        fold_operators(self.tokens, rest, 0, &mut |rest| self.unary(rest), InferredType::combined)
    }

    fn unary(&mut self, rest: &mut Range<usize>) -> Option<InferredType> {
        while matches!(self.peek(rest), "-" | "!" | "~" | "*" | "&") {
            rest.next();
        }
        let mut ty = self.primary(rest)?;
        loop {
            ty = match (self.peek(rest), ty) {
                ("[", owner) => {
                    rest.start = closing(self.tokens, rest.start) + 1;
                    match owner {
                        Array(element) => *element,
                        Numbers { scalar, rows, columns } => vector(scalar, if columns > 1 { rows } else { 1 }),
                        _ => return None,
                    }
                }
                (".", Struct(name)) => {
                    let tokens = self.tokens;
                    let wanted = text_at(tokens, rest.nth(1)?);
                    let field = typed_names(tokens, name + 1).find(|field| tokens[field.start].is(wanted))?;
                    self.written_type(field.start + 2)?
                }
                (".", owner) => {
                    let size = text_at(self.tokens, rest.nth(1)?).len();
                    vector(owner.scalar()?, size.try_into().ok().filter(|size| *size <= 4)?)
                }
                (_, ty) => return Some(ty),
            };
        }
    }

    fn primary(&mut self, rest: &mut Range<usize>) -> Option<InferredType> {
        let index = rest.next()?;
        let token = self.tokens.get(index)?;
        if token.is("(") {
            rest.start = closing(self.tokens, index) + 1;
            return self.expression(index + 1..rest.start - 1);
        }
        if token.kind == TokenKind::Number {
            return Some(vector(type_of_literal(&token.text), 1));
        }
        if token.is("true") || token.is("false") {
            return Some(vector(Bool, 1));
        }
        let meaning = self.syntax.scopes.meaning(index);
        let is_provided = self.provided.contains_key(token.text.as_str());
        let open = if meaning == Meaning::Free && !is_provided { type_end(self.tokens, index) } else { index + 1 };
        if open < rest.end && text_at(self.tokens, open) == "(" {
            rest.start = closing(self.tokens, open) + 1;
            return self.call(index, open);
        }
        match meaning {
            Meaning::Uses(symbol) => self.variable(self.syntax.scopes.symbol(symbol).name),
            _ => self.provided.get(token.text.as_str())?.clone(),
        }
    }

    fn call(&mut self, name: usize, open: usize) -> Option<InferredType> {
        let tokens = self.tokens;
        if let Some(function) = self.syntax.item_used_at(name).filter(|item| item.kind == ItemKind::Function) {
            let mut result = closing(tokens, function.name + 1) + 2;
            while text_at(tokens, result) == "@" {
                result = if text_at(tokens, result + 2) == "(" { closing(tokens, result + 2) + 1 } else { result + 2 };
            }
            return self.written_type(result);
        }
        let constructed = self.written_type(name);
        if constructed.as_ref().is_some_and(|ty| ty.scalar() != Some(AbstractInt)) {
            return constructed;
        }
        let arguments: Vec<InferredType> =
            split_at_commas(tokens, open).into_iter().filter_map(|argument| self.expression(argument)).collect();
        match constructed {
            Some(ty) => Some(ty.of(arguments.iter().filter_map(InferredType::scalar).max().unwrap_or(AbstractInt))),
            None if tokens[name].is("bitcast") => self.inner_type(name),
            None if is_built_in(&tokens[name].text) => built_in_result(&tokens[name].text, arguments),
            None => None,
        }
    }
}

/// Returns whether WGSL declares `word` in every shader.
pub fn is_built_in(word: &str) -> bool {
    naga::keywords::wgsl::BUILTIN_IDENTIFIERS.contains(&word)
}

fn built_in_result(function: &str, mut arguments: Vec<InferredType>) -> Option<InferredType> {
    let first = arguments.first().cloned();
    if function.starts_with("texture") {
        let texture = arguments.into_iter().find(|argument| matches!(argument, Texture { .. }));
        let Some(Texture { scalar, sides, channels }) = texture else { return None };
        return Some(match function {
            "textureDimensions" => vector(U32, sides),
            "textureNumLayers" | "textureNumLevels" | "textureNumSamples" => vector(U32, 1),
            "textureGather" | "textureGatherCompare" => vector(scalar, 4),
            _ => vector(scalar, channels),
        });
    }
    match function {
        "array" => Some(Array(Box::new(first?))),
        "length" | "distance" | "determinant" => Some(vector(first?.scalar()?.max(AbstractFloat), 1)),
        "dot" => Some(vector(first?.scalar()?, 1)),
        "all" | "any" => Some(vector(Bool, 1)),
        "arrayLength" | "dot4U8Packed" => Some(vector(U32, 1)),
        "dot4I8Packed" => Some(vector(I32, 1)),
        "unpack4xI8" => Some(vector(I32, 4)),
        "unpack4xU8" | "subgroupBallot" => Some(vector(U32, 4)),
        "modf" | "frexp" | "atomicCompareExchangeWeak" => None,
        "ldexp" | "extractBits" | "insertBits" | "workgroupUniformLoad" => first,
        "transpose" => match first? {
            Numbers { scalar, rows, columns } => Some(Numbers { scalar, rows: columns, columns: rows }),
            _ => None,
        },
        _ if function.starts_with("pack") => Some(vector(U32, 1)),
        _ if function.starts_with("unpack") => Some(vector(F32, if function.contains("4x8") { 4 } else { 2 })),
        _ if function.starts_with("subgroup") || function.starts_with("quad") => first,
        _ => {
            if function == "select" {
                arguments.truncate(2);
            }
            let widest = arguments.into_iter().reduce(|widest, argument| widest.combined("+", argument))?;
            let takes_integers = matches!(function, "abs" | "sign" | "min" | "max" | "clamp" | "select");
            let scalar = widest.scalar()?;
            Some(if takes_integers { widest } else { widest.of(scalar.max(AbstractFloat)) })
        }
    }
}

fn type_of_literal(text: &str) -> ComponentType {
    let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    match text.chars().last() {
        Some('u') => U32,
        Some('i') => I32,
        Some('h') => F16,
        _ if is_hexadecimal && !text.contains(['.', 'p', 'P']) => AbstractInt,
        Some('f') => F32,
        _ if text.contains(['.', 'e', 'E', 'p', 'P']) => AbstractFloat,
        _ => AbstractInt,
    }
}
