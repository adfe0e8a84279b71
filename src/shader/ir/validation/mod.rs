//! Validates a module, and says what is wrong with it in the author's terms.

mod notation;
mod wording;

use std::error::Error;

use naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{Module, WithSpan};

use crate::base::diagnostic::Diagnostic;
use crate::shader::SourceMap;
use notation::without_notation;
use wording::Reworded;

pub fn validate(module: &Module, map: &SourceMap) -> Result<ModuleInfo, Diagnostic> {
    // A device that lacks one of these refuses the pipeline, and says so.
    let of_devices = Capabilities::SHADER_FLOAT16_IN_FLOAT32
        | Capabilities::SHADER_FLOAT16
        | Capabilities::SUBGROUP
        | Capabilities::PRIMITIVE_INDEX
        | Capabilities::CLIP_DISTANCES;
    // These textures are made ordinary ones before a device sees them.
    let adapted = Capabilities::TEXTURE_EXTERNAL | Capabilities::STORAGE_TEXTURE_16BIT_NORM_FORMATS;
    let capabilities = Capabilities::default() | of_devices | adapted;
    let mut validator = Validator::new(ValidationFlags::all(), capabilities);
    validator.validate(module).map_err(|error| describe(module, map, &error))
}

/// The innermost cause and span say what is wrong. The outer ones only say where.
fn describe(module: &Module, map: &SourceMap, error: &WithSpan<ValidationError>) -> Diagnostic {
    let Reworded { message, place } = wording::reword(module, error.as_inner())
        .unwrap_or_else(|| without_notation(&innermost_cause(error.as_inner()).to_string()).into());
    let fault = Diagnostic::error(message);
    let spans: Vec<naga::Span> = error.spans().map(|(span, _)| *span).chain(place).collect();
    let mut ranges = spans.into_iter().filter_map(naga::Span::to_range);
    if let Some(bytes) = ranges.rfind(|bytes| map.span(bytes.clone()).is_some()) {
        return map.label(fault, bytes, "");
    }
    // An entry point has no span of its own, so the first of its parameters or statements stands for it.
    let entry = &module.entry_points[0].function;
    let values = entry.expressions.iter().map(|(value, _)| entry.expressions.get_span(value));
    let statements = entry.body.span_iter().map(|(_, span)| *span);
    fault.label(values.chain(statements).find_map(|span| super::locate(map, span)), "in this function")
}

fn innermost_cause(mut error: &dyn Error) -> &dyn Error {
    while let Some(cause) = error.source() {
        error = cause;
    }
    error
}
