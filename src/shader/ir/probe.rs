//! Instruments a fragment stage so that it tells what it computes. One pass serves both languages.

use naga::BinaryOperator::{Add, LessEqual, Multiply, Subtract};
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    AddressSpace, ArraySize, Block, Expression, Function, GlobalVariable, Handle, Module, Scalar, ScalarKind,
    Statement, StorageAccess, TypeInner,
};

use super::body::{Body, Leaf, Value, leaves_in};
use super::walk::inner_blocks;
use crate::diagnostic::Span;
use crate::shader::probe::{PAGE_RECORDS, Probe, SEEN_PREFIX, Site, SiteKind};
use crate::shader::{Number, SourceMap};

/// A larger value is seen through the stores to its parts.
const MAX_LEAVES: usize = 16;
const HOST_PREFIX: &str = "wetpaint_";

/// What instrumenting leaves for the entry point to finish.
#[derive(Clone, Copy)]
pub struct Taps {
    /// The buffer whose layout [`crate::shader::probe`] describes.
    pub records: Handle<GlobalVariable>,
    pub count: Handle<GlobalVariable>,
    /// What to draw in place of the shader's colour.
    pub color: Handle<GlobalVariable>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    ListSites,
    RecordAll,
    Show(usize),
    CountLoops,
}

pub fn instrument(module: &mut Module, info: &ModuleInfo, map: &SourceMap, probe: &Probe) -> (Taps, Vec<Site>) {
    let goal = match probe {
        Probe::Trace => Goal::RecordAll,
        Probe::Cost => Goal::CountLoops,
        Probe::Variable(variable) => {
            let (_, sites) = rewrite(&mut module.clone(), info, map, Goal::ListSites);
            variable.find(&sites).map_or(Goal::ListSites, Goal::Show)
        }
    };
    rewrite(module, info, map, goal)
}

fn rewrite(module: &mut Module, info: &ModuleInfo, map: &SourceMap, goal: Goal) -> (Taps, Vec<Site>) {
    let mut body = Body { module, function: Function::default() };
    let base = body.vector_type(Scalar::U32, 4);
    let storage = AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE };
    let types = [
        body.add_type(TypeInner::Array { base, size: ArraySize::Dynamic, stride: 16 }),
        body.vector_type(Scalar::U32, 1),
        body.vector_type(Scalar::F32, 4),
    ];
    let taps = Taps {
        records: body.add_global(super::RECORDS, storage, types[0]),
        count: body.add_global("wetpaint_count", AddressSpace::Private, types[1]),
        color: body.add_global("wetpaint_probed", AddressSpace::Private, types[2]),
    };
    let mut sites = Vec::new();
    let mut tap = |module: &mut Module, mut function: Function, info: &FunctionInfo| {
        if function.name.as_ref().is_some_and(|name| name.starts_with(HOST_PREFIX)) {
            return function;
        }
        let block = std::mem::take(&mut function.body);
        let mut tapper = Tapper { body: Body { module, function }, info, map, goal, taps, sites: &mut sites };
        let block = tapper.block(block, false);
        Function { body: block, ..tapper.body.function }
    };
    for handle in module.functions.iter().map(|(handle, _)| handle).collect::<Vec<_>>() {
        let function = std::mem::take(&mut module.functions[handle]);
        module.functions[handle] = tap(module, function, &info[handle]);
    }
    let entry = std::mem::take(&mut module.entry_points[0].function);
    module.entry_points[0].function = tap(module, entry, info.get_entry_point(0));
    (taps, sites)
}

struct Tapper<'a> {
    body: Body<'a>,
    info: &'a FunctionInfo,
    map: &'a SourceMap,
    goal: Goal,
    taps: Taps,
    sites: &'a mut Vec<Site>,
}

impl Tapper<'_> {
    fn block(&mut self, block: Block, ends_an_iteration: bool) -> Block {
        let outer = std::mem::take(&mut self.body.function.body);
        if ends_an_iteration && self.goal == Goal::CountLoops {
            let count = self.count_one();
            let total = self.body.convert(count, Scalar::F32);
            let total = self.body.scale_and_offset(total, 1, 1.0, 1.0);
            let color = self.body.grey_or_widened(total, 1);
            self.body.store(self.taps.color, &[], color);
        }
        let statements: Vec<(Statement, naga::Span)> = block.span_into_iter().collect();
        let partial: Vec<bool> =
            (0..statements.len()).map(|index| self.is_partial_store(&statements[index..])).collect();
        for ((statement, span), partial) in statements.into_iter().zip(partial) {
            self.statement(statement, span, partial);
        }
        std::mem::replace(&mut self.body.function.body, outer)
    }

    /// glslang writes `v.xy = ...` one component at a time, and only the last store leaves the author's value.
    fn is_partial_store(&self, statements: &[(Statement, naga::Span)]) -> bool {
        let component_of = |(statement, span): &(Statement, naga::Span)| match statement {
            Statement::Store { pointer, .. } if self.whole_vector(*pointer) != *pointer => {
                Some((self.name(self.whole_vector(*pointer)), self.span(*span)))
            }
            _ => None,
        };
        let next = || {
            statements[1..]
                .iter()
                .find(|(statement, _)| !matches!(statement, Statement::Emit(_)))
                .and_then(component_of)
        };
        component_of(&statements[0]).is_some_and(|this| next() == Some(this))
    }

    fn statement(&mut self, mut statement: Statement, span: naga::Span, partial: bool) {
        let is_loop = matches!(statement, Statement::Loop { .. });
        for (index, inner) in inner_blocks(&mut statement).into_iter().enumerate() {
            *inner = self.block(std::mem::take(inner), is_loop && index == 1);
        }
        match &statement {
            Statement::Return { value: Some(value) } => {
                // naga gives a `return` from SPIR-V no span of its own.
                let span = if span.is_defined() { span } else { self.body.function.expressions.get_span(*value) };
                self.tap(span, "return".into(), SiteKind::Value, &[*value]);
            }
            Statement::Call { function, arguments, .. } => {
                for (index, argument) in arguments.iter().enumerate() {
                    let callee = &self.body.module.functions[*function];
                    let names =
                        [&callee.name, &callee.arguments[index].name].map(|name| name.as_deref().unwrap_or_default());
                    self.tap(span, format!("{}({})", names[0], names[1]), SiteKind::Argument, &[*argument]);
                }
            }
            _ => {}
        }
        let (stored, emitted) = match &statement {
            Statement::Store { pointer, .. } if !partial => (Some(self.whole_vector(*pointer)), None),
            Statement::Emit(range) => (None, Some(range.clone())),
            _ => (None, None),
        };
        self.body.function.body.push(statement, span);
        if let Some((pointer, name)) = stored.and_then(|pointer| Some((pointer, self.name(pointer)?))) {
            self.tap(span, name, SiteKind::Value, &[pointer]);
        }
        for value in emitted.into_iter().flatten() {
            if let Expression::ImageSample { image, coordinate, .. } | Expression::ImageLoad { image, coordinate, .. } =
                self.body.function.expressions[value]
            {
                let span = self.body.function.expressions.get_span(value);
                self.tap(span, self.name(image).unwrap_or_default(), SiteKind::Read, &[value, coordinate]);
            }
        }
    }

    fn span(&self, span: naga::Span) -> Option<Span> {
        // The store that zeroes an `out` parameter sits on its function's brace.
        self.map.span(span.to_range()?).filter(|span| &span.file.text[span.bytes.clone()] != "{")
    }

    /// The type of `value`, or of what it points to.
    fn type_of(&self, value: Value) -> TypeInner {
        let types = &self.body.module.types;
        let inner = self.info[value].ty.inner_with(types);
        inner.pointer_base_type().map_or_else(|| inner.clone(), |base| base.inner_with(types).clone())
    }

    /// For a pointer to a vector's component, the pointer to the vector.
    fn whole_vector(&self, pointer: Value) -> Value {
        match self.body.function.expressions[pointer] {
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. }
                if matches!(self.type_of(base), TypeInner::Vector { .. }) =>
            {
                base
            }
            _ => pointer,
        }
    }

    /// What the author calls `place`; nothing for a compiler's or the host's own variable.
    fn name(&self, place: Value) -> Option<String> {
        let (module, function) = (&self.body.module, &self.body.function);
        let root = match function.expressions[place] {
            Expression::LocalVariable(local) => &function.local_variables[local].name,
            Expression::GlobalVariable(global) => &module.global_variables[global].name,
            Expression::FunctionArgument(index) => &function.arguments[index as usize].name,
            Expression::AccessIndex { base, index } => {
                return Some(match self.type_of(base) {
                    TypeInner::Struct { members, .. } => {
                        format!("{}.{}", self.name(base)?, members[index as usize].name.as_ref()?)
                    }
                    _ => format!("{}[{index}]", self.name(base)?),
                });
            }
            Expression::Access { base, .. } => return Some(format!("{}[]", self.name(base)?)),
            _ => return None,
        };
        let name = root.as_deref()?;
        Some(name.strip_prefix(SEEN_PREFIX).unwrap_or(name))
            .filter(|name| !name.starts_with(HOST_PREFIX))
            .map(String::from)
    }

    /// Makes a site of `values`, or of what they point to.
    fn tap(&mut self, span: naga::Span, name: String, kind: SiteKind, values: &[Value]) {
        let Some(span) = self.span(span) else { return };
        let small = |ty: &TypeInner| {
            ty.try_size(self.body.module.to_ctx()).is_some_and(|size| size as usize <= 16 * MAX_LEAVES)
        };
        let leaves_of = |value: &Value| {
            let leaves =
                Some(self.type_of(*value)).filter(small).map(|ty| leaves_in(self.body.module, &ty)).unwrap_or_default();
            leaves.into_iter().map(|leaf| (*value, leaf)).collect::<Vec<_>>()
        };
        let leaves: Vec<(Value, Leaf)> = values.iter().flat_map(leaves_of).collect();
        if leaves.is_empty() || leaves.len() > MAX_LEAVES {
            return;
        }
        let site = self.sites.len();
        self.sites.push(Site {
            span,
            name,
            kind,
            parts: leaves.iter().map(|(_, leaf)| (Number::of(leaf.scalar), leaf.width)).collect(),
        });
        for (index, (root, leaf)) in leaves.iter().enumerate() {
            if self.goal == Goal::RecordAll || self.goal == Goal::Show(site) && index == 0 {
                let is_pointer = self.info[*root].ty.inner_with(&self.body.module.types).pointer_space().is_some();
                let part = leaf.path.iter().fold(*root, |base, index| self.body.part(base, *index));
                let value = if is_pointer { self.body.add(Expression::Load { pointer: part }) } else { part };
                if self.goal == Goal::RecordAll { self.record(site, value, leaf) } else { self.show(value, leaf) }
            }
        }
    }

    /// Adds one to the count, and returns what it was.
    fn count_one(&mut self) -> Value {
        let (count, one) = (self.body.load(self.taps.count, &[]), self.body.uint(1));
        let next = self.body.binary(count, Add, one);
        self.body.store(self.taps.count, &[], next);
        count
    }

    /// Has no branch, to keep the driver's compile short: a record outside the page goes to a spare slot after it.
    fn record(&mut self, site: usize, value: Value, leaf: &Leaf) {
        let count = self.count_one();
        let body = &mut self.body;
        let (first, spare, two) = (body.load(self.taps.records, &[0, 0]), body.uint(PAGE_RECORDS), body.uint(2));
        let index = body.binary(count, Subtract, first);
        let index = body.math(naga::MathFunction::Min, index, spare);
        let slot = body.binary(index, Multiply, two);

        let convert = (leaf.scalar.kind == ScalarKind::Bool).then_some(4);
        let bits = if leaf.scalar == Scalar::U32 {
            value
        } else {
            body.add(Expression::As { expr: value, kind: ScalarKind::Uint, convert })
        };
        let (zero, id) = (body.uint(0), body.uint(site as u32 + 1));
        for (offset, first, width) in [(1, id, 1), (2, bits, leaf.width)] {
            let (ty, offset) = (body.vector_type(Scalar::U32, 4), body.uint(offset));
            let components = [vec![first], vec![zero; 4 - width]].concat();
            let value = if width == 4 { first } else { body.add(Expression::Compose { ty, components }) };
            let (base, index) =
                (body.add(Expression::GlobalVariable(self.taps.records)), body.binary(slot, Add, offset));
            let pointer = body.add(Expression::Access { base, index });
            body.push(Statement::Store { pointer, value });
        }
    }

    fn show(&mut self, value: Value, leaf: &Leaf) {
        let count = self.count_one();
        let body = &mut self.body;
        let (last_wanted, floats) = (body.load(self.taps.records, &[0, 0]), body.convert(value, Scalar::F32));
        let (condition, accept) =
            (body.binary(count, LessEqual, last_wanted), body.grey_or_widened(floats, leaf.width));
        let reject = body.load(self.taps.color, &[]);
        let color = body.add(Expression::Select { condition, accept, reject });
        body.store(self.taps.color, &[], color);
    }
}
