//! Refuses the module systems that wetpaint does not have, by their names.

use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::shader::{Language, Words};

pub fn refuse(file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
    let fault = match Language::of(&file.path) {
        Language::Wgsl if file.text.contains("import") => bevy_import(&Words::of(file)),
        Language::Glsl if file.text.contains("glslify") => glslify_require(&Words::of(file)),
        _ => None,
    };
    fault.map_or(Ok(()), Err)
}

fn bevy_import(words: &Words) -> Option<Diagnostic> {
    let span = words.find_run(&["#", "import"]).or_else(|| words.find_run(&["#", "define_import_path"]))?;
    let fault = Diagnostic::error("this is one of Bevy's imports, and wetpaint does not have Bevy's modules")
        .at(span)
        .note("write `iTime` for `globals.time`, and `iResolution.xy` for `view.viewport.zw`")
        .note("in place of `VertexOutput`, take `@builtin(position) position: vec4f` and `@location(0) uv: vec2f`")
        .note("for a file of your own, write `#include \"file.wgsl\"`");
    Some(fault)
}

/// A compiler passes over the `#pragma`, so one whose name is never used does no harm.
fn glslify_require(words: &Words) -> Option<Diagnostic> {
    for name in words.after(&["pragma", "glslify", ":"]) {
        if let Some(span) = words.find_run(&["glslify", ":", name, "=", "require"])
            && !words.declares(name)
            && words.free_use(name).is_some()
        {
            let fault = Diagnostic::error(format!("`{name}` comes from glslify, which wetpaint does not run"))
                .at(span)
                .note("replace this line with `#include \"file.glsl\"`, and call the function by the name that it has there")
                .note("or open what `npx glslify` makes of this file");
            return Some(fault);
        }
    }
    None
}
