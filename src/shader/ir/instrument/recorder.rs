//! The variables that instrumenting adds to a module, and the code that records through them.
//!
//! [`crate::shader::instrument`] describes the layout of the records.

use naga::BinaryOperator::{Add, And, Equal, ExclusiveOr, LessEqual, LogicalAnd, ShiftLeft, ShiftRight, Subtract};
use naga::{
    AddressSpace, Expression, GlobalVariable, Handle, ImageClass, ImageDimension, MathFunction, Module, Scalar,
    Statement, StorageAccess, StorageFormat, TypeInner,
};

use crate::shader::instrument::{COUNT_TEXEL, PAGE_RECORDS, ROW_RECORDS};
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::resources;
use crate::shader::names::INSTRUMENT_ARGUMENT;

/// The texel for writes that do not count.
const SPARE_TEXEL: u32 = PAGE_RECORDS;
/// The component of the argument that holds the number of a record. The traced pixel's x and y follow.
const RECORD_ARGUMENT: u32 = 0;

/// How a trace gets its records out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The pixel itself runs, and writes each record as it makes it.
    InPlace,
    /// Each 2x2 quad of a scratch target stands in for the traced pixel's quad. It keeps the one record whose number
    /// is its own, and writes that at the end. Mesa's software driver takes minutes to compile a write at every site
    /// of a large shader, so every pass that can is traced this way. A pass with a vertex shader cannot.
    Spread,
}

/// The variables of an instrumented module.
#[derive(Clone, Copy)]
pub struct Recorder {
    mode: Mode,
    records: Handle<GlobalVariable>,
    /// The uniform that says what is wanted.
    pub argument: Handle<GlobalVariable>,
    /// How many records, assignments or iterations there have been.
    count: Handle<GlobalVariable>,
    /// What to draw in place of the shader's colour.
    color: Handle<GlobalVariable>,
    /// The number of the record that a spread invocation keeps.
    wanted: Handle<GlobalVariable>,
    /// That record, once it has been made.
    kept: Handle<GlobalVariable>,
    /// Where a spread invocation writes its record.
    record_texel: Handle<GlobalVariable>,
    /// Where a spread invocation writes its count.
    count_texel: Handle<GlobalVariable>,
}

/// Where a spread invocation is along x or y.
struct Axis {
    /// The index of its quad.
    quad: Value,
    /// Whether it is on the same side of its quad as the traced pixel.
    is_in_line: Value,
    /// The centre of the pixel that it stands in for.
    centre: Value,
}

impl Recorder {
    pub fn declare(module: &mut Module, mode: Mode) -> Self {
        let mut builder = FunctionBuilder::new(module);
        let class = ImageClass::Storage { format: StorageFormat::Rgba32Uint, access: StorageAccess::STORE };
        let texture = builder.add_type(TypeInner::Image { dim: ImageDimension::D2, arrayed: false, class });
        Self {
            mode,
            records: builder.add_global(resources::RECORDS, AddressSpace::Handle, texture),
            argument: builder.add_private(INSTRUMENT_ARGUMENT, Scalar::U32, 3),
            count: builder.add_private("wetpaint_count", Scalar::U32, 1),
            color: builder.add_private("wetpaint_shown", Scalar::F32, 4),
            wanted: builder.add_private("wetpaint_wanted_record", Scalar::U32, 1),
            kept: builder.add_private("wetpaint_kept_record", Scalar::U32, 4),
            record_texel: builder.add_private("wetpaint_record_texel", Scalar::U32, 1),
            count_texel: builder.add_private("wetpaint_count_texel", Scalar::U32, 1),
        }
    }

    fn axis(self, builder: &mut FunctionBuilder, position: Value, axis: u32) -> Axis {
        let coordinate = builder.part(position, axis);
        let own_pixel = builder.convert(coordinate, Scalar::U32);
        let traced_pixel = builder.load(self.argument, &[RECORD_ARGUMENT + 1 + axis]);
        let differing_bits = builder.binary(own_pixel, ExclusiveOr, traced_pixel);
        let other_side = builder.binary_uint(differing_bits, And, 1);
        let neighbour = builder.binary(traced_pixel, ExclusiveOr, other_side);
        let neighbour = builder.convert(neighbour, Scalar::F32);
        Axis {
            quad: builder.binary_uint(own_pixel, ShiftRight, 1),
            is_in_line: builder.binary_uint(other_side, Equal, 0),
            centre: builder.scale_and_offset(neighbour, 1, 1.0, 0.5),
        }
    }

    /// Writes what comes before the author's code, given the fragment's real `position`.
    pub fn begin(self, builder: &mut FunctionBuilder, position: Value) {
        if self.mode == Mode::InPlace {
            return;
        }
        let x = self.axis(builder, position, 0);
        let y = self.axis(builder, position, 1);
        let row_start = builder.binary_uint(y.quad, ShiftLeft, ROW_RECORDS.ilog2());
        let quad = builder.binary(row_start, Add, x.quad);
        let first_record = builder.load(self.argument, &[RECORD_ARGUMENT]);
        let wanted = builder.binary(first_record, Add, quad);
        builder.store(self.wanted, &[], wanted);

        // The quad's other three pixels run only so that derivatives are right.
        let is_traced = builder.binary(x.is_in_line, LogicalAnd, y.is_in_line);
        let spare = builder.uint(SPARE_TEXEL);
        let record_texel = builder.select(is_traced, quad, spare);
        builder.store(self.record_texel, &[], record_texel);
        let count_texel = builder.uint(COUNT_TEXEL);
        let count_texel = builder.select(is_traced, count_texel, spare);
        builder.store(self.count_texel, &[], count_texel);
    }

    /// Takes the fragment's real `position`, and returns the one that the author's code is to see.
    pub fn apparent_position(self, builder: &mut FunctionBuilder, position: Value) -> Value {
        if self.mode == Mode::InPlace {
            return position;
        }
        let x = self.axis(builder, position, 0).centre;
        let y = self.axis(builder, position, 1).centre;
        let z = builder.part(position, 2);
        let w = builder.part(position, 3);
        builder.vector(Scalar::F32, 4, &[x, y, z, w])
    }

    /// Writes what comes before the shader ends or discards.
    pub fn end(self, builder: &mut FunctionBuilder) {
        let count_texel = match self.mode {
            Mode::InPlace => builder.uint(COUNT_TEXEL),
            Mode::Spread => {
                let texel = builder.load(self.record_texel, &[]);
                let record = builder.load(self.kept, &[]);
                self.write_texel(builder, texel, record);
                builder.load(self.count_texel, &[])
            }
        };
        let count = builder.load(self.count, &[]);
        let count = padded(builder, &[count]);
        self.write_texel(builder, count_texel, count);
    }

    /// Reads what to draw in place of the shader's colour.
    pub fn color(self, builder: &mut FunctionBuilder) -> Value {
        builder.load(self.color, &[])
    }

    /// Makes one record of some of the `values` at a site.
    pub fn record(self, builder: &mut FunctionBuilder, site: usize, values: &[Value]) {
        let number = self.take_number(builder);
        let mut words = vec![builder.uint(site as u32 + 1)];
        words.extend(values);
        match self.mode {
            Mode::Spread => {
                let wanted = builder.load(self.wanted, &[]);
                let is_wanted = builder.binary(number, Equal, wanted);
                for (index, word) in (0..).zip(words) {
                    builder.store_if(is_wanted, self.kept, &[index], word);
                }
            }
            Mode::InPlace => {
                // A record before the page wraps to a huge index, so it goes to the spare texel too.
                let first_record = builder.load(self.argument, &[RECORD_ARGUMENT]);
                let index = builder.binary(number, Subtract, first_record);
                let spare = builder.uint(SPARE_TEXEL);
                let texel = builder.math(MathFunction::Min, index, spare);
                let record = padded(builder, &words);
                self.write_texel(builder, texel, record);
            }
        }
    }

    /// Draws `value`, unless the assignment that the argument asks for is past.
    pub fn show(self, builder: &mut FunctionBuilder, value: Value, width: usize) {
        let number = self.take_number(builder);
        let last_wanted = builder.load(self.argument, &[RECORD_ARGUMENT]);
        let is_wanted = builder.binary(number, LessEqual, last_wanted);
        let color = as_color(builder, value, width);
        builder.store_if(is_wanted, self.color, &[], color);
    }

    /// Counts one turn of a loop, and draws the count.
    pub fn count_iteration(self, builder: &mut FunctionBuilder) {
        let count = builder.increase(self.count, 1);
        let color = as_color(builder, count, 1);
        builder.store(self.color, &[], color);
    }

    /// Adds one to the count, and returns what it was.
    fn take_number(self, builder: &mut FunctionBuilder) -> Value {
        let number = builder.load(self.count, &[]);
        builder.increase(self.count, 1);
        number
    }

    fn write_texel(self, builder: &mut FunctionBuilder, texel: Value, value: Value) {
        let column = builder.binary_uint(texel, And, ROW_RECORDS - 1);
        let row = builder.binary_uint(texel, ShiftRight, ROW_RECORDS.ilog2());
        let coordinate = builder.vector(Scalar::U32, 2, &[column, row]);
        let image = builder.add(Expression::GlobalVariable(self.records));
        builder.push(Statement::ImageStore { image, coordinate, array_index: None, value });
    }
}

/// Makes a texel of `words` and then zeros.
fn padded(builder: &mut FunctionBuilder, words: &[Value]) -> Value {
    let mut components = words.to_vec();
    components.resize(4, builder.uint(0));
    builder.vector(Scalar::U32, 4, &components)
}

/// Makes four floats of `width` numbers. A single number is a grey.
fn as_color(builder: &mut FunctionBuilder, value: Value, width: usize) -> Value {
    let floats = builder.convert(value, Scalar::F32);
    if width > 1 {
        return builder.widen(floats, width);
    }
    let grey = builder.splat(floats, 3);
    builder.widen(grey, 3)
}
