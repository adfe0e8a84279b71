//! A glTF file's buffers, and the numbers that its accessors pick from them. Every offset and length is checked.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use gltf::json::accessor::ComponentType;
use gltf::json::buffer::{Buffer, View};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, Root};

use super::item;
use crate::base::diagnostic::Diagnostic;
use crate::base::files::named_from;
use crate::media::mesh::ModelFiles;
use crate::media::mesh::builder::check_size;

/// This is what a URI in the file leads to.
pub enum Resource {
    File(PathBuf),
    Embedded(Arc<[u8]>),
}

/// The data of one model. A buffer is read when it is first needed, since a model may name one that it can do without.
pub struct ModelData<'a, 'files> {
    pub root: &'a Root,
    pub path: &'a Path,
    binary_chunk: Option<&'a [u8]>,
    files: &'a mut ModelFiles<'files>,
    buffers: HashMap<usize, Arc<[u8]>>,
}

/// This says where some rows of numbers are in a buffer view.
struct Rows {
    view: Index<View>,
    offset: u64,
    count: usize,
    row_bytes: usize,
}

impl<'a, 'files> ModelData<'a, 'files> {
    pub fn new(
        root: &'a Root,
        path: &'a Path,
        binary_chunk: Option<&'a [u8]>,
        files: &'a mut ModelFiles<'files>,
    ) -> Self {
        Self { root, path, binary_chunk, files, buffers: HashMap::new() }
    }

    pub fn resource(&self, uri: &str) -> Result<Resource, Diagnostic> {
        if let Some(data) = uri.strip_prefix("data:") {
            let bytes = data.split_once("base64,").and_then(|(_, text)| STANDARD_PAD_INDIFFERENT.decode(text).ok());
            let bytes = bytes.ok_or_else(|| Diagnostic::error("it has a `data:` URI that is not valid base64"))?;
            return Ok(Resource::Embedded(bytes.into()));
        }
        let name: Cow<str> = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        named_from(&self.path.with_file_name(""), &name).map(Resource::File)
    }

    fn buffer(&mut self, index: Index<Buffer>) -> Result<&[u8], Diagnostic> {
        let number = index.value();
        let Some(uri) = &item(self.root, index, "buffer")?.uri else {
            return self.binary_chunk.ok_or_else(|| Diagnostic::error(format!("buffer {number} has no data")));
        };
        if !self.buffers.contains_key(&number) {
            let bytes = match self.resource(uri)? {
                Resource::Embedded(bytes) => bytes,
                Resource::File(path) => self.files.read(&path).map_err(|cause| {
                    Diagnostic::error(format!("its buffer `{uri}` is missing"))
                        .note(cause.message)
                        .note("a .gltf file needs the files that came with it, and a .glb file holds them all")
                })?,
            };
            self.buffers.insert(number, bytes);
        }
        Ok(&self.buffers[&number])
    }

    pub fn view(&mut self, index: Index<View>) -> Result<&[u8], Diagnostic> {
        let view = item(self.root, index, "buffer view")?;
        let buffer = self.buffer(view.buffer)?;
        let start = view.byte_offset.map_or(0, |offset| offset.0) as usize;
        let end = start.saturating_add(view.byte_length.0 as usize);
        buffer.get(start..end).ok_or_else(|| {
            let number = view.buffer.value();
            Diagnostic::error(format!("buffer {number} is cut short: it has {} bytes, and needs {end}", buffer.len()))
        })
    }

    fn rows(&mut self, rows: Rows) -> Result<impl Iterator<Item = &[u8]>, Diagnostic> {
        let Rows { view, offset, count, row_bytes } = rows;
        let stride = item(self.root, view, "buffer view")?.byte_stride.map_or(0, |stride| stride.0).max(row_bytes);
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(row_bytes));
        let Some(bytes) = self.view(view)?.get(offset as usize..).and_then(|rest| rest.get(..length)) else {
            return Err(Diagnostic::error(format!("an accessor reads past the end of buffer view {}", view.value())));
        };
        Ok(bytes.chunks(stride).map(move |row| &row[..row_bytes]))
    }

    /// Reads vectors of up to `N` components. Those that the accessor lacks come from `default`.
    pub fn floats<const N: usize>(
        &mut self,
        index: Index<Accessor>,
        default: [f32; N],
    ) -> Result<Vec<[f32; N]>, Diagnostic> {
        let accessor = item(self.root, index, "accessor")?;
        check_size(accessor.count.0 as usize, 0)?;
        self.elements(index, |row, ty| {
            let mut vector = default;
            for (component, bytes) in vector.iter_mut().zip(row.chunks(ty.size())) {
                let value = number(bytes, ty);
                *component = if accessor.normalized { (value / largest(ty)).max(-1.0) } else { value } as f32;
            }
            vector
        })
    }

    pub fn indices(&mut self, index: Index<Accessor>) -> Result<Vec<u32>, Diagnostic> {
        check_size(0, item(self.root, index, "accessor")?.count.0 as usize / 3)?;
        self.elements(index, |row, ty| number(row, ty) as u32)
    }

    /// Reads each element of an accessor from its bytes, and then those that a sparse accessor replaces.
    fn elements<T: Clone>(
        &mut self,
        index: Index<Accessor>,
        decode: impl Fn(&[u8], ComponentType) -> T,
    ) -> Result<Vec<T>, Diagnostic> {
        let accessor = item(self.root, index, "accessor")?;
        let invalid = |what: &str| Diagnostic::error(format!("accessor {} has {what}", index.value()));
        let (Checked::Valid(component), Checked::Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(invalid("an unknown type"));
        };
        let ty = component.0;
        let row_bytes = ty.size() * shape.multiplicity();
        let count = accessor.count.0 as usize;
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let mut elements = match accessor.buffer_view {
            Some(view) => self.rows(Rows { view, offset, count, row_bytes })?.map(|row| decode(row, ty)).collect(),
            None => vec![decode(&vec![0; row_bytes], ty); count],
        };

        let Some(sparse) = &accessor.sparse else { return Ok(elements) };
        let Checked::Valid(place_type) = sparse.indices.component_type else { return Err(invalid("an unknown type")) };
        let count = sparse.count.0 as usize;
        let (indices, values) = (&sparse.indices, &sparse.values);
        let places =
            Rows { view: indices.buffer_view, offset: indices.byte_offset.0, count, row_bytes: place_type.0.size() };
        let places: Vec<usize> = self.rows(places)?.map(|row| number(row, place_type.0) as usize).collect();
        let values = self.rows(Rows { view: values.buffer_view, offset: values.byte_offset.0, count, row_bytes })?;
        for (place, row) in places.into_iter().zip(values) {
            *elements.get_mut(place).ok_or_else(|| invalid("a sparse index past its end"))? = decode(row, ty);
        }
        Ok(elements)
    }
}

/// Reads the number that `bytes` starts with.
fn number(bytes: &[u8], ty: ComponentType) -> f64 {
    match ty {
        ComponentType::I8 => bytes[0].cast_signed().into(),
        ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        ComponentType::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
    }
}

/// Returns the stored number that a normalised accessor reads as 1.
fn largest(ty: ComponentType) -> f64 {
    match ty {
        ComponentType::I8 => i8::MAX.into(),
        ComponentType::U8 => u8::MAX.into(),
        ComponentType::I16 => i16::MAX.into(),
        ComponentType::U16 => u16::MAX.into(),
        ComponentType::U32 => u32::MAX.into(),
        ComponentType::F32 => 1.0,
    }
}
