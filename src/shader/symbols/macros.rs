//! Finds every `#define`, in any branch.

use std::sync::Arc;

use super::{Name, NameKind};
use crate::base::diagnostic::{SourceFile, Span};
use crate::shader::text::Token;

/// A long definition is cut short after this many characters.
const LONGEST_SHOWN: usize = 240;

/// One `#define`.
pub struct MacroDefinition {
    pub name: Span,
    /// This runs from the `#` to the last token.
    pub whole: Span,
    pub parameters: Vec<Span>,
}

pub fn definitions(files: &[Arc<SourceFile>]) -> Vec<MacroDefinition> {
    let mut definitions = Vec::new();
    for file in files.iter().filter(|file| file.text.contains("define")) {
        let tokens = super::tokens_of(file);
        for line in tokens.chunk_by(|_, next| !next.starts_line) {
            definitions.extend(definition(file, line));
        }
    }
    definitions
}

fn definition(file: &Arc<SourceFile>, line: &[Token]) -> Option<MacroDefinition> {
    let [hash, keyword, name, rest @ ..] = line else { return None };
    if !hash.is("#") || !keyword.text.ends_with("define") || !name.is_word() {
        return None;
    }
    let span =
        |first: &Token, last: &Token| Span::new(file, first.spelled_at.start as usize..last.spelled_at.end as usize);
    let mut parameters = Vec::new();
    if rest.first().is_some_and(|open| open.is("(") && !open.follows_space) {
        let words = rest.iter().take_while(|token| !token.is(")")).filter(|token| token.is_word());
        parameters = words.map(|word| span(word, word)).collect();
    }
    Some(MacroDefinition { name: span(name, name), whole: span(hash, rest.last().unwrap_or(name)), parameters })
}

impl MacroDefinition {
    pub fn contains(&self, place: &Span) -> bool {
        let Span { file, bytes } = &self.whole;
        (bytes.start..=bytes.end).contains(&place.bytes.start) && Arc::ptr_eq(file, &place.file)
    }

    /// Returns whether this comes later in the file of `place`.
    pub fn follows(&self, place: &Span) -> bool {
        self.name.bytes.start >= place.bytes.start && self.name.file.path == place.file.path
    }

    pub fn describe(&self) -> Name {
        let words: Vec<&str> = self.whole.text().split_whitespace().filter(|word| *word != "\\").collect();
        let mut code = words.join(" ");
        if code.len() > LONGEST_SHOWN {
            code.replace_range(code.floor_char_boundary(LONGEST_SHOWN).., " …");
        }
        self.name_at(&self.name, NameKind::Macro, code)
    }

    pub fn parameters(&self) -> impl Iterator<Item = Name> {
        self.parameters.iter().map(|span| self.name_at(span, NameKind::Variable, span.text().into()))
    }

    fn name_at(&self, span: &Span, kind: NameKind, code: String) -> Name {
        let is_global = kind == NameKind::Macro;
        let whole = if is_global { &self.whole } else { span };
        Name { text: span.text().into(), kind, span: span.clone(), whole: whole.clone(), code, is_global, token: None }
    }
}
