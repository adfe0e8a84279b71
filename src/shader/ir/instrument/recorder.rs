//! The variables that instrumenting adds to a module, and the code that records through them at each site.
//!
//! [`crate::shader::instrument`] describes the layout of the records.

use naga::BinaryOperator::{Add, And, Equal, Less, LessEqual, ShiftRight, Subtract};
use naga::{
    AddressSpace, Expression, GlobalVariable, Handle, ImageClass, ImageDimension, Module, Scalar, Statement,
    StorageAccess, StorageFormat, TypeInner,
};

use crate::shader::instrument::{ROW_RECORDS, SPARE_TEXEL};
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::resources;
use crate::shader::names::INSTRUMENT_ARGUMENT;

/// What becomes of a record when it is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keeping {
    /// It is written at once, if it falls in the run's window.
    Each,
    /// Only the window's first is kept, in a variable, for the harness to write at the end.
    One,
}

/// The records that one run of the shader is to keep.
pub struct Window {
    /// The number of the first.
    pub first: Value,
    /// The texel that the first goes to.
    pub texel: Value,
    /// How many there is room for.
    pub length: Value,
}

/// The variables of an instrumented module.
#[derive(Clone, Copy)]
pub struct Recorder {
    keeping: Keeping,
    records: Handle<GlobalVariable>,
    /// The uniform that says what is wanted.
    pub argument: Handle<GlobalVariable>,
    /// How many records, assignments or iterations there have been.
    count: Handle<GlobalVariable>,
    /// What to draw in place of the shader's colour.
    color: Handle<GlobalVariable>,
    /// The three words of the [`Window`].
    window: Handle<GlobalVariable>,
    /// The one record that is kept, once it has been made.
    kept: Handle<GlobalVariable>,
}

impl Recorder {
    pub fn declare(module: &mut Module, keeping: Keeping) -> Self {
        let mut builder = FunctionBuilder::new(module);
        let class = ImageClass::Storage { format: StorageFormat::Rgba32Uint, access: StorageAccess::STORE };
        let texture = builder.add_type(TypeInner::Image { dim: ImageDimension::D2, arrayed: false, class });
        Self {
            keeping,
            records: builder.add_global(resources::RECORDS, AddressSpace::Handle, texture),
            argument: builder.add_private(INSTRUMENT_ARGUMENT, Scalar::U32, 3),
            count: builder.add_private("wetpaint_count", Scalar::U32, 1),
            color: builder.add_private("wetpaint_shown", Scalar::F32, 4),
            window: builder.add_private("wetpaint_window", Scalar::U32, 3),
            kept: builder.add_private("wetpaint_kept_record", Scalar::U32, 4),
        }
    }

    /// Reads one of the three words of the argument.
    pub fn argument(self, builder: &mut FunctionBuilder, index: u32) -> Value {
        builder.load(self.argument, &[index])
    }

    pub fn set_window(self, builder: &mut FunctionBuilder, Window { first, texel, length }: Window) {
        let words = builder.vector(Scalar::U32, 3, &[first, texel, length]);
        builder.store(self.window, &[], words);
    }

    pub fn window(self, builder: &mut FunctionBuilder) -> Window {
        let [first, texel, length] = [0, 1, 2].map(|index| builder.load(self.window, &[index]));
        Window { first, texel, length }
    }

    /// Reads how many records have been made.
    pub fn count(self, builder: &mut FunctionBuilder) -> Value {
        builder.load(self.count, &[])
    }

    pub fn kept_record(self, builder: &mut FunctionBuilder) -> Value {
        builder.load(self.kept, &[])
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
        match self.keeping {
            Keeping::One => {
                let wanted = builder.load(self.window, &[0]);
                let is_wanted = builder.binary(number, Equal, wanted);
                for (index, word) in (0..).zip(words) {
                    builder.store_if(is_wanted, self.kept, &[index], word);
                }
            }
            Keeping::Each => {
                // A record before the window wraps to a huge index, so it goes to the spare texel too.
                let window = self.window(builder);
                let index = builder.binary(number, Subtract, window.first);
                let fits = builder.binary(index, Less, window.length);
                let texel = builder.binary(window.texel, Add, index);
                let spare = builder.uint(SPARE_TEXEL);
                let texel = builder.select(fits, texel, spare);
                let record = padded(builder, &words);
                self.write_texel(builder, texel, record);
            }
        }
    }

    /// Draws `value`, unless the assignment that the argument asks for is past.
    pub fn show(self, builder: &mut FunctionBuilder, value: Value, width: usize) {
        let number = self.take_number(builder);
        let last_wanted = self.argument(builder, 0);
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

    pub fn write_texel(self, builder: &mut FunctionBuilder, texel: Value, value: Value) {
        let column = builder.binary_uint(texel, And, ROW_RECORDS - 1);
        let row = builder.binary_uint(texel, ShiftRight, ROW_RECORDS.ilog2());
        let coordinate = builder.vector(Scalar::U32, 2, &[column, row]);
        self.write_at(builder, coordinate, value);
    }

    pub fn write_at(self, builder: &mut FunctionBuilder, coordinate: Value, value: Value) {
        let image = builder.add(Expression::GlobalVariable(self.records));
        builder.push(Statement::ImageStore { image, coordinate, array_index: None, value });
    }
}

/// Makes a texel of `words` and then zeros.
pub fn padded(builder: &mut FunctionBuilder, words: &[Value]) -> Value {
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
