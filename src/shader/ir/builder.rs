//! Writes a function's IR, and does the bookkeeping that naga asks for.

use std::num::NonZeroU32;

use naga::{
    AddressSpace, ArraySize, BinaryOperator, Binding, Block, BuiltIn, Expression, Function, FunctionArgument,
    GlobalVariable, Handle, Literal, LocalVariable, MathFunction, Module, Scalar, ScalarKind, Span, Statement,
    SwizzleComponent, Type, TypeInner, VectorSize,
};

/// An expression of the function that is being read or written.
pub type Value = Handle<Expression>;

/// Appends to the body of a function, which is held apart from its module so that both can grow.
pub struct FunctionBuilder<'m> {
    pub module: &'m mut Module,
    pub function: Function,
}

fn vector_size(width: usize) -> VectorSize {
    match width {
        2 => VectorSize::Bi,
        3 => VectorSize::Tri,
        _ => VectorSize::Quad,
    }
}

impl<'m> FunctionBuilder<'m> {
    /// Starts an empty function.
    pub fn new(module: &'m mut Module) -> Self {
        Self { module, function: Function::default() }
    }

    pub fn add_type(&mut self, inner: TypeInner) -> Handle<Type> {
        self.module.types.insert(Type { name: None, inner }, Span::UNDEFINED)
    }

    /// A `width` of 1 gives the scalar's own type.
    pub fn vector_type(&mut self, scalar: Scalar, width: usize) -> Handle<Type> {
        match width {
            1 => self.add_type(TypeInner::Scalar(scalar)),
            _ => self.add_type(TypeInner::Vector { size: vector_size(width), scalar }),
        }
    }

    /// An array type of at least one element, with no padding between them.
    pub fn array_type(&mut self, element: Handle<Type>, length: usize) -> Handle<Type> {
        let stride = self.module.types[element].inner.size(self.module.to_ctx());
        let length = NonZeroU32::new(length as u32).unwrap_or(NonZeroU32::MIN);
        self.add_type(TypeInner::Array { base: element, size: ArraySize::Constant(length), stride })
    }

    pub fn add_global(&mut self, name: &str, space: AddressSpace, ty: Handle<Type>) -> Handle<GlobalVariable> {
        let global = GlobalVariable {
            name: Some(name.into()),
            space,
            binding: None,
            ty,
            init: None,
            memory_decorations: Default::default(),
        };
        self.module.global_variables.append(global, Span::UNDEFINED)
    }

    /// Adds a private scalar or vector, which starts at zero.
    pub fn add_private(&mut self, name: &str, scalar: Scalar, width: usize) -> Handle<GlobalVariable> {
        let ty = self.vector_type(scalar, width);
        self.add_global(name, AddressSpace::Private, ty)
    }

    /// Returns the pointer to a new local variable.
    pub fn add_local(&mut self, ty: Handle<Type>) -> Value {
        let local = LocalVariable { name: None, ty, init: None };
        let local = self.function.local_variables.append(local, Span::UNDEFINED);
        self.add(Expression::LocalVariable(local))
    }

    /// Returns the entry point's argument with this binding, which is added on first use.
    pub fn input(&mut self, binding: Binding, ty: Handle<Type>) -> Value {
        let binding = Some(binding);
        let arguments = &mut self.function.arguments;
        let index = match arguments.iter().position(|argument| argument.binding == binding) {
            Some(index) => index,
            None => {
                arguments.push(FunctionArgument { name: None, ty, binding });
                arguments.len() - 1
            }
        };
        self.add(Expression::FunctionArgument(index as u32))
    }

    pub fn built_in(&mut self, built_in: BuiltIn, scalar: Scalar, width: usize) -> Value {
        let ty = self.vector_type(scalar, width);
        self.input(Binding::BuiltIn(built_in), ty)
    }

    /// Sends statements to a new block, until [`Self::end_block`] is given the outer one that this returns.
    pub fn begin_block(&mut self) -> Block {
        std::mem::take(&mut self.function.body)
    }

    /// Returns the block that was being written, and goes back to `outer`.
    pub fn end_block(&mut self, outer: Block) -> Block {
        std::mem::replace(&mut self.function.body, outer)
    }

    /// Returns what `write` writes, as a block of its own.
    pub fn block(&mut self, write: impl FnOnce(&mut Self)) -> Block {
        let outer = self.begin_block();
        write(self);
        self.end_block(outer)
    }

    /// Appends a statement of the host's own.
    pub fn push(&mut self, statement: Statement) {
        self.push_at(statement, Span::UNDEFINED);
    }

    /// Appends a statement of the author's.
    pub fn push_at(&mut self, statement: Statement, span: Span) {
        self.function.body.push(statement, span);
    }

    /// Appends an expression, and evaluates it here.
    pub fn add(&mut self, expression: Expression) -> Value {
        let start = self.function.expressions.len();
        let needs_emit = !expression.needs_pre_emit();
        let value = self.function.expressions.append(expression, Span::UNDEFINED);
        if needs_emit {
            self.push(Statement::Emit(self.function.expressions.range_from(start)));
        }
        value
    }

    /// Returns the function's result, if it has one.
    pub fn call(&mut self, function: Handle<Function>, arguments: Vec<Value>) -> Option<Value> {
        let mut result = None;
        if self.module.functions[function].result.is_some() {
            result = Some(self.function.expressions.append(Expression::CallResult(function), Span::UNDEFINED));
        }
        self.push(Statement::Call { function, arguments, result });
        result
    }

    pub fn float(&mut self, value: f32) -> Value {
        self.add(Expression::Literal(Literal::F32(value)))
    }

    pub fn uint(&mut self, value: u32) -> Value {
        self.add(Expression::Literal(Literal::U32(value)))
    }

    pub fn binary(&mut self, left: Value, op: BinaryOperator, right: Value) -> Value {
        self.add(Expression::Binary { op, left, right })
    }

    /// As [`Self::binary`], with an unsigned constant on the right.
    pub fn binary_uint(&mut self, left: Value, op: BinaryOperator, right: u32) -> Value {
        let right = self.uint(right);
        self.binary(left, op, right)
    }

    pub fn select(&mut self, condition: Value, accept: Value, reject: Value) -> Value {
        self.add(Expression::Select { condition, accept, reject })
    }

    /// Calls a built-in function of two arguments.
    pub fn math(&mut self, fun: MathFunction, first: Value, second: Value) -> Value {
        self.add(Expression::Math { fun, arg: first, arg1: Some(second), arg2: None, arg3: None })
    }

    /// Repeats a scalar `width` times. A `width` of 1 leaves it as it is.
    pub fn splat(&mut self, value: Value, width: usize) -> Value {
        match width {
            1 => value,
            _ => self.add(Expression::Splat { size: vector_size(width), value }),
        }
    }

    /// Computes `value * scale + offset`, for `width` floats.
    pub fn scale_and_offset(&mut self, value: Value, width: usize, scale: f32, offset: f32) -> Value {
        let scale = self.float(scale);
        let offset = self.float(offset);
        let offset = self.splat(offset, width);
        let scaled = self.binary(value, BinaryOperator::Multiply, scale);
        self.binary(scaled, BinaryOperator::Add, offset)
    }

    /// Takes a component, column, element or member of a value, or of what a pointer points at.
    pub fn part(&mut self, base: Value, index: u32) -> Value {
        self.add(Expression::AccessIndex { base, index })
    }

    /// Takes one [part](Self::part) after another.
    pub fn follow(&mut self, mut base: Value, path: &[u32]) -> Value {
        for index in path {
            base = self.part(base, *index);
        }
        base
    }

    /// Joins scalars and shorter vectors into a vector of `width` components.
    pub fn vector(&mut self, scalar: Scalar, width: usize, components: &[Value]) -> Value {
        let ty = self.vector_type(scalar, width);
        self.add(Expression::Compose { ty, components: components.to_vec() })
    }

    pub fn constant_vector(&mut self, numbers: &[f32]) -> Value {
        let components: Vec<Value> = numbers.iter().map(|number| self.float(*number)).collect();
        self.vector(Scalar::F32, numbers.len(), &components)
    }

    /// Takes the first `width` components of a vector.
    pub fn narrow(&mut self, vector: Value, width: usize) -> Value {
        if width == 1 {
            return self.part(vector, 0);
        }
        let mut pattern = SwizzleComponent::XYZW;
        pattern[width..].fill(SwizzleComponent::X);
        self.add(Expression::Swizzle { size: vector_size(width), vector, pattern })
    }

    /// Makes four floats of the `width` in `value`, and the rest of (0, 0, 0, 1).
    pub fn widen(&mut self, value: Value, width: usize) -> Value {
        if width == 4 {
            return value;
        }
        let mut components = vec![value];
        for fill in &[0.0, 0.0, 0.0, 1.0][width..] {
            components.push(self.float(*fill));
        }
        self.vector(Scalar::F32, 4, &components)
    }

    /// Converts numbers by value.
    pub fn convert(&mut self, value: Value, to: Scalar) -> Value {
        self.add(Expression::As { expr: value, kind: to.kind, convert: Some(to.width) })
    }

    /// Reads unsigned integers as the bits of `to`. Any that is not zero is a true bool, and a half is kept as a whole float.
    pub fn unpack_bits(&mut self, bits: Value, to: Scalar) -> Value {
        match to.kind {
            ScalarKind::Float if to == Scalar::F16 => {
                let floats = self.unpack_bits(bits, Scalar::F32);
                self.convert(floats, to)
            }
            ScalarKind::Uint => bits,
            ScalarKind::Bool => self.convert(bits, to),
            kind => self.add(Expression::As { expr: bits, kind, convert: None }),
        }
    }

    /// Undoes [`Self::unpack_bits`].
    pub fn pack_bits(&mut self, value: Value, from: Scalar) -> Value {
        match from.kind {
            ScalarKind::Float if from == Scalar::F16 => {
                let floats = self.convert(value, Scalar::F32);
                self.pack_bits(floats, Scalar::F32)
            }
            ScalarKind::Uint => value,
            ScalarKind::Bool => self.convert(value, Scalar::U32),
            _ => self.add(Expression::As { expr: value, kind: ScalarKind::Uint, convert: None }),
        }
    }

    fn pointer(&mut self, global: Handle<GlobalVariable>, path: &[u32]) -> Value {
        let root = self.add(Expression::GlobalVariable(global));
        self.follow(root, path)
    }

    /// Reads the part of `global` that `path` leads to.
    pub fn load(&mut self, global: Handle<GlobalVariable>, path: &[u32]) -> Value {
        let pointer = self.pointer(global, path);
        self.add(Expression::Load { pointer })
    }

    /// Writes the part of `global` that `path` leads to.
    pub fn store(&mut self, global: Handle<GlobalVariable>, path: &[u32], value: Value) {
        let pointer = self.pointer(global, path);
        self.push(Statement::Store { pointer, value });
    }

    /// As [`Self::store`] where `condition` holds. It selects and does not branch, which drivers compile faster.
    pub fn store_if(&mut self, condition: Value, global: Handle<GlobalVariable>, path: &[u32], value: Value) {
        let old = self.load(global, path);
        let new = self.select(condition, value, old);
        self.store(global, path, new);
    }

    /// Adds to an unsigned variable, and returns the sum.
    pub fn increase(&mut self, global: Handle<GlobalVariable>, amount: u32) -> Value {
        let old = self.load(global, &[]);
        let sum = self.binary_uint(old, BinaryOperator::Add, amount);
        self.store(global, &[], sum);
        sum
    }

    /// Copies what one pointer points at to where another does.
    pub fn copy(&mut self, from: Value, to: Value) {
        let value = self.add(Expression::Load { pointer: from });
        self.push(Statement::Store { pointer: to, value });
    }
}
