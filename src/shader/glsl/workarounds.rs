//! Works around naga's faults in a module that it has read from SPIR-V.
//!
//! Each workaround has a test that asserts the fault itself. When one of those fails, delete its workaround.

use naga::{Block, Module, Statement};

use crate::shader::ir::walk;

const WORD_BYTES: usize = 4;

/// Returns the offset that naga's spans give the first function. naga does not count every word before it.
pub fn offset_of_first_function(module: &Module) -> usize {
    let spans = module.functions.iter().map(|(function, _)| module.functions.get_span(function));
    spans.filter_map(naga::Span::to_range).map(|bytes| bytes.start).min().unwrap_or(0)
}

/// naga's SPIR-V writer miscounts empty cases, and then sends a later case's fall-through to the wrong place.
pub fn fill_empty_cases(module: &mut Module) {
    for function in walk::functions_mut(module) {
        walk::each_statement(&mut function.body, &mut |statement, _| {
            let Statement::Switch { cases, .. } = statement else { return };
            for case in cases.iter_mut().filter(|case| case.body.is_empty()) {
                case.body.push(Statement::Block(Block::new()), naga::Span::UNDEFINED);
            }
        });
    }
}

/// naga gives loops no spans. `headers` has the offsets of their headers from the first function, in order.
pub fn give_loops_spans(module: &mut Module, headers: &[usize], first_function: usize) {
    for (_, function, span) in module.functions.iter_mut_span() {
        let start = span.to_range().map_or(0, |bytes| bytes.start);
        let earlier = headers.partition_point(|header| first_function + header < start);
        let mut offsets = headers[earlier..].iter().map(|header| first_function + header);
        place_loops(&mut function.body, &mut offsets);
    }
}

fn place_loops(block: &mut Block, offsets: &mut impl Iterator<Item = usize>) {
    for (statement, span) in block.span_iter_mut() {
        if let Statement::Loop { .. } = statement
            && let Some(span) = span
        {
            *span = offsets.next().map_or(naga::Span::UNDEFINED, |offset| (offset..offset + WORD_BYTES).into());
        }
        for inner in walk::inner_blocks(statement) {
            place_loops(inner, offsets);
        }
    }
}

#[cfg(test)]
mod tests {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    use rspirv::dr::Operand;
    use rspirv::spirv::Op;

    use super::*;
    use crate::shader::glsl::{glslang, read_spirv, spirv};

    /// Returns the SPIR-V of a shader that sets `sum` by these statements, and the module that naga reads from it.
    fn without_workarounds(statements: &str) -> (Vec<u32>, Module) {
        let text = format!(
            "#version 450
            layout(location = 0) out vec4 color;
            void main() {{ int n = int(gl_FragCoord.x); float sum = 0.0; {statements} color = vec4(sum); }}"
        );
        let words = glslang::compile(&text, naga::ShaderStage::Fragment, glslang::Rules::Vulkan).unwrap();
        let words = spirv::prepare(&words).unwrap().words;
        let module = read_spirv(&words).unwrap();
        (words, module)
    }

    fn writes_a_block_that_jumps_to_itself(module: &Module) -> bool {
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).unwrap();
        let words = naga::back::spv::write_vec(module, &info, &Default::default(), None).unwrap();
        let written = rspirv::dr::load_words(words).unwrap();
        let mut blocks = written.functions.iter().flat_map(|function| &function.blocks);
        blocks.any(|block| block.instructions.last().unwrap().operands == [Operand::IdRef(block.label_id().unwrap())])
    }

    #[test]
    fn naga_still_misdirects_a_fall_through_after_an_empty_case() {
        let (_, mut module) = without_workarounds("switch (n) { case 0: case 1: sum += 1.0; case 2: sum += 2.0; }");
        assert!(writes_a_block_that_jumps_to_itself(&module), "`fill_empty_cases` can go");
        fill_empty_cases(&mut module);
        assert!(!writes_a_block_that_jumps_to_itself(&module));
    }

    #[test]
    fn naga_still_gives_loops_no_spans() {
        let (_, module) = without_workarounds("for (int i = 0; i < n; i++) sum += 1.0;");
        let statements = module.functions.iter().flat_map(|(_, function)| function.body.span_iter());
        let loops: Vec<_> = statements.filter(|(statement, _)| matches!(statement, Statement::Loop { .. })).collect();
        assert_eq!(loops.len(), 1);
        assert!(!loops[0].1.is_defined(), "`give_loops_spans` can go");
    }

    #[test]
    fn naga_still_miscounts_the_words_before_the_functions() {
        const HEADER_WORDS: usize = 5;
        let (words, module) = without_workarounds("");
        let mut first_function = HEADER_WORDS;
        while words[first_function] & 0xffff != Op::Function as u32 {
            first_function += (words[first_function] >> 16) as usize;
        }
        assert_ne!(offset_of_first_function(&module), WORD_BYTES * first_function, "the true offset will do now");
    }
}
