//! GLSL of any version: tokens, then glslang, then repairs to its SPIR-V, then naga.

mod assemble;
mod constants;
mod glslang;
mod isolation;
mod log;
mod overloads;
mod spelling;
mod spirv;
mod syntax;
mod tables;
mod zeroing;

use naga::{Expression, Module, ShaderStage, Statement};

pub use isolation::{isolate_glsl, release_compiler_memory, serve_glsl};
pub use syntax::is_keyword;

use super::ir::{HostVariable, Parsed, Role, walk};
use super::text::{Token, Unit, text_at};
use super::{DeclaredStore, Entry, Options, Outline, names};
use crate::base::diagnostic::Diagnostic;

const ENTRIES: [Entry; 4] = [Entry::Main, Entry::MainImage, Entry::MainCubemap, Entry::MainSound];

fn entry_name(entry: Entry) -> &'static str {
    match entry {
        Entry::Main | Entry::Compute => "main",
        Entry::MainImage => "mainImage",
        Entry::MainCubemap => "mainCubemap",
        Entry::MainSound => "mainSound",
    }
}

fn is_es(version: u32) -> bool {
    matches!(version, 100 | 300 | 310 | 320)
}

pub fn predefined_macros(version: u32) -> Vec<(&'static str, u32)> {
    let mut macros =
        vec![("__VERSION__", version), ("__FILE__", 0), ("GL_FRAGMENT_PRECISION_HIGH", 1), ("HW_PERFORMANCE", 1)];
    if is_es(version) {
        macros.push(("GL_ES", 1));
    }
    if version == 100 {
        macros.extend([("GL_OES_standard_derivatives", 1), ("GL_EXT_shader_texture_lod", 1)]);
    }
    macros
}

/// Everything runs at full precision, as it does in desktop browsers.
pub fn drop_precision(tokens: &mut Vec<Token>) {
    let is_qualifier = |text: &str| matches!(text, "highp" | "mediump" | "lowp");
    let mut keep: Vec<bool> = tokens.iter().map(|token| !is_qualifier(&token.text)).collect();
    for (index, statement) in tokens.windows(4).enumerate() {
        if statement[0].is("precision") && is_qualifier(&statement[1].text) && statement[3].is(";") {
            keep[index..index + 4].fill(false);
        }
    }
    let mut keep = keep.into_iter();
    tokens.retain(|_| keep.next().unwrap_or(true));
}

fn is_compute(tokens: &[Token]) -> bool {
    let is_size = |token: &Token| matches!(token.text.as_str(), "local_size_x" | "local_size_y" | "local_size_z");
    tokens.windows(3).any(|three| three[0].is("layout") && is_size(&three[2]))
}

pub fn outline(unit: &Unit) -> Outline {
    let tokens = &unit.tokens;
    let mut outline = Outline::default();
    // Not through the grammar: a pass must stay a pass while its brackets are half typed.
    for pair in tokens.windows(2).filter(|pair| pair[0].is("void") || pair[0].is("vec2")) {
        outline.entries.extend(ENTRIES.into_iter().filter(|entry| pair[1].is(entry_name(*entry))));
    }
    if is_compute(tokens) && outline.entries.remove(&Entry::Main) {
        outline.entries = [Entry::Compute].into();
    }
    let declarations = syntax::top_level(tokens).declarations;
    for declaration in declarations.iter().filter(|declaration| declaration.is_store(tokens)) {
        let members = declaration.members(tokens);
        let variables =
            if declaration.declarators.is_empty() { &members[..] } else { std::slice::from_ref(declaration) };
        for variable in variables.iter().flat_map(|variable| &variable.declarators) {
            // A block with no instance name goes by its own.
            let name = &tokens[if declaration.declarators.is_empty() { declaration.ty.start } else { variable.name }];
            if tokens.iter().filter(|token| token.text == tokens[variable.name].text).nth(1).is_some() {
                let is_writable = !declaration.has(tokens, "readonly");
                outline.stores.push(DeclaredStore {
                    name: name.text.to_string(),
                    span: unit.files.span(name.origin),
                    is_writable,
                });
            }
        }
    }
    let samplers =
        declarations.iter().filter(|declaration| syntax::is_sampler_type(text_at(tokens, declaration.ty.start)));
    let declared = samplers.flat_map(|declaration| &declaration.declarators).map(|declarator| &tokens[declarator.name]);
    let built_in = names::undeclared_textures().filter_map(|name| tokens.iter().find(|token| token.is(name)));
    outline.textures =
        declared.chain(built_in).map(|token| (token.text.to_string(), unit.files.span(token.origin))).collect();
    outline
}

pub fn parse(unit: &Unit, stage: ShaderStage, options: &Options) -> Result<Parsed, Diagnostic> {
    if let Some(stray) = unit.tokens.iter().find(|token| !token.text.is_ascii() || token.is("#")) {
        return Err(unit.files.error(stray, format!("`{}` cannot appear here in GLSL", stray.text)));
    }
    let assembled = assemble::assemble(unit, stage, options);
    let generated = &assembled.generated;
    let words = isolation::compile(&generated.text, stage)?.map_err(|log| log::first_error(&log, &assembled))?;
    let unsupported =
        |cause: String| Diagnostic::error(format!("this shader uses something that wetpaint cannot run: {cause}"));
    let prepared = spirv::prepare(&words).map_err(unsupported)?;
    let front_options = naga::front::spv::Options { adjust_coordinate_space: false, ..Default::default() };
    let mut module = naga::front::spv::Frontend::new(prepared.words.into_iter(), &front_options)
        .parse()
        .map_err(|cause| unsupported(cause.to_string()))?;
    tables::share(&mut module);
    // naga does not count every word before the functions, so its own offset of the first is the one to go by.
    let base = module
        .functions
        .iter()
        .filter_map(|(handle, _)| module.functions.get_span(handle).to_range())
        .map(|bytes| bytes.start)
        .min();
    let line_starts = generated.line_starts();
    let offsets = prepared
        .lines
        .iter()
        .map(|(offset, line)| (base.unwrap_or(0) + offset, line_starts.get(line.wrapping_sub(1)).copied()));
    let map = generated.map.through(offsets);
    for variable in assembled.variables.iter().filter(|variable| variable.role == Role::Uniform && variable.initialised)
    {
        hoist_default(&mut module, variable)?;
    }
    fill_empty_cases(&mut module);
    place_loops(&mut module, prepared.loops.iter().map(|offset| base.unwrap_or(0) + offset).collect());
    Ok(Parsed { module, map, variables: assembled.variables })
}

/// glslang initialises globals at the top of `main`, which would overwrite the host's value.
fn hoist_default(module: &mut Module, variable: &HostVariable) -> Result<(), Diagnostic> {
    let mut hoist = || {
        let global = variable.find(module)?;
        let (_, main) = module.functions.iter_mut().find(|(_, function)| function.name.as_deref() == Some("main"))?;
        let (index, value) = main.body.iter().enumerate().find_map(|(index, statement)| match statement {
            Statement::Store { pointer, value } if main.expressions[*pointer] == Expression::GlobalVariable(global) => {
                Some((index, *value))
            }
            _ => None,
        })?;
        let Expression::Constant(constant) = main.expressions[value] else { return None };
        main.body.cull(index..=index);
        module.global_variables[global].init = Some(module.constants[constant].init);
        Some(())
    };
    hoist().ok_or_else(|| Diagnostic::error("a uniform's default must be a constant").at(variable.span.clone()))
}

/// naga's SPIR-V writer miscounts empty cases, and then sends a later case's fall-through to the wrong place.
fn fill_empty_cases(module: &mut Module) {
    for function in walk::functions_mut(module) {
        walk::each_statement(&mut function.body, &mut |statement, _| {
            let Statement::Switch { cases, .. } = statement else { return };
            for case in cases.iter_mut().filter(|case| case.body.is_empty()) {
                case.body.push(Statement::Block(naga::Block::new()), naga::Span::UNDEFINED);
            }
        });
    }
}

/// naga gives loops from SPIR-V no spans. `offsets` has them in the order that their headers come in.
fn place_loops(module: &mut Module, offsets: Vec<usize>) {
    fn place(block: &mut naga::Block, offsets: &mut impl Iterator<Item = usize>) {
        for (statement, span) in block.span_iter_mut() {
            if let (Statement::Loop { .. }, Some(span)) = (&statement, span) {
                *span = offsets.next().map(|offset| (offset..offset + 4).into()).unwrap_or_default();
            }
            walk::inner_blocks(statement).into_iter().for_each(|inner| place(inner, offsets));
        }
    }
    for (_, function, span) in module.functions.iter_mut_span() {
        let start = span.to_range().map_or(0, |bytes| bytes.start);
        place(&mut function.body, &mut offsets[offsets.partition_point(|offset| *offset < start)..].iter().copied());
    }
}
