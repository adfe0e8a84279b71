//! Answers for GLSL and WGSL.
//!
//! What stands around the cursor is read from the file's tokens as they are written. What a name means comes from
//! [`Symbols`], which sees through includes and macros.

mod built_ins;
mod completion;
mod declaring;
mod fixes;
mod hover;
mod navigation;
mod signature;

use std::sync::Arc;

pub use completion::completions;
pub use fixes::fixes;
pub use hover::hover;
pub use navigation::{definition, outline};
pub use signature::signatures;

use super::view::{SketchView, StageSymbols};
use crate::base::diagnostic::{SourceFile, Span};
use crate::base::files::extension;
use crate::project::load::FramedStage;
use crate::shader::{Language, Name, Symbols, Token, names, tokens_of};

/// A longer comment is more likely a licence or old code than a description.
const MOST_COMMENT_LINES: usize = 6;

/// One shader file, in a stage that it is part of.
pub struct CodeView {
    pub file: Arc<SourceFile>,
    /// These are the file's own, with directives and macros as they are written.
    pub tokens: Vec<Token>,
    pub stage: StageSymbols,
}

impl CodeView {
    /// Where `#if` makes several passes of one file, this takes one that compiles the code at `place`.
    pub fn at(sketch: &mut SketchView, place: &Span) -> Option<Self> {
        let file = place.file.clone();
        let tokens = tokens_of(&file);
        let started = tokens.partition_point(|token| token.spelled_at.start as usize <= place.bytes.start);
        let line = tokens[..started].iter().rposition(|token| token.starts_line).unwrap_or(0);
        let is_in_directive = tokens.get(line).is_none_or(|first| first.is("#"));
        let nearby =
            Span::new(&file, tokens.get(line).map_or(0, |first| first.spelled_at.start as usize)..place.bytes.end + 1);

        let is_best = |symbols: &Symbols| is_in_directive || started == 0 || symbols.is_compiled(&nearby);
        let stage = match sketch.stage_with(&file.path, is_best) {
            Some(stage) => stage,
            None => sketch.read(&FramedStage::alone(file.clone(), extension(&file.path) == "vert"))?,
        };
        Some(Self { file, tokens, stage })
    }

    pub fn symbols(&self) -> &Symbols {
        &self.stage.symbols
    }

    pub fn language(&self) -> Language {
        Language::of(&self.file.path)
    }

    pub fn span(&self, index: usize) -> Span {
        span_of(&self.file, &self.tokens[index])
    }

    /// Returns the text of the token that is `steps` before the one at `index`, which is empty if there is none.
    fn before(&self, index: usize, steps: usize) -> &str {
        index.checked_sub(steps).map_or("", |earlier| &self.tokens[earlier].text)
    }

    /// Returns how many tokens start before `offset`.
    fn count_before(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| (token.spelled_at.start as usize) < offset)
    }

    /// Returns the word that the cursor is in, or at either end of.
    pub fn word_at(&self, cursor: &Span) -> Option<usize> {
        let offset = cursor.bytes.start;
        let next = self.count_before(offset);
        let touches =
            |token: &Token| (token.spelled_at.start as usize..=token.spelled_at.end as usize).contains(&offset);
        let is_word_here =
            |index: &usize| self.tokens.get(*index).is_some_and(|token| token.is_word() && touches(token));
        [next, next.wrapping_sub(1)].into_iter().find(is_word_here)
    }

    fn is_in_comment(&self, offset: usize) -> bool {
        let last = self.count_before(offset).checked_sub(1);
        let gap_start = last.map_or(0, |last| self.tokens[last].spelled_at.end as usize);
        // There are only spaces and comments between two tokens.
        let mut gap = self.file.text.get(gap_start..offset).unwrap_or_default();
        while let Some(start) = gap.find('/') {
            let closer = if gap[start..].starts_with("/*") { "*/" } else { "\n" };
            match gap.get(start + 2..).and_then(|rest| rest.split_once(closer)) {
                Some((_, rest)) => gap = rest,
                None => return true,
            }
        }
        false
    }
}

pub fn span_of(file: &Arc<SourceFile>, token: &Token) -> Span {
    Span::new(file, token.spelled_at.start as usize..token.spelled_at.end as usize)
}

/// Returns whether `name` is part of a host's workings, which no author needs.
pub fn is_internal(name: &Name) -> bool {
    name.span.file.is_generated() && name.text.to_lowercase().starts_with(names::RESERVED_PREFIX)
}

/// Returns the comment after a declaration, or else the `//` lines just above it.
pub fn comment_on(name: &Name) -> String {
    let file = &name.whole.file;
    let number = name.whole.line();
    let line = file.line_bytes(number);
    let is_first_on_line = file.text[line.start..name.whole.bytes.start].trim().is_empty();
    if !is_first_on_line {
        return String::new();
    }
    if let Some(comment) = Span::new(file, line.start..line.start).trailing_comment() {
        return comment.into();
    }
    let earlier = (1..number).rev().map(|number| file.text[file.line_bytes(number)].trim());
    let comments = earlier.map_while(|line| line.strip_prefix("//"));
    let mut lines: Vec<&str> =
        comments.take(MOST_COMMENT_LINES).map(|line| line.trim_matches(['/', '-', '=', ' '])).collect();
    lines.reverse();
    lines.join(" ").trim().into()
}
