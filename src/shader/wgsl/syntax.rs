//! Just enough of WGSL's grammar to know every declaration and what every name means.
//!
//! It never fails: whatever does not fit is left for naga to report. Every number and range here counts tokens.

use std::ops::Range;

use crate::shader::text::{Meaning, ScopeBuilder, Scopes, SymbolKind, Token, closing, find_outside_brackets, text_at};

/// An alias of an alias is followed this far, since aliases may form a cycle.
const LONGEST_ALIAS_CHAIN: usize = 64;

/// The declarations of a WGSL shader, and the meaning of its names.
#[derive(Debug)]
pub struct WgslSyntax {
    pub scopes: Scopes,
    /// The items at module scope, in order.
    pub items: Vec<Item>,
    /// The declarations inside functions, in order.
    pub locals: Vec<Local>,
}

/// What the keyword of an [`Item`] makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Variable,
    Constant,
    Override,
    Function,
    Struct,
    Alias,
    /// `enable`, `requires` or `diagnostic`.
    Directive,
    /// `const_assert`, or a mistake.
    Other,
}

/// A declaration or a directive at module scope.
#[derive(Debug)]
pub struct Item {
    pub kind: ItemKind,
    /// Its first attribute, or else its keyword.
    pub start: usize,
    pub keyword: usize,
    /// An item that has no name has the token after its keyword here.
    pub name: usize,
    /// The expression after `=`.
    pub initialiser: Option<Range<usize>>,
    /// Its `;` or `}`.
    pub end: usize,
}

/// A `let`, a `var` or a `const` inside a function.
#[derive(Debug)]
pub struct Local {
    pub keyword: usize,
    pub name: usize,
    pub initialiser: Option<Range<usize>>,
    /// Its `;`.
    pub end: usize,
}

impl Item {
    /// Returns the `uniform` of `var<uniform>`, and so on. It is empty if there is none.
    ///
    /// Immediate data is a uniform too, since a script would set it.
    pub fn address_space<'a>(&self, tokens: &'a [Token]) -> &'a str {
        let is_stated = self.kind == ItemKind::Variable && self.name > self.keyword + 2;
        match text_at(tokens, self.keyword + 2) {
            _ if !is_stated => "",
            "immediate" => "uniform",
            space => space,
        }
    }

    /// Returns the arguments of the attribute `@name(...)`.
    pub fn attribute(&self, tokens: &[Token], name: &str) -> Option<Range<usize>> {
        let mark = (self.start..self.keyword).find(|index| tokens[*index].is("@") && tokens[index + 1].is(name))?;
        Some(mark + 3..closing(tokens, mark + 2))
    }

    fn symbol_kind(&self) -> Option<SymbolKind> {
        match self.kind {
            ItemKind::Variable | ItemKind::Constant | ItemKind::Override => Some(SymbolKind::Variable),
            ItemKind::Function => Some(SymbolKind::Function),
            ItemKind::Struct | ItemKind::Alias => Some(SymbolKind::Type),
            ItemKind::Directive | ItemKind::Other => None,
        }
    }
}

impl WgslSyntax {
    /// Returns the item that the token at `index` refers to.
    pub fn item_used_at(&self, index: usize) -> Option<&Item> {
        let Meaning::Uses(symbol) = self.scopes.meaning(index) else { return None };
        let found = self.items.binary_search_by_key(&self.scopes.symbol(symbol).name, |item| item.name);
        Some(&self.items[found.ok()?])
    }

    /// Returns where the type of the variable or parameter `name` is spelled out, if it is one of WGSL's own.
    pub fn built_in_type_of(&self, tokens: &[Token], name: usize) -> Option<usize> {
        if text_at(tokens, name + 1) != ":" {
            return None;
        }
        let mut ty = name + 2;
        for _ in 0..LONGEST_ALIAS_CHAIN {
            match self.item_used_at(ty) {
                Some(alias) if alias.kind == ItemKind::Alias => ty = alias.name + 2,
                _ => break,
            }
        }
        (self.scopes.meaning(ty) == Meaning::Free).then_some(ty)
    }
}

/// Finds the declarations in `tokens`, and the meaning of each name.
pub fn parse(tokens: &[Token]) -> WgslSyntax {
    let items = items(tokens);
    let mut resolver = Resolver { tokens, scopes: ScopeBuilder::new(tokens), locals: Vec::new() };
    // A name at module scope can be used before it is declared.
    for item in &items {
        if let Some(kind) = item.symbol_kind() {
            resolver.scopes.declare(item.name, kind);
        }
    }
    for item in &items {
        resolver.item(item);
    }
    WgslSyntax { scopes: resolver.scopes.finish(), items, locals: resolver.locals }
}

fn items(tokens: &[Token]) -> Vec<Item> {
    let mut items = Vec::new();
    let mut start = 0;
    while start < tokens.len() {
        let mut keyword = start;
        while text_at(tokens, keyword) == "@" {
            keyword = after_attribute(tokens, keyword);
        }
        let kind = match text_at(tokens, keyword) {
            "var" => ItemKind::Variable,
            "const" => ItemKind::Constant,
            "override" => ItemKind::Override,
            "fn" => ItemKind::Function,
            "struct" => ItemKind::Struct,
            "alias" => ItemKind::Alias,
            "enable" | "requires" | "diagnostic" => ItemKind::Directive,
            _ => ItemKind::Other,
        };
        let mut end = find_outside_brackets(tokens, keyword, &[";", "{"]);
        let name = name_after(tokens, keyword, end);
        let initialiser = initialiser(tokens, name, end);
        if text_at(tokens, end) == "{" {
            end = closing(tokens, end);
        }
        if name < end && end < tokens.len() {
            items.push(Item { kind, start, keyword, name, initialiser, end });
        }
        start = end + 1;
    }
    items
}

fn after_attribute(tokens: &[Token], mark: usize) -> usize {
    if text_at(tokens, mark + 2) == "(" { closing(tokens, mark + 2) + 1 } else { mark + 2 }
}

/// Returns the name that follows a keyword and any `<address space>`.
fn name_after(tokens: &[Token], keyword: usize, end: usize) -> usize {
    if text_at(tokens, keyword + 1) != "<" {
        return keyword + 1;
    }
    (keyword..end).find(|index| tokens[*index].is(">")).unwrap_or(end) + 1
}

fn initialiser(tokens: &[Token], name: usize, end: usize) -> Option<Range<usize>> {
    // In `array<f32, 2>= ...` the `=` is part of a longer mark.
    let equals = (name..end).find(|index| tokens[*index].text.ends_with('='))?;
    Some(equals + 1..end)
}

/// Returns whether `word` is a keyword that can stand inside a function.
fn is_keyword(word: &str) -> bool {
    let is_branch = matches!(word, "if" | "else" | "switch" | "case" | "default" | "return" | "discard");
    let is_loop = matches!(word, "for" | "while" | "loop" | "continuing" | "break" | "continue");
    is_branch || is_loop || matches!(word, "let" | "var" | "const" | "const_assert" | "true" | "false" | "_")
}

/// Declares and resolves names by WGSL's rules of scope.
struct Resolver<'a> {
    tokens: &'a [Token],
    scopes: ScopeBuilder<'a>,
    locals: Vec<Local>,
}

impl Resolver<'_> {
    fn item(&mut self, item: &Item) {
        self.resolve(item.start..item.keyword);
        match item.kind {
            ItemKind::Directive => {}
            ItemKind::Other => self.resolve(item.name..item.end),
            ItemKind::Function => self.function(item),
            ItemKind::Struct => {
                for member in self.typed_names(item.name + 1..item.end) {
                    self.scopes.mark_member(member);
                }
            }
            _ => self.resolve(item.name + 1..item.end),
        }
    }

    /// Parameters are in scope in the body only, so they do not hide anything from each other's types.
    fn function(&mut self, function: &Item) {
        let body = find_outside_brackets(self.tokens, function.name + 1, &["{"]).min(function.end);
        let parameters = self.typed_names(function.name + 1..body);
        self.scopes.open_scope();
        for parameter in parameters {
            self.scopes.declare(parameter, SymbolKind::Variable);
        }
        self.body(body + 1..function.end);
        self.scopes.close_scope();
    }

    fn body(&mut self, statements: Range<usize>) {
        // Each pair of braces closes its own scope, and that of a `for` whose body it is.
        let mut scopes_of_braces = Vec::new();
        let mut scopes_of_header = 0;
        let mut at = statements.start;
        while at < statements.end {
            match text_at(self.tokens, at) {
                "for" => {
                    self.scopes.open_scope();
                    scopes_of_header += 1;
                }
                "{" => {
                    self.scopes.open_scope();
                    scopes_of_braces.push(1 + std::mem::take(&mut scopes_of_header));
                }
                "}" => self.close_scopes(scopes_of_braces.pop().unwrap_or(0)),
                "let" | "var" | "const" => at = self.local(at),
                _ => at = self.resolve_one(at),
            }
            at += 1;
        }
        // Half-typed code may leave some open.
        self.close_scopes(scopes_of_header + scopes_of_braces.iter().sum::<usize>());
    }

    fn close_scopes(&mut self, count: usize) {
        for _ in 0..count {
            self.scopes.close_scope();
        }
    }

    /// A local comes into scope after its initialiser. Returns the last token that was read.
    fn local(&mut self, keyword: usize) -> usize {
        let end = find_outside_brackets(self.tokens, keyword, &[";"]);
        let name = name_after(self.tokens, keyword, end);
        if name >= end {
            return end - 1;
        }
        self.resolve(name + 1..end);
        self.scopes.declare(name, SymbolKind::Variable);
        self.locals.push(Local { keyword, name, initialiser: initialiser(self.tokens, name, end), end });
        end - 1
    }

    /// Resolves a list of members or parameters, and returns the names that it declares.
    fn typed_names(&mut self, list: Range<usize>) -> Vec<usize> {
        let mut names = Vec::new();
        let mut at = list.start;
        while at < list.end {
            if self.tokens[at].is_word() && text_at(self.tokens, at + 1) == ":" {
                names.push(at);
            } else {
                at = self.resolve_one(at);
            }
            at += 1;
        }
        names
    }

    fn resolve(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            at = self.resolve_one(at) + 1;
        }
    }

    /// Resolves the token at `index`, and returns the last token that was read with it.
    fn resolve_one(&mut self, index: usize) -> usize {
        let token = &self.tokens[index];
        if token.is("@") {
            // The arguments of these attributes are words of the language, and not expressions.
            let takes_words = matches!(text_at(self.tokens, index + 1), "builtin" | "interpolate" | "diagnostic");
            return if takes_words { after_attribute(self.tokens, index) - 1 } else { index + 1 };
        }
        if token.is_word() && !is_keyword(&token.text) {
            if index > 0 && self.tokens[index - 1].is(".") {
                self.scopes.mark_member(index);
            } else {
                self.scopes.resolve(index);
            }
        }
        index
    }
}
