//! The buffers and textures that shaders write, and how a buffer's contents read as tables.

use std::ops::Range;
use std::sync::Arc;

use naga::{ArraySize, Handle, Module, Type, TypeInner};

use super::{Dimension, Number};

/// A wider row shows its first columns.
const MOST_COLUMNS: usize = 32;

/// A buffer or a storage texture, as one stage declares it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Storage {
    pub name: String,
    pub kind: StorageKind,
    /// What the stage's binding allows.
    pub access: naga::StorageAccess,
    /// Whether any code that runs does write to it.
    pub is_written: bool,
}

/// What a [`Storage`] is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StorageKind {
    Buffer(Arc<BufferLayout>),
    Texture(Format, Dimension),
}

/// The texels of a target or a storage texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Rgba8,
    Rgba16f,
    Rgba32f,
    /// Only storage textures have this, since it is the one that every device can both read and write.
    #[serde(skip)]
    R32f,
    /// Only 16-bit pictures have this. It holds values from 0 to 1.
    #[serde(skip)]
    Rgba16,
}

impl Format {
    pub fn texel_bytes(self) -> u32 {
        match self {
            Self::Rgba8 | Self::R32f => 4,
            Self::Rgba16 | Self::Rgba16f => 8,
            Self::Rgba32f => 16,
        }
    }

    /// Returns `None` for a format that wetpaint does not offer.
    pub(super) fn of(format: naga::StorageFormat) -> Option<Self> {
        match format {
            naga::StorageFormat::Rgba8Unorm => Some(Self::Rgba8),
            naga::StorageFormat::Rgba16Float => Some(Self::Rgba16f),
            naga::StorageFormat::Rgba32Float => Some(Self::Rgba32f),
            naga::StorageFormat::R32Float => Some(Self::R32f),
            _ => None,
        }
    }
}

/// A format is written as `sketch.toml` spells it.
impl std::fmt::Display for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// How a buffer reads as tables: one for each array in it, and one of a single row for whatever else it holds.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct BufferLayout {
    pub tables: Vec<Table>,
    /// The buffer's size with one element in any array that has no length.
    least_bytes: u64,
    open_end: Option<OpenEnd>,
}

/// The array with no length that ends a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct OpenEnd {
    offset: u32,
    stride: u32,
}

/// A run of rows in a buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub name: String,
    /// Where the first row starts, in bytes.
    pub offset: u32,
    /// The bytes from one row to the next.
    pub stride: u32,
    /// This is `None` if the rows run to the end of the buffer.
    rows: Option<u32>,
    pub columns: Vec<Column>,
}

/// A scalar or a vector of 32-bit numbers in each row of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: String,
    /// The bytes from the start of its row.
    pub offset: u32,
    pub number: Number,
    pub width: u32,
}

/// One number in each row of a table: a scalar column, or a component of a vector.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    /// The bytes from the start of its row.
    pub offset: u32,
    pub number: Number,
}

impl Field {
    /// Reads the field from the bytes of a row. One that is cut short gives zero.
    pub fn value_in(&self, row: &[u8]) -> f64 {
        let word = row.get(self.offset as usize..).and_then(<[u8]>::first_chunk);
        word.map_or(0.0, |word| self.number.value(u32::from_ne_bytes(*word)))
    }
}

impl Table {
    pub fn fields(&self) -> Vec<Field> {
        let mut fields = Vec::new();
        for Column { name, offset, number, width } in &self.columns {
            for (index, axis) in (0..*width).zip(["x", "y", "z", "w"]) {
                let name = match (name.is_empty(), width) {
                    (true, 1) => "value".into(),
                    (true, _) => axis.into(),
                    (false, 1) => name.clone(),
                    (false, _) => format!("{name}.{axis}"),
                };
                fields.push(Field { name, offset: offset + 4 * index, number: *number });
            }
        }
        fields
    }

    /// Where in the buffer a row starts, in bytes.
    pub fn start_of(&self, row: u64) -> u64 {
        u64::from(self.offset) + row * u64::from(self.stride)
    }

    /// How many rows the table has in a buffer of this size.
    pub fn rows(&self, buffer_bytes: u64) -> u64 {
        match self.rows {
            Some(rows) => rows.into(),
            None => buffer_bytes.saturating_sub(self.offset.into()) / u64::from(self.stride),
        }
    }
}

impl BufferLayout {
    pub(super) fn new(module: &Module, ty: Handle<Type>) -> Self {
        let least_bytes = module.types[ty].inner.size(module.to_ctx());
        let mut layout = Self { least_bytes: least_bytes.into(), ..Self::default() };
        let mut columns = Vec::new();
        layout.add(module, ty, "", 0, &mut columns);
        if !columns.is_empty() {
            layout.tables.push(Table { name: "values".into(), offset: 0, stride: least_bytes, rows: Some(1), columns });
        }
        layout
    }

    /// Adds a table for each array in the value at `offset`, and puts the rest of it in `loose_columns`.
    fn add(&mut self, module: &Module, ty: Handle<Type>, name: &str, offset: u32, loose_columns: &mut Vec<Column>) {
        match module.types[ty].inner {
            TypeInner::Struct { ref members, .. } => {
                for member in members {
                    self.add(module, member.ty, &member_name(name, member), offset + member.offset, loose_columns);
                }
            }
            TypeInner::Array { base: mut row_type, size, stride } => {
                let mut table = Table { name: name.into(), offset, stride, rows: None, columns: Vec::new() };
                match size {
                    ArraySize::Constant(length) => table.rows = Some(length.get()),
                    _ => self.open_end = Some(OpenEnd { offset, stride }),
                }
                // A grid that is too wide to show reads as one long list.
                while let TypeInner::Array { base, size: ArraySize::Constant(length), stride } =
                    module.types[row_type].inner
                    && length.get() as usize > MOST_COLUMNS
                {
                    row_type = base;
                    table.stride = stride;
                    table.rows = table.rows.map(|rows| rows * length.get());
                }
                add_columns(module, row_type, "", 0, &mut table.columns);
                self.tables.push(table);
            }
            _ => add_columns(module, ty, name, offset, loose_columns),
        }
    }

    /// The buffer's size with this many `elements` in any array that has no length.
    pub fn bytes(&self, elements: u64) -> u64 {
        let Some(OpenEnd { offset, stride }) = self.open_end else { return self.least_bytes };
        self.least_bytes.max(u64::from(offset) + elements * u64::from(stride))
    }

    /// Lists where each float starts, in a row that takes up `bytes`.
    pub fn floats_in_row(&self, bytes: Range<u64>) -> Vec<u64> {
        let is_its_table = |table: &&Table| {
            let stride = u64::from(table.stride);
            let row = bytes.start.checked_sub(table.offset.into()).map(|inside| inside / stride);
            let row = row.filter(|row| *row < table.rows(bytes.end));
            row.is_some_and(|row| bytes == (table.start_of(row)..table.start_of(row + 1)))
        };
        let fields = self.tables.iter().find(is_its_table).map(Table::fields).unwrap_or_default();
        let floats = fields.into_iter().filter(|field| field.number == Number::Float);
        floats.map(|field| bytes.start + u64::from(field.offset)).collect()
    }

    /// Whether the buffer ends in an array with no length.
    pub fn is_open_ended(&self) -> bool {
        self.open_end.is_some()
    }

    /// How many rows the longest table has in a buffer of this size.
    pub fn rows(&self, buffer_bytes: u64) -> u64 {
        self.tables.iter().map(|table| table.rows(buffer_bytes)).max().unwrap_or(1)
    }
}

fn member_name(outer: &str, member: &naga::StructMember) -> String {
    let name = member.name.as_deref().unwrap_or_default();
    if outer.is_empty() { name.into() } else { format!("{outer}.{name}") }
}

/// Adds a column for each scalar and vector in the value at `offset`, as far as there is room.
fn add_columns(module: &Module, ty: Handle<Type>, name: &str, offset: u32, columns: &mut Vec<Column>) {
    if columns.len() == MOST_COLUMNS {
        return;
    }
    let mut push = |name: String, offset, scalar: naga::Scalar, width| {
        if scalar.width == 4 && columns.len() < MOST_COLUMNS {
            columns.push(Column { name, offset, number: Number::of(scalar), width });
        }
    };
    match module.types[ty].inner {
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => push(name.into(), offset, scalar, 1),
        TypeInner::Vector { size, scalar } => push(name.into(), offset, scalar, size as u32),
        TypeInner::Matrix { columns: count, rows, scalar } => {
            let stride = 4 * (rows as u32).next_power_of_two();
            for index in 0..count as u32 {
                push(format!("{name}[{index}]"), offset + index * stride, scalar, rows as u32);
            }
        }
        TypeInner::Struct { ref members, .. } => {
            for member in members {
                add_columns(module, member.ty, &member_name(name, member), offset + member.offset, columns);
            }
        }
        TypeInner::Array { base, size: ArraySize::Constant(length), stride } => {
            for index in 0..length.get().min(MOST_COLUMNS as u32) {
                add_columns(module, base, &format!("{name}[{index}]"), offset + index * stride, columns);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shader::ir::testing::parse_wgsl;

    fn layout_of(declarations: &str) -> BufferLayout {
        let module = parse_wgsl(declarations);
        let (_, buffer) = module.global_variables.iter().next().unwrap();
        BufferLayout::new(&module, buffer.ty)
    }

    #[test]
    fn each_array_is_a_table_and_the_rest_is_one_row() {
        let layout = layout_of(
            "struct Agent { place: vec2f, turn: mat2x2f }
            struct World { count: atomic<u32>, agents: array<Agent> }
            var<storage, read_write> world: World;",
        );
        let [agents, values] = &layout.tables[..] else { panic!("there are two tables") };
        let columns: Vec<_> = agents.columns.iter().map(|column| (column.name.as_str(), column.offset)).collect();
        assert_eq!(columns, [("place", 0), ("turn[0]", 8), ("turn[1]", 16)]);
        assert_eq!(values.columns[0].name, "count");
        assert_eq!(layout.bytes(10), 8 + 10 * 24);
        assert_eq!(layout.rows(layout.bytes(10)), 10);
    }

    #[test]
    fn a_wide_grid_is_one_long_list() {
        let layout = layout_of("var<storage> grid: array<array<f32, 100>, 3>;");
        assert_eq!(layout.tables[0].columns.len(), 1);
        assert_eq!(layout.rows(layout.bytes(0)), 300);
    }
}
