//! Offers names where one is being declared. Only those that mean something to wetpaint are of any use there.

use super::{CodeView, built_ins};
use crate::base::diagnostic::Span;
use crate::language::Completion;
use crate::language::reference::{self, ReferenceEntry, tag_of};
use crate::language::view::SketchView;
use crate::shader::{Language, Token};

/// What is being declared.
enum Declared {
    EntryPoint,
    /// wetpaint may feed it. Its declaration starts with these words, as `uniform vec2` does.
    Input {
        opening: String,
        is_texture: bool,
    },
    /// The name is wholly the author's choice.
    Other,
}

/// Returns `None` if the token `index`, of which `typed` has been written, does not declare a name.
pub fn names(sketch: &mut SketchView, view: &CodeView, index: usize, typed: &Span) -> Option<Vec<Completion>> {
    let earlier = &view.tokens[..index];
    let is_boundary = |token: &Token| matches!(token.text.as_str(), ";" | "{" | "}" | "(" | ")" | "=");
    let statement = earlier.rsplit(is_boundary).next().unwrap_or_default();
    let is_on_same_line = view.span(index.checked_sub(1)?).line() == typed.line();
    let declared = match view.language() {
        _ if view.before(index, 2) == "#" && view.before(index, 1) == "define" && is_on_same_line => Declared::Other,
        Language::Glsl if is_on_same_line => in_glsl(statement)?,
        Language::Glsl => return None,
        Language::Wgsl => in_wgsl(statement, earlier.iter().map(Token::nesting).sum::<i32>() <= 0)?,
    };

    let mut items = match declared {
        Declared::Other => return Some(Vec::new()),
        Declared::EntryPoint => {
            reference::tagged(&[tag_of(view.language()), "entry"]).map(ReferenceEntry::completion).collect()
        }
        Declared::Input { opening, is_texture } => {
            let mut items = if is_texture { sketch.texture_sources() } else { Vec::new() };
            items.retain(|source| source.label.chars().all(|letter| letter.is_alphanumeric() || letter == '_'));
            items.extend(built_ins::declarable(view).into_iter().filter(|input| input.detail.starts_with(&opening)));
            items
        }
    };
    let globals = view.symbols().globals();
    let is_taken = |label: &str| {
        let is_declared = globals.iter().any(|name| name.text == label && name.span.bytes.start != typed.bytes.start);
        is_declared || statement.iter().any(|token| token.is(label))
    };
    items.retain(|item| !is_taken(&item.label));
    Some(items)
}

fn in_glsl(statement: &[Token]) -> Option<Declared> {
    let words = || statement.iter().map(|token| token.text.as_str());
    let is_type = |word: &&str| reference::find(&["glsl", "type"], word).is_some();
    let qualifier = words().find(|word| matches!(*word, "uniform" | "varying" | "attribute"));
    match (words().next_back()?, qualifier) {
        ("void", _) => Some(Declared::EntryPoint),
        (last, Some(qualifier)) if last == "," || is_type(&last) => {
            let ty = words().rfind(is_type).unwrap_or_default();
            Some(Declared::Input { opening: format!("{qualifier} {ty} "), is_texture: ty.contains("sampler") })
        }
        (last, _) => (last == "struct" || is_type(&last)).then_some(Declared::Other),
    }
}

fn in_wgsl(statement: &[Token], is_global: bool) -> Option<Declared> {
    let has = |word: &str| statement.iter().any(|token| token.is(word));
    match statement.last()?.text.as_str() {
        "fn" => Some(Declared::EntryPoint),
        "var" if is_global => Some(Declared::Input { opening: "var ".into(), is_texture: true }),
        ">" if has("uniform") && !has(":") => {
            Some(Declared::Input { opening: "var<uniform> ".into(), is_texture: false })
        }
        ">" if has("var") && !has(":") => Some(Declared::Other),
        "let" | "var" | "const" | "override" | "struct" | "alias" => Some(Declared::Other),
        _ => None,
    }
}
