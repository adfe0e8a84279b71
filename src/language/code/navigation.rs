//! Leads from a name to its definition, and lists a file's declarations.

use super::CodeView;
use crate::base::diagnostic::Span;
use crate::language::OutlineItem;
use crate::language::view::SketchView;
use crate::project::sketch::PassName;
use crate::shader::{Name, NameKind, names};

pub fn definition(sketch: &mut SketchView, view: &CodeView, cursor: &Span) -> Option<Span> {
    if let Some(name) = included_name(&view.file.text[view.file.line_bytes(cursor.line())]) {
        let file = sketch.reader.included(&view.file.path, name, &sketch.request.includes)?;
        return Some(Span::new(&file, 0..0));
    }
    let word = view.span(view.word_at(cursor)?);
    let declared = view.symbols().declarations_of(&word).into_iter().next();
    let texture = match &declared {
        Some(name) => Some(word.text()).filter(|_| name.kind == NameKind::Texture),
        None => word.text().strip_suffix("Sampler").or(names::host_texture(word.text()).map(|_| word.text())),
    };
    let source = texture.and_then(|texture| source_of(sketch, texture, &view.stage.pass));
    source.or(declared.map(|name| name.span))
}

/// Returns the pass that `texture` reads, or else the line of `sketch.toml` that says what it does.
fn source_of(sketch: &mut SketchView, texture: &str, reader: &PassName) -> Option<Span> {
    match sketch.origin(texture, reader) {
        Some(origin) => match origin.pass {
            Some(pass) => sketch.start_of(&pass),
            None => origin.wiring.or_else(|| sketch.sketch.keys()?.span(&["text", texture])),
        },
        // The reader is too broken to be wired, so the name alone must do.
        None => sketch.start_of(&PassName::of_file(texture)),
    }
}

fn included_name(line: &str) -> Option<&str> {
    let (directive, rest) = line.trim_start().strip_prefix('#')?.split_once(['"', '<'])?;
    let (name, _) = rest.split_once(['"', '>'])?;
    directive.trim_end().ends_with("include").then_some(name)
}

pub fn outline(view: &CodeView) -> Vec<OutlineItem> {
    let is_here = |name: &Name| name.span.file.path == view.file.path && name.span.text() == name.text;
    let item = |name: Name, children| OutlineItem {
        name: name.text.into(),
        kind: name.kind.into(),
        detail: name.code,
        name_bytes: name.span.bytes,
        bytes: name.whole.bytes,
        children,
    };
    let mut items = Vec::new();
    for name in view.symbols().globals().into_iter().filter(is_here) {
        let members = if name.kind == NameKind::Type { view.symbols().members_of(&name) } else { Vec::new() };
        let children = members.into_iter().filter(is_here).map(|member| item(member, Vec::new())).collect();
        items.push(item(name, children));
    }
    items.sort_by_key(|item| item.name_bytes.start);
    items.dedup_by_key(|item| item.name_bytes.start);
    items
}
