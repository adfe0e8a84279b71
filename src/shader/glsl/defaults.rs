//! glslang initialises globals at the top of `main`, which would overwrite the value that a uniform is given.
//!
//! So each uniform's default is moved into its variable's declaration, where WGSL has it.

use naga::{Expression, GlobalVariable, Handle, Module, Statement};

use crate::base::diagnostic::Diagnostic;
use crate::shader::ir::{HostVariable, Role};

pub fn hoist(module: &mut Module, variables: &[HostVariable]) -> Result<(), Diagnostic> {
    for variable in variables.iter().filter(|variable| variable.role == Role::Uniform && variable.initialised) {
        if let Some(global) = variable.find(module)
            && let Some(default) = take_constant_store(module, global)
        {
            module.global_variables[global].init = Some(default);
        } else {
            return Err(Diagnostic::error("a uniform's default must be a constant").at(variable.span.clone()));
        }
    }
    Ok(())
}

/// Removes the first store to `global` from `main` and returns its value, if that is a constant.
fn take_constant_store(module: &mut Module, global: Handle<GlobalVariable>) -> Option<Handle<Expression>> {
    let (_, main) = module.functions.iter_mut().find(|(_, function)| function.name.as_deref() == Some("main"))?;
    for index in 0..main.body.len() {
        if let Statement::Store { pointer, value } = main.body[index]
            && main.expressions[pointer] == Expression::GlobalVariable(global)
        {
            let Expression::Constant(constant) = main.expressions[value] else { return None };
            main.body.cull(index..=index);
            return Some(module.constants[constant].init);
        }
    }
    None
}
