//! Picks the pass to show.

use std::collections::BTreeSet;

use super::scan::Scanned;
use super::wiring::Origin;
use super::{Choice, Round, scan};
use crate::base::diagnostic::{Diagnostic, Faults, quoted_list};
use crate::project::sketch::file_of;
use crate::shader::Entry;

const USUAL: &str = "image";

impl Round<'_> {
    /// The passes to start from. The first is the one to show.
    pub(super) fn roots(&mut self) -> Result<Vec<String>, Faults> {
        let sketch = self.sketch;
        let asked = self.request.target.as_ref().or(sketch.opened_pass.as_ref()).map(String::as_str);
        let named = asked.or(sketch.shaders.contains_key(USUAL).then_some(USUAL));
        let mut roots: Vec<String> = named.map(|name| self.require(name)).transpose()?.into_iter().collect();
        if self.request.choice == Choice::Everything && asked.is_none() {
            roots.extend(sketch.shaders.keys().filter(|name| !matches!(self.scan(name), Ok(None))).cloned());
        } else if roots.is_empty() {
            roots.extend(self.unread_pass()?.or_else(|| self.require(super::media::USUAL_SOUND).ok()));
        }
        if roots.is_empty() {
            return Err(match sketch.shaders.values().next() {
                Some(paths) => scan::no_entry_point(&paths[0], self.files),
                None => Diagnostic::error(format!(
                    "there is no shader in {}",
                    std::path::Path::new(".").join(&sketch.folder).display()
                ))
                .note("save a .wgsl or .glsl file there, or start from a preset with `wetpaint new`"),
            }
            .into());
        }
        Ok(roots)
    }

    fn require(&mut self, name: &str) -> Result<String, Diagnostic> {
        match (self.scan(name)?, self.sketch.shaders.get(name)) {
            (Some(_), _) => Ok(name.into()),
            (None, Some(paths)) => Err(scan::no_entry_point(&paths[0], self.files)),
            (None, None) => Err(Diagnostic::error(format!("there is no pass named `{name}`"))
                .suggest(name, self.sketch.shaders.keys().map(String::as_str))),
        }
    }

    /// The passes that `pass` takes something from. Compute passes that share a buffer take nothing from each other.
    fn inputs_of(&mut self, pass: &Scanned) -> Vec<String> {
        let origins: Vec<Origin> =
            pass.textures().filter_map(|(texture, _)| Some(self.wire(pass, texture, None).ok()?.origin)).collect();
        let stores =
            pass.stores().filter(|_| pass.entry != Entry::Compute).map(|(store, _)| Origin::Store(store.into()));
        origins.into_iter().chain(stores).flat_map(|origin| self.makers_of(&origin).unwrap_or_default()).collect()
    }

    /// A pass that no other reads. A file too broken to tell counts, so that its error is seen.
    fn unread_pass(&mut self) -> Result<Option<String>, Diagnostic> {
        let sketch = self.sketch;
        let (mut passes, mut read) = (Vec::new(), BTreeSet::new());
        for name in sketch.shaders.keys() {
            match self.scan(name) {
                Ok(None) => continue,
                Ok(Some(pass)) if pass.entry == Entry::MainSound => continue,
                Ok(Some(pass)) => read.extend(
                    self.inputs_of(&pass).iter().map(|maker| file_of(maker).to_owned()).filter(|file| file != name),
                ),
                Err(_) => {}
            }
            passes.push(name);
        }
        if passes.iter().any(|name| !read.contains(*name)) {
            passes.retain(|name| !read.contains(*name));
        }
        if passes.len() > 1 && self.request.choice == Choice::Only {
            return Err(Diagnostic::error("several passes could be shown; choose one with --target")
                .note(format!("the candidates are {}", quoted_list(passes))));
        }
        let saved = |name: &&String| {
            sketch.shaders[*name].iter().filter_map(|path| path.metadata().ok()?.modified().ok()).max()
        };
        Ok(passes.into_iter().rev().max_by_key(saved).cloned())
    }
}
