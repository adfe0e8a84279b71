//! Decides which of a fragment stage's outputs is the pass's target, and lists the further ones.

use naga::{Expression, Literal, Module, TypeInner};

use super::{Interface, Place, nothing_at_location_zero, signatures};
use crate::shader::ir::leaves::leaves;
use crate::shader::ir::stage::{CheckedStage, HostGlobal};
use crate::shader::ir::{Role, walk};
use crate::shader::names;

/// An output past location 0, which has a target of its own.
#[derive(Debug)]
pub struct FurtherOutput {
    pub name: String,
    /// This is the location that the author gave it.
    pub location: u32,
    /// This variable holds it, unless the entry point returns it.
    pub place: Option<Place>,
    pub width: usize,
}

/// Location 0 is the target. Among outputs with no location, it is the first that the shader uses.
pub fn choose(fragment: &CheckedStage, interface: &mut Interface) {
    let outputs: Vec<&HostGlobal> = fragment.used(Role::Color).collect();
    let at_zero = outputs.iter().find(|output| stated_location(output) == Some(0));
    let unplaced = outputs.iter().find(|output| stated_location(output).is_none());
    if let Some(output) = at_zero.or(unplaced) {
        interface.color = Some(output.handle);
    } else if let Some(other) = outputs.first() {
        interface.warnings.push(nothing_at_location_zero(other.variable.span.clone()));
    }

    let mut further = signatures::further_outputs(fragment);
    for output in outputs {
        let is_array = matches!(fragment.module.types[output.ty].inner, TypeInner::Array { .. });
        let is_color = interface.color == Some(output.handle);
        for (element, leaf) in (0..).zip(leaves(&fragment.module, output.ty)) {
            if is_color && element == 0 || is_array && !may_write_element(&fragment.module, output, element) {
                continue;
            }
            let name = &output.variable.name;
            further.push(FurtherOutput {
                name: if is_array { names::element_name(name, element) } else { name.clone() },
                location: stated_location(output).unwrap_or(u32::MAX).saturating_add(element),
                place: Some(Place { global: output.handle, path: leaf.path }),
                width: leaf.width,
            });
        }
    }
    further.sort_by_key(|output| output.location);
    interface.further_outputs = further;
}

/// `gl_FragColor` and `gl_FragData` have no declaration, and start at location 0.
fn stated_location(output: &HostGlobal) -> Option<u32> {
    if output.variable.span.is_none() { Some(0) } else { output.variable.location }
}

/// `gl_FragData` has room for every target that there could be, and only the elements that the code names get one.
fn may_write_element(module: &Module, output: &HostGlobal, element: u32) -> bool {
    if output.variable.span.is_some() {
        return true;
    }
    walk::functions(module).any(|(_, function)| {
        let is_output = |base| function.expressions[base] == Expression::GlobalVariable(output.handle);
        function.expressions.iter().any(|(_, expression)| match *expression {
            Expression::AccessIndex { base, index } => is_output(base) && index == element,
            Expression::Access { base, index } if is_output(base) => match function.expressions[index] {
                Expression::Constant(constant) => {
                    is_number(&module.global_expressions[module.constants[constant].init], element)
                }
                ref literal @ Expression::Literal(_) => is_number(literal, element),
                // An index that is only known at run time is taken to reach the targets that every device has.
                _ => element < 4,
            },
            _ => false,
        })
    })
}

fn is_number(expression: &Expression, number: u32) -> bool {
    [Literal::U32(number), Literal::I32(number.cast_signed())].map(Expression::Literal).contains(expression)
}
