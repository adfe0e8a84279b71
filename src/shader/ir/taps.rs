//! The variables that a probe adds to a module, and the code that records through them.

use naga::BinaryOperator::{Add, And, Equal, ExclusiveOr, LessEqual, ShiftLeft, ShiftRight, Subtract};
use naga::{
    AddressSpace, Expression, GlobalVariable, Handle, ImageClass, ImageDimension, MathFunction, Module, Scalar,
    Statement, StorageAccess, StorageFormat, TypeInner,
};

use super::body::{Body, Value};
use crate::shader::names::PROBE_ARGUMENT;
use crate::shader::probe::{COUNT_TEXEL, PAGE_RECORDS, ROW_RECORDS};

type Global = Handle<GlobalVariable>;

#[derive(Clone, Copy)]
pub struct Taps {
    /// See [`crate::shader::probe`].
    is_spread: bool,
    records: Global,
    pub argument: Global,
    count: Global,
    /// When spread: the number of the record to keep, the texel for it, and the texel for the count.
    duty: Global,
    kept: Global,
    /// What to draw in place of the shader's colour.
    pub color: Global,
}

impl Taps {
    pub fn new(module: &mut Module, is_spread: bool) -> Self {
        let mut body = Body { module, function: Default::default() };
        let class = ImageClass::Storage { format: StorageFormat::Rgba32Uint, access: StorageAccess::STORE };
        let texture = body.add_type(TypeInner::Image { dim: ImageDimension::D2, arrayed: false, class });
        let records = body.add_global(super::RECORDS, AddressSpace::Handle, texture);
        let mut private = |name, scalar, width| {
            let ty = body.vector_type(scalar, width);
            body.add_global(name, AddressSpace::Private, ty)
        };
        Self {
            is_spread,
            records,
            argument: private(PROBE_ARGUMENT, Scalar::U32, 3),
            count: private("wetpaint_count", Scalar::U32, 1),
            duty: private("wetpaint_duty", Scalar::U32, 3),
            kept: private("wetpaint_kept", Scalar::U32, 4),
            color: private("wetpaint_probed", Scalar::F32, 4),
        }
    }

    /// Takes the fragment's real position, and returns the one that the author's code is to see.
    pub fn begin(self, body: &mut Body, real: Value) -> Value {
        if !self.is_spread {
            return real;
        }
        let [zero, one, row_bits, spare, count_texel] =
            [0, 1, ROW_RECORDS.ilog2(), PAGE_RECORDS, COUNT_TEXEL].map(|number| body.uint(number));
        let [(column, x, x_differs), (row, y, y_differs)] = [0, 1].map(|axis| {
            let (cell, pixel) = (body.part(real, axis), body.load(self.argument, &[1 + axis]));
            let cell = body.convert(cell, Scalar::U32);
            let differs = body.binary(cell, ExclusiveOr, pixel);
            let differs = body.binary(differs, And, one);
            let neighbour = body.binary(pixel, ExclusiveOr, differs);
            let neighbour = body.convert(neighbour, Scalar::F32);
            (body.binary(cell, ShiftRight, one), body.scale_and_offset(neighbour, 1, 1.0, 0.5), differs)
        });
        let (row_start, differences) = (body.binary(row, ShiftLeft, row_bits), body.binary(x_differs, Add, y_differs));
        let (index, first) = (body.binary(row_start, Add, column), body.load(self.argument, &[0]));
        let (number, is_the_pixel) = (body.binary(first, Add, index), body.binary(differences, Equal, zero));
        let duty = [number, body.select(is_the_pixel, index, spare), body.select(is_the_pixel, count_texel, spare)];
        (0..).zip(duty).for_each(|(part, value)| body.store(self.duty, &[part], value));
        let [z, w] = [2, 3].map(|index| body.part(real, index));
        body.floats(4, &[x, y, z, w])
    }

    /// Comes before the shader ends or discards.
    pub fn end(self, body: &mut Body) {
        let mut count_texel = body.uint(COUNT_TEXEL);
        if self.is_spread {
            let (texel, record) = (body.load(self.duty, &[1]), body.load(self.kept, &[]));
            self.write(body, texel, record);
            count_texel = body.load(self.duty, &[2]);
        }
        let count = body.load(self.count, &[]);
        let count = uints(body, 4, &[count]);
        self.write(body, count_texel, count);
    }

    fn write(self, body: &mut Body, texel: Value, value: Value) {
        let [mask, shift] = [ROW_RECORDS - 1, ROW_RECORDS.ilog2()].map(|number| body.uint(number));
        let place = [body.binary(texel, And, mask), body.binary(texel, ShiftRight, shift)];
        let (coordinate, image) = (uints(body, 2, &place), body.add(Expression::GlobalVariable(self.records)));
        body.push(Statement::ImageStore { image, coordinate, array_index: None, value });
    }

    /// Adds one to the count, and returns what it was.
    fn count_one(self, body: &mut Body) -> Value {
        let (count, one) = (body.load(self.count, &[]), body.uint(1));
        let next = body.binary(count, Add, one);
        body.store(self.count, &[], next);
        count
    }

    pub fn record(self, body: &mut Body, site: usize, words: &[Value]) {
        let (count, id) = (self.count_one(body), body.uint(site as u32 + 1));
        let words = [&[id], words].concat();
        if self.is_spread {
            let wanted = body.load(self.duty, &[0]);
            let is_wanted = body.binary(count, Equal, wanted);
            for (part, word) in (0..).zip(words) {
                let old = body.load(self.kept, &[part]);
                let new = body.select(is_wanted, word, old);
                body.store(self.kept, &[part], new);
            }
        } else {
            let (first, spare) = (body.load(self.argument, &[0]), body.uint(PAGE_RECORDS));
            let texel = body.binary(count, Subtract, first);
            let (texel, record) = (body.math(MathFunction::Min, texel, spare), uints(body, 4, &words));
            self.write(body, texel, record);
        }
    }

    pub fn show(self, body: &mut Body, value: Value, width: usize) {
        let (count, last_wanted, floats) =
            (self.count_one(body), body.load(self.argument, &[0]), body.convert(value, Scalar::F32));
        let (is_wanted, new, old) = (
            body.binary(count, LessEqual, last_wanted),
            body.grey_or_widened(floats, width),
            body.load(self.color, &[]),
        );
        let color = body.select(is_wanted, new, old);
        body.store(self.color, &[], color);
    }

    pub fn count_iteration(self, body: &mut Body) {
        let count = self.count_one(body);
        let earlier = body.convert(count, Scalar::F32);
        let total = body.scale_and_offset(earlier, 1, 1.0, 1.0);
        let color = body.grey_or_widened(total, 1);
        body.store(self.color, &[], color);
    }
}

/// A vector of `words` and then zeros.
fn uints(body: &mut Body, width: usize, words: &[Value]) -> Value {
    let (ty, zero) = (body.vector_type(Scalar::U32, width), body.uint(0));
    body.add(Expression::Compose { ty, components: [words, &vec![zero; width - words.len()]].concat() })
}
