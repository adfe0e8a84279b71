//! One stage on its way from a front end to a driver.

use naga::valid::ModuleInfo;
use naga::{Expression, GlobalVariable, Handle, Module, Type};

use super::guard::LoopBudget;
use super::instrument::Harness;
use super::interface::Interface;
use super::validation::validate;
use super::{
    HostVariable, MAIN_GROUP, Parsed, Role, entry, guard, limits, locate, non_finite, resources, walk, workarounds,
};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::shader::{Binding, Options, SourceMap, Stage};

/// A [`HostVariable`] that has been found in its module.
pub struct HostGlobal {
    pub variable: HostVariable,
    pub handle: Handle<GlobalVariable>,
    pub ty: Handle<Type>,
    /// Whether any code that runs reads or writes it.
    pub is_used: bool,
}

/// A stage that is valid as the author wrote it.
pub struct CheckedStage {
    pub module: Module,
    pub map: SourceMap,
    /// The validator's findings, which know nothing of what later passes add.
    pub info: ModuleInfo,
    pub globals: Vec<HostGlobal>,
    /// Only a stage that is instrumented for the debugger has one.
    pub harness: Option<Harness>,
}

impl CheckedStage {
    pub fn new(Parsed { mut module, map, variables }: Parsed) -> Result<Self, Diagnostic> {
        workarounds::endless_loops::complete_returns(&mut module);
        workarounds::pointers::specialise(&mut module, &map)?;
        resources::assign_bindings(&mut module, MAIN_GROUP);
        let info = validate(&module, &map)?;
        limits::check(&module, &map)?;
        resources::check_workgroup_memory(&module, &info, &map)?;

        let mut globals = Vec::new();
        for variable in variables {
            let Some(handle) = variable.find(&module) else { continue };
            let ty = module.global_variables[handle].ty;
            let is_used = !info.get_entry_point(0)[handle].is_empty();
            globals.push(HostGlobal { variable, handle, ty, is_used });
        }
        Ok(Self { module, map, info, globals, harness: None })
    }

    pub fn entry_point(&self) -> &naga::EntryPoint {
        &self.module.entry_points[0]
    }

    /// The variables of this role that running code reads or writes.
    pub fn used(&self, role: Role) -> impl Iterator<Item = &HostGlobal> {
        self.globals.iter().filter(move |global| global.is_used && global.variable.role == role)
    }

    /// Where the author names an argument of the entry point.
    pub fn argument_span(&self, index: usize) -> Option<Span> {
        let expressions = &self.entry_point().function.expressions;
        let argument = expressions.fetch_if(|it| *it == Expression::FunctionArgument(index as u32))?;
        locate(&self.map, expressions.get_span(argument))
    }

    /// Where the author first reads `global`, which serves for a variable that has no declaration.
    pub fn first_use(&self, global: Handle<GlobalVariable>) -> Option<Span> {
        for (_, function) in walk::functions(&self.module) {
            for (value, expression) in function.expressions.iter() {
                if let Expression::Load { pointer } = *expression
                    && function.expressions[walk::root_pointer(function, pointer)] == Expression::GlobalVariable(global)
                {
                    return locate(&self.map, function.expressions.get_span(value));
                }
            }
        }
        None
    }

    /// Guards the loops, writes the real entry point, and puts the resources in bind group `group`.
    pub fn finish(mut self, interface: &Interface, group: u32, options: &Options) -> Result<Stage, Diagnostic> {
        resources::make_unwritten_buffers_read_only(&mut self.module, &self.info);
        workarounds::pass_whole_variables(&mut self.module);
        let fed: Vec<_> = self.globals.iter().map(|global| global.handle).collect();
        let guarded = guard::apply(&mut self.module, &self.map, &fed, LoopBudget::new(options.loop_budget));
        non_finite::test_by_bits(&mut self.module);
        resources::textures::adapt(&mut self.module);
        let uniforms = entry::wrap(&mut self, interface, guarded.guard, options)?;
        let Sealed { info, bindings } = seal(&mut self.module, &self.map, group)?;
        Ok(Stage {
            module: self.module,
            info,
            map: self.map,
            uniforms,
            bindings,
            loops: guarded.loops,
            numbers: Vec::new(),
            most_work: guarded.most_work,
        })
    }
}

/// What is known of a module that no pass will change again.
pub struct Sealed {
    pub info: ModuleInfo,
    pub bindings: Vec<Binding>,
}

/// Drops what is unused, numbers the resources that are left, and validates the result.
pub fn seal(module: &mut Module, map: &SourceMap, group: u32) -> Result<Sealed, Diagnostic> {
    naga::compact::compact(module, naga::compact::KeepUnused::No);
    resources::assign_bindings(module, group);
    let info = validate(module, map)?;
    let bindings = resources::reflect(module, &info, map)?;
    Ok(Sealed { info, bindings })
}
