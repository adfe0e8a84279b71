//! Follows values through a module's variables, arguments and results, in whatever order its statements run.

use std::collections::HashMap;

use naga::{Expression, Function, GlobalVariable, Handle, LocalVariable, Module, Statement};

use super::builder::Value;
use super::walk::{self, FunctionId};

/// Something that holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    Expression(FunctionId, Value),
    Local(FunctionId, Handle<LocalVariable>),
    Global(Handle<GlobalVariable>),
    Argument(FunctionId, usize),
    Result(FunctionId),
}

impl Holder {
    /// What `value` stands for. `function` is the one that `id` names.
    pub fn of(id: FunctionId, function: &Function, value: Value) -> Self {
        match function.expressions[value] {
            Expression::LocalVariable(local) => Self::Local(id, local),
            Expression::GlobalVariable(global) => Self::Global(global),
            Expression::FunctionArgument(index) => Self::Argument(id, index as usize),
            Expression::CallResult(callee) => Self::Result(FunctionId::Ordinary(callee)),
            _ => Self::Expression(id, value),
        }
    }

    pub fn is_variable(self) -> bool {
        matches!(self, Self::Global(_) | Self::Local(..))
    }

    /// What a store through `pointer` writes to. A store to any part of a variable counts for the whole.
    pub fn written_through(id: FunctionId, function: &Function, pointer: Value) -> Self {
        Self::of(id, function, walk::root_pointer(function, pointer))
    }
}

/// Where each holder of a module can get its value from.
#[derive(Default)]
pub struct Flows {
    sources: HashMap<Holder, Vec<Holder>>,
}

impl Flows {
    pub fn of(module: &Module) -> Self {
        let mut flows = Self::default();
        for (id, function) in walk::functions(module) {
            flows.add_function(module, id, function);
        }
        flows
    }

    /// Lists what gives `holder` its value. A global's initialiser is not among them.
    pub fn sources(&self, holder: Holder) -> &[Holder] {
        self.sources.get(&holder).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, from: Holder, to: Holder) {
        self.sources.entry(to).or_default().push(from);
    }

    fn add_function(&mut self, module: &Module, id: FunctionId, function: &Function) {
        let holder = |value| Holder::of(id, function, value);
        for (value, expression) in function.expressions.iter() {
            for operand in walk::operands(expression) {
                self.add(holder(operand), holder(value));
            }
        }
        for (local, variable) in function.local_variables.iter() {
            if let Some(init) = variable.init {
                self.add(holder(init), Holder::Local(id, local));
            }
        }
        for statement in walk::statements(&function.body) {
            match *statement {
                Statement::Store { pointer, value } => {
                    self.add(holder(value), Holder::written_through(id, function, pointer));
                }
                Statement::Return { value: Some(value) } => self.add(holder(value), Holder::Result(id)),
                Statement::Call { function: callee, ref arguments, .. } => {
                    for (index, argument) in arguments.iter().enumerate() {
                        let parameter = Holder::Argument(FunctionId::Ordinary(callee), index);
                        self.add(holder(*argument), parameter);
                        // What the callee stores through a pointer comes back to the caller's variable.
                        let ty = module.functions[callee].arguments[index].ty;
                        if module.types[ty].inner.pointer_space().is_some() {
                            self.add(parameter, Holder::written_through(id, function, *argument));
                        }
                    }
                }
                _ => {}
            }
        }
    }
}
