//! Gathers what the author's code computed into what the real entry point returns.

use naga::BinaryOperator::{Add, Divide, Multiply, Subtract};
use naga::{
    Binding, BuiltIn, Expression, FunctionResult, Handle, Interpolation, MathFunction, Scalar, ShaderStage, Statement,
    StructMember, Type, TypeInner,
};

use super::{corner, location};
use crate::shader::ir::Role;
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::instrument::{FragmentResult, Harness};
use crate::shader::ir::interface::{Interface, NearPlane};
use crate::shader::ir::leaves::leaves;
use crate::shader::ir::stage::HostGlobal;
use crate::shader::ir::uniforms::UniformBuffer;

/// Each output starts at a multiple of this, which suits any vector.
const MEMBER_BYTES: u32 = 16;

/// One member of the struct that the real entry point returns.
pub struct Output {
    pub binding: Binding,
    pub ty: Handle<Type>,
    pub value: Value,
}

impl Output {
    fn location(&self) -> Option<u32> {
        match self.binding {
            Binding::Location { location, .. } => Some(location),
            Binding::BuiltIn(_) => None,
        }
    }
}

/// The outputs of a stage, as far as they have been computed.
pub struct Outputs<'a> {
    kind: ShaderStage,
    interface: &'a Interface,
    buffer: &'a UniformBuffer,
    globals: &'a [HostGlobal],
    /// The four floats for a fragment stage's target.
    color: Option<Value>,
    others: Vec<Output>,
}

impl<'a> Outputs<'a> {
    pub fn new(
        kind: ShaderStage,
        interface: &'a Interface,
        buffer: &'a UniformBuffer,
        globals: &'a [HostGlobal],
    ) -> Self {
        Self { kind, interface, buffer, globals, color: None, others: Vec::new() }
    }

    /// Takes what the author's entry point returned, or a member of that.
    pub fn add_result(
        &mut self,
        builder: &mut FunctionBuilder,
        value: Value,
        ty: Handle<Type>,
        binding: Option<Binding>,
    ) {
        match binding {
            Some(binding @ Binding::BuiltIn(BuiltIn::Position { .. })) => {
                let value = self.clip_position(builder, value);
                self.others.push(Output { binding, ty, value });
            }
            Some(Binding::Location { location, .. }) if self.kind == ShaderStage::Fragment => {
                if location == 0 {
                    let width = leaves(builder.module, ty).first().map_or(4, |leaf| leaf.width);
                    self.set_color(builder, value, width);
                } else if let Some(index) =
                    self.interface.further_outputs.iter().position(|output| output.location == location)
                {
                    self.add_further_output(builder, index, value);
                }
            }
            // A device refuses a depth that has nowhere to go.
            Some(Binding::BuiltIn(BuiltIn::FragDepth)) if !self.interface.has_depth => {}
            Some(binding) => self.others.push(Output { binding, ty, value }),
            None => {
                let TypeInner::Struct { members, .. } = builder.module.types[ty].inner.clone() else { return };
                for (index, member) in (0..).zip(members) {
                    let part = builder.part(value, index);
                    self.add_result(builder, part, member.ty, member.binding);
                }
            }
        }
    }

    /// Takes the private variables that stand for outputs.
    pub fn add_variables(&mut self, builder: &mut FunctionBuilder) {
        match self.kind {
            ShaderStage::Vertex => self.add_varyings(builder),
            ShaderStage::Fragment if self.color.is_none() => self.add_color_variable(builder),
            _ => {}
        }
        if self.kind == ShaderStage::Fragment {
            for (index, output) in self.interface.further_outputs.iter().enumerate() {
                if let Some(place) = &output.place {
                    let value = builder.load(place.global, &place.path);
                    self.add_further_output(builder, index, value);
                }
            }
        }
    }

    fn add_further_output(&mut self, builder: &mut FunctionBuilder, index: usize, value: Value) {
        let floats = builder.convert(value, Scalar::F32);
        self.others.push(Output {
            binding: location(index as u32 + 1, Interpolation::Perspective),
            ty: builder.vector_type(Scalar::F32, 4),
            value: builder.widen(floats, self.interface.further_outputs[index].width),
        });
    }

    fn add_varyings(&mut self, builder: &mut FunctionBuilder) {
        for (index, varying) in (0..).zip(&self.interface.varyings) {
            let mut value = builder.load(varying.output.global, &varying.output.path);
            if varying.output_width > varying.width {
                value = builder.narrow(value, varying.width);
            }
            let ty = builder.vector_type(varying.scalar, varying.width);
            self.others.push(Output { binding: location(index, varying.interpolation), ty, value });
        }
    }

    /// An array of colours gives its first. A shader with no colour at all draws black.
    fn add_color_variable(&mut self, builder: &mut FunctionBuilder) {
        if let Some(global) = self.interface.color
            && let Some(leaf) = leaves(builder.module, builder.module.global_variables[global].ty).first()
        {
            let value = builder.load(global, &leaf.path);
            self.set_color(builder, value, leaf.width);
        } else {
            self.color = Some(builder.constant_vector(&[0.0, 0.0, 0.0, 1.0]));
        }
    }

    fn set_color(&mut self, builder: &mut FunctionBuilder, value: Value, width: usize) {
        let floats = builder.convert(value, Scalar::F32);
        self.color = Some(builder.widen(floats, width));
    }

    /// Lets the debugger's harness see the outputs, and put its own in their place.
    pub fn hand_to(&mut self, harness: Harness, builder: &mut FunctionBuilder) {
        let mut colors: Vec<Value> = self.color.into_iter().collect();
        if self.kind == ShaderStage::Fragment {
            let mut further: Vec<Output> = self.others.extract_if(.., |output| output.location().is_some()).collect();
            further.sort_by_key(|output| output.location());
            colors.extend(further.iter().map(|output| output.value));
        }
        let depth = self.others.iter().find(|output| output.binding == Binding::BuiltIn(BuiltIn::FragDepth));
        let result = FragmentResult { colors, depth: depth.map(|output| output.value) };
        let color = harness.end(builder, result, &mut self.others);
        if self.kind == ShaderStage::Fragment {
            self.color = Some(color);
        }
    }

    /// Takes a position from the author's clip space to wgpu's.
    fn clip_position(&mut self, builder: &mut FunctionBuilder, position: Value) -> Value {
        let mut xy = builder.narrow(position, 2);
        let mut z = builder.part(position, 2);
        let w = builder.part(position, 3);
        if self.interface.sized_points {
            let offset = self.point_corner(builder, w);
            xy = builder.binary(xy, Add, offset);
        }
        // A fragment sees its position plus the origin, so shapes move the other way.
        let origin = self.buffer.origin(builder);
        let shift = self.pixels_to_clip_space(builder, origin, w);
        xy = builder.binary(xy, Subtract, shift);
        if self.interface.near_plane == NearPlane::MinusOne {
            let sum = builder.binary(z, Add, w);
            z = builder.scale_and_offset(sum, 1, 0.5, 0.0);
        }
        // Row 0 of a target is its bottom.
        let xy = flip(builder, xy);
        builder.vector(Scalar::F32, 4, &[xy, z, w])
    }

    /// Returns how far this corner of a point is from its centre in clip space, and adds its coordinates in the point.
    fn point_corner(&mut self, builder: &mut FunctionBuilder, w: Value) -> Value {
        let index = builder.built_in(BuiltIn::VertexIndex, Scalar::U32, 1);
        let corner = corner(builder, index);
        let outward = builder.scale_and_offset(corner, 2, 2.0, -1.0);

        // A point's own coordinates start at its top left, as in OpenGL.
        let downward = flip(builder, outward);
        self.others.push(Output {
            binding: location(self.interface.point_coord_location, Interpolation::Perspective),
            ty: builder.vector_type(Scalar::F32, 2),
            value: builder.scale_and_offset(downward, 2, 0.5, 0.5),
        });

        let size_px = self.point_size_px(builder);
        let radius_px = builder.scale_and_offset(size_px, 1, 0.5, 0.0);
        let offset_px = builder.binary(outward, Multiply, radius_px);
        self.pixels_to_clip_space(builder, offset_px, w)
    }

    /// Converts an offset of two floats, for a vertex with this `w`. Clip space is `2 * w` across.
    fn pixels_to_clip_space(&self, builder: &mut FunctionBuilder, offset_px: Value, w: Value) -> Value {
        let across = builder.binary(w, Add, w);
        let scaled = builder.binary(offset_px, Multiply, across);
        let resolution = self.buffer.resolution(builder);
        builder.binary(scaled, Divide, resolution)
    }

    /// A point is at least one pixel wide.
    fn point_size_px(&self, builder: &mut FunctionBuilder) -> Value {
        let one = builder.float(1.0);
        let Some(size) = self.globals.iter().find(|global| global.variable.role == Role::PointSize) else { return one };
        let size = builder.load(size.handle, &[]);
        builder.math(MathFunction::Max, size, one)
    }

    /// Ends the function, and gives it its result type.
    pub fn write_return(mut self, builder: &mut FunctionBuilder) {
        if let Some(value) = self.color {
            let ty = builder.vector_type(Scalar::F32, 4);
            self.others.push(Output { binding: location(0, Interpolation::Perspective), ty, value });
        }
        if self.others.is_empty() {
            builder.push(Statement::Return { value: None });
            return;
        }

        let mut members = Vec::new();
        let mut components = Vec::new();
        let mut span = 0;
        for Output { binding, ty, value } in self.others {
            members.push(StructMember { name: None, ty, binding: Some(binding), offset: span });
            components.push(value);
            // Only an array of clip distances is larger than a vector.
            span += builder.module.types[ty].inner.size(builder.module.to_ctx()).next_multiple_of(MEMBER_BYTES);
        }
        let ty = builder.add_type(TypeInner::Struct { members, span });
        let value = builder.add(Expression::Compose { ty, components });
        builder.push(Statement::Return { value: Some(value) });
        builder.function.result = Some(FunctionResult { ty, binding: None });
    }
}

/// Negates the y of two floats.
fn flip(builder: &mut FunctionBuilder, xy: Value) -> Value {
    let signs = builder.constant_vector(&[1.0, -1.0]);
    builder.binary(xy, Multiply, signs)
}
