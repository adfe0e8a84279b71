//! Finds the passes that share a buffer or a storage texture, and makes one store of their declarations.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Round;
use super::passes::Found;
use super::scan::Scanned;
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{Extent, Store, StoreId, StoreKind, StoreUse, TiVec};
use crate::project::sketch::file_of;
use crate::shader::Shader;
use crate::shader::storage::{Storage, StorageKind};

/// By the names that a pass declares.
type Uses = BTreeMap<String, StoreUse>;

impl Round<'_> {
    /// The passes that may write the store called `name`.
    pub(super) fn writers_of(&mut self, name: &str) -> Result<Vec<String>, Diagnostic> {
        let sketch = self.sketch;
        let mut writers = Vec::new();
        for (file, paths) in sketch.shaders.iter().filter(|(file, _)| !name.contains('/') || *file == file_of(name)) {
            match self.family(file) {
                Ok(family) => {
                    let writes =
                        |pass: &&Scanned| pass.stores().any(|(store, is_writable)| is_writable && store == name);
                    writers.extend(
                        family.iter().flat_map(|family| &family.passes).filter(writes).map(|pass| pass.name.clone()),
                    );
                }
                // Half-typed code must not take a writer out of the sketch unnoticed.
                Err(fault)
                    if paths.iter().any(|path| self.files.text(path).is_ok_and(|file| file.text.contains(name))) =>
                {
                    return Err(fault);
                }
                Err(_) => {}
            }
        }
        Ok(writers)
    }

    /// The stores, and for each pass the use that it makes of them.
    pub(super) fn stores(
        &mut self,
        found: &[Found],
        shaders: &[Arc<Shader>],
    ) -> Result<(TiVec<StoreId, Store>, Vec<Uses>), Diagnostic> {
        let (mut stores, mut uses): (TiVec<StoreId, Store>, _) = (TiVec::new(), vec![BTreeMap::new(); found.len()]);
        let mut declared: Vec<(usize, &Storage)> =
            shaders.iter().enumerate().flat_map(|(pass, shader)| shader.storage().map(move |it| (pass, it))).collect();
        declared.sort_by_key(|(_, storage)| !storage.is_written);
        for (pass, storage) in declared {
            let name = found[pass].scanned.store_name(&storage.name);
            let store = match stores.position(|store| store.name == name) {
                Some(known) => known,
                None => stores.push_and_get_key(self.new_store(name, storage)?),
            };
            match (&mut stores[store].kind, &storage.kind) {
                (StoreKind::Buffer { layouts, .. }, StorageKind::Buffer(layout)) => layouts.push(layout.clone()),
                (StoreKind::Texture(a, a_shape), StorageKind::Texture(b, b_shape))
                    if (&*a, &*a_shape) == (b, b_shape) => {}
                _ => {
                    let message = format!(
                        "`{}` declares `{}` as another kind or format than the pass that writes it",
                        found[pass].name(),
                        storage.name
                    );
                    return Err(Diagnostic::error(message).at(found[pass].scanned.store_span(&storage.name)));
                }
            }
            let known: &mut StoreUse =
                uses[pass].entry(storage.name.clone()).or_insert(StoreUse { store, is_written: false });
            known.is_written |= storage.is_written;
        }
        Ok((stores, uses))
    }

    fn new_store(&mut self, name: &str, storage: &Storage) -> Result<Store, Diagnostic> {
        let hosts = if name.contains('/') { self.family(file_of(name))? } else { None };
        let settings =
            self.sketch.settings.storage.get(name).or(hosts.as_ref().and_then(|family| family.storage.get(name)));
        let settings = settings.copied().unwrap_or_default();
        let kind = match storage.kind {
            StorageKind::Buffer(_) => StoreKind::Buffer {
                layouts: Vec::new(),
                count: settings.count.map(|count| count.0),
                bytes: settings.bytes,
            },
            StorageKind::Texture(format, dimension) => StoreKind::Texture(format, dimension),
        };
        let is_flat = matches!(kind, StoreKind::Texture(_, crate::shader::Dimension::Flat));
        Ok(Store {
            name: name.into(),
            kind,
            extent: Extent::from_settings(settings.scale, settings.size).unwrap_or(Extent::Scaled(1.0)),
            layers: settings.layers.filter(|_| !is_flat).map_or(1, |layers| layers.0),
        })
    }
}
