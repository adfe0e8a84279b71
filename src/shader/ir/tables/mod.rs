//! Moves large tables that are never written out of a stage's code, and into a buffer.
//!
//! A driver may fill a variable with such a table for every pixel, and take minutes to compile that. Only a driver gets
//! the changed module. A translation or a published page keeps its tables in the code, so that it stands alone.

mod contents;
mod survey;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use naga::{
    AddressSpace, Expression, GlobalVariable, Handle, MathFunction, Module, Scalar, ScalarKind, Statement,
    StorageAccess, StructMember, TypeInner,
};

use super::builder::{FunctionBuilder, Value};
use super::flows::Holder;
use super::replace::replace_expressions;
use super::walk::{self, FunctionId};
use super::{resources, validate};
use crate::shader::Stage;
use contents::Table;

/// Each table starts at a multiple of this, which suits every type.
const ALIGNMENT_BYTES: usize = 16;

/// A module that reads its tables from a buffer, whose binding follows all of the stage's own.
pub struct BufferedTables {
    pub module: Module,
    pub bytes: Vec<u8>,
}

/// Where a table is in the buffer.
#[derive(Clone, Copy)]
struct Member {
    index: u32,
    length: u32,
    holds_bools: bool,
}

impl Member {
    /// Reads the part of the table that `pointer` points at.
    fn load(self, builder: &mut FunctionBuilder, pointer: Value) -> Value {
        let stored = builder.add(Expression::Load { pointer });
        if self.holds_bools { builder.convert(stored, Scalar::BOOL) } else { stored }
    }
}

/// Returns `None` if the stage has no table that is worth moving. Its resources are in bind group `group`.
pub fn move_to_buffer(stage: &Stage, group: u32) -> Option<BufferedTables> {
    let found = survey::find_tables(&stage.module);
    if found.is_empty() {
        return None;
    }
    let mut distinct: Vec<&Table> = Vec::new();
    let mut members = HashMap::new();
    for (holder, table) in &found {
        let index = distinct.iter().position(|known| *known == table).unwrap_or(distinct.len());
        if index == distinct.len() {
            distinct.push(table);
        }
        members.insert(*holder, Member { index: index as u32, length: table.length, holds_bools: table.holds_bools });
    }

    let mut module = stage.module.clone();
    let (buffer, bytes) = add_buffer(&mut module, &distinct);
    walk::rewrite_functions(&mut module, |builder, id| {
        drop_variables(builder, id, &members);
        redirect_reads(builder, id, buffer, &members);
    });
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    resources::assign_bindings(&mut module, group);
    // A table may be of a type that a buffer cannot hold, and the stage runs as it is in any case.
    validate(&module, &stage.map).ok()?;
    Some(BufferedTables { module, bytes })
}

/// Declares a struct with a member for each table. Returns its variable and its bytes.
fn add_buffer(module: &mut Module, tables: &[&Table]) -> (Handle<GlobalVariable>, Vec<u8>) {
    let mut builder = FunctionBuilder::new(module);
    let word = builder.vector_type(Scalar::U32, 1);
    let mut bytes = Vec::new();
    let mut members = Vec::new();
    for (index, table) in tables.iter().enumerate() {
        let name = Some(format!("table_{index}"));
        let ty = if table.holds_bools { builder.array_type(word, table.length as usize) } else { table.ty };
        members.push(StructMember { name, ty, binding: None, offset: bytes.len() as u32 });
        bytes.extend(&table.bytes);
        bytes.resize(bytes.len().next_multiple_of(ALIGNMENT_BYTES), 0);
    }
    let ty = builder.add_type(TypeInner::Struct { members, span: bytes.len() as u32 });
    let space = AddressSpace::Storage { access: StorageAccess::LOAD };
    (builder.add_global("wetpaint_tables", space, ty), bytes)
}

/// Takes away what fills the variables that held tables.
fn drop_variables(builder: &mut FunctionBuilder, id: FunctionId, members: &HashMap<Holder, Member>) {
    walk::rewrite_statements(builder, &mut |builder, statement, span| {
        if let Statement::Store { pointer, .. } = statement
            && members.contains_key(&Holder::of(id, &builder.function, pointer))
        {
            return;
        }
        builder.push_at(statement, span);
    });
    // naga keeps a local that nothing uses, and a driver would still fill it with zeros.
    let word = builder.vector_type(Scalar::U32, 1);
    for (handle, local) in builder.function.local_variables.iter_mut() {
        if members.contains_key(&Holder::Local(id, handle)) {
            local.ty = word;
            local.init = None;
        }
    }
    builder.function.named_expressions.clear();
}

fn redirect_reads(
    builder: &mut FunctionBuilder,
    id: FunctionId,
    buffer: Handle<GlobalVariable>,
    members: &HashMap<Holder, Member>,
) {
    let old = builder.function.clone();
    replace_expressions(builder, |builder, value, expression| {
        let (Expression::Access { base, .. }
        | Expression::AccessIndex { base, .. }
        | Expression::Load { pointer: base }) = old.expressions[value]
        else {
            return builder.add(expression);
        };
        let holder = Holder::of(id, &old, base);
        let Some(member) = members.get(&holder) else {
            // A pointer into a table has been redirected already, but what it reads may have to be converted.
            let table = members.get(&Holder::written_through(id, &old, base));
            return match (expression, table) {
                (Expression::Load { pointer }, Some(member)) => member.load(builder, pointer),
                (expression, _) => builder.add(expression),
            };
        };
        let root = builder.add(Expression::GlobalVariable(buffer));
        let table = builder.part(root, member.index);
        let pointer = match expression {
            Expression::Access { index, .. } => element(builder, table, index, member.length),
            Expression::AccessIndex { index, .. } => builder.part(table, index),
            _ => return member.load(builder, table),
        };
        if holder.is_variable() { pointer } else { member.load(builder, pointer) }
    });
}

/// An index past the end reads the last element, as it does of a variable, and not the next table.
fn element(builder: &mut FunctionBuilder, table: Value, index: Value, length: u32) -> Value {
    let unsigned = builder.add(Expression::As { expr: index, kind: ScalarKind::Uint, convert: None });
    let last = builder.uint(length - 1);
    let index = builder.math(MathFunction::Min, unsigned, last);
    builder.add(Expression::Access { base: table, index })
}
