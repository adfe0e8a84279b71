//! A file's tokens before any directive is obeyed, for telling which host it was written for.

use std::sync::Arc;

use super::{Token, lex, text_at};
use crate::base::diagnostic::{SourceFile, Span};
use crate::shader::{Language, glsl};

pub struct Words {
    file: Arc<SourceFile>,
    tokens: Vec<Token>,
}

impl Words {
    /// A comment that is never closed ends the file, so that typing one does not change whose file it is.
    pub fn of(file: &Arc<SourceFile>) -> Self {
        let language = Language::of(&file.path);
        let mut tokens = lex(file, 0, language).unwrap_or_else(|fault| {
            let before = file.with_text(file.text[..fault.place().map_or(0, |span| span.bytes.start)].into());
            lex(&before, 0, language).unwrap_or_default()
        });
        glsl::drop_precision(&mut tokens);
        Self { file: file.clone(), tokens }
    }

    pub fn file(&self) -> &Arc<SourceFile> {
        &self.file
    }

    pub fn count(&self, word: &str) -> usize {
        self.tokens.iter().filter(|token| token.is(word)).count()
    }

    pub fn has(&self, word: &str) -> bool {
        self.has_run(&[word])
    }

    pub fn has_run(&self, run: &[&str]) -> bool {
        self.after(run).next().is_some()
    }

    /// The token that follows each occurrence of `run`.
    pub fn after<'a>(&'a self, run: &[&str]) -> impl Iterator<Item = &'a str> {
        let starts = self
            .tokens
            .windows(run.len())
            .enumerate()
            .filter(move |(_, tokens)| tokens.iter().zip(run).all(|(token, word)| token.is(word)));
        starts.map(|(start, tokens)| text_at(&self.tokens, start + tokens.len()))
    }

    pub fn find(&self, is_it: impl Fn(&str) -> bool) -> Option<Span> {
        let token = self.tokens.iter().find(|token| is_it(&token.text))?;
        Some(Span::new(&self.file, token.origin.start as usize..token.origin.end as usize))
    }

    pub fn is_uniform(&self, name: &str) -> bool {
        let from_keyword = self.tokens.split(|token| token.is("uniform")).skip(1);
        from_keyword
            .flat_map(|rest| rest.iter().take_while(|token| !token.is(";") && !token.is("=")))
            .any(|token| token.is(name))
    }

    /// Whether the first use of `name`, other than as a member or in a macro, could not be its declaration.
    pub fn is_undeclared(&self, name: &str) -> bool {
        let (mut depth, mut is_directive) = (0, false);
        for pair in self.tokens.windows(2) {
            is_directive = if pair[0].starts_line { pair[0].is("#") } else { is_directive };
            depth += i32::from(pair[0].is("(")) - i32::from(pair[0].is(")"));
            if pair[1].is(name) && !pair[0].is(".") && (pair[1].starts_line || !is_directive) {
                return !(pair[0].is_word() && !pair[0].is("return") || pair[0].is(",") && depth == 0);
            }
        }
        false
    }
}
