//! Finds out whether a name that no running shader uses is declared somewhere all the same.
//!
//! It may belong to a pass that nothing reads just now, or stand inside an `#if` that is switched off. Neither is a typo.

use std::sync::Arc;

use crate::base::diagnostic::SourceFile;
use crate::project::load::scan::{Catalog, ScannedPass};
use crate::shader::{GlobalKind, Words, names};

/// What a key of `sketch.toml` should name.
#[derive(Clone, Copy)]
pub enum Wanted {
    Parameter,
    /// The key names a texture, a sampler or a store's declaration.
    Input,
    Store,
}

/// Returns whether any shader of the sketch declares `name`.
pub fn anywhere(catalog: &mut Catalog, wanted: Wanted, name: &str) -> bool {
    let sketch = catalog.sketch;
    sketch.shaders.keys().any(|stem| in_file(catalog, stem, wanted, name))
}

/// Returns whether a pass of the file `stem` declares `name`.
pub fn in_file(catalog: &mut Catalog, stem: &str, wanted: Wanted, name: &str) -> bool {
    if !catalog.may_mention(stem, identifier(name)) {
        return false;
    }
    match catalog.file(stem) {
        Ok(Some(passes)) => passes.iter().any(|pass| in_pass(pass, wanted, name)),
        // A library's names count in the passes that include it.
        Ok(None) => false,
        Err(_) => catalog.texts(stem).iter().any(|file| in_text(file, wanted, name)),
    }
}

/// Returns whether `pass` declares `name`, in its code as it is compiled or in a branch that is left out.
pub fn in_pass(pass: &ScannedPass, wanted: Wanted, name: &str) -> bool {
    let is_compiled = match wanted {
        Wanted::Parameter => pass.uniforms().any(|uniform| uniform.name == identifier(name)),
        Wanted::Input => input_names(pass).any(|input| input == name || Some(input) == name.strip_suffix("Sampler")),
        Wanted::Store => pass.stores.iter().any(|declared| declared.store.to_string() == name),
    };
    is_compiled || pass.sources().flat_map(|source| source.files()).any(|file| in_text(file, wanted, name))
}

/// Returns the names that an `[inputs]` table can say something about in `pass`.
pub fn input_names(pass: &ScannedPass) -> impl Iterator<Item = &str> {
    let textures = pass.textures().map(|(name, _)| name);
    let stores = pass.stores.iter().map(|declared| declared.declared_name.as_str());
    textures.chain(stores).filter(|name| !name.starts_with(names::RESERVED_PREFIX))
}

fn in_text(file: &Arc<SourceFile>, wanted: Wanted, name: &str) -> bool {
    let name = identifier(name);
    if !file.text.contains(name) {
        return false;
    }
    let words = Words::of(file);
    let mut globals = words.globals().iter().filter(|global| global.name == name);
    match wanted {
        Wanted::Parameter => globals.any(|global| global.kind == GlobalKind::Uniform),
        Wanted::Input if names::host_texture(name).is_some() => words.has(name),
        Wanted::Input | Wanted::Store => globals.any(|global| global.kind != GlobalKind::Function),
    }
}

/// Returns the word that a shader would have for `name`: `lights` for `lights[0].color`, or `heat` for `file/heat`.
fn identifier(name: &str) -> &str {
    let own_part = name.rsplit('/').next().unwrap_or(name);
    crate::project::params::aliases::root(own_part)
}
