//! Turns over the inputs of a shader that counts rows from the top.

use naga::BinaryOperator::Subtract;
use naga::{Binding, BuiltIn, Expression, FunctionArgument, Scalar, ShaderStage, TypeInner, VectorSize};

use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::interface::Interface;
use crate::shader::ir::uniforms::UniformBuffer;
use crate::shader::names::{self, Attribute, VertexData};

/// What is needed to count a stage's inputs from the top of its target.
pub struct FromTop<'a> {
    pub kind: ShaderStage,
    pub interface: &'a Interface,
    pub buffer: &'a UniformBuffer,
}

impl FromTop<'_> {
    /// Converts an argument of the author's function, or a member of one.
    pub fn convert(&self, builder: &mut FunctionBuilder, value: Value, parameter: &FunctionArgument) -> Value {
        let ty = parameter.ty;
        match (&parameter.binding, builder.module.types[ty].inner.clone()) {
            (Some(Binding::BuiltIn(BuiltIn::Position { .. })), _) => {
                let resolution = self.buffer.resolution(builder);
                let height = builder.part(resolution, 1);
                flip(builder, value, 4, height)
            }
            (Some(Binding::Location { .. }), TypeInner::Vector { size: VectorSize::Bi, scalar: Scalar::F32 })
                if self.is_fed_uv(parameter) =>
            {
                let height = builder.float(1.0);
                flip(builder, value, 2, height)
            }
            (None, TypeInner::Struct { members, .. }) => {
                let mut components = Vec::new();
                for (index, member) in (0..).zip(members) {
                    let part = builder.part(value, index);
                    let member = FunctionArgument { name: member.name, ty: member.ty, binding: member.binding };
                    components.push(self.convert(builder, part, &member));
                }
                builder.add(Expression::Compose { ty, components })
            }
            _ => value,
        }
    }

    /// Returns whether an input of two floats is a uv that wetpaint gives, and not the author's vertex function.
    fn is_fed_uv(&self, parameter: &FunctionArgument) -> bool {
        match self.kind {
            ShaderStage::Vertex => {
                parameter.name.as_deref().and_then(names::attribute) == Some(Attribute::Data(VertexData::Uv))
            }
            _ => !self.interface.has_vertex_stage || self.interface.has_stock_vertex,
        }
    }
}

fn flip(builder: &mut FunctionBuilder, vector: Value, width: u32, height: Value) -> Value {
    let mut components: Vec<Value> = (0..width).map(|index| builder.part(vector, index)).collect();
    components[1] = builder.binary(height, Subtract, components[1]);
    builder.vector(Scalar::F32, components.len(), &components)
}
