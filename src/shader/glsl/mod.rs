//! GLSL of any version becomes a naga module.
//!
//! 1. [`syntax`] finds the declarations and what each name means. [`outline`] reports them to the loader.
//! 2. [`rewrite`] makes the text that glslang compiles, in a helper process if [`isolation`] has one.
//!    The window takes what it can from an earlier run, which is [`kept`].
//! 3. [`spirv`] repairs glslang's output, and naga reads it.
//! 4. [`tables`] and [`defaults`] undo two of glslang's habits, and [`workarounds`] two of naga's faults.
//!
//! A name, a comment or a function that nothing calls must never change what a shader draws or whether it compiles.
//! So every decision goes by a token's meaning in its scope, and never by its spelling alone.

mod defaults;
mod functions;
pub(super) mod glslang;
mod isolation;
mod kept;
mod log;
mod outline;
mod rewrite;
mod spelling;
mod spirv;
pub(super) mod symbols;
mod syntax;
mod tables;
#[cfg(test)]
mod tests;
mod types;
mod typing;
mod variables;
mod version;
mod workarounds;

use std::hash::Hash;

use naga::{Module, ShaderStage};

#[cfg(test)]
pub use functions::glsl_function_names;
pub use isolation::{check_for_webgl, isolate_glsl, release_compiler_memory, serve_glsl};
pub use kept::{keep_glsl_in, rest_glsl};
pub use outline::{entries, globals};
pub use syntax::{GlslSyntax, is_keyword};
pub use version::{drop_precision, predefined_macros, version_of};

use super::Options;
use super::ir::Parsed;
use super::text::{GeneratedText, SourceMap, Supplement, TranslationUnit};
use crate::base::diagnostic::Diagnostic;
use glslang::GlslangLog;
use rewrite::RewrittenGlsl;
use version::Profile;

/// Finds the declarations of a shader that has just been preprocessed. Its tokens are final after this.
pub fn analyse(unit: &mut TranslationUnit, supplements: &[Supplement]) -> Result<GlslSyntax, Diagnostic> {
    drop_precision(&mut unit.tokens);
    let mut found = syntax::parse(&unit.tokens);
    for supplement in supplements {
        if found.scopes.lacks(supplement.name) {
            unit.prepend(supplement.text)?;
            found = syntax::parse(&unit.tokens);
        }
    }
    Ok(found)
}

/// Compiles one stage.
pub fn parse(
    unit: &TranslationUnit,
    syntax: &GlslSyntax,
    stage: ShaderStage,
    options: &Options,
) -> Result<Parsed, Diagnostic> {
    if let Some(stray) = unit.tokens.iter().find(|token| !token.text.is_ascii() || token.is("#")) {
        return Err(unit.files.error(stray, format!("`{}` cannot appear here in GLSL", stray.text)));
    }
    let rewritten = rewrite::rewrite(unit, syntax, stage, options);
    let pass = (&unit.files.all()[0].path, options.instrument.is_some());
    let (input, output) = run_glslang(pass, &rewritten, stage)?;
    let words = output.map_err(|log| log::first_error(&log, &input, unit, syntax))?;
    let prepared = spirv::prepare(&words).map_err(unsupported)?;
    let mut module = read_spirv(&prepared.words)?;

    let first_function = workarounds::offset_of_first_function(&module);
    let map = map_spirv(&input, &prepared.lines, first_function);
    tables::share(&mut module);
    defaults::hoist(&mut module, &rewritten.variables)?;
    workarounds::fill_empty_cases(&mut module);
    workarounds::give_loops_spans(&mut module, &prepared.loops, first_function);
    Ok(Parsed { module, map, variables: rewritten.variables })
}

/// Returns the text that glslang was last given, and what it made of that.
fn run_glslang(
    pass: impl Hash + Copy,
    rewritten: &RewrittenGlsl,
    stage: ShaderStage,
) -> Result<(GeneratedText, Result<Vec<u32>, GlslangLog>), Diagnostic> {
    let mut input = rewritten.write(rewritten.profile);
    let mut output = kept::compile(pass, &input.text, stage)?;
    // Desktop code often states no version, and only glslang knows every form that ES lacks.
    if rewritten.profile == Profile::Es && output.as_ref().is_err_and(|log| log::blames_profile(log)) {
        input = rewritten.write(Profile::Desktop);
        output = kept::compile(pass, &input.text, stage)?;
    }
    Ok((input, output))
}

fn read_spirv(words: &[u32]) -> Result<Module, Diagnostic> {
    let options = naga::front::spv::Options { adjust_coordinate_space: false, ..Default::default() };
    naga::front::spv::Frontend::new(words.iter().copied(), &options).parse().map_err(unsupported)
}

fn unsupported(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("this shader uses something that wetpaint cannot run: {cause}"))
}

/// naga's spans are offsets into the SPIR-V. `lines` has those that start a line, counted from the first function.
fn map_spirv(generated: &GeneratedText, lines: &[(usize, usize)], first_function: usize) -> SourceMap {
    let line_starts = generated.line_starts();
    let start_of = |line: usize| line_starts.get(line.checked_sub(1)?).copied();
    generated.map.through(lines.iter().map(|(offset, line)| (first_function + offset, start_of(*line))))
}
