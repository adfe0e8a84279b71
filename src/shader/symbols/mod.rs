//! What an editor asks of a shader: which names it has, where each is declared and used, and what is in scope.
//!
//! - Reading never fails. [`lenient`] passes over what the preprocessor refuses, and [`repair`] closes what is open.
//! - The names come from the same preprocessor, parsers and scopes that compiling uses.
//! - A place is always where a name is spelled, which may be inside a macro's definition.
//! - A word that the preprocessor drops, as in an `#if` that is off, goes by its spelling and by what is in scope there.

mod brackets;
mod lenient;
mod macros;
mod name;
mod repair;
mod uses;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use naga::ShaderStage;

pub use brackets::template_name;
pub use lenient::tokens_of;
pub(super) use name::{DeclaredName, Owner};
pub use name::{Members, Name, NameKind, ProvidedName};
pub(super) use repair::{close_what_is_open, has_matching_brackets};
pub use uses::Uses;

use super::source::LanguageSyntax;
use super::text::{FileRange, Framing, Meaning, ReadFile, Token, TranslationUnit};
use super::{Dimension, Entry, Language, Options, glsl, wgsl};
use crate::base::diagnostic::{SourceFile, Span};
use brackets::Brackets;
use macros::MacroDefinition;

/// The names of one stage of one pass, with its host's text, its common file and its includes.
pub struct Symbols {
    unit: TranslationUnit,
    syntax: LanguageSyntax,
    /// These are the unit's files as the author has them, with nothing passed over.
    files: Vec<Arc<SourceFile>>,
    brackets: Brackets,
    /// These go by the index of the token that declares each.
    declared: BTreeMap<usize, DeclaredName>,
    macros: Vec<MacroDefinition>,
    stage: ShaderStage,
    options: Options,
}

impl Symbols {
    /// Reads `file` as [`Source::read`](super::Source::read) does. `is_vertex` tells GLSL's stages apart.
    pub fn read(
        file: &Arc<SourceFile>,
        common: Option<&Arc<SourceFile>>,
        framing: &Framing,
        read: ReadFile,
        is_vertex: bool,
        has_mesh: bool,
    ) -> Option<Self> {
        let language = Language::of(&file.path);
        let (mut unit, mut files) = lenient::preprocess(file, common, framing, read);
        close_what_is_open(&mut unit, language);
        let syntax = LanguageSyntax::of(&mut unit, framing.dialect().supplements).ok()?;
        files.extend_from_slice(&unit.files.all()[files.len()..]);

        let options = Options { has_mesh, ..Options::plain(Entry::Main) };
        let declared = match &syntax {
            LanguageSyntax::Glsl(syntax) => glsl::symbols::declared(&unit.tokens, syntax),
            LanguageSyntax::Wgsl(syntax) => wgsl::symbols::declared(&unit.tokens, syntax, &options),
        };
        let stage = if is_vertex {
            ShaderStage::Vertex
        } else if language == Language::Glsl && glsl::entries(&unit.tokens).contains(&Entry::Compute) {
            ShaderStage::Compute
        } else {
            ShaderStage::Fragment
        };
        Some(Self {
            brackets: Brackets::of(&unit.tokens),
            declared: declared.into_iter().map(|declared| (declared.name, declared)).collect(),
            macros: macros::definitions(&files),
            unit,
            syntax,
            files,
            stage,
            options,
        })
    }

    pub fn language(&self) -> Language {
        Language::of(&self.files[0].path)
    }

    /// A WGSL file holds all of its stages, and counts as a fragment shader.
    pub fn stage(&self) -> ShaderStage {
        self.stage
    }

    pub fn file(&self, path: &Path) -> Option<&Arc<SourceFile>> {
        self.files.iter().find(|file| file.path == path)
    }

    pub fn own_file(&self) -> &Arc<SourceFile> {
        &self.files[0]
    }

    /// Returns whether the shader is a pass, and not a library.
    pub fn has_entry_point(&self) -> bool {
        let tokens = &self.unit.tokens;
        match self.language() {
            Language::Glsl => !glsl::entries(tokens).is_empty(),
            Language::Wgsl => !wgsl::entries(tokens).is_empty() || !wgsl::kernels(tokens).is_empty(),
        }
    }

    /// Returns whether any of the code in `span` is compiled.
    pub fn is_compiled(&self, span: &Span) -> bool {
        let file = self.number_of(span);
        let is_inside = |place: FileRange| Some(place.file) == file && span.bytes.contains(&(place.start as usize));
        self.unit.tokens.iter().any(|token| is_inside(token.place()))
    }

    /// Returns the variables and textures that wetpaint declares for this stage, given what the channels are.
    pub fn provided(&self, channels: [Dimension; 4]) -> Vec<ProvidedName> {
        let options = Options { channels, ..self.options.clone() };
        match &self.syntax {
            LanguageSyntax::Glsl(_) => glsl::symbols::provided(self.stage, &options),
            LanguageSyntax::Wgsl(syntax) => wgsl::symbols::provided(&self.unit.tokens, syntax, &options),
        }
    }

    /// Returns the names that code at `place` can use, the nearest first. A name that is hidden is left out.
    pub fn visible_at(&self, place: &Span) -> Vec<Name> {
        let mut names = Vec::new();
        if let Some(definition) = self.macro_around(place) {
            names.extend(definition.parameters());
        }
        names.extend(self.in_scope(place).map(|declared| self.describe(declared)));
        let is_earlier = |definition: &&MacroDefinition| !definition.follows(place);
        names.extend(self.macros.iter().rev().filter(is_earlier).map(MacroDefinition::describe));
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.text.clone()));
        names
    }

    /// Returns what `word` names. There are several for a function with overloads, and the one that is called is first.
    pub fn declarations_of(&self, word: &Span) -> Vec<Name> {
        let Some(index) = self.token_at(word) else { return self.declarations_of_dropped(word) };
        let Some(declared) = self.declared_for(index) else { return Vec::new() };
        let mut declared = vec![declared];
        if let LanguageSyntax::Glsl(syntax) = &self.syntax
            && declared[0].kind == NameKind::Function
        {
            let overloads = glsl::symbols::overloads(&self.unit.tokens, syntax, self.stage, &self.options, index);
            declared = overloads.iter().filter_map(|name| self.declared.get(name)).collect();
        }
        declared.into_iter().map(|declared| self.describe(declared)).collect()
    }

    /// Returns what may follow the `.` at `dot`.
    pub fn members_after(&self, dot: &Span) -> Option<Members> {
        Some(match self.owners(&[self.token_at(dot)?]).pop()?? {
            Owner::Record(fields) => {
                let declared = fields.iter().filter_map(|field| self.declared.get(field));
                Members::Fields(declared.map(|declared| self.describe(declared)).collect())
            }
            Owner::Vector { size, types } => Members::Swizzles { size, types },
            Owner::Array => Members::Length,
        })
    }

    /// Returns what is declared outside every function, in any file, with the macros.
    pub fn globals(&self) -> Vec<Name> {
        let declared = self.declared.values().filter(|declared| declared.is_global);
        let names = declared.map(|declared| self.describe(declared));
        names.chain(self.macros.iter().map(MacroDefinition::describe)).collect()
    }

    /// Returns the members of the struct or the block that `owner` declares.
    pub fn members_of(&self, owner: &Name) -> Vec<Name> {
        let Some(owner) = owner.token.and_then(|token| self.declared.get(&token)) else { return Vec::new() };
        let inside = self.declared.range(owner.whole.clone()).map(|(_, declared)| declared);
        inside.filter(|declared| declared.kind == NameKind::Member).map(|member| self.describe(member)).collect()
    }

    fn in_scope(&self, place: &Span) -> impl Iterator<Item = &DeclaredName> {
        let cursor = self.tokens_before(place);
        let earlier = self.declared.range(..cursor).rev().map(|(_, declared)| declared);
        let open = earlier.filter(move |declared| declared.is_global || cursor <= self.scope_end(declared));
        let later = self.declared.range(cursor..).map(|(_, declared)| declared);
        let is_order_free = self.language() == Language::Wgsl;
        let all = open.chain(later.filter(move |declared| declared.is_global && is_order_free));
        all.filter(|declared| declared.kind != NameKind::Member)
    }

    fn scope_end(&self, local: &DeclaredName) -> usize {
        self.brackets.scope_end(&self.unit.tokens, local.name)
    }

    /// Returns how many tokens come before `place`.
    fn tokens_before(&self, place: &Span) -> usize {
        let tokens = &self.unit.tokens;
        let file = self.number_of(place);
        let is_in_file = |token: &Token| Some(token.place().file) == file;
        let is_earlier = |token: &Token| is_in_file(token) && (token.place().start as usize) < place.bytes.start;
        let is_closed_here = |token: &Token| token.spelled_at.start == token.spelled_at.end;
        match tokens.iter().rposition(|token| is_earlier(token) && !is_closed_here(token)) {
            // Whatever is included between this token and the next is counted too.
            Some(last) => last + 1 + tokens[last + 1..].iter().position(is_in_file).unwrap_or(0),
            None => tokens.iter().position(is_in_file).unwrap_or(tokens.len()),
        }
    }

    fn declarations_of_dropped(&self, word: &Span) -> Vec<Name> {
        let parameters = self.macro_around(word).into_iter().flat_map(MacroDefinition::parameters);
        if let Some(parameter) = parameters.into_iter().find(|parameter| parameter.text == word.text()) {
            return vec![parameter];
        }
        if let Some(definition) = self.macro_called_at(word) {
            return vec![definition.describe()];
        }
        if word.file.text[..word.bytes.start].ends_with('.') {
            return Vec::new();
        }
        let is_named = |declared: &&DeclaredName| self.unit.tokens[declared.name].is(word.text());
        let anywhere = || self.declared.values().filter(is_named).find(|declared| declared.is_global);
        let declared = self.in_scope(word).find(is_named).or_else(anywhere);
        declared.into_iter().map(|declared| self.describe(declared)).collect()
    }

    /// Of several definitions in the branches of an `#if`, the one whose text was put in is the one in force.
    fn macro_called_at(&self, word: &Span) -> Option<&MacroDefinition> {
        let named: Vec<&MacroDefinition> =
            self.macros.iter().filter(|known| known.name.text() == word.text()).collect();
        if let Some(own) = named.iter().find(|definition| definition.name == *word) {
            return Some(own);
        }
        let file = self.number_of(word);
        let is_this_call = |call: FileRange| Some(call.file) == file && call.start as usize == word.bytes.start;
        for token in self.unit.tokens.iter().filter(|token| token.macro_call.is_some_and(is_this_call)) {
            let spelling = self.span(token.spelled_at);
            if let Some(used) = named.iter().find(|definition| definition.contains(&spelling)) {
                return Some(used);
            }
        }
        named.iter().rfind(|definition| !definition.follows(word)).or(named.first()).copied()
    }

    fn macro_around(&self, place: &Span) -> Option<&MacroDefinition> {
        self.macros.iter().find(|definition| definition.contains(place))
    }

    /// Returns the declaration that the token at `index` makes or refers to.
    fn declared_for(&self, index: usize) -> Option<&DeclaredName> {
        if let Some(own) = self.declared.get(&index) {
            return Some(own);
        }
        let scopes = self.syntax.scopes();
        match scopes.meaning(index) {
            Meaning::Uses(symbol) => self.declared.get(&scopes.symbol(symbol).name),
            Meaning::Member => self.field_of(self.owners(&[index.checked_sub(1)?]).pop()?, index),
            _ => None,
        }
    }

    /// Returns the field of `owner` that the token at `member` names.
    fn field_of(&self, owner: Option<Owner>, member: usize) -> Option<&DeclaredName> {
        let Owner::Record(fields) = owner? else { return None };
        let tokens = &self.unit.tokens;
        self.declared.get(fields.iter().find(|field| tokens[**field].text == tokens[member].text)?)
    }

    /// Returns what the value before each of these `.` tokens has.
    fn owners(&self, dots: &[usize]) -> Vec<Option<Owner>> {
        let tokens = &self.unit.tokens;
        let operands: Vec<_> = dots.iter().map(|dot| self.brackets.operand_start(tokens, *dot)..*dot).collect();
        match &self.syntax {
            LanguageSyntax::Glsl(syntax) => glsl::symbols::owners(tokens, syntax, self.stage, &self.options, &operands),
            LanguageSyntax::Wgsl(syntax) => wgsl::symbols::owners(tokens, syntax, &self.options, &operands),
        }
    }

    /// Returns the first token that is spelled at `word`. A macro's text gives one for each call.
    fn token_at(&self, word: &Span) -> Option<usize> {
        let file = self.number_of(word)?;
        let wanted = FileRange { file, start: word.bytes.start as u32, end: word.bytes.end as u32 };
        self.unit.tokens.iter().position(|token| token.spelled_at == wanted && token.is(word.text()))
    }

    fn number_of(&self, span: &Span) -> Option<u32> {
        let number = self.files.iter().position(|file| Arc::ptr_eq(file, &span.file));
        number.or_else(|| self.files.iter().position(|file| file.path == span.file.path)).map(|number| number as u32)
    }

    fn span(&self, range: FileRange) -> Span {
        Span::new(&self.files[range.file as usize], range.start as usize..range.end as usize)
    }

    fn describe(&self, declared: &DeclaredName) -> Name {
        let tokens = &self.unit.tokens;
        let name = &tokens[declared.name];
        let mut whole = name.spelled_at;
        let ends = [declared.whole.start, declared.whole.end.saturating_sub(1)];
        for end in ends.iter().filter_map(|end| tokens.get(*end)) {
            let place = if name.macro_call.is_some() { end.spelled_at } else { end.place() };
            if place.file == whole.file {
                whole.start = whole.start.min(place.start);
                whole.end = whole.end.max(place.end);
            }
        }
        Name {
            text: name.text.clone(),
            kind: declared.kind,
            span: self.span(name.spelled_at),
            whole: self.span(whole),
            code: declared.code(tokens),
            is_global: declared.is_global,
            token: Some(declared.name),
        }
    }
}
