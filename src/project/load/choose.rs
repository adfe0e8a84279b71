//! Picks the pass to show.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::SystemTime;

use super::resolve::OutputName;
use super::scan::{Catalog, ScannedPass, no_entry_point};
use super::{Choice, resolve};
use crate::base::diagnostic::{Diagnostic, quoted_list};
use crate::project::sketch::{PICTURE_PASS, PassName, SOUND_PASS, Sketch};
use crate::shader::Entry;

/// Returns the passes to load, with whatever they read. There is at least one, and the first is the one to show.
pub fn roots(catalog: &mut Catalog, target: Option<&str>) -> Result<Vec<PassName>, Diagnostic> {
    let sketch = catalog.sketch;
    let target = target.map(PassName::parse);
    if let Some(asked) = target.or_else(|| sketch.opened_pass.clone()) {
        catalog.require(&asked)?;
        return Ok(vec![asked]);
    }

    let mut roots = Vec::new();
    if sketch.shaders.contains_key(PICTURE_PASS) {
        let picture = PassName::of_file(PICTURE_PASS);
        catalog.require(&picture)?;
        roots.push(picture);
    }
    if catalog.request.choice == Choice::Everything {
        for stem in sketch.shaders.keys() {
            if !matches!(catalog.file(stem), Ok(None)) {
                roots.push(PassName::of_file(stem));
            }
        }
    } else if roots.is_empty() {
        roots.extend(unread_pass(catalog)?.or_else(|| sound_pass(catalog)));
    }
    if roots.is_empty() {
        return Err(nothing_to_show(catalog));
    }
    Ok(roots)
}

/// Returns the pass and its further target that `target` names, unless that is the name of a pass.
pub fn output(catalog: &mut Catalog, target: Option<&str>) -> Result<Option<OutputName>, Diagnostic> {
    match target {
        Some(name) if catalog.pass(&PassName::parse(name))?.is_none() => resolve::find_output(catalog, name),
        _ => Ok(None),
    }
}

/// Picks a pass that no other reads. A file too broken to tell counts as one, so that its error is seen.
fn unread_pass(catalog: &mut Catalog) -> Result<Option<PassName>, Diagnostic> {
    let sketch = catalog.sketch;
    let mut candidates = Vec::new();
    let mut read = BTreeSet::new();
    for stem in sketch.shaders.keys() {
        match catalog.pass(&PassName::of_file(stem)) {
            Ok(None) => continue,
            Ok(Some(pass)) if pass.entry == Entry::MainSound => continue,
            Ok(Some(pass)) => {
                let files = suppliers_of(&pass, catalog).into_iter().map(|supplier| supplier.file);
                read.extend(files.filter(|file| file != stem));
            }
            Err(_) => {}
        }
        candidates.push(stem);
    }
    // In a cycle every pass is read, and any may be shown.
    if candidates.iter().any(|stem| !read.contains(*stem)) {
        candidates.retain(|stem| !read.contains(*stem));
    }
    if candidates.len() > 1 && catalog.request.choice == Choice::Only {
        return Err(Diagnostic::error("several passes could be shown; choose one with --target")
            .note(format!("the candidates are {}", quoted_list(candidates))));
    }
    // Of several that were saved at once, the first by name wins.
    let newest = candidates.into_iter().rev().max_by_key(|stem| last_saved(sketch, stem));
    Ok(newest.map(|stem| PassName::of_file(stem)))
}

/// Returns the passes that `pass` takes something from. Faults are passed over, to be reported if it is chosen.
fn suppliers_of(pass: &ScannedPass, catalog: &mut Catalog) -> Vec<PassName> {
    let mut suppliers = Vec::new();
    for (name, span) in pass.textures() {
        if let Ok(texture) = resolve::texture(catalog, pass, name, Some(span)) {
            suppliers.extend(texture.supplier.passes(catalog).unwrap_or_default());
        }
    }
    // Compute passes that share a buffer take nothing from each other.
    if pass.entry != Entry::Compute {
        for declared in &pass.stores {
            suppliers.extend(catalog.writers_of(&declared.store).unwrap_or_default());
        }
    }
    suppliers
}

fn last_saved(sketch: &Sketch, stem: &str) -> Option<SystemTime> {
    sketch.shaders[stem].iter().filter_map(|path| path.metadata().ok()?.modified().ok()).max()
}

/// A sketch that only makes sound shows its sound pass.
fn sound_pass(catalog: &mut Catalog) -> Option<PassName> {
    let name = PassName::of_file(SOUND_PASS);
    catalog.require(&name).is_ok().then_some(name)
}

fn nothing_to_show(catalog: &mut Catalog) -> Diagnostic {
    if let Some(library) = catalog.sketch.shaders.values().next() {
        return no_entry_point(&library[0], catalog.files);
    }
    let folder = Path::new(".").join(&catalog.sketch.folder);
    Diagnostic::error(format!("there is no shader in {}", folder.display()))
        .note("save a .wgsl or .glsl file there, or start from a preset with `wetpaint new`")
}
