//! Fills the variables that were uniforms from one buffer of 16-byte slots.
//!
//! A slot for each vector means the same layout for bools, arrays and matrices on every backend.

use naga::{AddressSpace, ArraySize, GlobalVariable, Handle, Module, Scalar, ShaderStage, Type, TypeInner};

use super::builder::{FunctionBuilder, Value};
use super::leaves::leaves;
use super::stage::HostGlobal;
use super::{Role, constants, resources};
use crate::base::diagnostic::Diagnostic;
use crate::shader::names::{self, Feed};
use crate::shader::{Number, Options, Provider, Shape, Uniform};

/// This many fit in the 64 KiB that every device gives a uniform buffer.
const MAX_SLOTS: usize = 4000;
const SLOT_BYTES: usize = 16;
/// The slot of [`Feed::Viewport`], which every stage has.
const VIEWPORT_SLOT: usize = 0;
/// The first of the two slots of [`Feed::Dispatch`], which a compute stage has.
const DISPATCH_SLOT: usize = 1;

/// A stage's uniform buffer.
pub struct UniformBuffer {
    global: Handle<GlobalVariable>,
    /// What its slots hold, in order.
    pub uniforms: Vec<Uniform>,
}

/// A part of a uniform that gets a control or a value of its own.
struct Field {
    /// The way to it from the variable, such as `lights[0].color`.
    name: String,
    shape: Shape,
}

impl UniformBuffer {
    /// Declares the buffer, and writes the code that copies from it to each of `globals` that is a uniform.
    pub fn read_into(
        builder: &mut FunctionBuilder,
        globals: &[HostGlobal],
        options: &Options,
    ) -> Result<Self, Diagnostic> {
        let mut uniforms = vec![Uniform {
            name: "iResolution".into(),
            shape: Shape { number: Number::Float, width: 4, columns: 1, length: None },
            slot: VIEWPORT_SLOT,
            provider: Provider::Host(Feed::Viewport),
            has_default: false,
            span: None,
        }];
        if builder.module.entry_points[0].stage == ShaderStage::Compute {
            uniforms.push(Uniform {
                name: "wetpaint_dispatch".into(),
                shape: Shape { number: Number::Uint, width: 4, columns: 1, length: Some(2) },
                slot: DISPATCH_SLOT,
                provider: Provider::Host(Feed::Dispatch),
                has_default: false,
                span: None,
            });
        }
        let mut copies = Vec::new();
        for global in globals.iter().filter(|global| global.variable.role == Role::Uniform) {
            if global.is_used {
                copies.push((global, slot_count(&uniforms)));
            }
            lay_out(builder.module, global, options, &mut uniforms)?;
        }

        let slot_type = builder.vector_type(Scalar::U32, 4);
        let buffer_type = builder.array_type(slot_type, slot_count(&uniforms));
        let global = builder.add_global(resources::UNIFORM_BUFFER, AddressSpace::Uniform, buffer_type);
        let buffer = Self { global, uniforms };
        for (global, first_slot) in copies {
            for (slot, leaf) in (first_slot..).zip(leaves(builder.module, global.ty)) {
                let value = buffer.read(builder, slot, leaf.scalar, leaf.width);
                builder.store(global.handle, &leaf.path, value);
            }
        }
        Ok(buffer)
    }

    fn read(&self, builder: &mut FunctionBuilder, slot: usize, scalar: Scalar, width: usize) -> Value {
        let bits = builder.load(self.global, &[slot as u32]);
        let bits = builder.narrow(bits, width);
        builder.unpack_bits(bits, scalar)
    }

    /// Reads the target's size in pixels, as two floats.
    pub fn resolution(&self, builder: &mut FunctionBuilder) -> Value {
        self.read(builder, VIEWPORT_SLOT, Scalar::F32, 2)
    }

    /// Reads the first workgroup of this part of a dispatch, as three unsigned integers.
    pub fn first_workgroup(&self, builder: &mut FunctionBuilder) -> Value {
        self.read(builder, DISPATCH_SLOT, Scalar::U32, 3)
    }

    /// Reads how many more workgroups the whole dispatch has along each axis than this part of it.
    pub fn other_workgroups(&self, builder: &mut FunctionBuilder) -> Value {
        self.read(builder, DISPATCH_SLOT + 1, Scalar::U32, 3)
    }

    /// Reads where in the picture the target's first pixel is, as two floats. That is not zero in a tile, or in one of
    /// the shifted draws that make a supersampled frame.
    pub fn origin(&self, builder: &mut FunctionBuilder) -> Value {
        let viewport = self.read(builder, VIEWPORT_SLOT, Scalar::F32, 4);
        let x = builder.part(viewport, 2);
        let y = builder.part(viewport, 3);
        builder.vector(Scalar::F32, 2, &[x, y])
    }
}

fn slot_count(uniforms: &[Uniform]) -> usize {
    uniforms.last().map_or(0, Uniform::next_slot)
}

/// Appends a uniform for each field of `global`.
fn lay_out(
    module: &mut Module,
    global: &HostGlobal,
    options: &Options,
    uniforms: &mut Vec<Uniform>,
) -> Result<(), Diagnostic> {
    let variable = &global.variable;
    let too_large = || {
        let message = format!("a shader's uniforms may hold {MAX_SLOTS} vectors at most");
        Err(Diagnostic::error(message).at(variable.span.clone()))
    };
    // The size is checked first, since a huge array would take long to split into fields.
    if module.types[global.ty].inner.size(module.to_ctx()) as usize > SLOT_BYTES * MAX_SLOTS {
        return too_large();
    }

    // With its default gone from the code, editing that leaves the driver nothing to compile.
    let written = match module.global_variables[global.handle].init.take() {
        Some(init) => constants::flatten(module, &module.global_expressions, init),
        None => Vec::new(),
    };
    let mut written = written.into_iter();
    let comment = variable.end.as_ref().and_then(|end| end.trailing_comment()).unwrap_or_default();
    for Field { name, shape } in fields(module, &variable.name, global.ty) {
        let mut default = shape.implicit_default();
        for (component, number) in default.iter_mut().zip(&mut written) {
            *component = number;
        }
        // A pasted material may use `cameraPosition` without declaring it, before its pass has been given a mesh.
        let undeclared = if variable.span.is_none() { names::mesh_feed(&name, shape) } else { None };
        let provider = match options.feed(&name, shape).or(undeclared) {
            // A uniform with a default is the author's own, whatever its name.
            Some(feed) if !variable.initialised => Provider::Host(if global.is_used { feed } else { Feed::Unused }),
            _ => Provider::Parameter { default, comment: comment.into() },
        };
        let slot = slot_count(uniforms);
        uniforms.push(Uniform {
            name,
            shape,
            slot,
            provider,
            has_default: variable.initialised,
            span: variable.span.clone(),
        });
    }
    if slot_count(uniforms) > MAX_SLOTS {
        return too_large();
    }
    Ok(())
}

/// Splits a value called `name` until each part has a [`Shape`].
fn fields(module: &Module, name: &str, ty: Handle<Type>) -> Vec<Field> {
    if let Some(shape) = Shape::of(module, ty) {
        return vec![Field { name: name.into(), shape }];
    }
    let mut found = Vec::new();
    match module.types[ty].inner {
        TypeInner::Struct { ref members, .. } => {
            for member in members {
                let member_name = member.name.as_deref().unwrap_or_default();
                found.extend(fields(module, &format!("{name}.{member_name}"), member.ty));
            }
        }
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
            for index in 0..length.get() {
                found.extend(fields(module, &format!("{name}[{index}]"), base));
            }
        }
        _ => {}
    }
    found
}

#[cfg(test)]
mod tests {
    use crate::shader::ir::testing::{compile_glsl, compile_wgsl};
    use crate::shader::{Provider, Shader};

    fn default_of(shader: &Shader, name: &str) -> Vec<f64> {
        let uniform = shader.main.uniforms.iter().find(|uniform| uniform.name == name).unwrap();
        let Provider::Parameter { default, .. } = &uniform.provider else { panic!("the host feeds {name}") };
        default.clone()
    }

    #[test]
    fn a_matrix_with_no_default_is_the_identity_at_every_size_and_depth() {
        let glsl = compile_glsl(
            "struct Part { float weight; mat2 turn; };
            uniform mat3 plain; uniform mat3x2 wide; uniform mat2x3 tall; uniform mat2 pair[2]; uniform Part parts[2];
            uniform mat2 zero = mat2(0);
            void main() { gl_FragColor = vec4(plain[0].x + wide[0].x + tall[0].x, pair[1][0].x, parts[1].turn * zero[0]); }",
        );
        let wgsl = compile_wgsl(
            "struct Part { weight: f32, turn: mat2x2f }
            var<uniform> plain: mat3x3f; var<uniform> wide: mat3x2f; var<uniform> tall: mat2x3f;
            var<uniform> pair: array<mat2x2f, 2>; var<uniform> parts: array<Part, 2>;
            var<uniform> zero: mat2x2f = mat2x2f();
            @fragment fn main() -> @location(0) vec4f { return vec4f(plain[0], 1); }",
        );
        for shader in [glsl, wgsl] {
            assert_eq!(default_of(&shader, "plain"), [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]);
            assert_eq!(default_of(&shader, "wide"), [1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
            assert_eq!(default_of(&shader, "tall"), [1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
            assert_eq!(default_of(&shader, "pair"), [1.0, 0.0, 0.0, 1.0].repeat(2));
            assert_eq!(default_of(&shader, "parts[1].turn"), [1.0, 0.0, 0.0, 1.0]);
            assert_eq!(default_of(&shader, "parts[1].weight"), [0.0]);
            assert_eq!(default_of(&shader, "zero"), [0.0; 4]);
        }
    }

    #[test]
    fn each_vector_has_a_slot_after_the_viewport() {
        let shader = compile_wgsl(
            "var<uniform> weights: array<f32, 3> = array(0.1, 0.2, 0.3); var<uniform> turn: mat2x2f; override on = true;
            @fragment fn main() -> @location(0) vec4f { return vec4f(turn[1], weights[2], f32(on)); }",
        );
        let slots: Vec<_> = shader.main.uniforms.iter().map(|uniform| (uniform.name.as_str(), uniform.slot)).collect();
        assert_eq!(slots, [("iResolution", 0), ("weights", 1), ("turn", 4), ("on", 6)]);
        assert_eq!(default_of(&shader, "weights"), [0.1, 0.2, 0.3]);
    }
}
