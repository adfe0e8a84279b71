//! The buffers and textures that shaders write, and how a buffer's contents read as tables.

use std::sync::Arc;

use naga::{ArraySize, Handle, Module, Type, TypeInner};

use super::{Dimension, Number};

/// A wider row shows its first columns.
const MOST_COLUMNS: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Storage {
    pub name: String,
    pub kind: StorageKind,
    /// As declared.
    pub access: naga::StorageAccess,
    /// Whether any code that runs does write to it.
    pub is_written: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StorageKind {
    Buffer(Arc<BufferLayout>),
    Texture(Format, Dimension),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Rgba8,
    Rgba16f,
    Rgba32f,
    /// For storage textures, since it is the one that every device can both read and write.
    #[serde(skip)]
    R32f,
}

impl Format {
    pub fn texel_bytes(self) -> u32 {
        match self {
            Self::Rgba8 | Self::R32f => 4,
            Self::Rgba16f => 8,
            Self::Rgba32f => 16,
        }
    }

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

impl std::fmt::Display for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A table for each array in the buffer, and one of a single row for whatever else is in it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct BufferLayout {
    pub tables: Vec<Table>,
    /// With one element in any array that has no length.
    least_bytes: u64,
    /// Where that array starts, and its stride.
    open_end: Option<(u32, u32)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub name: String,
    pub offset: u32,
    pub stride: u32,
    /// Absent if they run to the end of the buffer.
    rows: Option<u32>,
    pub columns: Vec<Column>,
}

/// A scalar or a vector of 32-bit numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: String,
    /// From the start of its row.
    pub offset: u32,
    pub number: Number,
    pub width: u32,
}

impl Table {
    pub fn rows(&self, buffer_bytes: u64) -> u64 {
        self.rows.map_or(buffer_bytes.saturating_sub(self.offset.into()) / u64::from(self.stride), u64::from)
    }
}

impl BufferLayout {
    pub(super) fn new(module: &Module, ty: Handle<Type>) -> Self {
        let least_bytes = module.types[ty].inner.size(module.to_ctx());
        let mut layout = Self { least_bytes: least_bytes.into(), ..Self::default() };
        let mut loose =
            Table { name: "values".into(), offset: 0, stride: least_bytes, rows: Some(1), columns: Vec::new() };
        layout.add(module, ty, "", 0, &mut loose.columns);
        layout.tables.extend((!loose.columns.is_empty()).then_some(loose));
        layout
    }

    fn add(&mut self, module: &Module, ty: Handle<Type>, name: &str, offset: u32, loose: &mut Vec<Column>) {
        match module.types[ty].inner {
            TypeInner::Struct { ref members, .. } => {
                for member in members {
                    self.add(module, member.ty, &member_name(name, member), offset + member.offset, loose);
                }
            }
            TypeInner::Array { mut base, size, mut stride } => {
                let mut rows = if let ArraySize::Constant(length) = size { Some(length.get()) } else { None };
                self.open_end = self.open_end.or(rows.is_none().then_some((offset, stride)));
                // A grid reads as one long list.
                while let TypeInner::Array { base: inner, size: ArraySize::Constant(length), stride: step } =
                    module.types[base].inner
                    && length.get() as usize > MOST_COLUMNS
                {
                    (base, stride, rows) = (inner, step, rows.map(|rows| rows * length.get()));
                }
                let mut columns = Vec::new();
                add_columns(module, base, "", 0, &mut columns);
                self.tables.push(Table { name: name.into(), offset, stride, rows, columns });
            }
            _ => add_columns(module, ty, name, offset, loose),
        }
    }

    /// With `elements` in any array that has no length.
    pub fn bytes(&self, elements: u64) -> u64 {
        let with_elements =
            self.open_end.map_or(0, |(offset, stride)| u64::from(offset) + elements * u64::from(stride));
        with_elements.max(self.least_bytes)
    }

    pub fn is_open_ended(&self) -> bool {
        self.open_end.is_some()
    }

    /// Of its longest table.
    pub fn rows(&self, buffer_bytes: u64) -> u64 {
        self.tables.iter().map(|table| table.rows(buffer_bytes)).max().unwrap_or(1)
    }
}

fn member_name(outer: &str, member: &naga::StructMember) -> String {
    format!("{outer}.{}", member.name.as_deref().unwrap_or_default()).trim_start_matches('.').into()
}

fn add_columns(module: &Module, ty: Handle<Type>, name: &str, offset: u32, columns: &mut Vec<Column>) {
    let mut push = |name: String, offset, scalar: naga::Scalar, width| {
        let fits = scalar.width == 4 && columns.len() < MOST_COLUMNS;
        columns.extend(fits.then(|| Column { name, offset, number: Number::of(scalar), width }));
    };
    match module.types[ty].inner {
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => push(name.into(), offset, scalar, 1),
        TypeInner::Vector { size, scalar } => push(name.into(), offset, scalar, size as u32),
        TypeInner::Matrix { columns: count, rows, scalar } => {
            let stride = 4 * (rows as u32).next_power_of_two();
            (0..count as u32)
                .for_each(|index| push(format!("{name}[{index}]"), offset + index * stride, scalar, rows as u32));
        }
        TypeInner::Struct { ref members, .. } => {
            members.iter().for_each(|member| {
                add_columns(module, member.ty, &member_name(name, member), offset + member.offset, columns)
            });
        }
        TypeInner::Array { base, size: ArraySize::Constant(length), stride } => {
            for index in 0..length.get().min(MOST_COLUMNS as u32) {
                if columns.len() < MOST_COLUMNS {
                    add_columns(module, base, &format!("{name}[{index}]"), offset + index * stride, columns);
                }
            }
        }
        _ => {}
    }
}
