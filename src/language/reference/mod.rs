//! A type and one line for every built-in, and for every key of `sketch.toml`.
//!
//! The text files beside this one have an entry on each line, as `FORM | FORM -- line`. A heading in square brackets
//! gives its words, as tags, to the entries under it. wetpaint's own inputs take their names and types from
//! [`names`](crate::shader::names), and keys come from the settings' own parser, so only their lines are here.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Completion, Kind};
use crate::shader::Language;

const TEXTS: [&str; 5] = [
    include_str!("glsl.txt"),
    include_str!("wgsl.txt"),
    include_str!("wetpaint.txt"),
    include_str!("settings.txt"),
    include_str!("../../project/hosts/reference.txt"),
];

/// These letters stand for several types in a function's forms.
const GENERIC_TYPES: [(&str, &str); 6] = [
    ("T", "a float or a vector of floats"),
    ("N", "any number or vector of numbers"),
    ("I", "an integer or a vector of integers"),
    ("U", "an unsigned integer or a vector of them"),
    ("B", "a bool or a vector of bools"),
    ("M", "a matrix"),
];

static ENTRIES: LazyLock<Vec<ReferenceEntry>> = LazyLock::new(|| {
    let mut entries: Vec<ReferenceEntry> = TEXTS.into_iter().flat_map(parse).collect();
    entries.extend(vectors_and_matrices());
    entries.extend(texel_formats());
    entries
});

static BY_NAME: LazyLock<HashMap<&str, Vec<&ReferenceEntry>>> = LazyLock::new(|| {
    let mut by_name: HashMap<&str, Vec<&ReferenceEntry>> = HashMap::new();
    for entry in ENTRIES.iter() {
        by_name.entry(&entry.name).or_default().push(entry);
    }
    by_name
});

/// What an editor says of one name.
pub struct ReferenceEntry {
    tags: Vec<&'static str>,
    pub name: String,
    /// There is at least one.
    pub forms: Vec<String>,
    pub about: String,
}

impl ReferenceEntry {
    pub fn has(&self, tag: &str) -> bool {
        self.tags.contains(&tag)
    }

    /// Returns whether this is one of a host's inputs which a shader must declare in order to use it.
    pub fn needs_declaring(&self) -> bool {
        ["uniform ", "varying ", "attribute "].iter().any(|qualifier| self.forms[0].starts_with(qualifier))
    }

    pub fn kind(&self) -> Kind {
        let tagged = [
            ("type", Kind::Type),
            ("keyword", Kind::Keyword),
            ("directive", Kind::Keyword),
            ("format", Kind::Value),
            ("macro", Kind::Macro),
        ];
        match tagged.into_iter().find(|(tag, _)| self.has(tag)) {
            Some((_, kind)) => kind,
            None if ["attribute", "layout", "interpolation"].iter().any(|tag| self.has(tag)) => Kind::Keyword,
            None if self.forms[0].contains('(') => Kind::Function,
            None if self.forms[0].contains("sampler") => Kind::Texture,
            None => Kind::Variable,
        }
    }

    pub fn completion(&self) -> Completion {
        Completion::new(&self.name, self.kind(), &self.forms[0], &self.about)
    }

    /// Returns the line, and then what the letters in the forms stand for.
    pub fn about_with_types(&self) -> String {
        let mut about = self.about.clone();
        for (letter, meaning) in GENERIC_TYPES {
            let mut words = self.forms.iter().flat_map(|form| form.split(|mark: char| !mark.is_alphanumeric()));
            if self.has("function") && words.any(|word| word == letter) {
                about += &format!(" `{letter}` is {meaning}.");
            }
        }
        about
    }
}

pub fn tag_of(language: Language) -> &'static str {
    match language {
        Language::Glsl => "glsl",
        Language::Wgsl => "wgsl",
    }
}

/// Returns the entries that have all of `tags`.
pub fn tagged<'a>(tags: &'a [&str]) -> impl Iterator<Item = &'static ReferenceEntry> + 'a {
    ENTRIES.iter().filter(|entry| tags.iter().all(|tag| entry.has(tag)))
}

/// Returns the first entry for `name` that has all of `tags`. One called `Key_*` stands for `Key_A` and its like.
pub fn find(tags: &[&str], name: &str) -> Option<&'static ReferenceEntry> {
    let named = BY_NAME.get(name).or_else(|| BY_NAME.get(format!("{}_*", name.split_once('_')?.0).as_str()))?;
    named.iter().copied().find(|entry| tags.iter().all(|tag| entry.has(tag)))
}

fn parse(text: &'static str) -> Vec<ReferenceEntry> {
    let mut entries = Vec::new();
    let mut tags = Vec::new();
    for line in text.lines() {
        if let Some(heading) = line.strip_prefix('[') {
            tags = heading.trim_end_matches(']').split(' ').collect();
        } else if let Some((forms, about)) = line.split_once(" -- ") {
            let mut forms: Vec<String> = forms.split(" | ").map(String::from).collect();
            // Forms of several names share the line, and each name is an entry.
            while let Some(first) = forms.first() {
                let name = name_in(first).to_owned();
                let own = forms.extract_if(.., |form| name_in(form) == name).collect();
                entries.push(ReferenceEntry { tags: tags.clone(), name, forms: own, about: about.into() });
            }
        }
    }
    entries
}

/// Returns the `mix` of `T mix(T a, T b, T amount)`, the `define` of `#define NAME`, and so on.
fn name_in(form: &str) -> &str {
    let mut words = form.split(['(', ':', '[', '<']).next().unwrap_or(form).split_whitespace();
    let word = if form.starts_with('#') { words.next() } else { words.next_back() };
    word.unwrap_or(form).trim_start_matches(['#', '@'])
}

fn vectors_and_matrices() -> Vec<ReferenceEntry> {
    let mut entries = Vec::new();
    let mut add = |language: &'static str, name: String, arguments: &str, about: String| {
        let forms = vec![format!("{name}({arguments})")];
        entries.push(ReferenceEntry { tags: vec![language, "type"], name, forms, about });
    };
    for size in 2..=4 {
        let components = ["x", "y", "z", "w"][..size].join(", ");
        for (prefix, scalar) in [("", "float"), ("i", "int"), ("u", "uint"), ("b", "bool")] {
            add("glsl", format!("{prefix}vec{size}"), &components, format!("A vector of {size} `{scalar}` values."));
        }
        for (suffix, scalar) in [("f", "f32"), ("i", "i32"), ("u", "u32"), ("h", "f16")] {
            add("wgsl", format!("vec{size}{suffix}"), &components, format!("A vector of {size} `{scalar}` values."));
        }
        let about = format!("A vector of {size} values, of the type in its angle brackets or of its arguments.");
        add("wgsl", format!("vec{size}"), &components, about);

        let columns = ["column0", "column1", "column2", "column3"][..size].join(", ");
        for rows in 2..=4 {
            let about = format!("A matrix of {size} columns and {rows} rows, written one column after another.");
            if rows == size {
                add("glsl", format!("mat{size}"), &columns, about.clone());
            }
            add("glsl", format!("mat{size}x{rows}"), &columns, about.clone());
            for suffix in ["f", "h", ""] {
                add("wgsl", format!("mat{size}x{rows}{suffix}"), &columns, about.clone());
            }
        }
    }
    entries
}

/// Each of WGSL's formats spells out its channels, their bits and how they are read, as `rg16float` does.
fn texel_formats() -> Vec<ReferenceEntry> {
    const ENDINGS: [(&str, &str); 6] = [
        ("unorm", "numbers from 0 to 1"),
        ("snorm", "numbers from -1 to 1"),
        ("uint", "whole numbers that are never negative"),
        ("sint", "whole numbers"),
        ("ufloat", "floats that are never negative"),
        ("float", "floats"),
    ];
    let mut entries = Vec::new();
    for word in naga::keywords::wgsl::BUILTIN_IDENTIFIERS {
        let Some((layout, values)) =
            ENDINGS.iter().find_map(|(ending, values)| Some((word.strip_suffix(ending)?, values)))
        else {
            continue;
        };
        let channels = layout.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let about = match &layout[channels.len()..] {
            _ if !channels.chars().all(char::is_alphabetic) => {
                format!("A texel format that packs {values} into 32 bits.")
            }
            bits => format!("A texel format of {values}, with {bits} bits for each channel of `{channels}`."),
        };
        let forms = vec![word.to_string()];
        entries.push(ReferenceEntry { tags: vec!["wgsl", "format"], name: word.to_string(), forms, about });
    }
    entries
}
