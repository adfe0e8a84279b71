//! Finds out which shader files are passes, reading only as many of them as it must.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::memo::Memo;
use crate::diagnostic::{Diagnostic, Span};
use crate::files::Files;
use crate::shader::{Entry, Language, Source};
use crate::sketch::Sketch;
use crate::sketch::settings::EntryName;

/// A pass before it is compiled.
#[derive(Clone)]
pub struct Scanned {
    pub source: Arc<Source>,
    pub vertex: Option<Arc<Source>>,
    pub entry: Entry,
}

impl Scanned {
    pub fn textures(&self) -> impl Iterator<Item = &(String, Span)> {
        std::iter::once(&self.source).chain(&self.vertex).flat_map(|source| &source.outline.textures)
    }
}

#[derive(Default)]
pub struct Scanner {
    /// By file and by the `common` file in front of it.
    sources: Memo<(PathBuf, Option<PathBuf>), Arc<Source>, Arc<Source>>,
    /// The files that have been passes. One that loses its entry point is half typed, not a library.
    had_entry: BTreeSet<PathBuf>,
}

pub fn no_entry_point(path: &Path, files: &mut Files) -> Diagnostic {
    let forms = match Language::of(path) {
        Language::Glsl => "`void mainImage(out vec4 color, in vec2 pixel)` or `void main()`",
        Language::Wgsl => "`fn mainImage(pixel: vec2f) -> vec4f` or an `@fragment` function",
    };
    Diagnostic::error("this shader has no entry point")
        .at(files.text(path).ok().map(|file| Span::new(&file, 0..0)))
        .note(format!("a pass needs {forms}"))
}

impl Scanner {
    pub fn sweep(&mut self) {
        self.sources.sweep();
    }

    fn source(&mut self, sketch: &Sketch, path: &Path, files: &mut Files) -> Result<Arc<Source>, Diagnostic> {
        let common = sketch.common.iter().find(|common| Language::of(common) == Language::of(path) && *common != path);
        let key = (path.to_owned(), common.cloned());
        let unchanged = |old: &Arc<Source>| {
            old.files().iter().all(|file| files.text(&file.path).is_ok_and(|now| Arc::ptr_eq(&now, file)))
        };
        if let Some(source) = self.sources.get(&key, unchanged) {
            return Ok(source);
        }
        let (file, common) = (files.text(path)?, common.map(|common| files.text(common)).transpose()?);
        let source = Arc::new(Source::read(&file, common.as_ref(), &mut |include| files.text(include))?);
        Ok(self.sources.put(key, source.clone(), source))
    }

    /// The pass called `name`; nothing if there is no such file, or only a library.
    pub fn pass(&mut self, sketch: &Sketch, name: &str, files: &mut Files) -> Result<Option<Scanned>, Diagnostic> {
        let mut found: Option<Scanned> = None;
        for path in sketch.shaders.get(name).into_iter().flatten() {
            let source = self.source(sketch, path, files)?;
            let chosen = sketch.settings.pass.get(name).and_then(|pass| pass.entry).map(|entry| match entry {
                EntryName::Main => Entry::Main,
                EntryName::MainImage => Entry::MainImage,
                EntryName::MainCubemap => Entry::MainCubemap,
                EntryName::MainSound => Entry::MainSound,
            });
            let Some(entry) =
                source.outline.entries.iter().copied().find(|entry| chosen.is_none_or(|chosen| chosen == *entry))
            else {
                if self.had_entry.contains(path) || chosen.is_some() {
                    return Err(no_entry_point(path, files));
                }
                continue;
            };
            if let Some(other) = &found {
                let paths = [&other.source.files()[0].path, path].map(|path| path.display());
                return Err(Diagnostic::error(format!("{} and {} would both draw `{name}`", paths[0], paths[1]))
                    .note("rename one of them"));
            }
            self.had_entry.insert(path.clone());
            let vertex_file = sketch.vertex_shaders.get(name).filter(|_| Language::of(path) == Language::Glsl);
            found = Some(Scanned {
                source,
                vertex: vertex_file.map(|file| self.source(sketch, file, files)).transpose()?,
                entry,
            });
        }
        Ok(found)
    }
}
