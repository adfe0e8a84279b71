//! Finds the places in a function whose values the debugger wants, and has the recorder add its code at each.

use naga::BinaryOperator::Add;
use naga::{AtomicFunction, Block, Expression, GlobalVariable, Handle, Scalar, ScalarKind, Statement, TypeInner};

use super::mosaic::Tiling;
use super::places::{MOST_LEAVES, Places, offset_of_leaf};
use super::{Goal, Harness};
use crate::base::diagnostic::Span;
use crate::shader::Number;
use crate::shader::instrument::{Site, SiteKind, VALUES_PER_RECORD};
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::leaves::{Leaf, leaves_of_inner};
use crate::shader::ir::walk;

const MOST_LEAF_BYTES: usize = 16;

/// Rewrites one function.
pub struct SiteWriter<'a, 'm> {
    pub builder: &'a mut FunctionBuilder<'m>,
    pub places: Places<'a>,
    pub goal: Goal<'a>,
    pub harness: Harness,
    /// The sites of the whole module so far.
    pub sites: &'a mut Vec<Site>,
}

/// A private variable that holds an input of the stage.
pub struct InputVariable {
    pub name: String,
    pub handle: Handle<GlobalVariable>,
    pub span: Span,
}

/// A scalar or a vector of a site, inside the value or behind the pointer `root`.
struct SiteLeaf {
    root: Value,
    is_behind_pointer: bool,
    leaf: Leaf,
    /// This follows the name of the whole, as `.color` or `[1]` does.
    suffix: String,
}

/// A store to one component of a vector.
#[derive(PartialEq)]
struct ComponentStore {
    vector: Option<String>,
    span: Option<Span>,
}

impl SiteWriter<'_, '_> {
    /// Makes a site of each of the entry point's inputs, whether it is one of `variables` or an argument.
    pub fn add_inputs(&mut self, variables: &[InputVariable]) {
        for InputVariable { name, handle, span } in variables {
            let pointer = self.builder.add(Expression::GlobalVariable(*handle));
            let module = &*self.builder.module;
            let leaves = self.leaves_in(pointer, &module.types[module.global_variables[*handle].ty].inner, true);
            self.record(span.clone(), name.clone(), SiteKind::Input, &leaves);
        }
        for (index, argument) in (0..).zip(self.builder.function.arguments.clone()) {
            let expressions = &self.builder.function.expressions;
            let Some(value) = expressions.fetch_if(|it| *it == Expression::FunctionArgument(index)) else { continue };
            let Some((span, name)) = self.places.span(expressions.get_span(value)).zip(argument.name) else { continue };
            let ty = self.builder.module.types[argument.ty].inner.clone();
            let TypeInner::Struct { members, .. } = &ty else {
                let leaves = self.leaves_in(value, &ty, false);
                self.record(span, name, SiteKind::Input, &leaves);
                continue;
            };
            for (member_index, member) in (0..).zip(members) {
                let mut leaves = self.leaves_in(value, &ty, false);
                leaves.retain(|site_leaf| site_leaf.leaf.path.first() == Some(&member_index));
                let member_name = member.name.as_deref().unwrap_or_default();
                self.record(span.clone(), format!("{name}.{member_name}"), SiteKind::Input, &leaves);
            }
        }
    }

    /// Makes a site of each parameter that brings a value in, if this function's variables are all being shown.
    pub fn add_parameters(&mut self, body: &Block) {
        let Goal::ShowEach(tiling) = self.goal else { return };
        let mut places = body.span_iter().filter_map(|(_, span)| self.places.span(*span));
        if !places.next().is_some_and(|place| tiling.covers(&place)) {
            return;
        }
        for index in 0..self.builder.function.arguments.len() as u32 {
            let expressions = &self.builder.function.expressions;
            let Some(value) = expressions.fetch_if(|it| *it == Expression::FunctionArgument(index)) else { continue };
            // An `out` parameter is zeroed by a store that the author did not write.
            let is_zeroed = body.span_iter().any(|(statement, span)| {
                matches!(statement, Statement::Store { pointer, .. } if *pointer == value)
                    && self.places.span(*span).is_none()
            });
            if !is_zeroed && let Some(name) = self.places.name(self.builder, value) {
                let module = &*self.builder.module;
                let is_pointer = self.places.is_pointer(module, value);
                let leaves = self.leaves_in(value, &self.places.type_of(module, value), is_pointer);
                self.record(tiling.function.clone(), name, SiteKind::Argument, &leaves);
            }
        }
    }

    /// Appends the author's `body`, with the code for its sites.
    pub fn add_body(&mut self, body: Block) {
        let body = self.block(body);
        self.builder.function.body.extend_block(body);
    }

    fn block(&mut self, block: Block) -> Block {
        let outer = self.builder.begin_block();
        let mut statements = block.span_into_iter().collect::<Vec<_>>().into_iter();
        while let Some((mut statement, span)) = statements.next() {
            for inner in walk::inner_blocks(&mut statement) {
                *inner = self.block(std::mem::take(inner));
            }
            if self.is_partial_store(&statement, span, statements.as_slice()) {
                self.builder.push_at(statement, span);
            } else {
                self.statement(statement, span);
            }
        }
        self.builder.end_block(outer)
    }

    /// glslang writes `v.xy = ...` one component at a time, and only the last store leaves the author's value.
    fn is_partial_store(&self, statement: &Statement, span: naga::Span, rest: &[(Statement, naga::Span)]) -> bool {
        let Some(this) = self.component_store(statement, span) else { return false };
        let next = rest.iter().find(|(statement, _)| !matches!(statement, Statement::Emit(_)));
        next.is_some_and(|(next, span)| self.component_store(next, *span) == Some(this))
    }

    fn component_store(&self, statement: &Statement, span: naga::Span) -> Option<ComponentStore> {
        let Statement::Store { pointer, .. } = statement else { return None };
        let vector = self.places.enclosing_vector(self.builder, *pointer)?;
        Some(ComponentStore { vector: self.places.name(self.builder, vector), span: self.places.span(span) })
    }

    /// Writes `statement` with the code for its sites, which comes first wherever the statement leaves the function.
    fn statement(&mut self, mut statement: Statement, span: naga::Span) {
        match statement {
            Statement::Store { pointer, value } => {
                self.builder.push_at(statement, span);
                let vector = self.places.enclosing_vector(self.builder, pointer);
                // Another invocation may write shared memory at any time, so it is not read back if that can be helped.
                let is_shared = self.places.shared_name(self.builder, pointer).is_some();
                let stored = vector.unwrap_or(if is_shared { value } else { pointer });
                if let Some(name) = self.places.name(self.builder, vector.unwrap_or(pointer)) {
                    self.add_site(span, name, SiteKind::Value, &[stored]);
                }
                return;
            }
            Statement::ImageStore { image, value, .. } => {
                let name = self.places.name(self.builder, image).unwrap_or_default();
                self.add_site(span, format!("{name}[]"), SiteKind::Value, &[value]);
            }
            Statement::Atomic { pointer, ref fun, value, .. } => {
                let name = self.places.name(self.builder, pointer).unwrap_or_default();
                self.add_site(span, format!("{}({name})", atomic_name(fun)), SiteKind::Value, &[value]);
            }
            Statement::Emit(ref values) => {
                let values = values.clone();
                self.builder.push_at(statement, span);
                for value in values {
                    self.add_read(value);
                }
                return;
            }
            Statement::Return { value: Some(value) } => {
                // naga gives a `return` from SPIR-V no span of its own.
                let span = if span.is_defined() { span } else { self.builder.function.expressions.get_span(value) };
                self.add_site(span, "return".into(), SiteKind::Value, &[value]);
            }
            Statement::Call { function, ref arguments, .. } => {
                for (index, argument) in arguments.iter().enumerate() {
                    let callee = &self.builder.module.functions[function];
                    let callee_name = callee.name.as_deref().unwrap_or_default();
                    let parameter_name = callee.arguments[index].name.as_deref().unwrap_or_default();
                    let name = format!("{callee_name}({parameter_name})");
                    self.add_site(span, name, SiteKind::Argument, &[*argument]);
                }
            }
            Statement::Loop { ref mut continuing, .. } if self.goal == Goal::CountIterations => {
                continuing.extend_block(self.builder.block(|builder| self.harness.recorder.count_iteration(builder)));
            }
            Statement::Kill => self.harness.discard(self.builder),
            _ => {}
        }
        self.builder.push_at(statement, span);
    }

    fn add_read(&mut self, value: Value) {
        if self.goal != Goal::RecordAll {
            return;
        }
        let span = self.builder.function.expressions.get_span(value);
        match self.builder.function.expressions[value] {
            Expression::ImageSample { image, coordinate, array_index, .. }
            | Expression::ImageLoad { image, coordinate, array_index, .. } => {
                let name = self.places.name(self.builder, image).unwrap_or_default();
                let values: Vec<Value> = [value, coordinate].into_iter().chain(array_index).collect();
                self.add_site(span, name, SiteKind::Read, &values);
            }
            Expression::Load { pointer } => self.add_load(span, pointer, value),
            _ => {}
        }
    }

    /// Makes a site of each float, or vector of floats, that is read from memory which others can write.
    fn add_load(&mut self, span: naga::Span, pointer: Value, value: Value) {
        let Some((name, span)) = self.places.shared_name(self.builder, pointer).zip(self.places.span(span)) else {
            return;
        };
        let ty = self.places.type_of(self.builder.module, value);
        for floats in self.leaves_in(value, &ty, false) {
            if floats.leaf.scalar != Scalar::F32 {
                continue;
            }
            let start = self.places.address(self.builder, pointer);
            let offset = offset_of_leaf(self.builder.module, &ty, &floats.leaf.path);
            let address = SiteLeaf {
                root: self.builder.binary_uint(start, Add, offset),
                is_behind_pointer: false,
                leaf: Leaf { path: Vec::new(), scalar: Scalar::U32, width: 1 },
                suffix: String::new(),
            };
            self.record(span.clone(), name.clone(), SiteKind::Load, &[floats, address]);
        }
    }

    /// Makes a site of the author's `values`, or of what they point at.
    fn add_site(&mut self, span: naga::Span, name: String, kind: SiteKind, values: &[Value]) {
        if kind != SiteKind::Value && self.goal != Goal::RecordAll {
            return;
        }
        let Some(span) = self.places.span(span) else { return };
        let mut leaves = Vec::new();
        for root in values {
            let module = &*self.builder.module;
            let is_pointer = self.places.is_pointer(module, *root);
            leaves.extend(self.leaves_in(*root, &self.places.type_of(module, *root), is_pointer));
        }
        self.record(span, name, kind, &leaves);
    }

    fn record(&mut self, span: Span, name: String, kind: SiteKind, leaves: &[SiteLeaf]) {
        if leaves.is_empty() || leaves.len() > MOST_LEAVES {
            return;
        }
        if let Goal::ShowEach(tiling) = self.goal {
            return self.show_each(tiling, &span, &name, kind, leaves);
        }
        let index = self.sites.len();
        let mut numbers = Vec::new();
        for SiteLeaf { leaf, .. } in leaves {
            numbers.extend(std::iter::repeat_n(Number::of(leaf.scalar), leaf.width));
        }
        let mut parts = Vec::new();
        if kind == SiteKind::Value && leaves.len() > 1 {
            parts.extend(leaves.iter().map(|part| (part.suffix.clone(), part.leaf.width)));
        }
        self.sites.push(Site { span, name, kind, numbers, parts });

        match self.goal {
            Goal::RecordValues | Goal::RecordAll => {
                let words = self.words(leaves);
                for record in words.chunks(VALUES_PER_RECORD) {
                    self.harness.recorder.record(self.builder, index, record);
                }
            }
            Goal::Show(shown) if shown == index => {
                let value = self.read(&leaves[0]);
                self.harness.recorder.show(self.builder, value, leaves[0].leaf.width);
            }
            _ => {}
        }
    }

    /// Makes a site of each leaf, since a picture can show no more than one.
    fn show_each(&mut self, tiling: Tiling, span: &Span, name: &str, kind: SiteKind, leaves: &[SiteLeaf]) {
        if !tiling.covers(span) {
            return;
        }
        for site_leaf in leaves {
            let Leaf { scalar, width, .. } = site_leaf.leaf;
            // An input's name has its member in it already.
            let suffix = if kind == SiteKind::Input { "" } else { &site_leaf.suffix };
            let site = Site {
                span: span.clone(),
                name: format!("{name}{suffix}"),
                kind,
                numbers: vec![Number::of(scalar); width],
                parts: Vec::new(),
            };
            let value = self.read(site_leaf);
            tiling.show(self.builder, &site, value);
            self.sites.push(site);
        }
    }

    /// `ty` is the type of `root`, or of what it points at.
    fn leaves_in(&self, root: Value, ty: &TypeInner, is_behind_pointer: bool) -> Vec<SiteLeaf> {
        let module = &*self.builder.module;
        // The size is checked first, since a huge array would take long to list.
        if ty.try_size(module.to_ctx()).is_none_or(|bytes| bytes as usize > MOST_LEAVES * MOST_LEAF_BYTES) {
            return Vec::new();
        }
        let site_leaf = |leaf: Leaf| SiteLeaf { root, is_behind_pointer, suffix: leaf.suffix(module, ty), leaf };
        leaves_of_inner(module, ty).into_iter().map(site_leaf).collect()
    }

    fn read(&mut self, SiteLeaf { root, is_behind_pointer, leaf, .. }: &SiteLeaf) -> Value {
        let part = self.builder.follow(*root, &leaf.path);
        if *is_behind_pointer { self.builder.add(Expression::Load { pointer: part }) } else { part }
    }

    /// Reads the bits of each component of `leaves`. A 16-bit float is widened first.
    fn words(&mut self, leaves: &[SiteLeaf]) -> Vec<Value> {
        let mut words = Vec::new();
        for site_leaf in leaves {
            let Leaf { scalar, width, .. } = site_leaf.leaf;
            let mut value = self.read(site_leaf);
            if scalar.kind == ScalarKind::Float && scalar != Scalar::F32 {
                value = self.builder.convert(value, Scalar::F32);
            }
            let bits = self.builder.pack_bits(value, scalar);
            match width as u32 {
                1 => words.push(bits),
                width => words.extend((0..width).map(|index| self.builder.part(bits, index))),
            }
        }
        words
    }
}

fn atomic_name(function: &AtomicFunction) -> &'static str {
    match function {
        AtomicFunction::Add => "atomicAdd",
        AtomicFunction::Subtract => "atomicSub",
        AtomicFunction::And => "atomicAnd",
        AtomicFunction::InclusiveOr => "atomicOr",
        AtomicFunction::ExclusiveOr => "atomicXor",
        AtomicFunction::Min => "atomicMin",
        AtomicFunction::Max => "atomicMax",
        AtomicFunction::Exchange { .. } => "atomicExchange",
    }
}
