//! Says what the author wrote for a value of the IR: its type, its name and where it is.

use naga::valid::FunctionInfo;
use naga::{Expression, Module, TypeInner};

use crate::base::diagnostic::Span;
use crate::shader::SourceMap;
use crate::shader::instrument::SEEN_PREFIX;
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::locate;
use crate::shader::names::RESERVED_PREFIX;

/// What is known of the author's own expressions in one function.
pub struct Places<'a> {
    pub info: &'a FunctionInfo,
    pub map: &'a SourceMap,
}

impl Places<'_> {
    pub fn span(&self, span: naga::Span) -> Option<Span> {
        // The store that zeroes an `out` parameter sits on its function's brace.
        locate(self.map, span).filter(|span| span.text() != "{")
    }

    pub fn is_pointer(&self, module: &Module, value: Value) -> bool {
        self.info[value].ty.inner_with(&module.types).pointer_space().is_some()
    }

    /// The type of `value`, or of what it points at.
    pub fn type_of(&self, module: &Module, value: Value) -> TypeInner {
        let ty = self.info[value].ty.inner_with(&module.types);
        match ty.pointer_base_type() {
            Some(pointee) => pointee.inner_with(&module.types).clone(),
            None => ty.clone(),
        }
    }

    /// For a pointer to a vector's component, the pointer to the vector.
    pub fn enclosing_vector(&self, builder: &FunctionBuilder, pointer: Value) -> Option<Value> {
        let (Expression::Access { base, .. } | Expression::AccessIndex { base, .. }) =
            builder.function.expressions[pointer]
        else {
            return None;
        };
        matches!(self.type_of(builder.module, base), TypeInner::Vector { .. }).then_some(base)
    }

    /// What the author calls `place`. A compiler's or the host's own variable has no name.
    pub fn name(&self, builder: &FunctionBuilder, place: Value) -> Option<String> {
        let function = &builder.function;
        let variable_name = match function.expressions[place] {
            Expression::LocalVariable(local) => &function.local_variables[local].name,
            Expression::GlobalVariable(global) => &builder.module.global_variables[global].name,
            Expression::FunctionArgument(index) => &function.arguments[index as usize].name,
            Expression::AccessIndex { base, index } => {
                let whole = self.name(builder, base)?;
                return Some(match self.type_of(builder.module, base) {
                    TypeInner::Struct { members, .. } => format!("{whole}.{}", members[index as usize].name.as_ref()?),
                    _ => format!("{whole}[{index}]"),
                });
            }
            Expression::Access { base, .. } => return Some(format!("{}[]", self.name(builder, base)?)),
            _ => return None,
        };
        let name = variable_name.as_deref()?;
        let name = name.strip_prefix(SEEN_PREFIX).unwrap_or(name);
        (!name.starts_with(RESERVED_PREFIX)).then(|| name.into())
    }
}
