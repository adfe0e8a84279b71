//! Mends a misspelt name, and declares a texture or a uniform that would be fed.

use super::{CodeView, built_ins, completion};
use crate::base::diagnostic::{Diagnostic, Severity, Span};
use crate::language::ranking::corrections;
use crate::language::rename::Mentions;
use crate::language::view::SketchView;
use crate::language::{Completion, Edit, Fix};
use crate::shader::{Language, Name, NameKind};

/// A fault's place may be a whole function, of which only the start is looked at.
const MOST_TOKENS: usize = 16;

pub fn fixes(sketch: &mut SketchView, view: &CodeView, place: &Span, diagnostic: &Diagnostic) -> Vec<Fix> {
    let first = view.count_before(place.bytes.start);
    let end = view.count_before(place.bytes.end).min(first + MOST_TOKENS);
    // A misspelt type is reported at the name after it.
    for index in (first..end).chain(first.checked_sub(1)).filter(|index| view.tokens[*index].is_word()) {
        let word = view.span(index);
        let fixes = match view.symbols().declarations_of(&word).first() {
            Some(name) if name.kind == NameKind::Texture && diagnostic.severity == Severity::Warning => {
                renamed_textures(sketch, &word)
            }
            None if diagnostic.severity == Severity::Error => for_unknown_word(sketch, view, index),
            _ => continue,
        };
        if !fixes.is_empty() {
            return fixes;
        }
    }
    Vec::new()
}

fn for_unknown_word(sketch: &mut SketchView, view: &CodeView, index: usize) -> Vec<Fix> {
    let word = view.span(index);
    let is_plain_name = !matches!(view.before(index, 1), "." | "@" | "#")
        && view.before(index, 2) != "builtin"
        && !view.before(index, 2).starts_with("texture_storage");
    let known = if is_plain_name {
        completion::names_in_scope(view, &word)
    } else {
        completion::candidates(sketch, view, index, &word)
    };
    if known.iter().any(|item| item.label == word.text()) {
        return Vec::new();
    }
    let mut fixes = Vec::from_iter(declaration(sketch, view, &word).filter(|_| is_plain_name));
    for name in corrections(&known, word.text()) {
        // An error names only the first use of a misspelt name.
        let places = Mentions::at(sketch, &word.file.path, word.bytes.start).filter(|_| is_plain_name);
        let mut places = places.map(|mentions| mentions.places()).unwrap_or_default();
        let is_known_at = |place: &Span| completion::names_in_scope(view, place).iter().any(|item| item.label == name);
        places.retain(|place| place.file.path == word.file.path);
        if places.is_empty() || places.len() > MOST_TOKENS || !places.iter().all(is_known_at) {
            places = vec![word.clone()];
        }
        let edits = places.into_iter().map(|span| Edit { span, text: name.clone() }).collect();
        fixes.push(Fix { title: format!("Change to `{name}`"), edits });
    }
    fixes
}

/// A texture that reads nothing may be a slip for the name of a pass or a file.
fn renamed_textures(sketch: &mut SketchView, word: &Span) -> Vec<Fix> {
    let Some(mentions) = Mentions::at(sketch, &word.file.path, word.bytes.start) else { return Vec::new() };
    let fix = |name: String| Some(Fix { edits: mentions.edits(&name).ok()?, title: format!("Rename to `{name}`") });
    corrections(&sketch.texture_sources(), word.text()).into_iter().filter_map(fix).collect()
}

fn declaration(sketch: &mut SketchView, view: &CodeView, word: &Span) -> Option<Fix> {
    let is_wgsl = view.language() == Language::Wgsl;
    let name = word.text().strip_suffix("Sampler").filter(|_| is_wgsl).unwrap_or(word.text());
    let is_named = |item: &Completion| item.label == name;
    let is_wired = sketch.sketch.input(&view.stage.pass, name).is_some() || built_ins::fed_as(name).is_some();
    let code = match built_ins::declarable(view).into_iter().find(is_named) {
        Some(uniform) if !sketch.sketch.shaders.contains_key(name) => uniform.detail,
        _ if is_wired || sketch.texture_sources().iter().any(is_named) => {
            let dimension = sketch.origin(name, &view.stage.pass).map(|origin| origin.dimension).unwrap_or_default();
            match view.language() {
                Language::Glsl => format!("uniform {} {name}", dimension.glsl_name()),
                Language::Wgsl => format!("var {name}: {}<f32>", dimension.wgsl_name()),
            }
        }
        _ => return None,
    };
    let edit = insertion(view, word, &code)?;
    Some(Fix { title: format!("Declare `{code};`"), edits: vec![edit] })
}

/// Puts a declaration after the file's other uniforms, or else above the function that needs it.
fn insertion(view: &CodeView, word: &Span, code: &str) -> Option<Edit> {
    let file = &view.file;
    let mut globals = view.symbols().globals();
    globals.retain(|name| name.span.file.path == file.path && name.whole.bytes.start <= word.bytes.start);
    let user = globals.iter().filter(|name| name.kind != NameKind::Macro).max_by_key(|name| name.whole.bytes.start)?;

    let is_uniform = |name: &&Name| matches!(name.kind, NameKind::Uniform | NameKind::Texture);
    if let Some(last) = globals.iter().rfind(is_uniform) {
        let line = file.line_bytes(last.whole.line());
        // An `#if` may end between the two, or the line may not hold the whole declaration.
        let between = file.text.get(line.end..user.whole.bytes.start);
        let ends_here = file.text[line.clone()].split("//").next().is_some_and(|code| code.trim_end().ends_with(';'));
        if ends_here && last.whole.bytes.end <= line.end && between.is_some_and(|text| !text.contains("#e")) {
            return Some(Edit { span: Span::new(file, line.end..line.end), text: format!("\n{code};") });
        }
    }
    let mut line = user.whole.line();
    if !file.text[file.line_bytes(line).start..user.whole.bytes.start].trim().is_empty() {
        let start = user.whole.bytes.start;
        return Some(Edit { span: Span::new(file, start..start), text: format!("{code}; ") });
    }
    while line > 1 && file.text[file.line_bytes(line - 1)].starts_with("//") {
        line -= 1;
    }
    let start = file.line_bytes(line).start;
    Some(Edit { span: Span::new(file, start..start), text: format!("{code};\n\n") })
}
