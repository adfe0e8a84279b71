//! The passes of one sketch, scanned as they are asked for.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use super::{ScannedFile, ScannedPass, Scanner, no_entry_point};
use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::base::files::Files;
use crate::project::load::Request;
use crate::project::sketch::{PassName, Sketch, StoreName, no_such_pass};

/// Answers questions about a sketch's passes during one load. It scans no file twice.
pub struct Catalog<'a> {
    pub sketch: &'a Sketch,
    pub request: &'a Request,
    pub files: &'a mut Files,
    scanner: &'a mut Scanner,
    scanned: HashMap<String, Result<Option<ScannedFile>, Diagnostic>>,
    /// These are the files whose text suggests stores, once something has asked.
    with_store_marks: Option<Rc<[ShaderTexts<'a>]>>,
}

/// The texts of the shader files of one stem.
struct ShaderTexts<'a> {
    stem: &'a str,
    texts: Vec<Arc<SourceFile>>,
}

impl<'a> Catalog<'a> {
    pub fn new(sketch: &'a Sketch, request: &'a Request, files: &'a mut Files, scanner: &'a mut Scanner) -> Self {
        Self { sketch, request, files, scanner, scanned: HashMap::new(), with_store_marks: None }
    }

    /// Returns the passes of the file called `stem`, or `None` if there is no such file or only a library.
    pub fn file(&mut self, stem: &str) -> Result<Option<ScannedFile>, Diagnostic> {
        let scan = || self.scanner.scan(stem, self.sketch, self.request, self.files);
        self.scanned.entry(stem.into()).or_insert_with(scan).clone()
    }

    pub fn pass(&mut self, name: &PassName) -> Result<Option<Arc<ScannedPass>>, Diagnostic> {
        let Some(passes) = self.file(&name.file)? else { return Ok(None) };
        Ok(passes.iter().find(|pass| pass.name == *name).cloned())
    }

    /// Fails unless there is a pass called `name`.
    pub fn require(&mut self, name: &PassName) -> Result<(), Diagnostic> {
        if self.pass(name)?.is_some() {
            return Ok(());
        }
        let text = name.to_string();
        match self.sketch.shaders.get(&text) {
            Some(library) => Err(no_entry_point(&library[0], self.files)),
            None => Err(no_such_pass(&text, self.sketch.shaders.keys())),
        }
    }

    /// Returns the passes that may write `store`. For a shared store, this scans every file.
    pub fn writers_of(&mut self, store: &StoreName) -> Result<Vec<PassName>, Diagnostic> {
        let sketch = self.sketch;
        let stems: Vec<&String> = match store {
            StoreName::Shared(_) => sketch.shaders.keys().collect(),
            StoreName::Private { file, .. } => vec![file],
        };
        let mut writers = Vec::new();
        for stem in stems {
            match self.file(stem) {
                Ok(Some(passes)) => {
                    let writing = passes.iter().filter(|pass| pass.writing(store).is_some());
                    writers.extend(writing.map(|pass| pass.name.clone()));
                }
                // Half-typed code must not take a writer out of the sketch unnoticed.
                Err(fault) if self.texts(stem).iter().any(|file| file.text.contains(&store.to_string())) => {
                    return Err(fault);
                }
                Ok(None) | Err(_) => {}
            }
        }
        Ok(writers)
    }

    /// Returns the passes that may write the shared storage texture `name`, among the files whose text suggests so.
    ///
    /// This is for a name that already means something else, where scanning a whole gallery would slow every start.
    pub fn likely_texture_writers(&mut self, name: &str) -> Vec<PassName> {
        let store = StoreName::Shared(name.into());
        let is_in_common = may_have_word(&self.common_texts(), name);
        let mut writers = Vec::new();
        for ShaderTexts { stem, texts } in self.with_store_marks().iter() {
            if !is_in_common && !may_have_word(texts, name) {
                continue;
            }
            let Ok(Some(passes)) = self.file(stem) else { continue };
            for pass in passes.iter() {
                if pass.writing(&store).is_some_and(|declared| declared.is_texture) {
                    writers.push(pass.name.clone());
                }
            }
        }
        writers
    }

    /// Returns false if the passes of the file `stem` cannot have `word` in their code. This needs no scan.
    pub fn may_mention(&mut self, stem: &str, word: &str) -> bool {
        may_have_word(&self.texts(stem), word) || may_have_word(&self.common_texts(), word)
    }

    /// Reads the shader files called `stem`, with their vertex shader. One that cannot be read is left out.
    pub fn texts(&mut self, stem: &str) -> Vec<Arc<SourceFile>> {
        let sketch = self.sketch;
        let shaders = sketch.shaders.get(stem).into_iter().flatten();
        self.read_all(shaders.chain(sketch.vertex_shaders.get(stem)))
    }

    fn common_texts(&mut self) -> Vec<Arc<SourceFile>> {
        self.read_all(&self.sketch.common)
    }

    fn read_all(&mut self, paths: impl IntoIterator<Item = &'a PathBuf>) -> Vec<Arc<SourceFile>> {
        paths.into_iter().filter_map(|path| self.files.text(path).ok()).collect()
    }

    fn with_store_marks(&mut self) -> Rc<[ShaderTexts<'a>]> {
        if let Some(known) = &self.with_store_marks {
            return known.clone();
        }
        let common_has_marks = self.common_texts().iter().any(|file| self.scanner.has_store_marks(file));
        let mut marked = Vec::new();
        for stem in self.sketch.shaders.keys() {
            let texts = self.texts(stem);
            if common_has_marks || texts.iter().any(|file| self.scanner.has_store_marks(file)) {
                marked.push(ShaderTexts { stem, texts });
            }
        }
        self.with_store_marks.insert(marked.into()).clone()
    }
}

/// A file that includes another may get any word from it.
fn may_have_word(texts: &[Arc<SourceFile>], word: &str) -> bool {
    texts.iter().any(|file| file.text.contains(word) || file.text.contains("include"))
}
