//! Feeds a fragment stage from the stock vertex stage, which a mesh pass has if it has none of its own.
//!
//! The author never sees that stage's locations, so inputs are matched by name in both languages.

use naga::{Handle, Module, ScalarKind, Type, TypeInner};

use super::{Interface, UV_TYPE, nothing_feeds};
use crate::base::diagnostic::{Diagnostic, Span, quoted_list};
use crate::shader::ir::Role;
use crate::shader::ir::stage::CheckedStage;
use crate::shader::names::{SURFACE, SurfaceValue};

/// Returns what feeds an input. One with another name gets the uv if it is a `vec2`, or else what has its location.
pub fn source_of(
    module: &Module,
    name: &str,
    ty: Handle<Type>,
    location: Option<u32>,
) -> Option<&'static SurfaceValue> {
    let inner = &module.types[ty].inner;
    if !matches!(inner, TypeInner::Vector { scalar, .. } if scalar.kind == ScalarKind::Float) {
        return None;
    }
    if let Some(named) = SURFACE.iter().find(|value| value.name == name || value.aliases.contains(&name)) {
        return Some(named);
    }
    if *inner == UV_TYPE { SURFACE.first() } else { SURFACE.get(location? as usize) }
}

/// Adds the input variables that the fragment stage reads to `interface`.
pub fn connect(fragment: &CheckedStage, interface: &mut Interface) {
    for global in &fragment.globals {
        let variable = &global.variable;
        if !global.is_used || !matches!(variable.role, Role::Varying { .. }) {
            continue;
        }
        match source_of(&fragment.module, &variable.name, global.ty, variable.location) {
            Some(value) => interface.surface_inputs.push((global.handle, value)),
            None => interface.warnings.push(unfed(&variable.name, variable.span.clone())),
        }
    }
}

pub fn unfed(input: &str, span: Option<Span>) -> Diagnostic {
    let given = quoted_list(SURFACE.iter().map(|value| value.name));
    Diagnostic::warning(nothing_feeds(input))
        .at(span)
        .note("it reads zero")
        .note(format!("with no vertex shader of its own, a mesh pass has {given}"))
}
