//! Says what could be written at the cursor.

use std::path::Path;

use super::{CodeView, built_ins, declaring, is_internal};
use crate::base::diagnostic::Span;
use crate::language::ranking::matching;
use crate::language::reference::{self, ReferenceEntry};
use crate::language::view::{SketchView, file_name};
use crate::language::{Completion, Completions, Kind};
use crate::project::sketch::is_text;
use crate::shader::{Language, Members, Name, NameKind, TokenKind};

const SWIZZLE_LETTERS: [&str; 3] = ["xyzw", "rgba", "stpq"];

pub fn completions(sketch: &mut SketchView, view: &CodeView, cursor: &Span) -> Option<Completions> {
    let offset = cursor.bytes.start;
    if view.is_in_comment(offset) {
        return None;
    }
    let line = &view.file.text[view.file.line_bytes(cursor.line()).start..offset];
    if let Some(path) = included_so_far(line) {
        let (folder, typed) = path.rsplit_once('/').unwrap_or(("", path));
        let items = matching(files_to_include(sketch, view, folder), typed);
        return Some(Completions { replaces: offset - typed.len()..offset, items });
    }

    let mut index = view.count_before(offset);
    let mut start = offset;
    if let Some(last) = index.checked_sub(1).map(|last| &view.tokens[last])
        && last.spelled_at.end as usize >= offset
    {
        match last.kind {
            TokenKind::Number | TokenKind::Quoted => return None,
            TokenKind::Mark => {}
            TokenKind::Word => {
                start = last.spelled_at.start as usize;
                index -= 1;
            }
        }
    }
    let typed = Span::new(&view.file, start..offset);
    let items = matching(candidates(sketch, view, index, &typed), typed.text());
    Some(Completions { replaces: start..offset, items })
}

/// Returns everything that may stand as the token `index`, of which `typed` has been written.
pub fn candidates(sketch: &mut SketchView, view: &CodeView, index: usize, typed: &Span) -> Vec<Completion> {
    let entries = |tags: &[&str]| reference::tagged(tags).map(ReferenceEntry::completion).collect::<Vec<_>>();
    let host = view.stage.host.to_string();
    let is_wgsl = view.language() == Language::Wgsl;
    match [view.before(index, 3), view.before(index, 2), view.before(index, 1)] {
        [_, _, "."] => members(view, &view.span(index - 1), typed.text()),
        [_, _, "#"] => [entries(&["common", "directive"]), entries(&[&host, "directive"])].concat(),
        [_, _, "@"] => entries(&["wgsl", "attribute"]),
        ["@", "builtin", "("] => entries(&["wgsl", "builtin"]),
        [_, ty, "<"] if ty.starts_with("texture_storage") => entries(&["wgsl", "format"]),
        ["@", "interpolate", "("] => entries(&["wgsl", "interpolation"]),
        [_, "var" | "ptr", "<"] => entries(&["wgsl", "space"]),
        ["<", _, ","] if is_wgsl && takes_access(view.before(index, 4)) => entries(&["wgsl", "access"]),
        [_, _, ":" | "->"] if is_wgsl => types_in_scope(view, typed),
        [_, ty, "<"] if is_wgsl && reference::find(&["wgsl", "type"], ty).is_some() => types_in_scope(view, typed),
        [_, "layout", "("] if !is_wgsl => entries(&["glsl", "layout"]),
        _ => declaring::names(sketch, view, index, typed).unwrap_or_else(|| names_in_scope(view, typed)),
    }
}

/// Returns whether `read` or `write` comes second in the angle brackets after `word`.
fn takes_access(word: &str) -> bool {
    word == "var" || word.starts_with("texture_storage")
}

fn types_in_scope(view: &CodeView, typed: &Span) -> Vec<Completion> {
    let mut items = names_in_scope(view, typed);
    items.retain(|item| matches!(item.kind, Kind::Type | Kind::Macro));
    items
}

pub fn of_name(name: &Name, view: &CodeView) -> Completion {
    Completion::new(name.text.as_str(), name.kind.into(), &name.code, built_ins::about(name, view.stage.host))
}

pub fn names_in_scope(view: &CodeView, typed: &Span) -> Vec<Completion> {
    let symbols = view.symbols();
    let visible = symbols.visible_at(typed);
    let is_being_typed =
        |name: &Name| name.span.bytes.start == typed.bytes.start && name.span.file.path == typed.file.path;
    let declared = visible.iter().filter(|name| !is_internal(name) && !is_being_typed(name));
    let mut items: Vec<Completion> = declared.map(|name| of_name(name, view)).collect();
    items.extend(symbols.provided(Default::default()).iter().map(|name| built_ins::provided(name, view.language())));
    items.extend(built_ins::of_language(view).map(ReferenceEntry::completion));
    items
}

pub fn members(view: &CodeView, dot: &Span, typed: &str) -> Vec<Completion> {
    match view.symbols().members_after(dot) {
        Some(Members::Fields(fields)) => {
            fields.iter().filter(|field| field.kind == NameKind::Member).map(|field| of_name(field, view)).collect()
        }
        Some(Members::Swizzles { size, types }) => {
            let sets = if view.language() == Language::Glsl { 3 } else { 2 };
            let swizzles = swizzles(&SWIZZLE_LETTERS[..sets], size.into(), typed);
            swizzles
                .into_iter()
                .map(|swizzle| Completion::new(&swizzle, Kind::Member, &types[swizzle.len() - 1], ""))
                .collect()
        }
        Some(Members::Length) => {
            vec![Completion::new("length", Kind::Function, "int length()", "The number of elements.")]
        }
        None => Vec::new(),
    }
}

/// There are hundreds, so this gives the usual ones, and those that go on from what has been typed.
fn swizzles(sets: &[&str], size: usize, typed: &str) -> Vec<String> {
    let mut swizzles = Vec::new();
    for (number, set) in sets.iter().enumerate() {
        let letters = &set[..size];
        let is_begun = !typed.is_empty() && typed.len() <= 4 && typed.chars().all(|letter| letters.contains(letter));
        if is_begun {
            swizzles.push(typed.to_owned());
        }
        if is_begun || number < 2 {
            swizzles.extend(letters.chars().map(String::from));
            swizzles.extend((2..=size).map(|count| letters[..count].to_owned()));
        }
        if is_begun && typed.len() < 4 {
            swizzles.extend(letters.chars().map(|letter| format!("{typed}{letter}")));
        }
    }
    swizzles
}

/// Returns the part of a path that ends `line`, if that is an `#include`.
fn included_so_far(line: &str) -> Option<&str> {
    let (directive, path) = line.trim_start().strip_prefix('#')?.split_once(['"', '<'])?;
    (directive.trim_end().ends_with("include") && !path.contains(['"', '>'])).then_some(path)
}

fn files_to_include(sketch: &mut SketchView, view: &CodeView, folder: &str) -> Vec<Completion> {
    let mut items = Vec::new();
    let roots = std::iter::once(view.file.path.with_file_name("")).chain(sketch.request.includes.iter().cloned());
    for folder in roots.filter_map(|root| crate::base::files::named_from(&root, folder).ok()) {
        for name in sketch.reader.files.list(&folder).unwrap_or_default() {
            let path = folder.join(&name);
            let is_shader = is_text(&path) && !crate::language::analyzer::is_settings(&path);
            if is_shader && Language::of(&path) == view.language() && path != view.file.path {
                items.push(Completion::new(name, Kind::File, "file", ""));
            }
        }
        let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
        let folders = entries.map(|entry| entry.path()).filter(|path| path.is_dir()).map(|path| file_name(&path));
        items.extend(
            folders
                .filter(|name| !name.starts_with('.'))
                .map(|name| Completion::new(name + "/", Kind::File, "folder", "")),
        );
    }
    items
}
