//! Describes the word or the colour under the pointer.

use super::{CodeView, built_ins, completion};
use crate::base::diagnostic::Span;
use crate::language::reference::{self, ReferenceEntry, tag_of};
use crate::language::view::SketchView;
use crate::language::{Hover, Swatch, colors};
use crate::project::load::TextureOrigin;
use crate::shader::{Dimension, Name, NameKind, names};

const MOST_OVERLOADS_SHOWN: usize = 8;

pub fn hover(sketch: &mut SketchView, view: &CodeView, cursor: &Span) -> Option<Hover> {
    let is_here = |swatch: &Swatch| swatch.bytes.contains(&cursor.bytes.start);
    if let Some(Swatch { bytes, color }) = colors_on_line(cursor).into_iter().find(is_here)
        && !view.is_in_comment(cursor.bytes.start)
    {
        let code = view.file.text[bytes.clone()].into();
        return Some(Hover { bytes, code, about: String::new(), color: Some(color) });
    }
    let index = view.word_at(cursor)?;
    let word = view.span(index);
    let hover = |code: String, about: String| Hover { bytes: word.bytes.clone(), code, about, color: None };
    let of_entry = |entry: &ReferenceEntry| hover(entry.forms.join("\n"), entry.about_with_types());

    match [view.before(index, 3), view.before(index, 2), view.before(index, 1)] {
        [_, _, "#"] => return reference::find(&["directive"], word.text()).map(of_entry),
        [_, _, "@"] => return reference::find(&["attribute"], word.text()).map(of_entry),
        ["@", "builtin", "("] => return reference::find(&["builtin"], word.text()).map(of_entry),
        _ => {}
    }
    let declarations = view.symbols().declarations_of(&word);
    if let Some(name) = declarations.first() {
        let mut about = built_ins::about(name, view.stage.host);
        if name.kind == NameKind::Texture {
            about = with_origin(about, sketch.origin(&name.text, &view.stage.pass).as_ref());
        }
        return Some(Hover { color: color_of(name), ..hover(overloads(&declarations).join("\n"), about) });
    }
    if view.before(index, 1) == "." {
        let members = completion::members(view, &view.span(index - 1), word.text());
        let member = members.into_iter().find(|member| member.label == word.text())?;
        return Some(hover(member.detail, member.about));
    }
    if let Some(name) = view.symbols().provided(Default::default()).iter().find(|name| name.name == word.text()) {
        let Some(channel) = names::CHANNELS.iter().position(|channel| *channel == name.name) else {
            let described = built_ins::provided(name, view.language());
            return Some(hover(described.detail, described.about));
        };
        // A channel's type follows what is wired to it.
        let origin = sketch.origin(&name.name, &view.stage.pass);
        let mut channels = [Dimension::Flat; 4];
        channels[channel] = origin.as_ref().map(|origin| origin.dimension).unwrap_or_default();
        let wired = view.symbols().provided(channels).into_iter().find(|wired| wired.name == name.name)?;
        let described = built_ins::provided(&wired, view.language());
        return Some(hover(described.detail, with_origin(described.about, origin.as_ref())));
    }
    built_ins::entry(view, word.text()).or(reference::find(&[tag_of(view.language())], word.text())).map(of_entry)
}

/// Returns the declarations' code, without a prototype that repeats its definition.
pub fn overloads(declarations: &[Name]) -> Vec<&str> {
    let mut lines = Vec::new();
    for name in declarations {
        if !lines.contains(&name.code.as_str()) && lines.len() < MOST_OVERLOADS_SHOWN {
            lines.push(&name.code);
        }
    }
    lines
}

fn with_origin(about: String, origin: Option<&TextureOrigin>) -> String {
    let source = match origin {
        Some(TextureOrigin { pass: Some(pass), .. }) => format!("the pass `{pass}`"),
        Some(TextureOrigin { asset: Some(asset), .. }) => format!("`{asset}`"),
        _ => return about,
    };
    format!("Reads {source}. {about}").trim_end().into()
}

fn colors_on_line(place: &Span) -> Vec<Swatch> {
    let line = place.file.line_bytes(place.line());
    let mut swatches = colors::candidates(&place.file.path, &place.file.text[line.clone()]);
    for swatch in &mut swatches {
        swatch.bytes = line.start + swatch.bytes.start..line.start + swatch.bytes.end;
    }
    swatches
}

/// Returns the colour that is the whole of a name's value.
fn color_of(name: &Name) -> Option<[f32; 4]> {
    let file = &name.span.file;
    let line = file.line_bytes(name.span.line());
    let swatches = colors::swatches_in(&file.path, &file.text[line.clone()]);
    let is_value = |swatch: &Swatch| {
        let Some(between) = file.text.get(name.span.bytes.end..line.start + swatch.bytes.start) else { return false };
        let after = file.text[line.start + swatch.bytes.end..line.end].trim_start();
        let follows_name =
            between.trim().is_empty() || between.trim_end().ends_with('=') && !between.contains([',', ';', '{']);
        follows_name && (after.is_empty() || after.starts_with([';', ',']) || after.starts_with("//"))
    };
    swatches.into_iter().find(is_value).map(|swatch| swatch.color)
}
