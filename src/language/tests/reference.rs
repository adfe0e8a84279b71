//! Every key and every built-in has its line. The names come from the tables and the parsers that give them meaning.

use std::collections::BTreeSet;
use std::path::Path;

use super::{IMAGE, editing};
use crate::base::diagnostic::SourceFile;
use crate::language::settings::schema;
use crate::language::settings::spots::{Step, keys_of};
use crate::language::{Analyzer, reference};
use crate::shader::{Words, glsl_function_names, names};

/// Adds the keys that the settings' parser takes under `path`, with `*` for a name of the author's.
fn add_keys(path: &[Step], found: &mut BTreeSet<String>) {
    let own = schema::keys(path);
    let mut steps: Vec<Step> = own.iter().cloned().map(Step::Key).collect();
    let is_named = |step: &Step| matches!(step, Step::Key(key) if key != "*");
    if path.last().is_some_and(is_named) {
        steps.push(Step::Item);
        steps.extend(own.is_empty().then(|| Step::Key("*".into())));
    }
    for step in steps {
        let inner = [path, &[step]].concat();
        if inner.last().is_some_and(is_named) {
            found.insert(schema::without_pass(&keys_of(&inner)).join("."));
        }
        add_keys(&inner, found);
    }
}

#[test]
fn every_key_has_its_line_and_every_line_its_key() {
    let mut keys = BTreeSet::new();
    add_keys(&[], &mut keys);
    let names = reference::tagged(&["settings"]).map(|entry| entry.name.clone());
    let described: BTreeSet<String> = names.filter(|name| !name.ends_with('*')).collect();
    let unmatched: Vec<_> = keys.symmetric_difference(&described).collect();
    assert!(unmatched.is_empty(), "give each a line in language/reference/settings.txt, or take it out: {unmatched:?}");
}

#[test]
fn every_name_that_is_offered_has_a_type_and_a_line() {
    let mesh = ("sketch.toml", "pass.image.mesh = 'cube'");
    let sketches: [&[(&str, &str)]; 7] = [
        &[("image.glsl", "#include <common>\n#include <packing>\nvoid main() { ‸ }")],
        &[("image.glsl", "void main() { ‸ }"), mesh],
        &[("image.vert", "void main() { ‸ }"), ("image.frag", IMAGE), mesh],
        &[("image.comp", "layout(local_size_x = 1) in;\nvoid main() { ‸ }")],
        &[("image.wgsl", "@fragment fn main() { ‸ }"), mesh],
        &[("image.wgsl", "@vertex fn main() { ‸ }"), mesh],
        &[("image.glsl", "#iKeyboard\nvoid main() { ‸ }")],
    ];
    for files in sketches {
        let mut items = editing(files).completions();
        assert!(items.len() > 200);
        items.retain(|item| item.about.is_empty() || item.about.ends_with("declares this.") || item.detail.is_empty());
        let labels: Vec<_> = items.iter().map(|item| &item.label).filter(|label| *label != "main").collect();
        assert!(labels.is_empty(), "give each a line in language/reference/wetpaint.txt: {labels:?}");
    }
}

#[test]
fn every_function_of_glsl_has_its_line() {
    let missing: Vec<_> = glsl_function_names().filter(|name| reference::find(&["glsl"], name).is_none()).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn every_word_of_wgsl_has_its_line() {
    let only_in_naga = ["i64", "u64", "f64", "push_constant"];
    let words = naga::keywords::wgsl::BUILTIN_IDENTIFIERS.iter().filter(|word| !only_in_naga.contains(word));
    let missing: Vec<_> = words.filter(|word| reference::find(&["wgsl"], word).is_none()).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn whatever_a_hosts_prelude_declares_or_feeds_has_its_line() {
    let mut missing = Vec::new();
    for folder in ["src/project/hosts/glsl", "src/project/hosts/wgsl"] {
        for path in Path::new(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let words = Words::of(&SourceFile::new(&path, std::fs::read_to_string(&path).unwrap()));
            // A compute function is one of the host's own passes, which no author's code can see.
            for global in words.globals().iter().filter(|_| !words.has("workgroup_size")) {
                let name = global.name.strip_prefix(names::FEED_PREFIX).unwrap_or(&global.name);
                let is_internal = name.to_lowercase().starts_with(names::RESERVED_PREFIX);
                if !is_internal && names::feed(name).is_none() && reference::find(&[], name).is_none() {
                    missing.push(format!("{name} in {}", path.display()));
                }
            }
        }
    }
    assert!(missing.is_empty(), "give each a line in project/hosts/reference.txt: {missing:#?}");
}

#[test]
fn an_alias_has_the_line_of_the_name_that_it_stands_for() {
    for uniform in names::UNIFORMS.iter().chain(names::MESH_UNIFORMS) {
        for alias in uniform.aliases {
            let text = format!("uniform {} ‸{alias};\n{IMAGE}", uniform.glsl_type);
            let sketch = editing(&[("image.glsl", &text), ("sketch.toml", "host = 'wetpaint'")]);
            let hover = Analyzer::default().hover(&sketch.request, &sketch.path, sketch.offset).unwrap();
            assert!(hover.about.ends_with(&reference::find(&["input"], uniform.name).unwrap().about), "{hover:?}");
        }
    }
}
