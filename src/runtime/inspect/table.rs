//! Reads a whole table of a buffer, and on another thread sums up its fields, searches and sorts it, and plots it.

use super::job::{Background, Dated, Job};
use super::readers::{Drawn, start_download};
use super::{BufferPart, Findings, RowTest};
use crate::runtime::render::Download;
use crate::shader::storage::{Field, Table};

/// Only the start of a larger table is read.
const MOST_BYTES: u64 = 256 << 20;
const FIELD_BINS: usize = 32;
/// A plot has this many cells along each side.
pub const PLOT_CELLS: usize = 160;

/// This asks about one table of a buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct TableQuery {
    pub buffer_name: String,
    pub table: Table,
    pub rows: u64,
    pub search: Vec<RowTest>,
    pub sort: Option<SortOrder>,
    /// These are the indices of the fields to plot across and up.
    pub plot: Option<[usize; 2]>,
}

/// This says how rows are sorted. A NaN counts as larger than any number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SortOrder {
    pub field: usize,
    pub is_descending: bool,
}

/// These are the statistics of one field, over every row. The range and the histogram cover its finite values.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldStats {
    pub range: Option<[f64; 2]>,
    pub mean: f64,
    pub histogram: [u32; FIELD_BINS],
    pub nans: u64,
    pub infinities: u64,
}

/// A scatter counts the rows that fall in each cell of a grid, whose first row is its bottom.
#[derive(Clone, Debug, PartialEq)]
pub struct Scatter {
    /// These are the ranges that the grid spans, across and up.
    pub ranges: [[f64; 2]; 2],
    pub counts: Vec<u32>,
    /// Each cell that has any rows has one of them here.
    pub examples: Vec<u32>,
}

/// A report is what one table held at one moment.
pub struct TableReport {
    pub query: TableQuery,
    /// This many of the table's rows were read.
    pub read_rows: u32,
    /// There is one for each of [`Table::fields`].
    pub fields: Vec<FieldStats>,
    /// These rows pass the search, in the order that was asked for. With neither a search nor an order there is no list.
    pub listed: Option<Vec<u32>>,
    /// It shows the rows that pass the search.
    pub scatter: Option<Scatter>,
    /// The rows are kept only for a list, since any of them may then be on screen.
    bytes: Vec<u8>,
}

impl TableReport {
    pub fn new(query: TableQuery, bytes: &[u8]) -> Self {
        let fields = query.table.fields();
        let stride = query.table.stride as usize;
        let read_rows = (bytes.len() / stride) as u32;
        let row = |index: u32| &bytes[index as usize * stride..][..stride];
        let summed =
            fields.iter().map(|field| FieldStats::of(bytes.chunks_exact(stride).map(|row| field.value_in(row))));
        let stats = summed.collect();

        let passing = || (0..read_rows).filter(|index| query.search.iter().all(|test| test.passes(row(*index))));
        let listed = match query.sort.and_then(|sort| Some((fields.get(sort.field)?, sort.is_descending))) {
            Some((field, is_descending)) => Some(sorted(passing(), |index| field.value_in(row(index)), is_descending)),
            None => (!query.search.is_empty()).then(|| passing().collect()),
        };
        let plotted = query.plot.and_then(|[across, up]| Some([fields.get(across)?, fields.get(up)?]));
        let point = |axes: [&Field; 2], index: u32| (index, axes.map(|field| field.value_in(row(index))));
        let scatter = plotted.and_then(|axes| Scatter::of(passing().map(|index| point(axes, index))));
        let bytes = if listed.is_some() { bytes.to_vec() } else { Vec::new() };
        Self { query, read_rows, fields: stats, listed, scatter, bytes }
    }

    /// Returns the bytes of a listed row.
    pub fn row(&self, index: u64) -> Option<&[u8]> {
        let stride = self.query.table.stride as usize;
        self.bytes.get(index as usize * stride..)?.get(..stride)
    }
}

fn sorted(rows: impl Iterator<Item = u32>, value_of: impl Fn(u32) -> f64, is_descending: bool) -> Vec<u32> {
    // A NaN's sign is an accident, and would send it to either end.
    let key = |row| if value_of(row).is_nan() { f64::NAN.abs() } else { value_of(row) };
    let mut keyed: Vec<(f64, u32)> = rows.map(|row| (key(row), row)).collect();
    keyed.sort_unstable_by(|(one, one_row), (other, other_row)| {
        let by_value = if is_descending { other.total_cmp(one) } else { one.total_cmp(other) };
        by_value.then(one_row.cmp(other_row))
    });
    keyed.into_iter().map(|(_, row)| row).collect()
}

/// Returns which of `bins` equal parts of `range` holds `value`. A range of one value has it in the middle.
fn bin_of(value: f64, [low, high]: [f64; 2], bins: usize) -> usize {
    let share = if high > low { (value - low) / (high - low) } else { 0.5 };
    ((share * bins as f64) as usize).min(bins - 1)
}

fn range_of(finite: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
    finite.map(|value| [value; 2]).reduce(|[low, high], [value, _]| [low.min(value), high.max(value)])
}

impl FieldStats {
    fn of(values: impl Iterator<Item = f64> + Clone) -> Self {
        let range = range_of(values.clone().filter(|value| value.is_finite()));
        let mut stats = Self { range, mean: 0.0, histogram: [0; FIELD_BINS], nans: 0, infinities: 0 };
        let mut sum = 0.0;
        for value in values {
            if value.is_nan() {
                stats.nans += 1;
            } else if value.is_infinite() {
                stats.infinities += 1;
            } else {
                sum += value;
                stats.histogram[bin_of(value, range.unwrap_or_default(), FIELD_BINS)] += 1;
            }
        }
        stats.mean = sum / f64::from(stats.histogram.iter().sum::<u32>());
        stats
    }
}

impl Scatter {
    /// Returns `None` if no point is finite.
    fn of(points: impl Iterator<Item = (u32, [f64; 2])> + Clone) -> Option<Self> {
        let finite = points.filter(|(_, point)| point.iter().all(|value| value.is_finite()));
        let [across, up] = [0, 1].map(|axis| range_of(finite.clone().map(|(_, point)| point[axis])));
        let ranges = [across?, up?];
        let mut counts = vec![0; PLOT_CELLS * PLOT_CELLS];
        let mut examples = counts.clone();
        for (row, point) in finite {
            let [x, y] = [0, 1].map(|axis| bin_of(point[axis], ranges[axis], PLOT_CELLS));
            counts[y * PLOT_CELLS + x] += 1;
            examples[y * PLOT_CELLS + x] = row;
        }
        Some(Self { ranges, counts, examples })
    }
}

/// This keeps a report up to date, with one reading under way at most.
#[derive(Default)]
pub struct TableReader {
    reading: Job<Dated<TableQuery>, Download>,
    counting: Option<Background<TableReport>>,
}

impl TableReader {
    pub fn update(&mut self, drawn: &Drawn, wanted: Option<&TableQuery>, findings: &mut Findings) {
        if let Some(outcome) = self.counting.as_ref().and_then(Background::poll) {
            self.counting = None;
            match outcome {
                Ok(report) => findings.table = Some(report),
                Err(fault) => findings.instrument_fault = Some(fault),
            }
        }
        if let Some((asked, download)) = self.reading.take_if(|download| download.poll(drawn.gpu, |_| ()).is_some()) {
            // The bytes are read where they are, so that the frame's thread copies none of them.
            let read = move || download.read(|bytes| TableReport::new(asked.question, bytes));
            self.counting = Some(Background::spawn(read));
        }
        if wanted.is_none() {
            findings.table = None;
        }
        if self.counting.is_none() {
            self.reading.ask(Dated::of(wanted.cloned(), drawn.revision), |Dated { question: query, .. }| {
                let rows = query.rows.min((MOST_BYTES / u64::from(query.table.stride)).max(1));
                let bytes = query.table.start_of(0)..query.table.start_of(rows);
                start_download(drawn, &BufferPart { name: query.buffer_name.clone(), bytes })
            });
        }
    }

    pub fn is_busy(&self) -> bool {
        self.reading.is_busy() || self.counting.is_some()
    }
}
