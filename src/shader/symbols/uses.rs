//! Sorts the places that spell one word by what each refers to.

use std::collections::{BTreeMap, HashSet};

use super::{DeclaredName, Name, NameKind, Symbols, tokens_of};
use crate::base::diagnostic::Span;
use crate::shader::text::{Meaning, text_at};

/// The places where one name is declared and used. A function's overloads count as one, and so do a macro's definitions.
pub struct Uses {
    /// This is `None` for a name that nothing declares, such as a built-in.
    pub name: Option<Name>,
    pub places: Vec<Span>,
    /// One of the uses is put together by `##`, so it is spelled nowhere.
    pub is_pasted: bool,
}

/// What tells one name from another of the same spelling.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Undeclared,
    Global,
    Macro,
    /// This holds the token of a local or a member.
    Token(usize),
    /// This holds the byte at which a macro's parameter is declared.
    Parameter(usize),
}

impl Identity {
    fn of(name: Option<&Name>) -> Self {
        match name {
            None => Self::Undeclared,
            Some(name) if name.kind == NameKind::Macro => Self::Macro,
            Some(name) if name.is_global => Self::Global,
            Some(name) => name.token.map_or(Self::Parameter(name.span.bytes.start), Self::Token),
        }
    }

    fn of_declared(declared: Option<&DeclaredName>) -> Self {
        match declared {
            None => Self::Undeclared,
            Some(declared) if declared.is_global => Self::Global,
            Some(declared) => Self::Token(declared.name),
        }
    }
}

impl Uses {
    fn of(name: Option<Name>) -> Self {
        Self { name, places: Vec::new(), is_pasted: false }
    }

    /// Returns the uses of each name that is spelled `word`. A word in a macro's text may be among several.
    pub fn all(symbols: &Symbols, word: &str) -> Vec<Self> {
        let tokens = &symbols.unit.tokens;
        let scopes = symbols.syntax.scopes();
        let spelled: Vec<usize> = (0..tokens.len()).filter(|index| tokens[*index].is(word)).collect();
        let follows_dot = |index: &usize| *index > 0 && text_at(tokens, index - 1) == ".";
        let dots: Vec<usize> = spelled.iter().filter(|index| follows_dot(index)).map(|index| index - 1).collect();
        let mut owners = symbols.owners(&dots).into_iter();

        let mut all: BTreeMap<Identity, Self> = BTreeMap::new();
        let mut compiled = HashSet::new();
        let mut unknown_members = Vec::new();
        for index in spelled {
            let token = &tokens[index];
            let place = symbols.span(token.spelled_at);
            compiled.insert((token.spelled_at.file, token.spelled_at.start));
            let declared = if follows_dot(&index) {
                match owners.next().flatten() {
                    None => {
                        unknown_members.push(place);
                        continue;
                    }
                    owner => symbols.field_of(owner, index),
                }
            } else {
                symbols.declared_for(index)
            };
            if declared.is_none() && scopes.meaning(index) != Meaning::Free {
                continue;
            }
            let describe = || Self::of(declared.map(|declared| symbols.describe(declared)));
            let uses = all.entry(Identity::of_declared(declared)).or_insert_with(describe);
            if place.text() == word {
                uses.places.push(place);
            } else {
                uses.is_pasted = true;
            }
        }

        for (number, file) in (0..).zip(&symbols.files).filter(|(_, file)| file.text.contains(word)) {
            for line in tokens_of(file).chunk_by(|_, next| !next.starts_line) {
                let is_directive = line[0].is("#");
                if is_directive && matches!(text_at(line, 1), "include" | "pragma" | "version" | "extension" | "error")
                {
                    continue;
                }
                for (column, token) in line.iter().enumerate().skip(if is_directive { 2 } else { 0 }) {
                    if !token.is(word) || compiled.contains(&(number, token.spelled_at.start)) {
                        continue;
                    }
                    let place = Span::new(file, token.spelled_at.start as usize..token.spelled_at.end as usize);
                    let name = symbols.declarations_of_dropped(&place).pop();
                    if name.is_none() && column > 0 && line[column - 1].is(".") {
                        unknown_members.push(place);
                    } else {
                        all.entry(Identity::of(name.as_ref())).or_insert_with(|| Self::of(name)).places.push(place);
                    }
                }
            }
        }

        // Where the value's type is not known, a member can still be told if only one struct has it.
        let is_member = |uses: &&mut Self| uses.name.as_ref().is_some_and(|name| name.kind == NameKind::Member);
        let could_be_swizzle = word.len() <= 4 && word.bytes().all(|letter| b"xyzwrgbastpq".contains(&letter));
        if let [only] = &mut all.values_mut().filter(is_member).collect::<Vec<_>>()[..]
            && !could_be_swizzle
        {
            only.places.append(&mut unknown_members);
        }
        all.into_values().collect()
    }

    /// Returns a place where `word` is in use already, so that giving it to this name could change what code means.
    pub fn clash(&self, symbols: &Symbols, word: &str) -> Option<Span> {
        if let Some(definition) = symbols.macros.iter().find(|definition| definition.name.text() == word) {
            return Some(definition.name.clone());
        }
        let name = self.name.as_ref()?;
        let tokens = &symbols.unit.tokens;
        let reach = match name.token {
            _ if name.is_global => 0..tokens.len(),
            Some(token) => symbols.brackets.function_around(tokens, token),
            None => {
                let whole = &symbols.macro_around(&name.span)?.whole;
                let mut words = whole.text().split(|letter: char| !letter.is_alphanumeric() && letter != '_');
                return words.any(|written| written == word).then(|| whole.clone());
            }
        };
        let counts_members = matches!(name.kind, NameKind::Member | NameKind::Macro);
        let scopes = symbols.syntax.scopes();
        let is_rival = |index: &usize| counts_members || scopes.meaning(*index) != Meaning::Member;
        let found = reach.filter(|index| text_at(tokens, *index) == word).find(is_rival)?;
        Some(symbols.span(tokens[found].spelled_at))
    }
}
