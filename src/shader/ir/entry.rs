//! Makes the author's entry point an ordinary function, and writes the one that the GPU runs around it.

use naga::BinaryOperator::{Add, And, Divide, Multiply, ShiftRight};
use naga::{
    Binding, BuiltIn, Expression, FunctionArgument, FunctionResult, GlobalVariable, Handle, Interpolation, Scalar,
    ScalarKind, ShaderStage, Span, Statement, StructMember, Type, TypeInner,
};

use super::body::{Body, Value, leaves};
use super::taps::Taps;
use super::{Checked, DERIVE_FUNCTION, Hosted, Role, uniforms};
use crate::base::diagnostic::Diagnostic;
use crate::shader::Uniform;
use crate::shader::names::{self, Attribute};

/// The last location that every device has, out of the way of the author's own.
const POINT_COORD_LOCATION: u32 = 14;

pub struct Varying {
    pub name: String,
    pub flat: bool,
}

/// What the two stages of a pass must agree on.
pub struct Link {
    pub has_vertex: bool,
    pub sized_points: bool,
    /// Clip space's z runs from -1 to 1, as in OpenGL, and not from 0.
    pub depth_from_minus_one: bool,
    pub varyings: Vec<Varying>,
}

/// One scalar or vector of a varying: its variable, its path in that, its binding and its type.
type SharedLeaf = (Handle<GlobalVariable>, Vec<u32>, Binding, Handle<Type>);

struct Wrapper<'a> {
    body: Body<'a>,
    stage: ShaderStage,
    link: &'a Link,
    hosted: &'a [Hosted],
    slots: Handle<GlobalVariable>,
    taps: Option<Taps>,
    outputs: Vec<(Binding, Handle<Type>, Value)>,
}

pub fn wrap(stage: &mut Checked, link: &Link) -> Result<Vec<Uniform>, Diagnostic> {
    let mut entry = stage.module.entry_points.remove(0);
    let mut inner = std::mem::take(&mut entry.function);
    let (arguments, result) = (inner.arguments.clone(), inner.result.clone());
    inner.arguments.iter_mut().for_each(|argument| argument.binding = None);
    inner.result.iter_mut().for_each(|result| result.binding = None);
    let is_derive =
        |function: &naga::Function| function.name.as_ref().is_some_and(|name| name.starts_with(DERIVE_FUNCTION));
    let derives: Vec<_> =
        stage.module.functions.iter().filter(|(_, function)| is_derive(function)).map(|(handle, _)| handle).collect();
    let inner = stage.module.functions.append(inner, Span::UNDEFINED);

    let mut body = Body { module: &mut stage.module, function: Default::default() };
    // A derived value may read a uniform that the author's functions do not.
    stage
        .hosted
        .iter_mut()
        .for_each(|hosted| hosted.used |= !derives.is_empty() && hosted.variable.role == Role::Uniform);
    let (slots, uniforms) = uniforms::fill(&mut body, &stage.hosted)?;
    stage.guard.into_iter().for_each(|guard| guard.begin(&mut body));
    derives.into_iter().for_each(|derive| _ = body.call(derive, Vec::new()));
    let mut wrapper =
        Wrapper { body, stage: entry.stage, link, hosted: &stage.hosted, slots, taps: stage.taps, outputs: Vec::new() };
    if stage.taps.is_some() {
        wrapper.position();
    }
    wrapper.fill_inputs()?;
    let arguments = arguments
        .iter()
        .map(|argument| wrapper.argument(argument.name.as_deref(), argument.ty, argument.binding.as_ref()));
    let arguments = arguments.collect::<Result<_, _>>()?;
    if let Some((value, result)) = wrapper.body.call(inner, arguments).zip(result) {
        wrapper.pass_on(value, result.ty, result.binding);
    }
    wrapper.collect_outputs();
    stage.guard.into_iter().for_each(|guard| guard.end(&mut wrapper.body));
    if let Some(taps) = stage.taps {
        wrapper.output_probe(taps);
    }
    entry.function = wrapper.finish();
    entry.name = "main".into();
    stage.module.entry_points.push(entry);
    Ok(uniforms)
}

fn location(location: u32, flat: bool) -> Binding {
    let interpolation = Some(if flat { Interpolation::Flat } else { Interpolation::Perspective });
    Binding::Location { location, interpolation, sampling: None, blend_src: None, per_primitive: false }
}

impl Wrapper<'_> {
    /// The entry point's argument with this binding, added on first use.
    fn input(&mut self, binding: Binding, ty: Handle<Type>) -> Value {
        let arguments = &mut self.body.function.arguments;
        let index =
            arguments.iter().position(|argument| argument.binding.as_ref() == Some(&binding)).unwrap_or_else(|| {
                arguments.push(FunctionArgument { name: None, ty, binding: Some(binding) });
                arguments.len() - 1
            });
        self.body.add(Expression::FunctionArgument(index as u32))
    }

    fn built_in(&mut self, built_in: BuiltIn, scalar: Scalar, width: usize) -> Value {
        let ty = self.body.vector_type(scalar, width);
        self.input(Binding::BuiltIn(built_in), ty)
    }

    fn resolution(&mut self) -> Value {
        let slot = self.body.load(self.slots, &[0]);
        let bits = self.body.narrow(slot, 2);
        self.body.reinterpret(bits, Scalar::F32)
    }

    fn position(&mut self) -> Value {
        let real = self.built_in(BuiltIn::Position { invariant: false }, Scalar::F32, 4);
        let in_tile = self.taps.map_or(real, |taps| taps.begin(&mut self.body, real));
        let slot = self.body.load(self.slots, &[0]);
        let (viewport, zero) = (self.body.reinterpret(slot, Scalar::F32), self.body.float(0.0));
        let [x, y] = [2, 3].map(|index| self.body.part(viewport, index));
        let origin = self.body.floats(4, &[x, y, zero, zero]);
        self.body.binary(in_tile, Add, origin)
    }

    fn screen_uv(&mut self) -> Value {
        let position = self.position();
        let (pixel, resolution) = (self.body.narrow(position, 2), self.resolution());
        let uv = self.body.binary(pixel, Divide, resolution);
        self.body.widen(uv, 2)
    }

    /// The author's vertex index: with sized points, four of the GPU's share one.
    fn vertex_index(&mut self) -> Value {
        let (index, shift) = (self.built_in(BuiltIn::VertexIndex, Scalar::U32, 1), self.body.uint(2));
        if self.link.sized_points { self.body.binary(index, ShiftRight, shift) } else { index }
    }

    /// The two lowest bits of `index`, as a corner of the unit square.
    fn corner(&mut self, index: Value) -> Value {
        let one = self.body.uint(1);
        let bits = [index, self.body.binary(index, ShiftRight, one)].map(|shifted| {
            let bit = self.body.binary(shifted, And, one);
            self.body.convert(bit, Scalar::F32)
        });
        self.body.floats(2, &bits)
    }

    /// An attribute's value in type `ty`.
    fn attribute(&mut self, name: &str, ty: Handle<Type>) -> Result<Value, Diagnostic> {
        let Some(attribute) = names::attribute(name) else {
            return Err(Diagnostic::error(format!("nothing feeds the vertex input `{name}`"))
                .note("a pass has no vertex data: compute positions from the vertex index"));
        };
        let value = match attribute {
            Attribute::VertexIndex => self.vertex_index(),
            Attribute::InstanceIndex => self.built_in(BuiltIn::InstanceIndex, Scalar::U32, 1),
            Attribute::Normal => {
                let components = [0.0, 0.0, 1.0, 1.0].map(|component| self.body.float(component));
                self.body.floats(4, &components)
            }
            Attribute::Position | Attribute::Uv => {
                let index = self.vertex_index();
                let (corner, (scale, offset)) =
                    (self.corner(index), if attribute == Attribute::Uv { (2.0, 0.0) } else { (4.0, -1.0) });
                let point = self.body.scale_and_offset(corner, 2, scale, offset);
                self.body.widen(point, 2)
            }
        };
        if matches!(attribute, Attribute::VertexIndex | Attribute::InstanceIndex) {
            let indices = self.body.add(Expression::Splat { size: naga::VectorSize::Quad, value });
            return Ok(self.fit(indices, ty));
        }
        Ok(self.fit(value, ty))
    }

    /// A vector of four as a scalar or a vector of type `ty`.
    fn fit(&mut self, vector: Value, ty: Handle<Type>) -> Value {
        let [leaf] = &leaves(self.body.module, ty)[..] else { return self.body.add(Expression::ZeroValue(ty)) };
        let narrowed = self.body.narrow(vector, leaf.width);
        self.body.convert(narrowed, leaf.scalar)
    }

    /// The value for one of the author's arguments, or for a member of one.
    fn argument(
        &mut self,
        name: Option<&str>,
        ty: Handle<Type>,
        binding: Option<&Binding>,
    ) -> Result<Value, Diagnostic> {
        Ok(match (binding, self.body.module.types[ty].inner.clone()) {
            (None, TypeInner::Struct { members, .. }) => {
                let components = members
                    .iter()
                    .map(|member| self.argument(member.name.as_deref(), member.ty, member.binding.as_ref()));
                let components = components.collect::<Result<_, _>>()?;
                self.body.add(Expression::Compose { ty, components })
            }
            (Some(Binding::BuiltIn(BuiltIn::VertexIndex)), _) => self.vertex_index(),
            (Some(Binding::BuiltIn(BuiltIn::Position { .. })), _) => self.position(),
            (Some(Binding::Location { .. }), _) if self.stage == ShaderStage::Vertex => {
                self.attribute(name.unwrap_or_default(), ty)?
            }
            (Some(Binding::Location { .. }), _) if !self.link.has_vertex => {
                let uv = self.screen_uv();
                self.fit(uv, ty)
            }
            (Some(binding), _) => self.input(binding.clone(), ty),
            (None, _) => self.body.add(Expression::ZeroValue(ty)),
        })
    }

    fn shared_leaves(&mut self) -> Vec<SharedLeaf> {
        let mut shared = Vec::new();
        for varying in &self.link.varyings {
            for hosted in self.hosted.iter().filter(|hosted| hosted.variable.name == varying.name) {
                for leaf in self.body.leaves_of(hosted.global) {
                    let binding = location(shared.len() as u32, varying.flat || leaf.scalar.kind != ScalarKind::Float);
                    shared.push((hosted.global, leaf.path, binding, self.body.vector_type(leaf.scalar, leaf.width)));
                }
            }
        }
        shared
    }

    fn fill_inputs(&mut self) -> Result<(), Diagnostic> {
        let is_fragment = self.stage == ShaderStage::Fragment;
        for Hosted { variable, global, .. } in self.hosted.iter().filter(|hosted| hosted.used) {
            let ty = self.body.module.global_variables[*global].ty;
            let is_vec2 = self.body.module.types[ty].inner
                == TypeInner::Vector { size: naga::VectorSize::Bi, scalar: Scalar::F32 };
            let value = match variable.role {
                Role::Attribute => {
                    self.attribute(&variable.name, ty).map_err(|fault| fault.at(variable.span.clone()))?
                }
                Role::PointCoord if is_fragment && self.link.sized_points => {
                    self.input(location(POINT_COORD_LOCATION, false), ty)
                }
                // `vUv`, `v_texcoord` or any other name. A vertex stage's value replaces it below.
                Role::Varying { .. } if is_fragment && is_vec2 => {
                    let uv = self.screen_uv();
                    self.fit(uv, ty)
                }
                _ => continue,
            };
            self.body.store(*global, &[], value);
        }
        if is_fragment {
            for (global, path, binding, ty) in self.shared_leaves() {
                let value = self.input(binding, ty);
                self.body.store(global, &path, value);
            }
        }
        Ok(())
    }

    /// Makes outputs of the author's result.
    fn pass_on(&mut self, value: Value, ty: Handle<Type>, binding: Option<Binding>) {
        match (binding, self.body.module.types[ty].inner.clone()) {
            (None, TypeInner::Struct { members, .. }) => {
                for (index, member) in (0..).zip(members) {
                    let part = self.body.part(value, index);
                    self.pass_on(part, member.ty, member.binding);
                }
            }
            (Some(binding @ Binding::BuiltIn(BuiltIn::Position { .. })), _) => {
                let position = self.clip_position(value);
                self.outputs.push((binding, ty, position));
            }
            (Some(Binding::Location { location: 0, .. }), _) if self.stage == ShaderStage::Fragment => {
                self.output_color(value, ty)
            }
            (Some(binding), _) => self.outputs.push((binding, ty, value)),
            (None, _) => {}
        }
    }

    fn output_color(&mut self, value: Value, ty: Handle<Type>) {
        let width = leaves(self.body.module, ty).first().map_or(4, |leaf| leaf.width);
        let floats = self.body.convert(value, Scalar::F32);
        let (color, ty) = (self.body.widen(floats, width), self.body.vector_type(Scalar::F32, 4));
        self.outputs.push((location(0, false), ty, color));
    }

    /// Moves a point's corner out by its size, and turns the picture over: row 0 of a target is its bottom.
    fn clip_position(&mut self, position: Value) -> Value {
        let mut xy = self.body.narrow(position, 2);
        let [mut z, w] = [2, 3].map(|index| self.body.part(position, index));
        let (one, minus_one) = (self.body.float(1.0), self.body.float(-1.0));
        let flip = self.body.floats(2, &[one, minus_one]);
        if self.link.sized_points {
            let index = self.built_in(BuiltIn::VertexIndex, Scalar::U32, 1);
            let corner = self.corner(index);
            let outward = self.body.scale_and_offset(corner, 2, 2.0, -1.0);
            let size = self.hosted.iter().find(|hosted| hosted.variable.role == Role::PointSize);
            let size = size.map_or(one, |size| self.body.load(size.global, &[]));
            let size = self.body.math(naga::MathFunction::Max, size, one);
            let (reach, resolution) = (self.body.binary(size, Multiply, w), self.resolution());
            let offset = self.body.binary(outward, Multiply, reach);
            let offset = self.body.binary(offset, Divide, resolution);
            xy = self.body.binary(xy, Add, offset);
            // A point's own coordinates start at its top left, as in OpenGL.
            let downward = self.body.binary(outward, Multiply, flip);
            let (coordinate, ty) =
                (self.body.scale_and_offset(downward, 2, 0.5, 0.5), self.body.vector_type(Scalar::F32, 2));
            self.outputs.push((location(POINT_COORD_LOCATION, false), ty, coordinate));
        }
        if self.link.depth_from_minus_one {
            let sum = self.body.binary(z, Add, w);
            z = self.body.scale_and_offset(sum, 1, 0.5, 0.0);
        }
        let xy = self.body.binary(xy, Multiply, flip);
        self.body.floats(4, &[xy, z, w])
    }

    /// Makes outputs of the private variables that stand for them.
    fn collect_outputs(&mut self) {
        if self.stage == ShaderStage::Vertex {
            for (global, path, binding, ty) in self.shared_leaves() {
                let value = self.body.load(global, &path);
                self.outputs.push((binding, ty, value));
            }
        } else if self.stage == ShaderStage::Fragment
            && !self.outputs.iter().any(|(binding, ..)| matches!(binding, Binding::Location { .. }))
        {
            let color = self.hosted.iter().find(|hosted| hosted.used && hosted.variable.role == Role::Color);
            let leaf =
                color.and_then(|color| Some((color.global, self.body.leaves_of(color.global).into_iter().next()?)));
            let (value, ty) = match leaf {
                Some((global, leaf)) => {
                    (self.body.load(global, &leaf.path), self.body.vector_type(leaf.scalar, leaf.width))
                }
                None => (self.body.float(0.0), self.body.vector_type(Scalar::F32, 1)),
            };
            self.output_color(value, ty);
        }
    }

    fn output_probe(&mut self, taps: Taps) {
        taps.end(&mut self.body);
        let color = self.body.load(taps.color, &[]);
        for (_, _, value) in self.outputs.iter_mut().filter(|(binding, ..)| *binding == location(0, false)) {
            *value = color;
        }
    }

    fn finish(mut self) -> naga::Function {
        if self.stage == ShaderStage::Compute {
            self.body.push(Statement::Return { value: None });
            return self.body.function;
        }
        let member = |(index, (binding, ty, _)): (u32, &(Binding, Handle<Type>, Value))| StructMember {
            name: None,
            ty: *ty,
            binding: Some(binding.clone()),
            offset: 16 * index,
        };
        let members: Vec<StructMember> = (0..).zip(&self.outputs).map(member).collect();
        let ty = self.body.add_type(TypeInner::Struct { span: 16 * members.len() as u32, members });
        let components = self.outputs.iter().map(|(.., value)| *value).collect();
        let value = Some(self.body.add(Expression::Compose { ty, components }));
        self.body.push(Statement::Return { value });
        naga::Function { result: Some(FunctionResult { ty, binding: None }), ..self.body.function }
    }
}
