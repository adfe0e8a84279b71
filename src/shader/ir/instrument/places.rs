//! Says what the author wrote for a value of the IR: its type, its name and where it is.

use naga::BinaryOperator::{Add, Multiply};
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{AddressSpace, Expression, GlobalVariable, Module, Scalar, StorageAccess, TypeInner};

use crate::base::diagnostic::Span;
use crate::shader::SourceMap;
use crate::shader::instrument::SEEN_PREFIX;
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::walk::{self, FunctionId};
use crate::shader::ir::{locate, resources};
use crate::shader::names::RESERVED_PREFIX;

/// A value with more scalars and vectors than this is seen through the stores to its parts.
pub const MOST_LEAVES: usize = 16;

/// What is known of the author's own expressions in one function.
pub struct Places<'a> {
    info: &'a FunctionInfo,
    map: &'a SourceMap,
}

impl<'a> Places<'a> {
    pub fn of(info: &'a ModuleInfo, map: &'a SourceMap, function: FunctionId) -> Self {
        let info = match function {
            FunctionId::Ordinary(handle) => &info[handle],
            FunctionId::EntryPoint => info.get_entry_point(0),
        };
        Self { info, map }
    }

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
        let is_vector = matches!(self.type_of(builder.module, base), TypeInner::Vector { .. });
        (is_vector && can_be_read(builder, base)).then_some(base)
    }

    /// For a place in a buffer, a texture or a workgroup's variable, the name that the whole of that goes by.
    pub fn shared_name(&self, builder: &FunctionBuilder, place: Value) -> Option<String> {
        let global = root_global(builder, place)?;
        let is_shared =
            matches!(global.space, AddressSpace::Storage { .. } | AddressSpace::Handle | AddressSpace::WorkGroup);
        is_shared.then(|| resources::resource_name(builder.module, global).into())
    }

    /// Computes how many bytes into its variable `pointer` points.
    pub fn address(&self, builder: &mut FunctionBuilder, pointer: Value) -> Value {
        match builder.function.expressions[pointer] {
            Expression::AccessIndex { base, index } => {
                let start = self.address(builder, base);
                let offset = offset_of_part(&self.type_of(builder.module, base), index);
                builder.binary_uint(start, Add, offset)
            }
            Expression::Access { base, index } => {
                let start = self.address(builder, base);
                let stride = offset_of_part(&self.type_of(builder.module, base), 1);
                let index = builder.convert(index, Scalar::U32);
                let offset = builder.binary_uint(index, Multiply, stride);
                builder.binary(start, Add, offset)
            }
            _ => builder.uint(0),
        }
    }

    /// What the author calls `place`. A compiler's or the host's own variable has no name.
    pub fn name(&self, builder: &FunctionBuilder, place: Value) -> Option<String> {
        let function = &builder.function;
        let variable_name = match function.expressions[place] {
            Expression::LocalVariable(local) => &function.local_variables[local].name,
            Expression::GlobalVariable(global) => &builder.module.global_variables[global].name,
            Expression::FunctionArgument(index) => &function.arguments[index as usize].name,
            Expression::AccessIndex { base, index } => {
                let TypeInner::Struct { members, .. } = self.type_of(builder.module, base) else {
                    return Some(format!("{}[{index}]", self.name(builder, base)?));
                };
                let member = members[index as usize].name.as_ref()?;
                if is_nameless_block(builder, base) {
                    return Some(member.clone());
                }
                return Some(format!("{}.{member}", self.name(builder, base)?));
            }
            Expression::Access { base, .. } => return Some(format!("{}[]", self.name(builder, base)?)),
            _ => return None,
        };
        let name = variable_name.as_deref()?;
        let name = name.strip_prefix(SEEN_PREFIX).unwrap_or(name);
        (!name.starts_with(RESERVED_PREFIX)).then(|| name.into())
    }
}

fn root_global<'b>(builder: &'b FunctionBuilder, place: Value) -> Option<&'b GlobalVariable> {
    match builder.function.expressions[walk::root_pointer(&builder.function, place)] {
        Expression::GlobalVariable(global) => Some(&builder.module.global_variables[global]),
        _ => None,
    }
}

/// GLSL's `writeonly` buffers cannot be.
fn can_be_read(builder: &FunctionBuilder, pointer: Value) -> bool {
    root_global(builder, pointer).is_none_or(|global| global.space.access().contains(StorageAccess::LOAD))
}

/// In GLSL the members of such a block, `gl_Position` among them, are named by themselves.
fn is_nameless_block(builder: &FunctionBuilder, place: Value) -> bool {
    let Expression::GlobalVariable(global) = builder.function.expressions[place] else { return false };
    builder.module.global_variables[global].name.as_deref().is_none_or(str::is_empty)
}

/// Returns how many bytes into a value of type `ty` its part `index` starts.
fn offset_of_part(ty: &TypeInner, index: u32) -> u32 {
    match *ty {
        TypeInner::Struct { ref members, .. } => members[index as usize].offset,
        TypeInner::Array { stride, .. } => index * stride,
        TypeInner::Matrix { rows, scalar, .. } => index * (rows as u32).next_power_of_two() * u32::from(scalar.width),
        TypeInner::Vector { scalar, .. } => index * u32::from(scalar.width),
        _ => 0,
    }
}

/// As [`offset_of_part`], for the leaf that `path` leads to.
pub fn offset_of_leaf(module: &Module, ty: &TypeInner, path: &[u32]) -> u32 {
    let [index, rest @ ..] = path else { return 0 };
    let inside = match *ty {
        TypeInner::Struct { ref members, .. } => {
            offset_of_leaf(module, &module.types[members[*index as usize].ty].inner, rest)
        }
        TypeInner::Array { base, .. } => offset_of_leaf(module, &module.types[base].inner, rest),
        _ => 0,
    };
    offset_of_part(ty, *index) + inside
}
