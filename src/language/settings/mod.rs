//! Answers for `sketch.toml`.

pub mod schema;
pub mod spots;

use std::sync::Arc;

use super::code::comment_on;
use super::ranking::{corrections, matching};
use super::view::{SketchView, file_name};
use super::{Completion, Completions, Edit, Fix, Hover, Kind, OutlineItem, Swatch, colors, reference};
use crate::base::diagnostic::{Diagnostic, SourceFile, Span};
use crate::base::files::extension;
use crate::base::medium::Medium;
use crate::project::params::aliases;
use crate::project::plan::Solid;
use crate::project::sketch::settings::Band;
use crate::project::sketch::{PassName, presets};
use crate::shader::{Name, NameKind, names};
use spots::{Spot, SpotKind, Step, spots};

/// This stands at the cursor while the text before it is read, so that there is always a word there.
const CURSOR: char = '\u{1}';

/// What a key or a value names, where that is up to the sketch.
#[derive(Clone, Copy, PartialEq)]
enum Subject<'a> {
    Pass,
    /// A pass, a file, a text, a store or a built-in texture.
    Source,
    Sound,
    Effect,
    Mesh,
    Font,
    Band,
    Tempo,
    /// A name of this kind that a shader declares: the pass of this stem, or else any.
    Declared(NameKind, Option<&'a str>),
}

impl<'a> Subject<'a> {
    fn of(spot: &'a Spot) -> Option<Self> {
        let keys = spot.keys();
        if spot.kind == SpotKind::Value {
            return match schema::without_pass(&keys) {
                ["order"] => Some(Self::Pass),
                ["inputs", _] | ["inputs", _, "source"] => Some(Self::Source),
                ["follow", _] | ["follow", _, "band"] => Some(Self::Band),
                ["tempo"] => Some(Self::Tempo),
                ["audio"] => Some(Self::Sound),
                ["effects"] | ["effects", "source"] => Some(Self::Effect),
                ["pass", _, "mesh"] => Some(Self::Mesh),
                ["text", _, "line", "font"] => Some(Self::Font),
                _ => None,
            };
        }
        match keys[..] {
            ["pass"] => Some(Self::Pass),
            ["params" | "controls" | "animate" | "follow"] | ["looks", _] => {
                Some(Self::Declared(NameKind::Uniform, None))
            }
            ["inputs" | "text"] => Some(Self::Declared(NameKind::Texture, None)),
            ["pass", pass, "inputs"] => Some(Self::Declared(NameKind::Texture, pass.split('/').next())),
            ["storage"] => Some(Self::Declared(NameKind::Store, None)),
            _ => None,
        }
    }

    fn names(self, sketch: &mut SketchView) -> Vec<Completion> {
        let words =
            |words: &[&str]| words.iter().map(|word| Completion::new(*word, Kind::Value, "", "")).collect::<Vec<_>>();
        let files = |sketch: &SketchView, is_wanted: &dyn Fn(&std::path::Path) -> bool| -> Vec<Completion> {
            let paths = sketch.sketch.media.values().chain(sketch.sketch.other_files.values()).flatten();
            paths
                .filter(|path| is_wanted(path))
                .map(|path| Completion::new(file_name(path), Kind::File, "file", ""))
                .collect()
        };
        let built_ins = |are_channels: bool| {
            let wanted =
                names::undeclared_textures().filter(move |name| names::CHANNELS.contains(name) == are_channels);
            wanted.map(|name| {
                let about = reference::find(&["input"], name).map_or("", |entry| &entry.about);
                Completion::new(name, Kind::Texture, "texture", about)
            })
        };
        match self {
            Self::Pass => sketch.passes(),
            Self::Source => {
                let stores = Self::Declared(NameKind::Store, None).names(sketch);
                let whole_names = files(sketch, &|path| Medium::of(path).is_some());
                [sketch.texture_sources(), stores, built_ins(false).collect(), whole_names].concat()
            }
            Self::Sound => [files(sketch, &|path| Medium::of(path) == Some(Medium::Sound)), sketch.passes()].concat(),
            Self::Effect => presets::all()
                .map(|preset| Completion::new(preset.name(), Kind::Value, "preset", preset.description()))
                .collect(),
            Self::Mesh => {
                let models = files(sketch, &|path| matches!(extension(path).as_str(), "glb" | "gltf" | "obj" | "ply"));
                [words(&Solid::NAMED.map(|(name, _)| name)), models].concat()
            }
            Self::Band => words(&Band::ALL.map(Band::name)),
            Self::Tempo => words(&["midi"]),
            Self::Font => {
                let fonts = files(sketch, &|path| matches!(extension(path).as_str(), "ttf" | "otf" | "ttc"));
                [words(&["sans", "mono"]), fonts].concat()
            }
            Self::Declared(kind, stem) => {
                let is_fed = |name: &Name| names::feed(&name.text).is_some() && !name.code.contains('=');
                let declared = sketch.globals(stem).into_iter().filter(|name| name.kind == kind && !is_fed(name));
                let mut items: Vec<Completion> = declared
                    .map(|name| Completion::new(name.text.as_str(), kind.into(), &name.code, comment_on(&name)))
                    .collect();
                if kind == NameKind::Texture {
                    items.extend(built_ins(true));
                }
                items
            }
        }
    }
}

/// Returns everything that may stand at `spot`, without quotes.
fn candidates(sketch: &mut SketchView, spot: &Spot) -> Vec<Completion> {
    let mut items = Subject::of(spot).map(|subject| subject.names(sketch)).unwrap_or_default();
    if spot.kind == SpotKind::Value {
        let about = schema::entry(&spot.keys()).map_or("", |entry| &entry.about);
        items.extend(schema::words(&spot.path).into_iter().map(|word| Completion::new(word, Kind::Value, "", about)));
        return items;
    }
    for key in schema::keys(&spot.path) {
        let entry = schema::entry(&[&spot.keys()[..], &[&key]].concat());
        let ty = entry.map_or("", schema::type_of);
        if spot.kind == SpotKind::Key || ty.contains("table") {
            items.push(Completion::new(key, Kind::Key, ty, entry.map_or("", |entry| &entry.about)));
        }
    }
    items
}

pub fn completions(sketch: &mut SketchView, cursor: &Span) -> Option<Completions> {
    let offset = cursor.bytes.start;
    let spot = spots(&format!("{}{CURSOR}", &cursor.file.text[..offset])).pop()?;
    let typed = spot.text.strip_suffix(CURSOR).filter(|_| spot.bytes.end > offset)?;
    let mut items = matching(candidates(sketch, &spot), typed);
    if spot.kind == SpotKind::Key && !spot.path.contains(&Step::Item) {
        let written = spots(&cursor.file.text);
        let is_written = |key: &str| {
            written
                .iter()
                .any(|other| other.text == key && other.path == spot.path && other.bytes.start != spot.bytes.start)
        };
        items.retain(|item| !is_written(&item.label));
    }
    if !spot.is_quoted {
        for item in &mut items {
            item.label = spelled_at(&spot, &item.label);
        }
        if spot.kind == SpotKind::Value && schema::takes_bool(&spot.path) {
            let flags = ["true", "false"].map(|flag| Completion::new(flag, Kind::Value, "bool", ""));
            items.extend(matching(flags.into(), typed));
        }
    }
    Some(Completions { replaces: spot.bytes.start..offset, items })
}

/// Returns `text` with whatever quotes it needs in place of `spot`.
fn spelled_at(spot: &Spot, text: &str) -> String {
    let is_bare = text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_' || letter == '-');
    if spot.is_quoted || is_bare && spot.kind != SpotKind::Value {
        text.into()
    } else {
        toml::Value::from(text).to_string()
    }
}

fn spot_at(cursor: &Span) -> Option<Spot> {
    let is_here = |spot: &Spot| (spot.bytes.start..=spot.bytes.end).contains(&cursor.bytes.start);
    spots(&cursor.file.text).into_iter().find(is_here)
}

/// Returns the part of `spot` that a shader would spell: `tint` for `tint/0`.
fn name_in(spot: &Spot) -> &str {
    aliases::root(spot.text.split('/').next().unwrap_or_default())
}

pub fn name_at(cursor: &Span) -> Option<Span> {
    let spot = spot_at(cursor)?;
    Some(Span::new(&cursor.file, spot.bytes.start..spot.bytes.start + name_in(&spot).len()))
}

pub fn hover(sketch: &mut SketchView, cursor: &Span) -> Option<Hover> {
    let file = &cursor.file;
    let is_here = |swatch: &Swatch| swatch.bytes.contains(&cursor.bytes.start);
    if let Some(Swatch { bytes, color }) = colors::swatches_in(&file.path, &file.text).into_iter().find(is_here) {
        return Some(Hover { code: file.text[bytes.clone()].into(), bytes, about: String::new(), color: Some(color) });
    }
    let spot = spot_at(cursor)?;
    let hover = |code: String, about: String| Hover { bytes: spot.bytes.clone(), code, about, color: None };
    let names = Subject::of(&spot).map(|subject| subject.names(sketch)).unwrap_or_default();
    if let Some(named) = names.into_iter().find(|item| item.label == spot.text || item.label == name_in(&spot))
        && !named.detail.is_empty()
    {
        return Some(hover(named.detail, named.about));
    }
    let mut keys = spot.keys();
    if spot.kind != SpotKind::Value {
        keys.push(&spot.text);
    }
    let entry = schema::entry(&keys)?;
    Some(hover(format!("{}: {}", keys.last()?, schema::type_of(entry)), entry.about.clone()))
}

pub fn definition(sketch: &mut SketchView, cursor: &Span) -> Option<Span> {
    let spot = spot_at(cursor)?;
    let declared = |sketch: &mut SketchView, kind: NameKind, stem: Option<&str>| {
        let mut globals = sketch.globals(stem).into_iter();
        globals.find(|name| name.kind == kind && name.text == name_in(&spot)).map(|name| name.span)
    };
    match Subject::of(&spot)? {
        Subject::Declared(kind, stem) => declared(sketch, kind, stem),
        Subject::Pass | Subject::Sound => sketch.start_of(&PassName::parse(&spot.text)),
        Subject::Source => sketch
            .start_of(&PassName::parse(&spot.text))
            .or_else(|| sketch.sketch.keys()?.span(&["text", &spot.text]))
            .or_else(|| declared(sketch, NameKind::Store, None)),
        Subject::Effect | Subject::Mesh | Subject::Font | Subject::Band | Subject::Tempo => None,
    }
}

/// Returns the places that mean `name`, which the shader files of these `stems` declare.
pub fn mentions(file: &Arc<SourceFile>, name: &Name, stems: &[&str]) -> Vec<Span> {
    let is_bound = matches!(name.kind, NameKind::Texture | NameKind::Store);
    let means_name = |spot: &Spot| match Subject::of(spot) {
        Some(Subject::Declared(NameKind::Uniform, _)) => !is_bound,
        Some(Subject::Declared(_, stem)) => is_bound && stem.is_none_or(|stem| stems.contains(&stem)),
        Some(Subject::Source) => name.kind == NameKind::Store && spot.text == name.text,
        _ => false,
    };
    let named = spots(&file.text).into_iter().filter(|spot| name_in(spot) == name.text && means_name(spot));
    named.map(|spot| Span::new(file, spot.bytes.start..spot.bytes.start + name.text.len())).collect()
}

pub fn outline(file: &Arc<SourceFile>) -> Vec<OutlineItem> {
    let mut items: Vec<OutlineItem> = Vec::new();
    let mut heading_depth = None;
    for spot in spots(&file.text) {
        let line_end = file.line_bytes(Span::new(file, spot.bytes.clone()).line()).end;
        let item = OutlineItem {
            name: format!("{}{}", if spot.text.is_empty() { "\"\"" } else { "" }, spot.text),
            kind: Kind::Key,
            detail: String::new(),
            name_bytes: spot.bytes.clone(),
            bytes: spot.bytes.start..line_end.max(spot.bytes.end),
            children: Vec::new(),
        };
        let depth = spot.keys().len();
        match (spot.kind, items.last_mut()) {
            (SpotKind::Heading, Some(table)) if depth > 0 => {
                table.name += &format!(".{}", item.name);
                table.name_bytes.end = spot.bytes.end;
                table.bytes.end = table.bytes.end.max(item.bytes.end);
                heading_depth = Some(depth + 1);
            }
            (SpotKind::Heading, _) => {
                items.push(OutlineItem { kind: Kind::Type, ..item });
                heading_depth = Some(1);
            }
            (SpotKind::Key, Some(table)) if heading_depth == Some(depth) => {
                table.bytes.end = table.bytes.end.max(item.bytes.end);
                table.children.push(item);
            }
            (SpotKind::Key, _) if heading_depth.is_none() && depth == 0 => items.push(item),
            _ => {}
        }
    }
    items
}

/// Offers the nearest keys or values for the one in `place` that `diagnostic` names.
pub fn fixes(sketch: &mut SketchView, place: &Span, diagnostic: &Diagnostic) -> Vec<Fix> {
    let is_at_fault = |spot: &Spot| {
        let is_inside = place.bytes.start <= spot.bytes.start && spot.bytes.end <= place.bytes.end;
        is_inside && diagnostic.message.contains(&format!("`{}`", spot.text))
    };
    let Some(spot) = spots(&place.file.text).into_iter().find(is_at_fault) else { return Vec::new() };
    let fix = |name: String| {
        let edit = Edit { span: Span::new(&place.file, spot.bytes.clone()), text: spelled_at(&spot, &name) };
        Fix { title: format!("Change to `{name}`"), edits: vec![edit] }
    };
    corrections(&candidates(sketch, &spot), &spot.text).into_iter().map(fix).collect()
}
