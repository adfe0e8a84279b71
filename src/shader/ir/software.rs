//! Rewrites a finished stage for Mesa's software driver. No pixel changes.

use naga::{BinaryOperator, Block, BuiltIn, Module, Scalar, ShaderStage, Statement};

use super::walk::{self, FunctionId};

/// Halves the driver's work on a fragment stage, with a `discard` that is never reached.
///
/// The driver compiles a shader that cannot discard twice: once for the edges of a primitive, and once for inside it.
pub fn compile_only_once(module: &mut Module) {
    if module.entry_points[0].stage != ShaderStage::Fragment {
        return;
    }
    walk::rewrite_functions(module, |builder, id| {
        if id != FunctionId::EntryPoint {
            return;
        }
        let own_code = builder.begin_block();
        let position = builder.built_in(BuiltIn::Position { invariant: false }, Scalar::F32, 4);
        let column = builder.part(position, 0);
        let left_of_target = builder.float(-1.0);
        let condition = builder.binary(column, BinaryOperator::Equal, left_of_target);
        builder.push(Statement::If { condition, accept: Block::from_vec(vec![Statement::Kill]), reject: Block::new() });
        builder.function.body.extend_block(own_code);
    });
}
