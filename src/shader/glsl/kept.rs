//! Keeps glslang's output from one run to the next, so that a known sketch shows before glslang has started.
//!
//! Each pass has one file, with the text that glslang was last given for it and the SPIR-V that came of that.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use naga::ShaderStage;
use parking_lot::Mutex;

use super::glslang::GlslangLog;
use super::isolation;
use crate::base::diagnostic::Diagnostic;
use crate::base::files::write_atomically;

/// Passes share this many files, so the folder never needs to be cleared.
const FILE_COUNT: u64 = 1024;

static KEPT: OnceLock<KeptSpirv> = OnceLock::new();

/// From now on, GLSL is looked for in `folder` before it is compiled. [`rest_glsl`] writes it there.
pub fn keep_glsl_in(folder: PathBuf) {
    KEPT.get_or_init(|| KeptSpirv::new(folder));
}

/// Writes what has been compiled, and starts glslang for the first edit if nothing has needed it so far.
pub fn rest_glsl() {
    if let Some(kept) = KEPT.get() {
        kept.save();
        kept.start_glslang();
    }
}

/// As [`isolation::compile`]. `pass` is anything that tells this pass's text from those of others.
pub fn compile(pass: impl Hash, text: &str, stage: ShaderStage) -> Result<Result<Vec<u32>, GlslangLog>, Diagnostic> {
    let Some(kept) = KEPT.get() else { return isolation::compile(text, stage) };
    let path = kept.path_of(pass, stage);
    if let Some(words) = kept.find(&path, text, stage) {
        return Ok(Ok(words));
    }
    let output = isolation::compile(text, stage)?;
    if let Ok(words) = &output {
        kept.add(path, text, words);
    }
    Ok(output)
}

/// The folder, with what has yet to be written to it.
struct KeptSpirv {
    folder: PathBuf,
    unsaved: Mutex<BTreeMap<PathBuf, Vec<u8>>>,
    /// glslang has not seen this text, and builds its tables for an edit of it by compiling it.
    last_found: Mutex<Option<(String, ShaderStage)>>,
}

impl KeptSpirv {
    fn new(folder: PathBuf) -> Self {
        Self { folder, unsaved: Mutex::default(), last_found: Mutex::default() }
    }

    fn path_of(&self, pass: impl Hash, stage: ShaderStage) -> PathBuf {
        let mut hasher = DefaultHasher::new();
        (pass, stage).hash(&mut hasher);
        self.folder.join((hasher.finish() % FILE_COUNT).to_string())
    }

    fn find(&self, path: &Path, text: &str, stage: ShaderStage) -> Option<Vec<u32>> {
        let file = std::fs::read(path).ok()?;
        let spirv = file.strip_prefix(heading(text).as_bytes())?;
        *self.last_found.lock() = Some((text.into(), stage));
        Some(bytemuck::pod_collect_to_vec(spirv))
    }

    fn add(&self, path: PathBuf, text: &str, words: &[u32]) {
        self.unsaved.lock().insert(path, [heading(text).as_bytes(), bytemuck::cast_slice(words)].concat());
    }

    /// A file that cannot be written costs only time.
    fn save(&self) {
        let unsaved = std::mem::take(&mut *self.unsaved.lock());
        for (path, file) in unsaved {
            _ = std::fs::create_dir_all(&self.folder);
            _ = write_atomically(&path, &file);
        }
    }

    fn start_glslang(&self) {
        let last_found = self.last_found.lock().take();
        if let Some((text, stage)) = last_found {
            _ = isolation::compile(&text, stage);
        }
    }
}

/// Returns what comes before the SPIR-V in a file. Another release may have another glslang.
fn heading(text: &str) -> String {
    format!("wetpaint {}\n{text}\0", env!("CARGO_PKG_VERSION"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_run_finds_the_last_text_of_a_pass_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let first_run = KeptSpirv::new(folder.path().join("glsl"));
        let path = first_run.path_of("image.glsl", ShaderStage::Fragment);
        first_run.add(path.clone(), "void main() { }", &[1, 2]);
        first_run.add(path.clone(), "void main() {}", &[3, 4]);
        first_run.save();

        let later_run = KeptSpirv::new(folder.path().join("glsl"));
        let find = |text| later_run.find(&path, text, ShaderStage::Fragment);
        assert_eq!(find("void main() {}"), Some(vec![3, 4]));
        assert_eq!([find("void main() { }"), find("void main() {")], [None, None]);
    }
}
