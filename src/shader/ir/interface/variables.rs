//! Pairs the vertex stage's output variables with the fragment stage's input variables, as OpenGL does.

use naga::{Expression, Handle, Interpolation, Module, ScalarKind, Type, TypeInner};

use super::{Interface, Place, UV_TYPE, Varying, different_types, nothing_feeds};
use crate::base::diagnostic::Diagnostic;
use crate::shader::ir::leaves::{Leaf, leaves};
use crate::shader::ir::stage::{CheckedStage, HostGlobal};
use crate::shader::ir::{Role, walk};

/// An input or an output that is paired by itself: a whole variable, or one member of a block or a struct.
struct Port<'a> {
    global: &'a HostGlobal,
    member: Option<Member<'a>>,
    name: &'a str,
    ty: Handle<Type>,
    location: Option<u32>,
}

/// Where a port is in its block or struct.
#[derive(Clone, Copy)]
struct Member<'a> {
    index: u32,
    /// The name of the block itself. The two stages may give its instance different names.
    block: Option<&'a str>,
}

/// How an output matches an input. A later kind wins over an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    /// Only one stage gives the block an instance name, so the other has its members as variables.
    MemberName,
    Name,
    Location,
    LocationAndName,
}

impl Port<'_> {
    /// The place of the part that `path` leads to from this port.
    fn place(&self, path: &[u32]) -> Place {
        let mut whole_path: Vec<u32> = self.member.iter().map(|member| member.index).collect();
        whole_path.extend(path);
        Place { global: self.global.handle, path: whole_path }
    }

    fn is_flat(&self) -> bool {
        self.global.variable.role == Role::Varying { flat: true }
    }

    fn match_by_name(&self, output: &Port) -> Option<Match> {
        if self.name != output.name {
            return None;
        }
        match (self.member, output.member) {
            (None, None) => Some(Match::Name),
            (Some(here), Some(there)) => {
                let is_same_variable = self.global.variable.name == output.global.variable.name;
                (is_same_variable || here.block == there.block).then_some(Match::Name)
            }
            _ => Some(Match::MemberName),
        }
    }

    fn match_with(&self, output: &Port) -> Option<Match> {
        let by_name = self.match_by_name(output);
        if self.location.is_none() || self.location != output.location {
            return by_name;
        }
        Some(if by_name.is_some() { Match::LocationAndName } else { Match::Location })
    }

    /// Whether the shader reads this port, and not only another member of its block.
    fn is_read(&self, module: &Module) -> bool {
        if !self.global.is_used {
            return false;
        }
        let Some(member) = self.member else { return true };
        walk::functions(module).any(|(_, function)| {
            let is_block = |pointer| function.expressions[pointer] == Expression::GlobalVariable(self.global.handle);
            function.expressions.iter().any(|(_, expression)| match *expression {
                Expression::AccessIndex { base, index } => index == member.index && is_block(base),
                Expression::Load { pointer } => is_block(pointer),
                _ => false,
            })
        })
    }
}

fn ports(stage: &CheckedStage) -> Vec<Port<'_>> {
    let mut ports = Vec::new();
    for global in &stage.globals {
        if !matches!(global.variable.role, Role::Varying { .. }) {
            continue;
        }
        let mut location = global.variable.location;
        let ty = &stage.module.types[global.ty];
        let TypeInner::Struct { members, .. } = &ty.inner else {
            ports.push(Port { global, member: None, name: &global.variable.name, ty: global.ty, location });
            continue;
        };
        for (index, field) in (0..).zip(members) {
            let member = Some(Member { index, block: ty.name.as_deref() });
            let name = field.name.as_deref().unwrap_or_default();
            ports.push(Port { global, member, name, ty: field.ty, location });
            // Each scalar or vector takes one location.
            let taken = leaves(&stage.module, field.ty).len() as u32;
            location = location.map(|location| location.saturating_add(taken));
        }
    }
    ports
}

/// Adds to `interface` whatever feeds each input variable that the fragment stage reads.
pub fn connect(
    fragment: &CheckedStage,
    vertex: Option<&CheckedStage>,
    interface: &mut Interface,
) -> Result<(), Diagnostic> {
    let outputs = vertex.map(ports).unwrap_or_default();
    for input in ports(fragment) {
        if !input.is_read(&fragment.module) {
            continue;
        }
        let matches = outputs.iter().filter_map(|output| Some((input.match_with(output)?, output)));
        let best = matches.max_by_key(|(kind, _)| *kind);
        let (Some(vertex), Some((kind, output))) = (vertex, best) else {
            leave_unfed(&input, &fragment.module, &outputs, interface);
            continue;
        };

        let input_leaves = leaves(&fragment.module, input.ty);
        let output_leaves = leaves(&vertex.module, output.ty);
        let input_span = input.global.variable.span.clone();
        let output_span = output.global.variable.span.clone();
        if !can_feed(&output_leaves, &input_leaves, kind) {
            return Err(different_types(input.name, input_span, output_span));
        }
        if !output.global.is_used {
            let warning = Diagnostic::warning(nothing_feeds(input.name))
                .at(input_span)
                .label(output_span, "the vertex shader declares this, and never writes it")
                .note("it reads zero");
            interface.warnings.push(warning);
        }
        for (from, to) in output_leaves.iter().zip(&input_leaves) {
            interface.varyings.push(Varying {
                output: output.place(&from.path),
                output_width: from.width,
                input: input.place(&to.path),
                scalar: to.scalar,
                width: to.width,
                interpolation: interpolation(&input, output, to),
            });
        }
    }
    Ok(())
}

/// An input that is paired by its location may take fewer components than the output has.
fn can_feed(outputs: &[Leaf], inputs: &[Leaf], kind: Match) -> bool {
    match (outputs, inputs) {
        ([output], [input]) if kind >= Match::Location => output.can_feed(input),
        _ => outputs == inputs,
    }
}

fn interpolation(input: &Port, output: &Port, leaf: &Leaf) -> Interpolation {
    if input.is_flat() || output.is_flat() || leaf.scalar.kind != ScalarKind::Float {
        Interpolation::Flat
    } else if input.global.variable.noperspective || output.global.variable.noperspective {
        Interpolation::Linear
    } else {
        Interpolation::Perspective
    }
}

/// A `vec2` of any name, such as `vUv`, is what a pass with no vertex shader is meant to read. All else gets a warning.
fn leave_unfed(input: &Port, module: &Module, outputs: &[Port], interface: &mut Interface) {
    let is_uv = module.types[input.ty].inner == UV_TYPE;
    if is_uv {
        interface.uv_inputs.push(input.place(&[]));
        if !interface.has_vertex_stage {
            return;
        }
    }

    let mut warning = Diagnostic::warning(nothing_feeds(input.name)).at(input.global.variable.span.clone());
    warning = warning.note(if is_uv { "it runs from 0 to 1 across the target" } else { "it reads zero" });
    warning = match input.location {
        _ if !interface.has_vertex_stage => {
            warning.note("with no vertex shader only a `vec2` is fed, which runs from 0 to 1 across the target")
        }
        Some(location) => {
            warning.note(format!("the vertex shader has no output of that name, or at location {location}"))
        }
        None => warning.note("the vertex shader has no output of that name"),
    };
    interface.warnings.push(warning.suggest(input.name, outputs.iter().map(|output| output.name)));
}
