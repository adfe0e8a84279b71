//! How the work of a pass can be cut into parts that are submitted one by one, and that together draw the same.

use std::ops::Range;

use super::Gpu;
use super::resources::Resources;
use crate::project::plan::{Draw, PassId};
use crate::project::sketch::settings::Mode;
use crate::shader::{Binding, Shader};

/// Any GPU does this many operations in a small share of the time that Windows allows one submission.
const SAFE_WORK_ON_HARDWARE: u64 = 10_000_000_000;
const SAFE_WORK_IN_SOFTWARE: u64 = 500_000_000;
/// Every strip of rows runs all of a pass's vertices, so a pass with more than this many is cut by primitives.
const MOST_VERTICES_FOR_ROWS: u64 = 4096;
/// A strip has whole 2x2 quads, so that no pixel is shaded twice.
const QUAD_ROWS: u32 = 2;
const MOST_UNITS: u64 = 1 << 24;

/// This says what the units of a pass's work are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Unit {
    Row,
    /// Each unit is this many primitives, counted through one instance after another.
    Primitives(u64),
    /// Each unit is one slice of the workgroups, across this axis.
    Workgroups {
        axis: usize,
    },
}

/// The work is one layer of a pass, as a line of units.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    unit: Unit,
    pub units: u32,
    /// One unit takes no more operations than this.
    most_work_per_unit: u64,
    workgroups: [u32; 3],
}

/// A part is what one submission draws of one layer of a pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    Rows(Range<u32>),
    Primitives(Range<u64>),
    Workgroups {
        first: [u32; 3],
        counts: [u32; 3],
    },
    /// One vertex is drawn by itself, once in each of some instances. Only the debugger does this.
    Vertex {
        index: u32,
        copies: u32,
    },
}

impl Part {
    pub fn is_first(&self) -> bool {
        match self {
            Self::Whole | Self::Vertex { .. } => true,
            Self::Rows(rows) => rows.start == 0,
            Self::Primitives(primitives) => primitives.start == 0,
            Self::Workgroups { first, .. } => *first == [0; 3],
        }
    }

    /// Returns how many workgroups the part has, if it is only some of a dispatch.
    pub fn workgroups(&self) -> Option<[u32; 3]> {
        match self {
            Self::Workgroups { counts, .. } => Some(*counts),
            _ => None,
        }
    }
}

impl Work {
    pub fn of(gpu: &Gpu, resources: &Resources, id: PassId) -> Self {
        let shader = &resources.configuration.built.passes[id].shader;
        let workgroups = resources.workgroups[id];
        let draw = resources.configuration.built.draw(id);
        let Some((target, draw)) = resources.targets[id].as_ref().zip(draw.as_ref()) else {
            let axis = (0..3).max_by_key(|axis| workgroups[*axis]).unwrap_or(0);
            let invocations = shader.workgroup().into_iter().flatten().chain(workgroups).map(u64::from);
            let all_work = invocations.fold(shader.main.most_work, u64::saturating_mul);
            let units = workgroups[axis].max(1);
            return Self {
                unit: Unit::Workgroups { axis },
                units,
                most_work_per_unit: all_work / u64::from(units),
                workgroups,
            };
        };

        let [width, height, _] = target.own.current.desc.size;
        let row_work = shader.main.most_work.saturating_mul(width.into());
        let primitives = u64::from(primitives_per_instance(draw)) * u64::from(draw.instances);
        let vertices = u64::from(draw.count) * u64::from(draw.instances);
        let rows_would_show = !can_scissor(gpu, draw);
        match &shader.vertex {
            Some(vertex) if vertices > MOST_VERTICES_FOR_ROWS || writes_from_vertices(shader) || rows_would_show => {
                let grain = primitives.div_ceil(MOST_UNITS).max(1);
                // A triangle can cover the whole target. A point or a line covers about a row, unless it is huge.
                let is_filled = matches!(draw.mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
                let pixel_work = row_work.saturating_mul(if is_filled { height.into() } else { 1 });
                let primitive_work = vertex.most_work.saturating_mul(4).saturating_add(pixel_work);
                Self {
                    unit: Unit::Primitives(grain),
                    units: primitives.div_ceil(grain).max(1) as u32,
                    most_work_per_unit: primitive_work.saturating_mul(grain),
                    workgroups,
                }
            }
            _ => Self {
                unit: Unit::Row,
                units: height,
                most_work_per_unit: row_work.saturating_mul(primitives),
                workgroups,
            },
        }
    }

    pub fn least_units(&self) -> u32 {
        if self.unit == Unit::Row { QUAD_ROWS } else { 1 }
    }

    /// Returns as many units as are sure to be quick, whatever the pass's loops do.
    pub fn safe_units(&self, gpu: &Gpu) -> u32 {
        let safe_work = if gpu.is_software() { SAFE_WORK_IN_SOFTWARE } else { SAFE_WORK_ON_HARDWARE };
        (safe_work / self.most_work_per_unit.max(1)).min(self.units.into()) as u32
    }

    /// Returns about `wanted` units from `done` on.
    pub fn next_units(&self, done: u32, wanted: u32) -> Range<u32> {
        let length = wanted.clamp(1, self.units).next_multiple_of(self.least_units());
        done..self.units.min(done + length)
    }

    pub fn part(&self, units: Range<u32>) -> Part {
        match self.unit {
            _ if units == (0..self.units) => Part::Whole,
            Unit::Row => Part::Rows(units),
            Unit::Primitives(grain) => Part::Primitives(u64::from(units.start) * grain..u64::from(units.end) * grain),
            Unit::Workgroups { axis } => {
                let mut first = [0; 3];
                let mut counts = self.workgroups;
                first[axis] = units.start;
                counts[axis] = units.end - units.start;
                Part::Workgroups { first, counts }
            }
        }
    }
}

/// Mesa's software driver does not draw a multisampled target the same when it is scissored.
pub fn can_scissor(gpu: &Gpu, draw: &Draw) -> bool {
    !(draw.antialias && gpu.is_software())
}

/// A vertex that writes a store must run exactly once.
fn writes_from_vertices(shader: &Shader) -> bool {
    let mut bindings = shader.vertex.iter().flat_map(|stage| &stage.bindings);
    bindings.any(|binding| matches!(binding, Binding::Storage(storage) if storage.is_written))
}

/// A strip's triangles alternate in winding, so they are counted in pairs, and each part starts the right way round.
pub fn primitives_per_instance(draw: &Draw) -> u32 {
    match draw.mode {
        Mode::Points | Mode::LineLoop => draw.count,
        Mode::Lines => draw.count / 2,
        Mode::LineStrip => draw.count.saturating_sub(1),
        Mode::Triangles => draw.count / 3,
        Mode::TriangleStrip => draw.count.saturating_sub(2).div_ceil(2),
        Mode::TriangleFan => draw.count.saturating_sub(2),
    }
}

/// This is some primitives of each of some instances.
#[derive(Debug, PartialEq, Eq)]
pub struct Batch {
    pub primitives: Range<u32>,
    pub instances: Range<u32>,
}

/// Splits a run of a draw's primitives into the end of one instance, some whole instances, and the start of another.
pub fn batches(draw: &Draw, primitives: Range<u64>) -> Vec<Batch> {
    let per_instance = u64::from(primitives_per_instance(draw));
    let end = primitives.end.min(per_instance * u64::from(draw.instances));
    let mut batches = Vec::new();
    let mut next = primitives.start;
    while next < end {
        let instance = (next / per_instance) as u32;
        let first = next % per_instance;
        let length = (per_instance - first).min(end - next);
        let instance_count = if length == per_instance { (end - next) / per_instance } else { 1 };
        batches.push(Batch {
            primitives: first as u32..(first + length) as u32,
            instances: instance..instance + instance_count as u32,
        });
        next += length * instance_count;
    }
    batches
}
