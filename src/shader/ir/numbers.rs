//! Live numbers: a copy of a stage that reads its float constants from a buffer.
//!
//! Each *use* of a constant gets a slot of its own, in the order that the code runs through them. So two versions
//! that differ only in numbers give the same copy, however their compilers merged equal constants.

use std::collections::{BTreeSet, HashMap, HashSet};

use naga::{
    AddressSpace, ArraySize, BinaryOperator, Block, Expression, Function, GlobalVariable, Handle, Literal,
    MathFunction, Module, Scalar, Statement, Type, TypeInner,
};

use super::body::{Body, Value, leaves};
use super::{uniforms, walk};

const MAX_SLOTS: u32 = 4096;
/// A larger table would be rebuilt from the buffer at each use.
const MAX_VECTORS: usize = 16;

/// Returns the copy and its buffer's contents, or nothing if the stage uses something that cannot be copied.
/// With `only`, the other slots are left unread and their numbers stay in the code.
pub fn extract(original: &Module, only: Option<&BTreeSet<usize>>) -> Option<(Module, Vec<[f32; 4]>)> {
    let mut module = original.clone();
    let mut body = Body { module: &mut module, function: Function::default() };
    let base = body.vector_type(Scalar::F32, 4);
    let unsized_type =
        body.add_type(TypeInner::Array { base, size: ArraySize::Constant(MAX_SLOTS.try_into().ok()?), stride: 16 });
    let buffer = body.add_global(super::NUMBERS, AddressSpace::Uniform, unsized_type);
    // Read once at the start, because a software driver would fetch from the buffer on each turn of a loop.
    let numbers = body.add_global("wetpaint_numbers_read", AddressSpace::Private, unsized_type);
    let (exponents, mut values, mut is_whole) = (exponents(original), Vec::new(), true);
    walk::rewrite_functions(&mut module, |body, handle| {
        let old = body.function.clone();
        body.function.expressions.clear();
        body.function.named_expressions.clear();
        body.function.body = Block::new();
        if handle.is_none() {
            let all = body.load(buffer, &[]);
            body.store(numbers, &[], all);
        }
        let mut copier = Copier {
            body,
            old: &old,
            handle,
            numbers,
            only,
            exponents: &exponents,
            values: &mut values,
            copies: HashMap::new(),
        };
        is_whole &= copier.function().is_some();
    });
    let size = ArraySize::Constant(
        u32::try_from(values.len()).ok().filter(|slots| is_whole && *slots <= MAX_SLOTS)?.try_into().ok()?,
    );
    module.global_variables[buffer].ty = module
        .types
        .insert(Type { name: None, inner: TypeInner::Array { base, size, stride: 16 } }, Default::default());
    module.global_variables[numbers].ty = module.global_variables[buffer].ty;
    Some((module, values))
}

/// Something that holds a value: an expression or a local of a function, or a global, an argument or a result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Expression(Option<Handle<Function>>, Value),
    Local(Option<Handle<Function>>, usize),
    Global(usize),
    Argument(Option<Handle<Function>>, usize),
    Result(Option<Handle<Function>>),
}

impl Holder {
    fn of(handle: Option<Handle<Function>>, function: &Function, value: Value) -> Self {
        match function.expressions[value] {
            Expression::LocalVariable(local) => Self::Local(handle, local.index()),
            Expression::GlobalVariable(global) => Self::Global(global.index()),
            Expression::FunctionArgument(index) => Self::Argument(handle, index as usize),
            Expression::CallResult(callee) => Self::Result(Some(callee)),
            _ => Self::Expression(handle, value),
        }
    }
}

/// Everything that can flow into an exponent of `pow`. A driver turns `pow(x, 2.0)` into `x * x`, which
/// works for a negative x where the real `pow` does not.
fn exponents(module: &Module) -> HashSet<Holder> {
    let (mut sources, mut waiting) = (HashMap::<Holder, Vec<Holder>>::new(), Vec::new());
    for (handle, function) in module
        .functions
        .iter()
        .map(|(handle, function)| (Some(handle), function))
        .chain([(None, &module.entry_points[0].function)])
    {
        let holder = |value| Holder::of(handle, function, value);
        let mut flows = |to: Holder, from: Value| sources.entry(to).or_default().push(holder(from));
        for (value, expression) in function.expressions.iter() {
            walk::operands(&mut expression.clone())
                .into_iter()
                .flatten()
                .for_each(|operand| flows(holder(value), *operand));
            if let Expression::Math { fun: MathFunction::Pow, arg1: Some(exponent), .. } = expression {
                waiting.push(holder(*exponent));
            }
        }
        function.local_variables.iter().for_each(|(local, variable)| {
            variable.init.into_iter().for_each(|init| flows(Holder::Local(handle, local.index()), init))
        });
        for statement in walk::statements(&function.body) {
            match statement {
                Statement::Store { pointer, value } => flows(holder(root(function, *pointer)), *value),
                Statement::Return { value: Some(value) } => flows(Holder::Result(handle), *value),
                Statement::Call { function, arguments, .. } => arguments
                    .iter()
                    .enumerate()
                    .for_each(|(index, value)| flows(Holder::Argument(Some(*function), index), *value)),
                _ => {}
            }
        }
    }
    let mut reached = HashSet::new();
    while let Some(holder) = waiting.pop() {
        waiting.extend(sources.remove(&holder).into_iter().flatten());
        reached.insert(holder);
    }
    reached
}

fn root(function: &Function, pointer: Value) -> Value {
    match function.expressions[pointer] {
        Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => root(function, base),
        _ => pointer,
    }
}

/// Which values of a constant a driver would treat specially, so that it must stay in the code.
#[derive(Clone, Copy, PartialEq)]
enum Keep {
    None,
    /// `0.0 * x` is 0 even where x is not finite.
    Zero,
    SmallWhole,
}

struct Copier<'a, 'm> {
    body: &'a mut Body<'m>,
    old: &'a Function,
    handle: Option<Handle<Function>>,
    numbers: Handle<GlobalVariable>,
    only: Option<&'a BTreeSet<usize>>,
    exponents: &'a HashSet<Holder>,
    values: &'a mut Vec<[f32; 4]>,
    copies: HashMap<Value, Value>,
}

impl Copier<'_, '_> {
    fn function(&mut self) -> Option<()> {
        for (local, variable) in self.old.local_variables.iter() {
            self.body.function.local_variables[local].init = None;
            if let Some(init) = variable.init {
                let (pointer, value) = (
                    self.body.add(Expression::LocalVariable(local)),
                    self.operand(init, self.keep_in(Holder::Local(self.handle, local.index())))?,
                );
                self.body.push(Statement::Store { pointer, value });
            }
        }
        self.old.body.iter().try_for_each(|statement| self.statement(statement))
    }

    fn keep_in(&self, holder: Holder) -> Keep {
        if self.exponents.contains(&holder) { Keep::SmallWhole } else { Keep::None }
    }

    /// Copies `block`, and then `last` if it is given.
    fn block(&mut self, block: &Block, last: Option<&mut Value>) -> Option<Block> {
        let outer = std::mem::take(&mut self.body.function.body);
        block.iter().try_for_each(|statement| self.statement(statement))?;
        if let Some(last) = last {
            *last = self.operand(*last, Keep::None)?;
        }
        Some(std::mem::replace(&mut self.body.function.body, outer))
    }

    fn statement(&mut self, statement: &Statement) -> Option<()> {
        let copy = match statement {
            Statement::Emit(range) => {
                for value in range.clone().filter(|value| !is_constant(self.old, *value)) {
                    let copy = self.expression(value)?;
                    self.copies.insert(value, copy);
                }
                return Some(());
            }
            Statement::Call { function, arguments, result } => {
                let argument = |(index, value): (usize, &Value)| {
                    self.operand(*value, self.keep_in(Holder::Argument(Some(*function), index)))
                };
                let arguments = arguments.iter().enumerate().map(argument).collect::<Option<_>>()?;
                let copy = self.body.call(*function, arguments);
                self.copies.extend(result.zip(copy));
                return Some(());
            }
            Statement::Store { pointer, value } => {
                let keep = self.keep_in(Holder::of(self.handle, self.old, root(self.old, *pointer)));
                Statement::Store { pointer: self.operand(*pointer, Keep::None)?, value: self.operand(*value, keep)? }
            }
            Statement::Return { value: Some(value) } => {
                Statement::Return { value: Some(self.operand(*value, self.keep_in(Holder::Result(self.handle)))?) }
            }
            Statement::Block(block) => Statement::Block(self.block(block, None)?),
            Statement::If { condition, accept, reject } => Statement::If {
                condition: self.operand(*condition, Keep::None)?,
                accept: self.block(accept, None)?,
                reject: self.block(reject, None)?,
            },
            Statement::Switch { selector, cases } => {
                let selector = self.operand(*selector, Keep::None)?;
                let case =
                    |case: &naga::SwitchCase| Some(naga::SwitchCase { body: self.block(&case.body, None)?, ..*case });
                Statement::Switch { selector, cases: cases.iter().map(case).collect::<Option<_>>()? }
            }
            Statement::Loop { body, continuing, break_if } => {
                let mut break_if = *break_if;
                Statement::Loop {
                    body: self.block(body, None)?,
                    continuing: self.block(continuing, break_if.as_mut())?,
                    break_if,
                }
            }
            Statement::Break | Statement::Continue | Statement::Kill | Statement::Return { value: None } => {
                statement.clone()
            }
            _ => return None,
        };
        self.body.push(copy);
        Some(())
    }

    fn expression(&mut self, value: Value) -> Option<Value> {
        let mut expression = self.old.expressions[value].clone();
        let inherited = self.keep_in(Holder::Expression(self.handle, value));
        let keep = |index| match &self.old.expressions[value] {
            _ if inherited == Keep::SmallWhole => inherited,
            Expression::Math { fun: MathFunction::Pow, .. } if index == 1 => Keep::SmallWhole,
            Expression::Math { fun: MathFunction::Mix, .. } if index == 2 => Keep::SmallWhole,
            Expression::Binary { op: BinaryOperator::Multiply | BinaryOperator::Divide, .. } => Keep::Zero,
            _ => Keep::None,
        };
        let keeps: Vec<Keep> = (0..3).map(keep).collect();
        for (index, operand) in walk::operands(&mut expression)?.into_iter().enumerate() {
            *operand = self.operand(*operand, keeps[index.min(2)])?;
        }
        Some(self.body.add(expression))
    }

    fn operand(&mut self, value: Value, keep: Keep) -> Option<Value> {
        if let Some(copy) = self.copies.get(&value) {
            return Some(*copy);
        }
        let (module, function) = (&*self.body.module, self.old);
        let floats = Some(value)
            .filter(|value| is_constant(function, *value))
            .and_then(|value| float_constant(module, function, value));
        let is_special = |number: &f64| {
            keep == Keep::Zero && *number == 0.0
                || keep == Keep::SmallWhole && number.abs() <= 8.0 && (2.0 * number).fract() == 0.0
        };
        match floats.filter(|(_, numbers)| !numbers.iter().any(is_special)) {
            Some((ty, numbers)) => Some(self.load(&ty, &mut numbers.into_iter())),
            None => self.literally(value),
        }
    }

    fn literally(&mut self, value: Value) -> Option<Value> {
        let mut expression = self.old.expressions[value].clone();
        for operand in walk::operands(&mut expression)? {
            *operand = self.literally(*operand)?;
        }
        Some(self.body.add(expression))
    }

    fn load(&mut self, ty: &TypeInner, numbers: &mut impl Iterator<Item = f64>) -> Value {
        let (part, count) = match *ty {
            TypeInner::Matrix { columns, rows, scalar } => (TypeInner::Vector { size: rows, scalar }, columns as u32),
            TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
                (self.body.module.types[base].inner.clone(), length.get())
            }
            _ => {
                let width = if let TypeInner::Vector { size, .. } = ty { *size as usize } else { 1 };
                let vector =
                    std::array::from_fn(|index| if index < width { numbers.next().unwrap_or(0.0) as f32 } else { 0.0 });
                let index = self.values.len();
                self.values.push(vector);
                let slot = if self.only.is_none_or(|only| only.contains(&index)) {
                    self.body.load(self.numbers, &[index as u32])
                } else {
                    let components =
                        vector.map(|number| self.body.add(Expression::Literal(Literal::F32(number)))).into();
                    let ty = self.body.vector_type(Scalar::F32, 4);
                    self.body.add(Expression::Compose { ty, components })
                };
                return self.body.narrow(slot, width);
            }
        };
        let (components, ty) =
            ((0..count).map(|_| self.load(&part, numbers)).collect(), self.body.add_type(ty.clone()));
        self.body.add(Expression::Compose { ty, components })
    }
}

fn is_constant(function: &Function, value: Value) -> bool {
    match &function.expressions[value] {
        Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_) => true,
        Expression::Splat { value, .. } => is_constant(function, *value),
        Expression::Compose { components, .. } => components.iter().all(|part| is_constant(function, *part)),
        _ => false,
    }
}

/// The type and the numbers of a constant that is a few floats, vectors or matrices.
fn float_constant(module: &Module, function: &Function, value: Value) -> Option<(TypeInner, Vec<f64>)> {
    let ty = match function.expressions[value] {
        Expression::Literal(Literal::F32(_)) => TypeInner::Scalar(Scalar::F32),
        Expression::Splat { size, value } => {
            TypeInner::Vector { size, scalar: float_constant(module, function, value)?.0.scalar()? }
        }
        Expression::Constant(constant) => module.types[module.constants[constant].ty].inner.clone(),
        Expression::Compose { ty, .. } | Expression::ZeroValue(ty) => module.types[ty].inner.clone(),
        _ => return None,
    };
    let is_float = match ty {
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
            module.types[base].inner.scalar() == Some(Scalar::F32)
                && length.get() as usize * leaves(module, base).len() <= MAX_VECTORS
        }
        _ => ty.scalar() == Some(Scalar::F32),
    };
    is_float.then(|| (ty, uniforms::flatten(module, &function.expressions, value)))
}
