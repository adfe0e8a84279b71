//! Other hosts' JSON files, each as the ordinary folders that it holds.

use std::sync::Arc;

use serde_json::Value;
use toml_edit::{Array, DocumentMut, Table, value};

use super::{settings, shadertoy};
use crate::base::diagnostic::{Diagnostic, SourceFile, Span, quoted_list};
use crate::base::files::MemoryFolder;

/// The name of the file in a vertexshaderart piece's folder.
pub const ART_FILE: &str = "art.json";

const ART_MODES: [(&str, &str); 7] = [
    ("POINTS", "points"),
    ("LINES", "lines"),
    ("LINE_STRIP", "line-strip"),
    ("LINE_LOOP", "line-loop"),
    ("TRIANGLES", "triangles"),
    ("TRI_STRIP", "triangle-strip"),
    ("TRI_FAN", "triangle-fan"),
];

pub struct Piece {
    pub id: String,
    pub title: String,
    pub files: MemoryFolder,
}

pub fn parse(file: &Arc<SourceFile>) -> Result<Value, Diagnostic> {
    parse_span(&Span::new(file, 0..file.text.len()))
}

pub fn parse_span(span: &Span) -> Result<Value, Diagnostic> {
    serde_json::from_str(span.text()).map_err(|error| {
        let line_start = if error.line() <= 1 {
            span.bytes.start
        } else {
            span.file.line_bytes(span.line() + error.line() - 1).start
        };
        let (file, offset) = (&span.file, line_start + error.column().saturating_sub(1));
        // An excerpt of a file that is all on one line would bury the message.
        match Some(Span::new(file, offset..offset + 1)).filter(|_| file.text.len() / file.line_count() < 200) {
            None => Diagnostic::cannot("read", &file.path, &error),
            place => {
                Diagnostic::cannot("read", &file.path, error.to_string().split(" at line ").next().unwrap_or_default())
                    .at(place)
            }
        }
    })
}

/// Every piece in the file; at least one.
pub fn read(file: &Arc<SourceFile>) -> Result<Vec<Piece>, Diagnostic> {
    let whole = parse(file)?;
    // In older pieces the settings are JSON inside a string.
    let settings = whole["settings"]
        .as_str()
        .and_then(|text| serde_json::from_str(text).ok())
        .unwrap_or(whole["settings"].clone());
    if settings["shader"].is_string() {
        return Ok(vec![vertex_art(&whole, &settings)]);
    }
    let piece =
        |shader: shadertoy::Shader| Piece { files: shader.to_folder(), id: shader.info.id, title: shader.info.name };
    let shaders = shadertoy::read(&whole)
        .map_err(|cause| Diagnostic::cannot("read", &file.path, format!("it is not a Shadertoy shader: {cause}")))?;
    Ok(shaders.into_iter().map(piece).collect())
}

/// The piece with this id, title or number from 1; by default the first.
pub fn choose<'a>(pieces: &'a [Piece], wanted: Option<&str>) -> Result<&'a Piece, Diagnostic> {
    let Some(wanted) = wanted else { return Ok(&pieces[0]) };
    let by_name = pieces.iter().find(|piece| piece.id == wanted || piece.title == wanted);
    by_name.or_else(|| pieces.get(wanted.parse::<usize>().ok()?.checked_sub(1)?)).ok_or_else(|| {
        Diagnostic::error(format!("this file has no shader `{wanted}`"))
            .note(format!("it has {}", quoted_list(pieces.iter().map(|piece| &piece.id))))
    })
}

fn vertex_art(art: &Value, settings: &Value) -> Piece {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let (id, title, author) =
        (text(&art["_id"]), text(&art["name"]), text(art.get("username").unwrap_or(&art["owner"]["username"])));
    let url = if id.is_empty() { String::new() } else { format!("https://www.vertexshaderart.com/art/{id}") };
    let mut document = DocumentMut::new();
    document["host"] = value("vertexshaderart");
    document["rate"] = value(60);
    document["about"] = [("title", &title), ("author", &author), ("url", &url)]
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .collect::<Table>()
        .into();

    let mode = ART_MODES.iter().find(|(theirs, _)| settings["mode"] == *theirs).unwrap_or(&ART_MODES[0]).1;
    let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.parse().ok());
    let count = number(&settings["num"]).map_or(10_000, |count| (count as i64).max(1));
    let clear: Array = (0..4)
        .map(|channel| number(&settings["backgroundColor"][channel]).unwrap_or(f64::from(channel == 3)))
        .collect();
    let mut passes = shadertoy::implicit_table();
    passes["image"] =
        Table::from_iter([("mode", value(mode)), ("count", value(count)), ("clear", value(clear))]).into();
    document["pass"] = passes.into();

    let files = [
        ("image.vert", text(&settings["shader"])),
        ("image.frag", "varying vec4 v_color;\n\nvoid main() {\n    gl_FragColor = v_color;\n}\n".into()),
        (settings::FILE_NAME, document.to_string()),
    ];
    Piece { id, title, files: files.into_iter().map(|(name, text)| (name.into(), text.as_bytes().into())).collect() }
}
