//! The JSON in the comment at the top of an ISF shader.

use std::sync::Arc;

use serde_json::Value;

use crate::base::diagnostic::{Diagnostic, SourceFile, Span};
use crate::project::hosts::context::is_identifier;
use crate::project::hosts::json;

/// A shader's parsed JSON, with its place in the file.
pub struct IsfHeader {
    pub json: Value,
    span: Span,
}

impl IsfHeader {
    /// Finds the inside of the file's first block comment, if that looks like a JSON object.
    pub fn find(file: &Arc<SourceFile>) -> Option<Span> {
        let start = file.text.find("/*")? + 2;
        let end = start + file.text[start..].find("*/")?;
        let is_object = file.text[start..end].trim_start().starts_with('{');
        is_object.then(|| Span::new(file, start..end))
    }

    pub fn read(file: &Arc<SourceFile>) -> Result<Self, Diagnostic> {
        let Some(span) = Self::find(file) else {
            return Err(
                Diagnostic::error("an ISF shader starts with JSON in a /* */ comment").at(Span::new(file, 0..0))
            );
        };
        Ok(Self { json: json::parse_span(&span)?, span })
    }

    /// Makes an error that points at the JSON string `culprit`.
    pub fn error(&self, message: String, culprit: &str) -> Diagnostic {
        let start = self.span.bytes.start;
        let place = string_in(&self.span, culprit).unwrap_or_else(|| Span::new(&self.span.file, start..start + 1));
        Diagnostic::error(message).at(place)
    }

    /// Returns `value` as a name that is safe to write into GLSL.
    pub fn identifier<'a>(&self, value: &'a Value) -> Result<&'a str, Diagnostic> {
        let name = value.as_str().unwrap_or_default();
        if !is_identifier(name) {
            return Err(self.error(format!("{value} cannot be a name in GLSL"), name));
        }
        Ok(name)
    }
}

/// Finds `text`, with its quotes, inside `span`.
pub fn string_in(span: &Span, text: &str) -> Option<Span> {
    let quoted = format!("\"{text}\"");
    let start = span.bytes.start + span.text().find(&quoted)?;
    Some(Span::new(&span.file, start..start + quoted.len()))
}
