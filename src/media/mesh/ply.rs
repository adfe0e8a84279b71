//! Reads PLY files, as text or binary. Scanners write their meshes and their clouds of points in this format.

use super::builder::{MeshBuilder, Piece, check_size};
use super::material::Material;
use super::{Mesh, Vertex, without_byte_order_mark};
use crate::base::diagnostic::Diagnostic;

const HEADER_END: &[u8] = b"end_header";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

/// The type of one stored number, with its size in bytes.
#[derive(Clone, Copy)]
enum NumberType {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

impl NumberType {
    fn named(name: &str) -> Result<Self, Diagnostic> {
        Ok(match name {
            "char" | "int8" => Self::Signed(1),
            "uchar" | "uint8" => Self::Unsigned(1),
            "short" | "int16" => Self::Signed(2),
            "ushort" | "uint16" => Self::Unsigned(2),
            "int" | "int32" => Self::Signed(4),
            "uint" | "uint32" => Self::Unsigned(4),
            "float" | "float32" => Self::Float(4),
            "double" | "float64" => Self::Float(8),
            _ => return Err(Diagnostic::error(format!("its header names the unknown type `{name}`"))),
        })
    }

    /// Returns the number that stands for a colour's full strength.
    fn full_strength(self) -> f32 {
        match self {
            Self::Float(_) => 1.0,
            Self::Unsigned(2) => 65_535.0,
            Self::Signed(_) | Self::Unsigned(_) => 255.0,
        }
    }
}

struct Property<'a> {
    name: &'a str,
    ty: NumberType,
    /// A list starts with its length, in this type.
    length: Option<NumberType>,
}

/// An element is a table, such as the vertices or the faces.
struct Element<'a> {
    name: &'a str,
    rows: usize,
    properties: Vec<Property<'a>>,
}

/// The numbers after the header that have yet to be read.
struct Body<'a> {
    encoding: Encoding,
    bytes: &'a [u8],
}

impl Body<'_> {
    fn next(&mut self, ty: NumberType) -> Result<f64, Diagnostic> {
        let number = if self.encoding == Encoding::Text { self.next_word() } else { self.next_binary(ty) };
        number.ok_or_else(|| Diagnostic::error("it ends, or has something other than a number, before its header says"))
    }

    fn next_word(&mut self) -> Option<f64> {
        let text = self.bytes.trim_ascii_start();
        let (word, rest) = text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()));
        self.bytes = rest;
        std::str::from_utf8(word).ok()?.parse().ok()
    }

    fn next_binary(&mut self, ty: NumberType) -> Option<f64> {
        let (NumberType::Signed(size) | NumberType::Unsigned(size) | NumberType::Float(size)) = ty;
        let mut bytes = [0; 8];
        bytes[..size].copy_from_slice(self.bytes.split_off(..size)?);
        if self.encoding == Encoding::BigEndian {
            bytes[..size].reverse();
        }
        let bits = u64::from_le_bytes(bytes);
        let spare_bits = 64 - 8 * size;
        Some(match ty {
            NumberType::Unsigned(_) => bits as f64,
            NumberType::Signed(_) => ((bits << spare_bits).cast_signed() >> spare_bits) as f64,
            NumberType::Float(4) => f32::from_bits(bits as u32).into(),
            NumberType::Float(_) => f64::from_bits(bits),
        })
    }
}

pub fn read(bytes: &[u8]) -> Result<Mesh, Diagnostic> {
    let bytes = without_byte_order_mark(bytes);
    let header_length = bytes.windows(HEADER_END.len()).position(|window| window == HEADER_END);
    let Some(header_length) = header_length.filter(|_| bytes.starts_with(b"ply")) else {
        return Err(Diagnostic::error("it does not start with a PLY header"));
    };
    let header = String::from_utf8_lossy(&bytes[..header_length]);
    let (encoding, elements) = parse_header(&header)?;
    let after_header = bytes[header_length..].splitn(2, |byte| *byte == b'\n').nth(1).unwrap_or_default();
    let mut body = Body { encoding, bytes: after_header };

    let mut piece = Piece::default();
    for element in elements.iter().filter(|element| !element.properties.is_empty()) {
        for _ in 0..element.rows {
            read_row(element, &mut body, &mut piece)?;
            check_size(piece.vertices.len(), piece.triangles.len())?;
        }
    }
    let mut builder = MeshBuilder::default();
    builder.add(piece)?;
    builder.finish_model(vec![Material::default()])
}

fn parse_header(header: &str) -> Result<(Encoding, Vec<Element<'_>>), Diagnostic> {
    let mut encoding = Encoding::Text;
    let mut elements: Vec<Element> = Vec::new();
    for (number, line) in (1..).zip(header.lines()) {
        let invalid = || Diagnostic::error(format!("line {number} is not valid in a PLY header"));
        let property = match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["property", "list", length, ty, name] => {
                Property { name, ty: NumberType::named(ty)?, length: Some(NumberType::named(length)?) }
            }
            ["property", ty, name] => Property { name, ty: NumberType::named(ty)?, length: None },
            ["element", name, rows] => {
                elements.push(Element { name, rows: rows.parse().map_err(|_| invalid())?, properties: Vec::new() });
                continue;
            }
            ["format", name, _] => {
                encoding = match name {
                    "ascii" => Encoding::Text,
                    "binary_little_endian" => Encoding::LittleEndian,
                    "binary_big_endian" => Encoding::BigEndian,
                    _ => return Err(invalid()),
                };
                continue;
            }
            ["property" | "element" | "format", ..] => return Err(invalid()),
            _ => continue,
        };
        elements.last_mut().ok_or_else(invalid)?.properties.push(property);
    }
    Ok((encoding, elements))
}

fn read_row(element: &Element, body: &mut Body, piece: &mut Piece) -> Result<(), Diagnostic> {
    let mut vertex = Vertex::at([0.0; 3]);
    for property in &element.properties {
        let Some(length_type) = property.length else {
            set_property(&mut vertex, property, body.next(property.ty)? as f32);
            continue;
        };
        let mut list = Vec::new();
        for _ in 0..body.next(length_type)? as usize {
            let index = body.next(property.ty)?;
            // The builder refuses an index that is too large, so a negative one is made into such.
            list.push(if index < 0.0 { u32::MAX } else { index as u32 });
        }
        if element.name == "face" && matches!(property.name, "vertex_indices" | "vertex_index") {
            piece.triangles.extend(list.array_windows().skip(1).map(|[second, third]| [list[0], *second, *third]));
        }
    }
    if element.name == "vertex" {
        piece.vertices.push(vertex);
    }
    Ok(())
}

fn set_property(vertex: &mut Vertex, property: &Property, value: f32) {
    let strength = value / property.ty.full_strength();
    match property.name {
        "x" => vertex.position[0] = value,
        "y" => vertex.position[1] = value,
        "z" => vertex.position[2] = value,
        "nx" => vertex.normal[0] = value,
        "ny" => vertex.normal[1] = value,
        "nz" => vertex.normal[2] = value,
        "s" | "u" | "texture_u" => vertex.uv[0] = value,
        "t" | "v" | "texture_v" => vertex.uv[1] = value,
        "red" | "diffuse_red" => vertex.color[0] = strength,
        "green" | "diffuse_green" => vertex.color[1] = strength,
        "blue" | "diffuse_blue" => vertex.color[2] = strength,
        "alpha" => vertex.color[3] = strength,
        _ => {}
    }
}
