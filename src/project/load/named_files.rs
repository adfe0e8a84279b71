//! Counts every media file that a sketch names among its dependencies, even one that this load has no use for.
//!
//! An export never replaces a dependency, so it cannot destroy a picture that only another of the sketch's passes reads.

use std::collections::BTreeSet;

use super::compile::CompiledPass;
use super::scan::Catalog;
use crate::base::files::named_from;
use crate::base::medium::{Medium, preferred};
use crate::shader::Words;

pub fn depend_on_all(catalog: &mut Catalog, running: &[CompiledPass]) {
    let sketch = catalog.sketch;
    let request = catalog.request;
    let mut paths: Vec<_> = request.textures.values().chain(&request.audio).cloned().collect();
    let mut names: Vec<&str> = sketch.settings.sources().collect();
    names.extend(read_by_idle_files(catalog, running));
    for name in names {
        if Medium::of(name).is_some() {
            paths.extend(named_from(&sketch.folder, name));
        } else if let Some(files) = sketch.media.get(name)
            && !sketch.shaders.contains_key(name)
        {
            paths.extend(preferred(files).into_iter().cloned());
        }
    }
    for path in paths {
        catalog.files.exists(&path);
    }
}

/// Returns the stems of the media files that a shader which is not running declares as textures.
fn read_by_idle_files<'a>(catalog: &mut Catalog<'a>, running: &[CompiledPass]) -> Vec<&'a str> {
    let sketch = catalog.sketch;
    let running_files: BTreeSet<&String> = running.iter().map(|pass| &pass.scanned.name.file).collect();
    let mut unclaimed: Vec<&str> = Vec::new();
    for name in sketch.media.keys() {
        let is_read = running.iter().flat_map(|pass| &pass.reads).any(|read| read.name == *name);
        if !is_read && !sketch.shaders.contains_key(name) {
            unclaimed.push(name);
        }
    }

    let mut found = Vec::new();
    for stem in sketch.shaders.keys().filter(|stem| !running_files.contains(stem)) {
        if unclaimed.is_empty() {
            break;
        }
        for file in catalog.texts(stem) {
            let is_declared = |name: &mut &str| file.text.contains(*name) && Words::of(&file).declares(name);
            found.extend(unclaimed.extract_if(.., is_declared));
        }
    }
    found
}
