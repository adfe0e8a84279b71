//! Makes one store out of all the declarations that share its name.

use std::collections::{BTreeMap, HashMap};

use crate::base::diagnostic::Diagnostic;
use crate::project::hosts::HostStore;
use crate::project::load::compile::CompiledPass;
use crate::project::load::scan::ScannedStore;
use crate::project::plan::{Extent, Store, StoreId, StoreKind, StoreUse, TiVec};
use crate::project::sketch::{Sketch, StoreName};
use crate::shader::Dimension;
use crate::shader::storage::{Storage, StorageKind};

/// The stores of a plan, with the id that each name has.
#[derive(Default)]
pub struct Stores {
    pub list: TiVec<StoreId, Store>,
    pub ids: HashMap<StoreName, StoreId>,
}

impl Stores {
    pub fn declared_by(passes: &[CompiledPass], sketch: &Sketch) -> Result<Self, Diagnostic> {
        let mut declarations = Vec::new();
        for pass in passes {
            declarations.extend(pass.shader.storage().map(|storage| (pass, storage)));
        }
        // A writer says what kind a store is, and how it is shown.
        declarations.sort_by_key(|(_, storage)| !storage.is_written);

        let mut stores = Self::default();
        for (pass, storage) in declarations {
            let name = store_name(pass, storage);
            let id = *stores.ids.entry(name.clone()).or_insert_with(|| {
                let hosts = pass.scanned.host_stores.get(&name).copied().unwrap_or_default();
                stores.list.push_and_get_key(new_store(&name, storage, hosts, sketch))
            });
            join(&mut stores.list[id], pass, storage)?;
        }
        Ok(stores)
    }

    /// Returns the stores that `pass` declares, by the names that it uses.
    pub fn uses_of(&self, pass: &CompiledPass) -> BTreeMap<String, StoreUse> {
        let mut uses = BTreeMap::new();
        for storage in pass.shader.storage() {
            let store = self.ids[&store_name(pass, storage)];
            // Both stages of a pass may declare one store.
            let used = uses.entry(storage.name.clone()).or_insert(StoreUse { store, is_written: false });
            used.is_written |= storage.is_written;
        }
        uses
    }
}

fn declaration<'a>(pass: &'a CompiledPass, storage: &Storage) -> Option<&'a ScannedStore> {
    pass.scanned.stores.iter().find(|declared| declared.declared_name == storage.name)
}

fn store_name(pass: &CompiledPass, storage: &Storage) -> StoreName {
    match declaration(pass, storage) {
        Some(declared) => declared.store.clone(),
        None => StoreName::Shared(storage.name.clone()),
    }
}

fn new_store(name: &StoreName, storage: &Storage, hosts: HostStore, sketch: &Sketch) -> Store {
    let name = name.to_string();
    let written = sketch.settings.storage.get(&name).copied().unwrap_or_default();
    let settings = written.over(&hosts.settings);
    let kind = match storage.kind {
        StorageKind::Buffer(_) => StoreKind::Buffer {
            layouts: Vec::new(),
            count: settings.count.map(|count| count.0),
            bytes: if written.states_size() { None } else { hosts.bytes },
        },
        StorageKind::Texture(format, dimension) => StoreKind::Texture(format, dimension),
    };
    let layers = match kind {
        StoreKind::Texture(_, Dimension::Flat) => 1,
        _ => settings.layers.map_or(1, |layers| layers.0),
    };
    let extent = Extent::from_settings(settings.scale, settings.size).unwrap_or(Extent::Scaled(1.0));
    Store { name, kind, extent, layers }
}

/// Adds one declaration to `store`. Passes may see a buffer as different types, but must agree on a texture's.
fn join(store: &mut Store, pass: &CompiledPass, storage: &Storage) -> Result<(), Diagnostic> {
    match (&mut store.kind, &storage.kind) {
        (StoreKind::Buffer { layouts, .. }, StorageKind::Buffer(layout)) => layouts.push(layout.clone()),
        (known, StorageKind::Texture(format, dimension)) if *known == StoreKind::Texture(*format, *dimension) => {}
        _ => {
            let message = format!(
                "`{}` declares `{}` as another kind or format than the pass that writes it",
                pass.scanned.name, storage.name
            );
            return Err(Diagnostic::error(message).at(declaration(pass, storage).map(|declared| declared.span.clone())));
        }
    }
    Ok(())
}
