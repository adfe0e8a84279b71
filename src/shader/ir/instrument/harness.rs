//! What an instrumented stage does before and after the author's code: it finds out whether it is the one that is
//! wanted, and where its records go, and at the end it sums itself up.

use naga::BinaryOperator::{Add, And, Equal, Less, LogicalAnd, Multiply, ShiftLeft, ShiftRight};
use naga::{
    AddressSpace, AtomicFunction, BuiltIn, DerivativeAxis, DerivativeControl, Expression, GlobalVariable, Handle,
    Scalar, ShaderStage, Span, Statement, StorageAccess, TypeInner,
};

use super::mosaic::Mosaic;
use super::quads::QuadPlace;
use super::recorder::{Keeping, Recorder, Window, padded};
use super::relay;
use super::tags::Tags;
use super::tally::Tally;
use super::writers::WriterReport;
use crate::shader::instrument::{
    DISCARDED, FIRST_SUMMARY_TEXEL, MOST_SUMMARIES, OUTPUT_BITS, PAGE_RECORDS, RETURNED, RETURNED_DEPTH, SPARE_TEXEL,
    SUMMARY_TEXELS, TraceMethod,
};
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::entry::Output;
use crate::shader::ir::stage::{CheckedStage, HostGlobal};
use crate::shader::ir::{HostVariable, Role, resources};
use crate::shader::names;

/// These are the texels of a summary.
const ENDING_TEXEL: u32 = 0;
const COLOR_TEXEL: u32 = 1;
const MARK_TEXEL: u32 = 2;
const ORIGIN_TEXEL: u32 = 3;
const SLOPE_TEXEL: u32 = 4;

/// What a stage is instrumented for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It draws something in place of its colour.
    Picture,
    Trace(TraceMethod),
    /// It is the vertex stage of a pass whose fragments are traced.
    Tagging,
    Writers,
    Mosaic(Mosaic),
    Tally(Tally),
}

/// What a fragment stage has computed when it returns.
pub struct FragmentResult {
    /// There is one for each of its targets.
    pub colors: Vec<Value>,
    pub depth: Option<Value>,
}

/// The entry point of an instrumented stage is written through this.
#[derive(Clone, Copy)]
pub struct Harness {
    purpose: Purpose,
    kind: ShaderStage,
    tags: Option<Tags>,
    pub recorder: Recorder,
    pub writer_report: WriterReport,
    /// The first texel of this run's summary.
    summary_texel: Handle<GlobalVariable>,
}

impl Harness {
    pub fn install(stage: &mut CheckedStage, purpose: Purpose, tags: Option<Tags>) -> Self {
        let keeping = match purpose {
            Purpose::Trace(TraceMethod::Quads | TraceMethod::VertexCopies) => Keeping::One,
            _ => Keeping::Each,
        };
        let kind = stage.entry_point().stage;
        let recorder = Recorder::declare(&mut stage.module, keeping);
        let mut builder = FunctionBuilder::new(&mut stage.module);
        let writer_report = WriterReport::declare(&mut builder, recorder);
        let summary_texel = builder.add_private("wetpaint_summary_texel", Scalar::U32, 1);
        stage.globals.push(HostGlobal {
            variable: HostVariable::built_in(names::INSTRUMENT_ARGUMENT, Role::Uniform),
            handle: recorder.argument,
            ty: stage.module.global_variables[recorder.argument].ty,
            is_used: true,
        });
        let harness = Self { purpose, kind, tags, recorder, writer_report, summary_texel };
        stage.harness = Some(harness);
        harness
    }

    /// Writes what comes before the author's code.
    ///
    /// `place` is a fragment's real position, or an invocation's id in the whole dispatch. A vertex has none.
    pub fn begin(self, builder: &mut FunctionBuilder, place: Option<Value>) {
        match (self.purpose, place) {
            (Purpose::Trace(TraceMethod::Quads), Some(position)) => self.begin_quad(builder, position),
            (Purpose::Trace(TraceMethod::Fragments), Some(position)) => self.begin_fragment(builder, position),
            (Purpose::Trace(TraceMethod::Invocation), _) => self.begin_invocation(builder),
            (Purpose::Trace(_), _) => self.begin_vertex(builder),
            (Purpose::Writers, Some(place)) => self.writer_report.begin(builder, self.kind, place),
            (Purpose::Mosaic(mosaic), Some(place)) => mosaic.begin(builder, self.recorder, self.kind, place),
            (Purpose::Tally(tally), _) => tally.begin(builder, self.recorder, place),
            _ => {}
        }
    }

    fn begin_quad(self, builder: &mut FunctionBuilder, position: Value) {
        let QuadPlace { quad, is_traced, .. } = QuadPlace::of(builder, self.recorder, position);
        let first_of_page = self.recorder.argument(builder, 0);
        let first = builder.binary(first_of_page, Add, quad);
        let texel = or_spare(builder, is_traced, quad);
        let length = builder.uint(1);
        self.recorder.set_window(builder, Window { first, texel, length });
        let first_summary = builder.uint(FIRST_SUMMARY_TEXEL);
        self.set_summary_texel(builder, is_traced, first_summary);
    }

    fn begin_fragment(self, builder: &mut FunctionBuilder, position: Value) {
        // On a software driver a multisampled target is not scissored, so every pixel comes here.
        let is_at_pixel = self.is_at_traced_pixel(builder, position);
        let arrival = count_arrival(builder, is_at_pixel);
        let is_among_first = builder.binary_uint(arrival, Less, MOST_SUMMARIES);
        let is_listed = builder.binary(is_at_pixel, LogicalAnd, is_among_first);
        let offset = builder.binary_uint(arrival, Multiply, SUMMARY_TEXELS);
        let summary_texel = builder.binary_uint(offset, Add, FIRST_SUMMARY_TEXEL);
        self.set_summary_texel(builder, is_listed, summary_texel);

        let last_word = self.recorder.argument(builder, 2);
        let share = builder.binary_uint(last_word, ShiftRight, OUTPUT_BITS);
        let texel = builder.binary(arrival, Multiply, share);
        let is_on_page = builder.binary_uint(texel, Less, PAGE_RECORDS);
        let has_room = builder.binary(is_listed, LogicalAnd, is_on_page);
        let none = builder.uint(0);
        let length = builder.select(has_room, share, none);
        let first = self.recorder.argument(builder, 0);
        self.recorder.set_window(builder, Window { first, texel, length });

        let mut numbers = builder.vector(Scalar::U32, 2, &[none, none]);
        if let Some(tags) = self.tags {
            let [tagged_numbers, mark] = tags.inputs(builder);
            numbers = tagged_numbers;
            let mark = builder.pack_bits(mark, Scalar::F32);
            self.write_summary(builder, MARK_TEXEL, mark);
        }
        let depth = builder.part(position, 2);
        self.write_slope(builder, depth);
        let depth = builder.pack_bits(depth, Scalar::F32);
        let coverage = builder.built_in(BuiltIn::SampleMask, Scalar::U32, 1);
        let origin = builder.vector(Scalar::U32, 4, &[depth, numbers, coverage]);
        self.write_summary(builder, ORIGIN_TEXEL, origin);
    }

    fn write_slope(self, builder: &mut FunctionBuilder, depth: Value) {
        let slopes = [DerivativeAxis::X, DerivativeAxis::Y].map(|axis| {
            let slope = builder.add(Expression::Derivative { axis, ctrl: DerivativeControl::None, expr: depth });
            builder.pack_bits(slope, Scalar::F32)
        });
        let words = padded(builder, &slopes);
        self.write_summary(builder, SLOPE_TEXEL, words);
    }

    fn is_at_traced_pixel(self, builder: &mut FunctionBuilder, position: Value) -> Value {
        let pixel = builder.convert(position, Scalar::U32);
        let [x, y] = [0, 1].map(|axis| builder.part(pixel, axis));
        let high_half = builder.binary_uint(y, ShiftLeft, 16);
        let packed = builder.binary(x, Add, high_half);
        let traced = self.recorder.argument(builder, 1);
        builder.binary(packed, Equal, traced)
    }

    fn begin_invocation(self, builder: &mut FunctionBuilder) {
        let own_index = builder.built_in(BuiltIn::LocalInvocationIndex, Scalar::U32, 1);
        let traced_index = self.recorder.argument(builder, 1);
        let is_traced = builder.binary(own_index, Equal, traced_index);
        let first = self.recorder.argument(builder, 0);
        let none = builder.uint(0);
        let page = builder.uint(PAGE_RECORDS);
        let length = builder.select(is_traced, page, none);
        self.recorder.set_window(builder, Window { first, texel: none, length });
        let first_summary = builder.uint(FIRST_SUMMARY_TEXEL);
        self.set_summary_texel(builder, is_traced, first_summary);
    }

    fn begin_vertex(self, builder: &mut FunctionBuilder) {
        let copy = builder.built_in(BuiltIn::InstanceIndex, Scalar::U32, 1);
        let first_of_page = self.recorder.argument(builder, 0);
        let first = builder.binary(first_of_page, Add, copy);
        let length = builder.uint(PAGE_RECORDS);
        self.recorder.set_window(builder, Window { first, texel: copy, length });
    }

    /// Takes the fragment's real `position`, and returns the one that the author's code is to see.
    pub fn apparent_position(self, builder: &mut FunctionBuilder, position: Value) -> Value {
        if self.purpose != Purpose::Trace(TraceMethod::Quads) {
            return position;
        }
        QuadPlace::of(builder, self.recorder, position).apparent_position
    }

    /// Takes the vertex's real `instance`, and returns the one that the author's code is to see.
    pub fn apparent_instance(self, builder: &mut FunctionBuilder, instance: Value) -> Value {
        if matches!(self.purpose, Purpose::Trace(_)) { self.recorder.argument(builder, 1) } else { instance }
    }

    /// Writes what comes before a `discard`.
    pub fn discard(self, builder: &mut FunctionBuilder) {
        match self.purpose {
            Purpose::Trace(_) => self.write_ending(builder, DISCARDED, None),
            Purpose::Writers => self.writer_report.end(builder),
            Purpose::Tally(tally) => tally.end(builder, self.recorder),
            Purpose::Picture | Purpose::Tagging | Purpose::Mosaic(_) => {}
        }
    }

    /// Writes what comes after the author's code, and changes the stage's `outputs`, which leave out its colour.
    ///
    /// Returns what a fragment stage is to draw.
    pub fn end(self, builder: &mut FunctionBuilder, result: FragmentResult, outputs: &mut Vec<Output>) -> Value {
        match self.purpose {
            Purpose::Picture => {}
            Purpose::Mosaic(mosaic) => return mosaic.end(builder, self.recorder, self.kind),
            Purpose::Tally(tally) => tally.end(builder, self.recorder),
            Purpose::Tagging => outputs.extend(self.tags.map(|tags| tags.outputs(builder)).unwrap_or_default()),
            Purpose::Writers => self.writer_report.end(builder),
            Purpose::Trace(method @ (TraceMethod::Vertex | TraceMethod::VertexCopies)) => {
                let texel = match method {
                    TraceMethod::VertexCopies => self.recorder.window(builder).texel,
                    _ => builder.uint(SPARE_TEXEL),
                };
                let record = self.recorder.kept_record(builder);
                let count = self.recorder.count(builder);
                *outputs = relay::outputs(builder, record, texel, count);
            }
            Purpose::Trace(_) => {
                let ending = if result.depth.is_some() { RETURNED_DEPTH } else { RETURNED };
                self.write_ending(builder, ending, result.depth);
                self.write_color(builder, &result.colors);
                // Hidden fragments are wanted too, so there is no depth buffer to give a depth to.
                outputs.clear();
            }
        }
        self.recorder.color(builder)
    }

    fn write_color(self, builder: &mut FunctionBuilder, colors: &[Value]) {
        let Some((&own, further)) = colors.split_first() else { return };
        let mut chosen = own;
        for (number, color) in (1..).zip(further) {
            let last_word = self.recorder.argument(builder, 2);
            let wanted = builder.binary_uint(last_word, And, (1 << OUTPUT_BITS) - 1);
            let is_wanted = builder.binary_uint(wanted, Equal, number);
            chosen = builder.select(is_wanted, *color, chosen);
        }
        let bits = builder.pack_bits(chosen, Scalar::F32);
        self.write_summary(builder, COLOR_TEXEL, bits);
    }

    fn write_ending(self, builder: &mut FunctionBuilder, ending: u32, depth: Option<Value>) {
        if self.purpose == Purpose::Trace(TraceMethod::Quads) {
            let texel = self.recorder.window(builder).texel;
            let record = self.recorder.kept_record(builder);
            self.recorder.write_texel(builder, texel, record);
        }
        let mut words = vec![self.recorder.count(builder), builder.uint(ending)];
        words.extend(depth.map(|depth| builder.pack_bits(depth, Scalar::F32)));
        let words = padded(builder, &words);
        self.write_summary(builder, ENDING_TEXEL, words);
    }

    fn set_summary_texel(self, builder: &mut FunctionBuilder, is_wanted: Value, texel: Value) {
        let texel = or_spare(builder, is_wanted, texel);
        builder.store(self.summary_texel, &[], texel);
    }

    fn write_summary(self, builder: &mut FunctionBuilder, offset: u32, words: Value) {
        let first = builder.load(self.summary_texel, &[]);
        let texel = builder.binary_uint(first, Add, offset);
        self.recorder.write_texel(builder, texel, words);
    }
}

fn or_spare(builder: &mut FunctionBuilder, is_wanted: Value, texel: Value) -> Value {
    let spare = builder.uint(SPARE_TEXEL);
    builder.select(is_wanted, texel, spare)
}

/// Adds one to the count of fragments if this one `counts`, and returns how many came before this one.
fn count_arrival(builder: &mut FunctionBuilder, counts: Value) -> Value {
    let ty = builder.add_type(TypeInner::Atomic(Scalar::U32));
    let space = AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE };
    let counter = builder.add_global(resources::ARRIVALS, space, ty);
    let pointer = builder.add(Expression::GlobalVariable(counter));
    let value = builder.convert(counts, Scalar::U32);
    let result = Expression::AtomicResult { ty: builder.vector_type(Scalar::U32, 1), comparison: false };
    let result = builder.function.expressions.append(result, Span::UNDEFINED);
    builder.push(Statement::Atomic { pointer, fun: AtomicFunction::Add, value, result: Some(result) });
    result
}
