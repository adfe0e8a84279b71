//! Computes what the author's code reads, from what the GPU gives the real entry point.

use naga::BinaryOperator::{Add, Divide, Multiply, ShiftRight};
use naga::{
    Binding, BuiltIn, Expression, FunctionArgument, Handle, Interpolation, Scalar, ShaderStage, Type, TypeInner,
};

use super::{corner, location};
use crate::base::diagnostic::Diagnostic;
use crate::shader::ir::Role;
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::instrument::Harness;
use crate::shader::ir::interface::{Interface, surface};
use crate::shader::ir::leaves::leaves;
use crate::shader::ir::stage::HostGlobal;
use crate::shader::ir::uniforms::UniformBuffer;
use crate::shader::names::{self, Attribute, SurfaceValue, VertexData};

/// What a stage's inputs are computed from.
pub struct Inputs<'a> {
    pub kind: ShaderStage,
    pub interface: &'a Interface,
    pub buffer: &'a UniformBuffer,
    pub harness: Option<Harness>,
}

impl Inputs<'_> {
    /// Fills the private variables that stand for inputs.
    pub fn fill_variables(&self, builder: &mut FunctionBuilder, globals: &[HostGlobal]) -> Result<(), Diagnostic> {
        if let Some(harness) = self.harness {
            let place = match self.kind {
                ShaderStage::Fragment => Some(real_position(builder)),
                ShaderStage::Compute => Some(self.in_whole_dispatch(builder, BuiltIn::GlobalInvocationId)),
                _ => None,
            };
            harness.begin(builder, place);
        }
        for global in globals.iter().filter(|global| global.is_used) {
            let variable = &global.variable;
            let value = match variable.role {
                Role::Attribute if self.kind != ShaderStage::Vertex => {
                    return Err(Diagnostic::error(format!("only a vertex shader can read `{}`", variable.name))
                        .note("with no `@vertex` function, a fragment has `vPosition`, `vNormal` and `vUv`"));
                }
                Role::Attribute => self
                    .attribute(builder, &variable.name, global.ty)
                    .map_err(|fault| fault.at(variable.span.clone()))?,
                Role::PointCoord if self.kind == ShaderStage::Fragment && self.interface.sized_points => {
                    builder.input(location(self.interface.point_coord_location, Interpolation::Perspective), global.ty)
                }
                _ => continue,
            };
            builder.store(global.handle, &[], value);
        }
        if self.kind == ShaderStage::Fragment {
            self.fill_varyings(builder);
        }
        Ok(())
    }

    fn fill_varyings(&self, builder: &mut FunctionBuilder) {
        for input in &self.interface.uv_inputs {
            let uv = self.uv(builder);
            builder.store(input.global, &input.path, uv);
        }
        for &(global, source) in &self.interface.surface_inputs {
            let ty = builder.module.global_variables[global].ty;
            let value = surface_value(builder, source, ty);
            builder.store(global, &[], value);
        }
        for (index, varying) in (0..).zip(&self.interface.varyings) {
            let ty = builder.vector_type(varying.scalar, varying.width);
            let value = builder.input(location(index, varying.interpolation), ty);
            builder.store(varying.input.global, &varying.input.path, value);
        }
    }

    /// Computes the value for a parameter of the author's entry point.
    pub fn argument(&self, builder: &mut FunctionBuilder, parameter: &FunctionArgument) -> Result<Value, Diagnostic> {
        let ty = parameter.ty;
        let Some(binding) = &parameter.binding else { return self.struct_argument(builder, ty) };
        Ok(match binding {
            Binding::BuiltIn(BuiltIn::VertexIndex) => self.vertex_index(builder),
            Binding::BuiltIn(BuiltIn::InstanceIndex) => self.instance_index(builder),
            Binding::BuiltIn(BuiltIn::Position { .. }) => self.position(builder),
            Binding::BuiltIn(
                built_in @ (BuiltIn::WorkGroupId | BuiltIn::GlobalInvocationId | BuiltIn::NumWorkGroups),
            ) => self.in_whole_dispatch(builder, *built_in),
            Binding::Location { .. } if self.kind == ShaderStage::Vertex => {
                self.attribute(builder, parameter.name.as_deref().unwrap_or_default(), ty)?
            }
            Binding::Location { location, .. } if self.interface.has_stock_vertex => {
                let name = parameter.name.as_deref().unwrap_or_default();
                match surface::source_of(builder.module, name, ty, Some(*location)) {
                    Some(source) => surface_value(builder, source, ty),
                    None => builder.add(Expression::ZeroValue(ty)),
                }
            }
            Binding::Location { .. } if !self.interface.has_vertex_stage => {
                let uv = self.uv(builder);
                let widened = builder.widen(uv, 2);
                fit(builder, widened, ty)
            }
            _ => builder.input(binding.clone(), ty),
        })
    }

    fn struct_argument(&self, builder: &mut FunctionBuilder, ty: Handle<Type>) -> Result<Value, Diagnostic> {
        let TypeInner::Struct { members, .. } = builder.module.types[ty].inner.clone() else {
            return Ok(builder.add(Expression::ZeroValue(ty)));
        };
        let mut components = Vec::new();
        for member in members {
            let parameter = FunctionArgument { name: member.name, ty: member.ty, binding: member.binding };
            components.push(self.argument(builder, &parameter)?);
        }
        Ok(builder.add(Expression::Compose { ty, components }))
    }

    /// A long dispatch is run in parts, and the author's code sees it as one.
    fn in_whole_dispatch(&self, builder: &mut FunctionBuilder, built_in: BuiltIn) -> Value {
        let mut offset = match built_in {
            BuiltIn::NumWorkGroups => self.buffer.other_workgroups(builder),
            _ => self.buffer.first_workgroup(builder),
        };
        if built_in == BuiltIn::GlobalInvocationId {
            let sides = builder.module.entry_points[0].workgroup_size.map(|side| builder.uint(side));
            let workgroup_size = builder.vector(Scalar::U32, 3, &sides);
            offset = builder.binary(offset, Multiply, workgroup_size);
        }
        let in_part = builder.built_in(built_in, Scalar::U32, 3);
        builder.binary(in_part, Add, offset)
    }

    /// The fragment's position in the whole target.
    fn position(&self, builder: &mut FunctionBuilder) -> Value {
        let mut in_tile = real_position(builder);
        if let Some(harness) = self.harness {
            in_tile = harness.apparent_position(builder, in_tile);
        }
        let origin = self.buffer.origin(builder);
        let zero = builder.float(0.0);
        let offset = builder.vector(Scalar::F32, 4, &[origin, zero, zero]);
        builder.binary(in_tile, Add, offset)
    }

    /// The fragment's position as two floats that run from 0 to 1 across the target.
    fn uv(&self, builder: &mut FunctionBuilder) -> Value {
        let position = self.position(builder);
        let pixel = builder.narrow(position, 2);
        let resolution = self.buffer.resolution(builder);
        builder.binary(pixel, Divide, resolution)
    }

    /// The author's vertex index. With sized points, four of the GPU's vertices share one.
    fn vertex_index(&self, builder: &mut FunctionBuilder) -> Value {
        let index = builder.built_in(BuiltIn::VertexIndex, Scalar::U32, 1);
        if self.interface.sized_points { builder.binary_uint(index, ShiftRight, 2) } else { index }
    }

    fn instance_index(&self, builder: &mut FunctionBuilder) -> Value {
        let index = builder.built_in(BuiltIn::InstanceIndex, Scalar::U32, 1);
        self.harness.map_or(index, |harness| harness.apparent_instance(builder, index))
    }

    /// Computes the vertex input called `name`, in the type that the author gave it.
    fn attribute(&self, builder: &mut FunctionBuilder, name: &str, ty: Handle<Type>) -> Result<Value, Diagnostic> {
        let Some(attribute) = names::attribute(name) else {
            let advice = if self.interface.has_mesh {
                "a mesh has `position`, `normal`, `uv`, `color` and `tangent`"
            } else {
                "a pass with no `mesh` has no vertex data: compute positions from the vertex index"
            };
            return Err(Diagnostic::error(format!("nothing feeds the vertex input `{name}`")).note(advice));
        };
        let vector = match attribute {
            Attribute::VertexIndex => {
                let index = self.vertex_index(builder);
                builder.splat(index, 4)
            }
            Attribute::InstanceIndex => {
                let index = self.instance_index(builder);
                builder.splat(index, 4)
            }
            Attribute::IdentityColumn(column) => builder.constant_vector(&glam::Mat4::IDENTITY.col(column).to_array()),
            Attribute::Bitangent if self.interface.has_mesh => bitangent(builder),
            Attribute::Bitangent => builder.constant_vector(&[0.0, 1.0, 0.0, 1.0]),
            Attribute::Data(data) if self.interface.has_mesh => located_floats(builder, data as u32, data.width()),
            Attribute::Data(VertexData::Position) => self.covering_corner(builder, -1.0, 1.0),
            Attribute::Data(VertexData::Uv) => self.covering_corner(builder, 0.0, 1.0),
            Attribute::Data(VertexData::Normal) => builder.constant_vector(&[0.0, 0.0, 1.0, 1.0]),
            Attribute::Data(VertexData::Color) => builder.constant_vector(&[1.0; 4]),
            Attribute::Data(VertexData::Tangent) => builder.constant_vector(&[1.0, 0.0, 0.0, 1.0]),
        };
        Ok(fit(builder, vector, ty))
    }

    /// This vertex's corner of a triangle that covers the square from `low` to `high`, as four floats.
    fn covering_corner(&self, builder: &mut FunctionBuilder, low: f32, high: f32) -> Value {
        let index = self.vertex_index(builder);
        let corner = corner(builder, index);
        let point = builder.scale_and_offset(corner, 2, 2.0 * (high - low), low);
        builder.widen(point, 2)
    }
}

/// Reads `width` floats at a location of the real entry point, and makes four of them.
fn located_floats(builder: &mut FunctionBuilder, index: u32, width: usize) -> Value {
    let ty = builder.vector_type(Scalar::F32, width);
    let mut binding = location(index, Interpolation::Perspective);
    // wgpu compares the two stages' sampling as it is spelled, and WGSL spells out the default.
    if let Binding::Location { sampling, .. } = &mut binding {
        *sampling = Some(naga::Sampling::Center);
    }
    let value = builder.input(binding, ty);
    builder.widen(value, width)
}

/// Computes the direction in which a mesh's v rises, as four floats. A tangent's last component says which way that is.
fn bitangent(builder: &mut FunctionBuilder) -> Value {
    let normal = located_floats(builder, VertexData::Normal as u32, VertexData::Normal.width());
    let normal = builder.narrow(normal, 3);
    let tangent = located_floats(builder, VertexData::Tangent as u32, VertexData::Tangent.width());
    let sign = builder.part(tangent, 3);
    let tangent = builder.narrow(tangent, 3);
    let across = builder.math(naga::MathFunction::Cross, normal, tangent);
    let bitangent = builder.binary(across, Multiply, sign);
    builder.widen(bitangent, 3)
}

fn surface_value(builder: &mut FunctionBuilder, source: &SurfaceValue, ty: Handle<Type>) -> Value {
    let value = located_floats(builder, source.location, source.width);
    fit(builder, value, ty)
}

fn real_position(builder: &mut FunctionBuilder) -> Value {
    builder.built_in(BuiltIn::Position { invariant: false }, Scalar::F32, 4)
}

/// Makes a scalar or a vector of type `ty` from a vector of four. Any other type gets zero.
fn fit(builder: &mut FunctionBuilder, vector: Value, ty: Handle<Type>) -> Value {
    let [leaf] = &leaves(builder.module, ty)[..] else { return builder.add(Expression::ZeroValue(ty)) };
    let narrowed = builder.narrow(vector, leaf.width);
    builder.convert(narrowed, leaf.scalar)
}
