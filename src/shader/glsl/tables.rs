//! glslang copies a constant array into a variable each time that it is indexed. Drivers then compile that copy at
//! every call, which for a font or a mesh can take a minute. One shared variable for each array does instead.

use std::collections::HashMap;

use naga::{AddressSpace, Block, Expression, Module, Statement};

use crate::shader::ir::walk;

/// Such a copy is given this name, which no variable of the author's can have.
pub const COPY: &str = "indexed copy";

pub fn share(module: &mut Module) {
    let mut tables = HashMap::new();
    walk::rewrite_functions(module, |body, _| {
        let mut block = std::mem::take(&mut body.function.body);
        walk::each_statement(&mut block, &mut |statement, _| {
            if let Statement::Store { pointer, value } = *statement
                && let Expression::LocalVariable(copy) = body.function.expressions[pointer]
                && let Expression::Constant(constant) = body.function.expressions[value]
                && body.function.local_variables[copy].name.as_deref() == Some(COPY)
            {
                let table = *tables.entry(constant).or_insert_with(|| {
                    let naga::Constant { ty, init, .. } = body.module.constants[constant];
                    let table = body.add_global("wetpaint_table", AddressSpace::Private, ty);
                    body.module.global_variables[table].init = Some(init);
                    table
                });
                body.function.expressions[pointer] = Expression::GlobalVariable(table);
                // Nothing uses the copy now, but it would still be filled with zeros.
                body.function.local_variables[copy].ty = body.vector_type(naga::Scalar::U32, 1);
                *statement = Statement::Block(Block::new());
            }
        });
        body.function.body = block;
        // A trace shows only the variables that have names.
        for (_, local) in body.function.local_variables.iter_mut() {
            if local.name.as_deref() == Some(COPY) {
                local.name = None;
            }
        }
    });
}
