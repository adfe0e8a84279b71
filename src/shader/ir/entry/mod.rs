//! Makes the author's entry point an ordinary function, and writes the one that the GPU runs around it.
//!
//! The new entry point reads the uniforms and the [`inputs`], calls the author's, and returns the [`outputs`].

mod inputs;
mod origin;
mod outputs;

use naga::BinaryOperator::{And, ShiftRight};
use naga::{Binding, Function, Handle, Interpolation, Module, Scalar, Span};

use super::builder::{FunctionBuilder, Value};
use super::guard::Guard;
use super::interface::Interface;
use super::resources::textures::RowOrigin;
use super::stage::CheckedStage;
use super::uniforms::UniformBuffer;
use super::{DERIVE_FUNCTION, Role};
use crate::base::diagnostic::Diagnostic;
use crate::shader::{Options, Uniform};
use inputs::Inputs;
use origin::FromTop;
pub use outputs::Output;
use outputs::Outputs;

/// Gives `stage` its real entry point, and returns what that reads from the uniform buffer.
pub fn wrap(
    stage: &mut CheckedStage,
    interface: &Interface,
    guard: Option<Guard>,
    options: &Options,
) -> Result<Vec<Uniform>, Diagnostic> {
    let derive_functions = derive_functions(&stage.module);
    if !derive_functions.is_empty() {
        // A derived value may read a uniform that the author's functions do not.
        for global in &mut stage.globals {
            global.is_used |= global.variable.role == Role::Uniform;
        }
    }
    let kind = stage.entry_point().stage;
    let parameters = stage.entry_point().function.arguments.clone();
    let parameter_spans: Vec<_> = (0..parameters.len()).map(|index| stage.argument_span(index)).collect();
    let result = stage.entry_point().function.result.clone();
    let authors_function = demote_entry_point(&mut stage.module);

    let mut builder = FunctionBuilder::new(&mut stage.module);
    let buffer = UniformBuffer::read_into(&mut builder, &stage.globals, options)?;
    if let Some(guard) = guard {
        guard.begin(&mut builder);
    }
    for function in derive_functions {
        builder.call(function, Vec::new());
    }

    let inputs = Inputs { kind, interface, buffer: &buffer, harness: stage.harness };
    inputs.fill_variables(&mut builder, &stage.globals)?;
    let mut arguments = Vec::new();
    for (parameter, span) in parameters.iter().zip(parameter_spans) {
        let mut argument = inputs.argument(&mut builder, parameter).map_err(|fault| fault.at(span))?;
        if RowOrigin::of(builder.module) == RowOrigin::TopLeft {
            let from_top = FromTop { kind, interface, buffer: &buffer };
            argument = from_top.convert(&mut builder, argument, parameter);
        }
        arguments.push(argument);
    }
    let returned = builder.call(authors_function, arguments);

    let mut outputs = Outputs::new(kind, interface, &buffer, &stage.globals);
    if let (Some(value), Some(result)) = (returned, result) {
        outputs.add_result(&mut builder, value, result.ty, result.binding);
    }
    outputs.add_variables(&mut builder);
    if let Some(guard) = guard {
        guard.end(&mut builder);
    }
    if let Some(harness) = stage.harness {
        outputs.hand_to(harness, &mut builder);
    }
    outputs.write_return(&mut builder);

    let function = builder.function;
    let entry_point = &mut stage.module.entry_points[0];
    entry_point.function = function;
    entry_point.name = "main".into();
    Ok(buffer.uniforms)
}

fn derive_functions(module: &Module) -> Vec<Handle<Function>> {
    let mut found = Vec::new();
    for (handle, function) in module.functions.iter() {
        if function.name.as_ref().is_some_and(|name| name.starts_with(DERIVE_FUNCTION)) {
            found.push(handle);
        }
    }
    found
}

/// Moves the entry point's function among the ordinary ones, which may have no bindings.
fn demote_entry_point(module: &mut Module) -> Handle<Function> {
    let mut function = std::mem::take(&mut module.entry_points[0].function);
    for argument in &mut function.arguments {
        argument.binding = None;
    }
    if let Some(result) = &mut function.result {
        result.binding = None;
    }
    module.functions.append(function, Span::UNDEFINED)
}

pub fn location(location: u32, interpolation: Interpolation) -> Binding {
    let interpolation = Some(interpolation);
    Binding::Location { location, interpolation, sampling: None, blend_src: None, per_primitive: false }
}

/// Reads the two lowest bits of a vertex's `index` as a corner of the unit square.
fn corner(builder: &mut FunctionBuilder, index: Value) -> Value {
    let x_bit = builder.binary_uint(index, And, 1);
    let shifted = builder.binary_uint(index, ShiftRight, 1);
    let y_bit = builder.binary_uint(shifted, And, 1);
    let x = builder.convert(x_bit, Scalar::F32);
    let y = builder.convert(y_bit, Scalar::F32);
    builder.vector(Scalar::F32, 2, &[x, y])
}
