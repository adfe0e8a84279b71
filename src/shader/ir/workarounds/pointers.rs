//! naga refuses a parameter that points into a buffer or workgroup memory, and so do most drivers.
//!
//! Such a function is copied for each place that it is called on. A copy names the variable itself, and takes only the
//! indices that are not known until it runs.

use std::collections::HashMap;

use naga::{
    AddressSpace, Arena, Expression, Function, FunctionArgument, GlobalVariable, Handle, Module, Range, Scalar, Span,
    Statement, TypeInner,
};

use crate::base::diagnostic::Diagnostic;
use crate::shader::SourceMap;
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::{locate, walk};

/// A function with several pointers can have a copy for every mix of places.
const MOST_COPIES: usize = 20_000;

/// What a pointer points at, as far as the code says.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Pointee {
    global: Handle<GlobalVariable>,
    /// A step is `None` where its index is worked out at run time.
    path: Vec<Option<u32>>,
}

/// A function, with the pointee of each parameter that has to go.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    function: Handle<Function>,
    pointees: Vec<Option<Pointee>>,
}

/// Fills a module's functions again, from those that it had.
struct Specialiser<'a> {
    originals: &'a Arena<Function>,
    map: &'a SourceMap,
    copies: HashMap<Variant, Handle<Function>>,
    /// Copying goes on after a fault, and its result is thrown away.
    fault: Option<Diagnostic>,
}

/// This must come before validation.
pub fn specialise(module: &mut Module, map: &SourceMap) -> Result<(), Diagnostic> {
    let takes_pointer = |module: &Module, function: &Function| {
        function.arguments.iter().any(|parameter| refused_space(module, parameter).is_some())
    };
    if !module.functions.iter().any(|(_, function)| takes_pointer(module, function)) {
        return Ok(());
    }
    let originals = module.functions.take();
    let mut specialiser = Specialiser { originals: &originals, map, copies: HashMap::new(), fault: None };
    for (handle, function) in originals.iter() {
        if !takes_pointer(module, function) {
            specialiser.variant(module, Variant { function: handle, pointees: vec![None; function.arguments.len()] });
        }
    }
    let entry = std::mem::take(&mut module.entry_points[0].function);
    module.entry_points[0].function = specialiser.copy(module, &entry, &vec![None; entry.arguments.len()]);
    specialiser.fault.map_or(Ok(()), Err)
}

fn refused_space(module: &Module, parameter: &FunctionArgument) -> Option<AddressSpace> {
    match module.types[parameter.ty].inner {
        TypeInner::Pointer { space: space @ (AddressSpace::Storage { .. } | AddressSpace::WorkGroup), .. } => {
            Some(space)
        }
        _ => None,
    }
}

impl Specialiser<'_> {
    /// A copy is added after those that it calls, as naga requires.
    fn variant(&mut self, module: &mut Module, variant: Variant) -> Handle<Function> {
        if let Some(copy) = self.copies.get(&variant) {
            return *copy;
        }
        let originals = self.originals;
        let copy = self.copy(module, &originals[variant.function], &variant.pointees);
        let handle = module.functions.append(copy, originals.get_span(variant.function));
        self.copies.insert(variant, handle);
        handle
    }

    fn copy(&mut self, module: &mut Module, original: &Function, pointees: &[Option<Pointee>]) -> Function {
        let mut builder = FunctionBuilder::new(module);
        let values = copy_expressions(&mut builder, original, pointees);
        let mut prologue = std::mem::replace(&mut builder.function.body, original.body.clone());
        walk::rewrite_statements(&mut builder, &mut |builder, mut statement, span| {
            for value in walk::statement_values(&mut statement) {
                *value = values[value.index()];
            }
            if let Statement::Emit(range) = &mut statement {
                let Some((first, last)) = range.first_and_last() else { return };
                *range = Range::new_from_bounds(values[first.index()], values[last.index()]);
            }
            self.redirect(builder, &mut statement, span);
            builder.push_at(statement, span);
        });
        prologue.append(&mut builder.function.body);

        let mut local_variables = original.local_variables.clone();
        for (_, local) in local_variables.iter_mut() {
            local.init = local.init.map(|init| values[init.index()]);
        }
        let names = original.named_expressions.iter().map(|(value, name)| (values[value.index()], name.clone()));
        Function {
            name: original.name.clone(),
            result: original.result.clone(),
            diagnostic_filter_leaf: original.diagnostic_filter_leaf,
            named_expressions: names.collect(),
            local_variables,
            body: prologue,
            ..builder.function
        }
    }

    /// Has a call go to the copy for its pointers, and pass their indices in their place.
    fn redirect(&mut self, builder: &mut FunctionBuilder, statement: &mut Statement, span: Span) {
        let Statement::Call { function, arguments, result } = statement else { return };
        let parameters = &self.originals[*function].arguments;
        if arguments.len() != parameters.len() {
            return self.refuse(span, format!("this function takes {} arguments", parameters.len()));
        }
        let mut pointees = Vec::new();
        for (argument, parameter) in std::mem::take(arguments).into_iter().zip(parameters) {
            let Some(space) = refused_space(builder.module, parameter) else {
                arguments.push(argument);
                pointees.push(None);
                continue;
            };
            match follow(builder, argument, arguments) {
                Some(pointee) if builder.module.global_variables[pointee.global].space == space => {
                    pointees.push(Some(pointee));
                }
                _ => {
                    let name = parameter.name.as_deref().unwrap_or_default();
                    return self
                        .refuse(span, format!("`{name}` needs a pointer with its own address space and access"));
                }
            }
        }
        if self.copies.len() > MOST_COPIES {
            return self.refuse(span, format!("functions are called on more than {MOST_COPIES} different pointers"));
        }
        *function = self.variant(builder.module, Variant { function: *function, pointees });
        if let Some(result) = result {
            builder.function.expressions[*result] = Expression::CallResult(*function);
        }
    }

    fn refuse(&mut self, span: Span, message: String) {
        self.fault.get_or_insert(Diagnostic::error(message).at(locate(self.map, span)));
    }
}

/// Gives the new function its parameters and expressions, and returns the new value for each old one.
///
/// The old ones keep their order, so that what one `Emit` evaluates stays together.
fn copy_expressions(builder: &mut FunctionBuilder, original: &Function, pointees: &[Option<Pointee>]) -> Vec<Value> {
    let mut arguments = Vec::new();
    for (index, (parameter, pointee)) in (0..).zip(original.arguments.iter().zip(pointees)) {
        let old = original.expressions.fetch_if(|expression| *expression == Expression::FunctionArgument(index));
        let span = old.map(|old| original.expressions.get_span(old)).unwrap_or_default();
        arguments.push(match pointee {
            Some(pointee) => point_at(builder, pointee),
            None => add_parameter(builder, parameter.clone(), span),
        });
    }
    let mut values: Vec<Value> = Vec::new();
    for (old, expression) in original.expressions.iter() {
        if let Expression::FunctionArgument(index) = *expression {
            values.push(arguments[index as usize]);
            continue;
        }
        let mut expression = expression.clone();
        for operand in walk::operands_mut(&mut expression) {
            *operand = values[operand.index()];
        }
        values.push(builder.function.expressions.append(expression, original.expressions.get_span(old)));
    }
    values
}

fn add_parameter(builder: &mut FunctionBuilder, parameter: FunctionArgument, span: Span) -> Value {
    let index = builder.function.arguments.len() as u32;
    builder.function.arguments.push(parameter);
    builder.function.expressions.append(Expression::FunctionArgument(index), span)
}

/// Makes a pointer to `pointee`, with a new parameter for each index that is not known.
fn point_at(builder: &mut FunctionBuilder, pointee: &Pointee) -> Value {
    let mut base = builder.add(Expression::GlobalVariable(pointee.global));
    for step in &pointee.path {
        base = match *step {
            Some(index) => builder.part(base, index),
            None => {
                let ty = builder.vector_type(Scalar::U32, 1);
                let index = add_parameter(builder, FunctionArgument { name: None, ty, binding: None }, Span::UNDEFINED);
                builder.add(Expression::Access { base, index })
            }
        };
    }
    base
}

/// Says what `pointer` points at, and adds the indices that are not known to `indices`.
fn follow(builder: &mut FunctionBuilder, pointer: Value, indices: &mut Vec<Value>) -> Option<Pointee> {
    match builder.function.expressions[pointer] {
        Expression::GlobalVariable(global) => Some(Pointee { global, path: Vec::new() }),
        Expression::AccessIndex { base, index } => {
            let mut pointee = follow(builder, base, indices)?;
            pointee.path.push(Some(index));
            Some(pointee)
        }
        Expression::Access { base, index } => {
            let mut pointee = follow(builder, base, indices)?;
            pointee.path.push(None);
            indices.push(builder.convert(index, Scalar::U32));
            Some(pointee)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use crate::shader::ir::testing::{compile_wgsl, parse_wgsl};

    #[test]
    fn naga_still_refuses_a_parameter_that_points_into_a_buffer() {
        let text = "@group(0) @binding(0) var<storage> cells: array<vec2f, 4>;
            fn sum(p: ptr<storage, vec2f>) -> f32 { return p.x + p.y; }
            @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
                return vec4f(sum(&cells[0]), sum(&cells[i32(at.x)]), sum(&cells[u32(at.y)]), 1);
            }";
        let validated = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&parse_wgsl(text));
        assert!(validated.is_err(), "naga no longer needs `specialise`");
        let module = compile_wgsl(text).main.module;
        let copies = module.functions.iter().filter(|(_, function)| function.name.as_deref() == Some("sum"));
        assert_eq!(Vec::from_iter(copies.map(|(_, function)| function.arguments.len())), [0, 1]);
    }
}
