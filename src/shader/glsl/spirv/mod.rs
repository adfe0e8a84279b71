//! Makes glslang's SPIR-V into SPIR-V that naga reads correctly and that behaves as it would in a browser.
//!
//! Each reason for a rewrite has its own place, and [`prepare`] runs them in this order:
//!
//! 1. [`samplers`] splits what GLSL combines and wgpu does not.
//! 2. [`late_reads`] and [`browser_rules`] settle what GLSL leaves open, as browsers do. These stay for good.
//! 3. [`workarounds`] replaces what naga refuses or misreads. Each has a test that fails once naga no longer needs it.
//!
//! The rewrites count on glslang's output being valid and unoptimised.

mod browser_rules;
mod editor;
mod late_reads;
mod samplers;
#[cfg(test)]
mod tests;
mod workarounds;

use rspirv::binary::Assemble;
use rspirv::dr::{self, Operand};
use rspirv::spirv::Op;

use super::spelling::{mark, unmark};
use editor::Editor;

const HEADER_WORDS: usize = 5;
const WORD_BYTES: usize = 4;

/// SPIR-V for naga. naga's spans are offsets into its input, and it drops `OpLine`, so the lines come in a table.
pub struct Prepared {
    pub words: Vec<u32>,
    /// Byte offsets from the first function, each with the line of the GLSL that starts there.
    pub lines: Vec<(usize, usize)>,
    /// The byte offset of each loop from the first function, in order.
    pub loops: Vec<usize>,
}

/// The error names what the shader uses that cannot be run.
pub fn prepare(words: &[u32]) -> Result<Prepared, String> {
    let mut editor = open(words)?;
    samplers::split(&mut editor)?;
    late_reads::read_late(&mut editor);
    browser_rules::apply(&mut editor);
    workarounds::apply(&mut editor);
    Ok(close(editor))
}

/// Parses `words`, and drops the debugging information that is of no use.
fn open(words: &[u32]) -> Result<Editor, String> {
    let mut module = dr::load_words(words).map_err(|cause| cause.to_string())?;
    module.debug_names.retain_mut(|instruction| {
        let Some(Operand::LiteralString(name)) = instruction.operands.last_mut() else { return true };
        let Some(wanted) = name_to_keep(name) else { return false };
        *name = wanted;
        true
    });
    module.types_global_values.retain(|instruction| instruction.class.opcode != Op::Line);
    module.debug_string_source.clear();
    module.debug_module_processed.clear();
    Ok(Editor::new(module))
}

/// The author's name for what glslang calls `name`. glslang's own temporaries get none, so that a trace skips them.
fn name_to_keep(name: &str) -> Option<String> {
    if name == "indexable" {
        return Some(super::tables::COPY.into());
    }
    // A function's name is followed by the types of its parameters.
    let marked = name.split('(').next().unwrap_or_default();
    let unmarked = unmark(marked);
    (mark(&unmarked) == marked || unmarked == "main").then_some(unmarked)
}

/// Assembles the module, and moves its lines into a table.
fn close(editor: Editor) -> Prepared {
    let words = editor.finish().assemble();
    let (header, mut rest) = words.split_at(HEADER_WORDS);
    let mut prepared = Prepared { words: header.to_vec(), lines: Vec::new(), loops: Vec::new() };
    let mut first_function = None;
    while let Some(first_word) = rest.first() {
        let word_count = (first_word >> 16) as usize;
        let op = Op::from_u32(first_word & 0xffff);
        let (instruction, after) = rest.split_at(word_count);
        rest = after;

        if op == Some(Op::Function) && first_function.is_none() {
            first_function = Some(prepared.words.len());
        }
        if let Some(start) = first_function {
            let offset = WORD_BYTES * (prepared.words.len() - start);
            match op {
                Some(Op::Line) => prepared.lines.push((offset, instruction[2] as usize)),
                Some(Op::LoopMerge) => prepared.loops.push(offset),
                _ => {}
            }
        }
        if !matches!(op, Some(Op::Line | Op::NoLine)) {
            prepared.words.extend_from_slice(instruction);
        }
    }
    prepared
}
