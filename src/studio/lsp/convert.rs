//! Turns plain answers into the protocol's types, and its places into bytes.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use gen_lsp_types as lsp;

use super::checking::PlacedDiagnostic;
use super::documents::OpenFiles;
use crate::base::diagnostic::{Severity, SourceFile, Span};
use crate::base::files::tidy;
use crate::language::{Completions, Edit, Hover, Kind, OutlineItem, Signatures, recolor};

pub fn path_of(uri: &lsp::Uri) -> Option<PathBuf> {
    if uri.scheme() != "file" {
        return None;
    }
    uri.to_file_path().ok().map(|path| tidy(&path))
}

/// A column past the end of its line means that end, and one inside a character means its start.
pub fn offset(file: &SourceFile, position: lsp::Position) -> usize {
    let line = file.line_bytes(position.line as usize + 1);
    let mut units = 0;
    for (index, letter) in file.text[line.clone()].char_indices() {
        units += letter.len_utf16();
        if units > position.character as usize {
            return line.start + index;
        }
    }
    line.end
}

fn units_in(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

pub fn range(file: &Arc<SourceFile>, bytes: Range<usize>) -> lsp::Range {
    let position = |offset: usize| {
        let place = Span::new(file, offset..offset);
        let line = place.line();
        lsp::Position {
            line: line as u32 - 1,
            character: units_in(&file.text[file.line_bytes(line).start..place.bytes.start]),
        }
    };
    lsp::Range { start: position(bytes.start), end: position(bytes.end) }
}

pub fn range_of(span: &Span) -> lsp::Range {
    range(&span.file, span.bytes.clone())
}

pub fn location(span: &Span, open: &OpenFiles) -> Option<lsp::Location> {
    Some(lsp::Location { uri: open.uri(&span.file)?, range: range_of(span) })
}

pub fn diagnostic(found: &PlacedDiagnostic, open: &OpenFiles) -> lsp::Diagnostic {
    let PlacedDiagnostic { place, diagnostic } = found;
    let mut lines = vec![diagnostic.message.as_str()];
    let mut related = Vec::new();
    for (span, text) in diagnostic.labels.iter().filter(|(_, text)| !text.is_empty()) {
        match location(span, open) {
            Some(location) if span != place => {
                related.push(lsp::DiagnosticRelatedInformation { location, message: text.clone() })
            }
            _ => lines.push(text),
        }
    }
    lines.extend(diagnostic.notes.iter().map(String::as_str));
    let severity = match diagnostic.severity {
        Severity::Error => lsp::DiagnosticSeverity::Error,
        Severity::Warning => lsp::DiagnosticSeverity::Warning,
        Severity::Note => lsp::DiagnosticSeverity::Hint,
    };
    lsp::Diagnostic {
        range: range_of(place),
        severity: Some(severity),
        code: None,
        code_description: None,
        source: Some("wetpaint".into()),
        message: lsp::Message::String(lines.join("\n")),
        tags: None,
        related_information: Some(related),
        data: None,
    }
}

fn markdown(value: String) -> lsp::MarkupContent {
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}

fn documentation(about: String) -> Option<lsp::Documentation> {
    (!about.is_empty()).then(|| lsp::Documentation::MarkupContent(markdown(as_prose(&about))))
}

/// A comment in a stranger's shader must stay text, and not become a link or a picture that the editor fetches.
fn as_prose(text: &str) -> String {
    let mut prose = String::new();
    let has_paired_backticks = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    let mut is_code = false;
    for letter in text.chars() {
        if letter == '`' && has_paired_backticks {
            is_code = !is_code;
        } else if !is_code && "\\`*_[]<>#".contains(letter) {
            prose.push('\\');
        }
        prose.push(letter);
    }
    prose
}

/// The list is marked as incomplete, since swizzles and near matches depend on what has been typed.
pub fn completions(file: &Arc<SourceFile>, completions: Completions) -> lsp::CompletionList {
    let range = range(file, completions.replaces);
    let mut items = Vec::new();
    for (rank, item) in completions.items.into_iter().enumerate() {
        items.push(lsp::CompletionItem {
            kind: Some(kinds(item.kind).0),
            detail: Some(item.detail),
            documentation: documentation(item.about),
            sort_text: Some(format!("{rank:05}")),
            text_edit: Some(lsp::CompletionItemTextEdit::TextEdit(lsp::TextEdit {
                range,
                new_text: item.label.clone(),
            })),
            label: item.label,
            ..Default::default()
        });
    }
    lsp::CompletionList { is_incomplete: true, item_defaults: None, apply_kind: None, items }
}

fn kinds(kind: Kind) -> (lsp::CompletionItemKind, lsp::SymbolKind) {
    use lsp::{CompletionItemKind as Item, SymbolKind as Symbol};
    match kind {
        Kind::Variable => (Item::Variable, Symbol::Variable),
        Kind::Constant | Kind::Macro => (Item::Constant, Symbol::Constant),
        Kind::Uniform | Kind::Key => (Item::Property, Symbol::Property),
        Kind::Texture => (Item::Reference, Symbol::Object),
        Kind::Function => (Item::Function, Symbol::Function),
        Kind::Type => (Item::Struct, Symbol::Struct),
        Kind::Member => (Item::Field, Symbol::Field),
        Kind::Keyword => (Item::Keyword, Symbol::Key),
        Kind::Pass => (Item::Module, Symbol::Module),
        Kind::File => (Item::File, Symbol::File),
        Kind::Value => (Item::EnumMember, Symbol::EnumMember),
    }
}

pub fn hover(file: &Arc<SourceFile>, hover: Hover) -> lsp::Hover {
    let language = match crate::base::files::extension(&file.path).as_str() {
        "wgsl" => "wgsl",
        "toml" => "toml",
        _ => "glsl",
    };
    let mut parts = vec![format!("```{language}\n{}\n```", hover.code), as_prose(&hover.about)];
    parts.extend(hover.color.map(|color| format!("`{}`", recolor("#", color))));
    parts.retain(|part| !part.is_empty());
    lsp::Hover {
        contents: lsp::Contents::MarkupContent(markdown(parts.join("\n\n"))),
        range: Some(range(file, hover.bytes)),
    }
}

pub fn signatures(signatures: Signatures) -> lsp::SignatureHelp {
    let mut all = Vec::new();
    for signature in signatures.overloads {
        let parameter = |bytes: &Range<usize>| {
            let ends = (units_in(&signature.label[..bytes.start]), units_in(&signature.label[..bytes.end]));
            lsp::ParameterInformation { label: lsp::ParameterInformationLabel::Tuple(ends), documentation: None }
        };
        all.push(lsp::SignatureInformation {
            parameters: Some(signature.parameters.iter().map(parameter).collect()),
            label: signature.label,
            documentation: documentation(signature.about),
            active_parameter: None,
        });
    }
    lsp::SignatureHelp {
        signatures: all,
        active_signature: Some(signatures.active as u32),
        active_parameter: Some(lsp::ActiveParameter::Int(signatures.argument as u32)),
    }
}

#[allow(deprecated, reason = "the protocol's type still has that field")]
pub fn symbol(file: &Arc<SourceFile>, item: OutlineItem) -> lsp::DocumentSymbol {
    lsp::DocumentSymbol {
        name: item.name,
        detail: Some(item.detail),
        kind: kinds(item.kind).1,
        tags: None,
        deprecated: None,
        range: range(file, item.bytes),
        selection_range: range(file, item.name_bytes),
        children: Some(item.children.into_iter().map(|child| symbol(file, child)).collect()),
    }
}

pub fn workspace_edit(edits: Vec<Edit>, open: &OpenFiles) -> lsp::WorkspaceEdit {
    let mut changes: HashMap<lsp::Uri, Vec<lsp::TextEdit>> = HashMap::new();
    for Edit { span, text } in edits {
        if let Some(uri) = open.uri(&span.file) {
            changes.entry(uri).or_default().push(lsp::TextEdit { range: range_of(&span), new_text: text });
        }
    }
    lsp::WorkspaceEdit { changes: Some(changes), document_changes: None, change_annotations: None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_units_both_ways() {
        let file = SourceFile::new("a.glsl", "x\n/* 물감 🎨 */ y\n".into());
        let start = file.text.find('y').unwrap();
        let position = lsp::Position { line: 1, character: 12 };
        assert_eq!(range(&file, start..start + 1).start, position);
        assert_eq!(offset(&file, position), start);
        assert_eq!(offset(&file, lsp::Position { line: 1, character: 7 }), file.text.find('🎨').unwrap());
        assert_eq!(offset(&file, lsp::Position { line: 0, character: 99 }), 1);
        assert_eq!(offset(&file, lsp::Position { line: u32::MAX, character: 0 }), file.text.len());
    }

    #[test]
    fn a_comment_cannot_become_a_picture() {
        assert_eq!(as_prose("![a](b.png) of `x[0]`"), r"!\[a\](b.png) of `x[0]`");
        assert_eq!(as_prose("` <img>"), r"\` \<img\>");
    }
}
