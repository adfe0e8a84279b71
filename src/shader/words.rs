//! A view of one file before its host is known, for telling which host it was written for.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::sync::Arc;

use smol_str::SmolStr;

use super::outline::{Global, GlobalKind};
use super::source::LanguageSyntax;
use super::symbols::{close_what_is_open, has_matching_brackets, tokens_of};
use super::text::{Token, TranslationUnit, survey, text_at};
use super::{Language, glsl};
use crate::base::diagnostic::{SourceFile, Span};

/// A file's tokens, and what its names mean as far as the file alone can tell.
///
/// [`Self::has`] and its like see every token, with directives and macros as they are written. [`Self::globals`] and
/// its like go by scope. They expand the file's macros and take every branch but `#if 0`, and read no other file.
pub struct Words {
    file: Arc<SourceFile>,
    tokens: Vec<Token>,
    /// The hosts ask about a hundred words on every key press, and nearly all of them are absent.
    spellings: HashSet<SmolStr>,
    /// This is made when it is first needed, since most files can be told by their tokens alone.
    survey: OnceCell<Option<ScopeSurvey>>,
}

struct ScopeSurvey {
    unit: TranslationUnit,
    syntax: LanguageSyntax,
    globals: Vec<Global>,
}

impl Words {
    /// A comment that is never closed ends the file, so that typing one does not change whose file it is.
    pub fn of(file: &Arc<SourceFile>) -> Self {
        let mut tokens = tokens_of(file);
        glsl::drop_precision(&mut tokens);
        let spellings = tokens.iter().map(|token| token.text.clone()).collect();
        Self { file: file.clone(), tokens, spellings, survey: OnceCell::new() }
    }

    pub fn file(&self) -> &Arc<SourceFile> {
        &self.file
    }

    pub fn count(&self, word: &str) -> usize {
        self.tokens.iter().filter(|token| token.is(word)).count()
    }

    pub fn has(&self, word: &str) -> bool {
        self.spellings.contains(word)
    }

    /// Returns whether these tokens occur in a row.
    pub fn has_run(&self, run: &[&str]) -> bool {
        self.starts_of(run).next().is_some()
    }

    /// Returns the first place where these tokens occur in a row.
    pub fn find_run(&self, run: &[&str]) -> Option<Span> {
        self.find_runs(run).next()
    }

    /// Returns every place where these tokens occur in a row.
    pub fn find_runs(&self, run: &[&str]) -> impl Iterator<Item = Span> {
        self.starts_of(run).map(|start| self.span(&self.tokens[start], &self.tokens[start + run.len() - 1]))
    }

    /// Returns the token that comes before each occurrence of `run`.
    pub fn before<'a>(&'a self, run: &[&str]) -> impl Iterator<Item = &'a str> {
        self.starts_of(run).filter_map(|start| Some(text_at(&self.tokens, start.checked_sub(1)?)))
    }

    /// Returns the token that follows each occurrence of `run`.
    pub fn after<'a>(&'a self, run: &[&str]) -> impl Iterator<Item = &'a str> {
        self.starts_of(run).map(move |start| text_at(&self.tokens, start + run.len()))
    }

    /// Returns the place of the first token that `is_wanted` accepts.
    pub fn find(&self, is_wanted: impl Fn(&str) -> bool) -> Option<Span> {
        let token = self.tokens.iter().find(|token| is_wanted(&token.text))?;
        Some(self.span(token, token))
    }

    /// Returns what the file declares outside its functions.
    pub fn globals(&self) -> &[Global] {
        self.survey().map_or(&[], |survey| &survey.globals)
    }

    pub fn uniforms(&self) -> impl Iterator<Item = &Global> {
        self.globals().iter().filter(|global| global.kind == GlobalKind::Uniform)
    }

    /// Returns whether the file declares `name` outside its functions, or defines it as a macro.
    pub fn declares(&self, name: &str) -> bool {
        if !self.has(name) {
            return false;
        }
        self.has_run(&["#", "define", name]) || self.globals().iter().any(|global| global.name == name)
    }

    /// Returns the first use of `name` that nothing in scope declares. A struct's member is not a use.
    pub fn free_use(&self, name: &str) -> Option<Span> {
        if !self.has(name) {
            return None;
        }
        let survey = self.survey()?;
        Some(survey.unit.span_of(survey.syntax.scopes().free_use(name)?))
    }

    fn starts_of(&self, run: &[&str]) -> impl Iterator<Item = usize> {
        let is_run = move |tokens: &[Token]| tokens.iter().zip(run).all(|(token, word)| token.is(word));
        let searched = if run.iter().all(|word| self.has(word)) { &self.tokens[..] } else { &[] };
        let windows = searched.windows(run.len()).enumerate();
        windows.filter_map(move |(start, tokens)| is_run(tokens).then_some(start))
    }

    fn span(&self, first: &Token, last: &Token) -> Span {
        Span::new(&self.file, first.spelled_at.start as usize..last.spelled_at.end as usize)
    }

    fn survey(&self) -> Option<&ScopeSurvey> {
        let make = || {
            let mut unit = survey(&self.file, self.tokens.clone());
            // WGSL's parser passes over a function that is left open, and typing in one must not change the host.
            if Language::of(&self.file.path) == Language::Wgsl && !has_matching_brackets(&unit.tokens) {
                close_what_is_open(&mut unit, Language::Wgsl);
            }
            let syntax = LanguageSyntax::of(&mut unit, &[]).ok()?;
            let globals = syntax.globals(&unit);
            Some(ScopeSurvey { unit, syntax, globals })
        };
        self.survey.get_or_init(make).as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(name: &str, text: &str) -> Words {
        Words::of(&SourceFile::new(name, text.into()))
    }

    fn free_line(words: &Words, name: &str) -> Option<usize> {
        words.free_use(name).map(|span| span.line())
    }

    #[test]
    fn locals_parameters_and_members_are_not_free() {
        let glsl = words(
            "a.frag",
            "struct S { float m; };\nfloat f(vec2 r) { float t = r.x; return t; }\nfloat g() { return t; }",
        );
        assert_eq!([free_line(&glsl, "m"), free_line(&glsl, "r"), free_line(&glsl, "t")], [None, None, Some(3)]);
        let wgsl = words("a.wgsl", "fn f() { let screen = 1; _ = screen; }\nfn g() { _ = pass_in; }");
        assert_eq!([free_line(&wgsl, "screen"), free_line(&wgsl, "pass_in")], [None, Some(2)]);
        assert!(!wgsl.declares("screen") && wgsl.declares("g"));
    }

    #[test]
    fn statements_need_no_function_around_them() {
        let body = words("a.frag", "#define LOOP(n) for (float n; n < 9.; n++)\nLOOP(s) o += FC.x / s;");
        assert_eq!([free_line(&body, "s"), free_line(&body, "FC")], [None, Some(2)]);
        assert!(body.declares("LOOP"));
    }

    #[test]
    fn every_branch_counts_but_one_that_is_switched_off() {
        let text = "#include \"gone.glsl\"\n#ifdef A\nuniform highp vec2 a;\n#else\nuniform sampler2D b;\n#endif\n\
                    #if 0\nuniform float c;\n#endif\nvoid main() { float a; texture(b, vec2(a)); } /* open";
        let words = words("a.frag", text);
        let found: Vec<_> = words.uniforms().map(|it| (&*it.name, &*it.type_name, it.is_used)).collect();
        assert_eq!(found, [("a", "vec2", false), ("b", "sampler2D", true)]);
        assert_eq!(words.find_run(&["uniform", "vec2"]).unwrap().text(), "uniform highp vec2");
    }
}
