//! Makes glslang's SPIR-V into SPIR-V that naga reads correctly and that behaves as it would in a browser.

mod editor;
mod inverse;
mod late_reads;
mod repairs;
mod samplers;

use rspirv::binary::Assemble;
use rspirv::dr::{self, Operand};
use rspirv::spirv::Op;

use super::spelling::{mark, unmark};
use editor::Editor;

pub struct Prepared {
    pub words: Vec<u32>,
    /// Byte offsets from the first function, each with the line of the GLSL that starts there.
    pub lines: Vec<(usize, usize)>,
    /// The same offsets of the loops, in order.
    pub loops: Vec<usize>,
}

pub fn prepare(words: &[u32]) -> Result<Prepared, String> {
    let mut module = dr::load_words(words).map_err(|cause| cause.to_string())?;
    module.debug_names.retain_mut(|instruction| match instruction.operands.last_mut() {
        Some(Operand::LiteralString(name)) if name == "indexable" => {
            *name = super::tables::COPY.into();
            true
        }
        Some(Operand::LiteralString(name)) => {
            let marked = name.split('(').next().unwrap_or_default().to_owned();
            *name = unmark(&marked);
            // What is left is glslang's own temporaries, which a trace should not show.
            mark(name) == marked || name == "main"
        }
        _ => true,
    });
    module.types_global_values.retain(|instruction| instruction.class.opcode != Op::Line);
    module.debug_string_source.clear();
    module.debug_module_processed.clear();
    let mut editor = Editor::new(module);
    samplers::split(&mut editor)?;
    late_reads::read_late(&mut editor);
    repairs::repair(&mut editor);
    Ok(take_lines(&editor.finish().assemble()))
}

/// naga's spans are offsets into its input, and it drops `OpLine`, so the lines go into a table.
fn take_lines(words: &[u32]) -> Prepared {
    const HEADER_WORDS: usize = 5;
    let (header, mut rest) = words.split_at(HEADER_WORDS);
    let mut prepared = Prepared { words: header.to_vec(), lines: Vec::new(), loops: Vec::new() };
    let mut first_function = None;
    while let Some(first) = rest.first() {
        let (instruction, after) = rest.split_at((first >> 16) as usize);
        let op = Op::from_u32(first & 0xffff);
        first_function = first_function.or((op == Some(Op::Function)).then_some(prepared.words.len()));
        let offset = first_function.map(|start| 4 * (prepared.words.len() - start));
        prepared.loops.extend(offset.filter(|_| op == Some(Op::LoopMerge)));
        match op {
            Some(Op::Line) => prepared.lines.extend(offset.map(|offset| (offset, instruction[2] as usize))),
            Some(Op::NoLine) => {}
            _ => prepared.words.extend_from_slice(instruction),
        }
        rest = after;
    }
    prepared
}
