//! Rewrites a finished stage so that Mesa's software driver compiles it only once.
//!
//! Both rewrites rest on a condition that is never true, which the driver cannot know. So no value changes.

use naga::BinaryOperator::Equal;
use naga::{AddressSpace, ArraySize, Block, BuiltIn, Expression, Module, Scalar, ShaderStage, Statement, TypeInner};

use super::builder::{FunctionBuilder, Value};
use super::replace::replace_expressions;
use super::walk::{self, FunctionId};

pub fn rewrite(module: &mut Module) {
    walk::rewrite_functions(module, |builder, id| {
        if id != FunctionId::EntryPoint {
            return;
        }
        hide_uniforms(builder);
        if builder.module.entry_points[0].stage == ShaderStage::Fragment {
            add_unreached_discard(builder);
        }
    });
}

/// The driver writes a uniform that decides a branch into the code, and compiles that again whenever the uniform
/// changes. For `iTime` that is on every frame. It leaves alone a value that could differ between invocations.
fn hide_uniforms(builder: &mut FunctionBuilder) {
    replace_expressions(builder, |builder, _, expression| {
        let Expression::Load { pointer } = expression else { return builder.add(expression) };
        let value = builder.add(expression);
        let root = walk::root_pointer(&builder.function, pointer);
        let Expression::GlobalVariable(global) = builder.function.expressions[root] else { return value };
        // Each uniform buffer is an array of slots, which is read whole or a slot at a time.
        let naga::GlobalVariable { space: AddressSpace::Uniform, ty, .. } = builder.module.global_variables[global]
        else {
            return value;
        };
        let TypeInner::Array { base, size: ArraySize::Constant(length), .. } = builder.module.types[ty].inner else {
            return value;
        };
        let condition = never(builder);
        let zero = builder.add(Expression::ZeroValue(base));
        if pointer != root {
            return builder.select(condition, zero, value);
        }
        let mut components = Vec::new();
        for index in 0..length.get() {
            let slot = builder.part(value, index);
            components.push(builder.select(condition, zero, slot));
        }
        builder.add(Expression::Compose { ty, components })
    });
}

/// The driver compiles a shader that cannot discard twice: once for the edges of a primitive, and once for inside it.
fn add_unreached_discard(builder: &mut FunctionBuilder) {
    let own_code = builder.begin_block();
    let condition = never(builder);
    builder.push(Statement::If { condition, accept: Block::from_vec(vec![Statement::Kill]), reject: Block::new() });
    builder.function.body.extend_block(own_code);
}

/// Computes whether this invocation is at a place where none ever is.
fn never(builder: &mut FunctionBuilder) -> Value {
    match builder.module.entry_points[0].stage {
        ShaderStage::Vertex => {
            let index = builder.built_in(BuiltIn::VertexIndex, Scalar::U32, 1);
            builder.binary_uint(index, Equal, u32::MAX)
        }
        ShaderStage::Compute => {
            let workgroup = builder.built_in(BuiltIn::WorkGroupId, Scalar::U32, 3);
            let column = builder.part(workgroup, 0);
            builder.binary_uint(column, Equal, u32::MAX)
        }
        _ => {
            let position = builder.built_in(BuiltIn::Position { invariant: false }, Scalar::F32, 4);
            let column = builder.part(position, 0);
            let left_of_target = builder.float(-1.0);
            builder.binary(column, Equal, left_of_target)
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::shader::Driver;
    use crate::shader::ir::testing::{compile_wgsl, validate};

    #[test]
    fn a_fragment_stage_can_discard_and_chooses_each_uniform_by_its_position() {
        let shader = compile_wgsl("@fragment fn main() -> @location(0) vec4f { return vec4f(iTime); }");
        let driver = Driver { is_fxc: false, is_software: true, has_spare_buffer: false };
        let module = shader.main.for_driver(driver).module;
        let info = validate(&module);
        assert!(info.get_entry_point(0).may_kill && !shader.may_discard());
        insta::assert_snapshot!(
            naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty()).unwrap()
        );
    }
}
