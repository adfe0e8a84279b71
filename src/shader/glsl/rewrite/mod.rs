//! Rewrites GLSL of any version into the one that glslang compiles, so that it behaves as it would in a browser.
//!
//! Every rewrite decides from the author's tokens and their scopes, which never change, and edits one [`Draft`].
//! They run in this order:
//!
//! 1. [`respell`] spells each name. It is first, because later rewrites copy the text of types and expressions.
//! 2. [`constants`] makes variables of the constants that glslang cannot work out, and guards undefined calls. It
//!    comes before the rewrites that copy array sizes or remove declarations.
//! 3. [`interface`] turns uniforms, inputs and outputs into plain globals, and declares the built-in ones.
//! 4. [`zeroing`] gives zeros to locals and `out` parameters.
//! 5. [`entry`] writes a `main` that calls the author's entry point.
//!
//! None of this works around naga. [`super::workarounds`] does that, after glslang has run.

mod constants;
mod entry;
mod interface;
mod respell;
#[cfg(test)]
mod tests;
mod zeroing;

use std::collections::HashSet;

use naga::ShaderStage;

use super::syntax::GlslSyntax;
use super::typing;
use super::variables::{self, OfferedVariable};
use super::version::Profile;
use crate::shader::ir::HostVariable;
use crate::shader::text::{Draft, GeneratedText, Meaning, Token, TranslationUnit, text_at};
use crate::shader::{Entry, Options};
use entry::EntryText;

/// Everything that the rewrites decide from.
struct ScopedTokens<'a> {
    unit: &'a TranslationUnit,
    tokens: &'a [Token],
    syntax: &'a GlslSyntax,
    stage: ShaderStage,
    /// A vertex or a compute stage is always entered by [`Entry::Main`].
    entry: Entry,
    options: &'a Options,
    offered: Vec<OfferedVariable>,
    calls_past_overloads: HashSet<usize>,
}

impl ScopedTokens<'_> {
    fn text(&self, index: usize) -> &str {
        text_at(self.tokens, index)
    }

    /// Returns whether the token at `index` calls a function that is not the author's.
    fn calls_built_in(&self, index: usize) -> bool {
        match self.syntax.scopes.meaning(index) {
            Meaning::Free => self.text(index + 1) == "(",
            Meaning::Uses(_) => self.calls_past_overloads.contains(&index),
            _ => false,
        }
    }
}

/// A shader after every rewrite.
pub struct RewrittenGlsl<'a> {
    unit: &'a TranslationUnit,
    draft: Draft<'a>,
    /// These declarations come before the author's code.
    declarations: Vec<String>,
    entry: EntryText,
    pub variables: Vec<HostVariable>,
    /// The profile that the shader is known to need.
    pub profile: Profile,
}

pub fn rewrite<'a>(
    unit: &'a TranslationUnit,
    syntax: &'a GlslSyntax,
    stage: ShaderStage,
    options: &'a Options,
) -> RewrittenGlsl<'a> {
    let tokens = &unit.tokens[..];
    let entry = if stage == ShaderStage::Fragment { options.entry } else { Entry::Main };
    let offered = variables::offered(stage, options);
    let calls_past_overloads = typing::calls_past_overloads(tokens, syntax, &offered);
    let scoped = ScopedTokens { unit, tokens, syntax, stage, entry, options, offered, calls_past_overloads };

    let mut draft = Draft::new(tokens);
    respell::respell(&scoped, &mut draft);
    constants::demote_unfoldable(&scoped, &mut draft);
    if Profile::of(unit.version) == Profile::Es {
        constants::guard_undefined_calls(&scoped, &mut draft);
    }
    let interface = interface::lift(&scoped, &mut draft);
    zeroing::zero_variables(&scoped, &mut draft);
    let entry = entry::write(&scoped);

    RewrittenGlsl {
        unit,
        draft,
        declarations: interface.declarations,
        entry,
        variables: interface.variables,
        profile: interface.profile,
    }
}

impl RewrittenGlsl<'_> {
    /// Returns the text that glslang is given.
    pub fn write(&self, profile: Profile) -> GeneratedText {
        let tokens = &self.unit.tokens;
        let mut generated = GeneratedText::new(&self.unit.files);
        generated.push_line(profile.header(), None);
        for declaration in self.declarations.iter().chain(&self.entry.prototype) {
            generated.push_line(declaration, None);
        }
        for (index, token) in tokens.iter().enumerate() {
            if !self.draft.text(index).is_empty() {
                generated.push_line(self.draft.text(index), Some(token));
            }
            generated.end_token();
        }
        if let Some(epilogue) = &self.entry.epilogue {
            generated.push_line(epilogue, self.entry.definition.map(|index| &tokens[index]));
        }
        generated
    }
}
