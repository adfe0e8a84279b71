//! Says what could be written at the cursor.

use std::path::Path;

use super::{CodeView, built_ins, is_internal};
use crate::base::diagnostic::Span;
use crate::language::ranking::matching;
use crate::language::reference::{self, ReferenceEntry, tag_of};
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
    match [view.before(index, 3), view.before(index, 2), view.before(index, 1)] {
        [_, _, "."] => members(view, &view.span(index - 1), typed.text()),
        [_, _, "#"] => [entries(&["common", "directive"]), entries(&[&host, "directive"])].concat(),
        [_, _, "@"] => entries(&["wgsl", "attribute"]),
        ["@", "builtin", "("] => entries(&["wgsl", "builtin"]),
        [_, ty, "<"] if ty.starts_with("texture_storage") => entries(&["wgsl", "format"]),
        [_, "#", "define"] if is_on_same_line(view, index, typed) => Vec::new(),
        _ => new_names(sketch, view, index, typed).unwrap_or_else(|| names_in_scope(view, typed)),
    }
}

fn is_on_same_line(view: &CodeView, index: usize, typed: &Span) -> bool {
    index > 0 && view.span(index - 1).line() == typed.line()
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

/// Returns the names that mean something to wetpaint, if a name is being declared here.
fn new_names(sketch: &mut SketchView, view: &CodeView, index: usize, typed: &Span) -> Option<Vec<Completion>> {
    let previous = view.before(index, 1);
    let is_boundary = |earlier: &usize| matches!(view.before(*earlier, 1), ";" | "{" | "}" | "(" | ")" | "=");
    let start = (0..=index).rev().find(is_boundary).unwrap_or(0);
    let has = |word: &str| view.tokens[start..index].iter().any(|token| token.is(word));
    let is_global = view.tokens[..index].iter().map(|token| token.nesting()).sum::<i32>() <= 0;

    let mut ty = "";
    let is_texture = match view.language() {
        Language::Wgsl if previous == "var" && is_global => true,
        Language::Wgsl if previous == ">" && has("uniform") && !has(":") => false,
        Language::Wgsl if previous == "fn" => return Some(entry_points(view)),
        Language::Wgsl => {
            let declares = matches!(previous, "let" | "var" | "const" | "override" | "struct" | "alias");
            return declares.then(Vec::new);
        }
        Language::Glsl if previous == "void" => return Some(entry_points(view)),
        Language::Glsl => {
            let is_type = |word: &&str| reference::find(&["glsl", "type"], word).is_some();
            let is_in_list = previous == "," && has("uniform");
            if !is_in_list && !is_type(&previous) || !is_on_same_line(view, index, typed) {
                return (previous == "struct").then(Vec::new);
            }
            if !["uniform", "varying", "attribute"].into_iter().any(has) {
                return Some(Vec::new());
            }
            ty = view.tokens[start..index].iter().map(|token| token.text.as_str()).rfind(is_type).unwrap_or_default();
            ty.contains("sampler")
        }
    };

    let mut items = if is_texture { sketch.texture_sources() } else { Vec::new() };
    items.retain(|source| source.label.chars().all(|letter| letter.is_alphanumeric() || letter == '_'));
    let suits = |uniform: &Completion| match view.language() {
        Language::Glsl => {
            uniform.detail.split(' ').nth(1) == Some(ty) && uniform.detail.split(' ').next().is_some_and(has)
        }
        Language::Wgsl => !is_texture,
    };
    items.extend(built_ins::declarable(view).into_iter().filter(suits));
    let globals = view.symbols().globals();
    let is_taken =
        |label: &str| globals.iter().any(|name| name.text == label && name.span.bytes.start != typed.bytes.start);
    items.retain(|item| !is_taken(&item.label));
    Some(items)
}

fn entry_points(view: &CodeView) -> Vec<Completion> {
    reference::tagged(&[tag_of(view.language()), "entry"]).map(ReferenceEntry::completion).collect()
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
