//! Finds the errors in passes that nothing reads yet, so that they show while the pass is being written.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::compile::Compiler;
use super::scan::Catalog;
use super::{Program, link, resolve};
use crate::base::diagnostic::{Diagnostic, Faults, Severity};
use crate::base::files::FileVersion;
use crate::project::sketch::{PICTURE_PASS, PassName};

/// A folder with more unread files than this is a collection, whatever its files are called.
const MOST_CHECKED_UNSAVED: usize = 16;

/// Remembers a folder as it was first seen, to tell which of its files have been saved since.
#[derive(Default)]
pub struct UnreadFiles {
    folder: Option<PathBuf>,
    first_seen: HashMap<PathBuf, Option<FileVersion>>,
}

impl UnreadFiles {
    /// Returns the stems of the files that `program` does not use, and that the author may be working on.
    ///
    /// In a gallery those are the ones edited since it was opened. The rest are other people's, and may be thousands.
    pub fn worth_checking(&mut self, catalog: &mut Catalog, program: &Program) -> Vec<String> {
        let sketch = catalog.sketch;
        if self.folder.as_ref() != Some(&sketch.folder) {
            self.folder = Some(sketch.folder.clone());
            let paths = sketch.shaders.values().flatten().chain(sketch.vertex_shaders.values());
            self.first_seen = paths.map(|path| (path.clone(), catalog.files.version(path).ok())).collect();
        }

        let used = used_files(program);
        let mut unread = Vec::new();
        for (stem, paths) in &sketch.shaders {
            if paths.iter().all(|path| !used.contains(path.as_path())) {
                unread.push(stem.clone());
            }
        }
        let is_one_work = sketch.opened_pass.is_none() && sketch.shaders.contains_key(PICTURE_PASS);
        if !is_one_work || unread.len() > MOST_CHECKED_UNSAVED {
            unread.retain(|stem| {
                let mut paths = sketch.shaders[stem].iter().chain(sketch.vertex_shaders.get(stem));
                paths.any(|path| self.was_edited(path, catalog))
            });
        }
        unread
    }

    fn was_edited(&self, path: &Path, catalog: &mut Catalog) -> bool {
        catalog.request.drafts.contains_key(path)
            || self.first_seen.get(path) != Some(&catalog.files.version(path).ok())
    }
}

/// Returns the paths of the running passes' files, with everything that they include.
fn used_files(program: &Program) -> BTreeSet<&Path> {
    let sound_passes = program.synth.iter().flat_map(|synth| &synth.plan.passes);
    let passes = program.plan.passes.iter().chain(sound_passes);
    passes.flat_map(|pass| pass.code.files()).map(|file| file.path.as_path()).collect()
}

/// Plans the file `stem` as if it were the picture, and returns its errors as warnings.
pub fn check(stem: &str, catalog: &mut Catalog, compiler: &mut Compiler) -> Vec<Diagnostic> {
    let Err(Faults(faults)) = plan(stem, catalog, compiler) else { return Vec::new() };
    let as_warning = |fault: Diagnostic| Diagnostic {
        severity: Severity::Warning,
        message: format!("in `{stem}`, which nothing reads yet: {}", fault.message),
        ..fault
    };
    faults.into_iter().map(as_warning).collect()
}

fn plan(stem: &str, catalog: &mut Catalog, compiler: &mut Compiler) -> Result<(), Faults> {
    if catalog.file(stem)?.is_none() {
        return Ok(());
    }
    let resolved = resolve::connected(catalog, &[PassName::of_file(stem)])?;
    let compiled = compiler.compile(resolved, catalog.sketch, catalog.request)?;
    link::link(&compiled, catalog.sketch, catalog.request)?;
    Ok(())
}
