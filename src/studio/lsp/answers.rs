//! Answers each of the protocol's requests.

use gen_lsp_types as lsp;
use lsp_server::ErrorCode;
use serde_json::{Value, json};

use super::checking::Checking;
use super::documents::Documents;
use super::{Refusal, convert, parse};
use crate::language::{Fix, Swatch, recolor, swatches_in};

pub fn answer(method: &str, params: Value, documents: &mut Documents, checking: &Checking) -> Result<Value, Refusal> {
    let unknown =
        || Refusal { code: ErrorCode::MethodNotFound, message: format!("wetpaint does not answer `{method}`") };
    let question = method.strip_prefix("textDocument/").or(method.strip_prefix("wetpaint/")).ok_or_else(unknown)?;
    let Documents { open, analyzer } = documents;
    let uri = parse(params["textDocument"]["uri"].clone())?;
    let Some(document) = convert::path_of(&uri).and_then(|path| open.documents.get(&path)) else {
        return Ok(if matches!(question, "documentColor" | "colorPresentation") { json!([]) } else { Value::Null });
    };
    let file = &document.file;
    let path = &file.path;
    let request = &open.request(document.sketch.as_ref().unwrap_or(path));
    let offset_at = |position: &Value| parse(position.clone()).map(|position| convert::offset(file, position));
    let offset = || offset_at(&params["position"]);
    let bytes = || Ok::<_, Refusal>(offset_at(&params["range"]["start"])?..offset_at(&params["range"]["end"])?);

    Ok(match question {
        "completion" => json!(convert::completions(file, analyzer.completions(request, path, offset()?))),
        "hover" => json!(analyzer.hover(request, path, offset()?).map(|hover| convert::hover(file, hover))),
        "signatureHelp" => json!(analyzer.signatures(request, path, offset()?).map(convert::signatures)),
        "definition" => {
            json!(analyzer.definition(request, path, offset()?).and_then(|span| convert::location(&span, open)))
        }
        "references" => {
            let mut places = analyzer.references(request, path, offset()?);
            if params["context"]["includeDeclaration"] == false {
                let declaration = analyzer.definition(request, path, offset()?);
                places.retain(|place| Some(place) != declaration.as_ref());
            }
            json!(places.iter().filter_map(|place| convert::location(place, open)).collect::<Vec<_>>())
        }
        "prepareRename" => json!(convert::range_of(&analyzer.rename_target(request, path, offset()?)?)),
        "rename" => {
            let new_name: String = parse(params["newName"].clone())?;
            json!(convert::workspace_edit(analyzer.rename(request, path, offset()?, &new_name)?, open))
        }
        "documentSymbol" => {
            let items = analyzer.outline(request, path).into_iter();
            json!(items.map(|item| convert::symbol(file, item)).collect::<Vec<_>>())
        }
        "codeAction" => {
            // Editors differ in how much of the line they ask about, so the whole of it counts.
            let asked = convert::range(file, bytes()?);
            let mut actions = Vec::new();
            for found in checking.found_in(path) {
                let diagnostic = convert::diagnostic(&found, open);
                if diagnostic.range.start.line > asked.end.line || diagnostic.range.end.line < asked.start.line {
                    continue;
                }
                for (rank, Fix { title, edits }) in analyzer.fixes(request, &found.diagnostic).into_iter().enumerate() {
                    actions.push(lsp::CodeAction {
                        title,
                        kind: Some(lsp::CodeActionKind::QuickFix),
                        diagnostics: Some(vec![diagnostic.clone()]),
                        is_preferred: Some(rank == 0),
                        edit: Some(convert::workspace_edit(edits, open)),
                        ..Default::default()
                    });
                }
            }
            json!(actions)
        }
        "documentColor" => {
            let describe = |Swatch { bytes, color: [red, green, blue, alpha] }| lsp::ColorInformation {
                range: convert::range(file, bytes),
                color: lsp::Color { red, green, blue, alpha },
            };
            json!(swatches_in(path, &file.text).into_iter().map(describe).collect::<Vec<_>>())
        }
        "colorPresentation" => {
            let lsp::Color { red, green, blue, alpha } = parse(params["color"].clone())?;
            json!([{ "label": recolor(file.text.get(bytes()?).unwrap_or_default(), [red, green, blue, alpha]) }])
        }
        // This request is wetpaint's own. The VS Code extension opens the window on its answer.
        "sketch" => json!(document.sketch),
        _ => return Err(unknown()),
    })
}
