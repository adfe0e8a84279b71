//! Checks the inputs and outputs that entry points have in their signatures, as WGSL's do.

use naga::{Binding, Handle, Interpolation, Module, Type, TypeInner};

use super::{FurtherOutput, UV_TYPE, different_types, nothing_at_location_zero, nothing_feeds, surface};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::shader::ir::leaves::leaves;
use crate::shader::ir::locate;
use crate::shader::ir::stage::CheckedStage;

/// An argument, a result or a member of one that has a `@location`.
struct Located<'a> {
    name: &'a str,
    ty: Handle<Type>,
    location: u32,
    interpolation: Option<Interpolation>,
    span: Option<Span>,
}

/// Lists what has a location in a value of type `ty`. A struct has no binding, since its members do.
fn located<'a>(
    module: &'a Module,
    name: Option<&'a str>,
    ty: Handle<Type>,
    binding: Option<&Binding>,
) -> Vec<Located<'a>> {
    if let Some(&Binding::Location { location, interpolation, .. }) = binding {
        return vec![Located { name: name.unwrap_or_default(), ty, location, interpolation, span: None }];
    }
    let mut found = Vec::new();
    if let TypeInner::Struct { members, .. } = &module.types[ty].inner {
        for member in members {
            found.extend(located(module, member.name.as_deref(), member.ty, member.binding.as_ref()));
        }
    }
    found
}

fn inputs(stage: &CheckedStage) -> Vec<Located<'_>> {
    let mut found = Vec::new();
    for (index, argument) in stage.entry_point().function.arguments.iter().enumerate() {
        for input in located(&stage.module, argument.name.as_deref(), argument.ty, argument.binding.as_ref()) {
            found.push(Located { span: stage.argument_span(index), ..input });
        }
    }
    found
}

fn outputs(stage: &CheckedStage) -> Vec<Located<'_>> {
    let Some(result) = &stage.entry_point().function.result else { return Vec::new() };
    let span = locate(&stage.map, stage.module.types.get_span(result.ty));
    let outputs = located(&stage.module, None, result.ty, result.binding.as_ref());
    outputs.into_iter().map(|output| Located { span: span.clone(), ..output }).collect()
}

/// The locations of what the stage's entry point returns.
pub fn output_locations(stage: &CheckedStage) -> Vec<u32> {
    outputs(stage).iter().map(|output| output.location).collect()
}

/// Lists what the fragment stage returns past location 0.
pub fn further_outputs(fragment: &CheckedStage) -> Vec<FurtherOutput> {
    let mut further = Vec::new();
    for Located { name, ty, location, .. } in outputs(fragment) {
        if location > 0 {
            let name = if name.is_empty() { format!("location{location}") } else { name.into() };
            let width = leaves(&fragment.module, ty).first().map_or(4, |leaf| leaf.width);
            further.push(FurtherOutput { name, location, place: None, width });
        }
    }
    further
}

/// Returns a warning for each input that the stock vertex stage does not feed.
pub fn check_surface_inputs(fragment: &CheckedStage) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for input in inputs(fragment) {
        if surface::source_of(&fragment.module, input.name, input.ty, Some(input.location)).is_none() {
            warnings.push(surface::unfed(input.name, input.span));
        }
    }
    warnings
}

/// Returns a warning if the fragment stage returns colours, but none at location 0.
pub fn check_outputs(fragment: &CheckedStage) -> Option<Diagnostic> {
    let outputs = outputs(fragment);
    if outputs.iter().any(|output| output.location == 0) {
        return None;
    }
    Some(nothing_at_location_zero(outputs.first()?.span.clone()))
}

/// Returns warnings, or an error if no device would join the two stages.
pub fn check_inputs(fragment: &CheckedStage, vertex: Option<&CheckedStage>) -> Result<Vec<Diagnostic>, Diagnostic> {
    let mut warnings = Vec::new();
    for input in inputs(fragment) {
        if let Some(vertex) = vertex {
            check_pair(fragment, &input, vertex)?;
        } else if fragment.module.types[input.ty].inner != UV_TYPE {
            let warning = Diagnostic::warning(nothing_feeds(input.name))
                .at(input.span)
                .note("with no `@vertex` function, every input gets the pixel's uv, which is a `vec2f`");
            warnings.push(warning);
        }
    }
    Ok(warnings)
}

fn check_pair(fragment: &CheckedStage, input: &Located, vertex: &CheckedStage) -> Result<(), Diagnostic> {
    let outputs = outputs(vertex);
    let Some(output) = outputs.iter().find(|output| output.location == input.location) else {
        let mut fault = Diagnostic::error(nothing_feeds(input.name))
            .at(input.span.clone())
            .note(format!("the `@vertex` function returns nothing at `@location({})`", input.location));
        if let Some(namesake) = outputs.iter().find(|output| output.name == input.name) {
            fault = fault.note(format!("its `{}` is at `@location({})`", namesake.name, namesake.location));
        }
        return Err(fault);
    };

    let given = leaves(&vertex.module, output.ty);
    let taken = leaves(&fragment.module, input.ty);
    if !given.iter().zip(&taken).all(|(given, taken)| given.can_feed(taken)) {
        return Err(different_types(input.name, input.span.clone(), output.span.clone()));
    }
    if output.interpolation != input.interpolation {
        return Err(Diagnostic::error(format!("`{}` has a different `@interpolate` in the two stages", input.name))
            .at(input.span.clone())
            .label(output.span.clone(), "the vertex shader declares it here"));
    }
    Ok(())
}
