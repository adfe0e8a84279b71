//! WGSL becomes a naga module.
//!
//! [`syntax`] finds the declarations and what each name means, and [`outline`] reports them to the loader. Then the
//! tokens are rewritten, in this order:
//!
//! 1. [`workarounds`] rewrites what naga wrongly refuses. It is first, because the next step copies initialisers.
//! 2. [`controls`] makes private variables of uniforms and overrides, so that wetpaint can fill them.
//! 3. [`built_ins`] declares what the shader uses and does not declare, and writes any missing entry point.
//! 4. [`copies`] follows each local with a copy of it, but only for an instrument.
//! 5. [`WgslRewrite::write`] moves the directives to the front.
//!
//! As in GLSL, every decision goes by a token's meaning in its scope, and never by its spelling alone.

mod built_ins;
mod controls;
mod copies;
mod inference;
mod outline;
pub(super) mod symbols;
mod syntax;
#[cfg(test)]
mod tests;
mod workarounds;

use std::collections::{BTreeMap, BTreeSet};

use naga::front::wgsl::ParseError;
use naga::{EntryPoint, Module, ShaderStage};

pub use controls::sizing_overrides;
pub use inference::is_built_in;
pub use outline::{entries, globals, kernels};
pub use syntax::{WgslSyntax, parse as analyse};

use super::ir::{HostVariable, Parsed};
use super::text::{Draft, GeneratedText, Token, TranslationUnit};
use super::{Entry, Options};
use crate::base::diagnostic::Diagnostic;
use syntax::ItemKind;
use workarounds::constant_calls::{self, Overrides, ResultStructs};
use workarounds::extensions;

/// Text that wetpaint adds to the author's.
struct Addition {
    text: String,
    /// Messages about the text point at this token, if there is one.
    place: Option<usize>,
}

/// A shader whose rewrites are under way.
struct WgslRewrite<'a> {
    unit: &'a TranslationUnit,
    syntax: &'a WgslSyntax,
    draft: Draft<'a>,
    /// These come after the token whose index they are filed under.
    insertions: BTreeMap<usize, Vec<Addition>>,
    /// These come after all of the author's code. The order of declarations does not matter in WGSL.
    appendix: Vec<Addition>,
    variables: Vec<HostVariable>,
    result_structs: ResultStructs,
}

/// The text that naga is given.
struct NagaInput {
    generated: GeneratedText,
    variables: Vec<HostVariable>,
}

/// Returns the fragment or compute stage, and the vertex stage if the file has one.
pub fn parse(
    unit: &TranslationUnit,
    syntax: &WgslSyntax,
    options: &Options,
) -> Result<(Parsed, Option<Parsed>), Diagnostic> {
    let (input, module) = run_naga(unit, syntax, options)?;
    let stage = |stage: ShaderStage| {
        let is_wanted = |entry: &&EntryPoint| {
            entry.stage == stage && options.kernel.as_ref().is_none_or(|kernel| *kernel == entry.name)
        };
        // A fragment function that returns nothing is for a stencil or a depth, so one with a colour goes before it.
        let entries = module.entry_points.iter().filter(is_wanted);
        let mut entry = entries.min_by_key(|entry| entry.function.result.is_none())?.clone();
        workarounds::placeless::place_empty_body(&mut entry, &input.generated, &unit.tokens, syntax);
        let module = Module { entry_points: vec![entry], ..module.clone() };
        Some(Parsed { module, map: input.generated.map.clone(), variables: input.variables.clone() })
    };
    let main_stage = if options.entry == Entry::Compute { ShaderStage::Compute } else { ShaderStage::Fragment };
    let main = stage(main_stage).ok_or_else(|| Diagnostic::error("this shader has no `@fragment` function"))?;
    Ok((main, stage(ShaderStage::Vertex)))
}

/// Returns the text that naga was last given, and what it made of that.
fn run_naga(unit: &TranslationUnit, syntax: &WgslSyntax, options: &Options) -> Result<(NagaInput, Module), Diagnostic> {
    let mut refused_swizzles = BTreeSet::new();
    loop {
        let input = rewrite(unit, syntax, options, &refused_swizzles)?;
        let error = match naga::front::wgsl::parse_str(&input.generated.text) {
            Ok(module) => return Ok((input, module)),
            Err(error) => error,
        };
        if error.labels().all(|(span, _)| !span.is_defined()) {
            return Err(workarounds::placeless::locate(error.message(), &input.generated, unit, syntax));
        }
        let offset = error.labels().next().and_then(|(span, _)| span.to_range()).map_or(0, |bytes| bytes.start);
        let is_new_swizzle =
            workarounds::swizzles::is_refusal(&error) && refused_swizzles.insert(input.generated.token_at(offset));
        if !is_new_swizzle {
            return Err(parse_error(&error, &input.generated));
        }
    }
}

fn rewrite(
    unit: &TranslationUnit,
    syntax: &WgslSyntax,
    options: &Options,
    refused_swizzles: &BTreeSet<usize>,
) -> Result<NagaInput, Diagnostic> {
    let mut rewrite = WgslRewrite {
        unit,
        syntax,
        draft: Draft::new(&unit.tokens),
        insertions: BTreeMap::new(),
        appendix: Vec::new(),
        variables: Vec::new(),
        result_structs: ResultStructs::new(),
    };
    extensions::drop_requests(&mut rewrite);
    extensions::drop_hints(&mut rewrite);
    workarounds::grammar::respell(&mut rewrite);
    constant_calls::fold(&mut rewrite, Overrides::AreVariables);
    extensions::complete_subgroups(&mut rewrite);
    workarounds::swizzles::split_assignments(&mut rewrite, refused_swizzles);
    controls::make_private(&mut rewrite, options)?;
    built_ins::declare(&mut rewrite, options);
    if options.instrument.is_some() {
        copies::copy_locals(&mut rewrite);
    }
    Ok(rewrite.write())
}

impl WgslRewrite<'_> {
    fn append(&mut self, text: String, place: Option<usize>) {
        self.appendix.push(Addition { text, place });
    }

    fn write(mut self) -> NagaInput {
        let tokens = &self.unit.tokens;
        let mut generated = GeneratedText::new(&self.unit.files);
        // Directives must come first, even before a host's text or the common file.
        for item in self.syntax.items.iter().filter(|item| item.kind == ItemKind::Directive) {
            let directive = self.draft.join(item.start..item.end + 1);
            self.draft.remove(item.start..item.end + 1);
            generated.push_line(&directive, Some(&tokens[item.name]));
        }
        let add = |generated: &mut GeneratedText, additions: &[Addition]| {
            for addition in additions {
                generated.push_line(&addition.text, addition.place.map(|index| &tokens[index]));
            }
        };
        for (index, token) in tokens.iter().enumerate() {
            // An instrument records the copy of a variable, so the declaration's own store must have no place.
            let is_copied = !self.insertions.is_empty() && token.is("var");
            let place = if is_copied { None } else { Some(token) };
            if index > 0 && are_joined(&tokens[index - 1], token) {
                generated.push(self.draft.text(index), place);
            } else {
                generated.push_line(self.draft.text(index), place);
            }
            if let Some(additions) = self.insertions.get(&index) {
                add(&mut generated, additions);
            }
            generated.end_token();
        }
        add(&mut generated, &self.appendix);
        for declaration in &self.result_structs {
            generated.push_line(declaration, None);
        }
        NagaInput { generated, variables: self.variables }
    }
}

/// Tokens that the author wrote with no space between them stay that way, because naga's messages quote them.
fn are_joined(left: &Token, right: &Token) -> bool {
    let is_same_file = left.spelled_at.file == right.spelled_at.file;
    is_same_file && left.spelled_at.end == right.spelled_at.start && !right.follows_space
}

fn parse_error(error: &ParseError, generated: &GeneratedText) -> Diagnostic {
    let labels: Vec<_> = error.labels().filter_map(|(span, text)| Some((span.to_range()?, text))).collect();
    let is_past_the_end = labels.first().is_none_or(|(bytes, _)| bytes.start >= generated.authors_end());
    if error.message().starts_with("expected") && is_past_the_end {
        return generated.ends_too_early();
    }
    // Quoted code has a line end wherever the author had a space.
    let one_line = |text: &str| text.replace('\n', " ");
    let mut fault = Diagnostic::error(one_line(error.message()));
    for (bytes, text) in labels {
        fault = generated.map.label(fault, bytes, &one_line(text));
    }
    for note in error.notes() {
        fault = fault.note(one_line(note));
    }
    fault
}
