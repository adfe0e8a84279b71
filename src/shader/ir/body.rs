//! Writes a function's IR without the bookkeeping.

use naga::{
    AddressSpace, ArraySize, BinaryOperator, Expression, Function, GlobalVariable, Handle, Literal, MathFunction,
    Module, Scalar, ScalarKind, Span, Statement, SwizzleComponent, Type, TypeInner, VectorSize,
};

pub type Value = Handle<Expression>;

/// A scalar or a vector inside a value of any type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leaf {
    pub path: Vec<u32>,
    pub scalar: Scalar,
    pub width: usize,
}

/// The leaves of `ty`, in order.
pub fn leaves(module: &Module, ty: Handle<Type>) -> Vec<Leaf> {
    leaves_in(module, &module.types[ty].inner)
}

pub fn leaves_in(module: &Module, ty: &TypeInner) -> Vec<Leaf> {
    let leaf = |path, scalar, width| Leaf { path, scalar, width };
    let nested = |(index, part): (u32, Handle<Type>)| {
        leaves(module, part).into_iter().map(move |leaf| Leaf { path: [&[index], &leaf.path[..]].concat(), ..leaf })
    };
    match *ty {
        TypeInner::Scalar(scalar) => vec![leaf(Vec::new(), scalar, 1)],
        TypeInner::Vector { size, scalar } => vec![leaf(Vec::new(), scalar, size as usize)],
        TypeInner::Matrix { columns, rows, scalar } => {
            (0..columns as u32).map(|n| leaf(vec![n], scalar, rows as usize)).collect()
        }
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
            (0..length.get()).map(|n| (n, base)).flat_map(nested).collect()
        }
        TypeInner::Struct { ref members, .. } => {
            (0..).zip(members.iter().map(|member| member.ty)).flat_map(nested).collect()
        }
        _ => Vec::new(),
    }
}

fn vector_size(width: usize) -> VectorSize {
    [VectorSize::Bi, VectorSize::Tri, VectorSize::Quad][width - 2]
}

pub struct Body<'m> {
    pub module: &'m mut Module,
    pub function: Function,
}

impl Body<'_> {
    pub fn add_type(&mut self, inner: TypeInner) -> Handle<Type> {
        self.module.types.insert(Type { name: None, inner }, Span::UNDEFINED)
    }

    /// A scalar type if `width` is 1.
    pub fn vector_type(&mut self, scalar: Scalar, width: usize) -> Handle<Type> {
        self.add_type(if width == 1 {
            TypeInner::Scalar(scalar)
        } else {
            TypeInner::Vector { size: vector_size(width), scalar }
        })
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

    /// The pointer to a new local variable.
    pub fn add_local(&mut self, ty: Handle<Type>) -> Value {
        let local = naga::LocalVariable { name: None, ty, init: None };
        let local = self.function.local_variables.append(local, Span::UNDEFINED);
        self.add(Expression::LocalVariable(local))
    }

    /// What `write` writes, as a block of its own.
    pub fn block(&mut self, write: impl FnOnce(&mut Self)) -> naga::Block {
        let outer = std::mem::take(&mut self.function.body);
        write(self);
        std::mem::replace(&mut self.function.body, outer)
    }

    pub fn push(&mut self, statement: Statement) {
        self.function.body.push(statement, Span::UNDEFINED);
    }

    pub fn add(&mut self, expression: Expression) -> Value {
        let (start, needs_emit) = (self.function.expressions.len(), !expression.needs_pre_emit());
        let value = self.function.expressions.append(expression, Span::UNDEFINED);
        if needs_emit {
            self.push(Statement::Emit(self.function.expressions.range_from(start)));
        }
        value
    }

    pub fn call(&mut self, function: Handle<Function>, arguments: Vec<Value>) -> Option<Value> {
        let returns = self.module.functions[function].result.is_some();
        let result =
            returns.then(|| self.function.expressions.append(Expression::CallResult(function), Span::UNDEFINED));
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

    pub fn select(&mut self, condition: Value, accept: Value, reject: Value) -> Value {
        self.add(Expression::Select { condition, accept, reject })
    }

    pub fn math(&mut self, fun: MathFunction, arg: Value, other: Value) -> Value {
        self.add(Expression::Math { fun, arg, arg1: Some(other), arg2: None, arg3: None })
    }

    /// `value * scale + offset`, for a float or a vector of them.
    pub fn scale_and_offset(&mut self, value: Value, width: usize, scale: f32, offset: f32) -> Value {
        let (scale, offset) = (self.float(scale), self.float(offset));
        let offset =
            if width == 1 { offset } else { self.add(Expression::Splat { size: vector_size(width), value: offset }) };
        let scaled = self.binary(value, BinaryOperator::Multiply, scale);
        self.binary(scaled, BinaryOperator::Add, offset)
    }

    pub fn part(&mut self, base: Value, index: u32) -> Value {
        self.add(Expression::AccessIndex { base, index })
    }

    pub fn floats(&mut self, width: usize, components: &[Value]) -> Value {
        let ty = self.vector_type(Scalar::F32, width);
        self.add(Expression::Compose { ty, components: components.to_vec() })
    }

    /// The first `width` components of a vector.
    pub fn narrow(&mut self, vector: Value, width: usize) -> Value {
        if width == 1 {
            return self.part(vector, 0);
        }
        let mut pattern = SwizzleComponent::XYZW;
        pattern[width..].fill(SwizzleComponent::X);
        self.add(Expression::Swizzle { size: vector_size(width), vector, pattern })
    }

    /// A vector of four floats: the `width` of `value`, then the rest of (0, 0, 0, 1).
    pub fn widen(&mut self, value: Value, width: usize) -> Value {
        if width == 4 {
            return value;
        }
        let rest = [0.0, 0.0, 0.0, 1.0][width..].iter().map(|fill| self.float(*fill));
        let components: Vec<Value> = std::iter::once(value).chain(rest).collect();
        self.floats(4, &components)
    }

    /// As [`Self::widen`], but a scalar fills red, green and blue.
    pub fn grey_or_widened(&mut self, value: Value, width: usize) -> Value {
        let value = if width == 1 { self.floats(3, &[value; 3]) } else { value };
        self.widen(value, if width == 1 { 3 } else { width })
    }

    pub fn convert(&mut self, expr: Value, to: Scalar) -> Value {
        self.add(Expression::As { expr, kind: to.kind, convert: Some(to.width) })
    }

    /// Reads unsigned integers as the bits of `to`.
    pub fn reinterpret(&mut self, expr: Value, to: Scalar) -> Value {
        match to.kind {
            ScalarKind::Uint => expr,
            ScalarKind::Bool => self.convert(expr, to),
            kind => self.add(Expression::As { expr, kind, convert: None }),
        }
    }

    fn pointer(&mut self, global: Handle<GlobalVariable>, path: &[u32]) -> Value {
        let root = self.add(Expression::GlobalVariable(global));
        path.iter().fold(root, |base, index| self.part(base, *index))
    }

    pub fn load(&mut self, global: Handle<GlobalVariable>, path: &[u32]) -> Value {
        let pointer = self.pointer(global, path);
        self.add(Expression::Load { pointer })
    }

    pub fn store(&mut self, global: Handle<GlobalVariable>, path: &[u32], value: Value) {
        let pointer = self.pointer(global, path);
        self.push(Statement::Store { pointer, value });
    }

    /// From what one pointer points at to what another does.
    pub fn copy(&mut self, from: Value, to: Value) {
        let value = self.add(Expression::Load { pointer: from });
        self.push(Statement::Store { pointer: to, value });
    }

    pub fn leaves_of(&self, global: Handle<GlobalVariable>) -> Vec<Leaf> {
        leaves(self.module, self.module.global_variables[global].ty)
    }
}
