//! Shader text as tokens. Both languages start here.
//!
//! - Every [`Token`] remembers where the author wrote it, through includes and macros.
//! - [`preprocess`] makes the tokens once, and nothing changes them afterwards. A rewrite edits a [`Draft`] of them,
//!   so a token's index identifies it in every later step.
//! - [`Scopes`] says what each name means. No step may decide anything from a name's spelling alone.
//! - [`GeneratedText`] is what a compiler reads, and its [`SourceMap`] leads back to the author's files.
//! - Nothing here knows another host. A host describes itself with a [`Framing`].

mod condition;
mod directives;
mod draft;
mod framing;
mod generated;
mod lexer;
mod macros;
mod preprocess;
mod scopes;
#[cfg(test)]
mod tests;
mod token;

pub use directives::ReadFile;
pub use draft::Draft;
pub use framing::{Dialect, Directive, Dispatching, Framing, Supplement};
pub use generated::{GeneratedText, SourceMap};
pub use lexer::{block_comment_length, first_token, lex};
pub use preprocess::{TranslationUnit, preprocess, survey};
pub use scopes::{Meaning, ScopeBuilder, Scopes, SymbolId, SymbolKind};
pub use token::{
    FileRange, SourceFiles, Token, TokenKind, closing, find_outside_brackets, fold_operators, precedence,
    split_at_commas, text_at,
};
