//! Makes one run of a pass show all of a function's variables, by having neighbouring pixels show different ones.
//!
//! Each pixel runs where it really is, so its inputs, its derivatives and its depth are those of the real picture.
//! [`Instrument::Variables`](crate::shader::instrument::Instrument::Variables) says which pixel shows what.

use naga::BinaryOperator::{Add, And, Divide, Equal, Modulo, Multiply, ShiftRight};
use naga::{Block, GlobalVariable, Handle, Scalar, ShaderStage, Statement};

use super::harness::{Harness, Purpose};
use super::recorder::Recorder;
use super::{Goal, write_sites};
use crate::base::diagnostic::Span;
use crate::shader::instrument::{STAND_IN_FOR_ZERO, Site};
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::stage::CheckedStage;

/// The variables that the pixel's choice and its value are kept in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mosaic {
    /// The pixel, or the place that stands for an invocation, and the invocation's z.
    place: Handle<GlobalVariable>,
    /// The index of the site that this pixel shows.
    chosen: Handle<GlobalVariable>,
    shown: Handle<GlobalVariable>,
}

/// The function that is shown, with its sites in the order that they are numbered in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tiling<'a> {
    mosaic: Mosaic,
    pub function: &'a Span,
    sites: &'a [Site],
}

/// Instruments `stage`, and returns the sites within `function` in the order of the text.
pub fn apply(stage: &mut CheckedStage, function: &Span) -> Vec<Site> {
    let mut builder = FunctionBuilder::new(&mut stage.module);
    let mosaic = Mosaic {
        place: builder.add_private("wetpaint_place", Scalar::U32, 3),
        chosen: builder.add_private("wetpaint_chosen_site", Scalar::U32, 1),
        shown: builder.add_private("wetpaint_chosen_value", Scalar::F32, 4),
    };
    let harness = Harness::install(stage, Purpose::Mosaic(mosaic), None);

    // A site's number depends on the others, so they are listed before any code is written.
    let unchanged = stage.module.clone();
    let mut listed = write_sites(stage, harness, Goal::ShowEach(Tiling { mosaic, function, sites: &[] }));
    stage.module = unchanged;
    listed.sort_by_key(|site| site.span.bytes.start);
    let mut sites: Vec<Site> = Vec::new();
    for site in listed {
        if !sites.iter().any(|earlier| is_same_variable(earlier, &site)) {
            sites.push(site);
        }
    }
    write_sites(stage, harness, Goal::ShowEach(Tiling { mosaic, function, sites: &sites }));
    sites
}

/// A line that assigns to one name twice, as a `for` does, has one picture of it.
fn is_same_variable(one: &Site, other: &Site) -> bool {
    one.name == other.name && one.numbers == other.numbers && one.span.line() == other.span.line()
}

impl Tiling<'_> {
    pub fn covers(self, span: &Span) -> bool {
        span.file.path == self.function.file.path && self.function.bytes.contains(&span.bytes.start)
    }

    /// Keeps `value`, which is a scalar or a vector, in the pixels that show `site`.
    pub fn show(self, builder: &mut FunctionBuilder, site: &Site, value: Value) {
        let Some(index) = self.sites.iter().position(|numbered| is_same_variable(numbered, site)) else { return };
        let floats = builder.convert(value, Scalar::F32);
        let floats = builder.widen(floats, site.numbers.len());
        let first_three = builder.narrow(floats, 3);
        let last = builder.part(floats, 3);
        let zero = builder.float(0.0);
        let is_zero = builder.binary(last, Equal, zero);
        let stand_in = builder.float(STAND_IN_FOR_ZERO);
        let last = builder.select(is_zero, stand_in, last);
        let marked = builder.vector(Scalar::F32, 4, &[first_three, last]);

        let chosen = builder.load(self.mosaic.chosen, &[]);
        let is_chosen = builder.binary_uint(chosen, Equal, index as u32);
        builder.store_if(is_chosen, self.mosaic.shown, &[], marked);
    }
}

impl Mosaic {
    /// `place` is a fragment's position or an invocation's id.
    pub fn begin(self, builder: &mut FunctionBuilder, recorder: Recorder, kind: ShaderStage, place: Value) {
        let place = if kind == ShaderStage::Compute {
            let [x, y, z] = [0, 1, 2].map(|axis| builder.part(place, axis));
            let width = recorder.argument(builder, 2);
            let column = builder.binary(x, Modulo, width);
            let folds = builder.binary(x, Divide, width);
            let row = builder.binary(y, Add, folds);
            builder.vector(Scalar::U32, 3, &[column, row, z])
        } else {
            let position = builder.narrow(place, 3);
            builder.convert(position, Scalar::U32)
        };
        builder.store(self.place, &[], place);

        let cell_sides = recorder.argument(builder, 1);
        let cell_width = builder.binary_uint(cell_sides, And, 0xffff);
        let cell_height = builder.binary_uint(cell_sides, ShiftRight, 16);
        let [x, y] = [0, 1].map(|axis| builder.part(place, axis));
        let column = builder.binary(x, Modulo, cell_width);
        let row = builder.binary(y, Modulo, cell_height);
        let row_start = builder.binary(row, Multiply, cell_width);
        let in_cell = builder.binary(row_start, Add, column);
        let first = recorder.argument(builder, 0);
        let chosen = builder.binary(first, Add, in_cell);
        builder.store(self.chosen, &[], chosen);
    }

    /// Returns what a fragment is to draw. An invocation writes that to the records, if it is in the first layer.
    pub fn end(self, builder: &mut FunctionBuilder, recorder: Recorder, kind: ShaderStage) -> Value {
        let shown = builder.load(self.shown, &[]);
        if kind == ShaderStage::Compute {
            let place = builder.load(self.place, &[]);
            let layer = builder.part(place, 2);
            let condition = builder.binary_uint(layer, Equal, 0);
            let accept = builder.block(|builder| {
                let coordinate = builder.narrow(place, 2);
                let bits = builder.pack_bits(shown, Scalar::F32);
                recorder.write_at(builder, coordinate, bits);
            });
            builder.push(Statement::If { condition, accept, reject: Block::new() });
        }
        shown
    }
}
