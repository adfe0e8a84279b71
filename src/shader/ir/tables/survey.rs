//! Finds the constants and the variables that hold one table whenever they are read.

use std::collections::{HashMap, HashSet};

use naga::{AddressSpace, Block, Expression, Function, Module, Statement};

use super::contents::Table;
use crate::shader::ir::builder::Value;
use crate::shader::ir::constants::is_constant;
use crate::shader::ir::flows::Holder;
use crate::shader::ir::walk::{self, FunctionId};

/// What the code does to a variable.
enum Writes {
    /// One statement stores a whole table in it.
    OneTable(Table),
    Other,
}

/// A survey is what has been seen of a module's functions so far.
struct Survey<'m> {
    module: &'m Module,
    writes: HashMap<Holder, Writes>,
    /// Each function may read these variables before it has stored a table in them.
    early_reads: HashMap<FunctionId, HashSet<Holder>>,
    /// These are indexed by a number that is worked out at run time. The first that was met comes first.
    indexed: Vec<(Holder, FunctionId, Value)>,
    is_indexed: HashSet<Holder>,
}

/// Lists the tables that are indexed at run time, in an order that the module alone decides.
pub fn find_tables(module: &Module) -> Vec<(Holder, Table)> {
    let mut survey = Survey {
        module,
        writes: HashMap::new(),
        early_reads: HashMap::new(),
        indexed: Vec::new(),
        is_indexed: HashSet::new(),
    };
    for (id, function) in walk::functions(module) {
        survey.early_reads.insert(id, HashSet::new());
        survey.visit_block(id, function, &function.body, &mut Vec::new());
    }
    let functions: HashMap<FunctionId, &Function> = walk::functions(module).collect();
    let with_table = |&(holder, id, value)| Some((holder, survey.table_in(holder, functions[&id], value)?));
    survey.indexed.iter().filter_map(with_table).collect()
}

impl Survey<'_> {
    /// `filled` lists the variables that surely hold their tables where `block` begins.
    fn visit_block(&mut self, id: FunctionId, function: &Function, block: &Block, filled: &mut Vec<Holder>) {
        let filled_before = filled.len();
        let variable_of = |pointer| Holder::written_through(id, function, pointer);
        for statement in block {
            match *statement {
                Statement::Emit(ref values) => {
                    for value in values.clone() {
                        self.visit_expression(id, function, value, filled);
                    }
                }
                Statement::Store { pointer, value } => {
                    let variable = variable_of(pointer);
                    let is_first_and_whole =
                        variable == Holder::of(id, function, pointer) && !self.writes.contains_key(&variable);
                    if is_first_and_whole && let Some(table) = self.constant_table(function, value) {
                        filled.push(variable);
                        self.writes.insert(variable, Writes::OneTable(table));
                    } else {
                        self.writes.insert(variable, Writes::Other);
                    }
                }
                Statement::Call { function: callee, ref arguments, .. } => {
                    // The callee could write through a pointer.
                    self.writes.extend(arguments.iter().map(|argument| (variable_of(*argument), Writes::Other)));
                    let early_reads = self.early_reads[&FunctionId::Ordinary(callee)].clone();
                    for global in early_reads.into_iter().filter(|read| matches!(read, Holder::Global(_))) {
                        self.note_read(id, global, filled);
                    }
                }
                _ => {
                    for inner in walk::blocks_in(statement) {
                        self.visit_block(id, function, inner, filled);
                    }
                }
            }
        }
        filled.truncate(filled_before);
    }

    fn visit_expression(&mut self, id: FunctionId, function: &Function, value: Value, filled: &[Holder]) {
        match function.expressions[value] {
            Expression::Load { pointer } => {
                self.note_read(id, Holder::written_through(id, function, pointer), filled);
            }
            Expression::Access { base, .. } => {
                let holder = Holder::of(id, function, base);
                if self.is_indexed.insert(holder) {
                    self.indexed.push((holder, id, base));
                }
            }
            _ => {}
        }
    }

    fn note_read(&mut self, id: FunctionId, variable: Holder, filled: &[Holder]) {
        if variable.is_variable() && !filled.contains(&variable) {
            self.early_reads.entry(id).or_default().insert(variable);
        }
    }

    fn constant_table(&self, function: &Function, value: Value) -> Option<Table> {
        if !is_constant(function, value) {
            return None;
        }
        Table::of(self.module, &function.expressions, value)
    }

    /// `value` is how `function` names `holder`.
    fn table_in(&self, holder: Holder, function: &Function, value: Value) -> Option<Table> {
        let module = self.module;
        let (outermost, first_table) = match holder {
            Holder::Global(global) if module.global_variables[global].space == AddressSpace::Private => {
                let init = module.global_variables[global].init;
                (FunctionId::EntryPoint, init.and_then(|init| Table::of(module, &module.global_expressions, init)))
            }
            Holder::Global(_) => return None,
            Holder::Local(id, local) => {
                (id, function.local_variables[local].init.and_then(|init| self.constant_table(function, init)))
            }
            Holder::Expression(..) => return self.constant_table(function, value),
            Holder::Argument(..) | Holder::Result(_) => return None,
        };
        match self.writes.get(&holder) {
            None => first_table,
            Some(Writes::OneTable(table)) if !self.early_reads[&outermost].contains(&holder) => Some(table.clone()),
            Some(_) => None,
        }
    }
}
