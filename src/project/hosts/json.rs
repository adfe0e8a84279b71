//! Reads other hosts' JSON. A file that holds whole sketches becomes ordinary folders.

use std::sync::Arc;

use serde_json::Value;
use toml_edit::Table;

use super::{shadertoy, vertex_art};
use crate::base::diagnostic::{Diagnostic, SourceFile, Span, quoted_list};
use crate::base::files::MemoryFolder;

/// A folder with no shader is opened as its file of this name, which is how vertexshaderart keeps a piece.
pub const FOLDER_FILE: &str = "art.json";

/// An excerpt from a file whose lines are longer than this, on average, would bury the message.
const LONGEST_QUOTED_LINE: usize = 200;

/// One sketch out of a `.json`. Playing it and importing it use the same files, so both give the same picture.
pub struct Piece {
    pub id: String,
    pub title: String,
    pub files: MemoryFolder,
}

/// Returns every piece in the file. There is at least one.
pub fn read(file: &Arc<SourceFile>) -> Result<Vec<Piece>, Diagnostic> {
    let whole = parse(file)?;
    if let Some(piece) = vertex_art::read(&whole) {
        return Ok(vec![piece]);
    }
    shadertoy::read(&whole)
        .map_err(|cause| Diagnostic::cannot("read", &file.path, format!("it is not a Shadertoy shader: {cause}")))
}

/// Returns the piece with this id, title or number from 1. With `None`, it returns the first.
pub fn choose<'a>(pieces: &'a [Piece], wanted: Option<&str>) -> Result<&'a Piece, Diagnostic> {
    let Some(wanted) = wanted else { return Ok(&pieces[0]) };
    if let Some(piece) = pieces.iter().find(|piece| piece.id == wanted || piece.title == wanted) {
        return Ok(piece);
    }
    match wanted.parse::<usize>() {
        Ok(number) if (1..=pieces.len()).contains(&number) => Ok(&pieces[number - 1]),
        _ => Err(Diagnostic::error(format!("this file has no shader `{wanted}`"))
            .note(format!("it has {}", quoted_list(pieces.iter().map(|piece| &piece.id))))),
    }
}

pub(super) fn parse(file: &Arc<SourceFile>) -> Result<Value, Diagnostic> {
    parse_span(&Span::new(file, 0..file.text.len()))
}

/// Parses JSON that lies inside a larger file. An error points into that file.
pub(super) fn parse_span(span: &Span) -> Result<Value, Diagnostic> {
    serde_json::from_str(span.text()).map_err(|error| {
        let file = &span.file;
        if file.text.len() / file.line_count() >= LONGEST_QUOTED_LINE {
            return Diagnostic::cannot("read", &file.path, &error);
        }
        let line_start = match error.line() {
            0 | 1 => span.bytes.start,
            line => file.line_bytes(span.line() + line - 1).start,
        };
        let offset = line_start + error.column().saturating_sub(1);
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        Diagnostic::cannot("read", &file.path, cause).at(Span::new(file, offset..offset + 1))
    })
}

/// Reads a number that a 32-bit float can hold. Hosts also write numbers as strings and as bools.
pub(super) fn number(value: &Value) -> Option<f64> {
    let number = match value {
        Value::Bool(flag) => f64::from(*flag),
        Value::String(text) => text.trim().parse().ok()?,
        _ => value.as_f64()?,
    };
    (number as f32).is_finite().then_some(number)
}

/// Returns the items of an array. Any other value has none.
pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Makes a table that gets no header of its own while it holds only other tables.
pub(super) fn implicit_table() -> Table {
    let mut table = Table::new();
    table.set_implicit(true);
    table
}

/// Makes an `[about]` table from keys and their texts, leaving out those that are empty.
pub(super) fn about_table(entries: &[(&str, &str)]) -> Table {
    entries.iter().copied().filter(|(_, text)| !text.is_empty()).collect()
}
