//! Makes a stage count the work of each of its lines, summed over every pixel, vertex or invocation.
//!
//! A stretch is code that always runs together. Its operations are known beforehand, so only its runs are counted. A
//! call's work is not known beforehand, and is the rise in a running total. Each invocation keeps its counters to
//! itself, and adds them to the shared ones once, at its end.

use naga::BinaryOperator::{Add, ExclusiveOr, Less, Modulo, Multiply, NotEqual, ShiftRight, Subtract};
use naga::valid::ModuleInfo;
use naga::{
    AddressSpace, ArraySize, AtomicFunction, Block, BuiltIn, Expression, GlobalVariable, Handle, Scalar, ShaderStage,
    Statement, StorageAccess, TypeInner,
};

use super::harness::{Harness, Purpose};
use super::places::Places;
use super::recorder::Recorder;
use super::rewrite_authors_functions;
use crate::base::diagnostic::Span;
use crate::shader::instrument::{Charge, MARK_FACTORS, MARK_FOLD_BITS};
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::stage::CheckedStage;
use crate::shader::ir::{guard, resources, walk};

/// The counters of one stage.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tally {
    own_counters: Handle<GlobalVariable>,
    count: u32,
    shared_counters: Handle<GlobalVariable>,
    /// The stage's counters start at this index among the shared ones.
    first: u32,
    /// This word of the argument is the stage's stride.
    stride_word: u32,
    /// The first of the counters that this invocation reports.
    phase: Handle<GlobalVariable>,
}

/// Instruments `stage`, and adds to `charges` what its counters stand for.
pub fn apply(stage: &mut CheckedStage, charges: &mut Vec<Charge>) {
    let is_of_vertices = stage.entry_point().stage == ShaderStage::Vertex;
    let first = charges.last().map_or(0, |charge| charge.counter + 1);
    let mut builder = FunctionBuilder::new(&mut stage.module);
    // This becomes an array once its length is known.
    let own_counters = builder.add_private("wetpaint_counters", Scalar::U32, 1);
    let total = builder.add_private("wetpaint_work_so_far", Scalar::U32, 1);

    let mut count = 0;
    let CheckedStage { module, info, map, .. } = stage;
    rewrite_authors_functions(module, |builder, id| {
        let body = std::mem::take(&mut builder.function.body);
        let places = Places::of(info, map, id);
        let mut writer =
            CounterWriter { builder, places, info, own_counters, total, first, count, is_of_vertices, charges };
        writer.builder.function.body = writer.block(body, Stretch::new(), false);
        count = writer.count;
    });

    let mut builder = FunctionBuilder::new(&mut stage.module);
    let word = builder.vector_type(Scalar::U32, 1);
    builder.module.global_variables[own_counters].ty = builder.array_type(word, count as usize);
    let atomic = builder.add_type(TypeInner::Atomic(Scalar::U32));
    let atomics = builder.add_type(TypeInner::Array { base: atomic, size: ArraySize::Dynamic, stride: 4 });
    let space = AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE };
    let tally = Tally {
        own_counters,
        count,
        shared_counters: builder.add_global(resources::ARRIVALS, space, atomics),
        first,
        stride_word: is_of_vertices.into(),
        phase: builder.add_private("wetpaint_phase", Scalar::U32, 1),
    };
    let harness = Harness::install(stage, Purpose::Tally(tally), None);
    rewrite_authors_functions(&mut stage.module, |builder, _| {
        walk::rewrite_statements(builder, &mut |builder, statement, span| {
            if matches!(statement, Statement::Kill) {
                harness.discard(builder);
            }
            builder.push_at(statement, span);
        });
    });
}

/// The operations of a stretch, by the line that they are on. Generated code has no line.
type Stretch = Vec<(Option<Span>, u32)>;

/// Rewrites one function.
struct CounterWriter<'a, 'm> {
    builder: &'a mut FunctionBuilder<'m>,
    places: Places<'a>,
    info: &'a ModuleInfo,
    own_counters: Handle<GlobalVariable>,
    /// All the operations that this invocation has done.
    total: Handle<GlobalVariable>,
    first: u32,
    /// How many counters the stage has so far.
    count: u32,
    is_of_vertices: bool,
    charges: &'a mut Vec<Charge>,
}

impl CounterWriter<'_, '_> {
    /// `stretch` has run just before the block, and has not been counted.
    fn block(&mut self, block: Block, mut stretch: Stretch, is_loop_body: bool) -> Block {
        let outer = self.builder.begin_block();
        let mut is_at_top = is_loop_body;
        for (mut statement, span) in block.span_into_iter() {
            self.add_operations(&mut stretch, &statement, span);
            // The guard knows a counted loop by the test at its top, so that is counted only once it has passed.
            let mut carried = Stretch::new();
            if is_at_top && is_loop_test(&statement) {
                carried = std::mem::take(&mut stretch);
            } else if self.may_jump(&statement) {
                self.end_stretch(std::mem::take(&mut stretch));
            }
            is_at_top &= matches!(statement, Statement::Emit(_));
            let is_loop = matches!(statement, Statement::Loop { .. });
            for (index, inner) in walk::inner_blocks(&mut statement).into_iter().enumerate() {
                *inner = self.block(std::mem::take(inner), std::mem::take(&mut carried), is_loop && index == 0);
            }
            if matches!(statement, Statement::Call { .. }) {
                self.write_call(statement, span);
            } else {
                self.builder.push_at(statement, span);
            }
        }
        self.end_stretch(stretch);
        self.builder.end_block(outer)
    }

    /// Says whether the code after `statement` may be skipped.
    fn may_jump(&self, statement: &Statement) -> bool {
        match statement {
            Statement::Break | Statement::Continue | Statement::Return { .. } | Statement::Kill => true,
            Statement::Call { function, .. } => self.info[*function].may_kill,
            _ => walk::blocks_in(statement).into_iter().flatten().any(|inner| self.may_jump(inner)),
        }
    }

    fn add_operations(&self, stretch: &mut Stretch, statement: &Statement, span: naga::Span) {
        let mut add = |span: Option<Span>, operations: u32| match stretch.last_mut() {
            Some((last, sum)) if line_of(last) == line_of(&span) => *sum += operations,
            _ => stretch.push((span, operations)),
        };
        let expressions = &self.builder.function.expressions;
        match statement {
            Statement::Emit(values) => {
                for value in values.clone().filter(|value| guard::computes(&expressions[*value])) {
                    add(self.places.span(expressions.get_span(value)), self.operations_of(value));
                }
            }
            Statement::Atomic { .. } | Statement::ImageStore { .. } => add(self.places.span(span), 1),
            _ => {}
        }
    }

    /// A GPU works on one component at a time, so an operation counts once for each that it takes or gives.
    fn operations_of(&self, value: Value) -> u32 {
        let components = |value: Value| match self.places.type_of(self.builder.module, value) {
            TypeInner::Vector { size, .. } => size as u32,
            TypeInner::Matrix { columns, rows, .. } => columns as u32 * rows as u32,
            _ => 1,
        };
        let expressions = &self.builder.function.expressions;
        match &expressions[value] {
            // This is how GLSL's `v.x` arrives.
            Expression::Access { index, .. } => {
                u32::from(!matches!(expressions[*index], Expression::Literal(_) | Expression::Constant(_)))
            }
            expression => walk::operands(expression).into_iter().map(components).fold(components(value), u32::max),
        }
    }

    fn end_stretch(&mut self, stretch: Stretch) {
        if stretch.iter().all(|(_, operations)| *operations == 0) {
            return;
        }
        self.builder.increase(self.total, stretch.iter().map(|(_, operations)| operations).sum());
        let one = self.builder.uint(1);
        self.add_counter(one, stretch, false);
    }

    fn write_call(&mut self, call: Statement, span: naga::Span) {
        let Some(place) = self.places.span(span) else { return self.builder.push_at(call, span) };
        let before = self.builder.load(self.total, &[]);
        self.builder.push_at(call, span);
        let after = self.builder.load(self.total, &[]);
        let rise = self.builder.binary(after, Subtract, before);
        self.add_counter(rise, vec![(Some(place), 1)], true);
    }

    /// Writes code that raises a new counter by `amount`. Each count stands for the operations of `stretch`.
    fn add_counter(&mut self, amount: Value, stretch: Stretch, is_call: bool) {
        let old = self.builder.load(self.own_counters, &[self.count]);
        let sum = self.builder.binary(old, Add, amount);
        self.builder.store(self.own_counters, &[self.count], sum);
        let counter = self.first + self.count;
        for (span, operations) in stretch {
            self.charges.push(Charge { counter, span, operations, is_call, is_of_vertices: self.is_of_vertices });
        }
        self.count += 1;
    }
}

fn line_of(span: &Option<Span>) -> Option<(&std::path::Path, usize)> {
    span.as_ref().map(|span| (span.file.path.as_path(), span.line()))
}

/// Says whether `statement` is an `if` that ends in `else { break; }`.
fn is_loop_test(statement: &Statement) -> bool {
    matches!(statement, Statement::If { reject, .. } if matches!(reject[..], [Statement::Break]))
}

impl Tally {
    /// Chooses which counters this invocation reports. `place` is a fragment's position or an invocation's id.
    pub fn begin(self, builder: &mut FunctionBuilder, recorder: Recorder, place: Option<Value>) {
        let coordinates = match place {
            Some(place) => [0, 1, 2].map(|axis| builder.part(place, axis)).to_vec(),
            None => {
                [BuiltIn::VertexIndex, BuiltIn::InstanceIndex].map(|it| builder.built_in(it, Scalar::U32, 1)).to_vec()
            }
        };
        // The choice is scrambled, so that it falls in with no pattern in the picture.
        let mut scrambled = builder.uint(1);
        for (coordinate, factor) in coordinates.into_iter().zip(MARK_FACTORS) {
            let coordinate = builder.convert(coordinate, Scalar::U32);
            let sum = builder.binary(scrambled, Add, coordinate);
            let product = builder.binary_uint(sum, Multiply, factor);
            let high_bits = builder.binary_uint(product, ShiftRight, MARK_FOLD_BITS);
            scrambled = builder.binary(product, ExclusiveOr, high_bits);
        }
        let stride = recorder.argument(builder, self.stride_word);
        let phase = builder.binary(scrambled, Modulo, stride);
        builder.store(self.phase, &[], phase);
    }

    /// Adds this invocation's share of the counters to the shared ones. It is a loop, since that compiles quickly.
    pub fn end(self, builder: &mut FunctionBuilder, recorder: Recorder) {
        let body = builder.block(|builder| {
            let index = builder.load(self.phase, &[]);
            let condition = builder.binary_uint(index, Less, self.count);
            let reject = builder.block(|builder| builder.push(Statement::Break));
            builder.push(Statement::If { condition, accept: Block::new(), reject });

            let base = builder.add(Expression::GlobalVariable(self.own_counters));
            let pointer = builder.add(Expression::Access { base, index });
            let amount = builder.add(Expression::Load { pointer });
            let condition = builder.binary_uint(amount, NotEqual, 0);
            let accept = builder.block(|builder| self.report(builder, index, amount));
            builder.push(Statement::If { condition, accept, reject: Block::new() });
        });
        let continuing = builder.block(|builder| {
            let index = builder.load(self.phase, &[]);
            let stride = recorder.argument(builder, self.stride_word);
            let next = builder.binary(index, Add, stride);
            builder.store(self.phase, &[], next);
        });
        builder.push(Statement::Loop { body, continuing, break_if: None });
    }

    /// A shared counter is two words, since few devices add 64 bits at once.
    fn report(self, builder: &mut FunctionBuilder, index: Value, amount: Value) {
        let counter = builder.binary_uint(index, Add, self.first);
        let low_word = builder.binary_uint(counter, Multiply, 2);
        let old = self.add_to_word(builder, low_word, amount);
        let sum = builder.binary(old, Add, amount);
        let condition = builder.binary(sum, Less, old);
        let accept = builder.block(|builder| {
            let high_word = builder.binary_uint(low_word, Add, 1);
            let carry = builder.uint(1);
            self.add_to_word(builder, high_word, carry);
        });
        builder.push(Statement::If { condition, accept, reject: Block::new() });
    }

    /// Returns what the word held.
    fn add_to_word(self, builder: &mut FunctionBuilder, index: Value, value: Value) -> Value {
        let base = builder.add(Expression::GlobalVariable(self.shared_counters));
        let pointer = builder.add(Expression::Access { base, index });
        let result = Expression::AtomicResult { ty: builder.vector_type(Scalar::U32, 1), comparison: false };
        let result = builder.function.expressions.append(result, naga::Span::UNDEFINED);
        builder.push(Statement::Atomic { pointer, fun: AtomicFunction::Add, value, result: Some(result) });
        result
    }
}
