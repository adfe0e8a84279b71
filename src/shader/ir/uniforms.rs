//! Fills the variables that were uniforms from one buffer of 16-byte slots.
//!
//! A slot for each vector means the same layout for bools, arrays and matrices on every backend.

use std::num::NonZeroU32;

use naga::{
    AddressSpace, Arena, ArraySize, Expression, GlobalVariable, Handle, Literal, Module, Scalar, Type, TypeInner,
};

use super::body::{Body, leaves};
use super::{Hosted, Role};
use crate::base::diagnostic::Diagnostic;
use crate::shader::names::{self, Feed};
use crate::shader::{Number, Provider, Shape, Uniform};

/// Within the 64 KiB that every device gives a uniform buffer.
const MAX_SLOTS: usize = 4000;

/// Returns the buffer, whose slot 0 is always the viewport, and what the slots hold.
pub fn fill(body: &mut Body, hosted: &[Hosted]) -> Result<(Handle<GlobalVariable>, Vec<Uniform>), Diagnostic> {
    let shape = Shape { number: Number::Float, width: 4, columns: 1, length: None };
    let mut uniforms = vec![Uniform {
        name: "iResolution".into(),
        shape,
        slot: 0,
        provider: Provider::Host(Feed::Viewport),
        span: None,
    }];
    let (mut slots, mut copies) = (1, Vec::new());
    for Hosted { variable, global, used } in hosted.iter().filter(|hosted| hosted.variable.role == Role::Uniform) {
        // With its default gone from the code, editing that leaves the driver nothing to compile.
        let (ty, init) = (body.module.global_variables[*global].ty, body.module.global_variables[*global].init.take());
        let too_large = || {
            Diagnostic::error(format!("a shader's uniforms may hold {MAX_SLOTS} vectors at most"))
                .at(variable.span.clone())
        };
        if body.module.types[ty].inner.size(body.module.to_ctx()) as usize > 16 * MAX_SLOTS {
            return Err(too_large());
        }
        if *used {
            copies.push((*global, slots));
        }
        let mut defaults = init
            .map(|init| flatten(body.module, &body.module.global_expressions, init))
            .unwrap_or_default()
            .into_iter();
        let comment = variable.end.as_ref().and_then(|end| end.trailing_comment()).unwrap_or_default();
        for (name, shape) in fields(body.module, variable.name.clone(), ty) {
            let default = (0..shape.components()).map(|_| defaults.next().unwrap_or(0.0)).collect();
            let feed = name.rsplit('.').next().and_then(names::feed).filter(|_| !variable.initialised);
            let feed = feed.map(|feed| if *used { feed } else { Feed::Unused });
            let provider =
                feed.map_or_else(|| Provider::Parameter { default, comment: comment.into() }, Provider::Host);
            uniforms.push(Uniform { name, shape, slot: slots, provider, span: variable.span.clone() });
            slots += shape.vectors();
        }
        if slots > MAX_SLOTS {
            return Err(too_large());
        }
    }

    let base = body.vector_type(Scalar::U32, 4);
    let size = ArraySize::Constant(NonZeroU32::new(slots as u32).unwrap_or(NonZeroU32::MIN));
    let ty = body.add_type(TypeInner::Array { base, size, stride: 16 });
    let buffer = body.add_global(super::SLOTS, AddressSpace::Uniform, ty);
    for (global, first_slot) in copies {
        for (slot, leaf) in (first_slot as u32..).zip(body.leaves_of(global)) {
            let bits = body.load(buffer, &[slot]);
            let bits = body.narrow(bits, leaf.width);
            let value = body.reinterpret(bits, leaf.scalar);
            body.store(global, &leaf.path, value);
        }
    }
    Ok((buffer, uniforms))
}

/// Splits structs into their members, such as `lights[0].color`.
fn fields(module: &Module, name: String, ty: Handle<Type>) -> Vec<(String, Shape)> {
    let shape = |scalar, width, columns| {
        vec![(name.clone(), Shape { number: Number::of(scalar), width, columns, length: None })]
    };
    match module.types[ty].inner {
        TypeInner::Scalar(scalar) => shape(scalar, 1, 1),
        TypeInner::Vector { size, scalar } => shape(scalar, size as usize, 1),
        TypeInner::Matrix { columns, rows, scalar } => shape(scalar, rows as usize, columns as usize),
        TypeInner::Struct { ref members, .. } => {
            let member_name =
                |member: &naga::StructMember| format!("{name}.{}", member.name.as_deref().unwrap_or_default());
            members.iter().flat_map(|member| fields(module, member_name(member), member.ty)).collect()
        }
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
            match fields(module, String::new(), base)[..] {
                [(ref inner, element)] if inner.is_empty() && element.length.is_none() => {
                    vec![(name, Shape { length: Some(length.get() as usize), ..element })]
                }
                _ => (0..length.get()).flat_map(|n| fields(module, format!("{name}[{n}]"), base)).collect(),
            }
        }
        _ => Vec::new(),
    }
}

/// The numbers in a constant.
pub fn flatten(module: &Module, arena: &Arena<Expression>, constant: Handle<Expression>) -> Vec<f64> {
    match arena[constant] {
        // By way of text, so that 0.1 is shown and saved as 0.1.
        Expression::Literal(Literal::F32(value)) => vec![value.to_string().parse().unwrap_or(value.into())],
        Expression::Literal(Literal::I32(value)) => vec![value.into()],
        Expression::Literal(Literal::U32(value)) => vec![value.into()],
        Expression::Literal(Literal::Bool(value)) => vec![u8::from(value).into()],
        Expression::Constant(named) => flatten(module, &module.global_expressions, module.constants[named].init),
        Expression::Splat { size, value } => flatten(module, arena, value).repeat(size as usize),
        Expression::Compose { ref components, .. } => {
            components.iter().flat_map(|part| flatten(module, arena, *part)).collect()
        }
        Expression::ZeroValue(ty) => vec![0.0; leaves(module, ty).iter().map(|leaf| leaf.width).sum()],
        _ => Vec::new(),
    }
}
