//! Walks a shader's statements, and declares and resolves its names by GLSL's rules of scope.

use std::ops::Range;

use super::grammar::{self, Declaration, Declarator, Declared, FunctionHead, Members, QualifiedType};
use super::keywords::{is_keyword, is_optimiser_hint};
use super::{Constancy, Definition, Field, Function, GlslSyntax, PlacedDeclaration, Placement};
use crate::shader::glsl::types::{Element, ValueType};
use crate::shader::text::{
    Meaning, ScopeBuilder, SymbolKind, Token, closing, find_outside_brackets, split_at_commas, text_at,
};

/// A statement that has begun and holds others. Each has a scope of its own.
#[derive(Clone, Copy, PartialEq)]
enum Construct {
    /// Braces, which may be a function's body, end at their `}`.
    Braces,
    /// The first branch of an `if` may be followed by an `else`.
    Then,
    /// The body of a `do` is followed by its `while`.
    Do,
    /// An `else`, a `for`, a `while` or a `switch` ends with the one statement that it holds.
    Single,
}

struct OpenConstruct {
    construct: Construct,
    /// The placement of declarations inside it.
    placement: Placement,
}

/// The statements are kept on a stack, because a chain of `else if` has no brackets to bound its depth.
struct Parser<'a> {
    tokens: &'a [Token],
    scopes: ScopeBuilder<'a>,
    syntax: GlslSyntax,
    open: Vec<OpenConstruct>,
}

/// Finds the declarations in `tokens`, and the meaning of each name.
pub fn parse(tokens: &[Token]) -> GlslSyntax {
    let scopes = ScopeBuilder::new(tokens);
    let mut parser = Parser { tokens, scopes, syntax: GlslSyntax::default(), open: Vec::new() };
    let mut at = 0;
    while at < tokens.len() {
        at = parser.step(at);
    }
    GlslSyntax { scopes: parser.scopes.finish(), ..parser.syntax }
}

impl Parser<'_> {
    /// Reads a simple statement, or the start or the end of a [`Construct`]. Returns the index after that.
    fn step(&mut self, at: usize) -> usize {
        let placement = self.placement();
        match text_at(self.tokens, at) {
            "{" => {
                self.begin(Construct::Braces, placement);
                at + 1
            }
            "}" => {
                while self.end().is_some_and(|construct| construct != Construct::Braces) {}
                self.after_statement(at + 1)
            }
            ";" if placement == Placement::Global => {
                self.syntax.needless.push(at..at + 1);
                at + 1
            }
            keyword @ ("if" | "switch" | "while") => {
                let construct = if keyword == "if" { Construct::Then } else { Construct::Single };
                self.begin(construct, if keyword == "while" { Placement::InLoop } else { placement });
                self.expression_until(at + 1, closing(self.tokens, at + 1))
            }
            "for" => self.for_header(at + 1),
            "do" => {
                self.begin(Construct::Do, Placement::InLoop);
                at + 1
            }
            "case" | "default" => self.expression_until(at + 1, find_outside_brackets(self.tokens, at, &[":", ";"])),
            _ => self.simple_statement(at),
        }
    }

    fn placement(&self) -> Placement {
        self.open.last().map_or(Placement::Global, |open| open.placement)
    }

    fn begin(&mut self, construct: Construct, placement: Placement) {
        let placement = if placement == Placement::Global { Placement::Local } else { placement };
        self.open.push(OpenConstruct { construct, placement });
        self.scopes.open_scope();
    }

    fn end(&mut self) -> Option<Construct> {
        let open = self.open.pop()?;
        self.scopes.close_scope();
        Some(open.construct)
    }

    /// Ends each construct that a statement was the last part of. `next` is the token after the statement.
    fn after_statement(&mut self, next: usize) -> usize {
        while self.open.last().is_some_and(|open| open.construct != Construct::Braces) {
            match self.end() {
                Some(Construct::Then) if text_at(self.tokens, next) == "else" => {
                    self.begin(Construct::Single, self.placement());
                    return next + 1;
                }
                // The `while (...);` that follows reads as a loop with an empty body, which ends the rest.
                Some(Construct::Do) => break,
                _ => {}
            }
        }
        next
    }

    /// Reads the brackets that open at `open`.
    fn for_header(&mut self, open: usize) -> usize {
        // The first clause runs no more often than the statement itself.
        self.begin(Construct::Single, self.placement());
        let mut rest = open;
        if let Some(Declared::Variables(declaration)) = grammar::declared(self.tokens, open + 1) {
            rest = declaration.end;
            self.declaration(declaration);
        }
        if let Some(body) = self.open.last_mut() {
            body.placement = Placement::InLoop;
        }
        self.expression_until(rest, closing(self.tokens, open).max(rest))
    }

    fn simple_statement(&mut self, start: usize) -> usize {
        let end = match grammar::declared(self.tokens, start) {
            Some(Declared::Function(head)) => return self.function(head),
            Some(Declared::Variables(declaration)) if self.is_hint_for_variables(&declaration) => {
                self.syntax.needless.push(start..declaration.end + 1);
                declaration.end
            }
            Some(Declared::Variables(declaration)) => {
                let end = declaration.end;
                self.declaration(declaration);
                end
            }
            None => {
                // Qualifiers may stand alone, as in `layout(local_size_x = 8) in;`.
                let qualifiers = grammar::qualifiers(self.tokens, start);
                let end = find_outside_brackets(self.tokens, qualifiers.end, &[";", "{"]);
                self.expression(qualifiers.end..end);
                self.layout_values(qualifiers);
                if matches!(text_at(self.tokens, end), "{" | "}") {
                    return end;
                }
                end
            }
        };
        self.after_statement(end + 1)
    }

    /// A statement such as `invariant gl_Position;` has the shape of a declaration, but declares nothing.
    fn is_hint_for_variables(&self, declaration: &Declaration) -> bool {
        let word = declaration.ty.specifier.start;
        is_optimiser_hint(&self.tokens[word].text) && !self.scopes.is_visible(word)
    }

    fn function(&mut self, head: FunctionHead) -> usize {
        let result = self.qualified_type(&head.result);
        let mut parameter_types = Vec::new();
        for parameter in &head.parameters {
            let ty = self.qualified_type(&parameter.ty);
            parameter_types.push(match &parameter.declarator {
                Some(declarator) => self.declarator(declarator, ty),
                None => ty,
            });
        }
        self.declare(head.name, Definition::Function(self.syntax.functions.len()));

        self.begin(Construct::Braces, Placement::Local);
        for (parameter, ty) in head.parameters.iter().zip(&parameter_types) {
            if let Some(declarator) = &parameter.declarator {
                self.declare(declarator.name, Definition::Variable { ty: *ty, constancy: Constancy::Changeable });
            }
        }
        if !head.has_body(self.tokens) {
            self.end();
        }
        let next = head.end + 1;
        self.syntax.functions.push(Function { head, result, parameter_types });
        next
    }

    fn declaration(&mut self, declaration: Declaration) {
        let constancy = if declaration.ty.has(self.tokens, "const") {
            Constancy::Constant
        } else if declaration.ty.has(self.tokens, "uniform") {
            Constancy::Uniform
        } else {
            Constancy::Changeable
        };
        // `out gl_PerVertex { ... };` only says which of GLSL's own outputs the shader uses.
        if self.tokens[declaration.ty.specifier.start].is("gl_PerVertex") {
            self.syntax.needless.push(declaration.ty.qualifiers.start..declaration.end + 1);
            return;
        }
        if let Some(members) = declaration.anonymous_block(self.tokens) {
            self.qualifiers(&declaration.ty);
            self.scopes.mark_member(declaration.ty.specifier.start);
            for member in &members.declarations {
                self.variables(member, constancy);
            }
        } else {
            self.variables(&declaration, constancy);
        }
        self.syntax.declarations.push(PlacedDeclaration { declaration, placement: self.placement() });
    }

    /// A variable comes into scope after its initialiser, so `float x = x;` reads an outer `x`.
    fn variables(&mut self, declaration: &Declaration, constancy: Constancy) {
        let shared_type = self.qualified_type(&declaration.ty);
        for declarator in &declaration.declarators {
            let ty = self.declarator(declarator, shared_type);
            self.declare(declarator.name, Definition::Variable { ty, constancy });
        }
    }

    /// Resolves the names after a declarator's own, and returns its type.
    fn declarator(&mut self, declarator: &Declarator, ty: Option<ValueType>) -> Option<ValueType> {
        self.expression(declarator.sizes.start..declarator.end());
        Some(ty?.with_sizes(&self.tokens[declarator.sizes.clone()]))
    }

    fn qualified_type(&mut self, ty: &QualifiedType) -> Option<ValueType> {
        self.qualifiers(ty);
        let element = match &ty.members {
            Some(members) => Some(self.record(ty.specifier.start, members)),
            None => self.named_type(ty.specifier.start),
        };
        self.expression(ty.sizes());
        Some(element?.with_sizes(&self.tokens[ty.sizes()]))
    }

    fn named_type(&mut self, name: usize) -> Option<ValueType> {
        self.expression(name..name + 1);
        let Meaning::Uses(symbol) = self.scopes.scopes().meaning(name) else {
            return ValueType::named(&self.tokens[name].text);
        };
        match self.syntax.definition(symbol) {
            Definition::Struct(ty) => Some(ty),
            _ => None,
        }
    }

    /// Reads the struct or the block that starts at `start`.
    fn record(&mut self, start: usize, members: &Members) -> ValueType {
        let mut fields = Vec::new();
        let mut unread = members.braces.start;
        for member in &members.declarations {
            let shared_type = self.qualified_type(&member.ty);
            for declarator in &member.declarators {
                self.scopes.mark_member(declarator.name);
                fields.push(Field { name: declarator.name, ty: self.declarator(declarator, shared_type) });
            }
            unread = member.end;
        }
        self.expression(unread..members.braces.end);
        let ty = ValueType::single(Element::Record(self.syntax.records.len()));
        self.syntax.records.push(fields);
        if !self.tokens[start].is("struct") {
            // No code can refer to a block by its name.
            self.scopes.mark_member(start);
        } else if self.tokens[start + 1].is_word() {
            self.declare(start + 1, Definition::Struct(ty));
        }
        ty
    }

    fn qualifiers(&mut self, ty: &QualifiedType) {
        for word in ty.qualifier_words(self.tokens) {
            if is_optimiser_hint(&self.tokens[word].text) {
                self.syntax.needless.push(word..word + 1);
            }
        }
        self.layout_values(ty.qualifiers.clone());
    }

    /// In `layout(key = value)` the key belongs to the language, and only the value can hold the author's names.
    fn layout_values(&mut self, qualifiers: Range<usize>) {
        for word in qualifiers {
            if self.tokens[word].is("layout") {
                for item in split_at_commas(self.tokens, word + 1) {
                    self.expression(item.start + 1..item.end);
                }
            }
        }
    }

    fn declare(&mut self, name: usize, definition: Definition) {
        let kind = match definition {
            Definition::Variable { .. } => SymbolKind::Variable,
            Definition::Function(_) => SymbolKind::Function,
            Definition::Struct(_) => SymbolKind::Type,
        };
        self.scopes.declare(name, kind);
        self.syntax.definitions.push(definition);
    }

    /// Resolves the names from `start` to the mark at `end`, and returns the index after that mark.
    fn expression_until(&mut self, start: usize, end: usize) -> usize {
        self.expression(start..end);
        end + 1
    }

    /// Resolves the names in `range`.
    fn expression(&mut self, range: Range<usize>) {
        for index in range {
            let token = &self.tokens[index];
            if !token.is_word() || is_keyword(&token.text) {
                continue;
            }
            if index > 0 && self.tokens[index - 1].is(".") {
                self.scopes.mark_member(index);
            } else if text_at(self.tokens, index + 1) == "(" {
                // A variable cannot be called, so a sampler named `texture` leaves the function within reach.
                self.scopes.resolve_among(index, |kind| kind != SymbolKind::Variable);
            } else {
                self.scopes.resolve(index);
            }
        }
    }
}
