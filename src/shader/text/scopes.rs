//! What each name in a shader means. Each language's parser fills this in by that language's rules.

use std::collections::HashMap;

use smol_str::SmolStr;

use super::Token;

/// Identifies a [`Symbol`]. Symbols are numbered from 0, in the order that they are declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId(u32);

impl SymbolId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The kind of thing that a [`Symbol`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    /// A variable, a constant or a parameter.
    Variable,
    Function,
    Type,
}

/// One declaration of a name.
#[derive(Debug)]
pub struct Symbol {
    /// The index of the token that declares it.
    pub name: usize,
    pub kind: SymbolKind,
    /// Whether any code refers to it, even code that never runs.
    pub is_used: bool,
    /// An earlier symbol that has the same name in the same scope.
    pub clashes_with: Option<SymbolId>,
}

/// What one token means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// The token is part of the language: a mark, a number, a keyword, or the name of an attribute.
    Language,
    /// The token is a struct's member or a swizzle.
    Member,
    Declares(SymbolId),
    Uses(SymbolId),
    /// The token is a name that nothing in scope declares, so it is a built-in or a mistake.
    Free,
}

/// The symbols of a shader, and the meaning of each of its tokens.
#[derive(Debug, Default)]
pub struct Scopes {
    symbols: Vec<Symbol>,
    meanings: Vec<Meaning>,
    globals: HashMap<SmolStr, SymbolId>,
    /// The index of each free name's first use.
    free_uses: HashMap<SmolStr, usize>,
}

impl Scopes {
    pub fn meaning(&self, index: usize) -> Meaning {
        self.meanings.get(index).copied().unwrap_or(Meaning::Language)
    }

    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.index()]
    }

    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// Returns the symbol that the token at `index` declares or uses.
    pub fn symbol_at(&self, index: usize) -> Option<SymbolId> {
        match self.meaning(index) {
            Meaning::Declares(id) | Meaning::Uses(id) => Some(id),
            _ => None,
        }
    }

    /// Returns whether any code refers to what the token at `index` declares.
    pub fn is_used(&self, index: usize) -> bool {
        self.symbol_at(index).is_some_and(|id| self.symbol(id).is_used)
    }

    /// Returns the last symbol called `name` that is declared outside every function.
    pub fn global(&self, name: &str) -> Option<&Symbol> {
        self.globals.get(name).map(|id| self.symbol(*id))
    }

    /// Returns the index of the first token that uses `name` where nothing declares it.
    pub fn free_use(&self, name: &str) -> Option<usize> {
        self.free_uses.get(name).copied()
    }

    /// Returns whether the shader uses `name` and leaves it to wetpaint to declare.
    pub fn lacks(&self, name: &str) -> bool {
        self.free_use(name).is_some() && self.global(name).is_none()
    }
}

/// A name that is in scope.
struct VisibleName {
    symbol: SymbolId,
    /// The number of scopes that were open when it was declared.
    depth: usize,
}

/// Builds [`Scopes`] as a parser walks the tokens.
pub struct ScopeBuilder<'a> {
    tokens: &'a [Token],
    scopes: Scopes,
    /// The last of each name's symbols hides the others.
    visible: HashMap<&'a str, Vec<VisibleName>>,
    /// The names that each open scope declares. The global scope is not among them.
    open: Vec<Vec<&'a str>>,
}

impl<'a> ScopeBuilder<'a> {
    pub fn new(tokens: &'a [Token]) -> Self {
        let scopes = Scopes { meanings: vec![Meaning::Language; tokens.len()], ..Scopes::default() };
        Self { tokens, scopes, visible: HashMap::new(), open: Vec::new() }
    }

    /// Returns what is known so far.
    pub fn scopes(&self) -> &Scopes {
        &self.scopes
    }

    pub fn open_scope(&mut self) {
        self.open.push(Vec::new());
    }

    pub fn close_scope(&mut self) {
        for name in self.open.pop().unwrap_or_default() {
            if let Some(symbols) = self.visible.get_mut(name) {
                symbols.pop();
            }
        }
    }

    /// Declares the name at `index` in the innermost scope.
    pub fn declare(&mut self, index: usize, kind: SymbolKind) -> SymbolId {
        let name = &self.tokens[index].text;
        let symbol = SymbolId(self.scopes.symbols.len() as u32);
        let depth = self.open.len();
        let visible = self.visible.entry(name).or_default();
        let clashes_with = visible.last().filter(|earlier| earlier.depth == depth).map(|earlier| earlier.symbol);
        visible.push(VisibleName { symbol, depth });
        match self.open.last_mut() {
            Some(scope) => scope.push(name),
            None => {
                self.scopes.globals.insert(name.clone(), symbol);
            }
        }
        self.scopes.symbols.push(Symbol { name: index, kind, is_used: false, clashes_with });
        self.scopes.meanings[index] = Meaning::Declares(symbol);
        symbol
    }

    /// Returns whether the name at `index` is in scope.
    pub fn is_visible(&self, index: usize) -> bool {
        self.visible.get(self.tokens[index].text.as_str()).is_some_and(|symbols| !symbols.is_empty())
    }

    /// Resolves the name at `index` to the innermost symbol of that name.
    pub fn resolve(&mut self, index: usize) {
        self.resolve_among(index, |_| true);
    }

    /// Resolves the name at `index` to the innermost symbol of that name whose kind is accepted.
    pub fn resolve_among(&mut self, index: usize, accepts: impl Fn(SymbolKind) -> bool) {
        let name = &self.tokens[index].text;
        let visible = self.visible.get(name.as_str()).map_or(&[][..], Vec::as_slice);
        match visible.iter().rfind(|candidate| accepts(self.scopes.symbol(candidate.symbol).kind)) {
            Some(found) => {
                self.scopes.symbols[found.symbol.index()].is_used = true;
                self.scopes.meanings[index] = Meaning::Uses(found.symbol);
            }
            None => {
                self.scopes.free_uses.entry(name.clone()).or_insert(index);
                self.scopes.meanings[index] = Meaning::Free;
            }
        }
    }

    pub fn mark_member(&mut self, index: usize) {
        self.scopes.meanings[index] = Meaning::Member;
    }

    pub fn finish(self) -> Scopes {
        self.scopes
    }
}
